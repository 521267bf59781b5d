/* Finds the lines of a text that are about jobs, and passes each to the reader of its form. */
#include "read/jobs/jobs.h"

#include "base/error.h"
#include "read/commands/prompt.h"
#include "read/jobs/gpu_allocation.h"
#include "read/jobs/readers.h"
#include "read/jobs/wrapped_lines.h"
#include "read/json_records.h"
#include "read/words.h"

#include <string.h>

enum { MAX_MIB_BETWEEN_JOBS = 32, MAX_LINES_BETWEEN_JOBS = 500000 };

typedef enum { IN_PROSE, IN_LISTING, IN_TABLE, IN_JSON } Section;
typedef enum {
    OTHER_BLOCK,
    REASON_BLOCK,
    REQUIREMENT_BLOCK,
    GPU_REQUIREMENT_BLOCK,
    GPU_ALLOCATION_BLOCK,
    MESSAGE_BLOCK,
    OTHER_TEXT
} Block;

typedef struct {
    ScJobMatcher matcher;
    gint64 counted; /* how many jobs had been delivered when the next two counts began */
    gsize lines_since_job, bytes_since_job;
    Section section;
    Block block;
    gboolean wide; /* the latest prompt ran bjobs -w */
    gboolean in_rows;
    gboolean after_blank_line; /* the line before was empty */
    gboolean past_directives;  /* other text has followed the latest #BSUB line */
    ScEntry entry;
    ScJobTable *table;
    ScJsonSplitter json;
    GString *buffer;
    const ScCommandReader *commands;
    const ScForeignJobReader *foreign;
    void *foreign_state;
} Reader;

static void close_entry(Reader *in)
{
    const char *text = in->entry.text->str;
    if (in->entry.kind == SC_ENTRY_HEADER)
        sc_listing_read_job_header(&in->matcher, text);
    else if (in->entry.kind == SC_ENTRY_EVENT)
        sc_listing_read_event(in->matcher.job, text);
    else if (in->entry.kind == SC_ENTRY_COMBINED && in->block == GPU_REQUIREMENT_BLOCK)
        sc_listing_read_gpu_details(in->matcher.job, text);
    else if (in->entry.kind == SC_ENTRY_COMBINED)
        sc_draft_set(in->matcher.job, SC_JOB_COMBINED, sc_skip_blanks(strchr(text, ':') + 1));
    else if (in->entry.kind == SC_ENTRY_REASON)
        sc_draft_add_reasons(in->matcher.job, text, in->section == IN_LISTING);
    else if (in->entry.kind == SC_ENTRY_LONE_REASON)
        sc_draft_add_reasons(sc_matcher_open_submission(&in->matcher), text, FALSE);
    else if (in->entry.kind == SC_ENTRY_COMMAND)
        sc_matcher_add_command(&in->matcher, text);
    in->entry.kind = SC_ENTRY_NONE;
}

/* Starts a new entry. It always returns TRUE, which tells the caller that the line is a job's. */
static gboolean open_entry(Reader *in, ScEntryKind kind, ScMailLine line)
{
    /* bjobs indents the lines of a block by one column. */
    gsize inset =
        kind == SC_ENTRY_COMBINED || kind == SC_ENTRY_REASON || kind == SC_ENTRY_LONE_REASON;
    in->entry.kind = kind;
    in->entry.margin = line.indent - MIN(inset, line.indent);
    in->entry.width = inset + strlen(line.text);
    in->entry.quotes = line.quotes;
    g_string_assign(in->entry.text, line.text);
    return TRUE;
}

/* Whether the line is a pending reason, and not what the ticket's author wrote after the block. */
static gboolean is_listed_reason(const Reader *in, ScMailLine line)
{
    return g_ascii_isalpha(*line.text) && line.quotes >= in->entry.quotes &&
           (g_str_has_suffix(line.text, ";") || sc_looks_like_pending_reason(line.text) ||
            (line.indent > in->entry.margin && !in->after_blank_line));
}

