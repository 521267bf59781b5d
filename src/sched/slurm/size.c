/* Works out the tasks, nodes, CPUs and memory that sbatch's options ask for. */
#include "sched/slurm/slurm.h"

#include "base/error.h"
#include "base/text.h"
#include "sched/option_helpers.h"
#include "sched/slurm/ask.h"
#include "sched/slurm_cluster/values.h"

#include <math.h>
#include <string.h>

static gboolean scan_node_count(ScForeign *job, const ScSource *value, const char **cursor,
                                gint64 *count)
{
    if (!sc_read_count_at(job, value, cursor, count))
        return FALSE;
    ScUnit unit = sc_unit_guess(*cursor, 1);
    if (unit == SC_KB || unit == SC_MB) {
        *count *= unit == SC_KB ? 1024 : 1024 * 1024;
        ++*cursor;
    }
    return TRUE;
}

/* "2", "2-4", "1-15:4" or "1,2,4". */
static gboolean scan_nodes(ScForeign *job, const ScSource *value, ScRange *nodes)
{
    const char *at = value->text;
    *nodes = (ScRange){SC_OPEN, 0};
    do {
        ScRange item = {0, 0};
        gint64 step = 1;
        if (!scan_node_count(job, value, &at, &item.min))
            return FALSE;
        item.max = item.min;
        if (*at == '-' && (at++, !scan_node_count(job, value, &at, &item.max)))
            return FALSE;
        if (*at == ':' && (at++, !sc_read_count_at(job, value, &at, &step)))
            return FALSE;
        if (!step || !item.max || item.max < item.min)
            return FALSE;
        item.max -= (item.max - item.min) % step;
        item.min = MAX(item.min, 1);
        item.max = MAX(item.max, 1);
        *nodes = sc_range_cover(*nodes, item);
    } while (*at == ',' && at++);
    return !*at;
}

static gboolean read_nodes(ScForeign *job, const ScForeignOption *option, ScComponent *component)
{
    ScRange nodes = {0, 0};
    if (!scan_nodes(job, &option->value, &nodes)) {
        sc_refuse_value(job, option, SC_CODE_BAD_COUNT,
                        "a number of nodes above 0, or a range such as 2-4");
        return FALSE;
    }
    if (strpbrk(option->value.text, ",:"))
        sc_leave_out(job, option,
                     "read as the whole range from its smallest to its largest number");
    component->nodes = nodes;
    return TRUE;
}

/* The nodes that a host list such as "n[01-04],m1" names; 0 for a file of them. */
static gint64 count_listed(const char *list)
{
    gint64 total = 0;
    gint64 product = 1;
    for (const char *at = list; *at; at++) {
        gint64 choices = 0;
        for (gboolean open = *at == '['; open; open = *at == ',') {
            ScRange numbers = {0, 0};
            at++;
            sc_count_scan(&at, &numbers.min);
            numbers.max = numbers.min;
            if (*at == '-' && at++)
                sc_count_scan(&at, &numbers.max);
            choices = sc_add(choices, MAX(numbers.max - numbers.min, 0) + 1);
        }
        if (!*at || *at == '/')
            return 0;
        product = sc_multiply(product, MAX(choices, 1));
        if (*at == ',' || !at[1]) {
            total = sc_add(total, product);
            product = 1;
        }
    }
    return total;
}

/* The same, but a node that is named twice counts once. */
static gint64 count_distinct(const char *list)
{
    gint64 listed = count_listed(list);
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList names = {0};
    if (listed < 2 || listed > SC_MAX_HOSTS || !strchr(list, ',') ||
        !sc_slurm_expand_nodes(scratch, list, &names))
        return listed;
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (char, name, names)
        g_hash_table_add(distinct, name);
    return g_hash_table_size(distinct);
}

ScList sc_slurm_split_nodes(ScArena *arena, const char *list)
{
    char *names = sc_strdup(arena, list);
    gboolean in_brackets = FALSE;
    for (char *at = names; *at; at++) {
        in_brackets = *at == '[' || (in_brackets && *at != ']');
        if (*at == ',' && !in_brackets)
            *at = ' ';
    }
    return sc_text_split(arena, names, " ");
}

