/* Finds a user's running jobs, so that a report can say which jobs hold the slots. */
#include "cli/running_jobs.h"

#include "cli/why_input.h"
#include "read/config/config.h"
#include "why/explain.h"

typedef struct {
    ScArena *arena;
    const char *user;
    ScList running_jobs;
} Search;

gboolean sc_job_holds_slots(const ScJob *job)
{
    return !job->foreign && sc_job_has_started(job) && g_strcmp0(job->state, "DONE") != 0 &&
           g_strcmp0(job->state, "EXIT") != 0;
}

void sc_running_jobs_add(ScArena *arena, ScList *running_jobs, const ScJob *job)
{
    if (!job->id || !sc_job_holds_slots(job) || !sc_job_slots(job) ||
        running_jobs->length > SC_MOST_RUNNING_JOBS)
        return;
    SC_EACH (const ScRunningJob, known, *running_jobs) {
        if (g_str_equal(known->id, job->id))
            return;
    }
    SC_ADD(arena, running_jobs, ScRunningJob, sc_strdup(arena, job->id),
           sc_strdup(arena, sc_list_first(job->request->queues)), sc_job_slots(job));
}

static gboolean note_job(const ScJob *job, void *data, GError **error)
{
    Search *search = data;
    (void)error;
    if (g_strcmp0(job->user, search->user) == 0)
        sc_running_jobs_add(search->arena, &search->running_jobs, job);
    return TRUE;
}

void sc_running_jobs_look_up(const ScOptions *options, ScResult *result)
{
    Search search = {result->arena, options->context.user.name, {0}};
    if (!sc_waits_for_slots(result) || !search.user || *search.user == '-')
        return;
    ScWhyInput input = {.arena = result->arena};
    SC_EACH (const char, path, options->cluster->records.paths) {
        if (!options->live && !sc_config_is_named(path) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR))
            sc_why_input_add_file(&input, path);
    }
    const char *const listing[] = {"bjobs", "-r", "-w", "-u", search.user, NULL};
    char *no_words[] = {NULL};
    g_autoptr(GError) failure = NULL;
    if ((!options->live || sc_why_input_open(&input, no_words, listing, &failure)) &&
        sc_why_input_read(&input, note_job, &search, NULL, &failure) >= 0)
        sc_name_running_jobs(result, search.running_jobs);
    else
        sc_result_not_checked(result, SC_SAY(result->arena, sc_say_skip_running_jobs,
                                             .text = sc_strdup(result->arena, failure->message)));
}
