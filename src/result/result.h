/* What slotcalc has to say of one request. */
#ifndef SC_RESULT_RESULT_H
#define SC_RESULT_RESULT_H

#include "cluster/state.h"
#include "request/job.h"
#include "resreq/merge_levels.h"
#include "sched/translate.h"

/* From best to worst. */
typedef enum { SC_FITS, SC_WAITS, SC_UNCHECKED, SC_NEVER, SC_REJECTED } ScVerdict;

/* The hosts that are left after one more condition. */
typedef struct {
    gint64 hosts;
    const char *label;
} ScFunnelStep;

typedef struct {
    ScVerdict effect;
    gboolean certain;
    ScCode code;
    const char *message;
    const char *limit;       /* its name, or NULL */
    const char *source;      /* where that is set, or NULL */
    double need, have, used; /* NAN where they do not apply */
    const char *lsf_text;
    guint alternative;        /* from 1, when the reason holds for only one of several */
    const ScDiag *diag;       /* the fault that the reason stands for, or NULL */
    ScLocation location;      /* the text that it is about, if it has no diagnostic */
    const char *unit;         /* of the figures, unless they are slots or a resource */
    gboolean in_mb;           /* the figures are amounts of memory */
    const char *resource;     /* that the figures are amounts of; or NULL */
    const char *until;        /* when a wait ends, such as "20:00"; or NULL */
    ScList funnel;            /* ScFunnelStep */
    guint kinds;              /* a bit for each ScRecordKind that it rests on */
    gboolean needs_host_list; /* a further host might undo it */
    gboolean replaceable;     /* any Limit section might take its limit's place */
} ScReason;

/* Hosts that would each take the same share of the job. */
typedef struct {
    const char *first_host;
    gint64 hosts, tasks, slots;
    gint64 host_slots; /* SC_OPEN when unknown */
} ScHostAllocation;

typedef struct {
    ScRange tasks, slots, hosts;
    ScInterval memory; /* MB reserved */
} ScSize;

typedef struct {
    const ScSimple *simple;
    gboolean takes_rest;
    ScSize size;
} ScTermPlan;

/* One alternative of the request, or the whole of it. */
typedef struct {
    const ScBranch *branch;
    guint number; /* from 1; 0 when there are no alternatives */
    ScList terms; /* ScTermPlan */
    gint64 step;  /* its tasks come in multiples of this */
    ScSize size;
    const char *open_cause; /* why the hosts decide the most slots, if they do */
    ScList reasons;         /* ScReason */
    gint64 grant;
    gint64 own_least_slots; /* as the request alone gives them */
    gboolean placed;        /* its size is that of real placements */
    gboolean inexact;       /* those were too many to try, so the size is a safe bound */
    ScList placement;       /* ScHostAllocation: one placement of its fewest tasks */
    const ScReason *margin; /* the tightest slot limit that it is within */
} ScPlan;

typedef struct {
    gboolean reserved;
    ScInterval task; /* MB; zero unless it is reserved for each task */
    ScInterval host;
    gboolean once; /* all of it is reserved once, for the job */
    double limit;  /* MB of -M; 0 when absent */
    const char *limit_scope;
} ScMemory;

typedef struct {
    ScList words;           /* a complete set of bsub's options */
    ScList evaluated_words; /* those among them that bear on the verdict */
    const char *message;
    ScRange slots;
    ScList changes;   /* ScChange */
    ScList command;   /* words of the bmod or bswitch that makes them, for a submitted job */
    ScList own_words; /* the option to change, of a request to another scheduler */
    gint64 least_tasks;
    gboolean waits;      /* it can run, but not at once */
    gboolean only_mends; /* it is the request with its diagnostics' fixes applied */
} ScSuggestion;

/* It points into the request and the cluster, and must be freed before them. */
typedef struct SlotcalcResult {
    ScArena *arena;
    const ScRequest *request;
    const ScJob *job;                 /* NULL before submission */
    const ScTranslation *translation; /* NULL unless the request is to another scheduler */
    double cores_used, memory_used;   /* by a job that has ended; NAN when not known */
    gboolean slots_unknown;           /* of its size, only the tasks are known */
    ScVerdict verdict;
    gboolean certain;
    const char *queue;
    gboolean sized; /* the figures below are known */
    ScSize size;
    ScMemory memory;
    const char *open_cause;
    gint64 grant; /* -1 unless the job fits */
    gboolean inexact;
    ScList placement; /* ScHostAllocation */
    const ScResreq *effective;
    ScList additions;       /* ScAddition */
    ScList read_errors;     /* ScReadError: all that the cluster has */
    ScList plans;           /* ScPlan */
    ScList reasons;         /* ScReason, the decisive one first */
    const ScReason *margin; /* the tightest slot limit of a job that is within it */
    ScList suggestions;     /* ScSuggestion */
    ScDiags diags;
    ScList assumptions, not_checked; /* strings */
} ScResult;

ScResult *sc_result_new(const ScRequest *request);
void sc_result_free(ScResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScResult, sc_result_free)

/* Puts a reason for each fault before the others. */
void sc_result_add_errors(ScResult *result);
/* Makes `reason` the decisive one. */
void sc_result_lead_with(ScResult *result, const ScReason *reason);

const char *sc_verdict_name(ScVerdict verdict);
int sc_verdict_exit_status(ScVerdict verdict);
/* Whether the verdict is "never" or "rejected". */
gboolean sc_verdict_blocks(ScVerdict verdict);

/* A certain reason with no figures. */
ScReason *sc_reason_new(ScArena *arena, ScVerdict effect, ScCode code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* The worst effect among `reasons`; SC_FITS if there are none. */
ScVerdict sc_reasons_verdict(ScList reasons);

gboolean sc_reasons_have(ScList reasons, ScCode code);

ScSize sc_size_cover(ScSize a, ScSize b);

#endif
