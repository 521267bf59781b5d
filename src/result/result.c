#include "result/result.h"

#include "result/plain.h"
#include "result/wording.h"

#include <math.h>

ScResult *sc_result_new(const ScRequest *request)
{
    ScArena *arena = sc_arena_new();
    ScResult *result = SC_NEW(arena, ScResult);
    result->arena = result->diags.arena = arena;
    result->request = request;
    result->vocabulary = &sc_lsf_vocabulary;
    result->grant = -1;
    result->cores_used = result->memory_used = NAN;
    return result;
}

void sc_result_free(ScResult *result)
{
    if (result)
        sc_arena_free(result->arena);
}

void sc_result_keep(ScResult *result, ScResult *other)
{
    sc_arena_own(result->arena, other, (GDestroyNotify)sc_result_free);
}

const char *sc_result_words(const ScResult *result, const ScStatement *statement)
{
    return sc_wording(result->arena, result->vocabulary, statement);
}

ScDiag *sc_result_diagnose(ScResult *result, ScSeverity severity, ScCode code, ScLocation location,
                           const ScStatement *statement)
{
    ScDiag *diag =
        sc_diag(&result->diags, severity, code, location, "%s", sc_result_words(result, statement));
    if (statement->location)
        diag->plain_message = sc_result_words(result, sc_plain(result->arena, statement));
    return diag;
}

void sc_result_add_errors(ScResult *result)
{
    ScArena *arena = result->arena;
    ScList reasons = {0};
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->severity != SC_ERROR)
            continue;
        ScReason *reason = sc_reason_new(arena, SC_REJECTED, diag->code,
                                         SC_SAY(arena, sc_say_text, .text = diag->message));
        reason->lsf_text = diag->lsf_text;
        reason->diag = diag;
        reason->grounds.kinds = diag->kinds;
        reason->grounds.needs_host_list = diag->needs_host_list;
        if (diag->rule)
            sc_reason_uses(reason, diag->rule);
        if (diag->unsure && diag->kinds)
            sc_reason_doubt(arena, reason, SC_SAY(arena, sc_say_doubt_list_complete));
        else if (diag->unsure)
            sc_reason_uses(reason, SC_RULE_DOUBTFUL_SYNTAX);
        if (diag->location.source)
            reason->limit_location = sc_source_file_line(arena, diag->location.source);
        sc_list_add(arena, &reasons, reason);
    }
    sc_list_extend(arena, &reasons, result->reasons);
    result->reasons = reasons;
}

void sc_result_lead_with(ScResult *result, const ScReason *reason)
{
    ScList reasons = sc_list_of(result->arena, reason);
    sc_list_extend(result->arena, &reasons, result->reasons);
    result->reasons = reasons;
    result->verdict = reason->effect;
    if (reason->effect > SC_WAITS)
        result->caveats = (ScList){0};
    /* A wait for another cause does not make this one any surer. */
    if (!sc_verdict_blocks(reason->effect))
        sc_list_extend(result->arena, &result->doubts, reason->grounds.doubts);
}

void sc_result_assume(ScResult *result, const ScStatement *assumption)
{
    sc_statements_add(result->arena, &result->assumptions, assumption);
}

void sc_result_not_checked(ScResult *result, const ScStatement *what)
{
    sc_statements_add(result->arena, &result->not_checked, what);
}

void sc_result_caveat(ScResult *result, const ScStatement *caveat)
{
    if (result->verdict == SC_FITS || result->verdict == SC_WAITS)
        sc_statements_add(result->arena, &result->caveats, caveat);
}

void sc_result_doubt_reason(ScResult *result, ScReason *reason, const ScStatement *assumption)
{
    sc_reason_doubt(result->arena, reason, assumption);
    sc_result_assume(result, assumption);
}

void sc_result_doubt_all(ScResult *result, const ScStatement *assumption)
{
    SC_EACH (ScReason, reason, result->reasons)
        sc_reason_doubt(result->arena, reason, assumption);
    sc_result_assume(result, assumption);
}

void sc_result_doubt(ScResult *result, const ScStatement *assumption)
{
    sc_statements_add(result->arena, &result->doubts, assumption);
    sc_result_assume(result, assumption);
}

const char *sc_reason_message(ScArena *arena, const ScResult *result, const ScReason *reason)
{
    return sc_wording(arena, result->vocabulary, reason->statement);
}

const char *sc_reason_headline(ScArena *arena, const ScResult *result, const ScReason *reason)
{
    ScStatement numbered = {sc_say_in_alternative, .count = reason->alternative,
                            .part = reason->statement};
    return sc_wording(arena, result->vocabulary,
                      reason->alternative ? &numbered : reason->statement);
}

const char *sc_suggestion_message(ScArena *arena, const ScResult *result,
                                  const ScSuggestion *suggestion)
{
    const char *steps = sc_list_join(
        arena, sc_wording_list(arena, result->vocabulary, suggestion->steps), ", and ");
    ScList remarks = sc_suggestion_remarks(arena, result, suggestion);
    return remarks.length ? sc_printf(arena, "%s (%s)", steps, sc_list_join(arena, remarks, "; "))
                          : steps;
}

ScList sc_suggestion_remarks(ScArena *arena, const ScResult *result, const ScSuggestion *suggestion)
{
    ScList remarks = sc_wording_list(arena, result->vocabulary, suggestion->remarks);
    sc_list_extend(arena, &remarks,
                   sc_wording_list(arena, result->vocabulary, suggestion->caveats));
    return remarks;
}

/* How much of `limit` the smallest form of the job takes; 0 if that is not known. */
static gint64 least_taken(const ScSize *size, const ScLimit *limit)
{
    if (limit->hosts || limit->percent || limit->for_one_job)
        return 0;
    if (limit->limited == SC_LIMITS_RESOURCE)
        return g_str_equal(limit->resource, SC_GPUS) ? size->gpus.min : 0;
    return limit->limited == SC_LIMITS_SLOTS ? size->slots.min : limit->limited == SC_LIMITS_JOBS;
}

gint64 sc_result_most_at_once(const ScResult *result, const char **limit)
{
    gint64 most = -1;
    SC_EACH (const ScCap, cap, result->caps) {
        gint64 each = cap->on_each_host ? 0 : least_taken(&result->size, cap->limit);
        gint64 jobs = each > 0 && cap->amount <= G_MAXINT32 ? (gint64)cap->amount / each : -1;
        if (jobs >= 0 && (most < 0 || jobs < most)) {
            most = jobs;
            *limit = cap->limit->name;
        }
    }
    return most;
}

ScSize sc_size_cover(ScSize a, ScSize b)
{
    return (ScSize){sc_range_cover(a.tasks, b.tasks),
                    sc_range_cover(a.slots, b.slots),
                    sc_range_cover(a.hosts, b.hosts),
                    {MIN(a.memory.min, b.memory.min), MAX(a.memory.max, b.memory.max)},
                    sc_range_cover(a.gpus, b.gpus)};
}
