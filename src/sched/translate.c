#include "sched/translate.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    ScArena *arena;
    ScTarget target;
    ScTranslation *out;
    ScList kept; /* ScEquivalent */
} Translator;

static void leave_out(Translator *in, const char *what, const char *why)
{
    sc_list_add_once(in->arena, &in->out->left_out, sc_printf(in->arena, "%s (%s)", what, why));
}

/* Whether bsub would accept this option and value if nothing else were given. */
static gboolean is_accepted(const char *option, const char *value)
{
    g_autoptr(ScRequest) request = sc_request_new();
    sc_request_add(request, sc_option_named(option), (ScSource){.text = value},
                   SC_FROM_COMMAND_LINE);
    return (!value || *value) && sc_request_finalize(request, NULL) && !request->diags.errors;
}

gboolean sc_chooses_hosts(const ScEquivalent *equivalent)
{
    gboolean tests_name = equivalent->value && g_str_has_prefix(equivalent->value, "hname");
    return (g_str_equal(equivalent->option, "-m") || g_str_equal(equivalent->option, "-R")) &&
           (equivalent->names.length || tests_name);
}

/* Whether the equivalent can be used on the target cluster. If not, it is listed as left out. */
static gboolean is_usable(Translator *in, const ScEquivalent *equivalent, const char *value)
{
    static const char *const nouns[][2] = {
        {"-q", "queue"}, {"-m", "host or group"}, {"-R", "resource"}, {NULL, NULL}};
    if (in->target.omits_host_choices && sc_chooses_hosts(equivalent))
        return FALSE;
    const char *noun = sc_text_lookup(nouns, equivalent->option, "");
    SC_EACH (const char, name, equivalent->names) {
        if (!in->target.may_have || in->target.may_have(in->target.data, equivalent->option, name))
            continue;
        leave_out(in, equivalent->original,
                  sc_printf(in->arena, "this cluster has no %s %s", noun, name));
        in->out->lost_queue |= strcmp(equivalent->option, "-q") == 0;
        return FALSE;
    }
    if (is_accepted(equivalent->option, value))
        return TRUE;
    leave_out(in, equivalent->original,
              sc_printf(in->arena, "bsub's %s does not accept this value", equivalent->option));
    return FALSE;
}

static void choose_equivalents(Translator *in)
{
    SC_EACH (const ScEquivalent, equivalent, in->out->original->equivalents) {
        const ScEquivalent *earlier = NULL;
        SC_EACH (const ScEquivalent, kept, in->kept)
            earlier = strcmp(kept->option, equivalent->option) == 0 ? kept : earlier;
        if (earlier && g_strcmp0(earlier->value, equivalent->value) != 0)
            leave_out(in, equivalent->original,
                      sc_printf(in->arena, "a job has only one %s", earlier->option));
        else if (!earlier && is_usable(in, equivalent, equivalent->value))
            sc_list_add(in->arena, &in->kept, equivalent);
    }
}

static ScRange tasks_of(const ScComponent *component)
{
    ScRange tasks = component->tasks;
    return (ScRange){tasks.min,
                     tasks.max == SC_OPEN ? MAX(SC_ENDLESS_TASKS, tasks.min) : tasks.max};
}

/* The numbers of nodes that the component can run on. */
static ScRange nodes_of(const ScComponent *component)
{
    ScRange tasks = tasks_of(component);
    gint64 most = component->fills_nodes ? tasks.max / component->per_node : tasks.max;
    return sc_range_overlap(component->nodes,
                            (ScRange){sc_divide_up(tasks.min, component->per_node), most});
}

static gboolean allows_any_layout(const ScComponent *component)
{
    return tasks_of(component).max == 1 ||
           (component->per_node == SC_OPEN && component->nodes.min == 1 &&
            component->nodes.max >= tasks_of(component).max);
}

