#include "base/error.h"

#include <string.h>

gboolean sc_fail(GError **error, ScFailureKind code, const char *format, ...)
{
    if (error && !*error) {
        va_list arguments;
        va_start(arguments, format);
        *error = g_error_new_valist(SC_FAILURE, (int)code, format, arguments);
        va_end(arguments);
    }
    return FALSE;
}

gboolean sc_fail_count(GError **error, const char *location, const char *text)
{
    const gsize most_shown = 30;
    gsize digits = strspn(text, "0123456789");
    return sc_fail(error, SC_FAILURE_LIMIT,
                   "%s: %.*s%s is past slotcalc's limit of %" G_GINT64_FORMAT " for a count",
                   location, (int)MIN(digits, most_shown), text, digits > most_shown ? "..." : "",
                   SC_MAX_COUNT);
}

gboolean sc_fail_work(GError **error, const char *task)
{
    return sc_fail(error, SC_FAILURE_LIMIT,
                   "%s is past slotcalc's limit of work, which is about two seconds and a few "
                   "hundred MiB; see LIMITS in slotcalc(1)",
                   task);
}

gboolean sc_pass_on_failure(GError **error, GError **failure)
{
    if (!*failure)
        return TRUE;
    if (error && !*error)
        *error = g_steal_pointer(failure);
    g_clear_error(failure);
    return FALSE;
}
