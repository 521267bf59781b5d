/* Evaluates the plainest jobs of each queue: those of no particular project, with no options but
 * -q and -n. */
#include "site/config/checks.h"

#include "base/text.h"
#include "eval/certainty/certainty.h"
#include "eval/choose_queue.h"
#include "eval/largest.h"
#include "eval/settings.h"
#include "eval/size/memory.h"
#include "eval/submit/default_limits.h"
#include "load/submission.h"
#include "result/certain.h"
#include "result/wording.h"

#include <math.h>

/* The largest job that is tried in a queue without TASKLIMIT. */
enum { MOST_TASKS = 1 << 24 };

/* The job's own -n is left out. */
static const ScRange default_size = {0, 0};

/* The evaluation lives as long as `scratch`. NULL if the job is past one of slotcalc's limits. */
static ScEvaluation *evaluate(const ScConfigCheck *check, ScArena *scratch,
                              const ScQueueConfig *config, ScRange tasks, const char *user,
                              ScList excused_rules)
{
    const char *sizes = tasks.min == tasks.max
                            ? sc_printf(scratch, SC_COUNT, tasks.min)
                            : sc_printf(scratch, SC_COUNT "," SC_COUNT, tasks.min, tasks.max);
    const char *const words[] = {g_str_equal(config->kind, "queue") ? "-q" : "-app", config->name,
                                 tasks.min ? "-n" : NULL, sizes, NULL};
    if (sc_work_is_spent(check->work))
        return NULL;
    ScRequest *request = sc_read_arguments(words, &(ScSubmission){.named_bsub = TRUE}, NULL);
    if (!request)
        return NULL;
    sc_arena_own(scratch, request, (GDestroyNotify)sc_request_free);
    ScInput input = {.request = request,
                     .cluster = check->cluster,
                     .context =
                         SC_MAKE(scratch, ScContext, .user = {user, .groups_known = user != NULL},
                                 .time = check->time, .work = check->work),
                     .excused_rules = excused_rules,
                     .verdict_only = TRUE,
                     .may_wait = TRUE};
    ScEvaluation *eval =
        sc_arena_own(scratch, sc_choose_queue(&input), (GDestroyNotify)sc_evaluation_free);
    return eval->unfinished ? NULL : eval;
}

/* Whether the reason is a limit that a job of another project or application would escape. */
static gboolean is_for_some_jobs(const ScReason *reason)
{
    const ScCap *cap = reason->statement->cap;
    for (ScConsumerKind kind = SC_BY_PROJECT; cap && kind < SC_CONSUMERS; kind++) {
        ScList names = cap->limit->consumers[kind].names;
        if (names.length && !sc_list_is_all(names))
            return TRUE;
    }
    return FALSE;
}

/* bsub also refuses a job for its lack of an option, such as -I, which says nothing of its size. */
static gboolean stops_this_size(const ScReason *reason)
{
    return reason->effect == SC_NEVER ||
           (reason->effect == SC_REJECTED &&
            (reason->statement->cap || reason->code == SC_CODE_PENDING_LIMIT ||
             reason->code == SC_CODE_SITE_RULE));
}

/* Why a job of this size cannot start, or NULL. A reason to refuse it comes first. */
static const ScReason *obstacle(const ScEvaluation *eval)
{
    if (!eval)
        return NULL;
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        if (stops_this_size(reason) && !is_for_some_jobs(reason))
            return reason;
    }
    return NULL;
}

static ScVerdict effect_of(const ScReason *reason)
{
    return reason ? reason->effect : SC_FITS;
}

/* The user who fares best with a job of this size. NULL if some user fares no worse than
 * `of_nobody`, or if none may use the queue. */
