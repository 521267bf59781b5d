/* What a job for HPC Pack asks for. */
#include "sched/hpcpack/hpcpack.h"

#include "base/error.h"
#include "base/text.h"
#include "sched/option_helpers.h"

#include <string.h>

enum { AUTOMATIC = -1 };

/* A range, which is one flag on the command line and two attributes in XML. */
typedef struct {
    const char *flag, *least, *most;
} Pair;

typedef enum { CORES, SOCKETS, NODES, UNITS } Unit;

static const struct {
    const char *type, *noun;
    Pair pair;
} units[UNITS] = {
    {"Core", "core", {"/numcores", "MinCores", "MaxCores"}},
    {"Socket", "socket", {"/numsockets", "MinSockets", "MaxSockets"}},
    {"Node", "node", {"/numnodes", "MinNodes", "MaxNodes"}},
};

static gboolean read_switch(ScForeign *job, const char *name, gboolean otherwise)
{
    static const char *const yes[] = {"", "true", "1", NULL};
    static const char *const no[] = {"false", "0", NULL};
    const ScForeignOption *option = sc_take(job, name);
    if (!option)
        return otherwise;
    g_autofree char *value = g_ascii_strdown(option->value.text, -1);
    if (!g_strv_contains(yes, value) && !g_strv_contains(no, value))
        sc_refuse_value(job, option, SC_CODE_UNKNOWN_KEYWORD, "true or false");
    return g_strv_contains(yes, value);
}

static gboolean scan_bound(ScForeign *job, const ScSource *value, const char **cursor,
                           gint64 *bound)
{
    if (**cursor != '*')
        return sc_read_count_at(job, value, cursor, bound);
    ++*cursor;
    *bound = AUTOMATIC;
    return TRUE;
}

/* Reads "4", "4-8" or "*-8". With one number, the maximum is `lone_most`, or the minimum if
 * `lone_most` is 0. */
static ScRange read_flag_range(ScForeign *job, const ScForeignOption *option, gint64 lone_most)
{
    const char *at = option->value.text;
    ScRange range = {AUTOMATIC, AUTOMATIC};
    gboolean valid = scan_bound(job, &option->value, &at, &range.min);
    range.max = lone_most ? lone_most : range.min;
    if (valid && *at == '-' && at++)
        valid = scan_bound(job, &option->value, &at, &range.max);
    if (valid && !*at && range.max && (range.min || lone_most) &&
        (range.max == AUTOMATIC || range.min <= range.max))
        return range;
    sc_refuse_value(job, option, SC_CODE_BAD_COUNT, "a number above 0, or a range such as 2-4");
    return (ScRange){AUTOMATIC, AUTOMATIC};
}

/* An exported job has 0 for what is not set. */
static gint64 read_attribute(ScForeign *job, const ScForeignOption *option)
{
    gint64 count =
        option && strcmp(option->value.text, "0") != 0 ? sc_read_positive(job, option) : 0;
    return count ? count : AUTOMATIC;
}

/* Checks the attributes of every unit, and returns the range that is given for `unit`. */
static ScRange read_size_attributes(ScForeign *job, Unit unit)
{
    ScRange ranges[UNITS];
    for (Unit each = CORES; each < UNITS; each++)
        ranges[each] = (ScRange){read_attribute(job, sc_take(job, units[each].pair.least)),
                                 read_attribute(job, sc_take(job, units[each].pair.most))};
    return ranges[unit];
}

static const ScForeignOption *take_size_flag(ScForeign *job, Unit *unit)
{
    const ScForeignOption *flag = sc_take(job, "/numprocessors");
    for (Unit other = CORES; other < UNITS; other++) {
        const ScForeignOption *option = sc_take(job, units[other].pair.flag);
        if (option && flag)
            sc_option_diag(job, SC_ERROR, SC_CODE_CONFLICTING_OPTIONS, option,
                           "%s and %s cannot be used together", flag->spec->name,
                           option->spec->name);
        *unit = option ? other : *unit;
        flag = option ? option : flag;
    }
    return flag;
}

static Unit read_unit_type(ScForeign *job, const ScForeignOption *option)
{
    for (Unit unit = CORES; option && unit < UNITS; unit++) {
        if (g_ascii_strcasecmp(option->value.text, units[unit].type) == 0)
            return unit;
    }
    if (option && g_ascii_strcasecmp(option->value.text, "Gpu") == 0)
        sc_not_evaluated(job, option);
    else if (option)
        sc_diag_offer(&job->request->diags,
                      sc_refuse_value(job, option, SC_CODE_UNKNOWN_KEYWORD, "Core, Socket or Node"),
                      sc_text_nearest(option->value.text,
                                      (const char *const[]){"Core", "Socket", "Node", NULL}));
    return CORES;
}

/* The job needs at least the size of its largest task, and can use at most the sum of all tasks. A
 * job without tasks has no maximum. */
