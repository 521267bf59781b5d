#include "eval/evaluate_queue.h"

#include "eval/hosts/shared_resources.h"
#include "eval/limits/limits.h"
#include "eval/placement.h"
#include "eval/size/gpus.h"
#include "eval/size/memory.h"
#include "eval/size/size.h"
#include "eval/submit/submit.h"

/* With more choices in rusage than this, the reservations are left out. That can only help the job.
 */
enum { MOST_CHOICES = 64 };

/* A request is read without the cluster, whose own names and settings can answer a doubt. */
static gboolean is_answered_by_cluster(ScEvaluation *eval, const ScDiag *diag)
{
    if (diag->code == SC_CODE_SCRIPT_AS_COMMAND)
        return sc_settings_is_on(&eval->state->settings, "LSB_BSUB_PARSE_SCRIPT");
    return diag->code == SC_CODE_SUSPECT_NAME &&
           sc_cluster_decides_name(eval, sc_location_text(eval->arena, diag->location));
}

static void copy_request_diags(ScEvaluation *eval)
{
    SC_EACH (const ScDiag, diag, eval->request->diags.list) {
        if (!is_answered_by_cluster(eval, diag))
            sc_diag_adopt(&eval->result->diags, diag);
    }
}

/* If LSF has accepted the job, an error here only shows that the facts are not that cluster's. */
static void excuse_errors(ScEvaluation *eval)
{
    if (!eval->context->submitted || eval->request->diags.errors)
        return;
    SC_EACH (ScDiag, diag, eval->result->diags.list)
        diag->severity = MIN(diag->severity, SC_WARNING);
    eval->result->diags.errors = 0;
}

/* How far a plan got. The job's size is taken from the plans that got furthest. */
typedef enum { REFUSED, ACCEPTED, PLACED } Progress;

static Progress progress_of(const ScPlan *plan)
{
    if (sc_reasons_verdict(plan->reasons) == SC_REJECTED)
        return REFUSED;
    return plan->placed ? PLACED : ACCEPTED;
}

/* One plan for a job that may take any of `plans`. Only the reasons of the best ones hold it up. */
static ScPlan combine(ScEvaluation *eval, ScList plans)
{
    ScVerdict best = SC_REJECTED;
    Progress furthest = REFUSED;
    SC_EACH (const ScPlan, plan, plans) {
        best = MIN(best, sc_reasons_verdict(plan->reasons));
        furthest = MAX(furthest, progress_of(plan));
    }
    ScPlan all = {.grant = -1, .placed = furthest == PLACED};
    ScRange tasks = {SC_OPEN, 0};
    gboolean first = TRUE;
    SC_EACH (const ScPlan, plan, plans) {
        ScVerdict verdict = sc_reasons_verdict(plan->reasons);
        if (progress_of(plan) != REFUSED || furthest == REFUSED)
            tasks = sc_range_cover(tasks, plan->size.tasks);
        if (progress_of(plan) == furthest || !sc_verdict_blocks(verdict)) {
            all.size = first ? plan->size : sc_size_cover(all.size, plan->size);
            all.open_cause = all.open_cause ? all.open_cause : plan->open_cause;
            all.inexact |= plan->inexact;
            first = FALSE;
        }
        if (verdict != best && !sc_verdict_blocks(best))
            continue;
        SC_EACH (ScReason, reason, plan->reasons) {
            /* bsub accepts a job if one of its alternatives passes the checks. */
            reason->effect = MIN(reason->effect, best);
            sc_list_add(eval->arena, &all.reasons, reason);
        }
        all.grant = MAX(all.grant, plan->grant);
        all.placement = all.placement.length ? all.placement : plan->placement;
        all.tightest = all.tightest ? all.tightest : plan->tightest;
    }
    all.size.tasks = tasks;
    return all;
}

/* A copy of a plan of one term, with only one choice of its rusage, or with none. */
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

/* For rusage[a || b]: places each choice by itself. */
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
        all.size.gpus = plan->size.gpus;
        if (plan->size.gpus.max)
            sc_statements_add(eval->arena, &eval->caveats, SC_SAY(eval->arena, sc_say_caveat_gpus));
        SC_NOT_CHECKED(eval, sc_say_skip_many_choices);
    }
    /* If every choice fails, only the first one's reasons are shown, but they depend on all. */
    ScList shown = ((const ScPlan *)sc_list_first(plans))->reasons;
    if (sc_verdict_blocks(sc_reasons_verdict(all.reasons))) {
        SC_EACH (const ScReason, other, all.reasons) {
            SC_EACH (ScReason, reason, shown)
                sc_grounds_unite(eval->arena, &reason->grounds, &other->grounds);
        }
        all.reasons = shown;
    }
    all.branch = plan->branch;
    all.number = plan->number;
    all.step = plan->step;
    all.terms = plan->terms;
    *plan = all;
    ((ScTermPlan *)sc_list_first(plan->terms))->size = plan->size;
    sc_narrow_gpu_count(plan->terms.items[0]);
}

