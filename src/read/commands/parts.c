#include "read/commands/parts.h"

#include "base/range.h"
#include "base/text.h"

/* The first format that has an end line. */
enum { FORMAT_WITH_END = 2 };

static void end_output(ScParts *parts)
{
    ScTranscript *in = parts->in;
    if (!in->output)
        return;
    const char *start = parts->text + in->output->offset;
    in->output->length = in->line.text ? (gsize)(in->line.text - start) : strlen(start);
    in->output->last_line = in->line.text ? in->line.number - 1 : G_MAXINT64;
    in->output = NULL;
}

static void begin_output(ScParts *parts, const char *program, const char *command)
{
    ScTranscript *in = parts->in;
    ScArena *arena = in->records->arena;
    end_output(parts);
    in->output = SC_MAKE(arena, ScOutput, in->file, program, sc_strdup(arena, command), in->rank,
                         in->line.number, .offset = (gsize)(in->line.text - parts->text),
                         .time = parts->kept_time ? parts->kept_time : parts->time);
    sc_list_add(arena, &parts->outputs, in->output);
    parts->kept_time = 0;
}

/* Marks the outputs from the index `first` as not whole, and adds one for what is missing. */
static void mark_cut(ScParts *parts, guint first)
{
    for (guint i = first; i < parts->outputs.length; i++)
        ((ScOutput *)parts->outputs.items[i])->cut = TRUE;
    SC_ADD(parts->in->records->arena, &parts->outputs, ScOutput, parts->in->file, "",
           .time = parts->time, .cut = TRUE, .is_lost = TRUE);
}

/* Format 1 has no end line, but slotcalc wrote the same commands each time, and these two last. */
static gboolean lacks_last_command(const ScParts *parts)
{
    if (!parts->has_all_commands || (parts->left_out_blimits && parts->left_out_busers))
        return FALSE;
    for (guint i = parts->first_output; i < parts->outputs.length; i++) {
        const ScOutput *output = parts->outputs.items[i];
        if (g_str_equal(output->program, parts->left_out_blimits ? "busers" : "blimits"))
            return FALSE;
    }
    return TRUE;
}

static gboolean lacks_end(const ScParts *parts)
{
    return parts->format >= FORMAT_WITH_END || (parts->format == 1 && lacks_last_command(parts));
}

static void end_snapshot(ScParts *parts, gboolean at_end_line)
{
    end_output(parts);
    if (!at_end_line && lacks_end(parts))
        mark_cut(parts, parts->first_output);
    *parts =
        (ScParts){parts->in, parts->text, parts->outputs, .first_output = parts->outputs.length};
}

static void report(const ScParts *parts, const char *message)
{
    ScTranscript *in = parts->in;
    ScReadError read_error = {
        .kinds = SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_HOST_SIZE) | SC_KIND(SC_REC_HOST_STATE),
        .file = in->file,
        .line = in->line.number,
    };
    sc_read_error_add(in->records->arena, &in->records->read_errors, read_error, "%s", message);
}

static gint64 read_time(const ScParts *parts, const char *text)
{
    ScArena *arena = parts->in->records->arena;
    gint64 time = 0;
    if (sc_time_parse(text, &time))
        return time;
    report(parts, sc_printf(arena, "invalid snapshot time %s", sc_text_quote(arena, text)));
    return 0;
}

/* The number with which `text` begins, or 0. */
static gint64 format_at(const char *text)
{
    g_autofree char *word = g_strndup(text, strcspn(text, SC_BLANKS));
    gint64 format = 0;
    return sc_count_parse(word, &format) ? format : 0;
}

static const char *unknown_format(ScArena *arena, const char *text)
{
    return sc_printf(arena, "unrecognized snapshot format %s; this slotcalc reads formats 1 to %d",
                     sc_text_quote_part(arena, text, strcspn(text, SC_BLANKS)), SC_SNAPSHOT_FORMAT);
}

