/* Runs LSF's read-only query commands, for snapshot and --live. */
#pragma once

#include "cluster/records.h"
#include "read/commands/command_reader.h"

/* What one command of the table of readers gave. One of `text` and `failure` is NULL. */
typedef struct {
    const ScCommandReader *row;
    const char *text;    /* "$ command" and its output, ending in a newline */
    const char *failure; /* not yet escaped */
} ScAnswer;

typedef struct {
    gint64 time;
    ScList answers; /* ScAnswer, in the order of the table */
} ScSnapshot;

/* Runs the commands of the table of readers, for `user`, or for all users if that is NULL. A
 * command that fails only gives an answer that says so. Everything is stored in `arena`. */
gboolean sc_snapshot_take(ScArena *arena, const char *user, ScSnapshot *snapshot, GError **error);
void sc_snapshot_read(const ScSnapshot *snapshot, ScRecords *records);
/* Whether the command failed, and would have told something that `records` lack. */
gboolean sc_answer_is_missed(const ScAnswer *answer, const ScRecords *records);
/* Whether `command` is one of the ways in which a snapshot asks for the output of `row`. */
gboolean sc_snapshot_asks(const ScCommandReader *row, const char *command);
/* Appends a line of `words` and a time. */
void sc_snapshot_append_time(GString *out, const char *words, gint64 time);
/* Appends the line that begins a snapshot. */
void sc_snapshot_append_stamp(GString *out, gint64 time);

/* Takes a snapshot for `user`, or for the caller if that is NULL, and adds its records. */
gboolean sc_read_live(ScRecords *records, const char *user, GError **error);
