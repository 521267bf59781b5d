#include "eval/hosts/remote.h"

#include "base/text.h"
#include "eval/settings.h"
#include "resreq/select.h"

/* A host of which nothing is known but whether it has the resources that mark hosts of a cloud. */
typedef struct {
    ScList resources;
    ScTruth has_them;
} Host;

static ScValue value_of(void *data, const ScExpr *name)
{
    const Host *host = data;
    if (!sc_list_has_string(host->resources, name->text))
        return sc_value_unknown();
    return (ScValue){.number = {host->has_them == SC_YES, host->has_them == SC_YES},
                     .defined = host->has_them};
}

/* RC_HOSTS = all stands for each resource in LSB_RC_EXTERNAL_HOST_FLAG. */
static ScList cloud_resources(ScEvaluation *eval)
{
    const char *all = sc_settings_value(&eval->state->settings, "LSB_RC_EXTERNAL_HOST_FLAG");
    return all && sc_list_has_string(eval->queue->cloud_resources, "all")
               ? sc_text_split(eval->arena, all, "\"" SC_BLANKS)
               : eval->queue->cloud_resources;
}

static ScTruth holds(ScEvaluation *eval, const ScExpr *select, ScTruth in_cloud)
{
    Host host = {cloud_resources(eval), in_cloud};
    return sc_select_holds(select, &(ScHostView){value_of, &host, sc_select_scale(eval)});
}

gboolean sc_asks_for_remote_hosts(ScEvaluation *eval, const ScPlan *plan)
{
    if (!eval->queue || !(eval->queue->borrows || eval->queue->forwards))
        return FALSE;
    SC_EACH (const ScTermPlan, term, plan->terms) {
        const ScExpr *select = term->simple->select;
        if (select && holds(eval, select, SC_YES) > holds(eval, select, SC_NO))
            return TRUE;
    }
    return eval->chosen_hosts && eval->chosen_hosts->has_remote;
}
