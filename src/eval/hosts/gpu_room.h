/* GPUs are a resource like any other, except that each term may be able to use only some of a
 * host's GPUs. This lowers the hosts of a problem to the GPUs that suit the job. */
#pragma once

#include "eval/hosts/built_problem.h"
#include "eval/hosts/gpu_match.h"

/* Which of a host's GPUs count. */
typedef enum {
    SC_GPUS_POSSIBLE,    /* all that are not known to be of the wrong kind */
    SC_GPUS_SURE,        /* only those that are known to suit the job */
    SC_GPUS_FREE,        /* those of the possible ones that other jobs leave to it now */
    SC_GPUS_SURELY_FREE, /* the same, without those that other jobs may refuse to share */
} ScGpuView;

/* What a term asks of its GPUs; NULL if it reserves none. */
const ScGpuNeed *sc_term_gpu_need(const ScTermPlan *term);
/* Whether each GPU that the plan asks for takes a whole GPU of a limit. */
gboolean sc_gpus_count_in_full(ScEvaluation *eval, const ScPlan *plan);
/* The GPUs that the fullest host of a term must have. */
double sc_gpus_on_fullest_host(const ScProblemBuild *build, guint term);
/* How many of `count` GPUs of a host the term can use, after gtile and mig. May be INFINITY. If
 * `spec` is NULL, gtile is left aside. */
double sc_usable_gpus(ScEvaluation *eval, const ScTermPlan *term, const ScHostSpec *spec,
                      gint64 count);
/* The term's gtile, from -gpu or from span; 0 if it has none. */
gint64 sc_gpu_tile(const ScTermPlan *term);

/* Lowers `problem` to the GPUs in `view`. Returns whether that took any away. */
gboolean sc_keep_gpus(const ScProblemBuild *build, ScProblem *problem, ScGpuView view);
/* For a job that has a placement in `problem`: records what could not be checked of its GPUs, and
 * returns the problem on the GPUs that are known, if those are enough. */
ScProblem sc_note_gpus(const ScProblemBuild *build, const ScProblem *problem);
