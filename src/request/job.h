/* A job that has been submitted: its request, and what LSF has said of it. */
#pragma once

#include "request/ending.h"
#include "request/request.h"

typedef struct {
    const char *text; /* as LSF printed it, without the closing ";" and the hosts */
    gint64 hosts;     /* that it holds on; 0 for a reason of the whole job */

} ScPendingReason;

/* What Slurm or Grid Engine has said of a job. What is not shown is 0 or NULL. */
typedef struct {
    const char *queue, *account, *qos, *start_time;
    gint64 tasks;
    ScRange slots, hosts;
    gboolean reason_quoted; /* in prose, and so perhaps of another job */
    gboolean refused;       /* by sbatch or qsub; the job's reasons are its messages */
    gboolean is_summary;    /* a row of a table, which shows only a part of the request */
    gboolean started, ended_unstarted;

    /* From qacct */
    gboolean accounted;
    gint64 failure;           /* the number in its line "failed" */
    const char *failure_text; /* the whole of that line */
    const char *first_host;
    double wall_seconds, cpu_seconds;           /* -1 when not shown */
    double virtual_mb, resident_mb, process_mb; /* peaks; the last is of its largest process */
} ScForeignFacts;

typedef enum {
    SC_LIMIT_OF_UNKNOWN_ORIGIN,
    SC_LIMIT_TYPED,     /* the job's own: its bsub line or script has the option */
    SC_LIMIT_NOT_TYPED, /* all options are shown, so the queue, application or an esub set it */
} ScLimitOrigin;

/* The run limit or the memory limit that is in force. Unless it is SC_LIMIT_NOT_TYPED, the request
 * has it as -W or -M. */
typedef struct {
    double amount;    /* in minutes or MB; 0 if LSF's output does not show it */
    double precision; /* LSF cuts digits off, so the true amount may differ by less than this */
    const char *host; /* for whose CPU factor a run limit is scaled, or NULL */
    ScLimitOrigin origin;
} ScJobLimit;

/* What bsub printed when it refused a job, or bmod or bswitch when it refused a change. */
typedef struct {
    const char *program;  /* "bsub", "bmod" or "bswitch" */
    const char *text;     /* LSF's words, on one line */
    ScList lines;         /* strings: what was printed before them, for example by an esub */
    const char *typed;    /* what followed "bsub"; NULL if the text does not show it */
    const char *later_id; /* of a job that bsub accepted later in the text, or NULL */
    gboolean is_retried;  /* bsub has not given up, and keeps trying */
    gboolean is_mention;  /* the text has only a part of the message */
    gboolean lacks_cause; /* that part is "Job not submitted" */
} ScRefusal;

/* The words by which slotcalc's hook says that it does not block the job. */
#define SC_HOOK_ONLY_WARNS "this is only a warning"

/* Elements of a job array that are alike, and are reported as one job. */
typedef struct {
    const char *id;      /* for all of them, as bmod takes it: "130" or "130[3-9]" */
    const char *indices; /* "1-5,8"; NULL if they are too many to list */
    gint64 count;
    gint64 position; /* of this element among them, from 1 */
} ScElements;

/* Options that only some of LSF's records show. */
typedef enum {
    SC_SHOWS_PROJECT = 1U << 0U,
    SC_SHOWS_APPLICATION = 1U << 1U,
    SC_SHOWS_USER_GROUP = 1U << 2U,
    SC_SHOWS_EXCLUSIVE = 1U << 3U,
    SC_SHOWS_INTERACTIVE = 1U << 4U,
    SC_SHOWS_RESREQ = 1U << 5U, /* the job's own, apart from what its queue added */
    SC_SHOWS_GPUS = 1U << 6U,
    SC_SHOWS_RUN_LIMIT = 1U << 7U,
    SC_SHOWS_MEMORY_LIMIT = 1U << 8U,
} ScShownOption;

/* Everything in it lives in the request's arena. */
typedef struct {
    ScRequest *request;     /* settled */
    const char *id;         /* "5001" or "5001[3]"; NULL for a bare bsub line or script */
    const char *state;      /* "PEND", "RUN", ...; NULL when not shown */
    const char *user;       /* NULL when not shown, or shown cut */
    gboolean is_as_typed;   /* the request is the bsub line or script, and not what LSF lists */
    gboolean tasks_known;   /* the request's -n, or its absence, is the job's */
    gboolean resreq_known;  /* the same for -R */
    gboolean resreq_merged; /* -R is LSF's "Combined" string, with the queue's part in it */
    gboolean gpu_option_unknown;  /* the GPUs in that string may have come from -R or from -gpu */
    gboolean charges_allocation;  /* the wording shows that LSB_ENABLE_HPC_ALLOCATION is on */
    gboolean charges_tasks;       /* the wording shows that it is off */
    const char *requested_resreq; /* the job's own -R, if `resreq_merged` and the text shows it */
    const char *requested_gpu;    /* the same for its -gpu */
    guint shows; /* ScShownOption: if the request lacks one of these, the job did not have it */
    ScJobLimit run_limit, memory_limit;
    ScList reasons;    /* ScPendingReason */
    ScList allocation; /* ScHostShare, one for each host; `tasks` holds the slots */
    ScEnding ending;
    const ScElements *elements;    /* NULL unless it is one of several like it in an array */
    const ScForeignFacts *foreign; /* NULL for a job of LSF */
    ScRefusal *refusal;            /* NULL unless LSF refused it; it then has no id */
} ScJob;

gboolean sc_refusal_is_of_bsub(const ScRefusal *refusal);
gboolean sc_job_has_started(const ScJob *job);
/* Whether the job may have had the option `name`, although its request lacks it. */
gboolean sc_job_may_hide(const ScJob *job, const char *name);
/* The slots that the job was given; 0 when the text does not show them. */
gint64 sc_job_slots(const ScJob *job);
/* The GPUs that the job was given. The maximum is SC_OPEN unless the text shows some on each host.
 */
ScRange sc_job_gpus(const ScJob *job);
