#include "eval/placement.h"

#include "eval/hosts/availability.h"
#include "eval/hosts/explain.h"
#include "eval/hosts/first_host.h"
#include "eval/hosts/gpu_room.h"
#include "eval/hosts/hardware.h"
#include "eval/hosts/partitions.h"
#include "eval/hosts/pools.h"
#include "eval/hosts/remote.h"
#include "eval/hosts/shared_resources.h"
#include "eval/limits/limits.h"
#include "eval/settings.h"
#include "eval/size/gpus.h"
#include "solver/solve.h"

#include <math.h>

/* cu[excl] may be charged every slot of its compute units. This gives the slots of the `count`
 * largest that the job could use. */
static gint64 slots_of_compute_units(const ScProblemBuild *build, const ScCu *cu, gint64 count)
{
    ScEvaluation *eval = build->eval;
    guint units = eval->state->compute_units.length;
    if (eval->state->compute_units_unknown)
        return SC_OPEN;
    gint64 *slots = SC_NEW_ARRAY(eval->arena, gint64, units + 1);
    gboolean *usable = SC_NEW_ARRAY(eval->arena, gboolean, units + 1);
    SC_EACH (const ScCandidate, candidate, build->candidates.all) {
        guint unit = sc_host_compute_unit(eval, candidate->spec, cu);
        slots[unit] =
            sc_add(slots[unit], sc_multiply(sc_host_mxj(eval, candidate->spec), candidate->count));
        usable[unit] |= candidate->stage[0] == SC_ELIGIBLE;
    }
    gint64 most = 0;
    for (gint64 taken = 0; taken < MIN(count, units) && sc_spend(eval, units, 2); taken++) {
        guint largest = 0;
        for (guint unit = 1; unit <= units; unit++)
            largest = usable[unit] && (!largest || slots[unit] > slots[largest]) ? unit : largest;
        most = sc_add(most, largest ? slots[largest] : 0);
        usable[largest] = FALSE;
    }
    return most;
}

static ScRange whole_gpus(ScInterval amount)
{
    const double most = 9e18;
    return (ScRange){amount.min < most ? (gint64)ceil(amount.min) : SC_OVERFLOW,
                     amount.max < most ? (gint64)ceil(amount.max) : SC_OVERFLOW};
}

/* Replaces the size that the request alone gives with the size on the cluster's hosts. */
static void set_size(const ScProblemBuild *build, ScPlan *plan, const ScPlacementRanges *ranges)
{
    plan->placed = TRUE;
    plan->inexact = !ranges->exact;
    plan->size = (ScSize){plan->size.tasks, ranges->slots, ranges->hosts, ranges->amounts[0],
                          plan->size.gpus};
    ScRange gpus = {0, 0};
    for (guint i = 0; i < plan->terms.length; i++) {
        ScTermPlan *term = plan->terms.items[i];
        term->size.slots = plan->terms.length > 1 ? ranges->terms[i].slots : ranges->slots;
        term->size.hosts = plan->terms.length > 1 ? ranges->terms[i].hosts : ranges->hosts;
        sc_count_gpus(build->eval, term);
        gpus = sc_range_add(gpus, term->size.gpus);
        const ScCu *cu = term->simple->cu;
        if (cu && cu->exclusive && sc_charges_allocation(build->eval)) {
            gint64 allowed = cu->max_compute_units ? cu->max_compute_units : SC_OPEN;
            gint64 most = slots_of_compute_units(build, cu, MIN(allowed, ranges->hosts.max));
            plan->size.slots.max = term->size.slots.max = MAX(most, plan->size.slots.max);
        }
    }
    /* The older resources for GPUs are not among those that the solver measures. */
    plan->size.gpus = build->has_gpus ? whole_gpus(ranges->amounts[SC_GPU_RESOURCE]) : gpus;
    if (plan->size.slots.max != SC_OPEN)
        plan->open_cause = NULL;
}

static void add_allocation(ScArena *arena, ScList *placement, ScHostAllocation added)
{
    SC_EACH (ScHostAllocation, known, *placement) {
        if (known->tasks == added.tasks && known->slots == added.slots &&
            known->host_slots == added.host_slots && known->gpus == added.gpus &&
            known->host_gpus == added.host_gpus) {
            known->hosts += added.hosts;
            return;
        }
    }
    sc_list_add(arena, placement, SC_COPY(arena, ScHostAllocation, &added));
}

