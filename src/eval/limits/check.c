#include "eval/limits/limits.h"

#include "eval/hosts/shared_resources.h"
#include "eval/limits/cap.h"
#include "eval/limits/host_caps.h"
#include "solver/solve.h"

#include <math.h>

enum { MOST_NAMED = 6 };

/* A cap on the whole job that some placement meets, and the reason that names it. */
typedef struct {
    ScJobCap job_cap;
    const ScReason *reason;
} Bound;

typedef struct {
    const ScProblemBuild *build;
    ScEvaluation *eval;
    ScPlan *plan;
    ScProblem problem;
    ScList host_caps;        /* ScCap: those on each host that take room away */
    ScList bounds;           /* Bound */
    const ScHostSet *usable; /* NULL until it is needed */
} Check;

static gboolean is_impossible(const Check *check, const ScProblem *problem)
{
    return sc_solve_any(check->eval->arena, problem, &(ScList){0}) == SC_NO;
}

static void add_bound(Check *check, ScJobCap job_cap, const ScReason *reason)
{
    ScArena *arena = check->eval->arena;
    Bound bound = {job_cap, reason};
    if (sc_exceeds(reason->figures.need, reason->figures.have))
        sc_list_add(arena, &check->plan->reasons, reason);
    else
        sc_list_add(arena, &check->bounds, SC_COPY(arena, Bound, &bound));
}

/* Whether some placements need more of `resource`, or of slots, than others. */
static gboolean need_varies(ScSize size, const char *resource)
{
    if (!resource)
        return size.slots.min < size.slots.max;
    if (g_str_equal(resource, "mem"))
        return size.memory.min < size.memory.max;
    if (g_str_equal(resource, SC_GPUS))
        return size.gpus.min < size.gpus.max;
    return size.hosts.min < size.hosts.max || size.tasks.min < size.tasks.max;
}

/* bsub itself compares the tasks with UJOB_LIMIT, MAX_SLOTS_IN_POOL and the user's MAX_JOBS. */
static void refuse_at_submission(const Check *check, const ScCap *cap, ScReason *reason)
{
    ScLimitStyle style = cap->limit->style;
    if ((style != SC_STYLE_UJOB && style != SC_STYLE_SLOT_POOL &&
         (style != SC_STYLE_MAX_JOBS || cap->group)) ||
        (double)check->plan->size.tasks.min <= cap->amount)
        return;
    reason->effect = SC_REJECTED;
    reason->lsf_text = style == SC_STYLE_UJOB ? sc_say_lsf_refuses_user_slots : NULL;
    if (style == SC_STYLE_SLOT_POOL)
        reason->lsf_text = sc_say_lsf_refuses_pool_slots;
}

static void check_job_cap(Check *check, const ScCap *cap, ScJobCap job_cap, double least)
{
    ScPlan *plan = check->plan;
    const char *resource = cap->limit->resource;
    double need = sc_least_taken(check->build, &job_cap, least);
    gboolean on_jobs = cap->limit->limited == SC_LIMITS_JOBS;
    gboolean on_all_slots = job_cap.measure == SC_JOB_CAP_SLOTS && !job_cap.pool;
    ScFigures figures = sc_cap_figures(cap, on_jobs ? MIN(need, 1) : need, cap->amount);
    figures.at_least = job_cap.measure == SC_JOB_CAP_HOSTS
                           ? plan->size.hosts.min < plan->size.hosts.max
                           : need_varies(plan->size, resource);
    ScReason *reason = sc_cap_compare(check->eval->arena, cap, figures, job_cap.pool != NULL);
    /* If the need comes from the hosts and not from the request alone, other hosts could lower it.
     */
    gboolean on_all_gpus = g_strcmp0(resource, SC_GPUS) == 0 && !job_cap.pool;
    double own_need = job_cap.measure != SC_JOB_CAP_SLOTS ? 0 : (double)plan->own_least_slots;
    own_need = on_all_gpus ? (double)plan->own_least_gpus : own_need;
    if (need > own_need && !check->build->candidates.open &&
        !((on_all_slots || on_all_gpus) && own_need > cap->amount)) {
        reason->grounds.kinds |= SC_HOST_KINDS;
        reason->grounds.needs_host_list = TRUE;
    }
    refuse_at_submission(check, cap, reason);
    double left = cap->amount - (cap->usage ? MAX(cap->usage->used, 0) : 0);
    if (cap->rule && (reason->effect != SC_FITS || left < (double)plan->size.slots.max))
        sc_reading(check->eval, cap->rule);
    add_bound(check, job_cap, reason);
    if (reason->effect == SC_FITS && on_all_slots && !on_jobs &&
        (!plan->tightest || cap->amount < plan->tightest->figures.have))
        plan->tightest = reason;
}

