#include "eval/limits/host_caps.h"

#include "eval/limits/cap.h"
#include "solver/bounds.h"

#include <math.h>

ScProblem sc_apply_host_caps(ScArena *arena, const ScProblemBuild *build, void *const *caps,
                             guint count, ScList *binding)
{
    ScProblem problem = build->problem;
    ScHostClass *classes = NULL;
    for (guint index = 0; index < count && !sc_work_is_spent(problem.work); index++) {
        const ScCap *cap = caps[index];
        ScPool pool = sc_build_classes_in(build, cap->limit->hosts);
        gboolean binds = FALSE;
        sc_work_add(problem.work, pool.count, 40);
        for (guint at = 0; at < pool.count; at++) {
            guint i = pool.classes[at];
            ScHostClass idle = build->problem.classes[i];
            if (!sc_cap_lower_class(build, cap, i, &idle))
                continue;
            binds = TRUE;
            classes = classes ? classes : sc_copy_classes(arena, &problem);
            if (sc_cap_lower_class(build, cap, i, &classes[i]))
                sc_refit_class(&problem, &classes[i], NULL);
        }
        if (binds && binding)
            sc_list_add(arena, binding, cap);
    }
    return problem;
}

/* If the cap leaves no host large enough for the term, gives what one host must have and what the
 * cap allows, on the host where they are nearest. Otherwise the need is not above what is allowed.
 */
static ScFigures host_figures(const ScProblemBuild *build, const ScCap *cap,
                              const ScProblem *capped, guint index)
{
    const ScProblemTerm *term = &build->problem.terms[index];
    gint64 fullest = sc_term_fullest(term);
    int resource = cap->limit->resource ? sc_build_resource(build, cap->limit->resource) : -1;
    ScFigures nearest = sc_cap_figures(cap, INFINITY, 0);
    for (guint i = 0; i < capped->class_count; i++) {
        const ScTermFit *fit = &build->problem.classes[i].fits[index];
        const ScHostClass *lowered = &capped->classes[i];
        if (fit->tasks < fullest)
            continue;
        if (lowered->fits[index].tasks >= fullest && lowered->fits[index].can_be_first)
            return sc_cap_figures(cap, 0, 0);
        ScFigures here =
            resource < 0
                ? sc_cap_figures(cap, (double)sc_charge_least(&fit->charge, fullest),
                                 (double)lowered->slots)
                : sc_cap_figures(cap, sc_term_need(term, resource), lowered->room[resource]);
        if (here.need - here.have < nearest.need - nearest.have)
            nearest = here;
    }
    return isinf(nearest.need) ? sc_cap_figures(cap, 0, 0) : nearest;
}

/* What the cap allows on each host, as the limit is written. */
static const ScStatement *share_of(ScArena *arena, const ScCap *cap)
{
    if (cap->limit->percent)
        return SC_SAY(arena, sc_say_share_in_percent, .amount = cap->amount,
                      .name = cap->limit->resource);
    if (cap->limit->limited == SC_LIMITS_SLOTS_PER_CPU)
        return SC_SAY(arena, sc_say_share_for_each_cpu, .amount = cap->amount);
    return SC_SAY(arena, sc_say_share_as_amount, .figures = sc_cap_figures(cap, 0, cap->amount));
}

ScReason *sc_explain_host_cap(const ScProblemBuild *build, const ScCap *cap,
                              const ScProblem *capped)
{
    ScArena *arena = build->eval->arena;
    const ScLimit *limit = cap->limit;
    if (limit->limited == SC_LIMITS_JOBS)
        return sc_cap_reason(arena, cap, SC_NEVER, SC_SAY(arena, sc_say_no_jobs_allowed));
    guint term = 0;
    while (term + 1 < capped->term_count && sc_bound_term(capped, term).feasible)
        term++;
    ScFigures on_host = host_figures(build, cap, capped, term);
    if (on_host.need > on_host.have) {
        ScReason *reason =
            sc_cap_reason(arena, cap, SC_NEVER,
                          SC_SAY(arena, sc_say_above_limit_on_one_host, .figures = on_host));
        reason->grounds.needs_host_list =
            limit->hosts || limit->percent || limit->limited == SC_LIMITS_SLOTS_PER_CPU;
        return reason;
    }
    ScBounds bounds = sc_bound_term(capped, term);
    ScStatement *statement =
        SC_SAY(arena, sc_say_limited_hosts_cannot_hold, .part = share_of(arena, cap),
               .count = build->plan->size.tasks.min);
    if (!bounds.feasible) {
        statement->sentence = sc_say_limited_hosts_hold_only;
        statement->figures = (ScFigures){SC_TASKS, .need = (double)capped->terms[term].tasks.min,
                                         .have = (double)bounds.capacity};
    }
    return sc_cap_reason(arena, cap, SC_NEVER, statement);
}

const ScHostSet *sc_usable_hosts(const ScProblemBuild *build)
{
    ScArena *arena = build->eval->arena;
    ScHostSet *usable = sc_host_set_new(arena, build->eval->state->host_count);
    SC_EACH (const ScCandidate, candidate, build->usable) {
        if (candidate->host == SC_UNLISTED)
            usable->unlisted = SC_YES;
        SC_EACH_GROUP (group, candidate) {
            for (guint i = 0; i < group->count; i++)
                sc_host_set_add(usable, group->hosts[i], SC_YES);
        }
    }
    return usable;
}

ScList sc_cap_members(ScArena *arena, const ScHostSet *usable, const ScCap *cap, guint most)
{
    ScList caps = {0};
    SC_EACH (const ScLimit, member, cap->limit->folded) {
        if (caps.length == most || !sc_host_sets_overlap(member->hosts, usable))
            continue;
        ScCap *own = SC_COPY(arena, ScCap, cap);
        own->limit = member;
        own->on_each_host = member->host_names.each;
        sc_list_add(arena, &caps, own);
    }
    return caps;
}
