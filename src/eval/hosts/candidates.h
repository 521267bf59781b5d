/* Sorts the cluster's hosts into candidates: groups of hosts that are all the same to this job. For
 * each candidate it finds the first condition, if any, that keeps each term of the job off it. */
#pragma once

#include "eval/evaluation.h"

/* A term's conditions, in the order they are applied. The clauses of its select come last. */
enum {
    SC_STAGE_QUEUE,
    SC_STAGE_CHOSEN,
    SC_STAGE_PARTITION,
    SC_STAGE_RESERVED,
    SC_STAGE_AFFINITY,
    SC_STAGE_COMPUTE_UNIT,
    SC_STAGE_CLAUSES
};
#define SC_ELIGIBLE G_MAXUINT

typedef struct {
    /* Its `capacity` is the highest among the hosts. The slots in use may differ from host to host,
     * so they must be read from its groups. */
    ScHostSpec *spec;
    guint host;    /* the first host; SC_UNLISTED for hosts that may exist beyond the known ones */
    gint64 count;  /* of hosts */
    gint64 pinned; /* the tasks that -hostfile gives the host; otherwise SC_OPEN */
    guint *stage;  /* for each term: the condition that the hosts fail, or SC_ELIGIBLE */
    /* All its hosts, unless they are outside the queue. Each item is an ScList of ScAlikeHosts:
     * that of a whole family, or `own_groups`. */
    ScList group_lists, own_groups;
    guint64 in_limits; /* a hash of which of the job's limits have its hosts */
    const ScHostPool
        *partition; /* a host partition that it is in, and in which the user has no share */
} ScCandidate;

/* Runs the statement after it for each ScAlikeHosts of a candidate. */
#define SC_EACH_GROUP(group, candidate)                                                            \
    SC_EACH (const ScList, group##_list, (candidate)->group_lists)                                 \
        SC_EACH (const ScAlikeHosts, group, *group##_list)

typedef struct {
    ScList all;      /* ScCandidate; those of one compute unit stand together */
    ScList *clauses; /* for each term: the ScExpr that its select joins with && */
    gboolean open;   /* the job could use hosts that are not known */
} ScCandidates;

/* `caps` (ScCap) matter because hosts that a limit tells apart must be different candidates. */
ScCandidates sc_find_candidates(ScEvaluation *eval, const ScPlan *plan, ScList caps);
/* One candidate that stands for any number of hosts, of which nothing is known. */
ScCandidates sc_unknown_candidates(ScEvaluation *eval, const ScPlan *plan);
/* Adds some hosts to a candidate. */
void sc_candidate_add(ScArena *arena, ScCandidate *candidate, const ScAlikeHosts *group);
/* Sorts a list of ScCandidate by compute unit, and then by first host. */
void sc_sort_candidates(const ScClusterState *state, ScList candidates);
/* The index of the candidate's `n`th host, from 0. */
guint sc_candidate_host(const ScCandidate *candidate, gint64 n);
/* Whether it is not known for sure that its hosts are among those of the queue and of -m. */
gboolean sc_candidate_is_unsure(const ScEvaluation *eval, const ScCandidate *candidate);
/* The compute unit of the type that `cu` names which a host is in, from 1; 0 for none. */
guint sc_host_compute_unit(const ScEvaluation *eval, const ScHostSpec *spec, const ScCu *cu);
