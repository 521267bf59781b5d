/* Turns each of a request's knobs until it can run. */
#include "sched/verdict/evaluate.h"

#include "base/bisect.h"
#include "base/text.h"

enum { MOST_SUGGESTIONS = 3, MOST_RAISED = 64 };

typedef struct {
    ScResult *result;
    const ScCluster *cluster;
    const ScContext *context;
    const ScAdjustable *adjustable;
    gint64 step;
} Turning;

/* The contract is that a suggestion's bsub options can run too. */
static gboolean runs_under_bsub(const Turning *turning, ScList words)
{
    g_autoptr(ScRequest) request = sc_request_new();
    for (guint i = 0; i < words.length; i++) {
        const ScOptionSpec *spec = sc_option_named(words.items[i]);
        sc_request_add(request, spec,
                       (ScSource){.text = words.items[spec->flags & SC_OPT_VALUE ? ++i : i]},
                       SC_FROM_COMMAND_LINE);
    }
    g_autoptr(ScResult) result =
        sc_request_finalize(request, NULL)
            ? sc_evaluate(request, turning->cluster, turning->context, NULL)
            : NULL;
    return result && !sc_verdict_blocks(result->verdict);
}

static void offer(const Turning *turning, const ScResult *varied, const char *value)
{
    ScResult *result = turning->result;
    ScArena *arena = result->arena;
    const char *option = turning->adjustable->option;
    const char *text = sc_foreign_text(arena, result->translation->original->scheduler, option,
                                       value ? value : "");
    ScSuggestion suggestion = {.message =
                                   sc_printf(arena, "%s %s", value ? "ask for" : "leave out", text),
                               .slots = varied->size.slots,
                               .waits = varied->verdict == SC_WAITS};
    SC_EACH (const char, word, varied->translation->words)
        sc_list_add(arena, &suggestion.words, sc_strdup(arena, word));
    if (value)
        suggestion.own_words = sc_text_split(arena, text, " ");
    if (runs_under_bsub(turning, suggestion.words))
        sc_list_add(arena, &result->suggestions, SC_COPY(arena, ScSuggestion, &suggestion));
}

/* With a count of 0 the option is left out. */
static gboolean can_run(const Turning *turning, gint64 count, gboolean is_offered)
{
    const ScAdjustable *adjustable = turning->adjustable;
    g_autofree char *value = count ? g_strdup_printf("%s" SC_COUNT "%s", adjustable->before,
                                                     count * turning->step, adjustable->after)
                                   : NULL;
    g_autoptr(ScRequest) request =
        sc_foreign_vary(turning->result->translation->original, adjustable->option, value);
    g_autoptr(ScResult) varied =
        request ? sc_judge_foreign(request, turning->cluster, turning->context, NULL) : NULL;
    gboolean runs = varied && varied->sized && !sc_verdict_blocks(varied->verdict);
    if (runs && is_offered)
        offer(turning, varied, value);
    return runs;
}

static void turn(const Turning *turning)
{
    const ScAdjustable *adjustable = turning->adjustable;
    ScRange counts = {1, (adjustable->count - 1) / turning->step};
    if (!adjustable->count) {
        can_run(turning, 0, TRUE);
    } else if (adjustable->helps_when_raised) {
        for (gint64 more = 1;
             more <= MOST_RAISED && !can_run(turning, adjustable->count + more, TRUE);)
            more++;
    } else if (can_run(turning, counts.min, FALSE)) {
        while (counts.min < counts.max)
            counts = sc_bisect(counts, can_run(turning, sc_middle(counts), FALSE));
        can_run(turning, counts.min, TRUE);
    }
}

void sc_suggest_foreign(ScResult *result, const ScCluster *cluster, const ScContext *context)
{
    const ScForeign *job = result->translation->original;
    const ScRecord *environment = sc_environment_of(job, cluster);
    const ScField *rule = environment ? sc_record_field(environment, "allocation_rule", 0) : NULL;
    SC_EACH (const ScAdjustable, adjustable, job->adjustables) {
        Turning turning = {result, cluster, context, adjustable, 1};
        gint64 per_host = 0;
        if (rule && g_str_equal(adjustable->option, "-pe") &&
            sc_count_parse(rule->value, &per_host))
            turning.step = MAX(per_host, 1);
        if (result->verdict == SC_NEVER && result->translation->nouns &&
            result->suggestions.length < MOST_SUGGESTIONS)
            turn(&turning);
    }
}
