/* Reads the Limit sections of lsb.resources. Each amount in a section becomes one ScLimit. A new
 * keyword needs a row in `keywords`, and a function if its value has a new form. */
#include "cluster/build/steps.h"

#include "cluster/build/limits.h"

const char *const sc_consumer_keys[SC_CONSUMERS + 1][2] = {
    [SC_BY_USER] = {"USERS", "PER_USER"},
    [SC_BY_QUEUE] = {"QUEUES", "PER_QUEUE"},
    [SC_BY_PROJECT] = {"PROJECTS", "PER_PROJECT"},
    [SC_BY_APP] = {"APPS", "PER_APP"},
    [SC_BY_LICENSE_PROJECT] = {"LIC_PROJECTS", "PER_LIC_PROJECT"},
    [SC_CONSUMERS] = {"HOSTS", "PER_HOST"},
};

/* Returns the field that the consumer came from. A dash under a PER_ keyword means "all". */
static const ScField *read_consumer(const ScEntry *entry, const ScField *const fields[2],
                                    ScConsumer *consumer)
{
    const ScField *shared = fields[0];
    const ScField *each = fields[1];
    if (sc_field_is_set(shared) && sc_field_is_set(each))
        sc_entry_error(entry, each, "%s and %s cannot go together; slotcalc uses %s", shared->key,
                       each->key, each->key);
    consumer->each = each && (sc_field_is_set(each) || !sc_field_is_set(shared));
    const ScField *field = consumer->each ? each : shared;
    consumer->names = sc_field_words(entry->builder, field);
    if (consumer->each && !consumer->names.length)
        sc_list_add(entry->builder->arena, &consumer->names, "all");
    return field;
}

static void add_amount(const ScEntry *entry, ScLimit limit, ScAmount amount)
{
    limit.amount = amount;
    sc_list_add(entry->builder->arena, &entry->builder->state->limits,
                SC_COPY(entry->builder->arena, ScLimit, &limit));
}

/* A limit on the slots of one host, with no other consumer, replaces that host's MXJ. */
guint sc_limit_replaced_host(const ScClusterState *state, const ScLimit *limit)
{
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
        if (limit->consumers[kind].names.length)
            return SC_UNLISTED;
    }
    return limit->limited == SC_LIMITS_SLOTS && limit->host_names.names.length == 1
               ? sc_state_host(state, sc_list_first(limit->host_names.names))
               : SC_UNLISTED;
}

/* Of several limits that replace one host's MXJ, the smallest does. */
static void replace_host_slots(ScBuilder *builder, const ScLimit *limit, gint64 slots)
{
    guint host = sc_limit_replaced_host(builder->state, limit);
    if (host == SC_UNLISTED)
        return;
    if (!builder->mxj_replaced)
        builder->mxj_replaced =
            SC_NEW_ARRAY(builder->scratch, gboolean, builder->state->host_count);
    gint64 *mxj = &builder->specs[host].mxj;
    *mxj = builder->mxj_replaced[host] ? MIN(*mxj, slots) : slots;
    builder->mxj_replaced[host] = TRUE;
}

static void read_count(const ScEntry *entry, const ScField *field, ScLimit limit)
{
    gint64 count = 0;
    if (!sc_entry_count(entry, field, &count))
        return;
    add_amount(entry, limit, (ScAmount){(double)count, SC_BARE});
    replace_host_slots(entry->builder, &limit, count);
}

/* "!" means one slot for each CPU. */
static void read_slots(const ScEntry *entry, const ScField *field, ScLimit limit)
{
    if (strcmp(field->value, "!") != 0) {
        read_count(entry, field, limit);
    } else if (limit.host_names.each) {
        limit.limited = SC_LIMITS_SLOTS_PER_CPU;
        add_amount(entry, limit, (ScAmount){1, SC_BARE});
    }
}

static void read_number(const ScEntry *entry, const ScField *field, ScLimit limit)
{
    double number = 0;
    if (sc_entry_number(entry, field, &number))
        add_amount(entry, limit, (ScAmount){number, SC_BARE});
}

