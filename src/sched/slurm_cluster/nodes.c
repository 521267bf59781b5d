#include "sched/slurm_cluster/nodes.h"

#include "base/text.h"
#include "sched/slurm_cluster/findings.h"
#include "sched/slurm_cluster/wishes.h"
#include "sched/slurm_count/counting.h"

#include <math.h>

/* The types of GPU and the other generic resources need no caveat if the nodes show them all. */
static void drop_checked_gres(ScForeignCase *in, const ScSlurmWishes *wishes)
{
    ScForeign *job = SC_COPY(in->arena, ScForeign, in->job);
    const ScComponent *component = sc_list_first(in->components);
    gboolean has_one_type = TRUE;
    SC_EACH (const ScSlurmNode, node, wishes->candidates) {
        if (!node->all_gres)
            return;
        SC_EACH (const ScSlurmGres, one, wishes->gres) {
            gint64 of_type = sc_slurm_gres_count(node->gres, one->name, one->type);
            has_one_type &= !of_type || of_type == sc_slurm_gres_count(node->gres, "gpu", NULL);
        }
    }
    if (component->gpus.method == SC_PER_HOST || has_one_type)
        job->typed_gpus = NULL;
    if (!sc_slurm_option(in, "--licenses"))
        job->other_resources = (ScList){0};
    in->job = job;
}

void sc_slurm_choose_nodes(ScForeignCase *in)
{
    ScSlurmWishes wishes = sc_slurm_read_wishes(in);
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    const ScClusterState *state = sc_cluster_state_at(in->cluster, 0);
    gboolean has_wishes = in->job->components.length > 1;
    for (gsize i = 0; i < SC_SLURM_FILTERS; i++)
        has_wishes |= sc_slurm_filter_option(&wishes, i) != NULL;
    if (!has_wishes || !model->nodes.length)
        return;
    ScHostSet *allowed = sc_host_set_new(in->arena, state->host_count);
    SC_EACH (const ScSlurmNode, node, model->nodes) {
        guint host = sc_state_host(state, node->name);
        if (host != SC_UNLISTED && sc_slurm_node_passes(&wishes, node, SC_SLURM_FILTERS))
            sc_host_set_add(allowed, host, SC_YES);
    }
    allowed->unlisted = SC_YES;
    in->context.allowed_hosts = allowed;
    if (wishes.gres.length && wishes.all_candidates)
        drop_checked_gres(in, &wishes);
}

static ScReason *check_node_names(const ScSlurmWishes *wishes, const ScSlurmNodeList *list)
{
    const ScSlurmCluster *model = sc_slurm_model(wishes->in->cluster);
    SC_EACH (const char, name, list->names) {
        if (g_hash_table_contains(model->nodes_by_name, name))
            continue;
        ScList known = {0};
        SC_EACH (const ScSlurmNode, node, model->nodes)
            sc_list_add(wishes->in->arena, &known, node->name);
        return sc_slurm_unknown_name(wishes->in, SC_CODE_UNKNOWN_HOST, "node", list->option, name,
                                     known);
    }
    return NULL;
}

static ScReason *check_features(const ScForeignCase *in, const char *name)
{
    const ScForeignOption *option = sc_slurm_option(in, name);
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    if (!option || in->job->components.length != 1 || !model->nodes.length)
        return NULL;
    const ScConstraint *constraint = sc_slurm_parse_constraint(in->arena, option->value.text);
    if (!constraint) {
        ScReason *reason =
            sc_reason_new(in->arena, SC_REJECTED, SC_CODE_SYNTAX,
                          SC_SAY(in->arena,
                                 "{name} takes features that are joined by & or |, with a "
                                 "closing sign for each ( and [",
                                 .name = name));
        reason->location = sc_location_whole(&option->value);
        sc_reason_uses(reason, SC_RULE_DOUBTFUL_SYNTAX);
        return reason;
    }
    SC_EACH (const char, feature, constraint->features) {
        if (model->all_features && !sc_list_has_string(model->features, feature))
            return sc_slurm_unknown_name(in, SC_CODE_UNKNOWN_RESOURCE, "feature", option, feature,
                                         model->features);
    }
    return NULL;
}

