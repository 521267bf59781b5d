#include "eval/advice/warnings.h"

#include "eval/size/memory.h"

#include <string.h>

static void advise_span(ScEvaluation *eval, const ScPlan *plan, const ScTermPlan *term)
{
    ScArena *arena = eval->arena;
    ScDiags *diags = &eval->result->diags;
    const ScSpan *span = term->simple->span;
    ScRange tasks = term->size.tasks;
    gboolean alone = sc_span_layouts(span) == 1;
    if (span->hosts > 1) {
        ScDiag *diag = sc_diag(diags, SC_WARNING, SC_CODE_SPAN_HOSTS, span->location,
                               "only hosts=1 is documented, and bsub will probably refuse more");
        diag->hint = "ptile sets the tasks on each host";
        diag->reading = "span[hosts=N] means N hosts";
        if (alone)
            sc_diag_replace(
                diags, diag,
                sc_printf(arena, "ptile=" SC_COUNT, sc_divide_up(tasks.min, span->hosts)));
    }
    if (span->ptile > tasks.max) {
        ScDiag *diag =
            sc_diag(diags, SC_WARNING, SC_CODE_PTILE_ABOVE_TASKS, span->location,
                    "ptile=" SC_COUNT
                    " is more than the %s's %s; it adds no slots, and may keep the job pending",
                    span->ptile, plan->branch->compound ? "term" : "job",
                    sc_range_of(arena, tasks, "task"));
        diag->hint = "slots are asked for with -n";
        if (alone)
            sc_diag_replace(diags, diag, "hosts=1");
    }
    if (plan->branch->compound && span->block && tasks.max / span->block * span->block < tasks.min)
        sc_diag(diags, SC_WARNING, SC_CODE_BLOCK_MISMATCH, span->location,
                "this term's %s make no whole blocks of " SC_COUNT ", which bsub may refuse",
                sc_range_of(arena, tasks, "task"), span->block);
}

/* select[ncpus>=8] finds a large host, and then the job runs eight threads in one slot. */
static void advise_cpu_filter(ScEvaluation *eval, const ScExpr *select)
{
    ScList clauses = {0};
    sc_expr_clauses(eval->arena, select, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScComparison test;
        if (sc_expr_comparison(clause, &test) && strcmp(test.name->text, "ncpus") == 0 &&
            (test.op == SC_OP_GT || test.op == SC_OP_GE) && test.value->amount.value > 1 &&
            sc_location_is_in_request(clause->location))
            sc_diag(&eval->result->diags, SC_NOTE, SC_CODE_CPU_FILTER, clause->location,
                    "this picks a host with that many CPUs, but the job gets only one of them")
                ->hint = "ask for CPUs with -n";
    }
}

static void advise_plan(ScEvaluation *eval, const ScPlan *plan)
{
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (term->simple->span && sc_location_is_in_request(term->simple->span->location))
            advise_span(eval, plan, term);
        if (term->simple->select && plan->size.slots.max == 1 && !eval->request->exclusive)
            advise_cpu_filter(eval, term->simple->select);
    }
    if (!plan->number || sc_verdict_blocks(eval->result->verdict))
        return;
    SC_EACH (const ScReason, reason, plan->reasons) {
        if (sc_verdict_blocks(reason->effect)) {
            sc_diag(&eval->result->diags, SC_NOTE, SC_CODE_DEAD_ALTERNATIVE, plan->branch->location,
                    "alternative %u can never start: %s", plan->number, reason->message);
            return;
        }
    }
}

static gboolean wants_gpus(ScEvaluation *eval)
{
    ScList simples = sc_resreq_simples(eval->arena, eval->result->effective);
    SC_EACH (const ScSimple, simple, simples) {
        if (sc_simple_uses(simple, "ngpus_physical"))
            return TRUE;
    }
    return eval->request->gpus > 0;
}

