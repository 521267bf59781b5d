#include "eval/hosts/gpu_match.h"

#include "eval/settings.h"

#include <math.h>
#include <string.h>

static ScTruth truth_of(gboolean holds)
{
    return holds ? SC_YES : SC_NO;
}

static const struct {
    const char *name;
    ScGpuVendor vendor;
} brands[] = {{"Tesla", SC_NVIDIA},
              {"NVIDIA", SC_NVIDIA},
              {"GeForce", SC_NVIDIA},
              {"Quadro", SC_NVIDIA},
              {"AMD", SC_AMD}};

/* Most listings do not show the vendor, but the model may start with a brand. 0 if unknown. */
static ScGpuVendor vendor_of(const ScGpuGroup *group)
{
    for (gsize i = 0; !group->vendor && group->model && i < G_N_ELEMENTS(brands); i++) {
        if (g_str_has_prefix(group->model, brands[i].name))
            return brands[i].vendor;
    }
    return group->vendor;
}

/* LSF takes NVIDIA's GPUs unless the job asks for others. */
static ScTruth has_vendor(ScEvaluation *eval, const ScGpuGroup *group, const ScGpuNeed *need)
{
    ScGpuVendor wanted = need->vendor ? need->vendor : SC_NVIDIA;
    ScGpuVendor vendor = vendor_of(group);
    if (vendor == wanted || eval->context->foreign_rules)
        return SC_YES;
    if (!vendor)
        return wanted == SC_NVIDIA ? SC_YES : SC_MAYBE;
    return truth_of(sc_reading(eval, SC_RULE_GPU_VENDOR) != 0);
}

/* The forms that IBM describes: the whole name (TeslaK80), its brand (Tesla) or its type (K80). */
static gboolean is_documented_name(const char *name, const char *model)
{
    for (gsize i = 0; i < G_N_ELEMENTS(brands); i++) {
        const char *brand = brands[i].name;
        if (g_str_has_prefix(model, brand) &&
            (g_str_equal(name, brand) || g_str_equal(name, model + strlen(brand))))
            return TRUE;
    }
    return g_str_equal(name, model);
}

static ScTruth has_name(ScEvaluation *eval, const ScGpuGroup *group, const char *name)
{
    if (!group->model)
        return SC_MAYBE;
    if (is_documented_name(name, group->model))
        return SC_YES;
    /* LSF writes these characters of a model's name as "_". */
    g_autofree char *whole = g_strdelimit(g_ascii_strdown(group->model, -1), "/-", '_');
    g_autofree char *part = g_strdelimit(g_ascii_strdown(name, -1), "/-", '_');
    if (!strstr(whole, part))
        return group->model_truncated ? SC_MAYBE : SC_NO;
    return truth_of(eval->context->foreign_rules || !sc_reading(eval, SC_RULE_GPU_MODEL_PART));
}

/* A GPU shows a little less memory than it is sold with, such as 31.7G for 32 GB. */
static ScTruth has_size(ScEvaluation *eval, const ScGpuGroup *group, ScAmount size)
{
    const double tolerance = 0.1;
    if (isinf(group->memory.max))
        return SC_MAYBE;
    double mb = sc_amount_mb(size, SC_MB);
    return truth_of(fabs(mb - group->memory.max) <= tolerance * mb ||
                    !sc_reading(eval, SC_RULE_GPU_MODEL_SIZE));
}

static ScTruth has_model(ScEvaluation *eval, const ScGpuGroup *group, const ScGpuNeed *need)
{
    ScTruth named = need->model ? has_name(eval, group, need->model) : SC_YES;
    if (named == SC_NO || need->model_memory.value <= 0)
        return named;
    ScTruth sized = has_size(eval, group, need->model_memory);
    return MIN(named, sized);
}

double sc_gpu_memory_needed(ScEvaluation *eval, const ScGpuNeed *need)
{
    return need->memory.value > 0 ? sc_resource_amount(eval, "mem", need->memory, SC_IN_RESREQ) : 0;
}

static ScTruth has_memory(ScEvaluation *eval, const ScGpuGroup *group, const ScGpuNeed *need)
{
    double mb = sc_gpu_memory_needed(eval, need);
    if (mb > group->memory.max)
        return SC_NO;
    return mb <= group->memory.min ? SC_YES : SC_MAYBE;
}

ScTruth sc_gpu_passes(ScEvaluation *eval, const ScGpuGroup *group, const ScGpuNeed *need,
                      ScGpuTest test)
{
    static ScTruth (*const tests[])(ScEvaluation *, const ScGpuGroup *, const ScGpuNeed *) = {
        [SC_GPU_VENDOR] = has_vendor, [SC_GPU_MODEL] = has_model, [SC_GPU_MEMORY] = has_memory};
    return tests[test] ? tests[test](eval, group, need) : SC_YES;
}

static ScTruth suits_one(ScEvaluation *eval, const ScGpuGroup *group, ScList needs, ScGpuTest last)
{
    ScTruth best = SC_NO;
    if (!sc_spend(eval, needs.length, last >= SC_GPU_MODEL ? 600 : 30))
        return best;
    SC_EACH (const ScGpuNeed, need, needs) {
        ScTruth suits = SC_YES;
        for (ScGpuTest test = SC_ANY_GPU; test <= last && suits != SC_NO; test++) {
            ScTruth passes = sc_gpu_passes(eval, group, need, test);
            suits = MIN(suits, passes);
        }
        best = MAX(best, suits);
    }
    return best;
}

ScRange sc_gpus_matching(ScEvaluation *eval, const ScHostGpus *gpus, ScList needs, ScGpuTest last)
{
    if (!gpus)
        return (ScRange){0, SC_OPEN};
    ScRange matching = {0, gpus->count.max};
    SC_EACH (const ScGpuGroup, group, gpus->groups) {
        ScTruth suits = suits_one(eval, group, needs, last);
        matching.min += suits == SC_YES ? group->count : 0;
        matching.max -= suits == SC_NO && matching.max != SC_OPEN ? group->count : 0;
    }
    return matching;
}

gint64 sc_gpus_unused(ScEvaluation *eval, const ScHostGpus *gpus, ScList needs)
{
    gint64 unused = gpus->count.max;
    SC_EACH (const ScGpuGroup, group, gpus->groups) {
        if (unused != SC_OPEN)
            unused -= suits_one(eval, group, needs, SC_GPU_MEMORY) == SC_NO ? group->count
                                                                            : MAX(group->in_use, 0);
    }
    return unused;
}
