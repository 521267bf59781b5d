/* Reads the report that LSF puts before or after a job's output, or sends by mail. A paste may
 * begin at any of its parts. */
#include "read/tickets/ticket.h"

#include "read/jobs/ending.h"
#include "read/words.h"

/* LSF cuts a script after 50 lines. One that is much longer has lost its closing line. */
enum { MOST_SCRIPT_LINES = 200, SHORTEST_RULE = 40 };

/* Enters `part` of a report. A part that cannot follow the latest one begins another job. */
static ScJobDraft *enter(ScTicket *in, ScReportPart part)
{
    ScJobDraft *draft = in->matcher.job;
    gboolean continues = draft && draft->report_part && draft->report_part <= part;
    /* The end of a report can also follow a listing of its job. */
    gboolean completes = draft && !draft->report_part && part >= SC_REPORT_STATUS &&
                         g_strcmp0(draft->job.state, "EXIT") == 0;
    if (!continues && !completes)
        draft = sc_matcher_open_unnamed_job(&in->matcher);
    draft->report_part = part;
    in->section = SC_IN_PROSE;
    return draft;
}

static ScReportPart current_part(const ScTicket *in)
{
    return in->matcher.job && in->section == SC_IN_PROSE ? in->matcher.job->report_part
                                                         : SC_NO_REPORT;
}

/* "Subject: Job 7[3]: <name> in cluster <c> Done". A mail program may show it without its label. */
static gboolean read_subject(ScTicket *in, const char *text)
{
    const char *subject = sc_after_prefix(text, "Subject:");
    const char *id = subject ? strstr(subject, "Job ") : text;
    id = id ? sc_after_words(id, "Job") : NULL;
    gsize length = id && g_ascii_isdigit(*id) ? strspn(id, G_CSET_DIGITS "[]") : 0;
    gboolean done = g_str_has_suffix(text, " Done");
    gboolean has_state = done || g_str_has_suffix(text, " Exited");
    if (!length || id[length] != ':' || !(has_state || sc_after_prefix(id + length, ": <")))
        return FALSE;
    g_autofree char *name = g_strndup(id, length);
    ScJobDraft *draft = sc_matcher_open_job(&in->matcher, name);
    /* A job that was requeued has one report for each run. */
    if (draft->report_part)
        sc_ending_restart(draft);
    draft->report_part = SC_REPORT_HEAD;
    if (has_state)
        draft->final_state = done ? "DONE" : "EXIT";
    in->section = SC_IN_PROSE;
    return TRUE;
}

/* The word after the last `label` in `text`, without its angle brackets; or NULL. */
static const char *labelled(ScArena *arena, const char *text, const char *label)
{
    const char *at = g_strrstr(text, label);
    if (!at)
        return NULL;
    at = sc_skip_blanks(at + strlen(label));
    at += *at == '<';
    gsize length = strcspn(at, ">, \t");
    return length ? sc_strndup(arena, at, length) : NULL;
}

static gint64 time_in(const ScTicket *in, ScEnding *ending, const char *text)
{
    const char *at = g_strrstr(text, " at ");
    at = at ? at : g_strrstr(text, " on ");
    return at ? sc_ending_read_time(ending, in->zone, sc_next_word(at + 1)) : 0;
}

/* Whether the line is nothing but one more host, as in "<16*n02>". */
static gboolean is_host_line(const char *text)
{
    text += *text == '<';
    return g_ascii_isdigit(*text) && text[strspn(text, G_CSET_DIGITS)] == '*' &&
           !*sc_next_word(text);
}

static gboolean read_head(ScTicket *in, const char *text)
{
    const char *submitted = g_strrstr(text, " was submitted from host ");
    const char *hosts = sc_after_prefix(text, "Job was executed on host(s)");
    gboolean in_head = current_part(in) == SC_REPORT_HEAD;
    if (!in_head && !hosts && !(submitted && sc_after_words(text, "Job")))
        return FALSE;
    ScJobDraft *draft = enter(in, SC_REPORT_HEAD);
    ScEnding *ending = &draft->job.ending;
    if (submitted) {
        const char *user = labelled(draft->arena, submitted, "by user ");
        draft->job.user = user ? user : draft->job.user;
    } else if (hosts && !draft->job.resreq_known) {
        sc_draft_clear_allocation(draft);
        sc_draft_allocate(draft, sc_strndup(draft->arena, hosts, strcspn(hosts, ",")));
        ending->from_report = TRUE;
    } else if (is_host_line(text)) {
        sc_draft_allocate(draft, ending->from_report ? text : "");
    } else if (sc_after_words(text, "Started")) {
        ending->started_at = time_in(in, ending, text);
    } else if (sc_after_words(text, "Terminated") ||
               (sc_after_words(text, "Results reported") && !ending->ended_at)) {
        ending->ended_at = time_in(in, ending, text);
    } else if (!hosts && !strstr(text, "queue <")) {
        return strstr(text, " was used as ") != NULL;
    }
    /* A mail program may have moved the queue to a line of its own. */
    if (!submitted)
        sc_draft_set(draft, SC_JOB_QUEUE, labelled(draft->arena, text, "queue "));
    if (hosts && !draft->job.user)
        draft->job.user = labelled(draft->arena, text, "as user ");
    return TRUE;
}

