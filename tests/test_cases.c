/* Runs the files in tests/cases. A case is a shell command, in which slotcalc prints JSON, and then
 * an indented line of expectations:
 *
 *   PATH=VALUE   a field of the first object, such as verdict, reasons.0.code or slots (4, 4..8
 *                or 4..); "2:" before it means the second object, and a "*" step joins a whole
 *                list by commas
 *   PATH~TEXT    the field contains TEXT; "stderr" and "stdout" are the streams
 *   codes=A,B    the codes of all warnings and errors; "codes=" for none
 *   fix=TEXT     the fix of the first diagnostic
 *   exit=N       the exit status; otherwise it must suit the worst verdict
 *
 * A command with no such line prepares files for later ones, and must succeed. Every suggestion of
 * a plain slotcalc command is run too, and must be able to start. */
#include "support/harness.h"

#include <jansson.h>
#include <string.h>

static const char as_json[] =
    "slotcalc() { if [ \"$1\" = why ]; then shift; command slotcalc why --json \"$@\"; "
    "else command slotcalc --json \"$@\"; fi; }\n";

static void append_value(GString *out, const json_t *value)
{
    const json_t *min = json_object_get(value, "min");
    const json_t *max = json_object_get(value, "max");
    if (min) {
        append_value(out, min);
        g_string_append(out, json_equal(min, max) ? "" : "..");
        if (!json_equal(min, max) && !json_is_null(max))
            append_value(out, max);
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            append_value(g_string_append(out, i ? " " : ""), json_array_get(value, i));
    } else if (json_is_string(value)) {
        g_string_append(out, json_string_value(value));
    } else if (json_is_number(value)) {
        g_string_append_printf(out, "%.16g", json_number_value(value));
    } else {
        g_string_append(out, !value                 ? "absent"
                             : json_is_null(value)  ? "null"
                             : json_is_true(value)  ? "true"
                             : json_is_false(value) ? "false"
                                                    : "object");
    }
}

static void append_path(GString *out, const json_t *value, char **steps)
{
    if (!*steps) {
        append_value(out, value);
    } else if (strcmp(*steps, "*") == 0) {
        for (size_t i = 0; i < json_array_size(value); i++)
            append_path(g_string_append(out, i ? "," : ""), json_array_get(value, i), steps + 1);
    } else {
        append_path(out,
                    json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*steps, NULL, 10))
                                         : json_object_get(value, *steps),
                    steps + 1);
    }
}

static const char *member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void append_codes(GString *out, const json_t *result)
{
    const json_t *diagnostics = json_object_get(result, "diagnostics");
    g_string_append(out, diagnostics ? "" : "no result");
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        const json_t *diag = json_array_get(diagnostics, i);
        if (g_strcmp0(member(diag, "severity"), "note") != 0)
            g_string_append_printf(out, "%s%s", out->len ? "," : "", member(diag, "code"));
    }
}

static char *observe(const char *key, const json_t *results, const Outcome *outcome)
{
    GString *seen = g_string_new(NULL);
    gboolean numbered = g_ascii_isdigit(key[0]) && key[1] == ':';
    const json_t *result = json_array_get(results, numbered ? (size_t)(key[0] - '1') : 0);
    key += numbered ? 2 : 0;
    g_auto(GStrv) steps = g_strsplit(strcmp(key, "fix") == 0 ? "diagnostics.0.fix" : key, ".", -1);
    if (strcmp(key, "exit") == 0)
        g_string_printf(seen, "%d", outcome->status);
    else if (g_str_has_prefix(key, "std"))
        g_string_assign(seen, strcmp(key, "stderr") == 0 ? outcome->err : outcome->out);
    else if (strcmp(key, "codes") == 0)
        append_codes(seen, result);
    else
        append_path(seen, result, steps);
    return g_string_free(seen, FALSE);
}

static json_t *parse_results(const char *output, int *due_status)
{
    json_t *results = json_array();
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++) {
        json_t *result = json_loads(*line, 0, NULL);
        const char *verdict = member(result, "verdict");
        int status = g_strcmp0(verdict, "rejected") == 0 ? 2 : g_strcmp0(verdict, "never") == 0;
        *due_status = MAX(*due_status, status);
        if (result)
            json_array_append_new(results, result);
    }
    return results;
}

