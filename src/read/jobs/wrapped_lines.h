/* Joins the lines that bjobs or a mail program has wrapped. */
#pragma once

#include "base/text.h"

/* A line indented this far continues another. */
enum { SC_CONTINUATION_INDENT = 12 };

typedef enum {
    SC_ENTRY_NONE,
    SC_ENTRY_HEADER,
    SC_ENTRY_EVENT,
    SC_ENTRY_COMBINED,
    SC_ENTRY_REASON,
    SC_ENTRY_LONE_REASON,
    SC_ENTRY_COMMAND
} ScEntryKind;

/* What the wrapped lines of a listing have shown so far. Both count from the margin; 0 is unknown.
 */
typedef struct {
    gsize width, indent;
    gboolean uneven; /* its lines were broken at blanks, or edited */
} ScWrapping;

/* An entry is one line as it was before wrapping. */
typedef struct {
    ScEntryKind kind;
    GString *text;
    gsize margin; /* the column of the listing's left edge */
    gsize width;  /* the width of its latest line, counted from the margin */
    guint quotes;
    gboolean after_gap; /* an empty line has followed its latest line */
    GArray *breaks;     /* where lines meet in `text`, until they are joined; may be NULL */
    ScWrapping wrapping;
} ScEntry;

/* Whether `text` is a heading such as "PENDING REASONS:" or "RUNLIMIT". */
gboolean sc_wrap_is_heading(const char *text);
/* Whether `line` is the rest of `entry`. `is_prompt` says that it looks like a shell prompt. */
gboolean sc_wrap_continues(const ScEntry *entry, ScMailLine line, gboolean is_prompt);
void sc_wrap_extend(ScEntry *entry, ScMailLine line);
/* Puts in the blanks that belong between the lines of a complete entry, and frees `breaks`. */
void sc_wrap_join(ScEntry *entry);
/* Whether the text has an odd number of double quotes. */
gboolean sc_wrap_has_open_quote(const char *text);
/* Whether the line stands for lines that the ticket's author has left out. */
gboolean sc_wrap_is_omission(const char *text);
