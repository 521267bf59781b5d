#include "cli/why_input.h"

#include "base/command.h"
#include "base/error.h"
#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *path, *name;
    int spool; /* that the first reading fills, so that it can stop an endless text; else -1 */
} Text;

static void close_spool(void *file)
{
    (void)fclose(file);
}

/* A file with no name, so that nothing is left behind however slotcalc ends. */
static int new_spool(ScWhyInput *input, GError **error)
{
    FILE *file = tmpfile();
    if (!file) {
        sc_fail(error, SC_FAILURE_INPUT, "could not make a temporary file: %s", g_strerror(errno));
        return -1;
    }
    sc_arena_own(input->arena, file, close_spool);
    return fileno(file);
}

static const char *spool_path(const ScWhyInput *input, int spool)
{
    return sc_printf(input->arena, "/proc/self/fd/%d", spool);
}

static void add_text(ScWhyInput *input, Text text)
{
    sc_list_add(input->arena, &input->texts, SC_COPY(input->arena, Text, &text));
}

void sc_why_input_add_file(ScWhyInput *input, const char *path)
{
    add_text(input, (Text){path, path, -1});
}

static gboolean add_path(ScWhyInput *input, const char *path, GError **error)
{
    gboolean is_stdin = strcmp(path, "-") == 0;
    Text text = {path, is_stdin ? "stdin" : path, -1};
    input->name = input->name ? input->name : text.name;
    if (is_stdin && isatty(STDIN_FILENO))
        (void)fputs("Paste the text, then press Ctrl-D.\n", stderr);
    if ((is_stdin || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) &&
        (text.spool = new_spool(input, error)) < 0)
        return FALSE;
    add_text(input, text);
    return TRUE;
}

/* "5001" or "5001[3]". */
static gboolean is_job_id(const char *word)
{
    const char *rest = word + strspn(word, G_CSET_DIGITS);
    gboolean indexed = *rest == '[' && g_ascii_isdigit(rest[1]) &&
                       strcmp(rest + 1 + strspn(rest + 1, G_CSET_DIGITS), "]") == 0;
    return rest > word && (!*rest || indexed);
}

static gboolean ask_bjobs(ScWhyInput *input, const char *const *command, GError **error)
{
    int spool = new_spool(input, error);
    g_autoptr(GError) failure = NULL;
    input->live = TRUE;
    input->name = input->name ? input->name : "bjobs";
    if (spool < 0)
        return FALSE;
    add_text(input, (Text){spool_path(input, spool), "bjobs", -1});
    if (sc_query_to_descriptor(command, spool, &failure))
        return TRUE;
    /* bjobs fails when it has nothing to list, and when one of several jobs is unknown. */
    if (strstr(failure->message, "job found") && strstr(failure->message, "No "))
        return TRUE;
    if (lseek(spool, 0, SEEK_END) <= 0)
        return sc_fail(error, SC_FAILURE_INPUT, "%s", failure->message);
    (void)sc_output_error(failure);
    return TRUE;
}

gboolean sc_why_input_open(ScWhyInput *input, char **words, const char *const *listing,
                           GError **error)
{
    ScList command = {0};
    sc_list_add(input->arena, &command, "bjobs");
    sc_list_add(input->arena, &command, "-l");
    if (!*words)
        return ask_bjobs(input, listing, error);
    for (; *words; words++) {
        if (**words == '-' && (*words)[1])
            return sc_fail(error, SC_FAILURE_USAGE, "why takes job numbers, files or \"-\", not %s",
                           *words);
        if (is_job_id(*words) && !g_file_test(*words, G_FILE_TEST_IS_REGULAR))
            sc_list_add(input->arena, &command, *words);
        else if (!add_path(input, *words, error))
            return FALSE;
    }
    return command.length == 2 || ask_bjobs(input, (const char *const *)command.items, error);
}

gint64 sc_why_input_read(const ScWhyInput *input, ScJobVisitor *visit, void *data, GString *rest,
                         GError **error)
{
    gint64 total = 0;
    SC_EACH (Text, text, input->texts) {
        g_autoptr(ScLineStream) stream = sc_stream_open(text->path, error);
        if (!stream)
            return -1;
        sc_stream_rename(stream, text->name);
        if (text->spool >= 0) {
            sc_stream_copy_to(stream, text->spool);
            *text = (Text){spool_path(input, text->spool), text->name, -1};
        }
        gint64 jobs = sc_read_jobs(stream, visit, data, rest, error);
        if (jobs < 0)
            return -1;
        total += jobs;
    }
    return total;
}
