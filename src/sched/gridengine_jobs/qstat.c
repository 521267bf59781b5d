/* Reads the jobs that qstat shows: the rows of its table, also with -f and -r, and qstat -j. */
#include "sched/gridengine/readers.h"

#include "base/error.h"
#include "base/text.h"
#include "read/words.h"
#include "sched/gridengine/gridengine.h"
#include "sched/gridengine_jobs/reasons.h"

enum { MOST_REASONS = 200 };

/* The keys in parentheses are slotcalc's own. */
#define INSTANCE "(instance)"     /* of qstat -f, under which the rows stand */
#define LACKS_SLOTS "(no slots)"  /* the table has no such column, as with qstat -g t */
#define LAST_KEY "(last key)"     /* of the line before, which the next one may continue */
#define SHOWS_REQUEST "(request)" /* qstat -j or qstat -r has shown the job's options */
#define HAS_DETAILS "(details)"   /* qstat -j has shown the job */

static const char *get(const ScForeignRecord *record, const char *key)
{
    return sc_foreign_record_get(record, key);
}

static void replace(ScForeignRecord *record, const char *key, const char *value)
{
    g_hash_table_remove(record->fields, key);
    if (value)
        sc_foreign_record_set(record, key, value);
}

static gboolean has_started(const char *state)
{
    return strpbrk(state, "rtsST") != NULL;
}

/* qstat -j shows no state. It shows the usage of a job, or of a task of an array, that runs. */
static gboolean seems_started(const ScForeignRecord *record)
{
    SC_EACH (const ScPendingReason, reason, record->draft->job.reasons) {
        if (get(record, "job-array tasks") && sc_grid_reason_is_of_job(reason->text))
            return FALSE;
    }
    return get(record, "usage") != NULL;
}

/* The words of "smp range: 4-8" from qstat -j, or of "smp 4-8" from qstat -r. */
static ScList environment_of(const ScForeignRecord *record)
{
    const char *text = get(record, "parallel environment");
    ScList words = sc_text_split(record->draft->arena, text ? text : "", " \t");
    return words.length >= 2 ? words : (ScList){0};
}

static ScRange slots_of(const ScForeignRecord *record, gboolean started)
{
    gint64 in_rows = sc_job_slots(&record->draft->job);
    ScRange shown = get(record, "slots") || !in_rows ? sc_foreign_record_range(record, "slots")
                                                     : sc_exactly(in_rows);
    if (!get(record, SHOWS_REQUEST) || (started && shown.min))
        return shown;
    const char *asked = environment_of(record).length ? sc_list_last(environment_of(record)) : "1";
    ScRange range = {0, 0};
    gboolean is_plain = sc_scan_dashed_range(&asked, &range) && !*asked;
    if (started)
        return is_plain && range.min == range.max ? range : shown;
    return is_plain ? range : (ScRange){MAX(range.min, 1), SC_OPEN};
}

static int by_kind(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return (int)sc_grid_reason((*(const ScPendingReason *const *)a)->text)->kind -
           (int)sc_grid_reason((*(const ScPendingReason *const *)b)->text)->kind;
}

static void describe(ScForeignRecord *record, ScForeignFacts *details)
{
    ScArena *arena = record->draft->arena;
    ScJob *job = &record->draft->job;
    const char *queue = get(record, "queue");
    job->id = get(record, "id");
    job->user = get(record, "owner");
    job->state = get(record, "state") ? get(record, "state") : get(record, "job_state");
    details->started = job->state ? has_started(job->state) : seems_started(record);
    details->slots = slots_of(record, details->started);
    details->is_summary = !get(record, SHOWS_REQUEST);
    details->wall_seconds = details->cpu_seconds = -1;
    if (queue) {
        details->queue = sc_strndup(arena, queue, strcspn(queue, "@"));
        details->first_host = job->allocation.length ? NULL : sc_text_after_last(queue, '@');
    }
    /* Every job gets the messages about full queues, even one that runs. */
    if (details->started)
        job->reasons = (ScList){0};
    if (job->reasons.length)
        g_qsort_with_data(job->reasons.items, (int)job->reasons.length, sizeof(void *), by_kind,
                          NULL);
}

