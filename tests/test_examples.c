/* Runs every example of the README, the docs, the manual pages and tests/transcripts, and compares
 * what it prints. An example starts with "$ " in a ```console or .EX block. */
#include "support/harness.h"

#include <string.h>

static char *without_roff_escapes(const char *line)
{
    static const char *const escapes[][2] = {{"\\-", "-"},   {"\\(aq", "'"}, {"\\(ha", "^"},
                                             {"\\(ti", "~"}, {"\\&", ""},    {"\\e", "\\"}};
    GString *text = g_string_new(NULL);
    while (*line) {
        gsize i = 0;
        while (i < G_N_ELEMENTS(escapes) && !g_str_has_prefix(line, escapes[i][0]))
            i++;
        gboolean escaped = i < G_N_ELEMENTS(escapes);
        g_string_append_len(text, escaped ? escapes[i][1] : line, escaped ? -1 : 1);
        line += escaped ? strlen(escapes[i][0]) : 1;
    }
    return g_string_free(text, FALSE);
}

typedef struct {
    const char *path;
    Scratch scratch;
    GString *command, *expected;
    int failures;
} Page;

static void finish_example(Page *page)
{
    if (page->command->len) {
        g_autofree char *script = g_strconcat("exec 2>&1\n", page->command->str, NULL);
        g_auto(Outcome) outcome = run_shell(&page->scratch, script);
        if (strcmp(outcome.out, page->expected->str) != 0) {
            g_printerr("%s: $ %s--- shows\n%s--- but prints\n%s", page->path, page->command->str,
                       page->expected->str, outcome.out);
            page->failures++;
        }
    }
    g_string_truncate(page->command, 0);
    g_string_truncate(page->expected, 0);
}

static void take_line(Page *page, const char *line)
{
    gboolean starts = g_str_has_prefix(line, "$ ");
    if (starts)
        finish_example(page);
    gboolean continues = !page->expected->len && g_str_has_suffix(page->command->str, "\\\n");
    g_string_append_printf(starts || continues ? page->command : page->expected, "%s\n",
                           line + (starts ? 2 : 0));
}

static void examples_print_what_they_show(void **state)
{
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(GString) command = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    Page page = {*state, scratch, command, expected, 0};
    g_auto(GStrv) lines = read_lines(page.path);
    gboolean is_manual = g_str_has_prefix(page.path, "man/");
    gboolean inside = FALSE;
    for (char **line = lines; *line; line++) {
        if (strcmp(*line, is_manual ? ".EX" : "```console") == 0) {
            inside = TRUE;
        } else if (strcmp(*line, is_manual ? ".EE" : "```") == 0) {
            inside = FALSE;
            finish_example(&page);
        } else if (inside) {
            g_autofree char *text = is_manual ? without_roff_escapes(*line) : g_strdup(*line);
            take_line(&page, text);
        }
    }
    assert_false(inside);
    assert_int_equal(page.failures, 0);
}

int main(void)
{
    static const char *const pages[] = {"README.md", "docs/*.md", "man/*", "tests/transcripts/*.md",
                                        NULL};
    return run_for_each_file("examples", pages, examples_print_what_they_show);
}