static const char *best_user(const ScConfigCheck *check, const ScQueueConfig *queue, ScRange tasks,
                             ScVerdict of_nobody)
{
    const char *best = NULL;
    ScVerdict least = SC_REJECTED;
    double most = 0;
    SC_EACH (const char, user, check->users) {
        g_autoptr(ScArena) scratch = sc_arena_new();
        ScEvaluation *eval = evaluate(check, scratch, queue, tasks, user, (ScList){0});
        if (eval && sc_reasons_have(eval->result->reasons, SC_CODE_QUEUE_USERS))
            continue;
        const ScReason *reason = obstacle(eval);
        if (!reason || reason->effect <= of_nobody)
            return NULL;
        if (!best || reason->effect < least ||
            (reason->effect == least && reason->figures.have > most)) {
            best = user;
            least = reason->effect;
            most = reason->figures.have;
        }
    }
    return best;
}

/* A job of no particular user escapes the limits of lsb.users, among others. This gives the job of
 * the user who fares best in the queue, if even that user fares worse; otherwise `of_nobody`. */
static ScEvaluation *try_each_user(const ScConfigCheck *check, ScArena *scratch,
                                   const ScQueueConfig *queue, ScRange tasks,
                                   ScEvaluation *of_nobody)
{
    if (!check->users.length)
        return of_nobody;
    ScBestUser *known = check->best_user;
    if (!known->name || !sc_range_equal(known->tasks, tasks)) {
        const char *name = best_user(check, queue, tasks, effect_of(obstacle(of_nobody)));
        if (!name)
            return of_nobody;
        *known = (ScBestUser){tasks, name};
    }
    return evaluate(check, scratch, queue, tasks, known->name, (ScList){0});
}

/* A site rule that even the plainest job breaks, such as one that demands a project, is left out.
 */
static ScEvaluation *try_job(const ScConfigCheck *check, ScArena *scratch,
                             const ScQueueConfig *config, ScRange tasks)
{
    ScList excused = {0};
    const ScEvaluation *plainest =
        check->cluster->site.rules.length
            ? evaluate(check, scratch, config, default_size, NULL, excused)
            : NULL;
    ScList reasons = plainest ? plainest->result->reasons : (ScList){0};
    SC_EACH (const ScReason, reason, reasons) {
        if (reason->code == SC_CODE_SITE_RULE)
            sc_list_add(scratch, &excused, reason->limit);
    }
    return try_each_user(check, scratch, config, tasks,
                         evaluate(check, scratch, config, tasks, NULL, excused));
}

/* SC_NEVER or SC_REJECTED if that holds for every size among `tasks`; otherwise SC_FITS. */
static ScVerdict verdict_of(const ScConfigCheck *check, const ScQueueConfig *queue, ScRange tasks)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    return effect_of(obstacle(try_job(check, scratch, queue, tasks)));
}

typedef struct {
    const ScConfigCheck *check;
    const ScQueueConfig *queue;
    gint64 most;
    ScVerdict verdict;
} SizeSearch;

/* Whether some size from `least` on has a better verdict than the one that is searched for. */
static gboolean some_fares_better(const void *data, gint64 least, double *share)
{
    const SizeSearch *search = data;
    g_autoptr(ScArena) scratch = sc_arena_new();
    const ScEvaluation *eval =
        try_job(search->check, scratch, search->queue, (ScRange){least, search->most});
    const ScReason *reason = obstacle(eval);
    if (!reason || reason->effect < search->verdict)
        return TRUE;
    /* Only a reason to refuse the job tells from which size on it is refused. */
    if (search->verdict == SC_NEVER)
        *share = sc_share_allowed(eval->result);
    else if (reason->figures.need > 0)
        *share = reason->figures.have / reason->figures.need;
    return FALSE;
}

/* The least of `sizes` from which all have this verdict or a worse one; or one past the last. */
static gint64 first_size_with(const ScConfigCheck *check, const ScQueueConfig *queue, ScRange sizes,
                              ScVerdict verdict)
{
    ScRange values = {sizes.min - 1, sizes.max};
    SizeSearch search = {check, queue, sizes.max, verdict};
    gint64 first = sizes.max;
    /* A size fails only after every user has been tried, so begin where it fails for one user. */
    if (check->users.length > 1) {
        ScConfigCheck of_one = *check;
        g_autoptr(ScArena) scratch = sc_arena_new();
        of_one.users = sc_list_of(scratch, sc_list_first(check->users));
        of_one.best_user = &(ScBestUser){0};
        first = 1 + sc_largest_that_passes(some_fares_better,
                                           &(SizeSearch){&of_one, queue, sizes.max, verdict},
                                           values, first);
    }
    return 1 + sc_largest_that_passes(some_fares_better, &search, values, first);
}

