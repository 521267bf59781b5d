/* Collects the inputs of slotcalc why, and copies those that cannot be read twice. */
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
    /* A temporary file for a copy, or -1. It is filled during the first reading and not before, so
     * that the limits on input can stop an endless text. */
    int copy;
} Text;

static void close_file(void *file)
{
    (void)fclose(file);
}

/* The file has no name, so nothing is left behind even if slotcalc is killed. */
static int new_temporary_file(ScWhyInput *input, GError **error)
{
    FILE *file = tmpfile();
    if (!file) {
        sc_fail(error, SC_FAILURE_INPUT, "could not make a temporary file: %s", g_strerror(errno));
        return -1;
    }
    sc_arena_own(input->arena, file, close_file);
    return fileno(file);
}

static const char *path_of_descriptor(const ScWhyInput *input, int copy)
{
    return sc_printf(input->arena, "/proc/self/fd/%d", copy);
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
        (text.copy = new_temporary_file(input, error)) < 0)
        return FALSE;
    add_text(input, text);
    return TRUE;
}

/* Such as "5001" or "5001[3]". */
static gboolean is_job_id(const char *word)
{
    return g_regex_match_simple("^[0-9]+(\\[[0-9]+])?$", word, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY,
                                0);
}

static gboolean ask_bjobs(ScWhyInput *input, const char *const *command, GError **error)
{
    int copy = new_temporary_file(input, error);
    g_autoptr(GError) failure = NULL;
    input->live = TRUE;
    input->name = input->name ? input->name : "bjobs";
    if (copy < 0)
        return FALSE;
    add_text(input, (Text){path_of_descriptor(input, copy), "bjobs", -1});
    if (sc_query_to_descriptor(command, copy, &failure))
        return TRUE;
    /* bjobs fails when it has nothing to list, and when one of several jobs is unknown. */
    if (strstr(failure->message, "job found") && strstr(failure->message, "No "))
        return TRUE;
    if (lseek(copy, 0, SEEK_END) <= 0)
        return sc_fail(error, SC_FAILURE_INPUT, "%s", failure->message);
    (void)sc_output_error(failure);
    return TRUE;
}

gboolean sc_why_input_open(ScWhyInput *input, char **words, const char *const *listing,
                           GError **error)
{
    ScList command = sc_list_of(input->arena, "bjobs");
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
        g_autoptr(ScLineStream) stream =
            sc_stream_open_as(text->path, text->name, text->copy, error);
        if (!stream)
            return -1;
        if (text->copy >= 0)
            *text = (Text){path_of_descriptor(input, text->copy), text->name, -1};
        gint64 jobs = sc_read_jobs(stream, visit, data, rest, error);
        if (jobs < 0)
            return -1;
        total += jobs;
    }
    return total;
}
