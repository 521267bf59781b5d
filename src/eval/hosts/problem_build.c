#include "eval/hosts/problem_build.h"

#include "eval/hosts/hardware.h"
#include "eval/settings.h"
#include "eval/size/memory.h"
#include "eval/size/size.h"

#include <math.h>
#include <string.h>

static const ScSimple *simple_of(const ScProblemBuild *build, guint term)
{
    return ((const ScTermPlan *)build->plan->terms.items[term])->simple;
}

int sc_board_resource(const ScProblemBuild *build, const char *name)
{
    for (int i = 0; build->resources[i]; i++) {
        if (strcmp(build->resources[i], name) == 0)
            return i;
    }
    return -1;
}

static void reserve(ScProblemBuild *build, ScProblemTerm *part, const ScChoice *choice)
{
    SC_EACH (const ScUse, use, choice->uses) {
        int index = sc_board_resource(build, use->name.text);
        guint count = g_strv_length((char **)build->resources);
        if (index < 0 && count == SC_MOST_RESOURCES) {
            sc_pass_skip(build->eval, "reservations beyond the first eight");
            continue;
        }
        if (index < 0)
            build->resources[index = (int)count] = use->name.text;
        ScReservation reservation = sc_reservation_of(build->eval, choice, use->name.text);
        (reservation.method == SC_PER_TASK   ? part->per_task
         : reservation.method == SC_PER_HOST ? part->per_host
                                             : part->per_job)[index] = reservation.amount;
    }
}

static ScProblemTerm part_of(ScProblemBuild *build, const ScTermPlan *term)
{
    const ScSimple *simple = term->simple;
    ScProblemTerm part = {.tasks = term->size.tasks,
                          .layout = sc_layout_of(simple->span, term->size.tasks)};
    if (part.tasks.max % part.layout.block)
        part.tasks.max -= part.tasks.max % part.layout.block;
    if (simple->rusage.length)
        reserve(build, &part, sc_list_first(simple->rusage));
    if (simple->cu && !simple->cu->ambiguous && !build->eval->state->compute_units_unknown &&
        !build->candidates.open) {
        gint64 per_task = sc_task_slots(build->eval, simple).max;
        part.max_compute_units = simple->cu->max_compute_units;
        part.usable_tasks =
            simple->cu->usable_slots > 0 ? sc_divide_up(simple->cu->usable_slots, per_task) : 0;
        part.balance = simple->cu->balance;
    } else if (simple->cu) {
        sc_pass_skip(build->eval, "compute units (\"bmgroup -cu\" shows them)");
    }
    return part;
}

static gint64 tasks_within(const ScProblemTerm *part, int resource, double room)
{
    if (sc_exceeds(part->per_host[resource] + part->per_task[resource], room))
        return 0;
    double tasks =
        part->per_task[resource] > 0 ? floor(room / part->per_task[resource] + 1e-9) : INFINITY;
    return tasks < (double)G_MAXINT32 ? (gint64)tasks : SC_OPEN;
}

/* Lowers each fit to what the bin's slots and resources allow. */
static void settle_bin(const ScProblem *problem, ScHostClass *host_class, ScRoom *rooms)
{
    for (guint i = 0; i < problem->term_count; i++) {
        const ScProblemTerm *part = &problem->terms[i];
        ScFit *fit = &host_class->fits[i];
        ScRoom room = {.by_units = fit->tasks,
                       .by_slots = sc_charge_tasks_within(&fit->charge, host_class->slots)};
        fit->tasks = MIN(fit->tasks, room.by_slots);
        fit->charge.most = MIN(fit->charge.most, host_class->slots);
        for (int resource = 0; resource < SC_MOST_RESOURCES; resource++) {
            room.by_resource[resource] = tasks_within(part, resource, host_class->room[resource]);
            fit->tasks = MIN(fit->tasks, room.by_resource[resource]);
            fit->anchors &= !sc_exceeds(part->per_job[resource], host_class->room[resource]);
        }
        if (rooms)
            rooms[i] = room;
    }
}

