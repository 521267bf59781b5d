#include "eval/size/contradictions.h"

#include "base/text.h"
#include "eval/settings.h"
#include "eval/size/memory.h"
#include "eval/size/size.h"
#include "resreq/print.h"
#include "solver/layout.h"

#include <math.h>
#include <string.h>

static const char *quoted(ScEvaluation *eval, const ScExpr *expr)
{
    return sc_text_quote(eval->arena, sc_expr_text(eval->arena, expr));
}

static ScReason *contradiction(ScEvaluation *eval, ScPlan *plan, ScLocation location,
                               const char *message)
{
    ScReason *reason = sc_reason_new(eval->arena, SC_NEVER, SC_CODE_CONTRADICTION, "%s", message);
    reason->location = location;
    sc_list_add(eval->arena, &plan->reasons, reason);
    return reason;
}

static gboolean check_select(ScEvaluation *eval, ScPlan *plan, const ScExpr *select)
{
    ScConflict conflict;
    if (!sc_select_contradicts(select, sc_rule_scale(eval), &conflict))
        return FALSE;
    contradiction(eval, plan, conflict.clause->location,
                  conflict.other
                      ? sc_printf(eval->arena, "no host can meet both %s and %s",
                                  quoted(eval, conflict.other), quoted(eval, conflict.clause))
                      : sc_printf(eval->arena, "no host can meet this select, since %s cannot hold",
                                  quoted(eval, conflict.clause)));
    return TRUE;
}

/* The least memory that some host of the term must have free. */
static double least_host_memory(ScEvaluation *eval, const ScSimple *simple, gint64 fullest)
{
    double least = simple->rusage.length ? INFINITY : 0;
    SC_EACH (const ScChoice, choice, simple->rusage) {
        ScReservation reservation = sc_reservation_of(eval, choice, "mem");
        least = MIN(least,
                    reservation.amount * (reservation.method == SC_PER_TASK ? (double)fullest : 1));
    }
    return least;
}

static gboolean caps_below(ScEvaluation *eval, ScComparison test, double need)
{
    if (test.value->kind != SC_EXPR_NUMBER ||
        (test.op != SC_OP_LT && test.op != SC_OP_LE && test.op != SC_OP_EQ))
        return FALSE;
    double cap = sc_rule_amount(eval, test.name->text, test.value->amount);
    return cap < need || (cap == need && test.op == SC_OP_LT);
}

static void check_clause(ScEvaluation *eval, ScPlan *plan, const ScTermPlan *term,
                         const ScExpr *clause, double memory)
{
    ScArena *arena = eval->arena;
    ScComparison test;
    if (!sc_expr_comparison(clause, &test))
        return;
    const char *name = test.name->text;
    gint64 fullest =
        sc_layout_fullest(sc_layout_of(term->simple->span, term->size.tasks), term->size.tasks).min;
    gboolean is_text = test.value->kind == SC_EXPR_NAME || test.value->kind == SC_EXPR_STRING;
    if (strcmp(name, "hname") == 0 && test.op == SC_OP_EQ && is_text && term->size.hosts.min > 1) {
        contradiction(eval, plan, clause->location,
                      sc_printf(arena, "%s leaves one host, but the span needs " SC_COUNT,
                                quoted(eval, clause), term->size.hosts.min));
    } else if ((strcmp(name, "mem") == 0 || strcmp(name, "maxmem") == 0) && memory > 0 &&
               caps_below(eval, test, memory)) {
        contradiction(eval, plan, clause->location,
                      sc_printf(arena, "no host can meet %s and have the %s that rusage reserves",
                                quoted(eval, clause), sc_memory_text(arena, memory)));
    } else if (strcmp(name, "ncpus") == 0 || strcmp(name, "maxslots") == 0) {
        gint64 slots = sc_multiply(fullest, sc_task_slots(eval, term->simple).min);
        if (slots > 1 && caps_below(eval, test, (double)slots))
            contradiction(eval, plan, clause->location,
                          sc_printf(arena, "no host can meet %s and give " SC_COUNT " slots",
                                    quoted(eval, clause), slots));
    }
}

static void check_packing(ScEvaluation *eval, ScPlan *plan, const ScAffinity *affinity,
                          gint64 fullest)
{
    if (affinity->ambiguous || affinity->pack_count != 1)
        return;
    gboolean one_each =
        affinity->exclusive == affinity->pack_level && (affinity->scopes & SC_IN_JOB);
    gint64 needed = affinity->unit == affinity->pack_level
                        ? sc_multiply(fullest, sc_affinity_units(affinity))
                    : one_each ? fullest
                               : 1;
    const char *unit = sc_level_name(affinity->pack_level);
    if (needed > 1)
        contradiction(eval, plan, affinity->location,
                      sc_printf(eval->arena,
                                "a host's tasks need %s, but pack(%s=1) allows them one",
                                sc_count_of(eval->arena, needed, unit), unit));
}

static void check_term(ScEvaluation *eval, ScPlan *plan, const ScTermPlan *term)
{
    const ScSimple *simple = term->simple;
    gint64 fullest =
        sc_layout_fullest(sc_layout_of(simple->span, term->size.tasks), term->size.tasks).min;
    if (simple->affinity)
        check_packing(eval, plan, simple->affinity, fullest);
    if (!simple->select || check_select(eval, plan, simple->select))
        return;
    ScList clauses = {0};
    sc_expr_clauses(eval->arena, simple->select, &clauses);
    double memory = least_host_memory(eval, simple, fullest);
    guint before = plan->reasons.length;
    for (guint i = 0; i < clauses.length && plan->reasons.length == before; i++)
        check_clause(eval, plan, term, clauses.items[i], memory);
}

void sc_find_contradictions(ScEvaluation *eval, ScPlan *plan)
{
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (term->size.tasks.min > 0)
            check_term(eval, plan, term);
    }
}