static void add_option(ScArena *arena, ScList *words, const char *option, const char *value)
{
    if (value && *value) {
        sc_add_option_word(arena, words, "", option);
        sc_add_option_word(arena, words, "", value);
    }
}

/* A row alone shows only the slots, so the job is taken to accept any parallel environment. */
static ScList qsub_words(const ScForeignRecord *record, const ScForeignFacts *details)
{
    ScArena *arena = record->draft->arena;
    ScList environment = environment_of(record);
    ScList words = {0};
    add_option(arena, &words, "-l", get(record, "hard resource_list"));
    add_option(arena, &words, "-q", get(record, "hard_queue_list"));
    add_option(arena, &words, "-masterq", get(record, "master hard_queue_list"));
    add_option(arena, &words, "-ar", get(record, "ar_id"));
    if (environment.length) {
        add_option(arena, &words, "-pe", sc_list_first(environment));
        sc_add_option_word(arena, &words, "", sc_list_last(environment));
    } else if (!get(record, SHOWS_REQUEST) && details->slots.min) {
        add_option(arena, &words, "-pe", "*");
        sc_add_option_word(arena, &words, "", sc_printf(arena, SC_COUNT, details->slots.min));
    }
    return words;
}

static const ScForeignJobFormat qstat_format = {.scheduler = &sc_grid_engine,
                                                .id_key = "id",
                                                .request_key = SHOWS_REQUEST,
                                                .describe = describe,
                                                .options = qsub_words};

static ScForeignRecord *current(const ScForeignListing *in)
{
    return in->record && in->record->format == &qstat_format ? in->record : NULL;
}

/* The rows of an array that waits differ in their `tasks`. NULL stands for any of those rows. */
static gboolean is_same_job(const ScForeignRecord *record, const char *id, const char *tasks)
{
    return record && record->format == &qstat_format && id &&
           g_strcmp0(get(record, "id"), id) == 0 &&
           (!tasks || !get(record, "tasks") || g_str_equal(get(record, "tasks"), tasks));
}

/* Goes on with the record of this job if the text has shown it before, and otherwise starts one.
 * Without an `id`, the record only carries what holds for the next rows. */
static ScForeignRecord *open_record(ScForeignListing *in, const char *id, const char *tasks)
{
    g_autofree char *instance = current(in) ? g_strdup(get(in->record, INSTANCE)) : NULL;
    gboolean lacks_slots = current(in) && get(in->record, LACKS_SLOTS);
    if (!is_same_job(in->record, id, tasks))
        sc_foreign_listing_close(in);
    for (GList *link = in->held.tail; link && !in->record; link = link->prev)
        in->record = is_same_job(link->data, id, tasks) ? link->data : NULL;
    if (!in->record)
        in->record = sc_foreign_record_new(&qstat_format);
    replace(in->record, "id", id);
    replace(in->record, INSTANCE, instance);
    replace(in->record, LACKS_SLOTS, lacks_slots ? "yes" : NULL);
    replace(in->record, LAST_KEY, NULL);
    return in->record;
}

static gboolean consists_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

/* The cells of a row that slotcalc uses. */
typedef struct {
    const char *id, *user, *state; /* NULL if the line is not a row */
    guint rest;                    /* the index of the cell with the queue, or of the next one */
} Row;

static gboolean is_state(const char *text)
{
    return consists_of(text, "dEhrRsStTwqzPN");
}

/* A row begins "ID PRIORITY NAME USER STATE DATE TIME". -pri puts more numbers before the name.
 * -ext has "ID PRIORITY TICKETS NAME USER PROJECT DEPARTMENT STATE", and then 6 numbers, or 9 for a
 * job that has started. */
