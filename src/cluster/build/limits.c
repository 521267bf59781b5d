/* The Limit sections of lsb.resources. */
#include "cluster/build/builder.h"

#include "base/text.h"
#include "cluster/limit.h"

#include <string.h>

ScLimit *sc_add_old_limit(ScBuilder *builder, ScLimitStyle style, double amount,
                          const char *location)
{
    ScLimit *limit = sc_limit_new_old(builder->arena, style, amount, location);
    sc_list_add(builder->arena, &builder->state->limits, limit);
    return limit;
}

/* Returns the field that the consumer came from. A dash under a PER_ keyword means each of all. */
static const ScField *read_consumer(const ScEntry *entry, const char *shared_key,
                                    const char *each_key, ScConsumer *consumer)
{
    const ScField *shared = sc_entry_field(entry, shared_key);
    const ScField *each = sc_entry_field(entry, each_key);
    if (sc_field_is_set(shared) && sc_field_is_set(each))
        sc_entry_error(entry, each, "%s and %s cannot go together; %s is taken", shared_key,
                       each_key, each_key);
    consumer->each = each && (sc_field_is_set(each) || !sc_field_is_set(shared));
    const ScField *field = consumer->each ? each : shared;
    consumer->names = sc_field_words(entry->builder, field);
    if (consumer->each && !consumer->names.length)
        sc_list_add(entry->builder->arena, &consumer->names, "all");
    return field;
}

static void add_amount(const ScEntry *entry, ScLimit limit, ScLimited limited, const char *resource,
                       ScAmount amount)
{
    limit.limited = limited;
    limit.resource = resource;
    limit.amount = amount;
    sc_list_add(entry->builder->arena, &entry->builder->state->limits,
                SC_COPY(entry->builder->arena, ScLimit, &limit));
}

/* A limit on the slots of one host alone takes the place of its MXJ. */
static void replace_host_slots(ScBuilder *builder, const ScLimit *limit, gint64 slots)
{
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
        if (limit->consumers[kind].names.length)
            return;
    }
    guint host = limit->host_names.names.length == 1
                     ? sc_state_host(builder->state, sc_list_first(limit->host_names.names))
                     : SC_UNLISTED;
    if (host != SC_UNLISTED)
        builder->specs[host].mxj = slots;
}

static void read_slots(const ScEntry *entry, const ScLimit *limit)
{
    const ScField *field = sc_entry_set_field(entry, "SLOTS");
    gint64 count = 0;
    double per_cpu = 0;
    if (field && strcmp(field->value, "!") == 0) {
        if (limit->host_names.each)
            add_amount(entry, *limit, SC_LIMITS_SLOTS_PER_CPU, NULL, (ScAmount){1, SC_BARE});
    } else if (sc_entry_count(entry, field, &count)) {
        add_amount(entry, *limit, SC_LIMITS_SLOTS, NULL, (ScAmount){(double)count, SC_BARE});
        replace_host_slots(entry->builder, limit, count);
    }
    if (sc_entry_number(entry, sc_entry_field(entry, "SLOTS_PER_PROCESSOR"), &per_cpu))
        add_amount(entry, *limit, SC_LIMITS_SLOTS_PER_CPU, NULL, (ScAmount){per_cpu, SC_BARE});
    if (sc_entry_count(entry, sc_entry_field(entry, "JOBS"), &count))
        add_amount(entry, *limit, SC_LIMITS_JOBS, NULL, (ScAmount){(double)count, SC_BARE});
}

static const char *const sizes[][2] = {{"MEM", "mem"}, {"SWP", "swp"}, {"TMP", "tmp"}};

static void read_resources(const ScEntry *entry, ScLimit limit)
{
    ScArena *arena = entry->builder->arena;
    ScAmount amount = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const ScField *field = sc_entry_set_field(entry, sizes[i][0]);
        if (!field)
            continue;
        limit.percent = g_str_has_suffix(field->value, "%");
        if (sc_amount_parse(
                sc_strndup(arena, field->value, strlen(field->value) - (gsize)limit.percent),
                &amount) ||
            sc_entry_refuse(entry, field, "an amount or a percentage"))
            add_amount(entry, limit, SC_LIMITS_RESOURCE, sizes[i][1], amount);
    }
    limit.percent = FALSE;
    const ScField *field = sc_entry_set_field(entry, "RESOURCE");
    ScList words = field ? sc_text_split(arena, field->value, "()[]," SC_BLANKS) : (ScList){0};
    for (guint i = 0; i < words.length; i += 2) {
        if (!words.items[i + 1] || !sc_amount_parse(words.items[i + 1], &amount)) {
            sc_entry_refuse(entry, field, "items such as [name,amount]");
            return;
        }
        add_amount(entry, limit, SC_LIMITS_RESOURCE, words.items[i], amount);
    }
}

