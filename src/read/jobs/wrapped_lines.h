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

/* An entry is one line as it was before wrapping. */
typedef struct {
    ScEntryKind kind;
    GString *text;
    gsize margin; /* the column of the listing's left edge */
    gsize width;  /* the width of its latest line, counted from the margin */
    guint quotes;
} ScEntry;

/* Whether `text` is a heading such as "PENDING REASONS:" or "RUNLIMIT". */
gboolean sc_wrap_is_heading(const char *text);
/* Whether `line` is the rest of `entry`. `is_prompt` says that it looks like a shell prompt. */
gboolean sc_wrap_continues(const ScEntry *entry, ScMailLine line, gboolean is_prompt);
void sc_wrap_extend(ScEntry *entry, ScMailLine line);
