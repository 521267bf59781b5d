#include "site/what_if/totals.h"

#include "base/text.h"

#include <math.h>

ScWhatIf *sc_what_if_new(ScReplay *replay, const ScProposal *proposal)
{
    ScArena *arena = replay->arena;
    ScWhatIf *what_if = SC_MAKE(arena, ScWhatIf, .arena = arena, .proposal = proposal);
    what_if->replays[SC_PRESENT] = replay;
    what_if->replays[SC_PROPOSED] =
        sc_replay_new(arena, proposal->cluster, replay->context.time, replay->default_user);
    what_if->alike = sc_alike_jobs_new(arena, SC_MANY_FINDINGS);
    return what_if;
}

/* NULL if the job is past one of slotcalc's limits. */
static const ScOutcomes *outcomes_of(ScWhatIf *what_if, const ScJob *job)
{
    const ScOutcomes *outcomes = sc_alike_jobs_find(what_if->alike, job, NULL);
    if (outcomes)
        return outcomes;
    const ScCluster *clusters[SC_CONFIGURATIONS];
    ScContext contexts[SC_CONFIGURATIONS];
    for (int which = 0; which < SC_CONFIGURATIONS; which++) {
        clusters[which] = what_if->replays[which]->cluster;
        contexts[which] = sc_replay_context(what_if->replays[which], job);
    }
    return sc_alike_jobs_keep(what_if->alike, sc_compare_job(sc_alike_jobs_arena(what_if->alike),
                                                             job, clusters, contexts, NULL));
}

static ScEffect effect_on(const ScJob *job, const ScOutcomes *outcomes)
{
    const ScOutcome *present = &outcomes->under[SC_PRESENT];
    const ScOutcome *proposed = &outcomes->under[SC_PROPOSED];
    if (sc_verdict_blocks(present->verdict))
        return proposed->verdict <= SC_WAITS ? SC_NEWLY_FREED : SC_NO_EFFECT;
    if (sc_verdict_blocks(proposed->verdict))
        return proposed->verdict == SC_NEVER ? SC_NEWLY_NEVER : SC_NEWLY_REFUSED;
    double minutes = proposed->default_run_limit.amount;
    return !outcomes->run_minutes && minutes < present->default_run_limit.amount &&
                   job->ending.run_seconds > minutes * 60
               ? SC_NEWLY_KILLED
               : SC_NO_EFFECT;
}

/* A new entry is all zeros. */
static void *entry_of(ScArena *arena, ScTotals *totals, const char *key, gsize size)
{
    if (!totals->by_key)
        totals->by_key = sc_text_table(arena);
    void *entry = g_hash_table_lookup(totals->by_key, key);
    if (!entry) {
        entry = sc_arena_alloc(arena, size);
        g_hash_table_insert(totals->by_key, sc_strdup(arena, key), entry);
        sc_list_add(arena, &totals->list, entry);
    }
    return entry;
}

static void count_job(ScTotal *total, ScEffect effect)
{
    total->jobs++;
    if (effect != SC_NO_EFFECT)
        total->by_effect[effect]++;
}

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

static void count_under(ScArena *arena, ScTotals *totals, const char *name, ScEffect effect)
{
    ScTotal *total = entry_of(arena, totals, or_dash(name), sizeof *total);
    total->name = total->name ? total->name : sc_strdup(arena, or_dash(name));
    count_job(total, effect);
}

static void count_cause(ScWhatIf *what_if, const ScJob *job, ScJobChange change)
{
    ScArena *arena = what_if->arena;
    ScOutcome reason =
        change.outcomes->under[change.effect == SC_NEWLY_FREED ? SC_PRESENT : SC_PROPOSED];
    if (change.effect == SC_NEWLY_KILLED)
        reason = (ScOutcome){.certain = TRUE,
                             .code = sc_code_names[SC_CODE_DEFAULT_RUN_LIMIT],
                             .limit = reason.default_run_limit.name,
                             .location = reason.default_run_limit.location,
                             .default_run_limit.amount = reason.default_run_limit.amount};
    const char *name = reason.limit ? reason.limit : reason.code;
    g_autofree char *key = g_strdup_printf("%d\n%s\n%s\n%s", change.effect, reason.code, name,
                                           or_dash(change.outcomes->queue));
    ScTotal *total = entry_of(arena, &what_if->limits, key, sizeof *total);
    if (!total->jobs)
        *total = (ScTotal){.name = sc_strdup(arena, name),
                           .effect = change.effect,
                           .queue = sc_strdup(arena, change.outcomes->queue),
                           .reason = {.code = reason.code,
                                      .message = sc_strdup(arena, reason.message),
                                      .location = sc_strdup(arena, reason.location),
                                      .default_run_limit.amount = reason.default_run_limit.amount}};
    if (total->jobs < SC_REPLAY_EXAMPLES)
        sc_list_add(arena, &total->examples, sc_strdup(arena, or_dash(job->id)));
    total->uncertain += !reason.certain;
    count_job(total, change.effect);
}

