#include "eval/advice/fixes.h"

#include "eval/advice/rewrite.h"
#include "eval/advice/variant.h"
#include "eval/settings.h"
#include "eval/size/size.h"
#include "solver/layout.h"

#include <math.h>
#include <string.h>

static ScList one_change(ScArena *arena, const char *name, const char *value)
{
    return sc_changes_with(arena, (ScList){0}, name, value);
}

/* Empty if `text` is NULL, which means that the rewriting changed nothing. */
static ScList with_resreq(ScArena *arena, const char *text)
{
    return text ? one_change(arena, "-R", *text ? text : NULL) : (ScList){0};
}

static void offer(const ScTrial *trial, ScList changes, const char *message)
{
    if (changes.length)
        sc_trial_offer(trial, changes, message);
}

static void suggest_mending(const ScTrial *trial)
{
    ScEvaluation *eval = trial->eval;
    ScList changes = {0};
    SC_EACH (const ScDiag, diag, eval->result->diags.list) {
        if (diag->severity != SC_ERROR)
            continue;
        if (!diag->fix || !(diag->fix_option || sc_location_is_in_request(diag->location)))
            return;
        ScChange change = {diag->fix_option ? diag->fix_option : diag->location.source->option,
                           diag->fix, diag->fix_option ? NULL : diag->location.source};
        sc_list_add(eval->arena, &changes, SC_COPY(eval->arena, ScChange, &change));
    }
    ScSuggestion *suggestion = sc_trial_offer(trial, changes, "the request as corrected");
    if (suggestion)
        suggestion->only_mends = TRUE;
}

static void suggest_unit(const ScTrial *trial)
{
    ScEvaluation *eval = trial->eval;
    const ScQuantity *limit = eval->request->memory_limit;
    ScEvaluation probe = *eval;
    ScUnit unit = sc_rule_bare_unit(&probe, SC_IN_RESREQ);
    ScUnit meant = unit > SC_MB ? SC_MB : unit == SC_KB ? SC_MB : SC_KB;
    /* A figure in KB is plausible only when it is a huge one. */
    if (meant == SC_KB && MAX(eval->result->memory.host.max, eval->result->memory.limit) < 1e6)
        return;
    ScList changes = with_resreq(eval->arena, sc_rewrite_each(eval->arena, eval->request->resreq,
                                                              sc_edit_memory_unit, meant));
    ScList limit_only = {0};
    if (limit && limit->amount.unit == SC_BARE) {
        const char *amount =
            sc_printf(eval->arena, "%s%s", sc_number_text(eval->arena, limit->amount.value),
                      sc_unit_name(meant));
        limit_only = one_change(eval->arena, "-M", amount);
        changes = sc_changes_with(eval->arena, changes, "-M", amount);
    }
    gboolean only_limit_is_huge = meant == SC_KB && eval->result->memory.host.max < 1e6;
    offer(trial, only_limit_is_huge ? limit_only : changes,
          sc_printf(eval->arena, "write %s, since a bare amount is in %s here", sc_unit_name(meant),
                    sc_unit_name(unit)));
}

/* The first queue in which the job starts at once, or else the first in which it starts at all. */
static void suggest_queue(const ScTrial *trial)
{
    ScEvaluation *eval = trial->eval;
    const char *best = NULL;
    SC_EACH (const ScQueueConfig, queue, eval->state->queues) {
        if (queue == eval->queue || queue->name_cut || strcmp(queue->name, "lost_and_found") == 0)
            continue;
        ScVerdict verdict = sc_trial_verdict(trial, one_change(eval->arena, "-q", queue->name));
        best = verdict == SC_FITS || (!best && !sc_verdict_blocks(verdict)) ? queue->name : best;
        if (verdict == SC_FITS)
            break;
    }
    if (best)
        offer(trial, one_change(eval->arena, "-q", best),
              sc_printf(eval->arena, "use queue %s", best));
}

static gint64 task_step(const ScEvaluation *eval)
{
    return ((const ScPlan *)sc_list_first(eval->result->plans))->step;
}

static ScList with_tasks(const ScEvaluation *eval, ScArena *arena, gint64 tasks)
{
    const char *counts = sc_rewrite_counts(arena, eval->request->resreq, tasks);
    ScList changes = with_resreq(arena, counts);
    return eval->request->has_tasks || !counts
               ? sc_changes_with(arena, changes, "-n", sc_printf(arena, SC_COUNT, tasks))
               : changes;
}

