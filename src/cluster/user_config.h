/* What lsb.users says of users and their groups. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name;
    const char *marked; /* "name/", which cannot be taken for a user */
    ScList members;     /* words */
    guint position;     /* its index in the state's `user_group_list` */
    /* 0 unless it is plain (see group_index.h). 1 if it has no group inside it, and so on. */
    guint plain_levels;
} ScUserGroup;

typedef struct ScGroupIndex ScGroupIndex;

typedef enum {
    SC_USER_SLOTS,
    SC_USER_SLOTS_PER_CPU,
    SC_USER_PENDING_JOBS,
    SC_USER_PENDING_SLOTS,
    SC_USER_COLUMNS
} ScUserColumn;

/* The heading of each ScUserColumn, such as "MAX_JOBS". */
extern const char *const sc_user_columns[SC_USER_COLUMNS];

/* A row of the User section. */
typedef struct {
    const char *written;
    const char *name;                /* without its "/" or "@" */
    gboolean each;                   /* "group@": the limits are for each member of the group */
    double amounts[SC_USER_COLUMNS]; /* INFINITY is no limit */
    const char *location;
} ScUserRow;
