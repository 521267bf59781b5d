/* Works out the GPUs of each host. The listings are combined by the id of each GPU: one may give
 * its model, another its memory and a third its jobs. The most trusted value wins. */
#include "cluster/build/steps.h"

#include "cluster/build/newest.h"

#include <math.h>

/* The words of a record about one GPU; each is NULL if it is unknown. */
typedef struct {
    const char *model, *vendor, *numa, *memory, *jobs;
} Gpu;

/* What is known about one host. */
typedef struct {
    ScList records;               /* of its GPUs, the most trusted first */
    const ScOutput *seen_up[2];   /* output of lshosts, and of bhosts, that shows it to be up */
    gboolean is_down, is_unclear; /* unclear: a truncated name may stand for it */
} Host;

typedef struct {
    ScBuilder *builder;
    GHashTable *words;     /* from the text of a list to the ScList of its words */
    GHashTable *shared;    /* from a description of a host's GPUs to its ScHostGpus */
    GHashTable *last;      /* from an output to its last record */
    ScList whole_listings; /* ScOutput: those that name every host that is up and has GPUs */
} Inventory;

static const char *value_of(const ScRecord *record, const char *key)
{
    const ScField *field = sc_record_field(record, key, 0);
    return field ? field->value : NULL;
}

/* -1 if the record has no number for `key`. */
static gint64 count_of(const ScRecord *record, const char *key)
{
    const char *value = value_of(record, key);
    return value && g_ascii_isdigit(*value)
               ? (gint64)MIN(g_ascii_strtod(value, NULL), SC_MAX_HOST_GPUS)
               : -1;
}

static ScList words_of(const Inventory *inventory, const ScRecord *record, const char *key)
{
    const char *text = value_of(record, key);
    if (!text)
        return (ScList){0};
    ScList *words = g_hash_table_lookup(inventory->words, text);
    if (!words) {
        words = SC_NEW(inventory->builder->scratch, ScList);
        *words = sc_text_split(inventory->builder->scratch, text, " ");
        g_hash_table_insert(inventory->words, (char *)text, words);
    }
    return *words;
}

/* Whether the host was up when `output` was taken. */
static gboolean was_up(const Host *host, const ScOutput *output)
{
    for (gsize i = 0; !host->is_down && i < G_N_ELEMENTS(host->seen_up); i++) {
        const ScOutput *seen = host->seen_up[i];
        if (seen && (seen->time == output->time || !seen->time || !output->time))
            return TRUE;
    }
    return FALSE;
}

/* How many GPUs there are, and which output says that there are no more. */
typedef struct {
    ScRange range;
    const ScOutput *output; /* NULL if the range is open */
    gboolean ends_file;     /* more rows may have followed */
} Count;

static Count count_in(const Inventory *inventory, const Host *host, const ScRecord *record)
{
    gint64 rows = 0;
    ScList ids = words_of(inventory, record, "GPU_ID");
    SC_EACH (const char, id, ids)
        rows += *id != '-';
    gint64 stated = count_of(record, "NGPUS");
    gint64 unreserved = count_of(record, "NGPUS_UNRESERVED");
    Count count = {{MAX(rows, MAX(stated, unreserved)), SC_OPEN}, NULL, FALSE};
    gboolean is_last = rows && stated == rows && !value_of(record, "NGPUS_SHARED_AVAIL") &&
                       g_hash_table_lookup(inventory->last, record->output) == record;
    gboolean has_empty_row = stated < 0 && value_of(record, "NGPUS");
    if (has_empty_row ? was_up(host, record->output)
                      : stated >= 0 && !(is_last && record->output->cut))
        count.range.max = count.range.min;
    else if (unreserved >= 0 && value_of(record, "NGPUS_RESERVED"))
        count.range.max = count.range.min + MAX(count_of(record, "NGPUS_RESERVED"), 0);
    /* LSF cannot see the GPUs of a host that is down. */
    if (count.range.max == 0 && host->is_down)
        count.range.max = SC_OPEN;
    count.output = count.range.max == SC_OPEN ? NULL : record->output;
    count.ends_file = count.output && is_last && record->output->may_be_cut;
    return count;
}

