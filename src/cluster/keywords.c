/* Looks keywords up. A run asks for a few dozen, so searching the table's text costs less than
 * building an index would. */
#include "cluster/keywords.h"

#include "base/text.h"

#define SC_EVALUATED(place_, names_) {place_, SC_KEYWORD_EVALUATED, .names = (names_)},
#define SC_HARMLESS(place_, names_) {place_, SC_KEYWORD_HARMLESS, .names = (names_)},
#define SC_LOOSENS(place_, names_, ...) {place_, SC_KEYWORD_LOOSENS, names_, .effect = __VA_ARGS__},
#define SC_TIGHTENS(place_, names_, ...)                                                           \
    {place_, SC_KEYWORD_TIGHTENS, names_, .effect = __VA_ARGS__},
#define SC_BOTH(place_, names_, ...) {place_, SC_KEYWORD_BOTH, names_, .effect = __VA_ARGS__},
static const ScKeywordRow rows[] = {
#include "cluster/keywords.def"
};

static gboolean is_at(const ScKeywordRow *row, guint place)
{
    if (place == SC_PLACE_SETTING)
        return row->place == SC_REC_CONF || row->place == SC_REC_PARAMETERS;
    return row->place == place ||
           (place == SC_PLACE_GLOBAL_SECTION && row->place == SC_PLACE_SECTION);
}

static gboolean has_name(const char *names, const char *name)
{
    gsize length = strlen(name);
    for (const char *at = strstr(names, name); at; at = strstr(at + 1, name)) {
        if ((at == names || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return TRUE;
    }
    return FALSE;
}

const ScKeywordRow *sc_keyword_row(guint place, const char *name)
{
    static const ScKeywordRow unknown = {.class = SC_KEYWORD_UNKNOWN};
    if (!*name || strchr(name, ' '))
        return &unknown;
    for (const ScKeywordRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (is_at(row, place) && has_name(row->names, name))
            return row;
    }
    return &unknown;
}

gboolean sc_keywords_listed(ScRecordKind kind)
{
    for (const ScKeywordRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (row->place == kind)
            return TRUE;
    }
    return FALSE;
}

const char *sc_keyword_nearest(ScArena *arena, guint place, const char *name)
{
    ScList names = {0};
    for (const ScKeywordRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (is_at(row, place))
            sc_list_extend(arena, &names, sc_text_split(arena, row->names, " "));
    }
    return sc_text_nearest(name, (const char *const *)names.items);
}

const char *sc_keyword_setting_meant(const char *name)
{
    g_autofree char *upper = g_ascii_strup(name, -1);
    gboolean is_real = sc_keyword_row(SC_PLACE_SETTING, upper)->class != SC_KEYWORD_UNKNOWN;
    return is_real ? NULL : sc_setting_nearest(name);
}