static void read_size(const ScEntry *entry, const ScField *field, ScLimit limit)
{
    ScAmount amount = {0};
    limit.percent = g_str_has_suffix(field->value, "%");
    g_autofree char *text = g_strndup(field->value, strlen(field->value) - (gsize)limit.percent);
    if (sc_amount_parse(text, &amount) ||
        sc_entry_bad_value(entry, field, "an amount or a percentage"))
        add_amount(entry, limit, amount);
}

/* The names and amounts of RESOURCE, in turn. */
static ScList resource_words(ScArena *arena, const ScField *field)
{
    return sc_text_split(arena, field->value, "()[]," SC_BLANKS);
}

static void read_resources(const ScEntry *entry, const ScField *field, ScLimit limit)
{
    ScList words = resource_words(entry->builder->arena, field);
    for (guint i = 0; i < words.length; i += 2) {
        ScAmount amount = {0};
        if (!words.items[i + 1] || !sc_amount_parse(words.items[i + 1], &amount)) {
            sc_entry_bad_value(entry, field, "items such as [name,amount]");
            return;
        }
        limit.resource = words.items[i];
        add_amount(entry, limit, amount);
    }
}

static const ScLimitKeyword keywords[] = {
    {"SLOTS", SC_LIMITS_SLOTS, NULL, read_slots},
    {"SLOTS_PER_PROCESSOR", SC_LIMITS_SLOTS_PER_CPU, NULL, read_number},
    {"JOBS", SC_LIMITS_JOBS, NULL, read_count},
    {"MEM", SC_LIMITS_RESOURCE, "mem", read_size},
    {"SWP", SC_LIMITS_RESOURCE, "swp", read_size},
    {"TMP", SC_LIMITS_RESOURCE, "tmp", read_size},
    {"RESOURCE", SC_LIMITS_RESOURCE, NULL, read_resources},
};

const ScLimitKeyword *sc_limit_keyword(const char *key)
{
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (strcmp(keywords[i].key, key) == 0)
            return &keywords[i];
    }
    return NULL;
}

/* The fields of a section: its name, two for each kind of consumer, and one for each amount. */
enum {
    FIRST_CONSUMER = 1,
    FIRST_AMOUNT = FIRST_CONSUMER + 2 * (SC_CONSUMERS + 1),
    FIELDS = FIRST_AMOUNT + G_N_ELEMENTS(keywords)
};

/* The first field whose amount depends on the size of a host, or NULL. */
static const ScField *amount_per_host(const ScField *const *amounts)
{
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (sc_field_is_set(amounts[i]) &&
            (keywords[i].limited == SC_LIMITS_SLOTS_PER_CPU ||
             (keywords[i].resource && g_str_has_suffix(amounts[i]->value, "%"))))
            return amounts[i];
    }
    return NULL;
}

/* A misspelt consumer is an error, and not only an unknown keyword, because without it the limit
 * applies to everyone. */
static void check_spelling(const ScEntry *entry)
{
    const char *known[2 * (SC_CONSUMERS + 1) + 1] = {NULL};
    memcpy(known, sc_consumer_keys, sizeof sc_consumer_keys);
    SC_EACH (const ScField, field, entry->record->fields) {
        if (g_strv_contains(known, field->key) || sc_limit_keyword(field->key) ||
            strcmp(field->key, "NAME") == 0)
            continue;
        const char *meant = sc_text_nearest(field->key, known);
        if (meant)
            sc_entry_error(entry, field, "unrecognized keyword %s; did you mean %s?", field->key,
                           meant);
    }
}

/* Returns whether these are all the fields that the section has. */
static gboolean find_fields(const ScEntry *entry, const ScField **fields)
{
    const char *keys[FIELDS] = {"NAME"};
    memcpy(keys + FIRST_CONSUMER, sc_consumer_keys, sizeof sc_consumer_keys);
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++)
        keys[FIRST_AMOUNT + i] = keywords[i].key;
    return sc_entry_fields(entry, keys, FIELDS, fields) == entry->record->fields.length;
}

