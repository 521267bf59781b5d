/* The columns of lshosts and bhosts, and the blocks of bhosts -l and bhosts -gpu -l. */
#include "base/amount.h"
#include "read/commands/readers.h"
#include "read/commands/table.h"

/* Leaves out a type or model that LSF could not detect. The table may cut UNKNOWN_AUTO_DETECT. */
static const char *read_detected(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    return sc_after_prefix(cell, "UNKN") ? "" : cell;
}

static const char *read_server(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    gboolean valid =
        sc_after_words(cell, "Yes") || sc_after_words(cell, "No") || sc_after_words(cell, "Dyn");
    return valid ? cell : NULL;
}

static const char *read_resources(ScArena *arena, const char *cell)
{
    gsize length = strlen(cell);
    if (*cell != '(')
        return strchr(cell, ')') ? NULL : cell;
    if (cell[length - 1] != ')')
        return NULL;
    char *names = g_strstrip(sc_strndup(arena, cell + 1, length - 2));
    return *names ? g_strdelimit(names, "\t", ' ') : SC_UNSET;
}

static const char *read_status(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    static const char *const states[] = {"closed", "unavail", "unreach", "unlicen", NULL};
    return sc_after_words(cell, "ok") || sc_starts_with_any(cell, states) ? cell : NULL;
}

static double number_in(const char *text)
{
    double number = 0;
    return sc_number_scan(&text, &number) ? number : 0;
}

static double cell_number(const ScRow *row, const char *key)
{
    return number_in(sc_row_value(row, key));
}

static gboolean is_size_placeholder(const ScCell *cell)
{
    if (sc_keys_equal(cell->key, "TYPE") || sc_keys_equal(cell->key, "MODEL"))
        return sc_after_words(cell->value, "DEFAULT") != NULL;
    if (strncmp(cell->key, "MAX", strlen("MAX")) == 0)
        return number_in(cell->value) <= 0;
    return sc_keys_equal(cell->key, "NCPUS") ||
           (sc_keys_equal(cell->key, "CPUF") && number_in(cell->value) <= 1);
}

/* For a host that is down, lshosts shows no size, and defaults in place of what it would detect. */
static void drop_size_placeholders(ScArena *arena G_GNUC_UNUSED, ScRow *row)
{
    double cpus = cell_number(row, "NCPUS");
    if (cpus > 1 || (cpus > 0 && !sc_after_words(sc_row_value(row, "MODEL"), "DEFAULT")) ||
        cell_number(row, "MAXMEM") > 0)
        return;
    for (ScCell *cell = row->cells; cell < row->cells + row->count; cell++) {
        if (is_size_placeholder(cell))
            cell->key = NULL;
    }
}

/* For a host that is down, bhosts shows "-", 0 or 1 and not the real number of slots. Without -w it
 * shortens closed_LIM to "closed". */
static void drop_slot_placeholder(ScArena *arena G_GNUC_UNUSED, ScRow *row)
{
    static const char *const down[] = {"unavail", "unreach", "unlicen", "closed_LIM", NULL};
    double slots = cell_number(row, "MAX");
    if (slots > 1)
        return;
    const char *status = sc_row_value(row, "STATUS");
    gboolean may_be_down =
        sc_after_words(status, "closed") && slots == 1 && cell_number(row, "NJOBS") <= 0;
    for (ScCell *cell = row->cells; cell < row->cells + row->count; cell++) {
        if (sc_keys_equal(cell->key, "MAX") && (may_be_down || sc_starts_with_any(status, down)))
            cell->key = NULL;
    }
}

static const ScColumn lshosts_columns[] = {
    {"HOST_NAME", "HOST_NAME", sc_cell_name, SC_COLUMN_NAME | SC_COLUMN_COMMON, 11},
    {"type", "TYPE", read_detected, SC_COLUMN_LOOSE, 7},
    {"model", "MODEL", read_detected, SC_COLUMN_LOOSE, 8},
    {"cpuf", "CPUF", sc_cell_number, SC_COLUMN_COMMON, 0},
    {"ncpus", "NCPUS", sc_cell_count, 0, 0},
    {"maxmem", "MAXMEM", sc_cell_size, 0, 0},
    {"maxswp", "MAXSWP", sc_cell_size, 0, 0},
    {"maxtmp", "MAXTMP", sc_cell_size, 0, 0},
    {"server", "SERVER", read_server, 0, 0},
    {"RESOURCES", "RESOURCES", read_resources,
     SC_COLUMN_WORDS | SC_COLUMN_LOOSE | SC_COLUMN_EMPTY_UNSET, 0},
    {"nprocs", "NPROCS", sc_cell_count, 0, 0},
    {"ncores", "NCORES", sc_cell_count, 0, 0},
    {"nthreads", "NTHREADS", sc_cell_count, 0, 0},
    {"ndisks", NULL, sc_cell_count, 0, 0},
    {0},
};

const ScForm sc_lshosts_form = {
    .command = "lshosts",
    .kind = SC_REC_HOST_SIZE,
    .columns = lshosts_columns,
    .default_header = "HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES",
    .wide_header = "HOST_NAME                ",
    .combine = drop_size_placeholders,
};

