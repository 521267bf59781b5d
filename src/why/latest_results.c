#include "why/latest_results.h"

#include "why/alike.h"

#include <string.h>

enum { MOST_RESULTS = 4 };

typedef struct {
    ScResult *result;
    ScJob shown; /* the result's job */
    char *id;    /* the result points at this wherever it names the job */
} Kept;

struct ScLatestResults {
    ScJobJudge *judge;
    void *data;
    ScAlikeJobs *alike; /* keeps Kept */
    ScResult *unshared;
};

static void free_unshared(void *data)
{
    ScLatestResults *latest = data;
    g_clear_pointer(&latest->unshared, sc_result_free);
}

ScLatestResults *sc_latest_results_new(ScArena *arena, ScJobJudge *judge, void *data)
{
    return sc_arena_own(
        arena,
        SC_MAKE(arena, ScLatestResults, judge, data, sc_alike_jobs_new(arena, MOST_RESULTS), NULL),
        free_unshared);
}

/* A report may quote a bsub line or a warning, and jobs that are alike can differ in those. */
static gboolean is_plain(const ScJob *job)
{
    return job->id && !job->foreign && !job->refusal && !job->is_as_typed &&
           !job->request->diags.list.length;
}

static Kept *judge_and_keep(ScLatestResults *latest, const ScJob *job, GError **error)
{
    ScArena *arena = sc_alike_jobs_arena(latest->alike);
    sc_arena_own(arena, sc_arena_share(job->request->arena), (GDestroyNotify)sc_arena_free);
    ScJob *copy = SC_COPY(arena, ScJob, job);
    char *id = sc_strdup(arena, job->id);
    copy->id = id;
    ScResult *result = latest->judge(copy, latest->data, error);
    if (!result)
        return NULL;
    sc_arena_own(arena, result, (GDestroyNotify)sc_result_free);
    return sc_alike_jobs_keep(latest->alike, SC_MAKE(arena, Kept, result, *result->job, id));
}

ScResult *sc_latest_results_get(ScLatestResults *latest, const ScJob *job, gboolean may_share,
                                GError **error)
{
    free_unshared(latest);
    if (!may_share || !is_plain(job))
        return latest->unshared = latest->judge(job, latest->data, error);
    const char *name = sc_request_value(job->request, "-J");
    g_autofree char *more = g_strdup_printf("%zu %s\n%s", strlen(job->id),
                                            job->state ? job->state : "", name ? name : "");
    Kept *kept = sc_alike_jobs_find(latest->alike, job, more);
    if (!kept && !(kept = judge_and_keep(latest, job, error)))
        return NULL;
    g_strlcpy(kept->id, job->id, strlen(kept->id) + 1);
    kept->shown.elements = job->elements;
    kept->shown.allocation = job->allocation;
    kept->shown.ending = job->ending;
    kept->result->job = &kept->shown;
    return kept->result;
}
