/* LSF's refusal decides the verdict. slotcalc's own check adds the numbers and the fixes, but only
 * if it finds the same cause. */
#include "why/refused.h"

#include "base/text.h"
#include "eval/evaluate.h"
#include "why/bsub_line.h"
#include "why/refusals.h"

#include <string.h>

/* What the steps below share. */
typedef struct {
    ScResult *result;
    const ScRefusal *refusal;
    const ScRefusalKind *kind;  /* NULL if LSF's words are not known */
    const char *queue_name;     /* NULL if the text does not show it */
    const ScQueueConfig *queue; /* NULL unless all of its settings are known */
    gboolean lacks_user;        /* the refusal depends on the user, who is not known */
    gboolean has_variables;     /* the command has shell variables, whose values are not known */
} Case;

#define ADVISE(c, ...)                                                                             \
    sc_list_add((c)->result->arena, &(c)->result->refusal->advice,                                 \
                SC_SAY((c)->result->arena, __VA_ARGS__))

static gboolean has_flag(const Case *c, guint flag)
{
    return c->kind && (c->kind->flags & flag);
}

static gboolean is_cause(const Case *c, const ScRefusalCause *cause, const ScReason *reason)
{
    if (reason->code == SC_CODE_SITE_RULE)
        return has_flag(c, SC_REFUSAL_ESUB) && !c->has_variables;
    if (cause->side == SC_NO_CAUSE || (cause->is_last_resort && !c->queue))
        return FALSE;
    if (cause->option) {
        const ScSource *source = reason->diag ? reason->diag->location.source : NULL;
        return source && g_strcmp0(source->option, cause->option) == 0;
    }
    gboolean above = reason->figures.need > reason->figures.have;
    return reason->code == cause->code &&
           (!cause->limit || g_strcmp0(reason->limit, cause->limit) == 0) &&
           (cause->side == SC_EITHER_SIDE || above == (cause->side == SC_ABOVE_LIMIT));
}

/* Whether slotcalc's hook printed the lines, and did more than warn. See esub/message.c. */
static gboolean is_from_own_hook(const ScRefusal *refusal)
{
    gboolean found = FALSE;
    SC_EACH (const char, line, refusal->lines) {
        found |= g_str_has_prefix(line, "slotcalc: ");
        found &= !strstr(line, SC_HOOK_ONLY_WARNS);
    }
    return found;
}

/* The shell has replaced a variable before bsub saw it, unless single quotes kept it. */
static gboolean is_about_variable(const Case *c, const ScDiag *diag)
{
    const ScSource *source = diag ? diag->location.source : NULL;
    return source && !source->file && c->refusal->typed && !strchr(c->refusal->typed, '\'') &&
           strchr(source->text, '$');
}

/* Removes what slotcalc has said of such variables. */
static void forget_variables(Case *c)
{
    ScResult *result = c->result;
    ScList diags = result->diags.list;
    ScList reasons = result->reasons;
    result->diags.list = result->reasons = (ScList){0};
    SC_EACH (const ScDiag, diag, diags) {
        if (!is_about_variable(c, diag))
            sc_list_add(result->arena, &result->diags.list, diag);
    }
    SC_EACH (const ScReason, reason, reasons) {
        if (!is_about_variable(c, reason->diag))
            sc_list_add(result->arena, &result->reasons, reason);
    }
    c->has_variables = result->reasons.length < reasons.length;
    if (c->has_variables)
        result->suggestions = (ScList){0};
    if (c->queue_name && strchr(c->queue_name, '$'))
        c->queue_name = NULL;
}

/* Whether the reason is about options that the text shows, and not about defaults in their place.
 */
static gboolean is_about_shown(const ScJob *job, const ScReason *reason)
{
    if (reason->code == SC_CODE_SITE_RULE)
        return job->tasks_known && job->resreq_known;
    return reason->diag || (job->tasks_known && job->resreq_known) ||
           (job->request->queues.length &&
            (job->tasks_known || reason->figures.counted != SC_TASKS));
}

/* Returns the reason of slotcalc's own check that explains the refusal, or NULL. */
static ScReason *matching_reason(const Case *c)
{
    const ScResult *result = c->result;
    if (!c->kind || !sc_verdict_blocks(result->verdict))
        return NULL;
    for (gsize i = 0; i < SC_MOST_REFUSAL_CAUSES; i++) {
        SC_EACH (ScReason, reason, result->reasons) {
            if (sc_verdict_blocks(reason->effect) && is_about_shown(result->job, reason) &&
                (result->refusal->by_own_hook || is_cause(c, &c->kind->causes[i], reason)))
                return reason;
        }
    }
    return NULL;
}

