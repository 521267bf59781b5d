#include "eval/size/size.h"

#include "eval/settings.h"
#include "eval/size/memory.h"
#include "resreq/print.h"

#include <math.h>

/* The least memory that one of the term's hosts must have free. */
static double least_host_memory(ScEvaluation *eval, const ScTermPlan *term, gint64 fullest)
{
    double least = term->simple->rusage.length ? INFINITY : 0;
    SC_EACH (const ScChoice, choice, term->simple->rusage) {
        ScReservation reservation = sc_demand_of(eval, term, choice, "mem");
        double times = reservation.method == SC_PER_TASK ? (double)fullest : 1;
        double need =
            reservation.method == SC_PER_JOB ? reservation.on_one_host : reservation.amount * times;
        least = MIN(least, need);
    }
    return least;
}

/* Whether the comparison keeps its resource below `need`. */
static gboolean keeps_below(ScEvaluation *eval, ScComparison test, double need)
{
    if (test.value->kind != SC_EXPR_NUMBER ||
        (test.op != SC_OP_LT && test.op != SC_OP_LE && test.op != SC_OP_EQ))
        return FALSE;
    double most = sc_resource_amount(eval, test.name->text, test.value->amount, SC_IN_RESREQ);
    return most < need || (most == need && test.op == SC_OP_LT);
}

/* How a clause of select contradicts the term's other sections, or NULL. */
static ScStatement *clause_conflict(ScEvaluation *eval, const ScTermPlan *term,
                                    const ScExpr *clause, gint64 fullest, double memory)
{
    ScComparison test;
    if (!sc_expr_comparison(clause, &test))
        return NULL;
    const char *name = test.name->text;
    gboolean is_text = test.value->kind == SC_EXPR_NAME || test.value->kind == SC_EXPR_STRING;
    if (g_str_equal(name, "hname") && test.op == SC_OP_EQ && is_text && term->size.hosts.min > 1)
        return SC_SAY(eval->arena, sc_say_clause_leaves_one_host, .count = term->size.hosts.min);
    if ((g_str_equal(name, "mem") || g_str_equal(name, "maxmem")) && memory > 0 &&
        keeps_below(eval, test, memory))
        return SC_SAY(eval->arena, sc_say_clause_against_memory, .amount = memory);
    if (!g_str_equal(name, "ncpus") && !g_str_equal(name, "maxslots"))
        return NULL;
    gint64 slots = sc_multiply(fullest, sc_task_slots(eval, term->simple).min);
    if (slots > 1 && keeps_below(eval, test, (double)slots))
        return SC_SAY(eval->arena, sc_say_clause_against_slots, .count = slots);
    return NULL;
}

static void blame_clause(ScEvaluation *eval, ScPlan *plan, const ScExpr *clause,
                         ScStatement *conflict)
{
    conflict->text = sc_expr_text(eval->arena, clause);
    sc_add_reason(eval, &plan->reasons, SC_NEVER, SC_CODE_CONTRADICTION, conflict)->location =
        clause->location;
}

static void check_select(ScEvaluation *eval, ScPlan *plan, const ScTermPlan *term, gint64 fullest)
{
    ScArena *arena = eval->arena;
    ScConflict found;
    if (sc_select_in_old_syntax(eval, term->simple->select))
        return;
    if (sc_select_contradicts(term->simple->select, sc_select_scale(eval), &found)) {
        blame_clause(eval, plan, found.clause,
                     found.other ? SC_SAY(arena, sc_say_clauses_conflict,
                                          .other = sc_expr_text(arena, found.other))
                                 : SC_SAY(arena, sc_say_clause_impossible));
        return;
    }
    ScList clauses = {0};
    sc_expr_clauses(arena, term->simple->select, &clauses);
    double memory = least_host_memory(eval, term, fullest);
    SC_EACH (const ScExpr, clause, clauses) {
        ScStatement *conflict = clause_conflict(eval, term, clause, fullest, memory);
        if (conflict) {
            blame_clause(eval, plan, clause, conflict);
            return;
        }
    }
}

/* distribute=pack(socket=1) keeps all tasks of a host within one socket; other levels likewise. */
static void check_packing(ScEvaluation *eval, ScPlan *plan, const ScAffinity *affinity,
                          gint64 fullest)
{
    gint64 needed = 1;
    if (affinity->unit == affinity->pack_level)
        needed = sc_multiply(fullest, sc_processor_units(affinity));
    else if (affinity->exclusive == affinity->pack_level && (affinity->scopes & SC_IN_JOB))
        needed = fullest;
    if (!affinity->ambiguous && affinity->pack_count == 1 && needed > 1)
        sc_add_reason(eval, &plan->reasons, SC_NEVER, SC_CODE_CONTRADICTION,
                      SC_SAY(eval->arena, sc_say_pack_too_small, .count = needed,
                             .kind = sc_level_name(affinity->pack_level)))
            ->location = affinity->location;
}

void sc_find_contradictions(ScEvaluation *eval, ScPlan *plan)
{
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (term->size.tasks.min <= 0)
            continue;
        gint64 fullest = sc_fullest_host(term, term->size.tasks).min;
        if (term->simple->affinity)
            check_packing(eval, plan, term->simple->affinity, fullest);
        if (term->simple->select)
            check_select(eval, plan, term, fullest);
    }
}
