#include "eval/hosts/problem_build.h"

#include "eval/hosts/affinity.h"
#include "eval/hosts/gpu_room.h"
#include "eval/hosts/hardware.h"
#include "eval/hosts/select_values.h"
#include "eval/size/memory.h"
#include "eval/size/size.h"

#include <math.h>
#include <string.h>

int sc_build_resource(const ScProblemBuild *build, const char *name)
{
    for (int i = 0; build->resources[i]; i++) {
        if (strcmp(build->resources[i], name) == 0)
            return i;
    }
    return -1;
}

gboolean sc_build_is_gpus(const ScProblemBuild *build, int resource)
{
    return build->has_gpus && resource == SC_GPU_RESOURCE;
}

/* Every resource that a job reserves, of whatever kind, enters the problem here. */
static void add_demand(ScProblemBuild *build, ScProblemTerm *term, const char *resource,
                       ScReservation reservation)
{
    double *const amounts[] = {[SC_PER_JOB] = term->per_job,
                               [SC_PER_HOST] = term->per_host,
                               [SC_PER_TASK] = term->per_task};
    int index = 0;
    while (build->resources[index] && strcmp(build->resources[index], resource) != 0)
        index++;
    if (index == SC_MOST_RESOURCES) {
        SC_NOT_CHECKED(build->eval, sc_say_skip_many_resources);
        return;
    }
    build->resources[index] = resource;
    amounts[reservation.method][index] = reservation.amount;
    term->on_first_host[index] = reservation.on_one_host;
}

/* However a total of GPUs is divided among the hosts of a term, one host gets at least so many. */
static double even_share(const ScProblemBuild *build, const ScTermPlan *planned, double total)
{
    gint64 hosts = 0;
    SC_EACH (const ScCandidate, candidate, build->usable) {
        const ScHostGpus *gpus = candidate->spec->gpus;
        hosts = sc_add(hosts, !gpus || gpus->count.max ? candidate->count : 0);
    }
    return ceil(total / (double)MAX(MIN(hosts, planned->size.hosts.max), 1));
}

static ScProblemTerm build_term(ScProblemBuild *build, const ScTermPlan *planned)
{
    ScEvaluation *eval = build->eval;
    const ScCu *cu = planned->simple->cu;
    const ScChoice *choice = sc_list_first(planned->simple->rusage);
    ScProblemTerm term = {.tasks = planned->size.tasks,
                          .layout = sc_layout_of(planned->simple->span, planned->size.tasks)};
    term.tasks.max -= term.tasks.max % term.layout.block;
    for (guint i = 0; choice && i < choice->uses.length; i++) {
        const char *resource = ((const ScUse *)choice->uses.items[i])->name.text;
        add_demand(build, &term, resource, sc_demand_of(eval, planned, choice, resource));
    }
    if (build->has_gpus)
        term.on_first_host[SC_GPU_RESOURCE] =
            even_share(build, planned, term.per_job[SC_GPU_RESOURCE]);
    if (cu && !cu->ambiguous && !eval->state->compute_units_unknown && !build->candidates.open) {
        gint64 per_task = sc_task_slots(eval, planned->simple).max;
        term.max_compute_units = cu->max_compute_units;
        term.usable_tasks = cu->usable_slots > 0 ? sc_divide_up(cu->usable_slots, per_task) : 0;
        term.balance = cu->balance && !sc_reading(eval, SC_RULE_BALANCE_EVENLY);
    } else if (cu) {
        SC_NOT_CHECKED(eval, sc_say_skip_compute_units);
    }
    return term;
}

void sc_refit_class(const ScProblem *problem, ScHostClass *host_class, ScTaskBounds *bounds)
{
    for (guint i = 0; i < problem->term_count; i++) {
        const ScProblemTerm *term = &problem->terms[i];
        ScTermFit *fit = &host_class->fits[i];
        ScTaskBounds own = {.by_processor_units = fit->tasks,
                            .by_slots = sc_charge_tasks_within(&fit->charge, host_class->slots)};
        fit->tasks = MIN(fit->tasks, own.by_slots);
        fit->charge.most = MIN(fit->charge.most, host_class->slots);
        for (int resource = 0; resource < SC_MOST_RESOURCES; resource++) {
            fit->tasks =
                MIN(fit->tasks, sc_tasks_within(term, resource, host_class->room[resource]));
            fit->can_be_first &=
                !sc_exceeds(term->on_first_host[resource], host_class->room[resource]);
        }
        if (bounds)
            bounds[i] = own;
    }
}

