#include "eval/hosts/clauses.h"

#include "eval/hosts/select_values.h"

/* A hash of 0 stands for anything but a host's name. */
struct ScClauses {
    ScList all;       /* ScExpr */
    guint *excluded;  /* for each clause: the hash of the name in hname!=name */
    guint **included; /* for each clause with ||, and each of its parts: the same for hname==name */
    gint64 steps;     /* for comparing all the hashes once */
};

/* Names that may be those of one host have the same hash, as it ignores case and the domain. */
static guint hash_name(const char *name)
{
    guint hash = 0;
    for (; *name && *name != '.'; name++)
        hash = hash * 131 + (guchar)g_ascii_tolower(*name);
    return hash << 1 | 1;
}

static guint hash_compared(const ScExpr *expr, ScOp op)
{
    ScComparison test;
    if (!sc_expr_comparison(expr, &test) || test.op != op ||
        !g_str_equal(test.name->text, "hname") ||
        (test.value->kind != SC_EXPR_NAME && test.value->kind != SC_EXPR_STRING))
        return 0;
    const char *name = test.value->text;
    return g_str_equal(name, "any") || g_str_equal(name, "local") ? 0 : hash_name(name);
}

const ScClauses *sc_clauses_new(ScArena *arena, ScList clauses)
{
    ScClauses *made =
        SC_MAKE(arena, ScClauses, clauses, SC_NEW_ARRAY(arena, guint, clauses.length),
                SC_NEW_ARRAY(arena, guint *, clauses.length), .steps = clauses.length);
    for (guint i = 0; i < clauses.length; i++) {
        const ScExpr *clause = clauses.items[i];
        made->excluded[i] = hash_compared(clause, SC_OP_NE);
        if (clause->kind != SC_EXPR_OR)
            continue;
        made->steps += clause->links.length;
        made->included[i] = SC_NEW_ARRAY(arena, guint, clause->links.length);
        for (guint part = 0; part < clause->links.length; part++)
            made->included[i][part] = hash_compared(sc_expr_link(clause, part)->operand, SC_OP_EQ);
    }
    return made;
}

static gboolean differ(guint hash, guint other)
{
    return hash && other && hash != other;
}

int sc_first_clause_failed(ScEvaluation *eval, const ScClauses *clauses, const ScHostSpec *spec,
                           const char *name)
{
    guint hash = name ? hash_name(name) : 0;
    sc_work_add(eval->work, clauses->steps, 1);
    for (guint i = 0; i < clauses->all.length; i++) {
        if (differ(hash, clauses->excluded[i]))
            continue;
        const ScExpr *clause = clauses->all.items[i];
        const guint *included = clauses->included[i];
        ScTruth met = included ? SC_NO : sc_host_meets(eval, spec, name, clause);
        for (guint part = 0; included && part < clause->links.length && met != SC_YES; part++) {
            if (differ(hash, included[part]))
                continue;
            ScTruth truth = sc_host_meets(eval, spec, name, sc_expr_link(clause, part)->operand);
            met = MAX(met, truth);
        }
        if (met == SC_NO)
            return (int)i;
    }
    return -1;
}
