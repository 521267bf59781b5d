#include "eval/submit/shown_limits.h"

/* The limit of the listed job, if the request still has it as `option`; otherwise NULL. */
static const ScJobLimit *shown_limit(const ScEvaluation *eval, const char *option)
{
    const ScJob *job = eval->context->job;
    if (!job ||
        g_strcmp0(sc_request_value(job->request, option), sc_request_value(eval->request, option)))
        return NULL;
    const ScJobLimit *limit = g_str_equal(option, "-W") ? &job->run_limit : &job->memory_limit;
    return limit->amount > 0 ? limit : NULL;
}

gboolean sc_limit_is_accepted(const ScEvaluation *eval, const char *option)
{
    const ScJobLimit *limit = shown_limit(eval, option);
    if (!limit)
        return FALSE;
    const ScRequest *listed = eval->context->job->request;
    if (g_strcmp0(sc_list_first(listed->queues), sc_list_first(eval->request->queues)) != 0)
        return FALSE;
    /* An audit judges the listed request itself, and should find an exact limit that is too high.
     */
    return listed != eval->request || limit->host || limit->precision > 0;
}

static gboolean sets_run_limit(const ScQueueConfig *config)
{
    return config && config->run_location;
}

gboolean sc_run_limit_is_own(const ScEvaluation *eval)
{
    const ScJobLimit *limit = shown_limit(eval, "-W");
    return !limit || limit->origin == SC_LIMIT_TYPED ||
           !(limit->host || sets_run_limit(eval->queue) || sets_run_limit(eval->application));
}
