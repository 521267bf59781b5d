#include "eval/pass.h"

#include "eval/contradict.h"
#include "eval/limits.h"
#include "eval/memory.h"
#include "eval/size.h"
#include "eval/tasks.h"

void sc_pass_assume(ScPass *pass, const char *assumption)
{
    sc_list_add_once(pass->arena, &pass->result->assumptions, assumption);
}

void sc_pass_skip(ScPass *pass, const char *not_checked)
{
    sc_list_add_once(pass->arena, &pass->result->not_checked, not_checked);
}

/* With LSF_CGROUP_CORE_AUTO_CREATE, LSF gives a core to each task that asks for none. */
static const ScResreq *effective_resreq(ScPass *pass)
{
    const ScResreq *resreq = pass->request->resreq;
    const ScSimple *written = sc_resreq_simple(resreq);
    if (!written || written->affinity ||
        !sc_settings_is_on(&pass->cluster->settings, "LSF_CGROUP_CORE_AUTO_CREATE"))
        return resreq;
    ScSimple *simple = SC_COPY(pass->arena, ScSimple, written);
    simple->affinity = SC_NEW(pass->arena, ScAffinity);
    *simple->affinity = (ScAffinity){.unit = SC_CORE, .number = 1, .repeat = 1};
    return sc_resreq_of_simple(pass->arena, simple);
}

static void check_array(ScPass *pass)
{
    const gint64 default_size = 1000;
    const ScSettings *settings = &pass->cluster->settings;
    const ScArray *array = &pass->request->array;
    const char *value = array->elements ? sc_settings_value(settings, "MAX_JOB_ARRAY_SIZE") : NULL;
    gint64 most = default_size;
    gboolean known = value ? sc_count_parse(value, &most) : settings->seen[SC_LSB_PARAMS];
    if (array->top_index <= most)
        return;
    ScDiag *diag =
        sc_diag(&pass->result->diags, known ? SC_FAULT : SC_WARNING, "array-too-large", array->spot,
                "the array goes up to index " SC_COUNT ", but MAX_JOB_ARRAY_SIZE is " SC_COUNT "%s",
                array->top_index, most, known ? "" : " unless your cluster raises it");
    diag->lsf_text = "Job array index too large. Job not submitted.";
}

static void add_fault_reasons(ScPass *pass)
{
    SC_EACH (const ScDiag, diag, pass->result->diags.list) {
        if (diag->severity != SC_FAULT)
            continue;
        ScReason *reason = sc_reason_new(pass->arena, SC_REJECTED, diag->code, "%s", diag->message);
        reason->certain = !diag->unsure;
        reason->lsf_text = diag->lsf_text;
        reason->diag = diag;
        if (diag->spot.source)
            reason->source = sc_source_place(pass->arena, diag->spot.source);
        sc_list_add(pass->arena, &pass->result->reasons, reason);
    }
}

static void judge_plan(ScPass *pass, ScPlan *plan)
{
    sc_size_plan(pass, plan);
    sc_find_contradictions(pass, plan);
    sc_check_limits(pass, plan);
    SC_EACH (ScReason, reason, plan->reasons)
        reason->alternative = plan->number;
}

/* The job takes its best alternative, so only the reasons of those stand in its way. */
static void combine_plans(ScPass *pass)
{
    ScResult *result = pass->result;
    ScVerdict best = SC_REJECTED;
    SC_EACH (const ScPlan, plan, result->plans) {
        result->size = result->sized ? sc_size_cover(result->size, plan->size) : plan->size;
        result->sized = TRUE;
        result->open_cause = result->open_cause ? result->open_cause : plan->open_cause;
        ScVerdict verdict = sc_reasons_verdict(plan->reasons);
        best = MIN(best, verdict);
    }
    SC_EACH (const ScPlan, plan, result->plans) {
        if (sc_reasons_verdict(plan->reasons) != best)
            continue;
        sc_list_extend(pass->arena, &result->reasons, plan->reasons);
        result->grant = MAX(result->grant, plan->grant);
    }
}

static void check_hold(ScPass *pass)
{
    if (sc_request_find(pass->request, "-H"))
        sc_list_add(pass->arena, &pass->result->reasons,
                    sc_reason_new(pass->arena, SC_WAITS, "held",
                                  "-H holds the job until bresume releases it"));
    if (sc_request_find(pass->request, "-b"))
        sc_list_add(pass->arena, &pass->result->reasons,
                    sc_reason_new(pass->arena, SC_WAITS, "start-time",
                                  "-b holds the job until the time it names"));
}

static void conclude(ScPass *pass)
{
    ScResult *result = pass->result;
    ScList sorted = {0};
    for (int effect = SC_REJECTED; effect > SC_FITS; effect--) {
        SC_EACH (const ScReason, reason, result->reasons) {
            if ((int)reason->effect == effect)
                sc_list_add(pass->arena, &sorted, reason);
        }
    }
    result->reasons = sorted;
    result->verdict = sc_reasons_verdict(sorted);
    if (!sc_verdict_blocks(result->verdict) && (!result->sized || !pass->cluster->limits.length))
        result->verdict = SC_UNCHECKED;
    if (result->verdict != SC_FITS || result->grant == SC_OPEN)
        result->grant = -1;
}

void sc_pass_run(ScPass *pass)
{
    const ScRequest *request = pass->request;
    ScResult *result = pass->result = sc_result_new(request);
    pass->arena = result->arena;
    SC_EACH (const ScDiag, diag, request->diags.list)
        sc_diag_adopt(&result->diags, diag);
    result->queue = sc_list_first(request->queues);
    if (!result->diags.faults && !request->unevaluated) {
        result->effective = effective_resreq(pass);
        sc_plan_tasks(pass);
    }
    check_array(pass);
    add_fault_reasons(pass);
    SC_EACH (ScPlan, plan, result->plans)
        judge_plan(pass, plan);
    combine_plans(pass);
    sc_memory_summarise(pass);
    check_hold(pass);
    conclude(pass);
}

ScPass sc_pass_again(const ScPass *model, const ScRequest *request, ScGuesses guesses)
{
    ScPass pass = {.request = request, .cluster = model->cluster, .guesses = guesses};
    sc_pass_run(&pass);
    return pass;
}
