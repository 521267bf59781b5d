#include "sched/slurm_cluster/limits.h"

#include "base/text.h"
#include "sched/slurm/ask.h"
#include "sched/slurm_cluster/access.h"
#include "sched/slurm_cluster/findings.h"
#include "sched/slurm_limits/limits.h"
#include "sched/slurm_limits/policy.h"

#include <math.h>

/* The limits that a QOS can lift, each with the flag that does so. */
static const char *const lifting_flags[][2] = {{"MaxTime", "PartitionTimeLimit"},
                                               {"MaxNodes", "PartitionMaxNodes"},
                                               {"MinNodes", "PartitionMinNodes"},
                                               {NULL, NULL}};

ScEnforcement sc_slurm_enforcement(const ScCluster *cluster)
{
    static const char *const any[] = {"any", "yes", "up", "true", "1", NULL};
    const ScField *field = sc_slurm_setting(cluster, "EnforcePartLimits");
    g_autofree char *value = g_ascii_strdown(field ? field->value : "", -1);
    if (g_str_equal(value, "all"))
        return SC_ENFORCE_ALL;
    return g_strv_contains(any, value) ? SC_ENFORCE_ANY : SC_ENFORCE_NO;
}

/* Whether the job's QOS has the flag that lifts the limit `key`. */
static ScTruth is_lifted(const ScForeignCase *in, const char *key)
{
    const char *flag = sc_text_lookup(lifting_flags, key, NULL);
    if (!flag)
        return SC_NO;
    if (sc_has_sacctmgr_output(in->cluster))
        return sc_slurm_qos_has_flag(in, flag);
    return sc_slurm_may_have_accounts(in->cluster) ? SC_MAYBE : SC_NO;
}

void sc_slurm_doubt_lifted(const ScForeignCase *in, ScReason *reason)
{
    if (reason->limit && is_lifted(in, reason->limit))
        sc_reason_doubt(in->arena, reason,
                        SC_SAY(in->arena, "the job's QOS does not have the flag {name}",
                               .name = sc_text_lookup(lifting_flags, reason->limit, "")));
}

/* The field of a limit that holds for this job, or NULL. */
static const ScField *limit_of(const ScForeignCase *in, const char *key, gint64 *amount)
{
    const ScField *field = sc_slurm_partition_field(in, key);
    gboolean is_read =
        field && (g_str_equal(key, "MaxTime") ? sc_slurm_parse_minutes(field->value, amount)
                                              : sc_count_parse(field->value, amount));
    return is_read && *amount && is_lifted(in, key) != SC_YES ? field : NULL;
}

static void add_limit(ScForeignCase *in, const char *key, ScLimited limited)
{
    gint64 amount = 0;
    const ScField *field = limit_of(in, key, &amount);
    if (!field)
        return;
    ScLimit limit = {.name = key,
                     .location = sc_file_line_text(in->arena, field->file, field->line),
                     .owner = sc_printf(in->arena, "partition %s", in->queue),
                     .limited = limited,
                     .amount = {(double)amount, SC_BARE}};
    if (limited == SC_LIMITS_SLOTS)
        limit.host_names = (ScConsumer){sc_list_of(in->arena, "all"), .each = TRUE};
    ScList limits = sc_list_of(in->arena, SC_COPY(in->arena, ScLimit, &limit));
    sc_list_extend(in->arena, &limits, in->context.limits);
    in->context.limits = limits;
}

static gboolean names_nodes(const ScForeignCase *in)
{
    return sc_slurm_option(in, "--nodes") || sc_slurm_option(in, "--nodelist");
}

/* A job that does not say how many nodes it wants is spread over MinNodes. */
static void raise_nodes(ScForeignCase *in)
{
    gint64 least = 0;
    ScComponent *component = SC_COPY(in->arena, ScComponent, sc_list_first(in->components));
    if (!limit_of(in, "MinNodes", &least) || least <= component->nodes.min ||
        (sc_slurm_option(in, "--nodes") && least > component->nodes.max))
        return;
    component->nodes = (ScRange){least, MAX(least, component->nodes.max)};
    gint64 tasks = sc_multiply(least, component->fills_nodes ? component->per_node : 1);
    component->tasks =
        (ScRange){MAX(component->tasks.min, tasks), MAX(component->tasks.max, tasks)};
    in->components = sc_list_of(in->arena, component);
}

void sc_slurm_apply_partition_limits(ScForeignCase *in)
{
    add_limit(in, "MaxCPUsPerNode", SC_LIMITS_SLOTS);
    if (in->components.length != 1)
        return;
    add_limit(in, "MaxNodes", SC_LIMITS_HOSTS);
    raise_nodes(in);
}

static ScReason *too_much(const ScForeignCase *in, ScCode code, const ScField *field,
                          const char *sentence, const char *option, ScFigures figures)
{
    return sc_slurm_finding(
        in, SC_NEVER, code, field,
        SC_SAY(in->arena, sentence, .text = option, .queue = in->queue, .figures = figures));
}

/* The nodes that the job itself asks for. Those that only follow from its tasks do not count. */
static ScRange nodes_asked(const ScForeignCase *in)
{
    ScRange nodes = ((const ScComponent *)sc_list_first(in->job->components))->nodes;
    return names_nodes(in) ? nodes : (ScRange){0, SC_OPEN};
}

