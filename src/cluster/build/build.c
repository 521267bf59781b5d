/* Builds one state for each combination of #if time() blocks that occurs during the week, by
 * running the steps below over the records. Each step may use the results of those before it. */
#include "cluster/build/build.h"

#include "base/error.h"
#include "base/work.h"
#include "cluster/build/newest.h"
#include "cluster/build/steps.h"

enum { MOST_STATES = 64, MOST_MIB_OF_STATES = 600 };

/* Adds about as many steps to `work` as it has taken to build a state. */
static void count_work(const ScBuilder *builder, ScWork *work)
{
    sc_work_add(work, builder->state->host_count, 400);
    sc_work_add(work, builder->pattern_names, 100);
    sc_work_add(work, builder->set_bits / SC_WORD_BITS, 4);
    for (ScRecordKind kind = 0; kind < SC_FIRST_NON_LSF_KIND; kind++)
        sc_work_add(work, builder->records->by_kind[kind].length, 300);
}

static ScClusterState *build_state(ScCluster *cluster, int minute, gboolean trust_saved,
                                   ScWork *work, GError **error)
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
    count_work(&builder, work);
    if (!sc_pass_on_failure(error, &builder.error))
        return NULL;
    if (state->disagreements.length && !trust_saved &&
        !(state->by_saved_output = build_state(cluster, minute, TRUE, work, error)))
        return NULL;
    return state;
}

/* Builds the state at each of `count` minutes. Each takes about as much as the one before it. */
static gboolean build_states(ScCluster *cluster, const int *minutes, guint count, GError **error)
{
    for (guint i = 0; i < count; i++) {
        ScWork work = {0};
        gsize before = sc_arena_size(cluster->arena);
        const ScClusterState *state = build_state(cluster, minutes[i], FALSE, &work, error);
        if (!state)
            return FALSE;
        sc_list_add(cluster->arena, &cluster->states, state);
        gsize size = sc_arena_size(cluster->arena);
        gboolean is_too_large = size + (size - before) > (gsize)MOST_MIB_OF_STATES * 1024 * 1024;
        if (i + 1 < count && (is_too_large || work.steps * count > SC_MOST_STEPS))
            return sc_fail_work(error,
                                sc_printf(cluster->arena,
                                          "building this cluster for the %u ways in which its #if "
                                          "time() blocks combine",
                                          count));
    }
    return TRUE;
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

gboolean sc_cluster_has_lsf_facts(const ScCluster *cluster)
{
    gboolean found = cluster->assignments.length > 0;
    for (ScRecordKind kind = 0; kind < SC_FIRST_NON_LSF_KIND; kind++)
        found |= cluster->records.by_kind[kind].length > 0;
    return found;
}

gboolean sc_cluster_finish(ScCluster *cluster, GError **error)
{
    if (cluster->records.overflowed)
        return sc_fail(error, SC_FAILURE_LIMIT,
                       "the cluster is past slotcalc's limit of a million hosts, users or groups, "
                       "of %d queues, applications, limits or Slurm nodes, or of 2 million nodes "
                       "in all of Slurm's lists",
                       SC_MAX_SECTIONS);
    sc_keep_newest_records(&cluster->records);
    cluster->is_lsf = !cluster->other_scheduler && sc_cluster_has_lsf_facts(cluster);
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
    if (!build_states(cluster, first_minutes, count, error))
        return FALSE;
    sc_site_rules_check_names(cluster->arena, &cluster->site, cluster->states.items[0]);
    return TRUE;
}
