#include "sched/record.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/host_list.h"
#include "sched/gridengine/gridengine.h"
#include "sched/slurm/slurm.h"
#include "sched/submission.h"

#include <string.h>

enum { MOST_FIELDS = 500 };

ScForeignRecord *sc_foreign_record_new(const ScScheduler *scheduler)
{
    ScJobDraft *draft = sc_draft_new();
    ScForeignRecord *record = SC_NEW(draft->arena, ScForeignRecord);
    *record = (ScForeignRecord){.draft = draft,
                                .scheduler = scheduler,
                                .fields = g_hash_table_new(g_str_hash, g_str_equal)};
    sc_arena_own(draft->arena, record->fields, (GDestroyNotify)g_hash_table_unref);
    return record;
}

void sc_foreign_record_set(ScForeignRecord *record, const char *key, const char *value)
{
    static const char *const unset[] = {"",        "(null)", "N/A",       "*",
                                        "Unknown", "NONE",   "undefined", NULL};
    ScArena *arena = record->draft->arena;
    gboolean is_set = !g_strv_contains(unset, value) || strcmp(key, "StartTime") == 0;
    if (is_set && !g_hash_table_contains(record->fields, key) &&
        g_hash_table_size(record->fields) < MOST_FIELDS)
        g_hash_table_insert(record->fields, sc_strdup(arena, key), sc_strdup(arena, value));
}

const char *sc_foreign_record_get(const ScForeignRecord *record, const char *key)
{
    return g_hash_table_lookup(record->fields, key);
}

typedef struct {
    ScForeignRecord *record;
    gint64 cpus;
} Grant;

static void grant_node(const char *name, void *data)
{
    const Grant *grant = data;
    grant->record->nodes_listed++;
    sc_draft_add_share(grant->record->draft, name, grant->cpus);
}

void sc_foreign_record_allocate(ScForeignRecord *record, const char *nodes, gint64 cpus)
{
    ScArena *arena = record->draft->arena;
    ScList patterns = sc_slurm_split_nodes(arena, nodes);
    SC_EACH (const char, pattern, patterns) {
        if (record->nodes_listed <= SC_MAX_HOSTS &&
            sc_host_pattern_expand(pattern, grant_node, &(Grant){record, cpus}) == SC_PATTERN_OK)
            continue;
        if (!record->draft->unread.length)
            sc_draft_warn(
                record->draft,
                sc_printf(arena,
                          "the list of nodes %s is malformed or past a million, and is left out",
                          sc_text_quote(arena, pattern)));
    }
}

gboolean sc_foreign_record_has_request(const ScForeignRecord *record)
{
    return sc_foreign_record_get(record, record->scheduler == &sc_slurm ? "NumCPUs" : "category") !=
           NULL;
}

/* "4" or "4-8"; all 0 if it is neither. */
static ScRange range_at(const ScForeignRecord *record, const char *key)
{
    const char *text = sc_foreign_record_get(record, key);
    ScRange range = {0, 0};
    if (!text)
        return range;
    const char *at = text;
    gboolean valid = sc_count_scan(&at, &range.min) == SC_COUNT_OK;
    range.max = range.min;
    if (valid && *at == '-' && at++)
        valid = sc_count_scan(&at, &range.max) == SC_COUNT_OK;
    if (valid && !*at && range.min <= range.max)
        return range;
    sc_draft_warn(record->draft,
                  sc_printf(record->draft->arena, "the job's %s %s cannot be read and is left out",
                            key, sc_text_quote(record->draft->arena, text)));
    return (ScRange){0, 0};
}

gboolean sc_foreign_record_agrees(const ScForeignRecord *record, const ScForeign *job)
{
    const ScComponent *component = sc_list_first(job->components);
    ScRange nodes = range_at(record, "NumNodes");
    return !nodes.min || !sc_range_is_empty(sc_range_overlap(nodes, component->nodes));
}

static void add_word(ScArena *arena, ScList *words, const char *option, const char *value)
{
    if (!value)
        return;
    ScSource word = {.text = sc_printf(arena, "%s%s", option, value)};
    sc_list_add(arena, words, SC_COPY(arena, ScSource, &word));
}

static const char *memory_at(const ScForeignRecord *record, const char *key)
{
    const char *text = sc_foreign_record_get(record, key);
    ScAmount amount = {0};
    if (!text || !sc_amount_parse(text, &amount))
        return NULL;
    return sc_printf(record->draft->arena, "%.0f", sc_amount_mb(amount, SC_MB));
}

