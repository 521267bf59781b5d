/* Reads the values of a record's fields, and reports bad ones. */
#include "cluster/build/entry.h"

#include "base/error.h"
#include "cluster/host_list.h"

const ScField *sc_entry_field(const ScEntry *entry, const char *key)
{
    const ScField *first = NULL;
    SC_EACH (const ScField, field, entry->record->fields) {
        if (!sc_field_matches(field, key, entry->builder->minute))
            continue;
        if (first && strcmp(first->value, field->value) != 0) {
            sc_entry_error(entry, field,
                           "%s is given twice; slotcalc uses the value on line " SC_COUNT, key,
                           first->line);
            break;
        }
        first = first ? first : field;
    }
    return first;
}

guint sc_entry_fields(const ScEntry *entry, const char *const *keys, guint count,
                      const ScField **fields)
{
    memset(fields, 0, count * sizeof(void *));
    guint found = 0;
    guint at = 0;
    SC_EACH (const ScField, field, entry->record->fields) {
        for (guint tried = 0; tried < count; tried++, at = at + 1 < count ? at + 1 : 0) {
            if (!sc_field_matches(field, keys[at], entry->builder->minute))
                continue;
            fields[at] = fields[at] ? sc_entry_field(entry, keys[at]) : field;
            found++;
            break;
        }
    }
    return found;
}

gboolean sc_field_is_set(const ScField *field)
{
    return field && *field->value && strcmp(field->value, SC_UNSET) != 0;
}

const ScField *sc_entry_set_field(const ScEntry *entry, const char *key)
{
    const ScField *field = sc_entry_field(entry, key);
    return sc_field_is_set(field) ? field : NULL;
}

const char *sc_entry_text(const ScEntry *entry, const char *key)
{
    const ScField *field = sc_entry_set_field(entry, key);
    return field ? field->value : NULL;
}

const char *sc_entry_required(const ScEntry *entry, const char *key)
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
    ScField place =
        field ? *field : (ScField){.file = entry->record->file, .line = entry->record->line};
    ScReadError read_error = {SC_KIND(entry->kind), entry->subject, place.file, .line = place.line};
    ScList *read_errors = &entry->builder->state->read_errors;
    const ScReadError *last = sc_list_last(*read_errors);
    if (!last || last->line != read_error.line || strcmp(last->message, message) != 0)
        sc_read_error_add(entry->builder->arena, read_errors, read_error, "%s", message);
}

gboolean sc_entry_bad_value(const ScEntry *entry, const ScField *field, const char *expected)
{
    sc_entry_error(entry, field, "%s takes %s, not %s", field->key, expected,
                   sc_text_quote(entry->builder->arena, field->value));
    return FALSE;
}

gboolean sc_entry_redefines(const ScEntry *entry, const ScRecord *earlier, const char *noun,
                            const char *name)
{
    if (!earlier || earlier->rank != SC_RANK_CONFIG || entry->record->rank != SC_RANK_CONFIG)
        return FALSE;
    sc_entry_error(entry, NULL, "%s %s is defined twice; slotcalc uses the first definition", noun,
                   name);
    return TRUE;
}

gboolean sc_entry_may_expand(const ScEntry *entry, const char *pattern)
{
    const gint64 most_names = 30000000;
    ScBuilder *builder = entry->builder;
    gint64 names = strchr(pattern, '[') ? sc_host_pattern_count(pattern) : 0;
    /* A pattern that is too large by itself is refused later, when it is expanded. */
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
           sc_entry_bad_value(entry, field, "a number up to 2147483647");
}

gboolean sc_entry_count(const ScEntry *entry, const ScField *field, gint64 *count)
{
    gint64 value = 0;
    if (!sc_field_is_set(field))
        return FALSE;
    if (!sc_count_parse(field->value, &value))
        return sc_entry_bad_value(entry, field, "a whole number up to 2147483647");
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
    sc_entry_bad_value(entry, field, "windows such as 20:00-6:00");
    return NULL;
}

/* LSF ignores an unknown name. In a host group it is usually a retired host, which changes no
 * answer. In a queue or a limit it may be a group whose definition was not read. */
