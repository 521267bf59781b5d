#include "eval/advice/moves.h"

#include "base/text.h"
#include "eval/advice/families.h"
#include "eval/advice/gpu_queues.h"
#include "eval/advice/gpu_rewrite.h"
#include "eval/hosts/hardware.h"
#include "eval/limits/limits.h"
#include "eval/settings.h"
#include "eval/size/memory.h"
#include "eval/submit/default_limits.h"
#include "eval/users/rows.h"

#include <math.h>

/* A priority is much higher if it is over twice the job's, and higher by more than this. */
enum { ORDINARY_PRIORITY_GAP = 40 };

double sc_least_memory(ScEvaluation *eval, const ScQueueConfig *queue)
{
    ScList ranges = queue ? queue->reservation_ranges : (ScList){0};
    SC_EACH (const ScReservationRange, range, ranges) {
        if (g_str_equal(range->resource, "mem"))
            return sc_resource_amount(eval, "mem", range->min, SC_IN_RESREQ);
    }
    return 0;
}

static double most_minutes(const ScQueueConfig *queue)
{
    return queue->run_location && queue->run_minutes ? (double)queue->run_minutes : INFINITY;
}

static double most_memory_limit(ScEvaluation *eval, const ScQueueConfig *queue)
{
    return queue->memory_location ? sc_memory_limit_mb(eval, queue->memory_limit) : INFINITY;
}

static ScTruth may_use(ScEvaluation *eval, const ScQueueConfig *queue)
{
    return queue->users.length ? sc_user_is_in(eval, queue->users, SC_NO) : SC_YES;
}

static gint64 most_tasks(const ScEvaluation *eval)
{
    if (eval->result->sized)
        return eval->result->size.tasks.max;
    return eval->request->has_tasks ? eval->request->tasks.max : 1;
}

static gboolean is_for_more_memory(ScEvaluation *eval, const ScQueueConfig *queue)
{
    double asked = sc_memory_asked(eval);
    if (asked == 0 && eval->request->memory_limit)
        asked = sc_memory_limit_given(eval);
    return sc_least_memory(eval, queue) > asked;
}

/* Whether -m or select asks for hosts that the job's queue does not have. */
static gboolean asks_for_other_hosts(const ScEvaluation *eval)
{
    return sc_reasons_have(eval->result->reasons, SC_CODE_QUEUE_HOSTS) ||
           sc_reasons_have(eval->result->reasons, SC_CODE_NO_HOST);
}

/* A queue with a minimum of tasks or of memory is meant for larger jobs than one far below that. */
static gboolean is_ruled_out(ScEvaluation *eval, const ScGpuHosts *gpu_hosts,
                             const ScQueueConfig *queue)
{
    return queue == eval->queue || queue->name_truncated || queue->closed ||
           g_str_equal(queue->name, "lost_and_found") ||
           (queue->tasks_location && queue->tasks.min / 2 > most_tasks(eval)) ||
           (is_for_more_memory(eval, queue) && !asks_for_other_hosts(eval)) ||
           may_use(eval, queue) == SC_NO || !sc_queue_suits_gpus(eval, gpu_hosts, queue);
}

/* The most slots that the limits on whole jobs allow. */
static double most_slots(const ScEvaluation *eval, const ScQueueConfig *queue)
{
    double most = INFINITY;
    ScContext context = *eval->context;
    ScInput input = eval->input;
    context.limits = (ScList){0};
    input.context = &context;
    g_autoptr(ScEvaluation) there = sc_evaluation_new(&input, eval->minute);
    there->queue = queue;
    ScList caps = eval->input.cluster->states.length > 1 ? (ScList){0} : sc_find_caps(there);
    SC_EACH (const ScCap, cap, caps) {
        if (cap->limit->limited == SC_LIMITS_SLOTS && !cap->on_each_host && !cap->limit->hosts)
            most = MIN(most, cap->amount);
    }
    return most;
}

typedef struct {
    double slots, host_slots, host_memory; /* of all hosts, and of the largest */
} HostSizes;

/* By the index of the host. The first of several alike hosts has the sizes of them all. */
static const HostSizes *sizes_by_host(ScEvaluation *eval, ScArena *arena)
{
    HostSizes *sizes = SC_NEW_ARRAY(arena, HostSizes, eval->state->host_count);
    SC_EACH (const ScAlikeHosts, alike, eval->state->alike_hosts) {
        double slots = (double)sc_host_mxj(eval, alike->spec);
        slots = slots < 0 ? INFINITY : slots;
        sizes[alike->hosts[0]] =
            (HostSizes){slots * alike->count, slots, alike->spec->capacity[SC_MEMORY].max};
    }
    return sizes;
}

