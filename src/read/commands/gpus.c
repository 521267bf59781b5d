/* Reads the listings of GPUs: lshosts -gpu, bhosts -gpu, lsload -gpu and lsload -gpuload, and the
 * lines about GPUs in the block of a host. Each host of a listing gets one record. */
#include "cluster/gpus.h"
#include "base/text.h"
#include "read/commands/readers.h"
#include "read/commands/table.h"

enum {
    LOOK_AHEAD = 3, /* how many lines of other text may stand between two rows */
    /* Without -w, each command cuts the names of models at some width in this range. */
    NARROWEST_MODEL = 11,
    WIDEST_MODEL = 15,
};

static const char *read_id(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    gint64 id = 0;
    return sc_count_parse(cell, &id) && id < SC_MAX_HOST_GPUS ? cell : NULL;
}

static const char *read_word(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    return strpbrk(cell, SC_BLANKS) ? NULL : cell;
}

/* A GPU that belongs to no NUMA node has -1. */
static const char *read_numa(ScArena *arena, const char *cell)
{
    return g_str_equal(cell, "-1") ? "" : sc_cell_count(arena, cell);
}

// clang-format off
#define NAME(cut) {"HOST_NAME", "HOST_NAME", sc_cell_name, SC_COLUMN_NAME, cut}
#define UNUSED(header) {header, NULL, sc_cell_text, SC_COLUMN_LOOSE, 0}

static const ScColumn lshosts_columns[] = {
    NAME(11),
    {"gpu_id", "GPU_ID", read_id, 0, 0},
    {"gpu_model", "MODEL", read_word, 0, WIDEST_MODEL},
    {"gpu_factor", NULL, sc_cell_number, 0, 0},
    {"numa_id", "NUMA_ID", read_numa, 0, 0},
    {"vendor", "VENDOR", read_word, 0, 0},
    UNUSED("gpu_driver"), UNUSED("mig"),
    UNUSED("devid"), UNUSED("gid"), UNUSED("cid"), UNUSED("inst_name"),
    {0},
};

static const ScColumn bhosts_columns[] = {
    NAME(18),
    {"GPU_ID", "GPU_ID", read_id, 0, 0},
    {"ID", "GPU_ID", read_id, 0, 0},
    {"MODEL", "MODEL", read_word, 0, 0},
    {"NJOBS", "NJOBS", sc_cell_count, 0, 0},
    {"MTOTAL", "MTOTAL", sc_cell_size, 0, 0},
    {"SOCKET", "NUMA_ID", read_numa, 0, 0},
    {"VENDOR", "VENDOR", read_word, 0, 0},
    {"NGPUS", "NGPUS", sc_cell_number, 0, 0},
    {"NGPUS_SHARED_AVAIL", "NGPUS_SHARED_AVAIL", sc_cell_number, 0, 0},
    {"NGPUS_EXCLUSIVE_AVAIL", "NGPUS_EXCL_AVAIL", sc_cell_number, 0, 0},
    UNUSED("MUSED"), UNUSED("MRSV"), UNUSED("RUN"), UNUSED("SUSP"), UNUSED("RSV"), UNUSED("FACTOR"),
    {0},
};

static const ScColumn lsload_columns[] = {
    NAME(15),
    {"gpuid", "GPU_ID", read_id, 0, 0},
    {"gpu_model", "MODEL", read_word, 0, NARROWEST_MODEL},
    {"gpu_mtotal", "MTOTAL", sc_cell_size, 0, 0},
    {"ngpus_physical", "NGPUS", sc_cell_number, 0, 0},
    {"ngpus", NULL, sc_cell_number, 0, 0},
    {"gpu_error", NULL, sc_cell_text, SC_COLUMN_LOOSE | SC_COLUMN_WORDS, 0},
    UNUSED("status"), UNUSED("gpu_shared_avg_mut"), UNUSED("gpu_shared_avg_ut"), UNUSED("gpu_mode"),
    UNUSED("gpu_temp"), UNUSED("gpu_ecc"), UNUSED("gpu_ut"), UNUSED("gpu_mut"), UNUSED("gpu_mused"),
    UNUSED("gpu_pstate"), UNUSED("gpu_status"), UNUSED("gpu_power"),
    {0},
};

const ScForm sc_lshosts_gpu_form = {"lshosts", SC_REC_HOST_GPU, lshosts_columns, .default_header = "HOST_NAME"};
const ScForm sc_bhosts_gpu_form = {"bhosts", SC_REC_HOST_GPU, bhosts_columns, .default_header = "HOST_NAME"};
const ScForm sc_lsload_gpu_form = {"lsload", SC_REC_HOST_GPU, lsload_columns, .default_header = "HOST_NAME"};
// clang-format on