/* The line to change. If a job of one task cannot start, TASKLIMIT is not the cause. */
static const char *place_of(const ScQueueConfig *queue, ScRange tasks, const ScReason *reason)
{
    const char *location = queue->sizes.length ? queue->sizes_location : queue->tasks_location;
    if (reason->code == SC_CODE_NO_HOST || tasks.min == 1)
        location = reason->statement->cap ? NULL
                   : queue->resreq        ? queue->resreq_location
                                          : queue->hosts_location;
    return location ? location : queue->location;
}

/* Adds a finding that begins with `claim`, and gives the reason why a job of `tasks` cannot start.
 * If it can start, or the same was claimed for another time of the week, nothing is added. */
static ScFinding *report(const ScConfigCheck *check, const ScQueueConfig *queue, ScRange tasks,
                         ScSeverity severity, ScCode code, const char *claim)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScEvaluation *eval = try_job(check, scratch, queue, tasks);
    const ScReason *reason = obstacle(eval);
    if (!reason || sc_work_is_spent(check->work))
        return SC_NEW(check->arena, ScFinding);
    const char *location = place_of(queue, tasks, reason);
    if (!g_hash_table_add(check->findings->seen, sc_printf(check->arena, "%s %s", location, claim)))
        return SC_NEW(check->arena, ScFinding);
    sc_find_doubts(eval);
    gboolean hosts_may_join = reason->grounds.needs_host_list && check->state->dynamic_hosts;
    ScFinding *finding = sc_finding_add(
        check->findings, hosts_may_join ? SC_NOTE : severity, code, location, "%s: %s%s", claim,
        sc_reason_message(scratch, eval->result, reason),
        reason->limit_location ? sc_printf(scratch, " (%s)", reason->limit_location) : "");
    if (eval->input.context->user.name && g_hash_table_size(check->state->known_users))
        sc_list_add(check->arena, &finding->assumptions,
                    "the names in lsb.users are not those of UNIX groups");
    sc_result_list_assumptions(eval->result);
    ScList assumptions = sc_wording_list(scratch, &sc_lsf_vocabulary, eval->result->assumptions);
    SC_EACH (const char, assumption, assumptions)
        sc_list_add(check->arena, &finding->assumptions, sc_strdup(check->arena, assumption));
    return finding;
}

/* The keyword that sets the queue's sizes. Older versions of LSF know only PROCLIMIT. */
static const char *size_keyword(const ScConfigCheck *check, const ScQueueConfig *queue)
{
    if (queue->sizes.length)
        return "JOB_SIZE_LIST";
    if (!queue->tasks_location)
        return "TASKLIMIT";
    sc_work_add(check->work, check->state->queues.length, 40);
    SC_EACH (const ScRecord, record, check->cluster->records.by_kind[SC_REC_QUEUE]) {
        const ScField *field = sc_record_field(record, "PROCLIMIT", check->minute);
        if (field && g_strcmp0(queue->tasks_location,
                               sc_file_line_text(check->arena, field->file, field->line)) == 0)
            return "PROCLIMIT";
    }
    return "TASKLIMIT";
}

static void report_unusable(const ScConfigCheck *check, const ScQueueConfig *queue, ScRange tasks)
{
    ScFinding *finding =
        report(check, queue, tasks, SC_WARNING, SC_CODE_UNUSABLE_QUEUE,
               sc_printf(check->arena, "queue %s cannot start even its smallest job", queue->name));
    if (tasks.min <= 1)
        return;
    g_autoptr(ScArena) scratch = sc_arena_new();
    const ScReason *reason = obstacle(try_job(check, scratch, queue, tasks));
    if (reason && reason->statement->cap && reason->figures.have >= 1)
        finding->hint = sc_printf(check->arena, "raise that limit, or let %s allow smaller jobs",
                                  size_keyword(check, queue));
}

