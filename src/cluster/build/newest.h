/* Chooses between outputs that were taken at different times. */
#pragma once

#include "cluster/records.h"

/* Puts the records of the newest output first, and removes from older output all that newer output
 * says too, or shows to be gone. */
void sc_keep_newest_records(ScRecords *records);
/* Whether `output` is to be trusted before `other` because of their times. A time in the future
 * counts for less than none. Output without a time is never known to be older. */
gboolean sc_output_replaces(const ScRecords *records, const ScOutput *output,
                            const ScOutput *other);
/* The name of the host, queue or other thing that a record describes; "" if it has none. */
const char *sc_record_name(const ScRecord *record, ScRecordKind kind);