/* LSF ignores the whole of a section whose amounts need PER_HOST and lack it. */
static gboolean is_void(const ScEntry *entry, const ScLimit *limit)
{
    const ScField *needs_hosts = sc_entry_set_field(entry, "SLOTS_PER_PROCESSOR");
    for (gsize i = 0; i < G_N_ELEMENTS(sizes) && !needs_hosts; i++) {
        const ScField *field = sc_entry_set_field(entry, sizes[i][0]);
        needs_hosts = field && g_str_has_suffix(field->value, "%") ? field : NULL;
    }
    if (needs_hosts && !limit->host_names.each)
        sc_entry_error(entry, needs_hosts, "this %s needs PER_HOST, so LSF ignores the limit",
                       needs_hosts->key);
    return needs_hosts && !limit->host_names.each;
}

/* Unknown keywords pass in silence elsewhere, but a lost consumer would make a limit bind everyone.
 */
static void check_spelling(const ScEntry *entry, const char *const keys[SC_CONSUMERS][2])
{
    const char *known[2 * SC_CONSUMERS + 3] = {"HOSTS", "PER_HOST"};
    for (guint i = 0; i < 2 * SC_CONSUMERS; i++)
        known[i + 2] = keys[i / 2][i % 2];
    SC_EACH (const ScField, field, entry->record->fields) {
        if (g_strv_contains(known, field->key) || strcmp(field->key, "SLOTS") == 0 ||
            strcmp(field->key, "NAME") == 0)
            continue;
        const char *meant = sc_text_nearest(field->key, known);
        if (meant)
            sc_entry_error(entry, field, "unrecognized keyword %s; did you mean %s?", field->key,
                           meant);
    }
}

static void read_limit(ScEntry *entry, const char *name)
{
    static const char *const keys[SC_CONSUMERS][2] = {{"USERS", "PER_USER"},
                                                      {"QUEUES", "PER_QUEUE"},
                                                      {"PROJECTS", "PER_PROJECT"},
                                                      {"APPS", "PER_APP"},
                                                      {"LIC_PROJECTS", "PER_LIC_PROJECT"}};
    ScLimit limit = {.name = name,
                     .location = sc_file_line_text(entry->builder->arena, entry->record->file,
                                                   entry->record->line)};
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++)
        read_consumer(entry, keys[kind][0], keys[kind][1], &limit.consumers[kind]);
    limit.hosts =
        sc_entry_hosts(entry, read_consumer(entry, "HOSTS", "PER_HOST", &limit.host_names));
    check_spelling(entry, keys);
    if (is_void(entry, &limit))
        return;
    read_slots(entry, &limit);
    read_resources(entry, limit);
}

void sc_build_limits(ScBuilder *builder)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    guint unnamed[SC_RANK_SAVED + 1] = {0}; /* each source counts its own */
    ScList list = sc_builder_records(builder, SC_REC_LIMIT);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, SC_REC_LIMIT, record, NULL};
        const char *name = sc_entry_text(&entry, "NAME");
        name = entry.subject =
            name ? name : sc_printf(builder->arena, "NONAME%03u", unnamed[record->rank]++);
        const ScRecord *earlier = g_hash_table_lookup(seen, name);
        if (!earlier) {
            g_hash_table_insert(seen, (char *)name, (void *)record);
            read_limit(&entry, name);
        } else if (earlier->rank == SC_RANK_CONFIG && record->rank == SC_RANK_CONFIG) {
            sc_entry_error(&entry, NULL, "limit %s is defined twice; the first is taken", name);
        }
    }
    SC_EACH (const gint64, slots, builder->cluster->user_limits)
        sc_add_old_limit(builder, SC_STYLE_OPTION, (double)*slots, NULL);
}
