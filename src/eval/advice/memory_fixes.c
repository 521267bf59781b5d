/* Fixes that change the memory. The amounts in rusage, in select and in -M move together. */
#include "eval/advice/families.h"

#include "eval/advice/moves.h"
#include "eval/settings.h"
#include "resreq/print.h"

#include <math.h>

enum { MB_IN_GB = 1024, ROUND_MB = 100 };

typedef struct {
    ScEvaluation *eval;
    double old_mb;
    ScAmount amount;
} Edit;

/* Smaller amounts, such as that of another term, stay as they are. */
static ScAmount edit_amount(ScAmount amount, const char *at_least, const void *data)
{
    const Edit *edit = data;
    if (g_strcmp0(at_least, "mem") != 0)
        return amount;
    double mb = sc_resource_amount(edit->eval, "mem", amount, SC_IN_RESREQ);
    double new_mb = sc_amount_mb(edit->amount, SC_MB);
    return mb == edit->old_mb || (mb > new_mb && new_mb < edit->old_mb) ? edit->amount : amount;
}

ScList sc_reservation_change(ScEvaluation *eval, ScArena *arena, double mb)
{
    Edit edit = {eval, sc_memory_asked(eval), {mb, SC_MB}};
    sc_amount_parse(sc_memory_argument(arena, mb), &edit.amount);
    return sc_memory_edit_change(eval, arena, edit_amount, &edit);
}

ScList sc_with_memory_limit(const ScEvaluation *eval, ScArena *arena, ScList changes, double mb)
{
    return sc_changes_with(arena, changes, "-M",
                           sc_printf(arena, "%s%s", sc_memory_argument(arena, mb),
                                     eval->request->hard_memory_limit ? "!" : ""));
}

/* A job without -M gains one if its default limit would not let it use what it reserves. */
static ScList with_memory(ScEvaluation *eval, ScArena *arena, gint64 mb)
{
    ScList changes = sc_reservation_change(eval, arena, (double)mb);
    double asked = sc_memory_asked(eval);
    if (!changes.length)
        return changes;
    double limit = sc_memory_limit_given(eval);
    double cover = sc_memory_limit_to_cover(eval) * (double)mb / asked;
    if (cover > limit)
        return sc_with_memory_limit(eval, arena, changes, cover);
    if (eval->request->memory_limit && (double)mb < asked)
        return sc_with_memory_limit(eval, arena, changes, limit * (double)mb / asked);
    return changes;
}

static gboolean offer_memory(const ScVariants *variants, gint64 mb)
{
    ScEvaluation *eval = variants->eval;
    return mb > 0 && sc_offer(variants, with_memory(eval, eval->arena, mb),
                              SC_SAY(eval->arena, sc_say_fix_memory, .amount = (double)mb));
}

static gint64 rounded_down(gint64 mb)
{
    gint64 step = mb >= (gint64)10 * MB_IN_GB || mb % MB_IN_GB == 0 ? MB_IN_GB : ROUND_MB;
    return mb / step * step;
}

void sc_change_memory(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    if (sc_reasons_have(eval->result->reasons, SC_CODE_CONTRADICTION))
        return;
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        ScFigures figures = reason->figures;
        if (reason->code == SC_CODE_RESERVATION_LIMIT && !g_strcmp0(figures.resource, "mem") &&
            (offer_memory(variants, (gint64)(figures.need < figures.have ? ceil(figures.have)
                                                                         : figures.have)) ||
             figures.need < figures.have))
            return;
    }
    double least = sc_least_memory(eval, eval->queue);
    gint64 mb = sc_variant_largest(variants, with_memory,
                                   (ScRange){(gint64)CLAMP(ceil(least), 1, 1e12),
                                             (gint64)MIN(ceil(sc_memory_asked(eval)) - 1, 1e12)});
    offer_memory(variants, (double)rounded_down(mb) >= MAX(least, 1) ? rounded_down(mb) : mb);
}

/* Adds rusage[mem] and, if `with_select`, select[mem] where -R lacks that section. No changes if -R
 * has terms or alternatives, or lacks neither. */
static ScList with_new_sections(const ScEvaluation *eval, double mb, gboolean with_select)
{
    ScArena *arena = eval->arena;
    const ScSimple *simple = sc_resreq_simple(eval->request->resreq);
    if (!simple || (simple->rusage.length && (!with_select || simple->select)))
        return (ScList){0};
    const char *amount = sc_memory_argument(arena, mb);
    const char *own = sc_simple_text(arena, simple);
    ScList sections = {0};
    if (with_select && !simple->select)
        sc_list_add(arena, &sections, sc_printf(arena, "select[mem>%s]", amount));
    if (*own)
        sc_list_add(arena, &sections, own);
    if (!simple->rusage.length)
        sc_list_add(arena, &sections, sc_printf(arena, "rusage[mem=%s]", amount));
    return sc_one_change(arena, "-R", sc_list_join(arena, sections, " "));
}

void sc_equalise_memory(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    double limit = eval->result->memory.limit;
    double asked = sc_memory_asked(eval);
    double mb = MAX(asked, limit);
    if (!sc_reasons_have(eval->result->reasons, SC_CODE_SITE_RULE) || mb <= 0)
        return;
    ScVariants equal = *variants;
    if (limit != asked) {
        const ScStatement *step = SC_SAY(eval->arena, sc_say_fix_equal_memory, .amount = mb);
        ScList changes = asked > limit ? sc_with_memory_limit(eval, eval->arena, (ScList){0}, mb)
                                       : sc_reservation_change(eval, eval->arena, mb);
        changes = changes.length ? changes : with_new_sections(eval, mb, FALSE);
        /* A change that is only one of several must be made to the request of `variants`. */
        if (!changes.length || sc_offer(variants, changes, step) || variants->obstacle ||
            !sc_variants_after(variants, changes, step, &equal))
            return;
    }
    sc_offer(&equal, with_new_sections(equal.eval, mb, TRUE),
             SC_SAY(eval->arena, sc_say_fix_select_memory, .amount = mb));
}

void sc_lower_memory_limit(ScVariants *variants, const ScReason *reason)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    double allowed = reason->figures.have >= 1 ? floor(reason->figures.have) : reason->figures.have;
    double asked = sc_memory_asked(eval);
    double cover = eval->result->memory.reserved ? sc_memory_limit_to_cover(eval) : asked;
    double mb = cover > allowed ? floor(asked * allowed / cover) : 0;
    ScList changes = mb > 0 ? sc_reservation_change(eval, arena, mb) : (ScList){0};
    const ScStatement *step = changes.length ? SC_SAY(arena, sc_say_fix_memory, .amount = mb)
                                             : SC_SAY(arena, sc_say_fix_lower, .name = "-M",
                                                      .text = sc_memory_argument(arena, allowed));
    sc_variants_after(variants, sc_with_memory_limit(eval, arena, changes, allowed), step,
                      variants);
}
