/* The parameter file in which bsub hands a request to an esub. */
#ifndef SC_ESUB_PARAMS_H
#define SC_ESUB_PARAMS_H

#include "request/request.h"

typedef struct {
    ScArena *arena;
    GHashTable *values; /* by key, without its LSB_SUB_ or the like; of repeats, the last */
    ScList doubts;      /* strings: how each thing that is open to doubt was taken */
    gboolean partial;   /* it holds only changes to a job, as under bmod and brestart */
} ScEsubParams;

/* Any text can be read: what makes no sense becomes a doubt. */
ScEsubParams sc_esub_params_read(ScArena *arena, const char *text);

/* The settled request, which must not outlive the arena of `params`; or NULL if it is past a limit.
 * With any doubt, no finding about it is certain. The unit of -M in the file is not documented, so
 * the caller must not trust a finding that holds only `with_memory_limit`. */
ScRequest *sc_esub_params_request(const ScEsubParams *params, const char *const *environment,
                                  gboolean with_memory_limit, GError **error);

#endif
