/* On random clusters, a job at each maximum of --queues can run, and a job above it cannot. */
#include "support/trial.h"
#include "support/world.h"

#include "eval/evaluate.h"
#include "load/submission.h"
#include "site/queues/maxima.h"

#include <math.h>

enum { SITE_ROUNDS = 60, GPU_ROUNDS = 60, UNUSABLE = SC_MAXIMA, COUNTS };

typedef struct {
    ScArena *arena;
    ScInput input;
    const char *queue;
    int round;
    int *counts;
} Check;

static ScRequest *request_of(ScArena *arena, const char *const *words)
{
    ScRequest *request = sc_read_arguments(words, &(ScSubmission){0}, NULL);
    assert_non_null(request);
    return sc_arena_own(arena, request, (GDestroyNotify)sc_request_free);
}

static const ScResult *judge_words(const Check *check, const char *const *words)
{
    ScResult *result = sc_evaluate_bsub(request_of(check->arena, words), check->input.cluster,
                                        check->input.context, NULL);
    assert_non_null(result);
    return sc_arena_own(check->arena, result, (GDestroyNotify)sc_result_free);
}

static const ScResult *judge(const Check *check, const char *options)
{
    g_auto(GStrv) words =
        g_strsplit(sc_printf(check->arena, "-q %s %s", check->queue, options), " ", -1);
    return judge_words(check, (const char *const *)words);
}

static void expect(const Check *check, const ScResult *result, gboolean runs)
{
    if (sc_verdict_blocks(result->verdict) == runs)
        fail_msg(
            "round %d: %s: %s", check->round,
            sc_list_join(check->arena, sc_request_words(check->arena, result->request, 0), " "),
            sc_verdict_name(result->verdict));
}

/* The jobs that are named with each figure get the verdicts that it claims, and have its size. */
static void check_named_jobs(const Check *check, const ScQueueMaxima *found)
{
    for (int kind = 0; kind < SC_MAXIMA; kind++) {
        const ScMaximum *most = &found->most[kind];
        assert_int_equal(!most->obstacle, isnan(most->amount) != 0);
        if (!most->obstacle)
            continue;
        expect(check, judge_words(check, (const char *const *)most->larger_job.items), FALSE);
        if (most->amount == 0)
            continue;
        const ScResult *result = judge_words(check, (const char *const *)most->job.items);
        expect(check, result, TRUE);
        if (kind == SC_MOST_SLOTS)
            assert_int_equal(result->size.slots.min, (gint64)most->amount);
        if (kind == SC_MOST_GPUS)
            assert_int_equal(result->size.gpus.min, (gint64)most->amount);
        if (kind == SC_MOST_HOST_MEMORY)
            assert_int_equal((gint64)result->memory.host.min, (gint64)most->amount);
        if (kind == SC_MOST_RUN_TIME)
            assert_int_equal(result->request->run_minutes, (gint64)most->amount);
        check->counts[kind]++;
    }
}

/* These jobs are written without the search's help. */
static void check_jobs_above(const Check *check, const ScQueueMaxima *found)
{
    static const char *const around[SC_MAXIMA][2] = {
        [SC_MOST_SLOTS] = {"-n ", ""},
        [SC_MOST_HOST_SLOTS] = {"-R span[hosts=1] -n ", ""},
        [SC_MOST_HOST_MEMORY] = {"-R rusage[mem=", "MB/host]"},
        [SC_MOST_GPUS] = {"-gpu num=1/task -n ", ""},
        [SC_MOST_HOST_GPUS] = {"-gpu num=", "/host"},
        [SC_MOST_RUN_TIME] = {"-W ", ""},
        [SC_MOST_MEMORY_LIMIT] = {"-M ", "MB"},
    };
    for (int kind = 0; kind < SC_MAXIMA; kind++) {
        double amount = found->most[kind].amount;
        const char *options = sc_printf(check->arena, "%s%.0f%s", around[kind][0],
                                        isnan(amount) ? 60000 : amount + 1, around[kind][1]);
        if (!isnan(amount) || (!found->plain_job && kind != SC_MOST_GPUS))
            expect(check, judge(check, options), isnan(amount) != 0);
    }
}

