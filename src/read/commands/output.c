/* Finds the output of each command in a text, and calls its reader. */
#include "read/commands/readers.h"

#include "read/commands/parts.h"

/* Reads a line that is not output, such as a prompt, and notes what it says about the
 * next output. */
static void read_between_parts(ScParts *parts)
{
    ScTranscript *in = parts->in;
    if (in->kind == SC_LINE_PROMPT) {
        in->command = sc_query_parse(in->readers, sc_prompt_command(in->readers, in->text));
    } else if (in->kind == SC_LINE_GAP) {
        in->command.partial = TRUE;
    } else if (in->kind == SC_LINE_STAMP ||
               (in->kind == SC_LINE_TEXT && !(in->command.name && in->command.partial))) {
        /* Output after ordinary text may come from another command, so the command is forgotten. It
         * is kept only if it warns that the output is incomplete. */
        in->command = (ScQuery){0};
    }
    sc_parts_note_line(parts);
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
    ScParts parts = {.in = &in, .text = text};
    guint count = 0;
    sc_transcript_advance(&in);
    while (in.kind != SC_LINE_END) {
        const ScCommandReader *reader = sc_transcript_reader(&in);
        if (!reader) {
            read_between_parts(&parts);
            continue;
        }
        sc_parts_note_reader(&parts, reader->command);
        if (reader->read)
            reader->read(&in, reader->form);
        else
            sc_transcript_advance(&in);
        in.command = (ScQuery){0};
        count++;
    }
    if (count)
        sc_parts_finish(&parts);
    return count;
}
