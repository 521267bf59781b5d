/* Hosts that differ only a little are checked as one class. That must not change any answer. The
 * plain answer comes from the same hosts with a model name each, which keeps them all apart. */
#include "support/harness.h"

#include <jansson.h>

enum { SEED = 20260304, ROUNDS = 16, REQUESTS = 60, HOSTS = 12 };

#define PICK(random, array) (array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))]

static void write_file(const Scratch *scratch, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void write_hosts(const Scratch *scratch, guint32 seed, gboolean apart)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) sizes = g_string_new(
        "$ lshosts -w\nHOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n");
    g_autoptr(GString) shapes =
        g_string_new("$ lshosts -o 'HOST_NAME nprocs ncores nthreads maxtmp'\n"
                     "HOST_NAME nprocs ncores nthreads maxtmp\n");
    g_autoptr(GString) slots =
        g_string_new("$ bhosts -w\nHOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n");
    for (int host = 0; host < HOSTS; host++) {
        int cpus = g_rand_int_range(random, 0, 4) ? 8 : 12;
        int memory = g_rand_int_range(random, 11990, 12010);
        int tmp = g_rand_int_range(random, 4995, 5005);
        int used = g_rand_int_range(random, 0, 3) ? g_rand_int_range(random, 0, cpus + 1) : 0;
        const char *status = g_rand_int_range(random, 0, 10) ? "ok" : "closed_Adm";
        g_string_append_printf(sizes, "h%d X M%d 1.0 %d %dM 4G Yes ()\n", host, apart ? host : 0,
                               cpus, memory);
        g_string_append_printf(shapes, "h%d 2 %d 1 %dM\n", host, cpus / 2, tmp);
        g_string_append_printf(slots, "h%d %s - %d %d %d 0 0 0\n", host,
                               used == cpus ? "closed_Full" : status, cpus, used, used);
    }
    g_autofree char *all = g_strconcat(sizes->str, shapes->str, slots->str, NULL);
    write_file(scratch, "hosts", all);
}

static void write_limits(const Scratch *scratch, GRand *random)
{
    static const char *const limits[] = {
        "PER_HOST = h0 h1 h2 h3\nMEM = 50%", "PER_HOST = all\nMEM = 50%",
        "PER_HOST = all\nMEM = 12000",       "PER_HOST = h4 h5 h6 h7\nSLOTS = 5",
        "HOSTS = h2 h3 h4 h5\nSLOTS = 10",   "SLOTS = 40"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 2; i++)
        g_string_append_printf(text, "Begin Limit\nNAME = l%d\n%s\nEnd Limit\n", i,
                               PICK(random, limits));
    write_file(scratch, "lsb.resources", text->str);
}

/* The amounts are near a host's total, or near a half or a third of it. */
static void write_requests(const Scratch *scratch, GRand *random)
{
    static const char *const counts[] = {"1", "2", "3", "6", "8", "20", "30", "2,50"};
    static const char *const options[] = {"", "", "", "-x", "-m 'h1 h2 h5 h9'", "-m 'h1! others'"};
    static const char *const layouts[] = {"",
                                          "span[hosts=1]",
                                          "span[ptile=2]",
                                          "span[block=3]",
                                          "affinity[core(2)]",
                                          "affinity[core(1,exclusive=(socket,alljobs))]"};
    static const struct {
        const char *before, *after;
        int amount;
    } needs[] = {{"rusage[mem=", "MB/host]", 12000},
                 {"rusage[mem=", "MB/job]", 12000},
                 {"rusage[mem=", "MB/host]", 6000},
                 {"rusage[mem=", "MB/task]", 6000},
                 {"rusage[mem=", "MB/task]", 4000},
                 {"rusage[mem=", "MB/task]", 3000},
                 {"rusage[tmp=", "MB/host]", 5000},
                 {"select[mem>", "MB]", 12000},
                 {"select[maxmem==", "MB]", 12000},
                 {"select[maxmem<", "MB]", 12000},
                 {"select[maxmem/2>", "]", 6000},
                 {"same[maxmem] select[mem>", "]", 100},
                 {"select[hname==h2 || maxtmp>", "MB]", 5000},
                 {"rusage[mem=", "MB/host]", 20000},
                 {"rusage[mem=", "MB/task]", 100}};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < REQUESTS; i++) {
        int need = g_rand_int_range(random, 0, G_N_ELEMENTS(needs));
        int amount = needs[need].amount + g_rand_int_range(random, -4, 5);
        const char *count = PICK(random, counts);
        const char *option = PICK(random, options);
        if (i % 10 == 0)
            g_string_append_printf(text,
                                   "-R '1*{rusage[mem=%dMB/task] span[hosts=1]}"
                                   " + 11*{rusage[mem=8000MB/task]}' x\n",
                                   amount);
        else
            g_string_append_printf(text, "-n %s %s -R '%s%d%s %s' x\n", count, option,
                                   needs[need].before, amount, needs[need].after,
                                   PICK(random, layouts));
    }
    write_file(scratch, "requests", text->str);
}

static char **answers(const Scratch *scratch)
{
    g_auto(Outcome) outcome =
        run_shell(scratch, "slotcalc --json --cluster hosts --cluster lsb.resources "
                           "--set LSF_UNIT_FOR_LIMITS=MB -pack requests");
    char **lines = g_strsplit(g_strchomp(outcome.out), "\n", -1);
    assert_int_equal(g_strv_length(lines), REQUESTS);
    return lines;
}

/* Leaves out what may differ: the ages of the files, and which of many placements is shown. */
static char *essentials(const char *line)
{
    json_t *result = json_loads(line, 0, NULL);
    assert_non_null(result);
    json_object_del(result, "placement");
    g_autofree char *text = json_dumps(result, JSON_COMPACT);
    json_decref(result);
    g_autoptr(GRegex) age = g_regex_new("\"(age\\w*|time|taken)\":[^,}]*", 0, 0, NULL);
    return g_regex_replace_literal(age, text, -1, 0, "", 0, NULL);
}

static void joined_hosts_answer_as_separate_ones(void **state)
{
    (void)state;
    static const char *const verdicts[] = {"\"verdict\":\"fits\"", "\"verdict\":\"waits\"",
                                           "\"verdict\":\"never\""};
    int seen[G_N_ELEMENTS(verdicts)] = {0};
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (guint32 round = 0; round < ROUNDS; round++) {
        write_limits(&scratch, random);
        write_requests(&scratch, random);
        write_hosts(&scratch, round, TRUE);
        g_auto(GStrv) separate = answers(&scratch);
        write_hosts(&scratch, round, FALSE);
        g_auto(GStrv) joined = answers(&scratch);
        for (int i = 0; i < REQUESTS; i++) {
            g_autofree char *expected = essentials(separate[i]);
            g_autofree char *found = essentials(joined[i]);
            assert_string_equal(found, expected);
            for (gsize verdict = 0; verdict < G_N_ELEMENTS(verdicts); verdict++)
                seen[verdict] += strstr(found, verdicts[verdict]) != NULL;
        }
    }
    for (gsize verdict = 0; verdict < G_N_ELEMENTS(verdicts); verdict++)
        assert_in_range(seen[verdict], ROUNDS * REQUESTS / 20, ROUNDS * REQUESTS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(joined_hosts_answer_as_separate_ones)};
    return cmocka_run_group_tests_name("host classes", tests, NULL, NULL);
}
