#include "sched/gridengine/values.h"

#include "base/amount.h"
#include "base/error.h"
#include "base/range.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 3600, KIB = 1024 };

ScGridType sc_grid_type_named(const char *name)
{
    static const struct {
        const char *name;
        ScGridType type;
    } types[] = {{"INT", SC_GRID_NUMBER},    {"DOUBLE", SC_GRID_NUMBER},
                 {"RSMAP", SC_GRID_NUMBER},  {"TIME", SC_GRID_TIME},
                 {"MEMORY", SC_GRID_MEMORY}, {"BOOL", SC_GRID_BOOL},
                 {"STRING", SC_GRID_STRING}, {"RESTRING", SC_GRID_STRING},
                 {"HOST", SC_GRID_ANY_CASE}, {"CSTRING", SC_GRID_ANY_CASE}};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_ascii_strcasecmp(name, types[i].name) == 0)
            return types[i].type;
    }
    return SC_GRID_NO_TYPE;
}

/* Any of the three parts may be empty, but both colons are needed. */
static gboolean read_clock(const char *text, double *seconds)
{
    *seconds = 0;
    for (int part = 0; part < 3; part++) {
        double number = 0;
        if (part && *text++ != ':')
            return FALSE;
        sc_number_scan(&text, &number);
        *seconds = *seconds * MINUTE + number;
    }
    return !*text;
}

gboolean sc_grid_number(const char *text, double *number)
{
    static const char suffixes[] = "kKmMgGtT";
    *number = g_ascii_strcasecmp(text, "true") == 0;
    if (*number > 0 || g_ascii_strcasecmp(text, "false") == 0)
        return TRUE;
    if (strchr(text, ':'))
        return read_clock(text, number);
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    const char *suffix = *end ? strchr(suffixes, *end) : NULL;
    if (end == text || isnan(*number) || (*end && (!suffix || end[1])))
        return FALSE;
    for (gssize steps = suffix ? (suffix - suffixes) / 2 + 1 : 0; steps > 0; steps--)
        *number *= g_ascii_isupper(*suffix) ? KIB : 1000;
    return TRUE;
}

gboolean sc_grid_engine_size(const char *text, double *mb)
{
    double bytes = 0;
    if (!sc_grid_number(text, &bytes) || bytes < 0 || bytes / SC_GRID_MB > SC_MAX_AMOUNT)
        return FALSE;
    *mb = bytes / SC_GRID_MB;
    return TRUE;
}

const char *sc_grid_number_text(ScArena *arena, ScGridType type, double number)
{
    if (isinf(number))
        return "INFINITY";
    if (type == SC_GRID_TIME && number >= 0)
        return sc_printf(arena, "%.0f:%02.0f:%02.0f", floor(number / HOUR),
                         floor(fmod(number, HOUR) / MINUTE), floor(fmod(number, MINUTE)));
    double mb = floor(number / SC_GRID_MB);
    if (type != SC_GRID_MEMORY || mb < 1)
        return sc_number_text(arena, number);
    return fmod(mb, KIB) == 0 ? sc_printf(arena, "%.0fG", mb / KIB) : sc_printf(arena, "%.0fM", mb);
}

gboolean sc_grid_value_is_valid(ScGridType type, const char *text)
{
    double number = 0;
    return *text && (!type || type > SC_GRID_BOOL || sc_grid_number(text, &number));
}

const char *sc_grid_type_example(ScGridType type)
{
    static const char *const examples[] = {[SC_GRID_NO_TYPE] = "a value",
                                           [SC_GRID_NUMBER] = "a number",
                                           [SC_GRID_TIME] = "seconds or hours:minutes:seconds",
                                           [SC_GRID_MEMORY] = "a size such as 4G or 500M",
                                           [SC_GRID_BOOL] = "true or false",
                                           [SC_GRID_STRING] = "a value",
                                           [SC_GRID_ANY_CASE] = "a value"};
    return examples[type];
}

gboolean sc_grid_is_pattern(const char *text)
{
    return strpbrk(text, "*?[!&|(") != NULL;
}

typedef struct {
    const char *at, *name;
    guint depth;
} Matcher;

static gboolean match_any(Matcher *in);

// NOLINTNEXTLINE(misc-no-recursion): SC_MAX_NESTING bounds it
static gboolean match_one(Matcher *in)
{
    gsize negations = strspn(in->at, "!");
    gboolean matches = FALSE;
    in->at += negations;
    if (*in->at == '(' && in->depth < SC_MAX_NESTING) {
        in->at++;
        in->depth++;
        matches = match_any(in);
        in->depth--;
        in->at += *in->at == ')';
    } else {
        g_autofree char *word = g_strndup(in->at, strcspn(in->at, "&|)"));
        matches = fnmatch(word, in->name, 0) == 0;
        in->at += strlen(word);
    }
    return negations % 2 ? !matches : matches;
}

// NOLINTNEXTLINE(misc-no-recursion): SC_MAX_NESTING bounds it
static gboolean match_any(Matcher *in)
{
    gboolean any = FALSE;
    do {
        gboolean all = TRUE;
        do
            all &= match_one(in);
        while (*in->at == '&' && in->at++);
        any |= all;
    } while (*in->at == '|' && in->at++);
    return any;
}

gboolean sc_grid_matches(const char *pattern, const char *name, gboolean any_case)
{
    g_autofree char *lower_pattern = any_case ? g_ascii_strdown(pattern, -1) : NULL;
    g_autofree char *lower_name = any_case ? g_ascii_strdown(name, -1) : NULL;
    return match_any(
        &(Matcher){any_case ? lower_pattern : pattern, any_case ? lower_name : name, 0});
}
