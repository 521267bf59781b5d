#include "sched/slurm_limits/policy.h"

#include "base/text.h"
#include "sched/slurm_cluster/model.h"
#include "sched/slurm_limits/cells.h"
#include "sched/slurm_limits/sacctmgr.h"

/* More accounts of one user, or levels of accounts, than this are not followed. */
enum { MOST_ACCOUNTS = 64 };

typedef struct {
    const ScForeignCase *in;
    ScArena *arena;
    const ScRecords *records;
    ScList associations;              /* ScRecord: those of this cluster */
    const char *user, *account, *qos; /* each is NULL if the job does not give it */
    gboolean accepted;                /* Slurm has taken the job already */
    ScPolicies found;
} Finder;

gboolean sc_has_sacctmgr_output(const ScCluster *cluster)
{
    return cluster->records.by_kind[SC_REC_QOS].length ||
           cluster->records.by_kind[SC_REC_ASSOCIATION].length;
}

gboolean sc_is_accepted(const ScForeignCase *in)
{
    const ScJob *job = in->context.job;
    return job && (job->id || job->reasons.length) && !job->foreign->refused;
}

/* Whether AccountingStorageEnforce has one of `words`. */
static ScTruth enforces(const ScForeignCase *in, const char *words)
{
    const ScField *field =
        sc_slurm_any_field(sc_slurm_model(in->cluster)->settings, "AccountingStorageEnforce");
    /* Every whole slurm.conf has a ClusterName. */
    if (!field)
        return sc_slurm_setting(in->cluster, "ClusterName") ? SC_NO : SC_MAYBE;
    ScList wanted = sc_text_split(in->arena, words, " ");
    SC_EACH (const char, word, wanted) {
        if (sc_cell_lists(field->value, word) == SC_YES)
            return SC_YES;
    }
    return SC_NO;
}

void sc_rest_on_record(ScArena *arena, ScReason *reason, const ScRecord *record)
{
    if (record->output && record->output->cut)
        sc_reason_doubt(arena, reason,
                        SC_SAY(arena, sc_say_assume_nothing_lost, .name = record->file));
}

/* The records that have `name` under `heading`. A name that is cut counts if it is the only one
 * of its table that fits. */
static ScList named(ScArena *arena, ScList records, const char *heading, const char *name)
{
    ScList whole = {0};
    ScList cut = {0};
    gboolean ambiguous = FALSE;
    SC_EACH (const ScRecord, record, records) {
        const char *cell = sc_cell_of(record, heading);
        ScTruth truth = cell ? sc_cell_is(cell, name) : SC_NO;
        const ScRecord *last = sc_list_last(cut);
        ambiguous |= truth == SC_MAYBE && last && last->output == record->output &&
                     g_str_equal(heading, "Name");
        if (truth != SC_NO)
            sc_list_add(arena, truth == SC_YES ? &whole : &cut, record);
    }
    return whole.length || ambiguous ? whole : cut;
}

static ScList qos_row(const Finder *finder, const char *name)
{
    return named(finder->arena, finder->records->by_kind[SC_REC_QOS], "Name", name);
}

static gboolean lists_all(const Finder *finder, ScRecordKind kind)
{
    return finder->records->coverage[kind] >= SC_COVERS_PROBABLY_ALL;
}

/* Returns NULL if Slurm does not check this. `record` is from the output that shows it. */
static ScReason *refusal(const Finder *finder, ScCode code, const ScRecord *record,
                         const ScStatement *statement)
{
    ScArena *arena = finder->arena;
    gboolean of_qos = code == SC_CODE_INVALID_QOS;
    ScTruth enforced =
        enforces(finder->in, of_qos ? "qos all" : "associations limits qos safe wckeys all");
    if (finder->accepted || enforced == SC_NO)
        return NULL;
    ScReason *reason = sc_reason_new(arena, SC_REJECTED, code, statement);
    sc_rest_on_record(arena, reason, record);
    if (enforced == SC_MAYBE)
        sc_reason_doubt(arena, reason,
                        SC_SAY(arena, "AccountingStorageEnforce includes {text}",
                               .text = of_qos ? "qos" : "associations"));
    return reason;
}

