/* Threads that share one cluster, and one request, through the public functions. A race seldom
 * changes an answer, so this is also run under ThreadSanitizer. */
#include "support/harness.h"

#include <pthread.h>
#include <slotcalc/slotcalc.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { THREADS = 4, ROUNDS = 3, MONDAY_NOON = 1772452800 };

static const char *const *const options = WORDS("--cluster", "examples/campus");
static const char *const *const submissions[] = {
    WORDS("-n", "4", "-R", "2*{affinity[core(4)]} + 2*{affinity[core(7)]}"),
    WORDS("-q", "long", "-n", "8,64", "-R", "select[ib && mem>4G] rusage[mem=2G] span[ptile=4]"),
    WORDS("-q", "long", "-m", "thin f01", "-x", "-J", "a[1-9]%2", "-W", "1:00"),
    WORDS("-q", "long", "-R", "{select[bigmem] span[hosts=1]} || {same[model] order[mem]}"),
    WORDS("-q", "lnog", "-M", "4000"),
    WORDS("-R", "select[hname!=node-01] affinity[cores(2)]"),
    WORDS("sbatch", "-N", "2", "-n", "8", "-c", "4", "--mem-per-cpu=2G"),
    WORDS("sbatch", "-c", "500"),
    WORDS("qsub", "-pe", "smp", "4-8", "-l", "h_vmem=2G"),
    WORDS("job", "submit", "/numsockets:2"),
};
enum { JOBS = G_N_ELEMENTS(submissions) };

typedef struct {
    SlotcalcCluster *cluster;
    SlotcalcContext *context;
    SlotcalcRequest *requests[JOBS];
} Shared;

typedef struct {
    const Shared *shared;
    pthread_t thread;
    GString *answers;
} Worker;

static void answer(GString *out, const SlotcalcRequest *request, const SlotcalcContext *context)
{
    SlotcalcResult *result = slotcalc_evaluate(request, context, NULL);
    char *text = slotcalc_result_text(result);
    char *json = slotcalc_result_json(result);
    g_string_append(g_string_append(out, text), json);
    slotcalc_free(text);
    slotcalc_free(json);
    slotcalc_result_free(result);
}

static void *work(void *data)
{
    Worker *worker = data;
    const Shared *shared = worker->shared;
    SlotcalcContext *context = slotcalc_context_new(shared->cluster, "ann", MONDAY_NOON, NULL);
    for (int i = 0; i < ROUNDS * JOBS; i++) {
        SlotcalcRequest *own = slotcalc_request_new(submissions[i % JOBS], NULL, NULL, NULL);
        answer(worker->answers, own, context);
        answer(worker->answers, shared->requests[i % JOBS], shared->context);
        slotcalc_request_free(own);
    }
    slotcalc_context_free(context);
    return NULL;
}

static void threads_answer_as_one_alone_does(void **state)
{
    (void)state;
    Shared shared = {.cluster = slotcalc_cluster_new(options, NULL, NULL)};
    assert_non_null(shared.cluster);
    shared.context = slotcalc_context_new(shared.cluster, "dan", MONDAY_NOON, NULL);
    for (int i = 0; i < JOBS; i++)
        shared.requests[i] = slotcalc_request_new(submissions[i], NULL, NULL, NULL);

    /* The threads come first, so that they meet whatever is made on first use. */
    Worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.shared = &shared, .answers = g_string_new(NULL)};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    g_autoptr(GString) alone = g_string_new(NULL);
    work(&(Worker){.shared = &shared, .answers = alone});
    for (const char *const *start = WORDS("\nfits", "\nnever", "\nrejected"); *start; start++)
        assert_non_null(strstr(alone->str, *start));
    for (int i = 0; i < THREADS; i++) {
        assert_string_equal(workers[i].answers->str, alone->str);
        g_string_free(workers[i].answers, TRUE);
    }

    for (int i = 0; i < JOBS; i++)
        slotcalc_request_free(shared.requests[i]);
    slotcalc_context_free(shared.context);
    slotcalc_cluster_free(shared.cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_answer_as_one_alone_does)};
    return cmocka_run_group_tests_name("threads", tests, NULL, NULL);
}
