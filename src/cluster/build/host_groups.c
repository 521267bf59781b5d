/* Host groups, compute units, and the lists of hosts in other entries. */
#include "cluster/build/builder.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/host_list.h"

#include <string.h>

enum { DEEPEST_GROUP = 64 };

typedef struct {
    ScEntry entry;
    const char *name;
    const ScField *members;
    gboolean started;
} Group;

/* LSF passes over such a name. In a group it is most often a host that was retired, which changes
 * nothing; in a queue or a limit it may as well be a group whose definition was not seen. */
static void report_unknown(const ScEntry *entry, const ScField *field, const char *name)
{
    ScClusterState *state = entry->builder->state;
    if (!state->hosts_listed || !state->groups_known || strchr(name, '['))
        return;
    gboolean in_group = entry->kind == SC_REC_HOST_GROUP || entry->kind == SC_REC_COMPUTE_UNIT;
    ScReadError read_error = {in_group ? 0 : SC_KIND(entry->kind), entry->subject, field->file,
                              field->line, NULL};
    sc_read_error_add(entry->builder->arena, &state->read_errors, read_error,
                      "%s is no host or host group", sc_text_quote(entry->builder->arena, name));
}

static ScHostSet *read_list(const ScEntry *entry, const ScField *field)
{
    ScBuilder *builder = entry->builder;
    ScList words = sc_field_words(builder, field);
    ScHostSet *set = sc_host_set_new(builder->arena, builder->state->host_count);
    ScHostSet *excluded = NULL;
    gboolean includes = FALSE;
    SC_EACH (const char, word, words) {
        if (!sc_entry_may_expand(entry, word))
            break;
        if (*word == '~' && !excluded)
            excluded = sc_host_set_new(builder->arena, builder->state->host_count);
        includes |= *word != '~';
        gboolean known = TRUE;
        ScPatternStatus status = sc_host_list_add(builder->state, *word == '~' ? excluded : set,
                                                  word + (*word == '~'), &known);
        if (!known && status == SC_PATTERN_OK)
            report_unknown(entry, field, word + (*word == '~'));
        if (status == SC_PATTERN_MALFORMED)
            sc_entry_error(entry, field, "%s is not a pattern such as n[01-16]",
                           sc_text_quote(builder->arena, word));
        else if (status == SC_PATTERN_TOO_LARGE)
            sc_fail(&builder->error, SC_FAILURE_LIMIT,
                    "%s: the pattern %s is past slotcalc's limit of a million names",
                    sc_field_location(builder, field), sc_text_quote(builder->arena, word));
    }
    if (excluded && !includes)
        sc_host_set_fill(set, SC_YES);
    if (excluded)
        sc_host_set_remove(set, excluded);
    return set;
}

const ScHostSet *sc_entry_hosts(const ScEntry *entry, const ScField *field)
{
    ScBuilder *builder = entry->builder;
    if (!sc_field_is_set(field) || g_ascii_strcasecmp(field->value, "all") == 0)
        return NULL;
    ScHostSet *set = g_hash_table_lookup(builder->sets, field->value);
    if (!set) {
        guint read_errors = builder->state->read_errors.length;
        set = read_list(entry, field);
        /* A list with a fault is read again for each entry, so that each gets the blame. */
        if (builder->state->read_errors.length == read_errors)
            g_hash_table_insert(builder->sets, (char *)field->value, set);
        sc_list_add(builder->arena, &builder->telling_sets, set);
    }
    return set;
}

/* Defines the groups that `group` names first, wherever they stand in the file. */
static void define(GHashTable *groups, Group *group, int depth)
{
    ScBuilder *builder = group->entry.builder;
    GHashTable *defined = builder->state->host_groups;
    if (g_hash_table_contains(defined, group->name))
        return;
    if (group->started || depth > DEEPEST_GROUP) {
        sc_entry_error(&group->entry, NULL, "host group %s holds itself, or is nested too deep",
                       group->name);
        ScHostSet *unknown = sc_host_set_new(builder->arena, builder->state->host_count);
        sc_host_set_fill(unknown, SC_MAYBE);
        g_hash_table_insert(defined, (char *)group->name, unknown);
        return;
    }
    group->started = TRUE;
    ScList words = sc_field_words(builder, group->members);
    SC_EACH (char, word, words) {
        Group *inner =
            g_hash_table_lookup(groups, g_strchomp(g_strdelimit(word + (*word == '~'), "/", ' ')));
        if (inner)
            define(groups, inner, depth + 1);
    }
    g_hash_table_insert(defined, (char *)group->name, read_list(&group->entry, group->members));
}