static ScReason *check_gres_names(const ScSlurmWishes *wishes)
{
    const ScForeignCase *in = wishes->in;
    SC_EACH (const ScSlurmGres, one, wishes->gres) {
        ScSlurmGres any_type = {one->name, "", 1};
        ScTruth has_name = SC_NO;
        ScTruth has_type = SC_NO;
        ScList types = {0};
        SC_EACH (const ScSlurmNode, node, sc_slurm_model(in->cluster)->nodes) {
            has_name = MAX(has_name, sc_slurm_has_gres(node, &any_type, 1));
            has_type = MAX(has_type, sc_slurm_has_gres(node, one, 1));
            SC_EACH (const ScSlurmGres, own, node->gres) {
                if (*own->type && g_str_equal(own->name, one->name))
                    sc_list_add_once(in->arena, &types, own->type);
            }
        }
        if (!has_name)
            return sc_slurm_unknown_name(in, SC_CODE_UNKNOWN_RESOURCE, "generic resource",
                                         wishes->gres_option, one->name, (ScList){0});
        if (!has_type)
            return sc_slurm_unknown_name(
                in, SC_CODE_UNKNOWN_RESOURCE,
                sc_printf(in->arena, "%s of type",
                          g_str_equal(one->name, "gpu") ? "GPU" : one->name),
                wishes->gres_option, one->type, types);
    }
    return NULL;
}

ScReason *sc_slurm_check_names(const ScForeignCase *in)
{
    ScSlurmWishes wishes = sc_slurm_read_wishes(in);
    SC_EACH (const char, name, wishes.required.names) {
        if (g_hash_table_contains(wishes.excluded.set, name))
            return sc_reason_new(
                in->arena, SC_REJECTED, SC_CODE_CONFLICTING_OPTIONS,
                SC_SAY(in->arena, "--nodelist and --exclude both name {name}", .name = name));
    }
    if (!sc_slurm_model(in->cluster)->all_nodes)
        return NULL;
    ScReason *reason = check_node_names(&wishes, &wishes.required);
    reason = reason ? reason : check_node_names(&wishes, &wishes.excluded);
    reason = reason ? reason : check_features(in, "--constraint");
    reason = reason ? reason : check_features(in, "--prefer");
    return reason ? reason : check_gres_names(&wishes);
}

ScReason *sc_slurm_check_membership(const ScForeignCase *in)
{
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    ScSlurmNodeList outside = sc_slurm_read_wishes(in).required;
    if (!partition || !partition->all_nodes)
        return NULL;
    SC_EACH (const ScSlurmNode, node, partition->nodes)
        g_hash_table_remove(outside.set, node->name);
    SC_EACH (const char, name, outside.names) {
        if (g_hash_table_contains(outside.set, name))
            return sc_slurm_finding(
                in, SC_REJECTED, SC_CODE_QUEUE_HOSTS, sc_slurm_field(partition->records, "Nodes"),
                SC_SAY(in->arena, "--nodelist names {name}, which is not in partition {queue}",
                       .name = name, .queue = partition->name));
    }
    return NULL;
}

static const ScStatement *in_partition(const ScForeignCase *in)
{
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    return partition ? SC_SAY(in->arena, " of partition {queue}", .queue = partition->name) : NULL;
}

static ScReason *check_required(const ScSlurmWishes *wishes, const ScSlurmNode *node)
{
    const ScForeignCase *in = wishes->in;
    for (gsize i = 0; i < SC_SLURM_FILTERS; i++) {
        if (!sc_slurm_filter_test(wishes, node, i))
            return sc_slurm_finding(
                in, SC_REJECTED, SC_CODE_NO_HOST, NULL,
                SC_SAY(in->arena, "--nodelist names {name}, which does not meet {text}",
                       .name = node->name,
                       .text = sc_slurm_wish_text(wishes, sc_slurm_filter_option(wishes, i))));
    }
    /* The evaluation itself checks the nodes if they are the only ones that the job may use. */
    ScFigures lack = sc_slurm_lack_on(in, node);
    if (wishes->only_required || !lack.counted)
        return NULL;
    return sc_slurm_finding(
        in, SC_REJECTED, lack.counted == SC_SLOTS ? SC_CODE_HOST_SLOTS : SC_CODE_HOST_RESOURCE,
        NULL,
        SC_SAY(in->arena, "this job needs {need:full} on {name}, which has {have}",
               .name = node->name, .figures = lack));
}

