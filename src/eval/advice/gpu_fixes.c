/* Fixes that change how many GPUs a job asks for, or how they are counted. */
#include "eval/advice/families.h"

#include "eval/advice/gpu_rewrite.h"
#include "eval/settings.h"

/* A total is split over no more hosts than this. */
enum { MOST_HOSTS_TRIED = 64 };

static ScMethod method_of(ScEvaluation *eval, const ScUse *use)
{
    return sc_reservation_method(eval, SC_GPUS, use->method);
}

static gboolean offer_count(const ScVariants *variants, ScGpuEdit edit, const char *sentence,
                            gint64 total)
{
    ScEvaluation *eval = variants->eval;
    return sc_offer(variants, sc_gpu_changes(eval, eval->arena, edit),
                    SC_SAY(eval->arena, sentence, .count = edit.most, .amount = (double)total)) !=
           NULL;
}

/* Splits the count over the fewest hosts that can take it, and gives the span for that. */
static void split_over_hosts(const ScVariants *variants, const ScUse *use)
{
    ScEvaluation *eval = variants->eval;
    ScRange tasks = eval->result->size.tasks;
    gint64 total = sc_gpu_use_count(use);
    if (tasks.min != tasks.max || !sc_resreq_simple(eval->result->effective))
        return;
    for (gint64 hosts = 2; hosts <= MIN(tasks.min, MOST_HOSTS_TRIED); hosts++) {
        gint64 tile = sc_divide_up(tasks.min, hosts);
        if (total % hosts == 0 && sc_divide_up(tasks.min, tile) == hosts &&
            offer_count(variants, (ScGpuEdit){.most = total / hosts, .tile = tile},
                        sc_say_fix_gpu_split, total))
            return;
    }
}

static const ScSpan *span_of(const ScEvaluation *eval)
{
    const ScSimple *simple = sc_resreq_simple(eval->result->effective);
    return simple ? simple->span : NULL;
}

void sc_divide_gpu_total(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    const ScUse *use = sc_largest_gpu_use(eval);
    if (!use)
        return;
    gint64 total = sc_gpu_use_count(use);
    gboolean per_task = method_of(eval, use) == SC_PER_TASK;
    ScRange shares = per_task ? eval->result->size.tasks : eval->result->size.hosts;
    if (shares.min == shares.max && shares.min > 1 && total % shares.min == 0)
        offer_count(variants, (ScGpuEdit){.most = total / shares.min},
                    per_task ? sc_say_fix_gpu_total_tasks : sc_say_fix_gpu_total_hosts, total);
    else if (!per_task && !span_of(eval))
        split_over_hosts(variants, use);
}

void sc_count_gpus_per_host(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    const ScUse *use = sc_largest_gpu_use(eval);
    if (use && use->method == SC_PER_DEFAULT && method_of(eval, use) == SC_PER_TASK)
        offer_count(variants, (ScGpuEdit){.most = sc_gpu_use_count(use), .method = SC_PER_HOST},
                    sc_say_fix_gpu_per_host, 0);
}

void sc_spread_gpus(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    const ScUse *use = sc_largest_gpu_use(eval);
    if (use && span_of(eval) && eval->result->size.hosts.max == 1 &&
        method_of(eval, use) == SC_PER_HOST)
        split_over_hosts(variants, use);
}

static ScList with_count(ScEvaluation *eval, ScArena *arena, gint64 count)
{
    return sc_gpu_changes(eval, arena, (ScGpuEdit){.most = count});
}

static ScList with_count_per_host(ScEvaluation *eval, ScArena *arena, gint64 count)
{
    return sc_gpu_changes(eval, arena, (ScGpuEdit){.count = count, .method = SC_PER_HOST});
}

void sc_lower_gpus(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScUse *use = sc_largest_gpu_use(eval);
    if (!use)
        return;
    gboolean per_task = method_of(eval, use) == SC_PER_TASK;
    gint64 count =
        sc_variant_largest(variants, with_count, (ScRange){1, sc_gpu_use_count(use) - 1});
    if (count) {
        offer_count(variants, (ScGpuEdit){.most = count},
                    per_task ? sc_say_fix_gpus_each_task : sc_say_fix_gpus_each_host, 0);
    } else if (per_task && sc_resreq_simple(eval->result->effective)) {
        ScSize size = eval->result->size;
        count = sc_variant_largest(variants, with_count_per_host,
                                   (ScRange){1, (size.gpus.min - 1) / MAX(size.hosts.min, 1)});
        if (count)
            sc_offer(variants, with_count_per_host(eval, arena, count),
                     SC_SAY(arena, sc_say_fix_gpus_shared_by_tasks, .count = count));
    }
}
