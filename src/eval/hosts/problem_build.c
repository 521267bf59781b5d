#include "eval/hosts/problem_build.h"

#include "eval/hosts/hardware.h"
#include "eval/size/memory.h"
#include "eval/settings.h"
#include "eval/size/size.h"

#include <math.h>
#include <string.h>

static const ScSimple *simple_of(const ScBoard *board, guint term)
{
    return ((const ScTermPlan *)board->plan->terms.items[term])->simple;
}

int sc_board_resource(const ScBoard *board, const char *name)
{
    for (int i = 0; board->resources[i]; i++) {
        if (strcmp(board->resources[i], name) == 0)
            return i;
    }
    return -1;
}

static void reserve(ScBoard *board, ScPart *part, const ScChoice *choice)
{
    SC_EACH (const ScUse, use, choice->uses) {
        int index = sc_board_resource(board, use->name.text);
        guint count = g_strv_length((char **)board->resources);
        if (index < 0 && count == SC_MOST_RESOURCES) {
            sc_pass_skip(board->pass, "reservations beyond the first eight");
            continue;
        }
        if (index < 0)
            board->resources[index = (int)count] = use->name.text;
        ScReservation reservation = sc_reservation_of(board->pass, choice, use->name.text);
        (reservation.method == SC_PER_TASK   ? part->per_task
         : reservation.method == SC_PER_HOST ? part->per_host
                                             : part->per_job)[index] = reservation.amount;
    }
}

static ScPart part_of(ScBoard *board, const ScTermPlan *term)
{
    const ScSimple *simple = term->simple;
    ScPart part = {.tasks = term->size.tasks,
                   .layout = sc_layout_of(simple->span, term->size.tasks)};
    if (part.tasks.max % part.layout.block)
        part.tasks.max -= part.tasks.max % part.layout.block;
    if (simple->rusage.length)
        reserve(board, &part, sc_list_first(simple->rusage));
    if (simple->cu && !simple->cu->ambiguous && !board->pass->site->units_unknown &&
        !board->candidates.open) {
        gint64 per_task = sc_task_slots(board->pass, simple).max;
        part.max_units = simple->cu->max_units;
        part.usable_tasks =
            simple->cu->usable_slots > 0 ? sc_divide_up(simple->cu->usable_slots, per_task) : 0;
        part.balance = simple->cu->balance;
    } else if (simple->cu) {
        sc_pass_skip(board->pass, "compute units (\"bmgroup -cu\" shows them)");
    }
    return part;
}

static gint64 tasks_within(const ScPart *part, int resource, double room)
{
    if (sc_exceeds(part->per_host[resource] + part->per_task[resource], room))
        return 0;
    double tasks =
        part->per_task[resource] > 0 ? floor(room / part->per_task[resource] + 1e-9) : INFINITY;
    return tasks < (double)G_MAXINT32 ? (gint64)tasks : SC_OPEN;
}

/* Lowers each fit to what the bin's slots and resources allow. */
static void settle_bin(const ScPuzzle *puzzle, ScBin *bin, ScRoom *rooms)
{
    for (guint i = 0; i < puzzle->part_count; i++) {
        const ScPart *part = &puzzle->parts[i];
        ScFit *fit = &bin->fits[i];
        ScRoom room = {.by_units = fit->tasks,
                       .by_slots = sc_charge_tasks_within(&fit->charge, bin->slots)};
        fit->tasks = MIN(fit->tasks, room.by_slots);
        fit->charge.most = MIN(fit->charge.most, bin->slots);
        for (int resource = 0; resource < SC_MOST_RESOURCES; resource++) {
            room.by_resource[resource] = tasks_within(part, resource, bin->room[resource]);
            fit->tasks = MIN(fit->tasks, room.by_resource[resource]);
            fit->anchors &= !sc_exceeds(part->per_job[resource], bin->room[resource]);
        }
        if (rooms)
            rooms[i] = room;
    }
}

static gint64 tile_on(ScPass *pass, const ScSpan *span, const ScShape *shape)
{
    SC_EACH (const ScTile, tile, span->tiles) {
        if (!shape->type && !shape->model)
            return 0;
        if (g_strcmp0(tile->name.text, shape->type) == 0 ||
            g_strcmp0(tile->name.text, shape->model) == 0)
            return tile->tasks;
    }
    gint64 mxj = sc_host_mxj(pass, shape);
    return mxj == SC_OPEN ? 0 : MIN(mxj, sc_host_slots(pass, shape));
}