/* Slurm compares these before it looks at any node. */
static ScReason *check_totals(const ScForeignCase *in, const ScSlurmPartition *partition)
{
    static const char sentence[] =
        "this job needs {need:full}, but partition {queue} has {have} in all";
    gint64 most_on_node = SC_OPEN;
    gint64 cpus = 0;
    if (!limit_of(in, "MaxCPUsPerNode", &most_on_node))
        most_on_node = SC_OPEN;
    SC_EACH (const ScSlurmNode, node, partition->nodes)
        cpus = sc_add(cpus, MIN(node->cpus ? node->cpus : SC_OPEN, most_on_node));
    const ScComponent *component = sc_list_first(in->job->components);
    gint64 needed = sc_multiply(component->tasks.min, component->units);
    if (!partition->all_nodes || in->job->unsized)
        return NULL;
    gint64 nodes = nodes_asked(in).min;
    if (nodes > partition->nodes.length)
        return too_much(
            in, SC_CODE_TOO_FEW_HOSTS, NULL, sentence, NULL,
            (ScFigures){SC_HOSTS, (double)nodes, .have = partition->nodes.length, .used = NAN});
    return needed > cpus ? too_much(in, SC_CODE_TOO_FEW_HOSTS, NULL, sentence, NULL,
                                    sc_figures_of(NULL, (double)needed, (double)cpus))
                         : NULL;
}

/* Even the upper end of a range in --nodes must be within MaxNodes. */
static ScReason *check_nodes(const ScForeignCase *in)
{
    ScRange nodes = nodes_asked(in);
    gboolean is_given = sc_slurm_option(in, "--nodes") != NULL;
    gint64 amount = 0;
    const ScField *field = limit_of(in, "MaxNodes", &amount);
    if (field && (is_given ? nodes.max : nodes.min) > amount)
        return too_much(in, SC_CODE_HOST_LIMIT, field,
                        nodes.min > amount ? sc_say_too_many_hosts
                                           : "--nodes asks for up to {need:full}, but partition "
                                             "{queue} allows a job {have}",
                        NULL,
                        (ScFigures){SC_HOSTS, (double)(nodes.min > amount ? nodes.min : nodes.max),
                                    .have = (double)amount, .used = NAN});
    field = limit_of(in, "MinNodes", &amount);
    /* Without --nodes, sbatch asks for as many as --nodelist names, and Slurm may add more. */
    const ScSlurmAsk *ask = ((const ScComponent *)sc_list_first(in->job->components))->details;
    nodes.min = MIN(nodes.min, ask->least_nodes);
    if (!is_given && ask->listed_nodes)
        nodes = (ScRange){ask->listed_nodes, SC_OPEN};
    gint64 asked = sc_slurm_enforcement(in->cluster) ? nodes.min : nodes.max;
    if (field && names_nodes(in) && asked < amount)
        return too_much(in, SC_CODE_HOST_LIMIT, field,
                        "{text} asks for {need:full}, but a job in partition {queue} must have "
                        "at least {have}",
                        is_given ? "this job" : "without --nodes, --nodelist",
                        (ScFigures){SC_HOSTS, (double)asked, .have = (double)amount, .used = NAN});
    return NULL;
}

/* A job with --time-min is given less than its --time, unless sbatch refuses it first. */
static ScReason *check_time(const ScForeignCase *in)
{
    const ScForeignOption *option = sc_slurm_option(in, "--time");
    const ScForeignOption *least = sc_slurm_option(in, "--time-min");
    if (least && !(option && sc_slurm_enforcement(in->cluster)))
        option = least;
    gint64 most = 0;
    gint64 minutes = 0;
    const ScField *field = limit_of(in, "MaxTime", &most);
    if (!field || !option)
        return NULL;
    gboolean is_endless = !sc_slurm_parse_minutes(option->value.text, &minutes) || !minutes;
    if (is_endless ? option == least : minutes <= most)
        return NULL;
    ScReason *reason = too_much(
        in, SC_CODE_RUN_LIMIT, field,
        is_endless ? "{text} asks for no time limit, but partition {queue} allows at most {have}"
                   : "{text} asks for {need}, but partition {queue} allows at most {have}",
        option->spec->name,
        (ScFigures){SC_MINUTES, is_endless ? NAN : (double)minutes, .have = (double)most,
                    .used = NAN});
    if (least && option != least)
        sc_reason_doubt(in->arena, reason,
                        SC_SAY(in->arena, "sbatch looks at --time and not at --time-min, as Slurm "
                                          "22.05 does"));
    return reason;
}

ScReason *sc_slurm_check_partition_limits(const ScForeignCase *in)
{
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    if (!partition)
        return NULL;
    ScReason *reason = sc_slurm_check_access(in);
    reason = reason ? reason : check_nodes(in);
    reason = reason ? reason : check_totals(in, partition);
    return reason ? reason : check_time(in);
}

void sc_slurm_note_partition_limits(const ScForeignCase *in, ScResult *result)
{
    const ScSlurmPartition *partition = sc_slurm_partition(in);
    if (!partition)
        return;
    sc_slurm_note_access(in, result);
    const ScField *per_socket = sc_slurm_partition_field(in, "MaxCPUsPerSocket");
    if (per_socket)
        sc_result_not_checked(result, SC_SAY(in->arena, "{name}={text} of the partition",
                                             .name = per_socket->key, .text = per_socket->value));
    if (sc_slurm_option(in, "--time") && !sc_slurm_any_field(partition->records, "MaxTime"))
        sc_result_caveat(result, SC_SAY(in->arena, "its --time was not checked"));
    if (!sc_slurm_any_field(partition->records, "MaxCPUsPerNode"))
        sc_result_not_checked(result,
                              SC_SAY(in->arena, "the other limits of the partition "
                                                "(\"scontrol show partition\" shows them)"));
}
