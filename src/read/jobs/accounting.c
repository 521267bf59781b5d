/* A record is one line of fields, which have no names. Strings are in double quotes, and a quote in
 * a string is doubled. Each version of LSF only adds fields at the end. */
#include "read/jobs/accounting.h"

#include "base/error.h"
#include "base/text.h"
#include "read/jobs/job_limits.h"
#include "read/words.h"

#include <math.h>

/* The bits of the field "options", as lsbatch.h defines them. */
enum {
    EXCLUSIVE_OPTION = 0x40,
    INTERACTIVE_OPTION = 0x4000000,
    TERMINAL_OPTION = 0x8000000,
    SHELL_OPTION = 0x10000000
};
enum { STATUS_DONE = 0x40, SIGNAL_BITS = 0x7f, EXIT_CODE_UNIT = 256 };

enum { SHORT_NUMBER = 15 }; /* digits, which a double holds exactly */

/* The versions that added fields, as version_of gives them. */
enum { LSF_7_0_6 = 706, LSF_9_1_1 = 911, LSF_9_1_3 = 913 };

/* By the number in the field exitInfo, from 1. */
static const char *const causes[] = {
    "PREEMPT",         "WINDOW",          "LOAD",          "OTHER",       "RUNLIMIT",
    "DEADLINE",        "PROCESSLIMIT",    "FORCE_OWNER",   "FORCE_ADMIN", "REQUEUE_OWNER",
    "REQUEUE_ADMIN",   "CPULIMIT",        "CHKPNT",        "OWNER",       "ADMIN",
    "MEMLIMIT",        "EXTERNAL_SIGNAL", "RMS",           "ZOMBIE",      "SWAP",
    "THREADLIMIT",     "SLURM",           "BUCKET_KILL",   "CTRL_PID",    "CWD_NOTEXIST",
    "REMOVE_HUNG_JOB", "ORPHAN_SYSTEM",   "PRE_EXEC_FAIL", "DATA",
};

typedef struct {
    ScJobDraft *draft;
    const char *rest;
    GString *field;      /* the latest, without its quotes */
    gint64 position;     /* of that field, from 1 */
    const char *problem; /* once it is set, all further fields are empty or 0 */
} Record;

static void fail(Record *record, const char *what)
{
    if (!record->problem)
        record->problem =
            sc_printf(record->draft->arena, "field " SC_COUNT " %s", record->position, what);
}

static void scan_string(Record *record)
{
    for (const char *end = NULL; (end = strchr(++record->rest, '"'));) {
        g_string_append_len(record->field, record->rest, end - record->rest);
        record->rest = end + 1;
        if (*record->rest != '"') {
            if (*record->rest && !sc_is_blank(*record->rest))
                fail(record, "has text after its closing quote");
            return;
        }
        g_string_append_c(record->field, '"');
    }
    fail(record, "has no closing quote");
}

/* The text is valid until the next field is read. */
static const char *next_field(Record *record, gboolean is_quoted)
{
    g_string_truncate(record->field, 0);
    if (record->problem)
        return "";
    record->rest = sc_skip_blanks(record->rest);
    record->position++;
    if (!*record->rest) {
        fail(record, "and all later fields are missing");
    } else if (is_quoted != (*record->rest == '"')) {
        fail(record, is_quoted ? "is not in quotes" : "is in quotes, but a number was expected");
    } else if (is_quoted) {
        scan_string(record);
    } else {
        g_string_append_len(record->field, record->rest, (gssize)sc_word_length(record->rest));
        record->rest += record->field->len;
    }
    return record->field->str;
}

static const char *next_string(Record *record)
{
    return next_field(record, TRUE);
}

/* LSF writes -1 for a number that it does not know. That gives 0. */
static double next_number(Record *record)
{
    /* Nearly all of the hundred numbers in a record are short and whole, and need no copy. */
    const char *start = record->problem ? "" : sc_skip_blanks(record->rest);
    const char *digits = start + (*start == '-');
    const char *end = digits;
    gint64 whole = 0;
    for (; g_ascii_isdigit(*end) && end - digits < SHORT_NUMBER; end++)
        whole = whole * 10 + (*end - '0');
    if (end > digits && (!*end || sc_is_blank(*end))) {
        record->rest = end;
        record->position++;
        return digits > start ? 0 : MIN((double)whole, SC_MAX_AMOUNT);
    }
    const char *text = next_field(record, FALSE);
    gboolean is_negative = *text == '-';
    double value = 0;
    text += is_negative;
    if (!sc_number_scan(&text, &value) || *text)
        fail(record, "is not a number");
    return record->problem || is_negative ? 0 : MIN(value, SC_MAX_AMOUNT);
}

static gint64 next_count(Record *record)
{
    return (gint64)next_number(record);
}

/* Each letter of `kinds` is one field: s for a string, n for a number, w for a bare word. */
static void skip(Record *record, const char *kinds)
{
    for (; *kinds; kinds++) {
        if (*kinds == 'n')
            next_number(record);
        else
            next_field(record, *kinds == 's');
    }
}

