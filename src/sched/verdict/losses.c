#include "sched/verdict/losses.h"

#include "base/text.h"
#include "sched/verdict/scheduler_rules.h"

#include <math.h>

/* What it weighs to lose all of a thing. The order is that of docs/other-schedulers.md. */
static const struct {
    double time, memory, gpus, one_node, units, tasks, layout;
} weights = {10, 6, 6, 3, 2.5, 2, 0.5};

static const ScEquivalent *equivalent_for(const ScForeign *job, const char *bsub_option)
{
    SC_EACH (const ScEquivalent, equivalent, job->equivalents) {
        if (g_str_equal(equivalent->option, bsub_option))
            return equivalent;
    }
    return NULL;
}

static const ScQueueConfig *queue_of(const ScForeign *job, ScList queues)
{
    const ScEquivalent *named = equivalent_for(job, "-q");
    if (named && named->names.length)
        return sc_queue_config_find(queues, sc_list_first(named->names));
    SC_EACH (const ScQueueConfig, queue, queues) {
        if (queue->is_default)
            return queue;
    }
    return NULL;
}

static gint64 default_minutes(const ScForeign *job, const ScCluster *cluster,
                              const ScContext *context, const ScQueueConfig *queue)
{
    const ScForeignRules *rules = sc_foreign_rules(job->scheduler);
    if (!rules->default_minutes)
        return queue->default_run_location ? queue->default_run_minutes : queue->run_minutes;
    g_autoptr(ScArena) arena = sc_arena_new();
    return rules->default_minutes(
        &(ScForeignCase){arena, job, cluster, *context, .queue = queue->name});
}

ScWants sc_foreign_wants(const ScForeign *job, const ScCluster *cluster, const ScContext *context)
{
    const ScEquivalent *time = equivalent_for(job, "-W");
    const ScQueueConfig *queue = queue_of(job, sc_cluster_state_at(cluster, 0)->queues);
    gint64 minutes = 0;
    gboolean has_time = time && sc_minutes_parse(time->value, &minutes);
    if (!has_time && queue)
        minutes = default_minutes(job, cluster, context, queue);
    return (ScWants){minutes ? (double)minutes : INFINITY, has_time, queue,
                     *(const ScComponent *)sc_list_first(job->components), job->exclusive};
}

static void lose(ScArena *arena, ScForeignLoss *loss, double weight, const ScStatement *remark)
{
    loss->weight += weight;
    sc_list_add(arena, &loss->remarks, remark);
}

static void compare_time(ScArena *arena, ScForeignLoss *loss, const ScWants *before,
                         const ScWants *after)
{
    /* A job without any limit is taken to need a day. */
    const double usual_minutes = 24 * 60;
    if (after->minutes >= before->minutes)
        return;
    double part =
        MIN(after->minutes / (isinf(before->minutes) ? usual_minutes : before->minutes), 1);
    loss->worst_part = MIN(loss->worst_part, part);
    lose(arena, loss, weights.time * (1 - part),
         SC_SAY(arena, before->has_time ? sc_say_remark_time : sc_say_remark_time_limit,
                .figures = {SC_MINUTES, .need = before->minutes, .have = after->minutes}));
}

static void compare_memory(ScArena *arena, ScForeignLoss *loss, double before, double after,
                           const char *for_each)
{
    if (after >= before)
        return;
    loss->worst_part = MIN(loss->worst_part, after / before);
    lose(arena, loss, weights.memory * (1 - after / before),
         SC_SAY(arena, "{amount:memory} of memory for each {kind} instead of {part}",
                .amount = after, .kind = for_each,
                .part = SC_SAY(arena, "{amount:memory}", .amount = before)));
}

static void compare_count(ScArena *arena, ScForeignLoss *loss, double weight, gint64 before,
                          gint64 after, const char *noun, const char *for_each)
{
    if (after < before)
        lose(arena, loss, weight * (1 - (double)after / (double)before),
             SC_SAY(arena,
                    for_each ? "{count:kind} for each {other} instead of {amount}"
                             : "{count:kind} instead of {amount}",
                    .count = after, .kind = noun, .other = for_each, .amount = (double)before));
}

ScForeignLoss sc_foreign_loss(ScArena *arena, const ScWants *before, const ScWants *after,
                              ScNouns nouns)
{
    ScForeignLoss loss = {.worst_part = 1};
    const ScComponent *old = &before->tasks;
    const ScComponent *new = &after->tasks;
    compare_time(arena, &loss, before, after);
    compare_memory(arena, &loss, old->node_mb, new->node_mb, nouns.host);
    /* This memory is asked for each slot, so a task also loses some if it has fewer slots. */
    double old_mb = old->task_mb / (double)old->units;
    double new_mb = new->task_mb / (double)new->units;
    if (new_mb < old_mb)
        compare_memory(arena, &loss, old_mb, new_mb, nouns.slot);
    else
        compare_memory(arena, &loss, old->task_mb, new->task_mb, nouns.task);
    compare_memory(arena, &loss, old->gpu_mb, new->gpu_mb, "GPU");
    compare_count(arena, &loss, weights.gpus, old->gpus.count, new->gpus.count, "GPU",
                  old->gpus.method == SC_PER_JOB    ? NULL
                  : old->gpus.method == SC_PER_TASK ? nouns.task
                                                    : nouns.host);
    if (old->nodes.max == 1 && new->nodes.max > 1)
        lose(arena, &loss, weights.one_node,
             SC_SAY(arena, "not on one <host>, so only for programs that use MPI"));
    compare_count(arena, &loss, weights.units, old->units, new->units, nouns.slot, nouns.task);
    compare_count(arena, &loss, weights.tasks, old->tasks.min, new->tasks.min, nouns.task, NULL);
    if (old->nodes.min <= old->nodes.max && new->nodes.min == new->nodes.max)
        compare_count(arena, &loss, weights.layout, old->nodes.min, new->nodes.max, nouns.host,
                      NULL);
    if (!old->fills_nodes && old->per_node != SC_OPEN)
        compare_count(arena, &loss, weights.layout, old->per_node, new->per_node, nouns.task,
                      nouns.host);
    if (before->exclusive && !after->exclusive)
        lose(arena, &loss, weights.tasks, SC_SAY(arena, sc_say_remark_shared_hosts));
    return loss;
}
