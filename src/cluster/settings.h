/* Settings of lsf.conf and lsb.params. */
#pragma once

#include "base/amount.h"

/* Where a value came from: an option of slotcalc, a command run just before, a configuration file,
 * or saved output of a command. An earlier rank is trusted more than a later one. */
typedef enum { SC_RANK_OPTION, SC_RANK_LIVE, SC_RANK_CONFIG, SC_RANK_SAVED } ScRank;

typedef enum { SC_LSF_CONF, SC_LSB_PARAMS, SC_SETTING_FILES } ScSettingFile;

typedef struct {
    const char *value;
    const char *location; /* "lsf.conf:3" or "--set" */
    ScRank rank;
} ScSetting;

typedef struct {
    ScArena *arena;
    GHashTable *by_name;
    gboolean seen[SC_SETTING_FILES]; /* the file was read, so what it lacks is unset */
} ScSettings;

void sc_settings_init(ScSettings *settings, ScArena *arena);
/* Copies its strings. A name is in any letter case. Within a rank the last value wins. */
void sc_settings_put(ScSettings *settings, const char *name, ScSetting setting);
/* `name` is in upper case. NULL if it is not set. */
const ScSetting *sc_settings_get(const ScSettings *settings, const char *name);
const char *sc_settings_value(const ScSettings *settings, const char *name);
gboolean sc_settings_is_on(const ScSettings *settings, const char *name);

/* If `value` is invalid for the setting, says what it should be, such as "Y or N". Else NULL. */
const char *sc_setting_expected_value(const char *name, const char *value);
/* The setting that slotcalc uses whose name is equal or close to `name`, or NULL. */
const char *sc_setting_nearest(const char *name);
