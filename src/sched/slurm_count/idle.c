#include "sched/slurm_count/idle.h"

#include "eval/limits/cap.h"
#include "sched/slurm_cluster/model.h"

/* Whether only the CPUs of a node decide how many tasks it gets. */
static gboolean is_plain(const ScForeign *job, const ScSlurmNode *node, const ScResult *result)
{
    static const char *const layouts[] = {"--distribution", "--spread-job", "--nodelist"};
    const ScComponent *component = sc_list_first(job->components);
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        if (sc_peek(job, layouts[i]))
            return FALSE;
    }
    return job->components.length == 1 && component->per_node == SC_OPEN &&
           node->cpus >= component->units && !result->size.gpus.max &&
           component->task_mb * (double)node->cpus <= (double)(node->memory * component->units) &&
           (component->nodes.min == component->nodes.max || !sc_peek(job, "--nodes"));
}

/* Returns the least CPUs of the job where the layout is not known. Tasks that are smaller than a
 * core fill the cores that the job has already, so they waste none. */
static gint64 idle_cpus(const ScForeignCase *in, const ScResult *result)
{
    const ScForeign *job = in->job;
    ScList shapes = sc_slurm_shapes(in);
    const ScSlurmNode *node = sc_list_first(shapes);
    const ScComponent *component = sc_list_first(job->components);
    ScRange cpus = result->size.slots;
    if (shapes.length != 1 || node->threads < 2 || component->units < node->threads ||
        !is_plain(job, node, result) ||
        result->size.hosts.min > sc_slurm_model(in->cluster)->nodes.length)
        return cpus.min;
    gint64 total = 0;
    gint64 tasks = component->tasks.min;
    for (gint64 others = result->size.hosts.min - 1; others >= 0; others--) {
        gint64 here = MIN(tasks - others, node->cpus / component->units);
        total += sc_divide_up(here * component->units, node->threads) * node->threads;
        tasks -= here;
    }
    return CLAMP(total, cpus.min, cpus.max);
}

void sc_slurm_check_idle_layout(const ScForeignCase *in, ScResult *result)
{
    if (!result->tightest || sc_verdict_blocks(result->verdict))
        return;
    const ScCap *cap = result->tightest->statement->cap;
    double need = (double)idle_cpus(in, result);
    if (need <= cap->amount)
        return;
    ScReason *reason = sc_cap_reason(
        in->arena, cap, SC_NEVER,
        SC_SAY(
            in->arena,
            "on idle nodes Slurm gives this job {need:full} in whole cores, but {allows} {have}; "
            "--ntasks-per-node can spread its tasks more evenly",
            .figures = sc_cap_figures(cap, need, cap->amount)));
    sc_reason_uses(reason, SC_RULE_SLURM_IDLE_LAYOUT);
    sc_result_lead_with(result, reason);
}
