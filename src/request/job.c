#include "request/job.h"

gboolean sc_refusal_is_of_bsub(const ScRefusal *refusal)
{
    return g_str_equal(refusal->program, "bsub");
}

/* A job can also be killed while it is pending, but it then reaches no limit and uses nothing. */
static gboolean shows_a_run(const ScJob *job)
{
    const ScEnding *ending = &job->ending;
    return ending->ended &&
           (!job->id || ending->exit_code || ending->signal || ending->run_seconds > 0 ||
            ending->peak_mb > 0 || (ending->cause && g_str_has_suffix(ending->cause, "LIMIT")));
}

gboolean sc_job_has_started(const ScJob *job)
{
    static const char *const states[] = {"RUN",  "SSUSP", "USUSP", "DONE",
                                         "PROV", "UNKWN", "ZOMBI", NULL};
    if (job->foreign)
        return job->foreign->started;
    if (g_strcmp0(job->state, "PEND") == 0 || g_strcmp0(job->state, "PSUSP") == 0)
        return FALSE;
    return job->allocation.length || shows_a_run(job) ||
           (job->state && g_strv_contains(states, job->state));
}

gint64 sc_job_slots(const ScJob *job)
{
    gint64 slots = 0;
    SC_EACH (const ScHostShare, share, job->allocation)
        slots = sc_add(slots, share->tasks);
    return slots;
}

ScRange sc_job_gpus(const ScJob *job)
{
    ScRange gpus = {0, job->allocation.length ? 0 : SC_OPEN};
    SC_EACH (const ScHostShare, share, job->allocation)
        gpus = sc_range_add(gpus, (ScRange){share->gpus, share->gpus ? share->gpus : SC_OPEN});
    return gpus;
}

gboolean sc_job_may_hide(const ScJob *job, const char *name)
{
    static const struct {
        const char *name;
        ScShownOption bit;
    } options[] = {
        {"-P", SC_SHOWS_PROJECT},   {"-app", SC_SHOWS_APPLICATION}, {"-G", SC_SHOWS_USER_GROUP},
        {"-x", SC_SHOWS_EXCLUSIVE}, {"-I", SC_SHOWS_INTERACTIVE},   {"-R", SC_SHOWS_RESREQ},
        {"-gpu", SC_SHOWS_GPUS},    {"-W", SC_SHOWS_RUN_LIMIT},     {"-M", SC_SHOWS_MEMORY_LIMIT},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        if (g_str_equal(name, options[i].name))
            return !(job->shows & options[i].bit) && !sc_request_find(job->request, name);
    }
    return FALSE;
}
