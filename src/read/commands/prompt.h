/* Recognises shell prompts, and works out what the command typed there means for its output. */
#pragma once

#include "read/commands/command_reader.h"

enum { SC_MAX_COLUMNS = 128 };

/* A query command as it was typed. It is all zero if no command line was seen. */
typedef struct {
    const char *name; /* a command from the table of readers, or NULL */
    gboolean partial; /* names, a filter, a pipe or a gap may have left out some of the output */
    gboolean piped;
    gboolean wide;
    gboolean gpus_only;            /* -gpu or -gpuload: hosts without GPUs may be left out */
    guint fields;                  /* how many fields -o named */
    guint8 widths[SC_MAX_COLUMNS]; /* the widths of those fields; 0 if one is never cut */
} ScQuery;

/* If the trimmed `line` is a prompt, or a query command without one, returns what was typed.
 * Otherwise returns NULL. */
const char *sc_prompt_command(const ScCommandReader *readers, const char *line);
ScQuery sc_query_parse(const ScCommandReader *readers, const char *command);
