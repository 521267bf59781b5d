/* What slotcalc knows about one kind of output of a query command. The table of all such
 * readers is in load/readers.c. */
#pragma once

#include <glib.h>

typedef struct ScTranscript ScTranscript;
typedef struct ScForm ScForm;

/* Says whether this kind of output begins at the current line. It does not change the position. */
typedef gboolean ScOutputTest(ScTranscript *in, const ScForm *form);
/* Adds the records of the output, and stops at the first line after it. */
typedef void ScOutputReader(ScTranscript *in, const ScForm *form);

typedef struct {
    const char *command; /* the name to look for at prompts, or ""; NULL ends the table */
    /* The arguments with which snapshot and --live run the command, as one would type them. NULL
     * if they do not run it for this row. */
    const char *arguments;
    ScOutputTest *starts; /* may be NULL */
    ScOutputReader *read; /* NULL if the output is recognised but not used */
    const ScForm *form;   /* passed to both functions */
    const char *header;   /* in place of `starts`: the words with which the output begins */
    const char *option;   /* an option that selects this output, and is therefore not a filter */
    /* Only for a command that reports on users: the words before one user's name, and the words
     * that ask for all users. Either may be "". */
    const char *one_user, *all_users;
} ScCommandReader;
