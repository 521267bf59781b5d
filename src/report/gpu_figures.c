#include "report/gpu_figures.h"

#include <string.h>

enum { INDENT = 2, MOST_ROWS = 20 };

static const char *product_text(ScPage *page, const ScGpuCount *count, ScSize size)
{
    ScArena *arena = page->arena;
    const ScNouns *nouns = &page->vocabulary->nouns;
    const char *total = sc_range_of(arena, size.gpus, "GPU");
    if (count->method == SC_PER_DEFAULT)
        return sc_printf(arena, "%s, depending on the choice in rusage", total);
    if (count->method == SC_PER_JOB)
        return sc_printf(arena, "%s for the job", total);
    gboolean per_task = count->method == SC_PER_TASK;
    return sc_printf(arena, "%s x %s = %s%s",
                     per_task ? sc_range_of(arena, size.tasks, nouns->task)
                              : sc_range_of(arena, size.hosts, nouns->host),
                     sc_range_of(arena, count->each, "GPU"), total,
                     per_task && count->method_of_cluster && size.tasks.max > 1
                         ? " (this cluster counts GPUs for each task)"
                         : "");
}

void sc_gpu_figures_plan(ScPage *page, const ScPlan *plan, gsize indent)
{
    gboolean compound = plan->terms.length > 1;
    guint rows = 0;
    for (guint i = 0; i < plan->terms.length; i++) {
        const ScTermPlan *term = sc_plan_term(plan, i);
        if (term->gpus.each.max == 0 || rows++ >= MOST_ROWS)
            continue;
        const char *text = product_text(page, &term->gpus, compound ? term->size : plan->size);
        sc_page_paragraph(page, indent, indent + INDENT,
                          compound ? sc_printf(page->arena, "%s for term %u", text, i + 1) : text);
    }
    if (rows > 1)
        sc_page_line(page, indent, "%s in all", sc_range_of(page->arena, plan->size.gpus, "GPU"));
}

static const char *amount_text(ScArena *arena, ScAmount amount)
{
    return amount.unit == SC_BARE ? sc_number_text(arena, amount.value)
                                  : sc_memory_text(arena, sc_amount_mb(amount, SC_MB));
}

static const char *kind_text(ScArena *arena, const ScGpuCount *count)
{
    const ScGpuNeed *need = count->need;
    ScList parts = {0};
    if (need->vendor == SC_AMD)
        sc_list_add(arena, &parts, "made by AMD");
    if (need->model)
        sc_list_add(arena, &parts, sc_printf(arena, "model %s", need->model));
    if (need->model_memory.value > 0)
        sc_list_add(arena, &parts,
                    sc_printf(arena, "size %s", amount_text(arena, need->model_memory)));
    if (need->mig)
        sc_list_add(arena, &parts, sc_printf(arena, "MIG slice %s", need->mig));
    if (count->memory > 0)
        sc_list_add(arena, &parts,
                    sc_printf(arena, "%s reserved", sc_memory_text(arena, count->memory)));
    sc_list_add(arena, &parts, need->exclusive ? "for this job alone" : "may be shared");
    return sc_list_join(arena, parts, ", ");
}

const char *sc_gpu_figures_kind(ScPage *page, const ScResult *result)
{
    const char *common = NULL;
    SC_EACH (const ScPlan, plan, result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms) {
            if (term->gpus.each.max == 0)
                continue;
            const char *text = term->gpus.need ? kind_text(page->arena, &term->gpus) : NULL;
            if (!text || (common && strcmp(common, text) != 0))
                return NULL;
            common = text;
        }
    }
    return common;
}
