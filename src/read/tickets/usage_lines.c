/* Reads what a job used from the lines of bjobs -l, bhist -l and bacct -l that are not events, and
 * a cause of its end that a sentence names. */
#include "read/tickets/ticket.h"

#include "read/jobs/ending.h"
#include "read/words.h"

/* The headings of the tables that end a job in bacct -l and bhist -l. Each has one row. */
static gboolean is_table_heading(const char *text)
{
    return sc_after_words(text, "CPU_T WAIT") || sc_after_words(text, "PEND PSUSP RUN");
}

static void read_row(ScEnding *ending, const char *heading, const char *cell)
{
    for (; *heading && *cell; heading = sc_next_word(heading), cell = sc_next_word(cell)) {
        const char *end = cell;
        double number = 0;
        if (!sc_number_scan(&end, &number) || number > SC_MAX_AMOUNT)
            continue;
        if (sc_after_words(heading, "CPU_T"))
            ending->cpu_seconds = number;
        else if (sc_after_words(heading, "RUN"))
            ending->run_seconds = number;
        else if (sc_after_words(heading, "MEM"))
            ending->peak_mb = sc_ending_read_mb(cell);
    }
}

gboolean sc_ticket_read_usage(ScTicket *in, ScMailLine line)
{
    ScJobDraft *draft = in->matcher.job;
    if (in->section != SC_IN_LISTING || !draft)
        return FALSE;
    const char *heading = g_steal_pointer(&draft->usage_heading);
    const char *peak = sc_after_prefix(line.text, "MAX MEM:");
    if (peak)
        draft->job.ending.peak_mb = sc_ending_read_mb(peak);
    else if (is_table_heading(line.text))
        draft->usage_heading = sc_strdup(draft->arena, line.text);
    else if (heading && g_ascii_isdigit(*line.text))
        read_row(&draft->job.ending, heading, line.text);
    else
        return FALSE;
    return TRUE;
}

gboolean sc_ticket_note_cause(ScTicket *in, ScMailLine line)
{
    if (!in->named_cause && *line.text != '#' && !strchr(line.text, '='))
        in->named_cause = sc_ending_find_cause(line.text);
    return FALSE;
}

void sc_ticket_use_named_cause(ScTicket *in)
{
    g_autofree char *cause = g_steal_pointer(&in->named_cause);
    ScJobDraft *draft = in->matcher.job;
    const ScJobDraft *submission = in->matcher.submission;
    if (!cause || in->matcher.count || in->matcher.accepted.length ||
        (submission && submission->job.reasons.length))
        return;
    if (!draft)
        draft = sc_matcher_open_unnamed_job(&in->matcher);
    else if (draft->job.ending.cause ||
             g_strcmp0(draft->final_state ? draft->final_state : draft->job.state, "EXIT") != 0)
        return;
    sc_ending_read_status(draft, cause);
}
