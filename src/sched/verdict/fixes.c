/* Chooses among the fixes that the search finds, and makes suggestions of them. */
#include "sched/verdict/fixes.h"

#include "base/text.h"
#include "eval/evaluate.h"
#include "result/wording.h"
#include "sched/translate.h"
#include "sched/verdict/search.h"
#include "sched/verdict/translated.h"

/* A fix that leaves less of the time or the memory than this is offered only if it is the best. */
static const double least_useful_part = 0.125;

static gboolean runs_under_bsub(const ScFixSearch *search, ScList words)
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

/* Bits for the ways in which bsub's options may differ more from a request than the nearest do.
 * bsub counts cores where Slurm may count threads, ptile is stricter than a number of nodes, and
 * Grid Engine may let jobs reserve more memory than a host has. */
enum { IN_THREADS = 1, ANY_LAYOUT = 2, NO_MEMORY = 4 };

static ScList loosened_components(ScArena *arena, const ScForeign *job, guint ways)
{
    ScList copies = {0};
    SC_EACH (const ScComponent, component, job->components) {
        ScComponent *copy = SC_COPY(arena, ScComponent, component);
        if ((ways & IN_THREADS) && copy->unit == SC_CORE)
            copy->unit = SC_THREAD;
        if ((ways & ANY_LAYOUT) && copy->nodes.max > 1) {
            copy->nodes = (ScRange){1, SC_OPEN};
            copy->per_node = SC_OPEN;
            copy->fills_nodes = FALSE;
        }
        if (ways & NO_MEMORY)
            copy->task_mb = copy->node_mb = copy->gpu_mb = 0;
        sc_list_add(arena, &copies, copy);
    }
    return copies;
}

/* The nearest bsub options of a fix that can run too; an empty list if there are none. */
static ScList bsub_words(const ScFixSearch *search, const ScForeignFix *fix)
{
    if (runs_under_bsub(search, fix->result->as_bsub->words))
        return fix->result->as_bsub->words;
    for (guint ways = IN_THREADS; ways <= (IN_THREADS | ANY_LAYOUT | NO_MEMORY); ways++) {
        const ScTranslation *translation =
            sc_translate(search->arena, fix->job,
                         loosened_components(search->arena, fix->job, ways), (ScTarget){0}, NULL);
        if (translation && runs_under_bsub(search, translation->words))
            return translation->words;
    }
    return (ScList){0};
}

/* Besides its losses, a fix is worse for each option that it changes or leaves out, for a wait, and
 * for what could not be checked. */
static double rank_of(const ScForeignFix *fix)
{
    const double for_change = 0.1;
    double rank =
        fix->loss.weight + (fix->result->verdict == SC_WAITS) + fix->result->caveats.length;
    SC_EACH (const ScForeignChange, change, fix->changes)
        rank += change->value ? for_change : 1;
    return rank;
}

static int best_first(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    double difference = rank_of(*(ScForeignFix *const *)a) - rank_of(*(ScForeignFix *const *)b);
    return (difference > 0) - (difference < 0);
}

static gboolean changes_all_of(const ScForeignFix *fix, const ScForeignFix *other)
{
    guint shared = 0;
    SC_EACH (const ScForeignChange, theirs, other->changes) {
        SC_EACH (const ScForeignChange, ours, fix->changes)
            shared += g_str_equal(ours->option, theirs->option) &&
                      g_str_equal(ours->before, theirs->before);
    }
    return shared == other->changes.length;
}

/* `offered` are the better fixes, and `all` also has the worse ones. */
static gboolean is_worth_offering(const ScFixSearch *search, const ScForeignFix *fix,
                                  ScList offered, ScList all)
{
    SC_EACH (const ScForeignFix, better, offered) {
        if (changes_all_of(fix, better) || fix->loss.worst_part < least_useful_part ||
            (fix->moves && fix->changes.length > better->changes.length &&
             fix->wants.minutes <= better->wants.minutes))
            return FALSE;
    }
    /* A move may cost run time only if no fix keeps more of it. */
    SC_EACH (const ScForeignFix, other, all) {
        if (fix->moves && fix->wants.minutes < MIN(search->wants.minutes, other->wants.minutes) &&
            (!other->moves || rank_of(other) < rank_of(fix)))
            return FALSE;
    }
    return TRUE;
}

