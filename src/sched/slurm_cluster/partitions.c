#include "sched/slurm_cluster/partitions.h"

#include "base/text.h"
#include "result/certain.h"
#include "sched/slurm/slurm.h"
#include "sched/slurm_cluster/findings.h"
#include "sched/slurm_cluster/limits.h"
#include "sched/slurm_cluster/nodes.h"
#include "sched/slurm_cluster/readers.h"
#include "sched/slurm_cluster/unread.h"

static gboolean is_value(const ScField *field, const char *start)
{
    return field && g_ascii_strncasecmp(field->value, start, strlen(start)) == 0;
}

ScList sc_slurm_partitions_to_try(const ScForeignCase *in)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    const ScForeignOption *option = sc_slurm_option(in, "--partition");
    if (option && model->partitions.length) {
        ScList written = sc_text_split(in->arena, option->value.text, ",");
        ScList names = {0};
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        gboolean has_unknown = FALSE;
        /* All partitions that are not known give the same result, so one of them is enough. */
        SC_EACH (char, name, written) {
            gboolean is_known = g_hash_table_contains(model->partitions_by_name, name);
            if (g_hash_table_add(seen, name) && (is_known || !has_unknown))
                sc_list_add(in->arena, &names, name);
            has_unknown |= !is_known;
        }
        return names;
    }
    return model->default_partition ? sc_list_of(in->arena, model->default_partition->name)
                                    : (ScList){0};
}

/* Whether the components of a heterogeneous job go to different partitions. */
static gboolean has_several_partitions(const ScForeignCase *in)
{
    ScForeign job = *in->job;
    const ScForeignOption *first = sc_slurm_option(in, "--partition");
    for (job.component = 1; job.component < job.components.length; job.component++) {
        const ScForeignOption *own = sc_peek(&job, "--partition");
        if (g_strcmp0(first ? first->value.text : NULL, own ? own->value.text : NULL) != 0)
            return TRUE;
    }
    return FALSE;
}

/* The evaluation would refuse an unknown partition in the words of bsub. */
static void leave_out_partition(ScForeignCase *in)
{
    ScForeign *job = SC_COPY(in->arena, ScForeign, in->job);
    job->equivalents = (ScList){0};
    SC_EACH (const ScEquivalent, equivalent, in->job->equivalents) {
        if (g_str_equal(equivalent->option, "-q"))
            sc_list_add(in->arena, &in->left_out, equivalent->original);
        else
            sc_list_add(in->arena, &job->equivalents, equivalent);
    }
    in->job = job;
}

void sc_slurm_prepare_partition(ScForeignCase *in)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    if (in->queue && !sc_slurm_partition(in) && model->all_partitions)
        leave_out_partition(in);
    if (model->partitions.length && has_several_partitions(in)) {
        ScForeign *job = SC_COPY(in->arena, ScForeign, in->job);
        job->unsized = TRUE;
        in->job = job;
        in->queue = NULL;
    }
    sc_slurm_apply_partition_limits(in);
}

static void doubt_hidden(const ScForeignCase *in, ScReason *reason)
{
    if (sc_slurm_model(in->cluster)->may_hide_some)
        sc_reason_doubt(in->arena, reason,
                        SC_SAY(in->arena, "the cluster has no hidden partition, which sinfo and "
                                          "scontrol show only with --all"));
}

static ScReason *check_partition_names(const ScForeignCase *in)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    const ScForeignOption *option = sc_slurm_option(in, "--partition");
    ScList known = {0};
    gboolean knows_default = model->all_partitions && model->partitions.length;
    SC_EACH (const ScSlurmPartition, partition, model->partitions) {
        sc_list_add(in->arena, &known, partition->name);
        knows_default &= sc_slurm_any_field(partition->records, "Default") != NULL;
    }
    if (!option && knows_default && !model->default_partition)
        return sc_slurm_finding(
            in, SC_REJECTED, SC_CODE_UNKNOWN_QUEUE, NULL,
            SC_SAY(in->arena,
                   "this cluster has no default partition, so the job needs --partition"));
    ScList names = sc_slurm_partitions_to_try(in);
    SC_EACH (const char, name, names) {
        if (model->all_partitions && !g_hash_table_contains(model->partitions_by_name, name))
            return sc_slurm_unknown_name(in, SC_CODE_UNKNOWN_QUEUE, "partition", option, name,
                                         known);
    }
    return NULL;
}