static ScRange size_of_tasks(ScForeign *job, Unit unit, gboolean decides)
{
    ScRange size = {1, 0};
    const ScForeignOption *count = NULL;
    for (job->component = 1; (count = sc_take(job, "/parametric")); job->component++) {
        ScRange task = read_size_attributes(job, unit);
        for (Unit other = CORES; other < UNITS && decides && task.min == AUTOMATIC; other++) {
            const ScForeignOption *least = sc_peek(job, units[other].pair.least);
            if (other != unit && least)
                sc_not_evaluated(job, least);
        }
        task.min = MAX(task.min, 1);
        size.min = MAX(size.min, task.min);
        size.max = sc_add(size.max, sc_multiply(MAX(task.min, task.max),
                                                g_ascii_strtoll(count->value.text, NULL, 10)));
    }
    job->component = 0;
    return (ScRange){size.min, size.max ? size.max : SC_OPEN};
}

static ScRange stated_in_xml(ScForeign *job, Unit unit)
{
    ScRange size = read_size_attributes(job, unit);
    for (Unit other = CORES; other < UNITS && size.min == AUTOMATIC; other++) {
        const ScForeignOption *least = sc_peek(job, units[other].pair.least);
        if (other != unit && least && g_ascii_strtoll(least->value.text, NULL, 10) > 1)
            sc_option_diag(job, SC_WARNING, SC_CODE_OVERRIDDEN, least,
                           "this is ignored, since the job's UnitType is %s", units[unit].type);
    }
    gboolean automatic_min = read_switch(job, "AutoCalculateMin", FALSE);
    gboolean automatic_max = read_switch(job, "AutoCalculateMax", FALSE);
    gboolean min_ignored = automatic_min && size.min > 1;
    if (min_ignored || (automatic_max && size.max > 1))
        sc_option_diag(job, SC_WARNING, SC_CODE_OVERRIDDEN,
                       sc_take(job, min_ignored ? units[unit].pair.least : units[unit].pair.most),
                       "this is ignored, since AutoCalculate takes the number from the tasks");
    size.min = automatic_min ? AUTOMATIC : size.min;
    size.max = automatic_max ? AUTOMATIC : size.max;
    if (size.max != AUTOMATIC && size.max < size.min)
        sc_refuse_value(job, sc_take(job, units[unit].pair.most), SC_CODE_BAD_COUNT,
                        sc_printf(job->arena, "no less than %s", units[unit].pair.least));
    return size;
}

static Unit read_size(ScForeign *job, ScComponent *component)
{
    Unit unit = CORES;
    const ScForeignOption *flag = take_size_flag(job, &unit);
    Unit stated_unit = read_unit_type(job, sc_take(job, "UnitType"));
    unit = flag ? unit : stated_unit;
    ScRange stated = stated_in_xml(job, stated_unit);
    ScRange size = flag ? read_flag_range(job, flag, 0) : stated;
    ScRange tasks = size_of_tasks(job, unit, size.min == AUTOMATIC || size.max == AUTOMATIC);
    if (size.max != AUTOMATIC && tasks.min > size.max)
        sc_diag(&job->request->diags, SC_WARNING, SC_CODE_TASK_MISMATCH, SC_NOWHERE,
                "a task needs %s, but the job has at most " SC_COUNT,
                sc_count_of(job->arena, tasks.min, units[unit].noun), size.max);
    gboolean has_tasks = tasks.max != SC_OPEN;
    if (!flag && !has_tasks && size.min == AUTOMATIC && size.max == AUTOMATIC &&
        !sc_take(job, "AutoCalculateMax"))
        size = sc_exactly(1);
    if (has_tasks && (size.min == AUTOMATIC || size.max == AUTOMATIC))
        sc_assume(job, "an automatic size is at least what the largest task needs, and at most "
                       "what all tasks can use at once");
    component->tasks.min = size.min == AUTOMATIC ? tasks.min : size.min;
    component->tasks.max = size.max == AUTOMATIC ? tasks.max : size.max;
    component->tasks.max = MAX(component->tasks.max, component->tasks.min);
    if (component->tasks.max == SC_OPEN)
        job->open_cause = "it is worked out from the job's tasks";
    sc_add_adjustable(job, (ScAdjustable){flag ? flag->spec->name : units[unit].pair.flag,
                                          .count = component->tasks.min});
    return unit;
}

/* These options select nodes by their cores or memory, but reserve none of it. */
static void equate_filter(ScForeign *job, ScComponent *component, Pair pair, const char *resource,
                          const char *unit)
{
    const ScForeignOption *flag = sc_take(job, pair.flag);
    const ScForeignOption *const attributes[] = {sc_take(job, pair.least), sc_take(job, pair.most)};
    ScRange range =
        flag ? read_flag_range(job, flag, AUTOMATIC)
             : (ScRange){read_attribute(job, attributes[0]), read_attribute(job, attributes[1])};
    if (range.min > 1)
        sc_add_condition(job, component, flag ? flag : attributes[0],
                         sc_printf(job->arena, "%s>=" SC_COUNT "%s", resource, range.min, unit));
    if (range.max != AUTOMATIC && range.max < SC_MAX_COUNT)
        sc_add_condition(job, component, flag ? flag : attributes[1],
                         sc_printf(job->arena, "%s<=" SC_COUNT "%s", resource, range.max, unit));
}

