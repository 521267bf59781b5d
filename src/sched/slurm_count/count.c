#include "sched/slurm_count/count.h"

#include "eval/evaluate.h"
#include "request/words.h"
#include "sched/slurm_cluster/findings.h"
#include "sched/slurm_cluster/limits.h"
#include "sched/slurm_count/explain.h"
#include "sched/translate.h"

#include <math.h>

#define ASSUME(in, ...)                                                                            \
    sc_statements_add((in)->arena, &(in)->assumptions, SC_SAY((in)->arena, __VA_ARGS__))

/* Makes the size of the case's job unknown, because of `option`. */
static void leave_unsized(ScForeignCase *in, const ScForeignOption *option)
{
    ScForeign *job = SC_COPY(in->arena, ScForeign, in->job);
    job->request = sc_arena_own(in->arena, sc_request_new(), (GDestroyNotify)sc_request_free);
    job->request->given = in->job->request->given;
    SC_EACH (const ScDiag, diag, in->job->request->diags.list)
        sc_diag_adopt(&job->request->diags, diag);
    job->arena = in->arena;
    job->unsized = TRUE;
    sc_warn_not_evaluated(job->request, &option->value, sc_as_written(job, option));
    in->job = job;
}

void sc_slurm_count(ScForeignCase *in)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    if (model->settings.length || model->nodes.length || model->partitions.length) {
        /* A total of GPUs has yet to be divided among the nodes, which bsub needs too. */
        gboolean has_total = FALSE;
        SC_EACH (const ScComponent, component, in->components)
            has_total |= component->gpus.method == SC_PER_JOB && component->gpus.count;
        in->for_bsub = has_total ? (ScList){0} : in->components;
        sc_slurm_start_counting(in, in->components, FALSE);
        return;
    }
    SC_EACH (const ScComponent, component, in->job->components) {
        const ScSlurmAsk *ask = component->details;
        gint64 tasks = component->fills_nodes ? component->per_node : 1;
        if (ask->least_cpus > sc_multiply(tasks, component->units))
            leave_unsized(in, ask->least_cpus_option);
    }
}

/* What is assumed where the threads of the nodes are not known. */
static void assume_single_cpus(ScForeignCase *in, const ScResult *result, gint64 threads)
{
    gint64 cpus = result->size.slots.min;
    if (in->job->counts_cores)
        ASSUME(in, "each CPU is a whole core, although Slurm may count all its threads");
    else if (!in->job->exclusive && result->sized && cpus % threads)
        ASSUME(in,
               "CPUs are given out singly; in whole cores of {count} threads, the {need} "
               "requested would be allocated as {have}",
               .count = threads,
               .figures = {.counted = SC_SLOTS,
                           (double)cpus,
                           (double)(sc_divide_up(cpus, threads) * threads)});
}

static void assume_memory_is_allowed(ScForeignCase *in)
{
    SC_EACH (const ScComponent, component, in->job->components) {
        if (component->task_mb > 0)
            ASSUME(in, "--mem-per-cpu is within the partition's MaxMemPerCPU; above it, Slurm adds "
                       "CPUs");
    }
}

static void assume_without_cluster(ScForeignCase *in, const ScResult *result)
{
    const ScClusterState *state = sc_cluster_state_at(in->cluster, 0);
    gint64 threads = state->host_count ? 1 : 2;
    SC_EACH (const ScAlikeHosts, group, state->alike_hosts)
        threads = MAX(threads, group->spec->threads);
    assume_memory_is_allowed(in);
    SC_EACH (const ScComponent, component, in->job->components) {
        if (component->task_mb > 0 && in->job->exclusive)
            ASSUME(in,
                   "--mem-per-cpu counts the CPUs asked for, not all those of an exclusive node");
        if (sc_slurm_leaves_nodes_unfilled(component) && !sc_verdict_blocks(result->verdict))
            ASSUME(in, "beside --ntasks, --ntasks-per-node is only a maximum, as Slurm's manual "
                       "says; Slurm 22.05 gives each node the CPUs of that many tasks");
    }
    assume_single_cpus(in, result, threads);
}

/* The memory that Slurm compares with MaxMemPerNode. */
static double memory_on_node(const ScForeignCase *in, const ScSlurmPart *part)
{
    const ScSlurmNeed *need = &part->need;
    const ScSlurmNode *first = sc_list_first(sc_slurm_shapes(in));
    gint64 tasks = MAX(part->ask->per_node, 1);
    if (part->ask->has_tasks && part->ask->has_nodes)
        tasks = MAX(tasks, sc_divide_up(part->written->tasks.min, part->written->nodes.max));
    gint64 cpus = MAX(sc_multiply(tasks, need->cpus), need->least_cpus);
    if (need->unit == SC_SLURM_NODE && first && first->cpus)
        cpus = first->cpus;
    return MAX(part->node_mb, part->cpu_mb * (double)cpus);
}

