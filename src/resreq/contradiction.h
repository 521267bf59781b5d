/* Finding select expressions that no host could ever meet. */
#pragma once

#include "resreq/tree.h"

/* Converts an amount of a resource to MB, or to the resource's own unit. */
typedef struct {
    double (*value)(void *data, const char *resource, ScAmount amount);
    void *data;
} ScScale;

/* `clause` cannot hold; `other` is the clause it contradicts, if it is a single one. */
typedef struct {
    const ScExpr *clause, *other;
} ScConflict;

/* TRUE only if `select` is false for every conceivable host. It may miss a contradiction that
 * needs arithmetic or several resources, but never reports one that is not there. */
gboolean sc_select_contradicts(const ScExpr *select, ScScale scale, ScConflict *conflict);
