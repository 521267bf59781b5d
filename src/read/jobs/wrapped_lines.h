/* Undoing what bjobs and mail programs do to lines. Private to the job reader. */
#ifndef SC_READ_JOBS_WRAPPED_LINES_H
#define SC_READ_JOBS_WRAPPED_LINES_H

#include <glib.h>

/* A line indented this far continues another. */
enum { DEEP_INDENT = 12 };

typedef struct {
    const char *text; /* trimmed and unquoted */
    gsize indent;     /* the column at which it starts */
    guint quotes;
} Line;

typedef enum { NO_ENTRY, HEADER, EVENT, COMBINED, REASON, LOOSE_REASON, COMMAND } EntryKind;

/* A logical line, which further lines may continue. */
typedef struct {
    EntryKind kind;
    GString *text;
    gsize margin; /* the column of the listing's left edge */
    gsize width;  /* of its latest line, from the margin */
    guint quotes;
} Entry;

/* `raw` in `buffer`, without trailing blanks, colour codes or a mail program's typography. */
const char *sc_wrap_clean(GString *buffer, const char *raw);
/* A wrapped line can itself begin with ">", hence `most_quotes`. */
Line sc_wrap_unquoted(const char *text, guint most_quotes);
/* "PENDING REASONS:", "RUNLIMIT" and the like. */
gboolean sc_wrap_is_heading(const char *text);
gboolean sc_wrap_continues(const Entry *entry, Line line);
void sc_wrap_extend(Entry *entry, Line line);

#endif
