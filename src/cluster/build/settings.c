/* Collects the settings of lsf.conf, lsb.params and --set. */
#include "cluster/build/steps.h"

static void put_settings(ScBuilder *builder, ScRecordKind kind)
{
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, kind, record, NULL};
        SC_EACH (const ScField, field, record->fields) {
            if (!sc_week_has(field->when, builder->minute) || !sc_field_is_set(field))
                continue;
            const char *expected = sc_setting_expected_value(field->key, field->value);
            const ScSetting *old = sc_settings_get(&builder->state->settings, field->key);
            if (expected)
                sc_entry_bad_value(&entry, field, expected);
            else if (!old || old->rank == record->rank)
                sc_settings_put(
                    &builder->state->settings, field->key,
                    (ScSetting){field->value, sc_field_location(builder, field), record->rank});
        }
    }
}

void sc_build_settings(ScBuilder *builder)
{
    ScSettings *settings = &builder->state->settings;
    sc_settings_init(settings, builder->arena);
    put_settings(builder, SC_REC_CONF);
    put_settings(builder, SC_REC_PARAMETERS);
    SC_EACH (const ScField, field, builder->cluster->assignments)
        sc_settings_put(settings, field->key, (ScSetting){field->value, "--set", SC_RANK_OPTION});
    settings->seen[SC_LSF_CONF] = builder->records->coverage[SC_REC_CONF] == SC_COVERS_ALL;
    settings->seen[SC_LSB_PARAMS] = builder->records->coverage[SC_REC_PARAMETERS] == SC_COVERS_ALL;
}
