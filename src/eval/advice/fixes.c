/* Searches for fixes, and chooses those to offer. */
#include "eval/advice/advice.h"

#include "eval/advice/families.h"
#include "eval/advice/gpu_queues.h"
#include "eval/advice/moves.h"

typedef enum { ANY_JOB, GPU_JOB } Jobs;

/* The fixes within one queue. Of those that give up the same, the earlier is offered first. */
static const struct {
    ScFixKind kind;
    Jobs jobs;
    ScFix *find;
    gboolean lowers_resources;
} fixes[] = {
    {SC_FIX_SLIP, ANY_JOB, .find = sc_write_unit},
    {SC_FIX_SLIP, ANY_JOB, .find = sc_divide_memory_total},
    {SC_FIX_SLIP, GPU_JOB, .find = sc_write_gpu_memory_unit},
    {SC_FIX_SLIP, GPU_JOB, .find = sc_count_gpus_per_host},
    {SC_FIX_SLIP, GPU_JOB, .find = sc_divide_gpu_total},
    {SC_FIX_SLIP, GPU_JOB, .find = sc_use_real_gpu_memory},
    {SC_FIX_SLIP, GPU_JOB, .find = sc_correct_gpu_model},
    {SC_FIX_SLIP, ANY_JOB, .find = sc_count_licences_per_job},

    {SC_FIX_SMALLER, ANY_JOB, .find = sc_equalise_memory},
    {SC_FIX_SMALLER, ANY_JOB, .find = sc_meet_site_bounds},
    {SC_FIX_SMALLER, GPU_JOB, .find = sc_spread_gpus},
    {SC_FIX_SMALLER, ANY_JOB, .find = sc_change_span},
    {SC_FIX_SMALLER, ANY_JOB, .find = sc_change_tasks},
    {SC_FIX_SMALLER, ANY_JOB, sc_lower_processor_units, TRUE},
    {SC_FIX_SMALLER, ANY_JOB, .find = sc_change_memory},
    {SC_FIX_SMALLER, ANY_JOB, .find = sc_leave_out_options},
    {SC_FIX_SMALLER, ANY_JOB, sc_lower_licences, TRUE},
    {SC_FIX_SMALLER, GPU_JOB, sc_change_gpu_model, TRUE},
    {SC_FIX_SMALLER, GPU_JOB, .find = sc_lower_gpu_memory},
    {SC_FIX_SMALLER, GPU_JOB, .find = sc_lower_gpus},
    {SC_FIX_SMALLER, GPU_JOB, sc_take_gpus_of_a_host, TRUE},
};

enum {
    MOST_OBSTACLES = 3,       /* that are removed one after the other, before a last change */
    MOST_QUEUES_JUDGED = 64,  /* with the job as it is */
    MOST_BUSY_QUEUES = 8,     /* in which it would wait, before the first of them is taken */
    MOST_QUEUES_COMBINED = 6, /* with other changes, for each length of run */
    MOST_EVALUATIONS = 1500,  /* after these, no further combination is begun */
};

/* A fix with less than this part of the run time is offered only if there is no other. */
static const double useful_part_of_time = 0.25;
/* No job is sent to a queue with less than this part. */
static const double least_part_of_time = 0.1;

static gboolean try_fix(ScVariants *variants, gsize index)
{
    if ((fixes[index].jobs == GPU_JOB && !sc_is_gpu_job(variants->eval)) ||
        sc_work_is_spent(variants->eval->work))
        return FALSE;
    variants->kind = MAX(variants->kind, fixes[index].kind);
    variants->lowers_resources |= fixes[index].lowers_resources;
    fixes[index].find(variants);
    return TRUE;
}

static void try_kind(const ScVariants *variants, ScFixKind kind)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fixes) && variants->eval->result->plans.length; i++) {
        ScVariants own = *variants;
        if (fixes[i].kind == kind)
            try_fix(&own, i);
    }
}

static void make_it_run(const ScVariants *variants, int obstacles);

/* No single change is enough. Makes each that removes the first obstacle, and goes on from there.
 */
