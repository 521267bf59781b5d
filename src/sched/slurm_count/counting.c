#include "sched/slurm_count/counting.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

static gboolean mentions(const ScField *field, const char *upper_case_word)
{
    g_autofree char *upper = field ? g_ascii_strup(field->value, -1) : NULL;
    return upper && strstr(upper, upper_case_word);
}

static double megabytes_in(const ScField *field)
{
    ScAmount amount = {0};
    return field && sc_amount_parse(field->value, &amount) ? sc_amount_mb(amount, SC_MB) : 0;
}

const ScField *sc_slurm_memory_setting(const ScForeignCase *in, const char *kind, gboolean per_cpu,
                                       double *mb)
{
    const char *key = sc_printf(in->arena, "%sMemPer%s", kind, per_cpu ? "CPU" : "Node");
    const char *other = sc_printf(in->arena, "%sMemPer%s", kind, per_cpu ? "Node" : "CPU");
    const ScField *field = sc_slurm_partition_field(in, key);
    if (megabytes_in(field) <= 0 && megabytes_in(sc_slurm_partition_field(in, other)) <= 0)
        field = sc_slurm_setting(in->cluster, key);
    *mb = megabytes_in(field);
    return *mb > 0 ? field : NULL;
}

gboolean sc_slurm_has_gpu_default(const ScForeignCase *in, const char *key)
{
    g_autofree char *upper = g_ascii_strup(key, -1);
    return sc_slurm_partition_field(in, key) || sc_slurm_setting(in->cluster, key) ||
           mentions(sc_slurm_partition_field(in, "JobDefaults"), upper) ||
           mentions(sc_slurm_setting(in->cluster, "JobDefaults"), upper);
}

static gboolean is_linear(const ScForeignCase *in)
{
    return mentions(sc_slurm_setting(in->cluster, "SelectType"), "LINEAR");
}

static ScSlurmUnit find_unit(const ScForeignCase *in, ScSlurmCounting *counting, gboolean leniently)
{
    static const char *const words[] = {
        [SC_SLURM_CPU] = "CR_CPU", [SC_SLURM_CORE] = "CR_CORE", [SC_SLURM_SOCKET] = "CR_SOCKET"};
    const ScField *sharing = sc_slurm_partition_field(in, "OverSubscribe");
    if (in->job->exclusive)
        return SC_SLURM_NODE;
    if (is_linear(in) || mentions(sharing, "EXCLUSIVE")) {
        counting->unit_set = is_linear(in) ? sc_slurm_setting(in->cluster, "SelectType") : sharing;
        return SC_SLURM_NODE;
    }
    const ScField *const fields[] = {sc_slurm_partition_field(in, "SelectTypeParameters"),
                                     sc_slurm_setting(in->cluster, "SelectTypeParameters")};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        for (ScSlurmUnit unit = SC_SLURM_CPU; unit < SC_SLURM_NODE; unit++) {
            if (!mentions(fields[i], words[unit]))
                continue;
            counting->unit_set = fields[i];
            return unit;
        }
    }
    return leniently ? SC_SLURM_CPU : SC_SLURM_CORE;
}

static gboolean reserves_memory(const ScForeignCase *in)
{
    const ScField *own = sc_slurm_partition_field(in, "SelectTypeParameters");
    const ScField *field = own ? own : sc_slurm_setting(in->cluster, "SelectTypeParameters");
    return field ? mentions(field, "MEMORY") : !is_linear(in);
}

gboolean sc_slurm_leaves_nodes_unfilled(const ScComponent *component)
{
    const ScSlurmAsk *ask = component->details;
    gint64 nodes = ask->has_nodes ? component->nodes.max : component->nodes.min;
    return ask->has_tasks && ask->per_node && !ask->overcommits &&
           component->tasks.min < sc_multiply(nodes, ask->per_node);
}

/* Slurm 22.05 takes the fewest nodes, and gives each the CPUs of all of --ntasks-per-node. A job
 * with one task, or with --overcommit, needs such nodes too, but gets only the CPUs of one task. */
static void apply_tasks_per_node(ScSlurmPart *part, gboolean leniently)
{
    const ScSlurmAsk *ask = part->ask;
    ScComponent *component = part->counted;
    if (!ask->per_node)
        return;
    if (leniently && sc_slurm_leaves_nodes_unfilled(component))
        return;
    part->fills_nodes = sc_slurm_leaves_nodes_unfilled(component);
    part->need.room_for_tasks = ask->per_node;
    if (!ask->has_tasks || ask->overcommits)
        return;
    if (!ask->has_nodes && component->gpus.method != SC_PER_JOB)
        component->nodes.max = component->nodes.min;
    if (component->tasks.min > 1)
        part->need.least_cpus =
            MAX(part->need.least_cpus, sc_multiply(ask->per_node, component->units));
}

