#include "sched/verdict/explain.h"

#include "sched/verdict/evaluate.h"
#include "why/explain.h"

#include <math.h>

/* Measurements are rough, and helper processes add a little. */
static const double overuse = 1.1, underuse = 0.5, shortest_seconds = 10;

static const char *cores_text(ScArena *arena, double cores)
{
    return sc_number_text(arena, sc_round(cores * 10) / 10);
}

static void compare_cores(ScResult *result, const ScForeignFacts *facts)
{
    ScArena *arena = result->arena;
    if (facts->wall_seconds <= 0 || facts->cpu_seconds < 0) {
        sc_list_add(arena, &result->not_checked,
                    "the cores that it used (cpu and ru_wallclock would show them)");
        return;
    }
    double cores = result->cores_used = facts->cpu_seconds / facts->wall_seconds;
    double slots = (double)facts->slots.min;
    const char *held = sc_count_of(arena, facts->slots.min, "slot");
    if (!facts->slots.min || facts->wall_seconds < shortest_seconds)
        return;
    if (cores > slots * overuse && !result->translation->original->exclusive)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_OVERUSED_CORES, SC_NOWHERE,
                "this job used %s cores on %s, at the cost of the other jobs on its host; ask for "
                "%.0f slots, or "
                "have the program start no more threads than $NSLOTS",
                cores_text(arena, cores), held, ceil(cores));
    else if (cores < slots * underuse && slots > 1)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_UNDERUSED_CORES, SC_NOWHERE,
                "this job used %s cores on %s; with fewer it may start sooner, unless it also ran "
                "on hosts that "
                "this record does not cover",
                cores_text(arena, cores), held);
}

static void compare_memory(ScResult *result, const ScForeignFacts *facts)
{
    ScArena *arena = result->arena;
    double asked = result->memory.reserved ? result->size.memory.min : 0;
    double resident = MAX(facts->resident_mb, facts->process_mb);
    result->memory_used = facts->virtual_mb > 0 ? facts->virtual_mb : resident;
    if (asked <= 0 || result->memory_used <= 0) {
        sc_list_add(arena, &result->not_checked,
                    "its memory against its request (maxvmem, and the category line or the script, "
                    "would show them)");
        return;
    }
    if (result->memory_used > asked)
        sc_diag(
            &result->diags, SC_WARNING, SC_CODE_OVERUSED_MEMORY, SC_NOWHERE,
            "this job's %smemory reached %s, but it asked for %s in all%s",
            facts->virtual_mb > 0 ? "virtual " : "", sc_memory_text(arena, result->memory_used),
            sc_memory_text(arena, asked),
            facts->resident_mb > 0 && facts->virtual_mb > 0
                ? sc_printf(arena, "; %s was resident", sc_memory_text(arena, facts->resident_mb))
                : "");
    else if (result->memory_used < asked * underuse)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_UNDERUSED_MEMORY, SC_NOWHERE,
                "this job used %s of the %s that it asked for; with less it may start sooner",
                sc_memory_text(arena, result->memory_used), sc_memory_text(arena, asked));
}

static void check_allocation(ScResult *result, const ScJob *job)
{
    ScArena *arena = result->arena;
    const ScForeignFacts *facts = job->foreign;
    gint64 listed = sc_job_slots(job);
    if (!listed) {
        if (!facts->accounted)
            sc_list_add(
                arena, &result->not_checked,
                sc_printf(arena,
                          "the CPUs on each node (\"scontrol --details show job %s\" shows them)",
                          job->id ? job->id : "JOBID"));
        return;
    }
    if (facts->slots.min && listed != facts->slots.min)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_ALLOCATION_MISMATCH, SC_NOWHERE,
                "the CPU_IDs add up to " SC_COUNT ", but NumCPUs is " SC_COUNT "; %s", listed,
                facts->slots.min,
                listed < facts->slots.min ? "lines may be missing from the text"
                                          : "the ids include every thread of a core");
    else if (facts->hosts.min && job->allocation.length != facts->hosts.min)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_ALLOCATION_MISMATCH, SC_NOWHERE,
                "the lines with CPU_IDs name %s, but NumNodes is " SC_COUNT,
                sc_count_of(arena, job->allocation.length, "node"), facts->hosts.min);
}

static void show_started(ScResult *result, const ScJob *job)
{
    const ScForeignFacts *facts = job->foreign;
    gint64 slots = facts->slots.min ? facts->slots.min : sc_job_slots(job);
    gint64 hosts = facts->hosts.min ? facts->hosts.min : job->allocation.length;
    result->verdict = SC_FITS;
    result->certain = TRUE;
    result->reasons = result->not_checked = result->assumptions = (ScList){0};
    result->open_cause = NULL;
    if (slots) {
        if (!result->sized)
            result->size = (ScSize){.tasks = {1, slots}, .hosts = {1, slots}};
        /* Memory for each slot goes by the slots that were granted. */
        if (facts->accounted && result->memory.task.max > 0)
            result->size.memory.min = result->size.memory.max =
                result->memory.task.max * (double)slots;
        result->size.tasks = facts->accounted ? sc_exactly(slots) : result->size.tasks;
        result->size.slots = sc_exactly(slots);
        result->size.hosts =
            hosts ? sc_exactly(hosts) : sc_range_overlap(result->size.hosts, (ScRange){1, slots});
        result->sized = TRUE;
    }
    check_allocation(result, job);
    if (facts->accounted) {
        compare_cores(result, facts);
        compare_memory(result, facts);
    }
}

ScResult *sc_explain_foreign(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                             GError **error)
{
    const ScForeignFacts *facts = job->foreign;
    ScResult *result = sc_judge_foreign(job->request, cluster, context, error);
    if (!result)
        return NULL;
    result->job = job;
    result->queue = facts->queue ? facts->queue : result->queue;
    result->grant = -1;
    result->placement = (ScList){0};
    /* Slurm has already applied its settings to the figures that it shows. */
    if (facts->slots.min && result->verdict != SC_NEVER)
        result->assumptions = (ScList){0};
    if (facts->tasks && result->sized)
        result->size.tasks = sc_exactly(facts->tasks);
    if (facts->slots.min && result->sized)
        result->size.slots = facts->slots;
    if (facts->started) {
        show_started(result, job);
    } else if (facts->ended_unstarted) {
        result->reasons = (ScList){0};
        sc_result_lead_with(
            result,
            sc_reason_new(result->arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                          "this job has ended, and the text does not show that it ever started"));
    } else if (job->id || job->reasons.length) {
        sc_explain_slurm_wait(result, cluster);
    } else {
        sc_suggest_foreign(result, cluster, context);
    }
    return result;
}
