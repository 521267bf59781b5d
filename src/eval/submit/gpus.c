#include "eval/submit/gpus.h"

#include "eval/settings.h"

#include <string.h>

/* The -gpu of the job, or a GPU_REQ below it. */
typedef struct {
    const ScGpuString *string;
    const char *owner, *location; /* NULL for the job's own */
} Level;

static void add_config(ScEvaluation *eval, ScList *levels, const ScQueueConfig *config)
{
    if (config && config->gpus)
        SC_ADD(eval->arena, levels, Level, config->gpus,
               SC_WORDS(eval, sc_say_gpu_req_of, .kind = config->kind, .name = config->name),
               config->gpus_location);
}

/* The highest level first. Empty if none of them makes the job a GPU job. */
static ScList levels_of(ScEvaluation *eval)
{
    static const char name[] = "LSB_GPU_REQ";
    ScArena *arena = eval->arena;
    ScList levels = {0};
    if (eval->request->gpus)
        SC_ADD(arena, &levels, Level, .string = eval->request->gpus);
    /* A merged -R would show the GPUs of the queue and the application. */
    if (levels.length || !eval->context->merged) {
        add_config(eval, &levels, eval->application);
        add_config(eval, &levels, eval->queue);
    }
    const ScSetting *setting = levels.length ? sc_settings_get(&eval->state->settings, name) : NULL;
    if (setting && *setting->value) {
        ScSource *source = SC_MAKE(arena, ScSource, .text = setting->value, .option = name);
        ScDiags diags = {.arena = arena};
        SC_ADD(arena, &levels, Level, sc_gpu_string_parse(source, &diags, NULL), name,
               setting->location);
        if (diags.list.length)
            SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_BAD_GPU, SC_NOWHERE, sc_say_bad_gpu_default,
                        .location = setting->location,
                        .text = ((const ScDiag *)sc_list_first(diags.list))->message);
    }
    return levels;
}

/* Takes each key from the highest level that has it. Appends to `additions` what the job lacked. */
static ScGpuString merge_keys(ScArena *arena, ScList levels, guint count, ScList *additions)
{
    ScGpuString merged = {0};
    for (guint i = 0; i < count; i++) {
        const Level *level = levels.items[i];
        ScGpuString added = {0};
        for (ScGpuKey key = SC_GPU_NUM; key < SC_GPU_KEYS; key++) {
            if (!merged.values[key].text)
                merged.values[key] = added.values[key] = level->string->values[key];
        }
        const char *text = sc_gpu_string_text(arena, &added);
        if (level->owner && (*text || i == 0))
            SC_ADD(arena, additions, ScAddition, *text ? text : "num=1", level->owner,
                   level->location);
    }
    return merged;
}

static ScGpuString merge_levels(ScEvaluation *eval, ScList levels)
{
    const Level *top = sc_list_first(levels);
    ScList below = {0};
    merge_keys(eval->arena, levels, levels.length, &below);
    gboolean lower_levels_add = below.length > (top->owner ? 1 : 0);
    gboolean by_key = top->string->only_defaults || (lower_levels_add && sc_merges_gpu_keys(eval));
    return merge_keys(eval->arena, levels, by_key ? levels.length : 1, &eval->result->additions);
}

/* The first use of SC_GPUS in `simples`, or NULL. */
static const ScUse *first_gpu_use(ScList simples)
{
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage) {
            if (sc_choice_find(choice, SC_GPUS))
                return sc_choice_find(choice, SC_GPUS);
        }
    }
    return NULL;
}

/* `written` is a use in rusage, and `option` is what the job's own -gpu stands for, or NULL. Only
 * -gpu can give the mode. LSF's own merged -R repeats the count of -gpu without the other keys. */
static ScUse *completed(ScEvaluation *eval, const ScUse *written, const ScUse *option)
{
    ScUse *use = SC_COPY(eval->arena, ScUse, written);
    if (option && eval->context->merged) {
        use->method = use->method ? use->method : option->method;
        use->gpu = use->qualifiers.length ? use->gpu : option->gpu;
    }
    if (option && option->gpu.exclusive)
        use->gpu.exclusive =
            eval->context->merged || sc_reading(eval, SC_RULE_GPU_MODE_BESIDE_RUSAGE) == 0;
    return use;
}

