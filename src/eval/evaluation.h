/* The state of one evaluation: one request, in one queue, at one time of the week, with one
 * reading of each rule. The steps in the folders below read it and fill in its result. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

/* Which reading of each rule is applied. Reading 0 is the likeliest. */
typedef struct {
    guint8 of[SC_RULES];
} ScReadings;

/* What is to be evaluated. */
typedef struct {
    const ScRequest *request;
    const ScCluster *cluster;
    const ScContext *context;
    ScReadings readings;
    gboolean verdict_only; /* the sizes on the cluster's hosts and the grant are not wanted */
    /* It does not matter whether the job has to wait for free slots on the hosts. The grant, a
     * placement and the tightest limit are not wanted. */
    gboolean may_wait;
    gboolean
        was_interactive; /* the request varies a job that is interactive, but does not say so */
    /* The queue of the job that the request varies, if LSF has accepted that job. The user may
     * then use that queue and the job's -G, whatever the cluster's files say. */
    const char *accepted_in;
    ScList excused_rules;    /* strings: the site rules that this accepted job breaks already */
    gboolean is_sketch;      /* it stands for all larger jobs too, with any further options */
    double memory_left_free; /* the part of each host's memory that the job may not take */
} ScInput;

typedef struct {
    ScInput input;
    const ScRequest *request; /* the input's, with the defaults of the site's rules */
    const ScContext *context;
    int minute;                  /* of the week */
    const ScClusterState *state; /* the cluster at that minute */
    ScResult *result;
    ScArena *arena; /* the result's, which also holds this struct */
    ScWork *work;   /* the context's */

    ScRuleSet consulted; /* the rules whose reading was asked for */
    /* Rules whose reading was asked for by sc_reading_for_cap. Unless one is also in `consulted`,
     * its other reading is known to give the same answer. */
    ScRuleSet without_effect;
    const ScQueueConfig *queue, *application; /* NULL when not known */
    const ScHostSet *chosen_hosts;            /* of -m or -hostfile */
    const ScGpuString *gpus;      /* -gpu merged with GPU_REQ; NULL if that gives the job no GPUs */
    const ScUser *user;           /* the context's, or the one that -user names */
    const ScHostSet *queue_hosts; /* the queue's, unless -m lets the job leave them */
    ScFirstHosts first_hosts;     /* of -m, or else of the queue */
    ScUnit stated_unit;  /* of LSF_UNIT_FOR_LIMITS, once it has been read; otherwise SC_BARE */
    gboolean sets_ncpus; /* --set gives EGO_DEFINE_NCPUS, so the hosts are counted differently */
    ScList caveats;      /* ScStatement: for the result, if the job can run */
    ScMembership certain_groups;  /* names absent from lsb.users count as users */
    ScMembership possible_groups; /* such names may be the user's UNIX groups */
    ScList caps;                  /* ScCap: the limits that apply to the job */
    ScList unchecked_resources; /* names that the job asks for, and of which too little is known */
    ScList excused_rules; /* strings: the site rules that the job breaks, if LSF has accepted it */
    gboolean selects_by_gpus; /* select[] has read the number of GPUs of a host */
    gboolean unproved;        /* nothing was found that stops the job, but no placement either */
    gboolean wait_unproved;   /* it waits for other jobs, but no placement was found without them */
    gboolean unfinished; /* the work was spent before it had its verdict, so that means nothing */
} ScEvaluation;

/* The cluster at a minute of the week, as the input's readings take it. */
const ScClusterState *sc_input_state(const ScInput *input, int minute);
/* An evaluation with an empty result. Freeing that result frees the evaluation too. */
ScEvaluation *sc_evaluation_new(const ScInput *input, int minute);
void sc_evaluation_free(ScEvaluation *eval);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScEvaluation, sc_evaluation_free)

/* Counts `count` things that take `steps` each. FALSE if the work is spent. */
static inline gboolean sc_spend(const ScEvaluation *eval, gint64 count, gint64 steps)
{
    sc_work_add(eval->work, count, steps);
    sc_work_check_memory(eval->work, sc_arena_size(eval->arena));
    return !sc_work_is_spent(eval->work);
}

/* The reading of a rule to apply. Ask only where the readings differ, because asking makes slotcalc
 * evaluate the job again under each of them. */
guint sc_reading(ScEvaluation *eval, ScRule rule);
/* The same for a rule whose other reading only takes a cap away. That cap must have the rule in its
 * `rule`, so that sc_reading is called if the cap turns out to matter. */
guint sc_reading_for_cap(ScEvaluation *eval, ScRule rule);
/* Records that the job's size or placement depends on a rule, and so every reason about them. */
void sc_uses(ScEvaluation *eval, ScRule rule);
/* Adds a new reason to `reasons`, which are the result's or a plan's, and returns it. */
ScReason *sc_add_reason(ScEvaluation *eval, ScList *reasons, ScVerdict effect, ScCode code,
                        const ScStatement *statement);

/* These take the arguments of SC_SAY in place of a statement. */
#define SC_NOT_CHECKED(eval, ...)                                                                  \
    sc_result_not_checked((eval)->result, SC_SAY((eval)->arena, __VA_ARGS__))
#define SC_DIAGNOSE(eval, severity, code, location, ...)                                           \
    sc_result_diagnose((eval)->result, severity, code, location,                                   \
                       &(ScStatement){.sentence = __VA_ARGS__})
#define SC_WORDS(eval, ...) sc_result_words((eval)->result, &(ScStatement){.sentence = __VA_ARGS__})
/* Records that `reason` stands only if the sentence is true. */
void sc_doubt(ScEvaluation *eval, ScReason *reason, const char *sentence);
