#include "cluster/build/resource_map.h"

#include "cluster/host_list.h"

#include <math.h>

/* One instance as it is written: value@[words]. */
typedef struct {
    const char *value; /* NULL if there is none */
    ScList words;
    double free, reserved;
} Written;

typedef struct {
    const ScEntry *entry;
    const ScField *location;
    ScResource *resource;
    const ScInstance **of_host; /* the instance that surely lists each host, or NULL */
    ScHostSet *listed;          /* the hosts that any instance lists */
    GHashTable *own_by_value;   /* instances of one host each are alike if their values are */
} Map;

static double amount_of(const char *value)
{
    double amount = 0;
    return value && sc_number_scan(&value, &amount) && !*value ? amount : INFINITY;
}

ScInstance *sc_add_instance(ScArena *arena, ScResource *resource, const char *value,
                            gboolean each_host)
{
    value = resource->dynamic ? NULL : value;
    double amount = resource->type == SC_RESOURCE_NUMERIC ? amount_of(value) : INFINITY;
    gboolean first = resource->instances++ == 0;
    resource->largest = first ? amount : MAX(resource->largest, amount);
    resource->total = first ? amount : resource->total + amount;
    resource->per_host = each_host && (first || resource->per_host);
    resource->some_own |= each_host;
    ScInstance *instance = SC_MAKE(arena, ScInstance, value, amount, each_host, .free = INFINITY);
    resource->first = first ? instance : resource->first;
    return instance;
}

static const ScInstance *add_written(const Map *map, const Written *written, gboolean each_host)
{
    ScInstance *instance =
        sc_add_instance(map->entry->builder->arena, map->resource, written->value, each_host);
    instance->free = written->free;
    instance->reserved = written->reserved;
    return instance;
}

/* The "]" that closes the "[" at `open`, or NULL. A host pattern has brackets of its own. */
static const char *closing_bracket(const char *open)
{
    gsize depth = 0;
    for (const char *at = open; *at; at++) {
        depth += *at == '[';
        if (*at == ']' && --depth == 0)
            return at;
    }
    return NULL;
}

/* Returns a list of Written, which is empty if the text is malformed. */
static ScList split_instances(ScBuilder *builder, const char *text)
{
    ScList list = {0};
    while (*(text += strspn(text, "()" SC_BLANKS))) {
        const char *open = strchr(text, '[');
        const char *close = open ? closing_bracket(open) : NULL;
        if (!close)
            return (ScList){0};
        char *value = g_strchomp(sc_strndup(builder->arena, text, (gsize)(open - text)));
        const char *hosts = sc_strndup(builder->scratch, open + 1, (gsize)(close - open) - 1);
        Written written = {.words = sc_text_split(builder->scratch, hosts, SC_BLANKS),
                           .free = INFINITY};
        if (!written.words.length || (*value && (*value == '@' || !g_str_has_suffix(value, "@"))))
            return (ScList){0};
        if (*value) {
            value[strlen(value) - 1] = '\0';
            written.value = g_strchomp(value);
        }
        sc_list_add(builder->scratch, &list, SC_COPY(builder->scratch, Written, &written));
        text = close + 1;
    }
    return list;
}

static gboolean is_only(const Written *written, const char *keyword)
{
    return written->words.length == 1 && g_ascii_strcasecmp(written->words.items[0], keyword) == 0;
}

static gboolean is_for_the_rest(const Written *written)
{
    return is_only(written, "all") || is_only(written, "others") || is_only(written, "default");
}

/* LSF skips a name that is not a host, so that changes no answer. Output has only true names. */
static void report_unknown(const Map *map, const char *name)
{
    ScBuilder *builder = map->entry->builder;
    if (!map->entry->record->output && builder->state->hosts_listed &&
        builder->state->host_groups_known)
        sc_read_error_add(builder->arena, &builder->state->read_errors,
                          (ScReadError){.file = map->location->file, .line = map->location->line},
                          "%s is not the name of a host or a host group",
                          sc_text_quote(builder->arena, name));
}

static ScHostSet *hosts_of(const Map *map, ScArena *arena, const Written *written)
{
    const ScClusterState *state = map->entry->builder->state;
    ScHostSet *set = sc_host_set_new(arena, state->host_count);
    ScHostSet *excluded = sc_host_set_new(arena, state->host_count);
    SC_EACH (const char, word, written->words) {
        gboolean known = TRUE;
        const char *name = word + (*word == '~');
        if (!sc_entry_may_expand(map->entry, name))
            break;
        if (g_ascii_strcasecmp(name, "others") == 0 || g_ascii_strcasecmp(name, "default") == 0 ||
            sc_host_list_add(state, name == word ? set : excluded, name, &known) != SC_PATTERN_OK) {
            sc_entry_error(map->entry, map->location, "%s cannot stand in this list of hosts",
                           sc_text_quote(arena, word));
            sc_host_set_fill(set, SC_MAYBE);
        } else if (!known) {
            report_unknown(map, name);
        }
    }
    sc_host_set_remove(set, excluded);
    return set;
}

/* The first host from `host` on that may be in `set`; `count` if there is none. */
static guint next_host(const ScHostSet *set, guint host, guint count)
{
    while (host < count && !sc_host_set_has(set, host))
        host += sc_host_set_bits(set, host / SC_WORD_BITS).maybe
                    ? 1
                    : SC_WORD_BITS - host % SC_WORD_BITS;
    return MIN(host, count);
}