static gboolean cannot_matter(const Check *check, const ScJobCap *job_cap)
{
    return (job_cap->measure == SC_JOB_CAP_SLOTS &&
            job_cap->amount >= (double)check->plan->size.slots.max) ||
           (job_cap->pool ? job_cap->pool->count : check->problem.class_count) == 0;
}

/* A cap on all hosts that cannot matter may yet be shown as the tightest, or matter by its usage.
 */
static gboolean is_needless(const Check *check, const ScCap *cap, const ScJobCap *job_cap)
{
    gboolean is_unused = check->eval->input.may_wait && !(cap->rule && cap->usage);
    return (job_cap->pool || (is_unused && check->problem.class_count)) &&
           cannot_matter(check, job_cap);
}

static void check_job_caps(Check *check, ScList caps)
{
    ScArena *arena = check->eval->arena;
    ScJobCap *job_caps = SC_NEW_ARRAY(arena, ScJobCap, caps.length);
    ScList stated = {0};
    SC_EACH (const ScCap, cap, caps) {
        ScJobCap *job_cap = &job_caps[stated.length];
        if (sc_spend(check->eval, 1, 400) &&
            sc_cap_on_job(check->build, cap, cap->amount, job_cap) &&
            !is_needless(check, cap, job_cap))
            sc_list_add(arena, &stated, cap);
    }
    const double *least = sc_solve_least_of_each(arena, &check->problem, job_caps, stated.length);
    for (guint i = 0; i < stated.length; i++)
        check_job_cap(check, stated.items[i], job_caps[i], least[i]);
}

/* The caps (ScCap) of the first limits that were folded into `cap`; otherwise just `cap`. */
static ScList members_of(Check *check, const ScCap *cap)
{
    if (!cap->limit->folded.length)
        return sc_list_of(check->eval->arena, cap);
    if (!check->usable)
        check->usable = sc_usable_hosts(check->build);
    return sc_cap_members(check->eval->arena, check->usable, cap, MOST_NAMED);
}

static gboolean is_named(ScList parts, const ScReason *reason)
{
    SC_EACH (const ScStatement, part, parts) {
        if (g_strcmp0(part->name, reason->limit) == 0)
            return TRUE;
    }
    return FALSE;
}

/* The reason when each of the limits so far allows some placement, but no placement meets all. */
static void add_together(Check *check)
{
    ScArena *arena = check->eval->arena;
    ScList reasons = {0};
    SC_EACH (const ScCap, cap, check->host_caps) {
        ScList members = members_of(check, cap);
        SC_EACH (const ScCap, member, members)
            sc_list_add(arena, &reasons,
                        sc_cap_reason(arena, member, SC_NEVER, SC_SAY(arena, sc_say_text)));
    }
    SC_EACH (const Bound, bound, check->bounds)
        sc_list_add(arena, &reasons, bound->reason);
    ScStatement *statement = SC_SAY(arena, sc_say_limits_together);
    ScReason *together = sc_add_reason(check->eval, &check->plan->reasons, SC_NEVER,
                                       SC_CODE_LIMITS_TOGETHER, statement);
    together->grounds.kinds = SC_HOST_KINDS;
    together->grounds.needs_host_list = together->grounds.replaceable = TRUE;
    gboolean has_others = FALSE;
    SC_EACH (const ScReason, reason, reasons) {
        const char *sentence = reason->limit_location ? sc_say_named_at : sc_say_name;
        if (statement->parts.length < MOST_NAMED)
            sc_statements_add(
                arena, &statement->parts,
                SC_SAY(arena, sentence, .name = reason->limit, .location = reason->limit_location));
        else
            has_others |= !is_named(statement->parts, reason);
        sc_grounds_unite(arena, &together->grounds, &reason->grounds);
    }
    if (has_others)
        sc_list_add(arena, &statement->parts, SC_SAY(arena, sc_say_and_others));
}

