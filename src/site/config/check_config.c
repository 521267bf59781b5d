#include "site/config/check_config.h"

#include "site/config/checks.h"

/* A row has one of the two functions. The second is called for each queue, and also for each
 * application if the row says so. */
static const struct {
    void (*of_cluster)(const ScConfigCheck *check);
    void (*of_queue)(const ScConfigCheck *check, const ScQueueConfig *config);
    gboolean also_applications;
} checks[] = {
    {.of_cluster = sc_check_read_errors},
    {.of_cluster = sc_check_rule_mistakes},
    {.of_cluster = sc_check_keywords},
    {.of_cluster = sc_check_listed_names},
    {.of_cluster = sc_check_host_names},
    {.of_queue = sc_check_resreq_names, .also_applications = TRUE},
    {.of_queue = sc_check_queue_sizes},
    {.of_queue = sc_check_default_memory, .also_applications = TRUE},
};

static void run_checks(const ScConfigCheck *check)
{
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++) {
        if (checks[i].of_cluster) {
            checks[i].of_cluster(check);
            continue;
        }
        SC_EACH (const ScQueueConfig, queue, check->state->queues)
            checks[i].of_queue(check, queue);
        if (!checks[i].also_applications)
            continue;
        SC_EACH (const ScQueueConfig, application, check->state->applications)
            checks[i].of_queue(check, application);
    }
}

static gboolean knows_host_sizes(const ScClusterState *state)
{
    SC_EACH (const ScAlikeHosts, hosts, state->alike_hosts) {
        if (sc_host_spec_has_size(hosts->spec))
            return TRUE;
    }
    return FALSE;
}

static void list_not_checked(ScFindings *findings, const ScClusterState *state)
{
    const struct {
        gboolean known;
        const char *text;
    } facts[] = {
        {state->coverage[SC_REC_QUEUE] == SC_COVERS_ALL, "names of queues (needs lsb.queues)"},
        {state->hosts_listed && state->host_groups_known,
         "names of hosts (needs lsf.cluster and lsb.hosts)"},
        {state->coverage[SC_REC_USER_GROUP] == SC_COVERS_ALL,
         "names of user groups (needs lsb.users)"},
        {state->coverage[SC_REC_RESOURCE] == SC_COVERS_ALL,
         "names of resources (needs lsf.shared)"},
        {knows_host_sizes(state), "whether jobs fit on the hosts (needs a snapshot, or --live)"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(facts); i++) {
        if (!facts[i].known)
            sc_list_add_once(findings->arena, &findings->not_checked, facts[i].text);
    }
}

ScFindings *sc_check_config(const ScCluster *cluster, gint64 now)
{
    ScFindings *findings = sc_findings_new(cluster);
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    ScWork work = {0};
    int start = sc_week_minute_of(now);
    for (int wait = 0;
         wait < SC_WEEK_MINUTES && g_hash_table_size(checked) < cluster->states.length; wait++) {
        int minute = (start + wait) % SC_WEEK_MINUTES;
        const ScClusterState *state = sc_cluster_state_at(cluster, minute);
        if (!g_hash_table_add(checked, (void *)state))
            continue;
        g_autoptr(ScArena) scratch = sc_arena_new();
        ScConfigCheck check = {findings,     findings->arena,         cluster,
                               state,        now + (gint64)wait * 60, .minute = minute,
                               .work = &work};
        check.user_kinds = sc_user_kinds(&check, scratch);
        run_checks(&check);
        list_not_checked(findings, state);
    }
    if (sc_work_is_spent(&work))
        sc_list_add(findings->arena, &findings->not_checked,
                    "the jobs of some queues (there are too many to try)");
    sc_check_limits_bind(findings, &work);
    return findings;
}
