/* The targets that only read their input, so that they can try many inputs a second. */
#include "targets.h"

#include "cli/options.h"
#include "cluster/host_list.h"
#include "esub/settings.h"
#include "load/cluster.h"
#include "load/readers.h"
#include "load/submission.h"
#include "read/config/site_rules.h"
#include "read/config/time_condition.h"
#include "resreq/gpu_string.h"
#include "resreq/parse.h"
#include "resreq/print.h"
#include "sched/gridengine/values.h"
#include "sched/gridengine_cluster/grid.h"
#include "sched/schedulers.h"
#include "sched/slurm_cluster/features.h"
#include "sched/slurm_cluster/values.h"
#include "sched/slurm_limits/cells.h"
#include "sched/verdict/scheduler_rules.h"
#include "why/pending_reasons.h"

#include <string.h>

static gboolean has_file(const char *name)
{
    return g_file_test(name, G_FILE_TEST_EXISTS);
}

static const char *reprint(ScArena *arena, const char *text, GError **error)
{
    ScDiags diags = {.arena = arena};
    ScSource source = {.text = text};
    const ScResreq *resreq = sc_resreq_parse(SC_COPY(arena, ScSource, &source), &diags, error);
    return resreq ? sc_resreq_text(arena, resreq) : NULL;
}

/* A requirement must print as a text that reads back to the same text. */
void read_resreq(const Input *input)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GError) past_limit = NULL;
    if (g_str_has_prefix(input->text, "-gpu ")) {
        ScDiags diags = {.arena = arena};
        ScSource source = {.text = input->text + strlen("-gpu ")};
        const ScGpuString *string = sc_gpu_string_parse(&source, &diags, &past_limit);
        if (!past_limit)
            sc_gpu_string_text(arena, string);
        return;
    }
    const char *printed = reprint(arena, input->text, NULL);
    const char *again = printed ? reprint(arena, printed, &past_limit) : NULL;
    if (!past_limit)
        g_assert_cmpstr(printed, ==, again);
}

static gboolean supply_stdin(ScRequest *request, const char *command, ScFileText *script,
                             void *data, GError **error)
{
    (void)request;
    (void)data;
    return (command && strcmp(command, "-") != 0) || !has_file("stdin") ||
           sc_file_read("stdin", script, error);
}

ScRequest *request_of(const char *const *words)
{
    g_autofree char *variables = has_file("environment") ? sc_file_text("environment", NULL) : NULL;
    g_auto(GStrv) environment = g_strsplit(variables ? variables : "", "\n", -1);
    ScSubmission submission = {.environment = (const char *const *)environment,
                               .supply_script = supply_stdin};
    g_autoptr(GError) error = NULL;
    ScRequest *request = sc_read_arguments(words, &submission, &error);
    g_assert_true(!request != !error);
    return request;
}

gboolean is_pack(const Input *input)
{
    return g_strcmp0(input->words[0], "-pack") == 0;
}

void read_bsub(const Input *input)
{
    g_autoptr(ScLineStream) pack = is_pack(input) ? sc_stream_open("pack", NULL) : NULL;
    for (const char *line; pack && sc_stream_next(pack, &line, NULL) == SC_STREAM_LINE;)
        sc_request_free(
            sc_read_pack_line(line, "pack", sc_stream_line_number(pack), &(ScSubmission){0}, NULL));
    if (!pack)
        sc_request_free(request_of(input->words));
}

gboolean is_foreign(const Input *input)
{
    if (sc_scheduler_named(input->words, &(guint){0}))
        return TRUE;
    g_autofree char *script = sc_file_text("stdin", NULL);
    return script && sc_scheduler_of_text(script);
}

void read_foreign(const Input *input)
{
    if (is_foreign(input))
        sc_request_free(request_of(input->words));
}

static void check_name(const char *name, void *data)
{
    g_assert_nonnull(name);
    ++*(gint64 *)data;
}

/* A pattern must give as many names as it is counted for. */
static void read_host_pattern(const char *pattern)
{
    const gint64 most_names = 200;
    gint64 count = sc_host_pattern_count(pattern);
    gint64 names = 0;
    if (count <= most_names && sc_host_pattern_expand(pattern, check_name, &names) == SC_PATTERN_OK)
        g_assert_cmpint(names, ==, count);
}

/* Evaluation parses these values, when it needs them. `name` is for a pattern to match. */
static void read_foreign_value(const char *text, const char *name)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScConstraint *constraint = sc_slurm_parse_constraint(arena, text);
    if (constraint)
        sc_slurm_meets(&constraint->whole, sc_list_of(arena, name), SC_NO);
    sc_slurm_parse_gres(arena, text, &(ScList){0});
    sc_slurm_parse_minutes(text, &(gint64){0});
    sc_cell_lists(text, name);
    ScField cell = {.key = "MaxTRES", .value = text};
    ScList row = sc_list_of(arena, SC_MAKE(arena, ScRecord, .fields = sc_list_of(arena, &cell)));
    sc_row_limit(row, cell.key, &sc_tres[strlen(text) % SC_TRES_KINDS]);
    sc_row_other_limits(arena, row, &(ScList){0});
    sc_grid_number(text, &(double){0});
    sc_grid_listed_value(arena, text, name);
    sc_grid_matches(text, name, strlen(text) % 2 > 0);
}

