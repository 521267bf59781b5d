/* Grid Engine's qhost and qconf -sp, and Slurm's sshare -l and sacctmgr show qos -P. */
#include "read/commands/readers.h"

#include "base/text.h"
#include "sched/gridengine/gridengine.h"

#include <string.h>

static ScList cells_of(ScArena *arena, const char *text)
{
    if (!strchr(text, '|'))
        return sc_text_split(arena, text, " \t");
    ScList cells = {0};
    for (gsize length = 0; cells.length < SC_MAX_COLUMNS; text += length + 1) {
        length = strcspn(text, "|");
        sc_list_add(arena, &cells, g_strstrip(sc_strndup(arena, text, length)));
        if (!text[length])
            break;
    }
    return cells;
}

/* "" if the table has no such column. */
static const char *cell_under(ScList header, ScList row, const char *heading)
{
    for (guint i = 0; i < MIN(header.length, row.length); i++) {
        if (g_ascii_strcasecmp(header.items[i], heading) == 0)
            return row.items[i];
    }
    return "";
}

/* Returns FALSE for a line that ends the table. */
typedef gboolean RowReader(ScTranscript *in, ScList header, ScList row);

static void read_rows(ScTranscript *in, RowReader *read)
{
    ScList header = cells_of(in->records->arena, in->text);
    for (sc_transcript_advance(in);; sc_transcript_advance(in)) {
        sc_transcript_skip_space(in);
        if (sc_transcript_at_boundary(in))
            return;
        if (in->text[strspn(in->text, "- ")] &&
            !read(in, header, cells_of(in->records->arena, in->text)))
            return;
    }
}

gboolean sc_starts_qhost(ScTranscript *in, const ScForm *form)
{
    (void)form;
    return sc_after_words(in->text, "HOSTNAME ARCH NCPU") != NULL;
}

static void add_count(ScTranscript *in, ScRecord *record, const char *key, gint64 count)
{
    sc_transcript_field(in, record, key, sc_printf(in->records->arena, SC_COUNT, count),
                        record->line);
}

static void add_host(ScTranscript *in, ScList header, ScList row)
{
    gint64 count = 0;
    gint64 sockets = 0;
    gint64 cores = 0;
    double mb = 0;
    ScRecord *record = sc_transcript_record(in, SC_REC_GRID_HOST, in->line.number);
    sc_transcript_field(in, record, "HOST_NAME", sc_list_first(row), record->line);
    if (sc_count_parse(cell_under(header, row, "NCPU"), &count))
        add_count(in, record, "NCPUS", count);
    /* qhost counts for the whole host, and lshosts for one socket or core. */
    if (sc_count_parse(cell_under(header, row, "NSOC"), &sockets) && sockets &&
        sc_count_parse(cell_under(header, row, "NCOR"), &cores) && cores && cores % sockets == 0 &&
        count && count % cores == 0) {
        add_count(in, record, "NPROCS", sockets);
        add_count(in, record, "NCORES", cores / sockets);
        add_count(in, record, "NTHREADS", count / cores);
    }
    const char *memory = cell_under(header, row, "MEMTOT");
    if (sc_grid_engine_size(memory, &mb) && mb >= 1)
        sc_transcript_field(in, record, "MAXMEM", memory, record->line);
}

static gboolean read_host(ScTranscript *in, ScList header, ScList row)
{
    const char *cpus = cell_under(header, row, "NCPU");
    gint64 count = 0;
    gboolean has_cpus = sc_count_parse(cpus, &count) || strcmp(cpus, "-") == 0;
    if (row.length == header.length && has_cpus) {
        if (strcmp(sc_list_first(row), "global") != 0)
            add_host(in, header, row);
        return TRUE;
    }
    /* -q, -j and -F add indented lines under each host. */
    if (in->text - in->buffer->str > 2 && strncmp(in->text - 2, "  ", 2) == 0 &&
        row.length != header.length)
        return TRUE;
    gboolean damaged = has_cpus || (row.length > 1 && g_str_has_prefix(row.items[1], "lx"));
    if (damaged)
        sc_transcript_error(in, SC_REC_HOST_SIZE, NULL, in->line.number,
                            "this row of qhost does not match its header");
    return damaged;
}

