/* Many limits on a few hosts each are tested together, and not one by one. Those that are named
 * must be just the ones that take away more slots than the job can spare, which is plain
 * arithmetic. */
#include "support/harness.h"

#include <jansson.h>

enum { SEED = 20260305, ROUNDS = 60, CHASSIS = 40, CORES = 64, SLOTS = 2 * CORES };
/* So many limits in use are solved together. These take too little to matter, even in all. */
enum { SMALL_ONES = 17 };

typedef enum { SHARED, PER_HOST, IN_USE, KINDS } Kind;

static void write_file(const Scratch *scratch, const char *name, const GString *text)
{
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

/* Chassis i has the hosts i and i + CHASSIS, and its limit takes `taken[i]` of their slots. */
static void write_cluster(const Scratch *scratch, Kind kind, const int *taken)
{
    g_autoptr(GString) output = g_string_new(
        "$ lshosts -w\nHOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n");
    for (int host = 0; host < 2 * CHASSIS; host++)
        g_string_append_printf(output, "h%d X M 1.0 %d 9G 9G Yes ()\n", host, CORES);
    if (kind == IN_USE)
        g_string_append(output, "$ blimits -w\nINTERNAL RESOURCE LIMITS:\n\n"
                                "NAME USERS QUEUES HOSTS PROJECTS SLOTS MEM TMP SWP JOBS\n");
    g_autoptr(GString) limits = g_string_new(NULL);
    for (int i = 0; i < CHASSIS; i++) {
        const int amounts[] = {SLOTS - taken[i], CORES - taken[i] / 2, SLOTS};
        g_string_append_printf(
            limits, "Begin Limit\nNAME = c%d\nUSERS = all\n%s = h%d h%d\nSLOTS = %d\nEnd Limit\n",
            i, kind == PER_HOST ? "PER_HOST" : "HOSTS", i, i + CHASSIS, amounts[kind]);
        if (kind == IN_USE)
            g_string_append_printf(output, "c%d all - h%d - %d/%d - - - -\n", i, i, taken[i],
                                   SLOTS);
    }
    write_file(scratch, "output", output);
    write_file(scratch, "lsb.resources", limits);
}

/* A bit for each chassis whose limit a reason names. */
static guint64 named_limits(const Scratch *scratch, int tasks)
{
    g_autofree char *command = g_strdup_printf(
        "slotcalc --json --cluster output --cluster lsb.resources -n %d -W 1", tasks);
    g_auto(Outcome) outcome = run_shell(scratch, command);
    json_t *result = json_loads(outcome.out, 0, NULL);
    assert_non_null(result);
    const json_t *reasons = json_object_get(result, "reasons");
    guint64 named = 0;
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(reasons, i), "limit"));
        if (name)
            named |= G_GUINT64_CONSTANT(1) << g_ascii_strtoull(name + 1, NULL, 10);
    }
    json_decref(result);
    return named;
}

static void only_the_limits_that_stop_the_job_are_named(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int with_some = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Kind kind = (Kind)(round % KINDS);
        int spare = g_rand_int_range(random, 2 * SMALL_ONES, 90);
        int start = g_rand_int_range(random, 0, CHASSIS);
        int taken[CHASSIS];
        guint64 expected = 0;
        int left = spare;
        for (int i = 0; i < CHASSIS; i++) {
            /* They all differ, because equal limits on each host would be folded into one. */
            taken[i] = kind == IN_USE && i < SMALL_ONES ? 1 : 2 + 2 * ((start + 7 * i) % CHASSIS);
            expected |= (guint64)(taken[i] > left) << i;
            /* Slots in use add up: each limit is tried under the earlier ones that allow the job.
             */
            left -= kind == IN_USE && taken[i] <= left ? taken[i] : 0;
        }
        write_cluster(&scratch, kind, taken);
        assert_int_equal(named_limits(&scratch, CHASSIS * SLOTS - spare), expected);
        with_some += expected != 0;
    }
    assert_in_range(with_some, ROUNDS / 2, ROUNDS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_limits_that_stop_the_job_are_named)};
    return cmocka_run_group_tests_name("chassis limits", tests, NULL, NULL);
}