static void append_quoted(GString *command, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted);
}

static void check_suggestions(const Scratch *scratch, const char *command, const json_t *result,
                              GString *faults)
{
    g_auto(GStrv) words = NULL;
    if (!g_str_has_prefix(command, "slotcalc ") || strchr(command, '$') ||
        !g_shell_parse_argv(command, NULL, &words, NULL))
        return;
    const json_t *suggestions = json_object_get(result, "suggestions");
    for (size_t i = 0; i < json_array_size(suggestions); i++) {
        g_autoptr(GString) again = g_string_new("slotcalc");
        for (char **word = words; word[0] && word[1]; word++) {
            if (g_regex_match_simple("^--(cluster|limit|hosts|set|user|at)$", *word, 0, 0)) {
                append_quoted(again, word[0]);
                append_quoted(again, word[1]);
            }
        }
        const json_t *args = json_object_get(json_array_get(suggestions, i), "args");
        /* A fix for another scheduler has no args if bsub's nearest options could not run. */
        if (!json_array_size(args) && json_object_get(result, "scheduler"))
            continue;
        for (size_t j = 0; j < json_array_size(args); j++)
            append_quoted(again, json_string_value(json_array_get(args, j)));
        g_auto(Outcome) outcome = run_shell(scratch, again->str);
        if (outcome.status != 0)
            g_string_append_printf(faults, "    cannot run: %s\n", again->str);
    }
}

static void check_case(const Scratch *scratch, const char *command, const char *expectations,
                       GString *faults)
{
    g_autofree char *script = g_strconcat(expectations ? as_json : "", command, NULL);
    g_auto(Outcome) outcome = run_shell(scratch, script);
    int due_status = 0;
    json_t *results = parse_results(outcome.out, &due_status);
    g_auto(GStrv) wants = NULL;
    assert_true(!expectations || g_shell_parse_argv(expectations, NULL, &wants, NULL));
    for (char **want = wants; want && *want; want++) {
        gsize length = strcspn(*want, "=~");
        assert_true((*want)[length]);
        g_autofree char *key = g_strndup(*want, length);
        g_autofree char *seen = observe(key, results, &outcome);
        const char *value = *want + length + 1;
        if ((*want)[length] == '=' ? strcmp(seen, value) != 0 : !strstr(seen, value))
            g_string_append_printf(faults, "    wanted %s, got %.600s\n", *want, seen);
        due_status = strcmp(key, "exit") == 0 ? outcome.status : due_status;
    }
    if (outcome.status != due_status || strstr(outcome.err, "Sanitizer") ||
        strstr(outcome.err, "runtime error") || strstr(outcome.err, "GLib-"))
        g_string_append_printf(faults, "    exit %d: %.2000s\n", outcome.status, outcome.err);
    check_suggestions(scratch, command, json_array_get(results, 0), faults);
    json_decref(results);
}

static void cases_hold(void **state)
{
    const char *path = *state;
    g_auto(Scratch) scratch = scratch_new();
    g_auto(GStrv) lines = read_lines(path);
    int cases = 0;
    int failures = 0;
    for (int i = 0; lines[i]; i++) {
        if (!*lines[i] || *lines[i] == '#' || *lines[i] == ' ')
            continue;
        g_autoptr(GString) faults = g_string_new(NULL);
        check_case(&scratch, lines[i], lines[i + 1] && *lines[i + 1] == ' ' ? lines[i + 1] : NULL,
                   faults);
        cases++;
        failures += faults->len > 0;
        if (faults->len)
            g_printerr("%s:%d: %s\n%s", path, i + 1, lines[i], faults->str);
    }
    assert_int_not_equal(cases, 0);
    assert_int_equal(failures, 0);
}

int main(void)
{
    return run_for_each_file("cases", (const char *const[]){"tests/cases/*.cases", NULL},
                             cases_hold);
}
