/* Divides a transcript into the outputs of its commands, and finds the age of each and whether it
 * is whole. It reads the lines that slotcalc itself writes into a snapshot. */
#pragma once

#include "read/commands/transcript.h"

typedef struct {
    ScTranscript *in;
    const char *text;
    ScList outputs; /* ScOutput */

    /* Of the snapshot that is being read */
    guint first_output;
    gint64 format; /* 0 outside a snapshot */
    gint64 time, kept_time;
    gboolean has_all_commands; /* it is of format 1, and slotcalc wrote it */
    gboolean left_out_blimits, left_out_busers;
} ScParts;

/* Call it for each line that no reader reads. At a prompt, `in->command` must be set already. */
void sc_parts_note_line(ScParts *parts);
/* Call it before a reader of the output of `program` starts. */
void sc_parts_note_reader(ScParts *parts, const char *program);
/* Call it at the end of the text. It adds the outputs to the records. */
void sc_parts_finish(ScParts *parts);

/* If `text` begins a snapshot whose format is too new to read, returns a message. Else NULL. */
const char *sc_snapshot_format_error(ScArena *arena, const char *text);
