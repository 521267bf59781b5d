/* States a plan and its candidate hosts as a problem for the solver, which knows only numbers. */
#pragma once

#include "eval/hosts/candidates.h"
#include "solver/problem.h"

/* How many tasks of one term a host could take, if each of these were the only bound. */
typedef struct {
    gint64 by_processor_units, by_slots, by_resource[SC_MOST_RESOURCES];
} ScTaskBounds;

typedef struct {
    ScEvaluation *eval;
    const ScPlan *plan;
    ScCandidates candidates;
    const char *resources[SC_MOST_RESOURCES + 1]; /* the names of the problem's; ends in NULL */
    ScList usable;                                /* ScCandidate: one for each host class */
    ScProblem problem;                            /* on idle hosts, with no limits */
    ScTaskBounds *bounds;                         /* for each host class, then each term */
    gint64 left_out; /* hosts that match, but are down and of unknown size */
} ScProblemBuild;

ScProblemBuild *sc_build_problem(ScEvaluation *eval, const ScPlan *plan, ScCandidates candidates);
/* The index of a resource in the problem, or -1 if the job does not reserve it. */
int sc_build_resource(const ScProblemBuild *build, const char *name);
/* For each host class, whether it is surely in `hosts`; NULL if all are. */
const gboolean *sc_build_pool(const ScProblemBuild *build, const ScHostSet *hosts);

/* Lowers the tasks that each term can have on the class, after its slots or room were lowered.
 * `bounds` has an entry for each term, or is NULL. */
void sc_refit_class(const ScProblem *problem, ScHostClass *host_class, ScTaskBounds *bounds);
/* The fewest tasks that the term's fullest host must take, and at least 1. */
gint64 sc_term_fullest(const ScProblemTerm *term);
/* What the term needs of a resource on that host. */
double sc_term_need(const ScProblemTerm *term, int resource);
