#include "eval/advice/variant.h"

#include "base/bisect.h"
#include "eval/advice/advice.h"
#include "eval/advice/own_text.h"
#include "eval/certainty/certainty.h"
#include "eval/choose_queue.h"
#include "eval/submit/default_limits.h"

#include <math.h>

/* The system uses some of a host's memory, so a job that reserves all of it never starts. */
static const double memory_left_free = 0.05;

/* A correction can bring the next warning to light. */
enum { MOST_CORRECTIONS = 6 };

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

/* Evaluates `request` with `changes`. `owner` frees the variant. NULL if bsub could not read it,
 * or if the work is spent. */
static ScEvaluation *vary(ScSearch *search, ScArena *owner, const ScRequest *request,
                          ScList changes, gboolean verdict_only)
{
    const ScEvaluation *job = search->job;
    ScRequest *varied = sc_work_is_spent(job->work) ? NULL : sc_request_vary(request, changes);
    if (!varied)
        return NULL;
    sc_arena_own(owner, varied, (GDestroyNotify)sc_request_free);
    ScContext context = context_for(owner, job, varied);
    ScInput input = job->input;
    input.request = varied;
    input.context = SC_COPY(owner, ScContext, &context);
    input.verdict_only = verdict_only;
    input.was_interactive = job->context->submitted && job->queue &&
                            job->queue->interactive == SC_TAKES_ONLY_INTERACTIVE;
    input.accepted_in = job->context->submitted ? job->result->queue : NULL;
    input.excused_rules = job->excused_rules;
    search->evaluations++;
    ScEvaluation *variant =
        sc_arena_own(owner, sc_choose_queue(&input), (GDestroyNotify)sc_evaluation_free);
    if (job->work && owner == job->arena)
        job->work->bytes += sc_arena_size(variant->arena) + sc_arena_size(varied->arena);
    return sc_work_is_spent(job->work) ? NULL : variant;
}

static gboolean is_same_obstacle(const ScReason *a, const ScReason *b)
{
    if (a->code == SC_CODE_SITE_RULE)
        return b->code == a->code && g_str_equal(a->limit, b->limit);
    return (a->code == b->code || a->figures.resource) && sc_verdict_blocks(b->effect) &&
           g_strcmp0(a->figures.resource, b->figures.resource) == 0;
}

static gboolean passes(const ScReason *obstacle, const ScEvaluation *variant)
{
    if (!variant->result->sized || variant->unproved || variant->wait_unproved ||
        variant->unfinished)
        return FALSE;
    if (!obstacle)
        return !sc_verdict_blocks(variant->result->verdict);
    SC_EACH (const ScReason, reason, variant->result->reasons) {
        if (is_same_obstacle(obstacle, reason))
            return FALSE;
    }
    return TRUE;
}

/* Where the fix has decided how much memory the job takes on a host, some must be left free. */
static gboolean passes_with_room(const ScVariants *variants, ScEvaluation *variant)
{
    ScEvaluation *job = variants->search->job;
    if (!passes(variants->obstacle, variant))
        return FALSE;
    double mb = sc_memory_asked(variant);
    if (mb == 0 || (mb == sc_memory_asked(job) &&
                    variant->result->memory.host.max == job->result->memory.host.max))
        return TRUE;
    ScInput input = variant->input;
    input.verdict_only = !variants->obstacle;
    input.memory_left_free = memory_left_free;
    g_autoptr(ScEvaluation) with_room = sc_choose_queue(&input);
    return passes(variants->obstacle, with_room);
}

/* `later`, and then those of `earlier` that it does not replace. */
static ScList statements_after(ScArena *arena, ScList later, ScList earlier)
{
    ScList all = {0};
    sc_list_extend(arena, &all, later);
    SC_EACH (const ScStatement, old, earlier) {
        gboolean replaced = FALSE;
        SC_EACH (const ScStatement, statement, later)
            replaced |=
                statement->sentence == old->sentence && !g_strcmp0(statement->name, old->name);
        if (!replaced)
            sc_list_add(arena, &all, old);
    }
    return all;
}

static ScList steps_with(const ScVariants *variants, const ScStatement *step)
{
    ScArena *arena = variants->eval->arena;
    return statements_after(arena, step ? sc_list_of(arena, step) : (ScList){0}, variants->steps);
}

gboolean sc_variants_after(const ScVariants *variants, ScList changes, const ScStatement *step,
                           ScVariants *next)
{
    ScSearch *search = variants->search;
    ScEvaluation *eval = vary(search, search->job->arena, variants->eval->request, changes, FALSE);
    if (!eval)
        return FALSE;
    sc_add_warnings(eval);
    ScEvaluation *first_sized = variants->first_sized;
    if (!first_sized && eval->result->sized)
        first_sized = eval;
    *next = (ScVariants){search,
                         eval,
                         steps_with(variants, step),
                         variants->remarks,
                         variants->kind,
                         .lowers_resources = variants->lowers_resources,
                         .first_sized = first_sized};
    return TRUE;
}

