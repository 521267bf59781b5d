/* Finds the lines of a text that are about jobs, and rejoins those that were wrapped. */
#include "read/jobs.h"

#include "base/error.h"
#include "read/jobs_parts.h"
#include "read/output_prompt.h"
#include "read/output_words.h"

#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

/* bjobs -l cuts lines at WRAP_WIDTH and indents the rest by WRAP_INDENT. */
enum { WRAP_WIDTH = 79, WRAP_INDENT = 21, DEEP_INDENT = 12, TAB_WIDTH = 8 };

typedef struct {
    const char *text; /* trimmed and unquoted */
    gsize indent;     /* the column at which it starts */
    guint quotes;
} Line;

typedef enum { NO_ENTRY, HEADER, EVENT, COMBINED, REASON, LOOSE_REASON, COMMAND } EntryKind;

/* A logical line, which further lines may continue. */
typedef struct {
    EntryKind kind;
    GString *text;
    gsize margin; /* the column of the listing's left edge */
    gsize width;  /* of its latest line, from the margin */
    guint quotes;
} Entry;

typedef enum { IN_PROSE, IN_LISTING, IN_TABLE, IN_JSON } Place;
typedef enum { OTHER_BLOCK, REASON_BLOCK, REQUIREMENT_BLOCK, FOREIGN_TEXT } Block;

typedef struct {
    ScJobVisitor *visit;
    void *data;
    gint64 count;
    GError *failure; /* the visitor's */

    ScJobDraft *job;   /* the latest that has an id */
    ScJobDraft *typed; /* a bsub line or script, and reasons that follow no job */
    Place place;
    Block block;
    gboolean wide; /* the latest prompt ran bjobs -w */
    gboolean in_rows;
    Entry entry;
    ScJobTable *table;
    ScJobScanner json;
    GString *buffer;
} Reader;

static void deliver(Reader *in, ScJobDraft *draft)
{
    in->count++;
    if (!in->visit || in->failure) {
        sc_draft_free(draft);
        return;
    }
    ScRequest *request = sc_draft_settle(draft);
    if (!in->visit(&draft->job, in->data, &in->failure))
        sc_fail(&in->failure, SC_ERROR_INPUT, "reading jobs was stopped");
    sc_request_free(request);
}

/* Whether bsub answered the typed line with the id of the latest job, or of its array. */
static gboolean typed_is_job(const Reader *in)
{
    const char *id = in->typed && in->job ? in->typed->job.id : NULL;
    return id && g_str_has_prefix(in->job->job.id, id) &&
           !g_ascii_isdigit(in->job->job.id[strlen(id)]);
}

static void merge_typed(Reader *in)
{
    sc_draft_supply(in->job, in->typed);
    g_clear_pointer(&in->typed, sc_draft_free);
}

static void close_job(Reader *in)
{
    if (typed_is_job(in))
        merge_typed(in);
    if (in->job)
        deliver(in, g_steal_pointer(&in->job));
}

static void close_typed(Reader *in)
{
    if (typed_is_job(in))
        merge_typed(in);
    if (in->typed && sc_draft_has_submission(in->typed)) {
        in->typed->job.id = NULL;
        deliver(in, g_steal_pointer(&in->typed));
    }
    g_clear_pointer(&in->typed, sc_draft_free);
}

static ScJobDraft *open_job(void *data, const char *id)
{
    Reader *in = data;
    if (!in->job || strcmp(in->job->job.id, id) != 0) {
        close_job(in);
        in->job = sc_draft_new();
        in->job->job.id = sc_strdup(in->job->arena, id);
    }
    in->job->reasons_are_old = TRUE;
    return in->job;
}

static ScDraftSource source_of(Reader *in)
{
    return (ScDraftSource){open_job, in};
}

static ScJobDraft *open_typed(Reader *in)
{
    if (!in->typed)
        in->typed = sc_draft_new();
    return in->typed;
}

static void read_command(Reader *in, const char *command)
{
    if (in->typed && in->typed->command) {
        if (strcmp(in->typed->command, command) == 0)
            return;
        close_typed(in);
    }
    ScJobDraft *typed = open_typed(in);
    typed->command = sc_strdup(typed->arena, command);
}

