#include "eval/advice/warnings.h"

#include "eval/size/memory.h"

#include <string.h>

static void advise_span(ScPass *pass, const ScPlan *plan, const ScTermPlan *term)
{
    ScArena *arena = pass->arena;
    ScDiags *diags = &pass->result->diags;
    const ScSpan *span = term->simple->span;
    ScRange tasks = term->size.tasks;
    gboolean alone = sc_span_layouts(span) == 1;
    if (span->hosts > 1) {
        ScDiag *diag = sc_diag(diags, SC_WARNING, "span-hosts", span->spot,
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
            sc_diag(diags, SC_WARNING, "ptile-above-tasks", span->spot,
                    "ptile=" SC_COUNT
                    " is more than the %s's %s; it adds no slots, and may keep the job pending",
                    span->ptile, plan->branch->compound ? "term" : "job",
                    sc_range_of(arena, tasks, "task"));
        diag->hint = "slots are asked for with -n";
        if (alone)
            sc_diag_replace(diags, diag, "hosts=1");
    }
    if (plan->branch->compound && span->block && tasks.max / span->block * span->block < tasks.min)
        sc_diag(diags, SC_WARNING, "block-mismatch", span->spot,
                "this term's %s make no whole blocks of " SC_COUNT ", which bsub may refuse",
                sc_range_of(arena, tasks, "task"), span->block);
}

/* select[ncpus>=8] finds a large host, and then the job runs eight threads in one slot. */
static void advise_cpu_filter(ScPass *pass, const ScExpr *select)
{
    ScList clauses = {0};
    sc_expr_clauses(pass->arena, select, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScComparison test;
        if (sc_expr_comparison(clause, &test) && strcmp(test.name->text, "ncpus") == 0 &&
            (test.op == SC_OP_GT || test.op == SC_OP_GE) && test.value->amount.value > 1 &&
            sc_spot_is_in_request(clause->spot))
            sc_diag(&pass->result->diags, SC_NOTE, "cpu-filter", clause->spot,
                    "this picks a host with that many CPUs, but the job gets only one of them")
                ->hint = "ask for CPUs with -n";
    }
}

static void advise_plan(ScPass *pass, const ScPlan *plan)
{
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (term->simple->span && sc_spot_is_in_request(term->simple->span->spot))
            advise_span(pass, plan, term);
        if (term->simple->select && plan->size.slots.max == 1 && !pass->request->exclusive)
            advise_cpu_filter(pass, term->simple->select);
    }
    if (!plan->number || sc_verdict_blocks(pass->result->verdict))
        return;
    SC_EACH (const ScReason, reason, plan->reasons) {
        if (sc_verdict_blocks(reason->effect)) {
            sc_diag(&pass->result->diags, SC_NOTE, "dead-alternative", plan->branch->spot,
                    "alternative %u can never start: %s", plan->number, reason->message);
            return;
        }
    }
}

static gboolean wants_gpus(ScPass *pass)
{
    ScList simples = sc_resreq_simples(pass->arena, pass->result->effective);
    SC_EACH (const ScSimple, simple, simples) {
        if (sc_simple_uses(simple, "ngpus_physical"))
            return TRUE;
    }
    return pass->request->gpus > 0;
}

/* The one open descendant of LSF that was tried keeps such a job pending. */
static void advise_queue_limit(ScPass *pass)
{
    const ScOption *option = sc_request_find(pass->request, "-n");
    ScRange tasks = pass->result->size.tasks;
    const ScReason *margin = pass->result->margin;
    if (!option || !margin || strcmp(margin->limit, "QJOB_LIMIT") != 0 ||
        (double)tasks.max <= margin->have)
        return;
    sc_diag(&pass->result->diags, SC_WARNING, "range-above-limit", sc_spot_whole(&option->value),
            "a maximum above the queue's QJOB_LIMIT may keep the job pending")
        ->fix = sc_printf(pass->arena, SC_COUNT "," SC_COUNT, tasks.min, (gint64)margin->have);
}

static gboolean is_interactive(const ScRequest *request)
{
    SC_EACH (const ScOption, option, request->options) {
        if (option->spec->name[1] == 'I')
            return TRUE;
    }
    return FALSE;
}

static void list_unjudged(ScPass *pass, const ScProfile *queue)
{
    SC_EACH (const ScField, field, queue->unjudged) {
        gboolean touched =
            strcmp(field->key, "INTERACTIVE") == 0
                ? (g_ascii_toupper(*field->value) == 'O') != is_interactive(pass->request) &&
                      g_ascii_toupper(*field->value) != 'Y'
                : sc_request_find(pass->request, *field->key == 'C' ? "-c" : "-v") != NULL;
        if (touched)
            sc_pass_skip(pass,
                         sc_printf(pass->arena, "%s=%s (%s), for which bsub may refuse this job",
                                   field->key, field->value,
                                   sc_place_text(pass->arena, field->file, field->line)));
    }
}

static void list_not_checked(ScPass *pass)
{
    const ScResult *result = pass->result;
    const ScCoverage *coverage = pass->site->coverage;
    if (!pass->site->limits.length && !pass->context->limits.length &&
        coverage[SC_REC_LIMIT] < SC_COVERS_ALL)
        sc_pass_skip(pass,
                     "slot limits (--limit N gives one; \"blimits -c\" and \"busers\" show them)");
    else if (pass->site->queues.length && coverage[SC_REC_LIMIT] < SC_COVERS_ALL)
        sc_pass_skip(pass, "limits outside the queue (\"blimits -c\" and \"busers\" show them)");
    if (!result->queue && pass->site->queues.length)
        sc_pass_skip(pass,
                     "the queue's rules, since the default queue is not known (-q names one)");
    else if (!pass->queue || !pass->queue->detailed)
        sc_pass_skip(pass, pass->queue ? "the queue's other rules (\"bqueues -l\" shows them)"
                                       : "the queue's rules (\"bqueues -l\" shows them)");
    if (pass->queue)
        list_unjudged(pass, pass->queue);
    if (!pass->application && sc_request_find(pass->request, "-app"))
        sc_pass_skip(pass, "the application profile (\"bapp -l\" shows it)");
    if (pass->site->host_count && wants_gpus(pass))
        sc_pass_skip(pass, "GPUs (\"lshosts -gpu\" shows them)");
    if (result->verdict == SC_FITS && result->open_cause)
        sc_pass_skip(pass, "whether what the hosts charge stays within the limit");
    if (sc_request_find(pass->request, "-w"))
        sc_pass_skip(pass, "the jobs that -w waits for (\"bjdepinfo\" shows them)");
    if (sc_request_find(pass->request, "-a"))
        sc_pass_skip(pass, "what the esub of -a makes of the request");
}

void sc_advise(ScPass *pass)
{
    SC_EACH (const ScPlan, plan, pass->result->plans)
        advise_plan(pass, plan);
    if (pass->result->sized)
        sc_memory_advise(pass);
    if (!pass->result->sized || sc_verdict_blocks(pass->result->verdict)) {
        pass->result->not_checked = (ScList){0};
        return;
    }
    advise_queue_limit(pass);
    list_not_checked(pass);
}
