/* The resources that -l can ask for. Grid Engine calls them complexes. */
#pragma once

#include "base/truth.h"
#include "cluster/records.h"
#include "sched/gridengine/values.h"

typedef enum {
    SC_GRID_NOT_CONSUMED, /* the request is only compared with what is offered */
    SC_GRID_PER_SLOT,
    SC_GRID_PER_JOB, /* once, where the job's script runs */
    SC_GRID_PER_HOST,
    SC_GRID_PERHAPS_PER_SLOT, /* qconf -sc, which would tell, was not read */
} ScGridUse;

typedef struct {
    const char *name, *shortcut;
    ScGridType type;
    ScGridUse use;
    const char *relation;      /* "<=" means that the request must be at most what is offered */
    const char *default_value; /* which a job that does not ask consumes; or NULL */
    gboolean is_hidden;        /* no job may ask for it */
    gboolean is_forced;        /* a host or queue that has it takes only jobs that ask for it */
    const ScRecord *record;    /* NULL for a standard one */
} ScGridComplex;

const ScGridComplex *sc_grid_complex_read(ScArena *arena, const ScRecord *record);
/* A resource that most clusters have, by its name or shortcut; or NULL. */
const ScGridComplex *sc_grid_standard_complex(const char *name);
gboolean sc_grid_complex_is_exclusive(const ScGridComplex *complex);
/* Whether the value that a host or queue offers is good enough for the requested one. */
gboolean sc_grid_satisfies(const ScGridComplex *complex, const char *requested,
                           const char *offered);
