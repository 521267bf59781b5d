#include "why/ended.h"

#include "eval/choose_queue.h"
#include "eval/settings.h"
#include "eval/size/memory.h"
#include "why/end_causes.h"
#include "why/ended_limit.h"

#include <math.h>

/* The first reservation of memory in the evaluated request. */
static ScReservation first_reservation(ScEvaluation *eval)
{
    const ScPlan *plan = sc_list_first(eval->result->plans);
    const ScChoice *choice = plan ? sc_list_first(sc_plan_term(plan, 0)->simple->rusage) : NULL;
    return choice ? sc_reservation_of(eval, choice, "mem") : (ScReservation){0};
}

static double tasks_of(const ScEvaluation *eval, const ScJob *job)
{
    gint64 listed = job->ending.from_report ? sc_job_slots(job) : 0;
    return (double)MAX(listed ? listed : eval->result->size.tasks.min, 1);
}

static gboolean agree(double amount, double other)
{
    return fabs(amount - other) <= other * 0.01;
}

/* What LSF says of the job's memory can show a setting that is not known: the unit of a bare
 * number, or that memory is reserved for each task. Returns whether it changed `readings`. */
static gboolean learn_settings(ScEvaluation *eval, const ScJob *job, ScReadings *readings)
{
    enum { AS_KB = 1, AS_GB = 2 }; /* the readings of SC_RULE_UNIT */
    const double far = 250;
    double amount = first_reservation(eval).amount;
    double total = job->ending.reserved_mb;
    double tasks = tasks_of(eval, job);
    double written = amount > 0 ? amount : eval->result->memory.limit;
    double real = total > 0 ? total : job->memory_limit.amount;
    /* LSF often misses the rise that killed a job, so a small peak says nothing of the unit. */
    const double least_peak_mb = 100;
    if (real == 0 && job->ending.peak_mb >= least_peak_mb &&
        g_strcmp0(job->ending.cause, "TERM_MEMLIMIT") == 0)
        real = job->ending.peak_mb;
    if (written == 0 || real == 0)
        return FALSE;
    if (real > written * tasks * far || agree(real, written * 1024)) {
        readings->of[SC_RULE_UNIT] = AS_GB;
        amount *= 1024;
    } else if (real * far < written || agree(real, written * tasks / 1024)) {
        readings->of[SC_RULE_UNIT] = AS_KB;
        amount /= 1024;
    }
    readings->of[SC_RULE_PER_TASK] = tasks > 1 && total > 0 && agree(amount * tasks, total);
    return readings->of[SC_RULE_UNIT] || readings->of[SC_RULE_PER_TASK];
}

/* An evaluation that lives as long as `result`, and from which changed requests can be made. */
static ScEvaluation *evaluate_again(ScResult *result, const ScCluster *cluster,
                                    const ScContext *context)
{
    ScContext *own = SC_COPY(result->arena, ScContext, context);
    ScInput input = {.request = result->request, .cluster = cluster, .context = own};
    ScEvaluation *eval = sc_choose_queue(&input);
    sc_result_keep(result, eval->result);
    if (learn_settings(eval, result->job, &input.readings)) {
        eval = sc_choose_queue(&input);
        sc_result_keep(result, eval->result);
    }
    /* The job itself has been checked within the limit of work. The changed ones share another. */
    eval->work = own->work = SC_NEW(result->arena, ScWork);
    return eval;
}

static ScMemoryOfRun find_reservation(ScEvaluation *eval, const ScJob *job, ScEnded *ended)
{
    const ScSettings *settings = &eval->state->settings;
    ScReservation first = first_reservation(eval);
    double total = job->ending.reserved_mb;
    double tasks = tasks_of(eval, job);
    double hosts = MAX(job->allocation.length, 1);
    const double times[] = {[SC_PER_JOB] = 1, [SC_PER_HOST] = hosts, [SC_PER_TASK] = tasks};
    const ScPlan *plan = sc_list_first(eval->result->plans);
    const ScChoice *choice =
        first.written ? sc_list_first(sc_plan_term(plan, 0)->simple->rusage) : NULL;
    gboolean method_known = (choice && sc_choice_find(choice, "mem")->method != SC_PER_DEFAULT) ||
                            settings->seen[SC_LSB_PARAMS] ||
                            sc_settings_get(settings, "RESOURCE_RESERVE_PER_TASK");
    ScMethod method =
        sc_reservation_method(eval, "mem", first.written ? first.method : SC_PER_DEFAULT);
    ScMemoryOfRun run = {
        .reserved = first.amount, .reserved_times = times[method], .peak = job->ending.peak_mb};
    if (total > 0) {
        if (agree(first.amount, total))
            run.reserved_times = 1;
        run.reserved = total / run.reserved_times;
        ended->reserved = (ScInterval){total, total};
    } else if (plan && (plan->number || plan->branch->compound)) {
        ended->reserved = (ScInterval){0, 0};
    } else {
        double least = run.reserved * run.reserved_times;
        ended->reserved =
            (ScInterval){least, method_known ? least : MAX(least, run.reserved * tasks)};
    }
    return run;
}

