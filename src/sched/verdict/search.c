/* A place is the changes that choose a queue and a class of service; the job's own place has none.
 * In a place, the search first changes each option alone. Then it asks for the least of everything,
 * and gives back as much of each as can run, beginning with what the user would miss most. */
#include "sched/verdict/search.h"

#include "base/bisect.h"
#include "eval/advice/gpu_queues.h"
#include "sched/verdict/scheduler_rules.h"
#include "sched/verdict/translated.h"

#include <math.h>

enum {
    MOST_EVALUATIONS = 1000,
    MORE_FOR_EACH_QUEUE = 80, /* enough to lower the run time, the memory and the size there */
    MOST_PLACES = 200,
    MOST_RAISED = 64,
    FEW = 16, /* up to this count, each smaller one is tried */
    MB_IN_GB = 1024,
    ROUNDED_FROM_MB = 4 * MB_IN_GB,
    LEFT_OUT = 0,
};

/* An option that the search may change. Its counts are in multiples of `step`. */
typedef struct {
    ScAdjustable number;
    gint64 step;
    gboolean is_time, may_lower, may_raise, may_leave_out;
    gint64 own;               /* the count that the job has; 1 for an option that is not a number */
    gint64 count;             /* the one being tried */
    gboolean is_new;          /* the job lacks the option, so even its own count is a change */
    double weight;            /* of the loss if it is at its least */
    const char *loss_without; /* a sentence; NULL if ScWants shows that loss */
} Setting;

typedef struct {
    ScFixSearch *search;
    ScList place;                /* ScForeignChange */
    ScList settings;             /* Setting */
    const ScOtherLayout *layout; /* the one that `place` chooses, or NULL */
} Trial;

static gboolean is_memory(const Setting *setting)
{
    return g_str_equal(setting->number.after, "M");
}

static const char *value_of(ScArena *arena, const Setting *setting)
{
    gint64 count = setting->count * setting->step;
    if (count == LEFT_OUT)
        return NULL;
    if (setting->is_time)
        return sc_printf(arena, SC_COUNT ":%02d:00", count / 60, (int)(count % 60));
    if (is_memory(setting) && count % MB_IN_GB == 0)
        return sc_printf(arena, SC_COUNT "G", count / MB_IN_GB);
    return sc_printf(arena, SC_COUNT "%s", count, setting->number.after);
}

static ScList changes_of(const Trial *trial)
{
    ScArena *arena = trial->search->arena;
    ScList changes = {0};
    sc_list_extend(arena, &changes, trial->place);
    SC_EACH (const Setting, setting, trial->settings) {
        if (setting->count != setting->own || setting->is_new)
            SC_ADD(arena, &changes, ScForeignChange, setting->number.option, setting->number.before,
                   value_of(arena, setting));
    }
    return changes;
}

static gboolean has_new_warning(const ScResult *variant, const ScForeign *job)
{
    SC_EACH (const ScDiag, diag, variant->diags.list) {
        gboolean is_new = diag->severity != SC_NOTE && diag->code != SC_CODE_UNREAD_LINE;
        SC_EACH (const ScDiag, old, job->request->diags.list)
            is_new &= old->code != diag->code;
        if (is_new)
            return TRUE;
    }
    return FALSE;
}

gboolean sc_foreign_may_run(const ScResult *result)
{
    return result->sized && !sc_verdict_blocks(result->verdict) &&
           !(result->verdict == SC_UNCHECKED && result->reasons.length);
}

/* A caveat about an obstacle has that obstacle as its part. Others say what was not checked. */
static gboolean has_risk(const ScResult *variant)
{
    SC_EACH (const ScStatement, caveat, variant->caveats) {
        if (caveat->part)
            return TRUE;
    }
    return FALSE;
}

