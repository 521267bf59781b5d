/* The quick search in the table of pending reasons finds the row that a plain search finds. */
#include "support/harness.h"

#include "why/pending_reasons.h"

#include <string.h>

enum { ROUNDS = 5000, MOST_PIECES = 3 };

static const struct {
    const char *fragment, *meaning;
} rows[] = {
#define SC_REASON(fragment, kind, words, ...) {fragment, words},
#include "why/pending_reasons.def"
#undef SC_REASON
};

static const char *plain_meaning(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (strstr(lower, rows[i].fragment))
            return rows[i].meaning;
    }
    return NULL;
}

/* Some fragments of the table, of which half have one character changed. */
static char *random_text(GRand *rand)
{
    GString *text = g_string_new(NULL);
    for (int pieces = g_rand_int_range(rand, 1, MOST_PIECES + 1); pieces > 0; pieces--) {
        const char *fragment = rows[g_rand_int_range(rand, 0, G_N_ELEMENTS(rows))].fragment;
        gsize changed = text->len + (gsize)g_rand_int_range(rand, 0, (int)strlen(fragment));
        g_string_append(text, fragment);
        if (g_rand_boolean(rand))
            text->str[changed] = (char)g_rand_int_range(rand, 1, G_MAXUINT8 + 1);
    }
    return g_string_free(text, FALSE);
}

static void the_first_row_that_matches_is_found(void **state)
{
    (void)state;
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    int known = 0;
    int unknown = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_text(rand);
        ScMeaning found = sc_reason_meaning(&(ScPendingReason){.text = text});
        /* These two kinds are recognised before the table is searched. */
        if (found.names_resource || strstr(text, "limit defined"))
            continue;
        const char *plain = plain_meaning(text);
        if (g_strcmp0(found.meaning, plain) != 0)
            fail_msg("round %d: %s", round, text);
        known += plain != NULL;
        unknown += plain == NULL;
    }
    assert_true(known > ROUNDS / 2 && unknown > ROUNDS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_first_row_that_matches_is_found)};
    return cmocka_run_group_tests_name("pending reasons", tests, NULL, NULL);
}
