#include "sched/slurm_count/node.h"

#include <math.h>

/* So many tasks share so many cores. */
typedef struct {
    gint64 cores, tasks;
} Sharing;

static gint64 usable_threads(const ScSlurmNeed *need, ScSlurmShape node)
{
    return need->threads ? MIN(need->threads, node.threads) : node.threads;
}

static Sharing sharing_of(const ScSlurmNeed *need, ScSlurmShape node)
{
    gint64 threads = usable_threads(need, node);
    gboolean is_alone =
        need->most_tasks == 1 && need->room_for_tasks <= 1 && need->least_cpus <= need->cpus;
    if (is_alone || need->per_core == 1 || need->cpus % threads == 0)
        return (Sharing){sc_divide_up(need->cpus, threads), 1};
    if (need->per_core && sc_multiply(need->per_core, need->cpus) < threads)
        return (Sharing){1, need->per_core};
    return (Sharing){need->cpus, threads};
}

static gint64 cores_for(Sharing sharing, gint64 tasks)
{
    return sc_divide_up(sc_multiply(tasks, sharing.cores), sharing.tasks);
}

/* Slurm rounds the least CPUs of a node down to those of whole tasks. */
static gint64 least_tasks(const ScSlurmNeed *need)
{
    return need->least_cpus / need->cpus;
}

gboolean sc_slurm_takes_fixed_share(const ScSlurmNeed *need)
{
    return need->unit == SC_SLURM_NODE || MAX(least_tasks(need), 1) >= need->most_tasks;
}

static ScCharge charge_of(const ScSlurmNeed *need, ScSlurmShape node)
{
    Sharing sharing = sharing_of(need, node);
    ScCharge charge = {.per_task = need->cpus, .most_per_task = need->cpus, .most = node.cpus};
    if (need->unit == SC_SLURM_NODE) {
        charge.whole = node.cpus == SC_OPEN ? 0 : node.cpus;
        charge.most_per_task = node.cpus;
        return charge;
    }
    if (need->unit == SC_SLURM_SOCKET && node.sockets && node.cpus != SC_OPEN) {
        gint64 cores = MAX(node.cpus / node.threads / node.sockets, 1);
        charge.unit_slots = cores * node.threads;
        charge.units = sharing.cores;
        charge.tasks = sc_multiply(sharing.tasks, cores);
        /* Slurm may spread even one task over several sockets. */
        charge.most_per_task = sc_multiply(charge.unit_slots, need->cpus);
    } else if (need->unit != SC_SLURM_CPU && sharing.tasks == 1) {
        charge.per_task = charge.most_per_task = sc_multiply(sharing.cores, node.threads);
    } else if (need->unit != SC_SLURM_CPU) {
        charge.unit_slots = node.threads;
        charge.units = sharing.cores;
        charge.tasks = sharing.tasks;
    }
    if (least_tasks(need) > 1)
        charge.whole = sc_charge_least(&charge, least_tasks(need));
    return charge;
}

gint64 sc_slurm_cpus_needed(const ScSlurmNeed *need, ScSlurmShape node, gint64 tasks)
{
    gint64 cores = cores_for(sharing_of(need, node), MAX(tasks, need->room_for_tasks));
    gint64 least = sc_divide_up(need->least_cpus, usable_threads(need, node));
    return sc_multiply(MAX(cores, least), node.threads);
}

gint64 sc_slurm_usable_cpus(const ScSlurmNeed *need, ScSlurmShape node, gint64 allocated)
{
    if (need->unit == SC_SLURM_CPU || allocated == SC_OPEN)
        return allocated;
    return allocated / node.threads * usable_threads(need, node);
}

gint64 sc_slurm_cpus_with_memory(const ScSlurmNeed *need, ScSlurmShape node, gint64 tasks)
{
    ScCharge charge = charge_of(need, node);
    return sc_slurm_usable_cpus(need, node,
                                sc_charge_least(&charge, MAX(tasks, need->room_for_tasks)));
}

static gint64 tasks_by_cores(const ScSlurmNeed *need, ScSlurmShape node)
{
    if (node.cpus == SC_OPEN)
        return SC_OPEN;
    gint64 by_sockets = sc_multiply(need->per_socket, node.sockets);
    if (sc_slurm_cpus_needed(need, node, 1) > node.cpus ||
        (by_sockets && by_sockets < need->room_for_tasks))
        return 0;
    Sharing sharing = sharing_of(need, node);
    gint64 cores = node.cpus / node.threads;
    if (by_sockets)
        cores = MIN(cores, sc_multiply(node.sockets, cores_for(sharing, need->per_socket)));
    return sc_multiply(cores, sharing.tasks) / sharing.cores;
}

static gint64 tasks_by_memory(const ScSlurmNeed *need, ScSlurmShape node, const ScCharge *charge)
{
    double usable = need->cpu_mb > 0 ? floor(node.mb / need->cpu_mb + 1e-9) : INFINITY;
    if (usable >= (double)G_MAXINT32)
        return SC_OPEN;
    gint64 cpus = (gint64)usable;
    if (need->unit != SC_SLURM_CPU)
        cpus = cpus / usable_threads(need, node) * node.threads;
    return sc_charge_tasks_within(charge, cpus);
}

ScTermFit sc_slurm_fit(const ScSlurmNeed *need, ScSlurmShape node)
{
    ScTermFit fit = {tasks_by_cores(need, node), .charge = charge_of(need, node), .same = 1,
                     .can_be_first = TRUE};
    gint64 by_memory = tasks_by_memory(need, node, &fit.charge);
    fit.tasks = MIN(fit.tasks, by_memory);
    if (fit.tasks < need->room_for_tasks || fit.charge.whole > node.cpus)
        fit.tasks = 0;
    fit.charge.whole = MIN(fit.charge.whole, node.cpus);
    return fit;
}