/* The tasks that ptile='!' puts on such a host; 0 if that is not known. */
static gint64 tile_on(ScEvaluation *eval, const ScSpan *span, const ScHostSpec *spec)
{
    SC_EACH (const ScTile, tile, span->tiles) {
        if (!spec->type && !spec->model)
            return 0;
        if (g_strcmp0(tile->name.text, spec->type) == 0 ||
            g_strcmp0(tile->name.text, spec->model) == 0)
            return tile->tasks;
    }
    return sc_host_mxj(eval, spec) == SC_OPEN ? 0 : sc_host_slots(eval, spec);
}

static ScTermFit build_fit(ScProblemBuild *build, const ScCandidate *candidate, guint index,
                           gint64 slots)
{
    ScEvaluation *eval = build->eval;
    const ScSimple *simple = sc_plan_term(build->plan, index)->simple;
    ScProblemTerm *term = &build->problem.terms[index];
    const ScContext *context = eval->context;
    ScTermFit fit = context->fit_host
                        ? context->fit_host(context->fit_data, index, candidate->spec, slots)
                        : sc_host_fit(eval, candidate->spec, simple);
    fit.tasks = candidate->stage[index] == SC_ELIGIBLE ? MIN(fit.tasks, candidate->pinned) : 0;

    /* -x is charged all of MXJ, even where the job's tasks may use only the CPUs. */
    if (fit.charge.whole > slots)
        fit.tasks = MIN(fit.tasks, slots / fit.charge.per_task);
    if (sc_term_has_compute_unit_rules(term))
        fit.compute_unit = sc_host_compute_unit(eval, candidate->spec, simple->cu);
    if (term->layout.kind == SC_TILED_BY_HOST) {
        fit.tile = tile_on(eval, simple->span, candidate->spec);
        /* LSF ignores ptile='!' unless every host has a number for it. */
        if (fit.tasks && !fit.tile)
            term->layout.kind = SC_ON_ANY_HOSTS;
    }
    return fit;
}

static ScHostClass build_class(ScProblemBuild *build, const ScCandidate *candidate,
                               ScTaskBounds *bounds)
{
    ScEvaluation *eval = build->eval;
    const ScHostSpec *spec = candidate->spec;
    ScHostClass built = {candidate->count, sc_host_slots(eval, spec), sc_host_threads(spec),
                         .same = 1,
                         .fits = SC_NEW_ARRAY(eval->arena, ScTermFit, build->problem.term_count)};
    for (int i = 0; i < SC_MOST_RESOURCES; i++)
        built.room[i] = build->resources[i] && !sc_build_is_gpus(build, i)
                            ? sc_host_room(eval, spec, build->resources[i])
                            : INFINITY;
    for (guint i = 0; i < build->problem.term_count; i++)
        built.fits[i] = build_fit(build, candidate, i, built.slots);
    built.slots = MAX(built.slots, built.fits->charge.whole);
    sc_refit_class(&build->problem, &built, bounds);
    /* Even what is reserved once for the job must exist on each of its hosts. */
    for (guint term = 0; term < build->problem.term_count; term++) {
        for (int i = 0; build->resources[i]; i++) {
            if (build->problem.terms[term].per_job[i] > 0 && !sc_build_is_gpus(build, i) &&
                sc_host_lacks(eval, spec, build->resources[i]))
                built.fits[term].tasks = 0;
        }
    }
    return built;
}

/* The value that same[] compares, as text; NULL if it is not known. */
static const char *same_value(ScEvaluation *eval, const ScCandidate *candidate,
                              const char *resource)
{
    ScValue value = sc_host_value(eval, candidate->spec, NULL, resource);
    /* A host that lacks a number or a string need not agree on it. */
    const ScResource *own = g_hash_table_lookup(eval->state->resources, resource);
    if (own && own->type != SC_RESOURCE_BOOLEAN && value.defined == SC_NO)
        return NULL;
    /* Totals that lshosts has rounded to the same figure count as equal. */
    gboolean is_total = g_str_has_prefix(resource, "max") && isfinite(value.number.max);
    if (value.is_text || (value.number.min != value.number.max && !is_total))
        return value.text;
    return sc_number_text(eval->arena, value.number.max);
}

