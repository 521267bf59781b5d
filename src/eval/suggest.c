#include "eval/suggest.h"

#include "eval/rewrite.h"
#include "eval/size.h"

#include <string.h>

enum { MOST_SUGGESTIONS = 3 };

/* The changes (ScChange) that make one member of a family of requests; none if it has no such. */
typedef ScList Family(const ScPass *pass, ScArena *arena, gint64 value);

static void add_change(ScArena *arena, ScList *changes, const char *name, const char *value)
{
    ScChange change = {name, value, NULL};
    sc_list_add(arena, changes, SC_COPY(arena, ScChange, &change));
}

/* Judges the changed request, and describes it in `suggestion` (if not NULL) when it can run. */
static gboolean can_run(const ScPass *pass, ScList changes, ScSuggestion *suggestion)
{
    g_autoptr(ScRequest) request = changes.length ? sc_request_vary(pass->request, changes) : NULL;
    if (!request)
        return FALSE;
    g_autoptr(ScResult) result = sc_pass_again(pass, request, pass->guesses).result;
    if (sc_verdict_blocks(result->verdict) || !result->sized)
        return FALSE;
    if (suggestion) {
        suggestion->words = sc_request_words(pass->arena, request, 0);
        suggestion->judged_words = sc_request_words(pass->arena, request, SC_OPT_JUDGED);
        suggestion->slots = result->size.slots;
    }
    return TRUE;
}

static ScSuggestion *offer(ScPass *pass, ScList changes, const char *message)
{
    ScSuggestion suggestion = {.message = message};
    if (pass->result->suggestions.length == MOST_SUGGESTIONS ||
        !can_run(pass, changes, &suggestion) || !suggestion.words.length)
        return NULL;
    ScSuggestion *kept = SC_COPY(pass->arena, ScSuggestion, &suggestion);
    sc_list_add(pass->arena, &pass->result->suggestions, kept);
    return kept;
}

static gboolean member_can_run(const ScPass *pass, Family *family, gint64 value)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    return can_run(pass, family(pass, scratch, value), NULL);
}

/* The largest of `values` whose member can run, given that smaller ones are easier; else 0. */
static gint64 largest_that_runs(const ScPass *pass, Family *family, ScRange values)
{
    if (sc_range_is_empty(values) || pass->result->suggestions.length == MOST_SUGGESTIONS ||
        !member_can_run(pass, family, values.min))
        return 0;
    while (values.min < values.max) {
        gint64 middle = values.max - (values.max - values.min) / 2;
        if (member_can_run(pass, family, middle))
            values.min = middle;
        else
            values.max = middle - 1;
    }
    return values.min;
}

static void suggest_mending(ScPass *pass)
{
    ScList changes = {0};
    SC_EACH (const ScDiag, diag, pass->result->diags.list) {
        if (diag->severity != SC_FAULT)
            continue;
        const ScSource *source = diag->spot.source;
        if (!diag->fix || !(diag->fix_option || source->option))
            return;
        ScChange change = {diag->fix_option ? diag->fix_option : source->option, diag->fix,
                           diag->fix_option ? NULL : source};
        sc_list_add(pass->arena, &changes, SC_COPY(pass->arena, ScChange, &change));
    }
    ScSuggestion *suggestion = offer(pass, changes, "the request as corrected");
    if (suggestion)
        suggestion->only_mends = TRUE;
}

static gint64 task_step(const ScPass *pass)
{
    return ((const ScPlan *)sc_list_first(pass->result->plans))->step;
}

static ScList with_blocks(const ScPass *pass, ScArena *arena, gint64 blocks)
{
    ScList changes = {0};
    gint64 tasks = blocks * task_step(pass);
    const char *counts = sc_rewrite_counts(arena, pass->request->resreq, tasks);
    if (pass->request->has_tasks || !counts)
        add_change(arena, &changes, "-n", sc_printf(arena, SC_COUNT, tasks));
    if (counts)
        add_change(arena, &changes, "-R", counts);
    return changes;
}

static void suggest_fewer_tasks(ScPass *pass)
{
    gint64 fewest = 1;
    SC_EACH (const ScPlan, plan, pass->result->plans)
        fewest = MAX(fewest, (gint64)plan->terms.length);
    gint64 step = task_step(pass);
    gint64 blocks = largest_that_runs(pass, with_blocks,
                                      (ScRange){fewest, pass->result->size.tasks.min / step - 1});
    if (blocks)
        offer(
            pass, with_blocks(pass, pass->arena, blocks),
            sc_printf(pass->arena, "ask for %s", sc_count_of(pass->arena, blocks * step, "task")));
}

static ScList with_units(const ScPass *pass, ScArena *arena, gint64 units)
{
    ScList changes = {0};
    const char *text = sc_rewrite_each(arena, pass->request->resreq, sc_edit_cap_units, units);
    if (text)
        add_change(arena, &changes, "-R", text);
    return changes;
}

static void suggest_fewer_units(ScPass *pass)
{
    const ScAffinity *largest = NULL;
    ScList simples = sc_resreq_simples(pass->arena, pass->request->resreq);
    SC_EACH (const ScSimple, simple, simples) {
        if (simple->affinity &&
            (!largest || sc_affinity_units(simple->affinity) > sc_affinity_units(largest)))
            largest = simple->affinity;
    }
    gint64 units =
        largest ? largest_that_runs(pass, with_units, (ScRange){1, sc_affinity_units(largest) - 1})
                : 0;
    if (units)
        offer(pass, with_units(pass, pass->arena, units),
              sc_printf(pass->arena, "give a task at most %s",
                        sc_count_of(pass->arena, units, sc_level_name(largest->unit))));
}

void sc_suggest(ScPass *pass)
{
    if (!sc_verdict_blocks(pass->result->verdict))
        return;
    if (pass->result->diags.faults) {
        suggest_mending(pass);
        return;
    }
    suggest_fewer_tasks(pass);
    suggest_fewer_units(pass);
}
