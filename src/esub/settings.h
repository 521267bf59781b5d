/* The settings of the esub hook in slotcalc.conf, and the cluster that they name. */
#pragma once

#include "cluster/cluster.h"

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
    const char *log;       /* a path; NULL for syslog */
    ScList read_errors;    /* if there is any, the hook lets every job pass */
    ScList misspelt_codes; /* messages on words of reject_codes that are nearly a code */
    ScList mistakes;       /* ScReadError: those of both lists that are on a line of the file */
} ScHookSettings;

/* If `envdir` is NULL, that is a read error. A missing file is not: it gives the defaults. */
ScHookSettings sc_hook_settings_read(ScArena *arena, const char *envdir);
/* The mistakes outside the rules of the file at `path`, as ScReadError. */
ScList sc_hook_settings_mistakes(ScArena *arena, const char *path);
/* Returns NULL on failure. The submitter's SLOTCALC_CLUSTER is ignored. Unless `only_user` is NULL,
 * the cluster serves only for the jobs of that user. */
ScCluster *sc_hook_read_cluster(const ScHookSettings *settings, const char *only_user,
                                GError **error);
/* The first of the cluster's files that could not be read at all, with the cause; or NULL. */
const char *sc_hook_unread_file(ScArena *arena, const ScCluster *cluster);
/* Whether the submitter has switched the hook off with SLOTCALC_ESUB=off. */
gboolean sc_hook_is_bypassed(void);
