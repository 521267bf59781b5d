/* Hosts, and sets of them. */
#ifndef SC_CLUSTER_HOST_H
#define SC_CLUSTER_HOST_H

#include "base/range.h"
#include "base/truth.h"
#include "cluster/week.h"

/* Values of MXJ besides a number and SC_OPEN. */
enum { SC_MXJ_UNKNOWN = -1, SC_MXJ_CPUS = -2 };

typedef enum { SC_HOST_OPEN, SC_HOST_BUSY, SC_HOST_CLOSED, SC_HOST_DOWN } ScHostState;

/* All that is known of a host but its name. Hosts that are alike share one. */
typedef struct {
    const char *type, *model; /* NULL when unknown */
    const char *resources;    /* as in lsf.cluster; NULL when unknown */
    const ScWeek *window;
    ScInterval maxmem, maxswp, maxtmp; /* MB; output rounds them, and unknown is 0 to INFINITY */
    double cpuf;                       /* this and the next five are 0 when unknown */
    gint64 ncpus, sockets, cores, threads, numa;
    gint64 mxj;
    gint64 used; /* slots */
    ScTruth affinity;
    gboolean affinity_unset; /* lsb.hosts covers the host and does not say */
    ScHostState state;
    guint compute_unit; /* its finest compute unit, from 1; 0 for none */
} ScHostSpec;

typedef struct {
    const char *name;
    const char *key;   /* the name in upper case */
    gboolean name_cut; /* output may have cut its end off */
    const ScHostSpec *spec;
} ScHost;

/* Hosts of one shape that no queue or limit tells apart. */
typedef struct {
    const ScHostSpec *spec;
    guint spec_number; /* the index of the first class of its shape */
    guint *hosts;
    guint count;
} ScAlikeHosts;

/* The index of any host that may exist beyond the known ones. */
#define SC_UNLISTED G_MAXUINT

enum { SC_WORD_BITS = 64 };

/* A NULL pointer is the set of all hosts. */
typedef struct {
    guint words;
    guint64 *sure, *maybe; /* a bit for each host; `maybe` includes `sure` */
    ScTruth unlisted;
} ScHostSet;

ScHostSet *sc_host_set_new(ScArena *arena, guint hosts);
static inline ScTruth sc_host_set_has(const ScHostSet *set, guint host)
{
    if (!set || host == SC_UNLISTED)
        return set ? set->unlisted : SC_YES;
    guint word = host / SC_WORD_BITS;
    return (ScTruth)((set->sure[word] >> host % SC_WORD_BITS & 1) +
                     (set->maybe[word] >> host % SC_WORD_BITS & 1));
}

void sc_host_set_add(ScHostSet *set, guint host, ScTruth truth);
/* Adds every host, known or not. */
void sc_host_set_fill(ScHostSet *set, ScTruth truth);
void sc_host_set_unite(ScHostSet *set, const ScHostSet *other);
void sc_host_set_remove(ScHostSet *set, const ScHostSet *other);

/* A shape of which nothing is known. Its padding is zero, so that shapes can be compared as bytes.
 */
void sc_host_spec_init(ScHostSpec *spec);

gboolean sc_host_spec_has_size(const ScHostSpec *spec);

typedef struct {
    gboolean present, exclusive;
    const char *value; /* after "=", not terminated; or NULL */
    gsize value_length;
} ScHostResource;

ScHostResource sc_host_spec_resource(const ScHostSpec *spec, const char *name);

#endif