/* The keys that have a value for each GPU. */
enum { ID, MODEL, LISTS = 6 };
static const char *const list_keys[LISTS] = {"GPU_ID",  "MODEL",  "VENDOR",
                                             "NUMA_ID", "MTOTAL", "NJOBS"};

/* The rows of one host. */
typedef struct {
    ScRecord *record;
    ScList lists[LISTS]; /* strings, at the index of the GPU's id; empty if no row has a value */
    gboolean lacks_rows;
} Host;

typedef struct {
    ScTranscript *in;
    const ScForm *form;
    ScArena *scratch;
    ScTable named, nameless; /* the columns of a host's first row, and of its other rows */
    gboolean lists_each_gpu;
    /* lshosts -gpu -mig has a row for each slice of a GPU, and may leave out GPUs without slices.
     */
    gboolean lists_slices;
    ScList hosts; /* Host */
    Host *host;   /* the one to which a row without a name belongs, or NULL */
    gsize longest_name, longest_model;
} Listing;

static gboolean has_key(const ScHeading *heading, const char *key)
{
    return heading->column && g_strcmp0(heading->column->key, key) == 0;
}

gboolean sc_starts_gpu_listing(ScTranscript *in, const ScForm *form)
{
    const char *rest = sc_after_words(in->text, "HOST_NAME");
    if (!rest)
        return FALSE;
    if (form == &sc_lsload_gpu_form)
        return sc_after_words(rest, "gpuid") ||
               (sc_after_words(rest, "status") && !sc_has_word(rest, "r15s") &&
                (sc_has_word(rest, SC_GPUS) ||
                 (sc_transcript_ran(in, "lsload") && sc_has_word(rest, "ngpus"))));
    if (form == &sc_bhosts_gpu_form)
        return sc_after_words(rest, "GPU_ID MODEL") || sc_after_words(rest, "ID MODEL");
    return sc_after_words(rest, "gpu_id") && !sc_after_words(rest, "GPU_ID MODEL");
}

static Host *add_host(Listing *listing, const char *name)
{
    ScTranscript *in = listing->in;
    Host *host = SC_MAKE(listing->scratch, Host,
                         .record = sc_transcript_record(in, SC_REC_HOST_GPU, in->line.number));
    sc_transcript_put(in, host->record, "HOST_NAME", name);
    sc_list_add(listing->scratch, &listing->hosts, host);
    listing->longest_name = MAX(listing->longest_name, strlen(name));
    return host;
}

/* Returns FALSE if the row cannot be the next one of the host, since the ids do not rise. */
static gboolean add_gpu(Listing *listing, Host *host, const ScRow *row)
{
    gint64 id = 0;
    if (!sc_count_parse(sc_row_value(row, "GPU_ID"), &id) || id < host->lists[ID].length)
        return FALSE;
    host->lacks_rows |= id > host->lists[ID].length;
    for (guint i = 0; i < LISTS; i++) {
        const char *value = sc_row_value(row, list_keys[i]);
        while (*value && host->lists[i].length <= id)
            sc_list_add(listing->scratch, &host->lists[i],
                        host->lists[i].length == id ? value : SC_UNSET);
    }
    listing->longest_model = MAX(listing->longest_model, strlen(sc_row_value(row, "MODEL")));
    return TRUE;
}

/* Whether the longest names of models fill their column. */
static gboolean cuts_models(const Listing *listing)
{
    gsize longest = listing->longest_model;
    if (listing->in->command.wide)
        return FALSE;
    const ScColumn *column = sc_form_column(listing->form, "gpu_model", strlen("gpu_model"));
    return column ? longest == column->cut : longest >= NARROWEST_MODEL && longest <= WIDEST_MODEL;
}

static void store_lists(const Listing *listing, Host *host, gboolean may_cut_models)
{
    const char *model_key = list_keys[MODEL];
    ScList models = host->lists[MODEL];
    for (guint i = 0; may_cut_models && i < models.length; i++) {
        if (strlen(models.items[i]) == listing->longest_model) {
            models.items[i] = sc_printf(listing->scratch, "%s*", (const char *)models.items[i]);
            model_key = "MODEL_START";
        }
    }
    for (guint i = 0; i < LISTS; i++) {
        if (host->lists[i].length)
            sc_transcript_put(listing->in, host->record, i == MODEL ? model_key : list_keys[i],
                              sc_list_join(listing->in->records->arena, host->lists[i], " "));
    }
}

