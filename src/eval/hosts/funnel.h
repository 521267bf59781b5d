/* The count of the hosts that are left after each condition of one term. Only shortage.c and
 * gpu_shortage.c use it. */
#pragma once

#include "eval/hosts/problem_build.h"

typedef struct {
    const ScProblemBuild *build;
    const ScProblem *problem;
    ScArena *arena;
    guint index; /* of the term */
    const ScSimple *simple;
    const ScProblemTerm *term;
    gint64 fullest; /* the tasks that one host must take */
    gboolean *left; /* for each host class: whether it has passed all conditions so far */
    gint64 hosts;   /* that are left */
    ScList steps;   /* ScFunnelStep */
} ScFunnel;

/* Records a step if it removes hosts. Returns whether it removed the last of them. */
static inline gboolean sc_funnel_step(ScFunnel *funnel, gint64 hosts, const ScStatement *label)
{
    if (hosts == funnel->hosts && funnel->steps.length)
        return FALSE;
    SC_ADD(funnel->arena, &funnel->steps, ScFunnelStep, hosts, label);
    funnel->hosts = hosts;
    return hosts == 0;
}

/* In gpu_shortage.c. Applies what the term asks of GPUs. NULL if hosts are left. */
ScReason *sc_follow_gpus(ScFunnel *funnel);
