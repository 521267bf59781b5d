/* Unless ABS_RUNLIMIT is set, LSF multiplies each run limit by the CPU factor of a host: the one
 * that it names, or that of DEFAULT_HOST_SPEC, or else one that may be any host of the cluster. */
#include "eval/submit/run_limit.h"

#include "base/text.h"
#include "eval/submit/refuse.h"
#include "eval/submit/shown_limits.h"

#include <math.h>

/* The host or model by which a run limit is scaled; NULL if that is not known. */
static const char *scaling_host(const ScEvaluation *eval, const char *named)
{
    if (named && *named)
        return named;
    if (eval->queue && eval->queue->default_host)
        return eval->queue->default_host;
    return sc_settings_value(&eval->state->settings, "DEFAULT_HOST_SPEC");
}

static ScInterval factor_of(const ScClusterState *state, const char *name)
{
    if (!name)
        return state->cpu_factors;
    guint host = sc_state_host(state, name);
    if (host == SC_UNLISTED)
        return sc_state_cpu_factor(state, name, 0);
    return sc_state_cpu_factor(state, state->hosts[host].spec->model,
                               state->hosts[host].spec->cpuf);
}

/* How RUNLIMIT must be multiplied before it is compared with -W. */
typedef struct {
    ScInterval ratio;
    gboolean named;      /* -W or RUNLIMIT names a host or a model */
    gboolean from_hosts; /* the ratio comes from the factors of the known hosts */
} Scaling;

static Scaling find_scaling(const ScEvaluation *eval, const ScQueueConfig *config)
{
    const ScClusterState *state = eval->state;
    const char *slash = strchr(sc_request_value(eval->request, "-W"), '/');
    const char *of_job = scaling_host(eval, slash ? slash + 1 : NULL);
    const char *of_limit = scaling_host(eval, config->run_host);
    if (sc_settings_is_on(&state->settings, "ABS_RUNLIMIT") ||
        (eval->application && eval->application->run_absolute) ||
        (of_job && g_strcmp0(of_job, of_limit) == 0))
        return (Scaling){.ratio = {1, 1}};
    ScInterval job = factor_of(state, of_job);
    ScInterval limit = factor_of(state, of_limit);
    return (Scaling){{limit.min / job.max, job.min > 0 ? limit.max / job.min : INFINITY},
                     slash || config->run_host,
                     TRUE};
}

void sc_check_run_limit(ScEvaluation *eval, const ScQueueConfig *config)
{
    if (!config->run_location || !eval->request->run_minutes ||
        !sc_request_find(eval->request, "-W") || sc_limit_is_accepted(eval, "-W"))
        return;
    const double rounding = 1e-6;
    Scaling scaling = find_scaling(eval, config);
    double written = (double)config->run_minutes;
    /* Without lsb.params, ABS_RUNLIMIT may be set. */
    if (!eval->state->settings.seen[SC_LSB_PARAMS] &&
        !sc_settings_get(&eval->state->settings, "ABS_RUNLIMIT"))
        scaling.ratio = (ScInterval){MIN(scaling.ratio.min, 1), MAX(scaling.ratio.max, 1)};
    /* The likeliest ratio is the one nearest to 1. */
    ScFigures minutes = {
        SC_MINUTES, .need = (double)eval->request->run_minutes,
        .have = floor(written * CLAMP(1, scaling.ratio.min, scaling.ratio.max) + rounding)};
    if (minutes.need <= minutes.have) {
        if (scaling.named && minutes.need > written * scaling.ratio.min + rounding) {
            SC_NOT_CHECKED(eval, sc_say_skip_scaled_run_limit, .location = config->run_location);
            sc_list_add(eval->arena, &eval->caveats,
                        SC_SAY(eval->arena, sc_say_caveat_scaled_run_limit));
        }
        return;
    }
    ScReason *reason =
        sc_refuse_job(eval, SC_CODE_RUN_LIMIT, "RUNLIMIT", config->run_location,
                      SC_SAY(eval->arena, sc_say_above_maximum, .text = "-W", .kind = config->kind,
                             .name = config->name, .figures = minutes));
    if (minutes.have != written)
        sc_reason_extend(reason, SC_SAY(eval->arena, sc_say_scaled_by_cpu_factors));
    if (config == eval->queue)
        reason->lsf_text = sc_say_lsf_run_limit;
    else
        sc_reason_uses(reason, SC_RULE_APPLICATION_MAXIMUM);
    if (!(minutes.need > written * scaling.ratio.max + rounding)) {
        sc_reason_uses(reason, SC_RULE_RUN_LIMIT_SCALING);
    } else if (scaling.from_hosts) {
        reason->grounds.kinds |= SC_HOST_KINDS | SC_KIND(SC_REC_HOST_MODEL);
        reason->grounds.needs_host_list = TRUE;
    }
}
