#include "site/queues/maxima.h"

#include "base/text.h"
#include "eval/certainty/certainty.h"
#include "eval/settings.h"
#include "eval/submit/default_limits.h"
#include "result/certain.h"
#include "result/wording.h"
#include "site/queues/probe.h"

#include <math.h>

/* If a job can run with this much, no bound is known. */
enum { HUGE_AMOUNT = 1 << 30, HUGE_GPUS = 1 << 16 };
/* Jobs with more GPUs than this for each task or host are not tried for the total. */
enum { MOST_GPUS_EACH = 32 };

typedef struct {
    ScArena *arena;
    ScQueueMaxima *found;
    GHashTable *doubted; /* the evaluations whose doubts have been found */
    ScProbe smallest;    /* a job that can run; its tasks are set */
    ScEvaluation *eval;  /* of that job */
    ScProbeValues tasks; /* the numbers of tasks that the queue takes */
} Survey;

/* The outcome of one search. */
typedef struct {
    ScProbe largest, larger;
    gboolean none_runs, all_run;
} Bound;

static ScList copy_words(ScArena *arena, const ScEvaluation *eval)
{
    ScList words = sc_request_words(eval->arena, eval->input.request, 0);
    ScList copy = {0};
    SC_EACH (const char, word, words)
        sc_list_add(arena, &copy, sc_strdup(arena, word));
    return copy;
}

static void add_texts(ScArena *arena, ScList *texts, const ScResult *result, ScList statements)
{
    SC_EACH (const ScStatement, statement, statements)
        sc_list_add_once(arena, texts, sc_strdup(arena, sc_result_words(result, statement)));
}

static const char *message_of(ScArena *arena, const ScResult *result)
{
    return sc_strdup(arena,
                     sc_reason_message(result->arena, result, sc_list_first(result->reasons)));
}

/* One job may stand for several figures. */
static void find_doubts(Survey *survey, ScEvaluation *eval)
{
    if (g_hash_table_add(survey->doubted, eval))
        sc_find_doubts(eval);
}

/* `eval` is of a job that cannot run. */
static ScObstacle *obstacle_of(Survey *survey, ScEvaluation *eval)
{
    ScArena *arena = survey->arena;
    const ScResult *result = eval->result;
    find_doubts(survey, eval);
    const ScReason *reason = sc_list_first(result->reasons);
    ScObstacle *obstacle =
        SC_MAKE(arena, ScObstacle, .code = reason->code, .message = message_of(arena, result),
                .limit = sc_strdup(arena, reason->limit),
                .source = sc_strdup(arena, reason->limit_location),
                .certain = sc_result_is_certain(result));
    if (!obstacle->certain)
        add_texts(arena, &obstacle->assumptions, result, result->assumptions);
    return obstacle;
}

/* `number` points into `probe`. */
static Bound search(ScProbe *probe, gint64 *number, ScProbeValues values)
{
    gint64 above = sc_probe_raise(probe, number, values);
    Bound bound = {*probe, .none_runs = above == values.least, .all_run = above == SC_OPEN};
    *number = above;
    bound.larger = *probe;
    return bound;
}

static double amount_of(ScMaximumKind kind, const ScProbe *probe, const ScResult *result)
{
    const ScPlan *plan = sc_list_first(result->plans);
    gboolean in_first_term = plan && probe->span == SC_SPAN_SOME_TOGETHER;
    gint64 together = in_first_term ? probe->span_count : probe->tasks;
    const gint64 amounts[SC_MAXIMA] = {
        [SC_MOST_SLOTS] = result->size.slots.min,
        [SC_MOST_HOST_SLOTS] =
            in_first_term ? sc_plan_term(plan, 0)->size.slots.min : result->size.slots.min,
        [SC_MOST_HOST_MEMORY] = probe->memory_mb * (probe->memory_for_task ? together : 1),
        [SC_MOST_GPUS] = result->size.gpus.min,
        [SC_MOST_HOST_GPUS] = probe->gpus,
        [SC_MOST_RUN_TIME] = probe->run_minutes,
        [SC_MOST_MEMORY_LIMIT] = probe->memory_limit_mb,
    };
    return (double)amounts[kind];
}

