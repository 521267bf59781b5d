#include "eval/hosts/sizes.h"

#include "eval/hosts/hardware.h"
#include "eval/hosts/select_values.h"
#include "eval/size/size.h"
#include "solver/problem.h"

#include <math.h>

/* All that a job compares with one of a host's totals. */
typedef struct {
    gboolean is_exact;    /* any difference may matter */
    ScList comparisons;   /* ScExpr: those of the total with a number */
    guint mentions;       /* how often a select names the total, in these or in any other way */
    ScReservation demand; /* of the one term that reserves it */
    ScList caps;          /* ScCap */
} Tests;

struct ScSizeTests {
    /* A copy. Sorting hosts must not count as using a rule, as it may be that none is tested. */
    ScEvaluation *eval;
    Tests of[SC_CAPACITIES];
    gboolean has_equality; /* a total is compared with == or != */
};

/* NULL if `name` is not one of the totals. */
static Tests *tests_named(ScSizeTests *all, const char *name)
{
    const ScCapacity *capacity = name ? sc_capacity_named(name) : NULL;
    return capacity ? &all->of[capacity->id] : NULL;
}

static Tests *tests_of(ScSizeTests *all, const ScExpr *expr)
{
    return expr->kind == SC_EXPR_NAME && expr->builtin ? tests_named(all, expr->builtin->name)
                                                       : NULL;
}

static void read_condition(const ScExpr *expr, void *data)
{
    ScSizeTests *all = data;
    Tests *tests = tests_of(all, expr);
    ScComparison comparison;
    if (tests)
        tests->mentions++;
    if (!sc_expr_comparison(expr, &comparison) || comparison.value->kind != SC_EXPR_NUMBER)
        return;
    tests = tests_of(all, comparison.name);
    if (!tests)
        return;
    sc_list_add(all->eval->arena, &tests->comparisons, expr);
    all->has_equality |= expr->kind == SC_EXPR_EQUALITY;
}

static void read_same(ScSizeTests *all, ScList names)
{
    SC_EACH (const ScName, name, names) {
        const ScBuiltin *builtin = sc_builtin_find(name->text);
        Tests *tests = builtin ? tests_named(all, builtin->name) : NULL;
        if (tests)
            tests->is_exact = TRUE;
    }
}

static void read_term(ScSizeTests *all, const ScTermPlan *term)
{
    if (term->simple->select)
        sc_expr_walk(term->simple->select, read_condition, all);
    read_same(all, term->simple->same);
    const ScChoice *choice = sc_list_first(term->simple->rusage);
    for (guint i = 0; choice && i < choice->uses.length; i++) {
        const char *resource = ((const ScUse *)choice->uses.items[i])->name.text;
        Tests *tests = tests_named(all, resource);
        if (!tests)
            continue;
        /* The reservations of several terms add up on a host in too many ways. */
        tests->is_exact |= tests->demand.amount > 0;
        tests->demand = sc_demand_of(all->eval, term, choice, resource);
    }
}

const ScSizeTests *sc_size_tests(const ScEvaluation *eval, const ScPlan *plan, ScList caps)
{
    ScArena *arena = eval->arena;
    ScSizeTests *all = SC_MAKE(arena, ScSizeTests, .eval = SC_COPY(arena, ScEvaluation, eval));
    read_same(all, plan->branch->same);
    SC_EACH (const ScTermPlan, term, plan->terms)
        read_term(all, term);
    SC_EACH (const ScHostPool, pool, eval->state->guaranteed_pools) {
        if (pool->select)
            sc_expr_walk(pool->select, read_condition, all);
    }
    SC_EACH (const ScCap, cap, caps) {
        Tests *tests = tests_named(all, cap->limit->resource);
        if (tests)
            sc_list_add(arena, &tests->caps, cap);
    }
    for (Tests *tests = all->of; tests < all->of + SC_CAPACITIES; tests++)
        tests->is_exact |= tests->mentions != tests->comparisons.length || eval->context->fit_host;
    return all;
}

static gboolean both_hold(double need, double a, double b)
{
    return sc_exceeds(need, a) == sc_exceeds(need, b);
}

/* Whether the rooms `a` and `b` hold the reservation equally often. */
static gboolean hold_alike(ScReservation demand, double a, double b)
{
    if (a == b || demand.amount <= 0)
        return TRUE;
    if (demand.method != SC_PER_TASK)
        return both_hold(demand.method == SC_PER_JOB ? demand.on_one_host : demand.amount, a, b);
    const ScProblemTerm term = {.per_task = {demand.amount}};
    gint64 tasks = sc_tasks_within(&term, 0, a);
    return tasks != SC_OPEN && tasks == sc_tasks_within(&term, 0, b) &&
           both_hold((double)tasks * demand.amount, a, b) &&
           both_hold((double)(tasks + 1) * demand.amount, a, b);
}

static gboolean look_alike(ScEvaluation *eval, const Tests *tests, const ScCapacity *capacity,
                           const ScHostSpec *a, const ScHostSpec *b)
{
    ScInterval x = a->capacity[capacity->id];
    ScInterval y = b->capacity[capacity->id];
    if (x.min == y.min && x.max == y.max)
        return TRUE;
    if (!sc_spend(eval, tests->caps.length + 2, 30))
        return FALSE;
    const char *name = capacity->name;
    double room_a = sc_host_room(eval, a, name);
    double room_b = sc_host_room(eval, b, name);
    if (tests->is_exact || isinf(x.max) || isinf(y.max) ||
        !hold_alike(tests->demand, room_a, room_b))
        return FALSE;
    SC_EACH (const ScCap, cap, tests->caps) {
        gboolean percent = cap->limit->percent;
        double on_a = percent ? sc_host_room_share(eval, a, name, cap->amount) : cap->amount;
        double on_b = percent ? sc_host_room_share(eval, b, name, cap->amount) : cap->amount;
        if ((on_a < room_a) != (on_b < room_b) || !hold_alike(tests->demand, on_a, on_b))
            return FALSE;
    }
    SC_EACH (const ScExpr, comparison, tests->comparisons) {
        if (sc_host_meets(eval, a, NULL, comparison) != sc_host_meets(eval, b, NULL, comparison))
            return FALSE;
    }
    return TRUE;
}

static gboolean all_look_alike(const ScSizeTests *tests, const ScHostSpec *a, const ScHostSpec *b)
{
    for (int id = 0; id < SC_CAPACITIES; id++) {
        if (!look_alike(tests->eval, &tests->of[id], &sc_capacities[id], a, b))
            return FALSE;
    }
    return TRUE;
}

ScSizeClasses sc_size_classes(const ScSizeTests *tests, const ScHostKind *kind)
{
    ScList sizes = kind->sizes;
    guint *classes = SC_NEW_ARRAY(tests->eval->arena, guint, sizes.length);
    /* Any test but equality that gives the same at both ends does so in between. */
    if (kind->smallest && !tests->has_equality &&
        all_look_alike(tests, kind->smallest, kind->largest))
        return (ScSizeClasses){classes, 1};
    for (guint i = 1; i < sizes.length; i++)
        classes[i] = classes[i - 1] + !all_look_alike(tests, sizes.items[i - 1], sizes.items[i]);
    return (ScSizeClasses){classes, classes[sizes.length - 1] + 1};
}
