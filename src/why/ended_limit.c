#include "why/ended_limit.h"

#include "base/error.h"
#include "eval/size/memory.h"
#include "eval/submit/default_limits.h"

#include <math.h>

/* What the text and the cluster say of one limit. Each amount is 0 if there is none. */
typedef struct {
    const char *option;
    ScJobLimit shown;       /* by bjobs, bhist or bacct */
    double typed;           /* in the job's script or bsub line */
    ScDefaultLimit implied; /* what the job gets without that option */
} Evidence;

static Evidence evidence_of(const char *option, ScJobLimit shown, double requested,
                            ScDefaultLimit implied)
{
    gboolean is_typed = shown.amount == 0 || shown.origin == SC_LIMIT_TYPED;
    return (Evidence){option, shown, is_typed ? requested : 0, implied};
}

/* The limit that was probably in force. */
static double likeliest(const Evidence *evidence)
{
    if (evidence->typed > 0)
        return evidence->typed;
    return evidence->shown.amount > 0 ? evidence->shown.amount : evidence->implied.amount;
}

static void find_setter(ScEvaluation *eval, const Evidence *evidence, ScEnded *ended)
{
    const ScDefaultLimit *implied = &evidence->implied;
    const ScJobLimit *shown = &evidence->shown;
    gboolean not_typed = shown->origin == SC_LIMIT_NOT_TYPED;
    /* LSF shows a memory limit with few digits. */
    double margin = MAX(shown->precision, ended->counted == SC_MEGABYTES ? shown->amount / 20 : 0);
    ScStatement whose = {sc_say_limit_of_unknown_origin, .text = evidence->option};
    if (evidence->typed > 0) {
        ended->setter = SC_SET_BY_JOB;
        whose.sentence = sc_say_limit_typed;
    } else if (implied->config && fabs(likeliest(evidence) - implied->amount) <= margin) {
        ended->setter = implied->is_maximum ? SC_SET_BY_MAXIMUM : SC_SET_BY_DEFAULT;
        ended->rule = implied->config == eval->application ? SC_RULE_APPLICATION_DEFAULT
                                                           : SC_RULE_DEFAULT_LIMITS;
        ended->level = whose.kind = implied->config->kind;
        ended->location = whose.location = implied->location;
        whose.name = implied->config->name;
        whose.sentence = implied->is_maximum ? sc_say_limit_is_maximum : sc_say_limit_is_default;
        /* The job may have asked for the same amount, or for another that is not shown. */
        if (!not_typed)
            whose =
                (ScStatement){sc_say_probably, .part = SC_COPY(eval->arena, ScStatement, &whose)};
    } else if (not_typed) {
        whose.sentence = sc_say_limit_not_typed;
    } else if (shown->amount > 0 && eval->queue && eval->queue->detailed) {
        ended->setter = SC_SET_BY_JOB;
        whose.sentence = sc_say_limit_not_of_queue;
        whose.queue = eval->queue->name;
    }
    ended->whose = SC_COPY(eval->arena, ScStatement, &whose);
}

/* Says that the job was not killed at the limit that it seems to have had. */
static void doubt_limit(ScEvaluation *eval, const Evidence *evidence, ScEnded *ended)
{
    const char *not_typed = evidence->shown.origin == SC_LIMIT_NOT_TYPED
                                ? sc_say_limit_not_shown
                                : sc_say_limit_of_unknown_origin;
    ended->whose =
        SC_SAY(eval->arena, evidence->typed > 0 ? sc_say_limit_not_as_typed : not_typed,
               .text = evidence->option, .figures = {ended->counted, .have = evidence->typed});
}

/* LSF warns a job at its run limit, and kills it ten minutes later. */
static const double grace_minutes = 12;

static Evidence run_evidence(const ScEvaluation *eval, const ScJob *job)
{
    return evidence_of("-W", job->run_limit, (double)eval->request->run_minutes,
                       sc_default_run_limit(eval->queue, eval->application));
}

gboolean sc_ran_to_its_limit(const ScEvaluation *eval, const ScJob *job)
{
    Evidence evidence = run_evidence(eval, job);
    double limit = job->run_limit.amount > 0 ? job->run_limit.amount : likeliest(&evidence);
    double used = job->ending.run_seconds / 60;
    return limit > 0 && used >= limit * 0.99 && used <= limit + grace_minutes;
}

