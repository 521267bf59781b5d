#include "eval/hosts/partitions.h"

#include "eval/users/membership.h"

/* The manuals do not say whether administrators need a share. */
ScTruth sc_has_share(ScEvaluation *eval, const ScHostPool *partition)
{
    ScTruth listed =
        partition->users.length ? sc_user_is_in(eval, partition->users, SC_NO) : SC_YES;
    if (listed == SC_NO && sc_member_of_list(&eval->certain_groups, eval->state->administrators))
        return SC_MAYBE;
    return listed;
}

const ScHostPool *sc_closed_partition(ScEvaluation *eval, guint host)
{
    sc_work_add(eval->work, eval->state->host_partitions.length, 3);
    SC_EACH (const ScHostPool, partition, eval->state->host_partitions) {
        if (sc_host_set_has(partition->hosts, host) == SC_YES &&
            sc_has_share(eval, partition) == SC_NO)
            return partition;
    }
    return NULL;
}

gboolean sc_partitions_admit(ScEvaluation *eval, guint host)
{
    sc_work_add(eval->work, eval->state->host_partitions.length, 3);
    SC_EACH (const ScHostPool, partition, eval->state->host_partitions) {
        if (sc_host_set_has(partition->hosts, host) && sc_has_share(eval, partition) != SC_YES)
            return FALSE;
    }
    return TRUE;
}
