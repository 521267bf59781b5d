/* The one call in which every way into slotcalc ends. */
#ifndef SC_EVAL_EVALUATE_H
#define SC_EVAL_EVALUATE_H

#include "cluster/cluster.h"
#include "eval/result.h"

/* Judges a settled request. NULL if a figure is past one of slotcalc's limits. */
ScResult *sc_evaluate(const ScRequest *request, const ScCluster *cluster, GError **error);

#endif
