#include "site/what_if/own_request.h"

#include "base/error.h"
#include "eval/submit/default_limits.h"
#include "read/jobs/gpu_request.h"
#include "site/replay/judge.h"
#include "why/own_resreq.h"

#include <math.h>
#include <string.h>

ScConfigs sc_configs_of(const ScClusterState *state, const char *queue, const ScRequest *request)
{
    const char *application = sc_request_value(request, "-app");
    return (ScConfigs){queue ? sc_queue_config_find(state->queues, queue) : NULL,
                       application ? sc_queue_config_find(state->applications, application) : NULL};
}

/* The unit of a bare number depends on the cluster, and LSF cuts digits off when it shows one. */
static gboolean is_default_memory(ScJobLimit shown, const ScQueueConfig *config)
{
    if (!config || !(config->default_memory_location || config->memory_location))
        return FALSE;
    ScAmount usual =
        config->default_memory_location ? config->default_memory_limit : config->memory_limit;
    for (ScUnit unit = SC_KB; unit <= SC_TB; unit++) {
        if (fabs(sc_amount_mb(usual, unit) - shown.amount) <= shown.precision)
            return TRUE;
    }
    return FALSE;
}

static gboolean may_be_added(ScJobLimit shown)
{
    return shown.amount > 0 && shown.origin == SC_LIMIT_OF_UNKNOWN_ORIGIN;
}

/* Sets an option of `job`; NULL removes it. Returns FALSE if bsub would refuse the result. */
static gboolean change(ScArena *arena, ScJob *job, const char *name, const char *value)
{
    ScRequest *request = sc_request_vary(
        job->request, sc_list_of(arena, SC_MAKE(arena, ScChange, name, value, NULL)));
    if (request)
        job->request = sc_arena_own(arena, request, (GDestroyNotify)sc_request_free);
    return request != NULL;
}

/* Removes the limits which the job would also get without asking, and returns whether it had any.
 * A run limit that is scaled for a host cannot be compared, so it is removed too. */
static gboolean remove_default_limits(ScArena *arena, ScJob *job, ScConfigs in)
{
    double minutes = sc_default_run_limit(in.queue, in.application).amount;
    guint removed = 0;
    if (may_be_added(job->run_limit) &&
        (job->run_limit.host || fabs(job->run_limit.amount - minutes) < 1) &&
        change(arena, job, "-W", NULL))
        removed |= SC_SHOWS_RUN_LIMIT;
    if (may_be_added(job->memory_limit) &&
        (is_default_memory(job->memory_limit, in.queue) ||
         is_default_memory(job->memory_limit, in.application)) &&
        change(arena, job, "-M", NULL))
        removed |= SC_SHOWS_MEMORY_LIMIT;
    job->shows &= ~removed;
    /* LSF has accepted these limits, but perhaps would not under the proposal. */
    job->run_limit = job->memory_limit = (ScJobLimit){0};
    return removed != 0;
}

/* The GPUs that `gpus` asks for, or else the first term of `resreq`. Both may be NULL. */
static const ScUse *gpu_use(ScArena *arena, const ScGpuString *gpus, const ScResreq *resreq)
{
    const ScSimple *simple = resreq ? sc_list_first(sc_resreq_simples(arena, resreq)) : NULL;
    const ScChoice *choice = simple ? sc_list_first(simple->rusage) : NULL;
    const ScUse *use = choice ? sc_choice_find(choice, SC_GPUS) : NULL;
    return use || !gpus ? use : sc_gpu_string_use(arena, gpus);
}

static gint64 count_of(const ScUse *use)
{
    const ScQuantity *count = use ? sc_list_first(use->amounts) : NULL;
    return count ? (gint64)MIN(count->amount.value, SC_MAX_COUNT) : 0;
}

/* The number of GPUs that a job gets without asking. */
static gint64 default_gpus(ScArena *arena, ScConfigs in)
{
    const ScQueueConfig *const levels[] = {in.application, in.queue};
    gint64 count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(levels) && !count; i++)
        count = levels[i] ? count_of(gpu_use(arena, levels[i]->gpus, levels[i]->resreq)) : 0;
    return count;
}

static gboolean names_gpus(const char *resreq)
{
    return resreq && strstr(resreq, SC_GPUS);
}

/* lsb.acct and bacct show -gpu only as a part of the merged -R. It is made an option again. */
static void restore_gpu_option(ScArena *arena, ScJob *job)
{
    const ScUse *use = gpu_use(arena, NULL, job->request->resreq);
    if (!use || use->qualifiers.length || job->request->gpus)
        return;
    ScShownRequest shown = {.combined_resreq = sc_request_value(job->request, "-R"),
                            .gpu = sc_printf(arena, "num=" SC_COUNT, count_of(use))};
    sc_separate_gpu_request(arena, &shown);
    if (!shown.gpu || !change(arena, job, "-gpu", shown.gpu))
        return;
    job->resreq_merged = *shown.combined_resreq != '\0';
    change(arena, job, "-R", job->resreq_merged ? shown.combined_resreq : NULL);
    /* The other keys of -gpu have become conditions in the merged -R, and stay with the job. */
    job->requested_resreq = NULL;
}

/* Leaves only the GPUs that the job asked for. Returns whether some were taken for the queue's. */
static gboolean remove_default_gpus(ScArena *arena, ScJob *job, ScConfigs in)
{
    if (!job->resreq_merged || names_gpus(job->requested_resreq))
        return FALSE;
    if (job->requested_gpu) {
        change(arena, job, "-gpu", job->requested_gpu);
        return FALSE;
    }
    restore_gpu_option(arena, job);
    gint64 count = count_of(gpu_use(arena, job->request->gpus, NULL));
    if (!count || count != default_gpus(arena, in) || !change(arena, job, "-gpu", NULL))
        return FALSE;
    job->shows &= ~(guint)SC_SHOWS_GPUS;
    return TRUE;
}

ScOwnRequest sc_own_request(ScArena *arena, const ScJob *job, const ScClusterState *state)
{
    ScConfigs in = sc_configs_of(state, sc_list_first(job->request->queues), job->request);
    ScJob *own = SC_COPY(arena, ScJob, sc_job_as_accepted(arena, job, state));
    ScOwnRequest found = {.job = own};
    found.limit_left_out = remove_default_limits(arena, own, in);
    found.gpus_left_out = remove_default_gpus(arena, own, in);
    const ScResreq *added = NULL;
    own->request = sc_job_with_own_resreq(arena, own, state, &added)->request;
    if (!own->resreq_merged || added)
        return found;
    gboolean loses_gpus =
        names_gpus(sc_request_value(own->request, "-R")) && !names_gpus(own->requested_resreq);
    found.keeps_merged =
        !own->requested_resreq || loses_gpus || !change(arena, own, "-R", own->requested_resreq);
    return found;
}
