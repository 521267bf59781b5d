/* The hosts that a job could use, and for each of the others the first condition that rules it out.
 */
#ifndef SC_EVAL_HOSTS_CANDIDATES_H
#define SC_EVAL_HOSTS_CANDIDATES_H

#include "eval/evaluation.h"

/* A term's conditions in the order they are applied. The clauses of its select follow. */
enum {
    SC_STAGE_QUEUE,
    SC_STAGE_CHOSEN,
    SC_STAGE_RESERVED,
    SC_STAGE_AFFINITY,
    SC_STAGE_UNIT,
    SC_STAGE_CLAUSES
};
#define SC_ELIGIBLE G_MAXUINT

/* Hosts that nothing in the cluster or the request tells apart. */
typedef struct {
    const ScHostSpec *spec;
    const guint *hosts; /* NULL for the hosts that may exist beyond the known ones */
    guint host;         /* the first of them, or SC_UNLISTED */
    gint64 count;
    gint64 pinned;  /* the tasks that -hostfile gives it; otherwise SC_OPEN */
    guint *stage;   /* for each term: the condition that it fails, or SC_ELIGIBLE */
    ScList classes; /* ScAlikeHosts, if it is made of whole ones; `hosts` is then the first's */
} ScCandidate;

typedef struct {
    ScList all;      /* ScCandidate, those of one compute unit together */
    ScList *clauses; /* for each term: ScExpr */
    gboolean open;   /* some of them stand for unknown hosts */
} ScCandidates;

ScCandidates sc_find_candidates(ScEvaluation *eval, const ScPlan *plan, ScList caps);
/* The index of its `n`th host, from 0. */
guint sc_candidate_host(const ScCandidate *candidate, gint64 n);
/* Any number of hosts of which nothing is known. */
ScCandidates sc_unknown_candidates(ScEvaluation *eval, const ScPlan *plan);

/* Whether it is only perhaps among the hosts of the queue and of -m. */
gboolean sc_candidate_is_doubtful(const ScEvaluation *eval, const ScCandidate *candidate);
/* The compute unit, from 1, that a host is in for `cu`; 0 for none. */
guint sc_candidate_unit(const ScEvaluation *eval, const ScHostSpec *spec, const ScCu *cu);

#endif