static void close_entry(Reader *in)
{
    const char *text = in->entry.text->str;
    if (in->entry.kind == HEADER)
        sc_listing_read_job_header(source_of(in), text);
    else if (in->entry.kind == EVENT)
        sc_listing_read_event(in->job, text);
    else if (in->entry.kind == COMBINED)
        sc_draft_set(in->job, SC_JOB_COMBINED, sc_skip_blanks(strchr(text, ':') + 1));
    else if (in->entry.kind == REASON)
        sc_draft_add_reasons(in->job, text, in->place == IN_LISTING);
    else if (in->entry.kind == LOOSE_REASON)
        sc_draft_add_reasons(open_typed(in), text, FALSE);
    else if (in->entry.kind == COMMAND)
        read_command(in, text);
    in->entry.kind = NO_ENTRY;
}

/* Returns TRUE, since the line is then a job's. */
static gboolean open_entry(Reader *in, EntryKind kind, Line line)
{
    Entry *entry = &in->entry;
    /* The lines of a block stand one column in. */
    gsize inset = kind == COMBINED || kind == REASON || kind == LOOSE_REASON;
    entry->kind = kind;
    entry->margin = line.indent - MIN(inset, line.indent);
    entry->width = inset + strlen(line.text);
    entry->quotes = line.quotes;
    g_string_assign(entry->text, line.text);
    return TRUE;
}

static const char *clean(GString *buffer, const char *raw)
{
    g_string_truncate(buffer, 0);
    for (const char *space; (space = strstr(raw, NO_BREAK_SPACE)); raw = space + 2)
        g_string_append_c(g_string_append_len(buffer, raw, space - raw), ' ');
    return g_strchomp(g_string_append(buffer, raw)->str);
}

/* A wrapped line can itself begin with ">", hence `most_quotes`. */
static Line unquoted(const char *text, guint most_quotes)
{
    Line line = {0};
    for (; sc_is_blank(*text) || (*text == '>' && line.quotes < most_quotes); text++) {
        line.quotes += *text == '>';
        line.indent += *text == '\t' ? TAB_WIDTH - line.indent % TAB_WIDTH : 1;
    }
    line.text = text;
    return line;
}

/* "PENDING REASONS:", "RUNLIMIT" and the like. */
static gboolean is_block_heading(const char *text)
{
    gsize length = strspn(text, G_CSET_A_2_Z " _");
    return length >= strlen("RUNLIMIT") && (!text[length] || strcmp(text + length, ":") == 0);
}

static gboolean starts_entry(const char *text)
{
    return sc_listing_event(text) || sc_listing_is_job_header(text) || is_block_heading(text) ||
           g_str_has_prefix(text, "Effective:");
}

static gboolean has_open_bracket(const char *text)
{
    const char *open = strrchr(text, '(');
    return open && !strchr(open, ')');
}

static gboolean continues(const Entry *entry, Line line)
{
    const char *text = entry->text->str;
    if (entry->kind == NO_ENTRY || !*line.text || entry->text->len > SC_MAX_LINE_BYTES)
        return FALSE;
    if (entry->kind == COMMAND)
        return g_str_has_suffix(text, "\\");
    gboolean deep = line.indent >= entry->margin + DEEP_INDENT;
    gboolean ended = g_str_has_suffix(text, ";");
    if (entry->kind == REASON || entry->kind == LOOSE_REASON)
        return !ended && (deep || has_open_bracket(text) ||
                          (g_str_has_suffix(line.text, ";") && !g_ascii_isupper(*line.text)));
    if (deep)
        return TRUE;
    /* Web forms drop the indent, and mail programs wrap long lines in their own way. */
    if (ended || starts_entry(line.text))
        return FALSE;
    if (entry->width == WRAP_WIDTH || entry->width == WRAP_WIDTH - 1)
        return TRUE;
    return entry->kind != COMBINED && !g_str_has_suffix(text, ">") && !sc_prompt_command(line.text);
}

static void extend(Entry *entry, Line line)
{
    gsize edge = entry->margin + WRAP_INDENT;
    gsize own_blanks = line.indent > edge ? line.indent - edge : 0;
    /* A line that falls short of the cut ended in a blank, whether or not the paste kept it. */
    if (entry->kind == COMMAND)
        g_string_truncate(entry->text, entry->text->len - 1);
    if (entry->kind == COMMAND || entry->width != WRAP_WIDTH || own_blanks)
        g_string_append_c(entry->text, ' ');
    g_string_append(entry->text, line.text);
    entry->width = WRAP_INDENT + own_blanks + strlen(line.text);
}

