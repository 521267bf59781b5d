/* Fixes that change the number of tasks, their size, or how they lie on the hosts. */
#include "eval/advice/families.h"

#include "eval/size/size.h"
#include "solver/layout.h"

static gint64 task_step(const ScEvaluation *eval)
{
    return ((const ScPlan *)sc_list_first(eval->result->plans))->step;
}

ScList sc_with_tasks(ScEvaluation *eval, ScArena *arena, gint64 tasks)
{
    ScList changes = sc_counts_change(eval, arena, tasks);
    if (eval->request->has_tasks || !changes.length)
        changes = sc_changes_with(arena, changes, "-n", sc_printf(arena, SC_COUNT, tasks));
    return changes;
}

static ScList with_blocks(ScEvaluation *eval, ScArena *arena, gint64 blocks)
{
    return sc_with_tasks(eval, arena, blocks * task_step(eval));
}

static void offer_tasks(const ScVariants *variants, gint64 tasks)
{
    ScArena *arena = variants->eval->arena;
    if (tasks > 0)
        sc_offer(variants, sc_with_tasks(variants->eval, arena, tasks),
                 SC_SAY(arena, sc_say_fix_tasks, .count = tasks));
}

/* The sizes in JOB_SIZE_LIST next below and next above the job's that can run, the nearer first. */
static void take_listed_size(const ScVariants *variants, ScList sizes)
{
    ScEvaluation *eval = variants->eval;
    gint64 asked = eval->result->size.tasks.min;
    gint64 below = 0;
    gint64 above = 0;
    SC_EACH (const gint64, size, sizes) {
        gint64 *side = *size < asked ? &below : &above;
        gboolean nearer = *size < asked ? *size > below : !above || *size < above;
        if (nearer && !sc_work_is_spent(eval->work) &&
            !sc_verdict_blocks(
                sc_variant_verdict(variants, sc_with_tasks(eval, eval->arena, *size))))
            *side = *size;
    }
    gboolean above_first = above && above - asked < asked - below;
    offer_tasks(variants, above_first ? above : below);
    offer_tasks(variants, above_first ? below : above);
}

void sc_change_tasks(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    const ScQueueConfig *const configs[] = {eval->application, eval->queue};
    gint64 fewest = 1;
    for (gsize i = 0; i < G_N_ELEMENTS(configs); i++) {
        if (configs[i] && configs[i]->sizes.length) {
            take_listed_size(variants, configs[i]->sizes);
            return;
        }
        if (configs[i] && configs[i]->tasks_location)
            fewest = MAX(fewest, configs[i]->tasks.min);
    }
    SC_EACH (const ScPlan, plan, eval->result->plans)
        fewest = MAX(fewest, (gint64)plan->terms.length);
    gint64 step = task_step(eval);
    gint64 asked = eval->result->size.tasks.min;
    ScRange blocks = {sc_divide_up(fewest, step), asked / step - 1};
    offer_tasks(
        variants,
        step * (asked < fewest ? blocks.min : sc_variant_largest(variants, with_blocks, blocks)));
}

static ScList with_processor_units(ScEvaluation *eval, ScArena *arena, gint64 units)
{
    return sc_edit_change(eval, arena, sc_edit_processor_units, units);
}

/* core(2)*2 can only become core(2), so a bound of 3 units gives a task 2. */
static gint64 units_given(ScEvaluation *eval, gint64 most)
{
    ScArena *arena = eval->arena;
    g_autoptr(ScRequest) request =
        sc_request_vary(eval->request, with_processor_units(eval, arena, most));
    ScList simples = request ? sc_resreq_simples(arena, request->resreq) : (ScList){0};
    gint64 units = 0;
    SC_EACH (const ScSimple, simple, simples)
        units = MAX(units, simple->affinity ? sc_processor_units(simple->affinity) : 0);
    return units ? MIN(units, most) : most;
}

void sc_lower_processor_units(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScRange fewer = {1, 0};
    const char *level = NULL;
    ScList simples = sc_resreq_simples(eval->arena, eval->request->resreq);
    SC_EACH (const ScSimple, simple, simples) {
        if (simple->affinity && sc_processor_units(simple->affinity) - 1 > fewer.max) {
            fewer.max = sc_processor_units(simple->affinity) - 1;
            level = sc_level_name(simple->affinity->unit);
        }
    }
    gint64 units = sc_variant_largest(variants, with_processor_units, fewer);
    units = units ? units_given(eval, units) : 0;
    ScSuggestion *suggestion =
        units ? sc_offer(
                    variants, with_processor_units(eval, eval->arena, units),
                    SC_SAY(eval->arena, sc_say_fix_processor_units, .count = units, .kind = level))
              : NULL;
    if (suggestion)
        sc_list_add(eval->arena, &suggestion->remarks,
                    SC_SAY(eval->arena, sc_say_remark_processor_units, .count = units,
                           .kind = level, .amount = (double)fewer.max + 1));
}

/* Tries an even split over a few more hosts, and a few more tasks on each host, in turn. GPUs
 * often count for each host, so a job with GPUs tries an even split over fewer hosts instead. */
void sc_change_span(const ScVariants *variants)
{
    const gint64 most_tried = 16;
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScSimple *simple = sc_resreq_simple(eval->result->effective);
    gint64 tasks = eval->result->size.tasks.min;
    if (!simple || !simple->span || tasks < 2 || !sc_resreq_simple(eval->request->resreq))
        return;
    gint64 hosts =
        sc_layout_hosts(sc_layout_of(simple->span, sc_exactly(tasks)), sc_exactly(tasks)).min;
    gint64 old_tile = sc_divide_up(tasks, hosts);
    gboolean has_gpus = eval->result->size.gpus.max > 0;
    for (gint64 more = 1; more <= most_tried; more++) {
        const gint64 tiles[] = {
            hosts + more <= tasks ? sc_divide_up(tasks, hosts + more) : old_tile,
            has_gpus ? sc_divide_up(tasks, MAX(hosts - more, 1)) : old_tile + more};
        for (gsize i = 0; i < G_N_ELEMENTS(tiles); i++) {
            if (tiles[i] != old_tile && tiles[i] <= tasks &&
                sc_offer(variants, sc_edit_change(eval, arena, sc_edit_tile, tiles[i]),
                         SC_SAY(arena, sc_say_fix_tile, .count = tiles[i])))
                return;
        }
    }
    sc_offer(variants, sc_edit_change(eval, arena, sc_edit_tile, 0),
             SC_SAY(arena, sc_say_fix_no_span));
}
