/* Shell prompts in a transcript, and what the command typed at one says about its output. */
#ifndef SC_READ_COMMANDS_PROMPT_H
#define SC_READ_COMMANDS_PROMPT_H

#include "read/commands/command_reader.h"

enum { SC_MAX_COLUMNS = 128 };

/* All zero when no command line was seen. */
typedef struct {
    const char *name; /* one of LSF's query commands, or NULL */
    gboolean partial; /* names, a filter, a pipe or a gap may have left some out */
    gboolean piped;
    gboolean wide;
    guint fields;                  /* how many -o named */
    guint8 widths[SC_MAX_COLUMNS]; /* of those; 0 for one that is never cut */
} ScQuery;

/* What was typed, if the trimmed `line` is a prompt or a bare query command; else NULL. */
const char *sc_prompt_command(const ScCommandReader *readers, const char *line);
ScQuery sc_query_parse(const ScCommandReader *readers, const char *command);

#endif