static gboolean read_listing_line(Reader *in, Line line)
{
    const char *text = line.text;
    if (sc_listing_event(text)) {
        in->block = OTHER_BLOCK;
        return open_entry(in, EVENT, line);
    }
    if (sc_after_prefix(text, "PENDING REASONS:"))
        in->block = REASON_BLOCK;
    else if (sc_after_prefix(text, "RESOURCE REQUIREMENT DETAILS:"))
        in->block = REQUIREMENT_BLOCK;
    else if (in->block == REQUIREMENT_BLOCK && g_str_has_prefix(text, "Combined:"))
        return open_entry(in, COMBINED, line);
    else if (in->block == FOREIGN_TEXT)
        return FALSE;
    else if (is_block_heading(text) && (line.indent > in->entry.margin || strchr(text, ':')))
        in->block = OTHER_BLOCK;
    else if (in->block == REASON_BLOCK && g_ascii_isalpha(*text) &&
             (line.indent > in->entry.margin || strchr(text, ';') ||
              sc_looks_like_pending_reason(text)))
        return open_entry(in, REASON, line);
    else if (line.indent <= in->entry.margin && text[strspn(text, "-.")])
        in->block = FOREIGN_TEXT;
    return in->block != FOREIGN_TEXT;
}

static gboolean read_table_line(Reader *in, Line line)
{
    if (sc_job_table_read_row(in->table, line.text, source_of(in))) {
        in->in_rows = TRUE;
        in->entry.margin = line.indent;
        return TRUE;
    }
    if (in->in_rows && line.indent >= in->entry.margin + DEEP_INDENT && !strchr(line.text, ' ')) {
        sc_draft_allocate(in->job, line.text);
        return TRUE;
    }
    if (in->in_rows &&
        (g_str_has_suffix(line.text, ";") || sc_looks_like_pending_reason(line.text)))
        return open_entry(in, REASON, line);
    /* Past a gap or a notice the rows go on. */
    if (!line.text[strspn(line.text, ".-")] || strstr(line.text, "Please wait") ||
        sc_after_prefix(line.text, "Job <"))
        return FALSE;
    in->place = IN_PROSE;
    return FALSE;
}

/* What follows a "bsub" that is being run rather than talked about, or NULL. */
static char *bsub_arguments(const char *text, const char *at_prompt)
{
    for (const char *at = text; (at = strstr(at, "bsub ")); at++) {
        char before = ' ';
        if (at > text)
            before = at[-1];
        const char *arguments = sc_next_word(at);
        gboolean run = at == at_prompt || *arguments == '<' ||
                       (*arguments == '-' && g_ascii_isalpha(arguments[1]));
        if (run && *text != '#' && strchr(" \t/`", before))
            return g_strndup(arguments,
                             before == '`' ? strcspn(arguments, "`") : strlen(arguments));
    }
    return NULL;
}

static gboolean read_submission_line(Reader *in, Line line, const char *at_prompt)
{
    if (g_str_has_prefix(line.text, "#!") && in->typed && in->typed->directives.length)
        close_typed(in);
    if (g_str_has_prefix(line.text, "#BSUB")) {
        ScJobDraft *typed = open_typed(in);
        sc_list_add(typed->arena, &typed->directives, sc_strdup(typed->arena, line.text));
        return TRUE;
    }
    const char *id = sc_after_prefix(line.text, "Job <");
    if (id && strstr(id, "> is submitted") && in->typed && sc_draft_has_submission(in->typed)) {
        in->typed->job.id = sc_strndup(in->typed->arena, id, strcspn(id, ">"));
        return TRUE;
    }
    g_autofree char *arguments = bsub_arguments(line.text, at_prompt);
    line.text = arguments;
    return arguments && open_entry(in, COMMAND, line);
}

