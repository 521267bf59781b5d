/* What lsb.users says of users and their groups. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name;
    ScList members; /* words */
} ScUserGroup;

/* A row of lsb.users. A negative amount is no limit. */
typedef struct {
    const char *name; /* without its "@" */
    gboolean each;    /* "group@": the limits are for each member of the group */
    double max_jobs, per_cpu;
    const char *location;
} ScUserRow;
