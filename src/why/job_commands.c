#include "why/job_commands.h"

static gboolean changes_option(const ScSuggestion *suggestion, const char *option)
{
    SC_EACH (const ScChange, change, suggestion->changes) {
        if (g_str_equal(change->name, option))
            return TRUE;
    }
    return FALSE;
}

/* LSF refuses a number of GPUs in both -R and -gpu. So a new -R with GPUs must also replace the
 * -gpu that the job may have. */
static void replace_gpu_option(ScArena *arena, const ScJob *job, ScSuggestion *suggestion)
{
    if (!job->gpu_option_unknown || !changes_option(suggestion, "-R") ||
        changes_option(suggestion, "-gpu"))
        return;
    SC_ADD(arena, &suggestion->changes, ScChange, "-gpu", sc_request_value(job->request, "-gpu"),
           NULL);
    sc_list_add(arena, &suggestion->remarks, SC_SAY(arena, sc_say_remark_gpu_option));
}

/* bswitch moves a job. bmod takes bsub's options, and removes one if an "n" follows its name. */
static ScList changing_command(ScArena *arena, const ScSuggestion *suggestion, const char *id)
{
    const ScChange *first = sc_list_first(suggestion->changes);
    gboolean only_moves = suggestion->changes.length == 1 && g_str_equal(first->name, "-q");
    ScList words = sc_list_of(arena, only_moves ? "bswitch" : "bmod");
    SC_EACH (const ScChange, change, suggestion->changes) {
        if (!only_moves)
            sc_list_add(arena, &words,
                        change->value ? change->name : sc_printf(arena, "%sn", change->name));
        if (change->value)
            sc_list_add(arena, &words, change->value);
    }
    sc_list_add(arena, &words, id ? id : "JOBID");
    return words;
}

void sc_add_job_commands(ScResult *result, const char *id)
{
    SC_EACH (ScSuggestion, suggestion, result->suggestions) {
        if (suggestion->only_corrects)
            continue;
        replace_gpu_option(result->arena, result->job, suggestion);
        suggestion->command = changing_command(result->arena, suggestion, id);
    }
}
