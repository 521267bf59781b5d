#include "eval/advice/advice.h"

#include "eval/advice/rewrite.h"
#include "eval/advice/variant.h"
#include "eval/settings.h"
#include "eval/size/size.h"
#include "solver/layout.h"

#include <math.h>

static ScList one_change(ScArena *arena, const char *name, const char *value)
{
    return sc_changes_with(arena, (ScList){0}, name, value);
}

/* `text` is the new -R: "" to remove it, or NULL if it has not changed. */
static ScList with_resreq(ScArena *arena, const char *text)
{
    if (!text)
        return (ScList){0};
    return one_change(arena, "-R", *text ? text : NULL);
}

static ScList with_edit(const ScEvaluation *eval, ScArena *arena, ScSimpleEdit *edit, gint64 value)
{
    return with_resreq(arena, sc_rewrite_each(arena, eval->request->resreq, edit, value));
}

static gboolean offer(const ScVariants *variants, ScList changes, const ScStatement *step)
{
    return changes.length && sc_variant_offer(variants, changes, step);
}

/* Applies the fix of every error among the diagnostics, if each has one. */
static void correct_errors(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScList changes = {0};
    SC_EACH (const ScDiag, diag, eval->result->diags.list) {
        if (diag->severity != SC_ERROR)
            continue;
        if (!diag->fix || !(diag->fix_option || sc_location_is_in_request(diag->location)))
            return;
        ScChange change = {diag->fix_option, diag->fix, NULL};
        if (!diag->fix_option)
            change = (ScChange){diag->location.source->option, diag->fix, diag->location.source};
        sc_list_add(eval->arena, &changes, SC_COPY(eval->arena, ScChange, &change));
    }
    ScSuggestion *suggestion =
        sc_variant_offer(variants, changes, SC_SAY(eval->arena, sc_say_fix_corrected));
    if (suggestion)
        suggestion->only_corrects = TRUE;
}

/* The user may have expected amounts of memory without a unit to be in another unit. */
static void write_unit(const ScVariants *variants)
{
    const double huge_mb = 1e6;
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScMemory *memory = &eval->result->memory;
    const ScQuantity *limit = eval->request->memory_limit;
    ScUnit unit = sc_bare_unit(eval, SC_IN_RESREQ);
    ScUnit meant = unit == SC_MB ? SC_KB : SC_MB;
    /* Only a huge number is likely to have been meant in KB. */
    if (!eval->result->plans.length ||
        (meant == SC_KB && MAX(memory->host.max, memory->limit) < huge_mb))
        return;
    ScList changes = {0};
    if (meant != SC_KB || memory->host.max >= huge_mb)
        changes = with_edit(eval, arena, sc_edit_memory_unit, meant);
    if (limit && limit->amount.unit == SC_BARE)
        changes =
            sc_changes_with(arena, changes, "-M",
                            sc_printf(arena, "%s%s", sc_number_text(arena, limit->amount.value),
                                      sc_unit_name(meant)));
    offer(variants, changes,
          SC_SAY(arena, sc_say_fix_unit, .text = sc_unit_name(meant), .other = sc_unit_name(unit)));
}

/* The first queue in which the job starts at once, or else the first in which it starts at all. */
static void change_queue(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    const char *best = NULL;
    SC_EACH (const ScQueueConfig, queue, eval->state->queues) {
        if (queue == eval->queue || queue->name_truncated ||
            g_str_equal(queue->name, "lost_and_found"))
            continue;
        ScVerdict verdict =
            sc_variant_verdict(variants, one_change(eval->arena, "-q", queue->name));
        best = verdict == SC_FITS || (!best && !sc_verdict_blocks(verdict)) ? queue->name : best;
        if (verdict == SC_FITS)
            break;
    }
    if (best)
        offer(variants, one_change(eval->arena, "-q", best),
              SC_SAY(eval->arena, sc_say_fix_queue, .queue = best));
}

static gint64 task_step(const ScEvaluation *eval)
{
    return ((const ScPlan *)sc_list_first(eval->result->plans))->step;
}

static ScList with_tasks(const ScEvaluation *eval, ScArena *arena, gint64 tasks)
{
    const char *counts = sc_rewrite_counts(arena, eval->request->resreq, tasks);
    ScList changes = with_resreq(arena, counts);
    if (eval->request->has_tasks || !counts)
        changes = sc_changes_with(arena, changes, "-n", sc_printf(arena, SC_COUNT, tasks));
    return changes;
}

static ScList with_blocks(const ScEvaluation *eval, ScArena *arena, gint64 blocks)
{
    return with_tasks(eval, arena, blocks * task_step(eval));
}

static void offer_tasks(const ScVariants *variants, gint64 tasks)
{
    ScArena *arena = variants->eval->arena;
    if (tasks > 0)
        offer(variants, with_tasks(variants->eval, arena, tasks),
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
        if (nearer &&
            !sc_verdict_blocks(sc_variant_verdict(variants, with_tasks(eval, eval->arena, *size))))
            *side = *size;
    }
    gboolean above_first = above && above - asked < asked - below;
    offer_tasks(variants, above_first ? above : below);
    offer_tasks(variants, above_first ? below : above);
}

static void change_tasks(const ScVariants *variants)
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

