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
    return trial->pass->result->suggestions.length == MOST_SUGGESTIONS;
}

/* A changed job has to be accepted anew, and a limit on its queue does not follow it to another. */
static ScContext context_for(ScArena *arena, const ScPass *pass, const ScRequest *request)
{
    ScContext context = *pass->context;
    gboolean moved =
        g_strcmp0(sc_list_first(request->queues), sc_list_first(pass->request->queues)) != 0;
    context.submitted = FALSE;
    context.merged &= !moved;
    context.limits = (ScList){0};
    SC_EACH (const ScLimit, limit, pass->context->limits) {
        if (!moved || !limit->consumers[SC_BY_QUEUE].names.length)
            sc_list_add(arena, &context.limits, limit);
    }
    return context;
}

static ScVerdict judge(const ScTrial *trial, ScList changes, ScSuggestion *suggestion)
{
    const ScPass *pass = trial->pass;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList all = {0};
    sc_list_extend(scratch, &all, changes);
    sc_list_extend(scratch, &all, trial->base);
    g_autoptr(ScRequest) request = all.length ? sc_request_vary(pass->request, all) : NULL;
    if (!request)
        return SC_REJECTED;
    ScContext context = context_for(scratch, pass, request);
    ScPass other = {.request = request,
                    .cluster = pass->cluster,
                    .context = &context,
                    .guesses = pass->guesses,
                    .verdict_only = !suggestion};
    sc_pass_run(&other);
    g_autoptr(ScResult) result = other.result;
    if (suggestion) {
        suggestion->words = sc_request_words(pass->arena, request, 0);
        suggestion->judged_words = sc_request_words(pass->arena, request, SC_OPT_JUDGED);
        suggestion->slots = result->size.slots;
        suggestion->least_tasks = result->size.tasks.min;
        sc_list_extend(pass->arena, &suggestion->changes, all);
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
    ScPass *pass = trial->pass;
    ScSuggestion suggestion = {
        .message = message && trial->base_message
                       ? sc_printf(pass->arena, "%s, and %s", message, trial->base_message)
                   : message ? message
                             : trial->base_message};
    if (sc_trial_is_full(trial) || sc_verdict_blocks(judge(trial, changes, &suggestion)))
        return NULL;
    /* No options at all would read as no suggestion. */
    if (!suggestion.judged_words.length)
        return sc_trial_offer(
            trial,
            sc_changes_with(pass->arena, changes, "-n",
                            sc_printf(pass->arena, SC_COUNT, suggestion.least_tasks)),
            message);
    const char *text = sc_list_join(pass->arena, suggestion.words, " ");
    SC_EACH (const ScSuggestion, known, pass->result->suggestions) {
        if (g_str_equal(sc_list_join(pass->arena, known->words, " "), text))
            return NULL;
    }
    sc_list_add(pass->arena, &pass->result->suggestions,
                SC_COPY(pass->arena, ScSuggestion, &suggestion));
    return sc_list_last(pass->result->suggestions);
}

static gboolean member_can_run(const ScTrial *trial, ScFamily *family, gint64 value)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList changes = family(trial->pass, scratch, value);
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
