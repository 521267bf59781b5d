/* slotcalc why: explains jobs that have been submitted. The input is read twice: first to count the
 * jobs and find their users, then to explain each job. */
#include "cli/commands.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/why_input.h"
#include "cli/why_reply.h"
#include "load/context.h"
#include "report/job.h"
#include "sched/schedulers.h"
#include "sched/verdict/scheduler_rules.h"
#include "why/alike.h"
#include "why/arrays.h"
#include "why/explain.h"
#include "why/latest_results.h"

#include <stdio.h>
#include <unistd.h>

enum { MOST_REPORTS = 3, MOST_REFUSALS = 10, PROGRESS_STEP = 1000 };

/* What is known of one user of the jobs. */
typedef struct {
    ScList running_jobs; /* ScRunningJob */
    ScUser user;
    gboolean looked_up;
} Owner;

/* What the table shows of a job, apart from its id and its user. */
typedef struct {
    const char *cells, *cause;
    ScVerdict verdict;
} Row;

typedef struct {
    ScOptions *options;
    ScArena *arena;
    GHashTable *owners;                 /* name to Owner */
    GHashTable *group_names;            /* for sc_read_next_user */
    const ScCluster *other_clusters[2]; /* for jobs of Slurm, and of Grid Engine */
    ScArrayGroups *arrays;
    ScAlikeJobs *rows; /* keeps Row */
    ScLatestResults *results;
    const char *some_user;
    const char *footnote;  /* follows the rows of the table, or NULL */
    const char *slot_noun; /* of the scheduler of the last job that is not LSF's */
    gint64 joined;         /* elements of arrays that are reported together with an earlier one */
    gint64 total, foreign, refusals, done, audited, unaudited, findings;
    gboolean as_table, wants_progress;
    FILE *later_rows; /* the rows of jobs that can start, which are printed last */
    GHashTable *by_cause, *by_user;
    ScReplies replies;
    GString *out;
    int status;
} Why;

static Owner *owner_named(Why *why, const char *name)
{
    Owner *owner = g_hash_table_lookup(why->owners, name);
    if (!owner) {
        owner = SC_NEW(why->arena, Owner);
        why->some_user = owner->user.name = sc_strdup(why->arena, name);
        g_hash_table_insert(why->owners, (char *)owner->user.name, owner);
    }
    return owner;
}

static gboolean note_job(const ScJob *job, void *data, GError **error)
{
    Why *why = data;
    why->refusals += job->refusal || (job->foreign && job->foreign->refused);
    why->foreign += job->foreign != NULL;
    if (job->foreign)
        why->slot_noun = job->request->foreign->scheduler->nouns.slot;
    if (job->user)
        sc_running_jobs_add(why->arena, &owner_named(why, job->user)->running_jobs, job);
    return why->options->audit || sc_array_groups_note(why->arrays, job, error);
}

/* If a job does not name its user, the user is unknown. The caller may be the helpdesk, and not the
 * job's owner. */
static const Owner *owner_of(Why *why, const ScJob *job)
{
    static const Owner nobody = {0};
    const char *name = job->user ? job->user : why->options->user;
    if (!name)
        return &nobody;
    Owner *owner = owner_named(why, name);
    if (!owner->looked_up)
        owner->user = sc_read_next_user(why->arena, name, why->options->cluster, why->group_names);
    owner->looked_up = TRUE;
    return owner;
}

static void count(Why *why, GHashTable *counts, const char *key)
{
    gint64 *total = g_hash_table_lookup(counts, key);
    if (!total) {
        total = SC_NEW(why->arena, gint64);
        g_hash_table_insert(counts, sc_strdup(why->arena, key), total);
    }
    ++*total;
}

/* A row without cells is in `why->out` already. */
static gboolean add_row(Why *why, const ScJob *job, const Row *row, GError **error)
{
    if (row->cells)
        sc_report_job_row(g_string_truncate(why->out, 0), job, row->cells);
    why->status = MAX(why->status, sc_verdict_exit_status(row->verdict));
    count(why, why->by_cause, row->cause);
    if (sc_verdict_blocks(row->verdict)) {
        count(why, why->by_user, job->user ? job->user : "(not shown)");
        return sc_output_write(why->out->str, error);
    }
    return fputs(why->out->str, why->later_rows) != EOF ||
           sc_fail(error, SC_FAILURE_INPUT, "could not write to a temporary file");
}

