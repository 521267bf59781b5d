/* All that slotcalc has found out about one request, as data. */
#pragma once

#include "request/edit.h"
#include "request/job.h"
#include "resreq/merge_levels.h"
#include "result/ended.h"
#include "result/reason.h"
#include "result/vocabulary.h"

/* Hosts that would each take the same share of the job. */
typedef struct {
    const char *first_host;
    gint64 hosts, tasks, slots;
    gint64 host_slots; /* all slots of one such host; SC_OPEN when unknown */
    gint64 gpus,
        host_gpus; /* the job's on one such host, and all of that host; 0 if it takes none */
} ScHostAllocation;

typedef struct {
    ScRange tasks, slots, hosts;
    ScInterval memory; /* MB reserved */
    ScRange gpus;      /* 0 if the job asks for none */
} ScSize;

/* What a term's number of GPUs is made of. */
typedef struct {
    ScRange each;               /* for each host, task or job, over the choices of rusage */
    ScMethod method;            /* SC_PER_DEFAULT if the choices differ in it */
    gboolean method_of_cluster; /* the request does not say /host or /task */
    const ScGpuNeed *need;      /* NULL with several choices, and for the older resources */
    double memory;              /* MB of gmem */
} ScGpuCount;

typedef struct {
    const ScSimple *simple;
    gboolean takes_rest; /* it has no count, and gets the tasks that the other terms leave */
    ScSize size;
    ScGpuCount gpus;
} ScTermPlan;

/* One way to run the job: one alternative of its -R, or the whole -R if it has no alternatives. */
typedef struct {
    const ScBranch *branch;
    guint number; /* from 1; 0 when there are no alternatives */
    ScList terms; /* ScTermPlan */
    gint64 step;  /* its tasks come in multiples of this */
    ScSize size;
    const ScStatement *open_cause; /* why the most slots depend on the hosts, if they do */
    ScList reasons;                /* ScReason */
    gint64 grant;                  /* the most slots that it could get now */
    gint64 own_least_slots;        /* as the request alone gives them, whatever the hosts */
    gint64 own_least_gpus;
    gboolean placed;          /* its size comes from placements on the cluster's hosts */
    gint64 eligible_hosts;    /* how many of them it may use, whatever their size */
    gboolean inexact;         /* those were too many to try, so the size is a safe bound */
    ScList placement;         /* ScHostAllocation: one placement of its fewest tasks */
    const ScReason *tightest; /* the tightest limit on slots that it stays within */
} ScPlan;

static inline const ScTermPlan *sc_plan_term(const ScPlan *plan, guint index)
{
    return plan->terms.items[index];
}

typedef struct {
    gboolean reserved;              /* rusage reserves memory */
    ScInterval task;                /* MB; zero unless it is reserved for each task */
    ScInterval host;                /* MB on one host */
    gboolean once;                  /* all of it is reserved once, for the job */
    double limit;                   /* MB of -M; 0 when absent */
    const ScStatement *limit_scope; /* what -M applies to; NULL when absent */
} ScMemory;

enum { SC_MOST_SUGGESTIONS = 3 };

/* A changed request that was evaluated and can run. */
typedef struct {
    ScList words;           /* a complete set of bsub's options */
    ScList evaluated_words; /* those among them that can change the verdict */
    ScList steps;           /* ScStatement: what was changed */
    ScList changes;         /* ScChange: the same as values of options */
    ScList remarks;         /* ScStatement: what it gives up */
    ScList caveats;         /* ScStatement: what the job asks for by name, and was not checked */
    ScList command;         /* words of the bmod or bswitch that changes a submitted job */
    ScList bsub_line;       /* for a refused job: the whole command, in pieces quoted for a shell */
    ScList commands;        /* ScList of words: that one, and all others that must be run */
    ScList own_words;       /* the options to set, in a request to another scheduler */
    const ScEdit *own_edit; /* all that its user must edit; NULL for a request to LSF */
    ScRange slots, gpus;
    gint64 least_tasks;
    gboolean waits;         /* it can run, but not at once */
    gboolean resubmits;     /* bmod cannot make it, so the job must be killed and submitted again */
    gboolean only_corrects; /* it only applies the fixes that the diagnostics show already */
} ScSuggestion;

/* A request to another scheduler, and the nearest bsub options. */
typedef struct {
    const char *scheduler_id, *scheduler_name;
    ScList words;         /* bsub's options */
    ScList left_out;      /* strings: what bsub has no option for */
    gboolean lost_layout; /* the options allow other placements than the request does */
} ScAsBsub;

/* A pending reason that the scheduler gave, in plain words. */
typedef struct {
    const ScPendingReason *reason;
    const char *meaning, *advice; /* NULL for a reason that slotcalc does not know */
    gboolean advises_waiting;     /* so the advice is of no use to a job that can never start */
} ScExplainedReason;

/* What slotcalc makes of the job's ScRefusal. The first reason of the result has LSF's words. */
typedef struct {
    const char *meaning;  /* those words in plain language; NULL if slotcalc does not know them */
    ScList advice;        /* ScStatement, each a sentence: what to do, besides the suggestions */
    gboolean reproduced;  /* slotcalc's own check finds the same cause, and is the first reason */
    gboolean passes;      /* the same job will be accepted later */
    gboolean by_own_hook; /* the esub that refused was slotcalc's */
} ScExplainedRefusal;