/* Fills in `most` from the largest job that can run. */
static void describe_job(Survey *survey, ScMaximumKind kind, ScEvaluation *job, ScMaximum *most)
{
    const ScResult *result = job->result;
    most->job = copy_words(survey->arena, job);
    if (kind == SC_MOST_RUN_TIME || kind == SC_MOST_MEMORY_LIMIT) {
        add_texts(survey->arena, &survey->found->not_checked, result, result->not_checked);
        return;
    }
    find_doubts(survey, job);
    add_texts(survey->arena, &survey->found->not_checked, result, result->not_checked);
    add_texts(survey->arena, &most->caveats, result, result->caveats);
    gboolean placed = FALSE;
    SC_EACH (const ScPlan, plan, result->plans)
        placed |= plan->placed;
    if (!placed || job->unproved)
        sc_list_add(survey->arena, &most->caveats, sc_say_caveat_not_placed);
}

/* Messages round memory, so 1 MB too much would read as "needs 128 GB, but has 128 GB". This gives
 * a job with clearly more, if the same limit stops it; otherwise `larger`. */
static ScEvaluation *clearly_larger(Bound bound, ScEvaluation *larger)
{
    const gint64 part = 8;
    ScProbe probe = bound.larger;
    if (probe.memory_mb != bound.largest.memory_mb)
        probe.memory_mb += probe.memory_mb / part;
    else if (probe.memory_limit_mb != bound.largest.memory_limit_mb)
        probe.memory_limit_mb += probe.memory_limit_mb / part;
    else
        return larger;
    ScEvaluation *other = sc_probe_evaluate(&probe);
    const ScReason *reason = sc_list_first(larger->result->reasons);
    const ScReason *same = other ? sc_list_first(other->result->reasons) : NULL;
    return same && other->result->reasons.length == larger->result->reasons.length &&
                   same->code == reason->code && same->figures.have == reason->figures.have
               ? other
               : larger;
}

/* Makes `bound` the maximum, unless an earlier search has found as much. */
static void record(Survey *survey, ScMaximumKind kind, Bound bound)
{
    ScMaximum *most = &survey->found->most[kind];
    ScEvaluation *larger = bound.all_run ? NULL : sc_probe_evaluate(&bound.larger);
    if (!larger || sc_probe_runs(larger)) {
        *most = bound.none_runs ? *most : (ScMaximum){.amount = NAN};
        return;
    }
    ScEvaluation *largest = bound.none_runs ? NULL : sc_probe_evaluate(&bound.largest);
    double amount = largest ? amount_of(kind, &bound.largest, largest->result) : 0;
    if (most->obstacle && amount <= most->amount)
        return;
    *most = (ScMaximum){amount, .larger_job = copy_words(survey->arena, larger)};
    if (largest)
        describe_job(survey, kind, largest, most);
    ScEvaluation *shown = clearly_larger(bound, larger);
    ScObstacle *obstacle = obstacle_of(survey, larger);
    if (shown != larger && obstacle->code == ((ScReason *)shown->result->reasons.items[0])->code)
        obstacle->message = message_of(survey->arena, shown->result);
    most->obstacle = obstacle;
}

/* The table shows slots, but -n takes tasks. */
static void note_tasks(Survey *survey, Bound bound)
{
    const ScMaximum *most = &survey->found->most[SC_MOST_SLOTS];
    if (most->obstacle && !bound.none_runs && most->amount > (double)bound.largest.tasks)
        sc_list_add(
            survey->arena, &survey->found->notes,
            sc_printf(survey->arena,
                      "a task takes more than one slot here, so the largest job is -n " SC_COUNT,
                      bound.largest.tasks));
}

/* Returns the job with the most tasks on one host. */
static ScProbe find_slots(Survey *survey)
{
    ScProbe probe = survey->smallest;
    Bound anywhere = search(&probe, &probe.tasks, survey->tasks);
    record(survey, SC_MOST_SLOTS, anywhere);
    probe.span = SC_SPAN_ONE_HOST;
    Bound bound = search(&probe, &probe.tasks, survey->tasks);
    /* The queue's own span may give a job less than one host has. */
    if (!bound.none_runs && survey->found->most[SC_MOST_SLOTS].obstacle && !bound.all_run)
        record(survey, SC_MOST_SLOTS, bound);
    note_tasks(survey,
               !bound.none_runs && bound.largest.tasks > anywhere.largest.tasks ? bound : anywhere);
    if (bound.none_runs) {
        probe = survey->smallest;
        probe.span = SC_SPAN_SOME_TOGETHER;
        bound = search(&probe, &probe.span_count, (ScProbeValues){.least = 1, .most = probe.tasks});
    }
    if (!bound.none_runs)
        record(survey, SC_MOST_HOST_SLOTS, bound);
    return bound.largest;
}

