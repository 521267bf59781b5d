/* What one host offers a job: slots, threads and resources. */
#pragma once

#include "eval/evaluation.h"

/* The slots that one job can have on the host when it is idle; SC_OPEN when unknown. */
gint64 sc_host_slots(ScEvaluation *eval, const ScHostSpec *spec);
/* Its MXJ as a number; SC_OPEN when it has none or that is unknown. */
gint64 sc_host_mxj(ScEvaluation *eval, const ScHostSpec *spec);
/* Its CPUs, as LSF counts them; 0 when unknown. */
gint64 sc_host_cpus(ScEvaluation *eval, const ScHostSpec *spec);
/* What a limit for each processor is multiplied by; 0 when unknown. */
gint64 sc_host_processors(ScEvaluation *eval, const ScHostSpec *spec);
/* All its hardware threads; SC_OPEN when unknown. */
gint64 sc_host_threads(const ScHostSpec *spec);
/* The threads in one processor unit of `level`; 0 when unknown. */
gint64 sc_level_threads(ScEvaluation *eval, const ScHostSpec *spec, ScLevel level);
/* The threads in one slot of a host whose sockets, cores and threads are known. */
gint64 sc_slot_threads(ScEvaluation *eval, const ScHostSpec *spec);
/* Whether the amounts of its instances are taken to be all that there is of `resource`. */
gboolean sc_amounts_hold(ScEvaluation *eval, const ScResource *resource);
/* Whether `resource` has instances, and the host is in none of them. */
gboolean sc_host_lacks(ScEvaluation *eval, const ScHostSpec *spec, const char *resource);
/* The most of `resource` that a job can reserve on the host. INFINITY when that is unknown, or if
 * the cluster has only one amount, which hosts share. */
double sc_host_room(ScEvaluation *eval, const ScHostSpec *spec, const char *resource);
/* What a limit of so many `percent` of that room allows. */
double sc_host_room_share(ScEvaluation *eval, const ScHostSpec *spec, const char *resource,
                          double percent);