/* Of outputs that are equally new, the one with the most GPUs wins. */
static Count count_gpus(const Inventory *inventory, const Host *host)
{
    Count best = {{0, SC_OPEN}, NULL, FALSE};
    SC_EACH (const ScRecord, record, host->records) {
        if (sc_output_replaces(inventory->builder->records, best.output, record->output))
            break;
        Count count = count_in(inventory, host, record);
        gint64 least = MAX(best.range.min, count.range.min);
        gboolean is_better = count.range.max < best.range.max ||
                             (count.range.max == best.range.max && best.ends_file);
        if (best.range.max < least || (count.range.max >= least && is_better))
            best = count;
        best.range.min = least;
    }
    return best;
}

/* A host that is missing from a whole listing has no GPUs, unless it was down. */
static Count count_by_absence(const Inventory *inventory, const Host *host)
{
    Count count = {{0, SC_OPEN}, NULL, FALSE};
    SC_EACH (const ScOutput, listing, inventory->whole_listings) {
        if (!host->is_unclear && was_up(host, listing) && (!count.output || count.ends_file))
            count = (Count){{0, 0}, listing, listing->may_be_cut};
    }
    return count;
}

static gboolean is_truncated(const char *model)
{
    return model && g_str_has_suffix(model, "*");
}

/* A longer form of a truncated name replaces it. */
static void take_word(const char **known, ScList words, guint id)
{
    const char *word = id < words.length ? words.items[id] : SC_UNSET;
    if (!g_str_equal(word, SC_UNSET) &&
        (!*known || (is_truncated(*known) && strncmp(*known, word, strlen(*known) - 1) == 0)))
        *known = word;
}

static void describe_gpus(const Inventory *inventory, const ScRecord *record, Gpu *gpus,
                          guint count)
{
    ScList models =
        words_of(inventory, record, value_of(record, "MODEL") ? "MODEL" : "MODEL_START");
    ScList vendors = words_of(inventory, record, "VENDOR");
    ScList nodes = words_of(inventory, record, "NUMA_ID");
    ScList sizes = words_of(inventory, record, "MTOTAL");
    ScList jobs = words_of(inventory, record, "NJOBS");
    for (guint id = 0; id < count; id++) {
        take_word(&gpus[id].model, models, id);
        take_word(&gpus[id].vendor, vendors, id);
        take_word(&gpus[id].numa, nodes, id);
        take_word(&gpus[id].memory, sizes, id);
        take_word(&gpus[id].jobs, jobs, id);
    }
}

static ScGpuGroup group_of(ScArena *arena, const Gpu *gpu)
{
    ScGpuGroup group = {1, gpu->model, is_truncated(gpu->model), .memory = {0, INFINITY},
                        .in_use = gpu->jobs ? g_ascii_strtod(gpu->jobs, NULL) > 0 : -1};
    if (group.model_truncated)
        group.model = sc_strndup(arena, gpu->model, strlen(gpu->model) - 1);
    if (gpu->vendor && g_ascii_strcasecmp(gpu->vendor, "nvidia") == 0)
        group.vendor = SC_NVIDIA;
    else if (gpu->vendor && g_ascii_strcasecmp(gpu->vendor, "amd") == 0)
        group.vendor = SC_AMD;
    ScInterval size;
    /* A GPU that LSF cannot query shows no memory. */
    if (gpu->memory && sc_listed_size(gpu->memory, &size) && size.min > 0)
        group.memory = size;
    return group;
}

static void add_to_groups(ScArena *arena, ScList *groups, ScGpuGroup one)
{
    SC_EACH (ScGpuGroup, group, *groups) {
        if (g_strcmp0(group->model, one.model) == 0 && group->vendor == one.vendor &&
            group->model_truncated == one.model_truncated && group->memory.min == one.memory.min &&
            group->memory.max == one.memory.max) {
            group->count++;
            group->in_use = MIN(group->in_use, one.in_use) < 0 ? -1 : group->in_use + one.in_use;
            return;
        }
    }
    sc_list_add(arena, groups, SC_COPY(arena, ScGpuGroup, &one));
}

