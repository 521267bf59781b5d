/* Reads a whole text file into memory. */
#include "base/file.h"

#include "base/decoder.h"
#include "base/error.h"
#include "base/lines.h"

#include <sys/stat.h>
#include <unistd.h>

/* Readers spend their time on each line, so a limit on bytes alone would allow minutes of work. */
static gboolean has_too_many_lines(const GString *text)
{
    ScLine line = sc_lines_start(text->str);
    gboolean more = text->len > SC_MAX_FILE_LINES;
    while (more && line.number <= SC_MAX_FILE_LINES)
        more = sc_lines_next(&line);
    return more;
}

gboolean sc_file_read_descriptor(int descriptor, const char *name, ScFileText *file, GError **error)
{
    struct stat status;
    gboolean is_regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    gsize size = is_regular ? (gsize)status.st_size : 0;
    g_autoptr(GString) text = g_string_sized_new(size > SC_MAX_FILE_BYTES ? 0 : size);
    ScDecoder decoder = {.descriptor = descriptor, .name = name};
    while (!decoder.at_end) {
        if (MAX(size, decoder.bytes_read) > SC_MAX_FILE_BYTES)
            return sc_fail(error, SC_FAILURE_LIMIT,
                           "%s is past slotcalc's limit of 256 MiB for a file", name);
        if (!sc_decoder_read(&decoder, text, error))
            return FALSE;
    }
    if (has_too_many_lines(text))
        return sc_fail(error, SC_FAILURE_LIMIT,
                       "%s is past slotcalc's limit of %d lines for a file", name,
                       SC_MAX_FILE_LINES);
    *file = (ScFileText){g_string_free(g_steal_pointer(&text), FALSE), decoder.utf16 != NULL,
                         is_regular};
    return TRUE;
}

gboolean sc_file_read(const char *path, ScFileText *file, GError **error)
{
    int descriptor = sc_open_to_read(path, error);
    if (descriptor < 0)
        return FALSE;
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
    const gsize enough = 512;
    int descriptor = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? sc_open_to_read(path, NULL) : -1;
    if (descriptor < 0)
        return FALSE;
    g_autoptr(GString) start = g_string_new(NULL);
    ScDecoder decoder = {.descriptor = descriptor, .name = path};
    gboolean is_text = sc_decoder_read(&decoder, start, NULL) || start->len >= enough ||
                       g_str_equal(start->str, "#");
    close(descriptor);
    return is_text;
}