static HostSizes host_sizes(const ScEvaluation *eval, const HostSizes *by_host,
                            const ScQueueConfig *queue)
{
    HostSizes sizes = {0};
    guint count = eval->state->host_count;
    for (guint first = 0; first < count; first += SC_WORD_BITS) {
        guint64 bits =
            queue->hosts ? sc_host_set_bits(queue->hosts, first / SC_WORD_BITS).maybe : G_MAXUINT64;
        for (guint host = first; bits && host < count; host++, bits >>= 1) {
            if (!(bits & 1))
                continue;
            sizes.slots += by_host[host].slots;
            sizes.host_slots = MAX(sizes.host_slots, by_host[host].host_slots);
            sizes.host_memory = MAX(sizes.host_memory, by_host[host].host_memory);
        }
    }
    if (!eval->state->hosts_listed || queue->borrows || queue->forwards || sizes.slots == 0)
        return (HostSizes){INFINITY, INFINITY, INFINITY};
    return sizes;
}

/* It does not look up the limits on slots, which takes much longer than the rest. */
static ScLosses least_losses(ScEvaluation *eval, const HostSizes *by_host,
                             const ScQueueConfig *queue)
{
    const ScResult *result = eval->result;
    HostSizes hosts = host_sizes(eval, by_host, queue);
    double slots = fmin(queue->tasks_location ? (double)queue->tasks.max : INFINITY,
                        result->size.hosts.max == 1 ? hosts.host_slots : hosts.slots);
    double asked = sc_memory_asked(eval);
    if (asked > 0 && result->size.hosts.max == 1 && result->memory.task.max == asked)
        slots = fmin(slots, fmax(floor(hosts.host_memory / asked), 1));
    ScLosses losses = {0};
    losses.of[SC_LOSES_TIME] = sc_time_loss(sc_minutes_given(eval), most_minutes(queue));
    losses.of[SC_LOSES_RESOURCES] =
        fmax(sc_loss(asked, hosts.host_memory),
             sc_memory_limit_loss(sc_memory_limit_needed(eval), most_memory_limit(eval, queue)));
    losses.of[SC_LOSES_SIZE] = sc_loss((double)result->size.tasks.min, slots);
    return losses;
}

static int best_first(const void *left, const void *right, void *request)
{
    /* The shortest queue that serves a job with -W, and the longest for any other. */
    int sign = sc_request_find(request, "-W") ? 1 : -1;
    const ScMove *a = *(const ScMove *const *)left;
    const ScMove *b = *(const ScMove *const *)right;
    const int order[] = {a->is_urgent - b->is_urgent,
                         sc_losses_compare(&a->losses, &b->losses),
                         a->may_refuse - b->may_refuse,
                         b->shares_hosts - a->shares_hosts,
                         (a->priority_change > b->priority_change) -
                             (a->priority_change < b->priority_change),
                         a->is_special - b->is_special,
                         sign * ((a->minutes > b->minutes) - (a->minutes < b->minutes)),
                         (a->position > b->position) - (a->position < b->position)};
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
        if (order[i])
            return order[i];
    }
    return 0;
}

static const ScQueueConfig *default_queue(const ScEvaluation *eval)
{
    const ScSetting *setting = sc_settings_get(&eval->state->settings, "DEFAULT_QUEUE");
    const char *name =
        setting ? sc_list_first(sc_text_split(eval->arena, setting->value, SC_BLANKS)) : NULL;
    return name ? sc_state_queue(eval->state, name) : NULL;
}

/* The priority of the job's queue, or of the default queue if that is not known; or else the
 * lowest that a queue states. */
static gint64 own_priority(const ScEvaluation *eval)
{
    const ScQueueConfig *own =
        eval->queue && eval->queue->priority ? eval->queue : default_queue(eval);
    if (own && own->priority)
        return own->priority;
    const ScQueueConfig *lowest = NULL;
    SC_EACH (const ScQueueConfig, queue, eval->state->queues) {
        if (queue->priority && (!lowest || queue->priority < lowest->priority))
            lowest = queue;
    }
    return lowest ? lowest->priority : 0;
}

