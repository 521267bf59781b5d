/* Works out the GPUs that sbatch's options ask for, and the tasks and CPUs that follow from them.
 */
#include "sched/slurm/slurm.h"

#include "base/error.h"
#include "sched/option_helpers.h"

#include <string.h>

/* What one option asks for. */
typedef struct {
    const ScForeignOption *option;
    gint64 count; /* 0 if it asks for no GPUs */
} Ask;

/* `item` is "2", "a100:2", or "a100" or "", which are one. It points into the option's value. */
static gint64 read_item(ScForeign *job, const ScForeignOption *option, const char *item)
{
    const char *end = item + strcspn(item, ",");
    const char *number = end;
    while (number > item && !strchr(":=", number[-1]))
        number--;
    gint64 count = 1;
    gboolean counted = number < end && number + strspn(number, G_CSET_DIGITS) == end;
    if (number < end && (*number == '-' || (number > item && !counted))) {
        sc_refuse_value(job, option, SC_CODE_BAD_COUNT, "a number of GPUs, as in 2 or a100:2")
            ->unsure = TRUE;
        return 0;
    }
    const char *cursor = number;
    if (counted && !sc_read_count_at(job, &option->value, &cursor, &count))
        return 0;
    if (count && (number > item || (!counted && item < end))) {
        job->typed_gpus = sc_as_written(job, option);
        sc_leave_out(job, option,
                     "the type of GPU is left out, because LSF's gmodel uses other names");
    }
    if (counted && count > 1)
        sc_add_adjustable(job, (ScAdjustable){option->spec->name,
                                              sc_strndup(job->arena, option->value.text,
                                                         (gsize)(number - option->value.text)),
                                              end, .count = count});
    return count;
}

/* What follows "gpu:" in an item of --gres or --tres-per-task; NULL if it is about something else.
 */
static const char *after_gpu(const char *item)
{
    if (g_str_has_prefix(item, "gres/") || g_str_has_prefix(item, "gres:"))
        item += strlen("gres/");
    gsize length = strcspn(item, ":=,");
    if (length != strlen("gpu") || !g_str_has_prefix(item, "gpu"))
        return NULL;
    return item + length + (item[length] && item[length] != ',');
}

static void leave_out_resource(ScForeign *job, const ScForeignOption *option, const char *item)
{
    const char *resource = sc_strndup(job->arena, item, strcspn(item, ","));
    if (!*resource || g_ascii_strcasecmp(resource, "none") == 0)
        return;
    sc_leave_out(job, option, "bsub has an option only for its GPUs");
    sc_list_add_once(job->arena, &job->other_resources, resource);
}

/* Adds up a list with commas. In a list of any resources, only the items about GPUs count. */
static Ask read_ask(ScForeign *job, const char *name)
{
    Ask ask = {sc_take(job, name), 0};
    gboolean only_gpus = g_str_has_prefix(name, "--gpus");
    for (const char *item = ask.option ? ask.option->value.text : ""; *item;) {
        const char *gpus = only_gpus ? item : after_gpu(item);
        if (gpus)
            ask.count = sc_add(ask.count, read_item(job, ask.option, gpus));
        else
            leave_out_resource(job, ask.option, item);
        item += strcspn(item, ",");
        item += *item == ',';
    }
    return ask;
}

static Ask read_per_socket(ScForeign *job)
{
    Ask ask = read_ask(job, "--gpus-per-socket");
    const ScForeignOption *sockets = sc_peek(job, "--sockets-per-node");
    gint64 count = 0;
    if (ask.count && !sockets)
        sc_option_diag(job, SC_ERROR, SC_CODE_CONFLICTING_OPTIONS, ask.option,
                       "--gpus-per-socket needs --sockets-per-node");
    else if (ask.count && sc_count_parse(sockets->value.text, &count))
        sc_leave_out(job, ask.option, "the GPUs are counted for the node, on any of its sockets");
    ask.count = sc_multiply(ask.count, count);
    return ask;
}

/* It is not documented which of these options wins, so the smallest number is taken. */
static Ask read_per_node(ScForeign *job)
{
    const Ask asks[] = {read_ask(job, "--gres"), read_ask(job, "--gpus-per-node"),
                        read_per_socket(job)};
    Ask least = {NULL, 0};
    for (gsize i = 0; i < G_N_ELEMENTS(asks); i++)
        least = asks[i].count && (!least.count || asks[i].count < least.count) ? asks[i] : least;
    for (gsize i = 0; i < G_N_ELEMENTS(asks); i++) {
        if (asks[i].count > least.count)
            sc_leave_out(job, asks[i].option, "another option asks for fewer GPUs on each node");
    }
    return least;
}

