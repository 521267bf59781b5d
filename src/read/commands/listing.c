/* A table with a row for each host or queue: whose it is, and where it ends. */
#include "read/commands/readers.h"
#include "read/commands/table.h"

#include <string.h>

enum {
    CONVINCING = 3, /* this many cells or headings are no coincidence */
    LOOK_AHEAD = 3, /* lines of other text that a table may have inside it */
};

static const ScColumn *name_column(const ScForm *form)
{
    const ScColumn *column = form->columns;
    while (!(column->flags & SC_COLUMN_NAME))
        column++;
    return column;
}

static gboolean starts_table(ScTranscript *in, const ScForm *form)
{
    const ScColumn *name = name_column(form);
    ScTable table;
    if (!sc_table_read_header(&table, in, form))
        return FALSE;
    gboolean named = FALSE;
    guint known = 0;
    guint telling = 0;
    for (guint i = 0; i < table.count; i++) {
        const ScColumn *column = table.headings[i].column;
        named |= column == name;
        known += column != NULL;
        telling += column && !(column->flags & SC_COLUMN_COMMON);
    }
    if (!named)
        return FALSE;
    if (sc_transcript_ran(in, form->command))
        return known > 1 || table.count == 1;
    if (telling > 0)
        return telling >= CONVINCING || (known > 1 && known * 2 > table.count);
    return !in->command.name && known > 1 && known == table.count;
}

gboolean sc_starts_listing(ScTranscript *in, const ScForm *form)
{
    return sc_starts_json(in, form) || starts_table(in, form);
}

typedef struct {
    ScTranscript *in;
    const ScForm *form;
    ScTable table;
    gboolean double_spaced;
    gsize longest_name;
} Listing;

/* The rows of lsload and busers could pass for ours, so their headers end a table too. */
static gboolean at_end(const Listing *listing)
{
    ScTranscript *in = listing->in;
    return sc_after_words(in->text, name_column(listing->form)->header) ||
           sc_after_words(in->text, "USER/GROUP") || sc_transcript_at_boundary(in);
}

static gboolean rows_resume(const Listing *listing, gboolean apart)
{
    ScTranscript *in = listing->in;
    ScLine here = in->line;
    gboolean resume = FALSE;
    for (int i = 0; i < LOOK_AHEAD && !resume; i++) {
        sc_transcript_advance_to_text(in);
        if (in->kind != SC_LINE_TEXT || at_end(listing))
            break;
        gboolean adjacent = !apart && in->line.number == here.number + 1;
        ScRow row;
        ScRowMatch match = sc_table_read_row(&listing->table, in, &row);
        resume = match.whole && match.fit >= (adjacent ? 1U : CONVINCING);
    }
    sc_transcript_seek(in, here);
    return resume;
}

/* Takes the current line, unless it is prose. `apart` is whether a blank line came before it. */
static gboolean take_line(Listing *listing, gboolean apart)
{
    ScTranscript *in = listing->in;
    ScRow row;
    ScRowMatch match = sc_table_read_row(&listing->table, in, &row);
    gboolean like_row = match.whole || (row.name && match.fit * 2 > match.tried);
    if (apart && !listing->double_spaced && match.fit < CONVINCING)
        like_row = FALSE;
    if (!like_row && !rows_resume(listing, apart))
        return FALSE;
    if (row.fault)
        sc_transcript_error(in, listing->form->kind, like_row ? row.name : NULL, in->line.number,
                            row.fault);
    if (match.whole && row.name) {
        listing->longest_name = MAX(listing->longest_name, strlen(row.name));
        ScRecord *record = sc_transcript_record(in, listing->form->kind, in->line.number);
        sc_row_store(in, listing->form, &row, record);
    }
    return TRUE;
}

/* A name that overflows its column shows that none was cut. */
static void clear_false_cuts(const Listing *listing, guint first_record)
{
    ScList records = listing->in->records->by_kind[listing->form->kind];
    for (guint i = 0; i < listing->table.count; i++) {
        const ScHeading *heading = &listing->table.headings[i];
        if (heading->column != name_column(listing->form) ||
            listing->longest_name <= heading->width)
            continue;
        for (guint r = first_record; r < records.length; r++)
            ((ScRecord *)records.items[r])->name_cut = FALSE;
    }
}

static void read_table(ScTranscript *in, const ScForm *form)
{
    Listing listing = {.in = in, .form = form};
    guint first_record = in->records->by_kind[form->kind].length;
    sc_table_read_header(&listing.table, in, form);
    sc_transcript_advance(in);
    listing.double_spaced = in->kind == SC_LINE_BLANK;
    for (;; sc_transcript_advance(in)) {
        gboolean apart = in->kind == SC_LINE_BLANK;
        sc_transcript_skip_space(in);
        if (at_end(&listing) || !take_line(&listing, apart))
            break;
    }
    clear_false_cuts(&listing, first_record);
    /* No cluster is empty: a header alone is a fragment. */
    in->command.partial |= in->records->by_kind[form->kind].length == first_record;
    sc_transcript_cover(in, form->command, form->kind, FALSE);
}

void sc_read_listing(ScTranscript *in, const ScForm *form)
{
    if (sc_starts_json(in, form))
        sc_read_json(in, form);
    else
        read_table(in, form);
}