static void equate_nodes(ScForeign *job, const ScComponent *component)
{
    static const char *const lists[] = {"AskedNodes", "/askednodes", "/requestednodes"};
    const ScForeignOption *list = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        const ScForeignOption *option = sc_take(job, lists[i]);
        list = option ? option : list;
    }
    const ScForeignOption *groups = sc_take(job, "/nodegroup");
    const ScForeignOption *operation = sc_take(job, "/nodegroupop");
    ScList nodes = sc_text_split(job->arena, list ? list->value.text : "", ", ");
    ScList names = sc_text_split(job->arena, groups ? groups->value.text : "", ",");
    gboolean united = operation && g_ascii_strcasecmp(operation->value.text, "Union") == 0;
    if (list)
        sc_equate_names(job, list, "-m", nodes);
    if (nodes.length && nodes.length < component->nodes.min)
        sc_option_diag(job, SC_ERROR, SC_CODE_TOO_FEW_HOSTS, list,
                       "this job needs %s, but may use only these %u",
                       sc_count_of(job->arena, component->nodes.min, "node"), nodes.length)
            ->unsure = TRUE;
    if (groups && !list && (names.length == 1 || united))
        sc_equate_names(job, groups, "-m", names);
    else if (groups)
        sc_leave_out(
            job, groups,
            "-m allows a host that is in any of the groups, and cannot require all of them");
}

/* [[days:]hours:]minutes */
static void equate_run_time(ScForeign *job, const ScForeignOption *option)
{
    static const gint64 minutes_in[] = {1440, 60, 1};
    gint64 numbers[SC_TIME_FIELDS] = {0};
    guint count = sc_split_time(option->value.text, FALSE, numbers);
    gint64 minutes = 0;
    for (guint i = 0; i < count; i++)
        minutes += numbers[i] * minutes_in[SC_TIME_FIELDS - count + i];
    if (count)
        sc_equate_run_time(job, option, minutes);
    else if (g_ascii_strcasecmp(option->value.text, "Infinite") != 0)
        sc_leave_out(job, option, "slotcalc reads only [[days:]hours:]minutes");
}

static void equate_the_rest(ScForeign *job)
{
    const ScForeignOption *option = sc_take(job, "/jobtemplate");
    if (option && g_ascii_strcasecmp(option->value.text, "Default") != 0)
        sc_equate_names(job, option, "-q", sc_text_split(job->arena, option->value.text, ""));
    if ((option = sc_take(job, "/priority")) &&
        g_ascii_strcasecmp(option->value.text, "Normal") != 0)
        sc_leave_out(job, option, "-sp takes a number, in a range that the cluster sets");
    if ((option = sc_take(job, "RuntimeSeconds")))
        sc_equate_run_time(job, option,
                           sc_divide_up(MAX(g_ascii_strtoll(option->value.text, NULL, 10), 0), 60));
    if ((option = sc_take(job, "/runtime")))
        equate_run_time(job, option);
    sc_equate_job_name(job, sc_take(job, "/jobname"), NULL, NULL);
    if (read_switch(job, "/notifyonstart", FALSE))
        sc_equate(job, sc_take(job, "/notifyonstart"), "-B", NULL);
    if (read_switch(job, "/notifyoncompletion", FALSE))
        sc_equate(job, sc_take(job, "/notifyoncompletion"), "-N", NULL);
    SC_EACH (ScForeignOption, other, job->options)
        other->taken |= g_ascii_strcasecmp(other->value.text, "false") == 0;
}

void sc_hpc_pack_interpret(ScForeign *job)
{
    ScComponent *component = sc_add_component(job);
    const ScForeignOption *cores = sc_take(job, "MinCores");
    gboolean is_compute_cluster_pack = cores && g_str_has_prefix(cores->value.option, "Minimum");
    Unit unit = read_size(job, component);
    job->nouns.task = units[unit].noun;
    job->exclusive = read_switch(job, "/exclusive", is_compute_cluster_pack) || unit == NODES;
    if (job->exclusive && unit != NODES)
        sc_add_adjustable(job, (ScAdjustable){.option = "/exclusive"});
    component->unit = unit == SOCKETS ? SC_SOCKET : SC_CORE;
    if (unit == NODES) {
        component->nodes = component->tasks;
        component->per_node = 1;
        component->fills_nodes = TRUE;
    }
    if (read_switch(job, "/singlenode", FALSE)) {
        if (component->nodes.min > 1)
            sc_option_diag(job, SC_ERROR, SC_CODE_CONFLICTING_OPTIONS, sc_take(job, "/singlenode"),
                           "a job of %s cannot run on a single node",
                           sc_range_of(job->arena, component->nodes, "node"))
                ->unsure = TRUE;
        component->nodes = sc_exactly(1);
        component->tasks = unit == NODES ? component->nodes : component->tasks;
    }
    equate_filter(job, component, (Pair){"/corespernode", "MinCoresPerNode", "MaxCoresPerNode"},
                  "ncpus", "");
    equate_filter(job, component, (Pair){"/memorypernode", "MinMemory", "MaxMemory"}, "maxmem",
                  "MB");
    equate_nodes(job, component);
    equate_the_rest(job);
}
