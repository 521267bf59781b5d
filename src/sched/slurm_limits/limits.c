#include "sched/slurm_limits/limits.h"
#include "sched/slurm_cluster/access.h"

#include "base/error.h"
#include "eval/limits/cap.h"
#include "result/certain.h"
#include "sched/slurm_cluster/model.h"
#include "sched/slurm_limits/compare.h"
#include "sched/slurm_limits/sacctmgr.h"

#include <fnmatch.h>

enum { MOST_QOS_TRIED = 64 };

typedef struct {
    const ScForeignCase *in;
    ScResult *result;
    ScPolicies policies;
    ScList bounds;  /* ScBound */
    ScList unknown; /* ScPolicyLevel */
} Limits;

static Limits limits_of(const ScForeignCase *in, ScResult *result)
{
    Limits limits = {in, result, .policies = sc_find_policies(in)};
    limits.bounds = sc_find_bounds(in->arena, &limits.policies, &limits.unknown);
    return limits;
}

void sc_slurm_add_limits(ScForeignCase *in)
{
    if (in->cluster->is_lsf || !sc_has_sacctmgr_output(in->cluster))
        return;
    ScList bounds = limits_of(in, NULL).bounds;
    SC_EACH (const ScBound, bound, bounds) {
        if (!bound->only_if && sc_bound_is_cap(bound))
            sc_list_add(in->arena, &in->context.limits, &bound->limit);
    }
}

ScTruth sc_slurm_qos_has_flag(const ScForeignCase *in, const char *flag)
{
    ScTruth any = in->cluster->records.coverage[SC_REC_QOS] == SC_COVERS_ALL ? SC_NO : SC_MAYBE;
    SC_EACH (const ScRecord, record, in->cluster->records.by_kind[SC_REC_QOS])
        any = MAX(any, sc_cell_lists(sc_cell_of(record, "Flags"), flag));
    if (any == SC_NO)
        return SC_NO;
    ScPolicies policies = sc_find_policies(in);
    return sc_policies_have_flag(&policies, flag);
}

ScList sc_slurm_qos_names(ScArena *arena, const ScCluster *cluster)
{
    ScList names = {0};
    SC_EACH (const ScRecord, record, cluster->records.by_kind[SC_REC_QOS]) {
        const char *name = sc_cell_of(record, "Name");
        if (*name && !sc_cell_is_cut(name) && names.length < MOST_QOS_TRIED)
            sc_list_add_once(arena, &names, name);
    }
    return names;
}

static void rest_on_bound(const Limits *limits, ScReason *reason, const ScBound *bound)
{
    sc_reason_uses(reason, SC_RULE_SLURM_LIMIT_ORDER);
    sc_rest_on_record(limits->in->arena, reason, bound->record);
    SC_EACH (const ScStatement, doubt, bound->doubts)
        sc_reason_doubt(limits->in->arena, reason, doubt);
}

static void complete_reason(const Limits *limits, ScReason *reason, const ScBound *bound)
{
    rest_on_bound(limits, reason, bound);
    if (reason->effect == SC_NEVER && sc_bound_refuses(limits->in, limits->result, bound))
        reason->effect = SC_REJECTED;
}

static gboolean is_about(const ScReason *reason, const ScBound *bound)
{
    const ScLimit *limit = reason->statement->cap ? reason->statement->cap->limit : NULL;
    return limit && limit->name == bound->limit.name && limit->limited == bound->limit.limited &&
           limit->resource == bound->limit.resource &&
           g_strcmp0(limit->location, bound->limit.location) == 0;
}

/* Puts the reason first if it is the worst so far, and otherwise last. */
static void add_reason(ScResult *result, const ScReason *reason)
{
    if (reason->effect > result->verdict)
        sc_result_lead_with(result, reason);
    else
        sc_list_add(result->arena, &result->reasons, reason);
}

/* Returns the effect of this limit. */
static ScVerdict check_bound(const Limits *limits, const ScBound *bound)
{
    ScVerdict effect = SC_FITS;
    ScResult *result = limits->result;
    ScList reasons = result->reasons;
    ScReason *breach = sc_bound_is_cap(bound) ? NULL : sc_bound_breach(limits->in, result, bound);
    for (guint i = 0; i < reasons.length; i++) {
        ScReason *reason = reasons.items[i];
        if (reason->code == SC_CODE_LIMITS_TOGETHER && sc_bound_is_cap(bound))
            rest_on_bound(limits, reason, bound);
        if (!is_about(reason, bound))
            continue;
        complete_reason(limits, reason, bound);
        effect = MAX(effect, reason->effect);
        if (reason->effect > result->verdict) {
            result->verdict = reason->effect;
            reasons.items[i] = reasons.items[0];
            reasons.items[0] = reason;
        }
    }
    if (breach) {
        complete_reason(limits, breach, bound);
        add_reason(result, breach);
    }
    return breach ? breach->effect : effect;
}