/* Adds a reason if one limit by itself leaves the job no placement. */
static void blame_member(const Check *check, const ScCap *member)
{
    ScEvaluation *eval = check->eval;
    ScList alone = sc_list_of(eval->arena, member);
    /* It needs a problem in which its own hosts are a class. */
    const ScProblemBuild *build =
        sc_build_problem(eval, check->plan, sc_find_candidates(eval, check->plan, alone));
    if (!member->on_each_host) {
        check_job_caps(&(Check){build, eval, check->plan, .problem = build->problem}, alone);
        return;
    }
    ScProblem capped = sc_apply_host_caps(eval->arena, build, alone.items, 1, NULL);
    if (is_impossible(check, &capped))
        sc_list_add(eval->arena, &check->plan->reasons,
                    sc_explain_host_cap(build, member, &capped));
}

/* Adds a reason for each of `count` caps that by itself leaves the job no placement. If there is a
 * placement under all of them, none does. */
static void blame_host_caps(Check *check, void *const *caps, guint count)
{
    const ScCap *cap = *caps;
    if (sc_work_is_spent(check->eval->work))
        return;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScProblem capped = sc_apply_host_caps(scratch, check->build, caps, count, NULL);
    ScTruth fits = sc_solve_any(scratch, &capped, &(ScList){0});
    if (count > 1 && fits != SC_YES) {
        g_clear_pointer(&scratch, sc_arena_free);
        blame_host_caps(check, caps, count / 2);
        blame_host_caps(check, caps + count / 2, count - count / 2);
    } else if (fits == SC_NO && cap->limit->folded.length) {
        ScList members = members_of(check, cap);
        SC_EACH (const ScCap, member, members)
            blame_member(check, member);
    } else if (fits == SC_NO) {
        sc_list_add(check->eval->arena, &check->plan->reasons,
                    sc_explain_host_cap(check->build, cap, &capped));
    }
}

static void check_host_caps(Check *check, ScList caps)
{
    ScProblem capped = sc_apply_host_caps(check->eval->arena, check->build, caps.items, caps.length,
                                          &check->host_caps);
    if (!check->host_caps.length || !is_impossible(check, &capped)) {
        check->problem = capped;
        return;
    }
    guint before = check->plan->reasons.length;
    blame_host_caps(check, check->host_caps.items, check->host_caps.length);
    if (check->plan->reasons.length == before && !sc_work_is_spent(check->eval->work))
        add_together(check);
}

/* The hosts that bsub counts at submission: by ptile, term by term, in the smallest alternative. */
static gint64 hosts_at_submission(const ScResult *result)
{
    gint64 fewest = SC_OPEN;
    SC_EACH (const ScPlan, plan, result->plans) {
        gint64 hosts = 0;
        SC_EACH (const ScTermPlan, term, plan->terms) {
            ScLayout layout = sc_layout_of(term->simple->span, term->size.tasks);
            hosts += layout.kind == SC_TILED ? sc_layout_hosts(layout, term->size.tasks).min
                                             : MIN(term->size.tasks.min, 1);
        }
        fewest = MIN(fewest, hosts);
    }
    return fewest;
}