static Row row_of(ScList list)
{
    enum { FIRST_STATE = 4, EXT_USER = 4, EXT_STATE = 7, EXT_PENDING = 14, EXT_STARTED = 17 };
    const char *const *cells = (const char *const *)list.items;
    if (list.length <= FIRST_STATE || !consists_of(cells[0], G_CSET_DIGITS) ||
        !consists_of(cells[1], G_CSET_DIGITS ".-"))
        return (Row){0};
    for (guint i = FIRST_STATE; i + 2 < list.length; i++) {
        if (is_state(cells[i]) && consists_of(cells[i + 1], G_CSET_DIGITS "/-") &&
            consists_of(cells[i + 2], G_CSET_DIGITS ":.") && strchr(cells[i + 2], ':'))
            return (Row){cells[0], cells[i - 1], cells[i], i + 3};
    }
    if (list.length > EXT_PENDING && strchr(cells[1], '.') && strchr(cells[2], '.') &&
        is_state(cells[EXT_STATE]))
        return (Row){cells[0], cells[EXT_USER], cells[EXT_STATE],
                     has_started(cells[EXT_STATE]) ? EXT_STARTED : EXT_PENDING};
    return (Row){0};
}

/* qstat -f has a row under each queue instance in which the job has slots. */
static void add_share(ScForeignRecord *record, const char *instance, const char *slots)
{
    gint64 count = 0;
    if (get(record, instance) || !sc_count_parse(slots, &count))
        return;
    sc_foreign_record_set(record, instance, slots);
    sc_foreign_record_set(record, "queue", instance);
    sc_draft_add_share(record->draft, sc_text_after_last(instance, '@'), count);
}

/* At the end come the queue, the job class, the slots and the tasks. Each may be empty. */
static void read_row(ScForeignListing *in, ScArena *arena, ScList cells, Row row)
{
    const char *state = row.state;
    const char *queue = NULL;
    const char *slots = NULL;
    const char *tasks = NULL;
    gboolean has_slots = !current(in) || !get(in->record, LACKS_SLOTS);
    for (guint i = row.rest; i < cells.length; i++) {
        const char *cell = cells.items[i];
        if (!consists_of(cell, G_CSET_DIGITS ",:-"))
            queue = queue || !strchr(cell, '@') ? queue : cell;
        else if (has_slots && !slots)
            slots = cell;
        else
            tasks = cell;
    }
    const char *id = row.id;
    if (tasks && has_started(state))
        id = sc_printf(arena, "%s.%s", id, tasks);
    ScForeignRecord *record = open_record(in, id, tasks);
    replace(record, "state", state);
    replace(record, "tasks", tasks);
    sc_foreign_record_set(record, "owner", row.user);
    if (queue)
        sc_foreign_record_set(record, "queue", queue);
    if (slots && !queue && has_started(state) && get(record, INSTANCE))
        add_share(record, get(record, INSTANCE), slots);
    else if (slots)
        replace(record, "slots", slots);
}

/* The header of the table, or a line such as "all.q@node1 BIP 0/4/8 ..." of qstat -f. */
static gboolean read_heading(ScForeignListing *in, const char *text)
{
    const char *third = sc_next_word(sc_next_word(text));
    gboolean is_header = sc_after_words(text, "job-ID prior") != NULL;
    gboolean is_instance = memchr(text, '@', sc_word_length(text)) && g_ascii_isdigit(*third) &&
                           third[strspn(third, G_CSET_DIGITS)] == '/' &&
                           strchr("BIPCN", *sc_next_word(text));
    if (!is_header && !is_instance)
        return FALSE;
    g_autofree char *instance = is_instance ? g_strndup(text, sc_word_length(text)) : NULL;
    ScForeignRecord *record = open_record(in, NULL, NULL);
    replace(record, INSTANCE, instance);
    replace(record, LACKS_SLOTS, is_header && !sc_has_word(text, "slots") ? "yes" : NULL);
    return TRUE;
}

static void add_reason(ScForeignRecord *record, const char *text)
{
    ScArena *arena = record->draft->arena;
    ScList *reasons = &record->draft->job.reasons;
    SC_EACH (const ScPendingReason, reason, *reasons) {
        if (g_str_equal(reason->text, text))
            return;
    }
    /* A large cluster has a line for each full queue instance, and then the job's own lines. */
    if (reasons->length < MOST_REASONS * (sc_grid_reason_is_of_job(text) ? 2 : 1))
        SC_ADD(arena, reasons, ScPendingReason, .text = sc_strdup(arena, text));
}