/* A host that is down or has no GPUs may have a row with nothing but its name and dashes. */
static gboolean is_empty_row(const char *text)
{
    const char *rest = sc_next_word(text);
    return sc_after_words(rest, "unavail") || (*rest && !rest[strspn(rest, "-" SC_BLANKS)]);
}

typedef enum { OTHER_TEXT, BAD_ROW, GOOD_ROW } LineKind;

static LineKind read_row(const Listing *listing, ScRow *row)
{
    const ScTranscript *in = listing->in;
    const char *second = sc_next_word(in->text);
    gboolean starts_with_id = strspn(in->text, "0123456789") == sc_word_length(in->text);
    gboolean nameless = listing->lists_each_gpu && starts_with_id && !g_ascii_isdigit(*second);
    ScRowMatch match = sc_table_read_row(nameless ? &listing->nameless : &listing->named, in, row);
    if (row->name && is_empty_row(in->text)) {
        row->count = 0;
        return GOOD_ROW;
    }
    if (match.whole && !row->error)
        return GOOD_ROW;
    guint words = 0;
    for (const char *word = in->text; *word; word = sc_next_word(word))
        words++;
    gboolean like_row = words == listing->named.count || words == listing->nameless.count ||
                        *sc_row_value(row, listing->lists_each_gpu ? "GPU_ID" : "NGPUS");
    return like_row ? BAD_ROW : OTHER_TEXT;
}

static gboolean rows_resume(const Listing *listing)
{
    ScTranscript *in = listing->in;
    ScLine here = in->line;
    gboolean resume = FALSE;
    for (int i = 0; i < LOOK_AHEAD && !resume; i++) {
        sc_transcript_advance_to_text(in);
        if (in->kind != SC_LINE_TEXT || sc_transcript_at_boundary(in))
            break;
        ScRow row;
        resume = read_row(listing, &row) == GOOD_ROW;
    }
    sc_transcript_seek(in, here);
    return resume;
}

/* Rows are missing here. The next rows without a name may be those of another host. */
static void lose_rows(Listing *listing, const char *error)
{
    ScTranscript *in = listing->in;
    if (error)
        sc_transcript_error(in, SC_REC_HOST_GPU, NULL, in->line.number, error);
    if (listing->host)
        listing->host->lacks_rows = TRUE;
    listing->host = NULL;
    in->command.partial = TRUE;
}

/* Whether the row describes the same GPU as the row before it. */
static gboolean is_further_slice(const Listing *listing, const ScRow *row)
{
    const char *last = listing->host ? sc_list_last(listing->host->lists[ID]) : NULL;
    return listing->lists_slices && !row->name && g_strcmp0(last, sc_row_value(row, "GPU_ID")) == 0;
}

static void take_row(Listing *listing, const ScRow *row)
{
    ScTranscript *in = listing->in;
    if (is_further_slice(listing, row))
        return;
    if (row->name) {
        listing->host = add_host(listing, row->name);
        listing->host->lacks_rows = listing->lists_slices;
        listing->host->record->name_truncated = row->name_truncated;
    }
    if (row->name && !*sc_row_value(row, "GPU_ID")) {
        const char *count = sc_row_value(row, "NGPUS");
        /* The row of a host that is down says nothing about its GPUs. */
        if (*count || (!row->count && !listing->lists_slices && !sc_has_word(in->text, "unavail")))
            sc_transcript_put(in, listing->host->record, "NGPUS", *count ? count : SC_UNSET);
        listing->host = NULL;
    } else if (listing->host ? !add_gpu(listing, listing->host, row) : !in->command.partial) {
        lose_rows(listing, "cannot tell which host has this GPU");
    }
}

/* Reads the current line. Returns FALSE if it ends the table. */
static gboolean take_line(Listing *listing, gboolean after_blank_line)
{
    ScRow row;
    LineKind kind = read_row(listing, &row);
    if (kind == GOOD_ROW) {
        take_row(listing, &row);
        return TRUE;
    }
    if (sc_after_words(listing->in->text, "HOST_NAME") || sc_transcript_at_boundary(listing->in) ||
        ((kind == OTHER_TEXT || after_blank_line) && !rows_resume(listing)))
        return FALSE;
    lose_rows(listing, row.error);
    return TRUE;
}

static gboolean read_header(Listing *listing)
{
    ScTable *named = &listing->named;
    if (!sc_table_read_header(named, listing->in, listing->form) || named->delimiter)
        return FALSE;
    listing->lists_each_gpu = has_key(&named->headings[1], "GPU_ID");
    listing->lists_slices = sc_has_word(listing->in->text, "inst_name");
    listing->nameless = *named;
    memmove(listing->nameless.headings, named->headings + 1,
            --listing->nameless.count * sizeof(ScHeading));
    return TRUE;
}

