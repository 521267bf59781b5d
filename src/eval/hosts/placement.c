#include "eval/hosts/placement.h"

#include "eval/hosts/shortage.h"
#include "eval/hosts/hardware.h"
#include "eval/limits/check.h"
#include "eval/settings.h"
#include "eval/hosts/not_checked.h"
#include "eval/limits/usage.h"
#include "solver/solve.h"

#include <math.h>

/* cu[excl] may be charged all slots of as many units as the job could touch. */
static gint64 most_in_exclusive_units(const ScBoard *board, const ScCu *cu, gint64 units)
{
    ScPass *pass = board->pass;
    gint64 *slots = SC_NEW_ARRAY(pass->arena, gint64, pass->site->units.length + 1);
    gboolean *usable = SC_NEW_ARRAY(pass->arena, gboolean, pass->site->units.length + 1);
    SC_EACH (const ScCandidate, candidate, board->candidates.all) {
        guint unit = sc_candidate_unit(pass, candidate->shape, cu);
        slots[unit] =
            sc_add(slots[unit], sc_multiply(sc_host_mxj(pass, candidate->shape), candidate->count));
        usable[unit] |= candidate->stage[0] == SC_ELIGIBLE;
    }
    gint64 most = 0;
    for (gint64 taken = 0; taken < MIN(units, pass->site->units.length); taken++) {
        guint largest = 0;
        for (guint unit = 1; unit <= pass->site->units.length; unit++)
            largest = usable[unit] && (!largest || slots[unit] > slots[largest]) ? unit : largest;
        most = sc_add(most, largest ? slots[largest] : 0);
        usable[largest] = FALSE;
    }
    return most;
}

static void adopt_spread(const ScBoard *board, ScPlan *plan, const ScSpread *spread)
{
    ScPass *pass = board->pass;
    plan->placed = TRUE;
    plan->inexact = !spread->exact;
    plan->size = (ScSize){plan->size.tasks, spread->slots, spread->hosts, spread->memory};
    for (guint i = 0; i < plan->terms.length; i++) {
        ScTermPlan *term = plan->terms.items[i];
        term->size.slots = plan->terms.length > 1 ? spread->parts[i].slots : spread->slots;
        term->size.hosts = plan->terms.length > 1 ? spread->parts[i].hosts : spread->hosts;
        const ScCu *cu = term->simple->cu;
        if (cu && cu->exclusive && sc_rule_charges_allocation(pass)) {
            gint64 units =
                cu->max_units ? MIN(cu->max_units, spread->hosts.max) : spread->hosts.max;
            gint64 most =
                pass->site->units_unknown ? SC_OPEN : most_in_exclusive_units(board, cu, units);
            plan->size.slots.max = term->size.slots.max = MAX(most, plan->size.slots.max);
        }
    }
    if (plan->size.slots.max != SC_OPEN)
        plan->open_cause = NULL;
}

static void seat(const ScBoard *board, ScPlan *plan, const ScPuzzle *puzzle, ScList shares)
{
    ScPass *pass = board->pass;
    gint64 *taken = SC_NEW_ARRAY(pass->arena, gint64, puzzle->bin_count);
    SC_EACH (const ScShare, share, shares) {
        const ScCandidate *candidate = board->sources.items[share->bin];
        /* A picture would claim more than is known of such a host. */
        if (!candidate->hosts || !sc_shape_has_size(candidate->shape) ||
            sc_candidate_is_doubtful(pass, candidate)) {
            plan->seats = (ScList){0};
            return;
        }
        ScSeat entry = {pass->site->hosts[sc_candidate_host(candidate, taken[share->bin])].name,
                        share->count, 0,
                        sc_bin_charge(puzzle, &puzzle->bins[share->bin], share->tasks).min,
                        board->puzzle.bins[share->bin].slots};
        for (guint i = 0; i < puzzle->part_count; i++)
            entry.tasks += share->tasks[i];
        taken[share->bin] += share->count;
        ScSeat *twin = NULL;
        SC_EACH (ScSeat, known, plan->seats)
            twin = known->tasks == entry.tasks && known->slots == entry.slots &&
                           known->host_slots == entry.host_slots
                       ? known
                       : twin;
        if (twin)
            twin->hosts += entry.hosts;
        else
            sc_list_add(pass->arena, &plan->seats, SC_COPY(pass->arena, ScSeat, &entry));
    }
}

static gboolean can_start_at(const ScBoard *board, ScPuzzle puzzle, int minute, gboolean with_usage)
{
    ScList shares = {0};
    sc_board_restrict_to_now(board, &puzzle, minute, with_usage);
    return sc_solve_any(board->pass->arena, &puzzle, &shares) != SC_NO;
}

/* The wait until the hosts' dispatch windows let the job in; -1 if they are not what it waits for.
 */
static int wait_for_windows(const ScBoard *board, const ScPuzzle *idle)
{
    const int most_tries = 32;
    int minute = board->pass->minute;
    for (int wait = 0, tries = 0; wait < SC_WEEK_MINUTES && tries < most_tries; tries++) {
        int next = SC_WEEK_MINUTES;
        SC_EACH (const ScCandidate, candidate, board->sources) {
            const ScWeek *window = candidate->shape->window;
            int change =
                window ? sc_week_wait(window, minute + wait, !sc_week_has(window, minute + wait))
                       : -1;
            next = change > 0 ? MIN(next, change) : next;
        }
        wait += next;
        while (wait < SC_WEEK_MINUTES && !sc_queue_is_open(board->pass->queue, minute + wait))
            wait++;
        if (wait < SC_WEEK_MINUTES && can_start_at(board, *idle, minute + wait, FALSE))
            return wait;
    }
    return -1;
}

