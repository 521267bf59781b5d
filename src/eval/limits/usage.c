#include "eval/limits/usage.h"

#include "solver/solve.h"

#include <math.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, FRESH_FOR = 10 * MINUTE };

static const char *age_text(ScEvaluation *eval, gint64 stamp)
{
    gint64 age = eval->context->time - stamp;
    if (!stamp)
        return "of unknown age";
    if (age < MINUTE)
        return "under a minute old";
    return sc_printf(eval->arena, "%s old",
                     age < 2L * HOUR  ? sc_count_of(eval->arena, age / MINUTE, "minute")
                     : age < 2L * DAY ? sc_count_of(eval->arena, age / HOUR, "hour")
                                      : sc_count_of(eval->arena, age / DAY, "day"));
}

/* Slots in use change by the minute, so old figures would only mislead. */
gboolean sc_usage_is_fresh(ScEvaluation *eval, gint64 stamp, const char *what)
{
    if (eval->context->submitted || !stamp || eval->context->time - stamp <= FRESH_FOR)
        return TRUE;
    sc_pass_skip(eval,
                 sc_printf(eval->arena, "%s (the figures are %s)", what, age_text(eval, stamp)));
    return FALSE;
}

gboolean sc_caps_are_used(ScList caps)
{
    SC_EACH (const ScCap, cap, caps) {
        if (cap->usage)
            return TRUE;
    }
    return FALSE;
}

/* blimits does not name the unit of a size, but the share that is used needs none. */
static double used_of(const ScCap *cap)
{
    const ScUsage *usage = cap->usage;
    return usage->is_size && usage->amount > 0 ? cap->amount * usage->used / usage->amount
                                               : usage->used;
}

static const char *figure(ScEvaluation *eval, const ScCap *cap, double amount)
{
    return (cap->usage->is_size ? sc_memory_text : sc_number_text)(eval->arena, amount);
}

static const char *holders(ScEvaluation *eval, const ScCap *cap)
{
    const ScConsumer *users = &cap->limit->consumers[SC_BY_USER];
    if (cap->group)
        return sc_printf(eval->arena, "group %s holds", cap->group);
    if (users->each || (users->names.length == 1 &&
                        g_strcmp0(sc_list_first(users->names), eval->context->user.name) == 0))
        return "you hold";
    if (cap->limit->style == SC_STYLE_QJOB)
        return sc_printf(eval->arena, "the jobs of queue %s hold", eval->result->queue);
    return "other jobs hold";
}

/* "you hold 12 of 16 slots". */
static const char *held_text(ScEvaluation *eval, const ScCap *cap)
{
    const ScLimit *limit = cap->limit;
    const char *noun = limit->limited == SC_LIMITS_JOBS ? "job" : "slot";
    return sc_printf(eval->arena, "%s %s of %s", holders(eval, cap),
                     figure(eval, cap, used_of(cap)),
                     limit->resource ? sc_printf(eval->arena, "%s of %s",
                                                 figure(eval, cap, cap->amount), limit->resource)
                                     : sc_count_of(eval->arena, (gint64)cap->amount, noun));
}

static void note_age(ScEvaluation *eval, const ScCap *cap)
{
    sc_pass_assume(eval, sc_printf(eval->arena, "%s, as in %s, which is %s", held_text(eval, cap),
                                   cap->usage->location, age_text(eval, cap->usage->stamp)));
}

static void add_wait(ScEvaluation *eval, ScPlan *plan, const ScCap *cap, double need)
{
    double lacking = used_of(cap) + need - cap->amount;
    const char *when = lacking > 0
                           ? sc_printf(eval->arena, "%s %s freed", figure(eval, cap, lacking),
                                       lacking == 1 ? "is" : "are")
                           : "more are freed, as the rest allow no placement now";
    ScReason *reason =
        sc_cap_reason(eval, cap, SC_WAITS,
                      sc_printf(eval->arena, "%s; this needs %s; it can start when %s",
                                held_text(eval, cap), figure(eval, cap, need), when));
    reason->need = need;
    reason->have = cap->amount;
    reason->used = used_of(cap);
    sc_list_add(eval->arena, &plan->reasons, reason);
    note_age(eval, cap);
}

static void add_job_cap(ScArena *arena, ScProblem *problem, ScJobCap job_cap)
{
    ScJobCap *job_caps = SC_NEW_ARRAY(arena, ScJobCap, problem->job_cap_count + 1);
    guint count = 0;
    for (guint i = 0; i < problem->job_cap_count; i++) {
        const ScJobCap *old = &problem->job_caps[i];
        if (old->measure == job_cap.measure && old->pool == job_cap.pool)
            job_cap.amount = MIN(job_cap.amount, old->amount);
        else
            job_caps[count++] = *old;
    }
    job_caps[count++] = job_cap;
    problem->job_caps = job_caps;
    problem->job_cap_count = count;
}

static void apply_cap(const ScProblemBuild *build, ScPlan *plan, const ScCap *cap,
                      ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    const char *resource = cap->limit->resource;
    ScJobCap job_cap = {resource ? sc_board_resource(build, resource) : SC_JOB_CAP_SLOTS,
                        MAX(cap->amount - used_of(cap), 0),
                        sc_board_pool(build, cap->limit->hosts)};
    gboolean on_jobs = cap->limit->limited == SC_LIMITS_JOBS;
    if ((resource && job_cap.measure < 0) || (on_jobs && job_cap.amount >= 1) ||
        (!resource && !on_jobs && job_cap.amount >= (double)plan->size.slots.max))
        return;
    double need = sc_solve_least(problem, &job_cap);
    if (isinf(need))
        need = 0;
    if (!resource && !job_cap.pool)
        need = MAX(need, (double)plan->size.slots.min);
    ScProblem lowered = *problem;
    ScList shares = {0};
    add_job_cap(eval->arena, &lowered, job_cap);
    if (sc_exceeds(need, job_cap.amount) || sc_solve_any(eval->arena, &lowered, &shares) == SC_NO) {
        add_wait(eval, plan, cap, on_jobs ? 1 : need);
        return;
    }
    *problem = lowered;
    if (!resource)
        note_age(eval, cap);
}

void sc_apply_usage(const ScProblemBuild *build, ScPlan *plan, ScList caps, ScProblem *problem)
{
    SC_EACH (const ScCap, cap, caps) {
        if (!cap->usage ||
            !sc_usage_is_fresh(build->eval, cap->usage->stamp, "what is in use of the limits") ||
            cap->usage->used <= 0)
            continue;
        if (cap->on_each_host)
            sc_pass_skip(build->eval,
                         sc_printf(build->eval->arena, "what is in use of %s on each host",
                                   cap->limit->name));
        else
            apply_cap(build, plan, cap, problem);
    }
}
