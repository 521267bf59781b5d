/* What one host offers a task: slots, processor units and resources. */
#ifndef SC_EVAL_HOSTS_HARDWARE_H
#define SC_EVAL_HOSTS_HARDWARE_H

#include "eval/evaluation.h"
#include "resreq/select.h"
#include "solver/problem.h"

/* The slots that one job can have on an idle host; SC_OPEN when unknown. */
gint64 sc_host_slots(ScEvaluation *eval, const ScHostSpec *spec);
/* Its MXJ as a number; SC_OPEN when it has none or that is unknown. */
gint64 sc_host_mxj(ScEvaluation *eval, const ScHostSpec *spec);
/* What a limit for each processor is multiplied by; 0 when unknown. */
gint64 sc_host_processors(ScEvaluation *eval, const ScHostSpec *spec);
/* SC_OPEN when unknown. */
gint64 sc_host_threads(const ScHostSpec *spec);
/* The most of `resource` that the host has to itself; INFINITY when unknown or shared. */
double sc_host_room(const ScEvaluation *eval, const ScHostSpec *spec, const char *resource);

/* The charge and threads of a task, and in `tasks` the most that the processor units alone allow.
 */
ScFit sc_host_fit(ScEvaluation *eval, const ScHostSpec *spec, const ScSimple *simple);

/* host_values.c. `name` is the host's, or NULL when that is not known. */
ScValue sc_host_value(ScEvaluation *eval, const ScHostSpec *spec, const char *name,
                      const char *resource);
ScTruth sc_host_meets(ScEvaluation *eval, const ScHostSpec *spec, const char *name,
                      const ScExpr *select);

#endif
