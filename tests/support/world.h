/* A small random cluster and request, in plain numbers and as the text that slotcalc reads. */
#pragma once

#include "sched/verdict/evaluate.h"

enum { MOST_HOSTS = 5, MOST_TERMS = 2, MOST_BRANCHES = 2, RACKS = 3, NONE = 999 };
enum { ANYHOW, ONE_HOST, PTILE, BLOCK, STRIPE, PTILE_MXJ, SPANS };
enum { PLAIN, CORES, CORES_IN_SOCKET, SOCKET, NUMA, OWN_SOCKET, WHOLE_SOCKETS, AFFINITIES };
enum { NO_MEMORY, FOR_TASK, FOR_HOST, FOR_JOB, METHODS };
enum { NO_CU, MAXCUS, USABLE, BALANCE, CU_RULES };
enum { SMALL_GPU, LARGE_GPU, GPU_MODELS };
enum { ANY_GPU, SMALL_BY_MODEL, LARGE_BY_MODEL, LARGE_BY_MEMORY, GPU_KINDS };

typedef struct {
    int sockets, cores, numa, memory, model, rack;
    gboolean ib, pooled;
    int gpus[GPU_MODELS];
} Host;

typedef struct {
    int count; /* 0 for the rest */
    int span, tile, affinity, cores, method, memory, cu, cu_value;
    gboolean ib, same;
    int gpus, gpu_kind;
    gboolean gpus_for_task;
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
    int user_gpus, host_gpus, pool_gpus;                        /* the same */
    Branch branches[MOST_BRANCHES];
    int branch_count, least, most;
    gboolean exclusive, has_gpus;
} World;

World random_world(GRand *rand);
/* Gives the hosts GPUs, and makes the request ask for some. */
void add_random_gpus(GRand *rand, World *world);
void write_resreq(GString *out, const World *world);
/* Appends the files that it is read from to `shown`. */
ScCluster *cluster_of(const World *world, GString *shown);
