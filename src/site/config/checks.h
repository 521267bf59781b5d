/* The checks of a configuration. Each is a row of the table in check_config.c. */
#pragma once

#include "base/work.h"
#include "result/findings.h"

typedef struct ScUserKinds ScUserKinds;

/* The user who fares best in a queue, with the last size that fared worse for every user than for
 * a job of no particular user. */
typedef struct {
    ScRange tasks;
    const char *name;
} ScBestUser;

/* The configuration as it is at one time of the week. */
typedef struct {
    ScFindings *findings;
    ScArena *arena; /* that of the findings */
    const ScCluster *cluster;
    const ScClusterState *state;
    gint64 time;  /* a Unix time at which `state` is in force */
    int minute;   /* of the week, at that time */
    ScWork *work; /* of all the checks */
    const ScUserKinds *user_kinds;
    ScList users; /* strings: while the sizes of a queue are checked, those of sc_users_to_try() */
    ScBestUser *best_user; /* of `users` */
} ScConfigCheck;

/* In spelling.c. Each checks all files. */
void sc_check_read_errors(const ScConfigCheck *check);
void sc_check_rule_mistakes(const ScConfigCheck *check);
void sc_check_keywords(const ScConfigCheck *check);

/* In names.c. The first checks the lists of names in all files. */
void sc_check_listed_names(const ScConfigCheck *check);
void sc_check_resreq_names(const ScConfigCheck *check, const ScQueueConfig *config);

/* In hosts.c */
void sc_check_host_names(const ScConfigCheck *check);

/* In queues.c. They evaluate jobs that have no options but a queue or an application, and -n. */
void sc_check_queue_sizes(const ScConfigCheck *of_cluster, const ScQueueConfig *queue);
void sc_check_default_memory(const ScConfigCheck *check, const ScQueueConfig *config);

/* In users.c. What sc_users_to_try() needs, and is the same for all queues. */
const ScUserKinds *sc_user_kinds(const ScConfigCheck *check, ScArena *arena);
/* One user of each kind that lsb.users names, after "default" for everyone else.
 * Empty if `queue` may treat some other user differently, such as a member of a UNIX group. */
ScList sc_users_to_try(const ScConfigCheck *check, ScArena *arena, const ScQueueConfig *queue);

/* In limits.c. It looks at all times of the week together. */
void sc_check_limits_bind(ScFindings *findings, ScWork *work);