static void check_most_per_node(ScForeignCase *in, const ScSlurmPart *part, ScResult *result)
{
    double most = 0;
    const ScField *field = sc_slurm_memory_setting(in, "Max", FALSE, &most);
    double mb = field && part->ask->has_memory ? memory_on_node(in, part) : 0;
    if (!sc_exceeds(mb, most))
        return;
    ScReason *reason = sc_slurm_finding(
        in, sc_slurm_enforcement(in->cluster) ? SC_REJECTED : SC_NEVER, SC_CODE_MEMORY_LIMIT, field,
        SC_SAY(in->arena, "this job needs {need:full} on a <host>, but MaxMemPerNode allows {have}",
               .figures = sc_figures_of("mem", mb, most)));
    if (part->ask->all_memory)
        sc_result_doubt_reason(
            result, reason,
            SC_SAY(in->arena, "--mem=0 means all the memory of a node even above MaxMemPerNode, as "
                              "in Slurm 22.05"));
    if (reason->effect >= result->verdict)
        sc_result_lead_with(result, reason);
    else
        sc_list_add(result->arena, &result->reasons, reason);
}

/* The evaluation has reserved memory for the CPUs that the job requests, or the fewest it gets. */
static void count_memory(const ScSlurmCounting *counting, ScResult *result)
{
    const ScSlurmPart *part = sc_list_first(counting->parts);
    const ScPlan *plan = sc_list_first(result->plans);
    if (!counting->reserves_memory) {
        result->size.memory = (ScInterval){0, 0};
        result->memory.reserved = FALSE;
    }
    if (!counting->reserves_memory || counting->parts.length > 1 || !plan || !plan->placed ||
        !part->shapes.length || (part->need.cpu_mb <= 0 && !part->ask->all_memory))
        return;
    ScSize *size = &result->size;
    ScInterval job = {INFINITY, 0};
    ScInterval host = {INFINITY, 0};
    SC_EACH (const ScSlurmShape, node, part->shapes) {
        if (!sc_slurm_fit(&part->need, *node).tasks)
            continue;
        host = (ScInterval){MIN(host.min, node->mb), MAX(host.max, node->mb)};
        job.min = MIN(job.min, (double)sc_slurm_usable_cpus(&part->need, *node, size->slots.min));
        job.max = MAX(job.max, (double)sc_slurm_usable_cpus(&part->need, *node, size->slots.max));
    }
    if (isinf(job.min) || size->slots.max == SC_OPEN)
        return;
    ScInterval total = {job.min * part->need.cpu_mb, job.max * part->need.cpu_mb};
    if (part->ask->all_memory)
        total =
            (ScInterval){host.min * (double)size->hosts.min, host.max * (double)size->hosts.max};
    if (total.min == size->memory.min && total.max == size->memory.max)
        return;
    size->memory = total;
    result->memory.once = TRUE;
}

/* `trial` is a copy of the case, with other components. */
static gboolean is_stopped(ScForeignCase *trial)
{
    const ScTranslation *translation = sc_translate(
        trial->arena, trial->job, trial->components,
        (ScTarget){.own_rules = TRUE, .omits_host_choices = trial->context.allowed_hosts != NULL},
        NULL);
    g_autoptr(ScResult) result =
        translation ? sc_evaluate_bsub(translation->request, trial->cluster, &trial->context, NULL)
                    : NULL;
    return result && sc_verdict_blocks(result->verdict);
}

static gboolean is_stopped_even_leniently(const ScForeignCase *in, const ScSlurmCounting *counting)
{
    ScForeignCase lenient = *in;
    ScList written = {0};
    SC_EACH (const ScSlurmPart, part, counting->parts) {
        ScComponent *component = SC_COPY(in->arena, ScComponent, part->written);
        if (component->gpus.method == SC_PER_JOB)
            component->gpus = (ScGpuDemand){0};
        sc_list_add(in->arena, &written, component);
    }
    sc_slurm_start_counting(&lenient, written, TRUE);
    return is_stopped(&lenient);
}

