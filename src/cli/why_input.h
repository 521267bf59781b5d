/* The texts that slotcalc why reads: files, standard input, or what bjobs prints. Each is read
 * twice, because output about the cluster may come after the jobs. A pipe is therefore copied to a
 * temporary file. */
#pragma once

#include "cli/options.h"
#include "load/readers.h"

typedef struct {
    ScArena *arena;
    ScList texts;
    const char *name;    /* of the first, for messages */
    gboolean live;       /* bjobs was asked */
    gboolean lacks_jobs; /* it did not show all that was asked for, and a message has said so */
} ScWhyInput;

/* The bjobs command that lists the jobs of one kind, such as "-p". It takes -u USER and -q QUEUE
 * from the start of `*words`; `user` is the default, and may be NULL. Returns NULL on bad usage. */
const char *const *sc_why_listing(ScArena *arena, char ***words, const char *which,
                                  const char *user, GError **error);
extern const char sc_no_job_is_pending[];
/* The answer if `text` holds "No pending job found" or the like; otherwise NULL. */
const char *sc_no_job_answer(const char *text);
/* The message if `text` holds "Job <N> is not found"; otherwise NULL. Free it with g_free. */
char *sc_job_not_found(const char *text);

/* `words` are job numbers, files or "-", and end in NULL. If there are none, the bjobs command
 * `listing` is run. */
gboolean sc_why_input_open(ScWhyInput *input, char **words, const char *const *listing,
                           GError **error);
/* Calls sc_read_jobs on each text. Returns the number of jobs, or -1. */
gint64 sc_why_input_read(const ScWhyInput *input, ScJobVisitor *visit, void *data, GString *rest,
                         GError **error);

gboolean sc_job_holds_slots(const ScJob *job);
/* Adds `job` to the list (ScRunningJob) if it holds slots and a report has room to name it. */
void sc_running_jobs_add(ScArena *arena, ScList *running_jobs, const ScJob *job);
/* If the job waits for slots, names the user's running jobs in `result`. They come from bjobs with
 * --live, and otherwise from the saved output. */
void sc_running_jobs_look_up(const ScOptions *options, ScResult *result);