/* Whether the job's row depends on nothing but its state and what makes jobs alike. */
static gboolean can_share_row(const ScJob *job)
{
    return job->id && !job->foreign && !job->refusal && !job->ending.ended;
}

static gboolean add_result_row(Why *why, const ScJob *job, ScResult *result, GError **error)
{
    Row row = {.cause = sc_job_cause(result->arena, result), .verdict = result->verdict};
    if (why->foreign == why->total)
        sc_report_foreign_row(why->out, result);
    else
        row.cells = sc_job_cells(result->arena, result);
    if (!why->footnote && job->foreign && result->verdict == SC_UNCHECKED)
        why->footnote = sc_printf(
            why->arena, "\nFor a job that is unchecked, give slotcalc why the output of\n\"%s\".\n",
            result->job->request->foreign->scheduler->job_command);
    if (can_share_row(job)) {
        ScArena *kept = sc_alike_jobs_arena(why->rows);
        sc_alike_jobs_keep(why->rows, SC_MAKE(kept, Row, sc_strdup(kept, row.cells),
                                              sc_strdup(kept, row.cause), row.verdict));
    }
    return add_row(why, result->job, &row, error);
}

static void show_progress(const Why *why)
{
    if (why->total < PROGRESS_STEP || !why->wants_progress)
        return;
    if (why->done == why->total)
        (void)fputs("\033[K", stderr);
    else if (why->done % PROGRESS_STEP == 0)
        (void)fprintf(stderr, SC_COUNT " of " SC_COUNT " jobs\r", why->done, why->total);
}

/* A job that gets no report of its own has these warnings printed on stderr. */
static void warn_of_unread(const ScJob *job)
{
    SC_EACH (const ScDiag, diag, job->request->diags.list) {
        if (diag->code != SC_CODE_UNREAD_INPUT)
            continue;
        g_autoptr(GError) warning = NULL;
        sc_fail(&warning, SC_FAILURE_INPUT, "job %s: %s", job->id ? job->id : "-", diag->message);
        (void)sc_output_error(warning);
    }
}

static const ScCluster *cluster_of(Why *why, const ScScheduler *scheduler, GError **error)
{
    const ScCluster *loaded = why->options->cluster;
    if (loaded->other_scheduler == scheduler->name)
        return loaded;
    const ScCluster **own = &why->other_clusters[scheduler == &sc_grid_engine];
    ScCluster *made = *own ? NULL : sc_cluster_of_scheduler(loaded, scheduler, error);
    if (made)
        *own = sc_arena_own(why->arena, made, (GDestroyNotify)sc_cluster_free);
    return *own;
}

static ScResult *explain(const ScJob *job, void *data, GError **error)
{
    Why *why = data;
    const Owner *owner = owner_of(why, job);
    const ScCluster *cluster = why->options->cluster;
    ScContext context = {.user = owner->user, .time = why->options->context.time};
    /* The table shows no fixes, but the verdict on a refused job depends on whether it has any. */
    context.without_fixes = (why->as_table || why->options->context.without_fixes) && !job->refusal;
    if (!job->foreign && !sc_cluster_suits_lsf(cluster, "this job", error))
        return NULL;
    if (!job->foreign)
        return why->options->audit ? sc_audit(job, cluster, &context, error)
                                   : sc_explain(job, cluster, &context, owner->running_jobs, error);
    /* A job that another scheduler has accepted is not on the LSF cluster that may be loaded. */
    if (job->id || job->reasons.length || job->foreign->started)
        cluster = cluster_of(why, job->request->foreign->scheduler, error);
    return cluster ? sc_explain_foreign(job, cluster, &context, error) : NULL;
}

