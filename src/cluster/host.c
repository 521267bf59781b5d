/* Sets of hosts as bits, and questions about one host spec. */
#include "cluster/host.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

ScHostSet *sc_host_set_new(ScArena *arena, guint hosts)
{
    ScHostSet *set = SC_NEW(arena, ScHostSet);
    set->words = hosts / SC_WORD_BITS + 1;
    set->sure = SC_NEW_ARRAY(arena, guint64, set->words);
    set->maybe = SC_NEW_ARRAY(arena, guint64, set->words);
    return set;
}

void sc_host_set_add(ScHostSet *set, guint host, ScTruth truth)
{
    set->sure[host / SC_WORD_BITS] |= (guint64)(truth == SC_YES) << host % SC_WORD_BITS;
    set->maybe[host / SC_WORD_BITS] |= (guint64)(truth != SC_NO) << host % SC_WORD_BITS;
}

void sc_host_set_fill(ScHostSet *set, ScTruth truth)
{
    if (truth == SC_YES)
        memset(set->sure, 0xFF, set->words * sizeof *set->sure);
    memset(set->maybe, 0xFF, set->words * sizeof *set->maybe);
    set->unlisted = MAX(set->unlisted, truth);
}

void sc_host_set_unite(ScHostSet *set, const ScHostSet *other)
{
    if (!other) {
        sc_host_set_fill(set, SC_YES);
        return;
    }
    for (guint i = other->empty_first, end = set->words - other->empty_last; i < end; i++) {
        set->sure[i] |= other->sure[i - other->empty_first];
        set->maybe[i] |= other->maybe[i - other->empty_first];
    }
    set->unlisted = MAX(set->unlisted, other->unlisted);
    set->has_all |= other->has_all;
    set->has_remote |= other->has_remote;
}

void sc_host_set_remove(ScHostSet *set, const ScHostSet *other)
{
    for (guint i = other->empty_first, end = set->words - other->empty_last; i < end; i++) {
        set->sure[i] &= ~other->maybe[i - other->empty_first];
        set->maybe[i] &= ~other->sure[i - other->empty_first];
    }
    set->unlisted = MIN(set->unlisted, SC_NOT(other->unlisted));
}

/* The first position from `from` on whose host is not below `least`; or `count`. */
static guint skip_to(const guint *hosts, guint from, guint count, guint least)
{
    while (from < count) {
        guint middle = from + (count - from) / 2;
        if (hosts[middle] < least)
            from = middle + 1;
        else
            count = middle;
    }
    return from;
}

/* The first host of the next word that has any, from the word of `host` on; or SC_UNLISTED. */
static guint next_word_with_hosts(const ScHostSet *set, guint host)
{
    guint end = set->words - set->empty_last;
    guint word = MAX(host / SC_WORD_BITS, set->empty_first);
    while (word < end && !set->maybe[word - set->empty_first])
        word++;
    return word < end ? word * SC_WORD_BITS : SC_UNLISTED;
}

guint sc_hosts_in_set(const guint *hosts, guint count, const ScHostSet *set, guint *found)
{
    guint length = 0;
    for (guint i = 0; i < count;) {
        if (sc_host_set_has(set, hosts[i])) {
            found[length++] = i++;
            continue;
        }
        guint next = next_word_with_hosts(set, hosts[i++]);
        if (i < count && hosts[i] < next)
            i = skip_to(hosts, i, count, next);
    }
    return length;
}

gboolean sc_host_sets_overlap(const ScHostSet *a, const ScHostSet *b)
{
    for (guint i = a->empty_first; i < a->words - a->empty_last; i++) {
        if (sc_host_set_bits(a, i).sure & sc_host_set_bits(b, i).sure)
            return TRUE;
    }
    return a->unlisted == SC_YES && b->unlisted == SC_YES;
}

void sc_host_spec_init(ScHostSpec *spec)
{
    memset(spec, 0, sizeof *spec);
    for (int i = 0; i < SC_CAPACITIES; i++)
        spec->capacity[i].max = INFINITY;
    spec->mxj = SC_MXJ_UNKNOWN;
    spec->affinity = SC_MAYBE;
}

gboolean sc_listed_size(const char *text, ScInterval *size)
{
    ScAmount amount = {0};
    if (!sc_amount_parse(text, &amount))
        return FALSE;
    double slack = strchr(text, '.') ? sc_amount_mb((ScAmount){0.1, amount.unit}, SC_MB) : 0;
    double mb = sc_amount_mb(amount, SC_MB);
    *size = (ScInterval){MAX(mb - slack / 2, 0), mb + slack};
    return TRUE;
}

gboolean sc_host_spec_has_size(const ScHostSpec *spec)
{
    return spec->ncpus || (spec->sockets && spec->cores && spec->threads) ||
           (spec->mxj >= 0 && spec->mxj != SC_OPEN);
}

ScHostResource sc_host_spec_resource(const ScHostSpec *spec, const char *name)
{
    gsize length = strlen(name);
    for (const char *at = spec->resources; at && *at; at += strspn(at, SC_BLANKS)) {
        gboolean exclusive = *at == '!';
        const char *word = at + exclusive;
        at = word + strcspn(word, SC_BLANKS);
        if (strncmp(word, name, length) != 0)
            continue;
        if (word + length == at || word[length] == '=')
            return (ScHostResource){TRUE, exclusive};
    }
    return (ScHostResource){0};
}