static const char *span_of(Translator *in, const ScComponent *component)
{
    ScRange nodes = nodes_of(component);
    const char *host = in->out->original->nouns.host;
    gint64 tasks = component->tasks.min;
    if (allows_any_layout(component))
        return NULL;
    if (nodes.max == 1)
        return "span[hosts=1]";
    gint64 tile = component->per_node;
    if (!component->fills_nodes) {
        gboolean bounded = nodes.max < tasks || nodes.min == tasks;
        tile = MIN(tile, sc_divide_up(tasks, bounded ? nodes.max : nodes.min));
    }
    ScRange tiled = {sc_divide_up(tasks, tile), sc_divide_up(tasks_of(component).max, tile)};
    if (!sc_range_equal(tiled, nodes)) {
        in->out->lost_layout = TRUE;
        leave_out(in,
                  sc_printf(in->arena, "the spread over %s", sc_range_of(in->arena, nodes, host)),
                  sc_printf(in->arena, "ptile=" SC_COUNT " takes %s", tile,
                            sc_range_text(in->arena, tiled)));
    }
    if (component->fills_nodes && tile > 1 && nodes.min < nodes.max) {
        in->out->lost_layout = TRUE;
        leave_out(in, sc_printf(in->arena, "exactly " SC_COUNT " on each %s", tile, host),
                  "with ptile, the last host may get fewer");
    }
    return sc_printf(in->arena, "span[ptile=" SC_COUNT "]", tile);
}

static double memory_of(const ScComponent *component)
{
    return MAX(MAX(component->task_mb, component->node_mb),
               component->gpu_mb * (double)component->gpus.count);
}

/* Without "/host", a cluster's settings could make bsub count the GPUs for each task. */
static const char *gpu_count_of(ScArena *arena, const ScComponent *component)
{
    const char *method = component->gpus.method == SC_PER_TASK ? "/task" : "/host";
    return sc_printf(arena, SC_COUNT "%s", component->gpus.count,
                     component->per_node == 1 || component->tasks.max == 1 ? "" : method);
}

/* The terms of a compound -R can have different GPUs only `with_gpus` in their rusage. */
static const char *rusage_of(ScArena *arena, const ScComponent *component, gboolean with_gpus)
{
    ScList uses = {0};
    gboolean per_task =
        component->task_mb > 0 || (component->gpu_mb > 0 && component->gpus.method == SC_PER_TASK);
    if (memory_of(component) > 0)
        sc_list_add(arena, &uses,
                    sc_printf(arena, "mem=%s/%s", sc_memory_argument(arena, memory_of(component)),
                              per_task ? "task" : "host"));
    if (with_gpus && component->gpus.count)
        sc_list_add(arena, &uses, sc_printf(arena, SC_GPUS "=%s", gpu_count_of(arena, component)));
    return uses.length ? sc_printf(arena, "rusage[%s]", sc_list_join(arena, uses, ":")) : NULL;
}

static const char *requirement_of(Translator *in, const ScComponent *component, gboolean is_term)
{
    ScArena *arena = in->arena;
    ScList sections = {0};
    ScList clauses = {0};
    SC_EACH (const ScEquivalent, condition, component->conditions) {
        if (is_usable(in, condition, sc_printf(arena, "select[%s]", condition->value)))
            sc_list_add(arena, &clauses, condition->value);
    }
    if (clauses.length)
        sc_list_add(arena, &sections,
                    sc_printf(arena, "select[%s]", sc_list_join(arena, clauses, " && ")));
    const char *rusage = rusage_of(arena, component, is_term);
    if (rusage)
        sc_list_add(arena, &sections, rusage);
    const char *span = span_of(in, component);
    if (span)
        sc_list_add(arena, &sections, span);
    if (component->units > 1 || component->unit != SC_CORE)
        sc_list_add(arena, &sections,
                    sc_printf(arena, "affinity[%s(" SC_COUNT ")]", sc_level_name(component->unit),
                              component->units));
    return sc_list_join(arena, sections, " ");
}

