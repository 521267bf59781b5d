/* Decides whether a condition of a site rule holds for a job. */
#pragma once

#include "eval/evaluation.h"

/* Evaluates a request without any site rule. */
typedef ScEvaluation *ScEvaluator(const ScInput *input);

/* A job as site rules see it. */
typedef struct {
    const ScInput *input;
    ScEvaluation *eval;    /* of the input; if NULL, `evaluate` makes it when a value needs it */
    ScEvaluator *evaluate; /* the caller frees what it has made */
    gboolean may_grow;     /* each number may be larger, and each missing option may be given */
    guint compared;        /* a bit for each ScRuleField whose value was read */
} ScRuledJob;

/* SC_MAYBE if it depends on a value that is not known, or on where in its range a value lies. */
ScTruth sc_condition_holds(ScRuledJob *job, const ScExpr *condition);
/* Whether the job's options include the one for `field`. */
ScTruth sc_job_gives(ScRuledJob *job, ScRuleField field);
/* Whether a job that is judged again may have had the option, although its record lacks it. */
gboolean sc_option_is_hidden(const ScContext *context, const char *name);
/* The options that `condition` demands and the job lacks, as strings such as "-P PROJECT". */
ScList sc_missing_options(ScRuledJob *job, ScArena *arena, const ScExpr *condition);
