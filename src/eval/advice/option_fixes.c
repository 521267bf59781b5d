/* Fixes that lower the memory or the run time, or leave an option out. */
#include "eval/advice/families.h"

#include <math.h>

static ScList with_memory(const ScEvaluation *eval, ScArena *arena, gint64 mb)
{
    return sc_edit_change(eval, arena, sc_edit_memory, mb);
}

void sc_change_memory(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    const ScMemory *memory = &eval->result->memory;
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        ScFigures figures = reason->figures;
        if (g_strcmp0(figures.resource, "mem") != 0)
            continue;
        double asked = memory->task.max > 0 ? memory->task.max : memory->host.max;
        gint64 mb = 0;
        if (reason->code == SC_CODE_RESERVATION_LIMIT)
            mb = (gint64)(figures.need < figures.have ? ceil(figures.have) : figures.have);
        else
            mb = sc_variant_largest(variants, with_memory,
                                    (ScRange){1, (gint64)MIN(ceil(asked) - 1, 1e12)});
        if (mb > 0)
            sc_offer(variants, with_memory(eval, eval->arena, mb),
                     SC_SAY(eval->arena, sc_say_fix_memory, .amount = (double)mb));
        return;
    }
}

void sc_leave_out_options(const ScVariants *variants)
{
    static const char *const options[] = {"-x", "-m"};
    ScEvaluation *eval = variants->eval;
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        if (sc_request_find(eval->request, options[i]))
            sc_offer(variants, sc_one_change(eval->arena, options[i], NULL),
                     SC_SAY(eval->arena, sc_say_fix_leave_out, .name = options[i]));
    }
}

static const char *minutes_value(ScArena *arena, double minutes)
{
    return sc_minutes_argument(arena, (gint64)minutes);
}

static const char *memory_value(ScArena *arena, double mb)
{
    return sc_memory_argument(arena, floor(mb));
}

/* Reasons that have only one cure within the queue: lower an option to what is allowed, or, where
 * there is no function for its value, leave it out. */
static const struct {
    ScCode code;
    const char *option;
    const char *(*value)(ScArena *arena, double allowed);
} only_cures[] = {
    {SC_CODE_RUN_LIMIT, "-W", minutes_value},
    {SC_CODE_MEMORY_LIMIT, "-M", memory_value},
    {SC_CODE_QUEUE_EXCLUSIVE, "-x", NULL},
    {SC_CODE_QUEUE_HOSTS, "-m", NULL},
};

ScVariants sc_with_only_cures(ScEvaluation *eval)
{
    ScArena *arena = eval->arena;
    ScVariants variants = {.eval = eval};
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        for (gsize i = 0; i < G_N_ELEMENTS(only_cures); i++) {
            const char *option = only_cures[i].option;
            if (only_cures[i].code != reason->code || !sc_request_find(eval->request, option))
                continue;
            const char *value =
                only_cures[i].value ? only_cures[i].value(arena, reason->figures.have) : NULL;
            variants.changes = sc_changes_with(arena, variants.changes, option, value);
            sc_list_add(arena, &variants.steps,
                        SC_SAY(arena, value ? sc_say_fix_lower : sc_say_fix_leave_out,
                               .name = option, .text = value));
        }
    }
    return variants;
}
