#include "base/diag.h"

#include "base/error.h"
#include "base/range.h"

#include <string.h>

/* Each diagnostic may hold a copy of its source, so only a few with the same code are kept. */
enum { MOST_PER_CODE = 8 };

ScLocation sc_location(const ScSource *source, gsize start, gsize end)
{
    return (ScLocation){source, {(guint)start, (guint)end}};
}

ScLocation sc_location_whole(const ScSource *source)
{
    return sc_location(source, 0, strlen(source->text));
}

ScLocation sc_location_in_line(ScArena *arena, const char *file, const ScLine *line,
                               gsize most_kept, gsize start, gsize end)
{
    gsize length = MIN(line->length, most_kept);
    ScSource source = {
        .text = sc_strndup(arena, line->text, length), .file = file, .line = line->number};
    return sc_location(SC_COPY(arena, ScSource, &source), MIN(start, length), MIN(end, length));
}

gboolean sc_location_is_in_request(ScLocation location)
{
    return location.source && location.source->option && location.source->option[0] == '-';
}

const char *sc_location_replace(ScArena *arena, ScLocation location, const char *replacement)
{
    const char *text = location.source->text;
    return sc_printf(arena, "%.*s%s%s", (int)location.extent.start, text, replacement,
                     text + location.extent.end);
}

const char *sc_location_text(ScArena *arena, ScLocation location)
{
    return sc_strndup(arena, location.source->text + location.extent.start,
                      location.extent.end - location.extent.start);
}

void sc_location_position(ScLocation location, gint64 *line, gint64 *column)
{
    *line = MAX(location.source->line, 1);
    *column = (gint64)location.source->indent + 1;
    for (guint i = 0; i < location.extent.start; i++) {
        char c = location.source->text[i];
        if (c == '\n' && !location.source->line) {
            ++*line;
            *column = 1;
        } else if ((c & 0xC0) != 0x80) {
            ++*column;
        }
    }
}

const char *sc_source_file_line(ScArena *arena, const ScSource *source)
{
    if (!source->file || !source->line)
        return source->file;
    /* Loading makes a location for each limit and each user, and printf is slow. */
    char suffix[sizeof ":18446744073709551615"] = "";
    char *start = suffix + sizeof suffix - 1;
    for (guint64 rest = (guint64)source->line; rest; rest /= 10)
        *--start = (char)('0' + rest % 10);
    *--start = ':';
    gsize length = strlen(source->file);
    gsize added = (gsize)(suffix + sizeof suffix - start);
    char *text = sc_arena_alloc(arena, length + added);
    memcpy(text + length, start, added);
    return memcpy(text, source->file, length);
}

const char *sc_source_label(ScArena *arena, const ScSource *source)
{
    const char *location = source->in_pack ? NULL : sc_source_file_line(arena, source);
    if (location && source->option)
        return sc_printf(arena, "%s: %s", location, source->option);
    if (source->option)
        return source->option;
    return location ? location : "the command line";
}

gboolean sc_source_scan_count(ScArena *arena, const ScSource *source, const char **cursor,
                              gint64 *count, GError **error)
{
    const char *start = *cursor;
    ScCountStatus status = sc_count_scan(cursor, count);
    if (status == SC_COUNT_TOO_LARGE)
        sc_fail_count(error, sc_source_label(arena, source), start);
    return status == SC_COUNT_OK;
}

/* Counts a new diagnostic. Returns FALSE if too many with its code are kept already. */
static gboolean count_if_room(ScDiags *diags, ScSeverity severity, ScCode code)
{
    diags->errors += severity == SC_ERROR;
    guint same_code = 0;
    SC_EACH (ScDiag, other, diags->list) {
        if (other->severity == severity && other->code == code && ++same_code == MOST_PER_CODE) {
            other->more++;
            return FALSE;
        }
    }
    return TRUE;
}

void sc_diag_adopt(ScDiags *diags, const ScDiag *diag)
{
    if (count_if_room(diags, diag->severity, diag->code))
        sc_list_add(diags->arena, &diags->list, SC_COPY(diags->arena, ScDiag, diag));
}

ScDiag *sc_diag_valist(ScDiags *diags, ScSeverity severity, ScCode code, ScLocation location,
                       const char *format, va_list arguments)
{
    if (!count_if_room(diags, severity, code)) {
        diags->spare = (ScDiag){.overflow = TRUE, .location = location};
        return &diags->spare;
    }
    ScDiag *diag =
        SC_MAKE(diags->arena, ScDiag, .severity = severity, .code = code, .location = location);
    diag->message = sc_vprintf(diags->arena, format, arguments);
    sc_list_add(diags->arena, &diags->list, diag);
    return diag;
}

ScDiag *sc_diag(ScDiags *diags, ScSeverity severity, ScCode code, ScLocation location,
                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ScDiag *diag = sc_diag_valist(diags, severity, code, location, format, arguments);
    va_end(arguments);
    return diag;
}

ScDiag *sc_diag_replace(ScDiags *diags, ScDiag *diag, const char *replacement)
{
    if (!diag->overflow && diag->location.source)
        diag->fix = sc_location_replace(diags->arena, diag->location, replacement);
    return diag;
}

ScDiag *sc_diag_offer(ScDiags *diags, ScDiag *diag, const char *word)
{
    if (!word || diag->overflow)
        return diag;
    diag->hint = sc_printf(diags->arena, "did you mean \"%s\"?", word);
    return sc_diag_replace(diags, diag, word);
}
