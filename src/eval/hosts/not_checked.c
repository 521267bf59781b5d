#include "eval/hosts/explain.h"

#include "eval/hosts/hardware.h"
#include "eval/hosts/select_values.h"
#include "solver/solve.h"

#include <math.h>

enum { MOST_LISTED = 8 };

/* Whether a term's affinity depends on how the cores are arranged, not only on their number. */
static gboolean note_affinity(const ScProblemBuild *build)
{
    const ScCandidate *first = sc_list_first(build->usable);
    gboolean needs_topology = FALSE;
    SC_EACH (const ScTermPlan, term, build->plan->terms) {
        const ScAffinity *affinity = term->simple->affinity;
        if (!affinity)
            continue;
        needs_topology |= affinity->unit != SC_CORE || affinity->same || affinity->exclusive ||
                          affinity->pack_level;
        gboolean names_numa = affinity->unit == SC_NUMA || affinity->same == SC_NUMA ||
                              affinity->exclusive == SC_NUMA;
        if (names_numa && !build->eval->state->from_hosts_option && !build->candidates.open &&
            !first->spec->numa)
            SC_NOT_CHECKED(build->eval, sc_say_skip_numa);
    }
    return needs_topology;
}

static void note_sizes(const ScProblemBuild *build)
{
    ScEvaluation *eval = build->eval;
    gint64 no_size = 0;
    gint64 no_memory = 0;
    gint64 no_topology = 0;
    SC_EACH (const ScCandidate, candidate, build->usable) {
        gint64 count = candidate->host == SC_UNLISTED ? 0 : candidate->count;
        no_size += sc_host_spec_has_size(candidate->spec) ? 0 : count;
        no_memory += isinf(candidate->spec->capacity[SC_MEMORY].max) ? count : 0;
        no_topology += sc_host_threads(candidate->spec) == SC_OPEN ? count : 0;
    }
    gboolean needs_topology = note_affinity(build);
    if (build->candidates.open)
        SC_NOT_CHECKED(eval, sc_say_skip_host_sizes);
    else if (no_size)
        SC_NOT_CHECKED(eval, sc_say_skip_some_sizes, .count = no_size);
    else if (no_memory && build->plan->size.memory.max > 0)
        SC_NOT_CHECKED(eval, sc_say_skip_some_memory, .count = no_memory);
    if (no_topology && needs_topology)
        SC_NOT_CHECKED(eval, sc_say_skip_topology);
}

static void note_resource(ScEvaluation *eval, const char *name)
{
    const ScBuiltin *builtin = sc_builtin_find(name);
    if (builtin && builtin->kind == SC_BUILTIN_GPU) {
        SC_NOT_CHECKED(eval, sc_say_skip_gpus, .name = SC_GPUS);
        sc_statements_add(eval->arena, &eval->caveats, SC_SAY(eval->arena, sc_say_caveat_gpus));
        return;
    }
    const ScResource *resource = g_hash_table_lookup(eval->state->resources, name);
    gboolean is_token = resource && resource->origin == SC_RESOURCE_TOKEN;
    if (eval->result->not_checked.length < MOST_LISTED)
        SC_NOT_CHECKED(eval, is_token ? sc_say_skip_token : sc_say_skip_resource, .name = name);
    if (!builtin && eval->unchecked_resources.length < MOST_LISTED)
        sc_list_add_once(eval->arena, &eval->unchecked_resources, name);
}

/* Without the cluster's own hosts, the note on host sizes covers all built-in resources. */
static gboolean knows_hosts(const ScProblemBuild *build)
{
    return !build->candidates.open && !build->eval->state->from_hosts_option;
}

/* Whether the job needs a host for which `unknown`, with one entry for each host class, is set. */
static gboolean needs_unknown_host(const ScProblemBuild *build, guint term, const gboolean *unknown)
{
    ScArena *arena = build->eval->arena;
    ScProblem known = build->problem;
    ScHostClass *classes = NULL;
    for (guint i = 0; i < known.class_count; i++) {
        if (!unknown[i])
            continue;
        classes = classes ? classes : sc_copy_classes(arena, &known);
        classes[i].fits[term].tasks = 0;
    }
    return classes && sc_solve_any(arena, &known, &(ScList){0}) == SC_NO;
}

/* One of the conditions that a term's select joins with &&. */
typedef struct {
    const ScProblemBuild *build;
    guint term;
    const ScExpr *expr;
    gboolean is_tested; /* `surely_met` has been filled in */
    /* Each has one entry for each host class. */
    gboolean *surely_met;
    gboolean *unknown;
} Clause;

