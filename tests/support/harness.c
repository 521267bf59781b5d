#include "harness.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void outcome_clear(Outcome *outcome)
{
    g_clear_pointer(&outcome->out, g_free);
    g_clear_pointer(&outcome->err, g_free);
}

static void link_into(const Scratch *scratch, const char *target, const char *name)
{
    g_autofree char *root = g_get_current_dir();
    g_autofree char *from = g_build_filename(root, target, NULL);
    g_autofree char *to = g_build_filename(scratch->path, name, NULL);
    assert_int_equal(symlink(from, to), 0);
}

Scratch scratch_new(void)
{
    Scratch scratch = {g_dir_make_tmp("slotcalc-test-XXXXXX", NULL)};
    assert_non_null(scratch.path);
    link_into(&scratch, "examples", "examples");
    link_into(&scratch, "tests/data", "data");
    return scratch;
}

void scratch_remove(Scratch *scratch)
{
    const char *argv[] = {"rm", "-rf", scratch->path, NULL};
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                 NULL);
    g_free(scratch->path);
}

static char **clean_environment(void)
{
    GPtrArray *kept = g_ptr_array_new();
    g_auto(GStrv) inherited = g_get_environ();
    for (char **entry = inherited; *entry; entry++) {
        if (!g_regex_match_simple("^(LSF_|LSB_|SBATCH_|SLOTCALC_|NO_COLOR|TZ=|LC_ALL=)", *entry, 0,
                                  0))
            g_ptr_array_add(kept, g_strdup(*entry));
    }
    g_ptr_array_add(kept, g_strdup("TZ=UTC"));
    g_ptr_array_add(kept, g_strdup("LC_ALL=C"));
    g_ptr_array_add(kept, NULL);
    return (char **)g_ptr_array_free(kept, FALSE);
}

Outcome run_shell(const Scratch *scratch, const char *command)
{
    const int signalled = 128;
    const char *argv[] = {"bash", "-c", command, NULL};
    g_auto(GStrv) environment = clean_environment();
    Outcome outcome = {0};
    int status = 0;
    assert_true(g_spawn_sync(scratch->path, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL,
                             NULL, &outcome.out, &outcome.err, &status, NULL));
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : signalled + WTERMSIG(status);
    return outcome;
}

int run_for_each_file(const char *group, const char *const *patterns, CMUnitTestFunction test)
{
    glob_t found = {0};
    for (const char *const *pattern = patterns; *pattern; pattern++) {
        if (glob(*pattern, pattern == patterns ? 0 : GLOB_APPEND, NULL, &found) != 0)
            g_error("nothing matches %s; run the tests from the project's root", *pattern);
    }
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, found.gl_pathc);
    for (size_t i = 0; i < found.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){
            .name = found.gl_pathv[i], .test_func = test, .initial_state = found.gl_pathv[i]};
    int failed = _cmocka_run_group_tests(group, tests, found.gl_pathc, NULL, NULL);
    globfree(&found);
    return failed;
}

char **read_lines(const char *path)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_strsplit(text, "\n", -1);
}
