#include "eval/settings.h"

#include "resreq/names.h"

#include <string.h>

static const struct {
    guint values;
    const char *text;
} guesses[SC_GUESSES] = {
    [SC_GUESS_HPC_ALLOCATION] = {2, "LSB_ENABLE_HPC_ALLOCATION=Y (without it, a task is one slot)"},
    [SC_GUESS_NCPUS] = {3, "EGO_DEFINE_NCPUS=cores (a slot is a core)"},
    [SC_GUESS_UNIT] = {4, "LSF_UNIT_FOR_LIMITS=MB (the unit of a bare amount of memory)"},
    [SC_GUESS_RESREQ_UNIT] = {2, "bare amounts in -R are in MB, as LSF_UNIT_FOR_LIMITS is unset"},
    [SC_GUESS_PER_TASK] = {2, "RESOURCE_RESERVE_PER_TASK=N (rusage reserves once on each host)"},
    [SC_GUESS_BALANCE] = {2, "cu[balance] ignores the maximum of -n"},
    [SC_GUESS_BY_SLOT] =
        {2, "PARALLEL_SCHED_BY_SLOT=N (one job gets no more slots than a host has CPUs)"},
    [SC_GUESS_MXJ] = {2, "a host whose MXJ is not known has as many slots as CPUs"},
    [SC_GUESS_ROUNDING] = {2, "each task is charged whole slots, rounded up"},
    [SC_GUESS_ALL_JOBS] = {2, "alljobs is charged every slot of each unit it touches"},
    [SC_GUESS_AFFINITY] = {2, "affinity is off on hosts for which lsb.hosts does not turn it on"},
    [SC_GUESS_PROCESSORS] = {2, "a limit for each processor counts a host's CPUs, not its MXJ"},
    [SC_GUESS_UNIX_GROUPS] = {2, "the names in the cluster's lists are not UNIX groups of this "
                                 "user, who is not known here"},
    [SC_GUESS_DEFAULT_GROUP] =
        {2, "the \"default\" row of lsb.users also limits each group that has no row"},
    [SC_GUESS_EQUIVALENCE] =
        {2, "an older limit stays in force beside a Limit section that is only similar"},
    [SC_GUESS_RESERVED_HOSTS] = {2, "a host with a !resource takes only jobs that name it"},
    [SC_GUESS_SOURCES] = {2, "the configuration is right where saved output differs from it"},
    [SC_GUESS_THREADS] = {2, "each hardware thread counts, not only each whole core"},
    [SC_GUESS_HOST_SLOTS] =
        {2, "a host has as many slots as CPUs, although its queues may give it more"},
};

guint sc_guess(ScEvaluation *eval, ScAssumption guess)
{
    eval->consulted |= 1U << guess;
    return eval->guesses.value[guess];
}

guint sc_guess_values(ScAssumption guess)
{
    return guesses[guess].values;
}

const char *sc_guess_text(ScAssumption guess)
{
    return guesses[guess].text;
}

static gboolean is_known(const ScEvaluation *eval, ScSettingFile file, const char *name)
{
    const ScSettings *settings = &eval->state->settings;
    return settings->seen[file] || sc_settings_get(settings, name);
}

static gboolean is_on(ScEvaluation *eval, ScSettingFile file, const char *name, ScAssumption guess,
                      gboolean likeliest)
{
    if (is_known(eval, file, name))
        return sc_settings_is_on(&eval->state->settings, name);
    return sc_guess(eval, guess) == 0 ? likeliest : !likeliest;
}

gboolean sc_rule_charges_allocation(ScEvaluation *eval)
{
    return eval->context->charges_allocation || eval->context->own_rules ||
           is_on(eval, SC_LSF_CONF, "LSB_ENABLE_HPC_ALLOCATION", SC_GUESS_HPC_ALLOCATION, TRUE);
}

ScLevel sc_rule_slot_level(ScEvaluation *eval)
{
    static const ScLevel levels[] = {SC_CORE, SC_THREAD, SC_SOCKET};
    if (eval->context->own_rules)
        return SC_CORE;
    if (!is_known(eval, SC_LSF_CONF, "EGO_DEFINE_NCPUS"))
        return levels[sc_guess(eval, SC_GUESS_NCPUS)];
    const char *value = sc_settings_value(&eval->state->settings, "EGO_DEFINE_NCPUS");
    int letter = value ? g_ascii_tolower(*value) : 'c';
    return letter == 't' ? SC_THREAD : letter == 'p' ? SC_SOCKET : SC_CORE;
}

