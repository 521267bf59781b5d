#include "sched/derive.h"

ScRecord *sc_derive_record(ScRecords *records, ScRecordKind kind, const ScRecord *origin)
{
    ScRecord record = *origin;
    record.fields = (ScList){0};
    return sc_records_add(records, kind, record);
}

void sc_derive_field(ScRecords *records, ScRecord *record, const char *key, const char *value,
                     const ScField *origin)
{
    sc_record_add(
        records, record,
        (ScField){.key = key, .value = value, .file = origin->file, .line = origin->line});
}

void sc_derive_coverage(ScRecords *records, ScRecordKind kind, ScRecordKind origin)
{
    sc_records_cover(records, kind, records->coverage[origin]);
    SC_EACH (ScOutput, output, records->outputs) {
        if (output->listed_kinds & SC_KIND(origin))
            output->listed_kinds |= SC_KIND(kind);
    }
    SC_EACH (ScReadError, read_error, records->read_errors) {
        if (read_error->kinds & SC_KIND(origin))
            read_error->kinds |= SC_KIND(kind);
    }
}