static gboolean explain_job(Why *why, const ScJob *job, GError **error)
{
    const ScOptions *options = why->options;
    if (options->audit || why->as_table)
        warn_of_unread(job);
    if (options->audit && !sc_job_holds_slots(job))
        return TRUE;
    if (options->audit && !(job->tasks_known && job->resreq_known)) {
        why->unaudited++;
        return TRUE;
    }
    g_autoptr(GError) problem = NULL;
    /* The size of a job that has started depends on the GPUs of its hosts. */
    gboolean may_share =
        !why->as_table && !job->ending.ended && (options->audit || !sc_job_has_started(job));
    ScResult *result = sc_latest_results_get(why->results, job, may_share, &problem);
    if (!result) {
        g_prefix_error(&problem, "job %s: ", job->id ? job->id : "");
        why->status = sc_output_error(problem);
        return TRUE;
    }
    why->audited++;
    if (options->audit && !sc_verdict_blocks(result->verdict) &&
        !sc_reasons_have(result->reasons, SC_CODE_AUDIT_SLOTS))
        return TRUE;
    why->status = MAX(why->status, MAX(sc_verdict_exit_status(result->verdict), options->audit));
    if (options->reply) {
        sc_replies_add(&why->replies, result);
        return TRUE;
    }
    gboolean needs_gap = why->findings++ && sc_options_want_report(options) && !why->as_table;
    g_string_assign(why->out, needs_gap ? "\n" : "");
    if (why->as_table)
        return add_result_row(why, job, result, error);
    return sc_output_format(why->out, options, result, error) &&
           sc_output_write(why->out->str, error);
}

/* People get one answer for the elements of an array that are alike. Programs get one for each. */
static gboolean visit_job(const ScJob *listed, void *data, GError **error)
{
    Why *why = data;
    why->done++;
    show_progress(why);
    ScJob job = *listed;
    job.elements = sc_array_groups_next(why->arrays, listed);
    if (job.elements && sc_options_want_report(why->options)) {
        if (job.elements->position > 1)
            return TRUE;
        job.id = job.elements->id;
    }
    const Row *row = why->as_table && can_share_row(&job)
                         ? sc_alike_jobs_find(why->rows, &job, job.state)
                         : NULL;
    if (!row)
        return explain_job(why, &job, error);
    warn_of_unread(&job);
    return add_row(why, &job, row, error);
}

static gboolean finish_table(Why *why, GError **error)
{
    char line[BUFSIZ];
    if (fseek(why->later_rows, 0, SEEK_SET) != 0)
        return sc_fail(error, SC_FAILURE_INPUT, "could not write to a temporary file");
    while (fgets(line, sizeof line, why->later_rows)) {
        if (!sc_output_write(line, error))
            return FALSE;
    }
    g_string_assign(why->out, why->footnote ? why->footnote : "");
    sc_report_counts(why->out, "By cause:", why->by_cause);
    sc_report_counts(why->out, "Jobs that can never start, by user:", why->by_user);
    return sc_output_write(why->out->str, error);
}

static gboolean finish_audit(Why *why, GError **error)
{
    if (!why->audited && !why->unaudited)
        return sc_fail(error, SC_FAILURE_INPUT,
                       "there is no running job to audit; \"bjobs -u all -r -l\" prints them");
    g_string_printf(why->out, "%sslotcalc agrees with LSF on " SC_COUNT " of %s\n",
                    why->findings ? "\n" : "", why->audited - why->findings,
                    sc_count_of(why->arena, why->audited, "running job"));
    if (why->audited && sc_options_want_report(why->options) &&
        !sc_output_write(why->out->str, error))
        return FALSE;
    return !why->unaudited || sc_fail(error, SC_FAILURE_INPUT,
                                      "%s could not be audited, since the text does not show the "
                                      "whole request; \"bjobs -u all -r -l\" does",
                                      sc_count_of(why->arena, why->unaudited, "running job"));
}

