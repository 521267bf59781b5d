#include "eval/advice/review.h"

#include "eval/advice/gpu_queues.h"
#include "eval/settings.h"
#include "eval/size/memory.h"
#include "eval/submit/default_limits.h"

#include <math.h>

double sc_loss(double before, double after)
{
    return after >= before ? 0 : 1 - after / before;
}

double sc_time_loss(double before, double after)
{
    return sc_loss(isinf(before) ? SC_ENOUGH_MINUTES : before, after);
}

double sc_memory_limit_loss(double before, double after)
{
    return sc_loss(isinf(before) ? SC_ENOUGH_MB : before, after);
}

int sc_losses_compare(const ScLosses *a, const ScLosses *b)
{
    for (ScLoss loss = 0; loss < SC_LOSES_SIZE; loss++) {
        if ((a->of[loss] > 0) != (b->of[loss] > 0))
            return a->of[loss] > 0 ? 1 : -1;
    }
    for (ScLoss loss = 0; loss < SC_LOSSES; loss++) {
        if (a->of[loss] != b->of[loss])
            return a->of[loss] > b->of[loss] ? 1 : -1;
    }
    return 0;
}

gboolean sc_losses_within(const ScLosses *a, const ScLosses *b)
{
    for (ScLoss loss = 0; loss < SC_LOSSES; loss++) {
        if (a->of[loss] > b->of[loss])
            return FALSE;
    }
    return TRUE;
}

/* The job as LSF lists it, if `eval` is still in its queue. It shows the limits in force. */
static const ScJob *listed_job(const ScEvaluation *eval)
{
    const ScJob *job = eval->context->job;
    return job && !g_strcmp0(sc_list_first(job->request->queues),
                             sc_list_first(eval->request->queues))
               ? job
               : NULL;
}

double sc_minutes_given(const ScEvaluation *eval)
{
    double minutes = (double)sc_run_minutes(eval);
    if (minutes == 0 && listed_job(eval))
        minutes = listed_job(eval)->run_limit.amount;
    return minutes > 0 ? minutes : INFINITY;
}

double sc_memory_limit_given(ScEvaluation *eval)
{
    const ScQuantity *own = eval->request->memory_limit;
    double mb = own ? sc_memory_limit_mb(eval, own->amount)
                    : sc_default_memory_limit(eval, eval->queue, eval->application).amount;
    if (mb == 0 && listed_job(eval))
        mb = listed_job(eval)->memory_limit.amount;
    return mb > 0 ? mb : INFINITY;
}

static double selected_memory(ScEvaluation *eval, const ScExpr *select)
{
    ScList clauses = {0};
    double mb = 0;
    if (select)
        sc_expr_clauses(eval->arena, select, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScComparison test;
        if (sc_expr_comparison(clause, &test) && g_str_equal(test.name->text, "mem") &&
            test.value->kind == SC_EXPR_NUMBER && (test.op == SC_OP_GT || test.op == SC_OP_GE))
            mb = fmax(mb, sc_resource_amount(eval, "mem", test.value->amount, SC_IN_RESREQ));
    }
    return mb;
}

double sc_memory_asked(ScEvaluation *eval)
{
    const ScResreq *resreq = eval->request->resreq;
    ScList simples = resreq ? sc_resreq_simples(eval->arena, resreq) : (ScList){0};
    double reserved = 0;
    double selected = 0;
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage)
            reserved = fmax(reserved, sc_reservation_of(eval, choice, "mem").amount);
        selected = fmax(selected, selected_memory(eval, simple->select));
    }
    return reserved > 0 ? reserved : selected;
}

double sc_memory_limit_to_cover(ScEvaluation *eval)
{
    const ScMemory *memory = &eval->result->memory;
    ScLimitScope scope = sc_memory_limit_scope(eval);
    /* Under RESOURCE_RESERVE_PER_TASK, LSF may multiply the job's limit by the tasks too. */
    gboolean may_grow =
        memory->task.max > 0 && sc_reservation_method(eval, "mem", SC_PER_DEFAULT) == SC_PER_TASK;
    if (scope == SC_LIMITS_JOB && !may_grow)
        return eval->result->size.memory.min;
    if (scope == SC_LIMITS_HOST)
        return memory->host.min;
    return memory->task.max > 0 ? memory->task.max : memory->host.max;
}

