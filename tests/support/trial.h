/* One round of a property test: a cluster in a directory, and jobs that are judged as the hook
 * judges them. A round's number is its seed. */
#pragma once

#include "harness.h"
#include "site.h"

#include "cluster/cluster.h"
#include "cluster/members.h"
#include "result/reason.h"

enum { TRIAL_JOBS = 12 };

typedef struct {
    ScVerdict verdict; /* "unchecked" if the hook would fail, and so let the job pass */
    gboolean certain;
    ScRange slots;
    gint64 grant;
} Answer;

typedef struct {
    int round;
    ScArena *arena;
    GRand *rand;
    const char *directory;
    ScUser user;                  /* ann, unless a test changes it */
    Site site;                    /* not used in round 0, whose cluster is examples/campus */
    ScList files, changed_files;  /* SiteFile: as the round began, and as they are now */
    const char *jobs[TRIAL_JOBS]; /* parameter files */
    ScCluster *cluster;           /* NULL if the hook could not use it */
} Trial;

/* Calls `test` for each round, with its cluster loaded. PROPERTY_SCALE=N in the environment gives N
 * times as many rounds, and PROPERTY_ROUND=N only that one. */
typedef void TrialTest(Trial *trial, int *counts);
void run_trials(TrialTest *test, int rounds, int *counts);
/* The same for round 0 alone. */
void run_campus_trial(TrialTest *test, int *counts);
/* Fails if the property was put to the test fewer than `least` times. */
void assert_exercised(const char *what, int count, int least);

/* Writes `files` (SiteFile) and loads them. */
void trial_load(Trial *trial, ScList files);
/* The same for the round's own files, of which `file` now has `text`. */
void trial_change(Trial *trial, const SiteFile *file, const char *text);
Answer trial_judge(const Trial *trial, const char *job);
/* Runs the real hook in reject mode, and returns whether it blocks the job. */
gboolean trial_hook_blocks(const Trial *trial, const char *job);
/* Prints the job, the files and what was changed in them, and fails. */
void trial_fail(const Trial *trial, const char *job, Answer before, Answer after);
