/* Bounds that hold under all job caps at once. They can rule a job out where there are too many
 * caps for the exact search, as with a limit for each chassis. */
#include "solver/methods.h"

static guint pool_size(const ScProblem *problem, const ScJobCap *job_cap)
{
    return job_cap->pool ? job_cap->pool->count : problem->class_count;
}

static guint pool_class(const ScJobCap *job_cap, guint index)
{
    return job_cap->pool ? job_cap->pool->classes[index] : index;
}

/* Allows for rounding errors, as sc_exceeds does. */
static gint64 whole_slots(const ScJobCap *job_cap)
{
    return (gint64)(job_cap->amount + 0.01);
}

/* The most tasks of a term that one host can take, if it has all of the cap for itself. */
static gint64 tasks_under(const ScJobCap *job_cap, const ScProblemTerm *term, const ScTermFit *fit)
{
    if (job_cap->measure >= 0)
        return sc_tasks_within(term, job_cap->measure, job_cap->amount);
    if (job_cap->measure == SC_JOB_CAP_SLOTS && job_cap->amount < G_MAXINT32)
        return sc_charge_tasks_within(&fit->charge, whole_slots(job_cap));
    return job_cap->amount < 1 ? 0 : SC_OPEN;
}

ScProblem sc_with_hosts_under_caps(ScArena *arena, ScProblem problem)
{
    ScHostClass *classes = sc_copy_classes(arena, &problem);
    for (const ScJobCap *job_cap = problem.job_caps;
         job_cap < problem.job_caps + problem.job_cap_count; job_cap++) {
        sc_work_add(problem.work, pool_size(&problem, job_cap), 10 * (gint64)problem.term_count);
        for (guint i = 0; i < pool_size(&problem, job_cap) && !sc_work_is_spent(problem.work);
             i++) {
            ScTermFit *fits = classes[pool_class(job_cap, i)].fits;
            for (guint term = 0; term < problem.term_count; term++) {
                gint64 most =
                    fits[term].tasks ? tasks_under(job_cap, &problem.terms[term], &fits[term]) : 0;
                fits[term].tasks = MIN(fits[term].tasks, most);
            }
        }
    }
    return problem;
}

gint64 sc_tasks_under_caps(ScArena *arena, const ScProblem *problem, guint term)
{
    /* What each class can take, until a cap is counted in its place. */
    gint64 *left = SC_NEW_ARRAY(arena, gint64, problem->class_count);
    for (guint i = 0; i < problem->class_count; i++)
        left[i] = sc_multiply(problem->classes[i].count, problem->classes[i].fits[term].tasks);
    gint64 total = 0;
    for (const ScJobCap *job_cap = problem->job_caps;
         job_cap < problem->job_caps + problem->job_cap_count; job_cap++) {
        if (job_cap->measure != SC_JOB_CAP_SLOTS || job_cap->amount >= G_MAXINT32)
            continue;
        gint64 in_pool = 0;
        gint64 per_task = SC_OPEN;
        for (guint i = 0; i < pool_size(problem, job_cap); i++) {
            guint index = pool_class(job_cap, i);
            in_pool = sc_add(in_pool, left[index]);
            if (left[index])
                per_task = MIN(per_task, problem->classes[index].fits[term].charge.per_task);
        }
        gint64 allowed = whole_slots(job_cap) / per_task;
        if (allowed >= in_pool)
            continue;
        total = sc_add(total, allowed);
        for (guint i = 0; i < pool_size(problem, job_cap); i++)
            left[pool_class(job_cap, i)] = 0;
    }
    for (guint i = 0; i < problem->class_count; i++)
        total = sc_add(total, left[i]);
    return total;
}