void sc_read_gpu_listing(ScTranscript *in, const ScForm *form)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    Listing listing = {.in = in, .form = form, .scratch = scratch};
    gboolean has_header = read_header(&listing);
    if (!has_header)
        lose_rows(&listing, "invalid header");
    gboolean after_blank_line = FALSE;
    for (sc_transcript_advance(in); has_header; sc_transcript_advance(in)) {
        if (in->kind == SC_LINE_GAP)
            lose_rows(&listing, NULL);
        else if (in->kind != SC_LINE_BLANK &&
                 (in->kind != SC_LINE_TEXT || !take_line(&listing, after_blank_line)))
            break;
        after_blank_line = in->kind == SC_LINE_BLANK;
    }
    gboolean may_cut_models = cuts_models(&listing);
    SC_EACH (Host, host, listing.hosts) {
        host->record->name_truncated &= listing.longest_name <= listing.named.name_width;
        store_lists(&listing, host, may_cut_models);
        if (host->lists[ID].length && !host->lacks_rows && !in->command.piped)
            sc_transcript_put_count(in, host->record, "NGPUS", host->lists[ID].length);
    }
    /* Only its command line shows that a listing was not limited to some hosts. */
    in->command.partial |= !in->command.gpus_only || listing.lists_slices;
    sc_transcript_cover(in, form->command, SC_REC_HOST_GPU, TRUE);
}

/* The load index ngpus_physical of bhosts -l. Its "Total" is what jobs have not reserved. */
static void read_load_index(ScTranscript *in, ScRecord *record)
{
    guint column = 0;
    for (const char *word = in->text; *word && !sc_after_words(word, SC_GPUS); column++)
        word = sc_next_word(word);
    static const char *const rows[][2] = {{"Total", "NGPUS_UNRESERVED"},
                                          {"Reserved", "NGPUS_RESERVED"}};
    sc_transcript_advance_to_text(in);
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++, sc_transcript_advance_to_text(in)) {
        const char *word = sc_after_words(in->text, rows[i][0]);
        if (!word)
            return;
        for (guint skipped = 0; skipped < column; skipped++)
            word = sc_next_word(word);
        word += *word == '*'; /* marks a value that is past its threshold */
        const char *value = sc_strndup(in->records->arena, word, sc_word_length(word));
        if (g_str_equal(value, SC_UNSET) || sc_cell_number(NULL, value))
            sc_transcript_put(in, record, rows[i][1], value);
        else
            sc_transcript_error(in, SC_REC_HOST_GPU, NULL, in->line.number,
                                "the row has no number under " SC_GPUS);
    }
}

/* A table of bhosts -gpu -l, with a row for each GPU. */
static void read_attributes(ScTranscript *in, ScRecord *record)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    Listing listing = {.in = in, .scratch = scratch};
    Host host = {.record = record};
    gboolean is_used = sc_table_read_header(&listing.named, in, &sc_bhosts_gpu_form) &&
                       sc_has_word(in->text, "MODEL");
    sc_transcript_advance_to_text(in);
    for (; is_used && g_ascii_isdigit(*in->text); sc_transcript_advance_to_text(in)) {
        ScRow row;
        /* Columns that slotcalc does not know may be empty, and come after those that it uses. */
        sc_table_read_row(&listing.named, in, &row);
        if (!*sc_row_value(&row, "MODEL") || !add_gpu(&listing, &host, &row))
            lose_rows(&listing, row.error ? row.error : "cannot tell which GPU this is");
    }
    store_lists(&listing, &host, FALSE);
}

gboolean sc_read_gpu_details(ScTranscript *in, const char *name, ScRecord **record)
{
    gboolean is_count = sc_after_words(in->text, "NGPUS NGPUS_SHARED_AVAIL") != NULL;
    gboolean is_table = sc_after_words(in->text, "GPU_ID") != NULL;
    gboolean is_index = !is_count && !is_table && sc_has_word(in->text, SC_GPUS) &&
                        sc_after_words(sc_transcript_peek(in).text, "Total");
    if (!is_count && !is_table && !is_index)
        return FALSE;
    if (!*record) {
        *record = sc_transcript_record(in, SC_REC_HOST_GPU, in->line.number);
        sc_transcript_put(in, *record, "HOST_NAME", name);
    }
    if (is_count)
        sc_table_read_single(in, &sc_bhosts_gpu_form, *record, name);
    else if (is_table)
        read_attributes(in, *record);
    else
        read_load_index(in, *record);
    return TRUE;
}
