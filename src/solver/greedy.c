#include "solver/greedy.h"

#include "base/bisect.h"

#include <math.h>
#include <string.h>

enum { MOST_ATTEMPTS = 48 };

typedef struct {
    ScShare share;
    double price;
    guint unit;
    gint64 room;
} Group;

typedef struct {
    const ScPuzzle *puzzle;
    GArray *groups; /* Group: every host is in one */
    double *left;   /* of each tally */
    guint part;
    gint64 wanted;    /* tasks of the part not yet placed */
    gint64 hosts_due; /* that it must still spread to */
} Attempt;

static double extra(const Attempt *attempt, const ScShare *share, gint64 tasks,
                    const ScTally *tally)
{
    const ScBin *bin = &attempt->puzzle->bins[share->bin];
    if (!sc_tally_counts(tally, share->bin))
        return 0;
    ScShare with = *share;
    with.tasks[attempt->part] = tasks;
    return sc_bin_takes(attempt->puzzle, bin, with.tasks, tally->measure) -
           sc_bin_takes(attempt->puzzle, bin, share->tasks, tally->measure);
}

/* How many hosts of `share` can take `tasks` each. */
static gint64 hosts_for(const Attempt *attempt, const ScShare *share, gint64 tasks)
{
    const ScPuzzle *puzzle = attempt->puzzle;
    ScShare with = *share;
    with.tasks[attempt->part] = tasks;
    double hosts =
        sc_bin_holds(puzzle, &puzzle->bins[share->bin], with.tasks) ? (double)share->count : 0;
    for (guint i = 0; i < puzzle->tally_count; i++) {
        double each = extra(attempt, share, tasks, &puzzle->tallies[i]);
        hosts = each > 0 ? MIN(hosts, floor((attempt->left[i] + 1e-6) / each)) : hosts;
    }
    return (gint64)MAX(hosts, 0);
}

static gint64 tile_of(const Attempt *attempt, const ScShare *share)
{
    ScLayout layout = attempt->puzzle->parts[attempt->part].layout;
    return layout.kind == SC_TILED_BY_HOST
               ? attempt->puzzle->bins[share->bin].fits[attempt->part].tile
               : layout.tile;
}

/* The most tasks that the layout lets one host of `share` take now. */
static gint64 tasks_for(const Attempt *attempt, const ScShare *share)
{
    const ScPart *part = &attempt->puzzle->parts[attempt->part];
    ScLayout layout = part->layout;
    gint64 most =
        MIN(sc_divide_up(attempt->wanted, MAX(attempt->hosts_due, 1)), tile_of(attempt, share));
    if (hosts_for(attempt, share, most) > 0 ||
        (layout.kind != SC_ANYHOW && layout.kind != SC_ON_N_HOSTS))
        return hosts_for(attempt, share, most) > 0 && most % layout.block == 0 ? most : 0;
    ScRange blocks = {0, most / layout.block};
    while (blocks.min < blocks.max)
        blocks = sc_bisect(blocks, hosts_for(attempt, share, sc_middle(blocks) * layout.block) > 0);
    return blocks.min * layout.block;
}

static int by_preference(const void *a, const void *b)
{
    const Group *x = a;
    const Group *y = b;
    if (x->unit != y->unit)
        return x->unit < y->unit ? -1 : 1;
    if (x->price != y->price)
        return x->price < y->price ? -1 : 1;
    return (x->room < y->room) - (x->room > y->room);
}

static void sort_groups(Attempt *attempt)
{
    const ScTally slots = {SC_TALLY_SLOTS, 0, NULL};
    for (guint i = 0; i < attempt->groups->len; i++) {
        Group *group = &g_array_index(attempt->groups, Group, i);
        group->room = tasks_for(attempt, &group->share);
        group->price =
            group->room ? extra(attempt, &group->share, group->room, &slots) / (double)group->room
                        : INFINITY;
        group->unit = attempt->puzzle->bins[group->share.bin].fits[attempt->part].unit;
    }
    g_array_sort(attempt->groups, by_preference);
}

/* Fills as many hosts of one group as it can. The filled ones become a group at the end. */
static void fill_group(Attempt *attempt, guint index)
{
    for (;;) {
        ScShare *share = &g_array_index(attempt->groups, Group, index).share;
        gint64 tasks = attempt->wanted && share->count ? tasks_for(attempt, share) : 0;
        if (!tasks)
            return;
        Group filled = {.share = *share};
        filled.share.count = MIN(hosts_for(attempt, share, tasks), attempt->wanted / tasks);
        if (attempt->hosts_due > 0)
            filled.share.count =
                MIN(filled.share.count, attempt->wanted - (tasks - 1) * attempt->hosts_due);
        attempt->hosts_due -= filled.share.count;
        filled.share.tasks[attempt->part] = tasks;
        for (guint i = 0; i < attempt->puzzle->tally_count; i++)
            attempt->left[i] -= extra(attempt, share, tasks, &attempt->puzzle->tallies[i]) *
                                (double)filled.share.count;
        attempt->wanted -= tasks * filled.share.count;
        share->count -= filled.share.count;
        g_array_append_val(attempt->groups, filled);
    }
}

