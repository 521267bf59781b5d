/* A printed fix must work as it is: pasted into a real shell, or written into the script. */
#include "base/text.h"
#include "report/page.h"
#include "request/directives.h"
#include "request/edit.h"
#include "support/harness.h"
#include "support/site.h"
#include "why/job_commands.h"

#include <string.h>

enum { ROUNDS = 300, MOST_PIECES = 7, MOST_WORDS = 6 };

static const char *random_word(ScArena *arena, GRand *rand)
{
    GString *word = g_string_new(NULL);
    for (int i = g_rand_int_range(rand, 0, MOST_PIECES); i > 0; i--)
        g_string_append(word, PICK(rand, "a", "-R", " ", "!", "!=", "!!", "!ib", "'", "\"", "\\",
                                   "~", "[1-4]", "{a,b}", "*", "$HOME", "`", "#", "&&", "||", "(",
                                   ")", ">", ";", "=", "^", "%", "é", "select[mem>4000]"));
    return sc_string_finish(arena, word);
}

/* The shell is interactive, because only then does it expand "!". */
static void paste_into(const char *shell)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_autoptr(GString) typed = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    ScPage page = {.out = typed, .arena = arena};
    for (int round = 0; round < ROUNDS; round++) {
        ScList words = sc_list_of(arena, "./show");
        for (int i = 0; i < MOST_WORDS; i++) {
            sc_list_add(arena, &words, random_word(arena, rand));
            g_string_append_printf(expected, "<%s>\n", (const char *)sc_list_last(words));
        }
        sc_page_command(&page, 4, words);
        sc_page_end_line(&page);
    }
    assert_non_null(strstr(typed->str, " \\\n"));
    g_auto(Scratch) scratch = scratch_new();
    assert_true(
        g_file_set_contents(sc_printf(arena, "%s/typed", scratch.path), typed->str, -1, NULL));
    g_auto(Outcome) outcome = run_shell(
        &scratch, sc_printf(arena,
                            "printf '%%s\\n' '#!/bin/sh' 'printf \"<%%s>\\n\" \"$@\" >>got' >show; "
                            "chmod +x show; HOME=$PWD %s -i <typed >/dev/null; cat got",
                            shell));
    assert_string_equal(outcome.out, expected->str);
}

static void commands_paste_into_bash(void **state)
{
    (void)state;
    paste_into("bash --norc --noediting");
}

static void commands_paste_into_tcsh(void **state)
{
    (void)state;
    g_autofree char *tcsh = g_find_program_in_path("tcsh");
    if (!tcsh) {
        print_message("tcsh is not installed; make setup installs it\n");
        skip();
    }
    paste_into("tcsh -f");
}

static ScRequest *request_of(const char *script)
{
    ScRequest *request = sc_request_new();
    assert_true(sc_directives_read(request, script, "job.sh", NULL));
    assert_true(sc_request_finalize(request, NULL));
    return request;
}

static const char *edited(ScArena *arena, const char *script, ScList edits)
{
    GString *out = g_string_new(NULL);
    for (ScLine line = sc_lines_start(script); sc_lines_next(&line);) {
        const char *text = sc_strndup(arena, line.text, line.length);
        SC_EACH (const ScLineEdit, edit, edits) {
            if (edit->line == line.number && !edit->before) {
                g_string_append_printf(out, "%s\n", edit->after);
            } else if (edit->line == line.number) {
                assert_string_equal(edit->before, text);
                text = edit->after;
            }
        }
        if (text)
            g_string_append_printf(out, "%s\n", text);
    }
    return sc_string_finish(arena, out);
}

static void each_edit_gives_its_script(void **state)
{
    (void)state;
    static const char *const rows[][4] = {
        /* The script, the option, its new value, and the script after the edit */
        {"#BSUB -J é -n 64 # tasks\n", "-n", "8", "#BSUB -J é -n 8 # tasks\n"},
        {"#BSUB\t-n64\r\n", "-n", "8", "#BSUB\t-n 8\n"},
        {"#BSUB -n 4\n#BSUB -n 6\n", "-n", "8", "#BSUB -n 8\n"},
        {"#!/bin/sh\n#BSUB -n 4\n", "-q", "long", "#!/bin/sh\n#BSUB -q long\n#BSUB -n 4\n"},
        {"#BSUB -x -n 4\n", "-x", NULL, "#BSUB -n 4\n"},
        {"#BSUB -n 4\n#BSUB -m 'a b' # mine\n", "-m", NULL, "#BSUB -n 4\n"},
        {"#BSUB -R'span[ptile=9]' -n 4\n", "-R", "select[!ib]", "#BSUB -R 'select[!ib]' -n 4\n"},
        {"#BSUB -R \"ib\"\n", "-R", "hname!=\"a\"", "#BSUB -R 'hname!=\"a\"'\n"},
        {"#BSUB -n 4 \\\n  -W 10\n", "-W", "5", "#BSUB -n 4 \\\n  -W 5\n"},
        {"#BSUB -R span[hosts=1]\n#BSUB -R \"rusage[mem=9]\"\n", "-R",
         "rusage[mem=4] span[hosts=1]", "#BSUB -R span[hosts=1]\n#BSUB -R \"rusage[mem=4]\"\n"},
        {"#BSUB -R span[hosts=1]\n#BSUB -R rusage[mem=9]\n", "-R", "rusage[mem=9]",
         "#BSUB -R rusage[mem=9]\n"},
        /* These cannot be shown as a change of one line. */
        {"#BSUB -R \"select[ib] \\\nspan[hosts=1]\"\n", "-R", "select[ib]", NULL},
        {"#BSUB -W 5 -q \\\n a\n", "-q", "b", NULL},
        {"#BSUB -x \\\n -n 4\n", "-x", NULL, NULL},
    };
    g_autoptr(ScArena) arena = sc_arena_new();
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(ScRequest) request = request_of(rows[i][0]);
        ScChange change = {rows[i][1], rows[i][2], NULL};
        ScEdit edit = sc_request_edit(arena, request, sc_list_of(arena, &change));
        assert_string_equal(edit.of_script ? edited(arena, rows[i][0], edit.lines) : "no edit",
                            rows[i][3] ? rows[i][3] : "no edit");
    }
}

