/* The steps of the funnel that concern GPUs: their number, vendor, model, memory and sockets. */
#include "eval/hosts/funnel.h"

#include "eval/hosts/gpu_room.h"

#include <math.h>

enum { MOST_MODELS = 4 };

typedef struct {
    ScFunnel *funnel;
    ScEvaluation *eval;
    const ScTermPlan *term;
    const ScGpuNeed *need;
    double count; /* of GPUs that one host must have */
    /* Of the hosts that were left before the latest step: */
    double most;    /* GPUs that pass it, on one host */
    double largest; /* MB of a GPU that passed the steps before it */
    ScList models;  /* strings */
} Search;

static void note_groups(Search *search, const ScHostGpus *gpus)
{
    SC_EACH (const ScGpuGroup, group, gpus->groups) {
        if (group->model && search->models.length < MOST_MODELS)
            sc_list_add_once(search->eval->arena, &search->models, group->model);
        if (sc_gpu_passes(search->eval, group, search->need, SC_GPU_VENDOR) &&
            sc_gpu_passes(search->eval, group, search->need, SC_GPU_MODEL))
            search->largest = MAX(search->largest, (group->memory.min + group->memory.max) / 2);
    }
}

/* Keeps the hosts that have enough GPUs that pass the tests up to `last`, and gtile too if `tiled`.
 * Returns whether none is left. */
static gboolean keep_hosts(Search *search, ScGpuTest last, gboolean tiled, const ScStatement *label)
{
    ScFunnel *funnel = search->funnel;
    ScList needs = sc_list_of(funnel->arena, search->need);
    gint64 hosts = 0;
    search->most = search->largest = 0;
    search->models = (ScList){0};
    for (guint i = 0; i < funnel->problem->class_count; i++) {
        const ScHostSpec *spec = ((const ScCandidate *)funnel->build->usable.items[i])->spec;
        const ScHostGpus *gpus = spec->gpus;
        if (!funnel->left[i])
            continue;
        double room = sc_usable_gpus(search->eval, search->term, tiled ? spec : NULL,
                                     sc_gpus_matching(search->eval, gpus, needs, last).max);
        search->most = MAX(search->most, room);
        if (gpus)
            note_groups(search, gpus);
        funnel->left[i] = room > 0 && !sc_exceeds(search->count, room);
        hosts += funnel->left[i] ? funnel->problem->classes[i].count : 0;
    }
    return sc_funnel_step(
        funnel, hosts,
        last == SC_ANY_GPU ? label : SC_SAY(funnel->arena, sc_say_step_such_gpus, .part = label));
}

static ScFigures counts(const Search *search)
{
    return sc_figures_of(SC_GPUS, search->count, search->most);
}

static ScReason *never(const Search *search, ScCode code, const ScStatement *statement)
{
    return sc_reason_new(search->eval->arena, SC_NEVER, code, statement);
}

static ScReason *follow_count(Search *search)
{
    ScArena *arena = search->eval->arena;
    const ScProblemTerm *term = search->funnel->term;
    if (!keep_hosts(search, SC_ANY_GPU, FALSE,
                    SC_SAY(arena, sc_say_step_amount, .figures = counts(search))))
        return NULL;
    ScReason *reason =
        never(search, SC_CODE_HOST_RESOURCE,
              SC_SAY(arena, search->most > 0 ? sc_say_host_too_small : sc_say_no_gpus,
                     .figures = counts(search)));
    double each = term->per_task[SC_GPU_RESOURCE];
    if (search->most > 0 && each > 0 && each < search->count)
        sc_reason_extend(reason, SC_SAY(arena, sc_say_gpus_of_tasks, .amount = each,
                                        .count = search->funnel->fullest));
    return reason;
}

/* The reason when no host has enough GPUs that are as `kind` says. `instead` says what the hosts
 * have if none of their GPUs is so. */
static ScReason *too_few(const Search *search, ScCode code, const ScStatement *kind,
                         const ScStatement *instead)
{
    ScArena *arena = search->eval->arena;
    ScReason *reason =
        never(search, code,
              SC_SAY(arena, search->most > 0 ? sc_say_too_few_such_gpus : sc_say_no_such_gpus,
                     .figures = counts(search), .part = kind));
    if (search->most <= 0 && instead)
        sc_reason_extend(reason, SC_COPY(arena, ScStatement, instead));
    return reason;
}

static ScReason *follow_kind(Search *search, ScGpuTest test, const ScStatement *kind)
{
    ScArena *arena = search->eval->arena;
    if (!keep_hosts(search, test, FALSE, kind))
        return NULL;
    return too_few(search, SC_CODE_GPU_MODEL, kind,
                   search->models.length
                       ? SC_SAY(arena, sc_say_gpu_models_are, .names = search->models)
                       : NULL);
}

static ScReason *follow_vendor(Search *search)
{
    const char *vendor = search->need->vendor == SC_AMD ? "AMD" : "NVIDIA";
    return follow_kind(search, SC_GPU_VENDOR,
                       SC_SAY(search->eval->arena, sc_say_gpus_of_vendor, .name = vendor));
}

static ScReason *follow_model(Search *search)
{
    return follow_kind(
        search, SC_GPU_MODEL,
        SC_SAY(search->eval->arena, sc_say_gpus_of_model, .text = search->need->model));
}

static ScReason *follow_memory(Search *search)
{
    ScArena *arena = search->eval->arena;
    const ScStatement *kind = SC_SAY(arena, sc_say_gpus_with_memory,
                                     .amount = sc_gpu_memory_needed(search->eval, search->need));
    if (!keep_hosts(search, SC_GPU_MEMORY, FALSE, kind))
        return NULL;
    ScReason *reason = too_few(search, SC_CODE_GPU_MEMORY, kind,
                               SC_SAY(arena, sc_say_largest_gpu, .amount = search->largest));
    reason->figures = sc_figures_of("mem", kind->amount, search->largest);
    reason->figures.used = NAN;
    return reason;
}

static ScReason *follow_sockets(Search *search)
{
    const ScStatement *kind =
        SC_SAY(search->eval->arena, sc_say_gpus_in_tiles, .count = sc_gpu_tile(search->term));
    return keep_hosts(search, SC_GPU_MEMORY, TRUE, kind)
               ? too_few(search, SC_CODE_GPU_SOCKETS, kind, NULL)
               : NULL;
}

ScReason *sc_follow_gpus(ScFunnel *funnel)
{
    static ScReason *(*const conditions[])(Search *) = {follow_count, follow_vendor, follow_model,
                                                        follow_memory, follow_sockets};
    const ScTermPlan *term = sc_plan_term(funnel->build->plan, funnel->index);
    Search search = {funnel, funnel->build->eval, term, .need = sc_term_gpu_need(term)};
    if (!search.need)
        return NULL;
    search.count = sc_gpus_on_fullest_host(funnel->build, funnel->index);
    ScReason *reason = NULL;
    for (gsize i = 0; !reason && i < G_N_ELEMENTS(conditions); i++)
        reason = conditions[i](&search);
    return reason;
}
