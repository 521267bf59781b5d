#include "result/statement.h"

#include "resreq/names.h"

#define SC_SENTENCE(name, text) const char sc_say_##name[] = text;
#include "result/sentences.def"
#undef SC_SENTENCE

ScFigures sc_figures_of(const char *resource, double need, double have)
{
    ScFigures figures = {SC_SLOTS, need, have, .resource = resource};
    if (resource)
        figures.counted =
            sc_builtin_measure(resource) == SC_MEASURE_PLAIN ? SC_AMOUNTS : SC_MEGABYTES;
    return figures;
}

static gboolean say_the_same(const ScStatement *a, const ScStatement *b)
{
    if (!a || !b)
        return a == b;
    return a->sentence == b->sentence && a->cap == b->cap && g_strcmp0(a->name, b->name) == 0 &&
           g_strcmp0(a->queue, b->queue) == 0 && g_strcmp0(a->text, b->text) == 0 &&
           g_strcmp0(a->other, b->other) == 0 && g_strcmp0(a->location, b->location) == 0 &&
           g_strcmp0(a->kind, b->kind) == 0 &&
           g_strcmp0(a->figures.resource, b->figures.resource) == 0 && a->count == b->count &&
           sc_range_equal(a->range, b->range) && a->amount == b->amount &&
           a->names.items == b->names.items && a->parts.items == b->parts.items &&
           a->figures.need == b->figures.need && a->figures.have == b->figures.have &&
           a->figures.used == b->figures.used && say_the_same(a->part, b->part);
}

void sc_statements_add(ScArena *arena, ScList *list, const ScStatement *statement)
{
    SC_EACH (const ScStatement, known, *list) {
        if (say_the_same(known, statement))
            return;
    }
    sc_list_add(arena, list, statement);
}

const ScStatement *sc_rule_statement(ScArena *arena, ScRule rule)
{
    return SC_SAY(arena, sc_say_text, .text = sc_rules[rule].text);
}
