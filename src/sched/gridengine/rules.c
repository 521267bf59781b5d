#include "sched/gridengine/rules.h"

#include "base/text.h"
#include "sched/gridengine/readers.h"
#include "sched/gridengine_cluster/describe.h"
#include "sched/gridengine_cluster/refusals.h"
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

static gboolean keeps_to_one_host(const ScRecord *environment)
{
    return g_str_equal(sc_grid_text(environment, "allocation_rule"), "$pe_slots");
}

/* The same slots in each other parallel environment whose rule is known. For a name that the
 * cluster lacks, there is only the one that was probably meant. */
static ScList other_environments(ScArena *arena, const ScForeign *job, const ScCluster *cluster)
{
    const ScGrid *grid = sc_grid_of(arena, cluster);
    const ScRecord *own = sc_grid_environment(grid, job->environment);
    ScList layouts = {0};
    if (!job->environment)
        return layouts;
    const char *meant = sc_grid_name_meant(job->environment, grid->environment_names);
    const char *slots = sc_text_after_last(sc_peek(job, "-pe")->value.text, ' ');
    SC_EACH (const char, name, grid->environment_names) {
        const ScRecord *other = sc_grid_environment(grid, name);
        if (other && (own ? other != own : g_strcmp0(name, meant) == 0))
            SC_ADD(arena, &layouts, ScOtherLayout,
                   {"-pe", "", sc_printf(arena, "%s %s", name, slots)},
                   keeps_to_one_host(own) && !keeps_to_one_host(other));
    }
    return layouts;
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
    .fix_options = {.run_time = {"-l", .before = "h_rt="},
                    .queue = "-q",
                    .layouts = other_environments},
};
