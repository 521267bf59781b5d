/* Fixes that change the model or the memory of the GPUs that a job asks for. */
#include "eval/advice/families.h"

#include "base/text.h"
#include "eval/advice/gpu_queues.h"
#include "eval/advice/gpu_rewrite.h"
#include "eval/settings.h"

#include <math.h>
#include <string.h>

enum { MB_IN_GB = 1024, LONGEST_WORD = 64, MOST_GROUPS_TRIED = 16 };

/* A GPU reports up to a tenth less memory than it is sold with: one of 16 GB may show 14.6 GB. */
static const double least_part_of_nominal = 0.9;

/* The most whole GB below `asked` MB that one of the queue's GPUs surely has, in MB; or 0. */
static double memory_below(const ScVariants *variants, double asked, double at_least)
{
    double best = 0;
    ScList groups = sc_gpus_on(variants->eval, variants->eval->queue_hosts);
    SC_EACH (const ScGpuGroup, group, groups) {
        double usable = floor(group->memory.min / MB_IN_GB) * MB_IN_GB;
        if (usable < asked && group->memory.max >= at_least)
            best = MAX(best, usable);
    }
    return best;
}

static const ScStatement *memory_remark(ScArena *arena, double mb, double asked)
{
    return SC_SAY(arena, sc_say_remark_gpu_memory, .amount = mb,
                  .text = sc_memory_text(arena, asked));
}

/* Offers the largest size of GPU that lets the job run, if that is `least_part` of its gmem or
 * more. */
static void lower_memory(const ScVariants *variants, double least_part, const char *sentence)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScUse *use = sc_largest_gpu_use(eval);
    if (!use || use->gpu.memory.value <= 0)
        return;
    double asked = sc_resource_amount(eval, "mem", use->gpu.memory, SC_IN_RESREQ);
    double mb = asked;
    while ((mb = memory_below(variants, mb, asked * least_part)) > 0) {
        ScList changes =
            sc_gpu_changes(eval, arena, (ScGpuEdit){.memory = sc_memory_argument(arena, mb)});
        if (sc_verdict_blocks(sc_variant_verdict(variants, changes)))
            continue;
        ScSuggestion *suggestion =
            sc_offer(variants, changes, SC_SAY(arena, sentence, .amount = mb));
        if (suggestion)
            sc_list_add(arena, &suggestion->remarks, memory_remark(arena, mb, asked));
        return;
    }
}

void sc_use_real_gpu_memory(const ScVariants *variants)
{
    lower_memory(variants, least_part_of_nominal, sc_say_fix_gpu_real_memory);
}

void sc_lower_gpu_memory(const ScVariants *variants)
{
    lower_memory(variants, 0, sc_say_fix_gpu_memory);
}

void sc_write_gpu_memory_unit(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScUse *use = sc_largest_gpu_use(eval);
    if (!use || use->gpu.memory.value < MB_IN_GB || use->gpu.memory.unit != SC_BARE)
        return;
    ScUnit unit = sc_bare_unit(eval, SC_IN_RESREQ);
    ScGpuEdit edit = {.memory =
                          sc_printf(arena, "%sMB", sc_number_text(arena, use->gpu.memory.value))};
    if (unit > SC_MB)
        sc_offer(variants, sc_gpu_changes(eval, arena, edit),
                 SC_SAY(arena, sc_say_fix_unit, .text = sc_unit_name(SC_MB),
                        .other = sc_unit_name(unit)));
}

/* The fewest changes of letters that make `word` a part of `text`. Letter case does not matter. */
static guint changes_to_find(const char *word, const char *text)
{
    guint length = (guint)MIN(strlen(word), LONGEST_WORD);
    guint changes[LONGEST_WORD + 1];
    for (guint i = 0; i <= length; i++)
        changes[i] = i;
    guint fewest = length;
    for (; *text; text++) {
        guint before = 0;
        for (guint i = 1; i <= length; i++) {
            guint replaced = before + (g_ascii_tolower(word[i - 1]) != g_ascii_tolower(*text));
            before = changes[i];
            changes[i] = MIN(replaced, MIN(changes[i], changes[i - 1]) + 1);
        }
        fewest = MIN(fewest, changes[length]);
    }
    return fewest;
}

/* The words of a name are compared one by one, so that A100_80GB is near NVIDIAA100_SXM4_80GB. */
static guint distance(ScArena *arena, const char *name, const char *model)
{
    guint sum = 0;
    ScList words = sc_text_split(arena, name, "_");
    SC_EACH (const char, word, words)
        sum += changes_to_find(word, model);
    return sum;
}