/* Where rounding or whole nodes have added CPUs, each CPU stands for a task. */
static ScList sbatch_words(const ScForeignRecord *record, const ScForeignFacts *facts)
{
    ScArena *arena = record->draft->arena;
    ScList words = {0};
    gint64 per_task = range_at(record, "CPUs/Task").min;
    gboolean adds_up = per_task && facts->tasks * per_task == facts->slots.min;
    gint64 tasks = adds_up ? facts->tasks : facts->slots.min;
    const char *per_node = sc_foreign_record_get(record, "NtasksPerN:B:S:C");
    gint64 tile = per_node && adds_up ? g_ascii_strtoll(per_node, NULL, 10) : 0;
    if (tasks) {
        add_word(arena, &words, "--ntasks=", sc_printf(arena, SC_COUNT, tasks));
        add_word(arena, &words,
                 "--cpus-per-task=", sc_printf(arena, SC_COUNT, adds_up ? per_task : 1));
    }
    if (facts->hosts.min && facts->hosts.min <= tasks)
        add_word(arena, &words, "--nodes=",
                 sc_printf(arena, SC_COUNT "-" SC_COUNT, facts->hosts.min, facts->hosts.max));
    if (tile > 0 && tile <= SC_MAX_COUNT && tile * facts->hosts.max >= tasks)
        add_word(arena, &words, "--ntasks-per-node=", sc_printf(arena, SC_COUNT, tile));
    const char *per_cpu = memory_at(record, "MinMemoryCPU");
    add_word(arena, &words, per_cpu ? "--mem-per-cpu=" : "--mem=",
             per_cpu ? per_cpu : memory_at(record, "MinMemoryNode"));
    add_word(arena, &words, "--partition=", sc_foreign_record_get(record, "Partition"));
    add_word(arena, &words, "--qos=", facts->qos);
    add_word(arena, &words, "--constraint=", sc_foreign_record_get(record, "Features"));
    const char *time = sc_foreign_record_get(record, "TimeLimit");
    add_word(arena, &words, "--time=", time && g_ascii_isdigit(*time) ? time : NULL);
    add_word(arena, &words, "--wrap=", ":");
    return words;
}

static void describe_slurm_job(ScForeignRecord *record, ScForeignFacts *facts)
{
    static const char *const unstarted[] = {"PENDING",      "PD", "REQUEUED", "RQ",
                                            "REQUEUE_HOLD", "RH", NULL};
    static const char *const ended[] = {"CANCELLED", "CA", "DEADLINE", "DL",
                                        "BOOT_FAIL", "BF", NULL};
    ScJob *job = &record->draft->job;
    ScArena *arena = record->draft->arena;
    const char *user = sc_foreign_record_get(record, "UserId");
    const char *nodes = sc_foreign_record_get(record, "NodeList");
    const char *reason = sc_foreign_record_get(record, "Reason");
    job->id = sc_foreign_record_get(record, "JobId");
    job->state = sc_foreign_record_get(record, "JobState");
    job->user = user ? sc_strndup(arena, user, strcspn(user, "(")) : NULL;
    facts->queue = sc_foreign_record_get(record, "Partition");
    facts->account = sc_foreign_record_get(record, "Account");
    facts->qos = sc_foreign_record_get(record, "QOS");
    facts->start_time = sc_foreign_record_get(record, "StartTime");
    facts->tasks = range_at(record, "NumTasks").min;
    facts->slots = range_at(record, "NumCPUs");
    facts->hosts = range_at(record, "NumNodes");
    facts->ended_unstarted =
        job->state && g_strv_contains(ended, job->state) && !nodes && !job->allocation.length;
    facts->started = job->state ? !g_strv_contains(unstarted, job->state) && !facts->ended_unstarted
                                : nodes || job->allocation.length;
    if (!facts->started)
        sc_draft_clear_allocation(record->draft);
    if (facts->started && nodes && !job->allocation.length && facts->hosts.max == 1 &&
        facts->slots.min)
        sc_foreign_record_allocate(record, nodes, facts->slots.min);
    if (reason && !facts->started) {
        ScPendingReason pending = {.text = reason, .of_slurm = TRUE};
        sc_list_add(arena, &job->reasons, SC_COPY(arena, ScPendingReason, &pending));
    }
}

