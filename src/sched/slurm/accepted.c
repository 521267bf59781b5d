#include "sched/slurm/accepted.h"

#include "base/text.h"
#include "sched/slurm_cluster/model.h"
#include "sched/slurm_limits/sacctmgr.h"

static const char only_columns[] = "the job asks for nothing but what the columns of squeue show";

static gboolean is_unknown_name(const ScReason *reason)
{
    return reason->code == SC_CODE_UNKNOWN_QUEUE || reason->code == SC_CODE_UNKNOWN_HOST ||
           reason->code == SC_CODE_UNKNOWN_RESOURCE;
}

static gboolean knows_partitions_of(const ScForeignFacts *facts, const ScCluster *cluster)
{
    const ScSlurmCluster *model = sc_slurm_model(cluster);
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList names = sc_text_split(scratch, facts->queue ? facts->queue : "", ",");
    gboolean knows_all = names.length > 0;
    SC_EACH (const char, name, names)
        knows_all = knows_all && model->partitions.length &&
                    g_hash_table_contains(model->partitions_by_name, name);
    return knows_all || !model->partitions.length ||
           (!facts->queue && model->partitions.length == 1);
}

const ScStatement *sc_slurm_unchecked_part(const ScResult *result, const ScCluster *cluster)
{
    const ScForeignFacts *facts = result->job->foreign;
    if (!sc_slurm_model(cluster)->nodes.length || !result->job->id)
        return NULL;
    if (facts->queue && !knows_partitions_of(facts, cluster))
        return SC_SAY(result->arena, "the cluster that was given has no partition {name}",
                      .name = facts->queue);
    if (!result->sized || !knows_partitions_of(facts, cluster))
        return SC_SAY(result->arena, "the text does not show its {text}",
                      .text = result->sized ? "partition" : "CPUs");
    return NULL;
}

const ScStatement *sc_slurm_assumed_for_wait(const ScResult *result, const ScCluster *cluster)
{
    const ScForeignFacts *facts = result->job->foreign;
    gboolean knows_limits = !facts->qos || cluster->records.by_kind[SC_REC_QOS].length;
    if (!sc_slurm_model(cluster)->nodes.length || !knows_limits)
        return SC_SAY(result->arena,
                      "the job is within {text} (Slurm shows only one reason at a time)",
                      .text = sc_slurm_model(cluster)->nodes.length
                                  ? "the limits of its QOS and account"
                                  : "the sizes of the nodes and all other limits");
    return facts->is_summary ? SC_SAY(result->arena, only_columns) : NULL;
}

/* sbatch has made its checks already, so their errors are not shown as such. */
static void forget_errors(ScResult *result)
{
    ScList kept = {0};
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->severity != SC_ERROR)
            sc_list_add(result->arena, &kept, diag);
    }
    result->diags.list = kept;
    result->diags.errors = 0;
    SC_EACH (ScReason, reason, result->reasons) {
        reason->diag = NULL;
        reason->location = SC_NOWHERE;
        reason->effect = MIN(reason->effect, SC_NEVER);
    }
    result->verdict = MIN(result->verdict, SC_NEVER);
}

static void discard_check(ScResult *result)
{
    result->reasons = result->caveats = result->assumptions = (ScList){0};
    result->verdict = SC_UNCHECKED;
    result->tightest = NULL;
}

ScReason *sc_slurm_review_accepted(ScResult *result, const ScCluster *cluster, const char *code)
{
    ScArena *arena = result->arena;
    const ScForeignFacts *facts = result->job->foreign;
    const ScReason *first = sc_list_first(result->reasons);
    forget_errors(result);
    if (result->job->id && !knows_partitions_of(facts, cluster))
        discard_check(result);
    if (result->verdict != SC_NEVER || !first)
        return NULL;
    gboolean may_have_other_qos = facts->is_summary && !facts->qos && first->limit &&
                                  cluster->records.by_kind[SC_REC_QOS].length;
    if (is_unknown_name(first) || may_have_other_qos) {
        discard_check(result);
        const char *sentence =
            may_have_other_qos
                ? "the text does not show the job's QOS, and with the default one {part}"
                : "Slurm accepted this job, so it may be on another cluster: {part}";
        return sc_reason_new(arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                             SC_SAY(arena, sentence, .part = first->statement));
    }
    if (facts->is_summary)
        sc_result_doubt_all(result, SC_SAY(arena, only_columns));
    if (result->job->request->foreign->exclusive && facts->queue && strchr(facts->queue, ','))
        sc_result_doubt_all(result, SC_SAY(arena, "OverSubscribe=NO comes from the job's "
                                                  "--exclusive, not from one of its partitions"));
    /* Slurm gives this reason only after it has found nodes that could hold the job. */
    if (g_strcmp0(code, "Resources") == 0 && !first->limit)
        sc_result_doubt_all(result,
                            SC_SAY(arena, "the cluster has not changed since it was described"));
    return NULL;
}
