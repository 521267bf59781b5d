#include "eval/hosts/not_checked.h"

#include "eval/hosts/hardware.h"
#include "resreq/names.h"

#include <math.h>

enum { MOST_LISTED = 8 };

static void note_sizes(const ScProblemBuild *build)
{
    ScEvaluation *eval = build->eval;
    gint64 unsized = 0;
    gint64 unshaped = 0;
    gint64 no_memory = 0;
    SC_EACH (const ScCandidate, candidate, build->sources) {
        gint64 count = candidate->hosts ? candidate->count : 0;
        unsized += sc_host_spec_has_size(candidate->spec) ? 0 : count;
        no_memory += isinf(candidate->spec->maxmem.max) ? count : 0;
        unshaped += sc_host_threads(candidate->spec) == SC_OPEN ? count : 0;
    }
    gboolean needs_units = FALSE;
    SC_EACH (const ScTermPlan, term, build->plan->terms) {
        const ScAffinity *affinity = term->simple->affinity;
        needs_units |= affinity && (affinity->unit != SC_CORE || affinity->same ||
                                    affinity->exclusive || affinity->pack_level);
        if (affinity && !eval->state->made_up &&
            (affinity->unit == SC_NUMA || affinity->same == SC_NUMA ||
             affinity->exclusive == SC_NUMA) &&
            !((const ScCandidate *)sc_list_first(build->sources))->spec->numa &&
            !build->candidates.open)
            sc_pass_skip(eval, "NUMA nodes (\"lshosts -T\" shows them)");
    }
    if (build->candidates.open)
        sc_pass_skip(eval, "host sizes (\"lshosts -w\" and \"bhosts -w\" show them)");
    else if (unsized)
        sc_pass_skip(eval, sc_printf(eval->arena, "the size of %s (\"lshosts -w\" shows it)",
                                     sc_count_of(eval->arena, unsized, "host")));
    else if (no_memory && build->plan->size.memory.max > 0)
        sc_pass_skip(eval, sc_printf(eval->arena, "the memory of %s (\"lshosts -w\" shows it)",
                                     sc_count_of(eval->arena, no_memory, "host")));
    if (unshaped && needs_units)
        sc_pass_skip(eval, "sockets, cores and threads (\"lshosts -T\" shows them)");
}

static void skip_resource(ScEvaluation *eval, const char *name)
{
    if (eval->result->not_checked.length < MOST_LISTED)
        sc_pass_skip(eval,
                     sc_printf(eval->arena,
                               "the resource %s (\"lshosts -l\" or \"bhosts -s\" shows it)", name));
}

/* Load passes by itself, so only what lasts is worth a word. */
static void note_selected(const ScExpr *name, void *data)
{
    const ScProblemBuild *build = data;
    const ScBuiltin *builtin = sc_builtin_find(name->text);
    const ScCandidate *candidate = sc_list_first(build->sources);
    if (builtin && (builtin->kind == SC_BUILTIN_LOAD || builtin->kind == SC_BUILTIN_SLOTS ||
                    g_str_equal(name->text, "hname")))
        return;
    ScValue value = sc_host_value(build->eval, candidate->spec, NULL, name->text);
    if (value.is_text ? !value.text && !builtin
                      : value.defined == SC_MAYBE || isinf(value.number.max))
        skip_resource(build->eval, name->text);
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
        gboolean passes = builtin && builtin->measure == SC_MEASURE_PLAIN;
        if (!passes && isinf(build->problem.classes->room[i]) &&
            (!resource || isinf(resource->most)))
            skip_resource(build->eval, build->resources[i]);
    }
}

void sc_note_unknowns(const ScProblemBuild *build)
{
    ScEvaluation *eval = build->eval;
    note_sizes(build);
    if (build->candidates.open || eval->state->made_up)
        return;
    note_resources(build);
    SC_EACH (const ScCandidate, candidate, build->sources) {
        if (sc_candidate_is_doubtful(eval, candidate)) {
            sc_pass_skip(eval, "which hosts are in the groups that the job is kept to (\"bmgroup "
                               "-w\" shows them)");
            return;
        }
    }
}