static void add_listed(Map *map, const Written *written)
{
    ScBuilder *builder = map->entry->builder;
    guint count = builder->state->host_count;
    g_autoptr(ScArena) scratch = sc_arena_new();
    const ScHostSet *set = hosts_of(map, scratch, written);
    guint first = next_host(set, 0, count);
    gboolean alone =
        written->words.length == 1 &&
        (first == count || next_host(set, first + 1, count) == count ||
         (sc_host_set_has(set, first) == SC_MAYBE && !strpbrk(written->words.items[0], "[*")));
    const ScInstance *instance = add_written(map, written, alone);
    const char *key =
        sc_printf(builder->scratch, "%s %a %a", instance->value ? instance->value : "",
                  instance->free, instance->reserved);
    if (alone && !g_hash_table_contains(map->own_by_value, key))
        g_hash_table_insert(map->own_by_value, (char *)key, (void *)instance);
    instance = alone ? g_hash_table_lookup(map->own_by_value, key) : instance;
    for (guint host = first; host < count; host = next_host(set, host + 1, count)) {
        if (sc_host_set_has(set, host) != SC_YES)
            continue;
        gboolean twice = sc_host_set_has(map->listed, host) == SC_YES;
        if (twice)
            sc_entry_error(map->entry, map->location, "host %s is in two instances of %s",
                           builder->state->hosts[host].name, map->resource->name);
        map->of_host[host] = twice ? NULL : instance;
    }
    sc_host_set_unite(map->listed, set);
}

static guint hash_link(const void *data)
{
    const ScInstanceLink *link = data;
    return g_direct_hash(link->instance) * 31 + g_direct_hash(link->next);
}

static gboolean same_link(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ScInstanceLink)) == 0;
}

static void link_hosts(const Map *map)
{
    ScBuilder *builder = map->entry->builder;
    g_autoptr(GHashTable) links = g_hash_table_new(hash_link, same_link);
    for (guint host = 0; host < builder->state->host_count; host++) {
        if (!sc_host_set_has(map->listed, host))
            continue;
        ScInstanceLink link = {map->resource, map->of_host[host], builder->specs[host].instances};
        if (!g_hash_table_contains(links, &link))
            g_hash_table_add(links, SC_COPY(builder->arena, ScInstanceLink, &link));
        builder->specs[host].instances = g_hash_table_lookup(links, &link);
    }
}

/* Without lsf.shared, a value that is not a number shows that the resource is a string. */
static gboolean check_instances(const Map *map, ScList instances)
{
    ScResource *resource = map->resource;
    guint for_the_rest = 0;
    SC_EACH (const Written, written, instances) {
        for_the_rest += is_for_the_rest(written) ? 1 : 0;
        if (resource->type != SC_RESOURCE_NUMERIC || !written->value ||
            isfinite(amount_of(written->value)))
            continue;
        if (resource->declared)
            return sc_entry_bad_value(map->entry, map->location, "a number before each @");
        resource->type = SC_RESOURCE_STRING;
        resource->consumable = FALSE;
    }
    if (for_the_rest > 1)
        return sc_entry_bad_value(map->entry, map->location,
                                  "only one of [all], [others] and [default]");
    return instances.length ||
           sc_entry_bad_value(map->entry, map->location, "instances such as 5@[all] or [default]");
}

/* `instances` is a list of Written. */
static void add_instances(Map map, ScList instances)
{
    ScBuilder *builder = map.entry->builder;
    ScResource *resource = map.resource;
    guint count = builder->state->host_count;
    g_autoptr(ScArena) scratch = sc_arena_new();
    map.own_by_value = sc_text_table(scratch);
    SC_EACH (const Written, written, instances) {
        if (is_for_the_rest(written)) {
            resource->rest = add_written(&map, written, is_only(written, "default"));
            resource->total = resource->rest->each_host ? INFINITY : resource->total;
        } else if (resource->origin == SC_RESOURCE_GLOBAL) {
            /* The names are those of clusters, so it is not known which instance is this one's. */
            resource->instances = 0;
            return;
        } else {
            if (!map.of_host) {
                map.of_host = SC_NEW_ARRAY(scratch, const ScInstance *, count);
                map.listed = sc_host_set_new(scratch, count);
            }
            resource->names_hosts = TRUE;
            add_listed(&map, written);
        }
    }
    if (map.of_host && !builder->state->from_hosts_option)
        link_hosts(&map);
}

void sc_map_resource(const ScEntry *entry, const ScField *location, ScResource *resource)
{
    Map map = {entry, location, .resource = resource};
    ScList instances = split_instances(entry->builder, location->value);
    if (check_instances(&map, instances))
        add_instances(map, instances);
}

void sc_map_shown_resource(const ScEntry *entry, ScList rows, ScResource *resource)
{
    ScArena *scratch = entry->builder->scratch;
    const ScShownInstance *first = sc_list_first(rows);
    ScList instances = {0};
    SC_EACH (const ScShownInstance, row, rows)
        SC_ADD(scratch, &instances, Written, row->value,
               sc_text_split(scratch, row->location->value, SC_BLANKS), row->free, row->reserved);
    add_instances((Map){entry, first->location, .resource = resource}, instances);
}
