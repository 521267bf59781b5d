/* The causes that LSF records for the end of a job, in plain words. */
#pragma once

#include "result/statement.h"

typedef struct {
    const char *name;    /* such as TERM_RUNLIMIT */
    const char *meaning; /* a sentence about "this job" */
    const char *advice;  /* may be NULL */
    ScCounted counted;   /* SC_MINUTES or SC_MEGABYTES for the two limits that slotcalc knows */
} ScEndCause;

/* NULL if `name` is NULL, or is not in the table. */
const ScEndCause *sc_end_cause(const char *name);
/* What a signal usually means on Linux, such as "SIGSEGV, a crash"; or NULL. */
const char *sc_signal_meaning(gint64 signal);