/* A list is a count, and then that many items. */
static void skip_list(Record *record, const char *kinds)
{
    for (gint64 left = next_count(record); left > 0 && !record->problem; left--)
        skip(record, kinds);
}

static void read_value(Record *record, ScJobField field)
{
    sc_draft_set(record->draft, field, next_string(record));
}

static void read_asked_hosts(Record *record)
{
    ScArena *arena = record->draft->arena;
    ScList hosts = {0};
    for (gint64 left = next_count(record); left > 0 && !record->problem; left--)
        sc_list_add(arena, &hosts, sc_strdup(arena, next_string(record)));
    sc_draft_set(record->draft, SC_JOB_HOSTS, sc_list_join(arena, hosts, " "));
}

/* Each item is "host" or "16*host". A list that is not empty replaces the allocation. */
static gboolean read_allocation(Record *record)
{
    gint64 count = next_count(record);
    if (count)
        sc_draft_clear_allocation(record->draft);
    for (gint64 i = 0; i < count && !record->problem; i++) {
        if (!sc_draft_allocate(record->draft, next_string(record)))
            fail(record, "is not a host");
    }
    return count > 0;
}

/* "9.13" gives 913. "10.1" and "10.108" give 1010. */
static gint64 version_of(Record *record)
{
    const char *text = next_string(record);
    gint64 major = 0;
    if (sc_count_scan(&text, &major) != SC_COUNT_OK || *text != '.' || !g_ascii_isdigit(text[1])) {
        fail(record, "is not a version of LSF");
        return 0;
    }
    return major * 100 + (gint64)g_ascii_digit_value(text[1]) * 10 +
           MAX(g_ascii_digit_value(text[2]), 0);
}

/* From the event's time to execHosts. Returns the least number of tasks. */
static gint64 read_submission(Record *record)
{
    ScJobDraft *draft = record->draft;
    ScEnding *ending = &draft->job.ending;
    ending->ended_at = next_count(record);
    draft->job.id = sc_printf(draft->arena, SC_COUNT, next_count(record));
    skip(record, "n"); /* userId */
    guint64 options = (guint64)next_count(record);
    if (options & INTERACTIVE_OPTION)
        sc_draft_set(draft, SC_JOB_INTERACTIVE,
                     options & SHELL_OPTION      ? "-Is"
                     : options & TERMINAL_OPTION ? "-Ip"
                                                 : "-I");
    if (options & EXCLUSIVE_OPTION)
        sc_draft_set(draft, SC_JOB_EXCLUSIVE, "-x");
    gint64 tasks = next_count(record);
    skip(record, "nnn"); /* submitTime, beginTime, termTime */
    ending->started_at = next_count(record);
    ending->has_year = TRUE;
    const char *user = next_string(record);
    draft->job.user = *user ? sc_strdup(draft->arena, user) : NULL;
    read_value(record, SC_JOB_QUEUE);
    sc_draft_set(draft, SC_JOB_REQUESTED, sc_skip_blanks(next_string(record)));
    draft->job.resreq_known = TRUE;
    draft->job.shows =
        SC_SHOWS_PROJECT | SC_SHOWS_EXCLUSIVE | SC_SHOWS_INTERACTIVE | SC_SHOWS_RESREQ;
    skip(record, "ssssssss"); /* dependCond to jobFile */
    read_asked_hosts(record);
    ending->from_report = read_allocation(record);
    return tasks;
}

/* From jStatus to maxRSwap. Returns the greatest number of tasks. */
static gint64 read_usage(Record *record)
{
    ScJobDraft *draft = record->draft;
    ScEnding *ending = &draft->job.ending;
    draft->final_state = (guint64)next_count(record) & STATUS_DONE ? "DONE" : "EXIT";
    skip(record, "nss"); /* hostFactor, jobName, command */
    ending->cpu_seconds = next_number(record);
    ending->cpu_seconds += next_number(record);
    skip(record, "nnnnnnnnnnnnnnnnns"); /* the other figures of getrusage, mailUser */
    const char *project = next_string(record);
    if (strcmp(project, "default") != 0)
        sc_draft_set(draft, SC_JOB_PROJECT, project);
    gint64 status = next_count(record); /* as wait(2) gives it */
    ending->exit_code = status / EXIT_CODE_UNIT;
    ending->signal = (gint64)((guint64)status & SIGNAL_BITS);
    gint64 tasks = next_count(record);
    skip(record, "ss"); /* loginShell, timeEvent */
    gint64 index = next_count(record);
    if (index)
        draft->job.id = sc_printf(draft->arena, "%s[" SC_COUNT "]", draft->job.id, index);
    ending->peak_mb = sc_amount_mb((ScAmount){next_number(record), SC_KB}, SC_KB);
    skip(record, "n"); /* maxRSwap */
    return tasks;
}

