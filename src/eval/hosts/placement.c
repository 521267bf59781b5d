#include "eval/hosts/placement.h"

#include "eval/hosts/hardware.h"
#include "eval/hosts/not_checked.h"
#include "eval/hosts/shortage.h"
#include "eval/limits/check.h"
#include "eval/limits/usage.h"
#include "eval/settings.h"
#include "solver/solve.h"

#include <math.h>

/* cu[excl] may be charged all slots of as many units as the job could touch. */
static gint64 most_in_exclusive_units(const ScProblemBuild *build, const ScCu *cu, gint64 units)
{
    ScEvaluation *eval = build->eval;
    gint64 *slots = SC_NEW_ARRAY(eval->arena, gint64, eval->state->compute_units.length + 1);
    gboolean *usable = SC_NEW_ARRAY(eval->arena, gboolean, eval->state->compute_units.length + 1);
    SC_EACH (const ScCandidate, candidate, build->candidates.all) {
        guint unit = sc_candidate_unit(eval, candidate->spec, cu);
        slots[unit] =
            sc_add(slots[unit], sc_multiply(sc_host_mxj(eval, candidate->spec), candidate->count));
        usable[unit] |= candidate->stage[0] == SC_ELIGIBLE;
    }
    gint64 most = 0;
    for (gint64 taken = 0; taken < MIN(units, eval->state->compute_units.length); taken++) {
        guint largest = 0;
        for (guint unit = 1; unit <= eval->state->compute_units.length; unit++)
            largest = usable[unit] && (!largest || slots[unit] > slots[largest]) ? unit : largest;
        most = sc_add(most, largest ? slots[largest] : 0);
        usable[largest] = FALSE;
    }
    return most;
}

static void adopt_spread(const ScProblemBuild *build, ScPlan *plan, const ScSpread *spread)
{
    ScEvaluation *eval = build->eval;
    plan->placed = TRUE;
    plan->inexact = !spread->exact;
    plan->size = (ScSize){plan->size.tasks, spread->slots, spread->hosts, spread->memory};
    for (guint i = 0; i < plan->terms.length; i++) {
        ScTermPlan *term = plan->terms.items[i];
        term->size.slots = plan->terms.length > 1 ? spread->terms[i].slots : spread->slots;
        term->size.hosts = plan->terms.length > 1 ? spread->terms[i].hosts : spread->hosts;
        const ScCu *cu = term->simple->cu;
        if (cu && cu->exclusive && sc_rule_charges_allocation(eval)) {
            gint64 units = cu->max_compute_units ? MIN(cu->max_compute_units, spread->hosts.max)
                                                 : spread->hosts.max;
            gint64 most = eval->state->compute_units_unknown
                              ? SC_OPEN
                              : most_in_exclusive_units(build, cu, units);
            plan->size.slots.max = term->size.slots.max = MAX(most, plan->size.slots.max);
        }
    }
    if (plan->size.slots.max != SC_OPEN)
        plan->open_cause = NULL;
}

static void seat(const ScProblemBuild *build, ScPlan *plan, const ScProblem *problem, ScList shares)
{
    ScEvaluation *eval = build->eval;
    gint64 *taken = SC_NEW_ARRAY(eval->arena, gint64, problem->class_count);
    SC_EACH (const ScShare, share, shares) {
        const ScCandidate *candidate = build->sources.items[share->host_class];
        /* A picture would claim more than is known of such a host. */
        if (!candidate->hosts || !sc_host_spec_has_size(candidate->spec) ||
            sc_candidate_is_doubtful(eval, candidate)) {
            plan->placement = (ScList){0};
            return;
        }
        ScHostAllocation entry = {
            eval->state->hosts[sc_candidate_host(candidate, taken[share->host_class])].name,
            share->count, 0,
            sc_class_charge(problem, &problem->classes[share->host_class], share->tasks).min,
            build->problem.classes[share->host_class].slots};
        for (guint i = 0; i < problem->term_count; i++)
            entry.tasks += share->tasks[i];
        taken[share->host_class] += share->count;
        ScHostAllocation *twin = NULL;
        SC_EACH (ScHostAllocation, known, plan->placement)
            twin = known->tasks == entry.tasks && known->slots == entry.slots &&
                           known->host_slots == entry.host_slots
                       ? known
                       : twin;
        if (twin)
            twin->hosts += entry.hosts;
        else
            sc_list_add(eval->arena, &plan->placement,
                        SC_COPY(eval->arena, ScHostAllocation, &entry));
    }
}

static gboolean can_start_at(const ScProblemBuild *build, ScProblem problem, int minute,
                             gboolean with_usage)
{
    ScList shares = {0};
    sc_board_restrict_to_now(build, &problem, minute, with_usage);
    return sc_solve_any(build->eval->arena, &problem, &shares) != SC_NO;
}

/* The wait until the hosts' dispatch windows let the job in; -1 if they are not what it waits for.
 */
static int wait_for_windows(const ScProblemBuild *build, const ScProblem *idle)
{
    const int most_tries = 32;
    int minute = build->eval->minute;
    for (int wait = 0, tries = 0; wait < SC_WEEK_MINUTES && tries < most_tries; tries++) {
        int next = SC_WEEK_MINUTES;
        SC_EACH (const ScCandidate, candidate, build->sources) {
            const ScWeek *window = candidate->spec->window;
            int change =
                window ? sc_week_wait(window, minute + wait, !sc_week_has(window, minute + wait))
                       : -1;
            next = change > 0 ? MIN(next, change) : next;
        }
        wait += next;
        while (wait < SC_WEEK_MINUTES && !sc_queue_is_open(build->eval->queue, minute + wait))
            wait++;
        if (wait < SC_WEEK_MINUTES && can_start_at(build, *idle, minute + wait, FALSE))
            return wait;
    }
    return -1;
}

