/* Runs LSF's read-only query commands, for snapshot and --live. */
#pragma once

#include "cluster/records.h"

typedef struct {
    const char *program;
    const char *text; /* "$ command" and its output, ending in a newline */
} ScCommandOutput;

typedef struct {
    const char *output_time; /* the first line of a snapshot, with its newline */
    ScList answers;          /* ScCommandOutput */
    ScList failures;         /* strings, not yet escaped */
} ScSnapshot;

/* Runs the commands of the table of readers, for `user`, or for all users if that is NULL. A
 * command that fails is only added to `failures`. Everything is stored in `arena`. */
gboolean sc_snapshot_take(ScArena *arena, const char *user, ScSnapshot *snapshot, GError **error);
void sc_snapshot_read(const ScSnapshot *snapshot, ScRecords *records);

/* Takes a snapshot for `user`, or for the caller if that is NULL, and adds its records. */
gboolean sc_read_live(ScRecords *records, const char *user, GError **error);
