/* A property of long listings: however their lines are wrapped and quoted, a job is read whole, or
 * a warning says what was lost. It is never read with another value. */
#include "load/readers.h"
#include "resreq/print.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

enum { TRIALS = 2000, SEED = 79 };

typedef enum { ID, TASKS, QUEUE, GROUP, HOSTS, RESREQ, RUN, MEMORY, SLOTS, LIMIT, FIELDS } Field;

typedef struct {
    char *values[FIELDS]; /* NULL where the reader says that it does not know */
    gboolean warned;
    int jobs;
} Reading;

static void reading_clear(Reading *reading)
{
    for (Field field = ID; field < FIELDS; field++)
        g_free(reading->values[field]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

typedef struct {
    int width, indent;
    gboolean at_blanks, strips_blanks, loses_indent, double_spaced;
    const char *quote, *line_end;
} Style;

#define PICK(rand, choices) (choices)[g_rand_int_range(rand, 0, G_N_ELEMENTS(choices))]

static gboolean one_in(GRand *rand, int count)
{
    return g_rand_int_range(rand, 0, count) == 0;
}

static gboolean note_job(const ScJob *job, void *data, GError **error G_GNUC_UNUSED)
{
    Reading *reading = data;
    const ScRequest *request = job->request;
    char **values = reading->values;
    if (reading->jobs++)
        return TRUE;
    values[ID] = g_strdup(job->id);
    if (job->tasks_known)
        values[TASKS] = g_strdup(request->has_tasks ? sc_request_value(request, "-n") : "1");
    values[QUEUE] = g_strdup(sc_request_value(request, "-q"));
    values[GROUP] = g_strdup(sc_request_value(request, "-G"));
    values[HOSTS] = g_strdup(sc_request_value(request, "-m"));
    if (job->resreq_known)
        values[RESREQ] = g_strdup(sc_resreq_text(request->arena, request->resreq));
    values[RUN] = g_strdup(sc_request_value(request, "-W"));
    values[MEMORY] = g_strdup(sc_request_value(request, "-M"));
    SC_EACH (const ScHostShare, share, job->allocation) {
        g_autofree char *before = values[SLOTS];
        values[SLOTS] =
            g_strdup_printf("%s %d*%s", before ? before : "", (int)share->tasks, share->host);
    }
    const ScPendingReason *reason = sc_list_first(job->reasons);
    values[LIMIT] = g_strdup(reason ? strstr(reason->text, "Limit Value:") : NULL);
    SC_EACH (const ScDiag, diag, request->diags.list)
        reading->warned |= diag->code == SC_CODE_UNREAD_INPUT;
    return TRUE;
}

static Reading read_text(const char *path, const char *text)
{
    /* Some file systems are slow to overwrite a file. */
    (void)remove(path);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
    g_autoptr(ScLineStream) stream = sc_stream_open(path, NULL);
    Reading reading = {0};
    sc_read_jobs(stream, note_job, &reading, NULL, NULL);
    return reading;
}

static const char *const requirements[] = {
    "affinity[core(12)]",
    "select[mem>128000 && type == X86_64] rusage[mem=128000] span[ptile=16]",
    "select[maxmem >= 64000 || bigmem] rusage[mem=4000:tmp=1500/host] span[hosts=1]",
    "bigmem span[ptile=24] affinity[core(2,exclusive=(core,alljobs)):cpubind=core]",
    "rusage[mem=(16000 2000 1000):duration=(10 20)] span[block=10]",
    "12*{select[mem<70000] affinity[core(4)]} + {affinity[core(7)]}",
    "{select[model == 'E5'] span[ptile=10]} || {rusage[mem=25000]}@30",
};

/* The listing as bjobs -UF prints it. The names have random lengths, which moves the breaks. */
static char *make_listing(GRand *rand, gboolean with_year)
{
    const char *stamp = with_year ? "Tue Feb  3 10:02:11 2026" : "Tue Feb  3 10:02:11";
    g_autofree char *name = g_strnfill((gsize)g_rand_int_range(rand, 1, 60), 'n');
    g_autofree char *folder = g_strnfill((gsize)g_rand_int_range(rand, 1, 80), 'f');
    const char *requirement = PICK(rand, requirements);
    gboolean started = one_in(rand, 3);
    int tasks = g_rand_int_range(rand, 13, 2000);
    GString *text = g_string_new(NULL);
    g_string_append_printf(
        text,
        "Job <%d>, Job Name <%s>, User <ann>, Project <default>, User Group <physics2>, "
        "Status <%s>, Queue <long12>, Command <./run -n 3>\n"
        "%s: Submitted from host <login1>, CWD <$HOME/%s>, %d %s, Requested Resources <%s>, "
        "some new label <7>, Specified Hosts <node10>, <node245>;\n",
        g_rand_int_range(rand, 1, 999999), name, started ? "RUN" : "PEND", stamp, folder, tasks,
        one_in(rand, 2) ? "Task(s)" : "Processors Requested", requirement);
    if (started)
        g_string_append_printf(
            text,
            "%s: Started %d Task(s) on Host(s) <12*%s> <%d*node245>, Allocated %d Slot(s) on "
            "Host(s) <12*%s> <%d*node245>, Execution Home </home/ann>;\n",
            stamp, tasks, name, tasks - 12, tasks, name, tasks - 12);
    else
        g_string_append_printf(
            text,
            " PENDING REASONS:\n Resource limit defined on queue has been reached (Resource: "
            "slots, Limit Name: %s, Limit Value: 1280);\n",
            name);
    g_string_append(text, "\n RUNLIMIT\n 720.0 min\n\n CORELIMIT MEMLIMIT\n      0 M     3.9 G\n");
    if (one_in(rand, 2))
        g_string_append_printf(
            text, "\n RESOURCE REQUIREMENT DETAILS:\n Combined: %s\n Effective: -\n", requirement);
    return g_string_free(text, FALSE);
}

static void add_line(GString *out, Style style, int indent, const char *text, int length)
{
    g_autofree char *line = g_strdup_printf("%s%*s%.*s", style.quote, indent, "", length, text);
    g_string_append_printf(out, "%s%s", style.strips_blanks ? g_strchomp(line) : line,
                           style.line_end);
    if (style.double_spaced)
        g_string_append_printf(out, "%s%s", style.quote, style.line_end);
}

static char *wrap(const char *listing, Style style)
{
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    GString *out = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        const char *rest = *line;
        int indent = 0;
        do {
            int length = MIN((int)strlen(rest), style.width - indent);
            const char *blank = g_strrstr_len(rest, length, " ");
            if (style.at_blanks && rest[length] && blank && blank > rest)
                length = (int)(blank + 1 - rest);
            add_line(out, style, style.loses_indent ? 0 : indent, rest, length);
            rest += length;
            indent = style.indent;
        } while (*rest);
    }
    return g_string_free(out, FALSE);
}

static Style make_style(GRand *rand, gboolean with_year, gboolean like_lsf)
{
    static const char *const quotes[] = {"", "", "> ", ">> ", "> > ", "    ", "\t"};
    Style style = {.width = 79,
                   .indent = with_year ? 26 : 21,
                   .strips_blanks = one_in(rand, 2),
                   .quote = PICK(rand, quotes),
                   .line_end = one_in(rand, 5) ? "\r\n" : "\n"};
    if (like_lsf)
        return style;
    style.width = one_in(rand, 4) ? style.width : g_rand_int_range(rand, 60, 133);
    style.indent = one_in(rand, 2) ? style.indent : g_rand_int_range(rand, 0, 33);
    style.at_blanks = one_in(rand, 3);
    style.loses_indent = one_in(rand, 6);
    style.double_spaced = one_in(rand, 8);
    return style;
}

/* Returns how many of the trials lost something. */
static int run_trials(gboolean like_lsf)
{
    g_auto(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch.path, "ticket", NULL);
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    int losses = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        gboolean with_year = one_in(rand, 2);
        g_autofree char *listing = make_listing(rand, with_year);
        g_autofree char *wrapped = wrap(listing, make_style(rand, with_year, like_lsf));
        g_auto(Reading) whole = read_text(path, listing);
        g_auto(Reading) read = read_text(path, wrapped);
        assert_false(whole.warned);
        for (Field field = ID; field < FIELDS; field++) {
            assert_true(whole.values[field] || field >= SLOTS);
            if (read.jobs != 1 || (g_strcmp0(whole.values[field], read.values[field]) != 0 &&
                                   (read.values[field] || !read.warned)))
                fail_msg("trial %d reads \"%s\" for \"%s\" in %d jobs:\n%s", trial,
                         read.values[field], whole.values[field], read.jobs, wrapped);
        }
        losses += read.warned;
    }
    return losses;
}

static void reads_the_wrapping_of_lsf_whole(void **state G_GNUC_UNUSED)
{
    assert_int_equal(run_trials(TRUE), 0);
}

static void never_reads_another_value(void **state G_GNUC_UNUSED)
{
    /* A reader that always warned would keep the property too. */
    assert_in_range(run_trials(FALSE), 0, TRIALS / 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_wrapping_of_lsf_whole),
        cmocka_unit_test(never_reads_another_value),
    };
    return cmocka_run_group_tests_name("wrapping", tests, NULL, NULL);
}
