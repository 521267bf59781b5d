/* A request in one queue at one time: admit it, size it, place it, and conclude. */
#include "eval/evaluation.h"

#include "eval/hosts/placement.h"
#include "eval/limits/match.h"
#include "eval/size/contradictions.h"
#include "eval/size/memory.h"
#include "eval/size/size.h"
#include "eval/submit/checks.h"
#include "eval/submit/task_count.h"

#include <string.h>

/* Past this many choices in rusage, the reservations are left out, which can only help the job. */
enum { MOST_CHOICES = 64 };

static void adopt_request_diags(ScEvaluation *eval)
{
    SC_EACH (const ScDiag, diag, eval->request->diags.list) {
        if (diag->code != SC_CODE_SUSPECT_NAME ||
            !sc_resource_is_settled(eval, sc_location_text(eval->arena, diag->location)))
            sc_diag_adopt(&eval->result->diags, diag);
    }
}

/* LSF has accepted the job, so a fault here only shows that the facts are not that cluster's. */
static void excuse_faults(ScResult *result)
{
    SC_EACH (ScDiag, diag, result->diags.list)
        diag->severity = MIN(diag->severity, SC_WARNING);
    result->diags.errors = 0;
}

/* Sizes cover what can really happen: placed plans if there are any, else those that bsub takes. */
static int standing(const ScPlan *plan)
{
    return sc_reasons_verdict(plan->reasons) == SC_REJECTED ? 0 : plan->placed ? 2 : 1;
}

/* The job takes the best of `plans`, so only the reasons of those stand in its way. */
static ScPlan combine(ScEvaluation *eval, ScList plans)
{
    ScVerdict best = SC_REJECTED;
    int best_standing = 0;
    SC_EACH (const ScPlan, plan, plans) {
        ScVerdict verdict = sc_reasons_verdict(plan->reasons);
        best = MIN(best, verdict);
        best_standing = MAX(best_standing, standing(plan));
    }
    ScPlan all = {.size.tasks = {SC_OPEN, 0}, .grant = -1, .placed = best_standing == 2};
    gboolean first = TRUE;
    SC_EACH (const ScPlan, plan, plans) {
        ScRange tasks = standing(plan) || !best_standing
                            ? sc_range_cover(all.size.tasks, plan->size.tasks)
                            : all.size.tasks;
        if (standing(plan) == best_standing ||
            !sc_verdict_blocks(sc_reasons_verdict(plan->reasons))) {
            all.size = first ? plan->size : sc_size_cover(all.size, plan->size);
            all.open_cause = all.open_cause ? all.open_cause : plan->open_cause;
            all.inexact |= plan->inexact;
            first = FALSE;
        }
        all.size.tasks = tasks;
        if (sc_reasons_verdict(plan->reasons) != best && !sc_verdict_blocks(best))
            continue;
        SC_EACH (ScReason, reason, plan->reasons) {
            /* bsub takes a job of which one alternative passes its checks. */
            reason->effect = MIN(reason->effect, best);
            sc_list_add(eval->arena, &all.reasons, reason);
        }
        all.grant = MAX(all.grant, plan->grant);
        all.placement = all.placement.length ? all.placement : plan->placement;
        all.margin = all.margin ? all.margin : plan->margin;
    }
    return all;
}

/* A copy of a simple plan with one choice of its rusage, or with none. */
static ScPlan *with_choice(ScEvaluation *eval, const ScPlan *plan, const ScChoice *choice)
{
    ScPlan *copy = SC_COPY(eval->arena, ScPlan, plan);
    ScTermPlan *term = SC_COPY(eval->arena, ScTermPlan, sc_list_first(plan->terms));
    ScSimple *simple = SC_COPY(eval->arena, ScSimple, term->simple);
    simple->rusage = copy->terms = copy->reasons = (ScList){0};
    if (choice)
        sc_list_add(eval->arena, &simple->rusage, choice);
    term->simple = simple;
    sc_list_add(eval->arena, &copy->terms, term);
    sc_list_extend(eval->arena, &copy->reasons, plan->reasons);
    sc_size_plan(eval, copy);
    return copy;
}