void sc_slurm_allow_more_nodes_than_gpus(const ScForeignCase *in, ScResult *result)
{
    ScComponent *spread = SC_COPY(in->arena, ScComponent, sc_list_first(in->job->components));
    const ScSlurmAsk *ask = spread->details;
    if (!sc_verdict_blocks(result->verdict) || in->cluster->is_lsf || in->components.length != 1 ||
        !sc_peek(in->job, "--gpus") || ask->has_nodes || spread->tasks.min <= spread->nodes.max)
        return;
    SC_EACH (const ScReason, reason, result->reasons) {
        gboolean is_of_gpus = g_strcmp0(reason->figures.resource, SC_GPUS) == 0;
        if (reason->limit || !reason->figures.counted || is_of_gpus)
            return;
    }
    ScForeignCase trial = *in;
    gint64 most_nodes = spread->nodes.max;
    spread->nodes.max = spread->tasks.min;
    spread->gpus = (ScGpuDemand){1, SC_PER_HOST};
    trial.components = sc_list_of(in->arena, spread);
    if (in->context.fit_data)
        sc_slurm_start_counting(&trial, trial.components, FALSE);
    if (is_stopped(&trial))
        return;
    sc_slurm_leave_unchecked(
        result, SC_SAY(in->arena,
                       "--gpus gives a GPU to only {count:host}, but the tasks need more <host>s; "
                       "Slurm 22.05 may start such a job with no GPU at all, so use "
                       "--gpus-per-node or fewer tasks",
                       .count = most_nodes));
    result->sized = FALSE;
}

/* The rules in doubt that the count has used. */
static ScRuleSet doubtful_rules(const ScSlurmCounting *counting)
{
    ScRuleSet rules = {0};
    SC_EACH (const ScSlurmPart, part, counting->parts) {
        if (part->fills_nodes)
            sc_rules_add(&rules, SC_RULE_SLURM_TASKS_PER_NODE);
        SC_EACH (const ScSlurmShape, node, part->shapes) {
            if (node->threads > 1 && part->need.unit == SC_SLURM_CORE && !counting->unit_set &&
                (part->need.cpus % node->threads || part->need.threads))
                sc_rules_add(&rules, SC_RULE_SLURM_SELECT_TYPE);
        }
    }
    return rules;
}

static void record_rules(ScForeignCase *in, const ScSlurmCounting *counting, ScResult *result)
{
    ScRuleSet rules = doubtful_rules(counting);
    if (!sc_rules_next(rules, SC_RULE_NONE) ||
        (sc_verdict_blocks(result->verdict) && is_stopped_even_leniently(in, counting)))
        rules = (ScRuleSet){0};
    SC_EACH_RULE (rule, rules)
        sc_result_assume(result, sc_rule_statement(in->arena, rule));
    if (result->arithmetic.length)
        sc_rules_add(&rules, SC_RULE_SLURM_ALLOCATION);
    sc_rules_unite(&result->grounds.rules, rules);
    SC_EACH (ScReason, reason, result->reasons) {
        ScCounted counted = reason->figures.counted;
        if (reason != in->obstacle && (reason->grounds.needs_host_list || counted == SC_SLOTS ||
                                       counted == SC_MEGABYTES || counted == SC_HOSTS))
            sc_rules_unite(&reason->grounds.rules, rules);
    }
}

static void assume_no_gpu_defaults(ScForeignCase *in, const ScSlurmPart *part)
{
    if (!part->written->gpus.count)
        return;
    if (!sc_slurm_option(in, "--cpus-per-task") && !sc_slurm_option(in, "--cpus-per-gpu") &&
        sc_slurm_has_gpu_default(in, "DefCpuPerGPU"))
        ASSUME(in, "DefCpuPerGPU adds no CPUs to the job (it was not counted)");
    if (!part->ask->has_memory && sc_slurm_has_gpu_default(in, "DefMemPerGPU"))
        ASSUME(in, "the nodes have the memory that DefMemPerGPU gives the job");
}

static gboolean knows_threads(const ScForeignCase *in)
{
    ScList shapes = sc_slurm_shapes(in);
    gboolean known = shapes.length > 0;
    SC_EACH (const ScSlurmNode, node, shapes)
        known &= node->threads > 0;
    return known;
}

void sc_slurm_complete_count(ScForeignCase *in, ScResult *result)
{
    const ScSlurmCounting *counting = in->context.fit_data;
    if (!counting) {
        assume_without_cluster(in, result);
        return;
    }
    if (!result->sized)
        return;
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    if (!partition || !partition->records.length)
        assume_memory_is_allowed(in);
    if (!knows_threads(in))
        assume_single_cpus(in, result, 2);
    sc_slurm_restate_shortages(counting, result);
    sc_slurm_show_arithmetic(counting, result);
    count_memory(counting, result);
    record_rules(in, counting, result);
    SC_EACH (const ScSlurmPart, part, counting->parts) {
        check_most_per_node(in, part, result);
        if (!sc_verdict_blocks(result->verdict))
            assume_no_gpu_defaults(in, part);
    }
}