static ScList cells_under(ScArena *arena, ScList records, const char *heading)
{
    ScList cells = {0};
    SC_EACH (const ScRecord, record, records) {
        const char *cell = sc_cell_of(record, heading);
        if (cell && *cell && cells.length < MOST_ACCOUNTS)
            sc_list_add_once(arena, &cells, cell);
    }
    return cells;
}

/* A QOS or an account that the cluster does not have at all is refused, whoever the user is. */
static ScReason *check_name(const Finder *finder, ScRecordKind kind, const char *name)
{
    ScArena *arena = finder->arena;
    gboolean of_qos = kind == SC_REC_QOS;
    const char *heading = of_qos ? "Name" : "Account";
    ScList records = finder->records->by_kind[kind];
    if (!name || !records.length || !lists_all(finder, kind))
        return NULL;
    SC_EACH (const ScRecord, record, records) {
        if (sc_cell_is(sc_cell_of(record, heading), name) != SC_NO)
            return NULL;
    }
    ScList names = cells_under(arena, records, heading);
    sc_list_add(arena, &names, NULL);
    const char *meant = sc_text_nearest(name, (const char *const *)names.items);
    ScReason *reason = refusal(
        finder, of_qos ? SC_CODE_INVALID_QOS : SC_CODE_INVALID_ACCOUNT, sc_list_last(records),
        SC_SAY(arena,
               meant ? "the cluster has no {kind} {name:quoted}; did you mean {other:quoted}?"
                     : "the cluster has no {kind} {name:quoted}",
               .kind = of_qos ? "QOS" : "account", .name = name, .other = meant));
    if (reason && finder->records->coverage[kind] != SC_COVERS_ALL)
        sc_reason_doubt(arena, reason,
                        SC_SAY(arena, "the output of sacctmgr lists every {kind}",
                               .kind = of_qos ? "QOS" : "account"));
    /* With PrivateData, sacctmgr shows users only their own accounts. */
    else if (reason && !of_qos && sc_slurm_setting(finder->in->cluster, "PrivateData"))
        sc_reason_doubt(arena, reason, SC_SAY(arena, "PrivateData has not hidden that account"));
    return reason;
}

static void add_level(const Finder *finder, ScPolicy *policy, ScPolicyLevel level)
{
    sc_list_add(finder->arena, &policy->levels, SC_COPY(finder->arena, ScPolicyLevel, &level));
}

/* The partition's QOS counts before the job's, unless the job's has the flag OverPartQOS. */
static void add_qos_levels(const Finder *finder, ScPolicy *policy)
{
    ScArena *arena = finder->arena;
    const ScSlurmPartition *partition = sc_slurm_partition(finder->in);
    const ScField *other = sc_slurm_partition_field(finder->in, "QoS");
    policy->qos_row = qos_row(finder, policy->qos);
    ScPolicyLevel own = {sc_printf(arena, "QOS %s", policy->qos), TRUE, .row = policy->qos_row};
    ScTruth overrides = sc_cell_lists(sc_row_cell(own.row, "Flags"), "OverPartQOS");
    if (overrides == SC_YES)
        add_level(finder, policy, own);
    if (other)
        add_level(finder, policy,
                  (ScPolicyLevel){
                      sc_printf(arena, "QOS %s of partition %s", other->value, partition->name),
                      TRUE, .row = qos_row(finder, other->value)});
    else if (!partition || !sc_slurm_any_field(partition->records, "Nodes"))
        add_level(finder, policy,
                  (ScPolicyLevel){"the partition's QOS", TRUE, .may_not_exist = TRUE});
    if (overrides != SC_YES)
        add_level(finder, policy, own);
    if (other && overrides == SC_MAYBE && !policy->qos_doubt)
        policy->qos_doubt =
            SC_SAY(arena, "{name} does not have the flag OverPartQOS", .name = own.name);
}

