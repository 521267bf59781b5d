#include "eval/size/memory.h"

#include "eval/settings.h"
#include "solver/layout.h"

#include <math.h>
#include <string.h>

ScReservation sc_reservation_of(ScEvaluation *eval, const ScChoice *choice, const char *resource)
{
    const ScUse *use = sc_choice_find(choice, resource);
    const ScQuantity *first = use ? sc_list_first(use->amounts) : NULL;
    if (!first)
        return (ScReservation){0, SC_PER_JOB, NULL};
    return (ScReservation){sc_rule_amount(eval, resource, first->amount),
                           sc_rule_resource_method(eval, resource, use->method), first};
}

static ScInterval times(double amount, ScRange count)
{
    return (ScInterval){amount * (double)count.min, amount * (double)count.max};
}

static ScInterval cover(ScInterval a, ScInterval b)
{
    return (ScInterval){MIN(a.min, b.min), MAX(a.max, b.max)};
}

static const ScInterval nothing_yet = {INFINITY, 0};

ScInterval sc_reservation_total(ScEvaluation *eval, const ScSimple *simple, const char *resource,
                                ScRange tasks, ScRange hosts)
{
    ScInterval total = simple->rusage.length ? nothing_yet : (ScInterval){0, 0};
    SC_EACH (const ScChoice, choice, simple->rusage) {
        ScReservation reservation = sc_reservation_of(eval, choice, resource);
        ScRange once = {MIN(tasks.min, 1), MIN(tasks.max, 1)};
        total = cover(total, times(reservation.amount, reservation.method == SC_PER_TASK   ? tasks
                                                       : reservation.method == SC_PER_HOST ? hosts
                                                                                           : once));
    }
    return total;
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

static const char *limit_scope_text(const ScEvaluation *eval)
{
    static const char *const texts[] = {
        [SC_LIMITS_PROCESS] = "for each process, if the system enforces it",
        [SC_LIMITS_JOB] = "for the job, which LSF kills above it",
        [SC_LIMITS_TASK] = "for each task, pooled on each host",
        [SC_LIMITS_HOST] = "on each host, above which the job is killed",
        [SC_LIMITS_UNKNOWN] = "for each process, task or job, as the site has set",
    };
    return texts[sc_memory_limit_scope(eval)];
}

static void summarise_term(ScEvaluation *eval, const ScTermPlan *term, ScMemory *memory)
{
    ScRange tasks = {MAX(term->size.tasks.min, 1), term->size.tasks.max};
    ScRange fullest = sc_layout_fullest(sc_layout_of(term->simple->span, tasks), tasks);
    SC_EACH (const ScChoice, choice, term->simple->rusage) {
        ScReservation reservation = sc_reservation_of(eval, choice, "mem");
        if (!reservation.written)
            continue;
        gboolean per_task = reservation.method == SC_PER_TASK;
        memory->reserved = TRUE;
        memory->once = memory->once && reservation.method == SC_PER_JOB;
        memory->host =
            cover(memory->host, times(reservation.amount, per_task ? fullest : sc_exactly(1)));
        if (per_task)
            memory->task = cover(memory->task, times(reservation.amount, sc_exactly(1)));
    }
}

void sc_memory_summarise(ScEvaluation *eval)
{
    ScMemory memory = {.task = nothing_yet, .host = nothing_yet, .once = TRUE};
    SC_EACH (const ScPlan, plan, eval->result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms)
            summarise_term(eval, term, &memory);
    }
    memory.task.min = MIN(memory.task.min, memory.task.max);
    memory.host.min = MIN(memory.host.min, memory.host.max);
    if (eval->request->memory_limit) {
        memory.limit =
            sc_rule_memory_mb(eval, eval->request->memory_limit->amount, SC_IN_MEMORY_LIMIT);
        memory.limit_scope = limit_scope_text(eval);
    }
    eval->result->memory = memory;
}
