/* Placement against brute force. Small random clusters and requests go through the real readers and
 * sc_evaluate. No job that has a placement may be called "never", nor any other "fits". */
#include "support/harness.h"

#include "load/submission.h"
#include "support/brute_force.h"

enum { SEED = 22, ROUNDS = 10000, GPU_ROUNDS = 4000 };

/* What is wrong with the result, or NULL. */
static const char *compare(const ScResult *result, const Truth *truth)
{
    const ScSize *size = &result->size;
    ScRange memory = {(gint64)size->memory.min / 1024, (gint64)size->memory.max / 1024};
    /* bsub counts a host for each term, so it may refuse what could be placed. */
    if (result->verdict == SC_REJECTED && sc_reasons_have(result->reasons, SC_CODE_HOST_LIMIT))
        return NULL;
    if (result->verdict != (truth->within_limits ? SC_FITS : SC_NEVER))
        return "verdict";
    if (!truth->any)
        return NULL;
    if (result->inexact)
        return "exactness";
    if (!sc_range_equal(size->slots, truth->slots) || !sc_range_equal(size->hosts, truth->hosts) ||
        !sc_range_equal(memory, truth->memory) || !sc_range_equal(size->gpus, truth->gpus))
        return "ranges";
    if (truth->within_limits && result->grant != truth->grant)
        return "grant";
    return NULL;
}

/* Returns how many of the jobs could be placed. */
static int compare_worlds(int rounds, gboolean with_gpus)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    int placeable = 0;
    int failures = 0;
    for (int round = 0; round < rounds && failures < 4; round++) {
        World world = random_world(rand);
        if (with_gpus)
            add_random_gpus(rand, &world);
        g_autoptr(GString) shown = g_string_new(NULL);
        g_autoptr(GString) resreq = g_string_new(NULL);
        g_autoptr(ScCluster) cluster = cluster_of(&world, shown);
        g_autofree char *tasks = g_strdup_printf("%d,%d", world.least, world.most);
        write_resreq(resreq, &world);
        const char *arguments[] = {"-n", tasks, "-R", resreq->str, world.exclusive ? "-x" : NULL,
                                   NULL};
        g_autoptr(ScRequest) request = sc_read_arguments(arguments, &(ScSubmission){0}, NULL);
        g_autoptr(ScResult) result = sc_evaluate(request, cluster, &(ScContext){0}, NULL);
        Truth truth = enumerate(&world);
        placeable += truth.within_limits;
        const char *wrong = compare(result, &truth);
        if (wrong && ++failures)
            g_printerr("round %d, wrong %s: -n %s -R \"%s\" %s\n%s got %s, slots %s, hosts %s, "
                       "grant " SC_COUNT "; true: slots %s, hosts %s, grant " SC_COUNT "\n\n",
                       round, wrong, tasks, resreq->str, world.exclusive ? "-x" : "", shown->str,
                       sc_verdict_name(result->verdict),
                       sc_range_text(result->arena, result->size.slots),
                       sc_range_text(result->arena, result->size.hosts), result->grant,
                       sc_range_text(result->arena, truth.slots),
                       sc_range_text(result->arena, truth.hosts), truth.grant);
    }
    assert_int_equal(failures, 0);
    return placeable;
}

static void placement_agrees_with_brute_force(void **state)
{
    (void)state;
    int placeable = compare_worlds(ROUNDS, FALSE);
    assert_in_range(placeable, ROUNDS / 4, ROUNDS * 3 / 4);
}

static void placement_of_gpus_agrees_with_brute_force(void **state)
{
    (void)state;
    int placeable = compare_worlds(GPU_ROUNDS, TRUE);
    assert_in_range(placeable, GPU_ROUNDS / 8, GPU_ROUNDS * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(placement_agrees_with_brute_force),
                                       cmocka_unit_test(placement_of_gpus_agrees_with_brute_force)};
    return cmocka_run_group_tests_name("placement", tests, NULL, NULL);
}
