/* Checks that all output is valid UTF-8 or JSON, without control characters. */
#include "inspect.h"

#include "cli/output.h"
#include "report/json.h"
#include "report/reply.h"
#include "report/text.h"

#include <jansson.h>
#include <string.h>

void inspect_text(const char *text)
{
    const char *at = text;
    if (g_utf8_validate(text, -1, &at)) {
        for (at = text; *at && (*at == '\n' || !g_unichar_iscntrl(g_utf8_get_char(at)));)
            at = g_utf8_next_char(at);
    }
    if (*at)
        g_error("raw byte %#x at offset %td of: %s", (guchar)*at, at - text, g_strescape(text, ""));
}

void inspect_json(const char *text)
{
    inspect_text(text);
    json_error_t read_error;
    json_t *object = json_loads(text, JSON_REJECT_DUPLICATES, &read_error);
    if (!json_is_object(object) || text[strcspn(text, "\n") + (strchr(text, '\n') != NULL)])
        g_error("not one object on a line (%s): %s", read_error.text, text);
    json_decref(object);
}

void inspect_result(const ScResult *result)
{
    g_autoptr(GString) out = g_string_new(NULL);
    sc_report_text(out, result, FALSE);
    if (result->job)
        sc_report_reply(out, result, TRUE);
    inspect_text(out->str);
    sc_report_json(g_string_truncate(out, 0), result);
    inspect_json(out->str);
}

/* These stand in for cli/output.c, so that the commands' output is inspected and not printed. */

int sc_output_error(const GError *error)
{
    g_assert_cmpstr(error->message, !=, "");
    return SC_EXIT_TROUBLE;
}

gboolean sc_output_write(const char *text, GError **error)
{
    (void)error;
    inspect_text(text);
    return TRUE;
}

gboolean sc_output_flush(GError **error)
{
    (void)error;
    return TRUE;
}

gboolean sc_output_format(GString *out, const ScOptions *options, const ScResult *result,
                          GError **error)
{
    (void)options;
    inspect_result(result);
    return sc_report_field(out, result, "reasons.0.message", error);
}
