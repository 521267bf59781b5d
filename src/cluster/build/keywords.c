/* Lists the keywords and sections that are set, but that no other step evaluates. */
#include "cluster/build/steps.h"

#include "cluster/build/limits.h"
#include "cluster/keywords.h"

typedef struct {
    ScBuilder *builder;
    GHashTable *rows;  /* from a keyword of the current kind of record to its ScKeywordRow */
    GHashTable *noted; /* each keyword is listed once for each subject */
    /* For each column of the current kind's tables, its latest keyword that needs no note. */
    const char *needless[32];
} Notes;

static gboolean matters(const ScKeywordRow *row)
{
    return row->class != SC_KEYWORD_EVALUATED && row->class != SC_KEYWORD_HARMLESS;
}

/* bparams -a also shows the settings that are not in use, as 0, -1 or the largest number. */
static gboolean is_off(const char *value, gboolean is_setting)
{
    static const char *const unused[] = {"0", "-1", "2147483647", NULL};
    return g_ascii_strcasecmp(value, "N") == 0 || g_ascii_strcasecmp(value, "NO") == 0 ||
           (is_setting && g_strv_contains(unused, value));
}

static gboolean is_first(Notes *notes, guint place, const char *subject, const char *name)
{
    return g_hash_table_add(notes->noted,
                            g_strdup_printf("%u %s %s", place, name, subject ? subject : ""));
}

static void add(Notes *notes, ScSkippedKeyword skipped)
{
    ScBuilder *builder = notes->builder;
    sc_list_add(builder->arena, &builder->state->skipped_keywords,
                SC_COPY(builder->arena, ScSkippedKeyword, &skipped));
}

/* A queue or a host may have a threshold for any of the site's numeric resources. */
static gboolean is_site_threshold(const ScBuilder *builder, ScRecordKind kind, const char *key)
{
    if (kind != SC_REC_QUEUE && kind != SC_REC_BATCH_HOST && kind != SC_REC_CLUSTER_HOST)
        return FALSE;
    GHashTableIter iterator;
    void *value = NULL;
    g_hash_table_iter_init(&iterator, builder->state->resources);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        const ScResource *resource = value;
        if (resource->type == SC_RESOURCE_NUMERIC && g_ascii_strcasecmp(resource->name, key) == 0)
            return TRUE;
    }
    return FALSE;
}

static const ScKeywordRow *row_of(Notes *notes, ScRecordKind kind, const char *key)
{
    const ScKeywordRow *row = g_hash_table_lookup(notes->rows, key);
    if (row)
        return row;
    row = sc_keyword_row(kind, key);
    if (row->class == SC_KEYWORD_UNKNOWN && is_site_threshold(notes->builder, kind, key))
        row = sc_keyword_row(kind, "TMP");
    g_hash_table_insert(notes->rows, (char *)key, (void *)row);
    return row;
}

static const char *subject_of(ScBuilder *builder, ScRecordKind kind, const ScRecord *record)
{
    if (kind == SC_REC_LIMIT)
        return sc_file_line_text(builder->arena, record->file, record->line);
    if (!(SC_KIND(kind) & SC_SUBJECT_KINDS))
        return NULL;
    gboolean is_queue = kind == SC_REC_QUEUE;
    const ScField *name =
        sc_record_field(record, is_queue ? "QUEUE_NAME" : "NAME", builder->minute);
    if (!name || !record->name_truncated)
        return name ? name->value : "";
    ScList configs = is_queue ? builder->state->queues : builder->state->applications;
    SC_EACH (const ScQueueConfig, config, configs) {
        if (g_str_has_prefix(config->name, name->value))
            return config->name;
    }
    return name->value;
}

static gboolean is_in_use(const ScKeywordRow *row, ScRecordKind kind, const ScRecord *record,
                          const ScField *field)
{
    if (row->class != SC_KEYWORD_UNKNOWN)
        return sc_field_is_set(field) && !is_off(field->value, FALSE);
    /* In a Limit section even a dash has a meaning. The readers of other output choose their keys
     * themselves, so those are never unknown. */
    return kind == SC_REC_LIMIT || (sc_field_is_set(field) && record->rank == SC_RANK_CONFIG);
}

