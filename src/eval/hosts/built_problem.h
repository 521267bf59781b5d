/* A problem for the solver, with the plan and the hosts that it was made from. */
#pragma once

#include "eval/hosts/candidates.h"
#include "solver/problem.h"

/* How many tasks of one term a host could take, if each of these were the only bound. */
typedef struct {
    gint64 by_processor_units, by_slots, by_resource[SC_MOST_RESOURCES];
} ScTaskBounds;

/* The index of the GPUs among the resources of a job that reserves some. */
enum { SC_GPU_RESOURCE = 1 };

typedef struct {
    ScEvaluation *eval;
    const ScPlan *plan;
    ScCandidates candidates;
    const char *resources[SC_MOST_RESOURCES + 1]; /* the names of the problem's; ends in NULL */
    ScList usable;                                /* ScCandidate: one for each host class */
    /* The first host of each of `usable` in rising order, and the index of its class. */
    guint *first_hosts, *class_at;
    guint *found;         /* room for an index for each class, which any step may use */
    ScProblem problem;    /* on idle hosts, with no limits */
    ScTaskBounds *bounds; /* for each host class, then each term */
    gint64 left_out;      /* hosts that match, but are down and of unknown size */
    gboolean has_gpus;    /* a term reserves GPUs */
} ScProblemBuild;
