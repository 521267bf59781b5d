#include "eval/advice/advice.h"

#include "eval/advice/families.h"
#include "eval/advice/gpu_queues.h"

/* A fix of the first stage keeps the job's size and its limits. One of the second gives something
 * up, and also lowers each option that is above the queue's maximum. */
typedef enum { SAME_JOB, SMALLER_JOB } Stage;
typedef enum { ANY_JOB, GPU_JOB, OTHER_JOB } Jobs;

/* The fixes, in the order they are offered. For a job with GPUs the span comes before the tasks,
 * because fewer tasks often mean fewer GPUs. */
static const struct {
    Stage stage;
    Jobs jobs;
    ScFix *find;
} fixes[] = {
    {SAME_JOB, ANY_JOB, sc_write_unit},
    {SAME_JOB, GPU_JOB, sc_write_gpu_memory_unit},
    {SAME_JOB, GPU_JOB, sc_count_gpus_per_host},
    {SAME_JOB, GPU_JOB, sc_divide_gpu_total},
    {SAME_JOB, GPU_JOB, sc_use_real_gpu_memory},
    {SAME_JOB, GPU_JOB, sc_correct_gpu_model},
    {SAME_JOB, ANY_JOB, sc_count_licences_per_job},
    {SAME_JOB, ANY_JOB, sc_change_queue},

    {SMALLER_JOB, GPU_JOB, sc_spread_gpus},
    {SMALLER_JOB, GPU_JOB, sc_change_span},
    {SMALLER_JOB, ANY_JOB, sc_change_tasks},
    {SMALLER_JOB, ANY_JOB, sc_lower_processor_units},
    {SMALLER_JOB, OTHER_JOB, sc_change_span},
    {SMALLER_JOB, ANY_JOB, sc_change_memory},
    {SMALLER_JOB, ANY_JOB, sc_leave_out_options},
    {SMALLER_JOB, ANY_JOB, sc_lower_licences},
    {SMALLER_JOB, GPU_JOB, sc_change_gpu_model},
    {SMALLER_JOB, GPU_JOB, sc_lower_gpu_memory},
    {SMALLER_JOB, GPU_JOB, sc_lower_gpus},
    {SMALLER_JOB, GPU_JOB, sc_take_gpus_of_a_host},
};

/* With each of these, all fixes are tried once more. */
enum { MOST_QUEUES_COMBINED = 8 };

static void try_stage(const ScVariants *variants, Stage stage)
{
    Jobs jobs = sc_is_gpu_job(variants->eval) ? GPU_JOB : OTHER_JOB;
    for (gsize i = 0; i < G_N_ELEMENTS(fixes); i++) {
        if (fixes[i].stage == stage && (fixes[i].jobs == ANY_JOB || fixes[i].jobs == jobs) &&
            !sc_has_enough_suggestions(variants->eval->result))
            fixes[i].find(variants);
    }
}

/* A job with GPUs may need both another queue and another fix. This is tried while it has none. */
static void try_stage_in_other_queues(const ScVariants *variants, Stage stage)
{
    const ScEvaluation *eval = variants->eval;
    guint tried = 0;
    if (!sc_is_gpu_job(eval))
        return;
    SC_EACH (const ScQueueConfig, queue, eval->state->queues) {
        ScVariants moved;
        if (!eval->result->suggestions.length && sc_move_to_queue(variants, queue, &moved) &&
            tried++ < MOST_QUEUES_COMBINED)
            try_stage(&moved, stage);
    }
}

static void try_both_stages(const ScVariants *variants)
{
    try_stage(variants, SAME_JOB);
    try_stage(variants, SMALLER_JOB);
}

static void find_fixes(ScEvaluation *eval)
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
    try_stage_in_other_queues(&unchanged, SAME_JOB);

    ScVariants cured = sc_with_only_cures(eval);
    if (!result->plans.length ||
        (cured.changes.length && sc_variant_offer(&cured, (ScList){0}, NULL)))
        return;
    try_stage(&cured, SMALLER_JOB);
    if (!result->suggestions.length && cured.changes.length)
        try_stage(&cured, SAME_JOB);
    try_stage_in_other_queues(&unchanged, SMALLER_JOB);
    if (!result->suggestions.length && sc_is_gpu_job(eval))
        sc_lower_licences_and(&cured, try_both_stages);
}

/* Whether it drops -m, and so leaves hosts that rule the job out for hosts that are not known. */
static gboolean is_guess(const ScSuggestion *suggestion)
{
    const ScChange *change = sc_list_first(suggestion->changes);
    return suggestion->caveats.length && change && g_str_equal(change->name, "-m");
}

static int guesses_last(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return is_guess(*(const ScSuggestion *const *)a) - is_guess(*(const ScSuggestion *const *)b);
}

void sc_find_fixes(ScEvaluation *eval)
{
    find_fixes(eval);
    /* The sort is stable. */
    ScList found = eval->result->suggestions;
    g_qsort_with_data(found.items, (int)found.length, sizeof(void *), guesses_last, NULL);
}
