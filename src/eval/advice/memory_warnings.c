/* Memory is where requests go wrong most: -M, select and rusage each take a figure, and the unit of
 * a bare one is the cluster's. */
#include "eval/size/memory.h"

#include "eval/settings.h"
#include "solver/layout.h"

#include <math.h>
#include <string.h>

/* Few jobs want under 50 MB or over 1000 GB, and those can say so by writing the unit. */
static const double least_plausible_mb = 50;
static const double most_plausible_mb = 1e6;

typedef struct {
    const char *where;
    ScQuantity written;
    ScAmountUse use;
    double mb;
} Figure;

static Figure figure_of(ScPass *pass, const char *where, ScQuantity written, ScAmountUse use)
{
    return (Figure){where, written, use, sc_rule_memory_mb(pass, written.amount, use)};
}

static gboolean is_bare(const Figure *figure)
{
    return figure->written.amount.unit == SC_BARE;
}

static gboolean is_plausible(double mb)
{
    return mb >= least_plausible_mb && mb < most_plausible_mb;
}

static gboolean needs_no_word(const ScPass *pass, ScSpot spot)
{
    if (!sc_spot_is_in_request(spot))
        return TRUE;
    SC_EACH (const ScDiag, diag, pass->result->diags.list) {
        if (diag->spot.source == spot.source && diag->spot.extent.start == spot.extent.start)
            return TRUE;
    }
    return FALSE;
}

static void offer_amount(ScPass *pass, ScDiag *diag, const Figure *figure, const char *amount)
{
    gboolean hard = figure->use == SC_IN_MEMORY_LIMIT && pass->request->hard_memory_limit;
    sc_diag_offer(&pass->result->diags, diag,
                  hard ? sc_printf(pass->arena, "%s!", amount) : amount);
}

static gboolean some_host_has(const ScPass *pass, double mb)
{
    SC_EACH (const ScHostClass, class, pass->site->classes) {
        if (isfinite(class->shape->maxmem.max) && class->shape->maxmem.max >= mb)
            return TRUE;
    }
    return FALSE;
}

static void check_plausible(ScPass *pass, const Figure *figure)
{
    if ((figure->mb >= most_plausible_mb && some_host_has(pass, figure->mb)) || !is_bare(figure) ||
        figure->mb == 0 || is_plausible(figure->mb) || needs_no_word(pass, figure->written.spot))
        return;
    ScArena *arena = pass->arena;
    gboolean known = sc_rule_unit_is_known(pass);
    ScUnit unit = sc_rule_bare_unit(pass, figure->use);
    ScDiag *diag =
        sc_diag(&pass->result->diags, known ? SC_WARNING : SC_NOTE, "implausible-memory",
                figure->written.spot, "%s is %s%s%s counts in %s", figure->where,
                figure->mb < least_plausible_mb ? "only " : "", sc_memory_text(arena, figure->mb),
                known ? ", since this cluster" : " if the cluster", sc_unit_name(unit));
    for (ScUnit meant = SC_GB; meant >= SC_KB; meant--) {
        ScAmount amount = {figure->written.amount.value, meant};
        if (is_plausible(sc_amount_mb(amount, meant))) {
            offer_amount(
                pass, diag, figure,
                sc_printf(arena, "%s%s", sc_number_text(arena, amount.value), sc_unit_name(meant)));
            return;
        }
    }
}

/* Within what people's habits explain: 1000 for 1024, and a limit up to half as much again. */
static gboolean differ_by_a_unit(double a, double b)
{
    double ratio = MAX(a, b) / MIN(a, b);
    return MIN(a, b) > 0 &&
           ((ratio >= 650 && ratio <= 1600) || (ratio >= 650e3 && ratio <= 1600e3));
}

/* Returns whether the two differ by a unit, which explains anything else that is odd about them. */
static gboolean check_same_unit(ScPass *pass, const Figure *figure, const Figure *reserved)
{
    if (!differ_by_a_unit(figure->mb, reserved->mb))
        return FALSE;
    ScArena *arena = pass->arena;
    ScDiags *diags = &pass->result->diags;
    if (!sc_rule_unit_is_known(pass) && figure->use == SC_IN_MEMORY_LIMIT && is_bare(figure) &&
        is_bare(reserved) && figure->mb > reserved->mb && figure->mb < reserved->mb * 2000) {
        ScDiag *diag =
            sc_diag(diags, SC_NOTE, "memory-units", figure->written.spot,
                    "-M agrees with rusage only where LSF_UNIT_FOR_LIMITS is unset, which "
                    "puts -M in KB and rusage in MB");
        offer_amount(pass, diag, figure, sc_memory_argument(arena, figure->mb / 1024));
        return TRUE;
    }
    gboolean blame_reserved = is_bare(figure) == is_bare(reserved)
                                  ? is_plausible(figure->mb) && !is_plausible(reserved->mb)
                                  : is_bare(reserved);
    const Figure *wrong = blame_reserved ? reserved : figure;
    const Figure *right = blame_reserved ? figure : reserved;
    if (needs_no_word(pass, wrong->written.spot))
        return TRUE;
    ScDiag *diag =
        sc_diag(diags, SC_WARNING, "memory-units", wrong->written.spot,
                "%s is %s but %s is %s, so one of them is probably in the wrong unit", wrong->where,
                sc_memory_text(arena, wrong->mb), right->where, sc_memory_text(arena, right->mb));
    int bits = 0;
    (void)frexp(right->mb / wrong->mb, &bits);
    double steps = sc_round((bits - 1) / 10.0);
    offer_amount(pass, diag, wrong, sc_memory_argument(arena, ldexp(wrong->mb, 10 * (int)steps)));
    return TRUE;
}

