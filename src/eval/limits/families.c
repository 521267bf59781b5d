#include "eval/limits/families.h"

#include "cluster/hosts/alike_hosts.h"

gboolean sc_limit_has_whole_families(const ScEvaluation *eval, const ScLimit *limit)
{
    ScList all = eval->state->limits;
    return limit->position < all.length && all.items[limit->position] == limit;
}

/* Numbers that are near each other give numbers that look unrelated. */
static guint64 scrambled(guint64 number)
{
    for (int round = 0; round < 3; round++) {
        number *= G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
        number ^= number >> 31;
    }
    return number;
}

/* Each limit adds a number of its own to the families in its set. The sums have 64 bits, so two
 * families have the same sum only if they are in the same sets. */
const guint64 *sc_hash_limit_sets(const ScEvaluation *eval, ScList caps)
{
    ScList families = eval->state->host_families;
    guint64 *sums = SC_NEW_ARRAY(eval->arena, guint64, families.length);
    guint *hosts = SC_NEW_ARRAY(eval->arena, guint, families.length);
    guint *found = SC_NEW_ARRAY(eval->arena, guint, families.length);
    for (guint i = 0; i < families.length; i++)
        hosts[i] = ((const ScHostFamily *)families.items[i])->host;
    SC_EACH (const ScCap, cap, caps) {
        const ScLimit *limit = cap->limit;
        if (!limit->hosts || !sc_limit_has_whole_families(eval, limit) ||
            sc_work_is_spent(eval->work))
            continue;
        guint count = sc_hosts_in_set(hosts, families.length, limit->hosts, found);
        sc_work_add(eval->work, count + 20, 8);
        for (guint i = 0; i < count; i++)
            sums[found[i]] += scrambled((guint64)2 * limit->position +
                                        sc_host_set_has(limit->hosts, hosts[found[i]]));
    }
    return sums;
}
