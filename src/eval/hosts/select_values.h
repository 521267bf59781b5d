/* The values that select can see on a host. Each covers all that the resource could be at any time,
 * so that a host's present load never rules it out. */
#pragma once

#include "eval/evaluation.h"
#include "resreq/select.h"

/* `name` is the host's, or NULL when that is not known. */
ScValue sc_host_value(ScEvaluation *eval, const ScHostSpec *spec, const char *name,
                      const char *resource);
ScTruth sc_host_meets(ScEvaluation *eval, const ScHostSpec *spec, const char *name,
                      const ScExpr *select);
/* The same, but the site's dynamic resources have the values that bhosts -s or lsload -s shows. */
ScTruth sc_host_meets_now(ScEvaluation *eval, const ScHostSpec *spec, const ScExpr *select);