static void check_partition(const Limits *limits)
{
    ScList reasons = {0};
    SC_EACH (const ScPolicy, policy, limits->policies.policies) {
        ScReason *reason = sc_slurm_partition_bars(limits->in, policy->qos, policy->account);
        if (reason && reason->code == SC_CODE_INVALID_QOS && policy->qos_doubt)
            sc_reason_doubt(limits->in->arena, reason, policy->qos_doubt);
        if (reason)
            sc_list_add(limits->in->arena, &reasons, reason);
        else if (!policy->account && sc_slurm_account_list(limits->in))
            sc_result_caveat(
                limits->result,
                SC_SAY(limits->in->arena,
                       "<queue> {queue} takes only some accounts, and the job's is not known",
                       .queue = limits->in->queue));
    }
    const ScReason *first = sc_list_first(reasons);
    if (first && reasons.length == limits->policies.policies.length)
        add_reason(limits->result, first);
    else if (first)
        sc_result_caveat(limits->result,
                         SC_SAY(limits->in->arena,
                                "its default account or QOS is not known, and {part}",
                                .part = first->statement));
}

static const ScStatement *unless_it_counts(const Limits *limits, const ScBound *bound)
{
    ScArena *arena = limits->in->arena;
    const ScReason *breach = sc_bound_breach(limits->in, limits->result, bound);
    if (!breach)
        return NULL;
    ScStatement *statement =
        SC_SAY(arena, "it cannot start if {part}: {parts}", .part = bound->only_if);
    sc_list_add(arena, &statement->parts, breach->statement);
    return statement;
}

/* Names a limit that may stop a job which seems able to run. */
static void add_caveat(const Limits *limits)
{
    ScArena *arena = limits->in->arena;
    gint64 most_nodes = SC_OPEN;
    SC_EACH (const ScBound, bound, limits->bounds) {
        if (!bound->only_if && sc_bound_is_cap(bound) && bound->tres == &sc_tres[SC_TRES_NODE])
            most_nodes = MIN(most_nodes, (gint64)MIN(bound->limit.amount.value, SC_MAX_COUNT));
    }
    SC_EACH (const ScBound, bound, limits->bounds) {
        const ScStatement *caveat = bound->only_if ? unless_it_counts(limits, bound) : NULL;
        const ScReason *at_most =
            bound->only_if ? NULL
                           : sc_bound_breach_at_most(limits->in, limits->result, bound, most_nodes);
        if (at_most)
            caveat =
                SC_SAY(arena,
                       "it stays pending while the most <host>s of its range are free, because "
                       "Slurm then chooses them all: {part}",
                       .part = at_most->statement);
        if (bound->kind == SC_BOUND_CPU_MINUTES && !sc_peek(limits->in->job, "--time") &&
            !sc_slurm_partition_field(limits->in, "DefaultTime"))
            caveat =
                SC_SAY(arena,
                       "give --time, because {name} allows each job only {amount} CPU minutes, "
                       "and the job otherwise asks for all the time of its <queue>",
                       .name = bound->limit.owner, .amount = bound->limit.amount.value);
        if (caveat) {
            sc_result_caveat(limits->result, caveat);
            limits->result->placement = (ScList){0};
            return;
        }
    }
}

/* Replaces the general remark that Slurm's limits were not checked with what is really missing. */
static void note_not_checked(const Limits *limits)
{
    ScResult *result = limits->result;
    ScArena *arena = limits->in->arena;
    ScList others = result->not_checked;
    result->not_checked = (ScList){0};
    SC_EACH (const ScStatement, statement, others) {
        if (statement->text != limits->in->job->scheduler->unknown_rules)
            sc_result_not_checked(result, statement);
    }
    if (!sc_slurm_partition(limits->in))
        sc_result_not_checked(result, SC_SAY(arena, "the limits of the <queue> (\"scontrol show "
                                                    "partition\" shows them)"));
    SC_EACH (const ScPolicyLevel, level, limits->unknown) {
        if (!level->may_not_exist)
            sc_result_not_checked(
                result,
                SC_SAY(arena,
                       level->row.length
                           ? "limits of {name} that are cut or left out (\"sacctmgr show "
                             "{text} -P\" shows them all)"
                           : "the limits of {name} (\"sacctmgr show {text} -P\" shows them)",
                       .name = level->name, .text = level->is_qos ? "qos" : "assoc"));
    }
    SC_EACH (const ScPolicy, policy, limits->policies.policies) {
        SC_EACH (const ScPolicyLevel, level, policy->levels) {
            ScList names = {0};
            if (!level->is_unsure && limits->policies.enforces_limits != SC_NO)
                sc_row_other_limits(arena, level->row, &names);
            if (names.length)
                sc_result_not_checked(result, SC_SAY(arena, "{text} of {name}", .name = level->name,
                                                     .text = sc_list_join(arena, names, ", ")));
        }
        if (policy->lacks_parents && limits->policies.enforces_limits != SC_NO)
            sc_result_not_checked(result,
                                  SC_SAY(arena,
                                         "the totals of account {name} and of those above it "
                                         "(\"sacctmgr show assoc tree -P\" shows them)",
                                         .name = policy->account));
    }
}

