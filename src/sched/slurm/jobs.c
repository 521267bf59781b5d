/* Reads the jobs that scontrol show job lists, and makes a request from the fields of a job. */
#include "sched/slurm/readers.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/host_list.h"
#include "read/words.h"
#include "sched/slurm/slurm.h"

#include <string.h>

typedef struct {
    ScForeignRecord *record;
    gint64 cpus;
} NodeAllocation;

static void allocate_node(const char *name, void *data)
{
    const NodeAllocation *each = data;
    each->record->nodes_listed++;
    sc_draft_add_share(each->record->draft, name, each->cpus);
}

/* Gives `cpus` to each node of a Slurm host list. */
static void allocate(ScForeignRecord *record, const char *nodes, gint64 cpus)
{
    ScArena *arena = record->draft->arena;
    ScList patterns = sc_slurm_split_nodes(arena, nodes);
    SC_EACH (const char, pattern, patterns) {
        if (record->nodes_listed <= SC_MAX_HOSTS &&
            sc_host_pattern_expand(pattern, allocate_node, &(NodeAllocation){record, cpus}) ==
                SC_PATTERN_OK)
            continue;
        if (!record->draft->unread.length)
            sc_draft_warn(record->draft,
                          "the list of nodes %s is left out, because it is invalid or has more "
                          "than a million nodes",
                          sc_text_quote(arena, pattern));
    }
}

gboolean sc_slurm_nodes_agree(const ScForeignRecord *record, const ScForeign *job)
{
    const ScComponent *component = sc_list_first(job->components);
    ScRange nodes = sc_foreign_record_range(record, "NumNodes");
    return !nodes.min || !sc_range_is_empty(sc_range_overlap(nodes, component->nodes));
}

static const char *memory_at(const ScForeignRecord *record, const char *key)
{
    const char *text = sc_foreign_record_get(record, key);
    ScAmount amount = {0};
    if (!text || !sc_amount_parse(text, &amount))
        return NULL;
    return sc_printf(record->draft->arena, "%.0f", sc_amount_mb(amount, SC_MB));
}

/* The GPUs in a list such as "cpu=8,gres/gpu:a100:2", as "a100:2"; NULL if it has none. */
static const char *gpus_at(const ScForeignRecord *record, const char *key)
{
    ScArena *arena = record->draft->arena;
    const char *text = sc_foreign_record_get(record, key);
    ScList items = sc_text_split(arena, text ? text : "", ",");
    ScList gpus = {0};
    SC_EACH (char, item, items) {
        const char *name = g_strdelimit(item, "/=", ':');
        name += g_str_has_prefix(name, "gres:") ? strlen("gres:") : 0;
        const char *count = g_str_equal(name, "gpu") ? "1" : sc_after_prefix(name, "gpu:");
        if (count)
            sc_list_add(arena, &gpus, count);
    }
    return gpus.length ? sc_list_join(arena, gpus, ",") : NULL;
}

/* The value of `name` in the list of what the job asked for, "cpu=8,mem=4G,node=1"; or NULL. */
static const char *requested(const ScForeignRecord *record, const char *name)
{
    const char *text = sc_foreign_record_get(record, "ReqTRES");
    text = text ? text : sc_foreign_record_get(record, "TRES");
    ScList items = sc_text_split(record->draft->arena, text ? text : "", ",");
    SC_EACH (const char, item, items) {
        if (g_str_has_prefix(item, name) && item[strlen(name)] == '=')
            return item + strlen(name) + 1;
    }
    return NULL;
}

/* Until a job starts, the first number of NumNodes is only Slurm's estimate, and a job that shows
 * no second number has no maximum. */
static ScRange nodes_asked_for(const ScForeignRecord *record, const ScForeignFacts *details)
{
    ScRange nodes = details->hosts;
    const char *least = requested(record, "node");
    gint64 count = 0;
    const char *reason = sc_foreign_record_get(record, "Reason");
    if (details->started || !nodes.min)
        return nodes;
    /* squeue shows only the estimate. It counts if Slurm says that the nodes are too many. */
    if (!least && details->is_summary &&
        !(reason && (strstr(reason, "NodeLimit") || strstr(reason, "NodePer"))))
        least = "1";
    if (!least || !sc_count_parse(least, &count))
        return nodes;
    nodes.min = CLAMP(count, 1, nodes.min);
    if (!strchr(sc_foreign_record_get(record, "NumNodes"), '-'))
        nodes.max = MAX(nodes.max, details->slots.min);
    return nodes;
}