/* Some versions add a unit. -1 if it is not known. */
static double seconds_at(const ScForeignRecord *record, const char *key)
{
    const char *text = sc_foreign_record_get(record, key);
    double seconds = 0;
    return text && sc_number_scan(&text, &seconds) && (!*text || strcmp(text, "s") == 0) ? seconds
                                                                                         : -1;
}

static double size_at(const ScForeignRecord *record, const char *key)
{
    const char *text = sc_foreign_record_get(record, key);
    double mb = 0;
    if (text && g_str_has_suffix(text, "B"))
        text = sc_strndup(record->draft->arena, text, strlen(text) - 1);
    return text && sc_grid_engine_size(text, &mb) ? mb : 0;
}

static void describe_accounted_job(ScForeignRecord *record, ScForeignFacts *facts)
{
    const double kibibytes_in_mb = 1024;
    ScJob *job = &record->draft->job;
    const char *task = sc_foreign_record_get(record, "taskid");
    const char *host = sc_foreign_record_get(record, "hostname");
    const char *failed = sc_foreign_record_get(record, "failed");
    job->id = sc_foreign_record_get(record, "jobnumber");
    if (job->id && task && strcmp(task, "0") != 0)
        job->id = sc_printf(record->draft->arena, "%s.%s", job->id, task);
    job->user = sc_foreign_record_get(record, "owner");
    job->state = failed && *failed != '0' ? "failed" : "finished";
    facts->queue = sc_foreign_record_get(record, "qname");
    facts->slots = range_at(record, "slots");
    facts->started = facts->accounted = TRUE;
    facts->first_host = host;
    facts->wall_seconds = seconds_at(record, "ru_wallclock");
    if (facts->wall_seconds < 0)
        facts->wall_seconds = seconds_at(record, "wallclock");
    facts->cpu_seconds = seconds_at(record, "cpu");
    facts->virtual_mb = size_at(record, "maxvmem");
    facts->resident_mb = size_at(record, "maxrss");
    facts->process_mb = MAX(seconds_at(record, "ru_maxrss"), 0) / kibibytes_in_mb;
}

/* The category holds the job's -l and -pe, and also options that only qacct has. */
static ScList qsub_words(const ScForeignRecord *record, const ScForeignFacts *facts)
{
    ScArena *arena = record->draft->arena;
    const char *category = sc_foreign_record_get(record, "category");
    const char *environment = sc_foreign_record_get(record, "granted_pe");
    ScList given = sc_text_split(arena, category ? category : "", " \t");
    ScList words = {0};
    const char *previous = "";
    SC_EACH (const char, word, given) {
        if (strcmp(word, "-soft") == 0)
            break;
        if (strcmp(previous, "-l") == 0) {
            add_word(arena, &words, "", previous);
            add_word(arena, &words, "", word);
        }
        previous = word;
    }
    if (facts->slots.min > 1 || (environment && facts->slots.min)) {
        add_word(arena, &words, "", "-pe");
        add_word(arena, &words, "", environment ? environment : "*");
        add_word(arena, &words, "", sc_printf(arena, SC_COUNT, facts->slots.min));
    }
    return words;
}

/* The job was accepted, so a fault lies in the paste. */
static ScRequest *request_of(ScForeignRecord *record, ScList words)
{
    g_autoptr(GError) error = NULL;
    ScRequest *request = sc_request_new();
    if (sc_read_foreign_words(request, record->scheduler, words, NULL, NULL, &error) &&
        !request->diags.errors)
        return request;
    SC_EACH (const ScDiag, diag, request->diags.list) {
        if (diag->severity == SC_ERROR)
            sc_fail(&error, SC_FAILURE_INPUT, "%s", diag->message);
    }
    sc_draft_warn(record->draft, sc_printf(record->draft->arena,
                                           "the job's request cannot be read: %s", error->message));
    sc_request_free(request);
    request = request_of(record, (ScList){0});
    request->foreign->unsized = TRUE;
    return request;
}

void sc_foreign_record_finalize(ScForeignRecord *record, ScRequest *typed)
{
    ScJobDraft *draft = record->draft;
    ScForeignFacts *facts = &record->facts;
    gboolean of_slurm = record->scheduler == &sc_slurm;
    draft->job.foreign = facts;
    (of_slurm ? describe_slurm_job : describe_accounted_job)(record, facts);
    ScRequest *request =
        typed ? typed : request_of(record, (of_slurm ? sbatch_words : qsub_words)(record, facts));
    request->foreign->unsized |= !typed && !facts->slots.min;
    sc_draft_hand_over(draft, request);
}