static void add(Translator *in, const char *option, const char *value)
{
    sc_request_add(in->out->request, sc_option_named(option), (ScSource){.text = value},
                   SC_FROM_COMMAND_LINE);
    sc_list_add(in->arena, &in->out->words, option);
    if (value)
        sc_list_add(in->arena, &in->out->words, value);
}

static void add_size(Translator *in, ScList components)
{
    ScRange tasks = {0, 0};
    ScList terms = {0};
    SC_EACH (const ScComponent, component, components) {
        const char *text = requirement_of(in, component, components.length > 1);
        tasks = sc_range_add(tasks, tasks_of(component));
        if (components.length > 1)
            text = sc_printf(in->arena, SC_COUNT "*{%s}", component->tasks.min,
                             *text ? text : "affinity[core(1)]");
        sc_list_add(in->arena, &terms, text);
        if (component->tasks.max == SC_OPEN)
            leave_out(in, "having no maximum number of tasks", "-n needs a number");
    }
    add(in, "-n",
        tasks.min == tasks.max ? sc_printf(in->arena, SC_COUNT, tasks.min)
                               : sc_printf(in->arena, SC_COUNT "," SC_COUNT, tasks.min, tasks.max));
    if (in->out->original->exclusive)
        add(in, "-x", NULL);
    const char *resreq = sc_list_join(in->arena, terms, " + ");
    if (*resreq)
        add(in, "-R", resreq);
}

/* The other schedulers give a GPU to one job at a time. */
static void add_gpus(Translator *in, ScList components)
{
    SC_EACH (const ScComponent, component, components) {
        if (!component->gpus.count)
            continue;
        add(in, "-gpu",
            components.length > 1 ? "j_exclusive=yes"
                                  : sc_printf(in->arena, "num=%s:j_exclusive=yes",
                                              gpu_count_of(in->arena, component)));
        return;
    }
}

/* -R can express some layouts and amounts only roughly. This puts the exact ones in the tree. */
static void restore_exact_values(const ScComponent *component, ScSimple *simple)
{
    if (simple->span && simple->span->ptile) {
        simple->span->allowed_hosts = nodes_of(component);
        simple->span->allowed_tile = component->per_node;
        simple->span->whole_tiles = component->fills_nodes;
    }
    const ScChoice *choice = sc_list_first(simple->rusage);
    const ScUse *use = choice ? sc_choice_find(choice, "mem") : NULL;
    ScQuantity *memory = use ? sc_list_first(use->amounts) : NULL;
    if (memory)
        memory->amount = (ScAmount){memory_of(component), SC_MB};
}

ScTranslation *sc_translate(ScArena *arena, const ScForeign *job, ScList components,
                            ScTarget target, GError **error)
{
    ScTranslation *out =
        SC_MAKE(arena, ScTranslation, job, .nouns = target.own_rules ? &job->nouns : NULL);
    Translator in = {arena, target, out, {0}};
    out->request = sc_arena_own(arena, sc_request_new(), (GDestroyNotify)sc_request_free);
    if (!job->unsized) {
        add_size(&in, components);
        add_gpus(&in, components);
    }
    choose_equivalents(&in);
    SC_EACH (const ScEquivalent, equivalent, in.kept)
        add(&in, equivalent->option, equivalent->value);
    sc_list_extend(arena, &out->left_out, job->left_out);
    SC_EACH (const ScOption, given, job->request->given) {
        if (!target.own_rules)
            sc_request_add(out->request, given->spec, given->value, given->origin);
    }
    if (!sc_request_finalize(out->request, error)) {
        g_prefix_error(error, "after translation to bsub's options, ");
        return NULL;
    }
    if (!target.own_rules || job->unsized || out->request->diags.errors)
        return out;
    ScList simples = sc_resreq_simples(arena, out->request->resreq);
    for (guint i = 0; i < MIN(simples.length, components.length); i++)
        restore_exact_values(components.items[i], simples.items[i]);
    return out;
}
