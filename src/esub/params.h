/* The parameter file in which bsub hands a request to an esub. */
#pragma once

#include "request/request.h"

typedef struct {
    ScArena *arena;
    GHashTable *values; /* the last value of each key, by its name without LSB_SUB_ */
    ScList assumptions; /* strings: how each unclear line or value was understood */
    gboolean partial;   /* it holds only changes to a job, as under bmod and brestart */
} ScEsubParams;

/* This never fails: a line that makes no sense adds an assumption. */
ScEsubParams sc_esub_params_read(ScArena *arena, const char *text);
/* Adds an assumption. The text completes the sentence "it is assumed that ...". */
void sc_esub_assume(ScEsubParams *params, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns the request, which must not outlive the arena of `params`; or NULL if it is past a limit.
 * If anything was assumed, no verdict on it is certain. The unit of -M in the file is not
 * documented, so the caller must not trust a verdict that is given only `with_memory_limit`. */
ScRequest *sc_esub_params_request(const ScEsubParams *params, const char *const *environment,
                                  gboolean with_memory_limit, GError **error);
