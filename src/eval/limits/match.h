/* The limits that apply to one job, each reduced to a cap on the job or on each host. */
#ifndef SC_EVAL_LIMITS_MATCH_H
#define SC_EVAL_LIMITS_MATCH_H

#include "eval/evaluation.h"

typedef struct {
    const ScLimit *limit;
    gboolean on_each_host;
    double amount;        /* slots, jobs, MB or units; or so many for each CPU; or a percentage */
    const char *group;    /* whose shared limit it is, or NULL */
    const ScUsage *usage; /* NULL if it is not known */
} ScCap;

/* ScCap, for the pass's user, queue, project and application. */
ScList sc_find_caps(ScEvaluation *eval);

/* What a cap allows on one host of `spec`; INFINITY when that is unknown. */
double sc_cap_on_host(ScEvaluation *eval, const ScCap *cap, const ScHostSpec *spec);
/* "queue hpc allows each user 16", given "16". */
const char *sc_cap_text(ScEvaluation *eval, const ScCap *cap, const char *amount);
/* A reason that names the cap, its place and LSF's own words for it. */
ScReason *sc_cap_reason(ScEvaluation *eval, const ScCap *cap, ScVerdict effect,
                        const char *message);

#endif
