#include "base/file.h"

#include "base/error.h"
#include "base/lines.h"
#include "base/range.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 64 * 1024, SNIFFED = 512 };

typedef enum { PLAIN, UTF16_LE, UTF16_BE } Encoding;

/* Without a byte-order mark, UTF-16 shows by the zeros beside its first ASCII characters. */
static Encoding encoding_of(const char *start, gsize length)
{
    if (length >= 2 && memcmp(start, "\xFF\xFE", 2) == 0)
        return UTF16_LE;
    if (length >= 2 && memcmp(start, "\xFE\xFF", 2) == 0)
        return UTF16_BE;
    if (length >= 4 && start[0] && !start[1] && start[2] && !start[3])
        return UTF16_LE;
    return length >= 4 && !start[0] && start[1] && !start[2] && start[3] ? UTF16_BE : PLAIN;
}

static gboolean fail_to_read(const char *name, GError **error)
{
    return sc_fail(error, SC_FAILURE_INPUT, "could not read %s: %s", name, g_strerror(errno));
}

static gboolean fail_binary(const char *name, GError **error)
{
    return sc_fail(error, SC_FAILURE_INPUT, "%s is not a text file", name);
}

static gboolean fail_too_large(const char *name, GError **error)
{
    return sc_fail(error, SC_FAILURE_LIMIT, "%s is past slotcalc's limit of 256 MiB for a file",
                   name);
}

static gssize read_some(int descriptor, char *buffer, gsize size)
{
    gssize got = 0;
    do
        got = read(descriptor, buffer, size);
    while (got < 0 && errno == EINTR);
    return got;
}

/* NULL if the bytes are not UTF-16 text. */
static char *decode_utf16(const char *bytes, gsize length, Encoding encoding)
{
    gsize count = length / 2;
    gunichar2 *units = g_new0(gunichar2, count + 1);
    gboolean binary = FALSE;
    for (gsize i = 0; i < count; i++) {
        guint first = (guchar)bytes[2 * i];
        guint second = (guchar)bytes[2 * i + 1];
        units[i] = (gunichar2)(encoding == UTF16_LE ? second << 8 | first : first << 8 | second);
        binary = binary || !units[i];
    }
    char *text =
        binary ? NULL : g_utf16_to_utf8(units + (units[0] == 0xFEFF), -1, NULL, NULL, NULL);
    g_free(units);
    return text;
}

/* Reads straight into the string's spare room, of which it makes more only when there is none. */
static gssize read_more(int descriptor, GString *bytes)
{
    const gsize most = (gsize)16 * CHUNK;
    gsize length = bytes->len;
    gsize spare = bytes->allocated_len - length - 1;
    gsize wanted = spare ? MIN(spare, most) : CHUNK;
    gssize got =
        read_some(descriptor, g_string_set_size(bytes, length + wanted)->str + length, wanted);
    g_string_truncate(bytes, length + (gsize)MAX(got, 0));
    return got;
}

/* Readers take time by the line, so the limit on bytes alone would allow minutes. */
static gboolean has_too_many_lines(const char *text)
{
    ScLine line = sc_lines_start(text);
    gboolean more = strlen(text) > SC_MAX_FILE_LINES;
    while (more && line.number <= SC_MAX_FILE_LINES)
        more = sc_lines_next(&line);
    return more;
}

