/* LSF's refusal decides the verdict. slotcalc's own check adds the numbers and the fixes, but only
 * if it finds the same cause. */
#include "why/refused.h"

#include "eval/evaluate.h"
#include "why/bsub_line.h"
#include "why/refusals.h"

#include <string.h>

static gboolean is_cause(const ScRefusalCause *cause, const ScReason *reason)
{
    if (cause->side == SC_NO_CAUSE)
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

/* Returns the reason of slotcalc's own check that explains the refusal, or NULL. */
static ScReason *matching_reason(const ScResult *result, const ScRefusalKind *kind)
{
    if (!kind || !sc_verdict_blocks(result->verdict))
        return NULL;
    SC_EACH (ScReason, reason, result->reasons) {
        gboolean matches = result->refusal->by_own_hook;
        for (gsize i = 0; i < SC_MOST_REFUSAL_CAUSES; i++)
            matches |= is_cause(&kind->causes[i], reason);
        if (matches && sc_verdict_blocks(reason->effect))
            return reason;
    }
    return NULL;
}

/* Whether slotcalc has all that it needs to find this kind of refusal by itself. */
static gboolean was_checked(const ScResult *result, const ScRefusalKind *kind,
                            const ScQueueConfig *queue)
{
    return result->job->tasks_known && result->job->resreq_known && queue && queue->detailed &&
           (result->refusal->by_own_hook ||
            (kind->causes[0].side != SC_NO_CAUSE && (kind->flags & SC_REFUSAL_OF_QUEUE)));
}

/* What to say of a known refusal that slotcalc's own check does not explain. */
static void advise(ScResult *result, const ScRefusalKind *kind, const ScQueueConfig *queue)
{
    ScArena *arena = result->arena;
    const ScRefusal *refusal = result->job->refusal;
    ScList *advice = &result->refusal->advice;
    const char *name = sc_list_first(result->request->queues);
    gboolean has_options = refusal->typed || result->request->options.length;
    name = name || !result->job->tasks_known ? name : result->queue;
    if (was_checked(result, kind, queue))
        sc_list_add(arena, advice, SC_SAY(arena, sc_say_refusal_facts_differ));
    if (!result->refusal->by_own_hook)
        sc_list_add(arena, advice, SC_SAY(arena, sc_say_text, .text = kind->advice));
    if (kind->command)
        sc_list_add(arena, advice,
                    SC_SAY(arena,
                           name && (kind->flags & SC_REFUSAL_OF_QUEUE) ? sc_say_refusal_see_queue
                                                                       : sc_say_refusal_see,
                           .text = kind->command, .queue = name));
    if (sc_refusal_is_of_bsub(refusal) && kind->causes[0].side != SC_NO_CAUSE &&
        !(kind->flags & SC_REFUSAL_PASSES) && !result->job->resreq_known)
        sc_list_add(arena, advice,
                    SC_SAY(arena, has_options ? sc_say_refusal_needs_script
                                              : sc_say_refusal_needs_request));
}

static ScReason *reason_from_words(ScResult *result, const ScRefusalKind *kind)
{
    ScArena *arena = result->arena;
    const ScRefusal *refusal = result->job->refusal;
    const char *sentence = !sc_refusal_is_of_bsub(refusal) ? sc_say_change_refused
                           : refusal->is_retried           ? sc_say_not_submitted_yet
                           : result->refusal->passes       ? sc_say_refused_for_now
                                                           : sc_say_refused;
    const ScStatement *cause = SC_SAY(arena,
                                      result->refusal->by_own_hook ? sc_say_because_of_hook
                                      : kind                       ? sc_say_because
                                      : refusal->lacks_cause       ? sc_say_cause_not_shown
                                                                   : sc_say_cause_unknown,
                                      .text = result->refusal->meaning);
    return sc_reason_new(arena, SC_REJECTED,
                         kind && (kind->flags & SC_REFUSAL_ESUB) ? SC_CODE_ESUB_REFUSED
                         : result->refusal->passes               ? SC_CODE_REFUSED_FOR_NOW
                                                                 : SC_CODE_REFUSED,
                         SC_SAY(arena, sentence, .name = refusal->program, .part = cause));
}

/* Makes `first` the decisive reason. Of the others, only those that would stop the job remain. */
static void lead_with(ScResult *result, ScReason *first)
{
    ScList all = result->reasons;
    gboolean is_stopped = sc_verdict_blocks(result->verdict) && result->job->resreq_known;
    result->reasons = (ScList){0};
    SC_EACH (const ScReason, reason, all) {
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
        suggestion->only_corrects &= !suggestion->bsub_line.length;
        if (!job->tasks_known || !job->resreq_known)
            sc_list_add(result->arena, &suggestion->caveats,
                        SC_SAY(result->arena, sc_say_caveat_script_not_shown));
    }
}

ScResult *sc_explain_refused(const ScJob *job, const ScCluster *cluster, const ScContext *context,
                             GError **error)
{
    ScResult *result = sc_evaluate_bsub(job->request, cluster, context, error);
    if (!result)
        return NULL;
    ScArena *arena = result->arena;
    const ScRefusal *refusal = job->refusal;
    const ScRefusalKind *kind = sc_refusal_kind(refusal->text, NULL, NULL);
    result->job = job;
    result->refusal = SC_MAKE(arena, ScExplainedRefusal, .meaning = kind ? kind->meaning : NULL,
                              .by_own_hook = kind && (kind->flags & SC_REFUSAL_ESUB) &&
                                             is_from_own_hook(refusal));
    /* What the text does not show must not be replaced by defaults. */
    gboolean is_shown = job->tasks_known || job->request->queues.length || result->diags.errors;
    ScReason *reason = is_shown ? matching_reason(result, kind) : NULL;
    if (reason && reason->figures.counted == SC_TASKS && !job->tasks_known)
        reason = NULL;
    result->refusal->reproduced = reason != NULL;
    result->refusal->passes = !reason && kind && (kind->flags & SC_REFUSAL_PASSES);
    const ScQueueConfig *queue =
        is_shown && result->queue
            ? sc_queue_config_find(sc_cluster_state_at(cluster, 0)->queues, result->queue)
            : NULL;
    if (!reason)
        result->suggestions = result->assumptions = result->not_checked = (ScList){0};
    if (kind && !reason)
        advise(result, kind, queue);
    else if (!result->suggestions.length && !result->refusal->by_own_hook && !refusal->lacks_cause)
        sc_list_add(arena, &result->refusal->advice,
                    SC_SAY(arena, kind ? sc_say_text : sc_say_refusal_ask,
                           .text = kind ? kind->advice : NULL));
    else if (refusal->lacks_cause)
        sc_list_add(arena, &result->refusal->advice, SC_SAY(arena, sc_say_refusal_needs_words));
    if (refusal->later_id)
        sc_list_add(arena, &result->refusal->advice,
                    SC_SAY(arena, sc_say_refusal_later_job, .name = refusal->later_id));
    lead_with(result, reason ? reason : reason_from_words(result, kind));
    complete_fixes(result);
    result->confirmed = TRUE;
    result->queue = is_shown ? result->queue : NULL;
    result->sized &= job->tasks_known;
    result->slots_unknown = !job->resreq_known;
    result->tightest = NULL;
    result->grant = -1;
    result->placement = (ScList){0};
    return result;
}
