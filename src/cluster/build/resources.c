/* Builds the resources that the cluster defines for itself, from lsf.shared, the hosts' own lists,
 * the ResourceMap of lsf.cluster, and the ReservationUsage of lsb.resources. */
#include "cluster/build/steps.h"

#include <math.h>

static ScResource *resource_named(ScBuilder *builder, const char *name, ScResourceType type)
{
    ScResource *resource = g_hash_table_lookup(builder->state->resources, name);
    if (!resource) {
        resource = SC_NEW(builder->arena, ScResource);
        *resource = (ScResource){.name = name, .type = type, .most = INFINITY};
        g_hash_table_insert(builder->state->resources, (char *)name, resource);
    }
    return resource;
}

/* From the TYPE column of lsf.shared, where the first letter is enough. */
static ScResourceType declared_type(const char *type)
{
    int letter = type ? g_ascii_toupper(*type) : 'B';
    if (letter == 'N')
        return SC_RESOURCE_NUMERIC;
    return letter == 'S' ? SC_RESOURCE_STRING : SC_RESOURCE_BOOLEAN;
}

static void define_resources(ScBuilder *builder, GHashTable *dynamic)
{
    ScList list = sc_builder_records(builder, SC_REC_RESOURCE);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, SC_REC_RESOURCE, record, NULL};
        const char *name = sc_entry_required(&entry, "RESOURCENAME");
        ScResourceType type = declared_type(sc_entry_text(&entry, "TYPE"));
        if (!name)
            continue;
        ScResource *resource = resource_named(builder, name, type);
        if (sc_entry_text(&entry, "INTERVAL"))
            g_hash_table_add(dynamic, (char *)name);
        /* lsinfo does not tell a static resource from a dynamic one. */
        else if (resource->type == SC_RESOURCE_BOOLEAN && record->rank == SC_RANK_CONFIG)
            resource->on_hosts = TRUE;
    }
}

/* A name in the resource list of a host is a resource, even if lsf.shared was not read. Unless it
 * is dynamic, a host that does not list it does not have it. */
static void learn_from_hosts(ScBuilder *builder, GHashTable *dynamic)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint host = 0; host < builder->state->host_count; host++) {
        const char *text = builder->specs[host].resources;
        if (!text || !g_hash_table_add(seen, (char *)text))
            continue;
        ScList words = sc_text_split(builder->arena, text, "!" SC_BLANKS);
        SC_EACH (char, word, words) {
            char *value = strchr(word, '=');
            ScResourceType type = SC_RESOURCE_BOOLEAN;
            if (value) {
                *value++ = '\0';
                type = g_ascii_isdigit(*value) ? SC_RESOURCE_NUMERIC : SC_RESOURCE_STRING;
            }
            ScResource *resource = resource_named(builder, word, type);
            resource->on_hosts = !g_hash_table_contains(dynamic, word) &&
                                 (value || resource->type == SC_RESOURCE_BOOLEAN);
            resource->per_host = TRUE;
        }
    }
}

/* LOCATION lists instances of the resource: 5@[all] is 5 that all hosts share, and [default] gives
 * each host an instance of its own. */
static void read_location(ScBuilder *builder, ScResource *resource, const ScField *location)
{
    double sum = 0;
    double largest = 0;
    gboolean all_valued = TRUE;
    gboolean any_default = FALSE;
    gboolean all_default = TRUE;
    ScList instances = sc_text_split(builder->arena, location->value, "]");
    SC_EACH (const char, instance, instances) {
        double amount = 0;
        const char *rest = instance + strspn(instance, "()" SC_BLANKS);
        if (!*rest)
            continue;
        all_valued &= sc_number_scan(&rest, &amount) && *rest == '@';
        any_default |= strstr(instance, "default") != NULL;
        all_default &= strstr(instance, "default") != NULL;
        sum += amount;
        largest = MAX(largest, amount);
    }
    gboolean listed_too = resource->on_hosts && resource->type != SC_RESOURCE_BOOLEAN;
    resource->on_hosts = FALSE;
    resource->per_host = all_default;
    if (all_valued && any_default == all_default && !listed_too &&
        resource->type == SC_RESOURCE_NUMERIC) {
        resource->most = all_default ? largest : sum;
        resource->location = sc_field_location(builder, location);
    }
}

static void map_resources(ScBuilder *builder, GHashTable *dynamic)
{
    ScList list = sc_builder_records(builder, SC_REC_RESOURCE_MAP);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, SC_REC_RESOURCE_MAP, record, NULL};
        const char *name = sc_entry_required(&entry, "RESOURCENAME");
        const ScField *location = sc_entry_set_field(&entry, "LOCATION");
        if (!name || !location)
            continue;
        ScResource *resource = resource_named(builder, name, SC_RESOURCE_NUMERIC);
        read_location(builder, resource, location);
        if (g_hash_table_contains(dynamic, name))
            resource->most = INFINITY;
    }
}

static void read_methods(ScBuilder *builder)
{
    static const char *const methods[] = {"PER_JOB", "PER_HOST", "PER_TASK", "PER_SLOT"};
    ScList list = sc_builder_records(builder, SC_REC_RESERVATION_USAGE);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, SC_REC_RESERVATION_USAGE, record, NULL};
        const char *name = sc_entry_required(&entry, "RESOURCE");
        const ScField *method = sc_entry_set_field(&entry, "METHOD");
        guint index = 0;
        while (method && index < G_N_ELEMENTS(methods) &&
               g_ascii_strcasecmp(methods[index], method->value) != 0)
            index++;
        if (index == G_N_ELEMENTS(methods))
            sc_entry_bad_value(&entry, method, "PER_JOB, PER_HOST or PER_TASK");
        else if (name && method)
            resource_named(builder, name, SC_RESOURCE_NUMERIC)->method =
                (ScMethod)MIN(SC_PER_JOB + index, SC_PER_TASK);
    }
}

void sc_build_resources(ScBuilder *builder)
{
    g_autoptr(GHashTable) dynamic = g_hash_table_new(g_str_hash, g_str_equal);
    builder->state->resources = sc_text_table(builder->arena);
    define_resources(builder, dynamic);
    learn_from_hosts(builder, dynamic);
    map_resources(builder, dynamic);
    read_methods(builder);
}