static void find_memory(Survey *survey, ScProbe on_one_host)
{
    ScProbeValues values = {.least = MAX(survey->smallest.memory_mb, 1), .most = HUGE_AMOUNT};
    ScProbe probe = survey->smallest;
    Bound bound = search(&probe, &probe.memory_mb, values);
    if (bound.none_runs)
        return;
    record(survey, SC_MOST_HOST_MEMORY, bound);
    /* The queue limits the number in rusage, so many tasks together can get more than that. */
    const ScObstacle *obstacle = survey->found->most[SC_MOST_HOST_MEMORY].obstacle;
    if (!obstacle || obstacle->code != SC_CODE_RESERVATION_LIMIT ||
        sc_reservation_method(survey->eval, "mem", SC_PER_DEFAULT) != SC_PER_TASK ||
        !survey->found->most[SC_MOST_HOST_SLOTS].obstacle)
        return;
    probe = on_one_host;
    probe.memory_for_task = TRUE;
    record(survey, SC_MOST_HOST_MEMORY, search(&probe, &probe.memory_mb, values));
}

/* A job has the same number of GPUs for each task or for each host, so each number is tried. */
static void find_gpus(Survey *survey)
{
    const ScMaximum *total = &survey->found->most[SC_MOST_GPUS];
    const ScMaximum *on_host = &survey->found->most[SC_MOST_HOST_GPUS];
    ScProbe probe = survey->smallest;
    Bound bound = search(&probe, &probe.gpus, (ScProbeValues){.least = 1, .most = HUGE_GPUS});
    record(survey, SC_MOST_HOST_GPUS, bound);
    if (bound.none_runs) {
        survey->found->most[SC_MOST_GPUS] = *on_host;
        return;
    }
    if (bound.all_run) {
        const ScResult *result = sc_probe_evaluate(&bound.largest)->result;
        add_texts(survey->arena, &survey->found->not_checked, result, result->not_checked);
    }
    record(survey, SC_MOST_GPUS, bound);
    for (gint64 each = 1; each <= MIN(bound.largest.gpus, MOST_GPUS_EACH) && total->obstacle;
         each++) {
        gint64 enough = (gint64)total->amount / each + 1;
        ScProbeValues tasks = survey->tasks;
        tasks.least += sc_divide_up(MAX(enough - tasks.least, 0), tasks.step) * tasks.step;
        probe = survey->smallest;
        probe.gpus = each;
        probe.gpus_for_task = TRUE;
        Bound more = search(&probe, &probe.tasks, tasks);
        if (more.none_runs && survey->smallest.tasks > 1) {
            probe = survey->smallest;
            probe.gpus = each;
            probe.span = SC_SPAN_HOSTS;
            more = search(&probe, &probe.span_count,
                          (ScProbeValues){.least = enough, .most = HUGE_AMOUNT});
        }
        if (!more.none_runs)
            record(survey, SC_MOST_GPUS, more);
    }
}

/* `number` points into `probe`. A site's rule may refuse a small limit, so the default is next. */
static void find_limit(Survey *survey, ScMaximumKind kind, ScProbe *probe, gint64 *number,
                       double usual)
{
    *probe = survey->smallest;
    ScProbeValues values = {.least = usual >= 1 ? (gint64)fmin(usual, HUGE_AMOUNT) : 1,
                            .most = HUGE_AMOUNT};
    Bound bound = search(probe, number, values);
    if (bound.none_runs && values.least > 1)
        bound = search(probe, number, (ScProbeValues){.least = 1, .most = HUGE_AMOUNT});
    if (!bound.none_runs)
        record(survey, kind, bound);
}