/* The solver's `shares` with the names of hosts. Empty if too little is known of one of them. */
static ScList name_hosts(const ScProblemBuild *build, const ScProblem *problem, ScList shares)
{
    ScEvaluation *eval = build->eval;
    gint64 *taken = SC_NEW_ARRAY(eval->arena, gint64, problem->class_count);
    ScList placement = {0};
    SC_EACH (const ScClassAllocation, share, shares) {
        guint index = share->host_class;
        const ScCandidate *candidate = build->usable.items[index];
        if (!sc_host_spec_has_size(candidate->spec) || sc_candidate_is_unsure(eval, candidate) ||
            !sc_partitions_admit(eval, candidate->host))
            return (ScList){0};
        ScHostAllocation allocation = {
            eval->state->hosts[sc_candidate_host(candidate, taken[index])].name, share->count, 0,
            sc_class_charge(problem, &problem->classes[index], share->tasks).min,
            .host_slots = build->problem.classes[index].slots};
        if (build->has_gpus && candidate->spec->gpus) {
            allocation.gpus = (gint64)ceil(
                sc_class_takes(problem, &problem->classes[index], share->tasks, SC_GPU_RESOURCE));
            allocation.host_gpus = candidate->spec->gpus->count.min;
        }
        for (guint i = 0; i < problem->term_count; i++)
            allocation.tasks += share->tasks[i];
        taken[index] += share->count;
        add_allocation(eval->arena, &placement, allocation);
    }
    return placement;
}

/* `idle` is the problem under all limits when no other job runs. */
static void place_now(const ScProblemBuild *build, ScPlan *plan, ScList caps, const ScProblem *idle)
{
    ScEvaluation *eval = build->eval;
    ScProblem now = *idle;
    sc_apply_usage(build, plan, caps, &now);
    sc_apply_shared_use(build, plan, idle, &now);
    if (plan->reasons.length) {
        eval->wait_unproved |= sc_solve_any(eval->arena, idle, &(ScList){0}) != SC_YES;
        sc_note_gpus(build, idle);
        return;
    }
    ScProblemBuild in_use = *build; /* has the host classes of `now` */
    gboolean some_unavailable = sc_keep_available_hosts(&in_use, &now);
    ScList shares = {0};
    ScTruth starts = sc_solve_any(eval->arena, &now, &shares);
    if (starts == SC_NO) {
        ScTruth waits = some_unavailable ? sc_solve_any(eval->arena, idle, &shares) : SC_NO;
        eval->wait_unproved |= waits == SC_MAYBE;
        sc_list_add(eval->arena, &plan->reasons,
                    waits ? sc_explain_host_wait(build, idle) : sc_explain_shortage(build));
        if (waits)
            sc_note_gpus(build, idle);
        return;
    }
    ScProblem on_known_gpus = sc_note_gpus(&in_use, &now);
    sc_keep_surely_free_gpus(&in_use, &on_known_gpus);
    if (starts == SC_MAYBE && !build->candidates.open) {
        eval->unproved = TRUE;
        SC_NOT_CHECKED(eval, sc_say_skip_many_placements);
    }
    if (eval->input.verdict_only || eval->input.may_wait)
        return;
    if (build->has_gpus)
        sc_solve_any(eval->arena, &on_known_gpus, &shares);
    plan->placement = name_hosts(&in_use, &now, shares);
    plan->grant = sc_solve_most_slots(eval->arena, &now);
}

static void find_gpu_count(const ScExpr *name, void *found)
{
    *(gboolean *)found |= name->builtin && name->builtin->kind == SC_BUILTIN_GPU;
}

/* Whether the hosts' GPUs may have a part in a reason about the hosts. A funnel that leaves no host
 * shows all that has a part. */
static gboolean depends_on_gpus(const ScProblemBuild *build, const ScReason *reason)
{
    const ScFunnelStep *last = sc_list_last(reason->funnel);
    gboolean found = build->has_gpus && (!last || last->hosts > 0);
    SC_EACH (const ScFunnelStep, step, reason->funnel)
        found |= step->label->sentence == sc_say_step_such_gpus ||
                 g_strcmp0(step->label->figures.resource, SC_GPUS) == 0;
    SC_EACH (const ScTermPlan, term, build->plan->terms) {
        if (term->simple->select)
            sc_expr_walk(term->simple->select, find_gpu_count, &found);
    }
    return found;
}

/* Records what the plan's reasons assume about hosts of which too little is known. */
static void doubt_hosts(const ScProblemBuild *build, ScPlan *plan)
{
    ScEvaluation *eval = build->eval;
    SC_EACH (ScReason, reason, plan->reasons) {
        if ((reason->grounds.needs_host_list || (reason->grounds.kinds & SC_HOST_KINDS)) &&
            depends_on_gpus(build, reason))
            reason->grounds.kinds |= SC_KIND(SC_REC_HOST_GPU);
        if (reason->grounds.needs_host_list && build->left_out)
            sc_result_doubt_reason(
                eval->result, reason,
                SC_SAY(eval->arena, sc_say_assume_down_hosts_no_help, .count = build->left_out));
        /* JL/U comes from a host's row in lsb.hosts, and is not changed by another reading. */
        if (g_strcmp0(reason->limit, "JL/U") != 0 && reason->code != SC_CODE_LIMITS_TOGETHER)
            continue;
        SC_EACH (const ScCandidate, candidate, build->usable) {
            if (candidate->spec->row_rule && candidate->spec->row_rule != SC_RULE_ROW_UNLIMITED)
                sc_reason_uses(reason, candidate->spec->row_rule);
        }
    }
}

