/* What a user must edit to make some changes to a request: the lines of its script, and the options
 * of its command line. */
#pragma once

#include "request/request.h"

typedef struct {
    const char *file;
    gint64 line;        /* in the script as it is now; a new line goes before that one */
    const char *before; /* NULL for a line to add */
    const char *after;  /* NULL for a line to remove */
} ScLineEdit;

typedef struct {
    gboolean of_script; /* if not, the lists are empty, and only all the options can show the fix */
    ScList lines;       /* ScLineEdit, in the order of the script */
    ScList options;     /* words: the options that get a new value on the command line */
    ScList left_out;    /* names of the options to remove from the command line */
} ScEdit;

/* `changes` (ScChange) are as for sc_request_vary. The edit is not `of_script` if the request has
 * no #BSUB line, or if a change cannot be written on one line of the script. */
ScEdit sc_request_edit(ScArena *arena, const ScRequest *request, ScList changes);
/* The words of the option `name` after `changes`: one pair for each -R, and none if it is gone. */
ScList sc_changed_option(ScArena *arena, const ScRequest *request, ScList changes,
                         const char *name);
/* The names of the options that `changes` are about, each once. */
ScList sc_changed_names(ScArena *arena, ScList changes);
/* `value` as a word of a directive, which has quotes but no escapes; NULL if that is not possible.
 * `quote` is the quote to use if it can be, or 0. */
const char *sc_directive_word(ScArena *arena, const char *value, char quote);
/* The byte at which `text` has `column` characters before it; its length if it is shorter. */
gsize sc_offset_of_column(const char *text, guint column);
