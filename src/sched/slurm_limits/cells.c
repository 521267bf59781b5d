#include "sched/slurm_limits/cells.h"

#include "base/text.h"
#include "read/words.h"
#include "sched/slurm_cluster/values.h"

const ScTres sc_tres[SC_TRES_KINDS] = {
    [SC_TRES_CPU] = {"cpu", "CPUs", "Cpu", SC_LIMITS_SLOTS, NULL},
    [SC_TRES_NODE] = {"node", "Nodes", "Node", SC_LIMITS_HOSTS, NULL},
    [SC_TRES_MEMORY] = {"mem", "Mem", "Mem", SC_LIMITS_RESOURCE, "mem"},
    [SC_TRES_GPU] = {"gres/gpu", NULL, "GRES", SC_LIMITS_RESOURCE, SC_GPUS},
};

static gboolean is_limit(const char *heading)
{
    static const char *const starts[] = {"Max", "Min", "Grp", NULL};
    return sc_starts_with_any(heading, starts);
}

static gboolean parse_amount(const char *heading, const char *text, double *value)
{
    gint64 minutes = 0;
    ScAmount amount = {0};
    gboolean is_time = strstr(heading, "Wall") != NULL;
    if (is_time ? !sc_slurm_parse_minutes(text, &minutes) : !sc_amount_parse(text, &amount))
        return FALSE;
    /* A count may have a unit too: 2K is 2048. */
    gboolean is_memory = strstr(heading, "Mem") || g_str_equal(heading, "mem");
    *value = is_time ? (double)minutes : sc_amount_mb(amount, SC_MB);
    *value *= amount.unit && !is_memory ? 1024.0 * 1024 : 1;
    return TRUE;
}

gboolean sc_cell_is_cut(const char *cell)
{
    return g_str_has_suffix(cell, "+");
}

/* The items of a list, without the one that is cut. The caller frees them. */
static char **whole_items(const char *cell)
{
    const char *comma = strrchr(cell, ',');
    gsize whole = comma ? (gsize)(comma - cell) : 0;
    g_autofree char *text = g_strndup(cell, sc_cell_is_cut(cell) ? whole : strlen(cell));
    return g_strsplit(text, ",", -1);
}

gboolean sc_cell_is_valid(const char *heading, const char *value)
{
    if (!is_limit(heading) || !*value)
        return TRUE;
    g_auto(GStrv) items = whole_items(value);
    gboolean is_list = strstr(heading, "TRES") || strchr(value, '=');
    for (char **item = items; *item; item++) {
        const char *sign = strchr(*item, '=');
        if (is_list ? !sign || !parse_amount("", sign + 1, &(double){0})
                    : item != items || !parse_amount(heading, *item, &(double){0}))
            return FALSE;
    }
    return TRUE;
}

const char *sc_cell_of(const ScRecord *record, const char *heading)
{
    const ScField *field = sc_record_field(record, heading, 0);
    return field ? field->value : NULL;
}

const char *sc_row_cell(ScList row, const char *heading)
{
    const char *best = NULL;
    SC_EACH (const ScRecord, record, row) {
        const char *cell = sc_cell_of(record, heading);
        best = cell && (!best || (sc_cell_is_cut(best) && !sc_cell_is_cut(cell))) ? cell : best;
    }
    return best;
}

ScTruth sc_cell_is(const char *cell, const char *name)
{
    if (!cell)
        return SC_MAYBE;
    if (!sc_cell_is_cut(cell))
        return g_ascii_strcasecmp(cell, name) == 0 ? SC_YES : SC_NO;
    return strlen(name) >= strlen(cell) && g_ascii_strncasecmp(cell, name, strlen(cell) - 1) == 0
               ? SC_MAYBE
               : SC_NO;
}

ScTruth sc_cell_lists(const char *cell, const char *name)
{
    if (!cell)
        return SC_MAYBE;
    g_auto(GStrv) items = whole_items(cell);
    for (char **item = items; *item; item++) {
        if (g_ascii_strcasecmp(*item, name) == 0)
            return SC_YES;
    }
    return sc_cell_is_cut(cell) ? SC_MAYBE : SC_NO;
}

static ScCellLimit limit_in(const ScRecord *record, const char *heading, const ScTres *tres)
{
    const ScField *field = sc_record_field(record, heading, 0);
    if (!field || !*field->value)
        return (ScCellLimit){.is_set = field ? SC_NO : SC_MAYBE};
    g_auto(GStrv) items = whole_items(field->value);
    for (char **item = items; *item; item++) {
        const char *rest = tres ? sc_after_prefix(*item, tres->name) : NULL;
        const char *number = rest && *rest == '=' ? rest + 1 : NULL;
        double amount = 0;
        if (tres ? number && parse_amount(tres->name, number, &amount)
                 : parse_amount(heading, *item, &amount))
            return (ScCellLimit){SC_YES, amount, field, record};
    }
    return (ScCellLimit){.is_set = sc_cell_is_cut(field->value) ? SC_MAYBE : SC_NO};
}

ScCellLimit sc_row_limit(ScList row, const char *heading, const ScTres *tres)
{
    /* format= can ask for MaxCPUsPU in place of MaxTRESPU, and heads MaxJobsPU as MaxJobs. */
    g_autofree char *other = NULL;
    if (tres && tres->in_heading)
        other = g_strdup_printf("%.3s%s%s", heading, tres->in_heading, heading + strlen("MaxTRES"));
    else if (!tres && g_str_has_suffix(heading, "PU"))
        other = g_strndup(heading, strlen(heading) - strlen("PU"));
    SC_EACH (const ScRecord, record, row) {
        ScCellLimit limit = limit_in(record, heading, tres);
        if (limit.is_set == SC_MAYBE && other)
            limit = limit_in(record, other, NULL);
        if (limit.is_set != SC_MAYBE)
            return limit;
    }
    return (ScCellLimit){.is_set = SC_MAYBE};
}

static gboolean is_applied(const char *item)
{
    for (gsize i = 0; i < SC_TRES_KINDS; i++) {
        const char *rest = sc_after_prefix(item, sc_tres[i].name);
        if (rest && *rest == '=')
            return TRUE;
    }
    return FALSE;
}

void sc_row_other_limits(ScArena *arena, ScList row, ScList *names)
{
    SC_EACH (const ScRecord, record, row) {
        SC_EACH (const ScField, field, record->fields) {
            if (!*field->value || !is_limit(field->key))
                continue;
            gboolean of_cpu_minutes = g_str_equal(field->key, "MaxTRESMins") &&
                                      g_str_has_prefix(field->value, "cpu=") &&
                                      !strchr(field->value, ',');
            if (of_cpu_minutes)
                continue;
            if (strstr(field->key + 1, "Min") || g_str_equal(field->key, "GrpWall")) {
                sc_list_add_once(arena, names, field->key);
                continue;
            }
            g_auto(GStrv) items = whole_items(field->value);
            for (char **item = items; *item; item++) {
                if (strchr(*item, '=') && !is_applied(*item))
                    sc_list_add_once(arena, names, sc_printf(arena, "%s %s", field->key, *item));
            }
        }
    }
}
