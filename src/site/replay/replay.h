/* Counts how slotcalc and LSF agree on a stream of jobs. Its memory grows with the number of users
 * and of causes, but not with the number of jobs. */
#pragma once

#include "site/replay/judge.h"
#include "why/alike.h"

enum { SC_REPLAY_EXAMPLES = 3, SC_REPLAY_PLACES = 10 }; /* how many of each are kept */

/* The jobs that disagree for one code, limit and queue, with the same rules at fault. */
typedef struct {
    ScCode code;
    const char *queue, *limit, *limit_location; /* each may be NULL */
    const char *message, *file;                 /* of the first job */
    ScVerdict verdict;
    ScRuleSet at_fault, refuted;
    gint64 jobs;
    gint64 certain;  /* how many of them slotcalc is certain to stop */
    ScList examples; /* the ids of the first jobs */
    gint64 last_end; /* the Unix time at which the latest of them ended; 0 if none shows it */
    guint number;    /* in the order in which the causes were found */
} ScReplayCause;

typedef struct {
    gint64 agree, disagree; /* a job disagrees with a rule only if that rule is at fault */
    gint64 confirm, refute; /* those that only this reading, or only another one, explains */
} ScRuleCount;

typedef struct {
    ScArena *arena;
    const ScCluster *cluster;
    ScContext context;
    const char *default_user; /* for a job that names none; may be NULL */
    GHashTable *users, *cause_index;
    GHashTable *group_names; /* for sc_read_next_user */
    ScAlikeJobs *alike;

    gint64 jobs;
    gint64 kinds[SC_JOB_KINDS];
    gint64 agree, disagree;
    gint64 unchecked; /* of those that agree: no limit or host was known for them */
    gint64 unread;    /* records */
    ScList places;    /* messages about the first of those */
    ScList causes;    /* ScReplayCause */
    ScRuleCount rules[SC_RULES];
} ScReplay;

/* The replay lives in `arena`. */
ScReplay *sc_replay_new(ScArena *arena, const ScCluster *cluster, gint64 time,
                        const char *default_user);
/* The context in which a job is judged: its user, and the time. */
ScContext sc_replay_context(ScReplay *replay, const ScJob *job);
/* Counts a job of `file`. Returns its cause if it disagrees, and else NULL. */
const ScReplayCause *sc_replay_add(ScReplay *replay, const ScJob *job, const char *file);
/* Counts a record that could not be read. `message` says where it is and what is wrong. */
void sc_replay_add_unread(ScReplay *replay, const char *message);
/* FALSE if there was no record, or if each was counted as unread. */
gboolean sc_replay_read_any(const ScReplay *replay);
/* Puts the causes with the most jobs first. */
void sc_replay_finish(ScReplay *replay);