static void fit_nodes_to_tasks(ScForeign *job, ScComponent *component, const ScForeignOption *nodes,
                               const ScForeignOption *per_node)
{
    gint64 tasks = component->tasks.min;
    gint64 needed = sc_divide_up(tasks, component->per_node);
    if (nodes && tasks < component->nodes.min)
        sc_option_diag(job, SC_WARNING, SC_CODE_TASK_MISMATCH, nodes,
                       "%s cannot use so many nodes, so sbatch asks for " SC_COUNT,
                       sc_count_of(job->arena, tasks, "task"), tasks);
    if (per_node && needed > component->nodes.max) {
        ScDiag *diag = sc_option_diag(
            job, SC_ERROR, SC_CODE_TASK_MISMATCH, per_node,
            "%s of " SC_COUNT " each cannot hold the job's " SC_COUNT " tasks",
            sc_count_of(job->arena, component->nodes.max, "node"), component->per_node, tasks);
        diag->fix = sc_printf(job->arena, SC_COUNT, sc_divide_up(tasks, component->nodes.max));
    }
    component->nodes =
        (ScRange){MIN(MAX(component->nodes.min, needed), tasks), MIN(component->nodes.max, tasks)};
}

static void add_count_adjustable(ScForeign *job, const ScForeignOption *option, gint64 count)
{
    if (option)
        sc_add_adjustable(job, (ScAdjustable){.option = option->spec->name, .count = count});
}

static void fit_nodes_to_list(ScForeign *job, ScComponent *component, const ScForeignOption *nodes,
                              gint64 listed)
{
    if (listed <= component->nodes.max) {
        component->nodes.min = MAX(component->nodes.min, listed);
        return;
    }
    sc_option_diag(
        job, SC_ERROR, SC_CODE_TASK_MISMATCH, nodes,
        "--nodelist names %s, and the job must use them all, but --nodes allows only " SC_COUNT,
        sc_count_of(job->arena, listed, "node"), component->nodes.max)
        ->fix = sc_printf(job->arena, SC_COUNT, listed);
}

/* Without a number of tasks, a fixed number of nodes gets a task for each socket, core or thread
 * that the job asks of them. Returns 0 if that is no more than one for each node. */
static gint64 implied_tasks(ScForeign *job, ScRange nodes, const ScSlurmAsk *ask)
{
    gint64 each =
        sc_multiply(sc_multiply(MAX(ask->sockets, 1), MAX(ask->cores, 1)), MAX(ask->threads, 1));
    gboolean is_fixed = nodes.min == nodes.max && (ask->has_nodes || sc_peek(job, "--nodelist") ||
                                                   sc_peek(job, "--extra-node-info"));
    if (each == 1 || !is_fixed || ask->per_node || sc_peek(job, "--ntasks-per-gpu"))
        return 0;
    gint64 tasks = MIN(sc_multiply(nodes.min, each), SC_MAX_COUNT);
    sc_diag(&job->request->diags, SC_NOTE, SC_CODE_TASK_MISMATCH, SC_NOWHERE,
            "without --ntasks, sbatch multiplies the nodes, sockets, cores and threads that the "
            "job asks for, which gives " SC_COUNT " tasks",
            tasks);
    return tasks;
}

static void read_tasks(ScForeign *job, ScComponent *component, ScSlurmAsk *ask)
{
    const ScForeignOption *tasks_option = sc_take(job, "--ntasks");
    const ScForeignOption *nodes_option = sc_take(job, "--nodes");
    const ScForeignOption *per_node_option = sc_take(job, "--ntasks-per-node");
    const ScForeignOption *list = sc_take(job, "--nodelist");
    gint64 tasks = sc_read_positive(job, tasks_option);
    gint64 per_node = ask->per_node = sc_read_positive(job, per_node_option);
    gint64 listed = ask->listed_nodes = list ? count_distinct(list->value.text) : 0;
    gboolean has_nodes = ask->has_nodes = nodes_option && read_nodes(job, nodes_option, component);
    ask->has_tasks = tasks > 0;
    if (has_nodes)
        fit_nodes_to_list(job, component, nodes_option, listed);
    else
        component->nodes = sc_exactly(MAX(listed, 1));
    ask->least_nodes = component->nodes.min;
    tasks = tasks ? tasks : implied_tasks(job, component->nodes, ask);
    if (tasks && !has_nodes)
        component->nodes.max = SC_OPEN;
    if (tasks) {
        component->tasks = sc_exactly(tasks);
        component->per_node = per_node ? per_node : SC_OPEN;
        fit_nodes_to_tasks(job, component, has_nodes ? nodes_option : NULL, per_node_option);
    } else {
        component->per_node = MAX(per_node, 1);
        component->fills_nodes = TRUE;
        component->tasks = sc_range_multiply(component->nodes, sc_exactly(component->per_node));
    }
    add_count_adjustable(job, tasks_option, tasks);
    if (has_nodes && tasks)
        sc_add_adjustable(job, (ScAdjustable){"--nodes", .count = component->nodes.max,
                                              .helps_when_raised = TRUE});
    add_count_adjustable(job, nodes_option, component->nodes.min);
    add_count_adjustable(job, per_node_option, per_node);
}