double sc_memory_limit_needed(ScEvaluation *eval)
{
    double given = sc_memory_limit_given(eval);
    double cover = sc_memory_limit_to_cover(eval);
    return eval->request->memory_limit || cover == 0 || isfinite(given) ? given : cover;
}

/* Quotes are missing on a line of the script. That line must be corrected, and not only the value.
 */
static gboolean is_split(const ScRequest *request, const char *name)
{
    SC_EACH (const ScOption, option, request->options) {
        if (option->unsplit && option->origin == SC_FROM_SCRIPT &&
            g_str_equal(option->spec->name, name))
            return TRUE;
    }
    return FALSE;
}

/* The correction of -gpu num=0 is to leave the option out, which a diagnostic's fix cannot say. */
static gboolean asks_for_no_gpus(ScArena *arena, const ScResult *result)
{
    const ScGpuString *gpus = result->request->gpus;
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (gpus && !gpus->values[SC_GPU_NUM].text && diag->code == SC_CODE_BAD_GPU && !diag->fix &&
            diag->location.source == gpus->source &&
            g_str_equal(sc_location_text(arena, diag->location), "0"))
            return TRUE;
    }
    return FALSE;
}

ScList sc_corrections(ScArena *arena, const ScResult *result)
{
    ScList changes = {0};
    if (asks_for_no_gpus(arena, result))
        SC_ADD(arena, &changes, ScChange, "-gpu", NULL, NULL);
    for (ScSeverity severity = SC_ERROR; severity > SC_NOTE; severity--) {
        SC_EACH (const ScDiag, diag, result->diags.list) {
            if (diag->severity != severity || !diag->fix ||
                !(diag->fix_option || sc_location_is_in_request(diag->location)))
                continue;
            const ScSource *only = diag->fix_option ? NULL : diag->location.source;
            const char *name = only ? only->option : diag->fix_option;
            if (!name)
                continue;
            gboolean known = FALSE;
            SC_EACH (const ScChange, change, changes)
                known |= g_str_equal(change->name, name) &&
                         (!only || !change->only || change->only == only);
            if (!known && sc_option_named(name) &&
                (severity == SC_ERROR || !is_split(result->request, name)))
                SC_ADD(arena, &changes, ScChange, name, diag->fix, only);
        }
    }
    return changes;
}

gboolean sc_is_acceptable(const ScEvaluation *job, const ScEvaluation *variant)
{
    SC_EACH (const ScDiag, diag, variant->result->diags.list) {
        gboolean is_new = diag->severity == SC_WARNING;
        SC_EACH (const ScDiag, known, job->result->diags.list)
            is_new &= known->code != diag->code || known->severity == SC_NOTE;
        if (is_new)
            return FALSE;
    }
    return sc_is_gpu_job(job) == sc_is_gpu_job(variant);
}

typedef struct {
    ScArena *arena;
    ScEvaluation *job, *variant;
    ScLosses losses;
    ScList *remarks;
} Review;

static void lose(Review *review, ScLoss loss, double part, ScStatement remark)
{
    review->losses.of[loss] = MAX(review->losses.of[loss], part);
    sc_list_add(review->arena, review->remarks, SC_COPY(review->arena, ScStatement, &remark));
}

static void compare_time(Review *review)
{
    ScFigures minutes = {SC_MINUTES, .need = sc_minutes_given(review->job),
                         .have = sc_minutes_given(review->variant)};
    double part = sc_time_loss(minutes.need, minutes.have);
    const char *sentence = isinf(minutes.need) ? sc_say_remark_time_limit : sc_say_remark_time;
    if (minutes.have < minutes.need)
        lose(review, SC_LOSES_TIME, part, (ScStatement){sentence, .figures = minutes});
}

/* -M and the reservation move together, so one remark serves for both. */
static void compare_memory(Review *review)
{
    double asked = sc_memory_asked(review->job);
    double gets = sc_memory_asked(review->variant);
    double limit = sc_memory_limit_given(review->job);
    double new_limit = sc_memory_limit_given(review->variant);
    double part = sc_memory_limit_loss(sc_memory_limit_needed(review->job), new_limit);
    if (gets < asked || (gets > asked && asked > 0))
        lose(review, SC_LOSES_RESOURCES, sc_loss(asked, gets),
             (ScStatement){sc_say_remark_memory, .amount = gets,
                           .text = sc_memory_text(review->arena, asked)});
    else if (new_limit < limit && isinf(limit))
        lose(review, SC_LOSES_RESOURCES, part,
             (ScStatement){sc_say_remark_new_memory_limit, .amount = new_limit});
    else if (new_limit < limit)
        lose(review, SC_LOSES_RESOURCES, part,
             (ScStatement){sc_say_remark_memory_limit, .amount = new_limit,
                           .text = sc_memory_text(review->arena, limit)});
}