/* Checks what filling does not see to: the first host, the number of hosts, and compute units. */
static gboolean keeps_rules(const Attempt *attempt, guint first_filled)
{
    const ScPart *part = &attempt->puzzle->parts[attempt->part];
    gboolean anchored = FALSE;
    gint64 hosts = 0;
    gint64 units = 0;
    gint64 short_units = 0;
    gint64 in_unit = 0;
    ScRange spread = {SC_OPEN, 0};
    for (guint i = first_filled; i < attempt->groups->len; i++) {
        const Group *group = &g_array_index(attempt->groups, Group, i);
        const ScFit *fit = &attempt->puzzle->bins[group->share.bin].fits[attempt->part];
        anchored |= fit->anchors;
        hosts += group->share.count;
        in_unit += group->share.count * group->share.tasks[attempt->part];
        if (i + 1 < attempt->groups->len &&
            attempt->puzzle->bins[group[1].share.bin].fits[attempt->part].unit == fit->unit)
            continue;
        units++;
        short_units += in_unit < part->usable_tasks;
        spread = sc_range_cover(spread, sc_exactly(in_unit));
        in_unit = 0;
    }
    return anchored && attempt->hosts_due <= 0 &&
           (!part->layout.hosts || hosts <= part->layout.hosts) &&
           (!part->max_units || units <= part->max_units) && short_units <= 1 &&
           (!part->balance || spread.max - spread.min <= 1);
}

static guint64 key_of(const Attempt *attempt, guint bin)
{
    const ScFit *fit = &attempt->puzzle->bins[bin].fits[attempt->part];
    return (guint64)fit->same << 32 |
           (attempt->puzzle->parts[attempt->part].max_units == 1 ? fit->unit : 0);
}

static void start_part(Attempt *attempt)
{
    const ScPart *part = &attempt->puzzle->parts[attempt->part];
    attempt->wanted = part->tasks.min;
    attempt->hosts_due = MIN(part->layout.least_hosts, part->tasks.min);
}

/* Places the part on the hosts with one key, or changes nothing. */
static gboolean fill_part(Attempt *attempt, guint64 key)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    guint count = attempt->groups->len;
    gsize left_size = attempt->puzzle->tally_count * sizeof(double);
    const Group *saved = sc_arena_copy(scratch, attempt->groups->data, count * sizeof(Group));
    const double *left = sc_arena_copy(scratch, attempt->left, left_size);
    for (guint i = 0; i < count && attempt->wanted; i++) {
        if (key_of(attempt, saved[i].share.bin) == key)
            fill_group(attempt, i);
    }
    if (!attempt->wanted && keeps_rules(attempt, count))
        return TRUE;
    memcpy(g_array_set_size(attempt->groups, count)->data, saved, count * sizeof(Group));
    memcpy(attempt->left, left, left_size);
    start_part(attempt);
    return FALSE;
}

static gboolean place_part(Attempt *attempt)
{
    guint64 tried[MOST_ATTEMPTS];
    guint tries = 0;
    start_part(attempt);
    if (attempt->wanted)
        sort_groups(attempt);
    for (guint i = 0; i < attempt->groups->len && attempt->wanted && tries < MOST_ATTEMPTS; i++) {
        const Group *group = &g_array_index(attempt->groups, Group, i);
        guint64 key = key_of(attempt, group->share.bin);
        gboolean fresh = group->room > 0;
        for (guint j = 0; j < tries; j++)
            fresh = fresh && tried[j] != key;
        if (fresh)
            fill_part(attempt, tried[tries++] = key);
    }
    return !attempt->wanted;
}

static gboolean is_used(const ScPuzzle *puzzle, const ScShare *share)
{
    return share->count > 0 &&
           sc_bin_takes(puzzle, &puzzle->bins[share->bin], share->tasks, SC_TALLY_HOSTS) > 0;
}

static ScList place_on(ScArena *arena, const ScPuzzle *puzzle, guint same)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    Attempt attempt = {puzzle, groups, SC_NEW_ARRAY(arena, double, puzzle->tally_count), 0, 0, 0};
    ScList shares = {0};
    for (guint i = 0; i < puzzle->tally_count; i++) {
        attempt.left[i] = puzzle->tallies[i].amount - sc_tally_once(puzzle, &puzzle->tallies[i]);
        if (sc_exceeds(-attempt.left[i], 0))
            return shares;
    }
    for (guint bin = 0; bin < puzzle->bin_count; bin++) {
        Group group = {.share = {bin, puzzle->bins[bin].count, {0}}};
        if (puzzle->bins[bin].same == same)
            g_array_append_val(groups, group);
    }
    for (; attempt.part < puzzle->part_count; attempt.part++) {
        if (!place_part(&attempt))
            return shares;
    }
    for (guint i = 0; i < groups->len; i++) {
        const ScShare *share = &g_array_index(groups, Group, i).share;
        if (is_used(puzzle, share))
            sc_list_add(arena, &shares, SC_COPY(arena, ScShare, share));
    }
    return shares;
}

ScList sc_place_greedily(ScArena *arena, const ScPuzzle *puzzle)
{
    guint keys = 0;
    for (guint bin = 0; bin < puzzle->bin_count; bin++)
        keys = MAX(keys, puzzle->bins[bin].same);
    ScList shares = {0};
    for (guint same = 1; same <= MIN(keys, MOST_ATTEMPTS) && !shares.length &&
                         puzzle->part_count <= SC_MOST_JOINT_PARTS;
         same++)
        shares = place_on(arena, puzzle, same);
    return shares;
}