/* The indexes of an array run from 0 to one below MaxArraySize. */
static ScReason *check_array(const ScForeignCase *in)
{
    const ScForeignOption *option = sc_slurm_option(in, "--array");
    const ScField *field = sc_slurm_setting(in->cluster, "MaxArraySize");
    gint64 size = 0;
    if (!option || !field || !sc_count_parse(field->value, &size))
        return NULL;
    /* The end of a range counts even if its step passes over it. */
    gint64 top = 0;
    ScList items = sc_text_split(in->arena, option->value.text, "[,-]");
    SC_EACH (const char, at, items) {
        gint64 index = 0;
        sc_count_scan(&at, &index);
        top = MAX(top, index);
    }
    if (top < size)
        return NULL;
    return sc_slurm_finding(
        in, SC_REJECTED, SC_CODE_ARRAY_TOO_LARGE, field,
        SC_SAY(in->arena,
               size ? "--array has the index {amount}, but the highest that is allowed is {count}"
                    : "this cluster allows no job arrays",
               .amount = (double)top, .count = size - 1));
}

/* max_array_tasks limits the number of elements, whatever their indexes are. */
static ScReason *check_array_elements(const ScForeignCase *in, gint64 elements)
{
    static const char key[] = "max_array_tasks=";
    const ScField *field = sc_slurm_setting(in->cluster, "SchedulerParameters");
    const char *at = field ? strstr(field->value, key) : NULL;
    gint64 most = 0;
    at = at ? at + strlen(key) : "";
    if (sc_count_scan(&at, &most) != SC_COUNT_OK || elements <= most)
        return NULL;
    return sc_slurm_finding(
        in, SC_REJECTED, SC_CODE_ARRAY_TOO_LARGE, field,
        SC_SAY(in->arena, "--array has {amount} elements, but max_array_tasks allows {count}",
               .amount = (double)elements, .count = most));
}

static ScReason *refuse(const ScForeignCase *in, ScCode code, const ScField *field,
                        const char *sentence)
{
    return sc_slurm_finding(in, SC_REJECTED, code, field,
                            SC_SAY(in->arena, sentence, .queue = in->queue));
}

static ScReason *check_entry(const ScForeignCase *in)
{
    const ScField *field = sc_slurm_partition_field(in, "State");
    if (is_value(field, "DRAIN") || is_value(field, "INACT")) {
        ScReason *reason = refuse(in, SC_CODE_QUEUE_CLOSED, field, sc_say_queue_closed);
        sc_reason_doubt(in->arena, reason,
                        SC_SAY(in->arena, "the state of the partition has not changed since"));
        return reason;
    }
    field = sc_slurm_partition_field(in, "ReqResv");
    if (is_value(field, "Y") && !sc_slurm_option(in, "--reservation"))
        return refuse(in, SC_CODE_QUEUE_USERS, field,
                      "partition {queue} takes only jobs with --reservation");
    field = sc_slurm_partition_field(in, "RootOnly");
    const char *user = in->context.user.name;
    if (is_value(field, "Y") && user && !g_str_equal(user, "root"))
        return refuse(in, SC_CODE_QUEUE_USERS, field,
                      "only root can submit jobs to partition {queue}");
    return NULL;
}

