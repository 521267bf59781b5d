#include "sched/slurm/pending.h"

#include "base/error.h"
#include "result/certain.h"
#include "sched/foreign.h"
#include "sched/slurm/accepted.h"
#include "sched/slurm/readers.h"
#include "sched/slurm/reasons.h"
#include "sched/slurm_limits/limits.h"

#include <math.h>
#include <string.h>

/* The result that each kind of reason leads to, if no limit is known. {text} is the reason's
 * meaning. */
static const struct {
    ScVerdict effect;
    ScCode code;
    const char *sentence;
} outlooks[] = {
    [SC_SLURM_TURN] = {SC_WAITS, SC_CODE_ITS_TURN, "{text}, so it is waiting its turn"},
    [SC_SLURM_OUTSIDE] = {SC_WAITS, SC_CODE_OUTSIDE_CAUSE, sc_say_outside_cause},
    [SC_SLURM_SHARED] =
        {SC_UNCHECKED, SC_CODE_FACT_MISSING,
         "{text}; this job waits if it is within that limit by itself, and otherwise never starts"},
    [SC_SLURM_UNCLEAR] = {SC_UNCHECKED, SC_CODE_FACT_MISSING, sc_say_text},
    [SC_SLURM_PROBABLY] = {SC_NEVER, SC_CODE_SLURM_REASON, sc_say_text},
    [SC_SLURM_NEVER] = {SC_NEVER, SC_CODE_SLURM_REASON, sc_say_text},
};

/* The job against the shared limit that `code` names; NULL if that limit is not known. */
static ScReason *check_shared_limit(ScResult *result, const ScCluster *cluster, const char *code,
                                    const ScSlurmReason *known)
{
    ScReason *reason = sc_slurm_limit_reason(result, cluster, code);
    if (reason || result->not_checked.length)
        return reason;
    if (result->tightest && strcmp(code, "QOSMaxCpuPerUserLimit") == 0)
        return sc_reason_as_wait(result->arena, result->tightest);
    sc_result_not_checked(result,
                          SC_SAY(result->arena,
                                 "the size of that limit (\"sacctmgr show {text} -P\" shows it)",
                                 .text = known->column ? "qos" : "assoc"));
    return NULL;
}

/* `wait` says that the least that the job needs is within a limit. But Slurm may give it more CPUs,
 * as whole cores or whole nodes. Returns the reason that takes account of that, or NULL. */
static ScReason *with_added_cpus(ScResult *result, const ScCluster *cluster, ScReason *wait)
{
    ScArena *arena = result->arena;
    if (!wait || wait->effect != SC_WAITS || wait->figures.counted != SC_SLOTS)
        return wait;
    if (sc_cluster_state_at(cluster, 0)->host_count)
        return wait;
    if (result->job->request->foreign->exclusive) {
        sc_result_not_checked(result, SC_SAY(arena, "the CPUs of the nodes that it takes whole "
                                                    "(\"scontrol show node\" shows them)"));
        return NULL;
    }
    if (2 * wait->figures.need > wait->figures.have)
        sc_reason_doubt(
            arena, wait,
            SC_SAY(arena, "Slurm does not round its CPUs up to whole cores of two threads"));
    return wait;
}

static ScReason *reason_for(ScResult *result, const ScCluster *cluster, const char *code)
{
    ScArena *arena = result->arena;
    const ScSlurmReason *known = code ? sc_slurm_reason(code) : NULL;
    if (!known)
        return sc_reason_new(
            arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
            SC_SAY(arena, "{we} cannot tell whether this job can ever start {text}",
                   .text = code ? "from this reason"
                                : "without its reason (\"scontrol show job\" shows it)"));
    ScStatement *statement =
        SC_SAY(arena, outlooks[known->outlook].sentence, .text = known->meaning);
    ScReason *reason = sc_reason_new(arena, outlooks[known->outlook].effect,
                                     outlooks[known->outlook].code, statement);
    if (reason->effect == SC_NEVER && result->queue && strchr(result->queue, ',') &&
        !g_str_has_prefix(code, "Dependency")) {
        statement->sentence = "{text}, but that may hold for only one of its partitions";
        return sc_reason_new(arena, SC_UNCHECKED, SC_CODE_FACT_MISSING, statement);
    }
    /* Slurm also gives these reasons when too few of the partition's nodes are up. */
    if (known->outlook == SC_SLURM_PROBABLY && g_str_has_prefix(code, "Partition") &&
        result->verdict == SC_WAITS && sc_reasons_have(result->reasons, SC_CODE_HOSTS_CLOSED) &&
        !result->job->foreign->is_summary)
        return sc_reason_new(
            arena, SC_WAITS, SC_CODE_OUTSIDE_CAUSE,
            SC_SAY(arena, sc_say_outside_cause, .text = "too few of its partition's nodes are up"));
    if (known->outlook == SC_SLURM_PROBABLY)
        sc_reason_doubt(
            arena, reason,
            SC_SAY(
                arena,
                "the cause is not just that nodes are down, or that a setting is about to change"));
    ScReason *by_limit =
        known->outlook == SC_SLURM_SHARED ? check_shared_limit(result, cluster, code, known) : NULL;
    by_limit = with_added_cpus(result, cluster, by_limit);
    return by_limit ? by_limit : reason;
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
                "a start time of N/A or Unknown is normal: Slurm estimates one only for a few jobs "
                "near "
                "the front, and that moves whenever a job ends early or priorities change");
}

static const char *text_of(const ScRecord *record, const char *key)
{
    const ScField *field = sc_record_field(record, key, 0);
    return field ? field->value : "";
}

