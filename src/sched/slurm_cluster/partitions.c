#include "sched/slurm_cluster/partitions.h"

#include "base/text.h"
#include "sched/slurm_cluster/model.h"

static gboolean says_yes(const ScField *field)
{
    return field && g_ascii_strcasecmp(field->value, "YES") == 0;
}

ScList sc_slurm_partitions_to_try(const ScForeignCase *in)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    SC_EACH (const ScEquivalent, equivalent, in->job->equivalents) {
        if (model->partitions.length && g_str_equal(equivalent->option, "-q"))
            return equivalent->names;
    }
    /* In slurm.conf the last default counts. */
    ScList names = {0};
    SC_EACH (const ScSlurmPartition, partition, model->partitions) {
        if (says_yes(sc_slurm_field(partition->records, "Default")))
            names = sc_list_of(in->arena, partition->name);
    }
    return names;
}