/* Whether the line is the heading of a block that is read. If so, that block begins. */
static gboolean open_block(Reader *in, const char *text)
{
    static const char *const headings[] = {[REASON_BLOCK] = "PENDING REASONS:",
                                           [REQUIREMENT_BLOCK] = "RESOURCE REQUIREMENT DETAILS:",
                                           [GPU_REQUIREMENT_BLOCK] = "GPU REQUIREMENT DETAILS:",
                                           [GPU_ALLOCATION_BLOCK] = "GPU_ALLOCATION:",
                                           [MESSAGE_BLOCK] = "EXTERNAL MESSAGES:"};
    for (Block block = REASON_BLOCK; block < OTHER_TEXT; block++) {
        if (sc_after_prefix(text, headings[block])) {
            in->block = block;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_listing_line(Reader *in, ScMailLine line)
{
    const char *text = line.text;
    if (sc_listing_event(text)) {
        in->block = OTHER_BLOCK;
        return open_entry(in, SC_ENTRY_EVENT, line);
    }
    if (open_block(in, text) ||
        (in->block == GPU_ALLOCATION_BLOCK && sc_read_gpu_row(in->matcher.job, text)))
        return TRUE;
    if (in->block == MESSAGE_BLOCK && (g_ascii_isdigit(*text) || sc_after_words(text, "MSG_ID"))) {
        sc_read_gpu_message(in->matcher.job, text);
        return TRUE;
    }
    gboolean of_gpus = in->block == GPU_REQUIREMENT_BLOCK;
    if (((in->block == REQUIREMENT_BLOCK || of_gpus) && g_str_has_prefix(text, "Combined:")) ||
        (of_gpus && g_str_has_prefix(text, "Effective:")))
        return open_entry(in, SC_ENTRY_COMBINED, line);
    if (in->block == OTHER_TEXT)
        return FALSE;
    if (sc_wrap_is_heading(text) && (line.indent > in->entry.margin || strchr(text, ':')))
        in->block = OTHER_BLOCK;
    else if (in->block == REASON_BLOCK ? is_listed_reason(in, line)
                                       : g_str_has_prefix(text, "Resource limit defined"))
        return open_entry(in, SC_ENTRY_REASON, line);
    else if ((line.indent <= in->entry.margin || in->block == REASON_BLOCK) &&
             text[strspn(text, "-.")])
        in->block = OTHER_TEXT;
    return in->block != OTHER_TEXT;
}

static gboolean read_table_line(Reader *in, ScMailLine line)
{
    if (sc_job_table_read_row(in->table, line.text, &in->matcher)) {
        in->in_rows = TRUE;
        in->entry.margin = line.indent;
        return TRUE;
    }
    if (in->in_rows && line.indent >= in->entry.margin + SC_CONTINUATION_INDENT &&
        !strchr(line.text, ' ')) {
        sc_draft_allocate(in->matcher.job, line.text);
        return TRUE;
    }
    if (in->in_rows &&
        (g_str_has_suffix(line.text, ";") || sc_looks_like_pending_reason(line.text)))
        return open_entry(in, SC_ENTRY_REASON, line);
    /* The rows continue after a gap or a notice. */
    if (line.text[strspn(line.text, ".-")] && !strstr(line.text, "Please wait") &&
        !sc_after_prefix(line.text, "Job <"))
        in->section = IN_PROSE;
    return FALSE;
}

/* Returns the arguments of a bsub command in the line. Returns NULL if it only mentions bsub. */
static char *bsub_arguments(const char *text, const char *at_prompt)
{
    for (const char *at = text; (at = strstr(at, "bsub ")); at++) {
        int before = at > text ? at[-1] : ' ';
        const char *arguments = sc_next_word(at);
        gboolean run = at == at_prompt || *arguments == '<' ||
                       (*arguments == '-' && g_ascii_isalpha(arguments[1]));
        if (run && *text != '#' && strchr(" \t/`\"'", before)) {
            const char *end = strchr("`\"'", before) ? strrchr(arguments, before) : NULL;
            if (before == '`')
                end = strchr(arguments, before);
            return g_strndup(arguments, end ? (gsize)(end - arguments) : strlen(arguments));
        }
    }
    return NULL;
}

/* Whether the #BSUB line begins a new script, by repeating an option that a script has once. */
static gboolean repeats_option(const ScJobDraft *submission, const char *directive)
{
    const char *option = sc_next_word(directive);
    gsize length = sc_word_length(option);
    if (!submission || length != 2 || !strchr("nqJo", option[1]))
        return FALSE;
    SC_EACH (const char, earlier, submission->directives) {
        if (strncmp(sc_next_word(earlier), option, length + 1) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean read_submission_line(Reader *in, ScMailLine line, const char *at_prompt)
{
    const char *run = at_prompt ? at_prompt : line.text;
    if (sc_after_words(run, "bmod") || sc_after_words(run, "bswitch"))
        sc_matcher_outdate_submission(&in->matcher);
    in->past_directives |= *line.text != '#';
    if (g_str_has_prefix(line.text, "#!") && in->matcher.submission &&
        in->matcher.submission->directives.length)
        sc_matcher_close_submission(&in->matcher);
    if (g_str_has_prefix(line.text, "#BSUB")) {
        if (in->past_directives && repeats_option(in->matcher.submission, line.text))
            sc_matcher_close_submission(&in->matcher);
        in->past_directives &= in->matcher.submission && in->matcher.submission->directives.length;
        ScJobDraft *submission = sc_matcher_open_submission(&in->matcher);
        sc_list_add(submission->arena, &submission->directives,
                    sc_strdup(submission->arena, line.text));
        return TRUE;
    }
    const char *id = sc_after_prefix(line.text, "Job <");
    if (id && strstr(id, "> is submitted") && in->matcher.submission &&
        sc_draft_has_submission(in->matcher.submission)) {
        in->matcher.submission->job.id =
            sc_strndup(in->matcher.submission->arena, id, strcspn(id, ">"));
        return TRUE;
    }
    g_autofree char *arguments = bsub_arguments(line.text, at_prompt);
    line.text = arguments;
    return arguments && open_entry(in, SC_ENTRY_COMMAND, line);
}

static gboolean starts_json(const char *text)
{
    const char *key = *text == '{' || *text == '"' ? strstr(text, "\"COMMAND\"") : NULL;
    key = key ? key + strlen("\"COMMAND\"") : "";
    return g_str_has_prefix(key + strspn(key, ": \t"), "\"bjobs\"");
}

static const char *json_cell(const void *record, const char *key)
{
    return json_string_value(json_object_get(record, key));
}

static const char broken_json[] = "the JSON from bjobs is cut short or damaged";

static void close_json(Reader *in)
{
    if (in->json.in_records)
        sc_matcher_note_error(&in->matcher, broken_json);
    in->json = (ScJsonSplitter){.record = in->json.record};
}

static void scan_json(Reader *in, const char *text)
{
    while (sc_json_next_record(&in->json, &text, 0)) {
        json_t *record = sc_json_parse_record(&in->json, 0);
        if (record)
            sc_job_record_read(record, json_cell, &in->matcher);
        else
            sc_matcher_note_error(&in->matcher, broken_json);
        json_decref(record);
    }
    in->section = in->json.ended ? IN_PROSE : IN_JSON;
}

/* Whether the line begins a listing, a table or JSON. */
static gboolean read_opening(Reader *in, ScMailLine line)
{
    ScJobTable *table = sc_job_table_new(line.text, in->wide);
    if (table) {
        g_free(in->table);
        in->table = table;
        in->in_rows = FALSE;
        in->section = IN_TABLE;
        return TRUE;
    }
    if (starts_json(line.text)) {
        close_json(in);
        scan_json(in, line.text);
        return TRUE;
    }
    if (!sc_listing_is_job_header(line.text))
        return FALSE;
    in->section = IN_LISTING;
    in->block = OTHER_BLOCK;
    return open_entry(in, SC_ENTRY_HEADER, line);
}

/* Whether the line belongs to a job. */
static gboolean read_line(Reader *in, const char *raw)
{
    sc_text_clean(in->buffer, raw, strlen(raw));
    const char *text = g_strchomp(in->buffer->str);
    ScMailLine line = sc_text_unquote(text, in->entry.quotes);
    if (sc_wrap_continues(&in->entry, line, sc_prompt_command(in->commands, line.text) != NULL)) {
        sc_wrap_extend(&in->entry, line);
        return TRUE;
    }
    close_entry(in);
    line = sc_text_unquote(text, G_MAXUINT);
    if (!*line.text)
        return FALSE;
    if (in->section == IN_JSON && strchr("{}[]\",", *line.text) && !starts_json(line.text)) {
        scan_json(in, line.text);
        return TRUE;
    }
    const char *command = sc_prompt_command(in->commands, line.text);
    if (in->foreign->read_line(in->foreign_state, line.text, command)) {
        in->section = IN_PROSE;
        return TRUE;
    }
    if (read_opening(in, line))
        return TRUE;
    if (command) {
        in->section = IN_PROSE;
        in->wide = sc_query_parse(in->commands, command).wide || strstr(command, " -W");
    }
    /* A row of the default table is easy to recognise, even if a remark has interrupted it. */
    if (in->section == IN_PROSE && g_ascii_isdigit(*line.text) &&
        sc_job_table_is_standard(in->table))
        in->section = IN_TABLE;
    if ((in->section == IN_LISTING && read_listing_line(in, line)) ||
        (in->section == IN_TABLE && read_table_line(in, line)) ||
        read_submission_line(in, line, command))
        return TRUE;
    g_autofree char *quoted = sc_quoted_pending_reason(line.text);
    line.text = quoted ? quoted : line.text;
    return sc_looks_like_pending_reason(line.text) && open_entry(in, SC_ENTRY_LONE_REASON, line);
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

static void skip_line(Reader *in, const GError *error)
{
    close_entry(in);
    in->matcher.unread_count++;
    if (!in->matcher.unread)
        in->matcher.unread = g_error_copy(error);
    /* The skipped line may have begun another job, whose lines must not be added to this one. */
    in->in_rows = FALSE;
    if (in->section == IN_LISTING)
        in->section = IN_PROSE;
}

/* The number of jobs has no limit. One job, and the text that belongs to no job, are held in
 * memory, so their size has one. */
static void limit_text(Reader *in, gsize length, const GString *rest)
{
    const char *name = sc_stream_name(in->matcher.stream);
    if (in->counted != in->matcher.count)
        in->lines_since_job = in->bytes_since_job = 0;
    in->counted = in->matcher.count;
    in->bytes_since_job += length + 1;
    if (++in->lines_since_job > MAX_LINES_BETWEEN_JOBS ||
        in->bytes_since_job > (gsize)MAX_MIB_BETWEEN_JOBS << 20)
        sc_fail(&in->matcher.failure, SC_FAILURE_LIMIT,
                "%s is past slotcalc's limit of %d MiB or %d lines from one job to the next", name,
                MAX_MIB_BETWEEN_JOBS, MAX_LINES_BETWEEN_JOBS);
    if (rest && rest->len > SC_MAX_FILE_BYTES)
        sc_fail(&in->matcher.failure, SC_FAILURE_LIMIT,
                "%s is past slotcalc's limit of 256 MiB for text that is not about jobs", name);
}

static void read_lines(Reader *in, GString *rest)
{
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
        gboolean taken = status == SC_STREAM_BAD_LINE || read_line(in, raw);
        in->after_blank_line = !*sc_text_unquote(in->buffer->str, G_MAXUINT).text;
        if (rest && taken && in->section == IN_JSON)
            drop_opening_brace(rest);
        if (rest)
            g_string_append_c(g_string_append(rest, taken ? "" : raw), '\n');
        limit_text(in, error ? SC_MAX_LINE_BYTES : strlen(raw), rest);
    }
}

gint64 sc_find_jobs(const ScCommandReader *commands, const ScForeignJobReader *foreign,
                    ScLineStream *stream, ScJobVisitor *visit, void *data, GString *rest,
                    GError **error)
{
    g_autoptr(GString) entry = g_string_new(NULL);
    g_autoptr(GString) record = g_string_new(NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    Reader in = {.matcher = {.stream = stream, .visit = visit, .data = data},
                 .entry.text = entry,
                 .json.record = record,
                 .buffer = buffer,
                 .commands = commands,
                 .foreign = foreign};
    in.foreign_state = foreign->start(sc_matcher_deliver_complete, &in.matcher);
    read_lines(&in, rest);
    close_entry(&in);
    close_json(&in);
    sc_matcher_finish(&in.matcher, foreign->unused_prefix(in.foreign_state));
    foreign->finish(in.foreign_state, in.matcher.count == 0);
    g_free(in.table);
    if (!in.matcher.failure && in.matcher.count == 0)
        in.matcher.failure = g_steal_pointer(&in.matcher.unread);
    g_clear_error(&in.matcher.unread);
    return sc_pass_on_failure(error, &in.matcher.failure) ? in.matcher.count : -1;
}