static gint64 count_sockets(const Gpu *gpus, guint count)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint id = 0; id < count; id++) {
        if (!gpus[id].numa)
            return 0;
        g_hash_table_add(nodes, (char *)gpus[id].numa);
    }
    return g_hash_table_size(nodes);
}

/* The first number that a record has for `key`, or -1. Output that is older than the newest one
 * about the use of the GPUs is not asked. */
static gint64 usage_count(const Inventory *inventory, const Host *host, const ScOutput *newest,
                          const char *key)
{
    SC_EACH (const ScRecord, record, host->records) {
        if (count_of(record, key) >= 0 &&
            !sc_output_replaces(inventory->builder->records, newest, record->output))
            return count_of(record, key);
    }
    return -1;
}

static const ScRecord *newest_usage(const Host *host)
{
    SC_EACH (const ScRecord, record, host->records) {
        if (value_of(record, "NJOBS") || count_of(record, "NGPUS_ALLOC") >= 0 ||
            count_of(record, "NGPUS_EXCL_AVAIL") >= 0 ||
            count_of(record, "NGPUS_SHARED_AVAIL") >= 0)
            return record;
    }
    return NULL;
}

static void count_free(const Inventory *inventory, const Host *host, ScHostGpus *all)
{
    all->free_shared = all->free_exclusive = all->count.max == 0 ? 0 : -1;
    const ScRecord *usage = all->count.max ? newest_usage(host) : NULL;
    if (!usage)
        return;
    gint64 *time = &inventory->builder->state->gpu_usage_time;
    *time = *time && usage->output_time ? MIN(*time, usage->output_time)
                                        : MAX(*time, usage->output_time);
    gint64 used = usage_count(inventory, host, usage->output, "NGPUS_ALLOC");
    gint64 listed = 0;
    SC_EACH (const ScGpuGroup, group, all->groups)
        listed = MIN(listed, group->in_use) < 0 ? -1 : listed + group->in_use;
    used = used < 0 ? listed : used;
    all->free_exclusive = usage_count(inventory, host, usage->output, "NGPUS_EXCL_AVAIL");
    all->free_shared = usage_count(inventory, host, usage->output, "NGPUS_SHARED_AVAIL");
    if (all->count.min != all->count.max)
        return;
    if (all->free_exclusive < 0 && used >= 0)
        all->free_exclusive = MAX(all->count.min - used, 0);
    /* Whether a GPU that has a job can take another one is not shown. */
    if (all->free_shared < 0 && used == 0)
        all->free_shared = all->count.min;
}

/* Hosts with equal GPUs must get the same object, since their specs are compared as bytes. */
static const ScHostGpus *share(const Inventory *inventory, const ScHostGpus *all)
{
    ScBuilder *builder = inventory->builder;
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, SC_COUNT " " SC_COUNT " " SC_COUNT " " SC_COUNT, all->count.max,
                    all->sockets, all->free_shared, all->free_exclusive);
    SC_EACH (const ScGpuGroup, group, all->groups)
        g_string_append_printf(key, "\n" SC_COUNT " %s %d %d %a %a " SC_COUNT, group->count,
                               group->model ? group->model : "", group->model_truncated,
                               (int)group->vendor, group->memory.min, group->memory.max,
                               group->in_use);
    ScHostGpus *kept = g_hash_table_lookup(inventory->shared, key->str);
    if (kept)
        return kept;
    kept = SC_COPY(builder->arena, ScHostGpus, all);
    kept->groups = (ScList){0};
    SC_EACH (ScGpuGroup, group, all->groups) {
        group->model = sc_strdup(builder->arena, group->model);
        sc_list_add(builder->arena, &kept->groups, SC_COPY(builder->arena, ScGpuGroup, group));
    }
    g_hash_table_insert(inventory->shared, sc_strdup(builder->scratch, key->str), kept);
    return kept;
}