static void place_on(ScEvaluation *eval, ScPlan *plan, ScList caps, ScCandidates candidates)
{
    const ScProblemBuild *on_hosts = sc_build_problem(eval, plan, candidates);
    const ScProblemBuild *build = on_hosts;
    /* When the sizes are not wanted, too few hosts are found by place_now instead. */
    gboolean measured =
        !build->candidates.open && (!eval->input.verdict_only || !build->usable.length);
    ScPlacementRanges ranges = measured ? sc_solve_ranges(eval->arena, &build->problem)
                                        : (ScPlacementRanges){.feasible = TRUE};
    if (!ranges.feasible) {
        if (!sc_reasons_have(eval->result->reasons, SC_CODE_QUEUE_HOSTS))
            sc_list_add(eval->arena, &plan->reasons, sc_explain_shortage(build));
        /* The limits are still checked, against the least that the request alone needs. */
        build = sc_build_problem(eval, plan, sc_unknown_candidates(eval, plan));
    } else if (measured) {
        set_size(build, plan, &ranges);
        SC_EACH (const ScCandidate, candidate, build->usable)
            plan->eligible_hosts += candidate->count;
    }
    ScProblem idle = sc_check_limits(build, plan, caps);
    if (!plan->reasons.length && ranges.feasible) {
        ScReason *no_first_host = sc_require_first_host(build, &idle);
        if (!no_first_host) {
            sc_note_unknown_hosts(build);
            sc_note_kept_hosts(build, &idle);
            place_now(build, plan, caps, &idle);
        } else if (!sc_reasons_have(eval->result->reasons, SC_CODE_QUEUE_HOSTS)) {
            sc_list_add(eval->arena, &plan->reasons, no_first_host);
        }
    }
    doubt_hosts(on_hosts, plan);
}

static gboolean lacks_hosts(const ScPlan *plan)
{
    SC_EACH (const ScReason, reason, plan->reasons) {
        if (reason->effect == SC_NEVER && reason->grounds.needs_host_list)
            return TRUE;
    }
    return FALSE;
}

/* Places `plan` again, on hosts of which nothing is known. `unplaced` is how it was before. */
static void place_on_remote_hosts(ScEvaluation *eval, ScPlan *plan, const ScPlan *unplaced,
                                  ScList caps)
{
    *plan = *unplaced;
    place_on(eval, plan, caps, sc_unknown_candidates(eval, plan));
    if (!sc_verdict_blocks(sc_reasons_verdict(plan->reasons)))
        sc_add_reason(
            eval, &plan->reasons, SC_WAITS, SC_CODE_REMOTE_HOSTS,
            SC_SAY(eval->arena, sc_say_waits_for_remote_hosts, .queue = eval->queue->name));
}

static ScPlan copy_of(ScArena *arena, const ScPlan *plan)
{
    ScPlan copy = *plan;
    copy.terms = copy.reasons = (ScList){0};
    SC_EACH (const ScTermPlan, term, plan->terms)
        sc_list_add(arena, &copy.terms, SC_COPY(arena, ScTermPlan, term));
    sc_list_extend(arena, &copy.reasons, plan->reasons);
    return copy;
}

/* Leaves out the limits on GPUs if it is not known how much the job takes of them. */
static ScList caps_in_force(ScEvaluation *eval, const ScPlan *plan, ScList caps)
{
    ScList kept = {0};
    if (plan->size.gpus.max == 0)
        return caps;
    SC_EACH (const ScCap, cap, caps) {
        if (g_strcmp0(cap->limit->resource, SC_GPUS) != 0 || sc_gpus_count_in_full(eval, plan))
            sc_list_add(eval->arena, &kept, cap);
    }
    return kept;
}

void sc_place_plan(ScEvaluation *eval, ScPlan *plan, ScList caps)
{
    plan->own_least_slots = plan->size.slots.min;
    plan->own_least_gpus = plan->size.gpus.min;
    caps = sc_spend(eval, caps.length + 10, 200) ? caps_in_force(eval, plan, caps) : (ScList){0};
    ScPlan unplaced = copy_of(eval->arena, plan);
    place_on(eval, plan, caps,
             sc_reasons_have(plan->reasons, SC_CODE_CONTRADICTION)
                 ? sc_unknown_candidates(eval, plan)
                 : sc_find_candidates(eval, plan, caps));
    if (lacks_hosts(plan) && sc_asks_for_remote_hosts(eval, plan))
        place_on_remote_hosts(eval, plan, &unplaced, caps);
}
