/* Stores the host sets of groups, queues and limits in little memory. A set has bits for every host
 * of the cluster, and a cluster may have a limit, and so a set, for each of its hosts. */
#include "cluster/build/builder.h"

#include "base/error.h"

enum { MOST_MIB = 400, MOST_BILLIONS = 25 };

static gsize size_of_bits(const ScHostSet *set)
{
    return set->words * sizeof *set->sure;
}

ScHostSet *sc_builder_draft_set(ScBuilder *builder, guint index)
{
    if (!builder->draft_sets[index])
        builder->draft_sets[index] = sc_host_set_new(builder->scratch, builder->state->host_count);
    ScHostSet *set = builder->draft_sets[index];
    *set = (ScHostSet){.words = set->words,
                       .sure = memset(set->sure, 0, size_of_bits(set)),
                       .maybe = memset(set->maybe, 0, size_of_bits(set))};
    return set;
}

/* All sets of one host with the same bit in its word are parts of one strip: zeros, that word, and
 * zeros again. Returns NULL unless exactly one of the `bits` is set. */
static guint64 *part_of_strip(ScBuilder *builder, const guint64 *bits, guint words)
{
    guint word = 0;
    while (word < words && !bits[word])
        word++;
    if (word == words || (bits[word] & (bits[word] - 1)))
        return NULL;
    guint64 **strip = &builder->strips[__builtin_ctzll(bits[word])];
    if (!*strip) {
        *strip = SC_NEW_ARRAY(builder->arena, guint64, (gsize)2 * words);
        (*strip)[words] = bits[word];
    }
    guint64 *part = *strip + words - word;
    return memcmp(part, bits, words * sizeof *bits) == 0 ? part : NULL;
}

/* `known` is NULL, or bits that are kept already. */
static guint64 *keep_bits(ScBuilder *builder, const ScHostSet *set, const guint64 *bits,
                          guint64 *known)
{
    if (known && memcmp(known, bits, size_of_bits(set)) == 0)
        return known;
    guint64 *part = part_of_strip(builder, bits, set->words);
    if (part)
        return part;
    builder->set_bytes += (gint64)size_of_bits(set);
    return sc_arena_copy(builder->arena, bits, size_of_bits(set));
}

const ScHostSet *sc_builder_keep_set(ScBuilder *builder, const ScHostSet *draft,
                                     const ScHostSet *likely_equal)
{
    ScHostSet *set = SC_COPY(builder->arena, ScHostSet, draft);
    set->sure = keep_bits(builder, draft, draft->sure, likely_equal ? likely_equal->sure : NULL);
    set->maybe = keep_bits(builder, draft, draft->maybe, set->sure);
    while (set->empty_first < set->words && !set->maybe[set->empty_first])
        set->empty_first++;
    while (set->empty_first + set->empty_last < set->words &&
           !set->maybe[set->words - 1 - set->empty_last])
        set->empty_last++;
    builder->set_bits += builder->state->host_count;
    if (builder->set_bytes > (gint64)MOST_MIB * 1024 * 1024)
        sc_fail(&builder->error, SC_FAILURE_LIMIT,
                "the host lists of the groups, queues and limits are past slotcalc's limit of "
                "%d MiB of memory",
                MOST_MIB);
    else if (builder->set_bits > (gint64)MOST_BILLIONS * 1000 * 1000 * 1000)
        sc_fail(&builder->error, SC_FAILURE_LIMIT,
                "the number of host lists times the number of hosts is past slotcalc's limit of "
                "%d billion",
                MOST_BILLIONS);
    return set;
}