ScList sc_find_moves(ScEvaluation *eval)
{
    const ScHostSet *own_hosts = eval->queue ? eval->queue->hosts : NULL;
    gint64 priority = own_priority(eval);
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScGpuHosts gpu_hosts = sc_gpu_hosts(scratch, eval->state);
    const HostSizes *by_host = sizes_by_host(eval, scratch);
    ScList moves = {0};
    SC_EACH (const ScQueueConfig, queue, eval->state->queues) {
        if (!sc_spend(eval, eval->state->host_count + 500, 2))
            return (ScList){0};
        if (is_ruled_out(eval, &gpu_hosts, queue))
            continue;
        SC_ADD(eval->arena, &moves, ScMove, queue, least_losses(eval, by_host, queue),
               most_minutes(queue),
               queue->priority - priority > MAX(priority, ORDINARY_PRIORITY_GAP),
               may_use(eval, queue) == SC_MAYBE,
               !own_hosts || !queue->hosts || sc_host_sets_overlap(own_hosts, queue->hosts),
               queue->resreq || queue->sizes.length || queue->dispatch_window || queue->run_window,
               ABS(queue->priority - priority), is_for_more_memory(eval, queue),
               .position = moves.length);
    }
    g_qsort_with_data(moves.items, (int)moves.length, sizeof(void *), best_first,
                      (void *)eval->request);
    return moves;
}

gboolean sc_rank_move(const ScEvaluation *eval, ScList moves, guint index)
{
    ScMove *move = moves.items[index];
    if (move->is_ranked || sc_work_is_spent(eval->work))
        return TRUE;
    move->is_ranked = TRUE;
    double *loss = &move->losses.of[SC_LOSES_SIZE];
    *loss =
        fmax(*loss, sc_loss((double)eval->result->size.tasks.min, most_slots(eval, move->queue)));
    for (; index + 1 < moves.length &&
           best_first(&move, &moves.items[index + 1], (void *)eval->request) > 0;
         index++) {
        moves.items[index] = moves.items[index + 1];
        sc_work_add(eval->work, 1, 40);
    }
    moves.items[index] = move;
    return FALSE;
}

static void add_option(ScVariants *variants, ScList *changes, const char *name, const char *value)
{
    ScArena *arena = variants->eval->arena;
    *changes = sc_changes_with(arena, *changes, name, value);
    sc_list_add(arena, &variants->steps,
                SC_SAY(arena, sc_say_fix_add, .name = name, .text = value));
}

/* A job without -W, -M or -n gains it where the new queue's default would give it less, or other
 * tasks. */
static void keep_defaults(ScVariants *variants, const ScQueueConfig *queue, ScList *changes)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    double minutes = fmin(sc_minutes_given(eval), most_minutes(queue));
    double usual = sc_default_run_limit(queue, eval->application).amount;
    if (!sc_request_find(eval->request, "-W") && usual > 0 && usual < minutes && isfinite(minutes))
        add_option(variants, changes, "-W", sc_minutes_argument(arena, (gint64)minutes));
    double needed = fmax(sc_memory_limit_needed(eval), sc_memory_limit_to_cover(eval));
    /* Nothing says that a job in an unknown queue would have had no limit. */
    double mb = eval->queue || isfinite(needed) ? fmin(needed, most_memory_limit(eval, queue)) : 0;
    usual = sc_default_memory_limit(eval, queue, eval->application).amount;
    if (!eval->request->memory_limit && usual > 0 && usual < mb && isfinite(mb))
        add_option(variants, changes, "-M", sc_memory_argument(arena, mb));
    gint64 tasks = eval->result->size.tasks.min;
    gint64 usual_tasks = queue->tasks_location ? queue->default_tasks : 1;
    if (queue->sizes.length)
        usual_tasks = *(const gint64 *)sc_list_first(queue->sizes);
    if (!eval->request->has_tasks && eval->result->sized && tasks != usual_tasks &&
        !eval->application && sc_resreq_simple(eval->request->resreq))
        add_option(variants, changes, "-n", sc_printf(arena, SC_COUNT, tasks));
}

ScList sc_move_changes(ScVariants *variants, const ScMove *move)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    ScVariants before = *variants;
    ScList changes = sc_one_change(arena, "-q", move->queue->name);
    variants->kind = MAX(variants->kind, SC_FIX_QUEUE);
    variants->steps =
        sc_list_of(arena, SC_SAY(arena, sc_say_fix_queue, .queue = move->queue->name));
    sc_list_extend(arena, &changes, sc_keep_queue_gpus(eval, arena));
    keep_defaults(variants, move->queue, &changes);
    sc_list_extend(arena, &variants->steps, before.steps);

    variants->remarks = (ScList){0};
    sc_list_extend(arena, &variants->remarks, before.remarks);
    if (move->is_urgent)
        sc_list_add(arena, &variants->remarks, SC_SAY(arena, sc_say_remark_priority));
    if (move->may_refuse)
        sc_list_add(arena, &variants->remarks, SC_SAY(arena, sc_say_remark_queue_users));
    if (!move->queue->detailed && !move->queue->run_location)
        sc_list_add(arena, &variants->remarks, SC_SAY(arena, sc_say_remark_queue_unknown));
    return changes;
}
