#include "sched/gridengine_jobs/ended.h"

#include "sched/change.h"
#include "sched/gridengine_cluster/ask.h"

#include <math.h>
#include <signal.h>

enum {
    FAILED_AT_LIMIT = 37,   /* qacct's "failed" for h_rt, h_cpu or h_vmem */
    FAILED_AFTER_JOB = 100, /* the job got a signal */
    SIGNAL_BASE = 128,      /* exit_status is this plus the number of the signal */
    MINUTE = 60,
};

/* A limit at which Grid Engine sends a signal. */
typedef struct {
    const char *name, *kind;
    int signal;
    gboolean is_per_slot;
    double (*used)(const ScForeignFacts *facts); /* in seconds or bytes */
    double rounding;                             /* the part of it that qacct may cut off */
} Limit;

static double wall_time(const ScForeignFacts *facts)
{
    return facts->wall_seconds;
}

static double cpu_time(const ScForeignFacts *facts)
{
    return facts->cpu_seconds;
}

static double virtual_memory(const ScForeignFacts *facts)
{
    return facts->virtual_mb * SC_GRID_MB;
}

static const Limit limits[] = {
    {"h_rt", "run time", SIGKILL, FALSE, wall_time, 0},
    {"h_vmem", "virtual memory", SIGKILL, TRUE, virtual_memory, 0.001},
    {"h_cpu", "CPU time", SIGKILL, TRUE, cpu_time, 0.001},
    {"s_rt", "run time", SIGUSR1, FALSE, wall_time, 0},
    {"s_vmem", "virtual memory", SIGXCPU, TRUE, virtual_memory, 0.001},
};

typedef struct {
    ScArena *arena;
    const ScGrid *grid;
    const ScForeignFacts *facts;
    ScGridAsk ask;
    ScEnded *ended;
} Ending;

/* The value that a queue instance gives the limit; 0 if it has none, or if that is not known. */
static double queue_limit(const Ending *in, const ScGridInstance *instance, const char *name,
                          const char **location)
{
    ScList values = sc_grid_setting(in->arena, in->grid, instance, name);
    const ScGridValue *value = sc_list_first(values);
    double amount = 0;
    if (values.length != 1 || !sc_grid_number(value->text, &amount) || isinf(amount))
        return 0;
    if (location)
        *location = sc_file_line_text(in->arena, value->field->file, value->field->line);
    return amount;
}

/* The job's value of the limit, or 0. It notes in `ended` who set that value. */
static double find_limit(const Ending *in, const char *name)
{
    const ScForeignFacts *facts = in->facts;
    const ScGridHost *host = facts->first_host ? sc_grid_host(in->grid, facts->first_host) : NULL;
    in->ended->location = NULL;
    SC_EACH (const ScGridDemand, demand, in->ask.demands) {
        in->ended->setter = demand->is_default ? SC_SET_BY_DEFAULT : SC_SET_BY_JOB;
        if (g_str_equal(demand->complex->name, name))
            return demand->amount;
    }
    in->ended->setter = SC_SET_BY_MAXIMUM;
    SC_EACH (const ScGridQueue, queue, in->grid->queues) {
        ScGridInstance instance = {queue, host ? host : &(ScGridHost){.stands_for_many = TRUE},
                                   NULL};
        if (g_strcmp0(queue->name, facts->queue) == 0)
            return queue_limit(in, &instance, name, &in->ended->location);
    }
    return 0;
}

static void describe_kill(const Ending *in, const Limit *limit, double amount, double whole)
{
    static const char *const setters[] = {
        [SC_SET_BY_JOB] = "the job's own -l {name}={text}{other}",
        [SC_SET_BY_DEFAULT] = "the cluster's default, {name}={text}{other}",
        [SC_SET_BY_MAXIMUM] = "{name} {text}{other} of queue {queue}{at}"};
    ScEnded *ended = in->ended;
    ScGridType type = sc_grid_standard_complex(limit->name)->type;
    const char *text = sc_grid_number_text(in->arena, type, amount);
    const char *each = whole > amount ? " for each slot" : "";
    double unit = type == SC_GRID_TIME ? MINUTE : SC_GRID_MB;
    ended->summary =
        SC_SAY(in->arena, "this job was killed at its limit on {kind}, {name}={text}{other}",
               .kind = limit->kind, .name = limit->name, .text = text, .other = each);
    ended->whose = SC_SAY(in->arena, setters[ended->setter], .name = limit->name, .text = text,
                          .other = each, .queue = in->facts->queue, .location = ended->location);
    ended->advice = SC_SAY(in->arena, sc_say_advice_lower_bound);
    ended->level = ended->setter == SC_SET_BY_MAXIMUM ? "queue" : NULL;
    ended->rule = SC_RULE_GRID_KILLS;
    if (limit->used == cpu_time)
        return;
    ended->counted = type == SC_GRID_TIME ? SC_MINUTES : SC_MEGABYTES;
    ended->limit = whole / unit;
    ended->used = limit->used(in->facts) >= unit ? limit->used(in->facts) / unit : 0;
}

