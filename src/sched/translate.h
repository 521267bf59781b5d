/* The nearest bsub options to another scheduler's request. */
#ifndef SC_SCHED_TRANSLATE_H
#define SC_SCHED_TRANSLATE_H

#include "sched/foreign.h"

/* Stands for an open maximum, which -n cannot have. */
enum { SC_ENDLESS_TASKS = 9999999 };

/* The cluster that the options are for. */
typedef struct {
    /* Whether it may have the queue (-q), hosts (-m) or resource (-R) `name`. NULL for any. */
    gboolean (*may_have)(const void *data, const char *option, const char *name);
    const void *data;
    /* Judge the request as its own scheduler would, where bsub's options only come near it. */
    gboolean own_rules;
} ScTarget;

typedef struct {
    const ScForeign *original;
    ScRequest *request;   /* settled */
    ScList words;         /* bsub's options */
    ScList left_out;      /* strings */
    gboolean lost_queue;  /* the cluster has none of that name */
    gboolean lost_layout; /* ptile allows other placements than the request does */
    const ScNouns *nouns; /* to report in; NULL for LSF's */
} ScTranslation;

/* `components` (ScComponent) stand in for the job's own. The result lives in `arena`. NULL if a
 * figure is past one of slotcalc's limits. */
ScTranslation *sc_translate(ScArena *arena, const ScForeign *job, ScList components,
                            ScTarget target, GError **error);

#endif
