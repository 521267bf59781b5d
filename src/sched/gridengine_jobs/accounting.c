#include "sched/gridengine_jobs/accounting.h"

#include "sched/gridengine/gridengine.h"

#include <math.h>

/* Measurements are rough, and helper processes add a little. */
static const double overuse = 1.1, underuse = 0.5, shortest_seconds = 10;

static void compare_cores(ScResult *result, const ScForeignFacts *facts)
{
    ScArena *arena = result->arena;
    if (facts->wall_seconds <= 0 || facts->cpu_seconds < 0) {
        sc_result_not_checked(
            result, SC_SAY(arena, "the cores that it used (cpu and ru_wallclock would show them)"));
        return;
    }
    double cores = result->cores_used = facts->cpu_seconds / facts->wall_seconds;
    double slots = (double)facts->slots.min;
    double rounded = round(cores * 10) / 10;
    const char *used =
        sc_printf(arena, "%s core%s", sc_number_text(arena, rounded), rounded == 1 ? "" : "s");
    const char *held = sc_count_of(arena, facts->slots.min, "slot");
    if (!facts->slots.min || facts->wall_seconds < shortest_seconds)
        return;
    if (cores > slots * overuse && !result->job->request->foreign->exclusive)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_OVERUSED_CORES, SC_NOWHERE,
                "this job used %s on %s, which slows the other jobs on its host; ask for %.0f "
                "slots, or have the program start no more threads than $NSLOTS",
                used, held, ceil(cores));
    else if (cores < slots * underuse && slots > 1)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_UNDERUSED_CORES, SC_NOWHERE,
                "this job used %s on %s; with fewer it may start sooner, unless it also ran "
                "on hosts that this record does not cover",
                used, held);
}

static void compare_memory(ScResult *result, const ScForeignFacts *facts)
{
    ScArena *arena = result->arena;
    const ScGridRequest *request = result->job->request->foreign->details;
    double asked = request->memory && result->memory.reserved ? result->size.memory.min : 0;
    gboolean is_virtual = facts->virtual_mb > 0;
    double used = result->memory_used =
        is_virtual ? facts->virtual_mb : MAX(facts->resident_mb, facts->process_mb);
    const char *resident = "";
    if (is_virtual && facts->resident_mb > 0)
        resident = sc_printf(arena, "; %s was resident", sc_memory_text(arena, facts->resident_mb));
    if (asked <= 0 || used <= 0)
        sc_result_not_checked(result,
                              SC_SAY(arena, "its memory against its request (maxvmem, and the "
                                            "category line or the script, would show them)"));
    else if (used > asked)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_OVERUSED_MEMORY, SC_NOWHERE,
                "this job's %smemory reached %s, but it asked for %s in all%s",
                is_virtual ? "virtual " : "", sc_memory_text(arena, used),
                sc_memory_text(arena, asked), resident);
    else if (used < asked * underuse)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_UNDERUSED_MEMORY, SC_NOWHERE,
                "this job used %s of the %s that it asked for; with less it may start sooner",
                sc_memory_text(arena, used), sc_memory_text(arena, asked));
}

/* Compares what qacct shows with what the job asked for. */
void sc_grid_explain_started(ScResult *result)
{
    const ScForeignFacts *facts = result->job->foreign;
    if (facts->slots.min) {
        /* Memory that is asked for each slot grows with the slots that were granted. */
        if (result->memory.task.max > 0)
            result->size.memory.min = result->size.memory.max =
                result->memory.task.max * (double)facts->slots.min;
        result->size.tasks = result->size.slots;
    }
    /* A job that was stopped early has not shown what it needs. */
    if (!facts->accounted || facts->failure)
        return;
    compare_cores(result, facts);
    compare_memory(result, facts);
}