static gboolean is_status(const char *text)
{
    static const char *const openings[] = {"Exited with exit code", "Exited with signal",
                                           "Exited by signal", NULL};
    gsize name = g_str_has_prefix(text, "TERM_") ? strspn(text, G_CSET_A_2_Z "_") : 0;
    return (name && text[name] == ':') || sc_starts_with_any(text, openings);
}

static gboolean open_script(ScTicket *in, ScMailLine line)
{
    if (!sc_after_prefix(line.text, "# LSBATCH: User input"))
        return FALSE;
    ScJobDraft *draft = enter(in, SC_REPORT_SCRIPT);
    draft->job.ending.script = (ScList){0};
    in->script_line = sc_stream_line_number(in->matcher.stream);
    in->script_margin = line.indent;
    return TRUE;
}

static gboolean read_script(ScTicket *in, ScMailLine line)
{
    ScJobDraft *draft = in->matcher.job;
    ScEnding *ending = &draft->job.ending;
    gint64 number = sc_stream_line_number(in->matcher.stream) - in->script_line;
    gboolean is_rule = strspn(line.text, "-") >= SHORTEST_RULE;
    if (is_rule || number > MOST_SCRIPT_LINES || is_status(line.text) ||
        sc_after_prefix(line.text, "Resource usage summary")) {
        draft->report_part = SC_REPORT_STATUS;
        return is_rule;
    }
    if (sc_after_prefix(line.text, "(... more ...)")) {
        ending->script_cut = TRUE;
        return TRUE;
    }
    while (ending->script.length + 1 < number)
        sc_list_add(draft->arena, &ending->script, "");
    sc_list_add(
        draft->arena, &ending->script,
        sc_printf(draft->arena, "%s%s", line.indent > in->script_margin ? " " : "", line.text));
    return TRUE;
}

static gboolean read_status(ScTicket *in, const char *text)
{
    ScReportPart part = current_part(in);
    /* A job's own output may have these words too, so alone they begin no report. */
    gboolean is_success = part && part <= SC_REPORT_STATUS &&
                          g_ascii_strcasecmp(text, "Successfully completed.") == 0;
    if (!is_success && !is_status(text))
        return FALSE;
    /* The author of a ticket may quote this line again, after the report. */
    if (part > SC_REPORT_STATUS) {
        g_autofree char *cause = sc_ending_find_cause(text);
        if (cause && g_strcmp0(cause, in->matcher.job->job.ending.cause) == 0)
            return TRUE;
    }
    return sc_ending_read_status(enter(in, SC_REPORT_STATUS), text);
}

static double read_seconds(const char *text)
{
    double seconds = 0;
    text = sc_skip_blanks(text);
    return sc_number_scan(&text, &seconds) && seconds <= SC_MAX_AMOUNT ? seconds : 0;
}

static gboolean read_usage(ScTicket *in, const char *text)
{
    static const struct {
        const char *label;
        double (*read)(const char *text);
        glong offset;
    } figures[] = {
        {"CPU time", read_seconds, offsetof(ScEnding, cpu_seconds)},
        {"Run time", read_seconds, offsetof(ScEnding, run_seconds)},
        {"Max Memory", sc_ending_read_mb, offsetof(ScEnding, peak_mb)},
        {"Total Requested Memory", sc_ending_read_mb, offsetof(ScEnding, reserved_mb)},
    };
    if (sc_after_prefix(text, "Resource usage summary")) {
        enter(in, SC_REPORT_USAGE)->job.ending.ended = TRUE;
        return TRUE;
    }
    if (current_part(in) != SC_REPORT_USAGE)
        return FALSE;
    /* The job's own output follows, and may have the same labels. */
    if (sc_after_prefix(text, "The output (if any)") || sc_after_prefix(text, "Read file")) {
        in->matcher.job->report_part = SC_REPORT_OVER;
        return TRUE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
        const char *rest = sc_after_prefix(text, figures[i].label);
        rest = rest ? sc_after_prefix(sc_skip_blanks(rest), ":") : NULL;
        if (rest) {
            G_STRUCT_MEMBER(double, &in->matcher.job->job.ending, figures[i].offset) =
                figures[i].read(rest);
            return TRUE;
        }
    }
    return FALSE;
}

gboolean sc_ticket_read_report(ScTicket *in, ScMailLine line)
{
    const char *text = line.text;
    return read_subject(in, text) ||
           (current_part(in) == SC_REPORT_SCRIPT && read_script(in, line)) ||
           open_script(in, line) || read_status(in, text) || read_usage(in, text) ||
           read_head(in, text);
}
