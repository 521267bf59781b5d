#include "site/queues/probe.h"

#include "base/bisect.h"

#include "eval/choose_queue.h"
#include "eval/largest.h"

/* After this many guesses from the figures of a reason, the search only halves its range. */
enum { MOST_GUESSES = 6 };
/* A search evaluates so many jobs in full, after the least. Their reasons give better guesses, and
 * the two jobs that are reported are mostly among them. */
enum { MOST_IN_FULL = 4 };

static gint64 tasks_of(const ScProbe *probe)
{
    return probe->span == SC_SPAN_HOSTS ? MAX(probe->tasks, probe->span_count) : probe->tasks;
}

/* The empty text if the job needs no -R. */
static const char *resreq_of(ScArena *arena, const ScProbe *probe)
{
    const char *memory = probe->memory_mb
                             ? sc_printf(arena, "rusage[mem=" SC_COUNT "MB/%s] ", probe->memory_mb,
                                         probe->memory_for_task ? "task" : "host")
                             : "";
    const char *span = "";
    if (probe->span == SC_SPAN_SOME_TOGETHER && probe->span_count < probe->tasks)
        return sc_printf(arena, SC_COUNT "*{%sspan[hosts=1]} + " SC_COUNT "*{%sspan[hosts=-1]}",
                         probe->span_count, memory, probe->tasks - probe->span_count, memory);
    if (probe->span == SC_SPAN_HOSTS)
        span = sc_printf(arena, "span[ptile=" SC_COUNT "]",
                         sc_divide_up(tasks_of(probe), probe->span_count));
    else if (probe->span != SC_SPAN_OF_QUEUE)
        span = probe->span == SC_SPAN_ANY ? "span[hosts=-1]" : "span[hosts=1]";
    return g_strchomp(sc_printf(arena, "%s%s", memory, span));
}

static ScList changes_of(ScArena *arena, const ScProbe *probe)
{
    const struct {
        const char *option;
        gint64 number;
        const char *before, *after;
    } numbers[] = {
        {"-n", tasks_of(probe), "", ""},
        {"-gpu", probe->gpus, "num=", probe->gpus_for_task ? "/task" : "/host"},
        {"-W", probe->run_minutes, "", ""},
        {"-M", probe->memory_limit_mb, "", "MB"},
    };
    ScList changes = {0};
    SC_ADD(arena, &changes, ScChange, .name = "-q", .value = probe->queue);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (numbers[i].number)
            SC_ADD(arena, &changes, ScChange, .name = numbers[i].option,
                   .value = sc_printf(arena, "%s" SC_COUNT "%s", numbers[i].before,
                                      numbers[i].number, numbers[i].after));
    }
    const char *resreq = resreq_of(arena, probe);
    if (*resreq)
        SC_ADD(arena, &changes, ScChange, .name = "-R", .value = resreq);
    if (probe->interactive)
        SC_ADD(arena, &changes, ScChange, .name = "-I", .value = "-I");
    return changes;
}

static const char *key_of(ScArena *arena, const ScProbe *probe, ScList changes)
{
    GString *key = g_string_new(probe->input->is_sketch ? "sketch" : "");
    SC_EACH (const ScChange, change, changes)
        g_string_append_printf(key, " %s %s", change->name, change->value);
    return sc_string_finish(arena, key);
}

/* With a `scratch`, only the verdict is wanted, and a new evaluation lives as long as that. */
static ScEvaluation *evaluate(const ScProbe *probe, ScArena *scratch)
{
    ScArena *owner = scratch ? scratch : probe->results->arena;
    ScProbe job = *probe;
    if (job.same_memory)
        job.memory_mb = job.memory_limit_mb = MAX(MAX(job.memory_mb, job.memory_limit_mb), 1);
    ScList changes = changes_of(owner, &job);
    const char *key = key_of(owner, probe, changes);
    ScEvaluation *eval = g_hash_table_lookup(probe->results->by_options, key);
    ScRequest *request = eval ? NULL : sc_request_vary(probe->input->request, changes);
    if (!request)
        return eval;
    ScInput input = *probe->input;
    input.request = sc_arena_own(owner, request, (GDestroyNotify)sc_request_free);
    input.verdict_only = scratch != NULL;
    input.may_wait = TRUE;
    eval = sc_arena_own(owner, sc_choose_queue(&input), (GDestroyNotify)sc_evaluation_free);
    if (!scratch)
        g_hash_table_insert(probe->results->by_options, (void *)key, eval);
    return eval;
}

ScEvaluation *sc_probe_evaluate(const ScProbe *probe)
{
    return evaluate(probe, NULL);
}

gboolean sc_probe_runs(const ScEvaluation *eval)
{
    return eval && !sc_verdict_blocks(eval->result->verdict);
}

/* Whether the job can run. If not, `*share` is the part of what it needs that it may have. */
static gboolean try_probe(const ScProbe *probe, gboolean in_full, double *share)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    const ScEvaluation *eval = evaluate(probe, in_full ? NULL : scratch);
    *share = eval ? sc_share_allowed(eval->result) : 1;
    return sc_probe_runs(eval);
}

static gint64 raise_in_list(ScProbe *probe, gint64 *number, ScProbeValues values)
{
    gint64 largest = 0;
    gint64 above = SC_OPEN;
    SC_EACH (const gint64, value, values.only) {
        *number = *value;
        if (*value >= values.least && *value > largest &&
            !sc_work_is_spent(probe->input->context->work) && try_probe(probe, FALSE, &(double){0}))
            largest = *value;
    }
    SC_EACH (const gint64, value, values.only)
        above = *value > largest ? MIN(above, *value) : above;
    *number = largest;
    if (!largest)
        return values.least;
    return above == SC_OPEN ? largest + 1 : above;
}

/* The reason why a job is too large mostly tells how large it may be. So the usual search takes
 * four evaluations: the least value, the greatest, the guess, and the value above the guess. */
gint64 sc_probe_raise(ScProbe *probe, gint64 *number, ScProbeValues values)
{
    if (values.only.length)
        return raise_in_list(probe, number, values);
    const double rounding = 1e-6;
    gint64 step = MAX(values.step, 1);
    gint64 last = MAX(values.most - values.least, 0) / step;
    ScRange steps = {0, last};
    double share = 1;
    *number = values.least;
    if (!try_probe(probe, TRUE, &share))
        return values.least;
    for (gint64 next = last, guesses = 0; steps.min < steps.max; guesses++) {
        *number = values.least + next * step;
        gboolean runs = try_probe(probe, guesses < MOST_IN_FULL, &share);
        steps = runs ? (ScRange){next, steps.max} : (ScRange){steps.min, next - 1};
        gint64 guess = ((gint64)((double)*number * share + rounding) - values.least) / step;
        if (guesses < MOST_GUESSES && (runs || share < 1))
            next = MIN(MAX(guess, steps.min + 1), steps.max);
        else
            next = MIN(sc_middle(steps), 2 * steps.min + 1);
    }
    *number = values.least + steps.min * step;
    return steps.min == last ? SC_OPEN : *number + step;
}