static gint64 tile_on(ScEvaluation *eval, const ScSpan *span, const ScHostSpec *spec)
{
    SC_EACH (const ScTile, tile, span->tiles) {
        if (!spec->type && !spec->model)
            return 0;
        if (g_strcmp0(tile->name.text, spec->type) == 0 ||
            g_strcmp0(tile->name.text, spec->model) == 0)
            return tile->tasks;
    }
    gint64 mxj = sc_host_mxj(eval, spec);
    return mxj == SC_OPEN ? 0 : MIN(mxj, sc_host_slots(eval, spec));
}

static void fill_bin(ScProblemBuild *build, const ScCandidate *candidate, ScHostClass *host_class,
                     ScRoom *rooms)
{
    ScEvaluation *eval = build->eval;
    const ScHostSpec *spec = candidate->spec;
    *host_class =
        (ScHostClass){candidate->count, sc_host_slots(eval, spec), sc_host_threads(spec), .same = 1,
                      .fits = SC_NEW_ARRAY(eval->arena, ScFit, build->problem.term_count)};
    for (int i = 0; i < SC_MOST_RESOURCES; i++)
        host_class->room[i] =
            build->resources[i] ? sc_host_room(eval, spec, build->resources[i]) : INFINITY;
    for (guint i = 0; i < build->problem.term_count; i++) {
        const ScSimple *simple = simple_of(build, i);
        ScProblemTerm *part = &build->problem.terms[i];
        ScFit *fit = &host_class->fits[i];
        *fit = sc_host_fit(eval, spec, simple);
        gint64 by_cpus =
            host_class->slots == SC_OPEN ? SC_OPEN : host_class->slots / fit->charge.per_task;
        fit->tasks = candidate->stage[i] == SC_ELIGIBLE ? MIN(fit->tasks, candidate->pinned) : 0;
        /* -x is charged all of MXJ even where one job's tasks may use only the CPUs. */
        if (fit->charge.whole > host_class->slots)
            fit->tasks = MIN(fit->tasks, by_cpus);
        fit->unit =
            sc_term_has_compute_unit_rules(part) ? sc_candidate_unit(eval, spec, simple->cu) : 0;
        fit->tile = part->layout.kind == SC_TILED_BY_HOST ? tile_on(eval, simple->span, spec) : 0;
        /* Without a tile for every host, LSF ignores ptile='!'. */
        if (part->layout.kind == SC_TILED_BY_HOST && fit->tasks && !fit->tile)
            part->layout.kind = SC_ANYHOW;
    }
    if (host_class->fits->charge.whole > host_class->slots)
        host_class->slots = host_class->fits->charge.whole;
    settle_bin(&build->problem, host_class, rooms);
}

/* NULL if the value is not known. */
static const char *value_text(ScProblemBuild *build, const ScCandidate *candidate,
                              const char *resource)
{
    ScValue value = sc_host_value(build->eval, candidate->spec, NULL, resource);
    /* Sizes that output rounded to the same figure are taken as equal. */
    gboolean is_total = g_str_has_prefix(resource, "max") && isfinite(value.number.max);
    if (value.is_text || (value.number.min != value.number.max && !is_total))
        return value.text;
    return sc_number_text(build->eval->arena, value.number.max);
}

/* Numbers the bins from 1, alike where they had one number before and agree in `resource`. */
static void refine_keys(ScProblemBuild *build, guint *keys, const char *resource)
{
    ScArena *arena = build->eval->arena;
    ScList values = {0};
    SC_EACH (const ScCandidate, candidate, build->sources) {
        const char *value = value_text(build, candidate, resource);
        if (!value) {
            if (candidate->hosts)
                sc_pass_skip(
                    build->eval,
                    sc_printf(arena, "same[%s], which is not known of every host", resource));
            return;
        }
        sc_list_add(arena, &values, sc_printf(arena, "%u %s", keys[values.length], value));
    }
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint host_class = 0; host_class < values.length; host_class++) {
        if (!g_hash_table_contains(numbers, values.items[host_class]))
            g_hash_table_insert(numbers, values.items[host_class],
                                GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
        keys[host_class] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, values.items[host_class]));
    }
}

