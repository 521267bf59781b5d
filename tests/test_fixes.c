/* What must hold for every fix, tried on random clusters and jobs. A round's number is its seed.
 */
#include "support/gpu_site.h"

#include "base/text.h"
#include "eval/evaluate.h"
#include "load/readers.h"
#include "why/explain.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { JOBS = 12 };
enum { FIXES, OF_GPUS, MOVES, OF_OTHER_JOBS, OF_LIMITS, OF_SUBMITTED, BMODS, BSWITCHES, COUNTS };

static ScResult *judge(const Trial *trial, ScList words, gboolean submitted)
{
    const ScRequest *request = gpu_site_request(trial, words);
    ScContext context = {
        .user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC, .submitted = submitted};
    ScResult *result = sc_evaluate_bsub(request, trial->cluster, &context, NULL);
    assert_non_null(result);
    return result;
}

static gboolean has_diag(const ScResult *result, ScCode code)
{
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->code == code)
            return TRUE;
    }
    return FALSE;
}

static double minutes_of(const ScResult *result, const QueueLimits *limits)
{
    gint64 own = result->request->run_minutes;
    return own ? (double)own : limits[result->queue[1] - '0'].minutes[0];
}

static double memory_limit_of(const ScResult *result, const QueueLimits *limits)
{
    return result->memory.limit > 0 ? result->memory.limit : limits[result->queue[1] - '0'].mb[0];
}

static double reservation_of(const ScResult *result)
{
    return result->memory.task.max > 0 ? result->memory.task.max : result->memory.host.max;
}

static gboolean remarks(const ScSuggestion *fix, const char *sentence)
{
    SC_EACH (const ScStatement, remark, fix->remarks) {
        if (remark->sentence == sentence)
            return TRUE;
    }
    return FALSE;
}

/* NULL if the fix keeps the run time, the memory and the size, or says that it does not. */
static const char *silent_loss(const ScResult *job, const ScSuggestion *fix, const ScResult *fixed,
                               const QueueLimits *limits)
{
    gboolean says_memory = remarks(fix, sc_say_remark_memory);
    if (minutes_of(fixed, limits) < minutes_of(job, limits) && !remarks(fix, sc_say_remark_time) &&
        !remarks(fix, sc_say_remark_time_limit))
        return "it does not say that it has less run time";
    if (memory_limit_of(fixed, limits) < memory_limit_of(job, limits) && !says_memory &&
        !remarks(fix, sc_say_remark_memory_limit) && !remarks(fix, sc_say_remark_new_memory_limit))
        return "it does not say that it has a lower memory limit";
    if (reservation_of(fixed) < reservation_of(job) && !says_memory)
        return "it does not say that it reserves less memory";
    if (reservation_of(fixed) < reservation_of(job) && reservation_of(fixed) > 124 * 1024)
        return "it leaves no room below the memory of a host";
    if (fixed->size.tasks.min != job->size.tasks.min && !remarks(fix, sc_say_remark_tasks))
        return "it does not say that it has other tasks";
    if (job->size.hosts.max == 1 && job->size.tasks.max > 1 && fixed->size.hosts.max > 1 &&
        !remarks(fix, sc_say_remark_hosts))
        return "it does not say that it needs several hosts";
    return NULL;
}

/* NULL if the fix is as it should be. */
static const char *fault_of(const ScResult *job, const ScSuggestion *fix, const ScResult *fixed,
                            const QueueLimits *limits)
{
    gboolean moved = strcmp(job->queue, fixed->queue) != 0;
    SC_EACH (const ScDiag, diag, fixed->diags.list) {
        if (diag->severity != SC_NOTE && !has_diag(job, diag->code))
            return diag->message;
    }
    if (fixed->verdict != SC_FITS)
        return "it does not fit";
    if (fixed->caveats.length != fix->caveats.length)
        return "it does not say what was not checked";
    if (!sc_range_equal(fixed->size.gpus, fix->gpus))
        return "it has other GPUs than it says";
    if ((job->size.gpus.max > 0) != (fixed->size.gpus.max > 0))
        return "it gives GPUs to a job without any, or takes all away";
    if (fixed->size.gpus.min < job->size.gpus.min && !remarks(fix, sc_say_remark_gpus))
        return "it does not say that it has fewer GPUs";
    if (moved && !job->size.gpus.max && strchr("12", fixed->queue[1]))
        return "it sends a job without GPUs to a queue for GPUs";
    return silent_loss(job, fix, fixed, limits);
}