static void add_choice(const Ending *in, ScList *choices, const Limit *limit, double amount,
                       const char *queue)
{
    ScList *changes = SC_NEW(in->arena, ScList);
    SC_ADD(in->arena, changes, ScForeignChange, "-l", sc_printf(in->arena, "%s=", limit->name),
           sc_grid_number_text(in->arena, sc_grid_standard_complex(limit->name)->type, amount));
    if (queue)
        SC_ADD(in->arena, changes, ScForeignChange, "-q", "", queue);
    sc_list_add(in->arena, choices, changes);
}

/* Twice as much, or else less than that; in the job's own queues, or else in another. */
static ScList choices_for(const Ending *in, const Limit *limit, double reached)
{
    static const double factors[] = {2, 1.5, 1.25, 1.1};
    double unit = limit->used == virtual_memory ? SC_GRID_MB : MINUTE;
    ScList choices = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(factors); i++) {
        double amount = ceil(reached * factors[i] / unit) * unit;
        add_choice(in, &choices, limit, amount, NULL);
        for (guint q = 0; in->ask.queues.length && q < in->grid->queues.length; q++)
            add_choice(in, &choices, limit, amount,
                       ((const ScGridQueue *)in->grid->queues.items[q])->name);
    }
    return choices;
}

static void describe_other_end(const Ending *in, gint64 status)
{
    ScArena *arena = in->arena;
    ScEnded *ended = in->ended;
    const ScForeignFacts *facts = in->facts;
    *ended = (ScEnded){.failed = TRUE};
    if (facts->failure == FAILED_AT_LIMIT) {
        ended->summary = SC_SAY(
            arena, "this job was killed at h_rt, h_cpu or h_vmem, but {input} does not show which");
        ended->advice = SC_SAY(arena,
                               "the limit may be the queue's; add the output of \"qconf -sq "
                               "{queue}\" and \"qconf -sc\"",
                               .queue = facts->queue ? facts->queue : "QUEUE");
    } else if (facts->failure && facts->failure != FAILED_AFTER_JOB) {
        ended->summary = SC_SAY(
            arena, "Grid Engine could not run this job; qacct gives the cause as {text:quoted}",
            .text = facts->failure_text);
    } else {
        ended->summary = SC_SAY(arena,
                                status > SIGNAL_BASE ? sc_say_ended_by_signal
                                : status             ? sc_say_ended_with_code
                                                     : sc_say_ended_badly,
                                .count = status > SIGNAL_BASE ? status - SIGNAL_BASE : status);
        ended->advice = SC_SAY(
            arena, "qacct shows no limit that it reached; look at the end of its error output");
    }
}

ScList sc_grid_explain_end(ScResult *result, const ScCluster *cluster)
{
    ScArena *arena = result->arena;
    ScJob *job = SC_COPY(arena, ScJob, result->job);
    const ScForeignFacts *facts = job->foreign;
    gint64 status = job->ending.exit_code;
    if (!facts->accounted || (!facts->failure && !status))
        return (ScList){0};
    const ScGrid *grid = sc_grid_of(arena, cluster);
    const Ending in = {arena, grid, facts, sc_grid_ask(arena, grid, job->request->foreign->details),
                       SC_MAKE(arena, ScEnded, .failed = TRUE)};
    result->ended = in.ended;
    for (const Limit *limit = limits; limit < limits + G_N_ELEMENTS(limits); limit++) {
        double slots = limit->is_per_slot ? (double)MAX(facts->slots.min, 1) : 1;
        double amount = find_limit(&in, limit->name);
        double used = limit->used(facts);
        gboolean has_signal = status == SIGNAL_BASE + limit->signal ||
                              (limit->signal == SIGKILL && facts->failure == FAILED_AT_LIMIT);
        if (!has_signal || amount <= 0 || used < amount * slots * (1 - limit->rounding))
            continue;
        describe_kill(&in, limit, amount, amount * slots);
        job->ending.cause = limit->name;
        result->job = job;
        return choices_for(&in, limit, limit->is_per_slot ? MAX(amount, used / slots) : amount);
    }
    describe_other_end(&in, status);
    return (ScList){0};
}
