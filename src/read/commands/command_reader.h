/* What slotcalc knows about one kind of output of a query command. The table of all such
 * readers is in load/readers.c. */
#pragma once

#include "base/diag.h"

typedef struct ScTranscript ScTranscript;
typedef struct ScForm ScForm;

/* Says whether this kind of output begins at the current line. It does not change the position. */
typedef gboolean ScOutputTest(ScTranscript *in, const ScForm *form);
/* Adds the records of the output, and stops at the first line after it. */
typedef void ScOutputReader(ScTranscript *in, const ScForm *form);

typedef struct {
    const char *command; /* the name to look for at prompts, or ""; NULL ends the table */
    /* The arguments with which snapshot and --live run the command, as one would type them. NULL
     * if they do not run it for this row. After each "|" come the arguments to try next, for a
     * scheduler that lacks an option. */
    const char *arguments;
    ScOutputTest *starts; /* may be NULL */
    ScOutputReader *read; /* NULL if the output is recognised but not used */
    const ScForm *form;   /* passed to both functions */
    const char *header;   /* in place of `starts`: the words with which the output begins */
    const char *option;   /* the words that select this output, and are therefore not filters */
    /* Only for a command that reports on users: the words before one user's name, and the words
     * that ask for all users. Either may be "". A row with only `one_user` is not for snapshots. */
    const char *one_user, *all_users;
    ScKinds same_as; /* SC_KIND bits: it tells no more than the configuration of these kinds does */
    gboolean never_empty; /* if it prints nothing, it has failed */
    gboolean dispensable; /* its failure is not worth a message */
    gboolean peers_lack;  /* volclava and OpenLava have no such command or option */
} ScCommandReader;