/* It points into the request and the cluster, and must be freed before them. */
typedef struct SlotcalcResult {
    ScArena *arena;
    const ScRequest *request;
    const char *file; /* for one of many requests: its pack or its script; otherwise NULL */
    gint64 line;      /* in that pack; otherwise 0 */
    const ScVocabulary *vocabulary;
    const ScAsBsub *as_bsub; /* NULL for a request to LSF */

    ScVerdict verdict;
    ScList reasons;               /* ScReason, the decisive one first */
    const ScReason *tightest;     /* the tightest limit on slots that the job stays within */
    const ScReason *site_warning; /* the first site rule with level = warn that the job breaks */
    ScList caps;                  /* ScCap: the limits that apply to the job */
    ScList suggestions;           /* ScSuggestion */
    ScDiags diags;
    ScList assumptions; /* ScStatement */
    ScList not_checked; /* ScStatement; one about a resource, such as SC_GPUS, has it as its name */
    ScList doubts;      /* ScStatement: why the verdict may be wrong, whatever its reasons say */
    /* ScStatement: what may yet stop a job that seems able to run. The first line says these. */
    ScList caveats;
    ScGrounds grounds;  /* of the job's size and placement, and so of a verdict without reasons */
    ScList read_errors; /* ScReadError: all that could not be read of the cluster */

    const char *queue;
    const ScResreq *effective; /* -R, merged with the queue's and the application's */
    ScList additions;          /* ScAddition: what those two added */
    ScList plans;              /* ScPlan */
    gboolean sized;            /* the fields from here to `placement` are known */
    ScSize size;
    ScMemory memory;
    ScList arithmetic;   /* ScStatement: lines to show instead of tasks x slots, if there are any */
    ScList reservations; /* ScStatement: the arithmetic for each resource of the site */
    const ScStatement *open_cause;
    gint64 grant; /* -1 unless the job fits */
    gboolean inexact;
    ScList placement; /* ScHostAllocation */

    /* Of a job that has been submitted */
    const ScJob *job;               /* NULL before submission */
    const ScEnded *ended;           /* NULL unless a job of LSF has ended */
    ScList pending_reasons;         /* ScExplainedReason */
    ScExplainedRefusal *refusal;    /* NULL unless LSF refused the job */
    gboolean confirmed;             /* the scheduler's own output proves the verdict */
    gboolean slots_unknown;         /* of its size, only the tasks are known */
    double cores_used, memory_used; /* by a job that has ended; NAN when not known */
} ScResult;

ScResult *sc_result_new(const ScRequest *request);
void sc_result_free(ScResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScResult, sc_result_free)
/* Makes `other` live as long as `result`, which may then point into it. */
void sc_result_keep(ScResult *result, ScResult *other);

/* Adds a diagnostic with the text of `statement`, and returns it for the caller to complete. */
ScDiag *sc_result_diagnose(ScResult *result, ScSeverity severity, ScCode code, ScLocation location,
                           const ScStatement *statement);
/* The text of `statement` in the result's vocabulary and arena, for a diagnostic's other fields. */
const char *sc_result_words(const ScResult *result, const ScStatement *statement);
/* Puts a reason for each error among the diagnostics before the other reasons. */
void sc_result_add_errors(ScResult *result);
/* Makes `reason` the first reason, and its effect the verdict. */
void sc_result_lead_with(ScResult *result, const ScReason *reason);
void sc_result_assume(ScResult *result, const ScStatement *assumption);
void sc_result_not_checked(ScResult *result, const ScStatement *what);
/* Does nothing unless the verdict is "fits" or "waits". */
void sc_result_caveat(ScResult *result, const ScStatement *caveat);
/* Records that `reason` stands only if `assumption` is true, and lists that assumption. */
void sc_result_doubt_reason(ScResult *result, ScReason *reason, const ScStatement *assumption);
/* The same for every reason of the result. */
void sc_result_doubt_all(ScResult *result, const ScStatement *assumption);
/* The same for the verdict, but not for its reasons. */
void sc_result_doubt(ScResult *result, const ScStatement *assumption);

const char *sc_reason_message(ScArena *arena, const ScResult *result, const ScReason *reason);
/* The same, and it begins with the alternative that the reason is about. */
const char *sc_reason_headline(ScArena *arena, const ScResult *result, const ScReason *reason);
const char *sc_suggestion_message(ScArena *arena, const ScResult *result,
                                  const ScSuggestion *suggestion);
/* What it gives up and what was not checked, as strings. */
ScList sc_suggestion_remarks(ScArena *arena, const ScResult *result,
                             const ScSuggestion *suggestion);
/* The most jobs like this one that its limits let run at once; -1 if they give no bound. `*limit`
 * is then set to the name of the limit that decides. */
gint64 sc_result_most_at_once(const ScResult *result, const char **limit);
/* The smallest ranges that hold both sizes. */
ScSize sc_size_cover(ScSize a, ScSize b);