/* Sets `*unproved` if nothing stops the variant, but no placement was found either. An evaluation
 * for the verdict alone may stop at one reason, and so hide an obstacle. */
static ScVerdict verdict_of(const ScVariants *variants, ScList changes, gboolean *unproved)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScEvaluation *variant =
        changes.length
            ? vary(variants->search, scratch, variants->eval->request, changes, !variants->obstacle)
            : NULL;
    *unproved = variant && (variant->unproved || variant->wait_unproved) &&
                !sc_verdict_blocks(variant->result->verdict);
    if (!variant || !passes_with_room(variants, variant))
        return SC_REJECTED;
    return variants->obstacle ? SC_FITS : variant->result->verdict;
}

ScVerdict sc_variant_verdict(const ScVariants *variants, ScList changes)
{
    return verdict_of(variants, changes, &(gboolean){FALSE});
}

/* The variant with `changes`, and with the corrections that its warnings offer. */
static ScEvaluation *corrected(const ScVariants *variants, ScArena *scratch, ScList changes)
{
    ScEvaluation *variant =
        vary(variants->search, scratch, variants->eval->request, changes, FALSE);
    for (int round = 0; variant && passes(NULL, variant); round++) {
        sc_add_warnings(variant);
        ScList corrections = sc_corrections(scratch, variant->result);
        if (!corrections.length || round == MOST_CORRECTIONS)
            return variant;
        variant = vary(variants->search, scratch, variant->request, corrections, FALSE);
    }
    return NULL;
}

/* Whether a listed limit is the default of the job's queue, and the variant would get as much
 * without the option. `kept` is the variant's limit, and `new_default` is 0 if it has none. */
static gboolean is_default_limit(const ScJobLimit *listed, double old_default, double kept,
                                 double new_default)
{
    return listed->origin == SC_LIMIT_OF_UNKNOWN_ORIGIN && old_default > 0 &&
           fabs(listed->amount - old_default) <= listed->precision &&
           fabs(listed->amount - kept) <= listed->precision &&
           (new_default == 0 || new_default >= old_default);
}

/* bjobs lists the default project and the queue's default limits as if the user had typed them. */
static const ScRequest *without_defaults(ScEvaluation *job, ScEvaluation *variant)
{
    const ScJob *listed = job->context->job;
    ScArena *arena = variant->arena;
    ScList changes = {0};
    if (!listed)
        return variant->request;
    if (g_strcmp0(sc_request_value(variant->request, "-P"), "default") == 0)
        changes = sc_changes_with(arena, changes, "-P", NULL);
    if (is_default_limit(&listed->run_limit,
                         sc_default_run_limit(job->queue, job->application).amount,
                         sc_minutes_given(variant),
                         sc_default_run_limit(variant->queue, variant->application).amount))
        changes = sc_changes_with(arena, changes, "-W", NULL);
    if (is_default_limit(
            &listed->memory_limit,
            sc_default_memory_limit(job, job->queue, job->application).amount,
            sc_memory_limit_given(variant),
            sc_default_memory_limit(variant, variant->queue, variant->application).amount))
        changes = sc_changes_with(arena, changes, "-M", NULL);
    ScRequest *own = changes.length ? sc_request_vary(variant->request, changes) : NULL;
    return own ? sc_arena_own(arena, own, (GDestroyNotify)sc_request_free) : variant->request;
}

/* The statements of a variant are freed with it, so its caveats are kept as text. */
static ScSuggestion suggestion_of(ScEvaluation *job, ScEvaluation *variant)
{
    ScArena *arena = job->arena;
    const ScResult *result = variant->result;
    const ScRequest *own = without_defaults(job, variant);
    ScSuggestion suggestion = {.words = sc_request_words(arena, own, 0),
                               .evaluated_words = sc_request_words(arena, own, SC_OPT_EVALUATED),
                               .changes = sc_changes_between(arena, job->request, variant->request),
                               .slots = result->size.slots,
                               .gpus = result->size.gpus,
                               .least_tasks = result->size.tasks.min,
                               .waits = result->verdict == SC_WAITS};
    sc_find_doubts(variant);
    SC_EACH (const ScStatement, caveat, result->caveats)
        sc_list_add(arena, &suggestion.caveats,
                    SC_SAY(arena, sc_say_text, .text = sc_result_words(job->result, caveat)));
    SC_EACH (const char, name, variant->excused_rules)
        sc_list_add(arena, &suggestion.remarks, SC_SAY(arena, sc_say_new_job_obeys, .name = name));
    if (result->verdict == SC_UNCHECKED && result->size.gpus.max)
        sc_list_add(arena, &suggestion.caveats, SC_SAY(arena, sc_say_caveat_gpus));
    return suggestion;
}

static gboolean was_found(const ScSearch *search, ScArena *scratch, const ScRequest *request)
{
    const char *options = sc_list_join(scratch, sc_request_words(scratch, request, 0), " ");
    SC_EACH (const ScFound, found, search->found) {
        if (g_str_equal(sc_list_join(scratch, found->suggestion.words, " "), options))
            return TRUE;
    }
    return FALSE;
}

