#include "solver/solve.h"

#include "base/bisect.h"
#include "solver/cover.h"
#include "solver/greedy.h"
#include "solver/search.h"

#include <math.h>

static gboolean parts_share_hosts(const ScPuzzle *puzzle)
{
    for (guint bin = 0; bin < puzzle->bin_count; bin++) {
        guint parts = 0;
        for (guint i = 0; i < puzzle->part_count; i++)
            parts += puzzle->bins[bin].fits[i].tasks > 0;
        if (parts > 1)
            return TRUE;
    }
    return FALSE;
}

static gboolean parts_are_bound_together(const ScPuzzle *puzzle)
{
    for (guint bin = 0; bin < puzzle->bin_count && puzzle->part_count > 1; bin++) {
        if (puzzle->bins[bin].same > 1)
            return TRUE;
    }
    return FALSE;
}

/* The slots that a part's tasks surely take for themselves, whatever else they share. */
static gint64 plain_slots(const ScPuzzle *puzzle, guint part)
{
    gint64 per_task = SC_OPEN;
    for (guint bin = 0; bin < puzzle->bin_count; bin++) {
        const ScFit *fit = &puzzle->bins[bin].fits[part];
        per_task = fit->tasks ? MIN(per_task, fit->charge.per_task) : per_task;
    }
    return per_task == SC_OPEN ? 0 : sc_multiply(per_task, puzzle->parts[part].tasks.min);
}

static gboolean charges_add_up(const ScPuzzle *puzzle)
{
    for (guint bin = 0; bin < puzzle->bin_count; bin++) {
        for (guint i = 0; i < puzzle->part_count; i++) {
            const ScFit *fit = &puzzle->bins[bin].fits[i];
            if (fit->tasks && (fit->charge.whole || fit->charge.unit_slots))
                return FALSE;
        }
    }
    return TRUE;
}

/* Takes all usable hosts as one heap, which the parts together must not overfill. */
static void bound_by_heap(const ScPuzzle *puzzle, ScSpread *spread)
{
    gint64 needed = 0;
    for (guint i = 0; i < puzzle->part_count; i++)
        needed = sc_add(needed, plain_slots(puzzle, i));
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ScItem));
    gint64 hosts = 0;
    gint64 slots = 0;
    gint64 most = 0;
    for (const ScBin *bin = puzzle->bins; bin < puzzle->bins + puzzle->bin_count; bin++) {
        gint64 ceiling = 0;
        for (guint i = 0; i < puzzle->part_count; i++)
            ceiling = bin->fits[i].tasks ? MAX(ceiling, bin->fits[i].charge.most) : ceiling;
        ScItem item = {MIN(bin->slots, needed), bin->count, 1};
        if (!ceiling || !item.width)
            continue;
        g_array_append_val(items, item);
        hosts = sc_add(hosts, bin->count);
        slots = sc_add(slots, sc_multiply(item.width, bin->count));
        most = sc_add(most, sc_multiply(ceiling, bin->count));
    }
    gboolean exact = TRUE;
    spread->feasible = slots >= needed;
    gint64 fewest = spread->feasible && needed < SC_OVERFLOW
                        ? (gint64)sc_cheapest_cover(items, needed, &exact)
                        : 0;
    spread->hosts = sc_range_overlap(spread->hosts, (ScRange){fewest, hosts});
    spread->slots =
        sc_range_overlap(spread->slots, (ScRange){needed, most == SC_OVERFLOW ? SC_OPEN : most});
}

static double memory_of(const ScPart *part, gint64 tasks, gint64 hosts)
{
    return tasks ? part->per_job[0] + part->per_task[0] * (double)tasks +
                       part->per_host[0] * (double)hosts
                 : 0;
}

static ScSpread bound_all(ScArena *arena, const ScPuzzle *puzzle)
{
    ScBounds *parts = SC_NEW_ARRAY(arena, ScBounds, puzzle->part_count);
    gboolean shared = parts_share_hosts(puzzle);
    gboolean additive = !shared || charges_add_up(puzzle);
    ScSpread spread = {
        .feasible = TRUE, .exact = !shared && !parts_are_bound_together(puzzle), .parts = parts};
    for (guint i = 0; i < puzzle->part_count; i++) {
        ScBounds bounds = parts[i] = sc_bound_part(puzzle, i);
        const ScPart *part = &puzzle->parts[i];
        spread.feasible &= bounds.feasible;
        spread.exact &= bounds.exact;
        spread.slots.min = additive ? sc_add(spread.slots.min, bounds.slots.min)
                                    : MAX(spread.slots.min, bounds.slots.min);
        spread.hosts.min = shared ? MAX(spread.hosts.min, bounds.hosts.min)
                                  : sc_add(spread.hosts.min, bounds.hosts.min);
        spread.slots.max = sc_add(spread.slots.max, bounds.slots.max);
        spread.hosts.max = sc_add(spread.hosts.max, bounds.hosts.max);
        spread.memory.min += memory_of(part, part->tasks.min, bounds.hosts.min);
        spread.memory.max += memory_of(part, bounds.capacity, bounds.hosts.max);
    }
    if (shared && spread.feasible)
        bound_by_heap(puzzle, &spread);
    return spread;
}