/* Whether the job has --gpus-per-task, and nothing that gives a number of tasks or of nodes. */
static gboolean lacks_task_count(const ScForeignCase *in)
{
    static const char *const others[] = {"--ntasks", "--ntasks-per-node", "--ntasks-per-socket",
                                         "--gpus",   "--gpus-per-node",   "--gpus-per-socket",
                                         "--gres",   "--nodelist",        "--extra-node-info"};
    const ScComponent *component = sc_list_first(in->job->components);
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++) {
        if (sc_slurm_option(in, others[i]))
            return FALSE;
    }
    return sc_slurm_option(in, "--gpus-per-task") && component->gpus.count &&
           (!sc_slurm_option(in, "--nodes") || component->nodes.min < component->nodes.max);
}

/* What sbatch 22.05 was seen to refuse, although later versions may accept it. */
static ScReason *check_version(const ScForeignCase *in)
{
    const ScField *version = sc_slurm_setting(in->cluster, "SLURM_VERSION");
    if (!version || !g_str_has_prefix(version->value, "22.05"))
        return NULL;
    if (lacks_task_count(in))
        return sc_slurm_finding(
            in, SC_REJECTED, SC_CODE_CONFLICTING_OPTIONS, NULL,
            SC_SAY(in->arena, "--gpus-per-task needs a number of tasks; add --ntasks"));
    SC_EACH (const ScForeignOption, option, in->job->options) {
        const char *name = option->spec->name;
        const char *text = option->value.text;
        if (option->origin == SC_FROM_ENVIRONMENT ||
            !(sc_slurm_option_is_newer(name) ||
              (g_str_equal(name, "--nodes") && strpbrk(text, ",:")) ||
              (g_str_equal(name, "--exclusive") && g_ascii_strcasecmp(text, "topo") == 0)))
            continue;
        ScReason *reason = sc_slurm_finding(
            in, SC_REJECTED, SC_CODE_SYNTAX, NULL,
            SC_SAY(in->arena, "this cluster has Slurm {name}, which does not know {text}",
                   .name = version->value,
                   .text = sc_slurm_option_is_newer(name)
                               ? name
                               : sc_foreign_text(in->arena, in->job->scheduler, name, text)));
        sc_reason_doubt(in->arena, reason,
                        SC_SAY(in->arena, "sbatch has this version too; later manuals allow that"));
        return reason;
    }
    return NULL;
}

/* What sbatch refuses in whichever partition the job is tried. */
static ScReason *check_job(const ScForeignCase *in, const ScResult *result)
{
    ScReason *reason = check_version(in);
    reason = reason ? reason : check_partition_names(in);
    reason = reason ? reason : sc_slurm_check_names(in);
    if (reason && reason->code != SC_CODE_SYNTAX && reason->code != SC_CODE_CONFLICTING_OPTIONS)
        doubt_hidden(in, reason);
    reason = reason ? reason : check_array(in);
    return reason ? reason : check_array_elements(in, result->request->array.elements);
}

static gboolean is_about_nodes(const ScReason *reason)
{
    static const ScCode codes[] = {SC_CODE_NO_HOST,       SC_CODE_HOST_SLOTS,
                                   SC_CODE_HOST_UNITS,    SC_CODE_HOST_RESOURCE,
                                   SC_CODE_TOO_FEW_HOSTS, SC_CODE_NO_PLACEMENT};
    for (gsize i = 0; i < G_N_ELEMENTS(codes); i++) {
        if (reason->code == codes[i])
            return TRUE;
    }
    return g_strcmp0(reason->limit, "MaxCPUsPerNode") == 0 ||
           g_strcmp0(reason->limit, "MaxNodes") == 0;
}

/* sbatch refuses a job that no nodes of the partition can hold. */
static void refuse_for_nodes(ScResult *result)
{
    SC_EACH (ScReason, reason, result->reasons) {
        if (reason->effect != SC_NEVER || !is_about_nodes(reason))
            continue;
        reason->effect = result->verdict = SC_REJECTED;
        sc_reason_uses(reason, SC_RULE_SLURM_NODES);
    }
}