static void gather(ScBuilder *builder, ScRecordKind kind, GHashTable *groups, ScList *in_order)
{
    gboolean is_unit = kind == SC_REC_COMPUTE_UNIT;
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list) {
        Group group = {.entry = {builder, kind, record, NULL}};
        group.name = sc_entry_name(&group.entry, is_unit ? "NAME" : "GROUP_NAME");
        group.members = sc_entry_field(&group.entry, is_unit ? "MEMBER" : "GROUP_MEMBER");
        const Group *earlier = group.name ? g_hash_table_lookup(groups, group.name) : NULL;
        if (earlier && earlier->entry.record->rank == SC_RANK_CONFIG &&
            record->rank == SC_RANK_CONFIG)
            sc_entry_error(&group.entry, NULL, "%s is defined twice; the first is taken",
                           group.name);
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

/* Units are placed finest first, so each host's chain of units grows upwards. */
static void place_unit(ScBuilder *builder, guint number)
{
    ScClusterState *state = builder->state;
    const ScComputeUnit *unit = state->compute_units.items[number - 1];
    const ScHostSet *hosts = g_hash_table_lookup(state->host_groups, unit->name);
    for (guint host = 0; host < state->host_count; host++) {
        ScTruth truth = sc_host_set_has(hosts, host);
        state->compute_units_unknown |= truth == SC_MAYBE;
        if (truth != SC_YES)
            continue;
        guint *link = &builder->specs[host].compute_unit;
        while (*link && ((ScComputeUnit *)state->compute_units.items[*link - 1])->type < unit->type)
            link = &((ScComputeUnit *)state->compute_units.items[*link - 1])->parent;
        *link = *link ? *link : number;
    }
}

static void build_units(ScBuilder *builder, ScList groups)
{
    ScClusterState *state = builder->state;
    read_unit_types(builder);
    state->compute_units_unknown = state->made_up || !state->hosts_listed ||
                                   state->coverage[SC_REC_COMPUTE_UNIT] < SC_COVERS_ALL;
    SC_EACH (Group, group, groups) {
        const char *type =
            group->entry.kind == SC_REC_COMPUTE_UNIT ? sc_entry_name(&group->entry, "TYPE") : NULL;
        if (!type)
            continue;
        ScComputeUnit unit = {group->name, unit_type_index(builder, type), 0};
        sc_list_add(builder->arena, &state->compute_units,
                    SC_COPY(builder->arena, ScComputeUnit, &unit));
    }
    for (guint type = 0; type < state->compute_unit_types.length; type++) {
        for (guint i = 0; i < state->compute_units.length; i++) {
            if (((const ScComputeUnit *)state->compute_units.items[i])->type == type)
                place_unit(builder, i + 1);
        }
    }
}

void sc_build_host_groups(ScBuilder *builder)
{
    builder->state->host_groups = sc_builder_table(builder);
    builder->sets = sc_builder_table(builder);
    const ScList *list = builder->records->by_kind;
    builder->state->groups_known =
        builder->state->coverage[SC_REC_HOST_GROUP] == SC_COVERS_ALL &&
        (list[SC_REC_HOST_GROUP].length || list[SC_REC_BATCH_HOST].length);
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    ScList in_order = {0};
    gather(builder, SC_REC_HOST_GROUP, groups, &in_order);
    gather(builder, SC_REC_COMPUTE_UNIT, groups, &in_order);
    SC_EACH (Group, group, in_order)
        define(groups, group, 0);
    build_units(builder, in_order);
}