/* The statements of a fix point into its own result, which does not last. */
static ScList copy_as_text(ScArena *arena, const ScForeignFix *fix, ScList statements)
{
    ScList copies = {0};
    ScList texts = sc_wording_list(arena, fix->result->vocabulary, statements);
    SC_EACH (const char, text, texts)
        sc_list_add(arena, &copies, SC_SAY(arena, sc_say_text, .text = sc_strdup(arena, text)));
    return copies;
}

/* Every suggestion has bsub options that can run. Returns FALSE for a fix that has none. */
static gboolean offer(ScResult *result, const ScFixSearch *search, const ScForeignFix *fix)
{
    ScList words = bsub_words(search, fix);
    if (!words.length)
        return FALSE;
    ScArena *arena = result->arena;
    ScEdit edit = sc_foreign_edit(arena, search->job, fix->changes);
    ScSuggestion *suggestion =
        SC_MAKE(arena, ScSuggestion, .remarks = copy_as_text(arena, fix, fix->loss.remarks),
                .caveats = copy_as_text(arena, fix, fix->result->caveats),
                .own_edit = SC_COPY(arena, ScEdit, &edit), .slots = fix->result->size.slots,
                .least_tasks = fix->result->size.tasks.min, .gpus = fix->result->size.gpus,
                .waits = fix->result->verdict == SC_WAITS);
    ScList set = {0};
    ScList left_out = {0};
    SC_EACH (const ScForeignChange, change, fix->changes)
        sc_list_add(arena, change->value ? &set : &left_out,
                    sc_foreign_change_text(arena, search->job, change));
    const char *options = sc_list_join(arena, set, " ");
    suggestion->own_words = sc_text_split(arena, options, " ");
    if (set.length)
        sc_list_add(arena, &suggestion->steps, SC_SAY(arena, "ask for {name}", .name = options));
    if (left_out.length)
        sc_list_add(
            arena, &suggestion->steps,
            SC_SAY(arena, sc_say_fix_leave_out, .name = sc_list_join(arena, left_out, " and ")));
    SC_EACH (const char, word, words)
        sc_list_add(arena, &suggestion->words, sc_strdup(arena, word));
    sc_list_add(arena, &result->suggestions, suggestion);
    return TRUE;
}

/* A changed copy lacks the mistakes that were found while reading, such as an unknown option, and
 * would seem to run. A value that makes no sense is for its diagnostic to correct. */
static gboolean changes_can_help(const ScForeign *job)
{
    SC_EACH (const ScDiag, diag, job->request->diags.list) {
        if (diag->severity == SC_ERROR && diag->code != SC_CODE_TASK_MISMATCH)
            return FALSE;
    }
    return job->components.length == 1;
}

void sc_find_foreign_fixes(ScResult *result, const ScForeign *job, const ScCluster *cluster,
                           const ScContext *context)
{
    if (!sc_verdict_blocks(result->verdict) || cluster->is_lsf || context->without_fixes ||
        !changes_can_help(job))
        return;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScFixSearch search = {scratch, job, cluster, context,
                          .wants = sc_foreign_wants(job, cluster, context)};
    ScList fixes = sc_search_foreign_fixes(&search);
    if (!fixes.length) {
        search.takes_risks = TRUE;
        fixes = sc_search_foreign_fixes(&search);
    }
    ScList offered = {0};
    if (fixes.length)
        g_qsort_with_data(fixes.items, (int)fixes.length, sizeof(void *), best_first, NULL);
    SC_EACH (const ScForeignFix, fix, fixes) {
        if (offered.length < SC_MOST_SUGGESTIONS &&
            is_worth_offering(&search, fix, offered, fixes) && offer(result, &search, fix))
            sc_list_add(scratch, &offered, fix);
    }
}

void sc_offer_next_run(ScResult *result, ScList choices, const ScCluster *cluster,
                       const ScContext *context)
{
    const ScFixSearch search = {result->arena, result->job->request->foreign, cluster,
                                .context = context};
    SC_EACH (const ScList, changes, choices) {
        g_autoptr(ScRequest) request = sc_foreign_vary(search.job, *changes);
        g_autoptr(ScResult) next =
            request ? sc_evaluate_translated(request, cluster, context, NULL) : NULL;
        if (next && !sc_work_is_spent(context->work) && sc_foreign_may_run(next) &&
            offer(result, &search,
                  &(ScForeignFix){*changes, .result = next, .job = request->foreign}))
            return;
    }
    if (choices.length)
        sc_result_not_checked(
            result,
            SC_SAY(result->arena,
                   "what to ask for next time, since no larger amount was found that can run"));
}
