/* Shared resources against brute force. Small random clusters, with two resources that groups of
 * hosts share, go through the readers of lshosts -s and bhosts -s, and then through sc_evaluate. */
#include "support/harness.h"

#include "cluster/build/build.h"
#include "load/readers.h"
#include "load/submission.h"
#include "sched/verdict/evaluate.h"

enum { SEED = 12, ROUNDS = 3000, HOSTS = 4, MOST_SLOTS = 3, RESOURCES = 2, POOLS = 3 };
enum { FOR_JOB, FOR_HOST, FOR_TASK, METHODS };

typedef struct {
    int pool_of[HOSTS]; /* POOLS for a host that lacks the resource */
    int total[POOLS], reserved[POOLS];
    int amount, method; /* of the job */
} Resource;

typedef struct {
    int slots[HOSTS];
    Resource resources[RESOURCES];
    int least, most; /* tasks */
    gboolean on_one_host;
} Case;

static Case random_case(GRand *rand)
{
    Case made = {.least = g_rand_int_range(rand, 1, 5),
                 .on_one_host = g_rand_int_range(rand, 0, 6) == 0};
    made.most = made.least + g_rand_int_range(rand, 0, 5);
    for (int host = 0; host < HOSTS; host++)
        made.slots[host] = g_rand_int_range(rand, 1, MOST_SLOTS + 1);
    for (Resource *resource = made.resources; resource < made.resources + RESOURCES; resource++) {
        int pools = g_rand_int_range(rand, 1, POOLS + 1);
        for (int host = 0; host < HOSTS; host++)
            resource->pool_of[host] = host && g_rand_int_range(rand, 0, 8) == 0
                                          ? POOLS
                                          : g_rand_int_range(rand, 0, pools);
        for (int pool = 0; pool < POOLS; pool++) {
            resource->total[pool] = g_rand_int_range(rand, 1, 9);
            resource->reserved[pool] =
                g_rand_boolean(rand) ? g_rand_int_range(rand, 0, resource->total[pool] + 1) : 0;
        }
        resource->amount = g_rand_int_range(rand, 1, 3);
        /* Both amounts for the whole job would have to be on the same first host. */
        resource->method =
            g_rand_int_range(rand, resource == made.resources ? FOR_JOB : FOR_HOST, METHODS);
    }
    return made;
}

static void write_rows(GString *out, const Case *given, gboolean with_use)
{
    for (int index = 0; index < RESOURCES; index++) {
        const Resource *resource = &given->resources[index];
        for (int pool = 0; pool < POOLS; pool++) {
            gsize start = out->len;
            int reserved = with_use ? resource->reserved[pool] : 0;
            g_string_append_printf(out, "res%d   %d", index, resource->total[pool] - reserved);
            if (with_use)
                g_string_append_printf(out, "   %d", reserved);
            gsize before_hosts = out->len;
            for (int host = 0; host < HOSTS; host++) {
                if (resource->pool_of[host] == pool)
                    g_string_append_printf(out, " n%d", host);
            }
            if (out->len == before_hosts)
                g_string_truncate(out, start);
            else
                g_string_append_c(out, '\n');
        }
    }
}

static ScCluster *cluster_of(const Case *given, GString *out)
{
    g_string_append(out, "$ lshosts -s\nRESOURCE VALUE LOCATION\n");
    write_rows(out, given, FALSE);
    g_string_append(out, "$ bhosts -s\nRESOURCE TOTAL RESERVED LOCATION\n");
    write_rows(out, given, TRUE);
    g_string_append(out, "$ bhosts\nHOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n");
    for (int host = 0; host < HOSTS; host++)
        g_string_append_printf(out, "n%d ok - %d 0 0 0 0 0\n", host, given->slots[host]);
    ScCluster *cluster = sc_cluster_new();
    sc_read_output(&cluster->records, out->str, "output", SC_RANK_SAVED);
    assert_true(sc_cluster_finish(cluster, NULL));
    return cluster;
}