/* A site's rule may demand that -M and rusage agree. Each can then grow only with the other. */
static void raise_memory_together(Survey *survey, ScMaximumKind kind)
{
    const ScObstacle *obstacle = survey->found->most[kind].obstacle;
    if (!obstacle || obstacle->code != SC_CODE_SITE_RULE)
        return;
    ScProbe probe = survey->smallest;
    probe.same_memory = TRUE;
    record(survey, kind,
           search(&probe, kind == SC_MOST_HOST_MEMORY ? &probe.memory_mb : &probe.memory_limit_mb,
                  (ScProbeValues){.least = MAX(probe.memory_mb, 1), .most = HUGE_AMOUNT}));
}

static ScQueueDefault default_of(ScDefaultLimit limit)
{
    return (ScQueueDefault){limit.amount > 0 ? limit.amount : NAN, limit.location};
}

/* `plain` is the job without options of its own. */
static void find_defaults(ScQueueMaxima *found, ScEvaluation *plain)
{
    const ScQueueConfig *queue = plain->queue;
    const ScQuantity *limit = plain->request->memory_limit;
    found->tasks.amount = plain->result->sized && queue && queue->detailed
                              ? (double)plain->result->size.tasks.min
                              : NAN;
    if (queue)
        found->tasks.source = queue->sizes.length ? queue->sizes_location : queue->tasks_location;
    found->run_minutes = default_of(sc_default_run_limit(queue, plain->application));
    found->memory_limit_mb = default_of(sc_default_memory_limit(plain, queue, plain->application));
    if (plain->request->run_minutes)
        found->run_minutes = (ScQueueDefault){.amount = (double)plain->request->run_minutes};
    if (limit)
        found->memory_limit_mb = (ScQueueDefault){.amount = plain->result->memory.limit};
}

/* The fewest tasks that the queue and the application take, and the steps above that. */
static ScProbeValues task_values(const ScEvaluation *plain)
{
    const ScResreq *resreq = plain->result->effective;
    const ScSimple *simple = resreq ? sc_list_first(sc_resreq_simples(plain->arena, resreq)) : NULL;
    gint64 block = simple && simple->span ? simple->span->block : 0;
    const ScQueueConfig *const configs[] = {plain->queue, plain->application};
    ScProbeValues values = {.least = 1, .most = HUGE_AMOUNT, .step = MAX(block, 1)};
    for (gsize i = 0; i < G_N_ELEMENTS(configs); i++) {
        gint64 least = configs[i] && configs[i]->tasks_location ? configs[i]->tasks.min : 1;
        if (configs[i] && configs[i]->sizes.length) {
            values.only = configs[i]->sizes;
            least = SC_OPEN;
            SC_EACH (const gint64, size, values.only)
                least = MIN(least, *size);
        }
        values.least = MAX(values.least, least);
    }
    values.least = sc_divide_up(values.least, values.step) * values.step;
    return values;
}

/* The least memory that RESRSV_LIMIT lets a job reserve; 0 if any amount will do. */
static gint64 least_memory(ScEvaluation *plain)
{
    ScList ranges = plain->queue ? plain->queue->reservation_ranges : (ScList){0};
    SC_EACH (const ScReservationRange, range, ranges) {
        if (g_str_equal(range->resource, "mem"))
            return (gint64)ceil(
                fmin(sc_resource_amount(plain, "mem", range->min, SC_IN_RESREQ), HUGE_AMOUNT));
    }
    return 0;
}

/* Looks for a small job that can run. Each try overrides one more of the queue's defaults. */
static gboolean find_smallest(Survey *survey, ScEvaluation *plain)
{
    enum { TRIES = 5 };
    ScProbe tries[TRIES] = {survey->smallest};
    survey->tasks = task_values(plain);
    tries[0].tasks = survey->tasks.least;
    tries[0].memory_mb = least_memory(plain);
    tries[1] = tries[0];
    tries[1].tasks = MAX(plain->result->size.tasks.min, tries[0].tasks);
    tries[2] = tries[0];
    tries[2].memory_mb = MAX(tries[0].memory_mb, 1);
    tries[3] = tries[2];
    tries[3].span = SC_SPAN_ANY;
    tries[4] = tries[3];
    tries[4].gpus = plain->gpus ? 1 : 0;
    /* A site's rule may demand -W, -M or both. */
    int rounds = sc_reasons_have(plain->result->reasons, SC_CODE_SITE_RULE) ? 4 : 1;
    for (int i = 0; i < TRIES * rounds; i++) {
        survey->smallest = tries[i % TRIES];
        survey->smallest.run_minutes = i / TRIES % 2;
        survey->smallest.same_memory = i / TRIES >= 2;
        survey->eval = sc_probe_evaluate(&survey->smallest);
        if (!sc_probe_runs(survey->eval))
            continue;
        survey->tasks.least = survey->smallest.tasks;
        return TRUE;
    }
    return FALSE;
}