static const ScQueueMaxima *check_queue(Check *check)
{
    check->input.request = request_of(check->arena, (const char *const[]){NULL});
    const ScQueueMaxima *found = sc_queue_maxima(check->arena, &check->input, check->queue);
    assert_non_null(found);
    if (found->unusable) {
        for (int tasks = 1; tasks <= 8; tasks++)
            expect(check, judge(check, sc_printf(check->arena, "-n %d", tasks)), FALSE);
        check->counts[UNUSABLE]++;
    } else {
        check_named_jobs(check, found);
        check_jobs_above(check, found);
    }
    return found;
}

static void check_site(Trial *trial, int *counts)
{
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    SC_EACH (const ScQueueConfig, queue, sc_cluster_state_at(trial->cluster, 0)->queues) {
        g_autoptr(ScArena) arena = sc_arena_new();
        check_queue(&(Check){arena,
                             {.cluster = trial->cluster, .context = &context},
                             queue->name,
                             trial->round,
                             .counts = counts});
    }
}

static void test_sites(G_GNUC_UNUSED void **state)
{
    int counts[COUNTS] = {0};
    run_trials(check_site, SITE_ROUNDS, counts);
    assert_exercised("slots", counts[SC_MOST_SLOTS], SITE_ROUNDS);
    assert_exercised("slots on one host", counts[SC_MOST_HOST_SLOTS], SITE_ROUNDS);
    assert_exercised("memory", counts[SC_MOST_HOST_MEMORY], SITE_ROUNDS);
    assert_exercised("run time", counts[SC_MOST_RUN_TIME], SITE_ROUNDS / 4);
    assert_exercised("queues that cannot be used", counts[UNUSABLE], 1);
}

/* Tries each number of GPUs for each task, and for each host, with the fewest tasks that pass
 * `most`. */
static void check_gpu_total(const Check *check, gint64 most, gint64 on_host)
{
    for (gint64 each = 1; each <= on_host; each++) {
        const char *job =
            sc_printf(check->arena, "-n " SC_COUNT " -gpu num=" SC_COUNT, most / each + 1, each);
        expect(check, judge(check, sc_printf(check->arena, "%s/task", job)), FALSE);
        expect(check, judge(check, sc_printf(check->arena, "%s/host -R span[ptile=1]", job)),
               FALSE);
    }
}

static void test_gpus(G_GNUC_UNUSED void **state)
{
    int counts[COUNTS] = {0};
    for (int round = 0; round < GPU_ROUNDS; round++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)round);
        g_autoptr(GString) files = g_string_new(NULL);
        World world = random_world(rand);
        add_random_gpus(rand, &world);
        g_autoptr(ScCluster) cluster = cluster_of(&world, files);
        g_autoptr(ScArena) arena = sc_arena_new();
        const ScQueueConfig *queue = sc_list_first(sc_cluster_state_at(cluster, 0)->queues);
        ScContext context = {.user.name = "ann"};
        Check check = {
            arena, {.cluster = cluster, .context = &context}, queue->name, round, counts};
        const ScMaximum *most = check_queue(&check)->most;
        if (most[SC_MOST_GPUS].obstacle)
            check_gpu_total(&check, (gint64)most[SC_MOST_GPUS].amount,
                            (gint64)most[SC_MOST_HOST_GPUS].amount);
    }
    assert_exercised("GPUs", counts[SC_MOST_GPUS], GPU_ROUNDS / 2);
    assert_exercised("GPUs on one host", counts[SC_MOST_HOST_GPUS], GPU_ROUNDS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_sites), cmocka_unit_test(test_gpus)};
    return cmocka_run_group_tests_name("queue maxima", tests, NULL, NULL);
}