/* The options that choose nodes, or that add CPUs when the job starts. */
static void add_pending_words(ScList *words, const ScForeignRecord *record,
                              const ScForeignFacts *details)
{
    ScArena *arena = record->draft->arena;
    gboolean is_exclusive = g_strcmp0(sc_foreign_record_get(record, "OverSubscribe"), "NO") == 0;
    const char *layout = sc_foreign_record_get(record, "ReqB:S:C:T");
    const char *threads = layout ? sc_text_after_last(layout, ':') : "";
    sc_add_option_word(arena, words, "--exclusive", is_exclusive ? "" : NULL);
    sc_add_option_word(arena, words,
                       "--threads-per-core=", *threads > '0' && *threads <= '9' ? threads : NULL);
    sc_add_option_word(arena, words, "--nodelist=", sc_foreign_record_get(record, "ReqNodeList"));
    sc_add_option_word(arena, words, "--exclude=", sc_foreign_record_get(record, "ExcNodeList"));
    sc_add_option_word(arena, words, "--licenses=", sc_foreign_record_get(record, "Licenses"));
    sc_add_option_word(arena, words, "--account=", details->account);
}

/* Returns the options of sbatch. If Slurm has added CPUs, by rounding up or by giving whole nodes,
 * each CPU is counted as a task. */
static ScList sbatch_words(const ScForeignRecord *record, const ScForeignFacts *details)
{
    ScArena *arena = record->draft->arena;
    ScList words = {0};
    gint64 per_task = sc_foreign_record_range(record, "CPUs/Task").min;
    gboolean adds_up = per_task && details->tasks * per_task == details->slots.min;
    ScRange asked = nodes_asked_for(record, details);
    const char *nodes = sc_foreign_record_get(record, "NumNodes");
    gboolean has_range = nodes && strchr(nodes, '-');
    /* A job that names only a range of nodes has a task on each node that it gets. While it is
     * pending, its NumCPUs can be even less than the fewest of them. */
    gboolean task_on_each_node = !details->started && has_range && per_task &&
                                 details->tasks == asked.min && asked.max > asked.min;
    adds_up |= task_on_each_node;
    gint64 tasks = task_on_each_node ? asked.max : adds_up ? details->tasks : details->slots.min;
    const char *per_node = sc_foreign_record_get(record, "NtasksPerN:B:S:C");
    gint64 tile = per_node && adds_up ? g_ascii_strtoll(per_node, NULL, 10) : 0;
    if (tasks) {
        sc_add_option_word(arena, &words, "--ntasks=",
                           task_on_each_node ? NULL : sc_printf(arena, SC_COUNT, tasks));
        sc_add_option_word(arena, &words,
                           "--cpus-per-task=", sc_printf(arena, SC_COUNT, adds_up ? per_task : 1));
    }
    const char *total = gpus_at(record, "TresPerJob");
    /* Until such a job starts, a single number of nodes is only the least that it needs. */
    gboolean may_grow = total && !details->started && !has_range;
    const char *on_node = gpus_at(record, "TresPerNode");
    sc_add_option_word(arena, &words, "--gpus=", may_grow ? NULL : total);
    sc_add_option_word(arena, &words,
                       "--gpus-per-node=", on_node ? on_node : gpus_at(record, "Gres"));
    sc_add_option_word(arena, &words,
                       "--gpus-per-task=", adds_up ? gpus_at(record, "TresPerTask") : NULL);
    gboolean is_any_number = asked.min == 1 && asked.max >= tasks && !task_on_each_node;
    if (asked.min && asked.min <= tasks && !is_any_number)
        sc_add_option_word(
            arena, &words,
            "--nodes=", sc_printf(arena, SC_COUNT "-" SC_COUNT, asked.min, MIN(asked.max, tasks)));
    if (tile > 0 && tile <= SC_MAX_COUNT && tile * asked.max >= tasks)
        sc_add_option_word(arena, &words, "--ntasks-per-node=", sc_printf(arena, SC_COUNT, tile));
    const char *per_cpu = memory_at(record, "MinMemoryCPU");
    sc_add_option_word(arena, &words, "--mem-per-cpu=", per_cpu);
    const char *per_node_mb = memory_at(record, "MinMemoryNode");
    sc_add_option_word(arena, &words, "--mem=",
                       per_cpu       ? NULL
                       : per_node_mb ? per_node_mb
                                     : memory_at(record, "(least memory)"));
    if (!details->started)
        add_pending_words(&words, record, details);
    sc_add_option_word(arena, &words, "--partition=", sc_foreign_record_get(record, "Partition"));
    sc_add_option_word(arena, &words, "--qos=", details->qos);
    sc_add_option_word(arena, &words, "--constraint=", sc_foreign_record_get(record, "Features"));
    const char *time = sc_foreign_record_get(record, "TimeLimit");
    sc_add_option_word(arena, &words, "--time=", time && g_ascii_isdigit(*time) ? time : NULL);
    sc_add_option_word(arena, &words, "--wrap=", ":");
    return words;
}

