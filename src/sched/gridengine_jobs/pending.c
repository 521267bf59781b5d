#include "sched/gridengine_jobs/pending.h"

#include "result/certain.h"
#include "sched/gridengine_cluster/admit.h"
#include "sched/gridengine_cluster/refusals.h"
#include "sched/gridengine_cluster/verdict.h"
#include "sched/gridengine_jobs/reasons.h"

typedef struct {
    ScArena *arena;
    ScResult *result;
    const ScJob *job;
    const ScGrid *grid;
    gboolean has_queues;
    gboolean would_be_refused; /* by what is known of the cluster */
} Pending;

/* The job's first line of this kind, or NULL. */
static const char *line_of(const ScJob *job, ScGridReasonKind kind)
{
    SC_EACH (const ScPendingReason, reason, job->reasons) {
        if (sc_grid_reason(reason->text)->kind == kind)
            return reason->text;
    }
    return NULL;
}

static gboolean has_state(const ScJob *job, char letter)
{
    return job->state && strchr(job->state, letter);
}

/* qstat.c gives such a job "-pe *", unless the text has its qsub line or script too. */
static gboolean shows_only_slots(const ScJob *job)
{
    return job->foreign->is_summary && g_strcmp0(job->request->foreign->environment, "*") == 0;
}

static gint64 all_slots(const Pending *in)
{
    gint64 slots = 0;
    SC_EACH (const ScGridInstance, instance, in->grid->instances)
        slots = sc_add(slots, sc_grid_room(in->arena, &(ScGridAsk){.grid = in->grid}, instance,
                                           SC_GRID_OF_QUEUE)
                                  .slots);
    return slots;
}

/* qsub has accepted the job, so a refusal shows only that the cluster's listing lacks something.
 * A job of which only the slots are known may ask for anything else, such as a forced resource. */
static gboolean is_proved_stuck(const Pending *in)
{
    if (in->result->verdict != SC_NEVER || in->would_be_refused)
        return FALSE;
    return !shows_only_slots(in->job) || !in->has_queues ||
           all_slots(in) < in->job->foreign->slots.min;
}

static ScReason *not_known(const Pending *in, const char *sentence, const char *text)
{
    return sc_reason_new(in->arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                         SC_SAY(in->arena, sentence, .name = in->job->id, .text = text));
}

/* The job's state, or a line, shows that Grid Engine does not try to start it now. */
static ScReason *set_aside(const Pending *in)
{
    const char *held = line_of(in->job, SC_GRID_HELD);
    if (has_state(in->job, 'E') || line_of(in->job, SC_GRID_IN_ERROR))
        return sc_reason_new(
            in->arena, SC_NEVER, SC_CODE_START_FAILS,
            SC_SAY(in->arena,
                   "this job failed to start, and stays in the error state until the cause is "
                   "corrected and \"qmod -cj {name}\" is run; \"error reason\" in \"qstat -j "
                   "{name}\" gives the cause",
                   .name = in->job->id));
    if (held)
        return sc_reason_new(in->arena, SC_WAITS, SC_CODE_OUTSIDE_CAUSE,
                             SC_SAY(in->arena, sc_say_text, .text = sc_grid_reason(held)->meaning));
    if (has_state(in->job, 'h'))
        return sc_reason_new(in->arena, SC_WAITS, SC_CODE_HELD,
                             SC_SAY(in->arena,
                                    "this job is held, or waits for other jobs to end (\"qstat -j "
                                    "{name}\" shows which)",
                                    .name = in->job->id));
    return NULL;
}