static gboolean explain_all(Why *why, const ScWhyInput *input, gboolean listed, GError **error)
{
    const ScOptions *options = why->options;
    why->replies.with_owners = g_hash_table_size(why->owners) > 1;
    why->as_table =
        !options->reply && sc_options_want_report(options) && !options->audit &&
        (listed || why->total - why->joined - MIN(why->refusals, MOST_REFUSALS) > MOST_REPORTS);
    if (!why->as_table)
        return sc_why_input_read(input, visit_job, why, NULL, error) >= 0 &&
               (!options->audit || finish_audit(why, error));
    why->later_rows = tmpfile();
    if (!why->later_rows)
        return sc_fail(error, SC_FAILURE_INPUT, "could not make a temporary file");
    const char *heading = why->foreign == why->total
                              ? sc_foreign_table_heading(why->arena, why->slot_noun)
                              : sc_job_table_heading;
    gboolean done = sc_output_write(heading, error) &&
                    sc_why_input_read(input, visit_job, why, NULL, error) >= 0 &&
                    finish_table(why, error);
    (void)fclose(why->later_rows);
    return done;
}

/* `text` is what the input holds instead. */
static gboolean answer_without_jobs(const Why *why, const ScWhyInput *input, gboolean listed,
                                    const char *text, GError **error)
{
    if (input->lacks_jobs)
        return TRUE; /* bjobs's own message has been printed */
    g_autofree char *missing = sc_job_not_found(text);
    if (missing)
        return sc_fail(error, SC_FAILURE_INPUT, "%s", missing);
    const char *answer = listed        ? sc_no_job_is_pending
                         : input->live ? NULL
                                       : sc_no_job_answer(text);
    if (answer && !why->options->audit)
        return !sc_options_want_report(why->options) || sc_output_write(answer, error);
    const ScScheduler *other = input->live ? NULL : sc_scheduler_mentioned(text);
    return sc_fail(error, SC_FAILURE_INPUT, "there is no job in %s; ask for the output of \"%s\"",
                   input->live ? "what bjobs printed" : input->name,
                   other ? other->job_command : "bjobs -l JOBID");
}

static gboolean run(Why *why, GError **error)
{
    ScOptions *options = why->options;
    char **words = (char **)options->arguments->pdata;
    const char *user = !options->user && options->audit ? "all" : options->user;
    const char *const *listing =
        sc_why_listing(why->arena, &words, options->audit ? "-r" : "-p", user, error);
    if (!listing)
        return FALSE;
    ScWhyInput input = {.arena = why->arena};
    g_autoptr(GString) rest = g_string_new(NULL);
    if (!sc_why_input_open(&input, words, listing, error) ||
        (why->total = sc_why_input_read(&input, note_job, why, rest, error)) < 0 ||
        (why->joined = sc_array_groups_rewind(why->arrays, error)) < 0)
        return FALSE;
    why->status = input.lacks_jobs ? SC_EXIT_TROUBLE : 0;
    if (!why->total)
        return answer_without_jobs(why, &input, !*words, rest->str, error);
    /* An audit shows what the hook would say, and the hook reads only files. So an audit asks LSF
     * about the cluster only with --live. */
    options->live |= input.live && !options->audit;
    const char *named = options->user;
    options->user = !named && g_hash_table_size(why->owners) == 1 ? why->some_user : named;
    gboolean loaded = sc_options_load(options, rest->str, input.name, error);
    options->user = named;
    return loaded && explain_all(why, &input, !*words, error);
}

int sc_command_why(ScOptions *options, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_cause = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_user = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(ScArrayGroups) arrays = sc_array_groups_new();
    Why why = {.options = options,
               .arrays = arrays,
               .rows = sc_alike_jobs_new(arena, SC_MANY_FINDINGS),
               .arena = arena,
               .wants_progress = isatty(STDERR_FILENO),
               .owners = owners,
               .group_names = sc_text_table(arena),
               .by_cause = by_cause,
               .by_user = by_user,
               .replies = {.arena = arena},
               .out = out};
    why.results = sc_latest_results_new(arena, explain, &why);
    gboolean done =
        run(&why, error) && (!options->reply || sc_replies_print(&why.replies, options, error));
    return done ? why.status : SC_EXIT_TROUBLE;
}
