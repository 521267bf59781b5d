#include "sched/slurm_cluster/unread.h"

#include "sched/slurm_cluster/findings.h"

/* Whether a reservation may let the job run in spite of `reason`. It can have a partition of its
 * own, and a job in it may run for longer than MaxTime. */
static gboolean reservation_may_lift(const ScForeignCase *in, const ScReason *reason)
{
    if (g_strcmp0(reason->limit, "MaxTime") == 0 || !sc_verdict_blocks(reason->effect))
        return TRUE;
    return !sc_slurm_option(in, "--partition") && !in->stops_in_all_queues &&
           (sc_slurm_model(in->cluster)->partitions.length > 1 ||
            !sc_slurm_model(in->cluster)->all_partitions);
}

/* Reservations are not read, and their nodes show as closed to all jobs. */
static void allow_for_reservation(const ScForeignCase *in, ScResult *result)
{
    const ScForeignOption *option = sc_slurm_option(in, "--reservation");
    if (!option)
        return;
    SC_EACH (const ScReason, reason, result->reasons) {
        if (!reservation_may_lift(in, reason))
            return;
    }
    if (sc_verdict_blocks(result->verdict) ||
        sc_reasons_have(result->reasons, SC_CODE_HOSTS_CLOSED))
        sc_slurm_leave_unchecked(
            result,
            SC_SAY(in->arena, "slotcalc does not know reservation {name}; without it, {part}",
                   .name = option->value.text,
                   .part = ((const ScReason *)sc_list_first(result->reasons))->statement));
    sc_result_caveat(result, SC_SAY(in->arena, "its reservation was not checked"));
    sc_result_not_checked(result, SC_SAY(in->arena,
                                         "the nodes and times of reservation {name} (\"scontrol "
                                         "show reservation\" shows them)",
                                         .name = option->value.text));
    result->placement = (ScList){0};
}

/* A job that lacks only memory may fit on a node whose memory has a further digit. */
static void allow_for_cut_memory(const ScForeignCase *in, ScResult *result)
{
    const gint64 ten = 10;
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    ScList nodes = partition ? partition->nodes : sc_slurm_model(in->cluster)->nodes;
    const ScComponent *component = sc_list_first(in->components);
    gint64 most = 0;
    gboolean limits_tasks = FALSE;
    SC_EACH (const ScSlurmNode, node, nodes) {
        if (!node->memory_may_be_cut)
            continue;
        gint64 tasks = MIN(node->cpus / component->units, component->tasks.min);
        most = MAX(most, (node->memory + 1) * ten);
        limits_tasks |= sc_exceeds(component->task_mb * (double)tasks, (double)node->memory);
    }
    if (!sc_verdict_blocks(result->verdict) ||
        MAX(component->node_mb, component->task_mb) >= (double)most)
        return;
    SC_EACH (const ScReason, reason, result->reasons) {
        gboolean is_of_memory =
            reason->figures.counted == SC_MEGABYTES ||
            (limits_tasks && reason->code == SC_CODE_TOO_FEW_HOSTS && reason->funnel.length);
        if (reason->limit || !is_of_memory)
            return;
    }
    sc_slurm_leave_unchecked(
        result,
        SC_SAY(in->arena, "the nodes seem to have too little memory, but \"sinfo -N -l\" "
                          "shows only the first six digits; \"scontrol show node\" shows all"));
}

/* With --clusters, the job may go to another cluster than the one that was read. */
static void allow_for_other_clusters(const ScForeignCase *in, ScResult *result)
{
    const ScForeignOption *option = sc_slurm_option(in, "--clusters");
    const ScField *own = sc_slurm_setting(in->cluster, "ClusterName");
    if (!option || (own && g_ascii_strcasecmp(own->value, option->value.text) == 0))
        return;
    if (own)
        sc_slurm_leave_unchecked(
            result,
            SC_SAY(in->arena, "the job has --clusters={text}, but only cluster {name} was read",
                   .text = option->value.text, .name = own->value));
    else
        sc_result_doubt(result, SC_SAY(in->arena, "the cluster that was read is {text}",
                                       .text = option->value.text));
}

void sc_slurm_allow_for_unread(const ScForeignCase *in, ScResult *result)
{
    allow_for_cut_memory(in, result);
    allow_for_reservation(in, result);
    allow_for_other_clusters(in, result);
}