/* The model on `hosts` that is nearest to `name`, and differs in at most `most` letters; or NULL.
 */
static const char *nearest_model(const ScEvaluation *eval, const ScHostSet *hosts, const char *name,
                                 guint most)
{
    const char *nearest = NULL;
    guint bound = most + 1;
    ScList groups = sc_gpus_on(eval, hosts);
    SC_EACH (const ScGpuGroup, group, groups) {
        guint changes = group->model && !group->model_truncated
                            ? distance(eval->arena, name, group->model)
                            : bound;
        nearest = changes < bound ? group->model : nearest;
        bound = MIN(bound, changes);
    }
    return nearest;
}

/* `model` is "" for any model. Returns whether the job can run with it. */
static gboolean offer_model(const ScVariants *variants, const char *model, gboolean is_other_kind)
{
    ScArena *arena = variants->eval->arena;
    ScList changes = sc_gpu_changes(variants->eval, arena, (ScGpuEdit){.model = model});
    ScSuggestion *suggestion = sc_offer(
        variants, changes,
        SC_SAY(arena, *model ? sc_say_fix_gpu_model : sc_say_fix_any_gpu_model, .name = model));
    if (suggestion && is_other_kind)
        sc_list_add(arena, &suggestion->remarks, SC_SAY(arena, sc_say_remark_gpu_model));
    return suggestion || !sc_verdict_blocks(sc_variant_verdict(variants, changes));
}

void sc_correct_gpu_model(const ScVariants *variants)
{
    const ScEvaluation *eval = variants->eval;
    const ScUse *use = sc_largest_gpu_use(eval);
    const char *name = use ? use->gpu.model : NULL;
    if (!name)
        return;
    /* A name that some GPU of the cluster has is no slip. */
    ScList groups = sc_gpus_on(eval, NULL);
    SC_EACH (const ScGpuGroup, group, groups) {
        if (group->model && changes_to_find(name, group->model) == 0)
            return;
    }
    const char *model = nearest_model(eval, NULL, name, (guint)strlen(name) / 5);
    if (model)
        offer_model(variants, model, distance(eval->arena, name, model) > 0);
}

void sc_change_gpu_model(const ScVariants *variants)
{
    const ScEvaluation *eval = variants->eval;
    const ScUse *use = sc_largest_gpu_use(eval);
    if (!use || !use->gpu.model)
        return;
    const char *model = nearest_model(eval, variants->eval->queue_hosts, use->gpu.model,
                                      (guint)strlen(use->gpu.model) / 2);
    if (!model || !offer_model(variants, model, TRUE))
        offer_model(variants, "", TRUE);
}

/* Asks for no more than the GPUs of `group`. FALSE if the job cannot run even so. */
static gboolean offer_group(const ScVariants *variants, const ScUse *use, const ScGpuGroup *group)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    double asked = sc_resource_amount(eval, "mem", use->gpu.memory, SC_IN_RESREQ);
    double mb = floor(group->memory.min / MB_IN_GB) * MB_IN_GB;
    ScGpuEdit edit = {.most = group->count};
    ScList remarks = {0};
    if (mb > 0 && asked > group->memory.min) {
        edit.memory = sc_memory_argument(arena, mb);
        sc_list_add(arena, &remarks, memory_remark(arena, mb, asked));
    }
    if (use->gpu.model && group->model && changes_to_find(use->gpu.model, group->model)) {
        edit.model = group->model_truncated ? "" : group->model;
        sc_list_add(arena, &remarks, SC_SAY(arena, sc_say_remark_gpu_model));
    }
    ScSuggestion *suggestion = remarks.length
                                   ? sc_offer(variants, sc_gpu_changes(eval, arena, edit),
                                              SC_SAY(arena, sc_say_fix_gpus_of_host))
                                   : NULL;
    if (suggestion)
        sc_list_extend(arena, &suggestion->remarks, remarks);
    return suggestion != NULL;
}

void sc_take_gpus_of_a_host(const ScVariants *variants)
{
    const ScEvaluation *eval = variants->eval;
    const ScUse *use = sc_largest_gpu_use(eval);
    if (!use || variants->search->found.length)
        return;
    ScList groups = sc_gpus_on(eval, variants->eval->queue_hosts);
    for (guint i = 0; i < MIN(groups.length, MOST_GROUPS_TRIED); i++) {
        if (offer_group(variants, use, groups.items[i]))
            return;
    }
}
