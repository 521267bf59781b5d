/* Checks slotcalc-codes(7): it must have one entry for each code, and the example in each entry
 * must raise that code. An entry is a ".TP" line, then ".B CODE", and later an ".EX" block. */
#include "base/codes.h"
#include "support/harness.h"
#include "support/roff.h"

#include <jansson.h>

static const char page[] = "man/slotcalc-codes.7";

/* Maps the code of each entry to the command in its example. */
static GHashTable *read_entries(void)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(page, &text, NULL, NULL));
    g_auto(GStrv) parts = g_strsplit(text, "\n.TP", -1);
    g_autoptr(GRegex) form = g_regex_new("^\\.B (\\S+)$.*?^\\.EX\n(.*?)^\\.EE$",
                                         G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    GHashTable *entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (char **entry = parts + 1; *entry; entry++) {
        g_autofree char *plain = from_roff(*entry);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(form, plain, 0, &match))
            fail_msg("this entry of %s lacks a code or an example:%s", page, plain);
        if (!g_hash_table_insert(entries, g_match_info_fetch(match, 1),
                                 g_match_info_fetch(match, 2)))
            fail_msg("this entry of %s repeats a code:%s", page, plain);
    }
    return entries;
}

static void entries_are_exactly_the_codes(void **state)
{
    (void)state;
    g_autoptr(GHashTable) entries = read_entries();
    for (ScCode code = 0; code < SC_CODES; code++) {
        if (!g_hash_table_remove(entries, sc_code_names[code]))
            fail_msg("%s has no entry for %s", page, sc_code_names[code]);
    }
    g_autoptr(GList) others = g_hash_table_get_keys(entries);
    if (others)
        fail_msg("%s has an entry for %s, which is not a code", page, (char *)others->data);
}

static gboolean list_has_code(const json_t *list, const char *code)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *found = json_object_get(json_array_get(list, i), "code");
        if (g_strcmp0(json_string_value(found), code) == 0)
            return TRUE;
    }
    return FALSE;
}

/* `output` has one JSON object on each line. */
static gboolean output_has_code(const char *output, const char *code)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    gboolean found = FALSE;
    for (char **line = lines; *line && !found; line++) {
        json_t *result = json_loads(*line, 0, NULL);
        found = list_has_code(json_object_get(result, "reasons"), code) ||
                list_has_code(json_object_get(result, "diagnostics"), code);
        json_decref(result);
    }
    return found;
}

static void each_example_raises_its_code(void **state)
{
    (void)state;
    static const char as_json[] =
        "slotcalc() { if [ \"$1\" = why ]; then command slotcalc \"$@\" --json; "
        "else command slotcalc --json \"$@\"; fi; }\n";
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(GHashTable) entries = read_entries();
    GHashTableIter iter;
    gpointer code = NULL;
    gpointer command = NULL;
    int failures = 0;
    g_hash_table_iter_init(&iter, entries);
    while (g_hash_table_iter_next(&iter, &code, &command)) {
        g_autofree char *script = g_strconcat(as_json, command, NULL);
        g_auto(Outcome) outcome = run_shell(&scratch, script);
        if (!output_has_code(outcome.out, code)) {
            g_printerr("%s: $ %s--- does not raise %s, but prints\n%s%s", page, (char *)command,
                       (char *)code, outcome.out, outcome.err);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(entries_are_exactly_the_codes),
                                       cmocka_unit_test(each_example_raises_its_code)};
    return cmocka_run_group_tests_name("manual", tests, NULL, NULL);
}