/* States the queue's limit of the kind that LSF names, if it is known. */
static void state_limit(const Case *c)
{
    const ScQueueConfig *queue = c->queue;
    const ScRefusalCause *cause = &c->kind->causes[0];
    ScStatement limit = {sc_say_refusal_maximum, .queue = queue->name};
    if (cause->code == SC_CODE_RUN_LIMIT && queue->run_minutes) {
        limit.sentence = sc_say_refusal_longest;
        limit.figures = (ScFigures){SC_MINUTES, .have = (double)queue->run_minutes};
        limit.location = queue->run_location;
    } else if (cause->code == SC_CODE_TASK_LIMIT && cause->side == SC_BELOW_LIMIT) {
        limit.sentence = sc_say_refusal_minimum;
        limit.figures = (ScFigures){SC_TASKS, .have = (double)queue->tasks.min};
        limit.location = queue->tasks_location;
    } else if (cause->code == SC_CODE_TASK_LIMIT && queue->tasks.max != SC_OPEN) {
        limit.figures = (ScFigures){SC_TASKS, .have = (double)queue->tasks.max};
        limit.location = queue->tasks_location;
    }
    if (limit.location)
        sc_list_add(c->result->arena, &c->result->refusal->advice,
                    SC_COPY(c->result->arena, ScStatement, &limit));
}

static void name_command(const Case *c)
{
    if (c->kind->command && c->queue_name && has_flag(c, SC_REFUSAL_OF_QUEUE))
        ADVISE(c, sc_say_refusal_see_queue, .text = c->kind->command,
               .name = sc_text_shell_word(c->result->arena, c->queue_name));
    else if (c->kind->command)
        ADVISE(c, sc_say_refusal_see, .text = c->kind->command);
}

/* Whether a warning already points at the option that LSF could not read. */
static gboolean has_warning_in(const ScResult *result, const char *option)
{
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (option && diag->location.source &&
            g_strcmp0(diag->location.source->option, option) == 0)
            return TRUE;
    }
    return FALSE;
}

/* For a known refusal that slotcalc's own check does not explain. */
static void advise_without_reason(const Case *c)
{
    const ScJob *job = c->result->job;
    gboolean by_own_hook = c->result->refusal->by_own_hook;
    gboolean is_checked =
        by_own_hook || (c->kind->causes[0].side != SC_NO_CAUSE && !has_flag(c, SC_REFUSAL_PASSES));
    gboolean is_whole = job->tasks_known && job->resreq_known;
    if (is_checked && is_whole && !c->has_variables && c->queue && !c->lacks_user &&
        !has_warning_in(c->result, c->kind->causes[0].option))
        ADVISE(c, sc_say_refusal_facts_differ);
    if (c->queue && has_flag(c, SC_REFUSAL_OF_QUEUE))
        state_limit(c);
    ADVISE(c, by_own_hook ? sc_say_refusal_follow_hook : sc_say_text, .text = c->kind->advice);
    name_command(c);
    if (!is_checked || !sc_refusal_is_of_bsub(c->refusal))
        return;
    if (!is_whole)
        ADVISE(c, c->refusal->typed ? sc_say_refusal_needs_script : sc_say_refusal_needs_request);
    else if (c->has_variables)
        ADVISE(c, sc_say_refusal_needs_values);
    else if (c->lacks_user && c->queue)
        ADVISE(c, sc_say_refusal_needs_user);
}

static void advise(const Case *c, const ScReason *reason)
{
    if (!c->kind) {
        ADVISE(c, c->refusal->lacks_cause ? sc_say_refusal_needs_words : sc_say_refusal_ask);
    } else if (!reason) {
        advise_without_reason(c);
    } else if (!c->result->suggestions.length && !c->result->refusal->by_own_hook &&
               reason->code != SC_CODE_SITE_RULE &&
               !(reason->diag && (reason->diag->hint || reason->diag->fix))) {
        /* A submission that is above a limit on pending jobs by itself is never accepted. */
        ADVISE(c, has_flag(c, SC_REFUSAL_PASSES) ? sc_say_refusal_divide : sc_say_text,
               .text = c->kind->advice);
        name_command(c);
    }
    if (c->refusal->later_id)
        ADVISE(c, sc_say_refusal_later_job, .name = c->refusal->later_id);
}

static ScReason *reason_from_words(const Case *c)
{
    ScArena *arena = c->result->arena;
    gboolean passes = c->result->refusal->passes;
    const char *cause = c->refusal->lacks_cause ? sc_say_cause_not_shown : sc_say_cause_unknown;
    ScStatement *statement = SC_SAY(arena, sc_say_refused, .name = c->refusal->program,
                                    .part = SC_SAY(arena, c->kind ? sc_say_because : cause,
                                                   .text = c->result->refusal->meaning));
    if (!sc_refusal_is_of_bsub(c->refusal))
        statement->sentence = sc_say_change_refused;
    else if (passes)
        statement->sentence =
            c->refusal->is_retried ? sc_say_not_submitted_yet : sc_say_refused_for_now;
    ScCode code = passes ? SC_CODE_REFUSED_FOR_NOW : SC_CODE_REFUSED;
    return sc_reason_new(arena, SC_REJECTED,
                         has_flag(c, SC_REFUSAL_ESUB) ? SC_CODE_ESUB_REFUSED : code, statement);
}