static void evaluate_plans(ScEvaluation *eval)
{
    ScResult *result = eval->result;
    ScList caps = result->caps = eval->caps = sc_find_caps(eval);
    SC_EACH (ScPlan, plan, result->plans) {
        sc_size_plan(eval, plan);
        sc_find_contradictions(eval, plan);
        ScList choices = sc_plan_term(plan, 0)->simple->rusage;
        if (choices.length > 1)
            place_choices(eval, plan, choices, caps);
        else
            sc_place_plan(eval, plan, caps);
        SC_EACH (ScReason, reason, plan->reasons)
            reason->alternative = plan->number;
    }
    ScPlan all = combine(eval, result->plans);
    result->sized = TRUE;
    result->size = all.size;
    result->open_cause = all.open_cause;
    result->inexact = all.inexact;
    result->grant = all.grant;
    result->placement = all.placement;
    result->tightest = all.tightest;
    SC_EACH (ScReason, reason, all.reasons) {
        /* What bsub refuses because of the number of tasks does not depend on slots and hosts. */
        if (reason->code != SC_CODE_TASK_LIMIT && reason->code != SC_CODE_SIZE_LIST)
            sc_rules_unite(&reason->grounds.rules, result->grounds.rules);
        sc_list_add(eval->arena, &result->reasons, reason);
    }
}

/* The worst effect first. The sort is stable, so other reasons keep their order. */
static int by_effect(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const ScReason *x = *(ScReason *const *)a;
    const ScReason *y = *(ScReason *const *)b;
    return (int)y->effect - (int)x->effect;
}

/* Sorts the limits on slots among themselves, so that the lowest is named first. */
static void put_lowest_limit_first(ScList reasons)
{
    ScReason **items = (ScReason **)reasons.items;
    for (guint i = 0; i < reasons.length; i++) {
        for (guint j = i + 1; j < reasons.length && items[i]->code == SC_CODE_LIMIT_SLOTS; j++) {
            ScReason *later = items[j];
            if (later->code == SC_CODE_LIMIT_SLOTS && later->effect == items[i]->effect &&
                later->alternative == items[i]->alternative &&
                later->figures.have < items[i]->figures.have) {
                items[j] = items[i];
                items[i] = later;
            }
        }
    }
}

static void draw_verdict(ScEvaluation *eval)
{
    ScResult *result = eval->result;
    /* A submitted job that no longer passes its queue's checks stays pending. */
    SC_EACH (ScReason, reason, result->reasons) {
        if (eval->context->submitted && reason->effect == SC_REJECTED && !reason->diag) {
            reason->effect = SC_NEVER;
            reason->lsf_text = NULL;
        }
    }
    g_qsort_with_data(result->reasons.items, (int)result->reasons.length, sizeof(void *), by_effect,
                      NULL);
    if (sc_spend(eval, (gint64)result->reasons.length * result->reasons.length, 8))
        put_lowest_limit_first(result->reasons);
    result->verdict = sc_reasons_verdict(result->reasons);
    gboolean has_facts = eval->context->limits.length ||
                         sc_state_can_check(eval->state, result->queue) ||
                         sc_reasons_have(result->reasons, SC_CODE_RESOURCE_IN_USE);
    if (!sc_verdict_blocks(result->verdict) && !(result->sized && has_facts))
        result->verdict = SC_UNCHECKED;
    if (result->verdict != SC_FITS || result->grant == SC_OPEN)
        result->grant = -1;
    if (result->verdict != SC_FITS)
        result->placement = (ScList){0};
}

void sc_evaluate_queue(ScEvaluation *eval, const char *queue)
{
    ScResult *result = eval->result;
    result->queue = sc_strdup(eval->arena, queue);
    copy_request_diags(eval);
    sc_resolve_names(eval);
    sc_check_resource_names(eval);
    excuse_errors(eval);
    if (!result->diags.errors && !eval->request->unevaluated && !eval->request->size_unknown)
        sc_merge_requirements(eval);
    if (result->effective)
        sc_plan_tasks(eval);
    if (!eval->context->submitted)
        sc_check_submission(eval);
    excuse_errors(eval);
    sc_result_add_errors(result);
    if (result->plans.length)
        evaluate_plans(eval);
    sc_summarise_memory(eval);
    sc_summarise_reservations(eval);
    sc_check_windows(eval);
    draw_verdict(eval);
}
