/* What a pending Slurm job's reason, start time and fair share mean for it. */
#include "sched/verdict/explain.h"

#include "base/error.h"
#include "base/text.h"
#include "sched/slurm/qos.h"
#include "sched/slurm/reasons.h"

#include <math.h>
#include <string.h>

static const char *text_of(const ScRecord *record, const char *key)
{
    const ScField *field = sc_record_field(record, key, 0);
    return field ? field->value : "";
}

/* The limit that `code` names, if sacctmgr's output has it. */
static ScReason *against_qos(ScResult *result, const ScCluster *cluster, const char *code,
                             const char *column)
{
    const char *resource = strstr(code, "Mem")    ? "mem"
                           : strstr(code, "Node") ? "node"
                           : strstr(code, "Cpu")  ? "cpu"
                                                  : NULL;
    return column && resource
               ? sc_qos_limit(result, cluster, result->translation->original->qos, column, resource)
               : NULL;
}

static ScReason *weigh_shared_limit(ScResult *result, const ScCluster *cluster, const char *code,
                                    const ScSlurmReason *known)
{
    ScArena *arena = result->arena;
    ScReason *reason = against_qos(result, cluster, code, known->column);
    if (reason)
        return reason;
    if (result->margin && strcmp(code, "QOSMaxCpuPerUserLimit") == 0) {
        reason = SC_COPY(arena, ScReason, result->margin);
        reason->effect = SC_WAITS;
        reason->message =
            sc_printf(arena, "%s, so it starts once other jobs have freed enough", reason->message);
        return reason;
    }
    sc_list_add(arena, &result->not_checked,
                sc_printf(arena, "the size of that limit (\"sacctmgr show %s -P\" shows it)",
                          known->column ? "qos" : "assoc"));
    return sc_reason_new(
        arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
        "%s; this job waits if it is within that limit by itself, and otherwise never starts",
        known->meaning);
}

static ScReason *weigh_own_limit(ScResult *result, const char *code, const ScSlurmReason *known)
{
    ScArena *arena = result->arena;
    if (result->queue && strchr(result->queue, ',') && !g_str_has_prefix(code, "Dependency"))
        return sc_reason_new(arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                             "%s, but that may hold for only one of its partitions",
                             known->meaning);
    ScReason *reason = sc_reason_new(arena, SC_NEVER, SC_CODE_SLURM_REASON, "%s", known->meaning);
    reason->certain = known->outlook == SC_SLURM_NEVER;
    if (!reason->certain)
        sc_list_add(arena, &result->assumptions,
                    "this is not merely because nodes are down or a setting is about to change");
    return reason;
}

static ScReason *weigh(ScResult *result, const ScCluster *cluster, const char *code)
{
    ScArena *arena = result->arena;
    const ScSlurmReason *known = code ? sc_slurm_reason(code) : NULL;
    if (!known)
        return sc_reason_new(arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
                             "whether this job can ever start cannot be told %s",
                             code ? "from this reason"
                                  : "without its reason (\"scontrol show job\" shows it)");
    if (result->job->foreign->refused)
        return sc_reason_new(arena, SC_REJECTED, SC_CODE_SLURM_REASON,
                             "sbatch has refused this job: %s", known->meaning);
    switch (known->outlook) {
    case SC_SLURM_TURN:
        return sc_reason_new(arena, SC_WAITS, SC_CODE_ITS_TURN, "%s, so it is waiting its turn",
                             known->meaning);
    case SC_SLURM_OUTSIDE:
        return sc_reason_new(arena, SC_WAITS, SC_CODE_OUTSIDE_CAUSE,
                             "%s, which is not a matter of CPUs", known->meaning);
    case SC_SLURM_SHARED:
        return weigh_shared_limit(result, cluster, code, known);
    case SC_SLURM_UNCLEAR:
        return sc_reason_new(arena, SC_UNCHECKED, SC_CODE_FACT_MISSING, "%s", known->meaning);
    default:
        return weigh_own_limit(result, code, known);
    }
}

