#include "read/jobs/ending.h"

#include "base/error.h"
#include "base/text.h"
#include "read/jobs/listing_items.h"
#include "read/words.h"
#include "request/directives.h"

/* Reads a number of at most `most` at `*cursor`, and moves past it and one more character. */
static int take_number(const char **cursor, int most)
{
    gsize length = strspn(*cursor, G_CSET_DIGITS);
    gint64 value = length ? g_ascii_strtoll(*cursor, NULL, 10) : -1;
    *cursor = sc_skip_blanks(*cursor + length + (length && (*cursor)[length]));
    return value <= most ? (int)value : -1;
}

gint64 sc_ending_read_time(ScEnding *ending, GTimeZone *zone, const char *text)
{
    enum { MONTHS = 12, ANY_YEAR = 2001, LAST_YEAR = 9999 };
    static const char *const months[MONTHS] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                               "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    int month = 0;
    text = sc_next_word(sc_skip_blanks(text));
    while (month < MONTHS && !sc_after_words(text, months[month]))
        month++;
    text = sc_next_word(text);
    int day = take_number(&text, 31);
    int hour = take_number(&text, 23);
    int minute = take_number(&text, 59);
    const char *clock_end = text + strspn(text, G_CSET_DIGITS);
    int second = take_number(&text, 59);
    int year = sc_is_blank(*clock_end) ? take_number(&text, LAST_YEAR) : -1;
    if (month == MONTHS || day < 1 || hour < 0 || minute < 0 || second < 0)
        return 0;
    ending->has_year = year > 0;
    g_autoptr(GDateTime) time =
        g_date_time_new(zone, year > 0 ? year : ANY_YEAR, month + 1, day, hour, minute, second);
    return time ? g_date_time_to_unix(time) : 0;
}

double sc_ending_read_mb(const char *text)
{
    ScAmount amount = {0};
    text = sc_skip_blanks(text);
    if (!sc_number_scan(&text, &amount.value) || amount.value > SC_MAX_AMOUNT)
        return 0;
    text = sc_skip_blanks(text);
    return *text && sc_unit_parse(text, 1, &amount.unit) ? sc_amount_mb(amount, SC_MB) : 0;
}

