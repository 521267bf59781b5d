#include "cli/why_input.h"

#include "base/error.h"
#include "cli/output.h"
#include "read/query.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK = 64 * 1024 };

static void close_spool(void *file)
{
    (void)fclose(file);
}

/* A file with no name, so that nothing is left behind however slotcalc ends. */
static int new_spool(ScWhyInput *input, GError **error)
{
    FILE *file = tmpfile();
    if (!file) {
        sc_fail(error, SC_ERROR_INPUT, "could not make a temporary file: %s", g_strerror(errno));
        return -1;
    }
    sc_arena_own(input->arena, file, close_spool);
    sc_list_add(input->arena, &input->paths,
                sc_printf(input->arena, "/proc/self/fd/%d", fileno(file)));
    return fileno(file);
}

static gboolean copy(int from, int to, const char *name, GError **error)
{
    char chunk[CHUNK];
    gssize got = 0;
    for (gboolean first = TRUE; (got = read(from, chunk, sizeof chunk)) > 0; first = FALSE) {
        /* UTF-16 has no two zeros in a row, and a device of zeros would never end. */
        if (first && got > 3 && !chunk[0] && !chunk[1])
            return sc_fail(error, SC_ERROR_INPUT, "%s is not a text file", name);
        if (write(to, chunk, (gsize)got) != got)
            return sc_fail(error, SC_ERROR_INPUT, "could not spool %s to a temporary file", name);
    }
    return got == 0 ||
           sc_fail(error, SC_ERROR_INPUT, "could not read %s: %s", name, g_strerror(errno));
}

static gboolean add_path(ScWhyInput *input, const char *path, GError **error)
{
    gboolean is_stdin = strcmp(path, "-") == 0;
    input->name = input->name ? input->name : is_stdin ? "stdin" : path;
    if (!is_stdin && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        sc_list_add(input->arena, &input->paths, path);
        return TRUE;
    }
    if (is_stdin && isatty(STDIN_FILENO))
        (void)fputs("Paste the text, then press Ctrl-D.\n", stderr);
    int from = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (from < 0)
        return sc_fail(error, SC_ERROR_INPUT, "could not read %s: %s", path, g_strerror(errno));
    int to = new_spool(input, error);
    gboolean copied = to >= 0 && copy(from, to, is_stdin ? "stdin" : path, error);
    close(from);
    return copied;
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
    if (spool < 0 || sc_query_to_descriptor(command, spool, &failure))
        return spool >= 0;
    /* bjobs fails when it has nothing to list, and when one of several jobs is unknown. */
    if (strstr(failure->message, "job found") && strstr(failure->message, "No "))
        return TRUE;
    if (lseek(spool, 0, SEEK_END) <= 0)
        return sc_fail(error, SC_ERROR_INPUT, "%s", failure->message);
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
            return sc_fail(error, SC_ERROR_USAGE, "why takes job numbers, files or \"-\", not %s",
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
    SC_EACH (const char, path, input->paths) {
        g_autoptr(ScLineStream) stream = sc_stream_open(path, error);
        if (stream && g_str_has_prefix(path, "/proc/self/"))
            sc_stream_rename(stream, input->live ? "bjobs" : input->name);
        gint64 jobs = stream ? sc_read_jobs(stream, visit, data, rest, error) : -1;
        if (jobs < 0)
            return -1;
        total += jobs;
    }
    return total;
}
