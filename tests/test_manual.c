/* The codes are a contract, so the manual must list every one. */
#include "support/harness.h"

static void every_code_in_the_source_is_in_the_manual(void **state)
{
    (void)state;
    g_autofree char *root = g_get_current_dir();
    const Scratch project = {root};
    /* A code is the first string that a reporting call is given. */
    g_auto(Outcome) codes = run_shell(
        &project,
        "cat src/*/*.c src/*/*/*.c | tr -d '\\n' | "
        "grep -oE '(sc_diag|sc_reason_new|sc_parser_fault|sc_parser_warn|mend|remark|refuse|object)"
        "\\([^\";{]*\"[a-z]+(-[a-z]+)+\"' | grep -oE '[a-z-]+\"$' | tr -d '\"' | sort -u");
    g_auto(Outcome) manual =
        run_shell(&project, "sed 's/\\\\-/-/g' man/slotcalc.1 | grep -oE '[a-z]+(-[a-z]+)+'");
    g_auto(GStrv) used = g_strsplit(g_strchomp(codes.out), "\n", -1);
    g_auto(GStrv) listed = g_strsplit(manual.out, "\n", -1);
    assert_true(g_strv_length(used) > 50);
    int missing = 0;
    for (char **code = used; *code; code++) {
        if (!g_strv_contains((const char *const *)listed, *code)) {
            g_printerr("slotcalc(1) lacks the code %s\n", *code);
            missing++;
        }
    }
    assert_int_equal(missing, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_code_in_the_source_is_in_the_manual)};
    return cmocka_run_group_tests_name("manual", tests, NULL, NULL);
}
