/* Finds the lines of a text that are about jobs, and passes each to the reader of its form. */
#include "read/tickets/jobs.h"

#include "base/error.h"
#include "read/commands/prompt.h"
#include "read/tickets/markup.h"
#include "read/tickets/ticket.h"

#include <string.h>

enum {
    MAX_MIB_BETWEEN_JOBS = 32,
    MAX_LINES_BETWEEN_JOBS = 500000,
    MAX_QUOTES_BETWEEN_JOBS = 10000
};

static gboolean read_foreign_line(ScTicket *in, ScMailLine line)
{
    if (!in->foreign->read_line(in->foreign_state, line.text, in->command))
        return FALSE;
    in->section = SC_IN_PROSE;
    return TRUE;
}

/* A prompt ends the output before it. The line itself is left for the later readers. */
static gboolean note_prompt(ScTicket *in, ScMailLine line G_GNUC_UNUSED)
{
    if (in->command) {
        in->section = SC_IN_PROSE;
        in->wide = sc_query_parse(in->commands, in->command).wide || strstr(in->command, " -W");
    }
    return FALSE;
}

/* Each line is offered to these in turn, until one takes it. */
static ScTicketLineReader *const line_readers[] = {
    sc_ticket_read_json,        /* bjobs -json */
    sc_ticket_read_report,      /* the report in a job's output */
    read_foreign_line,          /* the jobs of other schedulers */
    sc_ticket_open_table,       /* the header of a table */
    sc_ticket_open_listing,     /* the first line of bjobs -l */
    sc_ticket_skip_cut_entry,   /* "[...]" in a listing, and the wrapped lines after it */
    note_prompt,                /* a command that was typed */
    sc_ticket_read_usage,       /* what a job in a listing has used */
    sc_ticket_read_listing,     /* the other lines of bjobs -l */
    sc_ticket_read_table,       /* a row of a table */
    sc_ticket_read_refusal,     /* "... Job not submitted." */
    sc_ticket_read_submission,  /* a bsub command or a #BSUB line */
    sc_ticket_note_cause,       /* the cause of an end, named in a sentence */
    sc_ticket_read_lone_reason, /* a pending reason anywhere else */
};

/* Whether the line belongs to a job. */
static gboolean read_line(ScTicket *in, const char *raw)
{
    sc_text_clean(in->buffer, raw, strlen(raw));
    const char *text = g_strchomp(in->buffer->str);
    ScMailLine line = sc_text_unquote(text, in->entry.quotes);
    if (sc_wrap_continues(&in->entry, line, sc_prompt_command(in->commands, line.text) != NULL)) {
        sc_wrap_extend(&in->entry, line);
        return TRUE;
    }
    sc_ticket_close_entry(in);
    line = sc_text_unquote(text, G_MAXUINT);
    if (!*line.text)
        return FALSE;
    in->command = sc_prompt_command(in->commands, line.text);
    for (gsize i = 0; i < G_N_ELEMENTS(line_readers); i++) {
        if (line_readers[i](in, line))
            return TRUE;
    }
    return FALSE;
}

/* Removes the opening brace of JSON from `rest`, once the next line shows it is about jobs. */
static void drop_opening_brace(GString *rest)
{
    if (rest->len < 2 || rest->str[rest->len - 2] != '{')
        return;
    gsize start = rest->len - 2;
    while (start > 0 && rest->str[start - 1] != '\n')
        start--;
    g_string_append_c(g_string_truncate(rest, start), '\n');
}

static void skip_line(ScTicket *in, const GError *error)
{
    sc_ticket_close_entry(in);
    sc_matcher_note_unread(&in->matcher, error);
    /* The skipped line may have begun another job, whose lines must not be added to this one. */
    in->in_rows = FALSE;
    if (in->section == SC_IN_LISTING)
        in->section = SC_IN_PROSE;
}

/* The number of jobs has no limit. One job, and the text that belongs to no job, are held in
 * memory, so their size has one. */
static void limit_text(ScTicket *in, gsize length, const GString *rest)
{
    const char *name = sc_stream_name(in->matcher.stream);
    if (in->counted != in->matcher.count)
        in->lines_since_job = in->bytes_since_job = in->quotes_since_job = 0;
    in->counted = in->matcher.count;
    in->bytes_since_job += length + 1;
    if (++in->lines_since_job > MAX_LINES_BETWEEN_JOBS ||
        in->bytes_since_job > (gsize)MAX_MIB_BETWEEN_JOBS << 20)
        sc_fail(&in->matcher.failure, SC_FAILURE_LIMIT,
                "%s is past slotcalc's limit of %d MiB or %d lines from one job to the next", name,
                MAX_MIB_BETWEEN_JOBS, MAX_LINES_BETWEEN_JOBS);
    if (in->quotes_since_job > MAX_QUOTES_BETWEEN_JOBS)
        sc_fail(&in->matcher.failure, SC_FAILURE_LIMIT,
                "%s is past slotcalc's limit of %d pending reasons in sentences for one job", name,
                MAX_QUOTES_BETWEEN_JOBS);
    if (rest && rest->len > SC_MAX_FILE_BYTES)
        sc_fail(&in->matcher.failure, SC_FAILURE_LIMIT,
                "%s is past slotcalc's limit of 256 MiB for text that is not about jobs", name);
}

