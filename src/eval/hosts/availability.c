#include "eval/hosts/availability.h"

#include "eval/hosts/free_slots.h"
#include "eval/hosts/gpu_room.h"
#include "solver/bounds.h"
#include "solver/solve.h"

#include <math.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, FRESH_FOR = 10 * MINUTE };

const ScStatement *sc_usage_age(ScEvaluation *eval, gint64 output_time)
{
    static const struct {
        gint64 from, seconds;
        const char *unit;
    } units[] = {{2L * DAY, DAY, "day"}, {2L * HOUR, HOUR, "hour"}, {MINUTE, MINUTE, "minute"}};
    gint64 age = eval->context->time - output_time;
    if (sc_time_is_future(output_time, eval->context->time))
        return SC_SAY(eval->arena, sc_say_age_in_future);
    for (gsize i = 0; output_time && i < G_N_ELEMENTS(units); i++) {
        if (age >= units[i].from)
            return SC_SAY(eval->arena, sc_say_age, .count = age / units[i].seconds,
                          .kind = units[i].unit);
    }
    return SC_SAY(eval->arena, output_time ? sc_say_age_under_a_minute : sc_say_age_unknown);
}

/* The slots in use change every minute, so old figures would only mislead. */
gboolean sc_usage_is_fresh(ScEvaluation *eval, gint64 output_time, const char *sentence)
{
    gint64 now = eval->context->time;
    if (eval->context->submitted || !output_time ||
        (now - output_time <= FRESH_FOR && !sc_time_is_future(output_time, now)))
        return TRUE;
    SC_NOT_CHECKED(eval, sentence, .part = sc_usage_age(eval, output_time));
    return FALSE;
}

static gboolean starts_jobs(const ScHostSpec *spec, int minute)
{
    return spec->state <= SC_HOST_BUSY && sc_week_has(spec->window, minute);
}

/* Takes the hosts that start no jobs at `minute` out of `problem`. FALSE if there are none. */
static gboolean keep_open_hosts(const ScProblemBuild *build, ScProblem *problem, int minute)
{
    ScHostClass *classes = NULL;
    for (guint i = 0; i < problem->class_count; i++) {
        const ScCandidate *candidate = build->usable.items[i];
        if (starts_jobs(candidate->spec, minute) || problem->classes[i].slots <= 0)
            continue;
        classes = classes ? classes : sc_copy_classes(build->eval->arena, problem);
        classes[i].slots = 0;
        sc_refit_class(problem, &classes[i], NULL);
    }
    return classes != NULL;
}

static gboolean keep_free_gpus(const ScProblemBuild *build, ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    ScProblem left = *problem;
    if (!sc_keep_gpus(build, &left, SC_GPUS_FREE) ||
        !sc_usage_is_fresh(eval, eval->state->gpu_usage_time, sc_say_skip_old_gpu_usage))
        return FALSE;
    *problem = left;
    return TRUE;
}

void sc_keep_surely_free_gpus(const ScProblemBuild *build, ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    ScProblem possible = *problem;
    sc_keep_gpus(build, &possible, SC_GPUS_FREE);
    ScProblem sure = possible;
    if (!sc_keep_gpus(build, &sure, SC_GPUS_SURELY_FREE) ||
        !sc_usage_is_fresh(eval, eval->state->gpu_usage_time, sc_say_skip_old_gpu_usage))
        return;
    if (sc_solve_any(eval->arena, &sure, &(ScList){0}) != SC_NO) {
        *problem = sure;
    } else {
        SC_NOT_CHECKED(eval, sc_say_skip_gpu_sharing);
        sc_statements_add(eval->arena, &eval->caveats,
                          SC_SAY(eval->arena, sc_say_caveat_gpu_sharing));
    }
}

/* Even if the job may wait, free slots matter to what is said of its GPUs, and to whether the
 * solver can decide. It always can if its bounds are exact and there is at most one cap. */
static gboolean free_slots_matter(const ScProblemBuild *build, const ScProblem *problem)
{
    const ScInput *input = &build->eval->input;
    if (!input->may_wait || input->verdict_only)
        return !input->may_wait;
    SC_EACH (const ScCandidate, candidate, build->usable) {
        if (build->has_gpus && candidate->spec->gpus)
            return TRUE;
    }
    return problem->term_count > 1 || problem->job_cap_count > 1 ||
           (problem->terms->tasks.max > 1 && !sc_bound_term(problem, 0).exact);
}

gboolean sc_keep_available_hosts(ScProblemBuild *build, ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    gboolean lowered = keep_free_gpus(build, problem);
    lowered |= keep_open_hosts(build, problem, eval->minute);
    if (sc_has_slots_in_use(build) &&
        sc_usage_is_fresh(eval, eval->state->host_usage_time, sc_say_skip_old_host_usage) &&
        free_slots_matter(build, problem))
        lowered |= sc_keep_free_slots(build, problem);
    return lowered;
}

