/* The solver sees quickly that a job can keep off the hosts of a cap. That changes no bound. */
#include "support/harness.h"

#include "cluster/host.h"
#include "solver/methods.h"
#include "solver/solve.h"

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
        ScPool pool = {0, (guint[CLASSES]){0}};
        guint other_count = 0;
        for (int i = 0; i < CLASSES; i++) {
            fits[i] = (ScTermFit){.tasks = g_rand_int_range(rand, 0, 9),
                                  .charge = {.per_task = 1, .most_per_task = 1, .most = SC_OPEN},
                                  .same = (guint)g_rand_int_range(rand, 1, 3),
                                  .can_be_first = TRUE};
            all[i] = (ScHostClass){.count = g_rand_int_range(rand, 1, 4), .fits = &fits[i]};
            if (g_rand_boolean(rand))
                pool.classes[pool.count++] = (guint)i;
            else
                others[other_count++] = all[i];
        }
        double pooled = sc_bound_least(&(ScProblem){&term, 1, all, .class_count = CLASSES}, 0,
                                       &(ScJobCap){SC_JOB_CAP_SLOTS, 1, &pool});
        double plain = sc_bound_least(&(ScProblem){&term, 1, others, .class_count = other_count}, 0,
                                      &(ScJobCap){SC_JOB_CAP_SLOTS, 1, NULL});
        assert_int_equal(pooled == 0, !isinf(plain));
        avoided += pooled == 0;
    }
    assert_in_range(avoided, ROUNDS / 10, ROUNDS * 9 / 10);
}

enum { MANY_CLASSES = 12, CAPS = 9 };

static void caps_that_are_tried_together_cost_as_they_do_alone(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    int mixed = 0;
    for (int round = 0; round < ROUNDS / 10; round++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        ScProblemTerm term = random_term(rand);
        term.per_host[0] = 1;
        ScHostClass classes[MANY_CLASSES];
        ScPool pools[CAPS];
        ScJobCap caps[CAPS];
        for (int i = 0; i < CAPS; i++) {
            pools[i] = (ScPool){0, SC_NEW_ARRAY(arena, guint, MANY_CLASSES)};
            caps[i] = (ScJobCap){g_rand_int_range(rand, SC_JOB_CAP_SLOTS, 1), 1, &pools[i]};
        }
        for (guint i = 0; i < MANY_CLASSES; i++) {
            ScTermFit fit = {.tasks = g_rand_int_range(rand, 0, 5),
                             .charge = {.per_task = 1, .most_per_task = 1, .most = SC_OPEN},
                             .same = 1,
                             .can_be_first = TRUE};
            classes[i] = (ScHostClass){.count = 1, .fits = SC_COPY(arena, ScTermFit, &fit)};
            ScPool *pool = &pools[g_rand_int_range(rand, 0, CAPS)];
            pool->classes[pool->count++] = i;
        }
        ScProblem problem = {&term, 1, classes, .class_count = MANY_CLASSES};
        const double *least = sc_solve_least_of_each(arena, &problem, caps, CAPS);
        int avoided = 0;
        for (int i = 0; i < CAPS; i++) {
            assert_true(least[i] == sc_solve_least(&problem, &caps[i]));
            avoided += least[i] == 0;
        }
        mixed += avoided > 0 && avoided < CAPS;
    }
    assert_true(mixed > ROUNDS / 200);
}

