/* Expands host patterns, and finds the hosts that a word of a host list stands for. */
#include "cluster/host_list.h"

#include "base/error.h"

#include <fnmatch.h>

enum { MOST_BRACKETS = 4, LONGEST_PATTERN = 4096 };

/* Reads "3" or "01-16" inside brackets. */
static gboolean scan_numbers(const char **cursor, ScRange *numbers, int *width)
{
    const char *start = *cursor;
    if (sc_count_scan(cursor, &numbers->min) == SC_COUNT_MISSING)
        return FALSE;
    *width = *start == '0' ? (int)(*cursor - start) : 0;
    numbers->max = numbers->min;
    if (**cursor == '-' && (++*cursor, sc_count_scan(cursor, &numbers->max) == SC_COUNT_MISSING))
        return FALSE;
    return numbers->min <= numbers->max && (**cursor == ',' || **cursor == ']');
}

gint64 sc_host_pattern_count(const char *pattern)
{
    gint64 names = 1;
    int brackets = 0;
    for (const char *at = strchr(pattern, '['); at; at = strchr(at, '[')) {
        gint64 choices = 0;
        for (ScRange numbers; *at != ']'; choices += numbers.max - numbers.min + 1) {
            int width = 0;
            at++;
            if (!scan_numbers(&at, &numbers, &width))
                return -1;
        }
        names = sc_multiply(names, choices);
        brackets++;
    }
    return brackets > MOST_BRACKETS ? -1 : names;
}

/* Like "%0*d", which is too slow for the millions of names that patterns may stand for. */
static void append_number(GString *name, gint64 number, int width)
{
    int digits = 1;
    for (gint64 rest = number / 10; rest; rest /= 10)
        digits++;
    gsize start = name->len;
    g_string_set_size(name, start + (gsize)MAX(digits, width));
    for (gsize at = name->len; at > start; number /= 10)
        name->str[--at] = (char)('0' + number % 10);
}

static void expand(GString *name, const char *rest, ScNameVisitor *visit, void *data)
{
    const char *at = strchr(rest, '[');
    if (!at) {
        visit(g_string_append(name, rest)->str, data);
        return;
    }
    gsize stem = g_string_append_len(name, rest, at - rest)->len;
    const char *after = strchr(at, ']') + 1;
    while (*at++ != ']') {
        ScRange numbers = {0};
        int width = 0;
        scan_numbers(&at, &numbers, &width);
        for (gint64 number = numbers.min; number <= numbers.max; number++) {
            append_number(g_string_truncate(name, stem), number, width);
            expand(name, after, visit, data);
        }
    }
}

ScPatternStatus sc_host_pattern_expand(const char *pattern, ScNameVisitor *visit, void *data)
{
    if (!strchr(pattern, '[')) {
        visit(pattern, data);
        return SC_PATTERN_OK;
    }
    gint64 names = strlen(pattern) > LONGEST_PATTERN ? -1 : sc_host_pattern_count(pattern);
    if (names < 0 || names > SC_MAX_HOSTS)
        return names < 0 ? SC_PATTERN_MALFORMED : SC_PATTERN_TOO_LARGE;
    g_autoptr(GString) name = g_string_new(NULL);
    expand(name, pattern, visit, data);
    return SC_PATTERN_OK;
}

typedef struct {
    const ScClusterState *state;
    ScHostSet *set;
    gboolean found, missed;
    guint wildcards_left;
} Search;

/* Adds the hosts that match, with or without their domain. It uses fnmatch because GPatternSpec
 * aborts on a name that is not UTF-8. */
static void add_matching(Search *search, const char *wildcard)
{
    g_autofree char *upper = g_ascii_strup(wildcard, -1);
    gsize fixed = strcspn(upper, "*?");
    for (guint i = 0; i < search->state->host_count; i++) {
        const ScHost *host = &search->state->hosts[i];
        if (strncmp(host->key, upper, fixed) != 0)
            continue;
        const char *dot = strchr(host->key, '.');
        g_autofree char *stem = dot ? g_strndup(host->key, (gsize)(dot - host->key)) : NULL;
        if (fnmatch(upper, host->key, FNM_NOESCAPE) == 0 ||
            (stem && fnmatch(upper, stem, FNM_NOESCAPE) == 0))
            sc_host_set_add(search->set, i, SC_YES);
    }
}