static void remove_obstacle(const ScVariants *variants, int obstacles)
{
    const ScSearch *search = variants->search;
    for (gsize i = 0; i < G_N_ELEMENTS(fixes) && search->evaluations < MOST_EVALUATIONS; i++) {
        ScList partial = {0};
        ScVariants own = *variants;
        own.obstacle = sc_list_first(variants->eval->result->reasons);
        own.partial = &partial;
        if (!own.obstacle || !try_fix(&own, i))
            continue;
        SC_EACH (ScSuggestion, first, partial) {
            ScVariants next;
            if (!sc_variants_after(&own, first->changes, sc_list_first(first->steps), &next))
                continue;
            sc_list_extend(next.eval->arena, &first->remarks, next.remarks);
            next.remarks = first->remarks;
            make_it_run(&next, obstacles - 1);
        }
    }
}

/* Tries all that keeps the job in the queue of `variants`. */
static void make_it_run(const ScVariants *variants, int obstacles)
{
    const ScSearch *search = variants->search;
    guint known = search->found.length;
    if (!sc_verdict_blocks(variants->eval->result->verdict) &&
        (sc_variant_offer(variants, (ScList){0}, NULL) || known))
        return;
    try_kind(variants, SC_FIX_SLIP);
    guint slips = search->found.length;
    ScVariants cured = sc_with_only_cures(*variants);
    if (cured.eval != variants->eval) {
        cured.kind = SC_FIX_SMALLER;
        if (!sc_verdict_blocks(cured.eval->result->verdict) &&
            (sc_variant_offer(&cured, (ScList){0}, NULL) || known))
            return;
        if (slips == known)
            try_kind(&cured, SC_FIX_SLIP);
    }
    try_kind(&cured, SC_FIX_SMALLER);
    if (search->found.length == known && obstacles > 0 && cured.eval->result->plans.length)
        remove_obstacle(&cured, obstacles);
}

/* Offers the first queue in which the job starts at once as it is, or else the first in which it
 * starts at all. Returns whether there is one. */
static gboolean move_unchanged(const ScVariants *variants, ScList moves, gboolean to_urgent)
{
    ScList busy = {0};
    guint judged = 0;
    for (guint i = 0;
         i < moves.length && judged < MOST_QUEUES_JUDGED && busy.length < MOST_BUSY_QUEUES;) {
        const ScMove *move = moves.items[i];
        gboolean serves =
            move->is_urgent == to_urgent && sc_losses_within(&move->losses, &(ScLosses){0});
        if (serves && !sc_rank_move(variants->eval, moves, i))
            continue;
        i++;
        if (!serves)
            continue;
        judged++;
        ScVariants moved = *variants;
        ScList changes = sc_move_changes(&moved, move);
        ScVerdict verdict = sc_variant_verdict(&moved, changes);
        if (verdict == SC_FITS && sc_variant_offer(&moved, changes, NULL))
            return TRUE;
        if (verdict != SC_FITS && !sc_verdict_blocks(verdict))
            sc_list_add(variants->eval->arena, &busy, move);
    }
    SC_EACH (const ScMove, move, busy) {
        ScVariants moved = *variants;
        ScList changes = sc_move_changes(&moved, move);
        if (sc_variant_offer(&moved, changes, NULL))
            return TRUE;
    }
    return FALSE;
}

/* A slip gives up nothing if the guess is right, and so it is no substitute for another fix. */
static gboolean is_outdone(const ScSearch *search, const ScLosses *losses, const ScFound *self)
{
    gboolean is_earlier = TRUE;
    SC_EACH (const ScFound, other, search->found) {
        is_earlier &= other != self;
        if (other != self && other->kind != SC_FIX_SLIP &&
            sc_losses_within(&other->losses, losses) &&
            (is_earlier || !sc_losses_within(losses, &other->losses)))
            return TRUE;
    }
    return FALSE;
}

/* A queue with less run time is tried only if each fix so far gives up run time or memory. A job
 * without -W has not said what it needs, so a day is taken to be enough. */
static gboolean gives_enough_time(const ScVariants *variants, const ScMove *move)
{
    const ScSearch *search = variants->search;
    double minutes = sc_minutes_given(variants->eval);
    if (move->losses.of[SC_LOSES_TIME] == 0)
        return TRUE;
    SC_EACH (const ScFound, found, search->found) {
        if (found->losses.of[SC_LOSES_TIME] == 0 && found->losses.of[SC_LOSES_RESOURCES] == 0)
            return FALSE;
    }
    if (!sc_request_find(variants->eval->request, "-W"))
        minutes = MIN(minutes, SC_ENOUGH_MINUTES);
    const ScQueueConfig *own = variants->eval->queue;
    gboolean is_longer = own && own->run_location && move->minutes > (double)own->run_minutes;
    return is_longer ||
           move->minutes >= minutes * (search->found.length ? SC_SOME_LOSS : least_part_of_time);
}