static Ask read_per_task(ScForeign *job)
{
    Ask gpus = read_ask(job, "--gpus-per-task");
    Ask resources = read_ask(job, "--tres-per-task");
    if (gpus.count && resources.count && gpus.count != resources.count)
        sc_not_evaluated(job, resources.option);
    return gpus.count ? gpus : resources;
}

static gboolean gives_tasks(const ScForeign *job)
{
    return sc_peek(job, "--ntasks") || sc_peek(job, "--ntasks-per-node");
}

static void fill_nodes(ScComponent *component, gint64 per_node)
{
    component->per_node = per_node;
    component->fills_nodes = TRUE;
    component->tasks = sc_range_multiply(component->nodes, sc_exactly(per_node));
}

static void narrow_nodes(ScForeign *job, ScComponent *component, ScRange nodes,
                         const ScForeignOption *cause)
{
    nodes = sc_range_overlap(component->nodes, nodes);
    if (sc_range_is_empty(nodes)) {
        sc_option_diag(job, SC_ERROR, SC_CODE_TASK_MISMATCH, cause,
                       "%s does not agree with the job's tasks and nodes; each node must get at "
                       "least one task and one GPU",
                       sc_as_written(job, cause))
            ->unsure = TRUE;
        return;
    }
    component->nodes = nodes;
    if (component->fills_nodes)
        fill_nodes(component, component->per_node);
}

static void set_tasks(ScForeign *job, ScComponent *component, gint64 tasks,
                      const ScForeignOption *cause)
{
    if (!sc_peek(job, "--ntasks-per-node"))
        component->per_node = SC_OPEN;
    component->fills_nodes = FALSE;
    component->tasks = sc_exactly(tasks);
    narrow_nodes(job, component, (ScRange){sc_divide_up(tasks, component->per_node), tasks}, cause);
}

/* Whether `part` divides the total. If not, the job is not evaluated. */
static gboolean divides(ScForeign *job, Ask part, Ask total)
{
    if (total.count % part.count)
        sc_not_evaluated(job, total.option);
    return total.count % part.count == 0;
}

/* A total with a number for each node or task gives the number of nodes or tasks. */
static void apply_total(ScForeign *job, ScComponent *component, Ask total, Ask node, Ask task)
{
    /* Without -N, Slurm takes as many nodes as the GPUs need. */
    if (!sc_peek(job, "--nodes") && !sc_peek(job, "--ntasks"))
        component->nodes.max = SC_OPEN;
    /* If only the tasks need more nodes than there are GPUs, Slurm 22.05 accepts the job. */
    if (!sc_peek(job, "--nodes") && !sc_peek(job, "--nodelist") && !node.count && !task.count &&
        component->nodes.min > total.count && total.option == sc_peek(job, "--gpus")) {
        sc_not_evaluated(job, total.option);
        return;
    }
    narrow_nodes(job, component, (ScRange){1, total.count}, total.option);
    if (node.count && divides(job, node, total))
        narrow_nodes(job, component, sc_exactly(total.count / node.count), total.option);
    if (!task.count || !divides(job, task, total))
        return;
    if (!sc_peek(job, "--ntasks"))
        set_tasks(job, component, total.count / task.count, total.option);
    else if (component->tasks.min != total.count / task.count)
        sc_not_evaluated(job, total.option);
}

static void read_tasks_per_gpu(ScForeign *job, ScComponent *component, Ask *total, Ask node,
                               Ask task)
{
    const ScForeignOption *option = sc_take(job, "--ntasks-per-gpu");
    gint64 each = sc_read_positive(job, option);
    if (!each)
        return;
    if (task.count || sc_peek(job, "--ntasks-per-node") || sc_peek(job, "--gpus-per-socket")) {
        sc_option_diag(job, SC_ERROR, SC_CODE_CONFLICTING_OPTIONS, option,
                       "--ntasks-per-gpu cannot be used with --gpus-per-task, --gpus-per-socket or "
                       "--ntasks-per-node")
            ->unsure = TRUE;
    } else if (sc_peek(job, "--ntasks") && (total->count || node.count)) {
        sc_leave_out(job, option, "the tasks and the GPUs are both given");
    } else if (sc_peek(job, "--ntasks")) {
        *total = (Ask){option, sc_divide_up(component->tasks.min, each)};
        apply_total(job, component, *total, node, task);
    } else if (node.count) {
        fill_nodes(component, sc_multiply(node.count, each));
    } else if (total->count) {
        set_tasks(job, component, sc_multiply(total->count, each), option);
    } else {
        sc_not_evaluated(job, option);
    }
}

