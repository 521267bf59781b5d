#include "cli/caller.h"

#include "load/context.h"

#include <string.h>

static gboolean rests_on_groups(const ScResult *result)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason->kinds & SC_USER_KINDS)
            return TRUE;
    }
    /* An earlier queue may have refused the user. */
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->code == SC_CODE_QUEUE_PASSED_OVER)
            return TRUE;
    }
    return FALSE;
}

ScResult *sc_evaluate_for_caller(ScArena *arena, const ScRequest *request, const ScCluster *cluster,
                                 ScContext *context, GError **error)
{
    ScResult *result = sc_evaluate(request, cluster, context, error);
    if (!result || !context->user.groups_of_login || !rests_on_groups(result))
        return result;
    sc_result_free(result);
    context->user = sc_read_user(arena, NULL, cluster);
    return sc_evaluate(request, cluster, context, error);
}
