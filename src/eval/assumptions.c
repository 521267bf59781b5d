#include "eval/assumptions.h"

const ScAssumptionSpec sc_assumptions[SC_ASSUMPTIONS] = {
    [SC_ASSUME_HPC_ALLOCATION] = {2, sc_say_assume_hpc_allocation},
    [SC_ASSUME_NCPUS] = {3, sc_say_assume_ncpus},
    [SC_ASSUME_UNIT] = {4, sc_say_assume_unit},
    [SC_ASSUME_RESREQ_UNIT] = {2, sc_say_assume_resreq_unit},
    [SC_ASSUME_PER_TASK] = {2, sc_say_assume_per_task},
    [SC_ASSUME_BALANCE] = {2, sc_say_assume_balance},
    [SC_ASSUME_BY_SLOT] = {2, sc_say_assume_by_slot},
    [SC_ASSUME_MXJ] = {2, sc_say_assume_mxj},
    [SC_ASSUME_ROUNDING] = {2, sc_say_assume_rounding},
    [SC_ASSUME_ALL_JOBS] = {2, sc_say_assume_alljobs},
    [SC_ASSUME_AFFINITY] = {2, sc_say_assume_affinity},
    [SC_ASSUME_PROCESSORS] = {2, sc_say_assume_processors},
    [SC_ASSUME_UNIX_GROUPS] = {2, sc_say_assume_unix_groups},
    [SC_ASSUME_DEFAULT_GROUP] = {2, sc_say_assume_default_group},
    [SC_ASSUME_EQUIVALENCE] = {2, sc_say_assume_equivalence},
    [SC_ASSUME_RESERVED_HOSTS] = {2, sc_say_assume_reserved_hosts},
    [SC_ASSUME_SOURCES] = {2, sc_say_assume_sources},
    [SC_ASSUME_THREADS] = {2, sc_say_assume_threads},
    [SC_ASSUME_HOST_SLOTS] = {2, sc_say_assume_host_slots},
};
