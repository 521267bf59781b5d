#include "sched/slurm_count/explain.h"

#define ADD_LINE(arena, lines, ...) sc_statements_add(arena, lines, SC_SAY(arena, __VA_ARGS__))

static const ScStatement *setting_of(ScArena *arena, const ScField *field)
{
    return SC_SAY(arena, "{name}={text}", .name = field->key, .text = field->value);
}

static const char *threads_text(ScArena *arena, const ScForeignOption *option)
{
    return sc_printf(arena, "%s=%s", option->spec->name, option->value.text);
}

static gint64 most_threads(const ScSlurmPart *part)
{
    gint64 threads = 1;
    SC_EACH (const ScSlurmShape, node, part->shapes)
        threads = MAX(threads, node->threads);
    return threads;
}

static void explain_cores(const ScSlurmCounting *counting, const ScSlurmPart *part, ScList *lines)
{
    ScArena *arena = counting->arena;
    const ScSlurmNeed *need = &part->need;
    gint64 threads = most_threads(part);
    if (need->threads && need->threads < threads)
        ADD_LINE(arena, lines,
                 "with {name}, the job uses only {count} of the {amount} <slot>s "
                 "(threads) of each core",
                 .name = threads_text(arena, part->ask->threads_option), .count = need->threads,
                 .amount = (double)threads);
    else if (need->per_core && sc_multiply(need->per_core, need->cpus) % threads &&
             need->per_core < threads)
        ADD_LINE(arena, lines, "a core of {amount} <slot>s (threads) takes at most {count:task}",
                 .count = need->per_core, .amount = (double)threads);
    else if (need->unit == SC_SLURM_CORE && need->cpus % threads)
        ADD_LINE(arena, lines, "Slurm gives out whole cores, and a core has {count:slot} (threads)",
                 .count = threads);
    if (need->unit == SC_SLURM_NODE && !counting->unit_set)
        ADD_LINE(arena, lines,
                 "with --exclusive, the job gets every <slot> of each of its <host>s");
    else if (need->unit >= SC_SLURM_SOCKET)
        ADD_LINE(arena, lines, "Slurm gives out whole {kind}s here ({part})",
                 .kind = need->unit == SC_SLURM_NODE ? "node" : "socket",
                 .part = setting_of(arena, counting->unit_set));
}

static void explain_least(const ScSlurmCounting *counting, const ScSlurmPart *part, ScList *lines)
{
    ScArena *arena = counting->arena;
    const ScSlurmNeed *need = &part->need;
    const ScSlurmAsk *ask = part->ask;
    if (part->most_per_cpu && part->cpu_mb > 0)
        ADD_LINE(arena, lines,
                 "{amount:memory} for each <slot> is above {part}, so each <task> gets "
                 "{count:slot}",
                 .amount = part->cpu_mb, .part = setting_of(arena, part->most_per_cpu),
                 .count = need->cpus);
    else if (part->most_per_cpu && need->least_cpus)
        ADD_LINE(arena, lines, "with {part}, {amount:memory} on a <host> needs {count:slot} there",
                 .amount = part->node_mb, .part = setting_of(arena, part->most_per_cpu),
                 .count = need->least_cpus);
    if (ask->least_cpus > need->cpus)
        ADD_LINE(arena, lines, "{name} asks for {count:slot} on each <host>",
                 .name = ask->least_cpus_option->spec->name, .count = ask->least_cpus);
    if (ask->per_node > 1 && (part->fills_nodes || ask->overcommits))
        ADD_LINE(arena, lines,
                 ask->overcommits || part->written->tasks.min == 1
                     ? "with --ntasks-per-node, each <host> must be large enough for {count:task}"
                     : "with --ntasks-per-node, each <host> gives the <slot>s of {count:task}",
                 .count = ask->per_node);
}

/* Whether some node would hold more of the job without the memory that it gets by default. */
static gboolean default_memory_matters(const ScSlurmPart *part)
{
    ScSlurmNeed without = part->need;
    without.cpu_mb = 0;
    SC_EACH (const ScSlurmShape, node, part->shapes) {
        if (sc_exceeds(part->counted->node_mb, node->mb) ||
            sc_slurm_fit(&part->need, *node).tasks < sc_slurm_fit(&without, *node).tasks)
            return part->default_memory != NULL;
    }
    return FALSE;
}

static ScRange requested_cpus(const ScSlurmPart *part)
{
    return sc_range_multiply(part->written->tasks, sc_exactly(part->written->units));
}

static const ScStatement *request_line(ScArena *arena, const ScSlurmPart *part, gboolean with_nodes)
{
    const ScComponent *written = part->written;
    const ScStatement *factor =
        SC_SAY(arena,
               written->units > 1 || part->ask->overcommits ? "{range:kind} x {count:slot}"
                                                            : "{range:kind}",
               .kind = part->ask->overcommits ? "node" : "task", .range = written->tasks,
               .count = written->units);
    const ScStatement *line = SC_SAY(arena, "{part} = {range:slot} requested", .part = factor,
                                     .range = requested_cpus(part));
    return with_nodes ? SC_SAY(arena, "{part} on {range:host}", .part = line,
                               .range = part->counted->nodes)
                      : line;
}

