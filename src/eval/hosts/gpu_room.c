#include "eval/hosts/gpu_room.h"

#include "solver/solve.h"

#include <math.h>

const ScGpuNeed *sc_term_gpu_need(const ScTermPlan *term)
{
    const ScChoice *choice = sc_list_first(term->simple->rusage);
    const ScUse *use = choice ? sc_choice_find(choice, SC_GPUS) : NULL;
    const ScQuantity *count = use ? sc_list_first(use->amounts) : NULL;
    return count && count->amount.value > 0 ? &use->gpu : NULL;
}

/* ScGpuNeed: one for each term that reserves GPUs. */
static ScList needs_of(const ScProblemBuild *build)
{
    ScList needs = {0};
    SC_EACH (const ScTermPlan, term, build->plan->terms) {
        if (sc_term_gpu_need(term))
            sc_list_add(build->eval->arena, &needs, sc_term_gpu_need(term));
    }
    return needs;
}

/* Other schedulers give each GPU to one job. */
static gboolean is_shared(const ScEvaluation *eval, const ScGpuNeed *need)
{
    return !need->exclusive && !eval->context->foreign_rules;
}

gboolean sc_gpus_count_in_full(ScEvaluation *eval, const ScPlan *plan)
{
    SC_EACH (const ScTermPlan, term, plan->terms) {
        const ScGpuNeed *need = sc_term_gpu_need(term);
        if (need && ((need->mig && sc_reading(eval, SC_RULE_GPU_SLICE_LIMIT)) ||
                     (is_shared(eval, need) && sc_reading(eval, SC_RULE_SHARED_GPU_LIMIT))))
            return FALSE;
    }
    return TRUE;
}

/* Whether other jobs may use some of the job's GPUs too. */
static gboolean shares_gpus(const ScProblemBuild *build)
{
    SC_EACH (const ScTermPlan, term, build->plan->terms) {
        const ScGpuNeed *need = sc_term_gpu_need(term);
        if (need && is_shared(build->eval, need))
            return TRUE;
    }
    return FALSE;
}

/* Whether the job's tasks or terms on one host may use the same GPU. */
static gboolean reuses_gpus(const ScProblemBuild *build)
{
    guint users = 0;
    for (guint i = 0; i < build->problem.term_count; i++) {
        const ScProblemTerm *term = &build->problem.terms[i];
        users += sc_term_gpu_need(sc_plan_term(build->plan, i)) != NULL;
        users += term->per_task[SC_GPU_RESOURCE] > 0 &&
                 sc_layout_fullest(term->layout, term->tasks).max > 1;
    }
    return users > 1 && shares_gpus(build) && sc_reading(build->eval, SC_RULE_GPU_FOR_EACH_TASK);
}

static double gpus_of_one_task(const ScProblemTerm *term)
{
    return term->per_host[SC_GPU_RESOURCE] + term->per_task[SC_GPU_RESOURCE];
}

double sc_gpus_on_fullest_host(const ScProblemBuild *build, guint term)
{
    const ScProblemTerm *own = &build->problem.terms[term];
    return reuses_gpus(build) ? gpus_of_one_task(own) + own->on_first_host[SC_GPU_RESOURCE]
                              : sc_term_need(own, SC_GPU_RESOURCE);
}

gint64 sc_gpu_tile(const ScTermPlan *term)
{
    const ScSpan *span = term->simple->span;
    return span && span->gtile ? span->gtile : sc_term_gpu_need(term)->tile;
}

static double as_room(gint64 count)
{
    return count == SC_OPEN ? INFINITY : (double)count;
}

/* The most that it can be; SC_OPEN when unknown. */
static gint64 sockets_with_gpus(const ScHostSpec *spec)
{
    if (spec->gpus && spec->gpus->sockets && spec->gpus->count.max != SC_OPEN)
        return spec->gpus->sockets;
    return spec->sockets ? spec->sockets : SC_OPEN;
}

double sc_usable_gpus(ScEvaluation *eval, const ScTermPlan *term, const ScHostSpec *spec,
                      gint64 count)
{
    /* With mig, the number may count slices, of which one GPU has several. */
    if (sc_term_gpu_need(term)->mig)
        return count ? INFINITY : 0;
    gint64 tile = sc_gpu_tile(term);
    gint64 tiled = tile > 0 && spec ? sc_multiply(tile, sockets_with_gpus(spec)) : SC_OPEN;
    return as_room(tiled < count && !sc_reading(eval, SC_RULE_GPU_SOCKETS) ? tiled : count);
}