/* A job may replace the span or the affinity of the queue, and so may start after all. */
static ScFinding *report_sizes(const ScConfigCheck *check, const ScQueueConfig *queue,
                               ScRange tasks, const char *sizes)
{
    return report(check, queue, tasks, SC_NOTE, SC_CODE_UNUSABLE_SIZES,
                  sc_printf(check->arena, "queue %s accepts jobs of %s, which can never start%s",
                            queue->name, sizes, queue->resreq ? " with its RES_REQ" : ""));
}

static ScFinding *report_default(const ScConfigCheck *check, const ScQueueConfig *queue)
{
    return report(check, queue, default_size, SC_WARNING, SC_CODE_UNUSABLE_SIZES,
                  sc_printf(check->arena, "queue %s cannot start a job without -n", queue->name));
}

static void correct(ScFinding *finding, const char *keyword, const char *value)
{
    finding->keyword = keyword;
    finding->fix = value;
}

static void check_size_list(const ScConfigCheck *check, const ScQueueConfig *queue)
{
    ScArena *arena = check->arena;
    ScList by_verdict[SC_REJECTED + 1] = {0};
    gint64 least = SC_OPEN;
    gint64 least_stuck = SC_OPEN;
    SC_EACH (const gint64, size, queue->sizes) {
        ScVerdict verdict = verdict_of(check, queue, sc_exactly(*size));
        sc_list_add(arena, &by_verdict[verdict], sc_printf(arena, SC_COUNT, *size));
        least = MIN(least, *size);
        least_stuck = verdict == SC_NEVER ? MIN(least_stuck, *size) : least_stuck;
    }
    if (!by_verdict[SC_FITS].length) {
        report_unusable(check, queue, sc_exactly(least));
        return;
    }
    const char *fix = sc_list_join(arena, by_verdict[SC_FITS], " ");
    correct(report_default(check, queue), "JOB_SIZE_LIST", fix);
    if (!by_verdict[SC_NEVER].length)
        return;
    const char *sizes = sc_text_either(arena, (const char *const *)by_verdict[SC_NEVER].items);
    correct(
        report_sizes(check, queue, sc_exactly(least_stuck), sc_printf(arena, "%s tasks", sizes)),
        "JOB_SIZE_LIST", fix);
}

static const char *task_limit_text(ScArena *arena, const ScQueueConfig *queue, gint64 most)
{
    gint64 least = queue->tasks_location ? queue->tasks.min : 1;
    gint64 usual = queue->tasks_location ? MIN(queue->default_tasks, most) : 1;
    if (usual == 1)
        return sc_printf(arena, SC_COUNT, most);
    return sc_printf(arena, SC_COUNT " " SC_COUNT " " SC_COUNT, least, usual, most);
}

static void check_size_range(const ScConfigCheck *check, const ScQueueConfig *queue)
{
    ScRange allowed = queue->tasks_location ? queue->tasks : (ScRange){1, MOST_TASKS};
    gint64 stuck = first_size_with(check, queue, allowed, SC_NEVER);
    if (stuck == allowed.min) {
        report_unusable(check, queue, allowed);
        return;
    }
    if (stuck > allowed.max)
        return;
    const char *fix = task_limit_text(check->arena, queue, stuck - 1);
    if (queue->tasks_location && queue->default_tasks >= stuck)
        correct(report_default(check, queue), size_keyword(check, queue), fix);
    gint64 refused = first_size_with(check, queue, (ScRange){stuck, allowed.max}, SC_REJECTED);
    ScRange tasks = {stuck, refused - 1};
    ScRange shown = {stuck, queue->tasks_location || refused <= allowed.max ? tasks.max : SC_OPEN};
    if (!sc_range_is_empty(tasks))
        correct(report_sizes(check, queue, tasks, sc_range_of(check->arena, shown, "task")),
                size_keyword(check, queue), fix);
}

/* The jobs of a queue that forwards may run in another cluster. A compound RES_REQ sets the size
 * by itself. */