static void add_account_level(const Finder *finder, ScPolicy *policy, ScList row, gboolean unsure)
{
    add_level(finder, policy,
              (ScPolicyLevel){sc_printf(finder->arena, "account %s", sc_row_cell(row, "Account")),
                              .is_unsure = unsure, .row = row});
}

static gboolean has_total(const ScRecord *record)
{
    SC_EACH (const ScField, field, record->fields) {
        if (*field->value && g_str_has_prefix(field->key, "Grp"))
            return TRUE;
    }
    return FALSE;
}

static const char *parent_of(ScList row)
{
    SC_EACH (const ScRecord, record, row) {
        SC_EACH (const ScField, field, record->fields) {
            if (*field->value && g_str_equal(field->key, "ParentName"))
                return field->value;
        }
    }
    return NULL;
}

/* The usual listing does not say which account is above which, except that root is above all. Any
 * account that is listed before `own` may be, but only one without users is likely to be. */
static void add_possible_parents(const Finder *finder, ScPolicy *policy, const ScRecord *own)
{
    const ScRecord *previous = NULL; /* if it is an account that limits a total */
    SC_EACH (const ScRecord, record, finder->associations) {
        gboolean is_account = !*sc_cell_of(record, "User");
        if (previous && is_account && policy->levels.length < MOST_ACCOUNTS)
            add_account_level(finder, policy, sc_list_of(finder->arena, previous), TRUE);
        else if (previous)
            policy->lacks_parents = TRUE;
        if (record == own)
            return;
        gboolean counts = is_account && !g_str_equal(sc_cell_of(record, "Account"), "root");
        previous = counts && has_total(record) ? record : NULL;
    }
}

static void add_account_levels(const Finder *finder, ScPolicy *policy)
{
    ScArena *arena = finder->arena;
    ScList accounts = named(arena, finder->associations, "User", "");
    const char *name = policy->account;
    for (guint depth = 0; depth < MOST_ACCOUNTS; depth++) {
        ScList row = named(arena, accounts, "Account", name);
        policy->lacks_parents |= !row.length;
        if (row.length)
            add_account_level(finder, policy, row, FALSE);
        if (g_str_equal(name, "root"))
            return;
        name = parent_of(row);
        if (!name && row.length)
            add_possible_parents(finder, policy, sc_list_first(row));
        name = name ? name : "root";
    }
}

/* Without --qos a job gets the default of its association, or else the only QOS that the
 * association allows, or else "normal". */
static const char *default_qos(ScList row)
{
    const char *stated = sc_row_cell(row, "Def QOS");
    const char *allowed = sc_row_cell(row, "QOS");
    if (stated && *stated)
        return stated;
    return allowed && *allowed && !strpbrk(allowed, ",+") ? allowed : "normal";
}

static ScReason *check_qos_allowed(const Finder *finder, const ScPolicy *policy, ScList row)
{
    ScArena *arena = finder->arena;
    const char *allowed = sc_row_cell(row, "QOS");
    if (sc_cell_lists(allowed, policy->qos) != SC_NO || !*allowed || policy->qos_doubt ||
        sc_cell_is_cut(policy->qos))
        return NULL;
    return refusal(finder, SC_CODE_INVALID_QOS, sc_list_first(row),
                   SC_SAY(arena,
                          finder->qos ? "user {name} may not use QOS {text} with account {other}; "
                                        "--qos can be {names:or}"
                                      : "user {name} has no default QOS with account {other}; add "
                                        "--qos with {names:or}",
                          .name = finder->user, .text = policy->qos, .other = policy->account,
                          .names = sc_text_split(arena, allowed, ",")));
}

/* `row` is the user's association. */
static ScPolicy *policy_of(const Finder *finder, const char *account, ScList row)
{
    ScArena *arena = finder->arena;
    ScPolicy *policy = SC_MAKE(arena, ScPolicy, .account = account,
                               .qos = finder->qos ? finder->qos : default_qos(row));
    const char *stated = sc_row_cell(row, "Def QOS");
    const char *allowed = sc_row_cell(row, "QOS");
    if (!finder->qos && !(stated && (*stated || allowed)) && g_strcmp0(allowed, policy->qos) != 0)
        policy->qos_doubt = SC_SAY(arena, "the default QOS is {name}", .name = policy->qos);
    policy->refusal = check_qos_allowed(finder, policy, row);
    add_qos_levels(finder, policy);
    add_level(finder, policy,
              (ScPolicyLevel){sc_printf(arena, "the association of user %s with account %s",
                                        finder->user, account),
                              .row = row});
    add_account_levels(finder, policy);
    return policy;
}

