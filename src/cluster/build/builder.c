#include "cluster/build/builder.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/host_list.h"

#include <string.h>

ScList sc_builder_records(ScBuilder *builder, ScRecordKind kind)
{
    static const ScRank orders[2][4] = {
        {SC_RANK_OPTION, SC_RANK_LIVE, SC_RANK_CONFIG, SC_RANK_SAVED},
        {SC_RANK_OPTION, SC_RANK_SAVED, SC_RANK_CONFIG, SC_RANK_LIVE}};
    if (!(builder->records->mixed_kinds & SC_KIND(kind)))
        return builder->records->by_kind[kind];
    ScList list = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(orders[0]); i++) {
        SC_EACH (const ScRecord, record, builder->records->by_kind[kind]) {
            if (record->rank == orders[builder->trust_saved][i] &&
                sc_week_has(record->when, builder->minute))
                sc_list_add(builder->arena, &list, record);
        }
    }
    return list;
}

GHashTable *sc_builder_table(ScBuilder *builder)
{
    return sc_arena_own(builder->arena, g_hash_table_new(g_str_hash, g_str_equal),
                        (GDestroyNotify)g_hash_table_unref);
}

void sc_builder_disagree(ScBuilder *builder, const char *queue, const char *what,
                         const ScField *trusted, const ScField *other)
{
    const guint most_kept = 500;
    if (builder->state->disagreements.length >= most_kept)
        return;
    ScDisagreement disagreement = {queue, sc_printf(builder->arena, "%s and %s differ on %s",
                                                    sc_field_location(builder, trusted),
                                                    sc_field_location(builder, other), what)};
    sc_list_add(builder->arena, &builder->state->disagreements,
                SC_COPY(builder->arena, ScDisagreement, &disagreement));
}

const ScField *sc_entry_field(const ScEntry *entry, const char *key)
{
    const ScField *first = NULL;
    if (!(entry->record->initials & sc_key_initials(key)))
        return NULL;
    SC_EACH (const ScField, field, entry->record->fields) {
        if (field->key[0] != key[0] || field->key[1] != key[1] || strcmp(field->key, key) != 0 ||
            (field->when && !sc_week_has(field->when, entry->builder->minute)))
            continue;
        if (first && strcmp(first->value, field->value) != 0) {
            sc_entry_error(entry, field,
                           "%s is given twice; the first, on line " SC_COUNT ", is taken", key,
                           first->line);
            break;
        }
        /* Any repeat is reported of the model. */
        if (entry->record->model)
            return field;
        first = first ? first : field;
    }
    return first;
}

gboolean sc_field_is_set(const ScField *field)
{
    return field && *field->value && (*field->value != *SC_UNSET || field->value[1]);
}

const ScField *sc_entry_set_field(const ScEntry *entry, const char *key)
{
    const ScField *field = sc_entry_field(entry, key);
    return sc_field_is_set(field) ? field : NULL;
}

ScField sc_entry_own_field(const ScEntry *entry, const ScField *field)
{
    ScField own = *field;
    own.line = entry->record->model ? entry->record->line : field->line;
    return own;
}

const char *sc_entry_text(const ScEntry *entry, const char *key)
{
    const ScField *field = sc_entry_set_field(entry, key);
    return field ? field->value : NULL;
}

const char *sc_entry_name(ScEntry *entry, const char *key)
{
    const char *name = sc_entry_text(entry, key);
    if (!name)
        sc_entry_error(entry, NULL, "this entry has no %s", key);
    return name;
}

void sc_entry_error(const ScEntry *entry, const ScField *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ScReadError read_error = {
        SC_KIND(entry->kind), entry->subject, field ? field->file : entry->record->file,
        field ? sc_entry_own_field(entry, field).line : entry->record->line, NULL};
    ScList *read_errors = &entry->builder->state->read_errors;
    const ScReadError *last = sc_list_last(*read_errors);
    if (!last || last->line != read_error.line || strcmp(last->message, message) != 0)
        sc_read_error_add(entry->builder->arena, read_errors, read_error, "%s", message);
}

gboolean sc_entry_refuse(const ScEntry *entry, const ScField *field, const char *expected)
{
    sc_entry_error(entry, field, "%s takes %s, not %s", field->key, expected,
                   sc_text_quote(entry->builder->arena, field->value));
    return FALSE;
}

gboolean sc_entry_may_expand(const ScEntry *entry, const char *pattern)
{
    const gint64 most_names = 30000000;
    ScBuilder *builder = entry->builder;
    gint64 names = strchr(pattern, '[') ? sc_host_pattern_count(pattern) : 0;
    /* One that is too large by itself is refused where it is expanded. */
    if (names > 0 && names <= SC_MAX_HOSTS)
        builder->pattern_names += names;
    if (builder->pattern_names <= most_names)
        return TRUE;
    sc_fail(&builder->error, SC_FAILURE_LIMIT,
            "%s: the host patterns are past slotcalc's limit of 30 million names together",
            sc_file_line_text(builder->arena, entry->record->file, entry->record->line));
    return FALSE;
}

const char *sc_field_location(ScBuilder *builder, const ScField *field)
{
    return sc_file_line_text(builder->arena, field->file, field->line);
}

ScList sc_field_words(ScBuilder *builder, const ScField *field)
{
    return sc_field_is_set(field) ? sc_text_split(builder->arena, field->value, "()\"" SC_BLANKS)
                                  : (ScList){0};
}

gboolean sc_entry_number(const ScEntry *entry, const ScField *field, double *number)
{
    if (!sc_field_is_set(field))
        return FALSE;
    const char *rest = field->value;
    return (sc_number_scan(&rest, number) && !*rest && *number <= (double)SC_MAX_COUNT) ||
           sc_entry_refuse(entry, field, "a number up to 2147483647");
}

gboolean sc_entry_count(const ScEntry *entry, const ScField *field, gint64 *count)
{
    gint64 value = 0;
    if (!sc_field_is_set(field))
        return FALSE;
    if (!sc_count_parse(field->value, &value))
        return sc_entry_refuse(entry, field, "a whole number up to 2147483647");
    *count = value;
    return TRUE;
}

const ScWeek *sc_entry_windows(const ScEntry *entry, const ScField *field)
{
    if (!sc_field_is_set(field))
        return NULL;
    ScWeek week = {0};
    if (sc_week_add_windows(
            &week, sc_list_join(entry->builder->arena, sc_field_words(entry->builder, field), " ")))
        return SC_COPY(entry->builder->arena, ScWeek, &week);
    sc_entry_refuse(entry, field, "windows such as 20:00-6:00");
    return NULL;
}

static void put_settings(ScBuilder *builder, ScRecordKind kind)
{
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, kind, record, NULL};
        SC_EACH (const ScField, field, record->fields) {
            if (!sc_week_has(field->when, builder->minute) || !sc_field_is_set(field))
                continue;
            const char *expected = sc_setting_objection(field->key, field->value);
            const ScSetting *old = sc_settings_get(&builder->state->settings, field->key);
            if (expected)
                sc_entry_refuse(&entry, field, expected);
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
