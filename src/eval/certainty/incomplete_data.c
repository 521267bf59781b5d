#include "eval/certainty/incomplete_data.h"

#include <string.h>

enum { MOST_SHOWN = 3 };

static gboolean concerns(const ScEvaluation *eval, const ScReadError *read_error)
{
    const char *application =
        eval->application ? eval->application->name : sc_request_value(eval->request, "-app");
    if (!read_error->subject || (read_error->kinds & SC_KIND(SC_REC_LIMIT)))
        return TRUE;
    return g_strcmp0(read_error->subject, eval->result->queue) == 0 ||
           g_strcmp0(read_error->subject, application) == 0 ||
           sc_list_has_string(eval->request->queues, read_error->subject);
}

static gboolean could_undo(const ScReadError *read_error, const ScReason *reason)
{
    const guint settings = SC_KIND(SC_REC_CONF) | SC_KIND(SC_REC_PARAMETERS);
    guint shared = read_error->kinds & (reason->kinds ? reason->kinds | settings : 0);
    /* Another limit can only add to the obstacles, unless it takes this one's place. */
    if (shared == SC_KIND(SC_REC_LIMIT) && read_error->subject && !reason->replaceable)
        return g_strcmp0(read_error->subject, reason->limit) == 0;
    return shared != 0;
}

static gboolean weigh_problem(ScEvaluation *eval, const ScReadError *read_error)
{
    ScResult *result = eval->result;
    if (!read_error->kinds || !concerns(eval, read_error))
        return FALSE;
    gboolean may_hide_obstacle = !sc_verdict_blocks(result->verdict) && result->sized;
    gboolean matters = may_hide_obstacle;
    SC_EACH (ScReason, reason, result->reasons) {
        gboolean undone = could_undo(read_error, reason);
        reason->certain &= !undone && !may_hide_obstacle;
        matters |= undone;
    }
    if (matters)
        sc_pass_assume(eval, "what could not be read of the cluster's files does not change this");
    return matters;
}

static void weigh_problems(ScEvaluation *eval)
{
    ScDiags *diags = &eval->result->diags;
    guint shown = 0;
    guint others = 0;
    const ScReadError *first_other = NULL;
    SC_EACH (const ScReadError, read_error, eval->state->read_errors) {
        if (weigh_problem(eval, read_error) && shown < MOST_SHOWN) {
            sc_diag(diags, SC_WARNING, SC_CODE_UNREAD_LINE, SC_NOWHERE, "%s: %s",
                    sc_file_line_text(eval->arena, read_error->file, read_error->line),
                    read_error->message);
            shown++;
        } else if (others++ == 0) {
            first_other = read_error;
        }
    }
    if (others == 1)
        sc_diag(diags, SC_NOTE, SC_CODE_UNREAD_LINE, SC_NOWHERE, "%s: %s",
                sc_file_line_text(eval->arena, first_other->file, first_other->line),
                first_other->message);
    else if (others)
        sc_diag(diags, SC_NOTE, SC_CODE_UNREAD_LINE, SC_NOWHERE,
                "%u %sparts of the cluster's facts could not be read, the first %s %s; --print "
                "unread lists them",
                others, shown ? "more " : "", first_other->line ? "at" : "from",
                sc_file_line_text(eval->arena, first_other->file, first_other->line));
}

static const char *doubt_about_hosts(ScEvaluation *eval)
{
    const gint64 day = (gint64)SC_DAY_MINUTES * 60;
    gint64 age = eval->state->host_stamp ? eval->context->time - eval->state->host_stamp : 0;
    if (eval->queue && (eval->queue->borrows || eval->queue->forwards))
        return sc_printf(eval->arena, "the hosts that queue %s %s would not help",
                         eval->queue->name,
                         eval->queue->forwards ? "forwards jobs to" : "can borrow");
    if (age > day)
        return sc_printf(eval->arena, "no host has changed since the snapshot, which is %s old",
                         sc_count_of(eval->arena, age / day, "day"));
    return eval->state->host_doubt;
}

void sc_weigh_doubts(ScEvaluation *eval)
{
    const char *doubt = doubt_about_hosts(eval);
    /* A reservation or a service class brings hosts and limits of its own. */
    gboolean privileged =
        sc_request_find(eval->request, "-U") || sc_request_find(eval->request, "-sla");
    SC_EACH (ScReason, reason, eval->result->reasons) {
        gboolean forwarded =
            eval->queue && eval->queue->forwards && reason->effect == SC_NEVER && reason->kinds;
        if (doubt && (reason->needs_host_list || forwarded)) {
            reason->certain = FALSE;
            sc_pass_assume(eval, doubt);
        }
        if (privileged && reason->effect == SC_NEVER && reason->kinds) {
            reason->certain = FALSE;
            sc_pass_assume(eval, "-U and -sla give the job no further hosts or slots");
        }
    }
    weigh_problems(eval);
}
