/* Cuts the rows of LSF's tables into cells, even if a paste has shifted the columns. */
#include "read/commands/table.h"

#include "base/range.h"

/* Offsets into a line. */
typedef struct {
    gsize start, end;
} Span;

/* The words of a row. Only the first and last ones are kept, since the rest share one cell. */
typedef struct {
    gsize count;
    Span first[SC_MAX_COLUMNS];
    Span last[SC_MAX_COLUMNS]; /* indexed modulo its size */
} Pieces;

static void add_piece(Pieces *pieces, Span span)
{
    if (pieces->count < SC_MAX_COLUMNS)
        pieces->first[pieces->count] = span;
    pieces->last[pieces->count++ % SC_MAX_COLUMNS] = span;
}

static Span trimmed(const char *line, Span span)
{
    while (span.start < span.end && sc_is_blank(line[span.start]))
        span.start++;
    while (span.start < span.end && sc_is_blank(line[span.end - 1]))
        span.end--;
    return span;
}

/* Brackets keep a cell together: "(mg docker)", "select[a || b]". */
static gsize piece_end(const char *line, gsize at, char delimiter)
{
    for (gsize depth = 0; line[at]; at++) {
        char c = line[at];
        if (g_ascii_isalnum(c))
            continue;
        if (depth == 0 && (delimiter ? c == delimiter : sc_is_blank(c)))
            break;
        if (c == '(' || c == '[')
            depth++;
        else if ((c == ')' || c == ']') && depth > 0)
            depth--;
    }
    return at;
}

/* A unit stays with its number: "250 G", "720.0 min of hostA". */
static gsize unit_end(const char *line, gsize end)
{
    const char *unit = sc_skip_blanks(line + end);
    const char *rest = sc_after_words(unit, "min");
    if (!g_ascii_isdigit(line[end - 1]) || !*unit)
        return end;
    if (rest && sc_after_words(rest, "of"))
        unit = sc_next_word(rest);
    else if (!rest && !(strchr("KMGTPE", *unit) && sc_word_length(unit) == 1))
        return end;
    return (gsize)(unit - line) + sc_word_length(unit);
}

static void split(const char *line, char delimiter, gboolean join_units, Pieces *pieces)
{
    pieces->count = 0;
    for (gsize at = 0;;) {
        gsize end = piece_end(line, at, delimiter);
        if (join_units && end > at)
            end = unit_end(line, end);
        add_piece(pieces, (Span){at, end});
        if (!line[end])
            return;
        at = delimiter ? end + 1 : (gsize)(sc_skip_blanks(line + end) - line);
    }
}

/* Names of columns are plain words, so any other character can only be the delimiter. */
static gboolean find_delimiter(const char *header, char *delimiter)
{
    *delimiter = '\0';
    for (const char *c = header; *c; c++) {
        if (g_ascii_isalnum(*c) || sc_is_blank(*c) || *c == '_' || *c == '/')
            continue;
        if (*delimiter && *c != *delimiter)
            return FALSE;
        *delimiter = *c;
    }
    return TRUE;
}

/* -o pads a heading to the width at which it cuts the values. */
static gsize padded_width(const ScTable *table, const char *header, const Pieces *pieces, guint i)
{
    Span span = pieces->first[i];
    Span word = trimmed(header, span);
    if (!table->delimiter && i + 1 < table->count)
        span.end = pieces->first[i + 1].start - 1;
    gsize width = span.end - span.start;
    return width > word.end - word.start && !memchr(header + span.start, '\t', width) ? width : 0;
}

static void set_widths(ScTable *table, const ScTranscript *in, const ScForm *form,
                       const Pieces *pieces)
{
    const char *wide = form->wide_header;
    gboolean is_default = form->default_header && sc_after_words(in->text, form->default_header);
    gboolean is_wide =
        in->command.wide || (wide && g_ascii_strncasecmp(in->text, wide, strlen(wide)) == 0);
    for (guint i = 0; i < table->count; i++) {
        ScHeading *heading = &table->headings[i];
        if (in->command.fields == table->count)
            heading->width = in->command.widths[i];
        else if (is_default)
            heading->width = heading->column && !is_wide ? heading->column->cut : 0;
        else
            heading->width = padded_width(table, in->text, pieces, i);
        if (heading->column && heading->column->flags & SC_COLUMN_NAME)
            table->name_width = heading->width;
    }
}

gboolean sc_table_read_header(ScTable *table, const ScTranscript *in, const ScForm *form)
{
    const char *header = in->text;
    Pieces pieces;
    if (in->kind != SC_LINE_TEXT || !find_delimiter(header, &table->delimiter))
        return FALSE;
    split(header, table->delimiter, FALSE, &pieces);
    if (pieces.count > SC_MAX_COLUMNS)
        return FALSE;
    table->count = (guint)pieces.count;
    table->tabbed = !table->delimiter && !strchr(header, ' ');
    for (guint i = 0; i < table->count; i++) {
        Span word = trimmed(header, pieces.first[i]);
        const ScColumn *column = sc_form_column(form, header + word.start, word.end - word.start);
        table->headings[i] = (ScHeading){.column = column, .start = word.start};
    }
    set_widths(table, in, form, &pieces);
    return TRUE;
}

static gboolean holds_words(const ScHeading *heading)
{
    return !heading->column || heading->column->flags & SC_COLUMN_WORDS;
}