/* Those of the `instances` that lines of this kind name. Sets `*first` to the name of one. */
static GHashTable *named_instances(const Pending *in, ScList instances, ScGridReasonKind kind,
                                   const char **first)
{
    GHashTable *set =
        sc_arena_own(in->arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    SC_EACH (const ScPendingReason, reason, in->job->reasons) {
        const char *quote = strchr(reason->text, '"');
        if (!quote || sc_grid_reason(reason->text)->kind != kind)
            continue;
        const char *name = sc_strndup(in->arena, quote + 1, strcspn(quote + 1, "\""));
        SC_EACH (ScGridInstance, instance, instances) {
            if (sc_grid_queue_matches(in->grid, instance, name) != SC_YES)
                continue;
            g_hash_table_add(set, instance);
            *first = *first ? *first : name;
        }
    }
    return set;
}

/* Reports show the first of a job's lines, so the one that decides is moved there. */
static void put_first(const Pending *in, const char *name)
{
    ScJob *job = SC_COPY(in->arena, ScJob, in->job);
    ScList explained = {0};
    job->reasons = (ScList){0};
    for (int wanted = 1; wanted >= 0; wanted--) {
        SC_EACH (const ScExplainedReason, line, in->result->pending_reasons) {
            if ((strstr(line->reason->text, name) != NULL) != wanted)
                continue;
            sc_list_add(in->arena, &explained, line);
            sc_list_add(in->arena, &job->reasons, line->reason);
        }
    }
    in->result->job = job;
    in->result->pending_reasons = explained;
}

/* For a job that could start on an idle cluster. A quota can stop a parallel job for good without
 * any line that says so, and a full queue that the job cannot use says nothing about it. */
static ScReason *find_cause_of_wait(const Pending *in)
{
    const ScForeign *request = in->job->request->foreign;
    ScGridAsk ask = sc_grid_ask(in->arena, in->grid, request->details);
    ScList usable = sc_grid_best_offer(in->arena, &ask, request->environment).instances;
    const char *closed = NULL;
    const char *full = NULL;
    ask.without = named_instances(in, usable, SC_GRID_CLOSED, &closed);
    named_instances(in, usable, SC_GRID_FULL, &full);
    if (closed && sc_grid_best_offer(in->arena, &ask, request->environment).obstacle) {
        put_first(in, closed);
        return sc_reason_new(in->arena, SC_WAITS, SC_CODE_HOSTS_CLOSED,
                             SC_SAY(in->arena,
                                    "this job cannot start while queue instances such as {name} "
                                    "are out of service; ask the cluster's administrators",
                                    .name = closed));
    }
    if (full && !line_of(in->job, SC_GRID_USED_UP))
        put_first(in, full);
    gboolean is_in_use = full || line_of(in->job, SC_GRID_USED_UP);
    if (!is_in_use && !(in->grid->has_no_quotas && line_of(in->job, SC_GRID_TOO_FEW)))
        return not_known(in,
                         "this job could start on an idle cluster, but nothing shows that it only "
                         "waits for other jobs; {text}",
                         in->grid->has_no_quotas
                             ? "\"qalter -w p\" with its number shows what stops it now"
                             : "a resource quota may stop it (\"qconf -srqs\" shows them)");
    ScReason *reason = sc_reason_new(
        in->arena, SC_WAITS, SC_CODE_ITS_TURN,
        SC_SAY(in->arena, "this job could start on an idle cluster, and other jobs use what it "
                          "needs, so it is waiting its turn"));
    if (!in->grid->has_no_quotas)
        sc_reason_doubt(in->arena, reason,
                        SC_SAY(in->arena, "no resource quota is too small for this job"));
    return reason;
}

static ScReason *reason_for(const Pending *in)
{
    const ScResult *result = in->result;
    const ScReason *own = sc_list_first(result->reasons);
    if (shows_only_slots(in->job) || !result->sized)
        return not_known(in,
                         "qstat's table does not show why this job waits, or all that it asks for "
                         "(\"qstat -j\" with its number shows both)",
                         NULL);
    if (line_of(in->job, SC_GRID_QUOTA))
        return not_known(in,
                         "a resource quota stops this job now; it waits if it is within that quota "
                         "by itself, and otherwise never starts (\"qconf -srqs\" shows the quotas)",
                         NULL);
    if (in->would_be_refused)
        return not_known(in,
                         "qsub has accepted this job, so the cluster's output is not whole or not "
                         "current: by that output, {text}",
                         sc_reason_message(in->arena, result, own));
    if (in->has_queues && own && own->effect == SC_UNCHECKED)
        return SC_COPY(in->arena, ScReason, own);
    if (!in->has_queues || result->caveats.length)
        return not_known(in, "{we} cannot tell whether this job can ever start {text}",
                         in->has_queues ? "without what is listed as not checked"
                                        : "without the cluster's queues; add the output of qhost, "
                                          "\"qconf -sc\", and qconf's -sq, -sp and -se");
    if (line_of(in->job, SC_GRID_UNKNOWN_REASON))
        return not_known(in, "{we:does|do} not know the reason {text:quoted}",
                         line_of(in->job, SC_GRID_UNKNOWN_REASON));
    return find_cause_of_wait(in);
}

/* slotcalc's own reason says more, if it has found one. */
static void explain_refusal(ScResult *result)
{
    const ScPendingReason *message = sc_list_first(result->job->reasons);
    result->confirmed = TRUE;
    result->not_checked = result->caveats = (ScList){0};
    if (result->verdict == SC_REJECTED)
        return;
    result->pending_reasons = result->assumptions = (ScList){0};
    sc_result_lead_with(result,
                        sc_reason_new(result->arena, SC_REJECTED, SC_CODE_REFUSED,
                                      SC_SAY(result->arena, "qsub has refused this job: {text}",
                                             .text = message->text)));
}

void sc_grid_explain_pending(ScResult *result, const ScCluster *cluster)
{
    if (result->job->foreign->refused) {
        explain_refusal(result);
        return;
    }
    const ScGrid *grid = sc_grid_of(result->arena, cluster);
    const Pending in = {result->arena,
                        result,
                        result->job,
                        grid,
                        sc_grid_has_queues(grid, cluster),
                        sc_grid_refusal(result->arena, grid, result->job->request->foreign) !=
                            NULL};
    ScReason *reason = set_aside(&in);
    if (is_proved_stuck(&in) && !(reason && reason->effect == SC_NEVER)) {
        /* For a range, the table shows the count that the environment's urgency_slots gives. */
        if (shows_only_slots(in.job))
            sc_result_doubt_all(
                result,
                SC_SAY(in.arena, "the slots that qstat shows are the fewest that the job accepts"));
        return;
    }
    if (reason)
        result->not_checked = result->caveats = (ScList){0};
    else
        reason = reason_for(&in);
    if (reason->code == SC_CODE_ITS_TURN)
        sc_grounds_unite(in.arena, &reason->grounds, &result->grounds);
    if (shows_only_slots(in.job) || !in.has_queues)
        result->not_checked = (ScList){0};
    result->reasons = result->assumptions = result->caveats = (ScList){0};
    sc_result_lead_with(result, reason);
    sc_result_list_assumptions(result);
}