static ScReason *explain_wait(const ScProblemBuild *build, const ScProblem *idle)
{
    ScEvaluation *eval = build->eval;
    ScArena *arena = eval->arena;
    if (can_start_at(build, *idle, eval->minute, FALSE))
        return sc_reason_new(arena, SC_WAITS, SC_CODE_HOSTS_BUSY,
                             "the hosts that this job needs are in use");
    int wait = wait_for_windows(build, idle);
    if (wait > 0) {
        const char *until = sc_week_time_text(arena, eval->minute, wait);
        ScReason *reason =
            sc_reason_new(arena, SC_WAITS, SC_CODE_HOST_WINDOW,
                          "the hosts that this job needs start no jobs until %s", until);
        reason->limit = "DISPATCH_WINDOW";
        reason->until = until;
        return reason;
    }
    gint64 shut = 0;
    const char *example = "";
    SC_EACH (const ScCandidate, candidate, build->sources) {
        if (candidate->spec->state <= SC_HOST_BUSY &&
            sc_week_has(candidate->spec->window, eval->minute))
            continue;
        example = shut ? example : eval->state->hosts[candidate->host].name;
        shut += candidate->count;
    }
    return sc_reason_new(arena, SC_WAITS, SC_CODE_HOSTS_CLOSED,
                         "this job needs %s%s, which %s down or closed",
                         shut > 1 ? "hosts such as " : "", example, shut > 1 ? "are" : "is");
}

static gboolean hosts_are_used(const ScProblemBuild *build)
{
    SC_EACH (const ScCandidate, candidate, build->sources) {
        if (candidate->spec->used || candidate->spec->state == SC_HOST_BUSY)
            return TRUE;
    }
    return FALSE;
}

static void judge_now(const ScProblemBuild *build, ScPlan *plan, ScList caps, const ScProblem *idle)
{
    ScEvaluation *eval = build->eval;
    ScProblem now = *idle;
    ScList shares = {0};
    if (sc_caps_are_used(caps) && sc_solve_any(eval->arena, idle, &shares) != SC_NO)
        sc_apply_usage(build, plan, caps, &now);
    if (plan->reasons.length)
        return;
    gboolean fresh = hosts_are_used(build) && sc_usage_is_fresh(eval, eval->state->host_stamp,
                                                                "what is in use of the hosts");
    gboolean restricted = sc_board_restrict_to_now(build, &now, eval->minute, fresh);
    ScTruth starts = sc_solve_any(eval->arena, &now, &shares);
    if (starts == SC_NO) {
        gboolean could_start = restricted && sc_solve_any(eval->arena, idle, &shares) != SC_NO;
        sc_list_add(eval->arena, &plan->reasons,
                    could_start ? explain_wait(build, idle) : sc_explain_hosts(build));
        return;
    }
    if (starts == SC_MAYBE && !build->candidates.open) {
        eval->unproved = TRUE;
        sc_pass_skip(
            eval, "whether all terms and limits hold in one placement; there are too many to try");
    }
    if (eval->verdict_only)
        return;
    seat(build, plan, &now, shares);
    plan->grant = sc_solve_most_slots(eval->arena, &now);
}

static void note_left_out(const ScProblemBuild *build, const ScPlan *plan)
{
    SC_EACH (ScReason, reason, plan->reasons) {
        if (!reason->needs_host_list || !build->left_out)
            continue;
        reason->certain = FALSE;
        sc_pass_assume(build->eval,
                       sc_printf(build->eval->arena,
                                 "%s that %s down, and of unknown size, would not help",
                                 sc_count_of(build->eval->arena, build->left_out, "host"),
                                 build->left_out == 1 ? "is" : "are"));
    }
}

void sc_place_plan(ScEvaluation *eval, ScPlan *plan, ScList caps)
{
    plan->own_least_slots = plan->size.slots.min;
    gboolean contradicts = FALSE;
    SC_EACH (const ScReason, reason, plan->reasons)
        contradicts |= reason->effect == SC_NEVER;
    const ScProblemBuild *hosts = sc_board_new(eval, plan,
                                               contradicts ? sc_unknown_candidates(eval, plan)
                                                           : sc_find_candidates(eval, plan, caps));
    const ScProblemBuild *build = hosts;
    /* Without the sizes, a lack of hosts shows at the end, when the job is to be seated. */
    gboolean measured = !hosts->candidates.open && (!eval->verdict_only || !hosts->sources.length);
    ScSpread spread =
        measured ? sc_solve_spread(eval->arena, &hosts->problem) : (ScSpread){.feasible = TRUE};
    if (!spread.feasible) {
        /* Its limits are still held against the least that the request alone needs. */
        if (!sc_reasons_have(eval->result->reasons, SC_CODE_QUEUE_HOSTS))
            sc_list_add(eval->arena, &plan->reasons, sc_explain_hosts(hosts));
        build = sc_board_new(eval, plan, sc_unknown_candidates(eval, plan));
    } else if (measured) {
        adopt_spread(hosts, plan, &spread);
    }
    ScProblem idle = sc_check_caps(build, plan, caps);
    note_left_out(hosts, plan);
    if (plan->reasons.length || !spread.feasible)
        return;
    sc_note_unknowns(build);
    judge_now(build, plan, caps, &idle);
}