static void split_row(const ScTable *table, const char *line, Pieces *pieces)
{
    /* Tabs may be the delimiter, or a paste may have put them in place of blanks. */
    if (table->tabbed) {
        split(line, '\t', FALSE, pieces);
        if (pieces->count == table->count && !strstr(line, "\t\t"))
            return;
    }
    split(line, table->delimiter, FALSE, pieces);
    if (pieces->count > table->count && !table->delimiter)
        split(line, '\0', TRUE, pieces);
}

/* Cuts the columns `from` to `to` where their headings start, provided that words start there. */
static gboolean cut_by_alignment(const ScTable *table, const char *line, guint from, guint to,
                                 Span *cells)
{
    gsize end = cells[to].end;
    if (table->delimiter || cells[from].start != table->headings[from].start)
        return FALSE;
    for (guint i = from + 1; i <= to; i++) {
        gsize start = table->headings[i].start;
        if (table->headings[i - 1].width == 0 || start >= end || sc_is_blank(line[start]) ||
            !sc_is_blank(line[start - 1]))
            return FALSE;
        cells[i - 1].end = start - 1;
        cells[i] = (Span){start, end};
    }
    return TRUE;
}

typedef struct {
    guint count;                /* how many cells were found */
    gboolean complete;          /* every piece belongs to a column */
    guint mixed_from, mixed_to; /* the columns, if any, whose words cannot be told apart */
    Span cells[SC_MAX_COLUMNS];
} Layout;

/* Assigns pieces to columns. Extra pieces go to the columns that may hold several words. */
static void lay_out(const ScTable *table, const char *line, const Pieces *pieces, Layout *layout)
{
    layout->count = (guint)MIN(pieces->count, table->count);
    layout->complete = pieces->count == table->count;
    layout->mixed_from = layout->mixed_to = 0;
    memcpy(layout->cells, pieces->first, layout->count * sizeof(Span));
    if (pieces->count <= table->count)
        return;
    guint from = 0;
    guint to = table->count - 1;
    while (from <= to && !holds_words(&table->headings[from]))
        from++;
    if (from > to)
        return;
    while (!holds_words(&table->headings[to]))
        to--;
    for (guint i = to; i < table->count; i++)
        layout->cells[i] = pieces->last[(pieces->count - table->count + i) % SC_MAX_COLUMNS];
    layout->cells[from].start = pieces->first[from].start;
    layout->complete = TRUE;
    if (from < to && !cut_by_alignment(table, line, from, to, layout->cells)) {
        layout->mixed_from = from;
        layout->mixed_to = to + 1;
    }
}

static void put_cell(const ScTranscript *in, const ScHeading *heading, const char *cell, ScRow *row,
                     ScRowMatch *match)
{
    guint flags = heading->column->flags;
    gboolean fills = heading->width > 1 && strlen(cell) == heading->width;
    gboolean loose = (flags & (SC_COLUMN_NAME | SC_COLUMN_LOOSE)) != 0;
    if (flags & SC_COLUMN_NAME)
        row->name_truncated = fills;
    else if (fills && loose)
        return; /* A type or a list of hosts that was cut would exclude jobs that can run. */
    gboolean valid = sc_row_put(in->records->arena, row, heading->column, cell, in->line.number);
    match->whole &= valid;
    match->checked_cells += !loose;
    match->valid_cells += !loose && valid;
}

ScRowMatch sc_table_read_row(const ScTable *table, const ScTranscript *in, ScRow *row)
{
    ScArena *arena = in->records->arena;
    char *line = sc_strdup(arena, in->text);
    Pieces pieces;
    Layout layout;
    split_row(table, line, &pieces);
    lay_out(table, line, &pieces, &layout);
    /* The cells are many, and only those below `count` are ever read. */
    memset(row, 0, offsetof(ScRow, cells));
    ScRowMatch match = {.whole = layout.complete};
    if (!layout.complete)
        row->error = sc_printf(arena, "the row has %s, but its header has %u",
                               sc_count_of(arena, (gint64)pieces.count, "column"), table->count);
    gboolean mixed = FALSE;
    for (guint i = 0; i < layout.count; i++) {
        const ScHeading *heading = &table->headings[i];
        if (heading->column && i >= layout.mixed_from && i < layout.mixed_to) {
            mixed = TRUE;
        } else if (heading->column) {
            Span cell = trimmed(line, layout.cells[i]);
            line[cell.end] = '\0';
            put_cell(in, heading, line + cell.start, row, &match);
        }
    }
    if (mixed && !row->error)
        row->error = "cannot tell which column each word belongs to; give -o another delimiter";
    return match;
}

gboolean sc_table_read_single(ScTranscript *in, const ScForm *form, ScRecord *record,
                              const char *name)
{
    ScTable table;
    ScRow row;
    gboolean has_header = sc_table_read_header(&table, in, form);
    if (!has_header)
        sc_transcript_error(in, form->kind, name, in->line.number, "invalid header");
    sc_transcript_advance_to_text(in);
    if (!has_header || in->kind != SC_LINE_TEXT || sc_transcript_at_boundary(in))
        return FALSE;
    gboolean whole = sc_table_read_row(&table, in, &row).whole;
    if (row.error)
        sc_transcript_error(in, form->kind, name, in->line.number, row.error);
    if (whole) {
        sc_row_store(in, form, &row, record);
        sc_transcript_advance(in);
    }
    return whole;
}
