/* A span[] section in numbers: how the tasks of a term may be divided among hosts. */
#pragma once

#include "resreq/tree.h"

typedef enum {
    SC_ON_ANY_HOSTS,
    SC_ON_ONE_HOST,
    SC_ON_N_HOSTS,
    SC_TILED,         /* `tile` tasks on each host but one, which may have fewer */
    SC_TILED_BY_HOST, /* the same, with a tile that depends on the host */
} ScLayoutKind;

typedef struct {
    ScLayoutKind kind;
    gint64 hosts; /* the most hosts, for SC_ON_ONE_HOST and SC_ON_N_HOSTS; otherwise 0 */
    gint64 tile;  /* the most tasks on one host; SC_OPEN if the span sets none */
    gint64 block; /* a host's tasks are a multiple of this */
    gint64 least_hosts;
} ScLayout;

/* `span` may be NULL. If its keywords contradict each other for `tasks`, any layout is allowed. */
ScLayout sc_layout_of(const ScSpan *span, ScRange tasks);
/* The number of hosts that the tasks take. */
ScRange sc_layout_hosts(ScLayout layout, ScRange tasks);
/* The tasks on the fullest host. */
ScRange sc_layout_fullest(ScLayout layout, ScRange tasks);
