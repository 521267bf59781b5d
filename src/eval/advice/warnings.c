#include "eval/advice/advice.h"

#include <string.h>

static void check_span(ScEvaluation *eval, const ScPlan *plan, const ScTermPlan *term)
{
    ScDiags *diags = &eval->result->diags;
    const ScSpan *span = term->simple->span;
    ScRange tasks = term->size.tasks;
    gboolean alone = sc_span_layouts(span) == 1;
    if (span->hosts > 1) {
        ScDiag *diag =
            SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_SPAN_HOSTS, span->location, sc_say_span_hosts);
        diag->hint = SC_WORDS(eval, sc_say_hint_ptile);
        diag->reading = SC_WORDS(eval, sc_say_assume_span_hosts);
        if (alone)
            sc_diag_replace(
                diags, diag,
                sc_printf(eval->arena, "ptile=" SC_COUNT, sc_divide_up(tasks.min, span->hosts)));
    }
    if (span->ptile > tasks.max) {
        ScDiag *diag =
            SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_PTILE_ABOVE_TASKS, span->location,
                        plan->branch->compound ? sc_say_ptile_above_term : sc_say_ptile_above_job,
                        .count = span->ptile, .range = tasks);
        diag->hint = SC_WORDS(eval, sc_say_hint_slots);
        if (alone)
            sc_diag_replace(diags, diag, "hosts=1");
    }
    if (plan->branch->compound && span->block && tasks.max / span->block * span->block < tasks.min)
        SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_BLOCK_MISMATCH, span->location,
                    sc_say_term_not_whole_blocks, .count = span->block, .range = tasks);
}

/* select[ncpus>=8] finds a large host, but a job of one slot still gets only one CPU there. */
static void check_cpu_filter(ScEvaluation *eval, const ScExpr *select)
{
    ScList clauses = {0};
    sc_expr_clauses(eval->arena, select, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScComparison test;
        if (sc_expr_comparison(clause, &test) && strcmp(test.name->text, "ncpus") == 0 &&
            (test.op == SC_OP_GT || test.op == SC_OP_GE) && test.value->amount.value > 1 &&
            sc_location_is_in_request(clause->location))
            SC_DIAGNOSE(eval, SC_NOTE, SC_CODE_CPU_FILTER, clause->location, sc_say_cpu_filter)
                ->hint = SC_WORDS(eval, sc_say_hint_cpus);
    }
}

static void check_plan(ScEvaluation *eval, const ScPlan *plan)
{
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (term->simple->span && sc_location_is_in_request(term->simple->span->location))
            check_span(eval, plan, term);
        if (term->simple->select && plan->size.slots.max == 1 && !eval->request->exclusive)
            check_cpu_filter(eval, term->simple->select);
    }
    if (!plan->number || sc_verdict_blocks(eval->result->verdict))
        return;
    SC_EACH (const ScReason, reason, plan->reasons) {
        if (sc_verdict_blocks(reason->effect)) {
            SC_DIAGNOSE(eval, SC_NOTE, SC_CODE_DEAD_ALTERNATIVE, plan->branch->location,
                        sc_say_dead_alternative, .count = plan->number, .part = reason->statement);
            return;
        }
    }
}

/* volclava, an open descendant of LSF, was seen to keep such a job pending. */
static void check_range_above_limit(ScEvaluation *eval)
{
    const ScOption *option = sc_request_find(eval->request, "-n");
    ScRange tasks = eval->result->size.tasks;
    SC_EACH (const ScCap, cap, eval->caps) {
        if (option && sc_limit_counts_queue(cap->limit) && (double)tasks.max > cap->amount &&
            (double)tasks.min <= cap->amount)
            SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_RANGE_ABOVE_LIMIT,
                        sc_location_whole(&option->value), sc_say_range_above_limit,
                        .name = cap->limit->name)
                ->fix =
                sc_printf(eval->arena, SC_COUNT "," SC_COUNT, tasks.min, (gint64)cap->amount);
    }
}

static void note_unknown_rules(ScEvaluation *eval)
{
    const ScClusterState *state = eval->state;
    const ScQueueConfig *queue = eval->queue;
    gboolean limits_known = state->coverage[SC_REC_LIMIT] == SC_COVERS_ALL;
    if (!limits_known && !state->limits.length && !eval->context->limits.length)
        SC_NOT_CHECKED(eval, sc_say_skip_slot_limits);
    else if (!limits_known && state->queues.length)
        SC_NOT_CHECKED(eval, sc_say_skip_other_limits);
    if (!eval->result->queue && state->queues.length)
        SC_NOT_CHECKED(eval, sc_say_skip_default_queue);
    else if (!queue || !queue->detailed)
        SC_NOT_CHECKED(eval, queue ? sc_say_skip_queue_details : sc_say_skip_queue);
}

static void note_unchecked_options(ScEvaluation *eval)
{
    if (!eval->application && sc_request_find(eval->request, "-app"))
        SC_NOT_CHECKED(eval, sc_say_skip_application);

    if (eval->result->verdict == SC_FITS && eval->result->open_cause)
        SC_NOT_CHECKED(eval, sc_say_skip_host_charge);
    if (sc_request_find(eval->request, "-w"))
        SC_NOT_CHECKED(eval, sc_say_skip_dependency);
    if (sc_request_find(eval->request, "-a"))
        SC_NOT_CHECKED(eval, sc_say_skip_esub);
}

void sc_add_warnings(ScEvaluation *eval)
{
    SC_EACH (const ScPlan, plan, eval->result->plans)
        check_plan(eval, plan);
    if (eval->result->sized)
        sc_add_memory_warnings(eval);
    if (!eval->result->sized || sc_verdict_blocks(eval->result->verdict)) {
        eval->result->not_checked = (ScList){0};
        return;
    }
    check_range_above_limit(eval);
    sc_add_default_limit_warnings(eval);
    note_unknown_rules(eval);
    note_unchecked_options(eval);
}
