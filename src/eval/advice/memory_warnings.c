#include "eval/advice/advice.h"

#include "eval/settings.h"
#include "eval/size/memory.h"

#include <math.h>
#include <string.h>

/* Few jobs want under 50 MB or over 1000 GB, and those can say so by writing the unit. */
static const double least_plausible_mb = 50;
static const double most_plausible_mb = 1e6;

/* One amount of memory in the request. */
typedef struct {
    const char *sentence; /* says where it is written */
    ScQuantity written;
    ScAmountUse use;
    double mb;
    gboolean bare; /* written without a unit */
} Amount;

static Amount *amount_of(ScEvaluation *eval, const char *sentence, ScQuantity written,
                         ScAmountUse use)
{
    return SC_MAKE(eval->arena, Amount, sentence, written, use,
                   sc_resource_amount(eval, "mem", written.amount, use),
                   written.amount.unit == SC_BARE);
}

static gboolean is_plausible(double mb)
{
    return mb >= least_plausible_mb && mb < most_plausible_mb;
}

/* Only the user's own text draws a warning, and only one. */
static gboolean may_warn(const ScEvaluation *eval, const Amount *amount)
{
    ScLocation location = amount->written.location;
    SC_EACH (const ScDiag, diag, eval->result->diags.list) {
        if (diag->location.source == location.source &&
            diag->location.extent.start == location.extent.start)
            return FALSE;
    }
    return sc_location_is_in_request(location);
}

/* `better` is the amount to write instead, or NULL. */
static void warn(ScEvaluation *eval, ScSeverity severity, ScCode code, const Amount *amount,
                 const ScStatement *statement, const char *better)
{
    ScDiag *diag =
        sc_result_diagnose(eval->result, severity, code, amount->written.location, statement);
    gboolean hard = better && amount->use == SC_IN_MEMORY_LIMIT && eval->request->hard_memory_limit;
    sc_diag_offer(&eval->result->diags, diag,
                  hard ? sc_printf(eval->arena, "%s!", better) : better);
}

static gboolean some_host_has(const ScEvaluation *eval, double mb)
{
    SC_EACH (const ScAlikeHosts, group, eval->state->alike_hosts) {
        double total = group->spec->capacity[SC_MEMORY].max;
        if (isfinite(total) && total >= mb)
            return TRUE;
    }
    return FALSE;
}

static void check_plausible(ScEvaluation *eval, const Amount *amount)
{
    ScArena *arena = eval->arena;
    gboolean small = amount->mb < least_plausible_mb;
    if (!amount->bare || amount->mb == 0 || is_plausible(amount->mb) ||
        (!small && some_host_has(eval, amount->mb)) || !may_warn(eval, amount))
        return;
    const char *better = NULL;
    for (ScUnit unit = SC_GB; unit >= SC_KB && !better; unit--) {
        ScAmount meant = {amount->written.amount.value, unit};
        if (is_plausible(sc_amount_mb(meant, unit)))
            better =
                sc_printf(arena, "%s%s", sc_number_text(arena, meant.value), sc_unit_name(unit));
    }
    gboolean known = sc_bare_unit_is_known(eval);
    ScStatement size = {amount->sentence, .amount = amount->mb,
                        .part = small ? SC_SAY(arena, sc_say_only) : NULL};
    ScStatement statement = {known ? sc_say_since_unit_is : sc_say_if_unit_is, .part = &size,
                             .text = sc_unit_name(sc_bare_unit(eval, amount->use))};
    warn(eval, known ? SC_WARNING : SC_NOTE, SC_CODE_IMPLAUSIBLE_MEMORY, amount, &statement,
         better);
}

/* The ranges allow for two habits: writing 1000 for 1024, and setting a limit up to 50% higher. */
static gboolean differ_by_a_unit(double a, double b)
{
    double ratio = MAX(a, b) / MIN(a, b);
    return MIN(a, b) > 0 &&
           ((ratio >= 650 && ratio <= 1600) || (ratio >= 650e3 && ratio <= 1600e3));
}