static const ScHostGpus *gpus_of(const Inventory *inventory, const Host *host)
{
    static const ScHostGpus none = {.count = {0, 0}};
    ScBuilder *builder = inventory->builder;
    Count count =
        host->records.length ? count_gpus(inventory, host) : count_by_absence(inventory, host);
    if (count.output)
        sc_builder_gpu_flags(builder, count.output,
                             SC_GPUS_COUNTED | (count.ends_file ? SC_GPUS_AT_END : 0));
    if (count.range.max == 0 || (count.range.min == 0 && !count.output))
        return count.range.max == 0 ? &none : NULL;
    guint known = (guint)count.range.min;
    Gpu *gpus = SC_NEW_ARRAY(builder->scratch, Gpu, known);
    SC_EACH (const ScRecord, record, host->records)
        describe_gpus(inventory, record, gpus, known);
    ScHostGpus all = {.count = count.range, .sockets = count_sockets(gpus, known)};
    for (guint id = 0; id < known; id++)
        add_to_groups(builder->scratch, &all.groups, group_of(builder->scratch, &gpus[id]));
    count_free(inventory, host, &all);
    return share(inventory, &all);
}

static void note_states(ScBuilder *builder, Host *hosts)
{
    SC_EACH (const ScHostRow, row, builder->size_rows) {
        if (!hosts[row->host].seen_up[0] && value_of(row->record, "NCPUS"))
            hosts[row->host].seen_up[0] = row->record->output;
    }
    SC_EACH (const ScHostRow, row, builder->state_rows) {
        Host *host = &hosts[row->host];
        ScHostState state = builder->specs[row->host].state;
        /* A host that was closed keeps that status when it goes down. */
        if (!host->seen_up[1] && state < SC_HOST_CLOSED && value_of(row->record, "STATUS"))
            host->seen_up[1] = row->record->output;
        host->is_down |= state == SC_HOST_DOWN || (state == SC_HOST_CLOSED && !host->seen_up[0]);
    }
    SC_EACH (const ScRecord, record, builder->records->by_kind[SC_REC_HOST_DOWN]) {
        guint host = sc_state_host(builder->state, sc_record_name(record, SC_REC_HOST_DOWN));
        if (host != SC_UNLISTED)
            hosts[host].is_down = TRUE;
    }
}

static void find_whole_listings(Inventory *inventory)
{
    ScBuilder *builder = inventory->builder;
    const ScRecords *records = builder->records;
    SC_EACH (const ScOutput, output, records->outputs) {
        if (!(output->listed_kinds & SC_KIND(SC_REC_HOST_GPU)) || output->cut)
            continue;
        const ScOutput *known = sc_list_first(inventory->whole_listings);
        if (sc_output_replaces(records, output, known))
            inventory->whole_listings = (ScList){0};
        if (!sc_output_replaces(records, known, output) &&
            !(sc_builder_gpu_flags(builder, output, 0) & SC_GPUS_STRANGERS))
            sc_list_add(builder->scratch, &inventory->whole_listings, output);
    }
}

void sc_build_host_gpus(ScBuilder *builder)
{
    ScArena *scratch = builder->scratch;
    if (builder->state->from_hosts_option || !builder->records->coverage[SC_REC_HOST_GPU])
        return;
    g_autoptr(GHashTable) last = g_hash_table_new(NULL, NULL);
    Inventory inventory = {builder, sc_text_table(scratch), sc_text_table(scratch), last, {0}};
    Host *hosts = SC_NEW_ARRAY(scratch, Host, builder->state->host_count);
    SC_EACH (const ScRecord, record, builder->records->by_kind[SC_REC_HOST_GPU]) {
        if (record->output && (record->output->cut || record->output->may_be_cut))
            g_hash_table_insert(last, (void *)record->output, (void *)record);
    }
    SC_EACH (const ScHostRow, row, builder->gpu_rows) {
        hosts[row->host].is_unclear |= !row->record;
        if (row->record)
            sc_list_add(scratch, &hosts[row->host].records, row->record);
    }
    note_states(builder, hosts);
    find_whole_listings(&inventory);
    for (guint host = 0; host < builder->state->host_count; host++)
        builder->specs[host].gpus = gpus_of(&inventory, &hosts[host]);
}