const char *sc_snapshot_format_error(ScArena *arena, const char *text)
{
    ScLine line = sc_lines_start(text);
    while (sc_lines_next(&line)) {
        g_autofree char *copy = g_strstrip(g_strndup(line.text, line.length));
        const char *rest = sc_after_words(copy, SC_SNAPSHOT_MARK);
        if (*copy)
            return rest && format_at(rest) > SC_SNAPSHOT_FORMAT ? unknown_format(arena, rest)
                                                                : NULL;
    }
    return NULL;
}

static void read_mark(ScParts *parts)
{
    const char *kept = sc_after_words(parts->in->text, SC_SNAPSHOT_KEPT);
    const char *stamp = sc_after_words(parts->in->text, SC_SNAPSHOT_MARK);
    if (kept) {
        end_output(parts);
        parts->kept_time = read_time(parts, kept);
        return;
    }
    end_snapshot(parts, !stamp);
    if (!stamp)
        return;
    parts->format = format_at(stamp);
    if (parts->format < 1 || parts->format > SC_SNAPSHOT_FORMAT)
        report(parts, unknown_format(parts->in->records->arena, stamp));
    else
        parts->time = read_time(parts, sc_next_word(stamp));
}

void sc_parts_note_line(ScParts *parts)
{
    ScTranscript *in = parts->in;
    const char *left_out = sc_after_words(in->text, SC_SNAPSHOT_LEFT_OUT);
    if (in->kind == SC_LINE_STAMP) {
        read_mark(parts);
    } else if (in->kind == SC_LINE_PROMPT) {
        const char *command = sc_prompt_command(in->readers, in->text);
        end_output(parts);
        if (in->command.name)
            begin_output(parts, in->command.name, command);
        parts->has_all_commands |= g_str_equal(command, "lsinfo -w");
    } else if (left_out) {
        parts->has_all_commands = TRUE;
        parts->left_out_blimits |= sc_after_words(left_out, "blimits") != NULL;
        parts->left_out_busers |= sc_after_words(left_out, "busers") != NULL;
    }
}

void sc_parts_note_reader(ScParts *parts, const char *program)
{
    const ScTranscript *in = parts->in;
    if (!in->output || (!in->command.name && !g_str_equal(in->output->program, program)))
        begin_output(parts, program, NULL);
}

/* A paste often ends in an empty prompt, and JSON in a brace, with no newline after it. */
static gboolean ends_inside_line(const ScParts *parts)
{
    const char *line = parts->text + strlen(parts->text);
    while (line > parts->text && !strchr("\r\n", line[-1]))
        line--;
    g_autofree char *last = g_strstrip(g_strdup(line));
    const char *command = *last ? sc_prompt_command(parts->in->readers, last) : "";
    return g_strcmp0(command, "") != 0 && !g_str_has_suffix(last, "}");
}

/* Whether a command that always lists something has printed no more than a header. */
static gboolean ends_before_rows(const ScParts *parts, const ScOutput *output)
{
    static const char *const listings[] = {"lshosts", "bhosts", "bqueues", NULL};
    if (output->record_count || !g_strv_contains(listings, output->program))
        return FALSE;
    /* A cluster may have no GPUs. */
    if (output->command && strstr(output->command, " -gpu"))
        return FALSE;
    guint lines = 0;
    for (ScLine line = sc_lines_start(parts->text + output->offset); sc_lines_next(&line);)
        lines += line.length > 0;
    return lines <= (output->command ? 2U : 1U);
}

void sc_parts_finish(ScParts *parts)
{
    ScRecords *records = parts->in->records;
    ScOutput *last = parts->in->output;
    gboolean after_end_line = !parts->format && parts->first_output == parts->outputs.length;
    if (!after_end_line && !lacks_end(parts)) {
        if (ends_inside_line(parts) || (last && (last->cut || ends_before_rows(parts, last))))
            mark_cut(parts, parts->outputs.length - (last ? 1 : 0));
        else if (last)
            last->may_be_cut = TRUE;
    }
    end_snapshot(parts, FALSE);
    sc_list_extend(records->arena, &records->outputs, parts->outputs);
}
