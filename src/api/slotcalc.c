/* The public functions of libslotcalc. They hide GLib and all internal types from the caller. */
#pragma GCC visibility push(default)
#include "slotcalc/slotcalc.h"
#pragma GCC visibility pop

#include "base/error.h"
#include "base/text.h"
#include "load/cluster.h"
#include "load/context.h"
#include "load/submission.h"
#include "report/json.h"
#include "report/text.h"
#include "result/certain.h"
#include "sched/verdict/evaluate.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT((int)SLOTCALC_FITS == SC_FITS && (int)SLOTCALC_WAITS == SC_WAITS &&
                (int)SLOTCALC_UNCHECKED == SC_UNCHECKED && (int)SLOTCALC_NEVER == SC_NEVER &&
                (int)SLOTCALC_REJECTED == SC_REJECTED);

G_STATIC_ASSERT(SLOTCALC_OPEN == SC_OPEN);

static const char *const no_words[] = {NULL};

/* A copy for the caller to free, with control characters escaped so that it is safe to print. */
static char *printable_copy(const char *text)
{
    GString *copy = g_string_new(NULL);
    sc_text_append_visible(copy, text, strlen(text));
    return g_string_free(copy, FALSE);
}

static void return_error(GError *failure, char **error)
{
    if (failure && error)
        *error = printable_copy(failure->message);
    g_clear_error(&failure);
}

const char *slotcalc_version(void)
{
    return SLOTCALC_VERSION;
}

void slotcalc_free(void *text)
{
    g_free(text);
}

SlotcalcCluster *slotcalc_cluster_new(const char *const *options, const char *const *environment,
                                      char **error)
{
    GError *failure = NULL;
    ScCluster *cluster = sc_read_cluster(options, environment, &failure);
    return_error(failure, error);
    return cluster;
}

void slotcalc_cluster_free(SlotcalcCluster *cluster)
{
    sc_cluster_free(cluster);
}

static gboolean supply_text(G_GNUC_UNUSED ScRequest *request, const char *command,
                            ScFileText *script, void *text, G_GNUC_UNUSED GError **error)
{
    if (!command || strcmp(command, "-") == 0)
        script->text = g_strdup(text);
    return TRUE;
}

SlotcalcRequest *slotcalc_request_new(const char *const *arguments, const char *script,
                                      const char *const *environment, char **error)
{
    const char *first = arguments ? *arguments : NULL;
    gboolean named_bsub = first && (strcmp(first, "bsub") == 0 || g_str_has_suffix(first, "/bsub"));
    ScSubmission submission = {.environment = environment,
                               .named_bsub = named_bsub,
                               .supply_script = supply_text,
                               .data = (void *)script};
    GError *failure = NULL;
    ScRequest *request =
        sc_read_arguments(first ? arguments + named_bsub : no_words, &submission, &failure);
    return_error(failure, error);
    return request;
}

void slotcalc_request_free(SlotcalcRequest *request)
{
    sc_request_free(request);
}

/* The user's groups are looked up only if the cluster has rules about users, so a context belongs
 * to one cluster. */
struct SlotcalcContext {
    ScArena *arena;
    const ScCluster *cluster;
    ScUser user;
    gint64 time;
};

static gboolean check_context(const char *user, gint64 unix_time, GError **error)
{
    /* This also catches a time that is given in milliseconds by mistake. */
    const gint64 year_10000 = G_GINT64_CONSTANT(253402300800);
    if (user && !*user)
        return sc_fail(error, SC_FAILURE_USAGE, "the user's name is empty");
    return unix_time == SLOTCALC_NOW || (unix_time >= 0 && unix_time < year_10000) ||
           sc_fail(error, SC_FAILURE_USAGE,
                   "the time %" G_GINT64_FORMAT " is not a second of the years 1970 to 9999",
                   unix_time);
}

SlotcalcContext *slotcalc_context_new(const SlotcalcCluster *cluster, const char *user,
                                      long long unix_time, char **error)
{
    GError *failure = NULL;
    if (!check_context(user, unix_time, &failure)) {
        return_error(failure, error);
        return NULL;
    }
    ScArena *arena = sc_arena_new();
    return SC_MAKE(arena, SlotcalcContext, arena, cluster, sc_read_user(arena, user, cluster),
                   unix_time);
}

void slotcalc_context_free(SlotcalcContext *context)
{
    if (context)
        sc_arena_free(context->arena);
}

SlotcalcResult *slotcalc_evaluate(const SlotcalcRequest *request, const SlotcalcContext *context,
                                  char **error)
{
    ScContext call = {.user = context->user, .time = context->time};
    if (call.time == SLOTCALC_NOW)
        sc_read_time(NULL, &call.time, NULL);
    GError *failure = NULL;
    ScResult *result = sc_evaluate(request, context->cluster, &call, &failure);
    return_error(failure, error);
    return result;
}

