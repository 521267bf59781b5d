/* What rusage reserves, and what -M limits. */
#ifndef SC_EVAL_SIZE_MEMORY_H
#define SC_EVAL_SIZE_MEMORY_H

#include "eval/evaluation.h"

typedef struct {
    double amount; /* at the job's start; 0 if the resource is not reserved */
    ScMethod method;
    const ScQuantity *written;
} ScReservation;

ScReservation sc_reservation_of(ScEvaluation *eval, const ScChoice *choice, const char *resource);
/* What one term reserves in all, over every choice of its rusage. */
ScInterval sc_reservation_total(ScEvaluation *eval, const ScSimple *simple, const char *resource,
                                ScRange tasks, ScRange hosts);

typedef enum {
    SC_LIMITS_PROCESS,
    SC_LIMITS_JOB,
    SC_LIMITS_TASK,
    SC_LIMITS_HOST,
    SC_LIMITS_UNKNOWN
} ScLimitScope;

ScLimitScope sc_memory_limit_scope(const ScEvaluation *eval);

/* Fills in the result's `memory` from its plans. */
void sc_memory_summarise(ScEvaluation *eval);

/* memory_advice.c: warns of figures that are probably in the wrong unit, or that disagree. */
void sc_memory_advise(ScEvaluation *eval);

#endif
