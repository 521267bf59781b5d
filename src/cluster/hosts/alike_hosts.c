/* Sorts the hosts into classes, so that checking a job takes time for each class and not for each
 * host. Hosts of one kind start in one class. Then each host set of a queue or limit splits every
 * class into the hosts that are in the set, those that may be, and those that are not. The classes
 * that remain are the families. In a family, the hosts with equal specs are alike. */
#include "cluster/hosts/alike_hosts.h"

#include "cluster/build/steps.h"

typedef struct Class {
    guint count;               /* of its hosts; the class is freed when the last one leaves */
    const ScHostSet *split_by; /* the set that `parts` were made for */
    struct Class *parts[2];    /* where its hosts go that may be in that set, and that are in it */
    ScHostFamily *family;
} Class;

typedef struct {
    ScHostSpec spec; /* with what a kind ignores cleared */
    ScHostKind *result;
    Class *class;  /* the one that its hosts start in */
    ScList shared; /* Shared: its specs */
} Kind;

/* A spec that hosts share. */
typedef struct {
    const ScHostSpec *spec;
    Kind *kind;
    guint size;                 /* the index into the kind's `sizes` */
    const ScHostFamily *family; /* the family that `group` was made for */
    ScAlikeHosts *group;
} Shared;

static guint hash_spec(const void *spec)
{
    guint64 words[sizeof(ScHostSpec) / sizeof(guint64)];
    memcpy(words, spec, sizeof words);
    guint64 hash = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash ^ hash >> 32 ^ words[i]) * 0x9E3779B97F4A7C15;
    return (guint)(hash >> 32);
}

/* Strings are compared by their addresses, so they must be interned first. */
static gboolean same_spec(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ScHostSpec)) == 0;
}

/* `previous` is the interned text of the host before this one, which is mostly the same. */
static const char *intern(GStringChunk *strings, const char *text, const char *previous)
{
    if (g_strcmp0(text, previous) == 0)
        return previous;
    return text ? g_string_chunk_insert_const(strings, text) : NULL;
}

static Kind *kind_of(ScBuilder *builder, GHashTable *kinds, const ScHostSpec *spec)
{
    Kind sought = {0};
    memcpy(&sought.spec, spec, sizeof *spec);
    memset(sought.spec.capacity, 0, sizeof spec->capacity);
    sought.spec.used = 0;
    sought.spec.state = spec->state == SC_HOST_BUSY ? SC_HOST_OPEN : spec->state;
    Kind *kind = g_hash_table_lookup(kinds, &sought.spec);
    if (kind)
        return kind;
    ScList *all = &builder->state->host_kinds;
    kind = SC_COPY(builder->scratch, Kind, &sought);
    kind->result = SC_MAKE(builder->arena, ScHostKind, .index = all->length);
    kind->class = g_new0(Class, 1);
    sc_list_add(builder->arena, all, kind->result);
    g_hash_table_insert(kinds, &kind->spec, kind);
    return kind;
}

static int by_capacity(const void *a, const void *b)
{
    const ScInterval *x = (*(Shared *const *)a)->spec->capacity;
    const ScInterval *y = (*(Shared *const *)b)->spec->capacity;
    for (int i = 0; i < SC_CAPACITIES; i++) {
        if (x[i].max != y[i].max)
            return x[i].max < y[i].max ? -1 : 1;
        if (x[i].min != y[i].min)
            return x[i].min < y[i].min ? -1 : 1;
    }
    return 0;
}

static void find_extremes(ScArena *arena, ScHostKind *kind)
{
    ScHostSpec *smallest = SC_COPY(arena, ScHostSpec, sc_list_first(kind->sizes));
    ScHostSpec *largest = SC_COPY(arena, ScHostSpec, smallest);
    SC_EACH (const ScHostSpec, size, kind->sizes) {
        for (int i = 0; i < SC_CAPACITIES; i++) {
            ScInterval own = size->capacity[i];
            ScInterval *low = &smallest->capacity[i];
            ScInterval *high = &largest->capacity[i];
            *low = (ScInterval){MIN(low->min, own.min), MIN(low->max, own.max)};
            *high = (ScInterval){MAX(high->min, own.min), MAX(high->max, own.max)};
        }
    }
    kind->smallest = smallest;
    kind->largest = largest;
}

static void list_sizes(ScArena *arena, const Kind *kind)
{
    void **items = kind->shared.items;
    qsort(items, kind->shared.length, sizeof *items, by_capacity);
    for (guint i = 0; i < kind->shared.length; i++) {
        Shared *shared = items[i];
        if (i == 0 || by_capacity(&items[i - 1], &items[i]) != 0)
            sc_list_add(arena, &kind->result->sizes, shared->spec);
        shared->size = kind->result->sizes.length - 1;
    }
    if (kind->result->sizes.length > 2)
        find_extremes(arena, kind->result);
}

