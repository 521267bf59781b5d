#include "cluster/records.h"

#include "base/diag.h"
#include "base/error.h"

#include <string.h>

enum { MOST_PROBLEMS = 1000 };

ScRecord *sc_facts_add(ScFacts *facts, ScRecordKind kind, ScRecord record)
{
    ScRecord *kept = SC_COPY(facts->arena, ScRecord, &record);
    const ScRecord *last = sc_list_last(facts->records[kind]);
    if (record.when || (last && last->rank != record.rank))
        facts->mixed_kinds |= SC_KIND(kind);
    sc_list_add(facts->arena, &facts->records[kind], kept);
    sc_facts_cover(facts, kind, SC_COVERS_SOME);
    gboolean is_large = kind == SC_REC_QUEUE || kind == SC_REC_APPLICATION || kind == SC_REC_LIMIT;
    facts->overflowed |= facts->records[kind].length > (is_large ? SC_MAX_SECTIONS : SC_MAX_HOSTS);
    return kept;
}

void sc_record_add(ScFacts *facts, ScRecord *record, ScField field)
{
    record->initials |= sc_key_initials(field.key);
    sc_list_add(facts->arena, &record->fields, SC_COPY(facts->arena, ScField, &field));
}

void sc_facts_cover(ScFacts *facts, ScRecordKind kind, ScCoverage coverage)
{
    facts->coverage[kind] = MAX(facts->coverage[kind], coverage);
}

const ScWeek *sc_facts_week(ScFacts *facts, const ScWeek *week)
{
    SC_EACH (const ScWeek, known, facts->weeks) {
        if (memcmp(known, week, sizeof *week) == 0)
            return known;
    }
    sc_list_add(facts->arena, &facts->weeks, SC_COPY(facts->arena, ScWeek, week));
    return sc_list_last(facts->weeks);
}

void sc_problem_add(ScArena *arena, ScList *problems, ScProblem problem, const char *format, ...)
{
    if (problems->length == MOST_PROBLEMS) {
        ScProblem *last = sc_list_last(*problems);
        last->kinds |= problem.kinds;
        last->subject = NULL;
        last->message = "this and further lines could not be read";
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    problem.message = sc_vprintf(arena, format, arguments);
    va_end(arguments);
    sc_list_add(arena, problems, SC_COPY(arena, ScProblem, &problem));
}

const ScField *sc_record_field(const ScRecord *record, const char *key, int minute)
{
    SC_EACH (const ScField, field, record->fields) {
        if (field->key[0] == key[0] && strcmp(field->key, key) == 0 &&
            sc_week_has(field->when, minute))
            return field;
    }
    return NULL;
}

const char *sc_place_text(ScArena *arena, const char *file, gint64 line)
{
    return sc_source_place(arena, &(ScSource){.file = file, .line = line});
}
