#include "sched/slurm_limits/default_time.h"

#include "base/error.h"
#include "sched/slurm_cluster/limits.h"
#include "sched/slurm_cluster/model.h"
#include "sched/slurm_limits/bounds.h"

#include <math.h>

/* 0 if the partition does not set `key`. */
static gint64 partition_minutes(const ScForeignCase *in, const char *key)
{
    const ScField *field = sc_slurm_partition_field(in, key);
    gint64 minutes = 0;
    return field && sc_slurm_parse_minutes(field->value, &minutes) ? minutes : 0;
}

static gint64 wall_minutes(const ScBound *bound)
{
    return bound->kind == SC_BOUND_TIME && !bound->only_if
               ? (gint64)MIN(bound->limit.amount.value, SC_MAX_COUNT)
               : 0;
}

static gint64 shorter(gint64 a, gint64 b)
{
    return a && b ? MIN(a, b) : a + b;
}

gint64 sc_slurm_default_minutes(const ScForeignCase *in)
{
    gint64 minutes =
        shorter(partition_minutes(in, "DefaultTime"), partition_minutes(in, "MaxTime"));
    if (!sc_has_sacctmgr_output(in->cluster))
        return minutes;
    ScPolicies policies = sc_find_policies(in);
    ScList unknown = {0};
    ScList bounds = sc_find_bounds(in->arena, &policies, &unknown);
    SC_EACH (const ScBound, bound, bounds)
        minutes = shorter(minutes, wall_minutes(bound));
    return minutes;
}

static ScReason *breach(const ScForeignCase *in, const ScPolicies *policies, const ScBound *bound)
{
    gboolean is_refused = sc_slurm_enforcement(in->cluster) != SC_ENFORCE_NO;
    gint64 most = partition_minutes(in, "MaxTime");
    /* A listing of a job may not show its time limit. */
    if (!most || wall_minutes(bound) <= most || sc_is_accepted(in) || sc_peek(in->job, "--time") ||
        (sc_peek(in->job, "--time-min") && !is_refused) || partition_minutes(in, "DefaultTime") ||
        sc_policies_have_flag(policies, "PartitionTimeLimit") != SC_NO)
        return NULL;
    const ScField *field = sc_slurm_partition_field(in, "MaxTime");
    ScFigures figures = {SC_MINUTES, (double)wall_minutes(bound), .have = (double)most,
                         .used = NAN};
    ScReason *reason = sc_reason_new(
        in->arena, is_refused ? SC_REJECTED : SC_NEVER, SC_CODE_RUN_LIMIT,
        SC_SAY(in->arena,
               "without --time this job gets the MaxWall of {name}, {need}, but <queue> {queue} "
               "allows at most {have}",
               .name = bound->limit.owner, .queue = in->queue, .figures = figures));
    reason->limit = field->key;
    reason->limit_location = sc_file_line_text(in->arena, field->file, field->line);
    sc_reason_uses(reason, SC_RULE_SLURM_WALL_AS_DEFAULT);
    sc_rest_on_record(in->arena, reason, bound->record);
    SC_EACH (const ScStatement, doubt, bound->doubts)
        sc_reason_doubt(in->arena, reason, doubt);
    return reason;
}

void sc_slurm_check_default_time(const ScForeignCase *in, ScResult *result)
{
    if (!sc_has_sacctmgr_output(in->cluster))
        return;
    ScPolicies policies = sc_find_policies(in);
    ScList unknown = {0};
    ScList bounds = sc_find_bounds(in->arena, &policies, &unknown);
    SC_EACH (const ScBound, bound, bounds) {
        const ScReason *reason = breach(in, &policies, bound);
        if (reason && reason->effect > result->verdict)
            sc_result_lead_with(result, reason);
        else if (reason)
            sc_list_add(result->arena, &result->reasons, reason);
    }
}