/* From inFileSpool to app. */
static void read_version_7(Record *record)
{
    ScJobDraft *draft = record->draft;
    skip(record, "ss"); /* inFileSpool, commandSpool */
    read_value(record, SC_JOB_RESERVATION);
    read_value(record, SC_JOB_SERVICE_CLASS);
    skip(record, "ns"); /* exceptMask, additionalInfo */
    gint64 cause = next_count(record);
    if (cause >= 1 && cause <= (gint64)G_N_ELEMENTS(causes))
        draft->job.ending.cause = sc_printf(draft->arena, "TERM_%s", causes[cause - 1]);
    skip(record, "sns"); /* warningAction, warningTimePeriod, chargedSAAP */
    read_value(record, SC_JOB_LICENSE_PROJECT);
    read_value(record, SC_JOB_APPLICATION);
    draft->job.shows |= SC_SHOWS_APPLICATION;
}

/* From the list of host usages to runTime. IBM's manual has options3 before runLimit, but LSF
 * writes them in the other order. */
static void read_version_9(Record *record)
{
    ScJobDraft *draft = record->draft;
    skip_list(record, "wnnnnn");
    double seconds = next_number(record);
    if (seconds > 0)
        sc_draft_set_run_limit(draft, sc_number_text(draft->arena, ceil(seconds / 60)));
    skip(record, "nn"); /* options3, avgMem */
    next_string(record);
    sc_draft_set(draft, SC_JOB_COMBINED, g_strstrip(record->field->str));
    draft->job.shows |= SC_SHOWS_RUN_LIMIT;
    /* Only the effective requirement shows the GPUs of -gpu. */
    if (draft->values[SC_JOB_COMBINED])
        draft->job.shows |= SC_SHOWS_GPUS;
    skip(record, "snsnnsnns"); /* srcCluster to outdir */
    draft->job.ending.run_seconds = next_number(record);
}

/* From subcwd to allocSlots. */
static void read_slots(Record *record)
{
    ScJob *job = &record->draft->job;
    skip(record, "s");
    skip_list(record, "sn"); /* networks */
    skip(record, "snnnnn");  /* affinity, energy */
    gint64 tasks = sc_job_slots(job);
    if (read_allocation(record))
        job->ending.from_report = FALSE;
    job->charges_allocation = tasks > 0 && sc_job_slots(job) > tasks;
}

static void read_record(Record *record)
{
    ScJobDraft *draft = record->draft;
    gint64 version = version_of(record);
    gint64 least = read_submission(record);
    gint64 most = read_usage(record);
    if (least)
        sc_draft_set(draft, SC_JOB_TASKS,
                     most > least ? sc_printf(draft->arena, SC_COUNT "," SC_COUNT, least, most)
                                  : sc_printf(draft->arena, SC_COUNT, least));
    if (version >= 700)
        read_version_7(record);
    if (version >= LSF_7_0_6) {
        skip(record, "snssnsnss"); /* postExecCmd to jobDescription */
        skip_list(record, "ns");
    }
    if (version >= LSF_9_1_1)
        read_version_9(record);
    if (version >= LSF_9_1_3)
        read_slots(record);
    /* A job that was killed while it was pending has an exit status too. */
    if (!draft->job.ending.started_at) {
        sc_draft_clear_allocation(draft);
        draft->job.ending = (ScEnding){.cause = draft->job.ending.cause,
                                       .ended_at = draft->job.ending.ended_at,
                                       .has_year = TRUE};
    }
}

gboolean sc_is_log_record(const char *line)
{
    if (*line != '"')
        return FALSE;
    gsize length = strspn(++line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    const char *version = line[length] == '"' ? sc_skip_blanks(line + length + 1) : "";
    return sc_after_prefix(line, "JOB_FINISH") ||
           (memchr(line, '_', length) && *version == '"' && g_ascii_isdigit(version[1]));
}

/* Inside a string the quotes would be doubled, so this is never part of a job's command. */
const char *sc_find_finish_record(const char *text)
{
    static const char start[] = "\"JOB_FINISH\" \"";
    for (; (text = strstr(text, start)); text++) {
        if (g_ascii_isdigit(text[strlen(start)]))
            return text;
    }
    return NULL;
}

static void read_and_deliver(ScJobMatcher *matcher, const char *line)
{
    g_autoptr(GString) field = g_string_new(NULL);
    Record record = {.draft = sc_draft_new(), .rest = line, .field = field};
    gboolean is_job = g_ascii_strcasecmp(next_string(&record), "JOB_FINISH") == 0;
    if (is_job)
        read_record(&record);
    if (record.problem)
        sc_matcher_note_error(matcher,
                              sc_printf(record.draft->arena,
                                        "this record of lsb.acct is damaged: %s", record.problem));
    if (is_job && !record.problem)
        sc_matcher_deliver_whole(matcher, record.draft);
    else
        sc_draft_free(record.draft);
}

void sc_accounting_read(ScJobMatcher *matcher, const char *line)
{
    /* After a crash or a full disk, the next record follows on the same line. */
    for (const char *next = NULL; (next = sc_find_finish_record(line + 1)); line = next) {
        g_autofree char *first = g_strndup(line, (gsize)(next - line));
        read_and_deliver(matcher, first);
    }
    read_and_deliver(matcher, line);
}
