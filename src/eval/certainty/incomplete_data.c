#include "eval/certainty/incomplete_data.h"

#include "eval/certainty/facts.h"

enum { MOST_SHOWN = 3 };

/* An error inside a queue or an application matters only to jobs that use it. */
static gboolean concerns_job(const ScEvaluation *eval, const ScReadError *error)
{
    const char *application =
        eval->application ? eval->application->name : sc_request_value(eval->request, "-app");
    if (!error->subject && error->kinds == SC_KIND(SC_REC_APPLICATION))
        return application || sc_settings_get(&eval->state->settings, "DEFAULT_APPLICATION");
    if (error->kinds == SC_KIND(SC_REC_HOST_GPU))
        return sc_uses_host_gpus(eval);
    if (!error->subject || (error->kinds & SC_KIND(SC_REC_LIMIT)))
        return TRUE;
    return g_strcmp0(error->subject, eval->result->queue) == 0 ||
           g_strcmp0(error->subject, application) == 0 ||
           sc_list_has_string(eval->request->queues, error->subject);
}

/* A Limit section can replace a host's MXJ, and ReservationUsage can lower what several tasks need
 * of a host. A reason about the size of hosts names neither, but assumes that none was missed. */
static gboolean could_make_room(const ScResult *result, const ScReadError *error,
                                const ScReason *reason)
{
    ScCounted counted = reason->figures.counted;
    gboolean of_size = reason->grounds.needs_host_list &&
                       (counted != SC_NO_FIGURES || reason->code == SC_CODE_NO_PLACEMENT);
    return of_size && !error->subject &&
           (error->kinds & (SC_KIND(SC_REC_LIMIT) | SC_KIND(SC_REC_RESERVATION_USAGE))) &&
           (result->size.tasks.min > 1 || counted == SC_SLOTS);
}

static gboolean could_undo(const ScReadError *error, const ScReason *reason)
{
    const ScKinds settings = SC_KIND(SC_REC_CONF) | SC_KIND(SC_REC_PARAMETERS);
    ScKinds shared = error->kinds & (reason->grounds.kinds ? reason->grounds.kinds | settings : 0);
    /* Another limit can only stop more jobs, unless it replaces this one. */
    if (shared == SC_KIND(SC_REC_LIMIT) && error->subject && !reason->grounds.replaceable)
        return g_strcmp0(error->subject, reason->limit) == 0;
    return shared != 0;
}

/* Returns whether the line that could not be read might change the result. */
static gboolean doubt_read_error(ScEvaluation *eval, const ScReadError *error)
{
    ScResult *result = eval->result;
    if (!error->kinds || !concerns_job(eval, error))
        return FALSE;
    gboolean may_hide_a_limit = !sc_verdict_blocks(result->verdict) && result->sized;
    gboolean matters = may_hide_a_limit;
    SC_EACH (ScReason, reason, result->reasons) {
        if (may_hide_a_limit || could_undo(error, reason) ||
            could_make_room(result, error, reason)) {
            sc_doubt(eval, reason, sc_say_assume_unread_harmless);
            matters = TRUE;
        }
    }
    if (matters)
        sc_result_assume(result, SC_SAY(eval->arena, sc_say_assume_unread_harmless));
    return matters;
}

static void report(ScEvaluation *eval, ScSeverity severity, const char *sentence,
                   const ScReadError *error, guint count)
{
    SC_DIAGNOSE(eval, severity, SC_CODE_UNREAD_LINE, SC_NOWHERE, sentence, .text = error->message,
                .count = count,
                .location = sc_file_line_text(eval->arena, error->file, error->line));
}

static void doubt_read_errors(ScEvaluation *eval)
{
    guint shown = 0;
    guint others = 0;
    const ScReadError *first_other = NULL;
    SC_EACH (const ScReadError, error, eval->state->read_errors) {
        if (doubt_read_error(eval, error) && shown < MOST_SHOWN) {
            report(eval, SC_WARNING, sc_say_unread_line, error, 1);
            shown++;
        } else if (others++ == 0) {
            first_other = error;
        }
    }
    if (others == 1)
        report(eval, SC_NOTE, sc_say_unread_line, first_other, 1);
    else if (others)
        report(eval, SC_NOTE, shown ? sc_say_more_unread_lines : sc_say_unread_lines, first_other,
               others);
}

/* What must be assumed for the known hosts to be all that the job could use; NULL if nothing. */
static const ScStatement *host_list_assumption(ScEvaluation *eval)
{
    const ScClusterState *state = eval->state;
    const ScQueueConfig *queue = eval->queue;
    if (queue && (queue->borrows || queue->forwards))
        return SC_SAY(eval->arena,
                      queue->forwards ? sc_say_assume_no_remote_hosts
                                      : sc_say_assume_no_borrowed_hosts,
                      .queue = queue->name);
    return state->host_list_assumption
               ? SC_SAY(eval->arena, sc_say_text, .text = state->host_list_assumption)
               : NULL;
}

void sc_doubt_incomplete_data(ScEvaluation *eval)
{
    const ScStatement *about_hosts = host_list_assumption(eval);
    gboolean forwards = eval->queue && eval->queue->forwards;
    /* An advance reservation or a service class brings hosts and limits of its own. */
    gboolean privileged =
        sc_request_find(eval->request, "-U") || sc_request_find(eval->request, "-sla");
    SC_EACH (ScReason, reason, eval->result->reasons) {
        gboolean of_this_cluster = reason->effect == SC_NEVER && reason->grounds.kinds;
        if (about_hosts && (reason->grounds.needs_host_list || (forwards && of_this_cluster)))
            sc_result_doubt_reason(eval->result, reason, about_hosts);
        if (privileged && of_this_cluster)
            sc_result_doubt_reason(eval->result, reason,
                                   SC_SAY(eval->arena, sc_say_assume_no_privilege));
    }
    doubt_read_errors(eval);
}
