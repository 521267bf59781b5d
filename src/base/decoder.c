/* Turns the bytes of a file into text, one block at a time. */
#include "base/decoder.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 * 1024, MARK_BYTES = 2 };

static gboolean fail_to_read(const char *name, GError **error)
{
    return sc_fail(error, SC_FAILURE_INPUT, "could not read %s: %s", name, g_strerror(errno));
}

int sc_open_to_read(const char *path, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        fail_to_read(path, error);
    return descriptor;
}

static const char *utf16_of_mark(const char *start)
{
    if (memcmp(start, "\xFF\xFE", MARK_BYTES) == 0)
        return "UTF-16LE";
    return memcmp(start, "\xFE\xFF", MARK_BYTES) == 0 ? "UTF-16BE" : NULL;
}

static gboolean decode(ScDecoder *decoder, const char *bytes, gsize length, GString *text,
                       GError **error)
{
    g_autofree char *converted = NULL;
    if (decoder->utf16) {
        gsize used = 0;
        gsize given = length;
        converted = g_convert(bytes, (gssize)given, "UTF-8", decoder->utf16, &used, &length, NULL);
        if (!converted || given - used > sizeof decoder->partial)
            return sc_fail(error, SC_FAILURE_INPUT,
                           "%s is not a text file: it starts like UTF-16, but could not be "
                           "converted; save it as UTF-8",
                           decoder->name);
        decoder->partial_length = given - used;
        memcpy(decoder->partial, bytes + used, decoder->partial_length);
        bytes = converted;
    }
    gsize before_nul = strnlen(bytes, length);
    g_string_append_len(text, bytes, (gssize)before_nul);
    return before_nul == length ||
           sc_fail(error, SC_FAILURE_INPUT,
                   "%s is not a text file: it has NUL bytes, so it is binary or was saved as "
                   "UTF-16 without a byte-order mark; if it is text, save it as UTF-8",
                   decoder->name);
}

gboolean sc_decoder_read(ScDecoder *decoder, GString *text, GError **error)
{
    char block[BLOCK_BYTES];
    gsize length = decoder->partial_length;
    memcpy(block, decoder->partial, length);
    gboolean is_first = decoder->bytes_read == 0;
    do {
        gssize got = read(decoder->descriptor, block + length, sizeof block - length);
        if (got < 0 && errno != EINTR)
            return fail_to_read(decoder->name, error);
        decoder->at_end = got == 0;
        decoder->bytes_read += (gsize)MAX(got, 0);
        length += (gsize)MAX(got, 0);
    } while (decoder->bytes_read < MARK_BYTES && !decoder->at_end);
    if (is_first && length >= MARK_BYTES)
        decoder->utf16 = utf16_of_mark(block);
    for (char *nul = block; decoder->allows_nul && !decoder->utf16 &&
                            (nul = memchr(nul, '\0', length - (gsize)(nul - block)));)
        *nul = '?';
    gsize mark = is_first && decoder->utf16 ? MARK_BYTES : 0;
    return decode(decoder, block + mark, length - mark, text, error);
}