/* Whether the job could start at `minute` if no other jobs were running. */
static gboolean can_start_at(const ScProblemBuild *build, ScProblem problem, int minute)
{
    keep_open_hosts(build, &problem, minute);
    return sc_solve_any(build->eval->arena, &problem, &(ScList){0}) != SC_NO;
}

/* The minutes until the hosts' dispatch windows let the job start; -1 if they are not the cause. */
static int wait_for_windows(const ScProblemBuild *build, const ScProblem *idle)
{
    const int most_tries = 32;
    int minute = build->eval->minute;
    for (int wait = 0, tries = 0; wait < SC_WEEK_MINUTES && tries < most_tries; tries++) {
        int next = SC_WEEK_MINUTES;
        SC_EACH (const ScCandidate, candidate, build->usable) {
            const ScWeek *window = candidate->spec->window;
            int change =
                window ? sc_week_wait(window, minute + wait, !sc_week_has(window, minute + wait))
                       : -1;
            next = change > 0 ? MIN(next, change) : next;
        }
        wait += next;
        while (wait < SC_WEEK_MINUTES && !sc_queue_is_open(build->eval->queue, minute + wait))
            wait++;
        if (wait < SC_WEEK_MINUTES && can_start_at(build, *idle, minute + wait))
            return wait;
    }
    return -1;
}

/* `left` is the problem on the GPUs that are free. */
static ScReason *wait_for_gpus(const ScProblemBuild *build, const ScProblem *left)
{
    ScEvaluation *eval = build->eval;
    ScArena *arena = eval->arena;
    double all = 0;
    double most = 0;
    for (guint i = 0; i < left->class_count; i++) {
        const ScCandidate *candidate = build->usable.items[i];
        double room = left->classes[i].room[SC_GPU_RESOURCE];
        room = starts_jobs(candidate->spec, eval->minute) ? room : 0;
        all += room * (double)left->classes[i].count;
        most = MAX(most, room);
    }
    const ScStatement *figures = SC_SAY(
        arena, sc_say_gpus_free, .count = build->plan->size.gpus.min, .amount = all,
        .part = most < all ? SC_SAY(arena, sc_say_gpus_free_on_one_host, .amount = most) : NULL);
    ScReason *reason =
        sc_reason_new(arena, SC_WAITS, SC_CODE_HOSTS_BUSY,
                      SC_SAY(arena, sc_say_gpus_busy, .part = isfinite(all) ? figures : NULL));
    if (!eval->state->gpu_usage_time)
        sc_reason_doubt(
            arena, reason,
            SC_SAY(arena, sc_say_assume_gpus_still_busy, .part = sc_usage_age(eval, 0)));
    return reason;
}

static ScReason *find_wait(const ScProblemBuild *build, const ScProblem *idle)
{
    ScEvaluation *eval = build->eval;
    ScArena *arena = eval->arena;
    if (can_start_at(build, *idle, eval->minute)) {
        ScProblem left = *idle;
        if (keep_free_gpus(build, &left) && !can_start_at(build, left, eval->minute))
            return wait_for_gpus(build, &left);
        return sc_reason_new(arena, SC_WAITS, SC_CODE_HOSTS_BUSY, SC_SAY(arena, sc_say_hosts_busy));
    }
    int wait = wait_for_windows(build, idle);
    if (wait > 0) {
        const char *until = sc_week_time_text(arena, eval->minute, wait);
        ScReason *reason = sc_reason_new(arena, SC_WAITS, SC_CODE_HOST_WINDOW,
                                         SC_SAY(arena, sc_say_host_window_closed, .text = until));
        reason->limit = "DISPATCH_WINDOW";
        reason->until = until;
        return reason;
    }
    gint64 closed = 0;
    const char *example = NULL;
    SC_EACH (const ScCandidate, candidate, build->usable) {
        if (starts_jobs(candidate->spec, eval->minute))
            continue;
        example = example ? example : eval->state->hosts[candidate->host].name;
        closed += candidate->count;
    }
    return sc_reason_new(
        arena, SC_WAITS, SC_CODE_HOSTS_CLOSED,
        SC_SAY(arena, closed > 1 ? sc_say_hosts_closed : sc_say_host_closed, .name = example));
}

ScReason *sc_explain_host_wait(const ScProblemBuild *build, const ScProblem *idle)
{
    ScReason *reason = find_wait(build, idle);
    if (reason->code != SC_CODE_HOST_WINDOW)
        reason->grounds.kinds |= SC_KIND(SC_REC_HOST_STATE) | SC_KIND(SC_REC_HOST_DOWN);
    return reason;
}
