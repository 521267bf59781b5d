#include "eval/size/memory.h"

#include "eval/settings.h"
#include "solver/layout.h"

#include <math.h>
#include <string.h>

static const ScInterval nothing_yet = {INFINITY, 0};

ScReservation sc_reservation_of(ScEvaluation *eval, const ScChoice *choice, const char *resource)
{
    const ScUse *use = sc_choice_find(choice, resource);
    const ScQuantity *first = use ? sc_list_first(use->amounts) : NULL;
    if (!first)
        return (ScReservation){.method = SC_PER_JOB};
    return (ScReservation){sc_resource_amount(eval, resource, first->amount, SC_IN_RESREQ),
                           sc_reservation_method(eval, resource, use->method), .written = first};
}

/* Widens `interval` so that it holds `amount` times any of `count`. */
static void widen(ScInterval *interval, double amount, ScRange count)
{
    interval->min = MIN(interval->min, amount * (double)count.min);
    interval->max = MAX(interval->max, amount * (double)count.max);
}

ScRange sc_reservation_times(const ScTermPlan *term, ScMethod method)
{
    ScRange tasks = term->size.tasks;
    if (method == SC_PER_JOB)
        return (ScRange){MIN(tasks.min, 1), MIN(tasks.max, 1)};
    return method == SC_PER_HOST ? term->size.hosts : tasks;
}

ScInterval sc_reservation_total(ScEvaluation *eval, const ScTermPlan *term, const char *resource)
{
    ScInterval total = term->simple->rusage.length ? nothing_yet : (ScInterval){0, 0};
    SC_EACH (const ScChoice, choice, term->simple->rusage) {
        ScReservation reservation = sc_reservation_of(eval, choice, resource);
        widen(&total, reservation.amount, sc_reservation_times(term, reservation.method));
    }
    return total;
}

ScRange sc_fullest_host(const ScTermPlan *term, ScRange tasks)
{
    return sc_layout_fullest(sc_layout_of(term->simple->span, tasks), tasks);
}

double sc_memory_limit_mb(ScEvaluation *eval, ScAmount amount)
{
    double mb = sc_resource_amount(eval, "mem", amount, SC_IN_MEMORY_LIMIT);
    if (!sc_bare_unit_is_known(eval) || eval->context->foreign_rules)
        return mb;
    double unit = sc_amount_mb((ScAmount){1, SC_BARE}, sc_bare_unit(eval, SC_IN_MEMORY_LIMIT));
    return ceil(mb / unit) * unit;
}

ScLimitScope sc_memory_limit_scope(const ScEvaluation *eval)
{
    const ScSettings *settings = &eval->state->settings;
    const char *cgroups = sc_settings_value(settings, "LSB_RESOURCE_ENFORCE");
    gboolean by_cgroup = cgroups && strstr(cgroups, "memory");
    gboolean by_lsf = sc_settings_is_on(settings, "LSB_JOB_MEMLIMIT") ||
                      sc_settings_is_on(settings, "LSB_MEMLIMIT_ENFORCE");
    if (by_cgroup && by_lsf)
        return SC_LIMITS_UNKNOWN;
    if (by_cgroup)
        return sc_request_find(eval->request, "-hl") ? SC_LIMITS_HOST : SC_LIMITS_TASK;
    if (by_lsf || eval->request->hard_memory_limit)
        return SC_LIMITS_JOB;
    return settings->seen[SC_LSF_CONF] ? SC_LIMITS_PROCESS : SC_LIMITS_UNKNOWN;
}

gboolean sc_memory_limit_kills(const ScEvaluation *eval)
{
    ScLimitScope scope = sc_memory_limit_scope(eval);
    return scope != SC_LIMITS_PROCESS && scope != SC_LIMITS_UNKNOWN;
}

gboolean sc_limit_is_below(ScEvaluation *eval, const ScTermPlan *term, ScReservation reservation,
                           double limit_mb, ScFigures *figures)
{
    ScLimitScope scope = sc_memory_limit_scope(eval);
    ScMethod method = reservation.method;
    ScSize size = term->size;
    ScRange fullest = sc_fullest_host(term, size.tasks);
    /* Under RESOURCE_RESERVE_PER_TASK, LSF may multiply the job's limit by the tasks too. */
    gboolean limit_may_grow =
        method == SC_PER_TASK && sc_reservation_method(eval, "mem", SC_PER_DEFAULT) == SC_PER_TASK;
    const gint64 tasks_sharing[] = {
        [SC_PER_JOB] = size.tasks.max, [SC_PER_HOST] = fullest.max, [SC_PER_TASK] = 1};
    const gint64 times_in_job[] = {[SC_PER_JOB] = 1,
                                   [SC_PER_HOST] = size.hosts.min,
                                   [SC_PER_TASK] = limit_may_grow ? 1 : size.tasks.min};
    ScFigures mb = {SC_MEGABYTES, .need = reservation.amount, .have = limit_mb};
    if (scope == SC_LIMITS_JOB) {
        mb.need *= (double)MAX(times_in_job[method], 1);
    } else if (scope == SC_LIMITS_HOST) {
        mb.have *= method == SC_PER_JOB ? (double)size.hosts.max : 1;
        mb.need *= method == SC_PER_TASK ? (double)MAX(fullest.min, 1) : 1;
    } else {
        mb.have *= (double)tasks_sharing[method];
    }
    *figures = mb;
    /* To whoever wrote them, 4000 and 4GB are the same amount. */
    return mb.have * 1.05 < mb.need;
}

static void summarise_term(ScEvaluation *eval, const ScTermPlan *term, ScMemory *memory)
{
    ScRange fullest =
        sc_fullest_host(term, (ScRange){MAX(term->size.tasks.min, 1), term->size.tasks.max});
    SC_EACH (const ScChoice, choice, term->simple->rusage) {
        ScReservation reservation = sc_reservation_of(eval, choice, "mem");
        if (!reservation.written)
            continue;
        gboolean per_task = reservation.method == SC_PER_TASK;
        memory->reserved = TRUE;
        memory->once = memory->once && reservation.method == SC_PER_JOB;
        widen(&memory->host, reservation.amount, per_task ? fullest : sc_exactly(1));
        if (per_task)
            widen(&memory->task, reservation.amount, sc_exactly(1));
    }
}

void sc_summarise_memory(ScEvaluation *eval)
{
    static const char *const scopes[] = {[SC_LIMITS_PROCESS] = sc_say_limit_of_process,
                                         [SC_LIMITS_JOB] = sc_say_limit_of_job,
                                         [SC_LIMITS_TASK] = sc_say_limit_of_task,
                                         [SC_LIMITS_HOST] = sc_say_limit_of_host,
                                         [SC_LIMITS_UNKNOWN] = sc_say_limit_of_unknown};
    const ScQuantity *limit = eval->request->memory_limit;
    ScMemory memory = {.task = nothing_yet, .host = nothing_yet, .once = TRUE};
    SC_EACH (const ScPlan, plan, eval->result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms)
            summarise_term(eval, term, &memory);
    }
    memory.task.min = MIN(memory.task.min, memory.task.max);
    memory.host.min = MIN(memory.host.min, memory.host.max);
    if (limit) {
        memory.limit = sc_memory_limit_mb(eval, limit->amount);
        memory.limit_scope = SC_SAY(eval->arena, scopes[sc_memory_limit_scope(eval)]);
    }
    eval->result->memory = memory;
}
