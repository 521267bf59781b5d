/* Settings that may be unknown, and rules that can be read in more than one way. Each has a few
 * possible values, of which 0 is the likeliest. eval/certainty tries the others. */
#pragma once

#include "result/statement.h"

typedef enum {
    SC_ASSUME_HPC_ALLOCATION,
    SC_ASSUME_NCPUS,
    SC_ASSUME_UNIT,
    SC_ASSUME_RESREQ_UNIT,
    SC_ASSUME_PER_TASK,
    SC_ASSUME_BALANCE,
    SC_ASSUME_BY_SLOT,
    SC_ASSUME_MXJ,
    SC_ASSUME_ROUNDING,
    SC_ASSUME_ALL_JOBS,
    SC_ASSUME_AFFINITY,
    SC_ASSUME_PROCESSORS,
    SC_ASSUME_UNIX_GROUPS,
    SC_ASSUME_DEFAULT_GROUP,
    SC_ASSUME_EQUIVALENCE,
    SC_ASSUME_RESERVED_HOSTS,
    SC_ASSUME_SOURCES,
    SC_ASSUME_THREADS,
    SC_ASSUME_HOST_SLOTS,
    SC_ASSUMPTIONS
} ScAssumption;

/* One value for each assumption. */
typedef struct {
    guint8 value[SC_ASSUMPTIONS];
} ScAssumed;

typedef struct {
    guint values;         /* how many are possible */
    const char *sentence; /* what value 0 takes to be true */
} ScAssumptionSpec;

extern const ScAssumptionSpec sc_assumptions[SC_ASSUMPTIONS];