void sc_explain_run_limit(ScEvaluation *eval, const ScJob *job, ScEnded *ended)
{
    Evidence evidence = run_evidence(eval, job);
    double limit = job->run_limit.amount > 0 ? job->run_limit.amount : likeliest(&evidence);
    double used = ended->used = job->ending.run_seconds / 60;
    if (job->run_limit.amount == 0 && used > 0 &&
        (used < limit * 0.9 || used > limit + grace_minutes || limit == 0)) {
        doubt_limit(eval, &evidence, ended);
    } else {
        ended->limit = round(limit);
        find_setter(eval, &evidence, ended);
    }
    double had = ended->limit > 0 ? ended->limit : MAX(MAX(floor(used), evidence.typed), used > 0);
    if (had > 0)
        sc_offer_more_time(eval, (gint64)MIN(had, (double)SC_MAX_COUNT));
}

static gboolean is_near(double amount, double other)
{
    return other > 0 && amount >= other * 0.85 && amount <= other * 1.25;
}

/* How many times the job got the amount of its limit. Some clusters give it to each task. */
static double limit_times(ScEvaluation *eval, const ScJob *job, double limit)
{
    double tasks = (double)MAX(eval->result->size.tasks.min, 1);
    double peak = job->ending.peak_mb;
    if (sc_memory_limit_scope(eval) == SC_LIMITS_TASK || is_near(peak, limit * tasks))
        return tasks;
    return sc_memory_limit_scope(eval) == SC_LIMITS_HOST ? MAX(job->allocation.length, 1) : 1;
}

void sc_explain_memory_limit(ScEvaluation *eval, const ScJob *job, ScMemoryOfRun run,
                             ScEnded *ended)
{
    const ScQuantity *option = eval->request->memory_limit;
    Evidence evidence =
        evidence_of("-M", job->memory_limit, option ? sc_memory_limit_mb(eval, option->amount) : 0,
                    sc_default_memory_limit(eval, eval->queue, eval->application));
    gboolean is_stated = evidence.shown.amount > 0 || evidence.typed > 0;
    double reserved = run.reserved * run.reserved_times;
    run.limit = likeliest(&evidence);
    run.limit_times = limit_times(eval, job, run.limit);
    ended->used = run.peak;
    gboolean is_known =
        is_stated ||
        (run.limit > 0 && (run.peak == 0 || is_near(run.peak, run.limit * run.limit_times)));
    gboolean at_reservation = reserved > 0 && is_near(run.peak, reserved);
    /* LSF measures memory only from time to time, so a job can pass its limit by far. But one that
     * has passed a larger reservation too more likely had a limit of its own. */
    gboolean passed_default = !is_known && !at_reservation && run.limit > 0 &&
                              evidence.shown.origin == SC_LIMIT_NOT_TYPED &&
                              run.peak > run.limit * run.limit_times &&
                              (reserved == 0 || run.peak < reserved || reserved <= run.limit);
    is_known |= passed_default;
    if (is_known) {
        find_setter(eval, &evidence, ended);
        ended->limit = run.limit * run.limit_times;
        if (passed_default)
            ended->whose = SC_SAY(eval->arena, sc_say_probably, .part = ended->whose);
    } else if (at_reservation) {
        ended->rule = SC_RULE_LIMIT_FROM_RESERVATION;
        ended->setter = SC_SET_BY_RESERVATION;
        ended->whose = SC_SAY(eval->arena, sc_say_limit_from_reservation, .amount = reserved);
        ended->limit = reserved;
    } else {
        doubt_limit(eval, &evidence, ended);
    }
    if (!is_known) {
        /* Unless it is known to count for each task, a new -M must be enough for the whole job. */
        run.limit_times = limit_times(eval, job, 0);
        run.limit = MAX(run.peak, reserved) / run.limit_times;
    } else if (run.limit_times > 1) {
        ended->whose = SC_SAY(
            eval->arena, sc_say_limit_many_times, .part = ended->whose, .amount = run.limit,
            .count = (gint64)run.limit_times,
            .kind = run.limit_times == (double)eval->result->size.tasks.min ? "task" : "host");
    }
    if (run.limit > 0)
        sc_offer_more_memory(eval, &run);
}
