/* How a job ended, as slotcalc explains it. */
#pragma once

#include "base/rules.h"
#include "result/statement.h"

/* Who set the limit that ended a job. */
typedef enum {
    SC_SET_BY_UNKNOWN,
    SC_SET_BY_JOB,
    SC_SET_BY_DEFAULT, /* of the queue or the application */
    SC_SET_BY_MAXIMUM, /* of the same; a job that gives no limit gets it if there is no default */
    SC_SET_BY_RESERVATION, /* the site probably makes the limit from rusage[mem] */
} ScLimitSetter;

typedef struct {
    gboolean failed;            /* it was killed, or it ended with an error */
    const ScStatement *summary; /* the first line */
    const ScStatement *advice;  /* what to do next; may be NULL */

    /* Of the run limit or memory limit that ended it. `counted` is SC_NO_FIGURES for any other end.
     * The amounts are minutes or MB for the whole job, and 0 if they are not known. */
    ScCounted counted;
    double limit, used;
    ScLimitSetter setter;
    const char *level;        /* "queue" or "application", if one of them set the limit */
    const char *location;     /* where that limit is set, or NULL */
    ScRule rule;              /* by which the limit or its setter was found, or SC_RULE_NONE */
    const ScStatement *whose; /* the same for people; NULL for any other end */

    /* MB that the whole job reserved. The two differ if it is not known whether the amount counts
     * once on each host (the minimum) or for each task (the maximum). */
    ScInterval reserved;
} ScEnded;
