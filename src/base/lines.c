/* Splits text into lines, without copying it. */
#include "base/lines.h"

#include <string.h>

ScLine sc_lines_start(const char *text)
{
    gsize mark = strlen(SC_BYTE_ORDER_MARK);
    return (ScLine){.rest = text + (strncmp(text, SC_BYTE_ORDER_MARK, mark) == 0 ? mark : 0)};
}

gboolean sc_lines_next(ScLine *line)
{
    if (!*line->rest)
        return FALSE;
    line->text = line->rest;
    line->length = strcspn(line->text, "\r\n");
    line->number++;
    line->rest += line->length;
    line->ends_in_cr = *line->rest == '\r';
    line->rest += line->ends_in_cr;
    line->rest += *line->rest == '\n';
    return TRUE;
}
