#include "sched/gridengine_cluster/describe.h"

#include "base/error.h"
#include "sched/gridengine/readers.h"
#include "sched/gridengine_cluster/admit.h"

#include <math.h>

static void put(ScRecords *records, ScRecord *record, const char *key, const char *value)
{
    sc_derive_field(records, record, key, value,
                    &(ScField){.file = record->file, .line = record->line});
}

static gint64 slots_at(ScArena *arena, const ScGrid *grid, const ScGridInstance *instance,
                       ScGridLevel level)
{
    return sc_grid_room(arena, &(ScGridAsk){.grid = grid}, instance, level).slots;
}

/* `slots` are those of all its queue instances together. */
static void add_host(ScRecords *records, const ScGridHost *host, const ScRecord *origin,
                     gint64 slots)
{
    const char *cpus = g_hash_table_lookup(host->loads, "num_proc");
    const char *memory = g_hash_table_lookup(host->loads, "mem_total");
    double mb = 0;
    ScRecord *size = sc_derive_record(records, SC_REC_HOST_SIZE, origin);
    const char *name = host->listed ? sc_grid_text(host->listed, "HOST_NAME") : host->name;
    gboolean has_slots = slots && slots <= SC_MAX_COUNT;
    /* Grid Engine does not keep a job within the CPUs of a host, as LSF does. */
    if (has_slots)
        cpus = sc_printf(records->arena, SC_COUNT, slots);
    if (host->listed && !has_slots) {
        size->fields = host->listed->fields;
    } else {
        put(records, size, "HOST_NAME", name);
        if (cpus)
            put(records, size, "NCPUS", cpus);
        if (memory && sc_grid_engine_size(memory, &mb) && mb >= 1)
            put(records, size, "MAXMEM", sc_printf(records->arena, "%.0fM", mb));
    }
    if (!has_slots)
        return;
    ScRecord *state = sc_derive_record(records, SC_REC_HOST_STATE, origin);
    put(records, state, "HOST_NAME", name);
    put(records, state, "MAX", cpus);
}

static void add_hosts(ScRecords *records, const ScGrid *grid)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    g_autoptr(GHashTable) instances = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScGridHost, host, grid->hosts)
        g_hash_table_insert(instances, (void *)host, SC_NEW(scratch, ScList));
    SC_EACH (const ScGridInstance, instance, grid->instances) {
        if (instance->queue->record && !instance->host->stands_for_many &&
            instance->host != grid->global)
            sc_list_add(scratch, g_hash_table_lookup(instances, instance->host), instance);
    }
    SC_EACH (const ScGridHost, host, grid->hosts) {
        const ScList *own = g_hash_table_lookup(instances, host);
        const ScRecord *origin = host->listed ? host->listed : host->shown;
        gint64 slots = 0;
        SC_EACH (const ScGridInstance, instance, *own) {
            slots = MIN(sc_add(slots, slots_at(scratch, grid, instance, SC_GRID_OF_QUEUE)),
                        slots_at(scratch, grid, instance, SC_GRID_OF_HOST));
            origin = origin ? origin : instance->queue->record;
        }
        if (origin)
            add_host(records, host, origin, slots);
    }
    sc_derive_coverage(records, SC_REC_HOST_SIZE, SC_REC_GRID_HOST);
}

/* The largest value that a setting has on any of the hosts; INFINITY if it has none. */
static double largest(ScArena *arena, const ScGrid *grid, ScList instances, const char *key)
{
    double most = 0;
    double number = 0;
    SC_EACH (const ScGridInstance, instance, instances) {
        ScList values = sc_grid_setting(arena, grid, instance, key);
        SC_EACH (const ScGridValue, value, values)
            most = MAX(most, sc_grid_number(value->text, &number) ? number : INFINITY);
    }
    return most > 0 ? most : INFINITY;
}

static void add_queue(ScRecords *records, const ScGrid *grid, const ScGridQueue *queue)
{
    ScArena *arena = records->arena;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList instances = {0};
    ScList hosts = {0};
    gboolean has_unknown_hosts = FALSE;
    gint64 slots = 0;
    SC_EACH (const ScGridInstance, instance, grid->instances) {
        const ScGridHost *host = instance->host;
        if (instance->queue != queue)
            continue;
        sc_list_add(scratch, &instances, instance);
        sc_list_add(scratch, &hosts,
                    host->listed ? sc_grid_text(host->listed, "HOST_NAME") : host->name);
        has_unknown_hosts |= host->stands_for_many;
        slots = sc_add(slots, slots_at(scratch, grid, instance, SC_GRID_OF_QUEUE));
    }
    ScRecord *record = sc_derive_record(records, SC_REC_QUEUE, queue->record);
    put(records, record, "QUEUE_NAME", queue->name);
    put(records, record, "EXCLUSIVE", "Y");
    if (!has_unknown_hosts)
        put(records, record, "HOSTS", hosts.length ? sc_list_join(arena, hosts, " ") : "none");
    if (!has_unknown_hosts && slots && slots <= SC_MAX_COUNT)
        put(records, record, "QJOB_LIMIT", sc_printf(arena, SC_COUNT, slots));
    double per_host = largest(scratch, grid, instances, "slots");
    double minutes = ceil(largest(scratch, grid, instances, "h_rt") / 60);
    double mb = ceil(largest(scratch, grid, instances, "h_vmem") / SC_GRID_MB);
    if (per_host <= SC_MAX_COUNT)
        put(records, record, "HJOB_LIMIT", sc_printf(arena, "%.0f", per_host));
    if (minutes <= SC_MAX_COUNT)
        put(records, record, "RUNLIMIT", sc_printf(arena, "%.0f", minutes));
    if (mb <= SC_MAX_COUNT)
        put(records, record, "MEMLIMIT", sc_printf(arena, "%.0fMB", mb));
}

void sc_grid_describe_cluster(ScCluster *cluster)
{
    ScRecords *records = &cluster->records;
    const ScGrid *grid = cluster->other_model = sc_grid_new(cluster->arena, records);
    add_hosts(records, grid);
    SC_EACH (const ScGridQueue, queue, grid->queues)
        add_queue(records, grid, queue);
    sc_records_cover(records, SC_REC_QUEUE, grid->queue_coverage);
}
