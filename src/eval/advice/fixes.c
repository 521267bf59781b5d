#include "eval/advice/advice.h"

#include "eval/advice/families.h"

/* A fix of the first stage keeps the job's size and its limits. One of the second gives something
 * up, and also lowers each option that is above the queue's maximum. The third stage is tried only
 * if nothing else was found. */
typedef enum { SAME_JOB, SMALLER_JOB, LAST_RESORT } Stage;

/* The fixes, in the order they are offered. */
static const struct {
    Stage stage;
    ScFix *find;
} fixes[] = {
    {SAME_JOB, sc_write_unit},           {SAME_JOB, sc_change_queue},
    {SMALLER_JOB, sc_change_tasks},      {SMALLER_JOB, sc_lower_processor_units},
    {SMALLER_JOB, sc_change_span},       {SMALLER_JOB, sc_change_memory},
    {SMALLER_JOB, sc_leave_out_options}, {LAST_RESORT, sc_change_queue},
};

static void try_stage(const ScVariants *variants, Stage stage)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fixes); i++) {
        if (fixes[i].stage == stage && !sc_has_enough_suggestions(variants->eval->result))
            fixes[i].find(variants);
    }
}

void sc_find_fixes(ScEvaluation *eval)
{
    const ScResult *result = eval->result;
    ScVariants unchanged = {.eval = eval};
    if (!sc_verdict_blocks(result->verdict))
        return;
    if (result->diags.errors)
        sc_correct_errors(&unchanged);
    if (eval->request->diags.errors || result->suggestions.length)
        return;
    try_stage(&unchanged, SAME_JOB);

    ScVariants cured = sc_with_only_cures(eval);
    if (!result->plans.length ||
        (cured.changes.length && sc_variant_offer(&cured, (ScList){0}, NULL)))
        return;
    try_stage(&cured, SMALLER_JOB);
    if (!result->suggestions.length && cured.changes.length)
        try_stage(&cured, LAST_RESORT);
}
