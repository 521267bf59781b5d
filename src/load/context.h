/* Finding out whose job is checked, and for what time. */
#pragma once

#include "cluster/cluster.h"
#include "cluster/members.h"

/* If `name` is NULL, the user is the one who runs this process. The UNIX groups are looked up only
 * if `cluster` has rules about users, because a directory service may be slow. */
ScUser sc_read_user(ScArena *arena, const char *name, const ScCluster *cluster);
/* The same for one of many users. `asked` is an sc_text_table of `arena`. It remembers which names
 * of groups are also those of users, so that the system is asked once for each. */
ScUser sc_read_next_user(ScArena *arena, const char *name, const ScCluster *cluster,
                         GHashTable *asked);
/* The name that sc_read_user would give, or NULL if it is not known. The caller frees it. */
char *sc_account_name(const char *name);
/* If `text` is NULL, the time is the present. */
gboolean sc_read_time(const char *text, gint64 *unix_time, GError **error);
