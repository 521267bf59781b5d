#include "eval/limits/limits.h"

#include "eval/hosts/availability.h"
#include "eval/limits/cap.h"
#include "solver/solve.h"

static ScFigures usage_figures(const ScCap *cap, double need)
{
    const ScUsage *usage = cap->usage;
    ScFigures figures = sc_cap_figures(cap, need, cap->amount);
    /* blimits does not name the unit of a size, but the fraction that is used needs no unit. */
    figures.used = usage->is_size && usage->amount > 0 ? cap->amount * usage->used / usage->amount
                                                       : usage->used;
    return figures;
}

static void assume_usage(ScEvaluation *eval, const ScCap *cap)
{
    sc_result_assume(eval->result,
                     SC_SAY(eval->arena, sc_say_assume_usage, .cap = cap,
                            .figures = usage_figures(cap, 0), .location = cap->usage->location,
                            .part = sc_usage_age(eval, cap->usage->output_time)));
}

static void add_wait(ScEvaluation *eval, ScPlan *plan, const ScCap *cap, double need)
{
    ScArena *arena = eval->arena;
    ScFigures figures = usage_figures(cap, need);
    double lacking = figures.used + need - cap->amount;
    const char *sentence = lacking > 0 ? sc_say_amount_freed : sc_say_more_freed;
    const ScStatement *when = SC_SAY(arena, sentence, .figures = sc_cap_figures(cap, lacking, 0),
                                     .count = lacking == 1 ? 1 : 2 /* singular or plural */);
    sc_list_add(
        arena, &plan->reasons,
        sc_cap_reason(arena, cap, SC_WAITS,
                      SC_SAY(arena, sc_say_waits_for_amount, .figures = figures, .part = when)));
    assume_usage(eval, cap);
}

/* Whether the figure in a row of blimits may be that of another member of a group. */
static gboolean may_be_of_another(const ScCap *cap)
{
    for (ScConsumerKind kind = 0; cap->limit->from_blimits && kind < SC_CONSUMERS; kind++) {
        const char *shown = cap->usage->consumers[kind];
        if (shown && g_strcmp0(shown, cap->names[kind]) != 0)
            return TRUE;
    }
    return FALSE;
}

static void apply_cap(const ScProblemBuild *build, ScPlan *plan, const ScCap *cap,
                      ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    double left = MAX(cap->amount - usage_figures(cap, 0).used, 0);
    gboolean on_jobs = cap->limit->limited == SC_LIMITS_JOBS;
    gboolean on_gpus = g_strcmp0(cap->limit->resource, SC_GPUS) == 0;
    /* The job's size shows the most that it can take of slots and GPUs. */
    gboolean in_size = on_gpus || !cap->limit->resource;
    ScRange taken = on_gpus ? plan->size.gpus : plan->size.slots;
    ScJobCap job_cap;
    if (!sc_cap_on_job(build, cap, left, &job_cap) ||
        (in_size && !on_jobs && left >= (double)taken.max))
        return;
    double need = sc_least_taken(build, problem, &job_cap);
    ScProblem lowered = sc_with_job_cap(eval->arena, *problem, job_cap);
    if (sc_exceeds(need, left) || sc_solve_any(eval->arena, &lowered, &(ScList){0}) == SC_NO) {
        add_wait(eval, plan, cap, on_jobs ? 1 : need);
        return;
    }
    *problem = lowered;
    if (in_size)
        assume_usage(eval, cap);
}

void sc_apply_usage(const ScProblemBuild *build, ScPlan *plan, ScList caps, ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    ScList known = {0};
    SC_EACH (const ScCap, cap, caps) {
        if (cap->usage)
            sc_list_add(eval->arena, &known, cap);
    }
    /* A job that has no placement even on an idle cluster is not waiting for other jobs. */
    if (!known.length || sc_solve_any(eval->arena, problem, &(ScList){0}) == SC_NO)
        return;
    SC_EACH (const ScCap, cap, known) {
        if (!sc_usage_is_fresh(eval, cap->usage->output_time, sc_say_skip_old_limit_usage) ||
            cap->usage->used <= 0)
            continue;
        if (cap->on_each_host)
            SC_NOT_CHECKED(eval, sc_say_skip_usage_on_hosts, .name = cap->limit->name);
        else if (!may_be_of_another(cap) || !sc_reading(eval, SC_RULE_BLIMITS_MEMBERS))
            apply_cap(build, plan, cap, problem);
    }
}
