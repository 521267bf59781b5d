/* LSF's esub hook. LSF takes death by a signal as a rejection and has no timeout, so this process
 * opens no file and writes to no stream: it sends children to do that, and only waits for them. */
#include "cli/commands.h"

#include "esub/policy.h"
#include "esub/report.h"
#include "esub/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

enum { MS = 1000, LEAST_WAIT_TO_WRITE_MS = 1000 };

typedef struct {
    ScHookTerms terms;
    ScHookAnswer answer;
} Submission;

static void tell(int channel, const void *data)
{
    const char *message = ((const Submission *)data)->answer.message;
    int failure = sc_subprocess_send(STDERR_FILENO, message, strlen(message)) ? 0 : errno;
    sc_subprocess_send(channel, &failure, sizeof failure);
}

/* Part of a line would spoil the next one too. It stays if another line has already followed. */
static void take_back(int descriptor, gssize written)
{
    struct stat status;
    off_t end = lseek(descriptor, 0, SEEK_CUR);
    if (fstat(descriptor, &status) == 0 && status.st_size == end)
        (void)!ftruncate(descriptor, end - written);
}

/* Returns an errno value, or 0. A single write keeps the line whole among other hooks' lines. */
static int append_line(const char *path, const GString *line)
{
    const int flags = O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    const mode_t all_may_append = 0622;
    umask(0);
    /* In a sticky directory Linux may refuse O_CREAT on another user's file. */
    int descriptor = open(path, flags);
    if (descriptor < 0 && errno == ENOENT)
        descriptor = open(path, flags | O_CREAT, all_may_append);
    gssize written = descriptor < 0 ? -1 : write(descriptor, line->str, line->len);
    if (written > 0 && (gsize)written < line->len)
        take_back(descriptor, written);
    if (written < 0 || close(descriptor) != 0)
        return errno;
    return (gsize)written == line->len ? 0 : ENOSPC;
}

static const char *action_of(const ScHookAnswer *answer)
{
    if (*answer->failure)
        return "failed";
    return answer->blocks ? "blocked" : *answer->message ? "warned" : "logged";
}

static void record(int channel, const void *data)
{
    const Submission *submission = data;
    const ScHookAnswer *answer = &submission->answer;
    g_autoptr(GString) line = g_string_new(NULL);
    sc_report_hook_log_line(line, action_of(answer), *answer->finding ? answer->finding : NULL,
                            *answer->failure ? answer->failure : NULL);
    int failure = 0;
    if (*submission->terms.log) {
        failure = append_line(submission->terms.log, line);
    } else {
        openlog("slotcalc", 0, LOG_USER);
        syslog(*answer->failure ? LOG_WARNING : LOG_INFO, "%s", g_strchomp(line->str));
    }
    sc_subprocess_send(channel, &failure, sizeof failure);
}

/* Any failure lets the job pass. */
static void fail_open(ScHookAnswer *answer, const char *step, const char *cause)
{
    gsize used = strlen(answer->failure);
    g_snprintf(answer->failure + used, sizeof answer->failure - used, "%s%s: %s", used ? "; " : "",
               step, cause);
    answer->blocks = FALSE;
}

static gboolean write_by_subprocess(Submission *submission, ScSubprocessWork *work,
                                    const char *step)
{
    gint64 wait_ms = MAX(submission->terms.timeout_ms, LEAST_WAIT_TO_WRITE_MS);
    g_auto(ScSubprocess) subprocess = sc_subprocess_start(work, submission, work == tell);
    int failure = 0;
    gboolean answered = sc_subprocess_receive(&subprocess, &failure, sizeof failure,
                                              g_get_monotonic_time() + wait_ms * MS);
    if (!answered || failure)
        fail_open(&submission->answer, step, answered ? strerror(failure) : subprocess.failure);
    return answered && !failure;
}

#define IS_TERMINATED(text) ((text)[sizeof(text) - 1] == '\0')

static gboolean terms_are_sound(const ScHookTerms *terms)
{
    return terms->timeout_ms > 0 && terms->timeout_ms <= SC_HOOK_LONGEST_TIMEOUT_MS &&
           IS_TERMINATED(terms->log);
}

static gboolean answer_is_sound(const ScHookAnswer *answer)
{
    return IS_TERMINATED(answer->message) && IS_TERMINATED(answer->finding) &&
           IS_TERMINATED(answer->failure) &&
           (!answer->blocks || (*answer->message && *answer->finding && !*answer->failure));
}

static void judge_by_subprocess(Submission *submission, const char *path)
{
    gint64 start = g_get_monotonic_time();
    g_auto(ScSubprocess) subprocess = sc_subprocess_start(sc_esub_judge, path, FALSE);
    ScHookTerms terms = {0};
    ScHookAnswer answer = {0};
    const char *step = "reading the settings";
    if (sc_subprocess_receive(&subprocess, &terms, sizeof terms,
                              start + submission->terms.timeout_ms * MS) &&
        terms_are_sound(&terms)) {
        submission->terms = terms;
        step = "judging the job";
        if (sc_subprocess_receive(&subprocess, &answer, sizeof answer,
                                  start + terms.timeout_ms * MS) &&
            answer_is_sound(&answer)) {
            submission->answer = answer;
            return;
        }
    }
    fail_open(&submission->answer, step,
              *subprocess.failure ? subprocess.failure : "garbled answer");
}

int sc_command_esub(void)
{
    const char *bypass = g_getenv("SLOTCALC_ESUB");
    const char *path = g_getenv("LSB_SUB_PARM_FILE");
    if ((bypass && g_ascii_strcasecmp(bypass, "off") == 0) || !path || !*path)
        return 0;
    sc_subprocess_shield_caller();
    Submission submission = {.terms.timeout_ms = SC_HOOK_DEFAULT_TIMEOUT_MS};
    const ScHookAnswer *answer = &submission.answer;
    judge_by_subprocess(&submission, path);
    /* The log comes last, so that it tells what really happened. */
    if (*answer->message)
        write_by_subprocess(&submission, tell, "writing to stderr");
    if ((*answer->finding || *answer->failure) &&
        !write_by_subprocess(&submission, record, "writing the log") && *submission.terms.log) {
        *submission.terms.log = '\0';
        write_by_subprocess(&submission, record, "writing to syslog");
    }
    return answer->blocks ? sc_esub_abort_status() : 0;
}