/* Leaves out the reasons that would only repeat `own`. It comes first, unless a worse one stays. */
static void add_obstacle(ScResult *result, const ScReason *own)
{
    ScList others = {0};
    SC_EACH (ScReason, reason, result->reasons) {
        gboolean of_nodes = is_about_nodes(reason);
        if (of_nodes)
            reason->effect = MIN(reason->effect, own->effect);
        if (sc_verdict_blocks(reason->effect) && own->code != SC_CODE_UNKNOWN_QUEUE &&
            (!of_nodes || own->code == SC_CODE_RUN_LIMIT))
            sc_list_add(result->arena, &others, reason);
    }
    result->reasons = others;
    result->tightest = NULL;
    if (sc_reasons_verdict(others) > own->effect)
        sc_list_add(result->arena, &result->reasons, own);
    else
        sc_result_lead_with(result, own);
}

static ScReason *by_rule(ScReason *reason, ScRule rule)
{
    if (reason)
        sc_reason_uses(reason, rule);
    return reason;
}

static void find_obstacles(ScForeignCase *in, ScResult *result)
{
    ScEnforcement enforcement = sc_slurm_enforcement(in->cluster);
    ScReason *reason = by_rule(check_job(in, result), SC_RULE_SLURM_NAMES);
    in->stops_in_all_queues |= reason != NULL;
    reason = reason ? reason : check_entry(in);
    if (!reason) {
        /* Slurm checks the limits of a partition before it looks for nodes. */
        reason = by_rule(sc_slurm_check_partition_limits(in), SC_RULE_SLURM_PARTITION);
        /* A job that is too large for a partition that is down is refused in any case. */
        gboolean is_down = is_value(sc_slurm_partition_field(in, "State"), "DOWN");
        if (reason && (enforcement || (is_down && reason->code == SC_CODE_TOO_FEW_HOSTS)))
            reason->effect = SC_REJECTED;
        reason = reason ? reason : by_rule(sc_slurm_check_membership(in), SC_RULE_SLURM_NODES);
        in->stops_in_all_queues |= reason && enforcement == SC_ENFORCE_ALL;
    }
    reason = reason ? reason : by_rule(sc_slurm_check_choice(in), SC_RULE_SLURM_NODES);
    if (reason)
        add_obstacle(result, reason);
    else if (sc_slurm_model(in->cluster)->nodes.length && in->components.length == 1)
        refuse_for_nodes(result);
    /* The lists of accounts and of QOS are limits of the partition too. */
    SC_EACH (ScReason, other, result->reasons) {
        const char *key = other->limit ? other->limit : "";
        if (enforcement && (g_str_has_prefix(key, "Allow") || g_str_has_prefix(key, "Deny")))
            other->effect = result->verdict = SC_REJECTED;
    }
}

/* What slotcalc does not evaluate, and might let the job run after all. */
static void doubt_obstacles(const ScForeignCase *in, ScResult *result)
{
    static const char *const plugins[] = {"JobSubmitPlugins", "CliFilterPlugins"};
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    const ScField *most_nodes = sc_slurm_setting(in->cluster, "MaxNodeCount");
    gint64 count = 0;
    gboolean may_grow = most_nodes && sc_count_parse(most_nodes->value, &count) &&
                        model->all_nodes && count > model->nodes.length;
    SC_EACH (ScReason, reason, result->reasons) {
        sc_slurm_doubt_lifted(in, reason);
        if (may_grow && (is_about_nodes(reason) || reason->code == SC_CODE_UNKNOWN_RESOURCE))
            sc_reason_doubt(in->arena, reason,
                            SC_SAY(in->arena, "no further node joins the cluster (MaxNodeCount)"));
    }
    for (gsize i = 0; i < G_N_ELEMENTS(plugins); i++) {
        const ScField *field = sc_slurm_setting(in->cluster, plugins[i]);
        if (field)
            sc_result_doubt_all(result, SC_SAY(in->arena, "{name}={text} does not change the job",
                                               .name = plugins[i], .text = field->value));
    }
    if (!sc_slurm_knows_settings(in->cluster))
        sc_result_doubt_all(result, SC_SAY(in->arena, "Slurm's settings have their default values "
                                                      "(\"scontrol show config\" shows them)"));
    if (model->disagreement)
        sc_result_doubt_all(result, SC_SAY(in->arena, sc_say_text, .text = model->disagreement));
}