void sc_check_queue_sizes(const ScConfigCheck *of_cluster, const ScQueueConfig *queue)
{
    if (queue->forwards || queue->borrows || sc_work_is_spent(of_cluster->work))
        return;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScConfigCheck *check = SC_COPY(scratch, ScConfigCheck, of_cluster);
    check->users = sc_users_to_try(check, scratch, queue);
    check->best_user = SC_NEW(scratch, ScBestUser);
    if (queue->sizes.length)
        check_size_list(check, queue);
    else if (!queue->resreq || sc_resreq_simple(queue->resreq))
        check_size_range(check, queue);
    else if (verdict_of(check, queue, default_size) != SC_FITS)
        report_unusable(check, queue, default_size);
}

static void report_memory(const ScConfigCheck *check, ScEvaluation *eval,
                          const ScDefaultLimit *limit, const ScQuantity *reserved, ScFigures mb)
{
    ScArena *arena = check->arena;
    const ScQueueConfig *config = limit->config;
    ScFinding *finding = sc_finding_add(
        check->findings, SC_WARNING, SC_CODE_DEFAULT_MEMORY_LIMIT, limit->location,
        "%s %s limits a job without -M to %s of memory, but RES_REQ (%s) reserves %s for it",
        config->kind, config->name, sc_memory_text(arena, mb.have),
        sc_source_file_line(arena, reserved->location.source), sc_memory_text(arena, mb.need));
    finding->hint = "raise MEMLIMIT, or reserve less";
    double unit = sc_memory_limit_mb(eval, (ScAmount){1, SC_BARE});
    double enough = ceil(limit->amount * mb.need / mb.have / unit);
    double most =
        config->memory_location ? sc_memory_limit_mb(eval, config->memory_limit) / unit : 0;
    if (!sc_bare_unit_is_known(eval))
        return;
    finding->keyword = "MEMLIMIT";
    finding->fix = most > enough ? sc_printf(arena, "%s %s", sc_number_text(arena, enough),
                                             sc_number_text(arena, most))
                                 : sc_number_text(arena, enough);
}

/* Without lsf.conf, a number with no unit may mean KB, MB or GB. */
static gboolean units_are_known(const ScEvaluation *eval, const ScDefaultLimit *limit,
                                const ScQuantity *reserved)
{
    ScAmount written =
        limit->is_maximum ? limit->config->memory_limit : limit->config->default_memory_limit;
    return sc_bare_unit_is_known(eval) || eval->state->settings.seen[SC_LSF_CONF] ||
           (written.unit != SC_BARE && reserved->amount.unit != SC_BARE);
}

static gboolean limits_memory(const ScQueueConfig *config)
{
    return config->memory_location || config->default_memory_location;
}

/* A job of a queue may get an application by default, and a job of an application has a queue. */
static gboolean may_limit_memory(const ScConfigCheck *check, const ScQueueConfig *config)
{
    const ScClusterState *state = check->state;
    ScList others = g_str_equal(config->kind, "queue") ? state->applications : state->queues;
    sc_work_add(check->work, others.length, 5);
    SC_EACH (const ScQueueConfig, other, others) {
        if (limits_memory(other))
            return TRUE;
    }
    return limits_memory(config);
}

void sc_check_default_memory(const ScConfigCheck *check, const ScQueueConfig *config)
{
    if (sc_work_is_spent(check->work) || !may_limit_memory(check, config))
        return;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScEvaluation *eval = try_job(check, scratch, config, default_size);
    const ScPlan *plan = eval ? sc_list_first(eval->result->plans) : NULL;
    if (!plan)
        return;
    ScDefaultLimit limit = sc_default_memory_limit(eval, eval->queue, eval->application);
    SC_EACH (const ScTermPlan, term, plan->terms) {
        const ScChoice *choice = sc_list_first(term->simple->rusage);
        if (!limit.config || !choice)
            continue;
        ScReservation reservation = sc_reservation_of(eval, choice, "mem");
        const ScQuantity *reserved = reservation.written;
        ScFigures mb;
        if (reserved && reserved->location.source && reserved->location.source->file &&
            units_are_known(eval, &limit, reserved) &&
            sc_limit_is_below(eval, term, reservation, limit.amount, &mb))
            report_memory(check, eval, &limit, reserved, mb);
    }
}
