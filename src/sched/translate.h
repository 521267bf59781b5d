/* Translates another scheduler's request to the nearest options of bsub. */
#pragma once

#include "sched/foreign.h"

/* Used for "no maximum", which -n cannot express. */
enum { SC_ENDLESS_TASKS = 9999999 };

/* The cluster that the options are for. */
typedef struct {
    /* Whether it may have the queue (-q), hosts (-m) or resource (-R) `name`. NULL for any. */
    gboolean (*may_have)(const void *data, const char *option, const char *name);
    const void *data;
    /* Evaluate by the rules of the request's own scheduler, where they differ from bsub's. */
    gboolean own_rules;
    gboolean omits_host_choices; /* the hosts are already chosen, so leave those options out */
} ScTarget;

typedef struct {
    const ScForeign *original;
    ScRequest *request;   /* finalized */
    ScList words;         /* bsub's options */
    ScList left_out;      /* strings */
    gboolean lost_queue;  /* the cluster has none of that name */
    gboolean lost_layout; /* ptile allows other placements than the request does */
    const ScNouns *nouns; /* to report in; NULL for LSF's */
} ScTranslation;

/* Whether it names hosts, or resources that they must have. */
gboolean sc_chooses_hosts(const ScEquivalent *equivalent);
/* `components` (ScComponent) are used instead of the job's. The result lives in `arena`. NULL if a
 * figure is past one of slotcalc's limits. */
ScTranslation *sc_translate(ScArena *arena, const ScForeign *job, ScList components,
                            ScTarget target, GError **error);