/* An amount for the whole job comes from the pool of one of the job's hosts. */
static gboolean suffices(const Resource *resource, const int *tasks, gboolean now)
{
    int taken[POOLS + 1] = {0};
    for (int host = 0; host < HOSTS; host++)
        taken[resource->pool_of[host]] +=
            resource->method == FOR_TASK ? tasks[host] : tasks[host] > 0;
    gboolean in_one = FALSE;
    gboolean in_all = TRUE;
    for (int pool = 0; pool < POOLS; pool++) {
        int left = resource->total[pool] - (now ? resource->reserved[pool] : 0);
        in_one |= taken[pool] && resource->amount <= left;
        in_all &= taken[pool] * resource->amount <= left;
    }
    return !taken[POOLS] && (resource->method == FOR_JOB ? in_one : in_all);
}

/* The most tasks of any placement; 0 if there is none. */
static int most_tasks(const Case *given, gboolean now)
{
    int best = 0;
    for (int code = 0; code < 1 << (2 * HOSTS); code++) {
        int tasks[HOSTS];
        int sum = 0;
        int hosts = 0;
        gboolean legal = TRUE;
        for (int host = 0; host < HOSTS; host++) {
            tasks[host] = code >> (2 * host) & MOST_SLOTS;
            legal &= tasks[host] <= given->slots[host];
            sum += tasks[host];
            hosts += tasks[host] > 0;
        }
        legal &= sum >= given->least && sum <= given->most && (!given->on_one_host || hosts == 1);
        for (int index = 0; legal && index < RESOURCES; index++)
            legal = suffices(&given->resources[index], tasks, now);
        best = legal ? MAX(best, sum) : best;
    }
    return best;
}

static void pools_agree_with_brute_force(void **state)
{
    (void)state;
    static const char *const methods[] = {"job", "host", "task"};
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    int verdicts[SC_REJECTED + 1] = {0};
    int failures = 0;
    for (int round = 0; round < ROUNDS && failures < 4; round++) {
        Case given = random_case(rand);
        const Resource *uses = given.resources;
        g_autoptr(GString) shown = g_string_new(NULL);
        g_autoptr(ScCluster) cluster = cluster_of(&given, shown);
        g_autofree char *tasks = g_strdup_printf("%d,%d", given.least, given.most);
        g_autofree char *resreq = g_strdup_printf(
            "rusage[res0=%d/%s:res1=%d/%s]%s", uses[0].amount, methods[uses[0].method],
            uses[1].amount, methods[uses[1].method], given.on_one_host ? " span[hosts=1]" : "");
        const char *arguments[] = {"-n", tasks, "-R", resreq, NULL};
        g_autoptr(ScRequest) request = sc_read_arguments(arguments, &(ScSubmission){0}, NULL);
        g_autoptr(ScResult) result = sc_evaluate(request, cluster, &(ScContext){0}, NULL);
        int grant = most_tasks(&given, TRUE);
        ScVerdict verdict = most_tasks(&given, FALSE) ? SC_WAITS : SC_NEVER;
        verdict = grant ? SC_FITS : verdict;
        verdicts[verdict]++;
        if ((result->verdict != verdict || (grant && result->grant != grant)) && ++failures)
            g_printerr("round %d: -n %s -R \"%s\"\n%sgot %s, grant " SC_COUNT
                       "; true: %s, grant %d\n\n",
                       round, tasks, resreq, shown->str, sc_verdict_name(result->verdict),
                       result->grant, sc_verdict_name(verdict), grant);
    }
    assert_int_equal(failures, 0);
    assert_true(MIN(verdicts[SC_FITS], MIN(verdicts[SC_WAITS], verdicts[SC_NEVER])) > ROUNDS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(pools_agree_with_brute_force)};
    return cmocka_run_group_tests_name("pools", tests, NULL, NULL);
}
