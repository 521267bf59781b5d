/* Writes text for a terminal that is 80 columns wide. Control characters are always escaped. */
#pragma once

#include "result/wording.h"

enum { SC_PAGE_WIDTH = 80 };

typedef enum { SC_PLAIN, SC_BOLD, SC_RED, SC_YELLOW, SC_GREEN, SC_CYAN } ScStyle;

typedef struct {
    GString *out;
    ScArena *arena; /* for the strings of one report */
    gboolean color;
    const ScVocabulary *vocabulary; /* of the result being written */
    gsize column;
    gboolean gap_due;
} ScPage;

void sc_page_write(ScPage *page, ScStyle style, const char *text);
void sc_page_printf(ScPage *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sc_page_repeat(ScPage *page, ScStyle style, char mark, gsize count);
/* Moves right to `column`, if the line has not passed it. */
void sc_page_pad(ScPage *page, gsize column);
void sc_page_end_line(ScPage *page);
/* Ends the line, and moves to `indent` on the next one. */
void sc_page_break(ScPage *page, gsize indent);
/* Moves right to `indent`, writes the text without wrapping it, and ends the line. */
void sc_page_line(ScPage *page, gsize indent, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Asks for one blank line before whatever is written next. */
void sc_page_gap(ScPage *page);
/* Writes `text` and ends the line. Words that do not fit go on further lines, from `indent`. */
void sc_page_wrap(ScPage *page, gsize indent, const char *text);
/* Writes `words` quoted for a shell, with a backslash wherever the line must break. */
void sc_page_command(ScPage *page, gsize indent, ScList words);
/* The same for `pieces` that are quoted already. A line breaks only between two of them. */
void sc_page_shell_text(ScPage *page, gsize indent, ScList pieces);

/* Writes `text` as a paragraph of its own: from column `first`, and further lines from `rest`. */
void sc_page_paragraph(ScPage *page, gsize first, gsize rest, const char *text);
/* Writes "... and 3 more NOUN" if there are more than `shown` of `count`. */
void sc_page_more(ScPage *page, guint count, guint shown, const char *noun);
/* Takes the arguments of SC_SAY, and gives the text in the page's vocabulary. */
#define SC_PAGE_WORDS(page, ...)                                                                   \
    sc_wording((page)->arena, (page)->vocabulary, &(ScStatement){.sentence = __VA_ARGS__})
/* The columns that `text` takes once its control characters are escaped. */
gsize sc_page_width(const char *text);