/* The one open descendant of LSF that was tried keeps such a job pending. */
static void advise_queue_limit(ScEvaluation *eval)
{
    const ScOption *option = sc_request_find(eval->request, "-n");
    ScRange tasks = eval->result->size.tasks;
    const ScReason *margin = eval->result->margin;
    if (!option || !margin || strcmp(margin->limit, "QJOB_LIMIT") != 0 ||
        (double)tasks.max <= margin->have)
        return;
    sc_diag(&eval->result->diags, SC_WARNING, SC_CODE_RANGE_ABOVE_LIMIT,
            sc_location_whole(&option->value),
            "a maximum above the queue's QJOB_LIMIT may keep the job pending")
        ->fix = sc_printf(eval->arena, SC_COUNT "," SC_COUNT, tasks.min, (gint64)margin->have);
}

static gboolean is_interactive(const ScRequest *request)
{
    SC_EACH (const ScOption, option, request->options) {
        if (option->spec->name[1] == 'I')
            return TRUE;
    }
    return FALSE;
}

static void list_unjudged(ScEvaluation *eval, const ScQueueConfig *queue)
{
    SC_EACH (const ScField, field, queue->not_evaluated) {
        gboolean touched =
            strcmp(field->key, "INTERACTIVE") == 0
                ? (g_ascii_toupper(*field->value) == 'O') != is_interactive(eval->request) &&
                      g_ascii_toupper(*field->value) != 'Y'
                : sc_request_find(eval->request, *field->key == 'C' ? "-c" : "-v") != NULL;
        if (touched)
            sc_pass_skip(eval,
                         sc_printf(eval->arena, "%s=%s (%s), for which bsub may refuse this job",
                                   field->key, field->value,
                                   sc_file_line_text(eval->arena, field->file, field->line)));
    }
}

static void list_not_checked(ScEvaluation *eval)
{
    const ScResult *result = eval->result;
    const ScCoverage *coverage = eval->state->coverage;
    if (!eval->state->limits.length && !eval->context->limits.length &&
        coverage[SC_REC_LIMIT] < SC_COVERS_ALL)
        sc_pass_skip(eval,
                     "slot limits (--limit N gives one; \"blimits -c\" and \"busers\" show them)");
    else if (eval->state->queues.length && coverage[SC_REC_LIMIT] < SC_COVERS_ALL)
        sc_pass_skip(eval, "limits outside the queue (\"blimits -c\" and \"busers\" show them)");
    if (!result->queue && eval->state->queues.length)
        sc_pass_skip(eval,
                     "the queue's rules, since the default queue is not known (-q names one)");
    else if (!eval->queue || !eval->queue->detailed)
        sc_pass_skip(eval, eval->queue ? "the queue's other rules (\"bqueues -l\" shows them)"
                                       : "the queue's rules (\"bqueues -l\" shows them)");
    if (eval->queue)
        list_unjudged(eval, eval->queue);
    if (!eval->application && sc_request_find(eval->request, "-app"))
        sc_pass_skip(eval, "the application profile (\"bapp -l\" shows it)");
    if (eval->state->host_count && wants_gpus(eval))
        sc_pass_skip(eval, "GPUs (\"lshosts -gpu\" shows them)");
    if (result->verdict == SC_FITS && result->open_cause)
        sc_pass_skip(eval, "whether what the hosts charge stays within the limit");
    if (sc_request_find(eval->request, "-w"))
        sc_pass_skip(eval, "the jobs that -w waits for (\"bjdepinfo\" shows them)");
    if (sc_request_find(eval->request, "-a"))
        sc_pass_skip(eval, "what the esub of -a makes of the request");
}

void sc_advise(ScEvaluation *eval)
{
    SC_EACH (const ScPlan, plan, eval->result->plans)
        advise_plan(eval, plan);
    if (eval->result->sized)
        sc_memory_advise(eval);
    if (!eval->result->sized || sc_verdict_blocks(eval->result->verdict)) {
        eval->result->not_checked = (ScList){0};
        return;
    }
    advise_queue_limit(eval);
    list_not_checked(eval);
}
