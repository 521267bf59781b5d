/* Finds the output of each command in a text, and calls its reader. */
#include "read/commands/readers.h"

#include "base/range.h"
#include "base/text.h"

static void read_stamp(ScTranscript *in)
{
    ScArena *arena = in->records->arena;
    ScReadError read_error = {
        .kinds = SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_HOST_SIZE) | SC_KIND(SC_REC_HOST_STATE),
        .file = in->file,
        .line = in->line.number,
    };
    const char *rest = sc_after_words(in->text, SC_SNAPSHOT_MARK);
    const char *time = sc_next_word(rest);
    gint64 format = 0;
    in->output_time = 0;
    if (!sc_count_parse(sc_strndup(arena, rest, sc_word_length(rest)), &format) ||
        format != SC_SNAPSHOT_FORMAT)
        sc_read_error_add(arena, &in->records->read_errors, read_error,
                          "unrecognized snapshot format %s; this slotcalc reads format %d",
                          sc_text_quote_part(arena, rest, sc_word_length(rest)),
                          SC_SNAPSHOT_FORMAT);
    else if (!sc_time_parse(time, &in->output_time))
        sc_read_error_add(arena, &in->records->read_errors, read_error, "invalid snapshot time %s",
                          sc_text_quote(arena, time));
}

/* Reads a line that is not output, such as a prompt, and notes what it says about the
 * next output. */
static void read_between_parts(ScTranscript *in)
{
    if (in->kind == SC_LINE_STAMP) {
        read_stamp(in);
        in->command = (ScQuery){0};
    } else if (in->kind == SC_LINE_PROMPT) {
        in->command = sc_query_parse(in->readers, sc_prompt_command(in->readers, in->text));
    } else if (in->kind == SC_LINE_GAP) {
        in->command.partial = TRUE;
    } else if (in->kind == SC_LINE_TEXT && !(in->command.name && in->command.partial)) {
        /* Output after ordinary text may come from another command, so the command is forgotten. It
         * is kept only if it warns that the output is incomplete. */
        in->command = (ScQuery){0};
    }
    sc_transcript_advance(in);
}

guint sc_read_commands(const ScCommandReader *readers, ScRecords *records, const char *text,
                       const char *name, ScRank rank)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GString) peek_buffer = g_string_new(NULL);
    ScTranscript in = {
        .records = records,
        .file = sc_strdup(records->arena, name),
        .rank = rank,
        .readers = readers,
        .line = sc_lines_start(text),
        .buffer = buffer,
        .peek_buffer = peek_buffer,
    };
    guint parts = 0;
    sc_transcript_advance(&in);
    while (in.kind != SC_LINE_END) {
        const ScCommandReader *reader = sc_transcript_reader(&in);
        if (!reader) {
            read_between_parts(&in);
            continue;
        }
        if (reader->read)
            reader->read(&in, reader->form);
        else
            sc_transcript_advance(&in);
        in.command = (ScQuery){0};
        parts++;
    }
    return parts;
}
