/* Sorts hosts into classes, so that a request costs by the number of those and not of hosts. */
#include "cluster/build/builder.h"

#include <string.h>

typedef struct {
    const ScShape *shape;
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

static guint hash_shape(const void *shape)
{
    return hash_bytes(shape, sizeof(ScShape));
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

static void share_shapes(ScBuilder *builder)
{
    g_autoptr(GHashTable) strings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shapes = g_hash_table_new(hash_shape, sc_shape_equal);
    for (guint host = 0; host < builder->site->host_count; host++) {
        if (host > 0 && sc_shape_equal(&builder->shapes[host], &builder->shapes[host - 1])) {
            builder->site->hosts[host].shape = builder->site->hosts[host - 1].shape;
            continue;
        }
        ScShape copy;
        ScShape *shape = memcpy(&copy, &builder->shapes[host], sizeof copy);
        intern(strings, &shape->type);
        intern(strings, &shape->model);
        intern(strings, &shape->resources);
        ScShape *shared = g_hash_table_lookup(shapes, shape);
        if (!shared) {
            shared = SC_COPY(builder->arena, ScShape, shape);
            g_hash_table_add(shapes, shared);
        }
        builder->site->hosts[host].shape = shared;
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

void sc_build_classes(ScBuilder *builder)
{
    ScSite *site = builder->site;
    share_shapes(builder);
    ScArena *scratch = builder->scratch;
    ClassKey *keys = SC_NEW_ARRAY(scratch, ClassKey, site->host_count);
    ScHostClass **class_of = SC_NEW_ARRAY(scratch, ScHostClass *, site->host_count);
    for (guint i = 0; i < builder->telling_sets.length; i++)
        digest_set(builder->telling_sets.items[i], i, keys, site->host_count);

    g_autoptr(GHashTable) first_of_shape = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) classes = g_hash_table_new(hash_class, same_class);
    for (guint host = 0; host < site->host_count; host++) {
        const ScShape *shape = keys[host].shape = site->hosts[host].shape;
        class_of[host] = host > 0 && same_class(&keys[host], &keys[host - 1])
                             ? class_of[host - 1]
                             : g_hash_table_lookup(classes, &keys[host]);
        if (!class_of[host]) {
            class_of[host] = SC_NEW(builder->arena, ScHostClass);
            class_of[host]->shape = shape;
            const ScHostClass *kin = g_hash_table_lookup(first_of_shape, shape);
            class_of[host]->shape_number = kin ? kin->shape_number : site->classes.length;
            if (!kin)
                g_hash_table_insert(first_of_shape, (void *)shape, class_of[host]);
            g_hash_table_insert(classes, &keys[host], class_of[host]);
            sc_list_add(builder->arena, &site->classes, class_of[host]);
        }
        class_of[host]->count++;
    }
    SC_EACH (ScHostClass, class, site->classes) {
        class->hosts = SC_NEW_ARRAY(builder->arena, guint, class->count);
        class->count = 0;
    }
    for (guint host = 0; host < site->host_count; host++)
        class_of[host]->hosts[class_of[host]->count++] = host;
}
