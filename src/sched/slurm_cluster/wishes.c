#include "sched/slurm_cluster/wishes.h"

#include "base/text.h"
#include "sched/slurm_cluster/findings.h"

static ScSlurmNodeList read_list(const ScForeignCase *in, const char *name)
{
    ScSlurmNodeList list = {sc_slurm_option(in, name), .set = sc_text_table(in->arena)};
    list.is_read = list.option && !strchr(list.option->value.text, '/') &&
                   sc_slurm_expand_nodes(in->arena, list.option->value.text, &list.names);
    list.names = list.is_read ? list.names : (ScList){0};
    SC_EACH (char, node, list.names)
        g_hash_table_add(list.set, node);
    return list;
}

/* The options for GPUs take "a100:2" where --gres takes "gpu:a100:2". */
static void read_gres(ScSlurmWishes *wishes, const char *name, gboolean is_per_node)
{
    ScArena *arena = wishes->in->arena;
    const ScForeignOption *option = sc_slurm_option(wishes->in, name);
    ScList items = sc_text_split(arena, option ? option->value.text : "", ",");
    ScList gres = {0};
    SC_EACH (const char, item, items) {
        if (!g_str_equal(name, "--gres"))
            item = sc_printf(arena, "gpu:%s", item);
        else if (g_str_has_prefix(item, "gres:") || g_str_has_prefix(item, "gres/"))
            item += strlen("gres:");
        if (g_ascii_strcasecmp(item, "none") != 0)
            sc_slurm_parse_gres(arena, item, &gres);
    }
    /* With several types in a total, a node needs only one of them. */
    if (!is_per_node && gres.length > 1)
        return;
    SC_EACH (ScSlurmGres, one, gres) {
        /* The number of GPUs of any type is left to the evaluation, which explains it better. */
        if (!is_per_node || (g_str_equal(one->name, "gpu") && !*one->type))
            one->count = MIN(one->count, 1);
        if (!one->count)
            continue;
        sc_list_add(arena, &wishes->gres, one);
        wishes->gres_option = option;
    }
}

ScSlurmWishes sc_slurm_read_wishes(const ScForeignCase *in)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    gboolean is_known = partition && partition->all_nodes;
    ScSlurmWishes wishes = {in, is_known ? partition->nodes : model->nodes,
                            is_known || model->all_nodes, .required.set = sc_text_table(in->arena),
                            .excluded.set = sc_text_table(in->arena)};
    /* Each component of a heterogeneous job has its own options. */
    if (in->job->components.length != 1 || !model->nodes.length)
        return wishes;
    const ScComponent *component = sc_list_first(in->components);
    wishes.required = read_list(in, "--nodelist");
    wishes.excluded = read_list(in, "--exclude");
    wishes.only_required = g_hash_table_size(wishes.required.set) >= component->nodes.max;
    wishes.constraint_option = sc_slurm_option(in, "--constraint");
    if (wishes.constraint_option)
        wishes.constraint =
            sc_slurm_parse_constraint(in->arena, wishes.constraint_option->value.text);
    read_gres(&wishes, "--gres", TRUE);
    read_gres(&wishes, "--gpus-per-node", TRUE);
    read_gres(&wishes, "--gpus-per-task", TRUE);
    read_gres(&wishes, "--gpus", component->nodes.max == 1);
    ScAmount disk = {0};
    wishes.disk_option = sc_slurm_option(in, "--tmp");
    if (wishes.disk_option && sc_amount_parse(wishes.disk_option->value.text, &disk))
        wishes.disk_mb = sc_amount_mb(disk, SC_MB);
    return wishes;
}

ScTruth sc_slurm_has_features(const ScFeatureTerm *term, const ScSlurmNode *node)
{
    return sc_slurm_meets(term, node->features, node->all_features ? SC_NO : SC_MAYBE);
}

static ScTruth meets_constraint(const ScSlurmWishes *wishes, const ScSlurmNode *node)
{
    return wishes->constraint ? sc_slurm_has_features(&wishes->constraint->whole, node) : SC_YES;
}

ScTruth sc_slurm_has_gres(const ScSlurmNode *node, const ScSlurmGres *one, gint64 count)
{
    if (sc_slurm_gres_count(node->gres, one->name, *one->type ? one->type : NULL) >= count)
        return SC_YES;
    return node->all_gres ? SC_NO : SC_MAYBE;
}

static ScTruth has_gres(const ScSlurmWishes *wishes, const ScSlurmNode *node)
{
    ScTruth has = SC_YES;
    SC_EACH (const ScSlurmGres, one, wishes->gres)
        has = MIN(has, sc_slurm_has_gres(node, one, one->count));
    return has;
}

static ScTruth has_disk(const ScSlurmWishes *wishes, const ScSlurmNode *node)
{
    const ScField *field = wishes->disk_mb > 0 ? sc_slurm_field(node->records, "TmpDisk") : NULL;
    gint64 mb = 0;
    if (field && sc_count_parse(field->value, &mb))
        return (double)mb >= wishes->disk_mb ? SC_YES : SC_NO;
    return wishes->disk_mb > 0 ? SC_MAYBE : SC_YES;
}

static ScTruth is_not_excluded(const ScSlurmWishes *wishes, const ScSlurmNode *node)
{
    return g_hash_table_contains(wishes->excluded.set, node->name) ? SC_NO : SC_YES;
}

static ScTruth is_named(const ScSlurmWishes *wishes, const ScSlurmNode *node)
{
    return !wishes->only_required || g_hash_table_contains(wishes->required.set, node->name)
               ? SC_YES
               : SC_NO;
}

static const struct {
    ScTruth (*test)(const ScSlurmWishes *wishes, const ScSlurmNode *node);
    gsize option; /* where the ScSlurmWishes have the option */
} filters[SC_SLURM_FILTERS] = {
    [SC_SLURM_BY_NAME] = {is_named, offsetof(ScSlurmWishes, required.option)},
    [SC_SLURM_BY_EXCLUSION] = {is_not_excluded, offsetof(ScSlurmWishes, excluded.option)},
    [SC_SLURM_BY_FEATURES] = {meets_constraint, offsetof(ScSlurmWishes, constraint_option)},
    [SC_SLURM_BY_GRES] = {has_gres, offsetof(ScSlurmWishes, gres_option)},
    [SC_SLURM_BY_DISK] = {has_disk, offsetof(ScSlurmWishes, disk_option)},
};

ScTruth sc_slurm_filter_test(const ScSlurmWishes *wishes, const ScSlurmNode *node, gsize filter)
{
    return filters[filter].test(wishes, node);
}

const ScForeignOption *sc_slurm_filter_option(const ScSlurmWishes *wishes, gsize filter)
{
    return G_STRUCT_MEMBER(const ScForeignOption *, wishes, filters[filter].option);
}

const char *sc_slurm_wish_text(const ScSlurmWishes *wishes, const ScForeignOption *option)
{
    return sc_foreign_text(wishes->in->arena, wishes->in->job->scheduler, option->value.option,
                           option->value.text);
}

ScTruth sc_slurm_node_passes(const ScSlurmWishes *wishes, const ScSlurmNode *node, gsize count)
{
    ScTruth truth = SC_YES;
    for (gsize i = 0; i < count && truth; i++)
        truth = MIN(truth, filters[i].test(wishes, node));
    return truth;
}
