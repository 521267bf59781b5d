/* Stores the host sets of groups, queues and limits in little memory. A cluster may have a set for
 * each of its hosts, so only the words from a set's first host to its last are kept. */
#include "cluster/build/builder.h"

#include "base/error.h"

enum { MOST_MIB = 400, MOST_BILLIONS = 25 };

static gsize size_of_bits(const ScHostSet *set)
{
    return (set->words - set->empty_first - set->empty_last) * sizeof *set->sure;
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

/* `known` is NULL, or bits that are kept already. */
static guint64 *keep_bits(ScBuilder *builder, const ScHostSet *set, const guint64 *bits,
                          guint64 *known)
{
    if (known && memcmp(known, bits, size_of_bits(set)) == 0)
        return known;
    builder->set_bytes += (gint64)size_of_bits(set);
    return sc_arena_copy(builder->arena, bits, size_of_bits(set));
}

const ScHostSet *sc_builder_keep_set(ScBuilder *builder, const ScHostSet *draft,
                                     const ScHostSet *likely_equal)
{
    ScHostSet *set = SC_COPY(builder->arena, ScHostSet, draft);
    while (set->empty_first < set->words && !draft->maybe[set->empty_first])
        set->empty_first++;
    while (set->empty_first + set->empty_last < set->words &&
           !draft->maybe[set->words - 1 - set->empty_last])
        set->empty_last++;
    gboolean may_share = likely_equal && size_of_bits(likely_equal) == size_of_bits(set);
    set->sure = keep_bits(builder, set, draft->sure + set->empty_first,
                          may_share ? likely_equal->sure : NULL);
    set->maybe = keep_bits(builder, set, draft->maybe + set->empty_first, set->sure);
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