static void report_unknown(const ScEntry *entry, const ScField *field, const char *name)
{
    ScClusterState *state = entry->builder->state;
    if (!state->hosts_listed || !state->host_groups_known || strchr(name, '['))
        return;
    gboolean in_group = entry->kind == SC_REC_HOST_GROUP || entry->kind == SC_REC_COMPUTE_UNIT;
    ScReadError read_error = {in_group ? 0 : SC_KIND(entry->kind), entry->subject, field->file,
                              field->line, .unknown_host = name};
    sc_read_error_add(entry->builder->arena, &state->read_errors, read_error,
                      "%s is not the name of a host or a host group",
                      sc_text_quote(entry->builder->arena, name));
}

const ScHostSet *sc_entry_new_host_set(const ScEntry *entry, const ScField *field, ScList words)
{
    ScBuilder *builder = entry->builder;
    /* Loading has failed, so any set will do, and no more memory must go into sets. */
    if (builder->error && builder->draft_sets[0])
        return builder->draft_sets[0];
    ScHostSet *set = sc_builder_draft_set(builder, 0);
    ScHostSet *excluded = NULL;
    gboolean includes = FALSE;
    SC_EACH (const char, word, words) {
        if (!sc_entry_may_expand(entry, word))
            break;
        if (*word == '~' && !excluded)
            excluded = sc_builder_draft_set(builder, 1);
        includes |= *word != '~';
        gboolean known = TRUE;
        ScPatternStatus status = sc_host_list_add(builder->state, *word == '~' ? excluded : set,
                                                  word + (*word == '~'), &known);
        if (!known && status == SC_PATTERN_OK)
            report_unknown(entry, field, word + (*word == '~'));
        if (status == SC_PATTERN_MALFORMED)
            sc_entry_error(entry, field, "%s is not a pattern such as n[01-16]",
                           sc_text_quote(builder->arena, word));
        else if (status == SC_PATTERN_TOO_LARGE)
            sc_fail(&builder->error, SC_FAILURE_LIMIT,
                    "%s: the pattern %s is past slotcalc's limit of a million names",
                    sc_field_location(builder, field), sc_text_quote(builder->arena, word));
    }
    if (excluded && !includes)
        sc_host_set_fill(set, SC_YES);
    if (excluded)
        sc_host_set_remove(set, excluded);
    const ScHostSet *group =
        words.length == 1 ? g_hash_table_lookup(builder->state->host_groups, words.items[0]) : NULL;
    return sc_builder_keep_set(builder, set, group);
}

const ScHostSet *sc_entry_hosts(const ScEntry *entry, const ScField *field)
{
    ScBuilder *builder = entry->builder;
    if (!sc_field_is_set(field) || g_ascii_strcasecmp(field->value, "all") == 0)
        return NULL;
    const ScHostSet *set = g_hash_table_lookup(builder->sets_by_text, field->value);
    if (!set) {
        guint read_errors = builder->state->read_errors.length;
        set = sc_entry_new_host_set(entry, field, sc_field_words(builder, field));
        /* A list with an error is read again for each entry, so that each reports the error. */
        if (builder->state->read_errors.length == read_errors)
            g_hash_table_insert(builder->sets_by_text, (char *)field->value, (void *)set);
        sc_list_add(builder->arena, &builder->used_sets, set);
    }
    return set;
}

ScList sc_field_share_holders(ScBuilder *builder, const ScField *field)
{
    ScList names = {0};
    const char *text = sc_field_is_set(field) ? field->value : "";
    for (const char *at = strchr(text, '['); at; at = strchr(at + 1, '[')) {
        const char *name = at + 1 + strspn(at + 1, SC_BLANKS);
        gsize length = strcspn(name, ",[]" SC_BLANKS);
        if (length)
            sc_list_add(builder->arena, &names, sc_strndup(builder->arena, name, length));
    }
    gboolean everyone = sc_list_has_string(names, "default") || sc_list_has_string(names, "others");
    return everyone ? (ScList){0} : names;
}

gboolean sc_entry_is_client(const ScEntry *entry)
{
    const char *server = sc_entry_text(entry, "SERVER");
    return server && (strcmp(server, "0") == 0 || g_ascii_strcasecmp(server, "no") == 0);
}
