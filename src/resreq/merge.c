#include "resreq/merge.h"

#include "base/error.h"
#include "base/text.h"
#include "resreq/print.h"

#include <string.h>

static void add_clause(ScArena *arena, ScExpr *conjunction, ScExpr *clause)
{
    if (clause->kind == SC_EXPR_AND)
        sc_list_extend(arena, &conjunction->links, clause->links);
    else
        SC_ADD(arena, &conjunction->links, ScLink, .op = SC_OP_AND, .operand = clause);
}

static ScExpr *absorb_select(ScArena *arena, ScExpr *select, ScExpr *more)
{
    if (!select || !more)
        return select ? select : more;
    ScExpr *both = select;
    if (select->kind != SC_EXPR_AND) {
        both = SC_MAKE(arena, ScExpr, .kind = SC_EXPR_AND, .location = select->location);
        add_clause(arena, both, select);
    }
    add_clause(arena, both, more);
    return both;
}

static void absorb_choice(ScArena *arena, ScChoice *choice, const ScChoice *more, ScDiags *diags)
{
    SC_EACH (ScUse, use, more->uses) {
        const ScUse *earlier = sc_choice_find(choice, use->name.text);
        if (!earlier) {
            sc_list_add(arena, &choice->uses, use);
            continue;
        }
        sc_diag(diags, SC_WARNING, SC_CODE_DUPLICATE_RESOURCE, use->name.location,
                "%s is reserved in two rusage sections; the last is taken",
                sc_text_quote(arena, use->name.text))
            ->reading = "if a resource is reserved twice, the last amount counts";
        /* Closing the gap keeps each group's uses side by side. */
        void **item = choice->uses.items;
        while (*item != earlier)
            item++;
        for (; *item; item++)
            *item = item[1] ? item[1] : use;
    }
}

static gint64 count_uses(ScList choices)
{
    gint64 count = 0;
    SC_EACH (const ScChoice, choice, choices)
        count += choice->uses.length;
    return count;
}

static void absorb_rusage(ScArena *arena, ScList *choices, ScList more, ScDiags *diags,
                          GError **error)
{
    if (!choices->length || !more.length) {
        sc_list_extend(arena, choices, more);
        return;
    }
    if (count_uses(*choices) * more.length + count_uses(more) * choices->length >
        SC_MAX_RUSAGE_ITEMS) {
        sc_fail(error, SC_FAILURE_LIMIT,
                "-R: the rusage choices combine past slotcalc's limit of %d items",
                SC_MAX_RUSAGE_ITEMS);
        return;
    }
    ScList pairs = {0};
    SC_EACH (ScChoice, choice, *choices) {
        SC_EACH (const ScChoice, other, more) {
            ScChoice *pair = choice;
            if (more.length > 1) {
                pair = SC_NEW(arena, ScChoice);
                sc_list_extend(arena, &pair->uses, choice->uses);
                sc_list_add(arena, &pairs, pair);
            }
            absorb_choice(arena, pair, other, diags);
        }
    }
    if (more.length > 1)
        *choices = pairs;
}

/* Sets `*count` to `more` if it has the value `absent`. Returns whether the two disagree. */
static gboolean absorb_count(gint64 *count, gint64 more, gint64 absent)
{
    if (*count == absent)
        *count = more;
    return more != absent && *count != more;
}

static ScSpan *absorb_span(ScArena *arena, ScSpan *span, ScSpan *more)
{
    if (!span || !more)
        return span ? span : more;
    span->ambiguous |= more->ambiguous | absorb_count(&span->hosts, more->hosts, 0) |
                       absorb_count(&span->ptile, more->ptile, 0) |
                       absorb_count(&span->block, more->block, 0) |
                       absorb_count(&span->stripe_max, more->stripe_max, 0);
    absorb_count(&span->gtile, more->gtile, 0);
    span->stripe |= more->stripe;
    sc_list_extend(arena, &span->tiles, more->tiles);
    if (more->location.source)
        span->location = more->location;
    return span;
}

static ScCu *absorb_cu(ScCu *cu, ScCu *more)
{
    if (!cu || !more)
        return cu ? cu : more;
    cu->ambiguous |=
        more->ambiguous | absorb_count(&cu->max_compute_units, more->max_compute_units, 0) |
        absorb_count(&cu->usable_slots, more->usable_slots, -1) |
        (cu->type.text && more->type.text && strcmp(cu->type.text, more->type.text) != 0);
    cu->type = cu->type.text ? cu->type : more->type;
    cu->preference = cu->preference ? cu->preference : more->preference;
    cu->balance |= more->balance;
    cu->exclusive |= more->exclusive;
    return cu;
}

void sc_simple_absorb(ScArena *arena, ScSimple *simple, const ScSimple *more, ScDiags *diags,
                      GError **error)
{
    simple->select = absorb_select(arena, simple->select, more->select);
    sc_list_extend(arena, &simple->order, more->order);
    absorb_rusage(arena, &simple->rusage, more->rusage, diags, error);
    simple->span = absorb_span(arena, simple->span, more->span);
    sc_names_unite(arena, &simple->same, more->same);
    simple->cu = absorb_cu(simple->cu, more->cu);
    if (!simple->affinity)
        simple->affinity = more->affinity;
    else if (more->affinity && strcmp(sc_section_text(arena, simple, SC_AFFINITY),
                                      sc_section_text(arena, more, SC_AFFINITY)) != 0)
        simple->affinity->ambiguous = TRUE;
    for (ScSection section = SC_SELECT; section < SC_SECTIONS; section++) {
        if (!simple->written[section])
            simple->written[section] = more->written[section];
    }
}

static void check_joinable(const ScSimple *joined, const ScSimple *more, ScDiags *diags)
{
    static const ScSection once[] = {SC_SPAN, SC_CU, SC_AFFINITY};
    for (gsize i = 0; i < G_N_ELEMENTS(once); i++) {
        if (!joined->written[once[i]] || !more->written[once[i]])
            continue;
        ScDiag *diag =
            sc_diag(diags, SC_ERROR, SC_CODE_REPEATED_ACROSS_OPTIONS, *more->written[once[i]],
                    "only one -R option can have %s[...]", sc_section_names[once[i]]);
        diag->hint = "keep either this one or the earlier one";
        diag->lsf_text = "Syntax Error: Multiple -R resource requirement strings are not supported "
                         "on \"span\", \"cu\" and \"affinity\" sections.";
    }
    if (joined->rusage.length && more->rusage.length &&
        (sc_simple_has_phases(joined) || sc_simple_has_phases(more)))
        sc_diag(diags, SC_ERROR, SC_CODE_REPEATED_ACROSS_OPTIONS, *more->written[SC_RUSAGE],
                "a rusage with phases cannot be joined with one in another -R")
            ->hint = "put both in one rusage section";
}

ScResreq *sc_resreq_join(ScArena *arena, ScList options, ScList sources, ScDiags *diags,
                         GError **error)
{
    if (options.length == 1)
        return sc_list_first(options);
    ScSimple *joined = SC_NEW(arena, ScSimple);
    for (guint i = 0; i < options.length; i++) {
        const ScSimple *simple = sc_resreq_simple(options.items[i]);
        if (!simple) {
            sc_diag(diags, SC_ERROR, SC_CODE_REPEATED_ACROSS_OPTIONS,
                    sc_location_whole(sources.items[i]), "a string with braces must be the only -R")
                ->hint = "move the other sections inside each pair of braces";
            continue;
        }
        check_joinable(joined, simple, diags);
        sc_simple_absorb(arena, joined, simple, diags, error);
    }
    return sc_resreq_of_simple(arena, joined);
}