static ScSuggestion *offer_partial(const ScVariants *variants, ScList changes,
                                   const ScStatement *step)
{
    ScArena *arena = variants->eval->arena;
    if (sc_verdict_blocks(sc_variant_verdict(variants, changes)))
        return NULL;
    SC_ADD(arena, variants->partial, ScSuggestion, .changes = changes,
           .steps = step ? sc_list_of(arena, step) : (ScList){0});
    return sc_list_last(*variants->partial);
}

ScSuggestion *sc_variant_offer(const ScVariants *variants, ScList changes, const ScStatement *step)
{
    if (variants->obstacle)
        return offer_partial(variants, changes, step);
    ScSearch *search = variants->search;
    ScArena *arena = search->job->arena;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScEvaluation *variant = corrected(variants, scratch, changes);
    if (!variant || !passes_with_room(variants, variant) ||
        !sc_is_acceptable(search->wanted, variant))
        return NULL;
    /* A suggestion without any options would look like no suggestion. */
    if (!sc_request_words(scratch, variant->request, SC_OPT_EVALUATED).length &&
        !sc_request_find(variant->request, "-n"))
        return sc_variant_offer(
            variants,
            sc_changes_with(arena, changes, "-n",
                            sc_printf(arena, SC_COUNT, variant->result->size.tasks.min)),
            step);
    if (was_found(search, scratch, without_defaults(search->job, variant)))
        return NULL;
    ScFound found = {suggestion_of(search->job, variant), variants->kind,
                     .moved =
                         g_strcmp0(variant->result->queue, search->wanted->result->queue) != 0};
    /* Its caveats may not all have been found. */
    if (sc_work_is_spent(variant->work))
        return NULL;
    found.minutes = sc_minutes_given(variant);
    found.memory_limit = sc_memory_limit_given(variant);
    found.memory = sc_memory_asked(variant);
    found.suggestion.steps = steps_with(variants, step);
    const ScEvaluation *sized =
        search->wanted->result->sized ? search->wanted : variants->first_sized;
    found.losses = sc_review(arena, search->wanted, sized, variant, &found.suggestion.remarks);
    sc_list_extend(arena, &found.suggestion.remarks, variants->remarks);
    if (variants->lowers_resources)
        found.losses.of[SC_LOSES_RESOURCES] =
            MAX(found.losses.of[SC_LOSES_RESOURCES], SC_SOME_LOSS);
    ScFound *kept = SC_COPY(arena, ScFound, &found);
    sc_list_add(arena, &search->found, kept);
    return &kept->suggestion;
}

ScSuggestion *sc_offer(const ScVariants *variants, ScList changes, const ScStatement *step)
{
    return changes.length ? sc_variant_offer(variants, changes, step) : NULL;
}

/* A search for the largest value of one number. */
typedef struct {
    const ScVariants *variants;
    ScChanger *changer;
    gint64 highest_unproved, lowest_ruled_out; /* among the values so far */
    gboolean needs_placement;                  /* also of a value with which the job waits */
} Largest;

static ScTruth runs_with(Largest *search, gint64 value)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    const ScVariants *variants = search->variants;
    gboolean unproved = FALSE;
    ScVerdict verdict =
        verdict_of(variants, search->changer(variants->eval, scratch, value), &unproved);
    if (!sc_verdict_blocks(verdict) && !(unproved && search->needs_placement))
        return SC_YES;
    if (unproved)
        search->highest_unproved = MAX(search->highest_unproved, value);
    else
        search->lowest_ruled_out = MIN(search->lowest_ruled_out, value);
    return unproved ? SC_MAYBE : SC_NO;
}

/* The largest of `values` with at least this truth. The lowest is taken to have it. */
static gint64 bisect(Largest *search, ScRange values, ScTruth least)
{
    while (values.min < values.max)
        values = sc_bisect(values, runs_with(search, sc_middle(values)) >= least);
    return values.min;
}

/* A value that is ruled out rules out the larger ones too. But one for which no placement was found
 * does not, so then some more are tried, downwards from the largest that is not ruled out. */
gint64 sc_variant_largest(const ScVariants *variants, ScChanger *changer, ScRange values)
{
    const gint64 most_tried = 16;
    Largest search = {variants, changer, .lowest_ruled_out = values.max + 1};
    if (sc_range_is_empty(values) || runs_with(&search, values.min) != SC_YES)
        return 0;
    gint64 largest = bisect(&search, values, SC_YES);
    if (search.highest_unproved <= largest)
        return largest;
    search.needs_placement = TRUE;
    gint64 top =
        bisect(&search, (ScRange){search.highest_unproved, search.lowest_ruled_out - 1}, SC_MAYBE);
    gint64 step = sc_divide_up(top - largest, most_tried);
    for (gint64 value = top; value > largest; value -= step) {
        if (runs_with(&search, value) == SC_YES)
            return bisect(&search, (ScRange){value, MIN(value + step - 1, top)}, SC_YES);
    }
    return largest;
}
