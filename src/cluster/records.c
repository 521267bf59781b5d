/* Stores records and read errors. */
#include "cluster/records.h"

#include "base/diag.h"
#include "base/error.h"

enum { MOST_READ_ERRORS = 1000 };

ScRecord *sc_records_add(ScRecords *records, ScRecordKind kind, ScRecord record)
{
    ScRecord *kept = SC_COPY(records->arena, ScRecord, &record);
    sc_list_add(records->arena, &records->by_kind[kind], kept);
    sc_records_cover(records, kind, SC_COVERS_SOME);
    guint most = SC_KIND(kind) & SC_SUBJECT_KINDS ? SC_MAX_SECTIONS : SC_MAX_HOSTS;
    records->overflowed |= records->by_kind[kind].length > most;
    return kept;
}

void sc_record_add(ScRecords *records, ScRecord *record, ScField field)
{
    sc_list_add(records->arena, &record->fields, SC_COPY(records->arena, ScField, &field));
}

void sc_records_cover(ScRecords *records, ScRecordKind kind, ScCoverage coverage)
{
    records->coverage[kind] = MAX(records->coverage[kind], coverage);
}

ScKinds sc_records_configured(const ScRecords *records)
{
    ScKinds listed = 0;
    SC_EACH (const ScOutput, output, records->outputs)
        listed |= output->listed_kinds;
    ScKinds configured = 0;
    for (ScRecordKind kind = 0; kind < SC_RECORD_KINDS; kind++) {
        gboolean has_file = !(listed & SC_KIND(kind));
        SC_EACH (const ScRecord, record, records->by_kind[kind])
            has_file |= record->rank == SC_RANK_CONFIG;
        if (has_file && records->coverage[kind] == SC_COVERS_ALL)
            configured |= SC_KIND(kind);
    }
    return configured;
}

const ScWeek *sc_records_week(ScRecords *records, const ScWeek *week)
{
    SC_EACH (const ScWeek, known, records->weeks) {
        if (memcmp(known, week, sizeof *week) == 0)
            return known;
    }
    sc_list_add(records->arena, &records->weeks, SC_COPY(records->arena, ScWeek, week));
    return sc_list_last(records->weeks);
}

void sc_read_error_add(ScArena *arena, ScList *read_errors, ScReadError read_error,
                       const char *format, ...)
{
    if (read_errors->length == MOST_READ_ERRORS) {
        ScReadError *last = sc_list_last(*read_errors);
        last->kinds |= read_error.kinds;
        last->subject = last->unknown_host = NULL;
        last->message = "this line and further lines could not be read";
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    read_error.message = sc_vprintf(arena, format, arguments);
    va_end(arguments);
    sc_list_add(arena, read_errors, SC_COPY(arena, ScReadError, &read_error));
}

const ScField *sc_record_field(const ScRecord *record, const char *key, int minute)
{
    SC_EACH (const ScField, field, record->fields) {
        if (sc_field_matches(field, key, minute))
            return field;
    }
    return NULL;
}

const char *sc_file_line_text(ScArena *arena, const char *file, gint64 line)
{
    return sc_source_file_line(arena, &(ScSource){.file = file, .line = line});
}