/* The commands, joined by "; ", that make `change` to job 7. */
static const char *commands_for(ScArena *arena, const ScJob *job, ScChange change, gboolean is_peer)
{
    g_autoptr(ScResult) result = sc_result_new(job->request);
    ScSuggestion suggestion = {.changes = sc_list_of(result->arena, &change)};
    suggestion.words = sc_request_words(arena, job->request, 0);
    ScQueueConfig queue = {.name = "brief", .default_run_minutes = 10};
    ScClusterState cluster = {.queues = sc_list_of(arena, &queue), .is_peer = is_peer};
    result->job = job;
    result->suggestions = sc_list_of(result->arena, &suggestion);
    sc_complete_job_fixes(result, &cluster);
    sc_add_job_commands(result, "7");
    ScList lines = {0};
    SC_EACH (const ScList, command, suggestion.commands)
        sc_list_add(arena, &lines, sc_list_join(arena, *command, " "));
    return sc_list_join(arena, lines, "; ");
}

static void each_change_gives_its_commands(void **state)
{
    (void)state;
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(ScRequest) request = request_of("#BSUB -R span[hosts=1] -R select[ib] -x -W 60\n");
    const ScSource *last = &sc_request_find(request, "-R")->value;
    const ScJob plain = {.request = request, .state = "PEND", .run_limit.amount = 60};
    const ScJob held = {.request = request, .state = "PSUSP"};
    const ScJob inherits = {.request = request,
                            .memory_limit = {.amount = 100, .origin = SC_LIMIT_NOT_TYPED}};
    const struct {
        const ScJob *job;
        ScChange change;
        gboolean is_peer;
        const char *commands;
    } rows[] = {
        {&plain, {"-q", "long", NULL}, FALSE, "bswitch long 7"},
        {&plain, {"-q", "a b", NULL}, FALSE, "bmod -q a b 7"},
        {&plain, {"-q", NULL, NULL}, FALSE, "bmod -qn 7"},
        {&plain, {"-q", "brief", NULL}, FALSE, "bmod -q brief -W 60 7"},
        {&plain, {"-q", "brief", NULL}, TRUE, "bswitch brief 7"},
        {&plain, {"-x", NULL, NULL}, FALSE, "bmod -xn 7"},
        {&plain, {"-R", NULL, NULL}, FALSE, "bmod -Rn 7"},
        {&plain, {"-R", "select[ssd]", last}, FALSE, "bmod -R span[hosts=1] -R select[ssd] 7"},
        {&plain, {"-R", NULL, last}, FALSE, "bmod -R span[hosts=1] 7"},
        {&plain, {"-R", "rusage[mem=1GB]", NULL}, FALSE, "bmod -R rusage[mem=1GB] 7"},
        {&plain, {"-R", "rusage[mem=1GB]", NULL}, TRUE, ""},
        {&plain, {"-R", "rusage[mem=1024]", NULL}, TRUE, "bmod -R rusage[mem=1024] 7"},
        {&plain, {"-J", "a[1-9]", NULL}, FALSE, "bkill 7"},
        {&held, {"-n", "2", NULL}, FALSE, "bmod -n 2 7; bresume 7"},
        {&inherits, {"-q", "long", NULL}, FALSE, "bmod -q long -Mn 7"},
        {&inherits, {"-n", "2", NULL}, FALSE, "bmod -n 2 7"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_string_equal(commands_for(arena, rows[i].job, rows[i].change, rows[i].is_peer),
                            rows[i].commands);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(commands_paste_into_bash),
                                       cmocka_unit_test(commands_paste_into_tcsh),
                                       cmocka_unit_test(each_edit_gives_its_script),
                                       cmocka_unit_test(each_change_gives_its_commands)};
    return cmocka_run_group_tests_name("commands", tests, NULL, NULL);
}
