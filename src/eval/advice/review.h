/* Compares a fix with the job as a whole: what it gives up, and whether it may be offered. */
#pragma once

#include "eval/evaluation.h"

/* What a fix can give up, with what matters most first. */
typedef enum {
    SC_LOSES_TIME,
    SC_LOSES_RESOURCES, /* memory, GPUs or licences */
    SC_LOSES_ONE_HOST,
    SC_LOSES_SIZE,
    SC_LOSES_CHOICE, /* of the hosts, or of how the tasks lie on them */
    SC_LOSSES
} ScLoss;

/* Each is the part that is lost, from 0 to 1. */
typedef struct {
    double of[SC_LOSSES];
} ScLosses;

/* For a loss that has no measure. */
#define SC_SOME_LOSS 0.5

/* The part of `before` that `after` lacks. `after` may be INFINITY. */
double sc_loss(double before, double after);
/* The same for run limits. A job that had none has not said what it needs, so a day or more is
 * taken to be enough for it. */
double sc_time_loss(double before, double after);
enum { SC_ENOUGH_MINUTES = 24 * 60 };
/* The same for memory limits. */
double sc_memory_limit_loss(double before, double after);
enum { SC_ENOUGH_MB = 64 * 1024 };
/* Negative if `a` is to be preferred, positive if `b` is. */
int sc_losses_compare(const ScLosses *a, const ScLosses *b);
/* Whether `a` gives up no more than `b` of anything. */
gboolean sc_losses_within(const ScLosses *a, const ScLosses *b);

/* What a job asks for or would get. A limit is INFINITY if none is known. */
double sc_minutes_given(const ScEvaluation *eval);
double sc_memory_limit_given(ScEvaluation *eval);
/* The largest amount of mem, in MB, that its own -R reserves or else selects; or 0. */
double sc_memory_asked(ScEvaluation *eval);
/* The -M that lets it use all that it reserves; 0 if it reserves none. */
double sc_memory_limit_to_cover(ScEvaluation *eval);
/* The memory limit that it must keep: its -M, or as much of its default as it is known to need. */
double sc_memory_limit_needed(ScEvaluation *eval);

/* The changes (ScChange) that the errors and warnings of `result` offer, one for each value. */
ScList sc_corrections(ScArena *arena, const ScResult *result);
/* Whether `variant` draws no warning that `job` does not, and has GPUs just if `job` has. */
gboolean sc_is_acceptable(const ScEvaluation *job, const ScEvaluation *variant);
/* What `variant` gives up of `job`. Adds a statement for each loss to `remarks`. The size
 * is compared with that of `sized`, which stands in for a job of unknown size, and may be NULL. */
ScLosses sc_review(ScArena *arena, ScEvaluation *job, const ScEvaluation *sized,
                   ScEvaluation *variant, ScList *remarks);
