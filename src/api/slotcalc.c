/* The public functions, which keep GLib out of the caller's sight. */
#include "slotcalc/slotcalc.h"

#include "base/text.h"
#include "eval/evaluate.h"
#include "read/cluster_options.h"
#include "read/context.h"
#include "read/submission.h"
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

void slotcalc_free(char *text)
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
    ScSubmission submission = {
        .environment = environment, .supply_script = supply_text, .data = (void *)script};
    GError *failure = NULL;
    ScRequest *request = sc_read_arguments(arguments, &submission, &failure);
    hand_over(failure, error);
    return request;
}

void slotcalc_request_free(SlotcalcRequest *request)
{
    sc_request_free(request);
}

struct SlotcalcContext {
    ScArena *arena;
    ScContext context;
};

SlotcalcContext *slotcalc_context_new(const SlotcalcCluster *cluster, const char *user,
                                      long long unix_time)
{
    ScArena *arena = sc_arena_new();
    SlotcalcContext *context = SC_NEW(arena, SlotcalcContext);
    *context =
        (SlotcalcContext){arena, {.user = sc_read_user(arena, user, cluster), .time = unix_time}};
    return context;
}

void slotcalc_context_free(SlotcalcContext *context)
{
    if (context)
        sc_arena_free(context->arena);
}

SlotcalcResult *slotcalc_evaluate(const SlotcalcRequest *request, const SlotcalcCluster *cluster,
                                  const SlotcalcContext *context, char **error)
{
    GError *failure = NULL;
    ScResult *result = sc_evaluate(request, cluster, &context->context, &failure);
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