static ScProblem random_capped_problem(ScArena *arena, GRand *rand)
{
    enum { TERMS = 2, FEW_CAPS = 4 };
    guint term_count = (guint)g_rand_int_range(rand, 1, TERMS + 1);
    ScProblemTerm *terms = SC_NEW_ARRAY(arena, ScProblemTerm, term_count);
    for (guint i = 0; i < term_count; i++) {
        terms[i] = random_term(rand);
        terms[i].tasks.max = terms[i].tasks.min;
        terms[i].per_task[0] = g_rand_int_range(rand, 0, 3);
        terms[i].per_host[0] = g_rand_int_range(rand, 0, 2);
    }
    ScHostClass *classes = SC_NEW_ARRAY(arena, ScHostClass, CLASSES);
    for (int i = 0; i < CLASSES; i++) {
        classes[i] = (ScHostClass){g_rand_int_range(rand, 1, 3),
                                   SC_OPEN,
                                   SC_OPEN,
                                   {INFINITY},
                                   1,
                                   SC_NEW_ARRAY(arena, ScTermFit, term_count)};
        for (guint term = 0; term < term_count; term++) {
            gint64 each = g_rand_int_range(rand, 1, 3);
            gint64 whole = g_rand_int_range(rand, 0, 5) ? 0 : 6;
            classes[i].fits[term] = (ScTermFit){.tasks = g_rand_int_range(rand, 0, 13),
                                                .charge = {.per_task = each,
                                                           .whole = whole,
                                                           .most_per_task = each,
                                                           .most = SC_OPEN},
                                                .same = 1,
                                                .can_be_first = TRUE};
        }
    }
    ScJobCap *caps = SC_NEW_ARRAY(arena, ScJobCap, FEW_CAPS);
    for (int i = 0; i < FEW_CAPS; i++) {
        ScPool *pool = SC_MAKE(arena, ScPool, 0, SC_NEW_ARRAY(arena, guint, CLASSES));
        for (guint host_class = 0; host_class < CLASSES; host_class++) {
            if (g_rand_int_range(rand, 0, 3) == 0)
                pool->classes[pool->count++] = host_class;
        }
        int measure = g_rand_boolean(rand) ? SC_JOB_CAP_SLOTS : g_rand_int_range(rand, -1, 1);
        caps[i] = (ScJobCap){measure, g_rand_int_range(rand, 0, 14), pool};
    }
    return (ScProblem){terms, term_count, classes, CLASSES, caps, .job_cap_count = FEW_CAPS};
}

/* The exact search uses none of the bounds. */
static void bounds_under_all_caps_rule_out_no_placement(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(4);
    int placed = 0;
    int ruled_out = 0;
    for (int round = 0; round < ROUNDS / 10; round++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        ScProblem problem = random_capped_problem(arena, rand);
        ScProblem lowered = sc_with_hosts_under_caps(arena, problem);
        gboolean allowed = TRUE;
        for (guint i = 0; i < problem.term_count; i++)
            allowed &= sc_bound_term(&lowered, i).feasible &&
                       sc_tasks_under_caps(arena, &lowered, i) >= problem.terms[i].tasks.min;
        gboolean has_placement = sc_search(arena, &problem).feasible == SC_YES;
        assert_true(allowed || !has_placement);
        placed += has_placement;
        ruled_out += !allowed;
    }
    assert_true(placed > ROUNDS / 100 && ruled_out > ROUNDS / 100);
}

static void skipping_through_a_set_misses_no_host(void **state G_GNUC_UNUSED)
{
    enum { HOSTS = 500 };
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    for (int round = 0; round < ROUNDS / 10; round++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        ScHostSet *set = sc_host_set_new(arena, HOSTS);
        set->unlisted = (ScTruth)g_rand_int_range(rand, SC_NO, SC_YES + 1);
        for (int left = g_rand_int_range(rand, 0, 20); left > 0; left--)
            sc_host_set_add(set, (guint)g_rand_int_range(rand, SC_WORD_BITS, 7 * SC_WORD_BITS),
                            g_rand_boolean(rand) ? SC_YES : SC_MAYBE);
        set->empty_first = set->empty_last = (guint)g_rand_int_range(rand, 0, 2);
        set->sure += set->empty_first;
        set->maybe += set->empty_first;
        guint hosts[HOSTS + 1];
        guint found[HOSTS + 1];
        guint count = 0;
        for (guint host = 0; host < HOSTS; host += (guint)g_rand_int_range(rand, 1, 2 + round % 9))
            hosts[count++] = host;
        hosts[count++] = SC_UNLISTED;
        guint length = sc_hosts_in_set(hosts, count, set, found);
        guint expected = 0;
        for (guint i = 0; i < count; i++) {
            if (sc_host_set_has(set, hosts[i]))
                assert_int_equal(found[expected++], i);
        }
        assert_int_equal(length, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cap_costs_nothing_only_if_the_other_hosts_suffice),
        cmocka_unit_test(caps_that_are_tried_together_cost_as_they_do_alone),
        cmocka_unit_test(bounds_under_all_caps_rule_out_no_placement),
        cmocka_unit_test(skipping_through_a_set_misses_no_host)};
    return cmocka_run_group_tests_name("avoided pools", tests, NULL, NULL);
}