/* The end of a job for which LSF names no cause. A signal alone proves no limit. */
static void explain_status(ScArena *arena, const ScJob *job, ScEnded *ended)
{
    enum { CANNOT_RUN = 126, NOT_FOUND = 127, SIGNAL_BASE = 128 };
    gint64 code = job->ending.exit_code;
    gint64 signal = job->ending.signal ? job->ending.signal : code - SIGNAL_BASE;
    const char *meaning = sc_signal_meaning(signal);
    const char *advice = sc_say_advice_own_error;
    const char *summary = sc_say_ended_with_code;
    if (!ended->failed) {
        ended->summary = SC_SAY(arena, job->state ? sc_say_ended_well : sc_say_ended);
        return;
    }
    if (job->ending.signal) {
        summary = meaning ? sc_say_ended_by_known_signal : sc_say_ended_by_signal;
        advice = sc_say_advice_no_limit_named;
    } else if (meaning) {
        summary = sc_say_ended_with_signal_code;
        advice = sc_say_advice_no_limit_named;
    } else if (code == CANNOT_RUN || code == NOT_FOUND) {
        advice = code == NOT_FOUND ? sc_say_advice_not_found : sc_say_advice_cannot_run;
    } else if (!code) {
        summary = sc_say_ended_badly;
        advice = sc_say_advice_find_cause;
    }
    ended->summary =
        SC_SAY(arena, summary, .count = job->ending.signal ? signal : code, .text = meaning);
    ended->advice = job->ending.signalled_by
                        ? SC_SAY(arena, sc_say_advice_signalled, .name = job->ending.signalled_by)
                        : SC_SAY(arena, advice);
}

static void explain_limit(ScEvaluation *eval, const ScJob *job, ScMemoryOfRun run, ScEnded *ended)
{
    gboolean of_time = ended->counted == SC_MINUTES;
    if (of_time)
        sc_explain_run_limit(eval, job, ended);
    else
        sc_explain_memory_limit(eval, job, run, ended);
    gboolean below_limit = !of_time && ended->used > 0 && ended->used < ended->limit * 0.85;
    const char *advice = below_limit ? sc_say_advice_peak_missed : sc_say_advice_lower_bound;
    if (!eval->result->suggestions.length && (ended->limit > 0 || ended->used > 0))
        advice = of_time ? sc_say_advice_no_more_time : sc_say_advice_no_more_memory;
    else if (!eval->result->suggestions.length)
        advice = of_time ? sc_say_advice_more_time : sc_say_advice_more_memory;
    ended->advice = SC_SAY(eval->arena, advice);
}

/* Older versions and some sites name no cause in the report. */
static gboolean explain_unnamed_run_limit(ScEvaluation *eval, const ScJob *job, ScMemoryOfRun run,
                                          ScEnded *ended)
{
    enum { USR2 = 12, USR2_CODE = 128 + USR2 };
    const ScEnding *ending = &job->ending;
    if (!ended->failed || ending->signalled_by ||
        (ending->signal != USR2 && ending->exit_code != USR2_CODE) ||
        !sc_ran_to_its_limit(eval, job))
        return FALSE;
    ended->counted = SC_MINUTES;
    explain_limit(eval, job, run, ended);
    ended->rule = SC_RULE_RUN_LIMIT_SIGNAL;
    ended->summary = SC_SAY(eval->arena, sc_say_ended_at_likely_limit,
                            .figures = {SC_MINUTES, .have = ended->limit});
    return TRUE;
}

