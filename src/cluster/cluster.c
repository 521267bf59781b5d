#include "cluster/cluster.h"

#include "base/error.h"
#include "cluster/build/builder.h"

#include <string.h>

enum { MOST_SITES = 64 };

ScCluster *sc_cluster_new(void)
{
    ScArena *arena = sc_arena_new();
    ScCluster *cluster = SC_NEW(arena, ScCluster);
    cluster->arena = cluster->facts.arena = arena;
    return cluster;
}

void sc_cluster_free(ScCluster *cluster)
{
    if (cluster)
        sc_arena_free(cluster->arena);
}

static ScSite *build_site(ScCluster *cluster, int minute, gboolean trust_saved, GError **error)
{
    static void (*const steps[])(ScBuilder *) = {
        sc_build_settings,  sc_build_hosts, sc_build_host_groups, sc_build_batch_hosts,
        sc_build_resources, sc_build_users, sc_build_profiles,    sc_build_limits,
        sc_build_usage,     sc_fold_limits, sc_build_limit_index, sc_build_classes};
    ScSite *site = SC_NEW(cluster->arena, ScSite);
    site->coverage = cluster->facts.coverage;
    SC_EACH (const ScProblem, problem, cluster->facts.problems)
        sc_list_add(cluster->arena, &site->problems, SC_COPY(cluster->arena, ScProblem, problem));
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScBuilder builder = {.cluster = cluster,
                         .scratch = scratch,
                         .facts = &cluster->facts,
                         .arena = cluster->arena,
                         .site = site,
                         .minute = minute,
                         .trust_saved = trust_saved};
    for (gsize i = 0; i < G_N_ELEMENTS(steps) && !builder.error; i++)
        steps[i](&builder);
    if (builder.error) {
        g_propagate_error(error, builder.error);
        return NULL;
    }
    if (site->disagreements.length && !trust_saved &&
        !(site->rival = build_site(cluster, minute, TRUE, error)))
        return NULL;
    return site;
}

static gboolean same_blocks(const ScFacts *facts, int minute, int other)
{
    SC_EACH (const ScWeek, week, facts->weeks) {
        if (sc_week_has(week, minute) != sc_week_has(week, other))
            return FALSE;
    }
    return TRUE;
}

/* Grid Engine's hosts are the cluster's only where it is no LSF cluster. */
static void settle_scheduler(ScCluster *cluster)
{
    ScFacts *facts = &cluster->facts;
    cluster->is_lsf = cluster->assignments.length > 0;
    for (ScRecordKind kind = 0; kind < SC_FIRST_FOREIGN_KIND; kind++)
        cluster->is_lsf |= facts->records[kind].length > 0;
    if (!cluster->is_lsf && facts->records[SC_REC_GRID_HOST].length) {
        facts->records[SC_REC_HOST_SIZE] = facts->records[SC_REC_GRID_HOST];
        facts->coverage[SC_REC_HOST_SIZE] = facts->coverage[SC_REC_GRID_HOST];
    }
}

gboolean sc_cluster_finish(ScCluster *cluster, GError **error)
{
    if (cluster->facts.overflowed)
        return sc_fail(error, SC_ERROR_LIMIT,
                       "the cluster is past slotcalc's limit of a million hosts, users or groups, "
                       "or of %d queues, applications or limits",
                       SC_MAX_SECTIONS);
    settle_scheduler(cluster);
    int first_minutes[MOST_SITES] = {0};
    guint count = 1;
    if (cluster->facts.weeks.length)
        cluster->site_at = SC_NEW_ARRAY(cluster->arena, guint8, SC_WEEK_MINUTES);
    for (int minute = 1; cluster->site_at && minute < SC_WEEK_MINUTES; minute++) {
        guint index = cluster->site_at[minute - 1];
        if (!same_blocks(&cluster->facts, minute, minute - 1)) {
            for (index = 0;
                 index < count && !same_blocks(&cluster->facts, minute, first_minutes[index]);)
                index++;
        }
        if (index == MOST_SITES)
            return sc_fail(error, SC_ERROR_LIMIT,
                           "the #if time() blocks combine past slotcalc's limit of %d ways",
                           MOST_SITES);
        if (index == count)
            first_minutes[count++] = minute;
        cluster->site_at[minute] = (guint8)index;
    }
    for (guint i = 0; i < count; i++) {
        const ScSite *site = build_site(cluster, first_minutes[i], FALSE, error);
        if (!site)
            return FALSE;
        sc_list_add(cluster->arena, &cluster->sites, site);
    }
    return TRUE;
}

ScCluster *sc_cluster_without_lsf(const ScCluster *cluster, gboolean with_qhost, GError **error)
{
    g_autoptr(ScCluster) other = sc_cluster_new();
    other->user_limits = cluster->user_limits;
    other->made_up_hosts = cluster->made_up_hosts;
    for (ScRecordKind kind = SC_FIRST_FOREIGN_KIND; kind < SC_RECORD_KINDS; kind++) {
        other->facts.records[kind] = cluster->facts.records[kind];
        other->facts.coverage[kind] = cluster->facts.coverage[kind];
    }
    if (!with_qhost)
        other->facts.records[SC_REC_GRID_HOST] = (ScList){0};
    /* A row of qhost that could not be read is among these. */
    SC_EACH (const ScProblem, problem, cluster->facts.problems) {
        if (problem->kinds == SC_KIND(SC_REC_HOST_SIZE) &&
            other->facts.records[SC_REC_GRID_HOST].length)
            sc_list_add(other->arena, &other->facts.problems, problem);
    }
    return sc_cluster_finish(other, error) ? g_steal_pointer(&other) : NULL;
}

const ScSite *sc_cluster_site(const ScCluster *cluster, int minute)
{
    return cluster->sites.items[cluster->site_at ? cluster->site_at[minute % SC_WEEK_MINUTES] : 0];
}
