/* Fixes for mistakes in what the user wrote. */
#include "eval/advice/families.h"

#include "eval/settings.h"

/* Applies the fix of every error among the diagnostics, if each has one. */
void sc_correct_errors(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScList changes = {0};
    SC_EACH (const ScDiag, diag, eval->result->diags.list) {
        if (diag->severity != SC_ERROR)
            continue;
        if (!diag->fix || !(diag->fix_option || sc_location_is_in_request(diag->location)))
            return;
        ScChange change = {diag->fix_option, diag->fix, NULL};
        if (!diag->fix_option)
            change = (ScChange){diag->location.source->option, diag->fix, diag->location.source};
        sc_list_add(eval->arena, &changes, SC_COPY(eval->arena, ScChange, &change));
    }
    ScSuggestion *suggestion =
        sc_variant_offer(variants, changes, SC_SAY(eval->arena, sc_say_fix_corrected));
    if (suggestion)
        suggestion->only_corrects = TRUE;
}

/* The user may have expected amounts of memory without a unit to be in another unit. */
void sc_write_unit(const ScVariants *variants)
{
    const double huge_mb = 1e6;
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScMemory *memory = &eval->result->memory;
    const ScQuantity *limit = eval->request->memory_limit;
    ScUnit unit = sc_bare_unit(eval, SC_IN_RESREQ);
    ScUnit meant = unit == SC_MB ? SC_KB : SC_MB;
    /* Only a huge number is likely to have been meant in KB. */
    if (!eval->result->plans.length ||
        (meant == SC_KB && MAX(memory->host.max, memory->limit) < huge_mb))
        return;
    ScList changes = {0};
    if (meant != SC_KB || memory->host.max >= huge_mb)
        changes = sc_edit_change(eval, arena, sc_edit_memory_unit, meant);
    if (limit && limit->amount.unit == SC_BARE)
        changes =
            sc_changes_with(arena, changes, "-M",
                            sc_printf(arena, "%s%s", sc_number_text(arena, limit->amount.value),
                                      sc_unit_name(meant)));
    sc_offer(
        variants, changes,
        SC_SAY(arena, sc_say_fix_unit, .text = sc_unit_name(meant), .other = sc_unit_name(unit)));
}
