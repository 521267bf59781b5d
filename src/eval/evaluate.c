#include "eval/evaluate.h"

#include "base/error.h"
#include "cluster/host_list.h"
#include "eval/advice/advice.h"
#include "eval/certainty/certainty.h"
#include "eval/choose_queue.h"

static gboolean check_totals(const ScResult *result, GError **error)
{
    if (result->size.tasks.max > SC_MAX_COUNT)
        return sc_fail_count(error, "-R: the terms' tasks",
                             sc_printf(result->arena, SC_COUNT, result->size.tasks.max));
    gint64 elements = MAX(result->request->array.elements, 1);
    SC_EACH (const ScPlan, plan, result->plans) {
        ScRange slots = plan->size.slots;
        if (sc_multiply(slots.max == SC_OPEN ? slots.min : slots.max, elements) > SC_MAX_TOTAL)
            return sc_fail(
                error, SC_FAILURE_LIMIT,
                "the request's slots multiply past slotcalc's limit of 2^53 for a total");
    }
    return TRUE;
}

/* Each evaluation looks up every name that a pattern in -m stands for. */
static gboolean check_host_names(const ScRequest *request, GError **error)
{
    gint64 names = 0;
    SC_EACH (const ScName, name, request->hosts) {
        gint64 more = sc_host_pattern_count(name->text);
        if (more > SC_MAX_HOSTS - names)
            return sc_fail(error, SC_FAILURE_LIMIT,
                           "-m is past slotcalc's limit of a million names");
        names += MAX(more, 1);
    }
    return TRUE;
}

ScEvaluation *sc_judge_bsub(const ScRequest *request, const ScCluster *cluster,
                            const ScContext *context, GError **error)
{
    if (!check_host_names(request, error))
        return NULL;
    ScArena *arena = sc_arena_new();
    ScContext *own = SC_COPY(arena, ScContext, context);
    own->work = context->work ? context->work : SC_NEW(arena, ScWork);
    ScEvaluation *eval =
        sc_choose_queue(&(ScInput){.request = request, .cluster = cluster, .context = own});
    sc_arena_own(eval->arena, arena, (GDestroyNotify)sc_arena_free);
    if (eval->unfinished ? !sc_fail_work(error, "checking this job on this cluster")
                         : !check_totals(eval->result, error)) {
        sc_evaluation_free(eval);
        return NULL;
    }
    /* Advice on bsub's options is of no use to a job that another scheduler will run. */
    if (!context->foreign_rules)
        sc_add_warnings(eval);
    sc_find_doubts(eval);
    return eval;
}

ScResult *sc_evaluate_bsub(const ScRequest *request, const ScCluster *cluster,
                           const ScContext *context, GError **error)
{
    ScEvaluation *eval = sc_judge_bsub(request, cluster, context, error);
    if (!eval)
        return NULL;
    if (!context->foreign_rules && !context->without_fixes)
        sc_find_fixes(eval);
    return eval->result;
}