/* A host's load changes by itself, so only resources that last are mentioned. */
static void note_selected(const ScExpr *name, void *data)
{
    Clause *clause = data;
    const ScProblemBuild *build = clause->build;
    const ScBuiltin *builtin = sc_builtin_find(name->text);
    if (build->eval->state->from_hosts_option && strcmp(name->text, "hname") == 0)
        SC_NOT_CHECKED(build->eval, sc_say_skip_host_names, .name = "select");
    if (builtin && builtin->kind != SC_BUILTIN_GPU &&
        (!knows_hosts(build) || builtin->kind == SC_BUILTIN_LOAD ||
         builtin->kind == SC_BUILTIN_SLOTS || builtin->kind == SC_BUILTIN_STRING))
        return;
    if (!sc_spend(build->eval, build->usable.length, 30))
        return;
    const ScResource *resource = g_hash_table_lookup(build->eval->state->resources, name->text);
    for (guint i = 0; i < build->usable.length; i++) {
        const ScHostSpec *spec = ((const ScCandidate *)build->usable.items[i])->spec;
        ScValue value = sc_host_value(build->eval, spec, NULL, name->text);
        gboolean known = value.is_text ? value.text != NULL
                                       : value.defined != SC_MAYBE && isfinite(value.number.max);
        /* The present value of a dynamic resource is checked in shared_use.c. */
        known |= resource && resource->dynamic && sc_resource_now(resource, spec);
        if (!clause->is_tested)
            clause->surely_met[i] = sc_host_meets(build->eval, spec, NULL, clause->expr) == SC_YES;
        clause->unknown[i] = !known && !clause->surely_met[i];
    }
    clause->is_tested = TRUE;
    if (needs_unknown_host(build, clause->term, clause->unknown))
        note_resource(build->eval, name->text);
}

static gboolean amount_is_known(const ScEvaluation *eval, const ScHostSpec *spec, const char *name)
{
    const ScCapacity *capacity = sc_capacity_named(name);
    const ScResource *resource = g_hash_table_lookup(eval->state->resources, name);
    const ScInstance *instance = NULL;
    if (capacity)
        return isfinite(spec->capacity[capacity->id].max);
    /* What is free of a dynamic resource is checked in shared_use.c. */
    if (sc_resource_now(resource, spec))
        return TRUE;
    return resource &&
           (!resource->consumable || (sc_resource_runs_out(resource) &&
                                      sc_resource_instance(resource, spec, &instance) == SC_YES &&
                                      isfinite(instance->amount)));
}

/* The note on host sizes covers memory. */
static void note_reserved(const ScProblemBuild *build, guint term, const ScUse *use,
                          gboolean *unknown)
{
    const char *name = use->name.text;
    const ScBuiltin *builtin = sc_builtin_find(name);
    const ScQuantity *amount = sc_list_first(use->amounts);
    int index = sc_build_resource(build, name);
    if (index == 0 || !amount || amount->amount.value <= 0 ||
        (builtin && (builtin->measure == SC_MEASURE_PLAIN || !knows_hosts(build))))
        return;
    for (guint i = 0; i < build->usable.length; i++)
        unknown[i] = index < 0 ||
                     !amount_is_known(build->eval,
                                      ((const ScCandidate *)build->usable.items[i])->spec, name);
    if (needs_unknown_host(build, term, unknown))
        note_resource(build->eval, name);
}

static void note_resources(const ScProblemBuild *build)
{
    ScArena *arena = build->eval->arena;
    gboolean *unknown = SC_NEW_ARRAY(arena, gboolean, build->usable.length);
    gboolean *met = SC_NEW_ARRAY(arena, gboolean, build->usable.length);
    for (guint term = 0; term < build->plan->terms.length; term++) {
        const ScSimple *simple = sc_plan_term(build->plan, term)->simple;
        const ScChoice *choice = sc_list_first(simple->rusage);
        ScList clauses = {0};
        if (simple->select)
            sc_expr_clauses(arena, simple->select, &clauses);
        SC_EACH (const ScExpr, clause, clauses)
            sc_select_resources(clause, note_selected,
                                &(Clause){build, term, clause, FALSE, met, unknown});
        for (guint i = 0; choice && i < choice->uses.length; i++)
            note_reserved(build, term, choice->uses.items[i], unknown);
    }
}

void sc_note_unknown_hosts(const ScProblemBuild *build)
{
    note_sizes(build);
    note_resources(build);
    if (build->eval->state->from_hosts_option && build->eval->request->hosts.length)
        SC_NOT_CHECKED(build->eval, sc_say_skip_host_names, .name = "-m");
    if (!knows_hosts(build))
        return;
    SC_EACH (const ScCandidate, candidate, build->usable) {
        if (sc_candidate_is_unsure(build->eval, candidate)) {
            SC_NOT_CHECKED(build->eval, sc_say_skip_group_members);
            return;
        }
    }
}