static const ScColumn bhosts_columns[] = {
    {"HOST_NAME", "HOST_NAME", sc_cell_name, SC_COLUMN_NAME | SC_COLUMN_COMMON, 18},
    {"STATUS", "STATUS", read_status, SC_COLUMN_COMMON, 0},
    {"CPUF", NULL, sc_cell_number, SC_COLUMN_COMMON, 0},
    {"JL/U", "JL/U", sc_cell_count, SC_COLUMN_DASH_UNSET | SC_COLUMN_COMMON, 0},
    {"JL_U", "JL/U", sc_cell_count, SC_COLUMN_DASH_UNSET, 0},
    {"MAX", "MAX", sc_cell_count, SC_COLUMN_DASH_UNSET, 0},
    {"NJOBS", "NJOBS", sc_cell_count, 0, 0},
    {"RUN", NULL, sc_cell_count, 0, 0},
    {"SSUSP", NULL, sc_cell_count, 0, 0},
    {"USUSP", NULL, sc_cell_count, 0, 0},
    {"RSV", NULL, sc_cell_count, 0, 0},
    {"NGPUS", "NGPUS", sc_cell_number, SC_COLUMN_GPUS | SC_COLUMN_DASH_UNSET, 0},
    {"NGPUS_ALLOC", "NGPUS_ALLOC", sc_cell_number, SC_COLUMN_GPUS, 0},
    {"NGPUS_EXCL_AVAIL", "NGPUS_EXCL_AVAIL", sc_cell_number, SC_COLUMN_GPUS, 0},
    {"NGPUS_SHARED_AVAIL", "NGPUS_SHARED_AVAIL", sc_cell_number, SC_COLUMN_GPUS, 0},
    {"NGPUS_EXCL_ALLOC", NULL, sc_cell_number, 0, 0},
    {"NGPUS_SHARED_ALLOC", NULL, sc_cell_number, 0, 0},
    {"NGPUS_SHARED_JEXCL_ALLOC", NULL, sc_cell_number, 0, 0},
    {"DISPATCH_WINDOW", "DISPATCH_WINDOW", sc_cell_text,
     SC_COLUMN_WORDS | SC_COLUMN_LOOSE | SC_COLUMN_DASH_UNSET | SC_COLUMN_COMMON, 0},
    {"DISPATCH_WINDOWS", "DISPATCH_WINDOW", sc_cell_text,
     SC_COLUMN_WORDS | SC_COLUMN_LOOSE | SC_COLUMN_DASH_UNSET | SC_COLUMN_COMMON, 0},
    {0},
};

const ScForm sc_bhosts_form = {
    .command = "bhosts",
    .kind = SC_REC_HOST_STATE,
    .columns = bhosts_columns,
    .default_header = "HOST_NAME STATUS JL/U MAX",
    .wide_header = "HOST_NAME          STATUS          JL/U",
    .combine = drop_slot_placeholder,
};

/* The tables of shared resources and of the resource connector. Once their header has been
 * skipped, no reader recognises their rows. */
gboolean sc_starts_unused_host_table(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    return sc_after_words(in->text, "HOST_NAME") &&
           (sc_has_word(in->text, "RC_STATUS") || sc_has_word(in->text, "PROV_STATUS"));
}

gboolean sc_starts_host_block(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    const char *name = sc_after_words(in->text, "HOST");
    if (!name || !*name || *sc_next_word(name))
        return FALSE;
    const char *next = sc_transcript_peek(in).text;
    return sc_after_words(next, "STATUS") && sc_has_word(next, "NJOBS");
}

static void read_rest_of_block(ScTranscript *in, const char *name)
{
    ScRecord *gpus = NULL;
    while (!sc_transcript_at_boundary(in)) {
        if (in->kind == SC_LINE_GAP) {
            in->command.partial = TRUE;
            name = NULL; /* the lines after it may be another host's */
        }
        if (!name || !(sc_read_nameless_tree(in, name) || sc_read_gpu_details(in, name, &gpus)))
            sc_transcript_advance(in);
    }
}

static void read_host_block(ScTranscript *in, const ScForm *form)
{
    const char *name = sc_strdup(in->records->arena, sc_next_word(in->text));
    ScRecord *record = sc_transcript_record(in, form->kind, in->line.number);
    sc_transcript_put(in, record, "HOST_NAME", name);
    sc_transcript_advance_to_text(in);
    sc_table_read_single(in, form, record, name);
    read_rest_of_block(in, name);
}

void sc_read_host_blocks(ScTranscript *in, const ScForm *form)
{
    guint blocks = 0;
    for (; sc_starts_host_block(in, form); blocks++)
        read_host_block(in, form);
    sc_transcript_cover(in, form->command, form->kind, blocks == 1);
}

gboolean sc_starts_gpu_block(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    const char *name = sc_after_words(in->text, "HOST:");
    return name && *name && !*sc_next_word(name) &&
           sc_after_words(sc_transcript_peek(in).text, "NGPUS");
}

void sc_read_gpu_blocks(ScTranscript *in, const ScForm *form)
{
    while (sc_starts_gpu_block(in, form)) {
        const char *name = sc_strdup(in->records->arena, sc_next_word(in->text));
        sc_transcript_advance_to_text(in);
        read_rest_of_block(in, name);
    }
    in->command.partial |= !in->command.gpus_only;
    sc_transcript_cover(in, form->command, SC_REC_HOST_GPU, TRUE);
}