/* It comes after the GPUs, which can add nodes. */
static void equate_list(ScForeign *job, const ScComponent *component, const ScSlurmAsk *ask)
{
    const ScForeignOption *list = sc_take(job, "--nodelist");
    gint64 listed = ask->listed_nodes;
    if (listed > SC_MAX_HOSTS)
        sc_fail(&job->error, SC_FAILURE_LIMIT,
                "--nodelist is past slotcalc's limit of a million names");
    else if (list && !listed && !ask->has_nodes)
        sc_not_evaluated(job, list);
    else if (list && listed >= component->nodes.max)
        sc_equate_names(job, list, "-m", sc_slurm_split_nodes(job->arena, list->value.text));
    else if (list)
        sc_leave_out(job, list, "-m would allow only these nodes");
}

double sc_slurm_read_memory(ScForeign *job, const ScForeignOption *option)
{
    if (!option)
        return 0;
    const char *text = option->value.text;
    ScAmount amount = {0};
    if (sc_amount_parse(text, &amount) && !strchr(text, '.') && amount.unit <= SC_TB)
        return ceil(sc_amount_mb(amount, SC_MB));
    ScDiag *diag = sc_refuse_value(job, option, SC_CODE_BAD_AMOUNT,
                                   "a whole number of megabytes, or one with K, M, G or T");
    if (!sc_number_scan(&text, &amount.value) || amount.value > SC_MAX_AMOUNT)
        return 0;
    amount.unit = sc_unit_guess(text, strlen(text));
    if (amount.unit != SC_BARE || !*text) {
        const char *argument = sc_memory_argument(job->arena, sc_amount_mb(amount, SC_MB));
        diag->fix = sc_strndup(job->arena, argument, strlen(argument) - strlen("B"));
    }
    return 0;
}

void sc_slurm_drop_overridden(ScForeign *job, const ScForeignOption **a, const ScForeignOption **b)
{
    if (!*a || !*b)
        return;
    /* To sbatch, the script and the command line are one source. */
    gboolean same_origin =
        ((*a)->origin == SC_FROM_ENVIRONMENT) == ((*b)->origin == SC_FROM_ENVIRONMENT);
    const ScForeignOption **overridden =
        (*a)->origin == SC_FROM_SCRIPT || (*b)->origin == SC_FROM_COMMAND_LINE ? a : b;
    ScDiag *diag = sc_option_diag(
        job, same_origin ? SC_ERROR : SC_WARNING, SC_CODE_CONFLICTING_OPTIONS, *overridden,
        "%s and %s cannot be used together", (*a)->spec->name, (*b)->spec->name);
    if (!same_origin)
        diag->reading =
            sc_printf(job->arena, "sbatch drops %s, although it may refuse the job instead",
                      (*overridden)->spec->name);
    *overridden = NULL;
}

static void read_memories(ScForeign *job, ScComponent *component, ScSlurmAsk *ask)
{
    const ScForeignOption *per_node = sc_take(job, "--mem");
    const ScForeignOption *per_cpu = sc_take(job, "--mem-per-cpu");
    const ScForeignOption *per_gpu = sc_take(job, "--mem-per-gpu");
    sc_slurm_drop_overridden(job, &per_node, &per_cpu);
    sc_slurm_drop_overridden(job, per_node ? &per_node : &per_cpu, &per_gpu);
    const ScForeignOption *option = per_node ? per_node : per_cpu ? per_cpu : per_gpu;
    double mb = sc_slurm_read_memory(job, option);
    component->node_mb = per_node ? mb : 0;
    component->task_mb = per_cpu ? mb * (double)component->units : 0;
    component->gpu_mb = per_gpu ? mb : 0;
    if (option && mb == 0)
        sc_leave_out(job, option, "all the memory of each node");
    else if (option)
        sc_add_adjustable(job, (ScAdjustable){option->spec->name, .after = "M",
                                              .count = (gint64)MIN(mb, SC_MAX_COUNT)});
    ask->has_memory = option != NULL;
    ask->all_memory = option && mb == 0;
}

