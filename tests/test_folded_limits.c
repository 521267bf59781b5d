/* Alike limits on different hosts are applied as one. That must not change any answer. */
#include "support/harness.h"

#include <jansson.h>

enum { ROUNDS = 12, REQUESTS = 40 };

/* Writes a cluster with a limit on each of its first `limited` hosts. With `apart`, each limit also
 * names a queue of its own, which changes nothing for the jobs but keeps the limits from being
 * folded. */
static void write_cluster(const Scratch *scratch, int hosts, int limited, const char *amount,
                          gboolean apart)
{
    g_autoptr(GString) sizes = g_string_new(
        "$ lshosts -w\nHOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n");
    g_autoptr(GString) limits = g_string_new(NULL);
    for (int i = 1; i <= hosts; i++)
        g_string_append_printf(sizes, "h%d X M 1.0 8 64G 4G Yes ()\n", i);
    for (int i = 1; i <= limited; i++)
        g_string_append_printf(
            limits, "Begin Limit\nNAME = lim%d\nQUEUES = q other%d\nHOSTS = h%d\n%s\nEnd Limit\n",
            i, apart ? i : 0, i, amount);
    g_autofree char *command = g_strdup_printf(
        "printf %%s '%s' >hosts; printf %%s '%s' >lsb.resources", sizes->str, limits->str);
    g_auto(Outcome) written = run_shell(scratch, command);
    assert_int_equal(written.status, 0);
}

/* The verdict, the grant, and the first reason's limit and line, of each request. */
static char *answers(const Scratch *scratch, const char *requests)
{
    g_autofree char *command = g_strdup_printf(
        "printf %%s '%s' | slotcalc --json --cluster hosts --cluster lsb.resources -pack -",
        requests);
    g_auto(Outcome) outcome = run_shell(scratch, command);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(outcome.out), "\n", -1);
    GString *seen = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        json_t *result = json_loads(*line, 0, NULL);
        json_t *reason = json_array_get(json_object_get(result, "reasons"), 0);
        const char *limit = json_string_value(json_object_get(reason, "limit"));
        assert_non_null(result);
        g_string_append_printf(
            seen, "%s %g %s %s\n", json_string_value(json_object_get(result, "verdict")),
            json_number_value(json_object_get(result, "grant")), limit ? limit : "-",
            limit ? json_string_value(json_object_get(reason, "source")) : "-");
        json_decref(result);
    }
    return g_string_free(seen, FALSE);
}

static void folded_limits_answer_as_separate_ones(void **state)
{
    (void)state;
    static const char *const spans[] = {"", "span[hosts=1]", "span[ptile=2]", "span[ptile=5]"};
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(17);
    for (int round = 0; round < ROUNDS; round++) {
        int hosts = g_rand_int_range(random, 2, 5);
        int limited = g_rand_int_range(random, 2, hosts + 1);
        const char *amount = round % 2 ? "SLOTS = 4" : "MEM = 4000";
        g_autoptr(GString) requests = g_string_new(NULL);
        for (int i = 0; i < REQUESTS; i++) {
            int tasks = g_rand_int_range(random, 1, 5 * hosts);
            int mb = 500 * g_rand_int_range(random, 1, 4);
            int host = g_rand_int_range(random, -hosts, hosts + 1);
            if (host > 0)
                g_string_append_printf(requests, "-m h%d ", host);
            g_string_append_printf(requests, "-q q -n %d -R \"rusage[mem=%dMB/task] %s\" x\n",
                                   tasks, mb, spans[i % 4]);
        }
        write_cluster(&scratch, hosts, limited, amount, TRUE);
        g_autofree char *separate = answers(&scratch, requests->str);
        write_cluster(&scratch, hosts, limited, amount, FALSE);
        g_autofree char *folded = answers(&scratch, requests->str);
        assert_string_equal(folded, separate);
    }
}

static void the_number_of_limits_changes_nothing(void **state)
{
    (void)state;
    static const int counts[] = {2, 16, 17, 40};
    g_auto(Scratch) scratch = scratch_new();
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        write_cluster(&scratch, counts[i], counts[i], "MEM = 4000", FALSE);
        g_autofree char *seen = answers(&scratch, "-q q -m h2 -R rusage[mem=8GB] x\n"
                                                  "-q q -R rusage[mem=8GB/job] x\n"
                                                  "-q q -R rusage[mem=2GB/job] x\n");
        assert_string_equal(seen, "never 0 lim2 lsb.resources:7\nnever 0 - -\nfits 1 - -\n");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(folded_limits_answer_as_separate_ones),
                                       cmocka_unit_test(the_number_of_limits_changes_nothing)};
    return cmocka_run_group_tests_name("folded limits", tests, NULL, NULL);
}
