#include "eval/size/contradictions.h"

#include "base/text.h"
#include "eval/size/memory.h"
#include "eval/settings.h"
#include "eval/size/size.h"
#include "solver/layout.h"
#include "resreq/print.h"

#include <math.h>
#include <string.h>

static const char *quoted(ScPass *pass, const ScExpr *expr)
{
    return sc_text_quote(pass->arena, sc_expr_text(pass->arena, expr));
}

static ScReason *contradiction(ScPass *pass, ScPlan *plan, ScSpot spot, const char *message)
{
    ScReason *reason = sc_reason_new(pass->arena, SC_NEVER, "contradiction", "%s", message);
    reason->spot = spot;
    sc_list_add(pass->arena, &plan->reasons, reason);
    return reason;
}

static gboolean check_select(ScPass *pass, ScPlan *plan, const ScExpr *select)
{
    ScConflict conflict;
    if (!sc_select_contradicts(select, sc_rule_scale(pass), &conflict))
        return FALSE;
    contradiction(pass, plan, conflict.clause->spot,
                  conflict.other
                      ? sc_printf(pass->arena, "no host can meet both %s and %s",
                                  quoted(pass, conflict.other), quoted(pass, conflict.clause))
                      : sc_printf(pass->arena, "no host can meet this select, since %s cannot hold",
                                  quoted(pass, conflict.clause)));
    return TRUE;
}

/* The least memory that some host of the term must have free. */
static double least_host_memory(ScPass *pass, const ScSimple *simple, gint64 fullest)
{
    double least = simple->rusage.length ? INFINITY : 0;
    SC_EACH (const ScChoice, choice, simple->rusage) {
        ScReservation reservation = sc_reservation_of(pass, choice, "mem");
        least = MIN(least,
                    reservation.amount * (reservation.method == SC_PER_TASK ? (double)fullest : 1));
    }
    return least;
}

static gboolean caps_below(ScPass *pass, ScComparison test, double need)
{
    if (test.value->kind != SC_EXPR_NUMBER ||
        (test.op != SC_OP_LT && test.op != SC_OP_LE && test.op != SC_OP_EQ))
        return FALSE;
    double cap = sc_rule_amount(pass, test.name->text, test.value->amount);
    return cap < need || (cap == need && test.op == SC_OP_LT);
}

static void check_clause(ScPass *pass, ScPlan *plan, const ScTermPlan *term, const ScExpr *clause,
                         double memory)
{
    ScArena *arena = pass->arena;
    ScComparison test;
    if (!sc_expr_comparison(clause, &test))
        return;
    const char *name = test.name->text;
    gint64 fullest =
        sc_layout_fullest(sc_layout_of(term->simple->span, term->size.tasks), term->size.tasks).min;
    gboolean is_text = test.value->kind == SC_EXPR_NAME || test.value->kind == SC_EXPR_STRING;
    if (strcmp(name, "hname") == 0 && test.op == SC_OP_EQ && is_text && term->size.hosts.min > 1) {
        contradiction(pass, plan, clause->spot,
                      sc_printf(arena, "%s leaves one host, but the span needs " SC_COUNT,
                                quoted(pass, clause), term->size.hosts.min));
    } else if ((strcmp(name, "mem") == 0 || strcmp(name, "maxmem") == 0) && memory > 0 &&
               caps_below(pass, test, memory)) {
        contradiction(pass, plan, clause->spot,
                      sc_printf(arena, "no host can meet %s and have the %s that rusage reserves",
                                quoted(pass, clause), sc_memory_text(arena, memory)));
    } else if (strcmp(name, "ncpus") == 0 || strcmp(name, "maxslots") == 0) {
        gint64 slots = sc_multiply(fullest, sc_task_slots(pass, term->simple).min);
        if (slots > 1 && caps_below(pass, test, (double)slots))
            contradiction(pass, plan, clause->spot,
                          sc_printf(arena, "no host can meet %s and give " SC_COUNT " slots",
                                    quoted(pass, clause), slots));
    }
}

static void check_packing(ScPass *pass, ScPlan *plan, const ScAffinity *affinity, gint64 fullest)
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
        contradiction(pass, plan, affinity->spot,
                      sc_printf(pass->arena,
                                "a host's tasks need %s, but pack(%s=1) allows them one",
                                sc_count_of(pass->arena, needed, unit), unit));
}

static void check_term(ScPass *pass, ScPlan *plan, const ScTermPlan *term)
{
    const ScSimple *simple = term->simple;
    gint64 fullest =
        sc_layout_fullest(sc_layout_of(simple->span, term->size.tasks), term->size.tasks).min;
    if (simple->affinity)
        check_packing(pass, plan, simple->affinity, fullest);
    if (!simple->select || check_select(pass, plan, simple->select))
        return;
    ScList clauses = {0};
    sc_expr_clauses(pass->arena, simple->select, &clauses);
    double memory = least_host_memory(pass, simple, fullest);
    guint before = plan->reasons.length;
    for (guint i = 0; i < clauses.length && plan->reasons.length == before; i++)
        check_clause(pass, plan, term, clauses.items[i], memory);
}

void sc_find_contradictions(ScPass *pass, ScPlan *plan)
{
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (term->size.tasks.min > 0)
            check_term(pass, plan, term);
    }
}
