#include "sched/slurm_cluster/access.h"

#include "base/text.h"
#include "sched/slurm_cluster/findings.h"
#include "sched/slurm_limits/cells.h"
#include "sched/slurm_limits/policy.h"

static const ScField *list_named(const ScForeignCase *in, const char *key)
{
    const ScField *field = sc_slurm_partition_field(in, key);
    return field && g_ascii_strcasecmp(field->value, "ALL") != 0 ? field : NULL;
}

/* Slurm ignores a list of those who may not, if there is one of those who may. */
const ScField *sc_slurm_account_list(const ScForeignCase *in)
{
    const ScField *allowed = list_named(in, "AllowAccounts");
    return allowed ? allowed : list_named(in, "DenyAccounts");
}

static const ScField *qos_list(const ScForeignCase *in)
{
    const ScField *allowed = list_named(in, "AllowQos");
    return allowed ? allowed : list_named(in, "DenyQos");
}

static gboolean allows(const ScField *list)
{
    return g_str_has_prefix(list->key, "Allow");
}

static ScReason *check_list(const ScForeignCase *in, const ScField *list, ScCode code,
                            const char *name)
{
    if (!list || !name || sc_cell_is_cut(name) ||
        sc_cell_lists(list->value, name) != (allows(list) ? SC_NO : SC_YES))
        return NULL;
    ScReason *reason = sc_slurm_finding(
        in, SC_NEVER, code, list,
        SC_SAY(in->arena,
               allows(list) ? "partition {queue} does not take {kind} {name}, only {names:or}"
                            : "partition {queue} does not take {kind} {name}",
               .queue = in->queue, .kind = code == SC_CODE_INVALID_QOS ? "QOS" : "account",
               .name = name, .names = sc_text_split(in->arena, list->value, ",")));
    if (allows(list) && code == SC_CODE_INVALID_ACCOUNT)
        sc_reason_uses(reason, SC_RULE_SLURM_ALLOW_ACCOUNTS);
    return reason;
}

ScReason *sc_slurm_partition_bars(const ScForeignCase *in, const char *qos, const char *account)
{
    ScReason *reason = check_list(in, qos_list(in), SC_CODE_INVALID_QOS, qos);
    return reason ? reason
                  : check_list(in, sc_slurm_account_list(in), SC_CODE_INVALID_ACCOUNT, account);
}

static const char *value_of(const ScForeignCase *in, const char *name)
{
    const ScForeignOption *option = sc_slurm_option(in, name);
    return option ? option->value.text : NULL;
}

ScReason *sc_slurm_check_access(const ScForeignCase *in)
{
    const ScField *accounts = sc_slurm_account_list(in);
    if (sc_has_sacctmgr_output(in->cluster))
        return NULL;
    if (sc_slurm_may_have_accounts(in->cluster))
        return sc_slurm_partition_bars(in, value_of(in, "--qos"), value_of(in, "--account"));
    /* Without accounting, a job has neither a QOS nor an account. */
    if (!accounts || !allows(accounts))
        return NULL;
    return sc_slurm_finding(
        in, SC_NEVER, SC_CODE_INVALID_ACCOUNT, accounts,
        SC_SAY(in->arena,
               "partition {queue} takes only some accounts, but this cluster has no accounting",
               .queue = in->queue));
}

static void note_list(const ScForeignCase *in, ScResult *result, const ScField *list)
{
    if (!list)
        return;
    sc_result_caveat(result, SC_SAY(in->arena, "partition {queue} is not open to every job",
                                    .queue = in->queue));
    sc_result_not_checked(result, SC_SAY(in->arena, "whether {name}={text} lets this job in",
                                         .name = list->key, .text = list->value));
}

static gboolean lists_group_of_user(const ScForeignCase *in, const ScField *list)
{
    const ScUser *user = &in->context.user;
    ScList names = sc_text_split(in->arena, list->value, ",");
    SC_EACH (const char, name, names) {
        if (sc_list_has_string(user->groups, name) || !g_strcmp0(user->primary, name))
            return TRUE;
    }
    return FALSE;
}

void sc_slurm_note_access(const ScForeignCase *in, ScResult *result)
{
    gboolean may_have_accounts = sc_slurm_may_have_accounts(in->cluster);
    if (!sc_has_sacctmgr_output(in->cluster)) {
        if (!may_have_accounts || !value_of(in, "--account"))
            note_list(in, result, sc_slurm_account_list(in));
        if (may_have_accounts && !value_of(in, "--qos"))
            note_list(in, result, qos_list(in));
    }
    /* The user may have other groups on the cluster than where slotcalc runs. */
    const ScField *groups = list_named(in, "AllowGroups");
    if (groups && !lists_group_of_user(in, groups))
        note_list(in, result, groups);
    const ScField *sources = list_named(in, "AllocNodes");
    if (sources)
        sc_result_not_checked(result, SC_SAY(in->arena, "whether the job is submitted from {text}",
                                             .text = sources->value));
}