/* With `fixes`, a request that can run is added to them. */
static gboolean can_run(const Trial *trial, ScList *fixes)
{
    ScFixSearch *search = trial->search;
    if ((!fixes && search->evaluations_left-- <= 0) || sc_work_is_spent(search->context->work))
        return FALSE;
    ScList changes = changes_of(trial);
    g_autoptr(ScRequest) request = sc_foreign_vary(search->job, changes);
    g_autoptr(ScResult) result =
        request ? sc_evaluate_translated(request, search->cluster, search->context, NULL) : NULL;
    if (!result || sc_work_is_spent(search->context->work) || !sc_foreign_may_run(result) ||
        has_new_warning(result, search->job) || (!search->takes_risks && has_risk(result)))
        return FALSE;
    if (!fixes || !changes.length)
        return TRUE;
    ScWants wants = sc_foreign_wants(request->foreign, search->cluster, search->context);
    ScWants before = search->wants;
    if (trial->layout && trial->layout->leaves_one_host)
        before.tasks.nodes = sc_exactly(1);
    ScForeignLoss loss = sc_foreign_loss(search->arena, &before, &wants, search->job->nouns);
    /* A site may have set up each layout for certain programs, so the job's own is preferred. */
    loss.weight += trial->layout != NULL;
    if (trial->layout && !trial->layout->leaves_one_host)
        sc_list_add(search->arena, &loss.remarks,
                    SC_SAY(search->arena, "check that it suits your program"));
    SC_EACH (const Setting, setting, trial->settings) {
        if (setting->count == LEFT_OUT && setting->loss_without)
            sc_list_add(search->arena, &loss.remarks, SC_SAY(search->arena, setting->loss_without));
    }
    SC_ADD(search->arena, fixes, ScForeignFix, changes, trial->place.length > 0, wants, loss,
           result, request->foreign);
    sc_arena_own(search->arena, g_steal_pointer(&request), (GDestroyNotify)sc_request_free);
    sc_arena_own(search->arena, g_steal_pointer(&result), (GDestroyNotify)sc_result_free);
    return TRUE;
}

static gboolean runs_with(const Trial *trial, Setting *setting, gint64 count)
{
    gint64 previous = setting->count;
    setting->count = count;
    gboolean runs = can_run(trial, NULL);
    setting->count = runs ? count : previous;
    return runs;
}

static gboolean raise_setting(const Trial *trial, Setting *setting)
{
    for (gint64 more = 1; setting->may_raise && more <= MOST_RAISED; more++) {
        if (runs_with(trial, setting, setting->own + more))
            return TRUE;
    }
    return FALSE;
}

/* Whole gigabytes are easier to read. A host's whole memory would leave none for its system. */
static void round_memory(const Trial *trial, Setting *setting)
{
    const double usable = 0.95;
    gint64 mb = setting->count;
    SC_EACH (const ScAlikeHosts, hosts,
             sc_cluster_state_at(trial->search->cluster, 0)->alike_hosts) {
        ScInterval whole = hosts->spec->capacity[SC_MEMORY];
        if ((double)setting->count >= floor(whole.min) && (double)setting->count <= whole.max &&
            isfinite(whole.max))
            mb = (gint64)ceil(whole.min * usable);
    }
    runs_with(trial, setting, mb > ROUNDED_FROM_MB ? mb / MB_IN_GB * MB_IN_GB : MAX(mb, 1));
}

/* A count can also be too small, as when few nodes cannot hold the tasks. So this goes down from
 * the job's own count until one runs, before it bisects. */
static gboolean lower_setting(const Trial *trial, Setting *setting)
{
    if (!setting->may_lower)
        return FALSE;
    ScRange counts = {(setting->number.count - 1) / setting->step + 1, 0};
    do {
        counts = (ScRange){counts.min > FEW ? counts.min / 2 : counts.min - 1, counts.min - 1};
        if (counts.min < 1)
            return FALSE;
    } while (!runs_with(trial, setting, counts.min));
    while (counts.min < counts.max)
        counts = sc_bisect(counts, runs_with(trial, setting, sc_middle(counts)));
    if (is_memory(setting))
        round_memory(trial, setting);
    return TRUE;
}

static gboolean leave_setting_out(const Trial *trial, Setting *setting)
{
    return setting->may_leave_out && runs_with(trial, setting, LEFT_OUT);
}

static void change_each_alone(const Trial *trial, ScList *fixes)
{
    SC_EACH (Setting, setting, trial->settings) {
        gboolean is_raised = raise_setting(trial, setting) && can_run(trial, fixes);
        setting->count = setting->own;
        if (lower_setting(trial, setting) || (!is_raised && leave_setting_out(trial, setting)))
            can_run(trial, fixes);
        setting->count = setting->own;
    }
}

