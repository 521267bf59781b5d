/* Moves through the lines of a transcript, and adds records for them. */
#include "read/commands/transcript.h"

#include "base/range.h"
#include "base/text.h"

#define ELLIPSIS "\xE2\x80\xA6"

static const char *const notices[] = {
    "LSF is processing your request",
    "LSF is down",
    "LSF daemon (LIM) not responding",
    "Cannot connect to LSF",
    "Batch system concurrent query limit",
    "Batch system daemon not responding",
    "Please wait",
    NULL,
};

static gboolean is_gap(const char *text)
{
    if (g_ascii_isalnum(*text))
        return FALSE;
    if (!text[strspn(text, ". \t")])
        return TRUE;
    gboolean bracketed = strchr("[(<", *text) != NULL;
    text = sc_skip_blanks(text + bracketed);
    return sc_after_prefix(text, "...") || sc_after_prefix(text, ELLIPSIS) ||
           (bracketed && (sc_after_prefix(text, "snip") || sc_after_prefix(text, "truncated")));
}

static ScLineKind kind_of(const ScCommandReader *readers, const char *text)
{
    if (!*text)
        return SC_LINE_BLANK;
    if (is_gap(text))
        return SC_LINE_GAP;
    if (*text == '#' &&
        (sc_after_words(text, SC_SNAPSHOT_MARK) || sc_after_words(text, SC_SNAPSHOT_END) ||
         sc_after_words(text, SC_SNAPSHOT_KEPT)))
        return SC_LINE_STAMP;
    return sc_prompt_command(readers, text) ? SC_LINE_PROMPT : SC_LINE_TEXT;
}

void sc_transcript_seek(ScTranscript *in, ScLine line)
{
    in->line = line;
    if (line.text)
        sc_text_clean(in->buffer, line.text, line.length);
    else
        g_string_truncate(in->buffer, 0);
    in->text = sc_text_unquote(g_strchomp(in->buffer->str), G_MAXUINT).text;
    in->kind = line.text ? kind_of(in->readers, in->text) : SC_LINE_END;
}

void sc_transcript_advance(ScTranscript *in)
{
    do {
        ScLine next = in->line;
        if (in->records->overflowed || !sc_lines_next(&next))
            next.text = NULL;
        sc_transcript_seek(in, next);
    } while (sc_starts_with_any(in->text, notices));
}

void sc_transcript_advance_to_text(ScTranscript *in)
{
    do
        sc_transcript_advance(in);
    while (in->kind == SC_LINE_BLANK);
}

ScTranscript sc_transcript_peek(const ScTranscript *in)
{
    ScTranscript next = *in;
    next.buffer = in->peek_buffer;
    sc_transcript_advance_to_text(&next);
    return next;
}

void sc_transcript_skip_space(ScTranscript *in)
{
    for (; in->kind == SC_LINE_BLANK || in->kind == SC_LINE_GAP; sc_transcript_advance(in))
        in->command.partial |= in->kind == SC_LINE_GAP;
}

const ScCommandReader *sc_transcript_reader(ScTranscript *in)
{
    for (const ScCommandReader *row = in->readers; in->kind == SC_LINE_TEXT && row->command;
         row++) {
        if ((row->header && sc_after_words(in->text, row->header)) ||
            (row->starts && row->starts(in, row->form)))
            return row;
    }
    return NULL;
}

gboolean sc_transcript_at_boundary(ScTranscript *in)
{
    if (in->kind == SC_LINE_TEXT)
        return sc_transcript_reader(in) != NULL;
    return in->kind != SC_LINE_BLANK && in->kind != SC_LINE_GAP;
}

gboolean sc_transcript_ran(const ScTranscript *in, const char *command)
{
    return g_strcmp0(in->command.name, command) == 0;
}

void sc_transcript_cover(ScTranscript *in, const char *command, ScRecordKind kind, gboolean single)
{
    ScCoverage coverage = single ? SC_COVERS_PERHAPS_ALL : SC_COVERS_PROBABLY_ALL;
    if (sc_transcript_ran(in, command))
        coverage = SC_COVERS_ALL;
    gboolean partial = in->command.partial || (in->command.gpus_only && kind != SC_REC_HOST_GPU);
    sc_records_cover(in->records, kind, partial ? SC_COVERS_SOME : coverage);
    if (!partial && coverage >= SC_COVERS_PROBABLY_ALL)
        in->output->listed_kinds |= SC_KIND(kind);
}

ScRecord *sc_transcript_record(ScTranscript *in, ScRecordKind kind, gint64 line)
{
    ScRecord record = {.rank = in->rank,
                       .file = in->file,
                       .line = line,
                       .output_time = in->output->time,
                       .output = in->output};
    in->output->record_count++;
    return sc_records_add(in->records, kind, record);
}

void sc_transcript_field(ScTranscript *in, ScRecord *record, const char *key, const char *value,
                         gint64 line)
{
    sc_record_add(in->records, record,
                  (ScField){.key = key, .value = value, .file = in->file, .line = line});
}

void sc_transcript_put(ScTranscript *in, ScRecord *record, const char *key, const char *value)
{
    sc_transcript_field(in, record, key, value, record->line);
}

void sc_transcript_put_count(ScTranscript *in, ScRecord *record, const char *key, gint64 count)
{
    sc_transcript_put(in, record, key, sc_printf(in->records->arena, SC_COUNT, count));
}

void sc_transcript_error(ScTranscript *in, ScRecordKind kind, const char *name, gint64 line,
                         const char *message)
{
    const char *subject = SC_KIND(kind) & SC_SUBJECT_KINDS ? name : NULL;
    ScReadError read_error = {SC_KIND(kind), subject, in->file, .line = line};
    sc_read_error_add(in->records->arena, &in->records->read_errors, read_error, "%s", message);
}