static void read_exclusive(ScForeign *job, guint *exclusive_components)
{
    const ScForeignOption *option = sc_take(job, "--exclusive");
    static const char *const partial[] = {"user", "mcs", "topo", NULL};
    static const char *const whole[] = {"", "exclusive", NULL};
    if (!option)
        return;
    if (g_strv_contains(partial, option->value.text)) {
        sc_leave_out(job, option, "it only restricts who shares the nodes");
    } else if (g_strv_contains(whole, option->value.text) ||
               option->origin == SC_FROM_ENVIRONMENT) {
        job->exclusive = TRUE;
        ++*exclusive_components;
        sc_add_adjustable(job, (ScAdjustable){.option = "--exclusive"});
    } else {
        sc_refuse_value(job, option, SC_CODE_UNKNOWN_KEYWORD, "no value, or user, mcs or topo")
            ->unsure = TRUE;
    }
}

static void read_cpus(ScForeign *job, ScComponent *component)
{
    const ScForeignOption *option = sc_take(job, "--cpus-per-task");
    const ScForeignOption *resources = sc_take(job, "--tres-per-task");
    gint64 units = sc_read_positive(job, option);
    component->units = MAX(units, 1);
    add_count_adjustable(job, option, units);
    if (resources && strstr(resources->value.text, "cpu"))
        sc_not_evaluated(job, resources);
}

/* With --overcommit each node gets the CPUs of one task, and all its tasks share them. */
static void overcommit(ScForeign *job, ScComponent *component, const ScForeignOption *option)
{
    if (component->gpus.method == SC_PER_TASK)
        sc_not_evaluated(job, option);
    if (component->tasks.min == component->tasks.max && job->components.length == 1)
        job->sharing_tasks = component->tasks.min;
    component->nodes.max = sc_take(job, "--nodes") ? component->nodes.max : component->nodes.min;
    component->tasks = component->nodes;
    component->per_node = 1;
    component->fills_nodes = TRUE;
    sc_leave_out(job, option,
                 "-n counts one task for each node, since the other tasks share its CPUs");
}

void sc_slurm_interpret(ScForeign *job)
{
    const guint most_components = 128;
    guint last = 0;
    guint exclusive_components = 0;
    SC_EACH (const ScForeignOption, option, job->options)
        last = MAX(last, option->component);
    if (last >= most_components) {
        sc_fail(&job->error, SC_FAILURE_LIMIT, "the job is past slotcalc's limit of %u components",
                most_components);
        return;
    }
    for (job->component = 0; job->component <= last; job->component++) {
        ScComponent *component = sc_add_component(job);
        read_exclusive(job, &exclusive_components);
        ScSlurmAsk *ask = SC_NEW(job->arena, ScSlurmAsk);
        component->details = ask;
        sc_slurm_read_cores(job, component, ask);
        read_tasks(job, component, ask);
        read_cpus(job, component);
        sc_slurm_read_gpus(job, component, ask);
        equate_list(job, component, ask);
        const ScForeignOption *sharing = sc_take(job, "--overcommit");
        ask->overcommits = sharing != NULL;
        if (sharing)
            overcommit(job, component, sharing);
        read_memories(job, component, ask);
        sc_slurm_equate_component(job, component);
        const ScForeignOption *total = sc_peek(job, "--gpus");
        /* Without --nodes, only --gpus can leave the number of tasks open. */
        const ScForeignOption *nodes = sc_peek(job, "--nodes");
        if (last && total && component->nodes.min < component->nodes.max &&
            component->gpus.method == SC_PER_JOB)
            sc_not_evaluated(job, total);
        else if (last && component->tasks.min < component->tasks.max)
            sc_not_evaluated(job, nodes ? nodes : total);
        sc_slurm_equate_job(job);
    }
    gboolean is_mixed = exclusive_components && exclusive_components <= last;
    for (job->component = 0; is_mixed && job->component <= last; job->component++) {
        const ScForeignOption *exclusive = sc_take(job, "--exclusive");
        if (exclusive)
            sc_not_evaluated(job, exclusive);
    }
    if (last)
        job->adjustables = (ScList){0};
}
