/* Sorts hosts into classes, so that a request costs by the number of those and not of hosts. */
#include "cluster/build/builder.h"

#include <string.h>

typedef struct {
    const ScHostSpec *spec;
    guint64 memberships; /* a digest of the sets that the host is in */
} ClassKey;

static guint64 mix(guint64 value)
{
    value = (value ^ value >> 30) * G_GUINT64_CONSTANT(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * G_GUINT64_CONSTANT(0x94D049BB133111EB);
    return value ^ value >> 31;
}

static guint hash_bytes(const void *data, gsize size)
{
    guint64 hash = 0;
    for (gsize at = 0; at + sizeof hash <= size; at += sizeof hash) {
        guint64 word = 0;
        memcpy(&word, (const char *)data + at, sizeof word);
        hash = mix(hash + word);
    }
    return (guint)hash;
}

static guint hash_spec(const void *spec)
{
    return hash_bytes(spec, sizeof(ScHostSpec));
}

static guint hash_class(const void *key)
{
    return hash_bytes(key, sizeof(ClassKey));
}

static gboolean same_class(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ClassKey)) == 0;
}

static void intern(GHashTable *strings, const char **text)
{
    const char *known = *text ? g_hash_table_lookup(strings, *text) : NULL;
    if (known)
        *text = known;
    else if (*text)
        g_hash_table_add(strings, (char *)*text);
}

static void share_specs(ScBuilder *builder)
{
    g_autoptr(GHashTable) strings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) specs = g_hash_table_new(hash_spec, sc_host_spec_equal);
    for (guint host = 0; host < builder->state->host_count; host++) {
        if (host > 0 && sc_host_spec_equal(&builder->specs[host], &builder->specs[host - 1])) {
            builder->state->hosts[host].spec = builder->state->hosts[host - 1].spec;
            continue;
        }
        ScHostSpec copy;
        ScHostSpec *spec = memcpy(&copy, &builder->specs[host], sizeof copy);
        intern(strings, &spec->type);
        intern(strings, &spec->model);
        intern(strings, &spec->resources);
        ScHostSpec *shared = g_hash_table_lookup(specs, spec);
        if (!shared) {
            shared = SC_COPY(builder->arena, ScHostSpec, spec);
            g_hash_table_add(specs, shared);
        }
        builder->state->hosts[host].spec = shared;
    }
}

static void digest_set(const ScHostSet *set, guint64 salt, ClassKey *keys, guint hosts)
{
    const guint64 marks[] = {0, mix(2 * salt + 1), mix(2 * salt + 2)};
    for (guint word = 0; word < set->words; word++) {
        for (guint64 bits = set->maybe[word]; bits; bits &= bits - 1) {
            guint bit = (guint)__builtin_ctzll(bits);
            if (word * 64 + bit < hosts)
                keys[word * 64 + bit].memberships += marks[1 + (set->sure[word] >> bit & 1)];
        }
    }
}

void sc_build_alike_hosts(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    share_specs(builder);
    ScArena *scratch = builder->scratch;
    ClassKey *keys = SC_NEW_ARRAY(scratch, ClassKey, state->host_count);
    ScAlikeHosts **class_of = SC_NEW_ARRAY(scratch, ScAlikeHosts *, state->host_count);
    for (guint i = 0; i < builder->telling_sets.length; i++)
        digest_set(builder->telling_sets.items[i], i, keys, state->host_count);

    g_autoptr(GHashTable) first_of_spec = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) alike_hosts = g_hash_table_new(hash_class, same_class);
    for (guint host = 0; host < state->host_count; host++) {
        const ScHostSpec *spec = keys[host].spec = state->hosts[host].spec;
        class_of[host] = host > 0 && same_class(&keys[host], &keys[host - 1])
                             ? class_of[host - 1]
                             : g_hash_table_lookup(alike_hosts, &keys[host]);
        if (!class_of[host]) {
            class_of[host] = SC_NEW(builder->arena, ScAlikeHosts);
            class_of[host]->spec = spec;
            const ScAlikeHosts *kin = g_hash_table_lookup(first_of_spec, spec);
            class_of[host]->spec_number = kin ? kin->spec_number : state->alike_hosts.length;
            if (!kin)
                g_hash_table_insert(first_of_spec, (void *)spec, class_of[host]);
            g_hash_table_insert(alike_hosts, &keys[host], class_of[host]);
            sc_list_add(builder->arena, &state->alike_hosts, class_of[host]);
        }
        class_of[host]->count++;
    }
    SC_EACH (ScAlikeHosts, class, state->alike_hosts) {
        class->hosts = SC_NEW_ARRAY(builder->arena, guint, class->count);
        class->count = 0;
    }
    for (guint host = 0; host < state->host_count; host++)
        class_of[host]->hosts[class_of[host]->count++] = host;
}
