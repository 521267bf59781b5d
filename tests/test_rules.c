/* The table of rules is complete, and docs/rules.md shows it. UPDATE_EXAMPLES=1 rewrites that list.
 */
#include "result/certain.h"
#include "support/harness.h"

#include <string.h>

static const char heading[] = "\n## The rules\n";

static char *rule_list(void)
{
    static const char *const titles[] = {"Proven rules", "Settings and facts that may be unknown",
                                         "Inferred rules"};
    GString *text = g_string_new(heading);
    for (gsize group = 0; group < G_N_ELEMENTS(titles); group++) {
        g_string_append_printf(text, "\n### %s\n\n| Name | Rule | Evidence |%s\n|---|---|---|%s\n",
                               titles[group], group ? " What may be true instead |" : "",
                               group ? "---|" : "");
        for (ScRule rule = SC_RULE_NONE + 1; rule < SC_RULES; rule++) {
            const ScRuleSpec *spec = &sc_rules[rule];
            if (group != (gsize)!sc_rule_is_proven(rule) + (spec->evidence > SC_ASSUMED))
                continue;
            g_string_append_printf(text, "| `%s` | %s | %s: %s%s |", spec->name, spec->text,
                                   sc_evidence_names[spec->evidence], spec->source,
                                   spec->peer_differs ? "; volclava or OpenLava differs" : "");
            if (group)
                g_string_append_printf(text, " %s%s%s |", spec->other,
                                       spec->other_readings ? " (tried)" : "",
                                       spec->other_is_stricter ? " (stricter)" : "");
            g_string_append_c(text, '\n');
        }
    }
    return g_string_free(text, FALSE);
}

static void the_page_lists_the_table(G_GNUC_UNUSED void **state)
{
    g_autofree char *page = NULL;
    g_autofree char *list = rule_list();
    assert_true(g_file_get_contents("docs/rules.md", &page, NULL, NULL));
    const char *shown = strstr(page, heading);
    assert_non_null(shown);
    if (g_getenv("UPDATE_EXAMPLES")) {
        g_autofree char *updated = g_strdup_printf("%.*s%s", (int)(shown - page), page, list);
        assert_true(g_file_set_contents("docs/rules.md", updated, -1, NULL));
    } else if (strcmp(shown, list) != 0) {
        fail_msg(
            "docs/rules.md differs from src/base/rules.def; run this test with UPDATE_EXAMPLES=1");
    }
}

static void each_rule_is_complete_and_used(G_GNUC_UNUSED void **state)
{
    static const char *const constants[] = {
        "",
#define SC_RULE(constant, ...) #constant,
#include "base/rules.def"
#undef SC_RULE
    };
    g_autofree char *root = g_get_current_dir();
    g_auto(Outcome) uses =
        run_shell(&(Scratch){root}, "grep -rohE 'SC_RULE_[A-Z0-9_]+' src | cut -c9-; grep -oE "
                                    "'[A-Z0-9_]+\\)$' src/base/codes.def | tr -d ')'");
    g_auto(GStrv) used = g_strsplit(uses.out, "\n", -1);
    for (ScRule rule = SC_RULE_NONE + 1; rule < SC_RULES; rule++) {
        const ScRuleSpec *spec = &sc_rules[rule];
        if (!spec->text || !spec->source || sc_rule_is_proven(rule) != !spec->other)
            fail_msg("%s needs a text, a source and, unless it is proven, another reading",
                     spec->name);
        if (!g_strv_contains((const char *const *)used, constants[rule]))
            fail_msg("nothing records the rule %s", spec->name);
    }
}

static void certainty_follows_from_the_record(G_GNUC_UNUSED void **state)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScStatement *statement = SC_SAY(arena, sc_say_text);
    assert_false(
        sc_reason_is_certain(sc_reason_new(arena, SC_NEVER, SC_CODE_CPU_FILTER, statement)));
    ScReason *reason = sc_reason_new(arena, SC_NEVER, SC_CODE_LIMIT_SLOTS, statement);
    assert_true(sc_reason_is_certain(reason));
    sc_reason_uses(reason, SC_RULE_ROUNDING);
    assert_false(sc_reason_is_certain(reason));
    sc_rules_add(&reason->grounds.tested, SC_RULE_ROUNDING);
    assert_true(sc_reason_is_certain(reason));
    SC_ADD(arena, &reason->grounds.facts, ScFact, .name = "hosts.snapshot", .flaw = statement);
    assert_false(sc_reason_is_certain(reason));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_page_lists_the_table),
                                       cmocka_unit_test(each_rule_is_complete_and_used),
                                       cmocka_unit_test(certainty_follows_from_the_record)};
    return cmocka_run_group_tests_name("rules", tests, NULL, NULL);
}
