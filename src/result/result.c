#include "result/result.h"

#include <math.h>

ScResult *sc_result_new(const ScRequest *request)
{
    ScArena *arena = sc_arena_new();
    ScResult *result = SC_NEW(arena, ScResult);
    result->arena = result->diags.arena = arena;
    result->request = request;
    result->grant = -1;
    result->cores_used = result->memory_used = NAN;
    return result;
}

void sc_result_free(ScResult *result)
{
    if (result)
        sc_arena_free(result->arena);
}

void sc_result_add_errors(ScResult *result)
{
    ScList reasons = {0};
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->severity != SC_ERROR)
            continue;
        ScReason *reason =
            sc_reason_new(result->arena, SC_REJECTED, diag->code, "%s", diag->message);
        reason->certain = !diag->unsure;
        reason->lsf_text = diag->lsf_text;
        reason->diag = diag;
        reason->kinds = diag->kinds;
        reason->needs_host_list = diag->needs_host_list;
        if (diag->location.source)
            reason->source = sc_source_file_line(result->arena, diag->location.source);
        sc_list_add(result->arena, &reasons, reason);
    }
    sc_list_extend(result->arena, &reasons, result->reasons);
    result->reasons = reasons;
}

void sc_result_lead_with(ScResult *result, const ScReason *reason)
{
    ScList reasons = {0};
    sc_list_add(result->arena, &reasons, reason);
    sc_list_extend(result->arena, &reasons, result->reasons);
    result->reasons = reasons;
    result->verdict = reason->effect;
    result->certain = reason->certain && reason->effect != SC_UNCHECKED;
}

const char *sc_verdict_name(ScVerdict verdict)
{
    static const char *const names[] = {"fits", "waits", "unchecked", "never", "rejected"};
    return names[verdict];
}

int sc_verdict_exit_status(ScVerdict verdict)
{
    return verdict == SC_REJECTED ? 2 : verdict == SC_NEVER;
}

gboolean sc_verdict_blocks(ScVerdict verdict)
{
    return verdict >= SC_NEVER;
}

ScReason *sc_reason_new(ScArena *arena, ScVerdict effect, ScCode code, const char *format, ...)
{
    ScReason *reason = SC_NEW(arena, ScReason);
    *reason = (ScReason){
        .effect = effect, .certain = TRUE, .code = code, .need = NAN, .have = NAN, .used = NAN};
    va_list arguments;
    va_start(arguments, format);
    reason->message = sc_vprintf(arena, format, arguments);
    va_end(arguments);
    return reason;
}

ScVerdict sc_reasons_verdict(ScList reasons)
{
    ScVerdict worst = SC_FITS;
    SC_EACH (const ScReason, reason, reasons)
        worst = MAX(worst, reason->effect);
    return worst;
}

gboolean sc_reasons_have(ScList reasons, ScCode code)
{
    SC_EACH (const ScReason, reason, reasons) {
        if (reason->code == code)
            return TRUE;
    }
    return FALSE;
}

ScSize sc_size_cover(ScSize a, ScSize b)
{
    return (ScSize){sc_range_cover(a.tasks, b.tasks),
                    sc_range_cover(a.slots, b.slots),
                    sc_range_cover(a.hosts, b.hosts),
                    {MIN(a.memory.min, b.memory.min), MAX(a.memory.max, b.memory.max)}};
}