static ScReason *explain_wait(const ScBoard *board, const ScPuzzle *idle)
{
    ScPass *pass = board->pass;
    ScArena *arena = pass->arena;
    if (can_start_at(board, *idle, pass->minute, FALSE))
        return sc_reason_new(arena, SC_WAITS, "hosts-busy",
                             "the hosts that this job needs are in use");
    int wait = wait_for_windows(board, idle);
    if (wait > 0) {
        const char *until = sc_week_time_text(arena, pass->minute, wait);
        ScReason *reason =
            sc_reason_new(arena, SC_WAITS, "host-window",
                          "the hosts that this job needs start no jobs until %s", until);
        reason->limit = "DISPATCH_WINDOW";
        reason->until = until;
        return reason;
    }
    gint64 shut = 0;
    const char *example = "";
    SC_EACH (const ScCandidate, candidate, board->sources) {
        if (candidate->shape->state <= SC_HOST_BUSY &&
            sc_week_has(candidate->shape->window, pass->minute))
            continue;
        example = shut ? example : pass->site->hosts[candidate->host].name;
        shut += candidate->count;
    }
    return sc_reason_new(arena, SC_WAITS, "hosts-closed",
                         "this job needs %s%s, which %s down or closed",
                         shut > 1 ? "hosts such as " : "", example, shut > 1 ? "are" : "is");
}

static gboolean hosts_are_used(const ScBoard *board)
{
    SC_EACH (const ScCandidate, candidate, board->sources) {
        if (candidate->shape->used || candidate->shape->state == SC_HOST_BUSY)
            return TRUE;
    }
    return FALSE;
}

static void judge_now(const ScBoard *board, ScPlan *plan, ScList caps, const ScPuzzle *idle)
{
    ScPass *pass = board->pass;
    ScPuzzle now = *idle;
    ScList shares = {0};
    if (sc_caps_are_used(caps) && sc_solve_any(pass->arena, idle, &shares) != SC_NO)
        sc_apply_usage(board, plan, caps, &now);
    if (plan->reasons.length)
        return;
    gboolean fresh = hosts_are_used(board) &&
                     sc_usage_is_fresh(pass, pass->site->host_stamp, "what is in use of the hosts");
    gboolean restricted = sc_board_restrict_to_now(board, &now, pass->minute, fresh);
    ScTruth starts = sc_solve_any(pass->arena, &now, &shares);
    if (starts == SC_NO) {
        gboolean could_start = restricted && sc_solve_any(pass->arena, idle, &shares) != SC_NO;
        sc_list_add(pass->arena, &plan->reasons,
                    could_start ? explain_wait(board, idle) : sc_explain_hosts(board));
        return;
    }
    if (starts == SC_MAYBE && !board->candidates.open) {
        pass->unproved = TRUE;
        sc_pass_skip(
            pass, "whether all terms and limits hold in one placement; there are too many to try");
    }
    if (pass->verdict_only)
        return;
    seat(board, plan, &now, shares);
    plan->grant = sc_solve_most_slots(pass->arena, &now);
}

static void note_left_out(const ScBoard *board, const ScPlan *plan)
{
    SC_EACH (ScReason, reason, plan->reasons) {
        if (!reason->needs_host_list || !board->left_out)
            continue;
        reason->certain = FALSE;
        sc_pass_assume(board->pass,
                       sc_printf(board->pass->arena,
                                 "%s that %s down, and of unknown size, would not help",
                                 sc_count_of(board->pass->arena, board->left_out, "host"),
                                 board->left_out == 1 ? "is" : "are"));
    }
}

void sc_place_plan(ScPass *pass, ScPlan *plan, ScList caps)
{
    plan->own_least_slots = plan->size.slots.min;
    gboolean contradicts = FALSE;
    SC_EACH (const ScReason, reason, plan->reasons)
        contradicts |= reason->effect == SC_NEVER;
    const ScBoard *hosts = sc_board_new(pass, plan,
                                        contradicts ? sc_unknown_candidates(pass, plan)
                                                    : sc_find_candidates(pass, plan, caps));
    const ScBoard *board = hosts;
    /* Without the sizes, a lack of hosts shows at the end, when the job is to be seated. */
    gboolean measured = !hosts->candidates.open && (!pass->verdict_only || !hosts->sources.length);
    ScSpread spread =
        measured ? sc_solve_spread(pass->arena, &hosts->puzzle) : (ScSpread){.feasible = TRUE};
    if (!spread.feasible) {
        /* Its limits are still held against the least that the request alone needs. */
        if (!sc_reasons_have(pass->result->reasons, "queue-hosts"))
            sc_list_add(pass->arena, &plan->reasons, sc_explain_hosts(hosts));
        board = sc_board_new(pass, plan, sc_unknown_candidates(pass, plan));
    } else if (measured) {
        adopt_spread(hosts, plan, &spread);
    }
    ScPuzzle idle = sc_check_caps(board, plan, caps);
    note_left_out(hosts, plan);
    if (plan->reasons.length || !spread.feasible)
        return;
    sc_note_unknowns(board);
    judge_now(board, plan, caps, &idle);
}
