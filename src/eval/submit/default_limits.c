#include "eval/submit/default_limits.h"

#include "eval/size/memory.h"

/* What one queue or application says of a limit. An amount is 0 if it is not set. */
typedef struct {
    ScDefaultLimit usual, most;
} Level;

/* An application's limit replaces the queue's default, but cannot pass the queue's maximum. */
static ScDefaultLimit choose(Level queue, Level application)
{
    const ScDefaultLimit order[] = {application.usual, application.most, queue.usual};
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
        if (order[i].amount > 0)
            return queue.most.amount > 0 && queue.most.amount <= order[i].amount ? queue.most
                                                                                 : order[i];
    }
    return queue.most.amount > 0 ? queue.most : (ScDefaultLimit){0};
}

static Level run_level(const ScQueueConfig *config)
{
    Level level = {0};
    if (config && config->default_run_location)
        level.usual = (ScDefaultLimit){(double)config->default_run_minutes, config,
                                       config->default_run_location, FALSE};
    if (config && config->run_location)
        level.most =
            (ScDefaultLimit){(double)config->run_minutes, config, config->run_location, TRUE};
    return level;
}

static Level memory_level(ScEvaluation *eval, const ScQueueConfig *config)
{
    Level level = {0};
    if (config && config->default_memory_location)
        level.usual = (ScDefaultLimit){sc_memory_limit_mb(eval, config->default_memory_limit),
                                       config, config->default_memory_location, FALSE};
    if (config && config->memory_location)
        level.most = (ScDefaultLimit){sc_memory_limit_mb(eval, config->memory_limit), config,
                                      config->memory_location, TRUE};
    return level;
}

ScDefaultLimit sc_default_run_limit(const ScQueueConfig *queue, const ScQueueConfig *application)
{
    return choose(run_level(queue), run_level(application));
}

ScDefaultLimit sc_default_memory_limit(ScEvaluation *eval, const ScQueueConfig *queue,
                                       const ScQueueConfig *application)
{
    return choose(memory_level(eval, queue), memory_level(eval, application));
}

gint64 sc_run_minutes(const ScEvaluation *eval)
{
    return sc_request_find(eval->request, "-W")
               ? eval->request->run_minutes
               : (gint64)sc_default_run_limit(eval->queue, eval->application).amount;
}
