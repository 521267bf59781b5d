#include "read/commands/transcript.h"

#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define ELLIPSIS "\xE2\x80\xA6"

static gboolean is_notice(const char *text)
{
    static const char *const notices[] = {
        "LSF is processing your request",
        "LSF is down",
        "LSF daemon (LIM) not responding",
        "Cannot connect to LSF",
        "Batch system concurrent query limit",
        "Batch system daemon not responding",
        "Please wait",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(notices); i++) {
        if (sc_after_prefix(text, notices[i]))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_gap(const char *text)
{
    if (!text[strspn(text, ". \t")])
        return TRUE;
    gboolean bracketed = strchr("[(<", *text) != NULL;
    text = sc_skip_blanks(text + bracketed);
    return sc_after_prefix(text, "...") || sc_after_prefix(text, ELLIPSIS) ||
           (bracketed && (sc_after_prefix(text, "snip") || sc_after_prefix(text, "truncated")));
}

static ScLineKind kind_of(const char *text)
{
    if (!*text)
        return SC_LINE_BLANK;
    if (is_gap(text))
        return SC_LINE_GAP;
    if (sc_after_words(text, SC_SNAPSHOT_MARK))
        return SC_LINE_STAMP;
    return sc_prompt_command(text) ? SC_LINE_PROMPT : SC_LINE_TEXT;
}

/* Mail in HTML keeps columns apart with no-break spaces, and grep and watch add colour. */
static void make_plain(GString *line)
{
    if (!memchr(line->str, NO_BREAK_SPACE[0], line->len) && !memchr(line->str, '\033', line->len))
        return;
    gsize kept = 0;
    for (gsize i = 0; i < line->len; i++) {
        gsize colour = sc_colour_length(line->str + i);
        if (colour) {
            i += colour - 1;
            continue;
        }
        if (line->str[i] == NO_BREAK_SPACE[0] && line->str[i + 1] == NO_BREAK_SPACE[1])
            line->str[++i] = ' ';
        line->str[kept++] = line->str[i];
    }
    g_string_truncate(line, kept);
}

void sc_transcript_seek(ScTranscript *in, ScLine line)
{
    GString *buffer = g_string_truncate(in->buffer, 0);
    in->line = line;
    if (!line.text) {
        in->text = "";
        in->kind = SC_LINE_END;
        return;
    }
    g_string_append_len(buffer, line.text, (gssize)line.length);
    make_plain(buffer);
    gsize length = buffer->len;
    while (length > 0 && g_ascii_isspace(buffer->str[length - 1]))
        length--;
    g_string_truncate(buffer, length);
    /* Files that were joined keep their marks. */
    const char *unmarked = sc_after_prefix(buffer->str, SC_BYTE_ORDER_MARK);
    in->text = unmarked ? unmarked : buffer->str;
    in->text += strspn(in->text, " \t>");
    in->kind = kind_of(in->text);
}

void sc_transcript_advance(ScTranscript *in)
{
    do {
        ScLine next = in->line;
        if (in->records->overflowed || !sc_lines_next(&next))
            next.text = NULL;
        sc_transcript_seek(in, next);
    } while (is_notice(in->text));
}

void sc_transcript_open(ScTranscript *in, const char *text)
{
    in->buffer = g_string_new(NULL);
    in->line = sc_lines_start(text);
    sc_transcript_advance(in);
}

void sc_transcript_close(ScTranscript *in)
{
    g_string_free(in->buffer, TRUE);
}

void sc_transcript_advance_to_text(ScTranscript *in)
{
    do
        sc_transcript_advance(in);
    while (in->kind == SC_LINE_BLANK);
}

void sc_transcript_skip_space(ScTranscript *in)
{
    for (; in->kind == SC_LINE_BLANK || in->kind == SC_LINE_GAP; sc_transcript_advance(in))
        in->command.partial |= in->kind == SC_LINE_GAP;
}

gboolean sc_transcript_at_boundary(ScTranscript *in)
{
    if (in->kind == SC_LINE_TEXT)
        return in->starts_part(in);
    return in->kind != SC_LINE_BLANK && in->kind != SC_LINE_GAP;
}

gboolean sc_transcript_ran(const ScTranscript *in, const char *command)
{
    return g_strcmp0(in->command.name, command) == 0;
}

void sc_transcript_cover(ScTranscript *in, const char *command, ScRecordKind kind, gboolean lone)
{
    ScCoverage coverage = lone ? SC_COVERS_PERHAPS : SC_COVERS_PROBABLY;
    if (sc_transcript_ran(in, command))
        coverage = SC_COVERS_ALL;
    sc_records_cover(in->records, kind, in->command.partial ? SC_COVERS_SOME : coverage);
}

ScRecord *sc_transcript_record(ScTranscript *in, ScRecordKind kind, gint64 line)
{
    ScRecord record = {.rank = in->rank, .file = in->file, .line = line, .stamp = in->stamp};
    return sc_records_add(in->records, kind, record);
}

void sc_transcript_field(ScTranscript *in, ScRecord *record, const char *key, const char *value,
                         gint64 line)
{
    sc_record_add(in->records, record,
                  (ScField){.key = key, .value = value, .file = in->file, .line = line});
}

void sc_transcript_error(ScTranscript *in, ScRecordKind kind, const char *name, gint64 line,
                         const char *message)
{
    gboolean has_subject =
        kind == SC_REC_QUEUE || kind == SC_REC_APPLICATION || kind == SC_REC_LIMIT;
    ScReadError read_error = {SC_KIND(kind), has_subject ? name : NULL, in->file, line, NULL};
    sc_read_error_add(in->records->arena, &in->records->read_errors, read_error, "%s", message);
}
