/* Runs every example of the README, the docs, the manual pages and tests/transcripts, and compares
 * what it prints with what the page shows. An example starts with "$ " in a ```console or .EX
 * block. With UPDATE_EXAMPLES=1, what it prints is written into the page instead. */
#include "support/harness.h"
#include "support/roff.h"

#include <string.h>

typedef struct {
    const char *path;
    gboolean is_manual;
    Scratch scratch;
    GString *command; /* of the current example; empty between examples */
    GString *shown;   /* the output that the page shows for it */
    GString *updated; /* the page so far, with the real output of each example */
    GString *differences;
} Page;

static void finish_example(Page *page)
{
    if (!page->command->len)
        return;
    char *(*decode)(const char *) = page->is_manual ? from_roff : g_strdup;
    char *(*encode)(const char *) = page->is_manual ? to_roff : g_strdup;
    g_autofree char *command = decode(page->command->str);
    g_autofree char *shown = decode(page->shown->str);
    g_autofree char *script = g_strconcat("exec 2>&1\n", command, NULL);
    g_auto(Outcome) outcome = run_shell(&page->scratch, script);
    if (strcmp(outcome.out, shown) != 0)
        g_string_append_printf(page->differences, "%s: $ %s--- shows\n%s--- but prints\n%s",
                               page->path, command, shown, outcome.out);
    g_autofree char *printed = encode(outcome.out);
    g_string_append(page->updated, printed);
    g_string_truncate(page->command, 0);
    g_string_truncate(page->shown, 0);
}

/* Takes a line from inside a block. Returns TRUE if it is output, and FALSE otherwise. */
static gboolean take_line(Page *page, const char *line)
{
    const char *continuation = page->is_manual ? "\\e\n" : "\\\n";
    if (g_str_has_prefix(line, "$ ")) {
        finish_example(page);
        g_string_append_printf(page->command, "%s\n", line + 2);
    } else if (!page->shown->len && g_str_has_suffix(page->command->str, continuation)) {
        g_string_append_printf(page->command, "%s\n", line);
    } else if (page->command->len) {
        g_string_append_printf(page->shown, "%s\n", line);
        return TRUE;
    }
    return FALSE;
}

static void examples_print_what_they_show(void **state)
{
    const char *path = *state;
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(GString) command = g_string_new(NULL);
    g_autoptr(GString) shown = g_string_new(NULL);
    g_autoptr(GString) updated = g_string_new(NULL);
    g_autoptr(GString) differences = g_string_new(NULL);
    Page page = {path,       g_str_has_prefix(path, "man/"), scratch, command, shown, updated,
                 differences};
    g_auto(GStrv) lines = read_lines(path);
    gboolean inside = FALSE;
    for (char **line = lines; *line; line++) {
        if (strcmp(*line, page.is_manual ? ".EX" : "```console") == 0) {
            inside = TRUE;
        } else if (strcmp(*line, page.is_manual ? ".EE" : "```") == 0) {
            inside = FALSE;
            finish_example(&page);
        } else if (inside && take_line(&page, *line)) {
            continue;
        }
        g_string_append_printf(updated, "%s%s", *line, line[1] ? "\n" : "");
    }
    assert_false(inside);
    if (!differences->len)
        return;
    g_printerr("%s", differences->str);
    if (g_strcmp0(g_getenv("UPDATE_EXAMPLES"), "1") != 0)
        fail_msg("if the new output is right, run this again with UPDATE_EXAMPLES=1");
    assert_true(g_file_set_contents(path, updated->str, -1, NULL));
}

int main(void)
{
    static const char *const pages[] = {"README.md", "docs/*.md", "man/*", "tests/transcripts/*.md",
                                        NULL};
    return run_for_each_file("examples", pages, examples_print_what_they_show);
}