static void check_host_limit(Check *check, const ScQueueConfig *queue)
{
    ScArena *arena = check->eval->arena;
    ScJobCap job_cap = {SC_JOB_CAP_HOSTS, (double)queue->host_limit, NULL};
    gint64 declared = hosts_at_submission(check->eval->result);
    gboolean refused = declared > queue->host_limit;
    double need = refused ? (double)declared : sc_solve_least(&check->problem, &job_cap);
    if (isinf(need))
        return;
    ScReason *reason =
        sc_reason_new(arena, refused ? SC_REJECTED : SC_NEVER, SC_CODE_HOST_LIMIT,
                      SC_SAY(arena, sc_say_too_many_hosts, .queue = queue->name,
                             .figures = {SC_HOSTS, need, job_cap.amount, .at_least = !refused}));
    reason->limit = "HOSTLIMIT_PER_JOB";
    reason->limit_location = queue->host_limit_location;
    reason->grounds.kinds = SC_KIND(SC_REC_QUEUE) | (refused ? 0 : SC_HOST_KINDS);
    reason->grounds.needs_host_list = !refused;
    add_bound(check, job_cap, reason);
}

/* Gives the bounds to the solver. Of several on the same thing of all hosts, only the lowest is
 * kept.
 */
static void add_job_caps(Check *check)
{
    ScList kept = {0};
    Bound *on_all[SC_MOST_RESOURCES - SC_JOB_CAP_SLOTS] = {0}; /* by measure */
    SC_EACH (Bound, bound, check->bounds) {
        if (cannot_matter(check, &bound->job_cap))
            continue;
        Bound *other = NULL;
        Bound **known =
            bound->job_cap.pool ? &other : &on_all[bound->job_cap.measure - SC_JOB_CAP_SLOTS];
        if (!*known) {
            *known = bound;
            sc_list_add(check->eval->arena, &kept, bound);
        } else if (bound->job_cap.amount < (*known)->job_cap.amount) {
            **known = *bound;
        }
    }
    ScJobCap *job_caps = SC_NEW_ARRAY(check->eval->arena, ScJobCap, kept.length);
    for (guint i = 0; i < kept.length; i++)
        job_caps[i] = ((const Bound *)kept.items[i])->job_cap;
    check->bounds = kept;
    check->problem.job_caps = job_caps;
    check->problem.job_cap_count = kept.length;
}

static gboolean reserves(const ScPlan *plan, const char *resource)
{
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (sc_simple_uses(term->simple, resource))
            return TRUE;
    }
    return FALSE;
}

ScProblem sc_check_limits(const ScProblemBuild *build, ScPlan *plan, ScList caps)
{
    Check check = {build, build->eval, plan, .problem = build->problem};
    const ScQueueConfig *queue = build->eval->queue;
    ScList on_hosts = {0};
    ScList on_job = {0};
    SC_EACH (ScCap, cap, caps) {
        const char *resource = cap->limit->resource;
        if (!cap->on_each_host && resource && sc_capacity_named(resource) &&
            plan->size.hosts.max > 1 && reserves(plan, resource) &&
            !build->eval->context->foreign_rules &&
            sc_reading(build->eval, SC_RULE_LIMIT_SUMS_HOSTS))
            cap->on_each_host = TRUE;
        sc_list_add(build->eval->arena, cap->on_each_host ? &on_hosts : &on_job, cap);
    }
    check_host_caps(&check, on_hosts);
    check_job_caps(&check, on_job);
    if (queue && queue->host_limit_location)
        check_host_limit(&check, queue);
    ScList shared = sc_shared_bounds(build, &check.problem);
    SC_EACH (const ScSharedBound, bound, shared)
        add_bound(&check, bound->job_cap, bound->reason);
    add_job_caps(&check);
    if (!plan->reasons.length && check.bounds.length && is_impossible(&check, &check.problem))
        add_together(&check);
    return check.problem;
}