/* Slurm may start a job on CPUs that are in use. */
static void doubt_busy_nodes(const ScForeignCase *in, ScResult *result)
{
    const ScField *sharing = sc_slurm_partition_field(in, "OverSubscribe");
    const ScField *preemption = sc_slurm_setting(in->cluster, "PreemptType");
    if (!sc_reasons_have(result->reasons, SC_CODE_HOSTS_BUSY))
        return;
    if (is_value(sharing, "FORCE") || is_value(sharing, "YES"))
        sc_result_doubt_all(result, SC_SAY(in->arena, "the job does not share CPUs with others"));
    if (preemption && !g_str_has_suffix(preemption->value, "none"))
        sc_result_doubt_all(result, SC_SAY(in->arena, "the job does not preempt others"));
}

/* Replaces the general note that the limits of the partition, QOS and account are not known. */
static void note_accounting(const ScForeignCase *in, ScResult *result)
{
    ScList others = result->not_checked;
    result->not_checked = (ScList){0};
    SC_EACH (const ScStatement, statement, others) {
        if (statement->text != in->job->scheduler->unknown_rules)
            sc_result_not_checked(result, statement);
        else if (sc_slurm_may_have_accounts(in->cluster))
            sc_result_not_checked(
                result, SC_SAY(in->arena, "the limits of the QOS and the account (\"sacctmgr -P "
                                          "show qos\" and \"sacctmgr -P show assoc\" show them)"));
    }
}

static void note_gaps(const ScForeignCase *in, ScResult *result)
{
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    const ScField *plugins = sc_slurm_setting(in->cluster, "JobSubmitPlugins");
    if (partition)
        note_accounting(in, result);
    if (in->job->components.length > 1) {
        sc_result_caveat(result, SC_SAY(in->arena, "its components were not fully checked"));
        sc_result_not_checked(result, SC_SAY(in->arena, "the partition, features and named nodes "
                                                        "of each component"));
    } else if (sc_slurm_model(in->cluster)->nodes.length && !(partition && partition->all_nodes)) {
        sc_result_caveat(result, SC_SAY(in->arena, "the nodes of its partition are not known"));
        sc_result_not_checked(result,
                              SC_SAY(in->arena, "which nodes the job's partition has "
                                                "(\"scontrol show partition\" shows that)"));
        result->placement = (ScList){0};
    }
    if (plugins)
        sc_result_not_checked(result,
                              SC_SAY(in->arena, "the site's own rules (JobSubmitPlugins={text})",
                                     .text = plugins->value));
    if (sc_slurm_model(in->cluster)->disagreement)
        sc_result_doubt(result, SC_SAY(in->arena, sc_say_text,
                                       .text = sc_slurm_model(in->cluster)->disagreement));
}

void sc_slurm_check_partition(ScForeignCase *in, ScResult *result)
{
    const ScSlurmCluster *model = sc_slurm_model(in->cluster);
    if (!model->nodes.length && !model->partitions.length && !model->settings.length)
        return;
    find_obstacles(in, result);
    if (sc_verdict_blocks(result->verdict)) {
        doubt_obstacles(in, result);
    } else {
        note_gaps(in, result);
        sc_slurm_note_partition_limits(in, result);
        sc_slurm_note_nodes(in, result);
        doubt_busy_nodes(in, result);
    }
    sc_slurm_allow_for_unread(in, result);
    sc_result_list_assumptions(result);
}
