/* Evaluating select on a host of which some things are unknown. */
#pragma once

#include "base/truth.h"
#include "resreq/contradiction.h"

/* All the values that a resource or an expression could have. */
typedef struct {
    ScInterval number;
    gboolean is_text;
    const char *text; /* NULL when the text is unknown */
    ScTruth defined;
} ScValue;

typedef struct {
    ScValue (*value)(void *data, const ScExpr *name);
    void *data;
    ScScale scale;
} ScHostView;

ScValue sc_value_unknown(void);
ScValue sc_value_between(double min, double max);
ScValue sc_value_text(const char *text);

/* SC_NO only if the host cannot meet `select` at any time. */
ScTruth sc_select_holds(const ScExpr *select, const ScHostView *host);

/* Calls `visit` for each name in `select` that stands for a resource, not for a value. */
void sc_select_resources(const ScExpr *select, void (*visit)(const ScExpr *name, void *data),
                         void *data);
