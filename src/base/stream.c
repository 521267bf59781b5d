/* Keeps a buffer of decoded text, and hands out its lines as soon as they are complete. */
#include "base/stream.h"

#include "base/decoder.h"
#include "base/error.h"
#include "base/lines.h"
#include "base/range.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct ScLineStream {
    ScDecoder decoder;
    int copy;
    GString *text;
    gsize used;        /* how much of `text` has been handed out */
    gboolean after_cr; /* the last line ended in CR, so an LF that follows belongs to it */
    gint64 number;
    GError *failure; /* reported after the complete lines that came before it */
};

ScLineStream *sc_stream_open_as(const char *path, const char *name, int copy, GError **error)
{
    int descriptor = strcmp(path, "-") == 0 ? STDIN_FILENO : sc_open_to_read(path, error);
    if (descriptor < 0)
        return NULL;
    ScLineStream *stream = g_new(ScLineStream, 1);
    *stream = (ScLineStream){.decoder = {.descriptor = descriptor, .name = g_strdup(name)},
                             .copy = copy,
                             .text = g_string_new(NULL)};
    return stream;
}

ScLineStream *sc_stream_open(const char *path, GError **error)
{
    return sc_stream_open_as(path, strcmp(path, "-") == 0 ? "stdin" : path, -1, error);
}

void sc_stream_allow_nul(ScLineStream *stream)
{
    stream->decoder.allows_nul = TRUE;
}

void sc_stream_free(ScLineStream *stream)
{
    if (!stream)
        return;
    if (stream->decoder.descriptor != STDIN_FILENO)
        close(stream->decoder.descriptor);
    g_free((char *)stream->decoder.name);
    g_string_free(stream->text, TRUE);
    g_clear_error(&stream->failure);
    g_free(stream);
}

static void read_more(ScLineStream *stream)
{
    GString *text = g_string_erase(stream->text, 0, (gssize)stream->used);
    gsize kept = text->len;
    sc_decoder_read(&stream->decoder, text, &stream->failure);
    if (stream->copy >= 0 && !sc_write_all(stream->copy, text->str + kept, text->len - kept))
        sc_fail(&stream->failure, SC_FAILURE_INPUT, "could not copy %s to a temporary file: %s",
                stream->decoder.name, g_strerror(errno));
    stream->used = stream->after_cr && *text->str == '\n';
    stream->after_cr &= text->len == 0;
}

gboolean sc_stream_may_wait(const ScLineStream *stream)
{
    gboolean has_all = stream->decoder.at_end && !stream->failure;
    return !has_all && !strpbrk(stream->text->str + stream->used, "\r\n");
}

ScStreamStatus sc_stream_next(ScLineStream *stream, const char **line, GError **error)
{
    gsize skipped = 0; /* the bytes of a line that is too long to keep */
    while (sc_stream_may_wait(stream)) {
        if (skipped + stream->text->len - stream->used > SC_MAX_LINE_BYTES) {
            skipped += stream->text->len - stream->used;
            stream->used = stream->text->len;
        }
        if (skipped > SC_MAX_FILE_BYTES)
            sc_fail(&stream->failure, SC_FAILURE_INPUT,
                    "%s is not a text file: it has a line of more than 256 MiB",
                    stream->decoder.name);
        if (stream->failure) {
            g_propagate_error(error, g_error_copy(stream->failure));
            return SC_STREAM_FAILED;
        }
        read_more(stream);
    }
    ScLine next = sc_lines_start(stream->text->str + stream->used);
    if (!sc_lines_next(&next) && !skipped)
        return SC_STREAM_END;
    stream->number++;
    stream->used = (gsize)(next.rest - stream->text->str);
    stream->after_cr = next.ends_in_cr && next.rest[-1] == '\r' && !*next.rest;
    if (skipped || next.length > SC_MAX_LINE_BYTES) {
        sc_fail(error, SC_FAILURE_LIMIT,
                "%s:" SC_COUNT ": the line is past slotcalc's limit of 1 MiB", stream->decoder.name,
                stream->number);
        return SC_STREAM_BAD_LINE;
    }
    ((char *)next.text)[next.length] = '\0';
    *line = next.text;
    return SC_STREAM_LINE;
}

const char *sc_stream_name(const ScLineStream *stream)
{
    return stream->decoder.name;
}

gint64 sc_stream_line_number(const ScLineStream *stream)
{
    return stream->number;
}

gboolean sc_write_all(int descriptor, const void *bytes, gsize size)
{
    for (gsize done = 0; done < size;) {
        gssize written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return FALSE;
        done += (gsize)MAX(written, 0);
    }
    return TRUE;
}
