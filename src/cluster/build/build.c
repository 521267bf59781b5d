/* Builds one state for each combination of #if time() blocks that occurs during the week, by
 * running the steps below over the records. Each step may use the results of those before it. */
#include "cluster/build/build.h"

#include "base/error.h"
#include "cluster/build/newest.h"
#include "cluster/build/steps.h"

enum { MOST_STATES = 64 };

static ScClusterState *build_state(ScCluster *cluster, int minute, gboolean trust_saved,
                                   GError **error)
{
    static void (*const steps[])(ScBuilder *) = {
        sc_build_settings,   sc_build_hosts,       sc_build_host_specs,  sc_build_host_groups,
        sc_build_host_pools, sc_build_cpu_factors, sc_build_batch_hosts, sc_build_host_gpus,
        sc_build_resources,  sc_build_users,       sc_build_queues,      sc_build_slot_pools,
        sc_build_limits,     sc_build_keywords,    sc_build_usage,       sc_build_sources,
        sc_fold_limits,      sc_build_limit_index, sc_build_alike_hosts};
    ScClusterState *state = SC_NEW(cluster->arena, ScClusterState);
    state->coverage = cluster->records.coverage;
    SC_EACH (const ScReadError, read_error, cluster->records.read_errors)
        sc_list_add(cluster->arena, &state->read_errors,
                    SC_COPY(cluster->arena, ScReadError, read_error));
    g_autoptr(ScArena) scratch = sc_arena_new();
    g_autoptr(GHashTable) gpu_outputs = g_hash_table_new(NULL, NULL);
    ScBuilder builder = {.gpu_outputs = gpu_outputs,
                         .cluster = cluster,
                         .scratch = scratch,
                         .records = &cluster->records,
                         .arena = cluster->arena,
                         .state = state,
                         .minute = minute,
                         .trust_saved = trust_saved};
    for (gsize i = 0; i < G_N_ELEMENTS(steps) && !builder.error; i++)
        steps[i](&builder);
    if (!sc_pass_on_failure(error, &builder.error))
        return NULL;
    if (state->disagreements.length && !trust_saved &&
        !(state->by_saved_output = build_state(cluster, minute, TRUE, error)))
        return NULL;
    return state;
}

/* Whether the same #if time() blocks are in force at both minutes. */
static gboolean same_blocks(const ScRecords *records, int minute, int other)
{
    SC_EACH (const ScWeek, week, records->weeks) {
        if (sc_week_has(week, minute) != sc_week_has(week, other))
            return FALSE;
    }
    return TRUE;
}

/* The hosts that Grid Engine's qhost lists are used only if nothing is known of LSF. */
static void choose_scheduler(ScCluster *cluster)
{
    ScRecords *records = &cluster->records;
    cluster->is_lsf = cluster->assignments.length > 0;
    for (ScRecordKind kind = 0; kind < SC_FIRST_NON_LSF_KIND; kind++)
        cluster->is_lsf |= records->by_kind[kind].length > 0;
    if (!cluster->is_lsf && records->by_kind[SC_REC_GRID_HOST].length) {
        records->by_kind[SC_REC_HOST_SIZE] = records->by_kind[SC_REC_GRID_HOST];
        records->coverage[SC_REC_HOST_SIZE] = records->coverage[SC_REC_GRID_HOST];
    }
}

gboolean sc_cluster_finish(ScCluster *cluster, GError **error)
{
    if (cluster->records.overflowed)
        return sc_fail(error, SC_FAILURE_LIMIT,
                       "the cluster is past slotcalc's limit of a million hosts, users or groups, "
                       "or of %d queues, applications or limits",
                       SC_MAX_SECTIONS);
    sc_keep_newest_records(&cluster->records);
    choose_scheduler(cluster);
    int first_minutes[MOST_STATES] = {0};
    guint count = 1;
    if (cluster->records.weeks.length)
        cluster->state_at = SC_NEW_ARRAY(cluster->arena, guint8, SC_WEEK_MINUTES);
    for (int minute = 1; cluster->state_at && minute < SC_WEEK_MINUTES; minute++) {
        guint index = cluster->state_at[minute - 1];
        if (!same_blocks(&cluster->records, minute, minute - 1)) {
            for (index = 0;
                 index < count && !same_blocks(&cluster->records, minute, first_minutes[index]);)
                index++;
        }
        if (index == MOST_STATES)
            return sc_fail(error, SC_FAILURE_LIMIT,
                           "the #if time() blocks combine past slotcalc's limit of %d ways",
                           MOST_STATES);
        if (index == count)
            first_minutes[count++] = minute;
        cluster->state_at[minute] = (guint8)index;
    }
    for (guint i = 0; i < count; i++) {
        const ScClusterState *state = build_state(cluster, first_minutes[i], FALSE, error);
        if (!state)
            return FALSE;
        sc_list_add(cluster->arena, &cluster->states, state);
    }
    sc_site_rules_check_names(cluster->arena, &cluster->site, cluster->states.items[0]);
    return TRUE;
}

ScCluster *sc_cluster_without_lsf(const ScCluster *cluster, gboolean with_qhost, GError **error)
{
    g_autoptr(ScCluster) other = sc_cluster_new();
    other->user_limits = cluster->user_limits;
    other->option_hosts = cluster->option_hosts;
    for (ScRecordKind kind = SC_FIRST_NON_LSF_KIND; kind < SC_RECORD_KINDS; kind++) {
        other->records.by_kind[kind] = cluster->records.by_kind[kind];
        other->records.coverage[kind] = cluster->records.coverage[kind];
    }
    if (!with_qhost)
        other->records.by_kind[SC_REC_GRID_HOST] = (ScList){0};
    /* Keep the errors that may be about a row of qhost. */
    SC_EACH (const ScReadError, read_error, cluster->records.read_errors) {
        if (read_error->kinds == SC_KIND(SC_REC_HOST_SIZE) &&
            other->records.by_kind[SC_REC_GRID_HOST].length)
            sc_list_add(other->arena, &other->records.read_errors, read_error);
    }
    return sc_cluster_finish(other, error) ? g_steal_pointer(&other) : NULL;
}
