/* Reads a table with a row for each host, queue or user: finds which command printed it, and where
 * it ends. */
#include "read/commands/readers.h"
#include "read/commands/table.h"

enum {
    ENOUGH_MATCHES = 3, /* this many valid cells or known headings do not occur by chance */
    LOOK_AHEAD = 3,     /* how many lines of other text may stand between two rows */
    LONGEST_SKIPPED_NAME = 63,
    MOST_SKIPPED_DIGITS = 9,
};

static const ScColumn *name_column(const ScForm *form)
{
    const ScColumn *column = form->columns;
    while (!(column->flags & SC_COLUMN_NAME))
        column++;
    return column;
}

/* Many lines are tested as the header of each command. Most fail this test, which costs little. */
static gboolean contains_heading(const char *text, const char *heading)
{
    const char initials[] = {g_ascii_toupper(*heading), g_ascii_tolower(*heading), '\0'};
    text = strpbrk(text, initials);
    while (text && !sc_after_prefix(text, heading))
        text = strpbrk(text + 1, initials);
    return text != NULL;
}

static gboolean starts_table(ScTranscript *in, const ScForm *form)
{
    const ScColumn *name = name_column(form);
    ScTable table;
    if (!contains_heading(in->text, name->header) || !sc_table_read_header(&table, in, form))
        return FALSE;
    gboolean named = FALSE;
    guint known = 0;
    guint distinctive = 0;
    for (guint i = 0; i < table.count; i++) {
        const ScColumn *column = table.headings[i].column;
        named |= column == name;
        known += column != NULL;
        distinctive += column && !(column->flags & SC_COLUMN_COMMON);
    }
    if (!named)
        return FALSE;
    if (sc_transcript_ran(in, form->command))
        return known > 1 || table.count == 1;
    if (distinctive > 0)
        return distinctive >= ENOUGH_MATCHES || (known > 1 && known * 2 > table.count);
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
    GHashTable *wanted; /* the names whose rows are needed; NULL for all */
} Listing;

/* The rows of lsload and busers look like rows of this table, so their headers end it too. */
static gboolean at_end(const Listing *listing)
{
    ScTranscript *in = listing->in;
    return sc_after_words(in->text, name_column(listing->form)->header) ||
           sc_after_words(in->text, "USER/GROUP") || sc_transcript_at_boundary(in);
}

static gboolean rows_resume(const Listing *listing, gboolean after_blank_line)
{
    ScTranscript *in = listing->in;
    ScLine here = in->line;
    gboolean resume = FALSE;
    for (int i = 0; i < LOOK_AHEAD && !resume; i++) {
        sc_transcript_advance_to_text(in);
        if (in->kind != SC_LINE_TEXT || at_end(listing))
            break;
        gboolean adjacent = !after_blank_line && in->line.number == here.number + 1;
        ScRow row;
        ScRowMatch match = sc_table_read_row(&listing->table, in, &row);
        resume = match.whole && match.valid_cells >= (adjacent ? 1U : ENOUGH_MATCHES);
    }
    sc_transcript_seek(in, here);
    return resume;
}

/* How many cells `text` has if each is a short whole number or a dash, and otherwise 0. */
static guint count_figures(const char *text)
{
    guint count = 0;
    for (; sc_is_blank(*text); count++) {
        const char *cell = sc_skip_blanks(text);
        for (text = cell; g_ascii_isdigit(*text) && text < cell + MOST_SKIPPED_DIGITS;)
            text++;
        text += text == cell && *text == '-';
    }
    return *text ? 0 : count;
}

/* Whether the current line is a whole row of figures, for a name that is not wanted. A name with a
 * slash is a group, and is always wanted. A damaged row is read, so that it is reported. */
static gboolean is_unwanted_row(const Listing *listing)
{
    const char *text = listing->in->text;
    gsize length = sc_word_length(text);
    char name[LONGEST_SKIPPED_NAME + 1];
    if (length >= sizeof name || count_figures(text + length) + 1 != listing->table.count)
        return FALSE;
    memcpy(name, text, length);
    name[length] = '\0';
    return sc_cell_name(NULL, name) && !g_hash_table_contains(listing->wanted, name);
}

/* Reads the current line as a row. Returns FALSE if it ends the table. */
static gboolean take_line(Listing *listing, gboolean after_blank_line)
{
    ScTranscript *in = listing->in;
    if (listing->wanted && is_unwanted_row(listing))
        return TRUE;
    ScRow row;
    ScRowMatch match = sc_table_read_row(&listing->table, in, &row);
    /* The words of a header are not valid as numbers, sizes or states. */
    gboolean surely_row = match.whole && match.valid_cells >= ENOUGH_MATCHES;
    if (!surely_row && at_end(listing))
        return FALSE;
    gboolean like_row = match.whole || (row.name && match.valid_cells * 2 > match.checked_cells);
    if (after_blank_line && !listing->double_spaced && match.valid_cells < ENOUGH_MATCHES)
        like_row = FALSE;
    if (!like_row && !rows_resume(listing, after_blank_line))
        return FALSE;
    if (row.error)
        sc_transcript_error(in, listing->form->kind, like_row ? row.name : NULL, in->line.number,
                            row.error);
    if (match.whole && row.name) {
        listing->longest_name = MAX(listing->longest_name, strlen(row.name));
        ScRecord *record = sc_transcript_record(in, listing->form->kind, in->line.number);
        sc_row_store(in, listing->form, &row, record);
    }
    return TRUE;
}

static void read_table(ScTranscript *in, const ScForm *form, GHashTable *wanted)
{
    Listing listing = {.in = in, .form = form, .wanted = wanted};
    guint first_record = in->records->by_kind[form->kind].length;
    sc_table_read_header(&listing.table, in, form);
    sc_transcript_advance(in);
    listing.double_spaced = in->kind == SC_LINE_BLANK;
    for (;; sc_transcript_advance(in)) {
        gboolean after_blank_line = in->kind == SC_LINE_BLANK;
        sc_transcript_skip_space(in);
        if (in->kind != SC_LINE_TEXT || !take_line(&listing, after_blank_line))
            break;
    }
    /* A name that is longer than its column shows that the command has cut no names. */
    ScList records = in->records->by_kind[form->kind];
    for (guint i = first_record;
         listing.longest_name > listing.table.name_width && i < records.length; i++)
        ((ScRecord *)records.items[i])->name_truncated = FALSE;
    /* No cluster is empty, so a header without rows is only a part of the output. */
    in->command.partial |= records.length == first_record;
    sc_transcript_cover(in, form->command, form->kind, FALSE);
}

void sc_read_listing_of(ScTranscript *in, const ScForm *form, GHashTable *wanted)
{
    if (sc_starts_json(in, form))
        sc_read_json(in, form);
    else
        read_table(in, form, wanted);
}

void sc_read_listing(ScTranscript *in, const ScForm *form)
{
    sc_read_listing_of(in, form, NULL);
}