/* Reads a line that has no marks of a ticket system. If it is no job's, it is added to `rest`. */
static void take_line(ScTicket *in, const char *text, GString *rest)
{
    gboolean taken = read_line(in, text);
    in->after_blank_line = !*sc_text_unquote(in->buffer->str, G_MAXUINT).text;
    if (taken || in->after_blank_line)
        sc_ticket_close_paragraph(in);
    if (in->after_blank_line)
        g_string_truncate(in->unfinished, 0);
    if (rest && taken && in->section == SC_IN_JSON)
        drop_opening_brace(rest);
    if (rest)
        g_string_append_c(g_string_append(rest, taken ? "" : text), '\n');
}

static void fail_to_decode(ScTicket *in, const char *problem, gint64 line)
{
    const char *name = sc_stream_name(in->matcher.stream);
    if (line)
        sc_fail(&in->matcher.failure, SC_FAILURE_INPUT, "%s:" SC_COUNT ": %s", name, line, problem);
    else
        sc_fail(&in->matcher.failure, SC_FAILURE_INPUT, "%s: %s", name, problem);
}

static void take_raw_line(ScTicket *in, GString *line, GString *rest)
{
    if (sc_ticket_read_accounting(in, sc_text_unquote(line->str, G_MAXUINT))) {
        if (rest)
            g_string_append_c(rest, '\n');
        return;
    }
    gboolean in_output = in->section != SC_IN_PROSE && in->block != SC_OTHER_TEXT;
    if (!sc_encoding_check(&in->encoding, line->str, in_output))
        g_string_truncate(line, 0);
    if (in->encoding.problem)
        fail_to_decode(in, in->encoding.problem, sc_stream_line_number(in->matcher.stream));
    sc_markup_remove(line, &in->in_backticks);
    char *text = line->str;
    for (char *end = NULL; (end = strchr(text, '\n')); text = end + 1) {
        *end = '\0';
        take_line(in, text, rest);
    }
    take_line(in, text, rest);
}

static void read_lines(ScTicket *in, GString *rest)
{
    g_autoptr(GString) line = g_string_new(NULL);
    while (!in->matcher.failure) {
        g_autoptr(GError) error = NULL;
        const char *raw = "";
        ScStreamStatus status = sc_stream_next(in->matcher.stream, &raw, &error);
        if (status == SC_STREAM_FAILED)
            in->matcher.failure = g_steal_pointer(&error);
        if (status == SC_STREAM_FAILED || status == SC_STREAM_END)
            return;
        if (error)
            skip_line(in, error);
        if (status != SC_STREAM_BAD_LINE)
            take_raw_line(in, g_string_assign(line, raw), rest);
        else if (rest)
            g_string_append_c(rest, '\n');
        limit_text(in, error ? SC_MAX_LINE_BYTES : strlen(raw), rest);
    }
}

gint64 sc_find_jobs(const ScCommandReader *commands, const ScForeignJobReader *foreign,
                    ScLineStream *stream, ScJobVisitor *visit, ScDamageVisitor *note_damage,
                    void *data, GString *rest, GError **error)
{
    g_autoptr(GString) entry = g_string_new(NULL);
    g_autoptr(GString) record = g_string_new(NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GString) recent = g_string_new(NULL);
    g_autoptr(GString) paragraph = g_string_new(NULL);
    g_autoptr(GString) unfinished = g_string_new(NULL);
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    ScTicket in = {
        .matcher = {.stream = stream, .visit = visit, .note_damage = note_damage, .data = data},
        .entry.text = entry,
        .recent.text = recent,
        .json.record = record,
        .buffer = buffer,
        .zone = zone,
        .paragraph = paragraph,
        .unfinished = unfinished,
        .commands = commands,
        .foreign = foreign};
    in.foreign_state = foreign->start(sc_matcher_deliver_complete, &in.matcher);
    read_lines(&in, rest);
    sc_ticket_close_entry(&in);
    sc_ticket_close_paragraph(&in);
    sc_ticket_close_json(&in);
    sc_ticket_use_named_cause(&in);
    sc_matcher_finish(&in.matcher, foreign->unused_prefix(in.foreign_state));
    const char *table_command = foreign->table_command(in.foreign_state);
    foreign->finish(in.foreign_state, in.matcher.count == 0);
    if (rest && table_command && in.matcher.count == 0)
        g_string_append_printf(rest, "$ %s\n", table_command);
    g_free(in.table);
    if (!in.matcher.failure && in.matcher.count == 0)
        in.matcher.failure = g_steal_pointer(&in.matcher.unread);
    if (in.matcher.count == 0 && sc_encoding_suspicion(&in.encoding))
        fail_to_decode(&in, sc_encoding_suspicion(&in.encoding), 0);
    g_clear_error(&in.matcher.unread);
    return sc_pass_on_failure(error, &in.matcher.failure) ? in.matcher.count : -1;
}
