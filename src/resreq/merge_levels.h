/* Merging the requirements of a job, its application profile and its queue. */
#pragma once

#include "resreq/tree.h"

/* The requirement of an application profile or a queue. `resreq` may be NULL. */
typedef struct {
    const ScResreq *resreq;
    const char *owner; /* "queue long" */
    const char *location;
} ScLevelResreq;

/* A part of the merged requirement that the job did not write. */
typedef struct {
    const char *text, *owner, *location;
} ScAddition;

/* Changes none of its inputs, but shares nodes with them. Appends to `additions`. NULL if a job
 * with braces meets a queue's rusage choices, which LSF refuses. */
const ScResreq *sc_resreq_merge_levels(ScArena *arena, const ScResreq *job,
                                       ScLevelResreq application, ScLevelResreq queue,
                                       ScList *additions);

/* A copy down to the simple requirements, which share their sections with the original. */
ScResreq *sc_resreq_copy(ScArena *arena, const ScResreq *resreq);