char *sc_ending_find_cause(const char *text)
{
    for (const char *at = text; (at = strstr(at, "TERM_")); at++) {
        gsize length = strspn(at, G_CSET_A_2_Z "_");
        if (length > strlen("TERM_") && (at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_')))
            return g_strndup(at, length);
    }
    return NULL;
}

static double number_after(const char *text, const char *words)
{
    const char *at = strstr(text, words);
    double value = 0;
    at = at ? at + strlen(words) : "";
    return sc_number_scan(&at, &value) && value <= SC_MAX_AMOUNT ? value : 0;
}

gboolean sc_ending_read_status(ScJobDraft *draft, const char *text)
{
    static const char *const states[][2] = {
        {"Donesuccessfully", "DONE"}, {"Successfullycompleted", "DONE"},
        {"Completed<done", "DONE"},   {"Completeddone", "DONE"},
        {"Completed<exit", "EXIT"},   {"Completedexit", "EXIT"},
        {"Exited", "EXIT"},           {"TERM_", "EXIT"}};
    ScEnding *ending = &draft->job.ending;
    /* Wrapping can put a blank into a word or take one out. */
    const char *words = sc_without_blanks(draft->arena, text);
    gsize row = 0;
    while (row < G_N_ELEMENTS(states) && !sc_after_prefix(words, states[row][0]))
        row++;
    if (row == G_N_ELEMENTS(states))
        return FALSE;
    g_autofree char *cause = sc_ending_find_cause(strchr(words, ':') ? words : text);
    draft->final_state = states[row][1];
    if (cause)
        ending->cause = sc_strdup(draft->arena, cause);
    double signal = MAX(number_after(words, "bysignal"), number_after(words, "termination:"));
    ending->signal = MAX(ending->signal, (gint64)signal);
    ending->exit_code = MAX(ending->exit_code, (gint64)number_after(words, "exitcode"));
    ending->cpu_seconds = MAX(ending->cpu_seconds, number_after(words, "CPUtimeusedis"));
    return TRUE;
}

void sc_ending_restart(ScJobDraft *draft)
{
    ScEnding *ending = &draft->job.ending;
    *ending = (ScEnding){
        .has_year = ending->has_year, .script = ending->script, .script_cut = ending->script_cut};
    draft->final_state = NULL;
}

void sc_ending_read_event(ScJobDraft *draft, GTimeZone *zone, const char *dated, const char *text)
{
    static const char *const starts[] = {"Started", "Dispatched", NULL};
    ScEnding *ending = &draft->job.ending;
    if (sc_starts_with_any(text, starts)) {
        gint64 started_at = sc_ending_read_time(ending, zone, dated);
        /* The same run may be shown twice, by two commands or by a command and a report. */
        if (!ending->from_report && started_at != ending->started_at)
            sc_ending_restart(draft);
        ending->from_report = FALSE;
        ending->started_at = started_at;
    } else if (sc_after_prefix(text, "Pending: Job has been requeued")) {
        sc_ending_restart(draft);
    } else if (sc_after_prefix(text, "Signal <KILL> requested by")) {
        const char *words = sc_without_blanks(draft->arena, strrchr(text, '<') + 1);
        if (strchr(text, '<') != strrchr(text, '<'))
            ending->signalled_by = sc_strndup(draft->arena, words, strcspn(words, ">"));
    } else if (sc_ending_read_status(draft, text)) {
        ending->ended_at = sc_ending_read_time(ending, zone, dated);
    }
}

/* The request that `lines` make as a script; NULL if bsub would refuse it. */
static ScRequest *request_of_script(ScArena *arena, ScList lines)
{
    g_autoptr(ScRequest) request = sc_request_new();
    const char *text = sc_printf(arena, "%s\n:\n", sc_list_join(arena, lines, "\n"));
    gboolean valid = sc_directives_read(request, text, "the script", NULL) &&
                     sc_request_finalize(request, NULL) && !request->diags.errors;
    return valid ? g_steal_pointer(&request) : NULL;
}

/* LSF ran the job, so a directive with an error was replaced on the command line, or damaged in the
 * paste. Each such line becomes an empty one. */
static ScList readable_lines(ScJobDraft *draft)
{
    ScList kept = {0};
    SC_EACH (const char, line, draft->job.ending.script) {
        sc_list_add(draft->arena, &kept, line);
        g_autoptr(ScArena) scratch = sc_arena_new();
        g_autoptr(ScRequest) request = request_of_script(scratch, kept);
        if (request)
            continue;
        kept.items[kept.length - 1] = (char *)"";
        sc_draft_warn(draft, "line %u of the script, %s, cannot be read and is left out",
                      kept.length, sc_text_quote(draft->arena, line));
    }
    return kept;
}

/* The report's queue and tasks are the real ones, so they go on the command line, where they
 * replace those of the script. */
static void use_script(ScJobDraft *draft)
{
    ScArena *arena = draft->arena;
    ScList lines = draft->job.ending.script;
    g_autoptr(ScRequest) script = request_of_script(arena, lines);
    if (!script) {
        lines = readable_lines(draft);
        script = request_of_script(arena, lines);
    }
    if (!script || !(script->options.length || draft->command))
        return;
    const char *queue = draft->values[SC_JOB_QUEUE];
    gint64 tasks = sc_job_slots(&draft->job);
    ScRange asked = script->has_tasks ? script->tasks : sc_exactly(1);
    ScList words = {0};
    if (queue && g_strcmp0(queue, sc_request_value(script, "-q")) != 0)
        sc_list_add(arena, &words, sc_printf(arena, "-q %s", sc_text_shell_word(arena, queue)));
    if (tasks && (tasks < asked.min || tasks > asked.max) && !sc_request_find(script, "-nnodes"))
        sc_list_add(arena, &words, sc_printf(arena, "-n " SC_COUNT, tasks));
    if (draft->command)
        sc_list_add(arena, &words, draft->command);
    draft->command = words.length ? sc_list_join(arena, words, " ") : NULL;
    draft->directives = lines;
}

void sc_ending_settle(ScJobDraft *draft)
{
    ScJob *job = &draft->job;
    ScEnding *ending = &job->ending;
    /* bhist and bacct may show no status, and a listing from before the end shows an old one. */
    if (draft->final_state && g_strcmp0(job->state, "PEND") != 0)
        job->state = draft->final_state;
    ending->ended |= g_strcmp0(job->state, "DONE") == 0 || g_strcmp0(job->state, "EXIT") == 0;
    if (ending->run_seconds == 0 && ending->started_at && ending->ended_at > ending->started_at)
        ending->run_seconds = (double)(ending->ended_at - ending->started_at);
    gint64 tasks = sc_job_slots(job);
    if (ending->from_report && tasks && tasks <= SC_MAX_COUNT && !job->tasks_known)
        sc_draft_set(draft, SC_JOB_TASKS, sc_printf(draft->arena, SC_COUNT, tasks));
    /* A listing shows more than the script, which lacks the command line. */
    if (ending->script.length && !job->resreq_known)
        use_script(draft);
    if (job->id && !*job->id)
        job->id = NULL;
}
