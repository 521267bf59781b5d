/* Reads blimits: its tables of what is in use, and the Limit sections that -c prints. */
#include "base/text.h"
#include "read/commands/readers.h"

gboolean sc_starts_limit_table(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    const char *rest = sc_after_words(in->text, "NAME");
    if (!rest || !sc_after_words(rest, "USERS QUEUES"))
        return FALSE;
    /* A table in lsb.resources may have the same header, but no cells such as 2/4. */
    ScTranscript next = sc_transcript_peek(in);
    for (const char *c = next.text; next.kind == SC_LINE_TEXT && *c; c++) {
        if (*c == '/' && g_ascii_isdigit(c[1]))
            return TRUE;
    }
    return FALSE;
}

static guint count_consumers(ScList headings)
{
    static const char *const consumers[] = {"USERS", "QUEUES",       "HOSTS", "PROJECTS",
                                            "APPS",  "LIC_PROJECTS", NULL};
    guint count = 0;
    while (count + 1 < headings.length && g_strv_contains(consumers, headings.items[count + 1]))
        count++;
    return count;
}

static gboolean is_row(ScList headings, ScList cells)
{
    guint amounts = headings.length - count_consumers(headings) - 1;
    for (guint i = 1; cells.length >= headings.length && i <= amounts; i++) {
        const char *cell = cells.items[cells.length - i];
        if (strchr(cell, '/') && strchr("-0123456789", *cell))
            return TRUE;
    }
    return FALSE;
}

/* Tells a damaged row from a wrapped list of consumers, which has no dashes or amounts. */
static gboolean is_part_of_row(ScList cells)
{
    guint found = 0;
    SC_EACH (const char, cell, cells)
        found += strcmp(cell, "-") == 0 || (g_ascii_isdigit(*cell) && strchr(cell, '/'));
    return found > 1;
}

static ScRecord *store_row(ScTranscript *in, ScList headings, ScList cells)
{
    ScRecord *record = sc_transcript_record(in, SC_REC_LIMIT_USE, in->line.number);
    guint consumers = count_consumers(headings);
    guint extra = cells.length - headings.length;
    sc_transcript_put(in, record, "NAME", cells.items[0]);
    /* If there are more words than columns, it is not known which consumer has the extra ones. */
    if (extra)
        sc_transcript_put(in, record, "UNCLEAR", "Y");
    for (guint i = extra ? consumers + 1 : 1; i < headings.length; i++)
        sc_transcript_put(in, record, headings.items[i], cells.items[i + extra]);
    return record;
}

void sc_read_limit_table(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    ScArena *arena = in->records->arena;
    ScList headings = sc_text_split(arena, in->text, SC_BLANKS);
    ScRecord *last = NULL;
    sc_transcript_advance_to_text(in);
    for (; in->kind == SC_LINE_TEXT && !sc_transcript_at_boundary(in); sc_transcript_advance(in)) {
        ScList cells = sc_text_split(arena, in->text, SC_BLANKS);
        if (is_row(headings, cells)) {
            last = store_row(in, headings, cells);
            continue;
        }
        if (last && !strchr(in->text, ':')) /* this line may list more of its consumers */
            sc_transcript_field(in, last, "UNCLEAR", "Y", in->line.number);
        if (is_part_of_row(cells))
            sc_transcript_error(in, SC_REC_LIMIT_USE, NULL, in->line.number,
                                "this row of blimits lacks cells, and is left out");
    }
    sc_records_cover(in->records, SC_REC_LIMIT, SC_COVERS_SOME);
}

/* Without a blimits command before it, the text is lsb.resources, which has its own reader. */
gboolean sc_starts_limit_sections(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    return sc_transcript_ran(in, "blimits") && sc_after_words(in->text, "Begin Limit");
}

/* blimits -c may print RESOURCE = [ngpus_physical,2] as "ngpus_physical = 2". Appends such a line
 * to `items` in the first form. */
static gboolean read_resource_line(ScTranscript *in, GString *items)
{
    ScList sides = sc_text_split(in->records->arena, in->text, "=" SC_BLANKS);
    ScAmount amount = {0};
    if (sides.length != 2 || !strchr(in->text, '=') || !sc_amount_parse(sides.items[1], &amount))
        return FALSE;
    g_string_append_printf(items, "[%s,%s] ", (char *)sides.items[0], (char *)sides.items[1]);
    return TRUE;
}

/* A section that lacks a line might apply to more jobs than it should, so it is left out. */
static void read_section(ScTranscript *in)
{
    ScArena *arena = in->records->arena;
    gint64 line = in->line.number;
    ScList fields = {0};
    g_autoptr(GString) resources = g_string_new(NULL);
    for (sc_transcript_advance_to_text(in); in->kind == SC_LINE_TEXT;
         sc_transcript_advance_to_text(in)) {
        ScField field = {.file = in->file, .line = in->line.number};
        field.value = sc_strdup(arena, sc_read_assignment(in, &field.key));
        if (field.value && g_str_equal(field.key, "RESOURCE"))
            g_string_append_printf(resources, "%s ", field.value);
        else if (field.value)
            sc_list_add(arena, &fields, SC_COPY(arena, ScField, &field));
        else if (!read_resource_line(in, resources))
            break;
    }
    if (resources->len)
        SC_ADD(arena, &fields, ScField, .key = "RESOURCE",
               .value = g_strchomp(sc_strdup(arena, resources->str)), .file = in->file,
               .line = line);
    if (in->kind != SC_LINE_TEXT || !sc_after_words(in->text, "End Limit")) {
        in->command.partial = TRUE;
        sc_transcript_error(in, SC_REC_LIMIT, NULL, line, "cannot read this Limit section");
        return;
    }
    sc_transcript_record(in, SC_REC_LIMIT, line)->fields = fields;
    sc_transcript_advance(in);
}

void sc_read_limit_sections(ScTranscript *in, const ScForm *form)
{
    while (in->kind == SC_LINE_TEXT && sc_starts_limit_sections(in, form)) {
        read_section(in);
        sc_transcript_skip_space(in);
    }
    sc_transcript_cover(in, "blimits", SC_REC_LIMIT, FALSE);
}
