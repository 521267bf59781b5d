/* The search that guesses finds the same number as one that tries every value. */
#include "support/harness.h"

#include "eval/largest.h"

typedef struct {
    ScRange values;
    gint64 largest;
    GRand *rand; /* gives the shares; NULL for the right ones */
    int *tests;
} Bound;

static gboolean is_within(const void *data, gint64 value, double *share)
{
    const Bound *bound = data;
    assert_true(value > bound->values.min && value <= bound->values.max);
    ++*bound->tests;
    *share = bound->rand ? g_rand_double_range(bound->rand, -0.5, 1.5)
                         : (double)bound->largest / (double)value;
    return value <= bound->largest;
}

static void any_share_gives_the_same_answer(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        int least = g_rand_int_range(rand, 0, 20);
        int most = least + g_rand_int_range(rand, 0, 1 << g_rand_int_range(rand, 0, 25));
        int tests = 0;
        Bound bound = {{least, most},
                       g_rand_int_range(rand, least, most + 1),
                       round % 2 ? rand : NULL,
                       &tests};
        int first = bound.rand ? g_rand_int_range(rand, 0, most + 2) : most;
        assert_int_equal(sc_largest_that_passes(is_within, &bound, bound.values, first),
                         bound.largest);
        assert_in_range(tests, 0, bound.rand ? 38 : 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_share_gives_the_same_answer)};
    return cmocka_run_group_tests_name("largest", tests, NULL, NULL);
}
