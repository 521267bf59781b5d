#include "read/config/site_rules.h"

#include "base/file.h"
#include "base/text.h"
#include "read/config/rule_condition.h"
#include "request/words.h"

#include <stdlib.h>
#include <string.h>

/* Each evaluation goes through all rules, and a search for fixes makes many evaluations. */
enum { MOST_RULES = 1000 };

typedef enum { WHEN, REQUIRE, DEFAULT, MESSAGE, LEVEL, KEYS } Key;
static const char *const keys[] = {"when", "require", "default", "message", "level", NULL};
static const char file_name[] = "slotcalc.conf";

typedef struct {
    ScArena *arena;
    ScSiteRules *site;
    GHashTable *names;  /* of the rules of this file */
    ScSiteRule *rule;   /* NULL outside a rule */
    gint64 lines[KEYS]; /* where the rule has each key; or 0 */
} Reader;

/* Values may be in quotes, as in lsf.conf. */
char *sc_conf_without_quotes(char *text)
{
    gsize length = strlen(g_strstrip(text));
    if (length < 2 || !strchr("\"'", *text) || strchr(text + 1, *text) != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

char *sc_conf_without_comment(char *text)
{
    for (char *mark = strchr(text, '#'); mark; mark = strchr(mark + 1, '#')) {
        if (mark == text || g_ascii_isspace(mark[-1])) {
            *mark = '\0';
            break;
        }
    }
    return text;
}

static ScList heading_words(ScArena *arena, const char *line)
{
    return sc_text_split(arena, sc_conf_without_comment(sc_strdup(arena, line)), "[]\"'" SC_BLANKS);
}

gboolean sc_is_rule_heading(ScArena *arena, const char *line)
{
    ScList words = heading_words(arena, line);
    const char *first = sc_list_first(words);
    return first && (g_ascii_strncasecmp(first, "rule", strlen("rule")) == 0 ||
                     (words.length > 1 && g_ascii_strcasecmp(first, "esub") != 0));
}

static const char *read_default(ScArena *arena, ScSiteRule *rule, const char *value, gint64 line)
{
    ScRequest *request = sc_arena_own(arena, sc_request_new(), (GDestroyNotify)sc_request_free);
    ScList words = sc_words_split(
        request, SC_MAKE(arena, ScSource, .text = value, .file = file_name, .line = line));
    guint end = sc_words_read_options(request, words, SC_FROM_SITE_RULE);
    g_autoptr(GError) error = NULL;
    if (!sc_request_finalize(request, &error))
        return sc_strdup(arena, error->message);
    SC_EACH (const ScDiag, diag, request->diags.list) {
        if (diag->severity == SC_ERROR || diag->code == SC_CODE_REPEATED_OPTION)
            return diag->message;
    }
    if (end < words.length)
        return sc_printf(arena, "default takes only bsub's options, not %s",
                         sc_text_quote(arena, ((const ScSource *)words.items[end])->text));
    SC_EACH (const ScOption, option, request->options) {
        if ((option->spec->flags & (SC_OPT_UNEVALUATED | SC_OPT_FILE_OF_OPTIONS)) ||
            g_str_equal(option->spec->name, "-hostfile"))
            return sc_printf(arena, "%s cannot be a default", option->spec->name);
    }
    rule->defaults = request->options;
    rule->default_queues = request->queues;
    rule->default_resreq = request->resreq;
    return NULL;
}

/* Each of these returns what is wrong with the line, or NULL. */

static const char *read_value(Reader *reader, Key key, const char *value)
{
    ScSiteRule *rule = reader->rule;
    ScRuleCondition *condition = key == WHEN ? &rule->when : &rule->require;
    switch (key) {
    case MESSAGE:
        rule->message = value;
        return NULL;
    case DEFAULT:
        rule->default_line = reader->lines[key];
        return read_default(reader->arena, rule, value, reader->lines[key]);
    case LEVEL:
        rule->only_warns = g_ascii_strcasecmp(value, "warn") == 0;
        return rule->only_warns || g_ascii_strcasecmp(value, "reject") == 0
                   ? NULL
                   : sc_printf(reader->arena, "level takes warn or reject, not %s",
                               sc_text_quote(reader->arena, value));
    default:
        *condition = (ScRuleCondition){NULL, value, reader->lines[key]};
        return sc_read_rule_condition(reader->arena, condition);
    }
}

static const char *read_assignment(Reader *reader, char *line, gint64 number)
{
    ScArena *arena = reader->arena;
    char *equals = strchr(line, '=');
    if (!equals)
        return sc_printf(arena, "expected key = value, not %s", sc_text_quote(arena, line));
    *equals = '\0';
    g_strchomp(line);
    Key key = 0;
    while (key < KEYS && g_ascii_strcasecmp(line, keys[key]) != 0)
        key++;
    if (key == KEYS) {
        const char *meant = sc_text_nearest(line, keys);
        if (g_strcmp0(meant, keys[DEFAULT]) == 0 && !reader->rule->default_line)
            reader->rule->default_line = number;
        return sc_printf(arena, "unrecognized key %s; %s", sc_text_quote(arena, line),
                         meant ? sc_printf(arena, "did you mean %s?", meant)
                               : sc_printf(arena, "a rule takes %s", sc_text_either(arena, keys)));
    }
    if (reader->lines[key])
        return sc_printf(arena, "%s is already given on line " SC_COUNT, keys[key],
                         reader->lines[key]);
    reader->lines[key] = number;
    const char *value =
        sc_conf_without_quotes(key == MESSAGE ? equals + 1 : sc_conf_without_comment(equals + 1));
    return *value ? read_value(reader, key, value) : sc_printf(arena, "%s has no value", keys[key]);
}

static const char *begin_rule(Reader *reader, char *line, gint64 number)
{
    ScList words = heading_words(reader->arena, line);
    reader->rule = SC_MAKE(reader->arena, ScSiteRule,
                           .name = words.length > 1 ? words.items[1] : "without a name",
                           .file = file_name, .line = number);
    if (reader->site->rules.length == MOST_RULES)
        return "the rules are past slotcalc's limit of 1000";
    sc_list_add(reader->arena, &reader->site->rules, reader->rule);
    if (words.length != 2 || g_ascii_strcasecmp(words.items[0], "rule") != 0 ||
        !g_str_has_suffix(g_strchomp(sc_conf_without_comment(line)), "]"))
        return sc_printf(reader->arena, "expected [rule NAME] with a name of one word, not %s",
                         sc_text_quote(reader->arena, line));
    return g_hash_table_add(reader->names, (char *)reader->rule->name)
               ? NULL
               : "an earlier rule has the same name";
}

static void end_rule(Reader *reader)
{
    ScSiteRule *rule = g_steal_pointer(&reader->rule);
    if (rule && !rule->has_mistake && !reader->lines[REQUIRE] && !reader->lines[DEFAULT])
        sc_site_rule_mistake(reader->arena, reader->site, rule, rule->line,
                             "it has neither require nor default, so it does nothing");
    memset(reader->lines, 0, sizeof reader->lines);
}

static void read_text(Reader *reader, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        sc_text_clean(plain, line.text, line.length);
        char *copy = g_strstrip(sc_strdup(reader->arena, plain->str));
        const char *problem = NULL;
        if (*copy == '[') {
            end_rule(reader);
            if (sc_is_rule_heading(reader->arena, copy))
                problem = begin_rule(reader, copy, line.number);
        } else if (reader->rule && *copy && *copy != '#' && *copy != ';') {
            problem = read_assignment(reader, copy, line.number);
        }
        if (problem)
            sc_site_rule_mistake(reader->arena, reader->site, reader->rule, line.number, problem);
    }
    end_rule(reader);
}

void sc_read_site_rules(ScCluster *cluster, const char *directory)
{
    sc_read_site_rules_file(cluster, sc_printf(cluster->arena, "%s/%s", directory, file_name));
}

void sc_read_site_rules_file(ScCluster *cluster, const char *path)
{
    ScArena *arena = cluster->arena;
    char *real = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(path, NULL) : NULL;
    if (!real || sc_list_has_string(cluster->site.paths, sc_arena_own(arena, real, free)))
        return;
    sc_list_add(arena, &cluster->site.paths, real);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = sc_file_text(path, &error);
    if (text)
        read_text(&(Reader){arena, &cluster->site, .names = sc_text_table(arena)}, text);
    else
        sc_read_error_add(arena, &cluster->site.mistakes, (ScReadError){.file = file_name}, "%s",
                          error->message);
}