static void apply_same(ScProblemBuild *build, ScHostClass *classes)
{
    ScArena *arena = build->eval->arena;
    guint count = build->problem.class_count;
    guint *shared = SC_NEW_ARRAY(arena, guint, count);
    SC_EACH (const ScName, name, build->plan->branch->same)
        refine_keys(build, shared, name->text);
    for (guint i = 0; i < build->problem.term_count; i++) {
        if (!simple_of(build, i)->same.length && !build->plan->branch->same.length)
            continue;
        guint *own = sc_arena_copy(arena, shared, count * sizeof(guint));
        ScLayout *layout = &build->problem.terms[i].layout;
        SC_EACH (const ScName, name, simple_of(build, i)->same) {
            if (strcmp(name->text, "hname") != 0)
                refine_keys(build, own, name->text);
            else if (layout->kind == SC_ANYHOW && layout->tile == SC_OPEN && layout->block == 1)
                *layout = (ScLayout){SC_ON_ONE_HOST, 1, SC_OPEN, 1, 1};
        }
        for (guint host_class = 0; host_class < count; host_class++) {
            classes[host_class].same = MAX(shared[host_class], 1);
            classes[host_class].fits[i].same = MAX(own[host_class], 1);
        }
    }
}

static void choose_sources(ScProblemBuild *build)
{
    SC_EACH (const ScCandidate, candidate, build->candidates.all) {
        gboolean eligible = FALSE;
        for (guint i = 0; i < build->plan->terms.length; i++)
            eligible |= candidate->stage[i] == SC_ELIGIBLE;
        if (eligible && candidate->spec->state == SC_HOST_DOWN &&
            !sc_host_spec_has_size(candidate->spec))
            build->left_out += candidate->count;
        else if (eligible)
            sc_list_add(build->eval->arena, &build->sources, candidate);
    }
}

ScProblemBuild *sc_board_new(ScEvaluation *eval, const ScPlan *plan, ScCandidates candidates)
{
    ScProblemBuild *build = SC_NEW(eval->arena, ScProblemBuild);
    *build = (ScProblemBuild){
        .eval = eval, .plan = plan, .candidates = candidates, .resources = {"mem"}};
    choose_sources(build);
    guint parts = plan->terms.length;
    ScHostClass *classes = SC_NEW_ARRAY(eval->arena, ScHostClass, build->sources.length);
    build->problem = (ScProblem){SC_NEW_ARRAY(eval->arena, ScProblemTerm, parts),
                                 parts,
                                 classes,
                                 build->sources.length,
                                 NULL,
                                 0};
    build->rooms = SC_NEW_ARRAY(eval->arena, ScRoom, (gsize)parts * build->sources.length);
    for (guint i = 0; i < parts; i++)
        build->problem.terms[i] = part_of(build, plan->terms.items[i]);
    for (guint host_class = 0; host_class < build->sources.length; host_class++)
        fill_bin(build, build->sources.items[host_class], &classes[host_class],
                 build->rooms + (gsize)host_class * parts);
    apply_same(build, classes);
    return build;
}

static ScHostClass *copy_bins(const ScProblemBuild *build, ScProblem *problem)
{
    ScArena *arena = build->eval->arena;
    ScHostClass *classes =
        sc_arena_copy(arena, problem->classes, problem->class_count * sizeof(ScHostClass));
    for (guint i = 0; i < problem->class_count; i++)
        classes[i].fits =
            sc_arena_copy(arena, classes[i].fits, problem->term_count * sizeof(ScFit));
    problem->classes = classes;
    return classes;
}

