#include "sched/slurm_cluster/nodes.h"

#include "base/text.h"
#include "sched/slurm_cluster/features.h"
#include "sched/slurm_cluster/findings.h"
#include "sched/slurm_count/counting.h"

#include <math.h>

/* A list of nodes in an option. */
typedef struct {
    const ScForeignOption *option; /* NULL if it is not given */
    gboolean is_read;              /* it is neither malformed nor the name of a file */
    ScList names;
    GHashTable *set;
} NodeList;

/* What the job asks of its nodes, apart from CPUs and memory. */
typedef struct {
    const ScForeignCase *in;
    ScList candidates; /* ScSlurmNode: those of its partition, or else all */
    gboolean all_candidates;
    NodeList required, excluded;
    gboolean only_required;
    const ScForeignOption *constraint_option, *gres_option, *disk_option;
    const ScConstraint *constraint;
    ScList gres; /* ScSlurmGres: the least that each node must have; a `type` may be "" for any */
    double disk_mb;
} Wishes;

static NodeList read_list(const ScForeignCase *in, const char *name)
{
    NodeList list = {sc_slurm_option(in, name), .set = sc_text_table(in->arena)};
    list.is_read = list.option && !strchr(list.option->value.text, '/') &&
                   sc_slurm_expand_nodes(in->arena, list.option->value.text, &list.names);
    list.names = list.is_read ? list.names : (ScList){0};
    SC_EACH (char, node, list.names)
        g_hash_table_add(list.set, node);
    return list;
}

/* The options for GPUs take "a100:2" where --gres takes "gpu:a100:2". */
static void read_gres(Wishes *wishes, const char *name, gboolean is_per_node)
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

static Wishes read_wishes(const ScForeignCase *in)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    gboolean is_known = partition && partition->all_nodes;
    Wishes wishes = {in, is_known ? partition->nodes : model->nodes, is_known || model->all_nodes,
                     .required.set = sc_text_table(in->arena),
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

static ScTruth has_features(const ScFeatureTerm *term, const ScSlurmNode *node)
{
    return sc_slurm_meets(term, node->features, node->all_features ? SC_NO : SC_MAYBE);
}

static ScTruth meets_constraint(const Wishes *wishes, const ScSlurmNode *node)
{
    return wishes->constraint ? has_features(&wishes->constraint->whole, node) : SC_YES;
}

static ScTruth has_one_gres(const ScSlurmNode *node, const ScSlurmGres *one, gint64 count)
{
    if (sc_slurm_gres_count(node->gres, one->name, *one->type ? one->type : NULL) >= count)
        return SC_YES;
    return node->all_gres ? SC_NO : SC_MAYBE;
}

static ScTruth has_gres(const Wishes *wishes, const ScSlurmNode *node)
{
    ScTruth has = SC_YES;
    SC_EACH (const ScSlurmGres, one, wishes->gres)
        has = MIN(has, has_one_gres(node, one, one->count));
    return has;
}

static ScTruth has_disk(const Wishes *wishes, const ScSlurmNode *node)
{
    const ScField *field = wishes->disk_mb > 0 ? sc_slurm_field(node->records, "TmpDisk") : NULL;
    gint64 mb = 0;
    if (field && sc_count_parse(field->value, &mb))
        return (double)mb >= wishes->disk_mb ? SC_YES : SC_NO;
    return wishes->disk_mb > 0 ? SC_MAYBE : SC_YES;
}

static ScTruth is_not_excluded(const Wishes *wishes, const ScSlurmNode *node)
{
    return g_hash_table_contains(wishes->excluded.set, node->name) ? SC_NO : SC_YES;
}

static ScTruth is_named(const Wishes *wishes, const ScSlurmNode *node)
{
    return !wishes->only_required || g_hash_table_contains(wishes->required.set, node->name)
               ? SC_YES
               : SC_NO;
}

static const struct {
    ScTruth (*test)(const Wishes *wishes, const ScSlurmNode *node);
    gsize option; /* where the Wishes have the option */
} filters[] = {
    {is_named, offsetof(Wishes, required.option)},
    {is_not_excluded, offsetof(Wishes, excluded.option)},
    {meets_constraint, offsetof(Wishes, constraint_option)},
    {has_gres, offsetof(Wishes, gres_option)},
    {has_disk, offsetof(Wishes, disk_option)},
};

static const ScForeignOption *option_of(const Wishes *wishes, gsize filter)
{
    return G_STRUCT_MEMBER(const ScForeignOption *, wishes, filters[filter].option);
}

static const char *option_text(const Wishes *wishes, const ScForeignOption *option)
{
    return sc_foreign_text(wishes->in->arena, wishes->in->job->scheduler, option->value.option,
                           option->value.text);
}

/* Whether the node passes the first `count` filters. */
static ScTruth passes(const Wishes *wishes, const ScSlurmNode *node, gsize count)
{
    ScTruth truth = SC_YES;
    for (gsize i = 0; i < count && truth; i++)
        truth = MIN(truth, filters[i].test(wishes, node));
    return truth;
}

/* The types of GPU and the other generic resources need no caveat if the nodes show them all. */
static void drop_checked_gres(ScForeignCase *in, const Wishes *wishes)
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
    Wishes wishes = read_wishes(in);
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    const ScClusterState *state = sc_cluster_state_at(in->cluster, 0);
    gboolean has_wishes = in->job->components.length > 1;
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++)
        has_wishes |= option_of(&wishes, i) != NULL;
    if (!has_wishes || !model->nodes.length)
        return;
    ScHostSet *allowed = sc_host_set_new(in->arena, state->host_count);
    SC_EACH (const ScSlurmNode, node, model->nodes) {
        guint host = sc_state_host(state, node->name);
        if (host != SC_UNLISTED && passes(&wishes, node, G_N_ELEMENTS(filters)))
            sc_host_set_add(allowed, host, SC_YES);
    }
    allowed->unlisted = SC_YES;
    in->context.allowed_hosts = allowed;
    if (wishes.gres.length && wishes.all_candidates)
        drop_checked_gres(in, &wishes);
}