/* `keys` has a number for each host class. Afterwards two classes have the same number only if they
 * had before, and also have the same value of `resource`. */
static void split_by_value(ScProblemBuild *build, guint *keys, const char *resource)
{
    ScArena *arena = build->eval->arena;
    ScList values = {0};
    if (!sc_spend(build->eval, build->usable.length, 700))
        return;
    SC_EACH (const ScCandidate, candidate, build->usable) {
        const char *value = same_value(build->eval, candidate, resource);
        if (!value && candidate->host != SC_UNLISTED)
            SC_NOT_CHECKED(build->eval, sc_say_skip_same, .name = resource);
        if (!value)
            return;
        sc_list_add(arena, &values, sc_printf(arena, "%u %s", keys[values.length], value));
    }
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < values.length; i++) {
        if (!g_hash_table_contains(numbers, values.items[i]))
            g_hash_table_insert(numbers, values.items[i],
                                GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
        keys[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, values.items[i]));
    }
}

static void apply_same(ScProblemBuild *build, ScHostClass *classes)
{
    ScArena *arena = build->eval->arena;
    guint count = build->problem.class_count;
    guint *shared = SC_NEW_ARRAY(arena, guint, count);
    SC_EACH (const ScName, name, build->plan->branch->same)
        split_by_value(build, shared, name->text);
    for (guint term = 0; term < build->problem.term_count; term++) {
        ScList names = sc_plan_term(build->plan, term)->simple->same;
        if (!names.length && !build->plan->branch->same.length)
            continue;
        guint *own = sc_arena_copy(arena, shared, count * sizeof(guint));
        ScLayout *layout = &build->problem.terms[term].layout;
        SC_EACH (const ScName, name, names) {
            if (strcmp(name->text, "hname") != 0)
                split_by_value(build, own, name->text);
            else if (layout->kind == SC_ON_ANY_HOSTS && layout->tile == SC_OPEN &&
                     layout->block == 1)
                *layout = (ScLayout){SC_ON_ONE_HOST, 1, SC_OPEN, 1, 1};
        }
        for (guint i = 0; i < count; i++) {
            classes[i].same = MAX(shared[i], 1);
            classes[i].fits[term].same = MAX(own[i], 1);
        }
    }
}

static gboolean is_down_and_unknown(const ScProblemBuild *build, const ScCandidate *candidate)
{
    const ScHostSpec *spec = candidate->spec;
    return spec->state == SC_HOST_DOWN &&
           (!sc_host_spec_has_size(spec) || (build->has_gpus && !spec->gpus));
}

/* A job needs a host for each of its terms, and then, as one more need, a first host. */
static gboolean meets_need(const ScProblemBuild *build, const ScCandidate *candidate, guint need)
{
    if (need < build->plan->terms.length)
        return candidate->stage[need] == SC_ELIGIBLE;
    return candidate->stage[0] == SC_ELIGIBLE &&
           sc_host_set_has(build->eval->first_hosts.marked, candidate->host);
}

/* A host that is down and of unknown size is left out, unless it meets a need that no other does.
 */
static void choose_usable(ScProblemBuild *build)
{
    guint needs = build->plan->terms.length + 1;
    gboolean *met = SC_NEW_ARRAY(build->eval->arena, gboolean, needs);
    SC_EACH (const ScCandidate, candidate, build->candidates.all) {
        for (guint need = 0; need < needs; need++)
            met[need] |=
                meets_need(build, candidate, need) && !is_down_and_unknown(build, candidate);
    }
    SC_EACH (const ScCandidate, candidate, build->candidates.all) {
        gboolean eligible = FALSE;
        gboolean needed = FALSE;
        for (guint need = 0; need < needs; need++) {
            eligible |= meets_need(build, candidate, need);
            needed |= meets_need(build, candidate, need) && !met[need];
        }
        if (eligible && is_down_and_unknown(build, candidate) && !needed)
            build->left_out += candidate->count;
        else if (eligible)
            sc_list_add(build->eval->arena, &build->usable, candidate);
    }
}

