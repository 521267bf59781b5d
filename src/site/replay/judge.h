/* Judges a job that has run as if it were new, and compares the result with what LSF did. */
#pragma once

#include "cluster/cluster.h"
#include "eval/context.h"
#include "result/result.h"

typedef enum {
    SC_JOB_COMPARABLE,
    SC_JOB_NOT_STARTED, /* so it proves nothing */
    SC_JOB_NOT_SHOWN,   /* the record does not show what the job asked for */
    SC_JOB_NOT_OF_LSF,
    SC_JOB_KINDS
} ScJobKind;

typedef struct {
    const ScReason *cause; /* the disagreement, which is the result's first reason; or NULL */
    ScRuleSet used;        /* the inferred rules that the evaluation applied */
    ScRuleSet confirmed;   /* those of them whose other readings would all disagree with LSF */
    ScRuleSet at_fault;    /* the rules, inferred or not, that the disagreement is put down to */
    ScRuleSet refuted;     /* those of them with another reading that agrees with LSF */
} ScJudgement;

ScJobKind sc_job_kind(const ScJob *job);
/* The reason for "never" or "rejected"; NULL if the job is stopped only for the moment. */
ScReason *sc_reason_that_stops(const ScResult *result);
/* `job`, with -I if its queue takes only interactive jobs and its record does not show its kind. */
const ScJob *sc_job_as_accepted(ScArena *arena, const ScJob *job, const ScClusterState *state);
/* The result of a comparable job, without fixes. Fails as sc_evaluate_bsub does. */
ScResult *sc_judge_again(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                         ScJudgement *judgement, GError **error);
