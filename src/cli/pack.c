/* slotcalc -pack: checks a file that has one request on each line. Only one request is in memory at
 * a time. */
#include "cli/commands.h"

#include "base/error.h"
#include "cli/output.h"
#include "load/submission.h"
#include "report/text.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    const ScOptions *options;
    const ScSubmission *submission;
    ScLineStream *stream;
    GString *out;
    GPtrArray *assumptions;
    gint64 counts[SC_REJECTED + 1];
    gint64 failures;
    int status;
} Pack;

static void report_bad_line(Pack *pack, const GError *problem)
{

    pack->status = sc_output_error(problem);
    pack->failures++;
    /* With --print, an empty line keeps each later value on the line of its request. JSON does not
     * need that, because it has the line number. */
    if (pack->options->field)
        sc_output_write("\n", NULL);
}

/* A bad line is reported and skipped. This fails only if all further lines would fail too. */
static gboolean check_line(Pack *pack, const char *line, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(ScRequest) request =
        sc_read_pack_line(line, sc_stream_name(pack->stream), sc_stream_line_number(pack->stream),
                          pack->submission, &problem);
    g_autoptr(ScResult) result =
        request ? sc_evaluate(request, pack->options->cluster, &pack->options->context, &problem)
                : NULL;
    g_prefix_error(&problem, "%s:" SC_COUNT ": ", sc_stream_name(pack->stream),
                   sc_stream_line_number(pack->stream));
    if (problem)
        report_bad_line(pack, problem);
    if (!result)
        return TRUE;
    pack->counts[result->verdict]++;
    pack->status = MAX(pack->status, sc_verdict_exit_status(result->verdict));
    g_string_truncate(pack->out, 0);
    if (sc_options_want_report(pack->options))
        sc_report_brief(pack->out, result, pack->options->color, pack->assumptions);
    else if (!sc_output_format(pack->out, pack->options, result, error))
        return FALSE;
    return sc_output_write(pack->out->str, error);
}

static gboolean check_lines(Pack *pack, GError **error)
{
    for (;;) {
        /* A program that sends lines one by one is waiting for the answers so far. */
        if (sc_stream_may_wait(pack->stream) && !sc_output_flush(error))
            return FALSE;
        const char *line = NULL;
        g_autoptr(GError) problem = NULL;
        ScStreamStatus status = sc_stream_next(pack->stream, &line, &problem);
        if (status == SC_STREAM_END)
            return TRUE;
        if (status == SC_STREAM_FAILED)
            return sc_fail(error, SC_FAILURE_INPUT, "%s", problem->message);
        if (status == SC_STREAM_BAD_LINE)
            report_bad_line(pack, problem);
        else if (!check_line(pack, line, error))
            return FALSE;
    }
}

int sc_command_pack(const ScOptions *options, const char *path, const ScSubmission *submission,
                    GError **error)
{
    if (strcmp(path, "-") == 0 && isatty(STDIN_FILENO)) {
        sc_fail(error, SC_FAILURE_USAGE,
                "\"-pack -\" reads requests from stdin, but that is a terminal");
        return SC_EXIT_TROUBLE;
    }
    g_autoptr(ScLineStream) stream = sc_stream_open(path, error);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GPtrArray) assumptions = g_ptr_array_new_with_free_func(g_free);
    Pack pack = {options, submission, stream, out, assumptions, {0}, 0, 0};
    if (!stream || !check_lines(&pack, error))
        return SC_EXIT_TROUBLE;
    g_string_truncate(out, 0);
    if (sc_options_want_report(options))
        sc_report_totals(out, pack.counts, pack.failures, assumptions);
    return sc_output_write(out->str, error) ? pack.status : SC_EXIT_TROUBLE;
}
