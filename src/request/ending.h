/* What LSF has said about how a job ended, and about what it used. */
#pragma once

#include "base/arena.h"

/* What the text does not show is 0 or NULL. */
typedef struct {
    gboolean ended;
    const char *cause; /* such as "TERM_MEMLIMIT" */
    gint64 exit_code, signal;
    const char *signalled_by; /* the user who last asked LSF to kill it */
    double cpu_seconds, run_seconds;
    double peak_mb;     /* of the whole job, at the moments when LSF measured it */
    double reserved_mb; /* "Total Requested Memory": what the whole job reserved */

    /* Unix times. Without `has_year` they are in an arbitrary year, so only differences count. */
    gint64 started_at, ended_at;
    gboolean has_year;

    /* Of the report in a job's output or mail */
    gboolean from_report; /* the allocation counts tasks, not slots; so too in older lsb.acct */
    ScList script;        /* the lines under "LSBATCH: User input" */
    gboolean script_cut;
} ScEnding;