static ScReason *check_counted(const ScSlurmWishes *wishes, const ScFeatureTerm *term)
{
    ScFigures nodes = {SC_HOSTS, .need = (double)term->nodes, .used = NAN};
    SC_EACH (const ScSlurmNode, node, wishes->candidates)
        nodes.have += sc_slurm_has_features(term, node) &&
                      sc_slurm_node_passes(wishes, node, SC_SLURM_FILTERS);
    if (nodes.have >= nodes.need)
        return NULL;
    return sc_slurm_finding(wishes->in, SC_REJECTED, SC_CODE_TOO_FEW_HOSTS, NULL,
                            SC_SAY(wishes->in->arena,
                                   "--constraint asks for {need:full} with {text}, but the job can "
                                   "use only {have}",
                                   .text = term->feature ? term->feature : "a group of features",
                                   .figures = nodes));
}

/* With [a|b], the nodes of one of the features must be enough. */
static ScReason *check_alike(const ScSlurmWishes *wishes)
{
    const ScForeignCase *in = wishes->in;
    const ScComponent *component = sc_list_first(in->job->components);
    const ScFeatureTerm *group = sc_list_first(wishes->constraint->whole.terms);
    const char *text = wishes->constraint_option->value.text;
    if (!wishes->constraint->wants_alike || wishes->constraint->whole.terms.length != 1 ||
        *text != '[' || strpbrk(text, "&,*"))
        return NULL;
    SC_EACH (const ScFeatureTerm, term, group->terms) {
        gint64 nodes = 0;
        gint64 cpus = 0;
        SC_EACH (const ScSlurmNode, node, wishes->candidates) {
            if (!sc_slurm_has_features(term, node) ||
                !sc_slurm_node_passes(wishes, node, SC_SLURM_FILTERS))
                continue;
            nodes++;
            cpus = sc_add(cpus, node->cpus ? node->cpus : SC_OPEN);
        }
        if (nodes >= component->nodes.min &&
            cpus >= sc_multiply(component->tasks.min, component->units))
            return NULL;
    }
    return sc_slurm_finding(in, SC_REJECTED, SC_CODE_TOO_FEW_HOSTS, NULL,
                            SC_SAY(in->arena,
                                   "with {text}, all nodes of the job must have the same one of "
                                   "these features, but none has enough nodes",
                                   .text = sc_slurm_wish_text(wishes, wishes->constraint_option)));
}

static ScReason *check_any_left(const ScSlurmWishes *wishes)
{
    ScList options = {0};
    guint before = wishes->candidates.length;
    for (gsize i = 0; before && i < SC_SLURM_FILTERS; i++) {
        guint left = 0;
        if (!sc_slurm_filter_option(wishes, i))
            continue;
        SC_EACH (const ScSlurmNode, node, wishes->candidates)
            left += sc_slurm_node_passes(wishes, node, i + 1) != SC_NO;
        if (left < before)
            sc_list_add(wishes->in->arena, &options,
                        sc_slurm_wish_text(wishes, sc_slurm_filter_option(wishes, i)));
        before = left;
    }
    if (before || !options.length)
        return NULL;
    return sc_slurm_finding(wishes->in, SC_REJECTED, SC_CODE_NO_HOST, NULL,
                            SC_SAY(wishes->in->arena, "no node{part} meets {names}",
                                   .part = in_partition(wishes->in), .names = options));
}

ScReason *sc_slurm_check_choice(const ScForeignCase *in)
{
    ScSlurmWishes wishes = sc_slurm_read_wishes(in);
    ScReason *reason = NULL;
    SC_EACH (const char, name, wishes.required.names) {
        const ScSlurmNode *node =
            g_hash_table_lookup(sc_slurm_model(in->cluster)->nodes_by_name, name);
        reason = reason || !node ? reason : check_required(&wishes, node);
    }
    if (!wishes.all_candidates)
        return reason;
    reason = reason ? reason : check_any_left(&wishes);
    reason = reason || !wishes.constraint ? reason : check_alike(&wishes);
    /* With "|", one count that is met may be enough. */
    if (!wishes.constraint || strchr(wishes.constraint_option->value.text, '|'))
        return reason;
    SC_EACH (const ScFeatureTerm, term, wishes.constraint->counted)
        reason = reason ? reason : check_counted(&wishes, term);
    return reason;
}
