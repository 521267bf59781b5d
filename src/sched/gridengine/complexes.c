#include "sched/gridengine/complexes.h"

/* Whether memory is consumable is each cluster's own choice. */
// clang-format off
#define TIME(name) {name, name, SC_GRID_TIME, .relation = "<="}
#define SIZE(name, shortcut) {name, shortcut, SC_GRID_MEMORY, .relation = "<="}
#define MEMORY(name, shortcut) {name, shortcut, SC_GRID_MEMORY, .relation = "<=", .use = SC_GRID_PERHAPS_PER_SLOT}

static const ScGridComplex standard[] = {
    TIME("h_rt"), TIME("s_rt"), TIME("h_cpu"), TIME("s_cpu"),
    MEMORY("h_vmem", "h_vmem"), MEMORY("h_rss", "h_rss"), MEMORY("h_data", "h_data"),
    MEMORY("mem_free", "mf"), MEMORY("virtual_free", "vf"),
    SIZE("s_vmem", "s_vmem"), SIZE("s_rss", "s_rss"), SIZE("s_data", "s_data"),
    SIZE("h_stack", "h_stack"), SIZE("s_stack", "s_stack"),
    SIZE("h_fsize", "h_fsize"), SIZE("s_fsize", "s_fsize"),
    SIZE("mem_total", "mt"),
    {"m_mem_free", "m_mem_free", SC_GRID_MEMORY, .relation = "<=", .use = SC_GRID_PER_SLOT},
    {"slots", "s", SC_GRID_NUMBER, .relation = "<=", .use = SC_GRID_PER_SLOT},
    {"exclusive", "excl", SC_GRID_BOOL, .relation = "EXCL"},
    {"arch", "a", SC_GRID_STRING, .relation = "=="},
    {"qname", "q", SC_GRID_STRING, .relation = "=="},
    {"hostname", "h", SC_GRID_ANY_CASE, .relation = "=="},
};
// clang-format on

const ScGridComplex *sc_grid_standard_complex(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(standard); i++) {
        if (g_str_equal(name, standard[i].name) || g_str_equal(name, standard[i].shortcut))
            return &standard[i];
    }
    return NULL;
}

static const char *cell(const ScRecord *record, const char *key)
{
    return sc_record_field(record, key, 0)->value;
}

static gboolean says(const ScRecord *record, const char *key, const char *word)
{
    return g_ascii_strcasecmp(cell(record, key), word) == 0;
}

const ScGridComplex *sc_grid_complex_read(ScArena *arena, const ScRecord *record)
{
    static const char *const uses[] = {
        [SC_GRID_PER_SLOT] = "YES", [SC_GRID_PER_JOB] = "JOB", [SC_GRID_PER_HOST] = "HOST"};
    ScGridComplex complex = {cell(record, "name"),
                             cell(record, "shortcut"),
                             sc_grid_type_named(cell(record, "type")),
                             .relation = cell(record, "relop"),
                             .is_hidden = says(record, "requestable", "NO"),
                             .is_forced = says(record, "requestable", "FORCED"),
                             .record = record};
    for (ScGridUse use = SC_GRID_PER_SLOT; use <= SC_GRID_PER_HOST; use++)
        complex.use = says(record, "consumable", uses[use]) ? use : complex.use;
    double amount = 0;
    if (complex.use && sc_grid_number(cell(record, "default"), &amount) && amount > 0)
        complex.default_value = cell(record, "default");
    if (sc_grid_complex_is_exclusive(&complex))
        complex.use = SC_GRID_NOT_CONSUMED;
    return SC_COPY(arena, ScGridComplex, &complex);
}

gboolean sc_grid_complex_is_exclusive(const ScGridComplex *complex)
{
    return g_str_equal(complex->relation, "EXCL");
}

gboolean sc_grid_satisfies(const ScGridComplex *complex, const char *requested, const char *offered)
{
    const char *relation = complex->relation;
    double need = 0;
    double have = 0;
    if (sc_grid_complex_is_exclusive(complex))
        return TRUE;
    if (complex->type > SC_GRID_BOOL) {
        gboolean same = sc_grid_matches(requested, offered, complex->type == SC_GRID_ANY_CASE);
        return g_str_equal(relation, "!=") ? !same : same || !g_str_equal(relation, "==");
    }
    if (!sc_grid_number(requested, &need) || !sc_grid_number(offered, &have))
        return TRUE;
    if (g_str_equal(relation, "!="))
        return need != have;
    return strchr(relation, need < have ? '<' : need > have ? '>' : '=') != NULL;
}
