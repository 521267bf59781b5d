#include "eval/certainty/keywords.h"

#include "base/text.h"
#include "cluster/keywords.h"

enum { MOST_NAMED = 5 };

static gboolean is_unknown(const ScSkippedKeyword *skipped)
{
    return skipped->row->class == SC_KEYWORD_UNKNOWN;
}

/* The keyword and where it is set. */
static const ScStatement *mention(ScEvaluation *eval, const ScSkippedKeyword *skipped)
{
    const char *sentence = is_unknown(skipped) ? sc_say_named_at : sc_say_keyword_at;
    return SC_SAY(eval->arena, skipped->value ? sentence : sc_say_section_at, .name = skipped->name,
                  .text = skipped->value, .location = skipped->location);
}

/* The same, and what is known about it. */
static const ScStatement *describe(ScEvaluation *eval, const ScSkippedKeyword *skipped)
{
    const ScStatement *part = mention(eval, skipped);
    if (!is_unknown(skipped))
        return SC_SAY(eval->arena, sc_say_keyword_effect, .part = part,
                      .text = skipped->row->effect);
    g_autofree char *name = g_ascii_strup(skipped->name, -1);
    const char *meant = sc_keyword_nearest(eval->arena, skipped->place, name);
    return SC_SAY(eval->arena, meant ? sc_say_keyword_misspelt : sc_say_keyword_unknown,
                  .part = part, .name = meant);
}

/* Whether the keyword belongs to a queue or an application other than the job's. */
static gboolean is_of_another(const ScEvaluation *eval, const ScSkippedKeyword *skipped)
{
    if (skipped->place != SC_REC_QUEUE && skipped->place != SC_REC_APPLICATION)
        return FALSE;
    const ScQueueConfig *own = skipped->place == SC_REC_QUEUE ? eval->queue : eval->application;
    return !own || strcmp(own->name, skipped->subject) != 0;
}

/* The queues that bsub chooses from. A keyword in one that refused the job might let it in. */
static ScList offered_queues(ScEvaluation *eval)
{
    const char *defaults = sc_settings_value(&eval->state->settings, "DEFAULT_QUEUE");
    if (eval->request->queues.length || !defaults)
        return eval->request->queues;
    return sc_text_split(eval->arena, defaults, "\"" SC_BLANKS);
}

/* A keyword of a limit may keep the job out of that limit, or make it replace an older one. */
static gboolean could_undo_by_limit(const ScSkippedKeyword *skipped, const ScReason *reason)
{
    return reason->grounds.replaceable ||
           g_strcmp0(reason->limit_location, skipped->subject) == 0 ||
           (reason->grounds.kinds & skipped->kinds & ~SC_KIND(SC_REC_LIMIT));
}

static gboolean could_undo(const ScSkippedKeyword *skipped, const ScReason *reason)
{
    const ScKeywordRow *row = skipped->row;
    const ScGrounds *grounds = &reason->grounds;
    const ScKinds affect_all = SC_KIND(SC_REC_PARAMETERS);
    /* A reason that used no record, such as a syntax error, is about the request alone. */
    if (!grounds->kinds || row->class == SC_KEYWORD_TIGHTENS)
        return FALSE;
    if (skipped->place == SC_REC_LIMIT)
        return could_undo_by_limit(skipped, reason);
    if (is_unknown(skipped))
        return skipped->subject || (skipped->kinds & (grounds->kinds | affect_all));
    return (!row->kinds || (row->kinds & grounds->kinds)) &&
           (!row->only_starts || reason->effect == SC_NEVER) &&
           (!row->rule || (sc_rules_have(grounds->rules, row->rule) &&
                           !sc_rules_have(grounds->tested, row->rule)));
}

