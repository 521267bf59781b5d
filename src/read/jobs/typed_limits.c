#include "read/jobs/typed_limits.h"

static const char *without_option(ScJobLimit *limit, const char *shown, gboolean whole)
{
    if (!whole)
        return shown;
    limit->origin = SC_LIMIT_NOT_TYPED;
    return NULL;
}

const char *sc_compare_run_limit(ScJobLimit *limit, const char *shown, const ScRequest *typed,
                                 gboolean whole)
{
    if (!typed->run_minutes)
        return without_option(limit, shown, whole);
    if (shown && !limit->host && ABS(limit->amount - (double)typed->run_minutes) >= 1)
        return shown;
    limit->origin = SC_LIMIT_TYPED;
    return sc_request_value(typed, "-W");
}

const char *sc_compare_memory_limit(ScJobLimit *limit, const char *shown, const ScRequest *typed,
                                    gboolean whole)
{
    if (!typed->memory_limit)
        return without_option(limit, shown, whole);
    if (!shown) {
        limit->origin = SC_LIMIT_TYPED;
        return sc_request_value(typed, "-M");
    }
    /* A number without a unit may be in any unit. */
    for (ScUnit unit = SC_KB; unit <= SC_TB; unit++) {
        double mb = sc_amount_mb(typed->memory_limit->amount, unit);
        if (ABS(mb - limit->amount) < MAX(limit->precision, 1)) {
            limit->origin = SC_LIMIT_TYPED;
            return sc_memory_argument(typed->arena, mb);
        }
    }
    return shown;
}
