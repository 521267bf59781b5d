#include "sched/slurm_limits/compare.h"

#include "eval/limits/cap.h"
#include "sched/slurm_cluster/model.h"
#include "sched/slurm_cluster/values.h"

#include <math.h>

typedef struct {
    const ScForeignCase *in;
    ScArena *arena;
    const ScResult *result;
    ScSize size;
    const ScBound *bound;
    double have;
} Comparison;

gboolean sc_bound_is_cap(const ScBound *bound)
{
    return bound->kind == SC_BOUND_JOB || bound->kind == SC_BOUND_SHARED ||
           bound->kind == SC_BOUND_RUNNING;
}

ScSize sc_evaluated_size(const ScResult *result)
{
    const ScPlan *plan = sc_list_first(result->plans);
    return plan ? plan->size : result->size;
}

static gboolean is_placed(const ScResult *result)
{
    const ScPlan *plan = sc_list_first(result->plans);
    return plan && plan->placed;
}

static ScInterval taken(ScSize size, const ScTres *tres)
{
    const ScRange counts[SC_TRES_KINDS] = {
        [SC_TRES_CPU] = size.slots, [SC_TRES_NODE] = size.hosts, [SC_TRES_GPU] = size.gpus};
    ScRange count = counts[tres - sc_tres];
    if (tres == &sc_tres[SC_TRES_MEMORY])
        return size.memory;
    return (ScInterval){(double)count.min, count.max == SC_OPEN ? INFINITY : (double)count.max};
}

/* Slurm gives a job the most nodes of a range in --nodes, and otherwise the fewest that hold it. */
static gboolean takes_most_nodes(const Comparison *it)
{
    const ScForeignOption *nodes = sc_peek(it->in->job, "--nodes");
    return nodes && strchr(nodes->value.text, '-') && it->size.hosts.min < it->size.hosts.max;
}

static ScCap *cap_of(const Comparison *it)
{
    return SC_MAKE(it->arena, ScCap, &it->bound->limit, it->bound->kind == SC_BOUND_NODE, it->have,
                   .names = SC_NEW_ARRAY(it->arena, const char *, SC_CONSUMERS));
}

static ScReason *breach(const Comparison *it, const char *sentence, double need)
{
    const ScCap *cap = cap_of(it);
    return sc_cap_reason(
        it->arena, cap, SC_NEVER,
        SC_SAY(it->arena, sentence, .figures = sc_cap_figures(cap, need, it->have)));
}

static ScReason *breach_with_code(const Comparison *it, ScCode code, ScStatement *statement)
{
    statement->cap = cap_of(it);
    ScReason *reason = sc_reason_new(it->arena, SC_NEVER, code, statement);
    reason->limit = it->bound->limit.name;
    reason->limit_location = it->bound->limit.location;
    return reason;
}

static ScReason *check_total(const Comparison *it)
{
    double need = taken(it->size, it->bound->tres).min;
    return need > it->have ? breach(it, sc_say_above_limit, need) : NULL;
}

/* This is no cap on each node: Slurm chooses the nodes without regard to it, and then compares it
 * with the job's total divided by its nodes, rounded down. */
static ScReason *check_each_node(const Comparison *it)
{
    ScInterval total = taken(it->size, it->bound->tres);
    ScInterval nodes = taken(it->size, &sc_tres[SC_TRES_NODE]);
    double on_fewest = floor(total.min / MAX(nodes.min, 1));
    double on_most = isinf(total.max) ? on_fewest : floor(total.max / MAX(nodes.max, 1));
    double least = MIN(on_fewest, on_most);
    double likely = takes_most_nodes(it) || !is_placed(it->result) ? least : on_fewest;
    if (likely <= it->have)
        return NULL;
    ScReason *reason = breach(it, sc_say_above_limit_on_one_host, likely);
    if (least <= it->have)
        sc_reason_uses(reason, SC_RULE_SLURM_IDLE_LAYOUT);
    return reason;
}

static ScReason *check_least(const Comparison *it)
{
    const ScTres *tres = it->bound->tres;
    ScInterval total = taken(it->size, tres);
    gboolean placed = is_placed(it->result);
    double likely = takes_most_nodes(it) || !placed ? total.max : total.min;
    /* A job that asks for no memory gets a default, which is not known here. */
    if (likely >= it->have || (tres == &sc_tres[SC_TRES_MEMORY] && total.max == 0))
        return NULL;
    ScReason *reason = breach_with_code(
        it, SC_CODE_BELOW_MINIMUM,
        SC_SAY(it->arena,
               "this job asks for {need:full}, but {name} takes only jobs with at least {have}",
               .name = it->bound->limit.owner,
               .figures = sc_cap_figures(cap_of(it), likely, it->have)));
    if (total.max >= it->have)
        sc_reason_uses(reason, SC_RULE_SLURM_IDLE_LAYOUT);
    if (!placed && tres == &sc_tres[SC_TRES_CPU] && 2 * likely >= it->have)
        sc_reason_doubt(it->arena, reason,
                        SC_SAY(it->arena, "Slurm does not round its CPUs up to whole cores"));
    return reason;
}