static void fill_bin(ScBoard *board, const ScCandidate *candidate, ScBin *bin, ScRoom *rooms)
{
    ScPass *pass = board->pass;
    const ScShape *shape = candidate->shape;
    *bin = (ScBin){candidate->count, sc_host_slots(pass, shape), sc_host_threads(shape), .same = 1,
                   .fits = SC_NEW_ARRAY(pass->arena, ScFit, board->puzzle.part_count)};
    for (int i = 0; i < SC_MOST_RESOURCES; i++)
        bin->room[i] =
            board->resources[i] ? sc_host_room(pass, shape, board->resources[i]) : INFINITY;
    for (guint i = 0; i < board->puzzle.part_count; i++) {
        const ScSimple *simple = simple_of(board, i);
        ScPart *part = &board->puzzle.parts[i];
        ScFit *fit = &bin->fits[i];
        *fit = sc_host_fit(pass, shape, simple);
        gint64 by_cpus = bin->slots == SC_OPEN ? SC_OPEN : bin->slots / fit->charge.per_task;
        fit->tasks = candidate->stage[i] == SC_ELIGIBLE ? MIN(fit->tasks, candidate->pinned) : 0;
        /* -x is charged all of MXJ even where one job's tasks may use only the CPUs. */
        if (fit->charge.whole > bin->slots)
            fit->tasks = MIN(fit->tasks, by_cpus);
        fit->unit = sc_part_has_unit_rules(part) ? sc_candidate_unit(pass, shape, simple->cu) : 0;
        fit->tile = part->layout.kind == SC_TILED_BY_HOST ? tile_on(pass, simple->span, shape) : 0;
        /* Without a tile for every host, LSF ignores ptile='!'. */
        if (part->layout.kind == SC_TILED_BY_HOST && fit->tasks && !fit->tile)
            part->layout.kind = SC_ANYHOW;
    }
    if (bin->fits->charge.whole > bin->slots)
        bin->slots = bin->fits->charge.whole;
    settle_bin(&board->puzzle, bin, rooms);
}

/* NULL if the value is not known. */
static const char *value_text(ScBoard *board, const ScCandidate *candidate, const char *resource)
{
    ScValue value = sc_host_value(board->pass, candidate->shape, NULL, resource);
    /* Sizes that output rounded to the same figure are taken as equal. */
    gboolean is_total = g_str_has_prefix(resource, "max") && isfinite(value.number.max);
    if (value.is_text || (value.number.min != value.number.max && !is_total))
        return value.text;
    return sc_number_text(board->pass->arena, value.number.max);
}

/* Numbers the bins from 1, alike where they had one number before and agree in `resource`. */
static void refine_keys(ScBoard *board, guint *keys, const char *resource)
{
    ScArena *arena = board->pass->arena;
    ScList values = {0};
    SC_EACH (const ScCandidate, candidate, board->sources) {
        const char *value = value_text(board, candidate, resource);
        if (!value) {
            if (candidate->hosts)
                sc_pass_skip(
                    board->pass,
                    sc_printf(arena, "same[%s], which is not known of every host", resource));
            return;
        }
        sc_list_add(arena, &values, sc_printf(arena, "%u %s", keys[values.length], value));
    }
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint bin = 0; bin < values.length; bin++) {
        if (!g_hash_table_contains(numbers, values.items[bin]))
            g_hash_table_insert(numbers, values.items[bin],
                                GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
        keys[bin] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, values.items[bin]));
    }
}

static void apply_same(ScBoard *board, ScBin *bins)
{
    ScArena *arena = board->pass->arena;
    guint count = board->puzzle.bin_count;
    guint *shared = SC_NEW_ARRAY(arena, guint, count);
    SC_EACH (const ScName, name, board->plan->branch->same)
        refine_keys(board, shared, name->text);
    for (guint i = 0; i < board->puzzle.part_count; i++) {
        if (!simple_of(board, i)->same.length && !board->plan->branch->same.length)
            continue;
        guint *own = sc_arena_copy(arena, shared, count * sizeof(guint));
        ScLayout *layout = &board->puzzle.parts[i].layout;
        SC_EACH (const ScName, name, simple_of(board, i)->same) {
            if (strcmp(name->text, "hname") != 0)
                refine_keys(board, own, name->text);
            else if (layout->kind == SC_ANYHOW && layout->tile == SC_OPEN && layout->block == 1)
                *layout = (ScLayout){SC_ON_ONE_HOST, 1, SC_OPEN, 1, 1};
        }
        for (guint bin = 0; bin < count; bin++) {
            bins[bin].same = MAX(shared[bin], 1);
            bins[bin].fits[i].same = MAX(own[bin], 1);
        }
    }
}

static void choose_sources(ScBoard *board)
{
    SC_EACH (const ScCandidate, candidate, board->candidates.all) {
        gboolean eligible = FALSE;
        for (guint i = 0; i < board->plan->terms.length; i++)
            eligible |= candidate->stage[i] == SC_ELIGIBLE;
        if (eligible && candidate->shape->state == SC_HOST_DOWN &&
            !sc_shape_has_size(candidate->shape))
            board->left_out += candidate->count;
        else if (eligible)
            sc_list_add(board->pass->arena, &board->sources, candidate);
    }
}