/* Makes `first` the decisive reason. Of the others, only those that would stop the job remain. */
static void lead_with(ScResult *result, ScReason *first)
{
    ScList all = result->reasons;
    gboolean is_stopped = sc_verdict_blocks(result->verdict) && result->job->resreq_known;
    result->reasons = (ScList){0};
    SC_EACH (const ScReason, reason, all) {
        if (reason->code == SC_CODE_SITE_RULE && first->code != SC_CODE_SITE_RULE)
            continue;
        if (reason != first && sc_verdict_blocks(reason->effect) && (is_stopped || reason->diag))
            sc_list_add(result->arena, &result->reasons, reason);
    }
    first->effect = SC_REJECTED;
    first->lsf_text = result->job->refusal->text;
    sc_result_lead_with(result, first);
}

/* Whether bsub would split the typed line into other options than the user meant. */
static gboolean has_unclear_words(const ScRequest *request)
{
    SC_EACH (const ScDiag, diag, request->diags.list) {
        if (diag->code == SC_CODE_UNQUOTED_VALUE || diag->code == SC_CODE_STRAY_WORD ||
            diag->code == SC_CODE_TYPOGRAPHIC || diag->code == SC_CODE_MISSING_VALUE)
            return TRUE;
    }
    return FALSE;
}

static gboolean has_script(const ScRequest *request)
{
    SC_EACH (const ScOption, option, request->given) {
        if (option->origin != SC_FROM_COMMAND_LINE)
            return TRUE;
    }
    return FALSE;
}

static void complete_fixes(ScResult *result)
{
    const ScJob *job = result->job;
    gboolean is_whole_line =
        job->refusal->typed && !has_script(job->request) && !has_unclear_words(job->request);
    SC_EACH (ScSuggestion, suggestion, result->suggestions) {
        if (is_whole_line)
            suggestion->bsub_line =
                sc_bsub_line(result->arena, job->refusal->typed, suggestion->words);
        suggestion->only_corrects &= !suggestion->bsub_line.length &&
                                     !(has_script(job->request) && suggestion->changes.length);
        if (!job->tasks_known || !job->resreq_known)
            sc_list_add(result->arena, &suggestion->caveats,
                        SC_SAY(result->arena, sc_say_caveat_script_not_shown));
    }
}

static Case case_of(ScResult *result, const ScCluster *cluster, const ScContext *context)
{
    const ScJob *job = result->job;
    Case c = {result, job->refusal, .kind = sc_refusal_kind(job->refusal->text, NULL, NULL)};
    /* A script that is not shown may name a queue. Of several queues, LSF does not say which. */
    if (job->request->queues.length == 1 || (job->resreq_known && !job->request->queues.length))
        c.queue_name = result->queue;
    const ScQueueConfig *queue =
        result->queue && (c.queue_name || job->request->queues.length)
            ? sc_queue_config_find(sc_cluster_state_at(cluster, 0)->queues, result->queue)
            : NULL;
    c.queue = queue && queue->detailed ? queue : NULL;
    c.lacks_user = has_flag(&c, SC_REFUSAL_OF_USER) && !context->user.name;
    return c;
}

ScResult *sc_explain_refused(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                             GError **error)
{
    ScResult *result = sc_evaluate_bsub(job->request, cluster, context, error);
    if (!result)
        return NULL;
    result->job = job;
    Case c = case_of(result, cluster, context);
    forget_variables(&c);
    gboolean by_own_hook = has_flag(&c, SC_REFUSAL_ESUB) && is_from_own_hook(job->refusal);
    result->refusal = SC_MAKE(result->arena, ScExplainedRefusal, .by_own_hook = by_own_hook);
    if (c.kind)
        result->refusal->meaning = by_own_hook ? sc_say_refused_by_hook : c.kind->meaning;
    ScReason *reason = matching_reason(&c);
    result->refusal->reproduced = reason != NULL;
    result->refusal->passes = !reason && has_flag(&c, SC_REFUSAL_PASSES);
    if (!reason)
        result->suggestions = result->assumptions = result->not_checked = (ScList){0};
    advise(&c, reason);
    lead_with(result, reason ? reason : reason_from_words(&c));
    complete_fixes(result);
    result->confirmed = TRUE;
    result->queue = job->resreq_known || job->request->queues.length ? result->queue : NULL;
    result->sized &= job->tasks_known;
    result->slots_unknown = !job->resreq_known;
    result->tightest = NULL;
    result->grant = -1;
    result->placement = (ScList){0};
    return result;
}