void sc_read_qhost(ScTranscript *in, const ScForm *form)
{
    (void)form;
    read_rows(in, read_host);
    sc_transcript_cover(in, "qhost", SC_REC_GRID_HOST, FALSE);
}

gboolean sc_starts_environment(ScTranscript *in, const ScForm *form)
{
    (void)form;
    const char *name = sc_after_words(in->text, "pe_name");
    return name && *name && !*sc_next_word(name);
}

void sc_read_environment(ScTranscript *in, const ScForm *form)
{
    static const char *const keys[] = {"pe_name", "slots", "allocation_rule"};
    const gint64 most_lines = 40;
    ScRecord *record = sc_transcript_record(in, SC_REC_ENVIRONMENT, in->line.number);
    (void)form;
    do {
        for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
            const char *value = sc_after_words(in->text, keys[i]);
            if (value)
                sc_transcript_field(in, record, keys[i], sc_strdup(in->records->arena, value),
                                    in->line.number);
        }
        sc_transcript_advance(in);
    } while (!sc_transcript_at_boundary(in) && !sc_record_field(record, "allocation_rule", 0) &&
             in->line.number < record->line + most_lines);
}

gboolean sc_starts_shares(ScTranscript *in, const ScForm *form)
{
    (void)form;
    return g_str_has_prefix(in->text, "Account") && strstr(in->text, "User") &&
           strstr(in->text, "LevelFS");
}

static gboolean is_figure(const char *cell)
{
    double figure = 0;
    return strcmp(cell, "inf") == 0 || (sc_number_scan(&cell, &figure) && !*cell);
}

/* Between blanks an empty cell is lost, but LevelFS is the last figure of a row. */
static gboolean read_share(ScTranscript *in, ScList header, ScList row)
{
    gboolean piped = strchr(in->text, '|') != NULL;
    const char *level = piped ? cell_under(header, row, "LevelFS") : "";
    guint figures = 0;
    SC_EACH (const char, cell, row) {
        figures += (guint)is_figure(cell);
        level = !piped && is_figure(cell) ? cell : level;
    }
    if (!figures || row.length < 2)
        return FALSE;
    const char *user = piped ? cell_under(header, row, "User") : row.items[1];
    if (is_figure(user) || strcmp(user, "parent") == 0)
        user = "";
    if (!is_figure(level) || (!*user && strcmp(sc_list_first(row), "root") == 0))
        return TRUE;
    ScRecord *record = sc_transcript_record(in, SC_REC_SHARE, in->line.number);
    sc_transcript_field(in, record, "Account", sc_list_first(row), record->line);
    sc_transcript_field(in, record, "User", user, record->line);
    sc_transcript_field(in, record, "LevelFS", level, record->line);
    return TRUE;
}

void sc_read_shares(ScTranscript *in, const ScForm *form)
{
    (void)form;
    read_rows(in, read_share);
}

gboolean sc_starts_qos(ScTranscript *in, const ScForm *form)
{
    (void)form;
    return g_str_has_prefix(in->text, "Name|") && strstr(in->text, "TRES");
}

static gboolean read_qos(ScTranscript *in, ScList header, ScList row)
{
    if (row.length != header.length)
        return FALSE;
    ScRecord *record = sc_transcript_record(in, SC_REC_QOS, in->line.number);
    for (guint i = 0; i < row.length; i++)
        sc_transcript_field(in, record, header.items[i], row.items[i], record->line);
    return TRUE;
}

void sc_read_qos(ScTranscript *in, const ScForm *form)
{
    (void)form;
    read_rows(in, read_qos);
}
