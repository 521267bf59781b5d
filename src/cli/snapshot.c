/* slotcalc snapshot: saves what LSF's query commands print. */
#include "cli/commands.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "load/readers.h"
#include "load/snapshot.h"
#include "read/commands/last_sizes.h"
#include "read/commands/parts.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The file is replaced in one step, so a reader never sees half of it. A symbolic link is kept. */
static gboolean replace_file(const char *path, const GString *text, GError **error)
{
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) failure = NULL;
    /* A limit on file size must not end the program before it has removed its temporary file. */
    (void)signal(SIGXFSZ, SIG_IGN);
    /* The hook runs as each user who submits a job, so all of them must be able to read the file.
     */
    (void)umask(S_IWGRP | S_IWOTH);
    if (!g_file_set_contents(target ? target : path, text->str, (gssize)text->len, &failure))
        return sc_fail(error, SC_FAILURE_INPUT, "could not write %s: %s", path, failure->message);
    /* Some versions of GLib copy the mode of the file that is replaced. */
    struct stat status;
    const mode_t readable = S_IRUSR | S_IRGRP | S_IROTH;
    return (stat(path, &status) == 0 && ((status.st_mode & readable) == readable ||
                                         chmod(path, status.st_mode | readable) == 0)) ||
           sc_fail(error, SC_FAILURE_INPUT, "could not make %s readable by all: %s", path,
                   g_strerror(errno));
}

/* The snapshot that is being replaced. */
typedef struct {
    const char *text;
    ScRecords records;
    gint64 modified; /* stands for the time of output that has no time stamp */
} Earlier;

/* A file that is not whole may hold wrong values, so nothing is kept from it. */
static Earlier read_earlier(ScArena *arena, const char *path)
{
    Earlier none = {.records = {.arena = arena}};
    Earlier earlier = none;
    char *text = path ? sc_file_text(path, NULL) : NULL;
    if (!text)
        return none;
    earlier.text = sc_arena_own(arena, text, g_free);
    struct stat status;
    earlier.modified = stat(path, &status) == 0 ? status.st_mtime : 0;
    if (sc_snapshot_format_error(arena, text))
        return none;
    sc_read_output(&earlier.records, text, path, SC_RANK_SAVED);
    SC_EACH (const ScOutput, output, earlier.records.outputs) {
        if (output->cut)
            return none;
    }
    return earlier;
}

/* Appends the earlier output of a command that has failed now, with the time when it was taken.
 * Returns FALSE if there is none. */
static gboolean keep_output(GString *out, const Earlier *earlier, const ScCommandReader *row)
{
    SC_EACH (const ScOutput, output, earlier->records.outputs) {
        if (!sc_snapshot_asks(row, output->command))
            continue;
        sc_snapshot_append_time(out, SC_SNAPSHOT_KEPT,
                                output->time ? output->time : earlier->modified);
        g_string_append_len(out, earlier->text + output->offset, (gssize)output->length);
        if (out->str[out->len - 1] != '\n')
            g_string_append_c(out, '\n');
        return TRUE;
    }
    return FALSE;
}

static void report_failure(GString *comments, const char *failure, gboolean kept)
{
    g_autoptr(GError) warning = g_error_new(SC_FAILURE, SC_FAILURE_INPUT, "%s%s", failure,
                                            kept ? "; its earlier output is kept" : "");
    sc_output_error(warning);
    g_string_append(comments, kept ? "# not renewed: " : SC_SNAPSHOT_LEFT_OUT " ");
    sc_text_append_visible(comments, failure, strlen(failure));
    g_string_append_c(comments, '\n');
}

/* Comments come first, where they cannot be mistaken for a row of a table. */
static void compose(GString *out, const ScSnapshot *snapshot, ScRecords *records,
                    const Earlier *earlier)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    g_autoptr(GString) sizes = g_string_new(NULL);
    sc_snapshot_append_stamp(out, snapshot->time);
    SC_EACH (const ScAnswer, answer, snapshot->answers) {
        gboolean is_kept = answer->failure && keep_output(kept, earlier, answer->row);
        if (answer->failure && sc_answer_is_missed(answer, records))
            report_failure(out, answer->failure, is_kept);
    }
    /* A size that is in the kept output need not be copied too. */
    sc_read_output(records, kept->str, "", SC_RANK_SAVED);
    gint64 last_seen = sc_append_last_sizes(sizes, records, &earlier->records);
    if (sizes->len) {
        g_string_append(out, "# the last table is from earlier snapshots: it has the last known "
                             "sizes of hosts that gave none\n");
        sc_snapshot_append_time(kept, SC_SNAPSHOT_KEPT, last_seen ? last_seen : earlier->modified);
        g_string_append(kept, sizes->str);
    }
    SC_EACH (const ScAnswer, answer, snapshot->answers)
        g_string_append(out, answer->text ? answer->text : "");
    g_string_append(g_string_append(out, kept->str), SC_SNAPSHOT_END "\n");
}

static gboolean check_usage(const ScOptions *options, GError **error)
{
    const char *path = options->output;
    if (options->arguments->pdata[0] || options->cluster_options->pdata[0] || options->named_bsub ||
        options->user || options->at || options->json || options->field)
        return sc_fail(error, SC_FAILURE_USAGE, "snapshot takes only --output FILE");
    return !path || !g_file_test(path, G_FILE_TEST_EXISTS) ||
           g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           sc_fail(error, SC_FAILURE_INPUT, "--output: %s is not a regular file", path);
}

static gboolean take_snapshot(const char *path, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScRecords records = {.arena = arena};
    ScSnapshot snapshot;
    if (!sc_snapshot_take(arena, NULL, &snapshot, error))
        return FALSE;
    sc_snapshot_read(&snapshot, &records);
    gboolean is_useful = records.by_kind[SC_REC_HOST_SIZE].length ||
                         records.by_kind[SC_REC_HOST_STATE].length ||
                         records.by_kind[SC_REC_QUEUE].length;
    Earlier earlier = read_earlier(arena, is_useful ? path : NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    compose(text, &snapshot, &records, &earlier);
    if (!is_useful)
        return sc_fail(error, SC_FAILURE_INPUT,
                       "LSF's commands listed no host and no queue, so nothing was written");
    if (text->len > SC_MAX_FILE_BYTES)
        return sc_fail(error, SC_FAILURE_LIMIT,
                       "the snapshot is past slotcalc's limit of 256 MiB for a file");
    return path ? replace_file(path, text, error) : sc_output_write(text->str, error);
}

int sc_command_snapshot(const ScOptions *options, GError **error)
{
    return check_usage(options, error) && take_snapshot(options->output, error) ? 0
                                                                                : SC_EXIT_TROUBLE;
}