/* `name` may be any host whose name was truncated in the output and is a prefix of it. */
static void add_cut_hosts(Search *search, const char *name)
{
    const ScClusterState *state = search->state;
    for (guint i = 0; i < state->host_count; i++) {
        const ScHost *host = &state->hosts[i];
        if (host->name_truncated &&
            g_ascii_strncasecmp(name, host->name, strlen(host->name)) == 0) {
            sc_host_set_add(search->set, i, SC_MAYBE);
            search->found = TRUE;
        }
    }
}

static void add_name(const char *name, void *data)
{
    Search *search = data;
    if (strchr(name, '*')) {
        /* Each wildcard is compared with all hosts, and one range may expand to a million
         * wildcards. Past a limit, any host may match. */
        if (search->wildcards_left > 0 && search->wildcards_left--)
            add_matching(search, name);
        else
            sc_host_set_fill(search->set, SC_MAYBE);
        search->found = search->missed = TRUE;
        return;
    }
    guint host = sc_state_host(search->state, name);
    if (host != SC_UNLISTED && !search->state->hosts[host].name_truncated) {
        sc_host_set_add(search->set, host, SC_YES);
        search->found = TRUE;
        return;
    }
    search->missed = TRUE;
    if (search->state->has_truncated_names)
        add_cut_hosts(search, name);
}

/* `word` without "+2" (a preference), "!" (first host) or the "/" that marks a group in output. */
static char *bare_name(const char *word)
{
    char *name = g_strndup(word, strcspn(word, "+"));
    gsize length = strlen(name);
    while (length > 1 && strchr("!/", name[length - 1]))
        name[--length] = '\0';
    return name;
}

ScPatternStatus sc_host_list_add(const ScClusterState *state, ScHostSet *set, const char *word,
                                 gboolean *known)
{
    const guint most_wildcards = 256;
    g_autofree char *name = bare_name(word);
    const ScHostSet *group = g_hash_table_lookup(state->host_groups, name);
    gboolean is_remote = strchr(name, '@') || g_str_has_prefix(name, "allremote");
    set->has_remote |= is_remote;
    set->has_all |= g_ascii_strcasecmp(name, "all") == 0;
    if (is_remote || strcmp(name, "none") == 0)
        return SC_PATTERN_OK;
    if (g_ascii_strcasecmp(name, "all") == 0 || strcmp(name, "others") == 0) {
        sc_host_set_fill(set, SC_YES);
    } else if (state->from_hosts_option || strcmp(name, "!") == 0) {
        sc_host_set_fill(set, SC_MAYBE);
    } else if (group) {
        sc_host_set_unite(set, group);
    } else {
        Search search = {state, set, FALSE, FALSE, most_wildcards};
        ScPatternStatus status = sc_host_pattern_expand(name, add_name, &search);
        gboolean may_be_group = !search.found && !strchr(name, '[') && !state->host_groups_known;
        if (may_be_group || status != SC_PATTERN_OK)
            sc_host_set_fill(set, SC_MAYBE);
        else if (search.missed)
            set->unlisted = MAX(set->unlisted, SC_MAYBE);
        *known = *known && search.found;
        return status;
    }
    return SC_PATTERN_OK;
}

static gboolean marks_first_host(const char *word)
{
    return *word != '~' && strchr(word + 1, '!');
}

ScFirstHosts sc_host_list_first_hosts(ScArena *arena, const ScClusterState *state, ScList words)
{
    ScHostSet *marked = NULL;
    SC_EACH (const char, word, words) {
        if (!marks_first_host(word))
            continue;
        gboolean known = TRUE;
        marked = marked ? marked : sc_host_set_new(arena, state->host_count);
        sc_host_list_add(state, marked, word, &known);
        if (!known || marked->has_remote)
            sc_host_set_fill(marked, SC_MAYBE);
    }
    if (!marked)
        return (ScFirstHosts){0};
    ScHostSet *plain = sc_host_set_new(arena, state->host_count);
    SC_EACH (const char, word, words) {
        g_autofree char *name = bare_name(word);
        if (!marks_first_host(word) && *word != '~' && strcmp(name, "others") != 0)
            sc_host_list_add(state, plain, word, &(gboolean){TRUE});
    }
    ScHostSet *only_marked = sc_host_set_new(arena, state->host_count);
    sc_host_set_unite(only_marked, marked);
    sc_host_set_remove(only_marked, plain);
    return (ScFirstHosts){marked, only_marked};
}