static void move_and_change(const ScVariants *variants, ScList moves, gboolean to_urgent)
{
    const ScSearch *search = variants->search;
    guint tried[2] = {0};
    for (guint i = 0; i < moves.length && search->evaluations < MOST_EVALUATIONS;) {
        const ScMove *move = moves.items[i];
        gboolean is_shorter = move->losses.of[SC_LOSES_TIME] > 0;
        gboolean serves = move->is_urgent == to_urgent && !move->only_unchanged &&
                          tried[is_shorter] < MOST_QUEUES_COMBINED &&
                          !is_outdone(search, &move->losses, NULL) &&
                          gives_enough_time(variants, move);
        if (serves && !sc_rank_move(variants->eval, moves, i))
            continue;
        i++;
        if (!serves)
            continue;
        tried[is_shorter]++;
        ScVariants moved = *variants;
        ScList changes = sc_move_changes(&moved, move);
        if (sc_variants_after(&moved, changes, NULL, &moved))
            make_it_run(&moved, MOST_OBSTACLES - 1);
    }
}

static void search_fixes(const ScVariants *variants)
{
    make_it_run(variants, MOST_OBSTACLES);
    if (!sc_verdict_blocks(variants->eval->result->verdict) && variants->search->found.length)
        return;
    ScList moves = sc_find_moves(variants->eval);
    if (move_unchanged(variants, moves, FALSE))
        return;
    move_and_change(variants, moves, FALSE);
    /* A nearer queue serves if the job keeps there all that it needs. */
    ScLosses harmless = {.of[SC_LOSES_CHOICE] = 1};
    if (!is_outdone(variants->search, &harmless, NULL) && !move_unchanged(variants, moves, TRUE) &&
        !variants->search->found.length)
        move_and_change(variants, moves, TRUE);
}

/* Whether it drops -m, and so leaves hosts that rule the job out for hosts that are not known. */
static gboolean is_guess(const ScFound *found)
{
    SC_EACH (const ScChange, change, found->suggestion.changes) {
        if (found->suggestion.caveats.length && g_str_equal(change->name, "-m") && !change->value)
            return TRUE;
    }
    return FALSE;
}

static int best_first(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    const ScFound *a = *(const ScFound *const *)left;
    const ScFound *b = *(const ScFound *const *)right;
    if (is_guess(a) != is_guess(b))
        return is_guess(a) - is_guess(b);
    if (a->kind != b->kind || a->kind == SC_FIX_SLIP)
        return (int)a->kind - (int)b->kind;
    /* A few more tasks are not worth a wait in another queue. */
    ScLosses of_a = a->losses;
    ScLosses of_b = b->losses;
    of_a.of[SC_LOSES_SIZE] += a->moved && a->suggestion.waits;
    of_b.of[SC_LOSES_SIZE] += b->moved && b->suggestion.waits;
    return sc_losses_compare(&of_a, &of_b);
}

static guint count_losses(const ScLosses *losses)
{
    guint count = 0;
    for (ScLoss loss = 0; loss < SC_LOSSES; loss++)
        count += losses->of[loss] > 0;
    return count;
}

/* Whether it only spells in another way what the correction of a slip gives. */
static gboolean repeats_slip(const ScSearch *search, const ScFound *found)
{
    SC_EACH (const ScFound, slip, search->found) {
        if (slip == found)
            break;
        if (slip->kind == SC_FIX_SLIP && !found->moved && slip->memory == found->memory &&
            slip->memory != sc_memory_asked(search->job) &&
            sc_losses_compare(&slip->losses, &found->losses) == 0)
            return TRUE;
    }
    return FALSE;
}