static gint64 least_count(const Setting *setting)
{
    return setting->may_leave_out ? LEFT_OUT : setting->may_lower ? 1 : setting->own;
}

/* FALSE if even the least of everything cannot run. */
static gboolean change_several(const Trial *trial)
{
    SC_EACH (Setting, setting, trial->settings)
        setting->count = least_count(setting);
    if (!can_run(trial, NULL))
        return FALSE;
    SC_EACH (Setting, setting, trial->settings) {
        if (!runs_with(trial, setting, setting->own) && !lower_setting(trial, setting))
            raise_setting(trial, setting);
    }
    /* One option may be possible only after a later one is back, as many nodes need many tasks. */
    SC_EACH (Setting, setting, trial->settings) {
        if (setting->count != setting->own)
            runs_with(trial, setting, setting->own);
    }
    return TRUE;
}

/* Two entries about the same option, such as one to lower it and one to raise it, are one setting.
 */
static Setting *setting_for(Trial *trial, ScAdjustable number)
{
    const ScFixSearch *search = trial->search;
    number.before = number.before ? number.before : "";
    number.after = number.after ? number.after : "";
    SC_EACH (Setting, setting, trial->settings) {
        if (g_str_equal(setting->number.option, number.option) &&
            g_str_equal(setting->number.before, number.before))
            return setting;
    }
    const ScForeignRules *rules = sc_foreign_rules(search->job->scheduler);
    gint64 step = rules->step ? rules->step(search->job, search->cluster, number.option) : 1;
    gint64 own = MAX(sc_divide_up(number.count, step), 1);
    SC_ADD(search->arena, &trial->settings, Setting, number, step, .own = own, .count = own);
    return sc_list_last(trial->settings);
}

static double weight_of_least(const Trial *trial, Setting *setting)
{
    const ScFixSearch *search = trial->search;
    setting->count = least_count(setting);
    g_autoptr(ScRequest) request = sc_foreign_vary(search->job, changes_of(trial));
    setting->count = setting->own;
    if (!request)
        return 0;
    ScWants wants = sc_foreign_wants(request->foreign, search->cluster, search->context);
    return sc_foreign_loss(search->arena, &search->wants, &wants, search->job->nouns).weight;
}

static int heaviest_first(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    double difference = (*(Setting *const *)b)->weight - (*(Setting *const *)a)->weight;
    return (difference > 0) - (difference < 0);
}

/* With `adds_time`, a job without a run time asks for the one that it would have had. */
static Trial start_trial(ScFixSearch *search, ScList place, gboolean adds_time)
{
    const ScForeign *job = search->job;
    const ScFixOptions *options = &sc_foreign_rules(job->scheduler)->fix_options;
    Trial trial = {search, .place = place};
    if (options->run_time.option && isfinite(search->wants.minutes) &&
        (search->wants.has_time || adds_time)) {
        ScAdjustable number = options->run_time;
        number.count = (gint64)search->wants.minutes;
        Setting *time = setting_for(&trial, number);
        time->is_time = time->may_lower = TRUE;
        time->is_new = !search->wants.has_time;
    }
    SC_EACH (const ScAdjustable, number, job->adjustables) {
        Setting *setting = setting_for(&trial, *number);
        setting->may_raise |= number->helps_when_raised;
        setting->may_lower |= number->count && !number->helps_when_raised;
        setting->may_leave_out |= !number->count || number->helps_when_raised;
    }
    for (const ScOptionalOption *row = options->optional; row && row->option; row++) {
        const ScForeignOption *given = sc_peek(job, row->option);
        if (!given || given->origin == SC_FROM_ENVIRONMENT)
            continue;
        Setting *setting = setting_for(&trial, (ScAdjustable){.option = row->option});
        setting->may_leave_out = TRUE;
        setting->loss_without = row->loss;
    }
    SC_EACH (Setting, setting, trial.settings)
        setting->weight = weight_of_least(&trial, setting);
    if (trial.settings.length)
        g_qsort_with_data(trial.settings.items, (int)trial.settings.length, sizeof(void *),
                          heaviest_first, NULL);
    return trial;
}