/* The time limit that the job asks for or gets by default; 0 if Slurm takes it from the limits. */
static double minutes_of(const Comparison *it)
{
    const ScField *by_default = sc_slurm_partition_field(it->in, "DefaultTime");
    gint64 minutes = it->result->request->run_minutes;
    if (sc_peek(it->in->job, "--time"))
        return minutes ? (double)minutes : INFINITY;
    /* A listing of a job may not show its time limit. */
    gboolean is_listed = sc_is_accepted(it->in);
    return by_default && !is_listed && sc_slurm_parse_minutes(by_default->value, &minutes)
               ? (double)minutes
               : 0;
}

static ScReason *check_time(const Comparison *it)
{
    double minutes = minutes_of(it);
    if (minutes <= it->have)
        return NULL;
    const char *sentence = sc_peek(it->in->job, "--time")
                               ? "this job asks for {need}, but {allows} {have}"
                               : "without --time this job gets the DefaultTime of its <queue>, "
                                 "{need}, but {allows} {have}";
    if (isinf(minutes))
        sentence = "this job asks for unlimited time, but {allows} {have}";
    ScReason *reason = breach_with_code(
        it, SC_CODE_RUN_LIMIT,
        SC_SAY(it->arena, sentence,
               .figures = {SC_MINUTES, isinf(minutes) ? NAN : minutes, .have = it->have}));
    if (sc_peek(it->in->job, "--time-min"))
        sc_reason_uses(reason, SC_RULE_SLURM_WALL_AND_TIME_MIN);
    return reason;
}

static ScReason *check_cpu_minutes(const Comparison *it)
{
    double minutes = minutes_of(it);
    double need = (double)it->size.slots.min * minutes;
    if (need <= it->have || isinf(need) || sc_peek(it->in->job, "--time-min"))
        return NULL;
    return breach_with_code(
        it, SC_CODE_RUN_LIMIT,
        SC_SAY(it->arena,
               "{count:slot} x {amount} minutes is {need} CPU minutes, but {allows} {have}",
               .count = it->size.slots.min, .amount = minutes,
               .figures = {SC_AMOUNTS, need, .have = it->have}));
}

static ScReason *check_running(const Comparison *it)
{
    return it->have < 1 ? breach(it, sc_say_no_jobs_allowed, 1) : NULL;
}

static ScReason *check_submitted(const Comparison *it)
{
    double jobs = (double)MAX(it->result->request->array.elements, 1);
    if (jobs <= it->have || sc_is_accepted(it->in))
        return NULL;
    return breach_with_code(
        it, SC_CODE_SUBMIT_LIMIT,
        SC_SAY(it->arena, "this would submit {need:full}, but {allows} {have} running or pending",
               .figures = {SC_JOBS, jobs, .have = it->have}));
}

static Comparison comparison(const ScForeignCase *in, const ScResult *result, const ScBound *bound)
{
    return (Comparison){
        in, in->arena, result, sc_evaluated_size(result), bound, bound->limit.amount.value};
}

ScReason *sc_bound_breach(const ScForeignCase *in, const ScResult *result, const ScBound *bound)
{
    static ScReason *(*const checks[])(const Comparison *) = {
        [SC_BOUND_JOB] = check_total,
        [SC_BOUND_SHARED] = check_total,
        [SC_BOUND_NODE] = check_each_node,
        [SC_BOUND_LEAST] = check_least,
        [SC_BOUND_CPU_MINUTES] = check_cpu_minutes,
        [SC_BOUND_TIME] = check_time,
        [SC_BOUND_RUNNING] = check_running,
        [SC_BOUND_SUBMITTED] = check_submitted,
    };
    Comparison it = comparison(in, result, bound);
    return result->sized || !bound->tres ? checks[bound->kind](&it) : NULL;
}

ScReason *sc_bound_breach_at_most(const ScForeignCase *in, const ScResult *result,
                                  const ScBound *bound, gint64 most_nodes)
{
    Comparison it = comparison(in, result, bound);
    if (!result->sized || !sc_bound_is_cap(bound) || !bound->tres || !takes_most_nodes(&it))
        return NULL;
    double need = taken(it.size, bound->tres).max * (double)MIN(most_nodes, it.size.hosts.max) /
                  (double)it.size.hosts.max;
    return need > it.have && !isinf(need) ? breach(&it, sc_say_above_limit, floor(need)) : NULL;
}

/* What the options alone ask for, without the whole cores and nodes that the job is given. */
static ScSize size_as_written(const ScForeign *job, ScSize evaluated)
{
    ScSize size = {.gpus = evaluated.gpus};
    SC_EACH (const ScComponent, component, job->components) {
        size.slots.min += sc_multiply(component->tasks.min, component->units);
        size.hosts.min += component->nodes.min;
        size.memory.min += component->node_mb * (double)component->nodes.min +
                           component->task_mb * (double)component->tasks.min;
    }
    return size;
}

gboolean sc_bound_refuses(const ScForeignCase *in, const ScResult *result, const ScBound *bound)
{
    if (sc_is_accepted(in))
        return FALSE;
    if (bound->kind == SC_BOUND_SUBMITTED)
        return TRUE;
    Comparison it = comparison(in, result, bound);
    if (!bound->denies || bound->kind == SC_BOUND_RUNNING)
        return FALSE;
    it.size = size_as_written(in->job, it.size);
    if (bound->kind == SC_BOUND_NODE)
        return floor(taken(it.size, bound->tres).min / (double)MAX(it.size.hosts.min, 1)) > it.have;
    return !sc_bound_is_cap(bound) || check_total(&it);
}
