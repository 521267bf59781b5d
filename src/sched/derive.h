/* Makes records of LSF's kinds from those of another scheduler. The cluster is then built and
 * checked like any other, and a verdict still names the file and line that it rests on. */
#pragma once

#include "cluster/records.h"

/* A kind of record that belongs to another scheduler. */
#define SC_FOREIGN_KIND(number) ((ScRecordKind)(SC_FIRST_NON_LSF_KIND + (number)))

/* Adds a record without fields, which has the file, line and age of `origin`. */
ScRecord *sc_derive_record(ScRecords *records, ScRecordKind kind, const ScRecord *origin);
/* Adds a field that has the file and line of `origin`. The strings are not copied. */
void sc_derive_field(ScRecords *records, ScRecord *record, const char *key, const char *value,
                     const ScField *origin);
/* Says that the records of `kind` are as complete as those of `origin`, and share their errors. */
void sc_derive_coverage(ScRecords *records, ScRecordKind kind, ScRecordKind origin);
