/* The parts of one line of configuration. Lines are cut up in place, to save copying them. */
#pragma once

#include <glib.h>

enum { SC_MAX_COLUMNS = 256 };

char *sc_config_skip_blanks(const char *text);
/* What follows `keyword`, in any case, and the blanks after it; NULL if `text` does not start with
 * that whole word. */
char *sc_after_keyword(const char *text, const char *keyword);
/* The X of a line "`keyword` X", which may be empty; NULL for any other line. */
const char *sc_section_marker(const char *line, const char *keyword);
/* Cuts off the comment and trailing blanks, and returns the length that is left. */
gsize sc_cut_comment(char *line);

/* Whether anything but blanks follows the last newline of a file's text. */
gboolean sc_ends_inside_line(const char *text);

gboolean sc_is_keyword(const char *text);
/* Returns `text`. */
char *sc_to_upper(char *text);

gboolean sc_is_assignment(const char *line);
/* Leaves the key in `line`, which must be an assignment, and returns the value. */
char *sc_cut_assignment(char *line);

typedef struct {
    char *text; /* trimmed, without its parentheses */
    gboolean parenthesised;
} ScCell;

typedef struct {
    ScCell cells[SC_MAX_COLUMNS];
    guint count;       /* may be more than are stored */
    gboolean unclosed; /* the last cell lacks its closing bracket */
} ScRow;

void sc_cut_row(char *line, ScRow *row);