static ScList with_blocks(const ScEvaluation *eval, ScArena *arena, gint64 blocks)
{
    return with_tasks(eval, arena, blocks * task_step(eval));
}

static void offer_tasks(const ScTrial *trial, gint64 tasks)
{
    ScArena *arena = trial->eval->arena;
    if (tasks > 0)
        offer(trial, with_tasks(trial->eval, arena, tasks),
              sc_printf(arena, "ask for %s", sc_count_of(arena, tasks, "task")));
}

/* The listed sizes next below and next above that can run, the nearer first. */
static void suggest_listed_size(const ScTrial *trial, ScList sizes)
{
    gint64 asked = trial->eval->result->size.tasks.min;
    gint64 below = 0;
    gint64 above = 0;
    SC_EACH (const gint64, size, sizes) {
        gboolean nearer = *size < asked ? *size > below : !above || *size < above;
        if (nearer && !sc_verdict_blocks(sc_trial_verdict(
                          trial, with_tasks(trial->eval, trial->eval->arena, *size))))
            *(*size < asked ? &below : &above) = *size;
    }
    gboolean above_first = above && above - asked < asked - below;
    offer_tasks(trial, above_first ? above : below);
    offer_tasks(trial, above_first ? below : above);
}

static void suggest_tasks(const ScTrial *trial)
{
    ScEvaluation *eval = trial->eval;
    const ScQueueConfig *const levels[] = {eval->application, eval->queue};
    gint64 fewest = 1;
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (levels[i] && levels[i]->sizes.length) {
            suggest_listed_size(trial, levels[i]->sizes);
            return;
        }
        fewest =
            levels[i] && levels[i]->tasks_location ? MAX(fewest, levels[i]->tasks.min) : fewest;
    }
    SC_EACH (const ScPlan, plan, eval->result->plans)
        fewest = MAX(fewest, (gint64)plan->terms.length);
    gint64 step = task_step(eval);
    gint64 asked = eval->result->size.tasks.min;
    ScRange blocks = {sc_divide_up(fewest, step), asked / step - 1};
    offer_tasks(
        trial, step * (asked < fewest ? blocks.min : sc_trial_largest(trial, with_blocks, blocks)));
}

static ScList with_units(const ScEvaluation *eval, ScArena *arena, gint64 units)
{
    return with_resreq(arena,
                       sc_rewrite_each(arena, eval->request->resreq, sc_edit_cap_units, units));
}

static void suggest_fewer_units(const ScTrial *trial)
{
    ScEvaluation *eval = trial->eval;
    const ScAffinity *largest = NULL;
    ScList simples = sc_resreq_simples(eval->arena, eval->request->resreq);
    SC_EACH (const ScSimple, simple, simples) {
        if (simple->affinity &&
            (!largest || sc_affinity_units(simple->affinity) > sc_affinity_units(largest)))
            largest = simple->affinity;
    }
    gint64 units =
        largest ? sc_trial_largest(trial, with_units, (ScRange){1, sc_affinity_units(largest) - 1})
                : 0;
    if (units)
        offer(trial, with_units(eval, eval->arena, units),
              sc_printf(eval->arena, "give a task at most %s",
                        sc_count_of(eval->arena, units, sc_level_name(largest->unit))));
}

static ScList with_tile(const ScEvaluation *eval, ScArena *arena, gint64 tile)
{
    return with_resreq(arena, sc_rewrite_each(arena, eval->request->resreq, sc_edit_tile, tile));
}

/* An even split over the fewest hosts, or over the most for a job that was spread too thin. */
static void suggest_span(const ScTrial *trial)
{
    const gint64 most_tried = 16;
    ScEvaluation *eval = trial->eval;
    const ScSimple *simple = sc_resreq_simple(eval->result->effective);
    gint64 tasks = eval->result->size.tasks.min;
    if (!simple || !simple->span || tasks < 2 || !sc_resreq_simple(eval->request->resreq))
        return;
    gint64 hosts =
        sc_layout_hosts(sc_layout_of(simple->span, sc_exactly(tasks)), sc_exactly(tasks)).min;
    gint64 old_tile = sc_divide_up(tasks, hosts);
    for (gint64 step = 1; step <= most_tried && !sc_trial_is_full(trial); step++) {
        const gint64 tiles[] = {hosts + step <= tasks ? sc_divide_up(tasks, hosts + step) : 0,
                                old_tile + step <= tasks ? old_tile + step : 0};
        for (gsize i = 0; i < G_N_ELEMENTS(tiles); i++) {
            ScList changes = tiles[i] && tiles[i] != old_tile
                                 ? with_tile(eval, eval->arena, tiles[i])
                                 : (ScList){0};
            if (changes.length &&
                sc_trial_offer(trial, changes,
                               sc_printf(eval->arena,
                                         "put %s on each host, if the program can span hosts",
                                         sc_count_of(eval->arena, tiles[i], "task"))))
                return;
        }
    }
    offer(trial, with_tile(eval, eval->arena, 0), "let the tasks lie on any hosts");
}

