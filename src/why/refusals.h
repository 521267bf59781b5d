/* The messages with which LSF refuses a job, and what each of them means. */
#pragma once

#include "base/codes.h"

#include <glib.h>

/* A reason of slotcalc's own check that would explain a refusal. */
typedef struct {
    const char *option; /* any error in the value of this option; then `code` is not used */
    ScCode code;
    const char *limit; /* the keyword of the limit, or NULL for any */
    enum { SC_NO_CAUSE, SC_EITHER_SIDE, SC_ABOVE_LIMIT, SC_BELOW_LIMIT } side;
    gboolean is_last_resort; /* it counts only if all of the queue's settings are known */
} ScRefusalCause;

enum {
    SC_REFUSAL_NAMES = 1U << 0,   /* LSF may put a name and a colon before the words */
    SC_REFUSAL_INNER = 1U << 1,   /* the words are from the middle of the message */
    SC_REFUSAL_ALONE = 1U << 2,   /* they are a refusal even without "Job not submitted" */
    SC_REFUSAL_RETRIES = 1U << 3, /* bsub may print them and keep trying */
    SC_REFUSAL_PASSES = 1U << 4,  /* the same job will be accepted later */
    SC_REFUSAL_ESUB = 1U << 5,
    SC_REFUSAL_OF_USER = 1U << 6,  /* the cause depends on whose job it is */
    SC_REFUSAL_OF_QUEUE = 1U << 7, /* `command` takes the name of the queue */
};

enum { SC_MOST_REFUSAL_CAUSES = 4 };

typedef struct {
    const char *words;   /* LSF's; "|" separates the wordings of its versions */
    const char *meaning; /* follows "bsub refused this job, because" */
    const char *advice;  /* what to do if slotcalc has no checked fix */
    const char *command; /* that shows the limit or the names; may be NULL */
    guint flags;
    ScRefusalCause causes[SC_MOST_REFUSAL_CAUSES];
} ScRefusalKind;

/* Finds `words` in `text`. Letter case and blanks are ignored, because a mail or a terminal may
 * have wrapped the text anywhere. Returns where they start, or NULL. `end` may be NULL. */
const char *sc_find_wrapped(const char *text, const char *words, const char **end);
/* Returns the kind of refusal that `text` contains, or NULL. `start` and `end`, which may be NULL,
 * are set to the words that were recognised. */
const ScRefusalKind *sc_refusal_kind(const char *text, const char **start, const char **end);