ScBoard *sc_board_new(ScPass *pass, const ScPlan *plan, ScCandidates candidates)
{
    ScBoard *board = SC_NEW(pass->arena, ScBoard);
    *board = (ScBoard){.pass = pass, .plan = plan, .candidates = candidates, .resources = {"mem"}};
    choose_sources(board);
    guint parts = plan->terms.length;
    ScBin *bins = SC_NEW_ARRAY(pass->arena, ScBin, board->sources.length);
    board->puzzle = (ScPuzzle){
        SC_NEW_ARRAY(pass->arena, ScPart, parts), parts, bins, board->sources.length, NULL, 0};
    board->rooms = SC_NEW_ARRAY(pass->arena, ScRoom, (gsize)parts * board->sources.length);
    for (guint i = 0; i < parts; i++)
        board->puzzle.parts[i] = part_of(board, plan->terms.items[i]);
    for (guint bin = 0; bin < board->sources.length; bin++)
        fill_bin(board, board->sources.items[bin], &bins[bin], board->rooms + (gsize)bin * parts);
    apply_same(board, bins);
    return board;
}

static ScBin *copy_bins(const ScBoard *board, ScPuzzle *puzzle)
{
    ScArena *arena = board->pass->arena;
    ScBin *bins = sc_arena_copy(arena, puzzle->bins, puzzle->bin_count * sizeof(ScBin));
    for (guint i = 0; i < puzzle->bin_count; i++)
        bins[i].fits = sc_arena_copy(arena, bins[i].fits, puzzle->part_count * sizeof(ScFit));
    puzzle->bins = bins;
    return bins;
}

/* Returns whether the cap took room away. */
static gboolean cap_bin(const ScBoard *board, const ScCap *cap, const ScCandidate *candidate,
                        ScBin *bin)
{
    if (sc_host_set_has(cap->limit->hosts, candidate->host) != SC_YES)
        return FALSE;
    double amount = sc_cap_on_host(board->pass, cap, candidate->shape);
    if (cap->limit->limited == SC_LIMITS_RESOURCE) {
        int resource = sc_board_resource(board, cap->limit->resource);
        if (resource < 0 || amount >= bin->room[resource])
            return FALSE;
        bin->room[resource] = amount;
        return TRUE;
    }
    /* One job is one job on each of its hosts, whatever its size. */
    if (cap->limit->limited == SC_LIMITS_JOBS)
        amount = amount >= 1 ? INFINITY : 0;
    if (amount >= (double)bin->slots)
        return FALSE;
    bin->slots = (gint64)amount;
    return TRUE;
}

gboolean sc_board_cap_binds(const ScBoard *board, const ScCap *cap)
{
    for (guint i = 0; i < board->puzzle.bin_count; i++) {
        const ScCandidate *candidate = board->sources.items[i];
        if (sc_host_set_has(cap->limit->hosts, candidate->host) != SC_YES)
            continue;
        ScBin bin = board->puzzle.bins[i];
        if (cap_bin(board, cap, candidate, &bin))
            return TRUE;
    }
    return FALSE;
}

ScPuzzle sc_board_capped(const ScBoard *board, ScList caps, gboolean *binds)
{
    ScPuzzle puzzle = board->puzzle;
    ScBin *bins = caps.length ? copy_bins(board, &puzzle) : NULL;
    *binds = FALSE;
    for (guint i = 0; bins && i < puzzle.bin_count; i++) {
        gboolean lowered = FALSE;
        SC_EACH (const ScCap, cap, caps)
            lowered |= cap_bin(board, cap, board->sources.items[i], &bins[i]);
        if (lowered)
            settle_bin(&puzzle, &bins[i], NULL);
        *binds |= lowered;
    }
    return puzzle;
}

static gint64 slots_now(const ScBoard *board, const ScShape *shape, int minute, gboolean with_usage)
{
    if (shape->state > SC_HOST_BUSY || !sc_week_has(shape->window, minute))
        return 0;
    if (!with_usage || (shape->state == SC_HOST_OPEN && !shape->used))
        return SC_OPEN;
    if (shape->state == SC_HOST_BUSY || board->pass->request->exclusive)
        return 0;
    gint64 mxj = sc_host_mxj(board->pass, shape);
    return mxj == SC_OPEN ? SC_OPEN : MAX(mxj - shape->used, 0);
}

gboolean sc_board_restrict_to_now(const ScBoard *board, ScPuzzle *puzzle, int minute,
                                  gboolean with_usage)
{
    ScBin *bins = NULL;
    for (guint i = 0; i < puzzle->bin_count; i++) {
        gint64 slots = slots_now(board, ((const ScCandidate *)board->sources.items[i])->shape,
                                 minute, with_usage);
        if (slots >= puzzle->bins[i].slots)
            continue;
        bins = bins ? bins : copy_bins(board, puzzle);
        bins[i].slots = slots;
        settle_bin(puzzle, &bins[i], NULL);
    }
    return bins != NULL;
}

const gboolean *sc_board_pool(const ScBoard *board, const ScHostSet *hosts)
{
    gboolean *pool =
        hosts ? SC_NEW_ARRAY(board->pass->arena, gboolean, board->sources.length) : NULL;
    gboolean all = TRUE;
    for (guint i = 0; pool && i < board->sources.length; i++) {
        pool[i] =
            sc_host_set_has(hosts, ((const ScCandidate *)board->sources.items[i])->host) == SC_YES;
        all &= pool[i];
    }
    return all ? NULL : pool;
}