/* The CPUs of the GPUs are divided among the tasks. Returns FALSE if that cannot be done evenly. */
static gboolean share_cpus(ScForeign *job, ScComponent *component, gint64 each,
                           const ScForeignOption *option)
{
    ScGpuDemand *gpus = &component->gpus;
    gint64 tasks = 1;
    if (gpus->method == SC_PER_JOB && !gives_tasks(job) && !sc_peek(job, "--ntasks-per-gpu")) {
        set_tasks(job, component, gpus->count, option);
        sc_leave_out(job, option, "-n counts one task for each GPU");
    }
    if (gpus->method == SC_PER_JOB) {
        if (!sc_range_equal(component->tasks, sc_exactly(gpus->count)))
            return FALSE;
        gpus->method = SC_PER_TASK;
        gpus->count = 1;
    } else if (gpus->method == SC_PER_HOST && component->fills_nodes) {
        tasks = component->per_node;
    } else if (gpus->method == SC_PER_HOST) {
        if (component->nodes.min < component->nodes.max ||
            component->tasks.min % component->nodes.min)
            return FALSE;
        tasks = component->per_node = component->tasks.min / component->nodes.min;
    }
    gint64 cpus = sc_multiply(each, gpus->count);
    component->units = MAX(cpus / tasks, 1);
    return cpus % tasks == 0 && cpus <= SC_MAX_COUNT;
}

static void read_cpus_per_gpu(ScForeign *job, ScComponent *component, ScSlurmAsk *ask)
{
    const ScForeignOption *option = sc_take(job, "--cpus-per-gpu");
    const ScForeignOption *per_task = sc_peek(job, "--cpus-per-task");
    sc_slurm_drop_overridden(job, &per_task, &option);
    gint64 each = sc_read_positive(job, option);
    if (!each)
        return;
    ScComponent shared = *component;
    gboolean is_even = component->gpus.count && share_cpus(job, &shared, each, option);
    gboolean keeps_layout = !ask->per_node || shared.per_node == ask->per_node;
    gint64 on_node = sc_multiply(each, component->gpus.count);
    if (is_even && keeps_layout) {
        *component = shared;
    } else if (component->gpus.count && component->gpus.method == SC_PER_HOST &&
               on_node <= SC_MAX_COUNT && !(ask->threads && ask->per_node)) {
        /* Each node gives the CPUs of its GPUs, or those of its tasks if they are more. Slurm
         * 22.05 may hold such a job if it also limits both its threads and its tasks on a node. */
        ask->least_cpus_option = on_node > ask->least_cpus ? option : ask->least_cpus_option;
        ask->least_cpus = MAX(ask->least_cpus, on_node);
        sc_leave_out(job, option, NULL);
    } else {
        sc_not_evaluated(job, option);
        return;
    }
    sc_add_adjustable(job, (ScAdjustable){option->spec->name, .count = each});
}

void sc_slurm_read_gpus(ScForeign *job, ScComponent *component, ScSlurmAsk *ask)
{
    Ask total = read_ask(job, "--gpus");
    Ask node = read_per_node(job);
    Ask task = read_per_task(job);
    if (total.count)
        apply_total(job, component, total, node, task);
    read_tasks_per_gpu(job, component, &total, node, task);
    /* With both, the GPUs of a node are those of its tasks. */
    if (node.count && task.count && component->fills_nodes && !gives_tasks(job))
        fill_nodes(component, MAX(node.count / task.count, 1));
    if (node.count && sc_multiply(task.count, component->tasks.min) >
                          sc_multiply(node.count, component->nodes.max))
        sc_option_diag(job, SC_ERROR, SC_CODE_TASK_MISMATCH, task.option,
                       "with %s the tasks need more GPUs than %s gives the job's nodes",
                       sc_as_written(job, task.option), sc_as_written(job, node.option))
            ->unsure = TRUE;
    else if (node.count && task.count)
        sc_leave_out(job, task.option, "-gpu counts for each host or for each task, but not both");
    if (node.count)
        component->gpus = (ScGpuDemand){node.count, SC_PER_HOST};
    else if (task.count)
        component->gpus = (ScGpuDemand){task.count, SC_PER_TASK};
    else if (total.count)
        component->gpus =
            (ScGpuDemand){total.count, component->nodes.max == 1 ? SC_PER_HOST : SC_PER_JOB};
    read_cpus_per_gpu(job, component, ask);
    const ScForeignOption *licences = sc_peek(job, "--licenses");
    if (licences)
        sc_list_add_once(job->arena, &job->other_resources, licences->value.text);
}