static void add_notes(Survey *survey)
{
    const ScResult *result = survey->eval->result;
    ScArena *arena = survey->arena;
    SC_EACH (const ScReason, reason, result->reasons) {
        if (reason->code == SC_CODE_QUEUE_WINDOW || reason->code == SC_CODE_QUEUE_INACTIVE)
            sc_list_add(arena, &survey->found->notes,
                        sc_strdup(arena, sc_reason_message(result->arena, result, reason)));
    }
    ScList sizes = {0};
    SC_EACH (const gint64, size, survey->tasks.only)
        sc_list_add(arena, &sizes, sc_printf(arena, SC_COUNT, *size));
    if (sizes.length)
        sc_list_add(arena, &survey->found->notes,
                    sc_printf(arena, "bsub takes only -n %s",
                              sc_text_either(arena, (const char *const *)sizes.items)));
    else if (survey->tasks.least > 1)
        sc_list_add(arena, &survey->found->notes,
                    sc_printf(arena, "the smallest job is -n " SC_COUNT, survey->tasks.least));
    find_doubts(survey, survey->eval);
    add_texts(arena, &survey->found->not_checked, result, result->not_checked);
}

const ScQueueMaxima *sc_queue_maxima(ScArena *arena, const ScInput *input, const char *queue)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScQueueMaxima *found = SC_MAKE(arena, ScQueueMaxima, .queue = queue);
    for (int kind = 0; kind < SC_MAXIMA; kind++)
        found->most[kind].amount = NAN;
    found->tasks.amount = found->run_minutes.amount = found->memory_limit_mb.amount = NAN;
    g_autoptr(GHashTable) doubted = g_hash_table_new(NULL, NULL);
    ScProbeResults results = {scratch, sc_text_table(scratch)};
    Survey survey = {arena, found, doubted,
                     .smallest = {.input = input, .queue = queue, .results = &results}};
    ScEvaluation *plain = sc_probe_evaluate(&survey.smallest);
    if (!plain)
        return NULL;
    if (!sc_probe_runs(plain))
        found->plain_job = obstacle_of(&survey, plain);
    survey.smallest.interactive =
        sc_reasons_have(plain->result->reasons, SC_CODE_QUEUE_INTERACTIVE) &&
        plain->queue->interactive == SC_TAKES_ONLY_INTERACTIVE;
    ScProbe first = survey.smallest;
    gboolean runs = find_smallest(&survey, plain);
    /* A site's rule may demand what only the user can give, such as a project. */
    ScInput sketch = *input;
    sketch.is_sketch = TRUE;
    if (!runs && sc_reasons_have(plain->result->reasons, SC_CODE_SITE_RULE)) {
        survey.smallest = first;
        survey.smallest.input = &sketch;
        runs = find_smallest(&survey, plain);
    }
    if (!runs) {
        found->unusable = g_steal_pointer(&found->plain_job);
        if (survey.eval &&
            (!found->unusable || survey.smallest.interactive || survey.smallest.input == &sketch))
            found->unusable = obstacle_of(&survey, survey.eval);
        return found;
    }
    find_defaults(found, plain);
    add_notes(&survey);
    find_memory(&survey, find_slots(&survey));
    find_gpus(&survey);
    ScProbe probe;
    find_limit(&survey, SC_MOST_RUN_TIME, &probe, &probe.run_minutes, found->run_minutes.amount);
    find_limit(&survey, SC_MOST_MEMORY_LIMIT, &probe, &probe.memory_limit_mb,
               found->memory_limit_mb.amount);
    raise_memory_together(&survey, SC_MOST_HOST_MEMORY);
    raise_memory_together(&survey, SC_MOST_MEMORY_LIMIT);
    return found;
}