/* squeue may cut a state, as in PEND. */
static gboolean is_state(const char *const *states, const char *shown)
{
    for (; shown && *states; states++) {
        if (strcmp(*states, shown) == 0 || (strlen(shown) > 2 && g_str_has_prefix(*states, shown)))
            return TRUE;
    }
    return FALSE;
}

/* scontrol writes "_" for each blank of a reason. Names of nodes can follow a colon. */
static const char *with_blanks(ScArena *arena, const char *reason)
{
    char *text = sc_strdup(arena, reason);
    for (char *at = text; *at && *at != ':'; at++)
        *at = (char)(*at == '_' ? ' ' : *at);
    return text;
}

static void describe_slurm_job(ScForeignRecord *record, ScForeignFacts *details)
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
    details->queue = sc_foreign_record_get(record, "Partition");
    details->account = sc_foreign_record_get(record, "Account");
    details->qos = sc_foreign_record_get(record, "QOS");
    details->start_time = sc_foreign_record_get(record, "StartTime");
    details->tasks = sc_foreign_record_range(record, "NumTasks").min;
    details->slots = sc_foreign_record_range(record, "NumCPUs");
    details->hosts = sc_foreign_record_range(record, "NumNodes");
    details->ended_unstarted = is_state(ended, job->state) && !nodes && !job->allocation.length;
    details->started = job->state ? !is_state(unstarted, job->state) && !details->ended_unstarted
                                  : nodes || job->allocation.length;
    if (!details->started)
        sc_draft_clear_allocation(record->draft);
    if (details->started && nodes && !job->allocation.length && details->hosts.max == 1 &&
        details->slots.min)
        allocate(record, nodes, details->slots.min);
    details->is_summary = sc_foreign_record_get(record, "(squeue)") != NULL;
    /* A running job has the reason None too. */
    if (reason && !details->started && (job->state || strcmp(reason, "None") != 0))
        SC_ADD(arena, &job->reasons, ScPendingReason, .text = with_blanks(arena, reason));
}

const ScForeignJobFormat sc_slurm_job_format = {&sc_slurm, NULL, "NumCPUs", describe_slurm_job,
                                                sbatch_words};

static gboolean has_id(const ScForeignRecord *record, const char *id)
{
    return record && id && g_strcmp0(sc_foreign_record_get(record, "JobId"), id) == 0;
}