static ScList with_processor_units(const ScEvaluation *eval, ScArena *arena, gint64 units)
{
    return with_edit(eval, arena, sc_edit_processor_units, units);
}

static void lower_processor_units(const ScVariants *variants)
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
    if (units)
        offer(variants, with_processor_units(eval, eval->arena, units),
              SC_SAY(eval->arena, sc_say_fix_processor_units, .count = units, .kind = level));
}

/* Tries an even split over a few more hosts, and a few more tasks on each host, in turn. */
static void change_span(const ScVariants *variants)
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
    for (gint64 more = 1; more <= most_tried && !sc_has_enough_suggestions(eval->result); more++) {
        const gint64 tiles[] = {
            hosts + more <= tasks ? sc_divide_up(tasks, hosts + more) : old_tile, old_tile + more};
        for (gsize i = 0; i < G_N_ELEMENTS(tiles); i++) {
            if (tiles[i] != old_tile && tiles[i] <= tasks &&
                offer(variants, with_edit(eval, arena, sc_edit_tile, tiles[i]),
                      SC_SAY(arena, sc_say_fix_tile, .count = tiles[i])))
                return;
        }
    }
    offer(variants, with_edit(eval, arena, sc_edit_tile, 0), SC_SAY(arena, sc_say_fix_no_span));
}

static ScList with_memory(const ScEvaluation *eval, ScArena *arena, gint64 mb)
{
    return with_edit(eval, arena, sc_edit_memory, mb);
}

static void change_memory(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    const ScMemory *memory = &eval->result->memory;
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        ScFigures figures = reason->figures;
        if (g_strcmp0(figures.resource, "mem") != 0)
            continue;
        double asked = memory->task.max > 0 ? memory->task.max : memory->host.max;
        gint64 mb = 0;
        if (reason->code == SC_CODE_RESERVATION_LIMIT)
            mb = (gint64)(figures.need < figures.have ? ceil(figures.have) : figures.have);
        else
            mb = sc_variant_largest(variants, with_memory,
                                    (ScRange){1, (gint64)MIN(ceil(asked) - 1, 1e12)});
        if (mb > 0)
            offer(variants, with_memory(eval, eval->arena, mb),
                  SC_SAY(eval->arena, sc_say_fix_memory, .amount = (double)mb));
        return;
    }
}

static void leave_out_options(const ScVariants *variants)
{
    static const char *const options[] = {"-x", "-m"};
    ScEvaluation *eval = variants->eval;
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        if (sc_request_find(eval->request, options[i]))
            offer(variants, one_change(eval->arena, options[i], NULL),
                  SC_SAY(eval->arena, sc_say_fix_leave_out, .name = options[i]));
    }
}

static const char *minutes_value(ScArena *arena, double minutes)
{
    return sc_minutes_argument(arena, (gint64)minutes);
}

static const char *memory_value(ScArena *arena, double mb)
{
    return sc_memory_argument(arena, floor(mb));
}

/* Reasons that have only one cure within the queue: lower an option to what is allowed, or, where
 * there is no function for its value, leave it out. */
static const struct {
    ScCode code;
    const char *option;
    const char *(*value)(ScArena *arena, double allowed);
} only_cures[] = {
    {SC_CODE_RUN_LIMIT, "-W", minutes_value},
    {SC_CODE_MEMORY_LIMIT, "-M", memory_value},
    {SC_CODE_QUEUE_EXCLUSIVE, "-x", NULL},
    {SC_CODE_QUEUE_HOSTS, "-m", NULL},
};

static ScVariants with_only_cures(ScEvaluation *eval)
{
    ScArena *arena = eval->arena;
    ScVariants variants = {.eval = eval};
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        for (gsize i = 0; i < G_N_ELEMENTS(only_cures); i++) {
            const char *option = only_cures[i].option;
            if (only_cures[i].code != reason->code || !sc_request_find(eval->request, option))
                continue;
            const char *value =
                only_cures[i].value ? only_cures[i].value(arena, reason->figures.have) : NULL;
            variants.changes = sc_changes_with(arena, variants.changes, option, value);
            sc_list_add(arena, &variants.steps,
                        SC_SAY(arena, value ? sc_say_fix_lower : sc_say_fix_leave_out,
                               .name = option, .text = value));
        }
    }
    return variants;
}

typedef void Fix(const ScVariants *variants);

/* The fixes, in the order they are offered. The first list keeps the job's size and its limits. */
static Fix *const same_job_fixes[] = {write_unit, change_queue};
static Fix *const smaller_job_fixes[] = {change_tasks, lower_processor_units, change_span,
                                         change_memory, leave_out_options};

void sc_find_fixes(ScEvaluation *eval)
{
    const ScResult *result = eval->result;
    ScVariants unchanged = {.eval = eval};
    if (!sc_verdict_blocks(result->verdict))
        return;
    if (result->diags.errors)
        correct_errors(&unchanged);
    if (eval->request->diags.errors || result->suggestions.length)
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(same_job_fixes); i++)
        same_job_fixes[i](&unchanged);

    ScVariants cured = with_only_cures(eval);
    if (!result->plans.length ||
        (cured.changes.length && sc_variant_offer(&cured, (ScList){0}, NULL)))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(smaller_job_fixes); i++)
        smaller_job_fixes[i](&cured);
    if (!result->suggestions.length && cured.changes.length)
        change_queue(&cured);
}