static gboolean changes(const ScSuggestion *fix, const char *option)
{
    SC_EACH (const ScChange, change, fix->changes) {
        if (g_str_equal(change->name, option))
            return TRUE;
    }
    return FALSE;
}

/* What bjobs -l shows of a pending job: its options, and the limits in force, whoever set them. */
static const char *listing_of(ScArena *arena, const ScResult *job, const QueueLimits *limits)
{
    static const char *const labels[][2] = {
        {"-R", "Requested Resources"}, {"-gpu", "Requested GPU"}, {"-m", "Specified Hosts"}};
    GString *out = g_string_new(NULL);
    g_string_append_printf(out,
                           "Job <7>, User <ann>, Project <default>, Status <PEND>, Queue <%s>, "
                           "Command <run>\nMon Mar  2 09:14:07: Submitted from host <h0>, "
                           "CWD </tmp>, %s Task(s)",
                           job->queue, sc_request_value(job->request, "-n"));
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        const char *value = sc_request_value(job->request, labels[i][0]);
        if (value && g_str_equal(labels[i][0], "-m"))
            value = sc_list_join(arena, sc_text_split(arena, value, " "), ">, <");
        if (value)
            g_string_append_printf(out, ", %s <%s>", labels[i][1], value);
    }
    g_string_append(out, ";\n");
    if (isfinite(minutes_of(job, limits)))
        g_string_append_printf(out, "\n RUNLIMIT\n %.1f min\n", minutes_of(job, limits));
    if (isfinite(memory_limit_of(job, limits)))
        g_string_append_printf(out, "\n MEMLIMIT\n %.0f M\n", memory_limit_of(job, limits));
    g_string_append(out, " PENDING REASONS:\n Not enough job slot(s): 2 hosts;\n");
    return sc_string_finish(arena, out);
}

/* Replaces `option` in `words`, or removes it if `value` is NULL. */
static ScList with_option(ScArena *arena, ScList words, const char *option, const char *value)
{
    ScList changed = {0};
    for (guint i = 0; i < words.length; i++) {
        if (!g_str_equal(words.items[i - i % 2], option))
            sc_list_add(arena, &changed, words.items[i]);
    }
    if (value) {
        sc_list_add(arena, &changed, option);
        sc_list_add(arena, &changed, value);
    }
    return changed;
}

/* The options of a job that was submitted with `words`, after a bswitch or a bmod. */
static ScList after_command(ScArena *arena, ScList words, ScList command)
{
    assert_string_equal(sc_list_last(command), "7");
    if (g_str_equal(command.items[0], "bswitch"))
        return with_option(arena, words, "-q", command.items[1]);
    assert_string_equal(command.items[0], "bmod");
    for (guint i = 1; i < command.length - 1; i++) {
        const char *word = command.items[i];
        if (strlen(word) > 2 && g_str_has_suffix(word, "n"))
            words = with_option(arena, words, sc_printf(arena, "%.*s", (int)strlen(word) - 1, word),
                                NULL);
        else
            words = with_option(arena, words, word, command.items[++i]);
    }
    return words;
}

typedef struct {
    Trial *trial;
    ScList words; /* that the job was submitted with */
    const ScResult *job;
    const QueueLimits *limits;
    const char *listing;
    int *counts;
} Ticket;