/* One change within the job's queue is worth showing even if another queue serves better. */
static gboolean is_worth_offering(const ScSearch *search, const ScFound *found)
{
    if (!search->job->result->suggestions.length)
        return TRUE;
    if (found->losses.of[SC_LOSES_TIME] > 1 - useful_part_of_time || repeats_slip(search, found))
        return FALSE;
    gboolean is_plain = !found->moved && !is_guess(found) &&
                        (count_losses(&found->losses) < 2 || found->suggestion.steps.length < 2);
    return found->kind == SC_FIX_SLIP || is_plain || !is_outdone(search, &found->losses, found);
}

static void choose(ScSearch *search)
{
    ScResult *result = search->job->result;
    /* A move that gives up run time, memory or the one host is ranked with the smaller jobs. */
    SC_EACH (ScFound, found, search->found) {
        if (found->kind == SC_FIX_QUEUE &&
            (found->losses.of[SC_LOSES_TIME] > 0 || found->losses.of[SC_LOSES_RESOURCES] > 0 ||
             found->losses.of[SC_LOSES_ONE_HOST] > 0))
            found->kind = SC_FIX_SMALLER;
    }
    /* The sort is stable. */
    g_qsort_with_data(search->found.items, (int)search->found.length, sizeof(void *), best_first,
                      NULL);
    SC_EACH (const ScFound, found, search->found) {
        if (result->suggestions.length < SC_MOST_SUGGESTIONS && is_worth_offering(search, found))
            sc_list_add(result->arena, &result->suggestions, &found->suggestion);
    }
}

/* Whether the report shows all of the fix already, as the corrections of its errors. */
static gboolean only_corrects(const ScFound *found)
{
    const ScStatement *step = sc_list_first(found->suggestion.steps);
    return found->suggestion.steps.length == 1 && step->sentence == sc_say_fix_corrected;
}

void sc_find_fixes(ScEvaluation *eval)
{
    const ScResult *result = eval->result;
    ScSearch search = {.job = eval, .wanted = eval};
    ScVariants variants = {.search = &search, .eval = eval};
    if (!sc_verdict_blocks(result->verdict) || sc_work_is_spent(eval->work))
        return;
    /* This says more of a wrong unit than the correction of its warning does. */
    if (!result->diags.errors)
        sc_write_unit(&variants);
    if (!sc_correct_mistakes(&variants))
        return;
    if (result->diags.errors || sc_is_gpu_job(eval) != sc_is_gpu_job(variants.eval))
        search.wanted = variants.eval;
    search_fixes(&variants);
    SC_EACH (ScFound, found, search.found)
        found->suggestion.only_corrects = only_corrects(found);
    choose(&search);
}

/* Whether a fix gets no more than `old` of something that was to be raised to `wanted`. */
static gboolean undoes_raise(double old, double wanted, double gets)
{
    return wanted > old && gets <= old;
}

static gboolean is_offered(const ScResult *result, const ScFound *found)
{
    const char *options = sc_list_join(result->arena, found->suggestion.words, " ");
    SC_EACH (const ScSuggestion, known, result->suggestions) {
        if (g_str_equal(sc_list_join(result->arena, known->words, " "), options))
            return TRUE;
    }
    return FALSE;
}

gboolean sc_find_fixes_with(ScEvaluation *eval, ScWish wish, ScReach reach)
{
    ScSearch search = {.job = eval};
    ScVariants variants = {&search, eval, .steps = wish.steps};
    if (eval->request->diags.errors || !sc_variants_after(&variants, wish.changes, NULL, &variants))
        return FALSE;
    ScEvaluation *wanted = search.wanted = variants.eval;
    if (reach == SC_IN_ITS_QUEUE)
        sc_variant_offer(&variants, (ScList){0}, NULL);
    else if (reach == SC_IN_ANOTHER_QUEUE)
        move_unchanged(&variants, sc_find_moves(wanted), FALSE);
    else
        search_fixes(&variants);
    ScList all = search.found;
    search.found = (ScList){0};
    SC_EACH (const ScFound, found, all) {
        if (!undoes_raise(sc_minutes_given(eval), sc_minutes_given(wanted), found->minutes) &&
            !undoes_raise(sc_memory_limit_given(eval), sc_memory_limit_given(wanted),
                          found->memory_limit) &&
            !undoes_raise(sc_memory_asked(eval), sc_memory_asked(wanted), found->memory) &&
            !is_offered(eval->result, found))
            sc_list_add(eval->arena, &search.found, found);
    }
    choose(&search);
    return search.found.length > 0;
}
