#include "eval/advice/advice.h"

#include "eval/size/memory.h"
#include "eval/submit/default_limits.h"

/* Returns whether it warned. */
static gboolean check_reservation(ScEvaluation *eval, const ScTermPlan *term,
                                  const ScChoice *choice, const ScDefaultLimit *limit)
{
    ScReservation reservation = sc_reservation_of(eval, choice, "mem");
    ScFigures mb;
    /* What the queue itself reserves for every job says nothing about this one. */
    if (!reservation.written || !sc_location_is_in_request(reservation.written->location) ||
        !sc_limit_is_below(eval, term, reservation, limit->amount, &mb))
        return FALSE;
    ScDiag *diag = SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_DEFAULT_MEMORY_LIMIT, SC_NOWHERE,
                               sc_memory_limit_kills(eval) ? sc_say_default_limit_kills_early
                                                           : sc_say_default_limit_may_stop_early,
                               .kind = limit->config->kind, .name = limit->config->name,
                               .location = limit->location, .figures = mb);
    double enough = limit->amount * mb.need / mb.have;
    const ScQueueConfig *queue = eval->queue;
    if (limit->is_maximum ||
        (queue && queue->memory_location && enough > sc_memory_limit_mb(eval, queue->memory_limit)))
        return TRUE;
    diag->fix_option = "-M";
    diag->fix = sc_memory_argument(eval->arena, enough);
    return TRUE;
}

static void check_memory_limit(ScEvaluation *eval)
{
    if (eval->request->memory_limit || !eval->result->memory.reserved)
        return;
    ScDefaultLimit limit = sc_default_memory_limit(eval, eval->queue, eval->application);
    if (!limit.config)
        return;
    SC_EACH (const ScPlan, plan, eval->result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms) {
            SC_EACH (const ScChoice, choice, term->simple->rusage) {
                if (check_reservation(eval, term, choice, &limit))
                    return;
            }
        }
    }
}

/* A job that gets all the time that its queue allows, and at least a day, needs no note. */
static void check_run_limit(ScEvaluation *eval)
{
    const double day = 24 * 60;
    ScDefaultLimit limit = sc_default_run_limit(eval->queue, eval->application);
    if (!limit.config || (limit.is_maximum && limit.amount >= day) || eval->context->submitted ||
        sc_request_find(eval->request, "-W"))
        return;
    SC_DIAGNOSE(eval, SC_NOTE, SC_CODE_DEFAULT_RUN_LIMIT, SC_NOWHERE, sc_say_default_run_limit,
                .kind = limit.config->kind, .name = limit.config->name,
                .figures = {SC_MINUTES, .have = limit.amount});
}

void sc_add_default_limit_warnings(ScEvaluation *eval)
{
    check_memory_limit(eval);
    check_run_limit(eval);
}
