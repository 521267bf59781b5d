/* Every sentence can be worded, and uses the nouns of the scheduler at hand. */
#include "result/plain.h"
#include "result/wording.h"
#include "support/harness.h"

#include <string.h>

static const char *const sentences[] = {
#define SC_SENTENCE(name, text) sc_say_##name,
#include "result/sentences.def"
#undef SC_SENTENCE
};

static void every_placeholder_is_known(void **state)
{
    (void)state;
    g_autoptr(ScArena) arena = sc_arena_new();
    const char *const names[SC_CONSUMERS] = {NULL};
    const ScCap cap = {&(ScLimit){.name = "limit"}, .names = names};
    for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++) {
        ScStatement statement = {sentences[i], .kind = "kind", .figures.counted = SC_SLOTS,
                                 .cap = &cap};
        const char *text = sc_wording(arena, &sc_lsf_vocabulary, &statement);
        if (strpbrk(text, "{}<>"))
            fail_msg("%s", text);
    }
    assert_string_equal(sc_wording(arena, &sc_lsf_vocabulary, SC_SAY(arena, "{nmae}")), "{nmae}");
}

/* A new sentence that fails here needs {we} or {at}, or else a row in result/plain.def. */
static void plain_words_name_no_file_and_not_slotcalc(void **state)
{
    (void)state;
    g_autoptr(ScArena) arena = sc_arena_new();
    const char *const names[SC_CONSUMERS] = {NULL};
    const ScCap cap = {&(ScLimit){.name = "limit"}, .names = names};
    for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++) {
        ScStatement statement = {sentences[i], .kind = "kind", .figures.counted = SC_SLOTS,
                                 .cap = &cap, .location = "lsb.queues:3"};
        const char *text = sc_wording(arena, &sc_lsf_vocabulary, sc_plain(arena, &statement));
        /* LSF's own messages are not part of a reply. */
        if (sentences[i] != sc_say_lsf_reservation_range &&
            g_regex_match_simple("[{}<>]|slotcalc|lsb\\.|lsf\\.conf|(^| |\\()--[a-z]", text, 0, 0))
            fail_msg("%s", text);
    }
    for (ScRule rule = SC_RULE_NONE + 1; rule < SC_RULES; rule++) {
        const char *text =
            sc_wording(arena, &sc_lsf_vocabulary, sc_plain(arena, sc_rule_statement(arena, rule)));
        if (!sc_rule_is_proven(rule) &&
            g_regex_match_simple("slotcalc|lsb\\.|lsf\\.conf", text, 0, 0))
            fail_msg("%s", text);
    }
}

static void nouns_change_and_names_do_not(void **state)
{
    (void)state;
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScVocabulary slurm = {.nouns = {"CPU", "node", "partition", "task"}};
    const ScStatement *statement =
        SC_SAY(arena, sc_say_too_many_hosts, .queue = "host-{name}-<slot>",
               .figures = {.counted = SC_HOSTS, 3, 2});
    assert_string_equal(sc_wording(arena, &slurm, statement),
                        "this job needs 3 nodes, but partition host-{name}-<slot> allows a job 2");
    assert_string_equal(sc_wording(arena, &slurm, SC_SAY(arena, sc_say_skip_numa)), "NUMA nodes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_placeholder_is_known),
                                       cmocka_unit_test(plain_words_name_no_file_and_not_slotcalc),
                                       cmocka_unit_test(nouns_change_and_names_do_not)};
    return cmocka_run_group_tests_name("wording", tests, NULL, NULL);
}