static gint64 count_in_view(ScEvaluation *eval, const ScHostGpus *gpus, ScList needs,
                            ScGpuView view)
{
    ScRange matching = sc_gpus_matching(eval, gpus, needs, SC_GPU_MEMORY);
    if (view < SC_GPUS_FREE || !gpus)
        return view == SC_GPUS_SURE ? matching.min : matching.max;
    gboolean shared = FALSE;
    SC_EACH (const ScGpuNeed, need, needs)
        shared |= is_shared(eval, need);
    shared &= view == SC_GPUS_FREE || gpus->free_shared >= 0;
    gint64 most = shared ? matching.max : sc_gpus_unused(eval, gpus, needs);
    gint64 shown = shared ? gpus->free_shared : gpus->free_exclusive;
    return shown >= 0 ? MIN(most, shown) : most;
}

/* Lowers what a host can do for one term to `room` GPUs. */
static void fit_term(const ScProblemTerm *term, ScTermFit *fit, double room, gboolean reused)
{
    if (room <= 0 || sc_exceeds(gpus_of_one_task(term), room))
        fit->tasks = 0;
    else if (!reused)
        fit->tasks = MIN(fit->tasks, sc_tasks_within(term, SC_GPU_RESOURCE, room));
    fit->can_be_first &= !sc_exceeds(term->on_first_host[SC_GPU_RESOURCE], room);
}

/* Each term must find its own GPUs, and all terms together must find theirs among the GPUs that
 * suit any of them. For up to two terms that is exact. For more it may allow too much. */
gboolean sc_keep_gpus(const ScProblemBuild *build, ScProblem *problem, ScGpuView view)
{
    ScEvaluation *eval = build->eval;
    if (!build->has_gpus)
        return FALSE;
    ScList needs = needs_of(build);
    gboolean reused = reuses_gpus(build);
    gboolean lowered = FALSE;
    ScHostClass *classes = sc_copy_classes(eval->arena, problem);
    for (guint i = 0; i < problem->class_count; i++) {
        const ScHostSpec *spec = ((const ScCandidate *)build->usable.items[i])->spec;
        const ScHostGpus *gpus = spec->gpus;
        double together = reused ? INFINITY : as_room(count_in_view(eval, gpus, needs, view));
        for (guint term = 0; term < problem->term_count; term++) {
            const ScTermPlan *planned = sc_plan_term(build->plan, term);
            const ScGpuNeed *need = sc_term_gpu_need(planned);
            if (!need)
                continue;
            ScTermFit *fit = &classes[i].fits[term];
            ScTermFit before = *fit;
            gint64 own = count_in_view(eval, gpus, sc_list_of(eval->arena, need), view);
            fit_term(&problem->terms[term], fit, sc_usable_gpus(eval, planned, spec, own), reused);
            lowered |= fit->tasks < before.tasks || fit->can_be_first != before.can_be_first;
            together = need->mig ? INFINITY : together;
        }
        double *room = &classes[i].room[SC_GPU_RESOURCE];
        lowered |= together < *room;
        *room = MIN(*room, together);
    }
    return lowered;
}

/* `caveat` goes into the first line of the answer, and `skipped` into the list at its end. */
static void leave_unchecked(ScEvaluation *eval, const char *caveat, const char *skipped)
{
    SC_NOT_CHECKED(eval, skipped, .name = SC_GPUS);
    sc_statements_add(eval->arena, &eval->caveats, SC_SAY(eval->arena, caveat));
}

static gboolean knows_gpu_memory(const ScProblemBuild *build)
{
    SC_EACH (const ScCandidate, candidate, build->usable) {
        SC_EACH (const ScGpuGroup, group, candidate->spec->gpus->groups) {
            if (isinf(group->memory.max))
                return FALSE;
        }
    }
    return TRUE;
}

/* Names the first thing that the job asks of its GPUs, and that is not known of some host. */
static void note_unknown(const ScProblemBuild *build, ScList needs)
{
    static const char *const sentences[][2] = {
        [SC_ANY_GPU] = {sc_say_caveat_gpus, sc_say_skip_gpus},
        [SC_GPU_VENDOR] = {sc_say_caveat_gpu_model, sc_say_skip_gpu_model},
        [SC_GPU_MODEL] = {sc_say_caveat_gpu_model, sc_say_skip_gpu_model},
        [SC_GPU_MEMORY] = {sc_say_caveat_gpu_memory, sc_say_skip_gpu_memory}};
    ScEvaluation *eval = build->eval;
    ScGpuTest first = SC_GPU_MEMORY;
    SC_EACH (const ScCandidate, candidate, build->usable) {
        SC_EACH (const ScGpuNeed, need, needs) {
            for (ScGpuTest test = SC_ANY_GPU; test < first; test++) {
                ScGpuNeed named = *need;
                named.model_memory.value = 0; /* the listing of the memory supplies that */
                ScRange count = sc_gpus_matching(eval, candidate->spec->gpus,
                                                 sc_list_of(eval->arena, &named), test);
                first = count.min < count.max ? test : first;
            }
        }
    }
    if (first == SC_GPU_MEMORY && knows_gpu_memory(build))
        leave_unchecked(eval, sc_say_caveat_gpu_rounding, sc_say_skip_gpu_rounding);
    else
        leave_unchecked(eval, sentences[first][0], sentences[first][1]);
}

