/* Job arrays: -J "name[start-end:step,...]%limit". */
#include "request/values.h"

#include "base/error.h"

#include <string.h>

/* An array with more ranges or more indices than this is not checked for repeated indices. */
enum { MOST_RANGES = 2000, MOST_INDICES = 1 << 22 };

typedef struct {
    gint64 start, end, step;
} Indices;

typedef struct {
    ScRequest *request;
    const ScSource *value;
    const char *cursor;
    GError **error;
} Reader;

static gboolean scan_index(Reader *reader, gint64 *index)
{
    return sc_source_scan_count(reader->request->arena, reader->value, &reader->cursor, index,
                                reader->error);
}

static gboolean skip(Reader *reader, char mark)
{
    const char *next = reader->cursor + strspn(reader->cursor, " ");
    if (*next == mark)
        reader->cursor = next + 1 + strspn(next + 1, " ");
    return *next == mark;
}

static ScLocation location_from(const Reader *reader, const char *start)
{
    const char *text = reader->value->text;
    return sc_location(reader->value, (gsize)(start - text), (gsize)(reader->cursor - text));
}

static void check_indices(Reader *reader, Indices item, ScLocation location)
{
    ScDiags *diags = &reader->request->diags;
    if (item.start == 0) {
        ScDiag *diag =
            sc_diag(diags, SC_ERROR, SC_CODE_BAD_ARRAY, location, "array indices start at 1");
        if (item.step == 1 && item.end > 0 && item.end < SC_MAX_COUNT)
            sc_diag_replace(diags, diag, sc_printf(diags->arena, "1-" SC_COUNT, item.end + 1));
    } else if (item.step == 0) {
        sc_diag(diags, SC_ERROR, SC_CODE_BAD_ARRAY, location, "an array's step must be above 0");
    } else if (item.end < item.start) {
        sc_diag(diags, SC_ERROR, SC_CODE_BAD_ARRAY, location,
                "this range of indices ends before it starts");
    }
}

static gboolean read_indices(Reader *reader, GArray *items)
{
    do {
        const char *start = reader->cursor;
        Indices item = {.step = 1};
        if (!scan_index(reader, &item.start))
            return FALSE;
        item.end = item.start;
        if (skip(reader, '-') && (!scan_index(reader, &item.end) ||
                                  (skip(reader, ':') && !scan_index(reader, &item.step))))
            return FALSE;
        check_indices(reader, item, location_from(reader, start));
        g_array_append_val(items, item);
    } while (skip(reader, ','));
    return skip(reader, ']');
}

static gint64 count_distinct(const GArray *items)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < items->len; i++) {
        Indices item = g_array_index(items, Indices, i);
        for (gint64 index = item.start; index <= item.end; index += item.step)
            g_hash_table_add(seen, GSIZE_TO_POINTER(index));
    }
    return g_hash_table_size(seen);
}

static void measure(ScRequest *request, const GArray *items)
{
    ScArray *array = &request->array;
    for (guint i = 0; i < items->len; i++) {
        Indices item = g_array_index(items, Indices, i);
        gint64 steps = (item.end - item.start) / item.step;
        array->elements = sc_add(array->elements, steps + 1);
        array->top_index = MAX(array->top_index, item.start + steps * item.step);
    }
    gboolean is_checked =
        items->len > 1 && items->len <= MOST_RANGES && array->elements <= MOST_INDICES;
    gint64 distinct = is_checked ? count_distinct(items) : array->elements;
    if (distinct < array->elements)
        sc_diag(&request->diags, SC_WARNING, SC_CODE_BAD_ARRAY, array->location,
                "some indices are listed twice, which bsub may refuse")
            ->reading = "an array index listed twice runs once";
    array->elements = distinct;
}

static void report_malformed(Reader *reader, const char *list)
{
    ScRequest *request = reader->request;
    const char *text = reader->value->text;
    const char *close = strchr(list, ']');
    ScLocation location = sc_location(reader->value, (gsize)(list - text), strlen(text));
    /* Brackets around other text may be part of the name, and bsub may accept them. */
    gboolean meant_as_array = g_ascii_isdigit(list[1]) && close;
    ScDiag *diag = sc_diag(
        &request->diags, meant_as_array ? SC_ERROR : SC_WARNING, SC_CODE_BAD_ARRAY, location,
        "brackets in a job's name make an array, written name[start-end:step]%%limit");
    diag->unsure = TRUE;
    if (*reader->cursor == '$')
        diag->hint = "variables are not expanded in a #BSUB line or a pack file";
    else if (*reader->cursor == '%' && close)
        diag->fix = sc_printf(request->arena, "%.*s]%.*s", (int)(reader->cursor - text), text,
                              (int)(close - reader->cursor), reader->cursor);
    else if (!*reader->cursor && g_ascii_isdigit(reader->cursor[-1]))
        diag->fix = sc_printf(request->arena, "%s]", text);
}

void sc_read_job_name(ScRequest *request, const ScSource *value, GError **error)
{
    const char *list = strchr(value->text, '[');
    if (!list)
        return;
    Reader reader = {request, value, list, error};
    guint errors = request->diags.errors;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Indices));
    skip(&reader, '[');
    if (!read_indices(&reader, items)) {
        report_malformed(&reader, list);
        return;
    }
    request->array.location = location_from(&reader, list);
    const char *rest = reader.cursor;
    gboolean has_limit = skip(&reader, '%') && scan_index(&reader, &request->array.at_once) &&
                         request->array.at_once > 0;
    if (has_limit ? *reader.cursor : *rest)
        sc_diag(&request->diags, SC_WARNING, SC_CODE_BAD_ARRAY,
                sc_location(value, (gsize)(rest - value->text), strlen(value->text)),
                "only %%N, with N above 0, may follow an array's indices; bsub may refuse this");
    if (request->diags.errors == errors)
        measure(request, items);
}