gboolean sc_file_read_descriptor(int descriptor, const char *name, ScFileText *file, GError **error)
{
    struct stat status;
    gboolean regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    if (regular && status.st_size > SC_MAX_FILE_BYTES)
        return fail_too_large(name, error);
    g_autoptr(GString) bytes = g_string_sized_new(regular ? (gsize)status.st_size + 1 : CHUNK);
    gssize got = 0;
    while ((got = read_more(descriptor, bytes)) > 0) {
        if (bytes->len > SC_MAX_FILE_BYTES)
            return fail_too_large(name, error);
        if (memchr(bytes->str + bytes->len - got, '\0', (gsize)got) &&
            encoding_of(bytes->str, bytes->len) == PLAIN)
            return fail_binary(name, error);
    }
    if (got < 0)
        return fail_to_read(name, error);
    Encoding encoding = encoding_of(bytes->str, bytes->len);
    file->was_utf16 = encoding != PLAIN;
    file->text = file->was_utf16 ? decode_utf16(bytes->str, bytes->len, encoding)
                                 : g_string_free(g_steal_pointer(&bytes), FALSE);
    if (!file->text)
        return fail_binary(name, error);
    if (!has_too_many_lines(file->text))
        return TRUE;
    g_clear_pointer(&file->text, g_free);
    return sc_fail(error, SC_FAILURE_LIMIT, "%s is past slotcalc's limit of %d lines for a file",
                   name, SC_MAX_FILE_LINES);
}

gboolean sc_file_read(const char *path, ScFileText *file, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return fail_to_read(path, error);
    gboolean ok = sc_file_read_descriptor(descriptor, path, file, error);
    close(descriptor);
    return ok;
}

char *sc_file_text(const char *path, GError **error)
{
    ScFileText file = {0};
    return sc_file_read(path, &file, error) ? file.text : NULL;
}

gboolean sc_file_is_text(const char *path)
{
    int descriptor =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return FALSE;
    char start[SNIFFED];
    gssize got = read_some(descriptor, start, sizeof start);
    close(descriptor);
    return got >= 0 &&
           (!memchr(start, '\0', (gsize)got) || encoding_of(start, (gsize)got) != PLAIN);
}

struct ScLineStream {
    int descriptor;
    int copy; /* or -1 */
    char *name;
    Encoding encoding;
    gboolean started, after_cr;
    gint64 number;
    GString *line; /* in the file's encoding until it is whole */
    gsize at, filled;
    char buffer[CHUNK + 1];
};

ScLineStream *sc_stream_open(const char *path, GError **error)
{
    gboolean is_stdin = strcmp(path, "-") == 0;
    int descriptor = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) {
        fail_to_read(is_stdin ? "stdin" : path, error);
        return NULL;
    }
    ScLineStream *stream = g_new0(ScLineStream, 1);
    stream->descriptor = descriptor;
    stream->copy = -1;
    stream->name = g_strdup(is_stdin ? "stdin" : path);
    stream->line = g_string_new(NULL);
    return stream;
}

void sc_stream_free(ScLineStream *stream)
{
    if (!stream)
        return;
    close(stream->descriptor);
    g_free(stream->name);
    g_string_free(stream->line, TRUE);
    g_free(stream);
}

void sc_stream_copy_to(ScLineStream *stream, int descriptor)
{
    stream->copy = descriptor;
}

static gboolean write_all(int descriptor, const char *bytes, gssize length)
{
    for (gssize written = 0; length > 0; bytes += written, length -= written) {
        if ((written = write(descriptor, bytes, (gsize)length)) < 0)
            return FALSE;
    }
    return TRUE;
}

/* Makes `wanted` bytes available if the stream has that many left. Negative on an error. */
static gssize fill(ScLineStream *stream, gsize wanted, GError **error)
{
    while (stream->filled - stream->at < wanted) {
        memmove(stream->buffer, stream->buffer + stream->at, stream->filled - stream->at);
        stream->filled -= stream->at;
        stream->at = 0;
        gssize got =
            read_some(stream->descriptor, stream->buffer + stream->filled, CHUNK - stream->filled);
        if (got < 0)
            fail_to_read(stream->name, error);
        if (got <= 0)
            return got;
        if (stream->copy >= 0 && !write_all(stream->copy, stream->buffer + stream->filled, got)) {
            sc_fail(error, SC_FAILURE_INPUT, "could not spool %s to a temporary file: %s",
                    stream->name, g_strerror(errno));
            return -1;
        }
        stream->filled += (gsize)got;
        if (!stream->started)
            stream->encoding = encoding_of(stream->buffer, stream->filled);
        stream->started = TRUE;
    }
    return 1;
}

