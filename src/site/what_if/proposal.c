#include "site/what_if/proposal.h"

#include "cluster/build/build.h"
#include "load/cluster.h"
#include "read/config/site_rules.h"

/* Output such as that of bqueues shows the configuration that LSF has now. It must not bring back a
 * queue or a limit that the proposed files remove. */
static ScKinds outdated_output(const ScRecords *proposed)
{
    ScKinds kinds = sc_records_configured(proposed) &
                    (SC_SUBJECT_KINDS | SC_KIND(SC_REC_PARAMETERS) | SC_KIND(SC_REC_USER));
    return kinds & SC_KIND(SC_REC_LIMIT) ? kinds | SC_KIND(SC_REC_LIMIT_USE) : kinds;
}

/* The same name in any letter case, and with or without a domain. Free it with g_free. */
static char *host_key(const ScRecord *record, const char *key)
{
    const ScField *name = sc_record_field(record, key, 0);
    const char *text = name ? name->value : "";
    return g_ascii_strdown(text, (gssize)strcspn(text, "."));
}

/* The hosts that are in the present lsf.cluster file, but not in the proposed one. */
static GHashTable *removed_hosts(const ScRecords *present, const ScRecords *proposed)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!proposed->by_kind[SC_REC_CLUSTER_HOST].length)
        return names;
    SC_EACH (const ScRecord, record, present->by_kind[SC_REC_CLUSTER_HOST])
        g_hash_table_add(names, host_key(record, "HOSTNAME"));
    SC_EACH (const ScRecord, record, proposed->by_kind[SC_REC_CLUSTER_HOST]) {
        g_autofree char *name = host_key(record, "HOSTNAME");
        g_hash_table_remove(names, name);
    }
    return names;
}

typedef struct {
    ScProposal *proposal;
    ScRecords *records; /* of the proposal */
    const ScRecords *present;
    ScKinds outdated;
    GHashTable *removed_hosts;
    GHashTable *outputs; /* those of the present cluster from which a record was taken */
} Merge;

static gboolean is_outdated(const Merge *merge, const ScRecord *record, ScRecordKind kind)
{
    g_autofree char *host = host_key(record, "HOST_NAME");
    return record->output &&
           ((merge->outdated & SC_KIND(kind)) || g_hash_table_contains(merge->removed_hosts, host));
}

/* Returns whether anything was taken from the present cluster. */
static gboolean merge_kind(const Merge *merge, ScRecordKind kind)
{
    ScRecords *records = merge->records;
    gboolean is_described = records->coverage[kind] != SC_COVERS_NONE;
    gboolean has_output = FALSE;
    ScList kept = {0};
    SC_EACH (const ScRecord, record, records->by_kind[kind]) {
        has_output |= record->output != NULL;
        if (!is_outdated(merge, record, kind))
            sc_list_add(records->arena, &kept, record);
    }
    guint own = kept.length;
    const char *latest_file = NULL;
    SC_EACH (const ScRecord, record, merge->present->by_kind[kind]) {
        if (record->output ? has_output || is_outdated(merge, record, kind) : is_described)
            continue;
        sc_list_add(records->arena, &kept, record);
        if (record->output)
            g_hash_table_add(merge->outputs, (void *)record->output);
        if (record->file != latest_file)
            sc_list_add_once(records->arena, &merge->proposal->kept_files, record->file);
        latest_file = record->file;
    }
    records->by_kind[kind] = kept;
    if (!is_described)
        sc_records_cover(records, kind, merge->present->coverage[kind]);
    return !is_described || kept.length > own;
}

static void merge_records(ScProposal *proposal, const ScRecords *present)
{
    ScRecords *records = &proposal->cluster->records;
    g_autoptr(GHashTable) removed = removed_hosts(present, records);
    g_autoptr(GHashTable) outputs = g_hash_table_new(NULL, NULL);
    Merge merge = {proposal, records, present, outdated_output(records), removed, outputs};
    ScKinds taken = 0;
    for (ScRecordKind kind = 0; kind < SC_RECORD_KINDS; kind++)
        taken |= merge_kind(&merge, kind) ? SC_KIND(kind) : 0;
    SC_EACH (ScOutput, output, records->outputs)
        output->listed_kinds &= ~merge.outdated;
    SC_EACH (const ScOutput, output, present->outputs) {
        if (g_hash_table_contains(outputs, output) || output->is_lost)
            sc_list_add(records->arena, &records->outputs, output);
    }
    SC_EACH (const ScReadError, problem, present->read_errors) {
        if (problem->kinds & taken)
            sc_list_add(records->arena, &records->read_errors, problem);
    }
    SC_EACH (const ScUnreadSection, section, present->unread_sections) {
        if (section->kinds & taken)
            sc_list_add(records->arena, &records->unread_sections, section);
    }
    SC_EACH (const ScWeek, week, present->weeks)
        sc_records_week(records, week);
    records->now = present->now;
    records->is_peer |= present->is_peer;
}

/* The rules are read again, because one of them may name a queue that only one cluster has. */
static void keep_site_rules(ScProposal *proposal, const ScSiteRules *present)
{
    ScCluster *cluster = proposal->cluster;
    if (cluster->site.paths.length)
        return;
    SC_EACH (const char, path, present->paths)
        sc_read_site_rules_file(cluster, path);
    if (cluster->site.rules.length)
        sc_list_add(cluster->arena, &proposal->kept_files, "slotcalc.conf");
}

const ScProposal *sc_read_proposal(ScArena *arena, const char *path, const ScCluster *present,
                                   const char *const *options, GError **error)
{
    ScList words = sc_list_of(arena, "--cluster");
    sc_list_add(arena, &words, path);
    for (; *options; options += 2) {
        if (g_str_equal(options[0], "--cluster"))
            continue;
        sc_list_add(arena, &words, options[0]);
        sc_list_add(arena, &words, options[1]);
    }
    ScCluster *cluster =
        sc_read_cluster_records((const char *const *)words.items, NULL, NULL, error);
    if (!cluster)
        return NULL;
    sc_arena_own(arena, cluster, (GDestroyNotify)sc_cluster_free);
    ScProposal *proposal = SC_MAKE(arena, ScProposal, path, cluster, {0});
    merge_records(proposal, &present->records);
    keep_site_rules(proposal, &present->site);
    return sc_cluster_finish(cluster, error) ? proposal : NULL;
}

ScList sc_proposal_problems(ScArena *arena, const ScProposal *proposal)
{
    ScList problems = {0};
    sc_list_extend(arena, &problems, sc_cluster_state_at(proposal->cluster, 0)->read_errors);
    sc_list_extend(arena, &problems, proposal->cluster->site.mistakes);
    return problems;
}
