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

static Figure figure_of(ScEvaluation *eval, const char *where, ScQuantity written, ScAmountUse use)
{
    return (Figure){where, written, use, sc_rule_memory_mb(eval, written.amount, use)};
}

static gboolean is_bare(const Figure *figure)
{
    return figure->written.amount.unit == SC_BARE;
}

static gboolean is_plausible(double mb)
{
    return mb >= least_plausible_mb && mb < most_plausible_mb;
}

static gboolean needs_no_word(const ScEvaluation *eval, ScLocation location)
{
    if (!sc_location_is_in_request(location))
        return TRUE;
    SC_EACH (const ScDiag, diag, eval->result->diags.list) {
        if (diag->location.source == location.source &&
            diag->location.extent.start == location.extent.start)
            return TRUE;
    }
    return FALSE;
}

static void offer_amount(ScEvaluation *eval, ScDiag *diag, const Figure *figure, const char *amount)
{
    gboolean hard = figure->use == SC_IN_MEMORY_LIMIT && eval->request->hard_memory_limit;
    sc_diag_offer(&eval->result->diags, diag,
                  hard ? sc_printf(eval->arena, "%s!", amount) : amount);
}

static gboolean some_host_has(const ScEvaluation *eval, double mb)
{
    SC_EACH (const ScAlikeHosts, class, eval->state->alike_hosts) {
        if (isfinite(class->spec->maxmem.max) && class->spec->maxmem.max >= mb)
            return TRUE;
    }
    return FALSE;
}

