#include "eval/hosts/explain.h"

#include "eval/hosts/hardware.h"
#include "eval/hosts/select_values.h"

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
    if (eval->result->not_checked.length < MOST_LISTED)
        SC_NOT_CHECKED(eval, sc_say_skip_resource, .name = name);
    const ScBuiltin *builtin = sc_builtin_find(name);
    /* GPUs have a caveat of their own. */
    if (!builtin && eval->unchecked_resources.length < MOST_LISTED)
        sc_list_add_once(eval->arena, &eval->unchecked_resources, name);
}

/* Without the cluster's own hosts, the note on host sizes covers all built-in resources. */
static gboolean knows_hosts(const ScProblemBuild *build)
{
    return !build->candidates.open && !build->eval->state->from_hosts_option;
}

/* A host's load changes by itself, so only resources that last are mentioned. */
static void note_selected(const ScExpr *name, void *data)
{
    const ScProblemBuild *build = data;
    const ScBuiltin *builtin = sc_builtin_find(name->text);
    if (builtin && (!knows_hosts(build) || builtin->kind == SC_BUILTIN_LOAD ||
                    builtin->kind == SC_BUILTIN_SLOTS || g_str_equal(name->text, "hname")))
        return;
    /* One host whose value is known, and which passed select, is enough. */
    SC_EACH (const ScCandidate, candidate, build->usable) {
        ScValue value = sc_host_value(build->eval, candidate->spec, NULL, name->text);
        if (value.is_text ? value.text || builtin
                          : value.defined != SC_MAYBE && isfinite(value.number.max))
            return;
    }
    note_resource(build->eval, name->text);
}

static void note_resources(const ScProblemBuild *build)
{
    SC_EACH (const ScTermPlan, term, build->plan->terms) {
        if (term->simple->select)
            sc_select_resources(term->simple->select, note_selected, (void *)build);
    }
    for (int i = 1; build->resources[i]; i++) {
        const ScResource *resource =
            g_hash_table_lookup(build->eval->state->resources, build->resources[i]);
        const ScBuiltin *builtin = sc_builtin_find(build->resources[i]);
        gboolean needs_no_note =
            builtin && (builtin->measure == SC_MEASURE_PLAIN || !knows_hosts(build));
        if (!needs_no_note && isinf(build->problem.classes->room[i]) &&
            (!resource || isinf(resource->most)))
            note_resource(build->eval, build->resources[i]);
    }
}

void sc_note_unknown_hosts(const ScProblemBuild *build)
{
    note_sizes(build);
    note_resources(build);
    if (!knows_hosts(build))
        return;
    SC_EACH (const ScCandidate, candidate, build->usable) {
        if (sc_candidate_is_unsure(build->eval, candidate)) {
            SC_NOT_CHECKED(build->eval, sc_say_skip_group_members);
            return;
        }
    }
}
