/* Verdicts, and the reasons for them. */
#pragma once

#include "base/diag.h"
#include "result/statement.h"

/* From best to worst. */
typedef enum { SC_FITS, SC_WAITS, SC_UNCHECKED, SC_NEVER, SC_REJECTED } ScVerdict;

/* How many hosts are left after one more condition. */
typedef struct {
    gint64 hosts;
    const ScStatement *label;
} ScFunnelStep;

/* A file, or the output of a command, that a reason has used. */
typedef struct {
    const char *name;
    const ScStatement *description; /* what was taken from it, and how old that is */
    gint64 age;                     /* in seconds; -1 if it is not known */
    const ScStatement *flaw;        /* what must be assumed if it is old or not whole; else NULL */
} ScFact;

/* What a reason rests on. Whether it is certain follows from this alone: see certain.h. */
typedef struct {
    ScRuleSet rules;
    ScRuleSet tested; /* those of the rules under whose other readings the reason stands too */
    ScList facts;     /* ScFact; eval/certainty fills them in from `kinds` */
    ScKinds kinds;    /* a bit for each ScRecordKind that was used */
    gboolean needs_host_list;    /* a host that slotcalc does not know might undo the reason */
    gboolean holds_without_gpus; /* it would stand if the job asked for no GPUs */
    gboolean replaceable;        /* a Limit section might replace the reason's limit */
    ScList doubts;               /* ScStatement: what had to be assumed, and may be wrong */
} ScGrounds;

typedef struct {
    ScVerdict effect;
    ScCode code;
    const ScStatement *statement;
    ScFigures figures;          /* each is NAN where it does not apply */
    const char *limit;          /* the name of the limit, or NULL */
    const char *limit_location; /* where that is set, or NULL */
    const char *lsf_text;       /* LSF's own words for this, or NULL */
    const char *until;          /* when a wait ends, such as "20:00"; or NULL */
    guint alternative;          /* from 1, when the reason holds for only one of several */
    const ScDiag *diag;         /* the error that the reason stands for, or NULL */
    ScLocation location;        /* the text that the reason is about, if it has no diagnostic */
    ScList funnel;              /* ScFunnelStep */
    ScGrounds grounds;
} ScReason;

const char *sc_verdict_name(ScVerdict verdict);
int sc_verdict_exit_status(ScVerdict verdict);
/* Whether the verdict is "never" or "rejected". */
gboolean sc_verdict_blocks(ScVerdict verdict);

/* The reason takes its figures from the statement, and its first rule from the code. */
ScReason *sc_reason_new(ScArena *arena, ScVerdict effect, ScCode code,
                        const ScStatement *statement);
/* Makes the reason's statement the inner part of `outer`, which replaces it. */
void sc_reason_extend(ScReason *reason, ScStatement *outer);
/* A copy of a reason that the job is within a limit, as the reason why it waits for that limit. */
ScReason *sc_reason_as_wait(ScArena *arena, const ScReason *within);
/* Records that the reason rests on `rule`, besides the rule of its code. */
void sc_reason_uses(ScReason *reason, ScRule rule);
/* Records that the reason stands only if `assumption` is true. */
void sc_reason_doubt(ScArena *arena, ScReason *reason, const ScStatement *assumption);
/* Adds all that `other` depends on to `grounds`. */
void sc_grounds_unite(ScArena *arena, ScGrounds *grounds, const ScGrounds *other);
/* The worst effect among `reasons`; SC_FITS if there are none. */
ScVerdict sc_reasons_verdict(ScList reasons);
gboolean sc_reasons_have(ScList reasons, ScCode code);
