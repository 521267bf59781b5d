#include "eval/advice/variant.h"

#include "base/bisect.h"
#include "eval/advice/advice.h"
#include "eval/advice/gpu_queues.h"
#include "eval/certainty/certainty.h"
#include "eval/choose_queue.h"

ScList sc_changes_with(ScArena *arena, ScList changes, const char *name, const char *value)
{
    ScList longer = {0};
    ScChange change = {name, value, NULL};
    sc_list_extend(arena, &longer, changes);
    sc_list_add(arena, &longer, SC_COPY(arena, ScChange, &change));
    return longer;
}

ScList sc_one_change(ScArena *arena, const char *name, const char *value)
{
    return sc_changes_with(arena, (ScList){0}, name, value);
}

ScList sc_resreq_change(ScArena *arena, const char *text)
{
    if (!text)
        return (ScList){0};
    return sc_one_change(arena, "-R", *text ? text : NULL);
}

ScList sc_edit_change(const ScEvaluation *eval, ScArena *arena, ScSimpleEdit *edit, gint64 value)
{
    return sc_resreq_change(arena, sc_rewrite_each(arena, eval->request->resreq, edit, value));
}

gboolean sc_has_enough_suggestions(const ScResult *result)
{
    return result->suggestions.length >= SC_MOST_SUGGESTIONS;
}

/* bsub checks a changed job again, and a limit of its old queue does not apply in another one. */
static ScContext context_for(ScArena *arena, const ScEvaluation *eval, const ScRequest *request)
{
    ScContext context = *eval->context;
    gboolean moved =
        g_strcmp0(sc_list_first(request->queues), sc_list_first(eval->request->queues)) != 0;
    context.submitted = FALSE;
    context.merged &= !moved;
    context.limits = (ScList){0};
    SC_EACH (const ScLimit, limit, eval->context->limits) {
        if (!moved || !limit->consumers[SC_BY_QUEUE].names.length)
            sc_list_add(arena, &context.limits, limit);
    }
    return context;
}

/* `changes`, and then those of `common` for the other options. */
static ScList joined(ScArena *arena, ScList changes, ScList common)
{
    ScList all = {0};
    sc_list_extend(arena, &all, changes);
    SC_EACH (const ScChange, change, common) {
        gboolean replaced = FALSE;
        SC_EACH (const ScChange, own, changes)
            replaced |= g_str_equal(own->name, change->name);
        if (!replaced)
            sc_list_add(arena, &all, change);
    }
    return all;
}

static gboolean has_new_warning(const ScResult *variant, const ScResult *original)
{
    SC_EACH (const ScDiag, diag, variant->diags.list) {
        gboolean is_new = diag->severity == SC_WARNING;
        SC_EACH (const ScDiag, known, original->diags.list)
            is_new &= known->code != diag->code;
        if (is_new)
            return TRUE;
    }
    return FALSE;
}

/* Judges a variant of a job with GPUs as fully as the job itself, and records in `suggestion` what
 * it gives up and what was not checked. FALSE if it should not be offered. */
static gboolean review_gpu_variant(const ScEvaluation *eval, ScEvaluation *variant,
                                   ScSuggestion *suggestion)
{
    ScArena *arena = eval->arena;
    ScSize before = eval->result->size;
    ScSize after = variant->result->size;
    sc_add_warnings(variant);
    if (!sc_is_gpu_job(variant) || has_new_warning(variant->result, eval->result))
        return FALSE;
    sc_find_doubts(variant);
    if (before.gpus.max && (after.gpus.min != before.gpus.min || after.gpus.max < before.gpus.min))
        sc_list_add(arena, &suggestion->remarks,
                    SC_SAY(arena, sc_say_remark_gpus, .range = after.gpus,
                           .part = SC_SAY(arena, sc_say_range, .range = before.gpus)));
    if (before.hosts.max == 1 && after.hosts.max > 1)
        sc_list_add(arena, &suggestion->remarks,
                    SC_SAY(arena, sc_say_remark_hosts, .range = after.hosts));
    /* The statements of the variant are freed with it. */
    SC_EACH (const ScStatement, caveat, variant->result->caveats)
        sc_list_add(arena, &suggestion->caveats,
                    SC_SAY(arena, sc_say_text, .text = sc_result_words(eval->result, caveat)));
    if (variant->result->verdict == SC_UNCHECKED)
        sc_list_add(arena, &suggestion->caveats, SC_SAY(arena, sc_say_caveat_gpus));
    return TRUE;
}

