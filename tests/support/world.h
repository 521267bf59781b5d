/* A small random cluster and request, in plain numbers and as the text that slotcalc reads. */
#pragma once

#include "sched/verdict/evaluate.h"

enum { MOST_HOSTS = 5, MOST_TERMS = 2, MOST_BRANCHES = 2, RACKS = 3, NONE = 999 };
enum { ANYHOW, ONE_HOST, PTILE, BLOCK, STRIPE, PTILE_MXJ, SPANS };
enum { PLAIN, CORES, CORES_IN_SOCKET, SOCKET, NUMA, OWN_SOCKET, WHOLE_SOCKETS, AFFINITIES };
enum { NO_MEMORY, FOR_TASK, FOR_HOST, FOR_JOB, METHODS };
enum { NO_CU, MAXCUS, USABLE, BALANCE, CU_RULES };

typedef struct {
    int sockets, cores, numa, memory, model, rack;
    gboolean ib, pooled;
} Host;

typedef struct {
    int count; /* 0 for the rest */
    int span, tile, affinity, cores, method, memory, cu, cu_value;
    gboolean ib, same;
} Term;

typedef struct {
    Term terms[MOST_TERMS];
    int term_count;
    gboolean same;
} Branch;

typedef struct {
    Host hosts[MOST_HOSTS];
    int host_count;
    int user_slots, host_slots, pool_slots, memory, host_limit; /* limits, or NONE */
    Branch branches[MOST_BRANCHES];
    int branch_count, least, most;
    gboolean exclusive;
} World;

World random_world(GRand *rand);
void write_resreq(GString *out, const World *world);
/* Appends the files that it is read from to `shown`. */
ScCluster *cluster_of(const World *world, GString *shown);
