/* Reading lsb.acct. The records are made up, in the form of each version. */
#include "base/file.h"
#include "load/readers.h"
#include "support/harness.h"

#include <string.h>

static const char each_version[] =
    "1 DONE ann -n=2,3 -q=normal -m=a b -P=p1 -app=fluent tasks 2*a 1*b - 0/0 840s 2000MB\n"
    "2[7] EXIT ann -n=4 -q=normal tasks 4*node01 - 3/0 840s 2000MB\n"
    "3 EXIT ann -n=32 -R=span[ptile=16] cu[maxcus=1] -q=normal -W=720 tasks 16*a 16*b "
    "TERM_RUNLIMIT 140/0 800s 2000MB\n"
    "4 DONE ann -n=1 -q=normal -x=-x charged 24*a - 0/0 800s 2000MB\n"
    "5 EXIT ann -n=4 -R=select[model == \"x\"] rusage[mem=4096.00] -q=normal slots 4*node01 "
    "TERM_MEMLIMIT 0/9 800s 2000MB\n"
    "6 EXIT ann -n=4 -q=normal unstarted TERM_OWNER 0/0 0s 0MB\n";

static gboolean describe(const ScJob *job, void *out, G_GNUC_UNUSED GError **error)
{
    const ScEnding *ending = &job->ending;
    g_string_append_printf(out, "%s %s %s", job->id, job->state, job->user);
    SC_EACH (const ScOption, option, job->request->options)
        g_string_append_printf(out, " %s=%s", option->spec->name, option->value.text);
    g_string_append(out, !sc_job_has_started(job)  ? " unstarted"
                         : ending->from_report     ? " tasks"
                         : job->charges_allocation ? " charged"
                                                   : " slots");
    SC_EACH (const ScHostShare, share, job->allocation)
        g_string_append_printf(out, " " SC_COUNT "*%s", share->tasks, share->host);
    g_string_append_printf(out, " %s " SC_COUNT "/" SC_COUNT " %.0fs %.0fMB\n",
                           ending->cause ? ending->cause : "-", ending->exit_code, ending->signal,
                           ending->run_seconds, ending->peak_mb);
    return TRUE;
}

static void note_damage(const char *message, void *out)
{
    g_string_append_printf(out, "%s\n", message);
}

/* One line for each job and for each damaged record. */
static char *read_bytes(const char *text, gssize length)
{
    g_auto(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch.path, "lsb.acct", NULL);
    assert_true(g_file_set_contents(path, text, length, NULL));
    g_autoptr(ScLineStream) stream = sc_stream_open_as(path, "acct", -1, NULL);
    GString *out = g_string_new(NULL);
    assert_true(sc_read_history(stream, describe, note_damage, out, NULL) >= 0);
    return g_string_free(out, FALSE);
}

static char *read_text(const char *text)
{
    return read_bytes(text, -1);
}

static char *records(void)
{
    char *text = sc_file_text("tests/data/accounting/versions.txt", NULL);
    assert_non_null(text);
    return text;
}

static char *read_changed(const char *before, const char *after)
{
    g_autofree char *text = records();
    g_auto(GStrv) parts = g_strsplit(text, before, -1);
    g_autofree char *changed = g_strjoinv(after, parts);
    return read_text(changed);
}

static void reads_each_version_with_any_blanks_and_line_ends(void **state)
{
    (void)state;
    static const char *const changes[][2] = {
        {"\n", "\n"},     {"\n", "\r\n"},    {"\n", " \n\n  "},
        {" 0 ", "\t0  "}, {"work", "w\xe9"}, {"JOB_FINISH", "job_finish"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *jobs = read_changed(changes[i][0], changes[i][1]);
        assert_string_equal(jobs, each_version);
    }
}

static void places_damage_and_goes_on(void **state)
{
    (void)state;
    static const char *const changes[][3] = {
        {" 3 700 ", " 3x 700 ", "acct:4: this record of lsb.acct is damaged: field 4 is not a num"},
        {"\"8.0\"", "\"new\"", "acct:2: this record of lsb.acct is damaged: field 2 is not a vers"},
        {"\"fluent\"", "fluent",
         "acct:1: this record of lsb.acct is damaged: field 73 is not in q"},
        {"2 \"16*a\"", "2147483647 \"16*a\"", "acct:4: this record of lsb.acct is damaged: field"},
        {"{code}", "\n", "has no closing quote\nacct:6: this line is not a whole record"},
        {"\"JOB_FINISH\" \"7.06\"", "", "acct:1: this line is not a whole record"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *jobs = read_changed(changes[i][0], changes[i][1]);
        if (!strstr(jobs, changes[i][2]) || !strstr(jobs, "\n6 EXIT"))
            fail_msg("expected %s in\n%s", changes[i][2], jobs);
    }
}

static void a_cut_record_is_damaged_or_gives_the_same_job(void **state)
{
    (void)state;
    g_autofree char *text = records();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    char *record = lines[5];
    g_autofree char *whole = read_text(record);
    for (gsize end = strlen(record); end >= strlen("\"JOB_FINISH"); end--) {
        record[end] = '\0';
        g_autofree char *cut = read_text(record);
        if (!g_str_has_prefix(cut, "acct:1: "))
            assert_string_equal(cut, whole);
    }
}

static void goes_on_after_nul_bytes(void **state)
{
    (void)state;
    g_autofree char *text = records();
    gssize length = (gssize)strlen(text);
    memset(strchr(text, '\n') + 1, 0, 100);
    g_autofree char *jobs = read_bytes(text, length);
    assert_non_null(strstr(jobs, "acct:2: this line is not a whole record of lsb.acct\n3 EXIT"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_version_with_any_blanks_and_line_ends),
        cmocka_unit_test(places_damage_and_goes_on),
        cmocka_unit_test(goes_on_after_nul_bytes),
        cmocka_unit_test(a_cut_record_is_damaged_or_gives_the_same_job),
    };
    return cmocka_run_group_tests_name("accounting", tests, NULL, NULL);
}