static void doubt_reason(ScEvaluation *eval, ScReason *reason, ScList queues)
{
    guint named = 0;
    SC_EACH (const ScSkippedKeyword, skipped, eval->state->skipped_keywords) {
        gboolean is_offered = skipped->place == SC_REC_QUEUE && sc_verdict_blocks(reason->effect) &&
                              sc_list_has_string(queues, skipped->subject);
        if ((is_of_another(eval, skipped) && !is_offered) || !could_undo(skipped, reason))
            continue;
        sc_reason_doubt(
            eval->arena, reason,
            SC_SAY(eval->arena, sc_say_assume_keyword_harmless, .part = describe(eval, skipped)));
        if (++named == MOST_NAMED)
            return;
    }
}

/* The locations of the limits that apply to the job. */
static GHashTable *limits_of_job(ScEvaluation *eval)
{
    GHashTable *locations = sc_text_table(eval->arena);
    SC_EACH (const ScCap, cap, eval->caps) {
        if (cap->limit->location)
            g_hash_table_add(locations, (char *)cap->limit->location);
        SC_EACH (const ScLimit, member, cap->limit->folded)
            g_hash_table_add(locations, (char *)member->location);
    }
    return locations;
}

/* LSF has many more settings than the table lists. An unknown one is worth naming only if it looks
 * like a misspelling of one that slotcalc uses. */
static gboolean could_stop(const ScEvaluation *eval, const ScSkippedKeyword *skipped)
{
    const ScKeywordRow *row = skipped->row;
    if (skipped->place == SC_PLACE_SETTING && is_unknown(skipped))
        return sc_setting_nearest(skipped->name) != NULL;
    return row->class != SC_KEYWORD_LOOSENS && !is_of_another(eval, skipped) &&
           (!row->option || sc_request_find(eval->request, row->option));
}

static void list_not_checked(ScEvaluation *eval)
{
    GHashTable *limits = NULL;
    guint count = 0;
    SC_EACH (const ScSkippedKeyword, skipped, eval->state->skipped_keywords) {
        if (skipped->has_cap && !limits)
            limits = limits_of_job(eval);
        if (!could_stop(eval, skipped) ||
            (skipped->has_cap && !g_hash_table_contains(limits, skipped->subject)))
            continue;
        if (++count <= MOST_NAMED)
            sc_result_not_checked(eval->result, describe(eval, skipped));
        if (is_unknown(skipped) && skipped->subject)
            sc_result_doubt(eval->result, SC_SAY(eval->arena, sc_say_assume_unknown_harmless));
    }
    if (count > MOST_NAMED)
        SC_NOT_CHECKED(eval, sc_say_skip_more_keywords, .count = count - MOST_NAMED);
}

static void warn_of_unused_setting(ScEvaluation *eval, const char *key)
{
    g_autofree char *name = g_ascii_strup(key, -1);
    ScKeywordClass class = sc_keyword_row(SC_PLACE_SETTING, name)->class;
    if (class == SC_KEYWORD_EVALUATED)
        return;
    const char *sentence = sc_say_set_not_evaluated;
    const char *meant = NULL;
    if (class == SC_KEYWORD_UNKNOWN) {
        gboolean of_queue = sc_keyword_row(SC_REC_QUEUE, name)->class != SC_KEYWORD_UNKNOWN;
        sentence = of_queue ? sc_say_set_queue_keyword : sc_say_set_unknown;
        meant = of_queue ? NULL : sc_keyword_nearest(eval->arena, SC_PLACE_SETTING, name);
    }
    SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_UNUSED_SETTING, SC_NOWHERE,
                meant ? sc_say_set_misspelt : sentence, .text = key, .name = meant);
}

void sc_doubt_skipped_keywords(ScEvaluation *eval)
{
    ScResult *result = eval->result;
    SC_EACH (const ScField, field, eval->input.cluster->assignments)
        warn_of_unused_setting(eval, field->key);
    if (!eval->state->skipped_keywords.length)
        return;
    ScList queues = offered_queues(eval);
    SC_EACH (ScReason, reason, result->reasons)
        doubt_reason(eval, reason, queues);
    if (result->sized && !sc_verdict_blocks(result->verdict))
        list_not_checked(eval);
}
