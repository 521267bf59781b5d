/* Fixes that lower a limit to what the queue allows, or leave an option out. */
#include "eval/advice/families.h"

#include <string.h>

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

static void lower_run_limit(ScVariants *variants, const ScReason *reason)
{
    ScArena *arena = variants->eval->arena;
    const char *host = strchr(sc_request_value(variants->eval->request, "-W"), '/');
    const char *value = sc_printf(
        arena, "%s%s", sc_minutes_argument(arena, (gint64)reason->figures.have), host ? host : "");
    sc_variants_after(variants, sc_one_change(arena, "-W", value),
                      SC_SAY(arena, sc_say_fix_lower, .name = "-W", .text = value), variants);
}

/* Reasons that have only one cure within the queue: lower an option to what is allowed, or, where
 * there is no function for that, leave it out. */
static const struct {
    ScCode code;
    const char *option;
    void (*lower)(ScVariants *variants, const ScReason *reason);
} only_cures[] = {
    {SC_CODE_RUN_LIMIT, "-W", lower_run_limit},
    {SC_CODE_MEMORY_LIMIT, "-M", sc_lower_memory_limit},
    {SC_CODE_QUEUE_EXCLUSIVE, "-x", NULL},
    {SC_CODE_QUEUE_HOSTS, "-m", NULL},
};

/* If both the queue and the application refuse an option, the lower maximum decides. */
static const ScReason *strictest(const ScResult *result, ScCode code)
{
    const ScReason *found = NULL;
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason->code == code && (!found || reason->figures.have < found->figures.have))
            found = reason;
    }
    return found;
}

ScVariants sc_with_only_cures(ScVariants variants)
{
    for (gsize i = 0; i < G_N_ELEMENTS(only_cures); i++) {
        ScArena *arena = variants.eval->arena;
        const char *option = only_cures[i].option;
        const ScReason *reason = strictest(variants.eval->result, only_cures[i].code);
        if (!reason || !sc_request_find(variants.eval->request, option))
            continue;
        if (only_cures[i].lower)
            only_cures[i].lower(&variants, reason);
        else
            sc_variants_after(&variants, sc_one_change(arena, option, NULL),
                              SC_SAY(arena, sc_say_fix_leave_out, .name = option), &variants);
    }
    return variants;
}
