/* Fixes that move the job to another queue. */
#include "eval/advice/families.h"

#include "eval/advice/gpu_queues.h"
#include "eval/advice/gpu_rewrite.h"

gboolean sc_move_to_queue(const ScVariants *variants, const ScQueueConfig *queue, ScVariants *moved)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    if (queue == eval->queue || queue->name_truncated ||
        g_str_equal(queue->name, "lost_and_found") || !sc_queue_suits_gpus(eval, queue))
        return FALSE;
    *moved = (ScVariants){
        .eval = eval,
        .queue = queue,
        .changes = sc_one_change(arena, "-q", queue->name),
        .steps = sc_list_of(arena, SC_SAY(arena, sc_say_fix_queue, .queue = queue->name))};
    sc_list_extend(arena, &moved->changes, sc_keep_queue_gpus(eval, arena));
    sc_list_extend(arena, &moved->changes, variants->changes);
    sc_list_extend(arena, &moved->steps, variants->steps);
    return TRUE;
}

/* The first queue in which the job starts at once, or else the first in which it starts at all. */
void sc_change_queue(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScList later = {0};
    if (variants->queue)
        return;
    SC_EACH (const ScQueueConfig, queue, eval->state->queues) {
        ScVariants moved;
        if (!sc_move_to_queue(variants, queue, &moved))
            continue;
        ScVerdict verdict = sc_variant_verdict(&moved, (ScList){0});
        if (verdict == SC_FITS && sc_variant_offer(&moved, (ScList){0}, NULL))
            return;
        if (verdict != SC_FITS && !sc_verdict_blocks(verdict))
            sc_list_add(eval->arena, &later, SC_COPY(eval->arena, ScVariants, &moved));
    }
    SC_EACH (const ScVariants, moved, later) {
        if (sc_variant_offer(moved, (ScList){0}, NULL))
            return;
    }
}
