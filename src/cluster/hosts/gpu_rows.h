#pragma once

#include "cluster/build/builder.h"

/* Adds the host of a record whose name is truncated. Returns its index, or SC_UNLISTED. */
typedef guint ScHostAdder(const ScRecord *record, void *data);

/* Fills in the builder's `gpu_rows`. */
void sc_match_gpu_rows(ScBuilder *builder, ScHostAdder *add, void *data);
