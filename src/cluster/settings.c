/* Stores settings, and checks the values of those that slotcalc uses. */
#include "cluster/settings.h"

#include "base/range.h"
#include "base/text.h"

#include <string.h>

typedef enum { SWITCH, UNIT, CPU_UNIT, COUNT, TEXT } ValueKind;

static const struct {
    const char *name;
    ValueKind kind;
} known[] = {
    {"EGO_DEFINE_NCPUS", CPU_UNIT},
    {"LSB_BSUB_PARSE_SCRIPT", SWITCH},
    {"LSB_ENABLE_HPC_ALLOCATION", SWITCH},
    {"LSB_JOB_MEMLIMIT", SWITCH},
    {"LSB_MEMLIMIT_ENFORCE", SWITCH},
    {"LSB_RESOURCE_ENFORCE", TEXT},
    {"LSF_CGROUP_CORE_AUTO_CREATE", SWITCH},
    {"LSF_ENABLE_TMP_UNIT", SWITCH},
    {"LSF_UNIT_FOR_LIMITS", UNIT},
    {"MAX_JOB_ARRAY_SIZE", COUNT},
    {"PARALLEL_SCHED_BY_SLOT", SWITCH},
    {"RESOURCE_RESERVE_PER_TASK", SWITCH},
    {"GPU_REQ_MERGE", SWITCH},
    {"LSB_GPU_NEW_SYNTAX", TEXT},
    {"LSB_GPU_REQ", TEXT},
    {"ENFORCE_ONE_UG_LIMITS", SWITCH},
    {"LSF_STRICT_RESREQ", SWITCH},
    {"MAX_PEND_JOBS", COUNT},
    {"MAX_PEND_SLOTS", COUNT},
    {"DEFAULT_USER_GROUP", TEXT},
    {"COMPUTE_UNIT_TYPES", TEXT},
    {"ABS_RUNLIMIT", SWITCH},
    {"DEFAULT_HOST_SPEC", TEXT},
    {"DEFAULT_APPLICATION", TEXT},
    {"DEFAULT_PROJECT", TEXT},
    {"DEFAULT_QUEUE", TEXT},
};

void sc_settings_init(ScSettings *settings, ScArena *arena)
{
    settings->arena = arena;
    settings->by_name = sc_text_table(arena);
}

static const char *current_name(const char *name)
{
    return g_ascii_strcasecmp(name, "RESOURCE_RESERVE_PER_SLOT") == 0 ? "RESOURCE_RESERVE_PER_TASK"
                                                                      : name;
}

void sc_settings_put(ScSettings *settings, const char *name, ScSetting setting)
{
    char *key = sc_arena_own(settings->arena, g_ascii_strup(current_name(name), -1), g_free);
    const ScSetting *old = sc_settings_get(settings, key);
    if (old && old->rank < setting.rank)
        return;
    setting.value = sc_strdup(settings->arena, setting.value);
    setting.location = sc_strdup(settings->arena, setting.location);
    g_hash_table_insert(settings->by_name, key, SC_COPY(settings->arena, ScSetting, &setting));
}

const ScSetting *sc_settings_get(const ScSettings *settings, const char *name)
{
    return g_hash_table_lookup(settings->by_name, name);
}

const char *sc_settings_value(const ScSettings *settings, const char *name)
{
    const ScSetting *setting = sc_settings_get(settings, name);
    return setting ? setting->value : NULL;
}

gboolean sc_settings_is_on(const ScSettings *settings, const char *name)
{
    const char *value = sc_settings_value(settings, name);
    return value && (g_ascii_toupper(*value) == 'Y' || *value == '1');
}

static const char *expected_value(ValueKind kind, const char *value)
{
    static const char *const switches[] = {"y", "n", "yes", "no", "1", "0", NULL};
    static const char *const cpu_units[] = {"cores", "threads", "procs", NULL};
    g_autofree char *lower = g_ascii_strdown(value, -1);
    ScUnit unit = SC_BARE;
    gint64 count = 0;
    switch (kind) {
    case SWITCH:
        return g_strv_contains(switches, lower) ? NULL : "Y or N";
    case UNIT:
        return *value && sc_unit_parse(value, strlen(value), &unit) ? NULL
                                                                    : "a unit such as KB, MB or GB";
    case CPU_UNIT:
        return g_strv_contains(cpu_units, lower) ? NULL : "cores, threads or procs";
    case COUNT:
        return sc_count_parse(value, &count) && count > 0 ? NULL
                                                          : "a whole number from 1 to 2147483647";
    default:
        return NULL;
    }
}

const char *sc_setting_expected_value(const char *name, const char *value)
{
    for (gsize i = 0; i < G_N_ELEMENTS(known); i++) {
        if (g_ascii_strcasecmp(known[i].name, current_name(name)) == 0)
            return expected_value(known[i].kind, value);
    }
    return NULL;
}

const char *sc_setting_nearest(const char *name)
{
    const char *names[G_N_ELEMENTS(known) + 1] = {NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
        names[i] = known[i].name;
    return sc_text_nearest(name, names);
}