/* Whether the line begins a listing, a table or JSON. */
static gboolean read_opening(Reader *in, Line line)
{
    ScJobTable *table = sc_job_table_new(line.text, in->wide);
    if (table) {
        sc_job_table_free(in->table);
        in->table = table;
        in->in_rows = FALSE;
        in->place = IN_TABLE;
        return TRUE;
    }
    if (sc_job_json_starts(line.text)) {
        in->json = (ScJobScanner){.record = in->json.record, .broken = in->json.broken};
        sc_job_json_scan(&in->json, line.text, source_of(in));
        in->place = in->json.ended ? IN_PROSE : IN_JSON;
        return TRUE;
    }
    if (!sc_listing_is_job_header(line.text))
        return FALSE;
    in->place = IN_LISTING;
    in->block = OTHER_BLOCK;
    return open_entry(in, HEADER, line);
}

static gboolean read_json_line(Reader *in, Line line)
{
    if (!strchr("{}[]\",", *line.text))
        return FALSE;
    sc_job_json_scan(&in->json, line.text, source_of(in));
    if (in->json.ended)
        in->place = IN_PROSE;
    return TRUE;
}

/* Whether the line belongs to a job. */
static gboolean read_line(Reader *in, const char *raw)
{
    const char *text = clean(in->buffer, raw);
    Line line = unquoted(text, in->entry.quotes);
    if (continues(&in->entry, line)) {
        extend(&in->entry, line);
        return TRUE;
    }
    close_entry(in);
    line = unquoted(text, G_MAXUINT);
    if (!*line.text)
        return FALSE;
    if (in->place == IN_JSON && read_json_line(in, line))
        return TRUE;
    if (read_opening(in, line))
        return TRUE;
    const char *command = sc_prompt_command(line.text);
    if (command) {
        in->place = IN_PROSE;
        in->wide = sc_query_parse(command).wide || strstr(command, " -W");
    }
    if ((in->place == IN_LISTING && read_listing_line(in, line)) ||
        (in->place == IN_TABLE && read_table_line(in, line)) ||
        read_submission_line(in, line, command))
        return TRUE;
    return sc_looks_like_pending_reason(line.text) && open_entry(in, LOOSE_REASON, line);
}

/* The brace that opens JSON is known to be a job's only at the line after it. */
static void drop_opening_brace(GString *rest)
{
    if (rest->len < 2 || rest->str[rest->len - 2] != '{')
        return;
    gsize start = rest->len - 2;
    while (start > 0 && rest->str[start - 1] != '\n')
        start--;
    g_string_append_c(g_string_truncate(rest, start), '\n');
}

/* Sets `skipped` to the first line that could not be read. */
static void read_lines(Reader *in, ScLineStream *stream, GString *rest, GError **skipped)
{
    while (!in->failure) {
        g_autoptr(GError) error = NULL;
        const char *raw = "";
        ScStreamStatus status = sc_stream_next(stream, &raw, &error);
        if (status == SC_STREAM_FAILED)
            in->failure = g_steal_pointer(&error);
        if (status == SC_STREAM_FAILED || status == SC_STREAM_END)
            return;
        if (error && !*skipped)
            *skipped = g_steal_pointer(&error);
        gboolean taken = status == SC_STREAM_BAD_LINE || read_line(in, raw);
        if (rest && taken && in->place == IN_JSON)
            drop_opening_brace(rest);
        if (rest)
            g_string_append_c(g_string_append(rest, taken ? "" : raw), '\n');
    }
}

gint64 sc_read_jobs(ScLineStream *stream, ScJobVisitor *visit, void *data, GString *rest,
                    GError **error)
{
    g_autoptr(GString) entry = g_string_new(NULL);
    g_autoptr(GString) record = g_string_new(NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GError) skipped = NULL;
    Reader in = {
        .visit = visit, .data = data, .entry.text = entry, .json.record = record, .buffer = buffer};
    read_lines(&in, stream, rest, &skipped);
    close_entry(&in);
    /* A ticket that shows one job and one submission is about that one job. */
    if (in.count == 0 && in.job && in.typed && !in.typed->job.id)
        merge_typed(&in);
    close_job(&in);
    close_typed(&in);
    sc_job_table_free(in.table);
    if (in.json.broken || in.json.depth > 0)
        sc_fail(&skipped, SC_ERROR_INPUT, "%s: bjobs's JSON is cut short or damaged",
                sc_stream_name(stream));
    if (!in.failure && in.count == 0)
        in.failure = g_steal_pointer(&skipped);
    if (!in.failure)
        return in.count;
    g_propagate_error(error, in.failure);
    return -1;
}
