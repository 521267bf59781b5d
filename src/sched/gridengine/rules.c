#include "sched/gridengine/rules.h"

#include "sched/gridengine/readers.h"
#include "sched/gridengine_cluster/describe.h"
#include "sched/gridengine_cluster/verdict.h"
#include "sched/gridengine_jobs/accounting.h"
#include "sched/gridengine_jobs/ended.h"
#include "sched/gridengine_jobs/pending.h"
#include "sched/gridengine_jobs/reasons.h"

static gint64 step(const ScForeign *job, const ScCluster *cluster, const char *option)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    gint64 slots =
        sc_grid_fixed_slots(sc_grid_environment(sc_grid_of(scratch, cluster), job->environment));
    return g_str_equal(option, "-pe") && slots ? slots : 1;
}

const ScForeignRules sc_grid_engine_rules = {
    &sc_grid_engine,
    "<host> sizes (\"qhost\" or --hosts gives them)",
    .kinds = SC_GRID_ENGINE_KINDS,
    .describe_cluster = sc_grid_describe_cluster,
    .prepare = sc_grid_prepare,
    .complete = sc_grid_complete,
    .step = step,
    .explain_started = sc_grid_explain_started,
    .explain_pending = sc_grid_explain_pending,
    .explain_end = sc_grid_explain_end,
    .explain_reason = sc_grid_explain_reason,
    .fix_options = {.run_time = {"-l", .before = "h_rt="}, .queue = "-q"},
};