gboolean sc_rule_schedules_by_slot(ScEvaluation *eval)
{
    return eval->context->own_rules ||
           is_on(eval, SC_LSB_PARAMS, "PARALLEL_SCHED_BY_SLOT", SC_GUESS_BY_SLOT, FALSE);
}

ScMethod sc_rule_resource_method(ScEvaluation *eval, const char *name, ScMethod written)
{
    const ScResource *resource = g_hash_table_lookup(eval->state->resources, name);
    if (written != SC_PER_DEFAULT || sc_builtin_find(name))
        return sc_rule_method(eval, written);
    if (resource && resource->method != SC_PER_DEFAULT)
        return resource->method;
    return resource && resource->per_host ? sc_rule_method(eval, written) : SC_PER_JOB;
}

ScTruth sc_rule_user_in(ScEvaluation *eval, ScList names, ScTruth harmful)
{
    ScTruth as_users = sc_member_of_list(&eval->members[0], names);
    if (eval->context->user.groups_known || as_users == sc_member_of_list(&eval->members[1], names))
        return as_users;
    if (as_users == SC_NO && sc_lists_stranger(eval->state, names))
        return SC_MAYBE;
    return as_users == harmful && sc_guess(eval, SC_GUESS_UNIX_GROUPS) ? SC_MAYBE : as_users;
}

ScMethod sc_rule_method(ScEvaluation *eval, ScMethod written)
{
    if (written != SC_PER_DEFAULT)
        return written;
    return is_on(eval, SC_LSB_PARAMS, "RESOURCE_RESERVE_PER_TASK", SC_GUESS_PER_TASK, FALSE)
               ? SC_PER_TASK
               : SC_PER_HOST;
}

gboolean sc_rule_unit_is_known(const ScEvaluation *eval)
{
    return eval->state->settings.seen[SC_LSF_CONF] || eval->state->settings.amount_unit;
}

ScUnit sc_rule_bare_unit(ScEvaluation *eval, ScAmountUse use)
{
    static const ScUnit units[] = {SC_MB, SC_KB, SC_GB, SC_TB};
    if (!sc_rule_unit_is_known(eval))
        return units[sc_guess(eval, SC_GUESS_UNIT)];
    const ScSetting *setting = eval->state->settings.amount_unit;
    const char *value = setting ? setting->value : NULL;
    ScUnit unit = SC_BARE;
    if (value && *value && sc_unit_parse(value, strlen(value), &unit))
        return unit;
    /* For -R, IBM's manual says KB while its examples mean MB. */
    if (use == SC_IN_RESREQ)
        return units[sc_guess(eval, SC_GUESS_RESREQ_UNIT)];
    return use == SC_IN_MEMORY_LIMIT ? SC_KB : SC_MB;
}

double sc_rule_memory_mb(ScEvaluation *eval, ScAmount amount, ScAmountUse use)
{
    gboolean needs_unit = amount.unit == SC_BARE && amount.value != 0;
    return sc_amount_mb(amount, needs_unit ? sc_rule_bare_unit(eval, use) : SC_MB);
}

double sc_rule_amount_in(ScEvaluation *eval, const char *resource, ScAmount amount, ScAmountUse use)
{
    ScMeasure measure = sc_builtin_measure(resource);
    gboolean in_cluster_unit = measure == SC_MEASURE_MEMORY ||
                               (measure == SC_MEASURE_DISK &&
                                sc_settings_is_on(&eval->state->settings, "LSF_ENABLE_TMP_UNIT"));
    return in_cluster_unit ? sc_rule_memory_mb(eval, amount, use) : sc_amount_mb(amount, SC_MB);
}

double sc_rule_amount(ScEvaluation *eval, const char *resource, ScAmount amount)
{
    return sc_rule_amount_in(eval, resource, amount, SC_IN_RESREQ);
}

static double scaled(void *eval, const char *resource, ScAmount amount)
{
    return sc_rule_amount(eval, resource, amount);
}

ScScale sc_rule_scale(ScEvaluation *eval)
{
    return (ScScale){scaled, eval};
}
