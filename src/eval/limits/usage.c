#include "eval/limits/usage.h"

#include "solver/solve.h"

#include <math.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, FRESH_FOR = 10 * MINUTE };

static const char *age_text(ScPass *pass, gint64 stamp)
{
    gint64 age = pass->context->time - stamp;
    if (!stamp)
        return "of unknown age";
    if (age < MINUTE)
        return "under a minute old";
    return sc_printf(pass->arena, "%s old",
                     age < 2L * HOUR  ? sc_count_of(pass->arena, age / MINUTE, "minute")
                     : age < 2L * DAY ? sc_count_of(pass->arena, age / HOUR, "hour")
                                      : sc_count_of(pass->arena, age / DAY, "day"));
}

/* Slots in use change by the minute, so old figures would only mislead. */
gboolean sc_usage_is_fresh(ScPass *pass, gint64 stamp, const char *what)
{
    if (pass->context->submitted || !stamp || pass->context->time - stamp <= FRESH_FOR)
        return TRUE;
    sc_pass_skip(pass,
                 sc_printf(pass->arena, "%s (the figures are %s)", what, age_text(pass, stamp)));
    return FALSE;
}

gboolean sc_caps_are_used(ScList caps)
{
    SC_EACH (const ScCap, cap, caps) {
        if (cap->usage)
            return TRUE;
    }
    return FALSE;
}

/* blimits does not name the unit of a size, but the share that is used needs none. */
static double used_of(const ScCap *cap)
{
    const ScUsage *usage = cap->usage;
    return usage->is_size && usage->amount > 0 ? cap->amount * usage->used / usage->amount
                                               : usage->used;
}

static const char *figure(ScPass *pass, const ScCap *cap, double amount)
{
    return (cap->usage->is_size ? sc_memory_text : sc_number_text)(pass->arena, amount);
}

static const char *holders(ScPass *pass, const ScCap *cap)
{
    const ScConsumer *users = &cap->limit->consumers[SC_BY_USER];
    if (cap->group)
        return sc_printf(pass->arena, "group %s holds", cap->group);
    if (users->each || (users->names.length == 1 &&
                        g_strcmp0(sc_list_first(users->names), pass->context->user.name) == 0))
        return "you hold";
    if (cap->limit->style == SC_STYLE_QJOB)
        return sc_printf(pass->arena, "the jobs of queue %s hold", pass->result->queue);
    return "other jobs hold";
}

/* "you hold 12 of 16 slots". */
static const char *held_text(ScPass *pass, const ScCap *cap)
{
    const ScLimit *limit = cap->limit;
    const char *noun = limit->limited == SC_LIMITS_JOBS ? "job" : "slot";
    return sc_printf(pass->arena, "%s %s of %s", holders(pass, cap),
                     figure(pass, cap, used_of(cap)),
                     limit->resource ? sc_printf(pass->arena, "%s of %s",
                                                 figure(pass, cap, cap->amount), limit->resource)
                                     : sc_count_of(pass->arena, (gint64)cap->amount, noun));
}

static void note_age(ScPass *pass, const ScCap *cap)
{
    sc_pass_assume(pass, sc_printf(pass->arena, "%s, as in %s, which is %s", held_text(pass, cap),
                                   cap->usage->place, age_text(pass, cap->usage->stamp)));
}

static void add_wait(ScPass *pass, ScPlan *plan, const ScCap *cap, double need)
{
    double lacking = used_of(cap) + need - cap->amount;
    const char *when = lacking > 0
                           ? sc_printf(pass->arena, "%s %s freed", figure(pass, cap, lacking),
                                       lacking == 1 ? "is" : "are")
                           : "more are freed, as the rest allow no placement now";
    ScReason *reason =
        sc_cap_reason(pass, cap, SC_WAITS,
                      sc_printf(pass->arena, "%s; this needs %s; it can start when %s",
                                held_text(pass, cap), figure(pass, cap, need), when));
    reason->need = need;
    reason->have = cap->amount;
    reason->used = used_of(cap);
    sc_list_add(pass->arena, &plan->reasons, reason);
    note_age(pass, cap);
}

static void add_tally(ScArena *arena, ScPuzzle *puzzle, ScTally tally)
{
    ScTally *tallies = SC_NEW_ARRAY(arena, ScTally, puzzle->tally_count + 1);
    guint count = 0;
    for (guint i = 0; i < puzzle->tally_count; i++) {
        const ScTally *old = &puzzle->tallies[i];
        if (old->measure == tally.measure && old->pool == tally.pool)
            tally.amount = MIN(tally.amount, old->amount);
        else
            tallies[count++] = *old;
    }
    tallies[count++] = tally;
    puzzle->tallies = tallies;
    puzzle->tally_count = count;
}

static void apply_cap(const ScBoard *board, ScPlan *plan, const ScCap *cap, ScPuzzle *puzzle)
{
    ScPass *pass = board->pass;
    const char *resource = cap->limit->resource;
    ScTally tally = {resource ? sc_board_resource(board, resource) : SC_TALLY_SLOTS,
                     MAX(cap->amount - used_of(cap), 0), sc_board_pool(board, cap->limit->hosts)};
    gboolean on_jobs = cap->limit->limited == SC_LIMITS_JOBS;
    if ((resource && tally.measure < 0) || (on_jobs && tally.amount >= 1) ||
        (!resource && !on_jobs && tally.amount >= (double)plan->size.slots.max))
        return;
    double need = sc_solve_least(puzzle, &tally);
    if (isinf(need))
        need = 0;
    if (!resource && !tally.pool)
        need = MAX(need, (double)plan->size.slots.min);
    ScPuzzle lowered = *puzzle;
    ScList shares = {0};
    add_tally(pass->arena, &lowered, tally);
    if (sc_exceeds(need, tally.amount) || sc_solve_any(pass->arena, &lowered, &shares) == SC_NO) {
        add_wait(pass, plan, cap, on_jobs ? 1 : need);
        return;
    }
    *puzzle = lowered;
    if (!resource)
        note_age(pass, cap);
}

void sc_apply_usage(const ScBoard *board, ScPlan *plan, ScList caps, ScPuzzle *puzzle)
{
    SC_EACH (const ScCap, cap, caps) {
        if (!cap->usage ||
            !sc_usage_is_fresh(board->pass, cap->usage->stamp, "what is in use of the limits") ||
            cap->usage->used <= 0)
            continue;
        if (cap->on_each_host)
            sc_pass_skip(board->pass,
                         sc_printf(board->pass->arena, "what is in use of %s on each host",
                                   cap->limit->name));
        else
            apply_cap(board, plan, cap, puzzle);
    }
}
