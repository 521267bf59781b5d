#include "why/job_commands.h"

#include "request/edit.h"

#include <string.h>

static const ScChange *change_of(const ScSuggestion *suggestion, const char *option)
{
    SC_EACH (const ScChange, change, suggestion->changes) {
        if (g_str_equal(change->name, option))
            return change;
    }
    return NULL;
}

/* Does nothing if the suggestion changes that option already. */
static void also_change(ScArena *arena, ScSuggestion *suggestion, const char *option,
                        const char *value)
{
    if (!change_of(suggestion, option))
        SC_ADD(arena, &suggestion->changes, ScChange, option, value, NULL);
}

/* LSF refuses a number of GPUs in both -R and -gpu. So a new -R with GPUs must also replace the
 * -gpu that the job may have. */
static void replace_gpu_option(ScArena *arena, const ScJob *job, ScSuggestion *suggestion)
{
    if (!job->gpu_option_unknown || !change_of(suggestion, "-R") || change_of(suggestion, "-gpu"))
        return;
    also_change(arena, suggestion, "-gpu", sc_request_value(job->request, "-gpu"));
    sc_list_add(arena, &suggestion->remarks, SC_SAY(arena, sc_say_remark_gpu_option));
}

/* A job without -n got its number of tasks from its compound -R, and keeps it under a new -R. */
static void replace_task_count(ScResult *result, ScSuggestion *suggestion)
{
    if (!result->request->has_tasks && change_of(suggestion, "-R") &&
        suggestion->least_tasks != result->size.tasks.min)
        also_change(result->arena, suggestion, "-n",
                    sc_printf(result->arena, SC_COUNT, suggestion->least_tasks));
}

/* volclava copies a queue's default limits into the job, and IBM LSF may do so too. They would then
 * go with the job to a queue that refuses them, or that was chosen for its higher limits. A limit
 * that may be the job's own is stated if the job could otherwise fall to the new queue's default.
 */
static void settle_limit(ScResult *result, ScSuggestion *suggestion, const char *option,
                         const ScJobLimit *limit, gboolean may_fall)
{
    const char *value = sc_request_value(result->request, option);
    gboolean may_be_own = limit->origin == SC_LIMIT_OF_UNKNOWN_ORIGIN &&
                          sc_list_has_string(suggestion->words, option);
    if (limit->amount > 0 && (!value || (may_fall && may_be_own)))
        also_change(result->arena, suggestion, option, value);
}

static void settle_limits(ScResult *result, ScSuggestion *suggestion, const ScClusterState *state,
                          const char *new_queue)
{
    const ScJob *job = result->job;
    const ScQueueConfig *queue =
        state->is_peer ? NULL : sc_queue_config_find(state->queues, new_queue);
    settle_limit(result, suggestion, "-W", &job->run_limit,
                 queue && queue->default_run_minutes > 0 &&
                     (double)queue->default_run_minutes < job->run_limit.amount);
    settle_limit(result, suggestion, "-M", &job->memory_limit,
                 queue && queue->default_memory_location);
}

/* volclava was seen to refuse these parts of -R, and -gpu. */
static gboolean peers_refuse(const ScSuggestion *suggestion)
{
    static const char newer[] = "\\{|(affinity|same|cu)\\[|=[0-9.]+([KMGT]|/(task|host|job))";
    SC_EACH (const ScChange, change, suggestion->changes) {
        if (change->value && (g_str_equal(change->name, "-gpu") ||
                              (g_str_equal(change->name, "-R") &&
                               g_regex_match_simple(newer, change->value, G_REGEX_RAW, 0))))
            return TRUE;
    }
    return FALSE;
}

void sc_complete_job_fixes(ScResult *result, const ScClusterState *state)
{
    ScList kept = {0};
    SC_EACH (ScSuggestion, suggestion, result->suggestions) {
        const ScChange *move = change_of(suggestion, "-q");
        if (!suggestion->only_corrects) {
            if (state->is_peer && peers_refuse(suggestion))
                continue;
            replace_gpu_option(result->arena, result->job, suggestion);
            replace_task_count(result, suggestion);
            if (move && move->value)
                settle_limits(result, suggestion, state, move->value);
        }
        sc_list_add(result->arena, &kept, suggestion);
    }
    result->suggestions = kept;
}

/* These are the options in bmod's manual that can change a verdict. It cannot change the indexes
 * of an array, the owner of a job, or whether a job is interactive. */
static gboolean bmod_can_make(const ScSuggestion *suggestion)
{
    static const char *const options[] = {
        "-app", "-ar", "-b", "-c", "-G",   "-g", "-gpu", "-hl", "-hostfile", "-Lp", "-M", "-m",
        "-n",   "-P",  "-q", "-R", "-sla", "-U", "-W",   "-w",  "-We",       "-x",  NULL};
    SC_EACH (const ScChange, change, suggestion->changes) {
        if (!g_strv_contains(options, change->name))
            return FALSE;
    }
    return TRUE;
}

/* bswitch moves a job to one queue. bmod takes bsub's options, and removes one if an "n" follows
 * its name. Its -R replaces every -R of the job. It checks the job as a whole, so all changes go
 * in one command. */
static ScList changing_command(const ScResult *result, const ScSuggestion *suggestion)
{
    ScArena *arena = result->arena;
    const ScChange *move = change_of(suggestion, "-q");
    gboolean only_moves =
        suggestion->changes.length == 1 && move && move->value && !strchr(move->value, ' ');
    ScList words = sc_list_of(arena, only_moves ? "bswitch" : "bmod");
    if (only_moves) {
        sc_list_add(arena, &words, move->value);
        return words;
    }
    ScList names = sc_changed_names(arena, suggestion->changes);
    SC_EACH (const char, name, names) {
        ScList option = sc_changed_option(arena, result->request, suggestion->changes, name);
        sc_list_extend(arena, &words,
                       option.length ? option : sc_list_of(arena, sc_printf(arena, "%sn", name)));
    }
    return words;
}

/* Returns `words` with the job's number. */
static ScList add_command(ScArena *arena, ScSuggestion *suggestion, ScList words, const char *id)
{
    sc_list_add(arena, &words, id ? id : "JOBID");
    sc_list_add(arena, &suggestion->commands, SC_COPY(arena, ScList, &words));
    return words;
}

void sc_add_job_commands(ScResult *result, const char *id)
{
    ScArena *arena = result->arena;
    gboolean is_held = g_strcmp0(result->job->state, "PSUSP") == 0 ||
                       (!result->job->state && sc_request_find(result->request, "-H"));
    SC_EACH (ScSuggestion, suggestion, result->suggestions) {
        if (suggestion->only_corrects)
            continue;
        suggestion->commands = (ScList){0};
        suggestion->resubmits = !bmod_can_make(suggestion);
        if (suggestion->resubmits) {
            add_command(arena, suggestion, sc_list_of(arena, "bkill"), id);
            continue;
        }
        suggestion->command =
            add_command(arena, suggestion, changing_command(result, suggestion), id);
        if (is_held)
            add_command(arena, suggestion, sc_list_of(arena, "bresume"), id);
    }
}
