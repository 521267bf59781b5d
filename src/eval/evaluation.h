/* One pass of judgement: a request against a cluster, under one value for each guess. */
#ifndef SC_EVAL_EVALUATION_H
#define SC_EVAL_EVALUATION_H

#include "eval/evaluate.h"

/* Settings that may be unknown, and rules that have more than one reading. Value 0 is the
 * likeliest. */
typedef enum {
    SC_GUESS_HPC_ALLOCATION,
    SC_GUESS_NCPUS,
    SC_GUESS_UNIT,
    SC_GUESS_RESREQ_UNIT,
    SC_GUESS_PER_TASK,
    SC_GUESS_BALANCE,
    SC_GUESS_BY_SLOT,
    SC_GUESS_MXJ,
    SC_GUESS_ROUNDING,
    SC_GUESS_ALL_JOBS,
    SC_GUESS_AFFINITY,
    SC_GUESS_PROCESSORS,
    SC_GUESS_UNIX_GROUPS,
    SC_GUESS_DEFAULT_GROUP,
    SC_GUESS_EQUIVALENCE,
    SC_GUESS_RESERVED_HOSTS,
    SC_GUESS_SOURCES,
    SC_GUESS_THREADS,
    SC_GUESS_HOST_SLOTS,
    SC_GUESSES
} ScAssumption;

typedef struct {
    guint8 value[SC_GUESSES];
} ScAssumed;

typedef struct {
    const ScRequest *request;
    const ScCluster *cluster;
    const ScContext *context;
    int minute; /* of the week */
    ScAssumed guesses;
    gboolean verdict_only; /* the sizes on real hosts and the grant are not wanted */
    guint consulted;       /* a bit for each guess that the pass has relied on */

    const ScClusterState *state;
    const ScQueueConfig *queue, *application; /* NULL when not known */
    const ScHostSet *chosen_hosts;            /* of -m or -hostfile */
    ScMembership members[2]; /* taking a stranger as no group of the user's, and as maybe one */
    gboolean unproved;       /* no obstacle was found, but no placement either */
    ScArena *arena;          /* the result's */
    ScResult *result;
} ScEvaluation;

/* Fills `pass->result` with the verdict, figures and reasons; the caller frees it. */
void sc_pass_run(ScEvaluation *eval);
/* Runs a pass like `model` for another request or other guesses. */
ScEvaluation sc_pass_again(const ScEvaluation *model, const ScRequest *request, ScAssumed guesses);
/* judge.c: the same for one queue, which may be NULL, on `pass->site`. */
void sc_pass_judge(ScEvaluation *eval, const char *queue);

void sc_pass_assume(ScEvaluation *eval, const char *assumption);
void sc_pass_skip(ScEvaluation *eval, const char *not_checked);

#endif