static void count_size(ScWhatIf *what_if, const ScOutcomes *outcomes, ScSizeKind measure,
                       gint64 size)
{
    ScArena *arena = what_if->arena;
    const ScBound *old = &outcomes->under[SC_PRESENT].bounds[measure];
    const ScBound *new = &outcomes->under[SC_PROPOSED].bounds[measure];
    if (!size || !islessgreater(old->amount, new->amount))
        return;
    g_autofree char *key =
        g_strdup_printf("%d %a %a %s", measure, old->amount, new->amount, or_dash(outcomes->queue));
    ScHistogram *histogram = entry_of(arena, &what_if->histograms, key, sizeof *histogram);
    if (!histogram->sizes) {
        *histogram = (ScHistogram){sc_strdup(arena, outcomes->queue), measure,
                                   .sizes = g_hash_table_new(g_int64_hash, g_int64_equal)};
        sc_arena_own(arena, histogram->sizes, (GDestroyNotify)g_hash_table_unref);
        for (int which = 0; which < SC_CONFIGURATIONS; which++) {
            const ScBound *bound = &outcomes->under[which].bounds[measure];
            histogram->bounds[which] = (ScBound){bound->amount, sc_strdup(arena, bound->name),
                                                 sc_strdup(arena, bound->location)};
        }
    }
    gint64 *jobs = g_hash_table_lookup(histogram->sizes, &size);
    if (!jobs) {
        jobs = SC_NEW(arena, gint64);
        g_hash_table_insert(histogram->sizes, SC_COPY(arena, gint64, &size), jobs);
    }
    ++*jobs;
}

/* A job that never started counts too: the proposal may free it. */
static gboolean can_be_judged(const ScJob *job)
{
    ScJobKind kind = sc_job_kind(job);
    return kind == SC_JOB_COMPARABLE || (kind == SC_JOB_NOT_STARTED && job->tasks_known);
}

ScJobChange sc_what_if_add(ScWhatIf *what_if, const ScJob *job)
{
    const ScOutcomes *outcomes = can_be_judged(job) ? outcomes_of(what_if, job) : NULL;
    if (!outcomes) {
        what_if->not_judged++;
        return (ScJobChange){SC_NO_EFFECT, NULL};
    }
    ScJobChange change = {effect_on(job, outcomes), outcomes};
    ScVerdict proposed = outcomes->under[SC_PROPOSED].verdict;
    what_if->still_stuck += change.effect == SC_NO_EFFECT && sc_verdict_blocks(proposed);
    what_if->unchecked +=
        proposed == SC_UNCHECKED || outcomes->under[SC_PRESENT].verdict == SC_UNCHECKED;
    what_if->limits_left_out += outcomes->limit_left_out;
    what_if->kept_merged += outcomes->keeps_merged;
    count_job(&what_if->all, change.effect);
    count_under(what_if->arena, &what_if->queues, outcomes->queue, change.effect);
    count_under(what_if->arena, &what_if->users, job->user, change.effect);
    if (change.effect != SC_NO_EFFECT)
        count_cause(what_if, job, change);
    count_size(what_if, outcomes, SC_BY_SLOTS, outcomes->slots);
    count_size(what_if, outcomes, SC_BY_TASKS, outcomes->tasks);
    count_size(what_if, outcomes, SC_BY_RUN_TIME,
               outcomes->run_minutes ? outcomes->run_minutes
                                     : (gint64)ceil(job->ending.run_seconds / 60));
    return change;
}

gint64 sc_total_stuck(const ScTotal *total)
{
    return total->by_effect[SC_NEWLY_NEVER] + total->by_effect[SC_NEWLY_REFUSED];
}

gint64 sc_total_changed(const ScTotal *total)
{
    return sc_total_stuck(total) + total->by_effect[SC_NEWLY_KILLED] +
           total->by_effect[SC_NEWLY_FREED];
}

static int most_changed_first(const void *left, const void *right, G_GNUC_UNUSED void *data)
{
    gint64 a = sc_total_changed(*(const ScTotal *const *)left);
    gint64 b = sc_total_changed(*(const ScTotal *const *)right);
    return (a < b) - (a > b);
}

void sc_what_if_finish(ScWhatIf *what_if)
{
    const ScList lists[] = {what_if->limits.list, what_if->queues.list, what_if->users.list};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_qsort_with_data(lists[i].items, (int)lists[i].length, sizeof(void *), most_changed_first,
                          NULL);
}