static void explain_cause(ScEvaluation *eval, const ScJob *job, ScMemoryOfRun run, ScEnded *ended)
{
    ScArena *arena = eval->arena;
    const ScEndCause *cause = sc_end_cause(job->ending.cause);
    if (!cause) {
        ended->summary = SC_SAY(arena, sc_say_ended_by_unknown_cause, .name = job->ending.cause);
        ended->advice = SC_SAY(arena, sc_say_advice_unknown_cause);
        return;
    }
    ended->counted = cause->counted;
    if (cause->counted != SC_NO_FIGURES)
        explain_limit(eval, job, run, ended);
    else
        ended->advice = SC_SAY(arena, sc_say_text, .text = cause->advice);
    gboolean has_amount = ended->limit > 0 && ended->setter != SC_SET_BY_RESERVATION;
    ended->summary = SC_SAY(arena, has_amount ? sc_say_ended_at_limit : sc_say_ended_by_cause,
                            .text = cause->meaning, .name = cause->name,
                            .figures = {ended->counted, .have = ended->limit});
}

/* LSF measures a job from time to time, so the figures of a short one mean little. The figures of
 * a job on several hosts may cover only the first. */
static void note_unused(ScResult *result, const ScEnded *ended)
{
    const double shortest_seconds = 300;
    const double least_unused_mb = 1024;
    const ScJob *job = result->job;
    const ScEnding *ending = &job->ending;
    if (ended->failed || ending->run_seconds < shortest_seconds || job->allocation.length != 1)
        return;
    double reserved = ended->reserved.min;
    if (ending->peak_mb > 0 && ending->peak_mb < reserved / 2 &&
        reserved - ending->peak_mb >= least_unused_mb)
        sc_result_diagnose(
            result, SC_NOTE, SC_CODE_UNDERUSED_MEMORY, SC_NOWHERE,
            &(ScStatement){sc_say_unused_memory,
                           .figures = {SC_MEGABYTES, .need = ending->peak_mb, .have = reserved}});
    double cores = ending->cpu_seconds / ending->run_seconds;
    gint64 tasks = job->tasks_known ? MIN(result->size.tasks.max, sc_job_slots(job)) : 0;
    if (ending->cpu_seconds > 0 && tasks > 1 && cores < (double)tasks / 2)
        sc_result_diagnose(
            result, SC_NOTE, SC_CODE_UNDERUSED_CORES, SC_NOWHERE,
            &(ScStatement){sc_say_unused_cores, .amount = round(cores * 10) / 10, .count = tasks});
}

/* Advice for a job that has yet to start comes too late. What is wrong with its own text stays,
 * since a directive that bsub ignored can be why it had another limit than its author meant. */
static void keep_diags_of_text(ScResult *result)
{
    result->diags = (ScDiags){.arena = result->arena};
    SC_EACH (const ScDiag, diag, result->request->diags.list) {
        if (diag->severity == SC_WARNING && diag->code != SC_CODE_NOT_EVALUATED)
            sc_list_add(result->arena, &result->diags.list, diag);
    }
}

static void take_suggestions(ScResult *result, const ScEvaluation *eval)
{
    const ScJob *job = result->job;
    result->suggestions = eval->result->suggestions;
    SC_EACH (ScSuggestion, suggestion, result->suggestions) {
        if (!eval->queue && !suggestion->caveats.length)
            sc_list_add(result->arena, &suggestion->caveats,
                        SC_SAY(result->arena, sc_say_caveat_queue_limits));
        if (!job->resreq_known || !job->tasks_known)
            sc_list_add(result->arena, &suggestion->remarks,
                        SC_SAY(result->arena, sc_say_remark_other_options));
    }
}

void sc_explain_ending(ScResult *result, const ScCluster *cluster, const ScContext *context)
{
    const ScJob *job = result->job;
    if (!job->ending.ended)
        return;
    ScEvaluation *eval = evaluate_again(result, cluster, context);
    ScEnded *ended = SC_MAKE(result->arena, ScEnded, .failed = g_strcmp0(job->state, "EXIT") == 0);
    ScMemoryOfRun run = find_reservation(eval, job, ended);
    if (job->ending.cause)
        explain_cause(eval, job, run, ended);
    else if (!explain_unnamed_run_limit(eval, job, run, ended))
        explain_status(result->arena, job, ended);
    result->ended = ended;
    if (!sc_job_has_started(job))
        return;
    keep_diags_of_text(result);
    take_suggestions(result, eval);
    note_unused(result, ended);
    result->memory = eval->result->memory;
    result->memory.reserved |= ended->reserved.max > 0;
    if (ended->reserved.max > 0)
        result->size.memory = ended->reserved;
    /* A report lists tasks. With -x or affinity, the job may have held more slots. */
    if (job->ending.from_report && eval->result->sized && job->allocation.length) {
        result->size.tasks = sc_exactly(sc_job_slots(job));
        if (eval->result->size.slots.max > eval->result->size.tasks.max)
            result->size.slots.max = MAX(result->size.slots.max, eval->result->size.slots.max);
    }
}