/* Takes the bytes up to the next one that needs a look, if the line has room for them. */
static gboolean take_plain_run(ScLineStream *stream, gsize *length)
{
    stream->buffer[stream->filled] = '\0';
    gsize run = strcspn(stream->buffer + stream->at, "\r\n");
    if (!run || *length + run > SC_MAX_FILE_BYTES)
        return FALSE;
    if (*length + run <= SC_MAX_LINE_BYTES)
        g_string_append_len(stream->line, stream->buffer + stream->at, (gssize)run);
    stream->at += run;
    stream->after_cr = FALSE;
    *length += run;
    return TRUE;
}

/* Gathers the bytes up to the next line ending, and says how many there were in `*length`. */
static ScStreamStatus gather_line(ScLineStream *stream, gsize *length, GError **error)
{
    for (;;) {
        gssize status = fill(stream, 1, error);
        gsize width = stream->encoding == PLAIN ? 1 : 2;
        if (status > 0)
            status = fill(stream, width, error);
        if (status <= 0)
            return status < 0 ? SC_STREAM_FAILED : *length ? SC_STREAM_LINE : SC_STREAM_END;
        if (width == 1 && take_plain_run(stream, length))
            continue;
        const char *unit = stream->buffer + stream->at;
        stream->at += width;
        gboolean narrow = width == 1 || !unit[stream->encoding == UTF16_LE];
        int c = narrow ? (guchar)unit[stream->encoding == UTF16_BE] : -1;
        gboolean ends_crlf = c == '\n' && stream->after_cr;
        stream->after_cr = c == '\r';
        if (ends_crlf)
            continue;
        if (c == '\n' || c == '\r')
            return SC_STREAM_LINE;
        *length += width;
        if (c == '\0' || *length > SC_MAX_FILE_BYTES) {
            fail_binary(stream->name, error);
            return SC_STREAM_FAILED;
        }
        for (gsize i = 0; i < width && *length <= SC_MAX_LINE_BYTES; i++)
            g_string_append_c(stream->line, unit[i]);
    }
}

ScStreamStatus sc_stream_next(ScLineStream *stream, const char **line, GError **error)
{
    gsize length = 0;
    g_string_truncate(stream->line, 0);
    ScStreamStatus status = gather_line(stream, &length, error);
    if (status != SC_STREAM_LINE)
        return status;
    stream->number++;
    if (length > SC_MAX_LINE_BYTES) {
        sc_fail(error, SC_FAILURE_LIMIT,
                "%s:" SC_COUNT ": the line is past slotcalc's limit of 1 MiB", stream->name,
                stream->number);
        return SC_STREAM_BAD_LINE;
    }
    if (stream->encoding != PLAIN) {
        g_autofree char *text = decode_utf16(stream->line->str, length, stream->encoding);
        if (!text) {
            fail_binary(stream->name, error);
            return SC_STREAM_FAILED;
        }
        g_string_assign(stream->line, text);
    }
    *line = sc_lines_start(stream->line->str).rest;
    return SC_STREAM_LINE;
}

gboolean sc_stream_is_drained(const ScLineStream *stream)
{
    gsize line_feed = stream->after_cr ? 2 : 0;
    return stream->filled - stream->at <= line_feed ||
           !memchr(stream->buffer + stream->at + line_feed, '\n',
                   stream->filled - stream->at - line_feed);
}

void sc_stream_rename(ScLineStream *stream, const char *name)
{
    g_free(stream->name);
    stream->name = g_strdup(name);
}

const char *sc_stream_name(const ScLineStream *stream)
{
    return stream->name;
}

gint64 sc_stream_line_number(const ScLineStream *stream)
{
    return stream->number;
}
