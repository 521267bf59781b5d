/* Whose job it is, and when. */
#ifndef SC_LOAD_CONTEXT_H
#define SC_LOAD_CONTEXT_H

#include "cluster/cluster.h"
#include "cluster/members.h"

/* `name` NULL is the caller. The user's UNIX groups are looked up only if `cluster` could ask about
 * them, since a directory service may be slow. Strings are stored in `arena`. */
ScUser sc_read_user(ScArena *arena, const char *name, const ScCluster *cluster);
/* The caller, with the groups that this process has had since login. That spares the slowest
 * question to a directory service, but may be out of date. */
ScUser sc_read_login(ScArena *arena, const ScCluster *cluster);
/* `text` NULL is now. */
gboolean sc_read_time(const char *text, gint64 *unix_time, GError **error);

#endif
