#include "eval/rules.h"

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
};

guint sc_guess(ScPass *pass, ScGuess guess)
{
    pass->consulted |= 1U << guess;
    return pass->guesses.value[guess];
}

guint sc_guess_values(ScGuess guess)
{
    return guesses[guess].values;
}

const char *sc_guess_text(ScGuess guess)
{
    return guesses[guess].text;
}

static gboolean is_known(const ScPass *pass, ScSettingFile file, const char *name)
{
    const ScSettings *settings = &pass->cluster->settings;
    return settings->seen[file] || sc_settings_get(settings, name);
}

static gboolean is_on(ScPass *pass, ScSettingFile file, const char *name, ScGuess guess,
                      gboolean likeliest)
{
    if (is_known(pass, file, name))
        return sc_settings_is_on(&pass->cluster->settings, name);
    return sc_guess(pass, guess) == 0 ? likeliest : !likeliest;
}

gboolean sc_rule_charges_allocation(ScPass *pass)
{
    return is_on(pass, SC_LSF_CONF, "LSB_ENABLE_HPC_ALLOCATION", SC_GUESS_HPC_ALLOCATION, TRUE);
}

ScLevel sc_rule_slot_level(ScPass *pass)
{
    static const ScLevel levels[] = {SC_CORE, SC_THREAD, SC_SOCKET};
    if (!is_known(pass, SC_LSF_CONF, "EGO_DEFINE_NCPUS"))
        return levels[sc_guess(pass, SC_GUESS_NCPUS)];
    const char *value = sc_settings_value(&pass->cluster->settings, "EGO_DEFINE_NCPUS");
    int letter = value ? g_ascii_tolower(*value) : 'c';
    return letter == 't' ? SC_THREAD : letter == 'p' ? SC_SOCKET : SC_CORE;
}

ScMethod sc_rule_method(ScPass *pass, ScMethod written)
{
    if (written != SC_PER_DEFAULT)
        return written;
    return is_on(pass, SC_LSB_PARAMS, "RESOURCE_RESERVE_PER_TASK", SC_GUESS_PER_TASK, FALSE)
               ? SC_PER_TASK
               : SC_PER_HOST;
}

gboolean sc_rule_unit_is_known(const ScPass *pass)
{
    return is_known(pass, SC_LSF_CONF, "LSF_UNIT_FOR_LIMITS");
}

ScUnit sc_rule_bare_unit(ScPass *pass, ScAmountUse use)
{
    static const ScUnit units[] = {SC_MB, SC_KB, SC_GB, SC_TB};
    if (!sc_rule_unit_is_known(pass))
        return units[sc_guess(pass, SC_GUESS_UNIT)];
    const char *value = sc_settings_value(&pass->cluster->settings, "LSF_UNIT_FOR_LIMITS");
    ScUnit unit = SC_BARE;
    if (value && *value && sc_unit_parse(value, strlen(value), &unit))
        return unit;
    /* For -R, IBM's manual says KB while its examples mean MB. */
    return use == SC_IN_MEMORY_LIMIT ? SC_KB : units[sc_guess(pass, SC_GUESS_RESREQ_UNIT)];
}

double sc_rule_memory_mb(ScPass *pass, ScAmount amount, ScAmountUse use)
{
    gboolean needs_unit = amount.unit == SC_BARE && amount.value != 0;
    return sc_amount_mb(amount, needs_unit ? sc_rule_bare_unit(pass, use) : SC_MB);
}

double sc_rule_amount(ScPass *pass, const char *resource, ScAmount amount)
{
    ScMeasure measure = sc_builtin_measure(resource);
    gboolean in_cluster_unit = measure == SC_MEASURE_MEMORY ||
                               (measure == SC_MEASURE_DISK &&
                                sc_settings_is_on(&pass->cluster->settings, "LSF_ENABLE_TMP_UNIT"));
    return in_cluster_unit ? sc_rule_memory_mb(pass, amount, SC_IN_RESREQ)
                           : sc_amount_mb(amount, SC_MB);
}

static double scaled(void *pass, const char *resource, ScAmount amount)
{
    return sc_rule_amount(pass, resource, amount);
}

ScScale sc_rule_scale(ScPass *pass)
{
    return (ScScale){scaled, pass};
}