/* qstat -r puts each resource on its own line, with its urgency: "h_vmem=2G (0.000000)". */
static void add_resource(ScForeignRecord *record, const char *text)
{
    const char *earlier = get(record, "hard resource_list");
    g_autofree char *list = g_strdup_printf("%s%s%.*s", earlier ? earlier : "", earlier ? "," : "",
                                            (int)sc_word_length(text), text);
    if (*text && !get(record, HAS_DETAILS) && strlen(list) < SC_MAX_LINE_BYTES / MOST_REASONS)
        replace(record, "hard resource_list", list);
}

/* Reads a line that has no key, and continues the one before it. */
static gboolean read_continuation(ScForeignRecord *record, const char *text)
{
    const char *key = get(record, LAST_KEY);
    if (g_strcmp0(key, "scheduling info") == 0 && sc_grid_is_reason(text))
        add_reason(record, text);
    else if (g_strcmp0(key, "Hard Resources") == 0 && memchr(text, '=', sc_word_length(text)))
        add_resource(record, text);
    else
        return FALSE;
    return TRUE;
}

/* Reads "key: value". Some keys are followed by the number of a task, as in "usage  1:". */
static gboolean read_field(ScForeignRecord *record, const char *text)
{
    static const char *const same_keys[][2] = {{"Requested PE", "parallel environment"},
                                               {"Hard requested queues", "hard_queue_list"},
                                               {"hard_resource_list", "hard resource_list"},
                                               {NULL, NULL}};
    gsize length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z "_-() ");
    const char *colon = text + length + strspn(text + length, G_CSET_DIGITS);
    if (!length || *colon != ':')
        return FALSE;
    g_autofree char *key = g_strchomp(g_strndup(text, length));
    const char *value = sc_skip_blanks(colon + 1);
    gboolean is_of_r = g_str_equal(key, "Hard Resources");
    if (!get(record, HAS_DETAILS) && !is_of_r && !sc_text_lookup(same_keys, key, NULL) &&
        !g_str_equal(key, "Soft Resources"))
        return FALSE;
    replace(record, LAST_KEY, key);
    if (is_of_r) {
        sc_foreign_record_set(record, SHOWS_REQUEST, "yes");
        add_resource(record, value);
    } else if (g_str_equal(key, "scheduling info") && *value) {
        add_reason(record, value);
    } else if (g_str_equal(key, "error reason")) {
        add_reason(record, sc_printf(record->draft->arena, "%s %s", key, value));
    } else if (g_str_equal(key, "owner")) {
        replace(record, key, value); /* the table cuts a long name */
    } else {
        sc_foreign_record_set(record, sc_text_lookup(same_keys, key, key), value);
    }
    return TRUE;
}

gboolean sc_read_qstat_line(ScForeignListing *in, const char *text)
{
    const char *number = sc_after_words(text, "job_number:");
    if (number && consists_of(number, G_CSET_DIGITS)) {
        ScForeignRecord *record = open_record(in, number, NULL);
        sc_foreign_record_set(record, HAS_DETAILS, "yes");
        sc_foreign_record_set(record, SHOWS_REQUEST, "yes");
        g_hash_table_remove(record->fields, "hard resource_list");
        return TRUE;
    }
    if (g_ascii_isdigit(*text) && strchr(text, '.')) {
        g_autoptr(ScArena) scratch = sc_arena_new();
        ScList cells = sc_text_split(scratch, text, " \t");
        Row row = row_of(cells);
        if (row.id)
            read_row(in, scratch, cells, row);
        return row.id != NULL;
    }
    if (read_heading(in, text))
        return TRUE;
    return current(in) && sc_foreign_listing_in_job(in) &&
           (read_continuation(in->record, text) || read_field(in->record, text));
}
