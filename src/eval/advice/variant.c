#include "eval/advice/variant.h"

#include "base/bisect.h"

enum { MOST_SUGGESTIONS = 3 };

ScList sc_changes_with(ScArena *arena, ScList changes, const char *name, const char *value)
{
    ScList longer = {0};
    ScChange change = {name, value, NULL};
    sc_list_extend(arena, &longer, changes);
    sc_list_add(arena, &longer, SC_COPY(arena, ScChange, &change));
    return longer;
}

gboolean sc_trial_is_full(const ScTrial *trial)
{
    return trial->eval->result->suggestions.length == MOST_SUGGESTIONS;
}

/* A changed job has to be accepted anew, and a limit on its queue does not follow it to another. */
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

static ScVerdict judge(const ScTrial *trial, ScList changes, ScSuggestion *suggestion)
{
    const ScEvaluation *eval = trial->eval;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList all = {0};
    sc_list_extend(scratch, &all, changes);
    sc_list_extend(scratch, &all, trial->base);
    g_autoptr(ScRequest) request = all.length ? sc_request_vary(eval->request, all) : NULL;
    if (!request)
        return SC_REJECTED;
    ScContext context = context_for(scratch, eval, request);
    ScEvaluation other = {.request = request,
                          .cluster = eval->cluster,
                          .context = &context,
                          .guesses = eval->guesses,
                          .verdict_only = !suggestion};
    sc_pass_run(&other);
    g_autoptr(ScResult) result = other.result;
    if (suggestion) {
        suggestion->words = sc_request_words(eval->arena, request, 0);
        suggestion->evaluated_words = sc_request_words(eval->arena, request, SC_OPT_EVALUATED);
        suggestion->slots = result->size.slots;
        suggestion->least_tasks = result->size.tasks.min;
        sc_list_extend(eval->arena, &suggestion->changes, all);
        suggestion->waits = result->verdict == SC_WAITS;
    }
    return result->sized && !other.unproved ? result->verdict : SC_REJECTED;
}

ScVerdict sc_trial_verdict(const ScTrial *trial, ScList changes)
{
    return judge(trial, changes, NULL);
}

ScSuggestion *sc_trial_offer(const ScTrial *trial, ScList changes, const char *message)
{
    ScEvaluation *eval = trial->eval;
    ScSuggestion suggestion = {
        .message = message && trial->base_message
                       ? sc_printf(eval->arena, "%s, and %s", message, trial->base_message)
                   : message ? message
                             : trial->base_message};
    if (sc_trial_is_full(trial) || sc_verdict_blocks(judge(trial, changes, &suggestion)))
        return NULL;
    /* No options at all would read as no suggestion. */
    if (!suggestion.evaluated_words.length)
        return sc_trial_offer(
            trial,
            sc_changes_with(eval->arena, changes, "-n",
                            sc_printf(eval->arena, SC_COUNT, suggestion.least_tasks)),
            message);
    const char *text = sc_list_join(eval->arena, suggestion.words, " ");
    SC_EACH (const ScSuggestion, known, eval->result->suggestions) {
        if (g_str_equal(sc_list_join(eval->arena, known->words, " "), text))
            return NULL;
    }
    sc_list_add(eval->arena, &eval->result->suggestions,
                SC_COPY(eval->arena, ScSuggestion, &suggestion));
    return sc_list_last(eval->result->suggestions);
}

static gboolean member_can_run(const ScTrial *trial, ScFamily *family, gint64 value)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList changes = family(trial->eval, scratch, value);
    return changes.length && !sc_verdict_blocks(judge(trial, changes, NULL));
}

gint64 sc_trial_largest(const ScTrial *trial, ScFamily *family, ScRange values)
{
    if (sc_range_is_empty(values) || sc_trial_is_full(trial) ||
        !member_can_run(trial, family, values.min))
        return 0;
    while (values.min < values.max)
        values = sc_bisect(values, member_can_run(trial, family, sc_middle(values)));
    return values.min;
}
