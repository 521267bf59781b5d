/* The solver sees quickly that a job can keep off the hosts of a cap. That changes no bound. */
#include "support/harness.h"

#include "solver/bounds.h"

#include <math.h>

enum { ROUNDS = 20000, CLASSES = 5 };

static ScProblemTerm random_term(GRand *rand)
{
    gint64 step = g_rand_int_range(rand, 1, 5);
    const ScLayout layouts[] = {{SC_ON_ANY_HOSTS, 0, SC_OPEN, 1, 0},
                                {SC_ON_ANY_HOSTS, 0, step, 1, 0},
                                {SC_ON_ANY_HOSTS, 0, SC_OPEN, step, 0},
                                {SC_ON_ONE_HOST, 1, SC_OPEN, 1, 1},
                                {SC_TILED, 0, step, 1, 0}};
    ScLayout layout = layouts[g_rand_int_range(rand, 0, G_N_ELEMENTS(layouts))];
    gint64 tasks = g_rand_int_range(rand, 1, 13) * layout.block;
    return (ScProblemTerm){.tasks = {tasks, tasks + g_rand_int_range(rand, 0, 3)},
                           .layout = layout};
}

/* The bound without a pool takes no shortcut. It is finite if the hosts outside the pool suffice.
 */
static void a_cap_costs_nothing_only_if_the_other_hosts_suffice(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    int avoided = 0;
    for (int round = 0; round < ROUNDS; round++) {
        ScProblemTerm term = random_term(rand);
        ScTermFit fits[CLASSES];
        ScHostClass all[CLASSES];
        ScHostClass others[CLASSES];
        gboolean pool[CLASSES];
        guint other_count = 0;
        for (int i = 0; i < CLASSES; i++) {
            fits[i] = (ScTermFit){.tasks = g_rand_int_range(rand, 0, 9),
                                  .charge = {.per_task = 1, .most_per_task = 1, .most = SC_OPEN},
                                  .same = (guint)g_rand_int_range(rand, 1, 3),
                                  .can_be_first = TRUE};
            all[i] = (ScHostClass){.count = g_rand_int_range(rand, 1, 4), .fits = &fits[i]};
            pool[i] = g_rand_boolean(rand);
            if (!pool[i])
                others[other_count++] = all[i];
        }
        double pooled = sc_bound_least(&(ScProblem){&term, 1, all, .class_count = CLASSES}, 0,
                                       &(ScJobCap){SC_JOB_CAP_SLOTS, 1, pool});
        double plain = sc_bound_least(&(ScProblem){&term, 1, others, .class_count = other_count}, 0,
                                      &(ScJobCap){SC_JOB_CAP_SLOTS, 1, NULL});
        assert_int_equal(pooled == 0, !isinf(plain));
        avoided += pooled == 0;
    }
    assert_in_range(avoided, ROUNDS / 10, ROUNDS * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cap_costs_nothing_only_if_the_other_hosts_suffice)};
    return cmocka_run_group_tests_name("avoided pools", tests, NULL, NULL);
}