static gboolean lacks_parents(const Limits *limits)
{
    SC_EACH (const ScPolicy, policy, limits->policies.policies) {
        if (policy->lacks_parents && limits->policies.enforces_limits != SC_NO)
            return TRUE;
    }
    return FALSE;
}

static void doubt_that_it_runs(const Limits *limits)
{
    ScResult *result = limits->result;
    ScArena *arena = limits->in->arena;
    SC_EACH (const ScStatement, doubt, limits->policies.doubts)
        sc_result_doubt(result, doubt);
    SC_EACH (const ScPolicy, policy, limits->policies.policies) {
        if (policy->qos_doubt)
            sc_result_doubt(result, policy->qos_doubt);
    }
    if (limits->unknown.length || lacks_parents(limits))
        sc_result_doubt(result, SC_SAY(arena, "the limits that were not checked allow the job"));
}

void sc_slurm_check_limits(ScForeignCase *in, ScResult *result)
{
    if (!sc_has_sacctmgr_output(in->cluster))
        return;
    Limits limits = limits_of(in, result);
    if (limits.policies.refusal)
        sc_result_lead_with(result, limits.policies.refusal);
    SC_EACH (const ScBound, bound, limits.bounds) {
        /* sbatch refuses the job even if another of its partitions would take it. */
        if (!bound->only_if && check_bound(&limits, bound) == SC_REJECTED)
            in->stops_in_all_queues = TRUE;
    }
    check_partition(&limits);
    if (limits.policies.other_user)
        sc_result_caveat(result,
                         SC_SAY(in->arena, "only for another user (--user names one): {part}",
                                .part = limits.policies.other_user));
    if (sc_verdict_blocks(result->verdict)) {
        result->not_checked = result->placement = (ScList){0};
        result->grant = -1;
        sc_result_list_assumptions(result);
        return;
    }
    add_caveat(&limits);
    note_not_checked(&limits);
    doubt_that_it_runs(&limits);
}

static gboolean is_named_by(const ScBound *bound, const char *code)
{
    return bound->pending_reason && fnmatch(bound->pending_reason, code, 0) == 0 &&
           strstr(code, bound->tres->in_reason) && !strstr(code, "Min");
}

ScReason *sc_slurm_limit_reason(ScResult *result, const ScCluster *cluster, const char *code)
{
    if (!result->sized || !sc_has_sacctmgr_output(cluster))
        return NULL;
    ScForeignCase in = {result->arena, result->job->request->foreign, cluster,
                        .context.job = result->job,
                        .queue = sc_list_first(result->request->queues)};
    Limits limits = limits_of(&in, result);
    const ScBound *lowest = NULL;
    SC_EACH (const ScBound, bound, limits.bounds) {
        if (is_named_by(bound, code) &&
            (!lowest || bound->limit.amount.value < lowest->limit.amount.value))
            lowest = bound;
    }
    ScReason *reason =
        lowest ? sc_limit_compare(result->arena, &lowest->limit, sc_evaluated_size(result)) : NULL;
    if (!reason)
        return NULL;
    if (reason->effect == SC_FITS) {
        reason = sc_reason_as_wait(result->arena, reason);
        if (g_str_has_prefix(code, "Assoc") && lacks_parents(&limits))
            sc_reason_doubt(result->arena, reason,
                            SC_SAY(result->arena, "no account above the job's has a lower limit"));
    } else if (lowest->only_if) {
        sc_result_not_checked(result,
                              SC_SAY(result->arena, "whether {part}", .part = lowest->only_if));
        return NULL;
    }
    rest_on_bound(&limits, reason, lowest);
    return reason;
}