static ScStatement range_remark(const Review *review, const char *sentence, ScRange before,
                                ScRange after)
{
    return (ScStatement){sentence, .range = after,
                         .part = SC_SAY(review->arena, sc_say_range, .range = before)};
}

static double gpu_memory_asked(ScEvaluation *eval)
{
    const ScResreq *resreq = eval->result->effective;
    ScList simples = resreq ? sc_resreq_simples(eval->arena, resreq) : (ScList){0};
    double mb = 0;
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage) {
            const ScUse *use = sc_choice_find(choice, SC_GPUS);
            if (use)
                mb = fmax(mb, sc_resource_amount(eval, "mem", use->gpu.memory, SC_IN_RESREQ));
        }
    }
    return mb;
}

/* The fix that lowers gmem makes the remark. */
static void compare_gpu_memory(Review *review)
{
    double *part = &review->losses.of[SC_LOSES_RESOURCES];
    if (sc_is_gpu_job(review->job))
        *part =
            fmax(*part, sc_loss(gpu_memory_asked(review->job), gpu_memory_asked(review->variant)));
}

static void compare_size(Review *review, ScSize before)
{
    ScSize after = review->variant->result->size;
    if (before.gpus.max && (after.gpus.min < before.gpus.min || after.gpus.min > before.gpus.max))
        lose(review, SC_LOSES_RESOURCES, sc_loss((double)before.gpus.min, (double)after.gpus.min),
             range_remark(review, sc_say_remark_gpus, before.gpus, after.gpus));
    if (before.hosts.max == 1 && before.tasks.max > 1 && after.hosts.max > 1)
        lose(review, SC_LOSES_ONE_HOST, 1,
             (ScStatement){sc_say_remark_hosts, .range = after.hosts});
    /* The slots of an exclusive job are those of its hosts, and say nothing of what it uses. */
    if (!review->job->request->exclusive)
        review->losses.of[SC_LOSES_SIZE] =
            sc_loss((double)before.slots.min, (double)after.slots.min);
    double fewer = (double)MIN(before.tasks.min, after.tasks.min);
    double more = (double)MAX(before.tasks.min, after.tasks.min);
    if (fewer < more)
        lose(review, SC_LOSES_SIZE, sc_loss(more, fewer),
             range_remark(review, sc_say_remark_tasks, before.tasks, after.tasks));
}

static gint64 tile_of(const ScEvaluation *eval)
{
    const ScResreq *resreq = eval->request->resreq;
    const ScSimple *simple = resreq ? sc_resreq_simple(resreq) : NULL;
    return simple && simple->span ? simple->span->ptile : 0;
}

static gboolean leaves_out(const Review *review, const char *option)
{
    return sc_request_find(review->job->request, option) &&
           !sc_request_find(review->variant->request, option);
}

static void compare_hosts(Review *review)
{
    gint64 before = tile_of(review->job);
    gint64 after = tile_of(review->variant);
    if (before > 0 && after != before && review->job->result->size.hosts.max > 1 &&
        review->variant->result->size.hosts.max > 1)
        lose(review, SC_LOSES_CHOICE, SC_SOME_LOSS,
             (ScStatement){after ? sc_say_remark_tile : sc_say_remark_any_tile, .count = after,
                           .amount = (double)before});
    if (leaves_out(review, "-x"))
        lose(review, SC_LOSES_CHOICE, SC_SOME_LOSS,
             (ScStatement){.sentence = sc_say_remark_shared_hosts});
    if (leaves_out(review, "-m"))
        lose(review, SC_LOSES_CHOICE, SC_SOME_LOSS,
             (ScStatement){.sentence = sc_say_remark_other_hosts});
}

ScLosses sc_review(ScArena *arena, ScEvaluation *job, const ScEvaluation *sized,
                   ScEvaluation *variant, ScList *remarks)
{
    Review review = {arena, job, variant, .remarks = remarks};
    compare_time(&review);
    compare_memory(&review);
    compare_gpu_memory(&review);
    if (sized)
        compare_size(&review, sized->result->size);
    compare_hosts(&review);
    return review.losses;
}