static int by_first_host(const void *a, const void *b, void *usable)
{
    const ScCandidate *x = ((void **)usable)[*(const guint *)a];
    const ScCandidate *y = ((void **)usable)[*(const guint *)b];
    return (x->host > y->host) - (x->host < y->host);
}

/* Without compute units, the classes are in the order of their hosts already. */
static void list_first_hosts(ScProblemBuild *build)
{
    ScArena *arena = build->eval->arena;
    guint count = build->usable.length;
    build->first_hosts = SC_NEW_ARRAY(arena, guint, count);
    build->class_at = SC_NEW_ARRAY(arena, guint, count);
    build->found = SC_NEW_ARRAY(arena, guint, count);
    for (guint i = 0; i < count; i++)
        build->class_at[i] = i;
    if (build->eval->state->compute_units.length)
        g_qsort_with_data(build->class_at, (int)count, sizeof(guint), by_first_host,
                          build->usable.items);
    for (guint i = 0; i < count; i++)
        build->first_hosts[i] =
            ((const ScCandidate *)build->usable.items[build->class_at[i]])->host;
}

ScProblemBuild *sc_build_problem(ScEvaluation *eval, const ScPlan *plan, ScCandidates candidates)
{
    ScProblemBuild *build =
        SC_MAKE(eval->arena, ScProblemBuild, eval, plan, candidates, .resources = {"mem"});
    SC_EACH (const ScTermPlan, term, plan->terms)
        build->has_gpus |= sc_term_gpu_need(term) != NULL;
    build->resources[SC_GPU_RESOURCE] = build->has_gpus ? SC_GPUS : NULL;
    choose_usable(build);
    list_first_hosts(build);
    guint terms = plan->terms.length;
    guint count = build->usable.length;
    ScHostClass *classes = SC_NEW_ARRAY(eval->arena, ScHostClass, count);
    build->problem = (ScProblem){SC_NEW_ARRAY(eval->arena, ScProblemTerm, terms),
                                 terms,
                                 classes,
                                 count,
                                 .others = MAX(eval->result->plans.length, 1) - 1,
                                 .work = eval->work};
    /* Jobs that are only tried leave some work for checking a fix in full, and that leaves some for
     * an answer without exact searches. */
    build->problem.search_until = SC_MOST_STEPS / 100 * (eval->input.verdict_only ? 60 : 85);
    sc_work_add(eval->work, (gint64)count * terms, eval->context->fit_host ? 1500 : 600);
    build->bounds = SC_NEW_ARRAY(eval->arena, ScTaskBounds, (gsize)terms * count);
    for (guint i = 0; i < terms; i++)
        build->problem.terms[i] = build_term(build, sc_plan_term(plan, i));
    for (guint i = 0; i < count; i++)
        classes[i] = build_class(build, build->usable.items[i], build->bounds + (gsize)i * terms);
    apply_same(build, classes);
    sc_keep_gpus(build, &build->problem, SC_GPUS_POSSIBLE);
    return build;
}

ScPool sc_build_classes_in(const ScProblemBuild *build, const ScHostSet *hosts)
{
    guint *found = build->found;
    guint count = sc_hosts_in_set(build->first_hosts, build->usable.length, hosts, found);
    ScPool pool = {0, found};
    sc_work_add(build->eval->work, count + 20, 8);
    for (guint i = 0; i < count; i++) {
        if (sc_host_set_has(hosts, build->first_hosts[found[i]]) == SC_YES)
            found[pool.count++] = build->class_at[found[i]];
    }
    sc_pool_sort(&pool);
    return pool;
}

const ScPool *sc_build_pool(const ScProblemBuild *build, const ScHostSet *hosts)
{
    if (!hosts)
        return NULL;
    ScArena *arena = build->eval->arena;
    ScPool pool = sc_build_classes_in(build, hosts);
    if (pool.count == build->usable.length)
        return NULL;
    return SC_MAKE(arena, ScPool, pool.count,
                   sc_arena_copy(arena, pool.classes, pool.count * sizeof(guint)));
}