/* A text that begins with "-" is slotcalc's command line. Any other is tried as each value. */
void read_values(const Input *input)
{
    if (*input->text == '-') {
        g_auto(ScOptions) options = {0};
        if (sc_options_parse(&options, (char **)input->words, NULL))
            sc_cluster_free(sc_read_cluster_records(
                (const char *const *)options.cluster_options->pdata, NULL, NULL, NULL));
        return;
    }
    sc_time_parse(input->text, &(gint64){0});
    sc_week_add_windows(&(ScWeek){0}, input->text);
    if (sc_is_condition(input->text))
        sc_condition_parse(input->text, &(ScWeek){0});
    read_host_pattern(input->text);
    if (input->words[0])
        read_foreign_value(input->words[0], input->words[1] ? input->words[1] : "n1");
}

/* The second half of the parameter file also serves as the changes of earlier esubs. */
ScChangedJob hook_job(ScArena *arena, const Input *input)
{
    static const char *const environment[] = {"LSF_SERVERDIR=.", NULL};
    ScEsubParams params = sc_esub_params_read(arena, input->text);
    const char *changes = input->text + strlen(input->text) / 2;
    changes += strcspn(changes, "\n");
    return sc_esub_changes_apply((ScEsubChanges){changes, changes}, &params, environment,
                                 input->size % 4);
}

void read_hook(const Input *input)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    if (has_file("slotcalc.conf")) {
        g_autoptr(ScCluster) cluster = sc_cluster_new();
        sc_hook_settings_read(arena, ".");
        sc_read_site_rules(cluster, ".");
        return;
    }
    ScChangedJob job = hook_job(arena, input);
    sc_request_free(
        sc_esub_params_request(&job.params, job.environment, input->size % 3 > 0, NULL));
}

static gboolean visit_job(const ScJob *job, void *data, GError **error)
{
    (void)error;
    g_autoptr(ScArena) arena = sc_arena_new();
    SC_EACH (const ScPendingReason, reason, job->reasons) {
        sc_reason_limit(arena, reason);
        sc_reason_builtin(arena, reason);
    }
    ++*(gint64 *)data;
    return TRUE;
}

void read_ticket(const Input *input)
{
    (void)input;
    g_autoptr(ScLineStream) stream = sc_stream_open(sandbox_save_text(), NULL);
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    gint64 seen = 0;
    gint64 jobs = stream ? sc_read_jobs(stream, visit_job, &seen, rest, &error) : 0;
    g_assert_cmpint(jobs, ==, error ? -1 : seen);
}

static void check_damage(const char *message, void *data)
{
    (void)data;
    g_assert_cmpstr(message, >, "");
}

void read_history(const Input *input)
{
    (void)input;
    g_autoptr(ScLineStream) stream = sc_stream_open(sandbox_save_text(), NULL);
    g_autoptr(GError) error = NULL;
    gint64 seen = 0;
    gint64 jobs = stream ? sc_read_history(stream, visit_job, check_damage, &seen, &error) : 0;
    g_assert_cmpint(jobs, ==, error ? -1 : seen);
}

/* A range such as n[1-9000] takes as long as a thousand other inputs. Only "whole" tries those. */
static gboolean has_long_range(const Input *input)
{
    const gint64 most_hosts = 40;
    const char *start = NULL;
    for (const char *at = input->data; at < input->data + input->size; at++) {
        start = *at == '[' ? at : start;
        if (*at != ']' || !start)
            continue;
        g_autofree char *range = g_strndup(start, (gsize)(at + 1 - start));
        if (sc_host_pattern_count(range) > most_hosts)
            return TRUE;
        start = NULL;
    }
    return FALSE;
}

static ScCluster *cluster_of(const char *path, const char *const *environment)
{
    g_autoptr(GError) error = NULL;
    ScCluster *cluster = sc_read_cluster(WORDS("--cluster", path), environment, &error);
    g_assert_true(!cluster != !error);
    return cluster;
}

static ScCluster *cluster_of_output(const Input *input)
{
    if (has_file("slurm.conf"))
        return cluster_of("slurm.conf", NULL);
    g_autoptr(ScCluster) cluster = sc_cluster_new();
    if (input->size % 4 == 0) {
        /* As in the hook, which skips the rows of other users if it has all of lsb.users. */
        cluster->records.only_user = "ann";
        cluster->records.coverage[SC_REC_USER] = SC_COVERS_ALL;
    }
    return sc_read_output(&cluster->records, input->text, "input", SC_RANK_SAVED) &&
                   sc_cluster_finish_any(cluster, NULL)
               ? g_steal_pointer(&cluster)
               : NULL;
}

void read_output(const Input *input)
{
    if (!has_long_range(input))
        sc_cluster_free(cluster_of_output(input));
}

const char *config_path(void)
{
    return has_file("fragment") ? "fragment" : ".";
}

ScCluster *cluster_of_config(const Input *input)
{
    return cluster_of(config_path(), input->size % 2 ? WORDS("LSF_ENVDIR=.") : NULL);
}

void read_config(const Input *input)
{
    if (!has_long_range(input))
        sc_cluster_free(cluster_of_config(input));
}
