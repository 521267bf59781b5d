/* The public functions, which keep GLib out of the caller's sight. */
#pragma GCC visibility push(default)
#include "slotcalc/slotcalc.h"
#pragma GCC visibility pop

#include "base/error.h"
#include "base/text.h"
#include "eval/evaluate.h"
#include "load/cluster.h"
#include "load/context.h"
#include "load/submission.h"
#include "report/json.h"
#include "report/text.h"

#include <string.h>

G_STATIC_ASSERT((int)SLOTCALC_FITS == SC_FITS && (int)SLOTCALC_WAITS == SC_WAITS &&
                (int)SLOTCALC_UNCHECKED == SC_UNCHECKED && (int)SLOTCALC_NEVER == SC_NEVER &&
                (int)SLOTCALC_REJECTED == SC_REJECTED);

static void hand_over(GError *failure, char **error)
{
    if (failure && error) {
        GString *message = g_string_new(NULL);
        sc_text_append_visible(message, failure->message, strlen(failure->message));
        *error = g_string_free(message, FALSE);
    }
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
    hand_over(failure, error);
    return cluster;
}

void slotcalc_cluster_free(SlotcalcCluster *cluster)
{
    sc_cluster_free(cluster);
}

static gboolean supply_text(ScRequest *request, const char *command, ScFileText *script, void *text,
                            GError **error)
{
    (void)request;
    (void)error;
    if (!command || strcmp(command, "-") == 0)
        script->text = g_strdup(text);
    return TRUE;
}

SlotcalcRequest *slotcalc_request_new(const char *const *arguments, const char *script,
                                      const char *const *environment, char **error)
{
    static const char *const none[] = {NULL};
    const char *first = arguments ? *arguments : NULL;
    gboolean named_bsub = first && (strcmp(first, "bsub") == 0 || g_str_has_suffix(first, "/bsub"));
    ScSubmission submission = {.environment = environment,
                               .named_bsub = named_bsub,
                               .supply_script = supply_text,
                               .data = (void *)script};
    GError *failure = NULL;
    ScRequest *request =
        sc_read_arguments(first ? arguments + named_bsub : none, &submission, &failure);
    hand_over(failure, error);
    return request;
}

void slotcalc_request_free(SlotcalcRequest *request)
{
    sc_request_free(request);
}

/* The user's groups are looked up only if the cluster asks about them, so the two go together. */
struct SlotcalcContext {
    ScArena *arena;
    const ScCluster *cluster;
    ScUser user;
    gint64 time;
};

static gboolean check_context(const char *user, gint64 unix_time, GError **error)
{
    /* A time in milliseconds, a likely slip, is beyond it too. */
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
        hand_over(failure, error);
        return NULL;
    }
    ScArena *arena = sc_arena_new();
    SlotcalcContext *context = SC_NEW(arena, SlotcalcContext);
    *context = (SlotcalcContext){arena, cluster, sc_read_user(arena, user, cluster), unix_time};
    return context;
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
    hand_over(failure, error);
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
    return result->certain != FALSE;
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
    hand_over(failure, error);
    return g_string_free(g_string_truncate(out, known ? out->len - 1 : 0), !known);
}
