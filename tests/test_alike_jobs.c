/* Jobs that are alike are judged once. Each must still get the answer that it gets alone. */
#include "support/harness.h"

#include <string.h>

enum { JOBS = 80, CHOICES = 3, TABLE_ROWS = 4, SEED = 7 };
enum { USER, QUEUE, TASKS, RESREQ, NAME, STATE, REASON, HOSTS, FIELDS };

static const char *const values[FIELDS][CHOICES] = {
    [USER] = {"ann", "dan", "cat"},
    [QUEUE] = {"hpc", "short", "omp"},
    [TASKS] = {"4", "40", "300"},
    [RESREQ] = {"span[hosts=1]", "affinity[core(2)]", "rusage[mem=9000000]"},
    [NAME] = {"a", "b", "c"},
    [STATE] = {"PEND", "PSUSP", "PEND"},
    [REASON] = {"Job slot limit reached: 3 hosts;",
                "Dependency condition invalid or never satisfied;", "Something new;"},
    [HOSTS] = {"1 \"4*node01\"", "1 \"4*node02\"", "2 \"20*node01\" \"20*node02\""},
};

typedef void Writer(GString *out, int id, const char *const *job);

static void write_listing(GString *out, int id, const char *const *job)
{
    g_string_append_printf(
        out,
        "Job <%d>, Job Name <%s>, User <%s>, Status <%s>, Queue <%s>, Command <x>\n"
        "Mon Mar  2 09:00:00: Submitted from host <login>, CWD <$HOME>, %s Task(s), Requested "
        "Resources <%s>;\n"
        " PENDING REASONS:\n %s\n\n",
        id, job[NAME], job[USER], job[STATE], job[QUEUE], job[TASKS], job[RESREQ], job[REASON]);
}

static void write_record(GString *out, int id, const char *const *job)
{
    g_string_append_printf(
        out,
        "\"JOB_FINISH\" \"6.2\" %d %d 700 0 %s 1772440000 0 0 1772440060 \"%s\" \"%s\" \"%s\" \"\" "
        "\"\" \"login\" \"\" \"\" \"\" \"\" \"\" 0 %s 64 1.0 \"%s\" \"x\" "
        "1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 -1 \"\" \"default\" 0 %s \"\" \"\" 0 %d 0\n",
        1772450000 + id, id, job[TASKS], job[USER], job[QUEUE], job[RESREQ], job[HOSTS], job[NAME],
        job[TASKS], 1024 * id);
}

static char *answer(const Scratch *scratch, const char *words, const GString *text)
{
    g_autofree char *path = g_build_filename(scratch->path, "jobs", NULL);
    g_autofree char *command =
        g_strdup_printf("slotcalc %s --at 2026-03-02T14:00 --cluster examples/campus jobs", words);
    assert_true(g_file_set_contents(path, text->str, -1, NULL));
    g_auto(Outcome) outcome = run_shell(scratch, command);
    assert_string_equal(outcome.err, "");
    return g_steal_pointer(&outcome.out);
}

/* Each job differs from the one before it in at most one field. For a table, a job that is alone
 * is followed by copies, and `line` is its row. */
static void compare(const char *words, Writer *write, int copies, int line)
{
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
    const char *job[FIELDS];
    for (int field = 0; field < FIELDS; field++)
        job[field] = values[field][0];
    for (int id = 1; id <= JOBS; id++) {
        int field = g_rand_int_range(rand, 0, FIELDS);
        job[field] = values[field][g_rand_int_range(rand, 0, CHOICES)];
        write(all, id, job);
        g_autoptr(GString) alone = g_string_new(NULL);
        for (int copy = 0; copy < copies; copy++)
            write(alone, id + copy * JOBS, job);
        g_autofree char *text = answer(&scratch, words, alone);
        g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
        if (!g_str_has_prefix(lines[line], "{\"summary\""))
            g_ptr_array_add(expected, g_strdup(lines[line]));
    }
    g_autofree char *together = answer(&scratch, words, all);
    assert_true(expected->len > JOBS / 4);
    for (guint i = 0; i < expected->len; i++) {
        if (!strstr(together, expected->pdata[i]))
            fail_msg("among other jobs, this answer is missing: %s", (char *)expected->pdata[i]);
    }
}

static void why_gives_each_job_its_own_row(void **state)
{
    (void)state;
    compare("why", write_listing, TABLE_ROWS, 1);
}

static void why_gives_each_job_its_own_json(void **state)
{
    (void)state;
    compare("why --json", write_listing, 1, 0);
}

static void replay_gives_each_job_its_own_json(void **state)
{
    (void)state;
    compare("--replay --json", write_record, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(why_gives_each_job_its_own_row),
        cmocka_unit_test(why_gives_each_job_its_own_json),
        cmocka_unit_test(replay_gives_each_job_its_own_json),
    };
    return cmocka_run_group_tests_name("alike jobs", tests, NULL, NULL);
}