static gboolean apply_each_command(const ScJob *listed, void *data, GError **error)
{
    const Ticket *ticket = data;
    Trial *trial = ticket->trial;
    ScArena *arena = trial->arena;
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    g_autoptr(ScResult) result = sc_explain(listed, trial->cluster, &context, (ScList){0}, error);
    assert_non_null(result);
    SC_EACH (const ScSuggestion, fix, result->suggestions) {
        g_autoptr(ScResult) fixed =
            judge(trial, after_command(arena, ticket->words, fix->command), FALSE);
        const char *fault = fault_of(ticket->job, fix, fixed, ticket->limits);
        if (fault)
            trial_fail(trial,
                       sc_printf(arena, "%s\n%s%s\n%s\n", sc_list_join(arena, ticket->words, ","),
                                 ticket->listing, sc_list_join(arena, fix->command, ","), fault),
                       (Answer){.verdict = result->verdict}, (Answer){.verdict = fixed->verdict});
        ticket->counts[g_str_equal(fix->command.items[0], "bmod") ? BMODS : BSWITCHES]++;
    }
    return TRUE;
}

static void answer_ticket(Ticket ticket)
{
    ScArena *arena = ticket.trial->arena;
    const char *path = sc_printf(arena, "%s.txt", ticket.trial->directory);
    ticket.listing = listing_of(arena, ticket.job, ticket.limits);
    /* Some file systems are slow to overwrite a file. */
    (void)remove(path);
    assert_true(g_file_set_contents(path, ticket.listing, -1, NULL));
    g_autoptr(ScLineStream) stream = sc_stream_open(path, NULL);
    assert_true(sc_read_jobs(stream, apply_each_command, &ticket, NULL, NULL));
}

static void apply_each_fix(Trial *trial, int *counts)
{
    ScArena *arena = trial->arena;
    QueueLimits limits[GPU_SITE_QUEUES];
    gpu_site_load(trial, limits);
    for (int i = 0; i < JOBS; i++) {
        const char *options = gpu_site_options(arena, trial->rand);
        gboolean submitted = g_rand_int_range(trial->rand, 0, 4) == 0;
        ScList words = sc_text_split(arena, options, ",");
        g_autoptr(ScResult) job = judge(trial, words, submitted);
        if (!submitted && job->verdict == SC_NEVER)
            answer_ticket((Ticket){trial, words, job, limits, .counts = counts});
        SC_EACH (const ScSuggestion, fix, job->suggestions) {
            g_autoptr(ScResult) fixed = judge(trial, fix->words, FALSE);
            const char *fault = fault_of(job, fix, fixed, limits);
            if (fault)
                trial_fail(trial,
                           sc_printf(arena, "%s\nfix: %s\n%s\n", options,
                                     sc_list_join(arena, fix->words, ","), fault),
                           (Answer){.verdict = job->verdict}, (Answer){.verdict = fixed->verdict});
            counts[FIXES]++;
            counts[OF_GPUS] += changes(fix, "-gpu");
            counts[OF_LIMITS] += changes(fix, "-W") || changes(fix, "-M");
            counts[OF_SUBMITTED] += submitted;
            counts[MOVES] += changes(fix, "-q");
            counts[OF_OTHER_JOBS] += !job->size.gpus.max;
        }
    }
}

static void each_fix_runs_and_draws_no_new_warning(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(apply_each_fix, 25, counts);
    assert_exercised("fixes", counts[FIXES], 150);
    assert_exercised("that change -gpu", counts[OF_GPUS], 20);
    assert_exercised("that change -W or -M", counts[OF_LIMITS], 40);
    assert_exercised("of submitted jobs", counts[OF_SUBMITTED], 20);
    assert_exercised("that change the queue", counts[MOVES], 40);
    assert_exercised("bmod commands", counts[BMODS], 50);
    assert_exercised("bswitch commands", counts[BSWITCHES], 3);
    assert_exercised("of jobs without GPUs", counts[OF_OTHER_JOBS], 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_fix_runs_and_draws_no_new_warning)};
    return cmocka_run_group_tests_name("fixes", tests, NULL, NULL);
}