static void check_plausible(ScEvaluation *eval, const Figure *figure)
{
    if ((figure->mb >= most_plausible_mb && some_host_has(eval, figure->mb)) || !is_bare(figure) ||
        figure->mb == 0 || is_plausible(figure->mb) ||
        needs_no_word(eval, figure->written.location))
        return;
    ScArena *arena = eval->arena;
    gboolean known = sc_rule_unit_is_known(eval);
    ScUnit unit = sc_rule_bare_unit(eval, figure->use);
    ScDiag *diag =
        sc_diag(&eval->result->diags, known ? SC_WARNING : SC_NOTE, SC_CODE_IMPLAUSIBLE_MEMORY,
                figure->written.location, "%s is %s%s%s counts in %s", figure->where,
                figure->mb < least_plausible_mb ? "only " : "", sc_memory_text(arena, figure->mb),
                known ? ", since this cluster" : " if the cluster", sc_unit_name(unit));
    for (ScUnit meant = SC_GB; meant >= SC_KB; meant--) {
        ScAmount amount = {figure->written.amount.value, meant};
        if (is_plausible(sc_amount_mb(amount, meant))) {
            offer_amount(
                eval, diag, figure,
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
static gboolean check_same_unit(ScEvaluation *eval, const Figure *figure, const Figure *reserved)
{
    if (!differ_by_a_unit(figure->mb, reserved->mb))
        return FALSE;
    ScArena *arena = eval->arena;
    ScDiags *diags = &eval->result->diags;
    if (!sc_rule_unit_is_known(eval) && figure->use == SC_IN_MEMORY_LIMIT && is_bare(figure) &&
        is_bare(reserved) && figure->mb > reserved->mb && figure->mb < reserved->mb * 2000) {
        ScDiag *diag =
            sc_diag(diags, SC_NOTE, SC_CODE_MEMORY_UNITS, figure->written.location,
                    "-M agrees with rusage only where LSF_UNIT_FOR_LIMITS is unset, which "
                    "puts -M in KB and rusage in MB");
        offer_amount(eval, diag, figure, sc_memory_argument(arena, figure->mb / 1024));
        return TRUE;
    }
    gboolean blame_reserved = is_bare(figure) == is_bare(reserved)
                                  ? is_plausible(figure->mb) && !is_plausible(reserved->mb)
                                  : is_bare(reserved);
    const Figure *wrong = blame_reserved ? reserved : figure;
    const Figure *right = blame_reserved ? figure : reserved;
    if (needs_no_word(eval, wrong->written.location))
        return TRUE;
    ScDiag *diag =
        sc_diag(diags, SC_WARNING, SC_CODE_MEMORY_UNITS, wrong->written.location,
                "%s is %s but %s is %s, so one of them is probably in the wrong unit", wrong->where,
                sc_memory_text(arena, wrong->mb), right->where, sc_memory_text(arena, right->mb));
    int bits = 0;
    (void)frexp(right->mb / wrong->mb, &bits);
    double steps = sc_round((bits - 1) / 10.0);
    offer_amount(eval, diag, wrong, sc_memory_argument(arena, ldexp(wrong->mb, 10 * (int)steps)));
    return TRUE;
}

/* The most that -M lets the tasks that share one reservation use, on the most generous reading. */
static void check_limit_covers(ScEvaluation *eval, const ScTermPlan *term, const Figure *limit,
                               ScReservation reservation)
{
    ScLimitScope scope = sc_memory_limit_scope(eval);
    ScRange tasks = term->size.tasks;
    ScRange fullest = sc_layout_fullest(sc_layout_of(term->simple->span, tasks), tasks);
    /* Under RESOURCE_RESERVE_PER_TASK, LSF may multiply the job's limit by the tasks too. */
    gboolean written_per_task =
        reservation.method == SC_PER_TASK && sc_rule_method(eval, SC_PER_DEFAULT) != SC_PER_TASK;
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
    if (allowed * 1.05 >= reserved || needs_no_word(eval, limit->written.location))
        return;
    gboolean kills = scope != SC_LIMITS_PROCESS && scope != SC_LIMITS_UNKNOWN;
    ScDiag *diag = sc_diag(&eval->result->diags, SC_WARNING, SC_CODE_LIMIT_BELOW_RESERVATION,
                           limit->written.location,
                           "-M %s the job at %s, below the %s that rusage reserves for it",
                           kills ? "kills" : "can stop", sc_memory_text(eval->arena, allowed),
                           sc_memory_text(eval->arena, reserved));
    offer_amount(eval, diag, limit,
                 sc_memory_argument(eval->arena, limit->mb * reserved / allowed));
}

/* The amounts of free memory that `select` demands of every host. */
static ScList selected_memory(ScEvaluation *eval, const ScExpr *select)
{
    ScList clauses = {0};
    ScList figures = {0};
    if (select)
        sc_expr_clauses(eval->arena, select, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScComparison test;
        if (!sc_expr_comparison(clause, &test) || strcmp(test.name->text, "mem") != 0 ||
            test.value->kind != SC_EXPR_NUMBER || (test.op != SC_OP_GT && test.op != SC_OP_GE))
            continue;
        Figure figure =
            figure_of(eval, "mem in select", (ScQuantity){test.value->amount, test.value->location},
                      SC_IN_RESREQ);
        sc_list_add(eval->arena, &figures, SC_COPY(eval->arena, Figure, &figure));
    }
    return figures;
}

/* Returns whether a difference from the reservation has explained `limit`. */
static gboolean advise_term(ScEvaluation *eval, const ScTermPlan *term, const Figure *limit)
{
    ScList selected = selected_memory(eval, term->simple->select);
    gboolean limit_explained = FALSE;
    gboolean select_explained = FALSE;
    SC_EACH (const ScChoice, choice, term->simple->rusage) {
        ScReservation reservation = sc_reservation_of(eval, choice, "mem");
        if (!reservation.written)
            continue;
        Figure reserved = figure_of(eval, "mem in rusage", *reservation.written, SC_IN_RESREQ);
        SC_EACH (const Figure, figure, selected)
            select_explained |=
                figure->mb == reserved.mb || check_same_unit(eval, figure, &reserved);
        if (limit && check_same_unit(eval, limit, &reserved))
            limit_explained = TRUE;
        else if (limit)
            check_limit_covers(eval, term, limit, reservation);
        check_plausible(eval, &reserved);
    }
    SC_EACH (const Figure, figure, selected) {
        if (limit && !sc_simple_uses(term->simple, "mem") && check_same_unit(eval, limit, figure))
            limit_explained = TRUE;
        /* A small figure in select does no harm. */
        if (!select_explained && figure->mb >= most_plausible_mb)
            check_plausible(eval, figure);
    }
    return limit_explained;
}

void sc_memory_advise(ScEvaluation *eval)
{
    const ScQuantity *written = eval->request->memory_limit;
    Figure limit = written ? figure_of(eval, "-M", *written, SC_IN_MEMORY_LIMIT) : (Figure){0};
    gboolean limit_explained = FALSE;
    SC_EACH (const ScPlan, plan, eval->result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms)
            limit_explained |= advise_term(eval, term, written ? &limit : NULL);
    }
    if (written && !limit_explained)
        check_plausible(eval, &limit);
}
