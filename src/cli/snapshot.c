/* slotcalc snapshot: saves what LSF's query commands print. */
#include "cli/commands.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "load/readers.h"
#include "load/snapshot.h"
#include "read/commands/last_sizes.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The file is replaced in one step, so a reader never sees half of it. A symbolic link is kept. */
static gboolean replace_file(const char *path, const GString *text, GError **error)
{
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) failure = NULL;
    /* A limit on file size must not end the program before it has removed its temporary file. */
    (void)signal(SIGXFSZ, SIG_IGN);
    return g_file_set_contents(target ? target : path, text->str, (gssize)text->len, &failure) ||
           sc_fail(error, SC_FAILURE_INPUT, "could not write %s: %s", path, failure->message);
}

static guint append_last_sizes(GString *out, const ScRecords *now, const char *path)
{
    g_autofree char *text = path ? sc_file_text(path, NULL) : NULL;
    if (!text)
        return 0;
    g_autoptr(ScCluster) old = sc_cluster_new();
    sc_read_output(&old->records, text, path, SC_RANK_SAVED);
    return sc_append_last_sizes(out, now, &old->records);
}

/* Comments come first, where they cannot be mistaken for a row of a table. */
static void compose(GString *out, const ScSnapshot *snapshot, const ScRecords *records,
                    const char *path)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    g_string_append(out, snapshot->output_time);
    SC_EACH (const char, failure, snapshot->failures) {
        sc_text_append_visible(g_string_append(out, "# left out: "), failure, strlen(failure));
        g_string_append_c(out, '\n');
    }
    if (append_last_sizes(kept, records, path))
        g_string_append(out, "# the first table is from earlier snapshots: it has the last known "
                             "sizes of hosts that gave none\n");
    /* The earlier sizes come first, because the first value that is read wins and LSF shows a wrong
     * CPU factor for a host that is down. */
    g_string_append(out, kept->str);
    SC_EACH (const ScCommandOutput, answer, snapshot->answers)
        g_string_append(out, answer->text);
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
    g_autoptr(ScCluster) cluster = sc_cluster_new();
    ScSnapshot snapshot;
    if (!sc_snapshot_take(cluster->arena, NULL, &snapshot, error))
        return FALSE;
    SC_EACH (const char, failure, snapshot.failures) {
        g_autoptr(GError) warning = g_error_new_literal(SC_FAILURE, SC_FAILURE_INPUT, failure);
        sc_output_error(warning);
    }
    sc_snapshot_read(&snapshot, &cluster->records);
    const ScList *records = cluster->records.by_kind;
    if (!records[SC_REC_HOST_SIZE].length && !records[SC_REC_HOST_STATE].length &&
        !records[SC_REC_QUEUE].length)
        return sc_fail(error, SC_FAILURE_INPUT,
                       "LSF's commands listed no host and no queue, so nothing was written");
    g_autoptr(GString) text = g_string_new(NULL);
    compose(text, &snapshot, &cluster->records, path);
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
