#include "sched/verdict/fixes.h"

#include "base/bisect.h"
#include "base/text.h"
#include "eval/evaluate.h"
#include "sched/verdict/translated.h"

enum { MOST_RAISED = 64 };

typedef struct {
    ScResult *result;
    const ScForeign *job;
    const ScCluster *cluster;
    const ScContext *context;
    const ScAdjustable *number;
    gint64 step; /* the number must be a multiple of this */
} Search;

/* The JSON promises that a suggestion's bsub options can run too. */
static gboolean runs_under_bsub(const Search *search, ScList words)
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
            ? sc_evaluate_bsub(request, search->cluster, search->context, NULL)
            : NULL;
    return result && !sc_verdict_blocks(result->verdict);
}

static void offer(const Search *search, const ScResult *variant, const char *value)
{
    ScArena *arena = search->result->arena;
    const char *text =
        sc_foreign_text(arena, search->job->scheduler, search->number->option, value ? value : "");
    ScSuggestion suggestion = {
        .steps = sc_list_of(
            arena, SC_SAY(arena, value ? "ask for {name}" : sc_say_fix_leave_out, .name = text)),
        .slots = variant->size.slots,
        .waits = variant->verdict == SC_WAITS};
    SC_EACH (const char, word, variant->as_bsub->words)
        sc_list_add(arena, &suggestion.words, sc_strdup(arena, word));
    if (value)
        suggestion.own_words = sc_text_split(arena, text, " ");
    if (runs_under_bsub(search, suggestion.words))
        sc_list_add(arena, &search->result->suggestions, SC_COPY(arena, ScSuggestion, &suggestion));
}

/* With a count of 0 the option is left out. */
static gboolean can_run(const Search *search, gint64 count, gboolean is_offered)
{
    const ScAdjustable *number = search->number;
    g_autofree char *value = count ? g_strdup_printf("%s" SC_COUNT "%s", number->before,
                                                     count * search->step, number->after)
                                   : NULL;
    g_autoptr(ScRequest) request = sc_foreign_vary(search->job, number->option, value);
    g_autoptr(ScResult) variant =
        request ? sc_evaluate_translated(request, search->cluster, search->context, NULL) : NULL;
    gboolean runs = variant && variant->sized && !sc_verdict_blocks(variant->verdict);
    if (runs && is_offered)
        offer(search, variant, value);
    return runs;
}

static void adjust(const Search *search)
{
    const ScAdjustable *number = search->number;
    ScRange counts = {1, (number->count - 1) / search->step};
    if (!number->count) {
        can_run(search, 0, TRUE);
    } else if (number->helps_when_raised) {
        for (gint64 more = 1; more <= MOST_RAISED && !can_run(search, number->count + more, TRUE);)
            more++;
    } else if (can_run(search, counts.min, FALSE)) {
        while (counts.min < counts.max)
            counts = sc_bisect(counts, can_run(search, sc_middle(counts), FALSE));
        can_run(search, counts.min, TRUE);
    }
}

void sc_find_foreign_fixes(ScResult *result, const ScForeign *job, const ScCluster *cluster,
                           const ScContext *context)
{
    const ScForeignRules *rules = sc_foreign_rules(job->scheduler);
    SC_EACH (const ScAdjustable, number, job->adjustables) {
        gint64 step = rules->step ? rules->step(job, cluster, number->option) : 1;
        if (result->verdict == SC_NEVER && !cluster->is_lsf &&
            result->suggestions.length < SC_MOST_SUGGESTIONS)
            adjust(&(Search){result, job, cluster, context, number, step});
    }
}