static void note_record(Notes *notes, ScRecordKind kind, const ScRecord *record)
{
    ScBuilder *builder = notes->builder;
    for (guint i = 0; i < record->fields.length; i++) {
        const ScField *field = record->fields.items[i];
        const char **known = &notes->needless[i % G_N_ELEMENTS(notes->needless)];
        if (*known && sc_field_has_key(field, *known))
            continue;
        const ScKeywordRow *row = row_of(notes, kind, field->key);
        if (!matters(row))
            *known = field->key;
        if (!matters(row) || !sc_week_has(field->when, builder->minute) ||
            !is_in_use(row, kind, record, field))
            continue;
        const char *subject = subject_of(builder, kind, record);
        if (is_first(notes, kind, subject, field->key))
            add(notes, (ScSkippedKeyword){row, kind, field->key, field->value,
                                          sc_field_location(builder, field), subject,
                                          .kinds = SC_KIND(kind)});
    }
}

/* Takes the value that is in force, which may come from another source than `key` does. */
static void note_setting(Notes *notes, const char *key)
{
    const ScKeywordRow *row = sc_keyword_row(SC_PLACE_SETTING, key);
    const ScSetting *setting = sc_settings_get(&notes->builder->state->settings, key);
    if (matters(row) && setting && !is_off(setting->value, TRUE) &&
        is_first(notes, SC_PLACE_SETTING, NULL, key))
        add(notes, (ScSkippedKeyword){row, SC_PLACE_SETTING, key, setting->value,
                                      .location = setting->location});
}

static void note_kind(Notes *notes, ScRecordKind kind)
{
    g_hash_table_remove_all(notes->rows);
    memset(notes->needless, 0, sizeof notes->needless);
    SC_EACH (const ScRecord, record, notes->builder->records->by_kind[kind]) {
        if (!sc_week_has(record->when, notes->builder->minute))
            continue;
        if (kind != SC_REC_CONF && kind != SC_REC_PARAMETERS) {
            note_record(notes, kind, record);
            continue;
        }
        SC_EACH (const ScField, field, record->fields)
            note_setting(notes, field->key);
    }
}

static void note_section(Notes *notes, const ScUnreadSection *section)
{
    ScBuilder *builder = notes->builder;
    guint place = section->is_global ? SC_PLACE_GLOBAL_SECTION : SC_PLACE_SECTION;
    g_autofree char *name = g_ascii_strup(section->name, -1);
    const ScKeywordRow *row = sc_keyword_row(place, name);
    if (matters(row) && sc_week_has(section->when, builder->minute) &&
        is_first(notes, place, section->file, name))
        add(notes, (ScSkippedKeyword){
                       row, place, section->name,
                       .location = sc_file_line_text(builder->arena, section->file, section->line),
                       .kinds = row->class == SC_KEYWORD_UNKNOWN ? section->kinds : 0});
}

/* Adds what the limits made from a section tell about its keywords. */
static void describe_limits(const ScClusterState *state)
{
    g_autoptr(GHashTable) by_location = NULL;
    SC_EACH (ScSkippedKeyword, skipped, state->skipped_keywords) {
        if (skipped->place != SC_REC_LIMIT)
            continue;
        if (!by_location) {
            by_location = g_hash_table_new(g_str_hash, g_str_equal);
            SC_EACH (ScLimit, limit, state->limits) {
                if (limit->location && !g_hash_table_contains(by_location, limit->location))
                    g_hash_table_insert(by_location, (char *)limit->location, limit);
            }
        }
        const ScLimit *first = g_hash_table_lookup(by_location, skipped->subject);
        skipped->has_cap = first != NULL;
        if (first && sc_limit_replaced_host(state, first) != SC_UNLISTED)
            skipped->kinds |= SC_KIND(SC_REC_BATCH_HOST);
    }
}

void sc_build_keywords(ScBuilder *builder)
{
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Notes notes = {builder, rows, noted, {NULL}};
    for (ScRecordKind kind = 0; kind < SC_FIRST_NON_LSF_KIND; kind++) {
        if (sc_keywords_listed(kind) && !builder->cluster->other_scheduler)
            note_kind(&notes, kind);
    }
    SC_EACH (const ScField, field, builder->cluster->assignments)
        note_setting(&notes, sc_arena_own(builder->arena, g_ascii_strup(field->key, -1), g_free));
    SC_EACH (const ScUnreadSection, section, builder->records->unread_sections)
        note_section(&notes, section);
    describe_limits(builder->state);
}
