/* Hosts, and sets of them. */
#pragma once

#include "base/range.h"
#include "base/rules.h"
#include "base/truth.h"
#include "cluster/capacity.h"
#include "cluster/gpus.h"
#include "cluster/week.h"

/* MXJ is the number of slots of a host. It is a count, SC_OPEN for no limit, or one of these.
 * SC_MXJ_CPUS is the "!" of lsb.hosts: one slot for each CPU. */
enum { SC_MXJ_UNKNOWN = -1, SC_MXJ_CPUS = -2 };

typedef enum { SC_HOST_OPEN, SC_HOST_BUSY, SC_HOST_CLOSED, SC_HOST_DOWN } ScHostState;

/* All that is known about a host except its name. Hosts that are equal in all this share one. */
typedef struct {
    const char *type, *model;               /* NULL when unknown */
    const char *resources;                  /* as in lsf.cluster; NULL when unknown */
    const struct ScInstanceLink *instances; /* of the resources that have values; see resource.h */
    const ScHostGpus *gpus;                 /* NULL when unknown */
    const ScWeek *window;                   /* when it accepts jobs; NULL for always */
    ScInterval capacity[SC_CAPACITIES];     /* MB; a range, since lshosts rounds; open if unknown */
    double cpuf;                            /* this and the next five are 0 when unknown */
    gint64 ncpus, sockets, cores, threads, numa;
    gint64 mxj;
    gint64 used; /* slots in use */
    ScTruth affinity;
    gboolean affinity_unset; /* its row in lsb.hosts has no value for AFFINITY */
    gboolean has_name;       /* it is a known host of the cluster, which lists can name */
    ScHostState state;
    guint compute_unit;    /* the smallest one that it is in, from 1; 0 for none */
    gboolean has_cpu_list; /* AFFINITY leaves only some CPUs to jobs */
    /* The unproven rule by which it got its row of lsb.hosts, or SC_RULE_NONE; and what the other
     * reading of that rule gives. */
    ScRule row_rule;
    ScTruth other_affinity;
    gint64 other_mxj;
} ScHostSpec;

typedef struct {
    const char *name;
    const char *key;         /* the name in upper case */
    gboolean name_truncated; /* output may have truncated the name */
    const ScHostSpec *spec;
} ScHost;

/* Hosts that have the same spec and belong to the same queues and limits. */
typedef struct {
    const ScHostSpec *spec;
    guint *hosts; /* indexes into the state's hosts */
    guint count;
    guint size; /* an index into the `sizes` of its ScHostKind */
} ScAlikeHosts;

/* The index that stands for any host that may exist but is not among the known ones. */
#define SC_UNLISTED G_MAXUINT

enum { SC_WORD_BITS = 64 };

/* For each host, whether it is in the set, is not, or may be. A NULL set holds all hosts. */
typedef struct {
    guint words;
    /* So many words at its start and at its end are 0, and are not stored. Only a set that is no
     * longer changed has any. */
    guint empty_first, empty_last;
    guint64 *sure, *maybe; /* a bit for each host of the other words; `maybe` includes `sure` */
    ScTruth unlisted;      /* the answer for SC_UNLISTED */
    gboolean has_all;      /* it was made with the word "all" */
    gboolean has_remote;   /* it was made with a name for hosts of another cluster */
} ScHostSet;

ScHostSet *sc_host_set_new(ScArena *arena, guint hosts);

/* One word of a set. */
typedef struct {
    guint64 sure, maybe;
} ScHostBits;

static inline ScHostBits sc_host_set_bits(const ScHostSet *set, guint word)
{
    if (word < set->empty_first || word >= set->words - set->empty_last)
        return (ScHostBits){0, 0};
    return (ScHostBits){set->sure[word - set->empty_first], set->maybe[word - set->empty_first]};
}

static inline ScTruth sc_host_set_has(const ScHostSet *set, guint host)
{
    if (!set || host == SC_UNLISTED)
        return set ? set->unlisted : SC_YES;
    ScHostBits bits = sc_host_set_bits(set, host / SC_WORD_BITS);
    return (ScTruth)((bits.sure >> host % SC_WORD_BITS & 1) +
                     (bits.maybe >> host % SC_WORD_BITS & 1));
}

void sc_host_set_add(ScHostSet *set, guint host, ScTruth truth);
/* Adds every host, known or not. */
void sc_host_set_fill(ScHostSet *set, ScTruth truth);
void sc_host_set_unite(ScHostSet *set, const ScHostSet *other);
void sc_host_set_remove(ScHostSet *set, const ScHostSet *other);
/* `hosts` has `count` indexes of hosts in rising order, so SC_UNLISTED can only be last. Writes to
 * `found` the positions of those that are or may be in `set`, and returns how many they are. */
guint sc_hosts_in_set(const guint *hosts, guint count, const ScHostSet *set, guint *found);
/* Whether some host is surely in both. */
gboolean sc_host_sets_overlap(const ScHostSet *a, const ScHostSet *b);

/* Makes a spec in which nothing is known. It clears the padding too: specs are compared as bytes.
 */
void sc_host_spec_init(ScHostSpec *spec);

/* Reads a size as MB. LSF's commands round or truncate, so "30.7G" is from 30.65G to 30.8G. */
gboolean sc_listed_size(const char *text, ScInterval *size);

/* Whether the number of CPUs or slots is known. */
gboolean sc_host_spec_has_size(const ScHostSpec *spec);

/* One name in the resource list of a host. `exclusive` is the mark "!" before it. */
typedef struct {
    gboolean present, exclusive;

} ScHostResource;

ScHostResource sc_host_spec_resource(const ScHostSpec *spec, const char *name);
