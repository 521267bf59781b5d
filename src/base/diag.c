#include "base/diag.h"

#include "base/range.h"

#include <string.h>

/* Each diagnostic may hold a copy of its source, so their number must not grow with the input. */
enum { MOST_ALIKE = 8 };

ScSpot sc_spot(const ScSource *source, gsize start, gsize end)
{
    return (ScSpot){source, {(guint)start, (guint)end}};
}

ScSpot sc_spot_whole(const ScSource *source)
{
    return sc_spot(source, 0, strlen(source->text));
}

gboolean sc_spot_is_in_request(ScSpot spot)
{
    return spot.source && spot.source->option && spot.source->option[0] == '-';
}

const char *sc_spot_replace(ScArena *arena, ScSpot spot, const char *replacement)
{
    const char *text = spot.source->text;
    return sc_printf(arena, "%.*s%s%s", (int)spot.extent.start, text, replacement,
                     text + spot.extent.end);
}

const char *sc_spot_text(ScArena *arena, ScSpot spot)
{
    return sc_strndup(arena, spot.source->text + spot.extent.start,
                      spot.extent.end - spot.extent.start);
}

void sc_spot_position(ScSpot spot, gint64 *line, gint64 *column)
{
    *line = MAX(spot.source->line, 1);
    *column = (gint64)spot.source->indent + 1;
    for (guint i = 0; i < spot.extent.start; i++) {
        char c = spot.source->text[i];
        if (c == '\n' && !spot.source->line) {
            ++*line;
            *column = 1;
        } else if ((c & 0xC0) != 0x80) {
            ++*column;
        }
    }
}

const char *sc_source_place(ScArena *arena, const ScSource *source)
{
    if (!source->file || !source->line)
        return source->file;
    return sc_printf(arena, "%s:" SC_COUNT, source->file, source->line);
}

const char *sc_source_label(ScArena *arena, const ScSource *source)
{
    const char *place = sc_source_place(arena, source);
    if (place && source->option)
        return sc_printf(arena, "%s: %s", place, source->option);
    return place ? place : source->option ? source->option : "the command line";
}

/* Counts a new diagnostic. FALSE if there are enough of its kind already. */
static gboolean admit(ScDiags *diags, ScSeverity severity, const char *code)
{
    diags->faults += severity == SC_FAULT;
    guint alike = 0;
    SC_EACH (ScDiag, other, diags->list) {
        if (other->severity == severity && strcmp(other->code, code) == 0 &&
            ++alike == MOST_ALIKE) {
            other->more++;
            return FALSE;
        }
    }
    return TRUE;
}

void sc_diag_adopt(ScDiags *diags, const ScDiag *diag)
{
    if (admit(diags, diag->severity, diag->code))
        sc_list_add(diags->arena, &diags->list, SC_COPY(diags->arena, ScDiag, diag));
}

ScDiag *sc_diag_valist(ScDiags *diags, ScSeverity severity, const char *code, ScSpot spot,
                       const char *format, va_list arguments)
{
    if (!admit(diags, severity, code)) {
        diags->spare = (ScDiag){.overflow = TRUE, .spot = spot};
        return &diags->spare;
    }
    ScDiag *diag = SC_NEW(diags->arena, ScDiag);
    *diag = (ScDiag){.severity = severity, .code = code, .spot = spot};
    diag->message = sc_vprintf(diags->arena, format, arguments);
    sc_list_add(diags->arena, &diags->list, diag);
    return diag;
}

ScDiag *sc_diag(ScDiags *diags, ScSeverity severity, const char *code, ScSpot spot,
                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ScDiag *diag = sc_diag_valist(diags, severity, code, spot, format, arguments);
    va_end(arguments);
    return diag;
}

ScDiag *sc_diag_replace(ScDiags *diags, ScDiag *diag, const char *replacement)
{
    if (!diag->overflow && diag->spot.source)
        diag->fix = sc_spot_replace(diags->arena, diag->spot, replacement);
    return diag;
}

ScDiag *sc_diag_offer(ScDiags *diags, ScDiag *diag, const char *word)
{
    if (!word || diag->overflow)
        return diag;
    diag->hint = sc_printf(diags->arena, "did you mean \"%s\"?", word);
    return sc_diag_replace(diags, diag, word);
}
