/* Builds the resources that the cluster defines for itself, from lsf.shared, the hosts' own lists,
 * the ResourceMap of lsf.cluster, and the ReservationUsage of lsb.resources. Global resources and
 * License Scheduler tokens are among them. */
#include "cluster/build/resource_map.h"
#include "cluster/build/steps.h"

/* Names such as simlic, lic_fluent and licence, but not public or replica. */
static gboolean names_a_licence(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, "licen") || g_str_has_prefix(lower, "lic_") || strstr(lower, "_lic_") ||
           (g_str_has_suffix(lower, "lic") && !g_str_has_suffix(lower, "public"));
}

ScResource *sc_resource_named(ScBuilder *builder, const char *name, ScResourceType type)
{
    ScResource *resource = g_hash_table_lookup(builder->state->resources, name);
    if (!resource) {
        resource = SC_NEW(builder->arena, ScResource);
        *resource = (ScResource){.name = name,
                                 .type = type,
                                 .consumable = type == SC_RESOURCE_NUMERIC,
                                 .is_licence = names_a_licence(name)};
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

static void define_resources(ScBuilder *builder, ScRecordKind kind)
{
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, kind, record, NULL};
        const char *name = sc_entry_required(&entry, "RESOURCENAME");
        const char *increasing = sc_entry_text(&entry, "INCREASING");
        const char *consumable = sc_entry_text(&entry, "CONSUMABLE");
        const char *description = sc_entry_text(&entry, "DESCRIPTION");
        if (!name)
            continue;
        ScResource *resource =
            sc_resource_named(builder, name, declared_type(sc_entry_text(&entry, "TYPE")));
        if (kind == SC_REC_GLOBAL_RESOURCE)
            resource->origin = SC_RESOURCE_GLOBAL;
        resource->declared = TRUE;
        resource->increasing |= increasing && g_ascii_toupper(*increasing) == 'Y';
        resource->consumable &= !consumable || g_ascii_toupper(*consumable) != 'N';
        resource->is_static |= record->rank == SC_RANK_CONFIG && !sc_entry_text(&entry, "INTERVAL");
        resource->is_licence |=
            description && (strstr(description, "licen") || strstr(description, "Licen"));
        if (sc_entry_text(&entry, "INTERVAL"))
            resource->dynamic = TRUE;
        /* lsinfo does not tell a static resource from a dynamic one. */
        else if (resource->type == SC_RESOURCE_BOOLEAN && record->rank == SC_RANK_CONFIG &&
                 kind == SC_REC_RESOURCE)
            resource->on_hosts = TRUE;
    }
}

/* License Scheduler decides how many tokens there are, whatever the cluster's own files say. */
static void define_tokens(ScBuilder *builder)
{
    ScList list = sc_builder_records(builder, SC_REC_LICENSE_FEATURE);
    SC_EACH (const ScRecord, record, list) {
        const char *name =
            sc_entry_required(&(ScEntry){builder, SC_REC_LICENSE_FEATURE, record, NULL}, "NAME");
        if (name)
            *sc_resource_named(builder, name, SC_RESOURCE_NUMERIC) =
                (ScResource){name, SC_RESOURCE_NUMERIC, SC_RESOURCE_TOKEN, .consumable = TRUE};
    }
}

/* A name in the resource list of a host is a resource, even if lsf.shared was not read. Unless it
 * is dynamic, a host that does not list it does not have it. Returns the list's values. */
static const ScInstanceLink *learn_from_list(ScBuilder *builder, const char *text)
{
    const ScInstanceLink *links = NULL;
    ScList words = sc_text_split(builder->arena, text, "!" SC_BLANKS);
    SC_EACH (char, word, words) {
        char *value = strchr(word, '=');
        ScResourceType type = SC_RESOURCE_BOOLEAN;
        if (value) {
            *value++ = '\0';
            type = g_ascii_isdigit(*value) ? SC_RESOURCE_NUMERIC : SC_RESOURCE_STRING;
        }
        ScResource *resource = sc_resource_named(builder, word, type);
        resource->per_host = TRUE;
        if (resource->dynamic)
            continue;
        resource->on_hosts |= value || resource->type == SC_RESOURCE_BOOLEAN;
        /* lshosts may repeat a name without the value that lsf.cluster gives it. */
        const ScInstanceLink *earlier = links;
        while (earlier && earlier->resource != resource)
            earlier = earlier->next;
        if (resource->type != SC_RESOURCE_BOOLEAN && !earlier)
            links = SC_MAKE(builder->arena, ScInstanceLink, resource,
                            value ? sc_add_instance(builder->arena, resource, value, TRUE) : NULL,
                            links);
    }
    return links;
}

static void learn_from_hosts(ScBuilder *builder)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint host = 0; host < builder->state->host_count; host++) {
        ScHostSpec *spec = &builder->specs[host];
        void *links = NULL;
        if (spec->resources && !g_hash_table_lookup_extended(seen, spec->resources, NULL, &links)) {
            links = (void *)learn_from_list(builder, spec->resources);
            g_hash_table_insert(seen, (char *)spec->resources, links);
        }
        spec->instances = links;
        spec->has_name = !builder->state->from_hosts_option;
    }
}

static void map_resources(ScBuilder *builder, ScRecordKind kind)
{
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, kind, record, NULL};
        const char *name = sc_entry_required(&entry, "RESOURCENAME");
        const ScField *location = sc_entry_set_field(&entry, "LOCATION");
        if (!name || !location)
            continue;
        ScResource *resource = sc_resource_named(builder, name, SC_RESOURCE_NUMERIC);
        gboolean has_values = resource->location || resource->instances;
        resource->on_hosts = FALSE;
        resource->location = sc_field_location(builder, location);
        if (kind == SC_REC_GLOBAL_RESOURCE_MAP)
            resource->origin = SC_RESOURCE_GLOBAL;
        /* It is not known which values LSF takes if it is given them in two places. */
        if (has_values)
            resource->instances = 0;
        else
            sc_map_resource(&entry, location, resource);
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
            sc_resource_named(builder, name, SC_RESOURCE_NUMERIC)->method =
                (ScMethod)MIN(SC_PER_JOB + index, SC_PER_TASK);
    }
}

void sc_build_resources(ScBuilder *builder)
{
    builder->state->resources = sc_text_table(builder->arena);
    define_resources(builder, SC_REC_RESOURCE);
    define_resources(builder, SC_REC_GLOBAL_RESOURCE);
    learn_from_hosts(builder);
    map_resources(builder, SC_REC_RESOURCE_MAP);
    map_resources(builder, SC_REC_GLOBAL_RESOURCE_MAP);
    define_tokens(builder);
    read_methods(builder);
    sc_build_shown_resources(builder);
}
