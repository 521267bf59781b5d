#include "sched/slurm_cluster/features.h"

#include "base/range.h"

#include <string.h>

enum { DEEPEST = 16 };

typedef struct {
    ScArena *arena;
    const char *at;
    ScConstraint *out;
} Parser;

static gboolean parse_terms(Parser *in, ScFeatureTerm *group, char end, guint depth);

static gboolean parse_term(Parser *in, ScFeatureTerm *term, guint depth)
{
    gsize length = strcspn(in->at, "&|,*()[]");
    if (length) {
        term->feature = sc_strndup(in->arena, in->at, length);
        sc_list_add(in->arena, &in->out->features, term->feature);
        in->at += length;
    } else if (*in->at == '(' || *in->at == '[') {
        char end = *in->at++ == '(' ? ')' : ']';
        if (depth == DEEPEST || !parse_terms(in, term, end, depth + 1))
            return FALSE;
        in->at++;
    } else {
        return FALSE;
    }
    if (*in->at != '*')
        return TRUE;
    in->at++;
    sc_list_add(in->arena, &in->out->counted, term);
    return sc_count_scan(&in->at, &term->nodes) == SC_COUNT_OK && term->nodes;
}

/* Slurm accepts an operator at the end. */
static gboolean parse_terms(Parser *in, ScFeatureTerm *group, char end, guint depth)
{
    for (gboolean after_or = FALSE; *in->at != end;) {
        ScFeatureTerm *term = SC_MAKE(in->arena, ScFeatureTerm, .after_or = after_or);
        sc_list_add(in->arena, &group->terms, term);
        in->out->wants_alike |= after_or && end == ']';
        if (!parse_term(in, term, depth))
            return FALSE;
        after_or = *in->at == '|';
        if (*in->at && strchr("&|,", *in->at))
            in->at++;
        else if (*in->at != end)
            return FALSE;
    }
    return TRUE;
}

const ScConstraint *sc_slurm_parse_constraint(ScArena *arena, const char *text)
{
    Parser in = {arena, text, SC_NEW(arena, ScConstraint)};
    return parse_terms(&in, &in.out->whole, '\0', 0) ? in.out : NULL;
}

/* "&" and "|" have the same precedence, and are applied from left to right. A term with a count
 * is about some of the job's nodes, so it rules out no node. */
ScTruth sc_slurm_meets(const ScFeatureTerm *term, ScList features, ScTruth others)
{
    if (term->feature)
        return sc_list_has_string(features, term->feature) ? SC_YES : others;
    ScTruth meets = SC_YES;
    SC_EACH (const ScFeatureTerm, part, term->terms) {
        ScTruth one = part->nodes ? SC_YES : sc_slurm_meets(part, features, others);
        meets = part->after_or ? MAX(meets, one) : MIN(meets, one);
    }
    return meets;
}