static const char *share_meaning(double level)
{
    if (isinf(level))
        return "has used nothing recently, which raises";
    if (level == 1)
        return "has used just its share, which neither raises nor lowers";
    return level < 1 ? "has used more than its share, which lowers"
                     : "has used less than its share, which raises";
}

static void note_share(ScResult *result, const ScRecord *record, gboolean is_cause)
{
    const char *user = text_of(record, "User");
    const char *level = text_of(record, "LevelFS");
    const char *who = *user ? sc_printf(result->arena, "user %s in ", user) : "";
    sc_diag(&result->diags, SC_NOTE, SC_CODE_FAIR_SHARE, SC_NOWHERE,
            "LevelFS %s: compared with others at the same level, %saccount %s %s the job's "
            "priority; %s",
            level, who, text_of(record, "Account"), share_meaning(g_ascii_strtod(level, NULL)),
            is_cause ? "old usage counts less as time passes" : "that is not why this job waits");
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
    ScList records = cluster->records.by_kind[SC_REC_FAIRSHARE];
    ScList accounts = {0}; /* the user's, if the job does not show its own */
    SC_EACH (const ScRecord, record, records) {
        if (!job->foreign->account &&
            (!job->user || is_named(text_of(record, "User"), job->user)) &&
            accounts.length < SC_MAX_NESTING)
            sc_list_add(result->arena, &accounts, text_of(record, "Account"));
    }
    guint before = result->diags.list.length;
    SC_EACH (const ScRecord, record, records) {
        const char *user = text_of(record, "User");
        const char *account = text_of(record, "Account");
        gboolean in_account = job->foreign->account
                                  ? is_named(account, job->foreign->account)
                                  : !accounts.length || sc_list_has_string(accounts, account);
        if (in_account && (!*user || !job->user || is_named(user, job->user)))
            note_share(result, record, is_cause);
    }
    if (records.length && result->diags.list.length == before)
        sc_diag(
            &result->diags, SC_NOTE, SC_CODE_FAIR_SHARE, SC_NOWHERE,
            "sshare's rows are not of this job's user and account; a LevelFS below 1 means more "
            "use than the share, and so a lower priority, and one above 1 the reverse");
}

/* If slotcalc's own check refuses the job too, that comes first, because it names the place. */
static void explain_refusal(ScResult *result)
{
    const ScSlurmReason *known = NULL;
    SC_EACH (const ScPendingReason, message, result->job->reasons)
        known = known ? known : sc_slurm_refusal(message->text);
    ScReason *reason = sc_reason_new(result->arena, SC_REJECTED, SC_CODE_SLURM_REASON,
                                     SC_SAY(result->arena, "sbatch has refused this job: {text}",
                                            .text = known ? known->meaning : "see its message"));
    if (result->verdict != SC_REJECTED)
        sc_result_lead_with(result, reason);
    result->confirmed = TRUE;
    result->not_checked = (ScList){0};
    if (!result->sized)
        result->assumptions = (ScList){0};
}

/* A reason that ends by itself does not show that the job could then start. */
static void qualify_wait(ScResult *result, const ScCluster *cluster, const char *code)
{
    const ScStatement *gap = sc_slurm_unchecked_part(result, cluster);
    /* Slurm gives the reason Resources only to a job that has passed its other checks. */
    const ScStatement *assumed = gap || g_strcmp0(code, "Resources") == 0
                                     ? NULL
                                     : sc_slurm_assumed_for_wait(result, cluster);
    if (assumed)
        sc_result_doubt_all(result, assumed);
    if (!gap)
        return;
    sc_result_caveat(
        result,
        SC_SAY(result->arena, "it was not compared with the nodes, since {part}", .part = gap));
    sc_result_not_checked(
        result, SC_SAY(result->arena, "its whole request (\"scontrol show job {name}\" shows it)",
                       .name = result->job->id));
}

void sc_slurm_explain_pending(ScResult *result, const ScCluster *cluster)
{
    const ScForeignFacts *facts = result->job->foreign;
    const ScPendingReason *pending = sc_list_first(result->job->reasons);
    const char *code = pending ? pending->text : NULL;
    if (facts->refused) {
        explain_refusal(result);
        return;
    }
    result->not_checked = (ScList){0};
    ScReason *doubt = sc_slurm_review_accepted(result, cluster, code);
    ScReason *reason = reason_for(result, cluster, code);
    reason = doubt && reason->effect == SC_WAITS ? doubt : reason;
    if (facts->reason_quoted)
        sc_result_doubt_reason(result, reason,
                               SC_SAY(result->arena, "the reason in the text is this job's"));
    if (!sc_verdict_blocks(reason->effect))
        sc_list_extend(result->arena, &reason->grounds.doubts, result->assumptions);
    /* Slurm shows only one reason even when several hold, so a "never" of slotcalc's stands. */
    if (result->verdict != SC_NEVER) {
        sc_result_lead_with(result, reason);
        SC_EACH (const ScStatement, assumption, reason->grounds.doubts)
            sc_result_assume(result, assumption);
    } else {
        result->confirmed = reason->effect == SC_NEVER && sc_reason_is_certain(reason);
    }
    if (result->verdict == SC_WAITS)
        qualify_wait(result, cluster, code);
    if (result->verdict == SC_NEVER)
        result->not_checked = (ScList){0};
    else if (facts->start_time && g_strcmp0(code, "BeginTime") != 0)
        note_start_time(result, facts->start_time);
    note_shares(result, cluster,
                !code || strcmp(code, "Priority") == 0 || strcmp(code, "Resources") == 0);
}
