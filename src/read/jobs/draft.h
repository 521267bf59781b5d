/* A draft holds what has been read about one job so far. At the end it is turned into a job. */
#pragma once

#include "request/job.h"

/* Reading fails for a job with more. A draft keeps one more than this, to show that. */
enum { SC_MAX_PENDING_REASONS = 500000 };

/* If bsub would refuse two values together, the one that comes first in this list is kept. */
typedef enum {
    SC_JOB_TASKS,
    SC_JOB_COMBINED,
    SC_JOB_REQUESTED,
    SC_JOB_GPU_COMBINED,
    SC_JOB_GPU,
    SC_JOB_QUEUE,
    SC_JOB_EXCLUSIVE,
    SC_JOB_HOSTS,
    SC_JOB_PROJECT,
    SC_JOB_APPLICATION,
    SC_JOB_USER_GROUP,
    SC_JOB_DEPENDENCY,
    SC_JOB_RESERVATION,
    SC_JOB_SERVICE_CLASS,
    SC_JOB_LICENSE_PROJECT,
    SC_JOB_RUN_LIMIT,
    SC_JOB_MEMORY_LIMIT,
    SC_JOB_HOST_LIMIT,
    SC_JOB_INTERACTIVE, /* its value is the option: -I, -Ip or -Is */
    SC_JOB_NAME,
    SC_JOB_FIELDS,
} ScJobField;

/* The parts of the report in a job's output, in their order. */
typedef enum {
    SC_NO_REPORT,
    SC_REPORT_HEAD,
    SC_REPORT_SCRIPT,
    SC_REPORT_STATUS,
    SC_REPORT_USAGE,
    SC_REPORT_OVER
} ScReportPart;

typedef struct {
    ScArena *arena;
    ScJob job; /* without its request */
    const char *values[SC_JOB_FIELDS];
    gboolean queue_may_be_cut;
    gboolean reasons_are_old; /* they are from an earlier entry, so new reasons replace them */
    GHashTable *shares;       /* job.allocation by host */
    GHashTable *gpu_ids;      /* from a host to the set of its GPUs that the job got; may be NULL */
    const char *gpu_host;     /* of the latest row in the table of those GPUs */
    const char *limit_names;  /* the heading of limits whose values are on the next line */
    const char *command;      /* what follows "bsub" */
    ScList directives;        /* #BSUB lines */
    /* Those that were shown for an earlier bsub line which read the same file. */
    ScList earlier_directives;
    gboolean command_is_cut;
    gboolean was_accepted; /* bsub answered with a job's number */
    int outdated;  /* how many bmod and bswitch commands changed the job after its submission */
    guint changed; /* a bit for each ScJobField that a bmod in this listing has changed */
    ScList unread; /* warnings about input that was left out */

    const char *final_state;   /* "DONE" or "EXIT", if the text shows the job's end */
    const char *usage_heading; /* of a table of what the job used, whose row is the next line */
    ScReportPart report_part;  /* the latest that was read */
} ScJobDraft;

/* Takes over a draft whose request is complete. */
typedef void ScDraftReceiver(void *data, ScJobDraft *draft);

ScJobDraft *sc_draft_new(void);
void sc_draft_free(ScJobDraft *draft);

/* Copies `value`, unless it is empty or "-". Only for -gpu is "-" a value. */
void sc_draft_set(ScJobDraft *draft, ScJobField field, const char *value);
/* Adds a warning about input that was left out. */
void sc_draft_warn(ScJobDraft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sc_draft_clear_allocation(ScJobDraft *draft);
void sc_draft_add_share(ScJobDraft *draft, const char *host, gint64 slots);
/* Adds hosts written as "a:4*b" or "<a> <4*b>". Returns whether there was any. */
gboolean sc_draft_allocate(ScJobDraft *draft, const char *hosts);

gboolean sc_draft_has_submission(const ScJobDraft *draft);
/* The #BSUB lines that bsub read, as far as the text shows them. */
ScList sc_draft_script(const ScJobDraft *draft);
/* Fills in what `draft` lacks from the bsub line, script and reasons in `submission`. */
void sc_draft_fill_from(ScJobDraft *draft, const ScJobDraft *submission);
/* Sets draft->job.request. The request then owns the draft, so freeing it frees both. */
void sc_draft_set_request(ScJobDraft *draft, ScRequest *request);
/* Builds the request that the draft describes, and sets it in the same way. */
void sc_draft_finalize(ScJobDraft *draft);
