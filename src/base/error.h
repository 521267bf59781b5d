/* Failures that stop slotcalc, and the limits on input. An error in a request is not a failure; it
 * is a diagnostic. */
#pragma once

#include <glib.h>

#define SC_MAX_COUNT G_GINT64_CONSTANT(2147483647)
/* The largest total that every JSON reader holds exactly: 2^53. */
#define SC_MAX_TOTAL G_GINT64_CONSTANT(9007199254740992)

enum {
    SC_MAX_RESREQ_BYTES = 64 * 1024,
    SC_MAX_NESTING = 100,
    SC_MAX_FILE_BYTES = 256 * 1024 * 1024,
    SC_MAX_FILE_LINES = 4000000,
    SC_MAX_LINE_BYTES = 1024 * 1024,
    SC_MAX_OPTION_WORDS = 100000,
    SC_MAX_OPTION_BYTES = 4 * 1024 * 1024,
    SC_MAX_FOREIGN_OPTIONS = 2000,
    SC_MAX_RUSAGE_ITEMS = 250000,
    SC_MAX_HOSTS = 1000000,
    SC_MAX_SECTIONS = 100000,
    SC_MAX_HOST_THREADS = 65536,
};

#define SC_FAILURE (g_quark_from_static_string("slotcalc"))
typedef enum { SC_FAILURE_USAGE, SC_FAILURE_INPUT, SC_FAILURE_LIMIT } ScFailureKind;

/* Sets `error` unless it is set already. Returns FALSE. The message is not yet escaped. */
gboolean sc_fail(GError **error, ScFailureKind code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fails because the number at the start of `text`, given in `location`, is above SC_MAX_COUNT. */
gboolean sc_fail_count(GError **error, const char *location, const char *text);

/* Fails because `task`, such as "checking this job", takes too many steps; see work.h. */
gboolean sc_fail_work(GError **error, const char *task);

/* Moves `*failure` into `error`, unless that holds an earlier one, and returns FALSE. Returns TRUE
 * if there is no failure. */
gboolean sc_pass_on_failure(GError **error, GError **failure);
