#include "eval/evaluate.h"

#include "base/error.h"
#include "cluster/host_list.h"
#include "eval/advice/fixes.h"
#include "eval/advice/warnings.h"
#include "eval/certainty/certainty.h"
#include "sched/verdict/evaluate.h"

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

/* Each pass looks up every name that a pattern stands for. */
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

ScResult *sc_evaluate(const ScRequest *request, const ScCluster *cluster, const ScContext *context,
                      GError **error)
{
    if (!check_host_names(request, error))
        return NULL;
    if (request->foreign) {
        ScResult *result = sc_judge_foreign(request, cluster, context, error);
        if (result)
            sc_suggest_foreign(result, cluster, context);
        return result;
    }
    ScEvaluation eval = {.request = request, .cluster = cluster, .context = context};
    sc_pass_run(&eval);
    if (!check_totals(eval.result, error)) {
        sc_result_free(eval.result);
        return NULL;
    }
    if (!context->own_rules)
        sc_advise(&eval);
    sc_weigh_certainty(&eval);
    if (!context->own_rules)
        sc_suggest(&eval);
    return eval.result;
}
