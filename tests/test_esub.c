/* Real parameter files must be read as their commands meant them. The hook is in esub.cases. */
#include "support/harness.h"

#include "base/file.h"
#include "esub/params.h"

#include <string.h>

static void check_options(const char *name, const ScRequest *request, const char *expected)
{
    g_auto(GStrv) words = NULL;
    assert_true(!*expected || g_shell_parse_argv(expected, NULL, &words, NULL));
    guint options = 0;
    for (char **word = words; word && *word; word++, options++) {
        const char *option = *word;
        const char *meant = sc_option_takes_next(option) ? *++word : option;
        const char *read = sc_request_value(request, option);
        if (g_strcmp0(read, meant) != 0)
            fail_msg("%s: %s is %s, not %s", name, option, read ? read : "absent", meant);
    }
    assert_int_equal(request->options.length, options);
}

static void check_file(const char *name, const char *expected)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autofree char *text =
        sc_file_text(sc_printf(arena, "tests/data/esub/parm/%s.parm", name), NULL);
    assert_non_null(text);
    ScEsubParams params = sc_esub_params_read(arena, text);
    assert_int_equal(params.assumptions.length, 0);
    assert_int_equal(params.partial, strcmp(expected, "partial") == 0);
    if (params.partial)
        return;
    g_autoptr(ScRequest) request = sc_esub_params_request(&params, NULL, TRUE, NULL);
    assert_non_null(request);
    check_options(name, request, expected);
}

static void every_file_is_read_as_meant(void **state)
{
    (void)state;
    g_auto(GStrv) lines = read_lines("tests/data/esub/index.tsv");
    int files = 0;
    for (char **line = lines; *line; line++) {
        if (!**line || **line == '#')
            continue;
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        check_file(cells[0], cells[1]);
        files++;
    }
    assert_int_equal(files, 59);
}

static void every_key_gives_its_option(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"LSB_SUB_INTERACTIVE=Y\n", "-I"},
        {"LSB_SUB_INTERACTIVE=Y\nLSB_SUB_PTY=Y\n", "-Ip"},
        {"LSB_SUB_INTERACTIVE=Y\nLSB_SUB_PTY=Y\nLSB_SUB_PTY_SHELL=Y\n", "-Is"},
        {"LSB_SUB_USER_GROUP=\"~chem\"\n", "-G '~chem'"},
        {"LSB_SUB_HOSTS=\"f01! thin+2 others \"\n", "-m 'f01! thin+2 others'"},
        {"LSB_SUB_JOB_NAME=\"a[1-900]%4\"\n", "-J 'a[1-900]%4'"},
        {"LSB_SUB2_LICENSE_PROJECT=\"cad\"\n", "-Lp cad"},
        {"LSB_SUB3_APP=\"mpi\"\n", "-app mpi"},
        {"LSB_SUB4_GPU_REQ=\"num=2/task\"\n", "-gpu num=2/task"},
        {"LSB_SUB_RLIMIT_RUN=5400\nLSB_SUB_HOST_SPEC=\"Fat\"\n", "-W 1:30/Fat"},
    };
    g_autoptr(ScArena) arena = sc_arena_new();
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        ScEsubParams params = sc_esub_params_read(arena, files[i][0]);
        g_autoptr(ScRequest) request = sc_esub_params_request(&params, NULL, TRUE, NULL);
        assert_non_null(request);
        assert_int_equal(request->diags.list.length, 0);
        check_options(files[i][0], request, files[i][1]);
    }
}

static void a_file_that_is_cut_inside_a_line_is_doubted(void **state)
{
    (void)state;
    static const char text[] =
        "LSB_SUB_NUM_PROCESSORS=128\nLSB_SUB_QUEUE=\"long\"\nLSB_SUB_HOLD=Y\n";
    g_autoptr(ScArena) arena = sc_arena_new();
    for (gsize length = 1; length < sizeof text; length++) {
        ScEsubParams params = sc_esub_params_read(arena, sc_strndup(arena, text, length));
        assert_int_equal(params.assumptions.length == 0, text[length - 1] == '\n');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_is_read_as_meant), cmocka_unit_test(every_key_gives_its_option),
        cmocka_unit_test(a_file_that_is_cut_inside_a_line_is_doubted)};
    return cmocka_run_group_tests_name("esub", tests, NULL, NULL);
}