static ScList with_memory(const ScEvaluation *eval, ScArena *arena, gint64 mb)
{
    return with_resreq(arena, sc_rewrite_each(arena, eval->request->resreq, sc_edit_memory, mb));
}

static void suggest_memory(const ScTrial *trial)
{
    ScEvaluation *eval = trial->eval;
    const ScMemory *memory = &eval->result->memory;
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        if (g_strcmp0(reason->resource, "mem") != 0)
            continue;
        double asked = memory->task.max > 0 ? memory->task.max : memory->host.max;
        gint64 mb = reason->code == SC_CODE_RESERVATION_LIMIT
                        ? (gint64)(reason->need < reason->have ? ceil(reason->have) : reason->have)
                        : sc_trial_largest(trial, with_memory,
                                           (ScRange){1, (gint64)MIN(ceil(asked) - 1, 1e12)});
        if (mb > 0)
            offer(trial, with_memory(eval, eval->arena, mb),
                  sc_printf(eval->arena, "reserve %s", sc_memory_text(eval->arena, (double)mb)));
        return;
    }
}

/* What has only one cure within the queue is cured in every suggestion that stays in it. */
static ScTrial within_queue(ScEvaluation *eval)
{
    ScArena *arena = eval->arena;
    ScTrial trial = {.eval = eval};
    ScList messages = {0};
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        const char *name = reason->code == SC_CODE_RUN_LIMIT      ? "-W"
                           : reason->code == SC_CODE_MEMORY_LIMIT ? "-M"
                                                                  : NULL;
        const char *dropped = reason->code == SC_CODE_QUEUE_EXCLUSIVE ? "-x"
                              : reason->code == SC_CODE_QUEUE_HOSTS   ? "-m"
                                                                      : NULL;
        const char *value = !name            ? NULL
                            : name[1] == 'W' ? sc_minutes_argument(arena, (gint64)reason->have)
                                             : sc_memory_argument(arena, floor(reason->have));
        if (!name && !(dropped && sc_request_find(eval->request, dropped)))
            continue;
        trial.base = sc_changes_with(arena, trial.base, name ? name : dropped, value);
        sc_list_add(arena, &messages,
                    name ? sc_printf(arena, "lower %s to %s", name, value)
                         : sc_printf(arena, "leave out %s", dropped));
    }
    trial.base_message = messages.length ? sc_list_join(arena, messages, ", and ") : NULL;
    return trial;
}

static void suggest_without(const ScTrial *trial, const char *option)
{
    if (sc_request_find(trial->eval->request, option))
        offer(trial, one_change(trial->eval->arena, option, NULL),
              sc_printf(trial->eval->arena, "leave out %s", option));
}

void sc_suggest(ScEvaluation *eval)
{
    ScTrial plain = {.eval = eval};
    if (!sc_verdict_blocks(eval->result->verdict))
        return;
    if (eval->result->diags.errors)
        suggest_mending(&plain);
    if (eval->request->diags.errors || eval->result->suggestions.length)
        return;
    if (eval->result->plans.length)
        suggest_unit(&plain);
    suggest_queue(&plain);
    ScTrial trial = within_queue(eval);
    if (!eval->result->plans.length ||
        (trial.base.length && sc_trial_offer(&trial, (ScList){0}, NULL)))
        return;
    suggest_tasks(&trial);
    suggest_fewer_units(&trial);
    suggest_span(&trial);
    suggest_memory(&trial);
    suggest_without(&trial, "-x");
    suggest_without(&trial, "-m");
    if (eval->result->suggestions.length || !trial.base.length)
        return;
    suggest_queue(&trial);
}