/* Returns whether the cap took room away. */
static gboolean cap_bin(const ScProblemBuild *build, const ScCap *cap, const ScCandidate *candidate,
                        ScHostClass *host_class)
{
    if (sc_host_set_has(cap->limit->hosts, candidate->host) != SC_YES)
        return FALSE;
    double amount = sc_cap_on_host(build->eval, cap, candidate->spec);
    if (cap->limit->limited == SC_LIMITS_RESOURCE) {
        int resource = sc_board_resource(build, cap->limit->resource);
        if (resource < 0 || amount >= host_class->room[resource])
            return FALSE;
        host_class->room[resource] = amount;
        return TRUE;
    }
    /* One job is one job on each of its hosts, whatever its size. */
    if (cap->limit->limited == SC_LIMITS_JOBS)
        amount = amount >= 1 ? INFINITY : 0;
    if (amount >= (double)host_class->slots)
        return FALSE;
    host_class->slots = (gint64)amount;
    return TRUE;
}

gboolean sc_board_cap_binds(const ScProblemBuild *build, const ScCap *cap)
{
    for (guint i = 0; i < build->problem.class_count; i++) {
        const ScCandidate *candidate = build->sources.items[i];
        if (sc_host_set_has(cap->limit->hosts, candidate->host) != SC_YES)
            continue;
        ScHostClass host_class = build->problem.classes[i];
        if (cap_bin(build, cap, candidate, &host_class))
            return TRUE;
    }
    return FALSE;
}

ScProblem sc_board_capped(const ScProblemBuild *build, ScList caps, gboolean *binds)
{
    ScProblem problem = build->problem;
    ScHostClass *classes = caps.length ? copy_bins(build, &problem) : NULL;
    *binds = FALSE;
    for (guint i = 0; classes && i < problem.class_count; i++) {
        gboolean lowered = FALSE;
        SC_EACH (const ScCap, cap, caps)
            lowered |= cap_bin(build, cap, build->sources.items[i], &classes[i]);
        if (lowered)
            settle_bin(&problem, &classes[i], NULL);
        *binds |= lowered;
    }
    return problem;
}

static gint64 slots_now(const ScProblemBuild *build, const ScHostSpec *spec, int minute,
                        gboolean with_usage)
{
    if (spec->state > SC_HOST_BUSY || !sc_week_has(spec->window, minute))
        return 0;
    if (!with_usage || (spec->state == SC_HOST_OPEN && !spec->used))
        return SC_OPEN;
    if (spec->state == SC_HOST_BUSY || build->eval->request->exclusive)
        return 0;
    gint64 mxj = sc_host_mxj(build->eval, spec);
    return mxj == SC_OPEN ? SC_OPEN : MAX(mxj - spec->used, 0);
}

gboolean sc_board_restrict_to_now(const ScProblemBuild *build, ScProblem *problem, int minute,
                                  gboolean with_usage)
{
    ScHostClass *classes = NULL;
    for (guint i = 0; i < problem->class_count; i++) {
        gint64 slots = slots_now(build, ((const ScCandidate *)build->sources.items[i])->spec,
                                 minute, with_usage);
        if (slots >= problem->classes[i].slots)
            continue;
        classes = classes ? classes : copy_bins(build, problem);
        classes[i].slots = slots;
        settle_bin(problem, &classes[i], NULL);
    }
    return classes != NULL;
}

const gboolean *sc_board_pool(const ScProblemBuild *build, const ScHostSet *hosts)
{
    gboolean *pool =
        hosts ? SC_NEW_ARRAY(build->eval->arena, gboolean, build->sources.length) : NULL;
    gboolean all = TRUE;
    for (guint i = 0; pool && i < build->sources.length; i++) {
        pool[i] =
            sc_host_set_has(hosts, ((const ScCandidate *)build->sources.items[i])->host) == SC_YES;
        all &= pool[i];
    }
    return all ? NULL : pool;
}
