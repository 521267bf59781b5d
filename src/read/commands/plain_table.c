/* Cuts the rows of a plain table into cells. */
#include "read/commands/plain_table.h"

#include "base/text.h"

static ScList cells_of(ScArena *arena, const char *text)
{
    if (!strchr(text, '|'))
        return sc_text_split(arena, text, " \t");
    ScList cells = {0};
    for (gsize length = 0; cells.length < SC_MAX_COLUMNS; text += length + 1) {
        length = strcspn(text, "|");
        sc_list_add(arena, &cells, g_strstrip(sc_strndup(arena, text, length)));
        if (!text[length])
            break;
    }
    return cells;
}

const char *sc_cell_under(ScList header, ScList row, const char *heading)
{
    for (guint i = 0; i < MIN(header.length, row.length); i++) {
        if (g_ascii_strcasecmp(header.items[i], heading) == 0)
            return row.items[i];
    }
    return "";
}

void sc_read_rows(ScTranscript *in, ScRowReader *read)
{
    ScList header = cells_of(in->records->arena, in->text);
    for (sc_transcript_advance(in);; sc_transcript_advance(in)) {
        sc_transcript_skip_space(in);
        if (sc_transcript_at_boundary(in))
            return;
        if (in->text[strspn(in->text, "- ")] &&
            !read(in, header, cells_of(in->records->arena, in->text)))
            return;
    }
}
