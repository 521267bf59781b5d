#include "sched/gridengine_cluster/grid.h"

#include "base/amount.h"
#include "base/error.h"
#include "base/text.h"
#include "sched/gridengine/gridengine.h"
#include "sched/gridengine/readers.h"

#define LIST_SEPARATORS ", \t"

const char sc_grid_say_all_queues[] =
    "the cluster has no other queues (\"qconf -sql\" lists them all)";

typedef struct {
    GHashTable *hosts;  /* the set of its ScGridHost, with those of the groups inside it */
    ScList in_order;    /* the same */
    const char *unread; /* a group inside it, or itself, that was not read; or NULL */
} Group;

/* A setting of a queue, such as "8,[node3=16],[@big=32]". */
typedef struct {
    ScGridValue otherwise;
    GHashTable *of_hosts; /* from ScGridHost to ScGridValue; NULL if there are no brackets */
    ScList values;        /* ScGridValue: all that are in brackets */
    ScList of_groups;     /* GroupValue */
} Setting;

typedef struct {
    const char *group;
    const ScGridValue *value;
} GroupValue;

const char *sc_grid_text(const ScRecord *record, const char *key)
{
    const ScField *field = record ? sc_record_field(record, key, 0) : NULL;
    return field && g_ascii_strcasecmp(field->value, "NONE") != 0 ? field->value : "";
}

const char *sc_grid_restriction(const ScRecord *record)
{
    static const char *const keys[] = {"user_lists", "xuser_lists", "projects", "xprojects",
                                       "calendar"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (*sc_grid_text(record, keys[i]))
            return keys[i];
    }
    return NULL;
}

