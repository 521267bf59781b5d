/* Sorts the hosts into classes, so that checking a job takes time for each class and not for each
 * host. Hosts with equal specs start in one class. Then each host set of a queue or limit splits
 * every class into the hosts that are in the set, those that may be, and those that are not. */
#include "cluster/build/steps.h"

typedef struct Class {
    guint count;               /* of its hosts; the class is freed when the last one leaves */
    const ScHostSet *split_by; /* the set that `parts` were made for */
    struct Class *parts[2];    /* where its hosts go that may be in that set, and that are in it */
    ScAlikeHosts *result;
} Class;

static guint hash_spec(const void *spec)
{
    guint words[sizeof(ScHostSpec) / sizeof(guint)];
    memcpy(words, spec, sizeof words);
    guint hash = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        hash = hash * 1000003 + words[i];
    return hash;
}

/* Strings are compared by their addresses, so they must be interned first. */
static gboolean same_spec(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ScHostSpec)) == 0;
}

static const char *intern(GStringChunk *strings, const char *text)
{
    return text ? g_string_chunk_insert_const(strings, text) : NULL;
}

/* Lets hosts with equal specs share one, and puts them into one class. */
static void classify_by_spec(ScBuilder *builder, Class **class_of)
{
    GStringChunk *strings =
        sc_arena_own(builder->arena, g_string_chunk_new(256), (GDestroyNotify)g_string_chunk_free);
    g_autoptr(GHashTable) classes = g_hash_table_new(hash_spec, same_spec);
    for (guint host = 0; host < builder->state->host_count; host++) {
        ScHostSpec *spec = &builder->specs[host];
        spec->type = intern(strings, spec->type);
        spec->model = intern(strings, spec->model);
        spec->resources = intern(strings, spec->resources);
        void *shared = NULL;
        void *class = NULL;
        if (!g_hash_table_lookup_extended(classes, spec, &shared, &class)) {
            shared = SC_COPY(builder->arena, ScHostSpec, spec);
            class = g_new0(Class, 1);
            g_hash_table_insert(classes, shared, class);
        }
        builder->state->hosts[host].spec = shared;
        class_of[host] = class;
        class_of[host]->count++;
    }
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
    for (guint word = 0; word < set->words; word++) {
        for (guint64 bits = set->maybe[word]; bits; bits &= bits - 1) {
            guint host = word * SC_WORD_BITS + (guint)__builtin_ctzll(bits);
            if (host < hosts)
                class_of[host] =
                    move_host(class_of[host], set, sc_host_set_has(set, host) == SC_YES);
        }
    }
}

void sc_build_alike_hosts(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    Class **class_of = SC_NEW_ARRAY(builder->scratch, Class *, state->host_count);
    classify_by_spec(builder, class_of);
    SC_EACH (const ScHostSet, set, builder->used_sets)
        split_classes(set, class_of, state->host_count);

    g_autoptr(GHashTable) by_spec = g_hash_table_new(NULL, NULL);
    for (guint host = 0; host < state->host_count; host++) {
        Class *class = class_of[host];
        if (!class->result) {
            const ScHostSpec *spec = state->hosts[host].spec;
            const ScAlikeHosts *first = g_hash_table_lookup(by_spec, spec);
            ScAlikeHosts alike = {spec, first ? first->first_with_spec : state->alike_hosts.length,
                                  SC_NEW_ARRAY(builder->arena, guint, class->count), 0};
            class->result = SC_COPY(builder->arena, ScAlikeHosts, &alike);
            g_hash_table_insert(by_spec, (void *)spec, class->result);
            sc_list_add(builder->arena, &state->alike_hosts, class->result);
            sc_arena_own(builder->scratch, class, g_free);
        }
        class->result->hosts[class->result->count++] = host;
    }
}