void sc_slurm_show_arithmetic(const ScSlurmCounting *counting, ScResult *result)
{
    ScArena *arena = counting->arena;
    const ScPlan *plan = sc_list_first(result->plans);
    gboolean stopped = sc_verdict_blocks(result->verdict);
    ScList causes = {0};
    ScRange requested = {0, 0};
    SC_EACH (const ScSlurmPart, part, counting->parts) {
        requested = sc_range_add(requested, requested_cpus(part));
        explain_least(counting, part, &causes);
        explain_cores(counting, part, &causes);
        if (stopped && default_memory_matters(part))
            ADD_LINE(arena, &causes, "the job asks for no memory, so it gets {part}",
                     .part = setting_of(arena, part->default_memory));
    }
    if (!plan || !causes.length || (!stopped && sc_range_equal(requested, result->size.slots)))
        return;
    gboolean has_total = plan->placed && result->size.slots.max != SC_OPEN;
    result->open_cause = NULL;
    SC_EACH (const ScSlurmPart, part, counting->parts)
        sc_list_add(arena, &result->arithmetic, request_line(arena, part, !has_total));
    sc_list_extend(arena, &result->arithmetic, causes);
    if (has_total)
        ADD_LINE(arena, &result->arithmetic, "{part} allocated on {range:host}",
                 .part = SC_SAY(arena, "{range:slot}", .range = result->size.slots),
                 .range = result->size.hosts);
}

/* The node that comes nearest to taking `tasks`: of those with enough CPUs the one with the most
 * memory, or else the one with the most CPUs. */
static const ScSlurmShape *nearest_node(const ScSlurmPart *part, gint64 tasks)
{
    const ScSlurmShape *best = NULL;
    gboolean best_has_cpus = FALSE;
    SC_EACH (const ScSlurmShape, node, part->shapes) {
        gboolean has_cpus = sc_slurm_cpus_needed(&part->need, *node, tasks) <= node->cpus;
        if (!best || (has_cpus ? !best_has_cpus || node->mb > best->mb
                               : !best_has_cpus && node->cpus > best->cpus)) {
            best = node;
            best_has_cpus = has_cpus;
        }
    }
    return best;
}

static void restate(ScArena *arena, const ScSlurmPart *part, ScReason *reason)
{
    const ScComponent *component = part->counted;
    gint64 tasks = component->fills_nodes
                       ? component->per_node
                       : sc_divide_up(component->tasks.min, component->nodes.max);
    const ScSlurmShape *node = nearest_node(part, MAX(tasks, 1));
    if (!node)
        return;
    gint64 cpus = sc_slurm_cpus_needed(&part->need, *node, MAX(tasks, 1));
    gint64 with_memory = sc_slurm_cpus_with_memory(&part->need, *node, MAX(tasks, 1));
    double mb = (double)with_memory * part->need.cpu_mb;
    if (cpus > node->cpus) {
        reason->code = SC_CODE_HOST_SLOTS;
        reason->figures = sc_figures_of(NULL, (double)cpus, (double)node->cpus);
        reason->statement = SC_SAY(arena, sc_say_host_too_small, .figures = reason->figures);
    } else if (sc_exceeds(mb, node->mb)) {
        reason->code = SC_CODE_HOST_RESOURCE;
        reason->figures = sc_figures_of("mem", mb, node->mb);
        reason->statement =
            SC_SAY(arena,
                   "no <host> that matches has enough memory: {count:slot} x {amount:memory} = "
                   "{need}, and the largest has {have}",
                   .count = with_memory, .amount = part->need.cpu_mb, .figures = reason->figures);
    } else {
        reason->statement = SC_SAY(
            arena, "no <host> that matches holds {count:task} with --ntasks-per-socket={amount}",
            .count = MAX(tasks, part->need.room_for_tasks),
            .amount = (double)part->need.per_socket);
    }
}

/* The user asked for memory, and may not know where the CPUs come from. */
static void name_memory_as_cause(ScArena *arena, const ScSlurmPart *part, ScReason *reason)
{
    if (!part->most_per_cpu)
        return;
    gboolean per_cpu = part->cpu_mb > 0;
    sc_reason_extend(reason,
                     SC_SAY(arena,
                            "with {name}={text}, {amount:memory} of memory for each {kind} "
                            "adds <slot>s to the job, and {part}",
                            .name = part->most_per_cpu->key, .text = part->most_per_cpu->value,
                            .amount = per_cpu ? part->cpu_mb : part->node_mb,
                            .kind = per_cpu ? "CPU" : "node"));
}

/* The component that the reason is about. */
static const ScSlurmPart *part_of(const ScSlurmCounting *counting, const ScReason *reason)
{
    gboolean names_term = reason->statement->sentence == sc_say_for_term;
    return counting->parts.items[names_term ? reason->statement->count - 1 : 0];
}

void sc_slurm_restate_shortages(const ScSlurmCounting *counting, ScResult *result)
{
    ScArena *arena = counting->arena;
    SC_EACH (ScReason, reason, result->reasons) {
        const ScStatement *before = reason->statement;
        if (reason->code == SC_CODE_HOST_UNITS)
            restate(arena, part_of(counting, reason), reason);
        if (reason->code == SC_CODE_HOST_SLOTS && counting->parts.length == 1)
            name_memory_as_cause(arena, sc_list_first(counting->parts), reason);
        if (reason->statement != before && before->sentence == sc_say_for_term)
            sc_reason_extend(reason, SC_COPY(arena, ScStatement, before));
        SC_EACH (ScFunnelStep, step, reason->funnel) {
            const char *label = step->label->sentence;
            if (label != sc_say_step_processor_units && label != sc_say_step_cpus)
                continue;
            step->label = reason->code == SC_CODE_HOST_SLOTS
                              ? SC_SAY(arena, sc_say_step_amount, .figures = reason->figures)
                              : SC_SAY(arena, "with enough <slot>s and memory");
        }
    }
}