/* Adds the fix that the trial is at. A run time that the search added stays only if it is needed.
 */
static void add_fix(const Trial *trial, ScList *fixes)
{
    SC_EACH (Setting, time, trial->settings) {
        ScList without = {0};
        if (!time->is_new || time->count != time->own)
            continue;
        time->is_new = FALSE;
        can_run(trial, &without);
        const ScForeignFix *fix = sc_list_first(without);
        time->is_new = !fix || fix->wants.minutes < trial->search->wants.minutes;
    }
    can_run(trial, fixes);
}

static gboolean may_move_to(const ScFixSearch *search, const ScQueueConfig *queue)
{
    return !queue->closed && !queue->inactive &&
           (search->wants.tasks.gpus.count ||
            !sc_queue_is_for_gpus(search->arena, sc_cluster_state_at(search->cluster, 0), queue));
}

static void add_place(ScArena *arena, ScList *places, ScList place, const char *option,
                      const char *value)
{
    ScList *changes = SC_MAKE(arena, ScList, 0);
    sc_list_extend(arena, changes, place);
    SC_ADD(arena, changes, ScForeignChange, option, "", value);
    if (places->length < MOST_PLACES)
        sc_list_add(arena, places, changes);
}

/* Each place is a ScList. Those that change one option come first. */
static ScList other_places(const ScFixSearch *search)
{
    ScArena *arena = search->arena;
    const ScFixOptions *options = &sc_foreign_rules(search->job->scheduler)->fix_options;
    ScList classes = options->classes ? options->classes(arena, search->cluster) : (ScList){0};
    ScList queues = {0};
    SC_EACH (const ScQueueConfig, queue, sc_cluster_state_at(search->cluster, 0)->queues) {
        if (options->queue && queue != search->wants.queue && may_move_to(search, queue))
            add_place(arena, &queues, (ScList){0}, options->queue, queue->name);
    }
    ScList places = {0};
    sc_list_extend(arena, &places, queues);
    SC_EACH (const char, name, classes)
        add_place(arena, &places, (ScList){0}, options->service_class, name);
    SC_EACH (const ScList, queue, queues) {
        SC_EACH (const char, name, classes)
            add_place(arena, &places, *queue, options->service_class, name);
    }
    return places;
}

static void try_other_layouts(ScFixSearch *search, ScList *fixes)
{
    const ScFixOptions *options = &sc_foreign_rules(search->job->scheduler)->fix_options;
    ScList layouts = options->layouts
                         ? options->layouts(search->arena, search->job, search->cluster)
                         : (ScList){0};
    for (guint i = 0; i < MIN(layouts.length, MOST_PLACES); i++) {
        const ScOtherLayout *layout = layouts.items[i];
        can_run(&(Trial){search, sc_list_of(search->arena, &layout->change), .layout = layout},
                fixes);
    }
}

ScList sc_search_foreign_fixes(ScFixSearch *search)
{
    ScList fixes = {0};
    guint queues = sc_cluster_state_at(search->cluster, 0)->queues.length;
    search->evaluations_left =
        MOST_EVALUATIONS + MORE_FOR_EACH_QUEUE * (gint64)MIN(queues, MOST_PLACES);
    try_other_layouts(search, &fixes);
    Trial own = start_trial(search, (ScList){0}, FALSE);
    change_each_alone(&own, &fixes);
    if (change_several(&own) ||
        (own = start_trial(search, (ScList){0}, TRUE), change_several(&own)))
        add_fix(&own, &fixes);

    guint found_here = fixes.length;
    ScList places = other_places(search);
    SC_EACH (const ScList, place, places) {
        Trial trial = start_trial(search, *place, TRUE);
        if (can_run(&trial, NULL))
            add_fix(&trial, &fixes);
    }
    /* Only if no other place takes the job as it is, it is worth moving it and changing it too. */
    for (guint i = 0, moved = fixes.length - found_here; !moved && i < places.length; i++) {
        Trial trial = start_trial(search, *(const ScList *)places.items[i], TRUE);
        if (change_several(&trial) && search->evaluations_left > 0)
            add_fix(&trial, &fixes);
    }
    return fixes;
}