/* No listing that slotcalc reads shows how the GPUs are wired to each other and to the CPUs. */
static void note_wiring(const ScProblemBuild *build, guint index)
{
    ScEvaluation *eval = build->eval;
    const ScTermPlan *planned = sc_plan_term(build->plan, index);
    const ScGpuNeed *need = sc_term_gpu_need(planned);
    if (!need || eval->context->foreign_rules)
        return;
    gboolean several = sc_term_need(&build->problem.terms[index], SC_GPU_RESOURCE) > 1;
    if (need->mig)
        leave_unchecked(eval, sc_say_caveat_gpu_slices, sc_say_skip_gpu_slices);
    if (need->link && several)
        leave_unchecked(eval, sc_say_caveat_gpu_links, sc_say_skip_gpu_links);
    if (sc_gpu_tile(planned) && (several || sc_gpu_tile(planned) > 1))
        leave_unchecked(eval, sc_say_caveat_gpu_sockets, sc_say_skip_gpu_tile);
    if (planned->simple->affinity && !need->unbound)
        leave_unchecked(eval, sc_say_caveat_gpu_sockets, sc_say_skip_gpu_affinity);
}

/* Whether a total of GPUs for the job might not be there, although an even share of it is. It is
 * there if the job has a placement in which each of its fewest hosts has such a share, or in which
 * one host has all. */
static gboolean doubts_total(const ScProblemBuild *build, const ScProblem *problem,
                             gboolean on_one_host)
{
    ScArena *arena = build->eval->arena;
    ScProblem strict = *problem;
    strict.terms =
        sc_arena_copy(arena, problem->terms, problem->term_count * sizeof(ScProblemTerm));
    gboolean divided = FALSE;
    for (ScProblemTerm *term = strict.terms; term < strict.terms + strict.term_count; term++) {
        double total = term->per_job[SC_GPU_RESOURCE];
        if (total <= term->on_first_host[SC_GPU_RESOURCE] && (total <= 0 || strict.term_count == 1))
            continue;
        divided = TRUE;
        gint64 hosts = on_one_host ? 1 : MAX(sc_layout_hosts(term->layout, term->tasks).min, 1);
        (on_one_host ? term->on_first_host : term->per_host)[SC_GPU_RESOURCE] =
            ceil(total / (double)hosts);
        term->per_job[SC_GPU_RESOURCE] = on_one_host ? total : 0;
    }
    if (!divided || (on_one_host && strict.term_count > 1))
        return divided;
    sc_keep_gpus(build, &strict, SC_GPUS_SURE);
    return sc_solve_any(arena, &strict, &(ScList){0}) == SC_NO;
}

/* Whether sc_keep_gpus may have allowed too much. */
static gboolean is_loosely_checked(const ScProblemBuild *build, const ScProblem *problem,
                                   ScList needs)
{
    ScEvaluation *eval = build->eval;
    if (doubts_total(build, problem, TRUE) && doubts_total(build, problem, FALSE))
        return TRUE;
    for (guint i = 0; needs.length > 2 && i < build->usable.length; i++) {
        const ScHostGpus *gpus = ((const ScCandidate *)build->usable.items[i])->spec->gpus;
        gint64 all = count_in_view(eval, gpus, needs, SC_GPUS_POSSIBLE);
        SC_EACH (const ScGpuNeed, need, needs) {
            gint64 own = count_in_view(eval, gpus, sc_list_of(eval->arena, need), SC_GPUS_POSSIBLE);
            if (own && own < all)
                return TRUE;
        }
    }
    return FALSE;
}

ScProblem sc_note_gpus(const ScProblemBuild *build, const ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    if (!build->has_gpus)
        return *problem;
    ScList needs = needs_of(build);
    ScProblem sure = *problem;
    gboolean known = !sc_keep_gpus(build, &sure, SC_GPUS_SURE) ||
                     sc_solve_any(eval->arena, &sure, &(ScList){0}) != SC_NO;
    if (!known)
        note_unknown(build, needs);
    else if (is_loosely_checked(build, &sure, needs))
        leave_unchecked(eval, sc_say_caveat_gpu_division, sc_say_skip_gpu_division);
    for (guint i = 0; i < problem->term_count; i++)
        note_wiring(build, i);
    return known ? sure : *problem;
}
