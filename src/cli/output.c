/* Prints results on standard output, and failures on standard error. */
#include "cli/output.h"

#include "base/error.h"
#include "base/text.h"
#include "report/explain.h"
#include "report/json.h"
#include "report/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int sc_output_error(const GError *error)
{
    g_autoptr(GString) line = g_string_new("slotcalc: ");
    sc_text_append_visible(line, error->message, strlen(error->message));
    (void)fflush(stdout);
    (void)fputs(g_string_append_c(line, '\n')->str, stderr);
    return SC_EXIT_TROUBLE;
}

static gboolean fail_to_write(GError **error)
{
    return sc_fail(error, SC_FAILURE_INPUT, "could not write the answer: %s", g_strerror(errno));
}

gboolean sc_output_write(const char *text, GError **error)
{
    return fputs(text, stdout) != EOF || fail_to_write(error);
}

gboolean sc_output_flush(GError **error)
{
    return fflush(stdout) == 0 || fail_to_write(error);
}

gboolean sc_output_format(GString *out, const ScOptions *options, const ScResult *result,
                          GError **error)
{
    if (options->field)
        return sc_report_field(out, result, options->field, error);
    if (options->json)
        sc_report_json(out, result);
    else
        sc_report_text(out, result, options->color);
    if (options->explain && !options->json)
        sc_report_explanation(out, result, options->color);
    return TRUE;
}
