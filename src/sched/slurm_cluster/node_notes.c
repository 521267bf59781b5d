/* Tells a job that can run what is in use on its nodes, and what is not known of them. */
#include "sched/slurm_cluster/nodes.h"

#include "sched/slurm_cluster/describe.h"
#include "sched/slurm_cluster/findings.h"
#include "sched/slurm_cluster/wishes.h"

static void note_unchecked(const ScSlurmWishes *wishes, ScResult *result,
                           const ScForeignOption *option, const char *remedy)
{
    const char *text = sc_slurm_wish_text(wishes, option);
    sc_result_caveat(result, SC_SAY(result->arena, "{text} was not fully checked", .text = text));
    sc_result_not_checked(result, SC_SAY(result->arena, "which nodes meet {text}{other}",
                                         .text = text, .other = remedy));
    result->placement = (ScList){0};
}

/* The evaluation knows which CPUs and GPUs are in use only from numbers. */
static void note_use(const ScForeignCase *in, const ScSlurmNode *node, ScResult *result)
{
    if (node->state != SC_NODE_MIXED)
        return;
    if (!sc_slurm_field(node->records, "CPUAlloc")) {
        sc_result_not_checked(result, SC_SAY(in->arena, "the CPUs that other jobs are using "
                                                        "(\"scontrol show node\" shows them)"));
    } else if (result->size.gpus.max && !sc_slurm_gpus_in_use(in->arena, node)) {
        sc_result_caveat(result, SC_SAY(in->arena, "other jobs may be using the GPUs"));
        sc_result_not_checked(result, SC_SAY(in->arena, "the GPUs that other jobs are using "
                                                        "(\"scontrol -d show node\" shows them)"));
    }
}

/* The MB of the node that other jobs hold. */
static gint64 memory_in_use(const ScSlurmNode *node)
{
    const ScField *field = sc_slurm_field(node->records, "AllocMem");
    gint64 mb = 0;
    return field && node->memory && sc_count_parse(field->value, &mb) ? mb : 0;
}

/* The evaluation has placed the job as if all memory were free. That stands if each node that it
 * may have used has room for the most that the job takes of one node. */
static void check_free_memory(const ScSlurmWishes *wishes, ScResult *result)
{
    const ScForeignCase *in = wishes->in;
    const ScComponent *component = sc_list_first(in->components);
    double least = MAX(component->node_mb, component->task_mb);
    double most = MAX(least, result->size.memory.max);
    gint64 with_room = 0;
    gboolean may_matter = FALSE;
    if (result->verdict != SC_FITS || result->size.memory.max <= 0)
        return;
    if (component->node_mb > 0)
        most = MAX(least, result->memory.host.max);
    SC_EACH (const ScSlurmNode, node, wishes->candidates) {
        if (node->state >= SC_NODE_FULL || !sc_slurm_node_passes(wishes, node, SC_SLURM_FILTERS))
            continue;
        gint64 used = memory_in_use(node);
        double unused = (double)(node->memory - used);
        with_room += !node->memory || !sc_exceeds(least, unused);
        may_matter |= used && sc_exceeds(most, unused);
    }
    if (!may_matter)
        return;
    result->placement = (ScList){0};
    if (with_room >= result->size.hosts.min || in->components.length > 1 ||
        !wishes->all_candidates) {
        sc_result_caveat(result, SC_SAY(in->arena, "other jobs are using some of the memory"));
        sc_result_not_checked(result, SC_SAY(in->arena, "the memory that other jobs are using"));
        return;
    }
    sc_result_lead_with(
        result, sc_slurm_finding(in, SC_WAITS, SC_CODE_HOSTS_BUSY, NULL,
                                 SC_SAY(in->arena,
                                        "this job needs {count:host} with {amount:memory} of free "
                                        "memory, and other jobs are using too much of it now",
                                        .count = result->size.hosts.min, .amount = least)));
    result->grant = -1;
}

/* The job cannot start without any of the nodes of --nodelist. */
static void wait_for_required(const ScSlurmWishes *wishes, ScResult *result)
{
    const ScForeignCase *in = wishes->in;
    SC_EACH (const char, name, wishes->required.names) {
        const ScSlurmNode *node =
            g_hash_table_lookup(sc_slurm_model(in->cluster)->nodes_by_name, name);
        if (!node || node->state < SC_NODE_FULL || result->verdict != SC_FITS)
            continue;
        gboolean is_full = node->state == SC_NODE_FULL;
        sc_result_lead_with(
            result, sc_slurm_finding(
                        in, SC_WAITS, is_full ? SC_CODE_HOSTS_BUSY : SC_CODE_HOSTS_CLOSED, NULL,
                        SC_SAY(in->arena, is_full ? sc_say_hosts_busy : sc_say_hosts_closed,
                               .name = name)));
        result->grant = -1;
    }
}

void sc_slurm_note_nodes(const ScForeignCase *in, ScResult *result)
{
    ScSlurmWishes wishes = sc_slurm_read_wishes(in);
    SC_EACH (const ScSlurmNode, node, wishes.candidates) {
        ScTruth truth = sc_slurm_node_passes(&wishes, node, SC_SLURM_FILTERS);
        if (truth)
            note_use(in, node, result);
        if (truth && !node->cpus)
            sc_result_caveat(result, SC_SAY(in->arena, "the size of some nodes is not known"));
        for (gsize i = 0; truth == SC_MAYBE && i < SC_SLURM_FILTERS; i++) {
            /* The evaluation has its own notes on GPUs and other resources that are not known. */
            if (i != SC_SLURM_BY_GRES && sc_slurm_filter_test(&wishes, node, i) == SC_MAYBE)
                note_unchecked(&wishes, result, sc_slurm_filter_option(&wishes, i),
                               " (\"scontrol show node\" shows that)");
        }
    }
    check_free_memory(&wishes, result);
    const ScConstraint *constraint = wishes.constraint;
    if (wishes.constraint_option &&
        (!constraint || !wishes.all_candidates || constraint->counted.length ||
         (constraint->wants_alike && result->size.hosts.min > 1)))
        note_unchecked(&wishes, result, wishes.constraint_option, "");
    const ScSlurmNodeList *lists[] = {&wishes.required, &wishes.excluded};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (lists[i]->option && !(lists[i]->is_read && wishes.all_candidates))
            note_unchecked(&wishes, result, lists[i]->option, "");
    }
    if (wishes.required.option && !wishes.only_required) {
        result->placement = (ScList){0};
        wait_for_required(&wishes, result);
    }
}
