/* A plan and its candidate hosts, stated as a puzzle. */
#ifndef SC_EVAL_HOSTS_PROBLEM_BUILD_H
#define SC_EVAL_HOSTS_PROBLEM_BUILD_H

#include "eval/hosts/candidates.h"
#include "eval/limits/match.h"
#include "solver/problem.h"

/* What bounds the tasks of one term on one host, each by itself. */
typedef struct {
    gint64 by_units, by_slots, by_resource[SC_MOST_RESOURCES];
} ScRoom;

typedef struct {
    ScEvaluation *eval;
    const ScPlan *plan;
    ScCandidates candidates;
    const char *resources[SC_MOST_RESOURCES + 1]; /* ends in NULL */
    ScList sources;                               /* ScCandidate, one for each bin */
    ScProblem problem;                            /* on idle hosts, with no limits */
    ScRoom *rooms;                                /* for each bin, then each term */
    gint64 left_out; /* eligible hosts that are down and of unknown size */
} ScProblemBuild;

ScProblemBuild *sc_board_new(ScEvaluation *eval, const ScPlan *plan, ScCandidates candidates);

/* The puzzle under those of `caps` (ScCap) that hold on each host. `*binds` tells whether any of
 * them takes room away. */
ScProblem sc_board_capped(const ScProblemBuild *build, ScList caps, gboolean *binds);
gboolean sc_board_cap_binds(const ScProblemBuild *build, const ScCap *cap);
/* Takes away the hosts that are down, closed or full, and the slots in use. FALSE if there are
 * none. */
gboolean sc_board_restrict_to_now(const ScProblemBuild *build, ScProblem *problem, int minute,
                                  gboolean with_usage);

/* The resource's index, or -1 if the job does not reserve it. */
int sc_board_resource(const ScProblemBuild *build, const char *name);
/* For each bin, whether it is surely in `hosts`; NULL if all are. */
const gboolean *sc_board_pool(const ScProblemBuild *build, const ScHostSet *hosts);

#endif
