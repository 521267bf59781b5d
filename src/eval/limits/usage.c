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

/* Whether the job's size shows the most that it can take of the cap, as for slots and GPUs. */
static gboolean is_in_size(const ScCap *cap)
{
    return !cap->limit->resource || g_str_equal(cap->limit->resource, SC_GPUS);
}

/* States what is left of a cap for the solver. FALSE if that cannot matter. */
static gboolean state_left(const ScProblemBuild *build, const ScCap *cap, ScJobCap *job_cap)
{
    double left = MAX(cap->amount - usage_figures(cap, 0).used, 0);
    ScRange taken = cap->limit->resource ? build->plan->size.gpus : build->plan->size.slots;
    if (is_in_size(cap) && cap->limit->limited != SC_LIMITS_JOBS && left >= (double)taken.max)
        return FALSE;
    return sc_cap_on_job(build, cap, left, job_cap);
}

typedef struct {
    const ScProblemBuild *build;
    ScPlan *plan;
    ScProblem *problem;
    ScList caps;        /* ScCap */
    ScJobCap *job_caps; /* what is left of each */
} Usage;

/* Lowers the problem to `count` caps from the one at `first`, unless that leaves no placement. */
static gboolean try_caps(const Usage *usage, guint first, guint count)
{
    ScEvaluation *eval = usage->build->eval;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScProblem lowered = sc_with_job_caps(scratch, *usage->problem, usage->job_caps + first, count);
    if (sc_solve_any(scratch, &lowered, &(ScList){0}) == SC_NO)
        return FALSE;
    lowered.job_caps =
        sc_arena_copy(eval->arena, lowered.job_caps, lowered.job_cap_count * sizeof(ScJobCap));
    *usage->problem = lowered;
    for (guint i = first; i < first + count; i++) {
        if (is_in_size(usage->caps.items[i]))
            assume_usage(eval, usage->caps.items[i]);
    }
    return TRUE;
}

static void apply_cap(const Usage *usage, guint index)
{
    const ScCap *cap = usage->caps.items[index];
    const ScJobCap *job_cap = &usage->job_caps[index];
    double need = sc_least_taken(usage->build, job_cap, sc_solve_least(usage->problem, job_cap));
    if (sc_exceeds(need, job_cap->amount) || !try_caps(usage, index, 1))
        add_wait(usage->build->eval, usage->plan, cap,
                 cap->limit->limited == SC_LIMITS_JOBS ? 1 : need);
}

/* Applies the caps one after the other. Once there are too many for the exact search,
 * those on some of the hosts can be tried together. */
static void apply_caps(const Usage *usage, guint first, guint count)
{
    if (!sc_spend(usage->build->eval, count, usage->build->eval->result->assumptions.length / 4))
        return;
    gboolean together = usage->problem->job_cap_count > SC_MOST_JOINT_CAPS;
    for (guint i = first; together && i < first + count; i++)
        together = usage->job_caps[i].pool != NULL;
    if (count == 1) {
        apply_cap(usage, first);
    } else if (count && !(together && try_caps(usage, first, count))) {
        apply_caps(usage, first, count / 2);
        apply_caps(usage, first + count / 2, count - count / 2);
    }
}

void sc_apply_usage(const ScProblemBuild *build, ScPlan *plan, ScList caps, ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    ScList known = {0};
    SC_EACH (const ScCap, cap, caps) {
        if (cap->usage)
            sc_list_add(eval->arena, &known, cap);
    }
    Usage usage = {build, plan, problem,
                   .job_caps = SC_NEW_ARRAY(eval->arena, ScJobCap, known.length)};
    /* A job that has no placement even on an idle cluster is not waiting for other jobs. */
    if (!known.length || sc_solve_any(eval->arena, problem, &(ScList){0}) == SC_NO)
        return;
    SC_EACH (const ScCap, cap, known) {
        if (!sc_usage_is_fresh(eval, cap->usage->output_time, sc_say_skip_old_limit_usage) ||
            cap->usage->used <= 0)
            continue;
        if (cap->on_each_host)
            SC_NOT_CHECKED(eval, sc_say_skip_usage_on_hosts, .name = cap->limit->name);
        else if ((!may_be_of_another(cap) || !sc_reading(eval, SC_RULE_BLIMITS_MEMBERS)) &&
                 state_left(build, cap, &usage.job_caps[usage.caps.length]))
            sc_list_add(eval->arena, &usage.caps, cap);
    }
    apply_caps(&usage, 0, usage.caps.length);
}