/* An association for the job's partition counts in place of one for all partitions. */
static ScList for_partition(const Finder *finder, ScList records)
{
    const ScForeignOption *option = sc_peek(finder->in->job, "--partition");
    const char *partition = finder->in->queue;
    if (!partition && option)
        partition = option->value.text;
    ScList own = partition ? named(finder->arena, records, "Partition", partition) : (ScList){0};
    ScList general = {0};
    SC_EACH (const ScRecord, record, records) {
        const char *cell = sc_cell_of(record, "Partition");
        if (!cell || !*cell)
            sc_list_add(finder->arena, &general, record);
    }
    return own.length ? own : general;
}

/* The accounts that the job may get, of the user's `own` associations. */
static ScList possible_accounts(Finder *finder, ScList own)
{
    ScArena *arena = finder->arena;
    if (finder->account)
        return sc_list_of(arena, finder->account);
    const char *stated = sc_row_cell(
        named(arena, finder->records->by_kind[SC_REC_DEFAULT_ACCOUNT], "User", finder->user),
        "Def Acct");
    return stated && *stated ? sc_list_of(arena, stated) : cells_under(arena, own, "Account");
}

static ScReason *refuse_account(const Finder *finder, ScList own, const char *account)
{
    ScArena *arena = finder->arena;
    gboolean has_account = named(arena, own, "Account", account).length > 0;
    if (!lists_all(finder, SC_REC_ASSOCIATION) || (has_account && !finder->in->queue))
        return NULL;
    return refusal(
        finder, SC_CODE_INVALID_ACCOUNT, sc_list_last(finder->associations),
        SC_SAY(arena,
               has_account ? "user {name} may not use account {text} in <queue> {queue}"
                           : "user {name} may not use account {text}; --account can be {names:or}",
               .name = finder->user, .text = account, .queue = finder->in->queue,
               .names = cells_under(arena, own, "Account")));
}

static void find_for_user(Finder *finder, ScList own)
{
    ScArena *arena = finder->arena;
    ScPolicies *found = &finder->found;
    ScList accounts = possible_accounts(finder, own);
    SC_EACH (const char, account, accounts) {
        ScList row = for_partition(finder, named(arena, own, "Account", account));
        ScPolicy *policy = row.length ? policy_of(finder, account, row) : NULL;
        ScReason *refused = policy ? policy->refusal : refuse_account(finder, own, account);
        if (policy && !refused)
            sc_list_add(arena, &found->policies, policy);
        found->refusal = found->refusal ? found->refusal : refused;
        if (policy && finder->qos && !finder->accepted &&
            sc_cell_lists(sc_row_cell(row, "QOS"), finder->qos) == SC_MAYBE)
            sc_statements_add(arena, &found->doubts,
                              SC_SAY(arena, "user {name} may use QOS {text}", .name = finder->user,
                                     .text = finder->qos));
    }
    if (found->refusal && found->policies.length) {
        sc_list_add(arena, &found->doubts,
                    SC_SAY(arena, "the default account is not one that sbatch refuses: {part}",
                           .part = found->refusal->statement));
        found->refusal = NULL;
    }
}

