/* What rusage reserves, and what -M limits. */
#pragma once

#include "eval/evaluation.h"

typedef struct {
    double amount; /* at the job's start; 0 if the resource is not reserved */
    ScMethod method;
    const ScQuantity *written; /* NULL if the resource is not reserved */
    double
        on_one_host; /* of an amount for the whole job, what one host must have; see sc_demand_of */
} ScReservation;

ScReservation sc_reservation_of(ScEvaluation *eval, const ScChoice *choice, const char *resource);
/* How many times a term reserves an amount that has this method. */
ScRange sc_reservation_times(const ScTermPlan *term, ScMethod method);
/* The least and the most that a term reserves in all, over the choices of its rusage. */
ScInterval sc_reservation_total(ScEvaluation *eval, const ScTermPlan *term, const char *resource);
/* The least and the most tasks on the host that has most of the term's `tasks`. */
ScRange sc_fullest_host(const ScTermPlan *term, ScRange tasks);

/* The amount of -M or MEMLIMIT. LSF rounds it up to a whole number of the cluster's unit. */
double sc_memory_limit_mb(ScEvaluation *eval, ScAmount amount);

/* What the amount of -M applies to. */
typedef enum {
    SC_LIMITS_PROCESS,
    SC_LIMITS_JOB,
    SC_LIMITS_TASK,
    SC_LIMITS_HOST,
    SC_LIMITS_UNKNOWN
} ScLimitScope;

ScLimitScope sc_memory_limit_scope(const ScEvaluation *eval);
/* Whether it is known that a job is killed at its memory limit. */
gboolean sc_memory_limit_kills(const ScEvaluation *eval);
/* Whether a memory limit lets the tasks of `term` use less than they reserve. It sets `figures` to
 * what they reserve and the most that they could use. */
gboolean sc_limit_is_below(ScEvaluation *eval, const ScTermPlan *term, ScReservation reservation,
                           double limit_mb, ScFigures *figures);
/* Fills in the result's `memory` from its plans. */
void sc_summarise_memory(ScEvaluation *eval);
