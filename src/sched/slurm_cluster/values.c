#include "sched/slurm_cluster/values.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/host_list.h"
#include "sched/option_helpers.h"
#include "sched/slurm/slurm.h"

#include <string.h>

typedef struct {
    ScArena *arena;
    ScList *names;
} Expansion;

static void add_name(const char *name, void *data)
{
    Expansion *expansion = data;
    sc_list_add(expansion->arena, expansion->names, sc_strdup(expansion->arena, name));
}

gboolean sc_slurm_expand_nodes(ScArena *arena, const char *list, ScList *names)
{
    ScList patterns = sc_slurm_split_nodes(arena, list);
    SC_EACH (const char, pattern, patterns) {
        if (sc_host_pattern_count(pattern) > SC_MAX_HOSTS - (gint64)names->length ||
            sc_host_pattern_expand(pattern, add_name, &(Expansion){arena, names}) != SC_PATTERN_OK)
            return FALSE;
    }
    return TRUE;
}

/* A count may end in K, M, G, T or P, each 1024 times the one before. */
static gboolean parse_gres_count(const char *text, gint64 *count)
{
    static const char suffixes[] = "KMGTP";
    const gint64 factor = 1024;
    gint64 number = 0;
    if (sc_count_scan(&text, &number) == SC_COUNT_MISSING)
        return FALSE;
    const char *suffix = *text ? strchr(suffixes, g_ascii_toupper(*text)) : NULL;
    if (*text && (!suffix || text[1]))
        return FALSE;
    for (const char *at = suffixes; suffix && at <= suffix; at++)
        number = sc_multiply(number, factor);
    *count = number;
    return TRUE;
}

gboolean sc_slurm_parse_gres(ScArena *arena, const char *list, ScList *gres)
{
    /* Parentheses hold the sockets or the indexes, or "null" in place of a type. */
    char *text = sc_strdup(arena, list);
    char *end = text;
    gboolean inside = FALSE;
    for (const char *at = list; *at; at++) {
        if (!inside && *at != '(')
            *end++ = *at;
        inside = *at == '(' || (inside && *at != ')');
    }
    *end = '\0';
    ScList items = sc_text_split(arena, text, ",");
    SC_EACH (const char, item, items) {
        ScList parts = sc_text_split(arena, item, ":");
        ScSlurmGres one = {sc_list_first(parts), "", 1};
        guint words =
            parts.length - (parts.length > 1 && parse_gres_count(sc_list_last(parts), &one.count));
        words -= words > 1 && g_str_equal(parts.items[words - 1], "no_consume");
        if (!words || words > 2)
            return FALSE;
        one.type = words == 2 ? parts.items[1] : "";
        sc_list_add(arena, gres, SC_COPY(arena, ScSlurmGres, &one));
    }
    return !inside;
}

gint64 sc_slurm_gres_count(ScList gres, const char *name, const char *type)
{
    gint64 count = 0;
    SC_EACH (const ScSlurmGres, one, gres) {
        if (g_str_equal(one->name, name) && (!type || g_str_equal(one->type, type)))
            count = sc_add(count, one->count);
    }
    return count;
}

gboolean sc_slurm_parse_minutes(const char *text, gint64 *minutes)
{
    static const gint64 seconds_in[] = {3600, 60, 1};
    const gint64 day = 86400;
    gint64 numbers[SC_TIME_FIELDS] = {0};
    gint64 days = 0;
    gboolean has_days = strchr(text, '-') != NULL;
    if (has_days && (sc_count_scan(&text, &days) != SC_COUNT_OK || *text++ != '-'))
        return FALSE;
    guint count = sc_split_time(text, FALSE, numbers);
    gint64 seconds = days * day;
    /* Without days, a time of one or two fields begins with minutes. */
    guint first = !has_days && count < SC_TIME_FIELDS;
    for (guint i = first; i < G_N_ELEMENTS(seconds_in); i++)
        seconds += numbers[i - first] * seconds_in[i];
    *minutes = sc_divide_up(seconds, seconds_in[1]);
    return count > 0;
}
