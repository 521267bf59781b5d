/* Builds the host groups and compute units of lsb.hosts. */
#include "cluster/build/steps.h"

enum { DEEPEST_GROUP = 64 };

typedef struct {
    ScEntry entry;
    const char *name;
    const ScField *members;
    gboolean started;
} Group;

/* Finds the hosts of `group`. Groups among its members are done first, wherever they are defined.
 */
static void define(GHashTable *groups, Group *group, int depth)
{
    ScBuilder *builder = group->entry.builder;
    GHashTable *defined = builder->state->host_groups;
    if (g_hash_table_contains(defined, group->name))
        return;
    if (group->started || depth > DEEPEST_GROUP) {
        sc_entry_error(
            &group->entry, NULL,
            "host group %s holds itself as a member, or its groups are nested too deeply",
            group->name);
        ScHostSet *unknown = sc_host_set_new(builder->arena, builder->state->host_count);
        sc_host_set_fill(unknown, SC_MAYBE);
        g_hash_table_insert(defined, (char *)group->name, unknown);
        return;
    }
    group->started = TRUE;
    ScList words = sc_field_words(builder, group->members);
    SC_EACH (const char, word, words) {
        const char *name = word + (*word == '~');
        g_autofree char *unmarked =
            strchr(name, '/') ? g_strchomp(g_strdelimit(g_strdup(name), "/", ' ')) : NULL;
        Group *inner = g_hash_table_lookup(groups, unmarked ? unmarked : name);
        if (inner)
            define(groups, inner, depth + 1);
    }
    g_hash_table_insert(defined, (char *)group->name,
                        (void *)sc_entry_new_host_set(&group->entry, group->members, words));
}

static void collect_groups(ScBuilder *builder, ScRecordKind kind, GHashTable *groups,
                           ScList *in_order)
{
    gboolean is_unit = kind == SC_REC_COMPUTE_UNIT;
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list) {
        Group group = {.entry = {builder, kind, record, NULL}};
        group.name = sc_entry_required(&group.entry, is_unit ? "NAME" : "GROUP_NAME");
        group.members = sc_entry_field(&group.entry, is_unit ? "MEMBER" : "GROUP_MEMBER");
        const Group *earlier = group.name ? g_hash_table_lookup(groups, group.name) : NULL;
        if (earlier)
            sc_entry_redefines(&group.entry, earlier->entry.record,
                               is_unit ? "compute unit" : "host group", group.name);
        if (group.name && !earlier) {
            sc_list_add(builder->arena, in_order, SC_COPY(builder->arena, Group, &group));
            g_hash_table_insert(groups, (char *)group.name, sc_list_last(*in_order));
        }
    }
}

static guint unit_type_index(ScBuilder *builder, const char *type)
{
    ScList *types = &builder->state->compute_unit_types;
    sc_list_add_once(builder->arena, types, type);
    guint index = 0;
    while (strcmp(types->items[index], type) != 0)
        index++;
    return index;
}

static void read_unit_types(ScBuilder *builder)
{
    const char *text = sc_settings_value(&builder->state->settings, "COMPUTE_UNIT_TYPES");
    ScList types = sc_text_split(builder->arena, text ? text : "", SC_BLANKS);
    SC_EACH (char, type, types) {
        gboolean is_default = strchr(type, '!') != NULL;
        guint index = unit_type_index(builder, g_strstrip(g_strdelimit(type, "!", ' ')));
        if (is_default)
            builder->state->default_compute_unit_type = index;
    }
}

/* Links each host of a compute unit to it, through the smaller units that the host is in. Those
 * must have been linked before. `number` counts from 1. */
static void link_unit(ScBuilder *builder, guint number)
{
    ScClusterState *state = builder->state;
    const ScComputeUnit *unit = state->compute_units.items[number - 1];
    const ScHostSet *hosts = g_hash_table_lookup(state->host_groups, unit->name);
    guint end = state->host_count;
    if (hosts)
        end = MIN(end, (hosts->words - hosts->empty_last) * SC_WORD_BITS);
    for (guint host = hosts ? hosts->empty_first * SC_WORD_BITS : 0; host < end; host++) {
        ScTruth truth = sc_host_set_has(hosts, host);
        state->compute_units_unknown |= truth == SC_MAYBE;
        if (truth != SC_YES)
            continue;
        guint *link = &builder->specs[host].compute_unit;
        while (*link && ((ScComputeUnit *)state->compute_units.items[*link - 1])->type < unit->type)
            link = &((ScComputeUnit *)state->compute_units.items[*link - 1])->parent;
        /* If a host is in two units of one type, it is not known which one LSF takes. */
        state->compute_units_unknown |= *link && *link != number;
        *link = *link ? *link : number;
    }
}

static void build_units(ScBuilder *builder, ScList groups)
{
    ScClusterState *state = builder->state;
    read_unit_types(builder);
    state->compute_units_unknown = state->from_hosts_option || !state->hosts_listed ||
                                   state->coverage[SC_REC_COMPUTE_UNIT] < SC_COVERS_ALL;
    SC_EACH (Group, group, groups) {
        const char *type = group->entry.kind == SC_REC_COMPUTE_UNIT
                               ? sc_entry_required(&group->entry, "TYPE")
                               : NULL;
        if (!type)
            continue;
        SC_ADD(builder->arena, &state->compute_units, ScComputeUnit, group->name,
               unit_type_index(builder, type), 0);
    }
    for (guint type = 0; type < state->compute_unit_types.length; type++) {
        for (guint i = 0; i < state->compute_units.length; i++) {
            if (((const ScComputeUnit *)state->compute_units.items[i])->type == type)
                link_unit(builder, i + 1);
        }
    }
}

void sc_build_host_groups(ScBuilder *builder)
{
    builder->state->host_groups = sc_text_table(builder->arena);
    builder->sets_by_text = sc_text_table(builder->arena);
    const ScList *list = builder->records->by_kind;
    builder->state->host_groups_known =
        builder->state->coverage[SC_REC_HOST_GROUP] == SC_COVERS_ALL &&
        (list[SC_REC_HOST_GROUP].length || list[SC_REC_HOST_PARTITION].length ||
         list[SC_REC_BATCH_HOST].length);
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    ScList in_order = {0};
    collect_groups(builder, SC_REC_HOST_GROUP, groups, &in_order);
    collect_groups(builder, SC_REC_COMPUTE_UNIT, groups, &in_order);
    SC_EACH (Group, group, in_order)
        define(groups, group, 0);
    build_units(builder, in_order);
}
