/* Pending reasons that name GPUs, a licence or another resource of the site. LSF gives the same
 * reason whether the resource is busy or too small, so the job waits only if it was checked. */
#pragma once

#include "cluster/state.h"
#include "result/result.h"

/* If the job was not found able to get a resource that one of its reasons names, says what is
 * missing under "Not checked", and returns the statement of that. Otherwise returns NULL. `stated`
 * (ScLimit) are the limits in the reasons. */
const ScStatement *sc_find_unchecked_resource(ScResult *result, const ScClusterState *state,
                                              ScList stated);
/* For a job without such a resource: what it waits for, or NULL if its reasons name no resource. */
const ScStatement *sc_awaited_resource(const ScResult *result);
/* Whether one of the job's reasons is a limit on GPUs. */
gboolean sc_has_reason_of_gpu_limit(const ScResult *result);

/* For a `reason` about rusage that names none of the site's resources: says what is not known of
 * the reservation, or returns NULL. */
const ScStatement *sc_find_unchecked_reservation(ScResult *result, const ScPendingReason *reason);
/* Says that the job's select asks for disk space, of which no host may ever have enough; or NULL.
 */
const ScStatement *sc_find_unchecked_select(const ScResult *result);