/* The job may have the default QOS of any user. */
static void find_for_any_user(Finder *finder)
{
    ScArena *arena = finder->arena;
    ScList names = finder->qos ? sc_list_of(arena, finder->qos) : (ScList){0};
    ScList records = finder->account
                         ? named(arena, finder->associations, "Account", finder->account)
                         : finder->associations;
    SC_EACH (const ScRecord, record, records) {
        if (!finder->qos && *sc_cell_of(record, "User") && names.length < MOST_ACCOUNTS)
            sc_list_add_once(arena, &names, default_qos(sc_list_of(arena, record)));
    }
    if (!names.length)
        sc_list_add(arena, &names, "normal");
    SC_EACH (const char, name, names) {
        ScPolicy *policy = SC_MAKE(arena, ScPolicy, .account = finder->account, .qos = name);
        if (!finder->qos)
            policy->qos_doubt = SC_SAY(arena, "the default QOS is {names:or}", .names = names);
        add_qos_levels(finder, policy);
        add_level(finder, policy, (ScPolicyLevel){.name = "the user's association"});
        if (finder->account)
            add_account_levels(finder, policy);
        sc_list_add(arena, &finder->found.policies, policy);
    }
    if (!finder->accepted && (finder->qos || finder->account))
        sc_list_add(arena, &finder->found.doubts,
                    SC_SAY(arena, "the job's user may use {kind} {name}",
                           .kind = finder->qos ? "QOS" : "account",
                           .name = finder->qos ? finder->qos : finder->account));
}

static ScList associations_of(const ScForeignCase *in)
{
    ScList all = in->cluster->records.by_kind[SC_REC_ASSOCIATION];
    const ScField *name = sc_slurm_setting(in->cluster, "ClusterName");
    ScList own = {0};
    if (!name)
        return all;
    SC_EACH (const ScRecord, record, all) {
        if (sc_cell_is(sc_cell_of(record, "Cluster"), name->value) != SC_NO)
            sc_list_add(in->arena, &own, record);
    }
    return own;
}

static Finder finder_for(const ScForeignCase *in)
{
    const ScForeignOption *account = sc_peek(in->job, "--account");
    const ScJob *job = in->context.job;
    Finder finder = {in,
                     in->arena,
                     &in->cluster->records,
                     associations_of(in),
                     in->context.user.name,
                     account ? account->value.text : NULL,
                     in->job->qos,
                     .accepted = sc_is_accepted(in)};
    if (finder.accepted) {
        finder.user = job->user;
        finder.account = job->foreign->account ? job->foreign->account : finder.account;
    }
    finder.qos = finder.qos && *finder.qos ? finder.qos : NULL;
    finder.account = finder.account && *finder.account ? finder.account : NULL;
    finder.found.enforces_limits = enforces(in, "limits safe all");
    return finder;
}

ScPolicies sc_find_policies(const ScForeignCase *in)
{
    Finder finder = finder_for(in);
    ScPolicies *found = &finder.found;
    found->refusal = check_name(&finder, SC_REC_ASSOCIATION, finder.account);
    found->refusal = found->refusal ? found->refusal : check_name(&finder, SC_REC_QOS, finder.qos);
    if (found->refusal)
        return *found;
    ScList own =
        finder.user ? named(in->arena, finder.associations, "User", finder.user) : (ScList){0};
    if (own.length)
        find_for_user(&finder, own);
    /* The user is the caller unless --user names another. Somebody who reads saved output as root,
     * or under a name that the cluster does not have, most likely asks about another user's job. */
    if (found->refusal && g_str_equal(finder.user, "root")) {
        found->other_user = found->refusal->statement;
        found->refusal = NULL;
    } else if (finder.user && !own.length && finder.associations.length && !finder.accepted &&
               enforces(in, "associations limits qos safe wckeys all") != SC_NO) {
        found->other_user =
            SC_SAY(in->arena, "sacctmgr lists no association of user {name}", .name = finder.user);
    }
    if (!found->refusal && !found->policies.length)
        find_for_any_user(&finder);
    return *found;
}

ScTruth sc_policies_have_flag(const ScPolicies *policies, const char *flag)
{
    ScTruth all = SC_YES;
    ScTruth any = SC_NO;
    SC_EACH (const ScPolicy, policy, policies->policies) {
        ScTruth truth = sc_cell_lists(sc_row_cell(policy->qos_row, "Flags"), flag);
        all = MIN(all, truth);
        any = MAX(any, truth);
    }
    return all == any ? all : MIN(any, SC_MAYBE);
}