/* With `everywhere`, each choice gets `option`. Otherwise those with GPUs are completed by it. */
static void give_gpus(ScEvaluation *eval, ScSimple *simple, const ScUse *option,
                      gboolean everywhere)
{
    ScArena *arena = eval->arena;
    ScList choices = simple->rusage;
    if (everywhere && !choices.length)
        SC_ADD(arena, &choices, ScChoice, {0});
    simple->rusage = (ScList){0};
    SC_EACH (const ScChoice, written, choices) {
        ScChoice *choice = SC_NEW(arena, ScChoice);
        ScUse *gpus = everywhere ? SC_COPY(arena, ScUse, option) : NULL;
        SC_EACH (const ScUse, use, written->uses) {
            if (strcmp(use->name.text, SC_GPUS) == 0)
                use = gpus = completed(eval, use, option);
            sc_list_add(arena, &choice->uses, use);
        }
        if (everywhere)
            sc_list_add(arena, &choice->uses, gpus);
        if (gpus && simple->span && simple->span->gtile)
            gpus->gpu.tile = simple->span->gtile;
        sc_list_add(arena, &simple->rusage, choice);
    }
}

/* A count in rusage replaces -gpu. The idiom of a count there and a mode in -gpu is no mistake. */
static void warn_of_ignored_keys(ScEvaluation *eval, ScList simples, const ScUse *option)
{
    static const ScGpuKey of_rusage[] = {SC_GPU_GMODEL, SC_GPU_GMEM,   SC_GPU_GTILE,
                                         SC_GPU_GLINK,  SC_GPU_NVLINK, SC_GPU_MIG};
    const ScName *values = eval->request->gpus->values;
    const ScUse *first = first_gpu_use(simples);
    const char *place = first->name.location.source ? first->name.location.source->option : "-R";
    double num = ((const ScQuantity *)sc_list_first(option->amounts))->amount.value;
    gboolean differs = FALSE;
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage) {
            const ScUse *use = sc_choice_find(choice, SC_GPUS);
            const ScQuantity *count = use ? sc_list_first(use->amounts) : NULL;
            differs |= count && (count->amount.value != num ||
                                 (option->method == SC_PER_TASK && use->method != SC_PER_TASK));
        }
    }
    if (values[SC_GPU_NUM].text && differs) {
        ScDiag *diag =
            SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_GPU_IGNORED, values[SC_GPU_NUM].location,
                        sc_say_gpu_count_twice, .name = place);
        diag->reading = sc_say_assume_count_of_rusage;
        diag->fix = sc_gpu_string_with(eval->arena, eval->request->gpus, SC_GPU_NUM, NULL);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(of_rusage); i++) {
        if (values[of_rusage[i]].text)
            SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_GPU_IGNORED, values[of_rusage[i]].location,
                        sc_say_gpu_key_ignored, .name = place,
                        .text = sc_gpu_key_names[of_rusage[i]],
                        .kind = of_rusage[i] == SC_GPU_GTILE ? "span" : "rusage");
    }
}

/* Each ScUse of a resource by which jobs reserved GPUs before LSF had -gpu. */
static ScList older_uses(ScArena *arena, ScList simples)
{
    ScList uses = {0};
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage) {
            SC_EACH (const ScUse, use, choice->uses) {
                if (sc_is_older_gpu_resource(use->name.text))
                    sc_list_add(arena, &uses, use);
            }
        }
    }
    return uses;
}

