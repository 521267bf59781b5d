/* Fixes that move the job to another queue. */
#include "eval/advice/families.h"

/* The first queue in which the job starts at once, or else the first in which it starts at all. */
void sc_change_queue(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    const char *best = NULL;
    SC_EACH (const ScQueueConfig, queue, eval->state->queues) {
        if (queue == eval->queue || queue->name_truncated ||
            g_str_equal(queue->name, "lost_and_found"))
            continue;
        ScVerdict verdict =
            sc_variant_verdict(variants, sc_one_change(eval->arena, "-q", queue->name));
        best = verdict == SC_FITS || (!best && !sc_verdict_blocks(verdict)) ? queue->name : best;
        if (verdict == SC_FITS)
            break;
    }
    if (best)
        sc_offer(variants, sc_one_change(eval->arena, "-q", best),
                 SC_SAY(eval->arena, sc_say_fix_queue, .queue = best));
}
