#include "sched/slurm/rules.h"

#include "sched/slurm/pending.h"
#include "sched/slurm/readers.h"
#include "sched/slurm/reasons.h"
#include "sched/slurm/slurm.h"
#include "sched/slurm_cluster/describe.h"
#include "sched/slurm_cluster/nodes.h"
#include "sched/slurm_cluster/partitions.h"
#include "sched/slurm_count/count.h"
#include "sched/slurm_count/idle.h"
#include "sched/slurm_limits/default_time.h"
#include "sched/slurm_limits/limits.h"

static void prepare(ScForeignCase *in)
{
    sc_slurm_prepare_partition(in);
    sc_slurm_count(in);
    sc_slurm_choose_nodes(in);
    sc_slurm_add_limits(in);
}

static void complete(ScForeignCase *in, ScResult *result)
{
    sc_slurm_complete_count(in, result);
    sc_slurm_check_idle_layout(in, result);
    sc_slurm_check_default_time(in, result);
    sc_slurm_check_limits(in, result);
}

static void conclude(ScForeignCase *in, ScResult *result)
{
    sc_slurm_check_partition(in, result);
    sc_slurm_allow_more_nodes_than_gpus(in, result);
}

static void check_allocation(ScResult *result)
{
    const ScJob *job = result->job;
    const ScForeignFacts *facts = job->foreign;
    gint64 listed = sc_job_slots(job);
    if (!listed)
        sc_result_not_checked(
            result,
            SC_SAY(result->arena,
                   "the CPUs on each node (\"scontrol --details show job {name}\" shows them)",
                   .name = job->id ? job->id : "JOBID"));
    else if (facts->slots.min && listed != facts->slots.min)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_ALLOCATION_MISMATCH, SC_NOWHERE,
                "the CPU_IDs add up to " SC_COUNT ", but NumCPUs is " SC_COUNT "; %s", listed,
                facts->slots.min,
                listed < facts->slots.min ? "lines may be missing from the text"
                                          : "the ids include every thread of a core");
    else if (facts->hosts.min && job->allocation.length != facts->hosts.min)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_ALLOCATION_MISMATCH, SC_NOWHERE,
                "the lines with CPU_IDs name %s, but NumNodes is " SC_COUNT,
                sc_count_of(result->arena, job->allocation.length, "node"), facts->hosts.min);
}

static ScExplainedReason explain_reason(const ScPendingReason *reason)
{
    const ScSlurmReason *known = sc_slurm_refusal(reason->text);
    known = known ? known : sc_slurm_reason(reason->text);
    return known ? (ScExplainedReason){reason, known->meaning, known->advice,
                                       known->outlook == SC_SLURM_TURN ||
                                           known->outlook == SC_SLURM_SHARED}
                 : (ScExplainedReason){.reason = reason};
}

static void describe_cluster(ScCluster *cluster)
{
    sc_slurm_describe_nodes_and_partitions(cluster);
}

static const ScOptionalOption optional_options[] = {
    {"--constraint", "on nodes with any features"},
    {"--nodelist", "on any nodes of the partition"},
    {"--exclude", "also on the nodes that you excluded"},
    {"--ntasks-per-node", "Slurm chooses how many tasks are on a node"},
    {"--hint", "Slurm chooses whether tasks share a core"},
    {"--threads-per-core", "Slurm chooses how many threads of a core are used"},
    {NULL, NULL},
};

const ScForeignRules sc_slurm_rules = {
    &sc_slurm,
    .host_sizes = "node sizes (\"scontrol show node\" shows them, and --hosts gives them)",
    .kinds = SC_SLURM_KINDS,
    .describe_cluster = describe_cluster,
    .queues_lack_limits = TRUE,
    .queues_to_try = sc_slurm_partitions_to_try,
    .prepare = prepare,
    .complete = complete,
    .conclude = conclude,
    .default_minutes = sc_slurm_default_minutes,
    .explain_started = check_allocation,
    .explain_pending = sc_slurm_explain_pending,
    .explain_reason = explain_reason,
    .fix_options = {{.option = "--time"},
                    "--partition",
                    "--qos",
                    sc_slurm_qos_names,
                    .optional = optional_options},
};