/* The fix packs differ, so this setting never causes more than a warning. */
static void check_syntax_setting(ScEvaluation *eval, ScList simples)
{
    const ScSetting *setting = sc_settings_get(&eval->state->settings, "LSB_GPU_NEW_SYNTAX");
    if (!setting || eval->context->submitted)
        return;
    const ScGpuString *own = eval->request->gpus;
    char level = g_ascii_toupper(*setting->value);
    ScStatement refusal = {sc_say_gpu_syntax_setting, .name = "-gpu", .text = setting->value,
                           .location = setting->location};
    if (own && level == 'N')
        sc_result_diagnose(eval->result, SC_WARNING, SC_CODE_BAD_GPU,
                           sc_location_whole(own->source), &refusal);
    for (ScGpuKey key = SC_GPU_GMODEL; own && level == 'Y' && key < SC_GPU_KEYS; key++) {
        refusal.name = sc_gpu_key_names[key];
        if (own->values[key].text)
            sc_result_diagnose(eval->result, SC_WARNING, SC_CODE_BAD_GPU, own->values[key].location,
                               &refusal);
    }
    ScList older = level == 'Y' || level == 'E' ? older_uses(eval->arena, simples) : (ScList){0};
    SC_EACH (const ScUse, use, older) {
        refusal.name = use->name.text;
        if (sc_location_is_in_request(use->name.location))
            sc_result_diagnose(eval->result, SC_WARNING, SC_CODE_BAD_GPU, use->name.location,
                               &refusal)
                ->hint = SC_WORDS(eval, sc_say_hint_use_gpu_option);
    }
}

/* The name in a condition such as ngpus>0, or a tag such as gpu that the cluster's files do not
 * explain. NULL for any other condition. */
static const ScExpr *gpu_test(const ScEvaluation *eval, const ScExpr *clause)
{
    ScComparison comparison;
    const ScExpr *name = sc_expr_comparison(clause, &comparison) ? comparison.name : clause;
    if (name->kind != SC_EXPR_NAME || !sc_location_is_in_request(name->location))
        return NULL;
    gboolean is_tag = g_str_has_prefix(name->text, "gpu") &&
                      !g_hash_table_contains(eval->state->resources, name->text);
    return is_tag || g_str_has_prefix(name->text, "ngpus") ? name : NULL;
}

/* For a job without SC_GPUS. It may have a reason to choose such hosts, so this is only a note. */
static void note_unreserved_gpus(ScEvaluation *eval, ScList simples)
{
    ScList clauses = {0};
    SC_EACH (const ScSimple, simple, simples) {
        if (simple->select)
            sc_expr_clauses(eval->arena, simple->select, &clauses);
    }
    const ScExpr *test = NULL;
    SC_EACH (const ScExpr, clause, clauses)
        test = test ? test : gpu_test(eval, clause);
    if (test && !older_uses(eval->arena, simples).length && !eval->context->submitted &&
        !eval->context->foreign_rules)
        SC_DIAGNOSE(eval, SC_NOTE, SC_CODE_GPU_NOT_RESERVED, test->location,
                    sc_say_gpus_only_selected, .name = test->text)
            ->hint = SC_WORDS(eval, sc_say_hint_use_gpu_option);
}

const ScResreq *sc_merge_gpus(ScEvaluation *eval, const ScResreq *resreq)
{
    ScArena *arena = eval->arena;
    ScList simples = sc_resreq_simples(arena, resreq);
    const ScGpuString *own = eval->request->gpus;
    gboolean in_rusage = first_gpu_use(simples) != NULL;
    ScList levels = in_rusage ? (ScList){0} : levels_of(eval);
    check_syntax_setting(eval, simples);
    if (!in_rusage && !levels.length) {
        note_unreserved_gpus(eval, simples);
        return resreq;
    }

    if (!in_rusage && older_uses(arena, simples).length &&
        sc_reading(eval, SC_RULE_GPU_BESIDE_OLDER))
        return resreq;

    const ScUse *option = own ? sc_gpu_string_use(arena, own) : NULL;
    if (!in_rusage) {
        ScGpuString merged = merge_levels(eval, levels);
        eval->gpus = SC_COPY(arena, ScGpuString, &merged);
        option = sc_gpu_string_use(arena, &merged);
    } else if (own && !eval->context->merged) {
        warn_of_ignored_keys(eval, simples, option);
    }
    ScResreq *copy = sc_resreq_copy(arena, resreq);
    SC_EACH (const ScBranch, branch, copy->branches) {
        gboolean only_first = !in_rusage && branch->terms.length > 1 &&
                              !eval->context->foreign_rules &&
                              sc_reading(eval, SC_RULE_GPU_EACH_TERM);
        for (guint i = 0; i < (only_first ? 1 : branch->terms.length); i++)
            give_gpus(eval, ((ScTerm *)branch->terms.items[i])->simple, option, !in_rusage);
    }
    return copy;
}