/* The most that -M lets the tasks that share one reservation use, on the most generous reading. */
static void check_limit_covers(ScPass *pass, const ScTermPlan *term, const Figure *limit,
                               ScReservation reservation)
{
    ScLimitScope scope = sc_memory_limit_scope(pass);
    ScRange tasks = term->size.tasks;
    ScRange fullest = sc_layout_fullest(sc_layout_of(term->simple->span, tasks), tasks);
    /* Under RESOURCE_RESERVE_PER_TASK, LSF may multiply the job's limit by the tasks too. */
    gboolean written_per_task =
        reservation.method == SC_PER_TASK && sc_rule_method(pass, SC_PER_DEFAULT) != SC_PER_TASK;
    gint64 sharing = reservation.method == SC_PER_TASK   ? 1
                     : reservation.method == SC_PER_HOST ? fullest.max
                                                         : tasks.max;
    double reserved = reservation.amount;
    double allowed = limit->mb * (double)sharing;
    if (scope == SC_LIMITS_JOB) {
        allowed = limit->mb;
        reserved *= (double)MAX(reservation.method == SC_PER_HOST ? term->size.hosts.min
                                : written_per_task                ? tasks.min
                                                                  : 1,
                                1);
    } else if (scope == SC_LIMITS_HOST) {
        allowed = limit->mb * (reservation.method == SC_PER_JOB ? (double)term->size.hosts.max : 1);
        reserved *= reservation.method == SC_PER_TASK ? (double)MAX(fullest.min, 1) : 1;
    }
    /* 4000 beside 4GB is the same figure to whoever wrote it. */
    if (allowed * 1.05 >= reserved || needs_no_word(pass, limit->written.spot))
        return;
    gboolean kills = scope != SC_LIMITS_PROCESS && scope != SC_LIMITS_UNKNOWN;
    ScDiag *diag =
        sc_diag(&pass->result->diags, SC_WARNING, "limit-below-reservation", limit->written.spot,
                "-M %s the job at %s, below the %s that rusage reserves for it",
                kills ? "kills" : "can stop", sc_memory_text(pass->arena, allowed),
                sc_memory_text(pass->arena, reserved));
    offer_amount(pass, diag, limit,
                 sc_memory_argument(pass->arena, limit->mb * reserved / allowed));
}

/* The amounts of free memory that `select` demands of every host. */
static ScList selected_memory(ScPass *pass, const ScExpr *select)
{
    ScList clauses = {0};
    ScList figures = {0};
    if (select)
        sc_expr_clauses(pass->arena, select, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScComparison test;
        if (!sc_expr_comparison(clause, &test) || strcmp(test.name->text, "mem") != 0 ||
            test.value->kind != SC_EXPR_NUMBER || (test.op != SC_OP_GT && test.op != SC_OP_GE))
            continue;
        Figure figure = figure_of(pass, "mem in select",
                                  (ScQuantity){test.value->amount, test.value->spot}, SC_IN_RESREQ);
        sc_list_add(pass->arena, &figures, SC_COPY(pass->arena, Figure, &figure));
    }
    return figures;
}

/* Returns whether a difference from the reservation has explained `limit`. */
static gboolean advise_term(ScPass *pass, const ScTermPlan *term, const Figure *limit)
{
    ScList selected = selected_memory(pass, term->simple->select);
    gboolean limit_explained = FALSE;
    gboolean select_explained = FALSE;
    SC_EACH (const ScChoice, choice, term->simple->rusage) {
        ScReservation reservation = sc_reservation_of(pass, choice, "mem");
        if (!reservation.written)
            continue;
        Figure reserved = figure_of(pass, "mem in rusage", *reservation.written, SC_IN_RESREQ);
        SC_EACH (const Figure, figure, selected)
            select_explained |=
                figure->mb == reserved.mb || check_same_unit(pass, figure, &reserved);
        if (limit && check_same_unit(pass, limit, &reserved))
            limit_explained = TRUE;
        else if (limit)
            check_limit_covers(pass, term, limit, reservation);
        check_plausible(pass, &reserved);
    }
    SC_EACH (const Figure, figure, selected) {
        if (limit && !sc_simple_uses(term->simple, "mem") && check_same_unit(pass, limit, figure))
            limit_explained = TRUE;
        /* A small figure in select does no harm. */
        if (!select_explained && figure->mb >= most_plausible_mb)
            check_plausible(pass, figure);
    }
    return limit_explained;
}

void sc_memory_advise(ScPass *pass)
{
    const ScQuantity *written = pass->request->memory_limit;
    Figure limit = written ? figure_of(pass, "-M", *written, SC_IN_MEMORY_LIMIT) : (Figure){0};
    gboolean limit_explained = FALSE;
    SC_EACH (const ScPlan, plan, pass->result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms)
            limit_explained |= advise_term(pass, term, written ? &limit : NULL);
    }
    if (written && !limit_explained)
        check_plausible(pass, &limit);
}
