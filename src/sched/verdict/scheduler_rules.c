#include "sched/verdict/scheduler_rules.h"

#include "base/error.h"
#include "cluster/build/build.h"
#include "sched/gridengine/rules.h"
#include "sched/slurm/rules.h"

static const ScForeignRules *const all_rules[] = {&sc_slurm_rules, &sc_grid_engine_rules};

const ScForeignRules *sc_foreign_rules(const ScScheduler *scheduler)
{
    static const ScForeignRules none = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(all_rules); i++) {
        if (all_rules[i]->scheduler == scheduler)
            return all_rules[i];
    }
    return &none;
}

static const ScForeignRules *rules_with_most_records(const ScRecords *records)
{
    const ScForeignRules *best = NULL;
    guint most = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(all_rules); i++) {
        guint count = 0;
        for (ScRecordKind kind = SC_FIRST_NON_LSF_KIND; kind < SC_RECORD_KINDS; kind++)
            count += all_rules[i]->kinds & SC_KIND(kind) ? records->by_kind[kind].length : 0;
        best = count > most ? all_rules[i] : best;
        most = MAX(most, count);
    }
    return best;
}

gboolean sc_cluster_finish_any(ScCluster *cluster, GError **error)
{
    const ScForeignRules *rules =
        sc_cluster_has_lsf_facts(cluster) ? NULL : rules_with_most_records(&cluster->records);
    if (rules)
        cluster->other_scheduler = rules->scheduler->name;
    if (rules && rules->describe_cluster)
        rules->describe_cluster(cluster);
    return sc_cluster_finish(cluster, error);
}

gboolean sc_cluster_suits_lsf(const ScCluster *cluster, const char *what, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(all_rules); i++) {
        const ScScheduler *scheduler = all_rules[i]->scheduler;
        if (scheduler->name == cluster->other_scheduler && all_rules[i]->queues_lack_limits &&
            sc_cluster_state_at(cluster, 0)->queues.length)
            return sc_fail(error, SC_FAILURE_USAGE,
                           "%s is for LSF, but this is a %s cluster; to check a job, write %s "
                           "before its options or its script",
                           what, scheduler->name, scheduler->command);
    }
    return TRUE;
}

ScCluster *sc_cluster_of_scheduler(const ScCluster *cluster, const ScScheduler *scheduler,
                                   GError **error)
{
    ScKinds kinds = sc_foreign_rules(scheduler)->kinds;
    g_autoptr(ScCluster) own = sc_cluster_new();
    own->user_limits = cluster->user_limits;
    own->option_hosts = cluster->option_hosts;
    own->records.now = cluster->records.now;
    for (ScRecordKind kind = SC_FIRST_NON_LSF_KIND; kind < SC_RECORD_KINDS; kind++) {
        if (kinds & SC_KIND(kind)) {
            own->records.by_kind[kind] = cluster->records.by_kind[kind];
            own->records.coverage[kind] = cluster->records.coverage[kind];
        }
    }
    SC_EACH (const ScReadError, read_error, cluster->records.read_errors) {
        if (read_error->kinds & kinds)
            sc_list_add(own->arena, &own->records.read_errors,
                        SC_COPY(own->arena, ScReadError, read_error));
    }
    return sc_cluster_finish_any(own, error) ? g_steal_pointer(&own) : NULL;
}
