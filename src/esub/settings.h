/* slotcalc.conf, the settings of the esub hook. */
#ifndef SC_ESUB_SETTINGS_H
#define SC_ESUB_SETTINGS_H

#include "base/arena.h"

enum { SC_HOOK_DEFAULT_TIMEOUT_MS = 2000, SC_HOOK_LONGEST_TIMEOUT_MS = 600000 };

typedef enum { SC_HOOK_OFF, SC_HOOK_LOG, SC_HOOK_WARN, SC_HOOK_REJECT } ScHookMode;
extern const char *const sc_hook_mode_names[];

/* The lists hold strings. */
typedef struct {
    const char *envdir, *path;
    gboolean found;
    ScHookMode mode;
    ScList clusters; /* paths; none means `envdir` */
    ScList exempt_users, exempt_queues, reject_codes;
    gint64 timeout_ms;
    const char *help_text; /* or NULL */
    gboolean other_esubs_rewrite;
    const char *log;    /* a path; NULL for syslog */
    ScList read_errors; /* each with its place; with any, the rest must not be acted on */
} ScHookSettings;

/* `envdir` may be NULL, which is a problem. A missing file is not: it gives the defaults. */
ScHookSettings sc_hook_settings_read(ScArena *arena, const char *envdir);

#endif
