/* What has been read of one job so far, and how that becomes a job. */
#ifndef SC_READ_JOBS_DRAFT_H
#define SC_READ_JOBS_DRAFT_H

#include "request/job.h"

/* Of two values that bsub would refuse together, the earlier here is kept. */
typedef enum {
    SC_JOB_TASKS,
    SC_JOB_COMBINED,
    SC_JOB_REQUESTED,
    SC_JOB_QUEUE,
    SC_JOB_EXCLUSIVE,
    SC_JOB_HOSTS,
    SC_JOB_PROJECT,
    SC_JOB_APPLICATION,
    SC_JOB_USER_GROUP,
    SC_JOB_DEPENDENCY,
    SC_JOB_RESERVATION,
    SC_JOB_SERVICE_CLASS,
    SC_JOB_NAME,
    SC_JOB_FIELDS,
} ScJobField;

typedef struct {
    ScArena *arena;
    ScJob job; /* without its request */
    const char *values[SC_JOB_FIELDS];
    gboolean queue_may_be_cut;
    gboolean reasons_are_old; /* from an earlier entry for the job, so new ones replace them */
    GHashTable *shares;       /* job.allocation by host */
    const char *command;      /* what follows "bsub" */
    ScList directives;        /* #BSUB lines */
    gboolean outdated;        /* by a bmod or bswitch after the submission */
    ScList unread;            /* warnings about input that was left out */
} ScJobDraft;

/* Takes over a draft whose request is complete. */
typedef void ScDraftReceiver(void *data, ScJobDraft *draft);

ScJobDraft *sc_draft_new(void);
void sc_draft_free(ScJobDraft *draft);

/* Copies `value`, unless it is empty or "-". */
void sc_draft_set(ScJobDraft *draft, ScJobField field, const char *value);
/* Adds a warning about input that was left out. */
void sc_draft_warn(ScJobDraft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sc_draft_clear_allocation(ScJobDraft *draft);
void sc_draft_add_share(ScJobDraft *draft, const char *host, gint64 slots);
/* Adds hosts written as "a:4*b" or "<a> <4*b>". */
void sc_draft_allocate(ScJobDraft *draft, const char *hosts);

gboolean sc_draft_has_submission(const ScJobDraft *draft);
/* Fills in what `draft` lacks from the bsub line, script and reasons in `submission`. */
void sc_draft_fill_from(ScJobDraft *draft, const ScJobDraft *submission);
/* Sets draft->job.request, which takes over the draft: freeing the request frees both. */
void sc_draft_set_request(ScJobDraft *draft, ScRequest *request);
/* The same with the request that the draft describes. */
void sc_draft_finalize(ScJobDraft *draft);

#endif
