/* Works out which QOS and which associations set the limits of a job. An association is Slurm's
 * record of one user in one account, or of one account. */
#pragma once

#include "base/truth.h"
#include "sched/case.h"

/* A QOS or an association. */
typedef struct {
    const char *name; /* for messages: "QOS normal" or "account chem" */
    gboolean is_qos;
    gboolean is_unsure;     /* an account that may or may not be above the job's */
    gboolean may_not_exist; /* the QOS of a partition that was not read */
    ScList row;             /* ScRecord; empty if it was not read */
} ScPolicyLevel;

/* What holds for the job with one account and one QOS. */
typedef struct {
    const char *account;          /* NULL if it is not known */
    const char *qos;              /* the job's own */
    ScList qos_row;               /* ScRecord */
    const ScStatement *qos_doubt; /* what was assumed to choose that QOS, or NULL */
    ScList levels;                /* ScPolicyLevel, in the order in which they count */
    gboolean lacks_parents;       /* accounts above the job's may be missing from them */
    ScReason *refusal;            /* why sbatch refuses this account or QOS, or NULL */
} ScPolicy;

typedef struct {
    /* ScPolicy: several if the default account or QOS is not known; none if there is a refusal. */
    ScList policies;
    ScReason *refusal;
    ScTruth enforces_limits;
    ScList doubts;                 /* ScStatement: what a verdict that the job can run assumes */
    const ScStatement *other_user; /* why the job is not taken as that of the context's user */
} ScPolicies;

gboolean sc_has_sacctmgr_output(const ScCluster *cluster);
/* Whether Slurm has taken the job already, so that nothing can refuse it. */
gboolean sc_is_accepted(const ScForeignCase *in);
ScPolicies sc_find_policies(const ScForeignCase *in);
/* Whether the job's own QOS has a flag such as PartitionTimeLimit. */
ScTruth sc_policies_have_flag(const ScPolicies *policies, const char *flag);
/* Records that `reason` stands only if the output that `record` is from is whole. */
void sc_rest_on_record(ScArena *arena, ScReason *reason, const ScRecord *record);