static void note_start_time(ScResult *result, const char *time)
{
    if (g_ascii_isdigit(*time))
        sc_diag(&result->diags, SC_NOTE, SC_CODE_START_ESTIMATE, SC_NOWHERE,
                "the start time %s is Slurm's estimate, and moves whenever a job ends early or "
                "priorities change",
                time);
    else
        sc_diag(&result->diags, SC_NOTE, SC_CODE_START_ESTIMATE, SC_NOWHERE,
                "a start time of N/A or Unknown is no fault: only the backfill scheduler estimates "
                "one, for a few jobs "
                "near the front, and that moves whenever a job ends early or priorities change");
}

static void note_share(ScResult *result, const ScRecord *record, gboolean is_cause)
{
    const char *user = text_of(record, "User");
    const char *level = text_of(record, "LevelFS");
    double figure = g_ascii_strtod(level, NULL);
    const char *meaning = isinf(figure) ? "has used nothing of late, which raises"
                          : figure < 1  ? "has used more than its share, which lowers"
                          : figure > 1  ? "has used less than its share, which raises"
                                       : "has used just its share, which neither raises nor lowers";
    sc_diag(&result->diags, SC_NOTE, SC_CODE_FAIR_SHARE, SC_NOWHERE,
            "LevelFS %s: among its siblings, %s%s%saccount %s %s the job's priority; %s", level,
            *user ? "user " : "", user, *user ? " in " : "", text_of(record, "Account"), meaning,
            is_cause ? "old usage fades with time" : "that is not what holds this job");
}

/* sshare cuts a long name, and ends it with "+". */
static gboolean is_named(const char *shown, const char *name)
{
    return strcmp(shown, name) == 0 ||
           (g_str_has_suffix(shown, "+") && strncmp(shown, name, strlen(shown) - 1) == 0);
}

static void note_shares(ScResult *result, const ScCluster *cluster, gboolean is_cause)
{
    const ScJob *job = result->job;
    ScList list = cluster->records.by_kind[SC_REC_SHARE];
    ScList accounts = {0};
    SC_EACH (const ScRecord, record, list) {
        if (!job->foreign->account &&
            (!job->user || is_named(text_of(record, "User"), job->user)) &&
            accounts.length < SC_MAX_NESTING)
            sc_list_add(result->arena, &accounts, text_of(record, "Account"));
    }
    guint before = result->diags.list.length;
    SC_EACH (const ScRecord, record, list) {
        const char *user = text_of(record, "User");
        const char *account = text_of(record, "Account");
        gboolean in_account = job->foreign->account
                                  ? is_named(account, job->foreign->account)
                                  : !accounts.length || sc_list_has_string(accounts, account);
        if (in_account && (!*user || !job->user || is_named(user, job->user)))
            note_share(result, record, is_cause);
    }
    if (list.length && result->diags.list.length == before)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_FAIR_SHARE, SC_NOWHERE,
                "sshare's rows are not of this job's user and account; a LevelFS below 1 means "
                "more use than "
                "the share, and so a lower priority, and one above 1 the reverse");
}

void sc_explain_slurm_wait(ScResult *result, const ScCluster *cluster)
{
    const ScPendingReason *pending = sc_list_first(result->job->reasons);
    const char *code = pending ? pending->text : NULL;
    const char *start_time = result->job->foreign->start_time;
    result->not_checked = (ScList){0};
    ScReason *reason = weigh(result, cluster, code);
    if (result->job->foreign->reason_quoted && reason->effect != SC_REJECTED) {
        reason->certain = FALSE;
        sc_list_add(result->arena, &result->assumptions, "the reason in the text is this job's");
    }
    reason->certain &= sc_verdict_blocks(reason->effect) || !result->assumptions.length;
    /* Slurm shows one reason even when several hold. */
    if (result->verdict != SC_NEVER || reason->effect == SC_REJECTED)
        sc_result_lead_with(result, reason);
    else if (reason->effect == SC_NEVER)
        result->certain |= reason->certain;
    if (result->verdict == SC_NEVER)
        result->not_checked = (ScList){0};
    if (start_time && result->verdict != SC_NEVER && g_strcmp0(code, "BeginTime") != 0)
        note_start_time(result, start_time);
    note_shares(result, cluster,
                !code || strcmp(code, "Priority") == 0 || strcmp(code, "Resources") == 0);
}
