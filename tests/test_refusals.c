/* However a mail wraps and quotes a refusal, it is read with the same words and the same job. */
#include "load/readers.h"
#include "support/harness.h"
#include "why/refusals.h"

#include <string.h>

enum { NARROWEST = 24, WIDEST = 90 };

static const char *const messages[] = {
    "Too many tasks requested",
    "lnog: No such queue",
    "RUNLIMIT: Cannot exceed queue's hard limit(s)",
    "User or one of user's groups does not have enough job slots",
    "Job size is either a range or does not match a value in JOB_SIZE_LIST defined in queue",
    "Error in select section: Error near \"hname\" : missing value",
    ("Error in rusage section: The merged job-level and application-level rusage value is outside "
     "the range set by RESRSV_LIMIT defined in lsb.queues"),
    "Job level compound resource requirement causes task requirements conflict",
    "GPU num not valid in gpu requirement",
    "Request aborted by esub",
    "The disk that holds the spool directory has no room for another file",
};

static gboolean describe(const ScJob *job, void *data, G_GNUC_UNUSED GError **error)
{
    assert_non_null(job->refusal);
    g_string_append_printf(data, "%s|%s\n", job->refusal->typed, job->refusal->text);
    return TRUE;
}

static void append_wrapped(GString *out, const char *text, gsize width, const char *line_break)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    gsize column = 0;
    for (char **word = words; *word; word++) {
        gboolean breaks = column && column + 1 + strlen(*word) > width;
        if (column)
            g_string_append(out, breaks ? line_break : " ");
        column = (breaks ? 0 : column + 1) + strlen(*word);
        g_string_append(out, *word);
    }
}

static void expect_whole(const char *path, const char *message, gsize width, const char *line_break)
{
    g_autofree char *whole = g_strconcat(message, ". Job not submitted.", NULL);
    g_autoptr(GString) text = g_string_new("Hello, this is about my project");
    g_string_append_printf(text, "%s$ bsub -n 4 ./run%s", line_break, line_break);
    append_wrapped(text, whole, width, line_break);
    g_string_append_printf(text, "%sThanks\n", line_break);
    assert_true(g_file_set_contents(path, text->str, -1, NULL));

    g_autoptr(ScLineStream) stream = sc_stream_open(path, NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    g_autofree char *wanted = g_strconcat("-n 4 ./run|", whole, "\n", NULL);
    sc_read_jobs(stream, describe, found, NULL, NULL);
    if (strcmp(found->str, wanted) != 0)
        fail_msg("%s\nwas read as\n%s", text->str, found->str);
}

static void reads_a_wrapped_refusal_whole(void **state)
{
    static const char *const line_breaks[] = {"\n", "\r\n> ", "\n> >   ", "\n\n"};
    (void)state;
    g_auto(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch.path, "ticket", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(messages); i++) {
        for (gsize width = NARROWEST; width <= WIDEST; width++)
            expect_whole(path, messages[i], width, line_breaks[width % G_N_ELEMENTS(line_breaks)]);
    }
}

static void knows_words_that_a_terminal_has_cut(void **state)
{
    (void)state;
    const char *message = messages[2];
    const ScRefusalKind *kind = sc_refusal_kind(message, NULL, NULL);
    assert_non_null(kind);
    for (gsize at = 0; at < strlen(message); at++) {
        g_autoptr(GString) cut = g_string_insert_c(g_string_new(message), (gssize)at, '\n');
        assert_ptr_equal(sc_refusal_kind(cut->str, NULL, NULL), kind);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_a_wrapped_refusal_whole),
        cmocka_unit_test(knows_words_that_a_terminal_has_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
