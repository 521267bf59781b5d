/* The codes are a contract, so the manual must list every one. */
#include "base/codes.h"
#include "support/harness.h"

static void every_code_is_in_the_manual(void **state)
{
    (void)state;
    g_autofree char *root = g_get_current_dir();
    const Scratch project = {root};
    g_auto(Outcome) manual =
        run_shell(&project, "sed 's/\\\\-/-/g' man/slotcalc.1 | grep -oE '[a-z]+(-[a-z]+)*'");
    g_auto(GStrv) listed = g_strsplit(manual.out, "\n", -1);
    for (ScCode code = 0; code < SC_CODES; code++) {
        if (!g_strv_contains((const char *const *)listed, sc_code_names[code]))
            fail_msg("slotcalc(1) lacks the code %s", sc_code_names[code]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_code_is_in_the_manual)};
    return cmocka_run_group_tests_name("manual", tests, NULL, NULL);
}