/* Lets hosts with equal specs share one, and puts the hosts of each kind into one class. */
static void classify_by_kind(ScBuilder *builder, Shared **shared_of, Class **class_of)
{
    GStringChunk *strings =
        sc_arena_own(builder->arena, g_string_chunk_new(256), (GDestroyNotify)g_string_chunk_free);
    g_autoptr(GHashTable) specs = g_hash_table_new(hash_spec, same_spec);
    g_autoptr(GHashTable) kinds = g_hash_table_new(hash_spec, same_spec);
    const ScHostSpec *previous = &(ScHostSpec){0};
    for (guint host = 0; host < builder->state->host_count; host++) {
        ScHostSpec *spec = &builder->specs[host];
        spec->type = intern(strings, spec->type, previous->type);
        spec->model = intern(strings, spec->model, previous->model);
        spec->resources = intern(strings, spec->resources, previous->resources);
        previous = spec;
        Shared *shared = g_hash_table_lookup(specs, spec);
        if (!shared) {
            ScHostSpec *kept = SC_COPY(builder->arena, ScHostSpec, spec);
            shared = SC_MAKE(builder->scratch, Shared, kept, .kind = kind_of(builder, kinds, spec));
            sc_list_add(builder->scratch, &shared->kind->shared, shared);
            g_hash_table_insert(specs, kept, shared);
        }
        builder->state->hosts[host].spec = shared->spec;
        shared_of[host] = shared;
        class_of[host] = shared->kind->class;
        class_of[host]->count++;
    }
    ScList found = sc_list_of_keys(builder->scratch, kinds);
    SC_EACH (const Kind, kind, found)
        list_sizes(builder->arena, kind);
}

/* Takes one host of `set` out of its class `old`, and returns its new class. */
static Class *move_host(Class *old, const ScHostSet *set, gboolean is_sure)
{
    if (old->split_by != set)
        *old = (Class){.count = old->count, .split_by = set};
    if (!old->parts[is_sure])
        old->parts[is_sure] = g_new0(Class, 1);
    Class *part = old->parts[is_sure];
    part->count++;
    if (--old->count == 0)
        g_free(old);
    return part;
}

static void split_classes(const ScHostSet *set, Class **class_of, guint hosts)
{
    for (guint word = set->empty_first; word < set->words - set->empty_last; word++) {
        for (guint64 bits = sc_host_set_bits(set, word).maybe; bits; bits &= bits - 1) {
            guint host = word * SC_WORD_BITS + (guint)__builtin_ctzll(bits);
            if (host < hosts)
                class_of[host] =
                    move_host(class_of[host], set, sc_host_set_has(set, host) == SC_YES);
        }
    }
}

/* Makes the families. Returns, for each host, the next host of its family, or 0 after the last. */
static const guint *make_families(ScBuilder *builder, Shared *const *shared_of,
                                  Class *const *class_of)
{
    ScClusterState *state = builder->state;
    guint *next = SC_NEW_ARRAY(builder->scratch, guint, state->host_count);
    for (guint host = state->host_count; host-- > 0;) {
        Class *class = class_of[host];
        if (!class->family) {
            class->family = SC_MAKE(builder->arena, ScHostFamily, shared_of[host]->kind->result,
                                    .count = class->count);
            sc_arena_own(builder->scratch, class, g_free);
        }
        next[host] = class->family->host;
        class->family->host = host;
    }
    for (guint host = 0; host < state->host_count; host++) {
        if (class_of[host]->family->host == host)
            sc_list_add(builder->arena, &state->host_families, class_of[host]->family);
    }
    return next;
}

/* Divides a family into groups of alike hosts. Sets `led_by` for the first host of each. */
static void make_groups(ScArena *arena, ScHostFamily *family, Shared *const *shared_of,
                        const guint *next, ScAlikeHosts **led_by)
{
    family->largest = *shared_of[family->host]->spec;
    for (guint i = 0, host = family->host; i < family->count; i++, host = next[host]) {
        Shared *shared = shared_of[host];
        if (shared->family != family) {
            shared->family = family;
            shared->group = led_by[host] =
                SC_MAKE(arena, ScAlikeHosts, shared->spec, .size = shared->size);
            sc_list_add(arena, &family->groups, shared->group);
            sc_host_spec_raise(&family->largest, shared->spec);
        }
        shared->group->count++;
    }
    guint *hosts = SC_NEW_ARRAY(arena, guint, family->count);
    SC_EACH (ScAlikeHosts, group, family->groups) {
        group->hosts = hosts;
        hosts += group->count;
        group->count = 0;
    }
    for (guint i = 0, host = family->host; i < family->count; i++, host = next[host]) {
        ScAlikeHosts *group = shared_of[host]->group;
        group->hosts[group->count++] = host;
    }
}

void sc_build_alike_hosts(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    Shared **shared_of = SC_NEW_ARRAY(builder->scratch, Shared *, state->host_count);
    Class **class_of = SC_NEW_ARRAY(builder->scratch, Class *, state->host_count);
    classify_by_kind(builder, shared_of, class_of);
    SC_EACH (const ScHostSet, set, builder->used_sets)
        split_classes(set, class_of, state->host_count);
    const guint *next = make_families(builder, shared_of, class_of);
    ScAlikeHosts **led_by = SC_NEW_ARRAY(builder->scratch, ScAlikeHosts *, state->host_count);
    SC_EACH (ScHostFamily, family, state->host_families)
        make_groups(builder->arena, family, shared_of, next, led_by);
    for (guint host = 0; host < state->host_count; host++) {
        if (led_by[host])
            sc_list_add(builder->arena, &state->alike_hosts, led_by[host]);
    }
}