static void read_limit(const ScEntry *entry, const char *name)
{
    ScLimit limit = {.name = name,
                     .location = sc_file_line_text(entry->builder->arena, entry->record->file,
                                                   entry->record->line)};
    const ScField *fields[FIELDS];
    gboolean found_all = find_fields(entry, fields);
    const ScField *const *pair = fields + FIRST_CONSUMER;
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++, pair += 2)
        read_consumer(entry, pair, &limit.consumers[kind]);
    limit.hosts = sc_entry_hosts(entry, read_consumer(entry, pair, &limit.host_names));
    if (!found_all)
        check_spelling(entry);
    const ScField *const *amounts = fields + FIRST_AMOUNT;
    const ScField *per_host = amount_per_host(amounts);
    if (per_host && !limit.host_names.each) {
        sc_entry_error(entry, per_host, "this %s needs PER_HOST, so LSF ignores the limit",
                       per_host->key);
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++) {
        limit.limited = keywords[i].limited;
        limit.resource = keywords[i].resource;
        if (sc_field_is_set(amounts[i]))
            keywords[i].read(entry, amounts[i], limit);
    }
}

static gboolean amounts_differ(ScArena *arena, const ScField *a, const ScField *b)
{
    if (strcmp(a->key, "RESOURCE") != 0)
        return g_ascii_isdigit(*a->value) && strcmp(a->value, b->value) != 0;
    ScList first = resource_words(arena, a);
    ScList second = resource_words(arena, b);
    for (guint i = 0; i + 1 < first.length; i += 2) {
        for (guint j = 0; j + 1 < second.length; j += 2) {
            if (g_str_equal(first.items[i], second.items[j]) &&
                g_ascii_strtod(first.items[i + 1], NULL) !=
                    g_ascii_strtod(second.items[j + 1], NULL))
                return TRUE;
        }
    }
    return FALSE;
}

/* Notes the amounts on which two sources of the same limit differ. */
static void compare_amounts(const ScEntry *entry, const ScRecord *trusted)
{
    SC_EACH (const ScField, field, entry->record->fields) {
        const ScField *own = sc_record_field(trusted, field->key, entry->builder->minute);
        if (own && amounts_differ(entry->builder->scratch, own, field))
            sc_builder_disagree(entry->builder, NULL,
                                sc_printf(entry->builder->arena, "limit %s", entry->subject), own,
                                field);
    }
}

gboolean sc_limit_outlives_configuration(const ScEntry *entry)
{
    ScBuilder *builder = entry->builder;
    const ScRecord *record = entry->record;
    sc_builder_disagree(builder, NULL, sc_printf(builder->arena, "limit %s", entry->subject),
                        &(ScField){.file = "lsb.resources"},
                        &(ScField){.file = record->file, .line = record->line});
    return builder->trust_saved;
}

static const char *limit_name(const ScEntry *entry, guint *unnamed)
{
    const char *name = sc_entry_text(entry, "NAME");
    return name ? name : sc_printf(entry->builder->arena, "NONAME%03u", (*unnamed)++);
}

void sc_build_limits(ScBuilder *builder)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) configured = g_hash_table_new(g_str_hash, g_str_equal);
    guint unnamed[SC_RANK_SAVED + 1] = {0}; /* each source numbers its unnamed limits from 0 */
    gboolean all_configured = FALSE;
    SC_EACH (const char, path, builder->records->paths)
        all_configured |= g_str_has_suffix(path, "lsb.resources");
    ScList entries = {0};
    ScList list = sc_builder_records(builder, SC_REC_LIMIT);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, SC_REC_LIMIT, record, NULL};
        entry.subject = limit_name(&entry, &unnamed[record->rank]);
        sc_list_add(builder->scratch, &entries, SC_COPY(builder->scratch, ScEntry, &entry));
        if (record->rank == SC_RANK_CONFIG)
            g_hash_table_add(configured, (char *)entry.subject);
    }
    SC_EACH (const ScEntry, entry, entries) {
        const char *name = entry->subject;
        const ScRecord *earlier = g_hash_table_lookup(seen, name);
        if (earlier) {
            if (!sc_entry_redefines(entry, earlier, "limit", name))
                compare_amounts(entry, earlier);
            continue;
        }
        g_hash_table_insert(seen, (char *)name, (void *)entry->record);
        if (!all_configured || entry->record->rank != SC_RANK_SAVED ||
            g_hash_table_contains(configured, name) || sc_limit_outlives_configuration(entry))
            read_limit(entry, name);
    }
    SC_EACH (const gint64, slots, builder->cluster->user_limits)
        sc_builder_add_old_limit(builder, SC_STYLE_OPTION, (double)*slots, NULL);
}
