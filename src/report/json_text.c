/* Jansson writes whatever needs escaping or rounding. The rest is copied here, because Jansson's
 * search for cycles in each object took a quarter of the time of a pack. */
#include "report/json_text.h"

#include "base/range.h"

#include <string.h>

enum { DEL = 0x7f };

static int append_chunk(const char *chunk, size_t size, void *out)
{
    /* Jansson leaves it as it is, and a terminal would obey it. */
    for (const char *del; (del = memchr(chunk, DEL, size)) != NULL; chunk = del + 1) {
        g_string_append(g_string_append_len(out, chunk, del - chunk), "\\u007F");
        size -= (size_t)(del + 1 - chunk);
    }
    g_string_append_len(out, chunk, (gssize)size);
    return 0;
}

static gboolean is_plain(const char *text)
{
    while (*text >= ' ' && *text < DEL && *text != '"' && *text != '\\')
        text++;
    return !*text;
}

/* Keys are slotcalc's own, and so plain. */
static void append_object(GString *out, json_t *object)
{
    const char *before = "{\"";
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        g_string_append(g_string_append(g_string_append(out, before), json_object_iter_key(at)),
                        "\": ");
        sc_json_append(out, json_object_iter_value(at));
        before = ", \"";
    }
    g_string_append(out, json_object_size(object) ? "}" : "{}");
}

void sc_json_append(GString *out, json_t *value)
{
    if (json_is_object(value)) {
        append_object(out, value);
    } else if (json_is_array(value)) {
        g_string_append_c(out, '[');
        for (size_t i = 0; i < json_array_size(value); i++)
            sc_json_append(i ? g_string_append(out, ", ") : out, json_array_get(value, i));
        g_string_append_c(out, ']');
    } else if (json_is_null(value) || json_is_boolean(value)) {
        g_string_append(out, json_is_null(value) ? "null" : json_is_true(value) ? "true" : "false");
    } else if (json_is_integer(value) && json_integer_value(value) >= 0) {
        sc_count_append(out, json_integer_value(value), 1);
    } else if (json_is_string(value) && is_plain(json_string_value(value))) {
        g_string_append_c(out, '"');
        g_string_append(out, json_string_value(value));
        g_string_append_c(out, '"');
    } else {
        json_dump_callback(value, append_chunk, out,
                           JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    }
}