void slotcalc_result_free(SlotcalcResult *result)
{
    sc_result_free(result);
}

SlotcalcVerdict slotcalc_result_verdict(const SlotcalcResult *result)
{
    return (SlotcalcVerdict)result->verdict;
}

int slotcalc_result_certain(const SlotcalcResult *result)
{
    return sc_result_is_certain(result);
}

char *slotcalc_result_text(const SlotcalcResult *result)
{
    GString *out = g_string_new(NULL);
    sc_report_text(out, result, FALSE);
    return g_string_free(out, FALSE);
}

char *slotcalc_result_json(const SlotcalcResult *result)
{
    GString *out = g_string_new(NULL);
    sc_report_json(out, result);
    return g_string_free(out, FALSE);
}

char *slotcalc_result_field(const SlotcalcResult *result, const char *field, char **error)
{
    GString *out = g_string_new(NULL);
    GError *failure = NULL;
    gboolean known = sc_report_field(out, result, field, &failure);
    return_error(failure, error);
    return g_string_free(g_string_truncate(out, known ? out->len - 1 : 0), !known);
}

static int give_range(gboolean known, ScRange from, SlotcalcRange *range)
{
    if (known)
        *range = (SlotcalcRange){from.min, from.max};
    return known != FALSE;
}

int slotcalc_result_tasks(const SlotcalcResult *result, SlotcalcRange *range)
{
    return give_range(result->sized, result->size.tasks, range);
}

int slotcalc_result_slots(const SlotcalcResult *result, SlotcalcRange *range)
{
    return give_range(result->sized && !result->slots_unknown, result->size.slots, range);
}

int slotcalc_result_hosts(const SlotcalcResult *result, SlotcalcRange *range)
{
    return give_range(result->sized && !result->slots_unknown, result->size.hosts, range);
}

int slotcalc_result_gpus(const SlotcalcResult *result, SlotcalcRange *range)
{
    return give_range(result->sized && result->size.gpus.max > 0, result->size.gpus, range);
}

int slotcalc_result_memory(const SlotcalcResult *result, SlotcalcMemoryRange *range)
{
    if (result->memory.reserved)
        *range = (SlotcalcMemoryRange){result->size.memory.min, result->size.memory.max};
    return result->memory.reserved != FALSE;
}

long long slotcalc_result_grant(const SlotcalcResult *result)
{
    return result->grant;
}

const char *slotcalc_result_queue(const SlotcalcResult *result)
{
    return result->queue;
}

/* NULL if the list has no such item. */
static const void *item_at(ScList list, size_t index)
{
    return index < list.length ? list.items[index] : NULL;
}

size_t slotcalc_reason_count(const SlotcalcResult *result)
{
    return result->reasons.length;
}

SlotcalcVerdict slotcalc_reason_effect(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    return reason ? (SlotcalcVerdict)reason->effect : SLOTCALC_FITS;
}

int slotcalc_reason_certain(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    return reason && sc_reason_is_certain(reason);
}

const char *slotcalc_reason_code(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    return reason ? sc_code_names[reason->code] : NULL;
}

char *slotcalc_reason_message(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    g_autoptr(ScArena) arena = sc_arena_new();
    return reason ? printable_copy(sc_reason_message(arena, result, reason)) : NULL;
}

const char *slotcalc_reason_limit(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    return reason ? reason->limit : NULL;
}

const char *slotcalc_reason_source(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    return reason ? reason->limit_location : NULL;
}

double slotcalc_reason_need(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    return reason ? reason->figures.need : NAN;
}

double slotcalc_reason_have(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    return reason ? reason->figures.have : NAN;
}

double slotcalc_reason_used(const SlotcalcResult *result, size_t index)
{
    const ScReason *reason = item_at(result->reasons, index);
    return reason ? reason->figures.used : NAN;
}

size_t slotcalc_fix_count(const SlotcalcResult *result)
{
    return result->suggestions.length;
}

const char *const *slotcalc_fix_args(const SlotcalcResult *result, size_t index)
{
    const ScSuggestion *fix = item_at(result->suggestions, index);
    if (!fix)
        return NULL;
    return fix->words.length ? (const char *const *)fix->words.items : no_words;
}

char *slotcalc_fix_message(const SlotcalcResult *result, size_t index)
{
    const ScSuggestion *fix = item_at(result->suggestions, index);
    g_autoptr(ScArena) arena = sc_arena_new();
    return fix ? printable_copy(sc_suggestion_message(arena, result, fix)) : NULL;
}

int slotcalc_fix_slots(const SlotcalcResult *result, size_t index, SlotcalcRange *range)
{
    const ScSuggestion *fix = item_at(result->suggestions, index);
    return fix && give_range(TRUE, fix->slots, range);
}