ScSpread sc_solve_spread(ScArena *arena, const ScPuzzle *puzzle)
{
    ScSpread spread = bound_all(arena, puzzle);
    if (spread.exact || !spread.feasible)
        return spread;
    ScPuzzle uncapped = *puzzle;
    uncapped.tally_count = 0;
    ScSearch found = sc_search(arena, &uncapped);
    if (found.feasible == SC_MAYBE)
        return spread;
    return (ScSpread){
        found.feasible == SC_YES, TRUE, found.slots, found.hosts, found.memory, spread.parts};
}

double sc_solve_least(const ScPuzzle *puzzle, const ScTally *tally)
{
    gboolean additive = tally->measure >= 0 || !parts_share_hosts(puzzle) ||
                        (tally->measure == SC_TALLY_SLOTS && charges_add_up(puzzle));
    double least = 0;
    double plain = 0;
    for (guint i = 0; i < puzzle->part_count; i++) {
        double part = sc_bound_least(puzzle, i, tally);
        least = additive ? least + part : MAX(least, part);
        if (!additive && tally->measure == SC_TALLY_SLOTS && !tally->pool)
            plain += (double)plain_slots(puzzle, i);
    }
    return MAX(least, plain) + sc_tally_once(puzzle, tally);
}

static gboolean bounds_keep_tallies(const ScPuzzle *puzzle)
{
    for (guint i = 0; i < puzzle->tally_count; i++) {
        if (sc_exceeds(sc_solve_least(puzzle, &puzzle->tallies[i]), puzzle->tallies[i].amount))
            return FALSE;
    }
    return TRUE;
}

/* The puzzle with its last part held to `tasks`. */
static ScPuzzle narrowed(ScArena *arena, const ScPuzzle *puzzle, ScRange tasks)
{
    ScPuzzle narrow = *puzzle;
    narrow.parts = sc_arena_copy(arena, puzzle->parts, puzzle->part_count * sizeof(ScPart));
    narrow.parts[puzzle->part_count - 1].tasks = tasks;
    return narrow;
}

ScTruth sc_solve_any(ScArena *arena, const ScPuzzle *puzzle, ScList *shares)
{
    *shares = sc_place_greedily(arena, puzzle);
    if (shares->length)
        return SC_YES;
    /* Taking a task off a legal placement leaves one, except where hosts or units must be filled.
     */
    const ScPart *last = &puzzle->parts[puzzle->part_count - 1];
    gboolean fewest_is_easiest = !last->balance && last->usable_tasks <= 1;
    ScPuzzle easiest =
        narrowed(arena, puzzle, fewest_is_easiest ? sc_exactly(last->tasks.min) : last->tasks);
    ScSpread spread = bound_all(arena, &easiest);
    if (!spread.feasible || !bounds_keep_tallies(&easiest))
        return SC_NO;
    ScSearch found = sc_search(arena, &easiest);
    *shares = found.shares;
    return found.feasible == SC_MAYBE && spread.exact && puzzle->tally_count <= 1 ? SC_YES
                                                                                  : found.feasible;
}

/* The most tasks of the last part that the bounds do not rule out. */
static gint64 most_tasks(ScArena *arena, const ScPuzzle *puzzle, gint64 capacity)
{
    const ScPart *last = &puzzle->parts[puzzle->part_count - 1];
    gint64 block = last->layout.block;
    ScRange blocks = {last->tasks.min / block, capacity / block};
    ScPuzzle narrow = narrowed(arena, puzzle, last->tasks);
    while (blocks.min < blocks.max) {
        narrow.parts[puzzle->part_count - 1].tasks = sc_exactly(sc_middle(blocks) * block);
        blocks = sc_bisect(blocks, bounds_keep_tallies(&narrow));
    }
    return blocks.min * block;
}

gint64 sc_solve_most_slots(ScArena *arena, const ScPuzzle *puzzle)
{
    guint last = puzzle->part_count - 1;
    ScRange tasks = puzzle->parts[last].tasks;
    if (tasks.min < tasks.max)
        tasks.max = most_tasks(arena, puzzle, sc_bound_part(puzzle, last).capacity);
    ScPuzzle fullest = narrowed(arena, puzzle, sc_exactly(tasks.max));
    ScSpread spread = bound_all(arena, &fullest);
    gint64 cap = SC_OPEN;
    gboolean others_bind = FALSE;
    for (const ScTally *tally = puzzle->tallies; tally < puzzle->tallies + puzzle->tally_count;
         tally++) {
        if (tally->measure == SC_TALLY_SLOTS && !tally->pool)
            cap = MIN(cap, (gint64)tally->amount);
        else
            others_bind = TRUE;
    }
    gint64 least = spread.feasible ? spread.slots.min : -1;
    ScPuzzle allowed = narrowed(arena, puzzle, tasks);
    spread = bound_all(arena, &allowed);
    if (least == spread.slots.max &&
        (tasks.min == tasks.max || sc_place_greedily(arena, &fullest).length))
        return least;
    if (spread.exact && !others_bind && spread.slots.max <= cap)
        return spread.slots.max;
    ScSearch found = sc_search(arena, &allowed);
    return MIN(cap, found.feasible == SC_YES ? found.slots.max : spread.slots.max);
}
