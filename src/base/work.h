/* Limits that are harmless one at a time can multiply, as alternatives times hosts do. So each loop
 * that can be long counts its steps, and all evaluations for one answer share one limit on them. A
 * step is less than a nanosecond's work. Steps are counted, not timed, so that the same input
 * always gets the same answer. */
#pragma once

#include <glib.h>

#define SC_MOST_STEPS G_GINT64_CONSTANT(3000000000)

/* All zero is no work so far. Where a pointer to it is NULL, there is no limit. */
typedef struct {
    gint64 steps;
    gsize bytes; /* in evaluations that are kept */
    gsize cluster_bytes;
} ScWork;

/* Counts `count` things that take `steps` each. */
static inline void sc_work_add(ScWork *work, gint64 count, gint64 steps)
{
    if (work)
        work->steps += count * steps;
}

/* From then on, loops end early, and what they leave must not be used. */
static inline gboolean sc_work_is_spent(const ScWork *work)
{
    return work && work->steps > SC_MOST_STEPS;
}

/* Spends all of the work if `bytes` more than those that are kept are too many. */
static inline void sc_work_check_memory(ScWork *work, gsize bytes)
{
    const gsize mib = (gsize)1024 * 1024;
    /* A very large cluster leaves less of the 1 GiB that slotcalc may take. */
    if (work && work->bytes + bytes + CLAMP(work->cluster_bytes, 400 * mib, 600 * mib) > 700 * mib)
        work->steps += SC_MOST_STEPS;
}
