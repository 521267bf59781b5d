/* The main process of the esub hook. LSF rejects the job if the hook dies of a signal, and waits
 * for ever if it hangs. So this process opens no file and writes nothing: child processes do that,
 * and it waits for them for a limited time. */
#include "cli/commands.h"

#include "esub/log.h"
#include "esub/policy.h"
#include "esub/settings.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MS = 1000, LEAST_WAIT_TO_WRITE_MS = 1000 };

typedef struct {
    ScHookSetup setup;
    ScHookAnswer answer;
} Submission;

static void print_message(int channel, const void *data)
{
    const char *message = ((const Submission *)data)->answer.message;
    int failure = sc_write_all(STDERR_FILENO, message, strlen(message)) ? 0 : errno;
    sc_write_all(channel, &failure, sizeof failure);
}

static const char *action_of(const ScHookAnswer *answer)
{
    if (*answer->failure)
        return "failed";
    if (answer->blocks)
        return "blocked";
    return *answer->message ? "warned" : "logged";
}

static void write_log(int channel, const void *data)
{
    const Submission *submission = data;
    const ScHookAnswer *answer = &submission->answer;
    g_autoptr(GString) line = g_string_new(NULL);
    sc_hook_log_line(line, action_of(answer), answer->finding, answer->failure);
    int failure = sc_hook_log_write(submission->setup.log, line, *answer->failure != '\0');
    sc_write_all(channel, &failure, sizeof failure);
}

/* Any failure lets the job pass. */
static void let_job_pass(ScHookAnswer *answer, const char *step, const char *cause)
{
    gsize used = strlen(answer->failure);
    g_snprintf(answer->failure + used, sizeof answer->failure - used, "%s%s: %s", used ? "; " : "",
               step, cause);
    answer->blocks = FALSE;
}

static gboolean write_in_subprocess(Submission *submission, ScSubprocessWork *work,
                                    const char *step)
{
    gint64 wait_ms = MAX(submission->setup.timeout_ms, LEAST_WAIT_TO_WRITE_MS);
    g_auto(ScSubprocess) subprocess = sc_subprocess_start(work, submission, work == print_message);
    int failure = 0;
    gboolean answered = sc_subprocess_receive(&subprocess, &failure, sizeof failure,
                                              g_get_monotonic_time() + wait_ms * MS);
    if (!answered || failure)
        let_job_pass(&submission->answer, step, answered ? strerror(failure) : subprocess.failure);
    return answered && !failure;
}

#define IS_TERMINATED(text) ((text)[sizeof(text) - 1] == '\0')

static gboolean setup_is_valid(const ScHookSetup *setup)
{
    return setup->timeout_ms > 0 && setup->timeout_ms <= SC_HOOK_LONGEST_TIMEOUT_MS &&
           IS_TERMINATED(setup->log);
}

static gboolean answer_is_valid(const ScHookAnswer *answer)
{
    return IS_TERMINATED(answer->message) && IS_TERMINATED(answer->finding) &&
           IS_TERMINATED(answer->failure) &&
           (!answer->blocks || (*answer->message && *answer->finding && !*answer->failure));
}

/* Leaves `answer` as it is, unless a valid one comes in time. */
static gboolean receive_answer(ScSubprocess *subprocess, ScHookAnswer *answer, gint64 deadline)
{
    ScHookAnswer received = {0};
    if (!sc_subprocess_receive(subprocess, &received, sizeof received, deadline) ||
        !answer_is_valid(&received))
        return FALSE;
    *answer = received;
    return TRUE;
}

static void check_in_subprocess(Submission *submission, const ScHookCall *call)
{
    gint64 start = g_get_monotonic_time();
    g_auto(ScSubprocess) subprocess = sc_subprocess_start(sc_esub_check_job, call, FALSE);
    ScHookSetup setup = {0};
    const char *step = "reading the settings";
    if (sc_subprocess_receive(&subprocess, &setup, sizeof setup,
                              start + submission->setup.timeout_ms * MS) &&
        setup_is_valid(&setup)) {
        submission->setup = setup;
        step = "checking the job";
        gint64 deadline = start + setup.timeout_ms * MS;
        if (receive_answer(&subprocess, &submission->answer, deadline)) {
            /* If the search for a fix is too slow or crashes, the first answer holds. */
            if (submission->answer.fix_follows)
                receive_answer(&subprocess, &submission->answer, deadline);
            return;
        }
    }
    let_job_pass(&submission->answer, step,
                 *subprocess.failure ? subprocess.failure
                                     : "the answer of the child process is not valid");
}

int sc_command_esub(const char *name)
{
    const char *path = g_getenv("LSB_SUB_PARM_FILE");
    if (sc_hook_is_bypassed() || !path || !*path)
        return 0;
    sc_subprocess_protect_caller();
    Submission submission = {.setup.timeout_ms = SC_HOOK_DEFAULT_TIMEOUT_MS};
    const ScHookAnswer *answer = &submission.answer;
    check_in_subprocess(&submission, &(ScHookCall){name, path});
    /* The log comes last, so that it tells what really happened. */
    if (*answer->message)
        write_in_subprocess(&submission, print_message, "writing to stderr");
    if ((*answer->finding || *answer->failure) &&
        !write_in_subprocess(&submission, write_log, "writing the log") && *submission.setup.log) {
        *submission.setup.log = '\0';
        write_in_subprocess(&submission, write_log, "writing to syslog");
    }
    return answer->blocks ? sc_esub_abort_status() : 0;
}