void sc_slurm_open_record(ScForeignListing *in, const char *id, gboolean may_go_back)
{
    if (!has_id(in->record, id))
        sc_foreign_listing_close(in);
    for (GList *link = in->held.tail; may_go_back && link && !in->record; link = link->prev)
        in->record = has_id(link->data, id) ? link->data : NULL;
    if (!in->record) {
        in->record = sc_foreign_record_new(&sc_slurm_job_format);
        return;
    }
    /* These fields change over time, or squeue may have cut them. So the later output counts. */
    static const char *const changing[] = {"JobState", "Reason",   "StartTime",
                                           "NumCPUs",  "NumNodes", "(ended)"};
    static const char *const cut[] = {"Partition", "UserId",    "QOS",  "Account",
                                      "Features",  "TimeLimit", "TRES", "(squeue)"};
    for (gsize i = 0; i < G_N_ELEMENTS(changing); i++)
        g_hash_table_remove(in->record->fields, changing[i]);
    gboolean replaces_squeue = may_go_back && sc_foreign_record_get(in->record, "(squeue)");
    for (gsize i = 0; replaces_squeue && i < G_N_ELEMENTS(cut); i++)
        g_hash_table_remove(in->record->fields, cut[i]);
    sc_draft_clear_allocation(in->record->draft);
}

/* Returns the length of "Key" if `text` starts with "Key=", and otherwise 0. */
static gsize key_length(const char *text)
{
    gsize length =
        g_ascii_isupper(*text) ? strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_/:") : 0;
    return text[length] == '=' ? length : 0;
}

/* Counts the ids in a list: "0-11,14" has 13. Returns 0 if the list is invalid. */
static gint64 count_ids(const char *ids)
{
    gint64 count = 0;
    do {
        ScRange run = {0, 0};
        if (!sc_scan_dashed_range(&ids, &run))
            return 0;
        count += run.max - run.min + 1;
    } while (*ids == ',' && ids++);
    return *ids || count > SC_MAX_COUNT ? 0 : count;
}

static void read_pairs(ScForeignRecord *record, const char *text)
{
    static const char *const free_texts[] = {
        "JobName",       "Command",    "Comment", "AdminComment",
        "SystemComment", "WorkDir",    "StdOut",  "StdErr",
        "StdIn",         "SubmitLine", NULL};
    gboolean on_one_line = strstr(text, " UserId=") && strstr(text, " JobState=");
    g_autofree char *nodes = NULL;
    for (const char *end = NULL; *text; text = end) {
        g_autofree char *key = g_strndup(text, key_length(text));
        if (!on_one_line && g_strv_contains(free_texts, key))
            return;
        const char *start = text + strlen(key) + 1;
        for (end = sc_next_word(text); *end && !key_length(end);)
            end = sc_next_word(end);
        g_autofree char *value = g_strchomp(g_strndup(start, (gsize)(end - start)));
        if (strcmp(key, "Nodes") == 0) {
            g_free(nodes);
            nodes = g_steal_pointer(&value);
        } else if (strcmp(key, "CPU_IDs") != 0) {
            sc_foreign_record_set(record, key, value);
        } else if (nodes && count_ids(value)) {
            allocate(record, nodes, count_ids(value));
        } else if (!record->draft->unread.length) {
            sc_draft_warn(record->draft, "a line with CPU_IDs cannot be read and is left out");
        }
    }
}

gboolean sc_read_scontrol_line(ScForeignListing *in, const char *text)
{
    gboolean open = in->record && in->record->format == &sc_slurm_job_format;
    if (!key_length(text))
        return FALSE;
    if (g_str_has_prefix(text, "JobId=")) {
        g_autofree char *id =
            g_strndup(text + strlen("JobId="), sc_word_length(text) - strlen("JobId="));
        sc_slurm_open_record(in, id, TRUE);
    } else if (g_str_has_prefix(text, "PartitionName=") || g_str_has_prefix(text, "NodeName=")) {
        if (open)
            sc_foreign_record_set(in->record, "(ended)", "yes");
        return FALSE;
    } else if (!open &&
               (g_str_has_prefix(text, "JobState=") || g_str_has_prefix(text, "NumNodes=") ||
                (g_str_has_prefix(text, "Nodes=") && strstr(text, " CPU_IDs=")))) {
        sc_slurm_open_record(in, NULL, FALSE);
    } else if (!open || sc_foreign_record_get(in->record, "(ended)")) {
        return FALSE;
    }
    read_pairs(in->record, text);
    return TRUE;
}
