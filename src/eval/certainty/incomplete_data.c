#include "eval/certainty/incomplete_data.h"

#include <string.h>

enum { MOST_SHOWN = 3 };

static gboolean concerns(const ScPass *pass, const ScProblem *problem)
{
    const char *application =
        pass->application ? pass->application->name : sc_request_value(pass->request, "-app");
    if (!problem->subject || (problem->kinds & SC_KIND(SC_REC_LIMIT)))
        return TRUE;
    return g_strcmp0(problem->subject, pass->result->queue) == 0 ||
           g_strcmp0(problem->subject, application) == 0 ||
           sc_list_has_string(pass->request->queues, problem->subject);
}

static gboolean could_undo(const ScProblem *problem, const ScReason *reason)
{
    const guint settings = SC_KIND(SC_REC_CONF) | SC_KIND(SC_REC_PARAMETERS);
    guint shared = problem->kinds & (reason->kinds ? reason->kinds | settings : 0);
    /* Another limit can only add to the obstacles, unless it takes this one's place. */
    if (shared == SC_KIND(SC_REC_LIMIT) && problem->subject && !reason->replaceable)
        return g_strcmp0(problem->subject, reason->limit) == 0;
    return shared != 0;
}

static gboolean weigh_problem(ScPass *pass, const ScProblem *problem)
{
    ScResult *result = pass->result;
    if (!problem->kinds || !concerns(pass, problem))
        return FALSE;
    gboolean may_hide_obstacle = !sc_verdict_blocks(result->verdict) && result->sized;
    gboolean matters = may_hide_obstacle;
    SC_EACH (ScReason, reason, result->reasons) {
        gboolean undone = could_undo(problem, reason);
        reason->certain &= !undone && !may_hide_obstacle;
        matters |= undone;
    }
    if (matters)
        sc_pass_assume(pass, "what could not be read of the cluster's files does not change this");
    return matters;
}

static void weigh_problems(ScPass *pass)
{
    ScDiags *diags = &pass->result->diags;
    guint shown = 0;
    guint others = 0;
    const ScProblem *first_other = NULL;
    SC_EACH (const ScProblem, problem, pass->site->problems) {
        if (weigh_problem(pass, problem) && shown < MOST_SHOWN) {
            sc_diag(diags, SC_WARNING, "unread-line", SC_NOWHERE, "%s: %s",
                    sc_place_text(pass->arena, problem->file, problem->line), problem->message);
            shown++;
        } else if (others++ == 0) {
            first_other = problem;
        }
    }
    if (others == 1)
        sc_diag(diags, SC_NOTE, "unread-line", SC_NOWHERE, "%s: %s",
                sc_place_text(pass->arena, first_other->file, first_other->line),
                first_other->message);
    else if (others)
        sc_diag(diags, SC_NOTE, "unread-line", SC_NOWHERE,
                "%u %sparts of the cluster's facts could not be read, the first %s %s; --print "
                "unread lists them",
                others, shown ? "more " : "", first_other->line ? "at" : "from",
                sc_place_text(pass->arena, first_other->file, first_other->line));
}

static const char *doubt_about_hosts(ScPass *pass)
{
    const gint64 day = (gint64)SC_DAY_MINUTES * 60;
    gint64 age = pass->site->host_stamp ? pass->context->time - pass->site->host_stamp : 0;
    if (pass->queue && (pass->queue->borrows || pass->queue->forwards))
        return sc_printf(pass->arena, "the hosts that queue %s %s would not help",
                         pass->queue->name,
                         pass->queue->forwards ? "forwards jobs to" : "can borrow");
    if (age > day)
        return sc_printf(pass->arena, "no host has changed since the snapshot, which is %s old",
                         sc_count_of(pass->arena, age / day, "day"));
    return pass->site->host_doubt;
}

void sc_weigh_doubts(ScPass *pass)
{
    const char *doubt = doubt_about_hosts(pass);
    /* A reservation or a service class brings hosts and limits of its own. */
    gboolean privileged =
        sc_request_find(pass->request, "-U") || sc_request_find(pass->request, "-sla");
    SC_EACH (ScReason, reason, pass->result->reasons) {
        gboolean forwarded =
            pass->queue && pass->queue->forwards && reason->effect == SC_NEVER && reason->kinds;
        if (doubt && (reason->needs_host_list || forwarded)) {
            reason->certain = FALSE;
            sc_pass_assume(pass, doubt);
        }
        if (privileged && reason->effect == SC_NEVER && reason->kinds) {
            reason->certain = FALSE;
            sc_pass_assume(pass, "-U and -sla give the job no further hosts or slots");
        }
    }
    weigh_problems(pass);
}