/* Fills in `suggestion`, unless that is NULL. */
static ScVerdict evaluate(const ScVariants *variants, ScList changes, ScSuggestion *suggestion)
{
    const ScEvaluation *eval = variants->eval;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList all = joined(scratch, changes, variants->changes);
    g_autoptr(ScRequest) request = all.length ? sc_request_vary(eval->request, all) : NULL;
    if (!request)
        return SC_REJECTED;
    ScContext context = context_for(scratch, eval, request);
    gboolean was_interactive = eval->context->submitted && eval->queue &&
                               eval->queue->interactive == SC_TAKES_ONLY_INTERACTIVE;
    g_autoptr(ScEvaluation) variant =
        sc_choose_queue(&(ScInput){request, eval->input.cluster, &context, eval->input.readings,
                                   !suggestion, was_interactive});
    const ScResult *result = variant->result;
    if (!result->sized || variant->unproved || sc_verdict_blocks(result->verdict))
        return SC_REJECTED;
    if (suggestion && !eval->request->diags.errors && sc_is_gpu_job(eval) &&
        !review_gpu_variant(eval, variant, suggestion))
        return SC_REJECTED;
    if (suggestion) {
        suggestion->words = sc_request_words(eval->arena, request, 0);
        suggestion->evaluated_words = sc_request_words(eval->arena, request, SC_OPT_EVALUATED);
        suggestion->slots = result->size.slots;
        suggestion->gpus = result->size.gpus;
        suggestion->least_tasks = result->size.tasks.min;
        suggestion->waits = result->verdict == SC_WAITS;
        sc_list_extend(eval->arena, &suggestion->changes, all);
    }
    return result->verdict;
}

ScVerdict sc_variant_verdict(const ScVariants *variants, ScList changes)
{
    return evaluate(variants, changes, NULL);
}

ScSuggestion *sc_variant_offer(const ScVariants *variants, ScList changes, const ScStatement *step)
{
    ScArena *arena = variants->eval->arena;
    ScResult *result = variants->eval->result;
    ScSuggestion suggestion = {0};
    if (sc_has_enough_suggestions(result) ||
        sc_verdict_blocks(evaluate(variants, changes, &suggestion)))
        return NULL;
    /* A suggestion without any options would look like no suggestion. */
    if (!suggestion.evaluated_words.length)
        return sc_variant_offer(variants,
                                sc_changes_with(arena, changes, "-n",
                                                sc_printf(arena, SC_COUNT, suggestion.least_tasks)),
                                step);
    const char *options = sc_list_join(arena, suggestion.words, " ");
    SC_EACH (const ScSuggestion, known, result->suggestions) {
        if (g_str_equal(sc_list_join(arena, known->words, " "), options))
            return NULL;
    }
    if (step)
        sc_list_add(arena, &suggestion.steps, step);
    sc_list_extend(arena, &suggestion.steps, variants->steps);
    sc_list_add(arena, &result->suggestions, SC_COPY(arena, ScSuggestion, &suggestion));
    return sc_list_last(result->suggestions);
}

ScSuggestion *sc_offer(const ScVariants *variants, ScList changes, const ScStatement *step)
{
    return changes.length ? sc_variant_offer(variants, changes, step) : NULL;
}

static gboolean runs_with(const ScVariants *variants, ScChanger *changer, gint64 value)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList changes = changer(variants->eval, scratch, value);
    return changes.length && !sc_verdict_blocks(evaluate(variants, changes, NULL));
}

gint64 sc_variant_largest(const ScVariants *variants, ScChanger *changer, ScRange values)
{
    if (sc_range_is_empty(values) || sc_has_enough_suggestions(variants->eval->result) ||
        !runs_with(variants, changer, values.min))
        return 0;
    while (values.min < values.max)
        values = sc_bisect(values, runs_with(variants, changer, sc_middle(values)));
    return values.min;
}