static GHashTable *pointer_table(ScArena *arena)
{
    return sc_arena_own(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

/* qhost leaves out the domain that qconf shows. */
static char *host_key(const char *name)
{
    return g_ascii_strdown(name, g_hostname_is_ip_address(name) ? -1 : (gssize)strcspn(name, "."));
}

const ScGridHost *sc_grid_host(const ScGrid *grid, const char *name)
{
    g_autofree char *key = host_key(name);
    return g_hash_table_lookup(grid->host_by_name, key);
}

static ScGridHost *new_host(ScArena *arena, const char *name)
{
    return SC_MAKE(arena, ScGridHost, name, .values = sc_text_table(arena),
                   .loads = sc_text_table(arena));
}

static ScGridHost *add_host(ScArena *arena, ScGrid *grid, const char *name)
{
    ScGridHost *host = (ScGridHost *)sc_grid_host(grid, name);
    if (host) {
        host->name = strlen(name) > strlen(host->name) ? name : host->name;
        return host;
    }
    host = new_host(arena, name);
    g_hash_table_insert(grid->host_by_name, sc_arena_own(arena, host_key(name), g_free), host);
    if (!g_str_equal(name, "global"))
        sc_list_add(arena, &grid->hosts, host);
    return host;
}

/* Altair's Grid Engine may add the names of the things counted, as in "gpu=2(0 1)". */
static void read_pairs(ScArena *arena, const char *list, GHashTable *table)
{
    ScList pairs = sc_text_split(arena, list, LIST_SEPARATORS);
    SC_EACH (char, pair, pairs) {
        char *value = strchr(pair, '=');
        if (!value)
            continue;
        *value++ = '\0';
        value[strcspn(value, "(")] = '\0';
        g_hash_table_insert(table, pair, value);
    }
}

const char *sc_grid_listed_value(ScArena *arena, const char *list, const char *name)
{
    if (!strstr(list, name))
        return NULL;
    GHashTable *table = sc_text_table(arena);
    read_pairs(arena, list, table);
    return g_hash_table_lookup(table, name);
}

static void report(ScGridHost *host, const char *name, const char *value)
{
    g_hash_table_insert(host->loads, (char *)name, (char *)value);
}

/* qhost rounds the memory, so the most that its figure can mean is taken. */
static void take_loads_from_qhost(ScArena *arena, ScGridHost *host)
{
    ScInterval total = {0, 0};
    double used = 0;
    if (*sc_grid_text(host->listed, "NCPUS")) {
        report(host, "num_proc", sc_grid_text(host->listed, "NCPUS"));
        report(host, "arch", sc_grid_text(host->listed, "ARCH"));
    }
    if (!sc_listed_size(sc_grid_text(host->listed, "MAXMEM"), &total))
        return;
    report(host, "mem_total", sc_printf(arena, "%.0fM", total.max));
    if (sc_grid_engine_size(sc_grid_text(host->listed, "MEMUSE"), &used))
        report(host, "mem_free", sc_printf(arena, "%.0fM", MAX(total.min - used, 0)));
}

/* The records of a kind, without those that a newer or later one with the same name replaces. */
static ScList latest(ScArena *arena, const ScRecords *records, ScRecordKind kind, const char *key)
{
    GHashTable *by_name = sc_text_table(arena);
    ScList kept = {0};
    SC_EACH (const ScRecord, record, records->by_kind[kind]) {
        const char *name = sc_grid_text(record, key);
        const ScRecord *other = g_hash_table_lookup(by_name, name);
        if (!other || other->output_time <= record->output_time)
            g_hash_table_insert(by_name, (char *)name, (void *)record);
    }
    SC_EACH (const ScRecord, record, records->by_kind[kind]) {
        if (g_hash_table_lookup(by_name, sc_grid_text(record, key)) == record)
            sc_list_add(arena, &kept, record);
    }
    return kept;
}

static void read_hosts(ScArena *arena, ScGrid *grid)
{
    ScList listed = latest(arena, grid->records, SC_REC_GRID_HOST, "HOST_NAME");
    ScList shown = latest(arena, grid->records, SC_REC_GRID_EXEC, "hostname");
    grid->global = add_host(arena, grid, "global");
    SC_EACH (const ScRecord, record, listed) {
        ScGridHost *host = add_host(arena, grid, sc_grid_text(record, "HOST_NAME"));
        host->listed = record;
        take_loads_from_qhost(arena, host);
    }
    SC_EACH (const ScRecord, record, shown) {
        ScGridHost *host = add_host(arena, grid, sc_grid_text(record, "hostname"));
        host->shown = sc_record_field(record, "complex_values", 0) ? record : NULL;
        host->restriction = sc_grid_restriction(record);
        read_pairs(arena, sc_grid_text(record, "complex_values"), host->values);
        read_pairs(arena, sc_grid_text(record, "load_values"), host->loads);
    }
}

/* The hosts of a hostlist. `lists` has the hostlist of each group. */
static Group *expand(ScArena *arena, ScGrid *grid, GHashTable *lists, const char *hostlist)
{
    Group *group = SC_MAKE(arena, Group, .hosts = pointer_table(arena));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    ScList names = sc_text_split(arena, hostlist, LIST_SEPARATORS);
    for (guint i = 0; i < names.length; i++) {
        char *name = names.items[i];
        const char *inner = g_hash_table_lookup(lists, name);
        if (!g_hash_table_add(seen, name))
            continue;
        if (inner)
            sc_list_extend(arena, &names, sc_text_split(arena, inner, LIST_SEPARATORS));
        else if (*name == '@')
            group->unread = name;
        else if (g_hash_table_add(group->hosts, add_host(arena, grid, name)))
            sc_list_add(arena, &group->in_order, sc_grid_host(grid, name));
    }
    return group;
}

ScTruth sc_grid_host_matches(const ScGrid *grid, const ScGridHost *host, const char *pattern)
{
    if (host->stands_for_many || (*pattern == '@' && sc_grid_is_pattern(pattern)))
        return SC_MAYBE;
    if (*pattern == '@') {
        const Group *group = g_hash_table_lookup(grid->groups, pattern);
        if (group && g_hash_table_contains(group->hosts, host))
            return SC_YES;
        return !group || group->unread ? SC_MAYBE : SC_NO;
    }
    if (!sc_grid_is_pattern(pattern))
        return sc_grid_host(grid, pattern) == host ? SC_YES : SC_NO;
    /* Whether the domain counts is a setting of the cluster. */
    g_autofree char *short_name = host_key(host->name);
    gboolean matches = sc_grid_matches(pattern, host->name, TRUE);
    if (matches != sc_grid_matches(pattern, short_name, TRUE))
        return SC_MAYBE;
    return matches ? SC_YES : SC_NO;
}

static ScGridValue value_of(ScArena *arena, const char *text, gsize length, const ScField *field)
{
    char *copy = g_strstrip(sc_strndup(arena, text, length));
    if (g_str_has_suffix(copy, ","))
        copy[strlen(copy) - 1] = '\0';
    return (ScGridValue){g_ascii_strcasecmp(copy, "NONE") == 0 ? "" : copy, field};
}

static Setting *read_setting(ScArena *arena, const ScGrid *grid, const ScField *field)
{
    const char *at = field->value;
    Setting *setting =
        SC_MAKE(arena, Setting, .otherwise = value_of(arena, at, strcspn(at, "["), field));
    for (at = strchr(at, '['); at; at = strchr(at, '[')) {
        const char *name = value_of(arena, at + 1, strcspn(at + 1, "=]"), field).text;
        at += strcspn(at, "=]");
        at += *at == '=';
        ScGridValue *value = SC_NEW(arena, ScGridValue);
        *value = value_of(arena, at, strcspn(at, "]"), field);
        at += strcspn(at, "]");
        sc_list_add(arena, &setting->values, value);
        setting->of_hosts = setting->of_hosts ? setting->of_hosts : pointer_table(arena);
        if (*name == '@')
            SC_ADD(arena, &setting->of_groups, GroupValue, name, value);
        else if (sc_grid_host(grid, name))
            g_hash_table_insert(setting->of_hosts, (void *)sc_grid_host(grid, name), value);
    }
    return setting;
}

/* A value for the host itself comes before one for a group, and that before the default. */
ScList sc_grid_setting(ScArena *arena, const ScGrid *grid, const ScGridInstance *instance,
                       const char *key)
{
    const Setting *setting = g_hash_table_lookup(instance->queue->settings, key);
    ScList values = {0};
    if (!setting)
        return values;
    const ScGridValue *own =
        setting->of_hosts ? g_hash_table_lookup(setting->of_hosts, instance->host) : NULL;
    if (own)
        return sc_list_of(arena, own);
    if (instance->host->stands_for_many)
        sc_list_extend(arena, &values, setting->values);
    SC_EACH (const GroupValue, of_group, setting->of_groups) {
        ScTruth is_in = sc_grid_host_matches(grid, instance->host, of_group->group);
        if (is_in == SC_YES)
            return sc_list_of(arena, of_group->value);
        if (is_in == SC_MAYBE)
            sc_list_add(arena, &values, of_group->value);
    }
    sc_list_add(arena, &values, &setting->otherwise);
    return values;
}

static void add_instances(ScArena *arena, ScGrid *grid, const ScGridQueue *queue,
                          const Group *group)
{
    SC_EACH (const ScGridHost, host, group->in_order)
        SC_ADD(arena, &grid->instances, ScGridInstance, queue, host, NULL);
    if (!group->unread)
        return;
    if (grid->records->coverage[SC_REC_GRID_HOST] < SC_COVERS_PROBABLY_ALL) {
        ScGridHost *many = new_host(arena, group->unread);
        many->stands_for_many = TRUE;
        SC_ADD(arena, &grid->instances, ScGridInstance, queue, many, group->unread);
        return;
    }
    SC_EACH (const ScGridHost, host, grid->hosts) {
        if (!g_hash_table_contains(group->hosts, host))
            SC_ADD(arena, &grid->instances, ScGridInstance, queue, host, group->unread);
    }
}

static void read_queues(ScArena *arena, ScGrid *grid)
{
    ScList groups = latest(arena, grid->records, SC_REC_GRID_GROUP, "group_name");
    ScList queues = latest(arena, grid->records, SC_REC_GRID_QUEUE, "qname");
    GHashTable *lists = sc_text_table(arena);
    SC_EACH (const ScRecord, record, groups) {
        if (sc_record_field(record, "hostlist", 0))
            g_hash_table_insert(lists, (char *)sc_grid_text(record, "group_name"),
                                (char *)sc_grid_text(record, "hostlist"));
    }
    SC_EACH (const ScRecord, record, groups) {
        const char *name = sc_grid_text(record, "group_name");
        g_hash_table_insert(grid->groups, (char *)name, expand(arena, grid, lists, name));
    }
    SC_EACH (const ScRecord, record, queues) {
        gboolean has_hosts = sc_record_field(record, "hostlist", 0) != NULL;
        const Group *group =
            expand(arena, grid, lists, has_hosts ? sc_grid_text(record, "hostlist") : "@allhosts");
        ScGridQueue *queue = SC_MAKE(arena, ScGridQueue, sc_grid_text(record, "qname"), record,
                                     sc_text_table(arena), sc_grid_restriction(record));
        SC_EACH (const ScField, field, record->fields)
            g_hash_table_insert(queue->settings, (char *)field->key,
                                read_setting(arena, grid, field));
        sc_list_add(arena, &grid->queues, queue);
        sc_list_add(arena, &grid->queue_names, queue->name);
        add_instances(arena, grid, queue, group);
    }
}

/* Without any queue, what qconf -se shows of the hosts can still be checked. */
static void assume_queue(ScArena *arena, ScGrid *grid)
{
    const ScGridQueue *queue = SC_MAKE(arena, ScGridQueue, "", .settings = sc_text_table(arena));
    gboolean has_all = grid->records->coverage[SC_REC_GRID_HOST] >= SC_COVERS_PROBABLY_ALL;
    add_instances(arena, grid, queue,
                  &(Group){.in_order = grid->hosts, .unread = has_all ? NULL : "@allhosts"});
}

/* Adds the names that qconf's `option` has listed. Returns FALSE if there is no such list. */
static gboolean add_listed_names(ScArena *arena, const ScGrid *grid, const char *option,
                                 ScList *names)
{
    gboolean is_listed = FALSE;
    SC_EACH (const ScRecord, record, grid->records->by_kind[SC_REC_GRID_NAMES]) {
        SC_EACH (const ScField, field, record->fields) {
            is_listed |= g_str_equal(field->key, option);
            if (g_str_equal(field->key, option) && *field->value)
                sc_list_add_once(arena, names, field->value);
        }
    }
    return is_listed;
}

/* qconf shows one queue or environment at a time. A command that names one says nothing of others,
 * but one with a wildcard, or a loop over qconf's `list_option`, shows them all. */
static ScCoverage coverage_of(ScList records, const char *list_option)
{
    ScCoverage coverage = records.length ? SC_COVERS_PERHAPS_ALL : SC_COVERS_NONE;
    SC_EACH (const ScRecord, record, records) {
        const char *command = record->output->command;
        if (command && (strstr(command, list_option) || strstr(command, "'*'")))
            return SC_COVERS_PROBABLY_ALL;
        coverage = command ? SC_COVERS_SOME : coverage;
    }
    return coverage;
}

static void read_names(ScArena *arena, ScGrid *grid)
{
    const ScList *by_kind = grid->records->by_kind;
    grid->queue_coverage = coverage_of(by_kind[SC_REC_GRID_QUEUE], "-sql");
    grid->has_queue_list = add_listed_names(arena, grid, "-sql", &grid->queue_names);
    if (grid->has_queue_list)
        grid->queue_coverage =
            grid->queue_names.length == grid->queues.length ? SC_COVERS_ALL : SC_COVERS_SOME;
    SC_EACH (const ScRecord, record, grid->environments)
        sc_list_add(arena, &grid->environment_names, sc_grid_text(record, "pe_name"));
    SC_EACH (const ScGridQueue, queue, grid->queues) {
        ScList words = sc_text_split(arena, sc_grid_text(queue->record, "pe_list"), ", \t]");
        SC_EACH (const char, word, words) {
            if (g_ascii_strcasecmp(sc_text_after_last(word, '='), "NONE") != 0)
                sc_list_add_once(arena, &grid->environment_names, sc_text_after_last(word, '='));
        }
    }
    /* An environment that no queue has cannot run a job, whether it exists or not. */
    grid->environment_coverage = MIN(grid->queue_coverage, SC_COVERS_PROBABLY_ALL);
    if (add_listed_names(arena, grid, "-spl", &grid->environment_names))
        grid->environment_coverage = SC_COVERS_ALL;
    grid->has_no_quotas = add_listed_names(arena, grid, "-srqs", &(ScList){0});
}

const ScGrid *sc_grid_new(ScArena *arena, const ScRecords *records)
{
    ScGrid *grid = SC_MAKE(arena, ScGrid, records, .host_by_name = sc_text_table(arena),
                           .groups = sc_text_table(arena), .complex_by_name = sc_text_table(arena),
                           .environments = latest(arena, records, SC_REC_ENVIRONMENT, "pe_name"));
    ScList complexes = latest(arena, records, SC_REC_GRID_COMPLEX, "name");
    SC_EACH (const ScRecord, record, complexes) {
        const ScGridComplex *complex = sc_grid_complex_read(arena, record);
        sc_list_add(arena, &grid->complexes, complex);
        if (complex->is_forced)
            sc_list_add(arena, &grid->forced, complex);
        g_hash_table_insert(grid->complex_by_name, (char *)complex->shortcut, (void *)complex);
        g_hash_table_insert(grid->complex_by_name, (char *)complex->name, (void *)complex);
    }
    read_hosts(arena, grid);
    read_queues(arena, grid);
    if (!grid->queues.length && records->by_kind[SC_REC_GRID_EXEC].length)
        assume_queue(arena, grid);
    read_names(arena, grid);
    return grid;
}

const ScGrid *sc_grid_of(ScArena *arena, const ScCluster *cluster)
{
    return cluster->other_scheduler == sc_grid_engine.name ? cluster->other_model
                                                           : sc_grid_new(arena, &cluster->records);
}

const ScGridComplex *sc_grid_complex(const ScGrid *grid, const char *name)
{
    const ScGridComplex *own = g_hash_table_lookup(grid->complex_by_name, name);
    return own ? own : sc_grid_standard_complex(name);
}

const ScRecord *sc_grid_environment(const ScGrid *grid, const char *name)
{
    SC_EACH (const ScRecord, record, grid->environments) {
        if (g_strcmp0(sc_grid_text(record, "pe_name"), name) == 0)
            return record;
    }
    return NULL;
}
