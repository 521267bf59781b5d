#include "result/certain.h"

gboolean sc_reason_is_certain(const ScReason *reason)
{
    return !reason->grounds.doubts.length;
}

/* Alternative 0 stands for the reasons that hold for the whole job. */
static gboolean has_certain_reason(const ScResult *result, guint alternative)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        if (sc_reason_is_certain(reason) && reason->effect == result->verdict &&
            reason->alternative == alternative)
            return TRUE;
    }
    return FALSE;
}

gboolean sc_result_is_certain(const ScResult *result)
{
    if (result->confirmed)
        return TRUE;
    if (result->doubts.length || result->verdict == SC_UNCHECKED)
        return FALSE;
    if (!result->reasons.length)
        return !result->assumptions.length;
    guint proved = 0;
    SC_EACH (const ScPlan, plan, result->plans)
        proved += has_certain_reason(result, plan->number) ? 1 : 0;
    /* To stop a job, every alternative must fail. For a wait, one alternative is enough. */
    return has_certain_reason(result, 0) ||
           (proved > 0 && (proved == result->plans.length || !sc_verdict_blocks(result->verdict)));
}