static ScSlurmShape shape_of(const ScSlurmNode *node)
{
    return (ScSlurmShape){node->cpus ? node->cpus : SC_OPEN, node->sockets, MAX(node->threads, 1),
                          node->memory ? (double)node->memory : INFINITY};
}

/* The memory of the smallest node; 0 if it is not known. */
static double least_memory(const ScForeignCase *in)
{
    double least = INFINITY;
    SC_EACH (const ScSlurmNode, node, sc_slurm_shapes(in))
        least = MIN(least, (double)node->memory);
    return isinf(least) ? 0 : least;
}

static void find_memory(const ScForeignCase *in, ScSlurmPart *part)
{
    const ScComponent *written = part->written;
    part->cpu_mb = written->task_mb / (double)written->units;
    part->node_mb = part->ask->all_memory ? least_memory(in) : written->node_mb;
    if (part->ask->has_memory ||
        (written->gpus.count && sc_slurm_has_gpu_default(in, "DefMemPerGPU")))
        return;
    part->default_memory = sc_slurm_memory_setting(in, "Def", TRUE, &part->cpu_mb);
    if (!part->default_memory)
        part->default_memory = sc_slurm_memory_setting(in, "Def", FALSE, &part->node_mb);
}

/* Slurm adds CPUs until each has no more memory than MaxMemPerCPU. */
static void apply_most_per_cpu(const ScForeignCase *in, ScSlurmPart *part)
{
    ScSlurmNeed *need = &part->need;
    double most = 0;
    const ScField *field = sc_slurm_memory_setting(in, "Max", TRUE, &most);
    need->cpu_mb = part->cpu_mb;
    if (!field)
        return;
    gint64 times = (gint64)MIN(ceil(part->cpu_mb / most), SC_MAX_COUNT);
    gint64 cpus = (gint64)MIN(ceil(part->node_mb / most), SC_MAX_COUNT);
    gint64 tasks = MAX(part->ask->per_node, 1);
    if (times > 1) {
        part->most_per_cpu = field;
        need->cpus = MIN(sc_multiply(need->cpus, times), SC_MAX_COUNT);
        need->cpu_mb = ceil(part->cpu_mb / (double)times);
    } else if (cpus > MAX(need->least_cpus, need->cpus) &&
               (!part->counted->fills_nodes || cpus > sc_multiply(tasks, need->cpus))) {
        part->most_per_cpu = field;
        need->least_cpus = cpus;
        if (part->ask->per_node)
            need->cpus = sc_divide_up(cpus, tasks);
    }
}

/* Limits on memory see only the component's own figures, so these are made as high as is sure. */
static void set_memory(const ScForeignCase *in, const ScSlurmCounting *counting, ScSlurmPart *part)
{
    ScComponent *component = part->counted;
    ScSlurmNeed *need = &part->need;
    if (!counting->reserves_memory) {
        /* A node must have the memory, but the job does not take it. */
        component->task_mb = 0;
        component->node_mb = part->default_memory ? 0 : MAX(part->node_mb, need->cpu_mb);
        need->cpu_mb = 0;
        return;
    }
    component->node_mb = part->node_mb;
    component->task_mb = need->cpu_mb * (double)need->cpus;
    ScList shapes = sc_slurm_shapes(in);
    if (need->cpu_mb <= 0 || !shapes.length)
        return;
    gint64 tasks = component->fills_nodes ? component->per_node : 1;
    gint64 cpus = SC_OPEN;
    ScSlurmNeed given = *need;
    given.room_for_tasks = 0;
    SC_EACH (const ScSlurmNode, node, shapes)
        cpus = MIN(cpus, sc_slurm_cpus_with_memory(&given, shape_of(node), tasks));
    gboolean is_fixed = component->fills_nodes || sc_slurm_takes_fixed_share(need);
    if (is_fixed && cpus > sc_multiply(tasks, need->cpus)) {
        component->task_mb = 0;
        component->node_mb = need->cpu_mb * (double)cpus;
    }
}