/* Returns whether the two differ by a unit, which explains anything else that is odd about them. */
static gboolean check_same_unit(ScEvaluation *eval, const Amount *amount, const Amount *reserved)
{
    ScArena *arena = eval->arena;
    if (!differ_by_a_unit(amount->mb, reserved->mb))
        return FALSE;
    if (!sc_bare_unit_is_known(eval) && amount->use == SC_IN_MEMORY_LIMIT && amount->bare &&
        reserved->bare && amount->mb > reserved->mb && amount->mb < reserved->mb * 2000) {
        warn(eval, SC_NOTE, SC_CODE_MEMORY_UNITS, amount,
             SC_SAY(arena, sc_say_units_agree_only_if_unset),
             sc_memory_argument(arena, amount->mb / 1024));
        return TRUE;
    }
    gboolean blame_reserved = amount->bare == reserved->bare
                                  ? is_plausible(amount->mb) && !is_plausible(reserved->mb)
                                  : reserved->bare;
    const Amount *wrong = blame_reserved ? reserved : amount;
    const Amount *right = blame_reserved ? amount : reserved;
    if (!may_warn(eval, wrong))
        return TRUE;
    ScList both = sc_list_of(arena, SC_SAY(arena, wrong->sentence, .amount = wrong->mb));
    sc_list_add(arena, &both, SC_SAY(arena, right->sentence, .amount = right->mb));
    int bits = 0;
    (void)frexp(right->mb / wrong->mb, &bits);
    int units_apart = (int)floor((bits - 1) / 10.0 + 0.5);
    warn(eval, SC_WARNING, SC_CODE_MEMORY_UNITS, wrong,
         SC_SAY(arena, sc_say_units_differ, .parts = both),
         sc_memory_argument(arena, ldexp(wrong->mb, 10 * units_apart)));
    return TRUE;
}

static void check_limit_covers(ScEvaluation *eval, const ScTermPlan *term, const Amount *limit,
                               ScReservation reservation)
{
    ScFigures mb;
    if (!sc_limit_is_below(eval, term, reservation, limit->mb, &mb) || !may_warn(eval, limit))
        return;
    gboolean kills = sc_memory_limit_kills(eval);
    warn(eval, SC_WARNING, SC_CODE_LIMIT_BELOW_RESERVATION, limit,
         SC_SAY(eval->arena, kills ? sc_say_limit_kills_early : sc_say_limit_may_stop_early,
                .figures = mb),
         sc_memory_argument(eval->arena, limit->mb * mb.need / mb.have));
}

/* The amounts of free memory that `select` demands of every host. */
static ScList selected_memory(ScEvaluation *eval, const ScExpr *select)
{
    ScList clauses = {0};
    ScList amounts = {0};
    if (select)
        sc_expr_clauses(eval->arena, select, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScComparison test;
        if (sc_expr_comparison(clause, &test) && strcmp(test.name->text, "mem") == 0 &&
            test.value->kind == SC_EXPR_NUMBER && (test.op == SC_OP_GT || test.op == SC_OP_GE))
            sc_list_add(eval->arena, &amounts,
                        amount_of(eval, sc_say_memory_in_select,
                                  (ScQuantity){test.value->amount, test.value->location},
                                  SC_IN_RESREQ));
    }
    return amounts;
}

/* `limit` is the amount of -M, or NULL. Returns whether it was found to be in the wrong unit. */
static gboolean check_term(ScEvaluation *eval, const ScTermPlan *term, const Amount *limit)
{
    ScList selected = selected_memory(eval, term->simple->select);
    gboolean limit_explained = FALSE;
    gboolean select_explained = FALSE;
    SC_EACH (const ScChoice, choice, term->simple->rusage) {
        ScReservation reservation = sc_reservation_of(eval, choice, "mem");
        if (!reservation.written)
            continue;
        const Amount *reserved =
            amount_of(eval, sc_say_memory_in_rusage, *reservation.written, SC_IN_RESREQ);
        SC_EACH (const Amount, amount, selected)
            select_explained |=
                amount->mb == reserved->mb || check_same_unit(eval, amount, reserved);
        if (limit && check_same_unit(eval, limit, reserved))
            limit_explained = TRUE;
        else if (limit)
            check_limit_covers(eval, term, limit, reservation);
        check_plausible(eval, reserved);
    }
    SC_EACH (const Amount, amount, selected) {
        if (limit && !sc_simple_uses(term->simple, "mem") && check_same_unit(eval, limit, amount))
            limit_explained = TRUE;
        /* A small amount in select does no harm. */
        if (!select_explained && amount->mb >= most_plausible_mb)
            check_plausible(eval, amount);
    }
    return limit_explained;
}

void sc_add_memory_warnings(ScEvaluation *eval)
{
    const ScQuantity *written = eval->request->memory_limit;
    const Amount *limit =
        written ? amount_of(eval, sc_say_memory_of_limit, *written, SC_IN_MEMORY_LIMIT) : NULL;
    gboolean limit_explained = FALSE;
    SC_EACH (const ScPlan, plan, eval->result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms)
            limit_explained |= check_term(eval, term, limit);
    }
    if (limit && !limit_explained)
        check_plausible(eval, limit);
}