static ScReason *check_node_names(const Wishes *wishes, const NodeList *list)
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

static ScReason *check_features(const Wishes *wishes)
{
    const ScForeignCase *in = wishes->in;
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    if (!wishes->constraint_option)
        return NULL;
    if (!wishes->constraint) {
        ScReason *reason = sc_reason_new(
            in->arena, SC_REJECTED, SC_CODE_SYNTAX,
            SC_SAY(in->arena, "--constraint takes features that are joined by & or |, with a "
                              "closing sign for each ( and ["));
        reason->location = sc_location_whole(&wishes->constraint_option->value);
        sc_reason_uses(reason, SC_RULE_DOUBTFUL_SYNTAX);
        return reason;
    }
    SC_EACH (const char, feature, wishes->constraint->features) {
        if (model->all_features && !sc_list_has_string(model->features, feature))
            return sc_slurm_unknown_name(in, SC_CODE_UNKNOWN_RESOURCE, "feature",
                                         wishes->constraint_option, feature, model->features);
    }
    return NULL;
}

static ScReason *check_gres_names(const Wishes *wishes)
{
    const ScForeignCase *in = wishes->in;
    SC_EACH (const ScSlurmGres, one, wishes->gres) {
        ScSlurmGres any_type = {one->name, "", 1};
        ScTruth has_name = SC_NO;
        ScTruth has_type = SC_NO;
        ScList types = {0};
        SC_EACH (const ScSlurmNode, node, sc_slurm_model(in->cluster)->nodes) {
            has_name = MAX(has_name, has_one_gres(node, &any_type, 1));
            has_type = MAX(has_type, has_one_gres(node, one, 1));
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
    Wishes wishes = read_wishes(in);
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
    reason = reason ? reason : check_features(&wishes);
    return reason ? reason : check_gres_names(&wishes);
}

ScReason *sc_slurm_check_membership(const ScForeignCase *in)
{
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    NodeList outside = read_wishes(in).required;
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

static ScReason *check_required(const Wishes *wishes, const ScSlurmNode *node)
{
    const ScForeignCase *in = wishes->in;
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++) {
        if (!filters[i].test(wishes, node))
            return sc_slurm_finding(
                in, SC_REJECTED, SC_CODE_NO_HOST, NULL,
                SC_SAY(in->arena, "--nodelist names {name}, which does not meet {text}",
                       .name = node->name, .text = option_text(wishes, option_of(wishes, i))));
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

static ScReason *check_counted(const Wishes *wishes, const ScFeatureTerm *term)
{
    ScFigures nodes = {SC_HOSTS, .need = (double)term->nodes, .used = NAN};
    SC_EACH (const ScSlurmNode, node, wishes->candidates)
        nodes.have += has_features(term, node) && passes(wishes, node, G_N_ELEMENTS(filters));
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
static ScReason *check_alike(const Wishes *wishes)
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
            if (!has_features(term, node) || !passes(wishes, node, G_N_ELEMENTS(filters)))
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
                                   .text = option_text(wishes, wishes->constraint_option)));
}

static ScReason *check_any_left(const Wishes *wishes)
{
    ScList options = {0};
    guint before = wishes->candidates.length;
    for (gsize i = 0; before && i < G_N_ELEMENTS(filters); i++) {
        guint left = 0;
        if (!option_of(wishes, i))
            continue;
        SC_EACH (const ScSlurmNode, node, wishes->candidates)
            left += passes(wishes, node, i + 1) != SC_NO;
        if (left < before)
            sc_list_add(wishes->in->arena, &options, option_text(wishes, option_of(wishes, i)));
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
    Wishes wishes = read_wishes(in);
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

static void note_unchecked(const Wishes *wishes, ScResult *result, const ScForeignOption *option,
                           const char *remedy)
{
    const char *text = option_text(wishes, option);
    sc_result_caveat(result, SC_SAY(result->arena, "{text} was not fully checked", .text = text));
    sc_result_not_checked(result, SC_SAY(result->arena, "which nodes meet {text}{other}",
                                         .text = text, .other = remedy));
    result->placement = (ScList){0};
}

/* The evaluation knows which CPUs and GPUs are in use only from numbers, and never which memory. */
static void note_use(const ScForeignCase *in, const ScSlurmNode *node, ScResult *result)
{
    const ScField *memory = sc_slurm_field(node->records, "AllocMem");
    if (memory && !g_str_equal(memory->value, "0") && result->size.memory.max > 0)
        sc_result_not_checked(result, SC_SAY(in->arena, "the memory that other jobs are using"));
    if (node->state == SC_NODE_MIXED && !sc_slurm_field(node->records, "CPUAlloc"))
        sc_result_not_checked(result, SC_SAY(in->arena, "the CPUs that other jobs are using "
                                                        "(\"scontrol show node\" shows them)"));
}

/* The job cannot start without any of the nodes of --nodelist. */
static void wait_for_required(const Wishes *wishes, ScResult *result)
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
    Wishes wishes = read_wishes(in);
    SC_EACH (const ScSlurmNode, node, wishes.candidates) {
        ScTruth truth = passes(&wishes, node, G_N_ELEMENTS(filters));
        if (truth)
            note_use(in, node, result);
        if (truth && !node->cpus)
            sc_result_caveat(result, SC_SAY(in->arena, "the size of some nodes is not known"));
        for (gsize i = 0; truth == SC_MAYBE && i < G_N_ELEMENTS(filters); i++) {
            /* The evaluation has its own notes on GPUs and other resources that are not known. */
            if (filters[i].test != has_gres && filters[i].test(&wishes, node) == SC_MAYBE)
                note_unchecked(&wishes, result, option_of(&wishes, i),
                               " (\"scontrol show node\" shows that)");
        }
    }
    const ScConstraint *constraint = wishes.constraint;
    if (wishes.constraint_option &&
        (!constraint || !wishes.all_candidates || constraint->counted.length ||
         (constraint->wants_alike && result->size.hosts.min > 1)))
        note_unchecked(&wishes, result, wishes.constraint_option, "");
    const NodeList *lists[] = {&wishes.required, &wishes.excluded};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (lists[i]->option && !(lists[i]->is_read && wishes.all_candidates))
            note_unchecked(&wishes, result, lists[i]->option, "");
    }
    if (wishes.required.option && !wishes.only_required) {
        result->placement = (ScList){0};
        wait_for_required(&wishes, result);
    }
}