/* The tasks that -B implies stay on the fewest nodes, unless those are too small for them. */
static void keep_implied_tasks_together(const ScForeignCase *in, ScSlurmPart *part)
{
    ScComponent *component = part->counted;
    ScList shapes = sc_slurm_shapes(in);
    if (part->ask->has_tasks || part->ask->has_nodes || component->fills_nodes ||
        component->gpus.count || !shapes.length)
        return;
    gint64 tasks = sc_divide_up(component->tasks.min, component->nodes.min);
    SC_EACH (const ScSlurmNode, node, shapes) {
        if (!node->cpus || sc_slurm_fit(&part->need, shape_of(node)).tasks < tasks)
            return;
    }
    component->nodes.max = component->nodes.min;
}

static ScSlurmPart *count_part(const ScForeignCase *in, const ScSlurmCounting *counting,
                               const ScComponent *written, ScSlurmUnit unit, gboolean leniently)
{
    const ScSlurmAsk *ask = written->details;
    ScSlurmPart *part = SC_MAKE(in->arena, ScSlurmPart, written, ask,
                                .counted = SC_COPY(in->arena, ScComponent, written));
    ScSlurmNeed *need = &part->need;
    *need = (ScSlurmNeed){unit, written->units,
                          .most_tasks = MIN(written->per_node, written->tasks.max),
                          .least_cpus = ask->least_cpus};
    if (!is_linear(in)) {
        const ScField *parameters = sc_slurm_setting(in->cluster, "SelectTypeParameters");
        need->threads = ask->threads;
        need->per_core = ask->per_core ? ask->per_core : mentions(parameters, "ONE_TASK_PER_CORE");
        need->per_socket = ask->per_socket;
    }
    apply_tasks_per_node(part, leniently);
    find_memory(in, part);
    apply_most_per_cpu(in, part);
    if (ask->overcommits) {
        need->room_for_tasks = MAX(need->room_for_tasks, need->least_cpus / MAX(need->cpus, 1));
        need->least_cpus = 0;
    }
    part->counted->units = need->cpus;
    set_memory(in, counting, part);
    keep_implied_tasks_together(in, part);
    return part;
}

ScFigures sc_slurm_lack_on(const ScForeignCase *in, const ScSlurmNode *node)
{
    const ScSlurmCounting *counting = in->context.fit_data;
    const ScSlurmPart *part = sc_list_first(counting->parts);
    ScSlurmShape shape = shape_of(node);
    gint64 tasks = part->counted->fills_nodes ? part->counted->per_node : 1;
    gint64 cpus = sc_slurm_cpus_needed(&part->need, shape, tasks);
    double mb =
        part->need.cpu_mb > 0
            ? part->need.cpu_mb * (double)sc_slurm_cpus_with_memory(&part->need, shape, tasks)
            : part->counted->node_mb;
    if (cpus > shape.cpus)
        return sc_figures_of(NULL, (double)cpus, (double)shape.cpus);
    return sc_exceeds(mb, shape.mb) ? sc_figures_of("mem", mb, shape.mb) : (ScFigures){0};
}

static ScTermFit fit_node(void *data, guint term, const ScHostSpec *spec, gint64 slots)
{
    ScSlurmCounting *counting = data;
    ScSlurmPart *part = counting->parts.items[term];
    ScSlurmShape node = {slots, spec->sockets, MAX(spec->threads, 1),
                         spec->capacity[SC_MEMORY].max};
    if (slots != SC_OPEN)
        sc_list_add(counting->arena, &part->shapes, SC_COPY(counting->arena, ScSlurmShape, &node));
    return sc_slurm_fit(&part->need, node);
}

ScSlurmCounting *sc_slurm_start_counting(ScForeignCase *in, ScList components, gboolean leniently)
{
    ScSlurmCounting *counting =
        SC_MAKE(in->arena, ScSlurmCounting, in->arena, .reserves_memory = reserves_memory(in));
    ScSlurmUnit unit = find_unit(in, counting, leniently);
    in->components = (ScList){0};
    SC_EACH (const ScComponent, written, components) {
        ScSlurmPart *part = count_part(in, counting, written, unit, leniently);
        sc_list_add(in->arena, &counting->parts, part);
        sc_list_add(in->arena, &in->components, part->counted);
    }
    ScForeign *job = SC_COPY(in->arena, ScForeign, in->job);
    job->exclusive = unit == SC_SLURM_NODE;
    in->job = job;
    in->context.fit_host = fit_node;
    in->context.fit_data = counting;
    return counting;
}