static void place_choices(ScEvaluation *eval, ScPlan *plan, ScList choices, ScList caps)
{
    ScList plans = {0};
    gboolean too_many = choices.length > MOST_CHOICES;
    for (guint i = 0; i < (too_many ? 1 : choices.length); i++) {
        ScPlan *one = with_choice(eval, plan, too_many ? NULL : choices.items[i]);
        sc_place_plan(eval, one, caps);
        sc_list_add(eval->arena, &plans, one);
    }
    ScPlan all = combine(eval, plans);
    if (too_many) {
        all.size.memory = plan->size.memory;
        sc_pass_skip(eval, "the reservations of so many rusage choices");
    }
    /* Every choice failed, and the first one's reasons speak for them as far as all are certain. */
    ScList own = ((const ScPlan *)sc_list_first(plans))->reasons;
    if (sc_verdict_blocks(sc_reasons_verdict(all.reasons))) {
        SC_EACH (const ScReason, other, all.reasons) {
            SC_EACH (ScReason, reason, own) {
                reason->certain &= other->certain;
                reason->kinds |= other->kinds;
                reason->needs_host_list |= other->needs_host_list;
            }
        }
        all.reasons = own;
    }
    all.branch = plan->branch;
    all.number = plan->number;
    all.step = plan->step;
    all.terms = plan->terms;
    *plan = all;
    ((ScTermPlan *)sc_list_first(plan->terms))->size = plan->size;
}

static void judge_plan(ScEvaluation *eval, ScPlan *plan, ScList caps)
{
    sc_size_plan(eval, plan);
    sc_find_contradictions(eval, plan);
    ScList choices = ((const ScTermPlan *)sc_list_first(plan->terms))->simple->rusage;
    if (choices.length > 1)
        place_choices(eval, plan, choices, caps);
    else
        sc_place_plan(eval, plan, caps);
    SC_EACH (ScReason, reason, plan->reasons)
        reason->alternative = plan->number;
}

static void judge_plans(ScEvaluation *eval)
{
    ScResult *result = eval->result;
    ScList caps = sc_find_caps(eval);
    SC_EACH (ScPlan, plan, result->plans)
        judge_plan(eval, plan, caps);
    ScPlan all = combine(eval, result->plans);
    result->sized = TRUE;
    result->size = all.size;
    result->open_cause = all.open_cause;
    result->inexact = all.inexact;
    result->grant = all.grant;
    result->placement = all.placement;
    result->margin = all.margin;
    sc_list_extend(eval->arena, &result->reasons, all.reasons);
}

/* Worst first; among limits that are passed, the tightest first. */
static int by_weight(const void *a, const void *b, void *unused)
{
    const ScReason *x = *(ScReason *const *)a;
    const ScReason *y = *(ScReason *const *)b;
    (void)unused;
    if (x->effect != y->effect)
        return x->effect > y->effect ? -1 : 1;
    gboolean rivals =
        x->alternative == y->alternative && x->code == SC_CODE_LIMIT_SLOTS && y->code == x->code;
    return rivals ? (x->have > y->have) - (x->have < y->have) : 0;
}

static void conclude(ScEvaluation *eval)
{
    ScResult *result = eval->result;
    /* A job that no longer passes its queue's checks stays pending. */
    SC_EACH (ScReason, reason, result->reasons) {
        if (eval->context->submitted && reason->effect == SC_REJECTED && !reason->diag) {
            reason->effect = SC_NEVER;
            reason->lsf_text = NULL;
        }
    }
    g_qsort_with_data(result->reasons.items, (int)result->reasons.length, sizeof(void *), by_weight,
                      NULL);
    result->verdict = sc_reasons_verdict(result->reasons);
    if (!sc_verdict_blocks(result->verdict) &&
        (!result->sized ||
         !(eval->context->limits.length || sc_state_has_facts(eval->state, result->queue))))
        result->verdict = SC_UNCHECKED;
    if (result->verdict != SC_FITS || result->grant == SC_OPEN)
        result->grant = -1;
    if (result->verdict != SC_FITS)
        result->placement = (ScList){0};
}

void sc_pass_judge(ScEvaluation *eval, const char *queue)
{
    ScResult *result = eval->result = sc_result_new(eval->request);
    eval->arena = result->arena;
    eval->chosen_hosts = NULL;
    eval->unproved = FALSE;
    eval->members[0] = sc_membership_new(eval->arena, eval->state, &eval->context->user, SC_NO);
    eval->members[1] = sc_membership_new(eval->arena, eval->state, &eval->context->user, SC_MAYBE);
    result->queue = sc_strdup(eval->arena, queue);
    result->read_errors = eval->state->read_errors;
    adopt_request_diags(eval);
    sc_resolve_names(eval, queue);
    if (eval->context->submitted && !eval->request->diags.errors)
        excuse_faults(result);
    if (!result->diags.errors && !eval->request->unevaluated)
        sc_merge_requirements(eval);
    if (result->effective)
        sc_plan_tasks(eval);
    if (!eval->context->submitted)
        sc_admit(eval);
    else if (!eval->request->diags.errors)
        excuse_faults(result);
    sc_result_add_errors(result);
    if (result->plans.length)
        judge_plans(eval);
    sc_memory_summarise(eval);
    sc_check_times(eval);
    conclude(eval);
}
