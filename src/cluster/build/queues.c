/* Builds the queues and application profiles. Several records may describe one of them: its section
 * in the configuration, and output of bqueues or bapp. A new keyword needs a row in `keywords`, and
 * a function that stores its value. */
#include "cluster/build/steps.h"

#include "cluster/host_list.h"
#include "resreq/parse.h"

/* One queue or application, and its records with the most trusted first. */
typedef struct {
    ScQueueConfig *config;
    ScList list;
} Sources;

/* The value of one keyword, as it is given to the function that stores it. */
typedef struct {
    ScEntry entry;
    const ScField *field;
    ScList words;
    const char *location;
    ScLimitStyle style;
} Value;

static gboolean bad_value(const Value *value, const char *expected)
{
    return sc_entry_bad_value(&value->entry, value->field, expected);
}

/* The words as positive counts (gint64). Empty if any word is something else. */
static ScList counts_of(const Value *value)
{
    ScList counts = {0};
    SC_EACH (const char, word, value->words) {
        gint64 *count = SC_NEW(value->entry.builder->arena, gint64);
        if (!sc_count_parse(word, count) || *count == 0)
            return (ScList){0};
        sc_list_add(value->entry.builder->arena, &counts, count);
    }
    return counts;
}

static void read_task_limit(ScQueueConfig *config, const Value *value)
{
    config->detailed = TRUE;
    ScList counts = counts_of(value);
    if (counts.length && counts.length <= 3) {
        gint64 *const *values = (gint64 **)counts.items;
        config->tasks = (ScRange){counts.length > 1 ? *values[0] : 1, *values[counts.length - 1]};
        config->default_tasks = counts.length == 3 ? *values[1] : config->tasks.min;
        if (config->tasks.min <= config->default_tasks &&
            config->default_tasks <= config->tasks.max)
            config->tasks_location = value->location;
    }
    if (sc_field_is_set(value->field) && !config->tasks_location)
        bad_value(value, "[minimum [default]] maximum, as whole numbers rising from 1");
}

static void read_sizes(ScQueueConfig *config, const Value *value)
{
    config->sizes = counts_of(value);
    if (config->sizes.length || bad_value(value, "whole numbers above 0"))
        config->sizes_location = value->location;
}

static void read_resreq(ScQueueConfig *config, const Value *value)
{
    const ScField *field = value->field;
    ScSource source = {
        .text = field->value, .option = "RES_REQ", .file = field->file, .line = field->line};
    ScDiags diags = {.arena = value->entry.builder->arena};
    g_autoptr(GError) error = NULL;
    config->resreq = sc_resreq_parse(SC_COPY(diags.arena, ScSource, &source), &diags, &error);
    const ScDiag *first = sc_list_first(diags.list);
    if (config->resreq)
        config->resreq_location = value->location;
    else
        sc_entry_error(&value->entry, field, "RES_REQ: %s",
                       error ? error->message : first->message);
}

static void read_gpus(ScQueueConfig *config, const Value *value)
{
    const ScField *field = value->field;
    ScSource source = {
        .text = field->value, .option = "GPU_REQ", .file = field->file, .line = field->line};
    ScDiags diags = {.arena = value->entry.builder->arena};
    config->gpus = sc_gpu_string_parse(SC_COPY(diags.arena, ScSource, &source), &diags, NULL);
    config->gpus_location = value->location;
    const ScDiag *first = sc_list_first(diags.list);
    if (first)
        sc_entry_error(&value->entry, field, "GPU_REQ: %s", first->message);
}

/* MEMLIMIT and RUNLIMIT are "[default] maximum". bqueues shows the default apart. */
static const char *memory_location(const Value *value, char *word, ScAmount *amount)
{
    return word && (sc_amount_parse(g_strchomp(g_strdelimit(word, "!", ' ')), amount) ||
                    bad_value(value, "[default] maximum, as amounts of memory"))
               ? value->location
               : NULL;
}

static void read_default_memory_limit(ScQueueConfig *config, const Value *value)
{
    if (!config->default_memory_location)
        config->default_memory_location =
            memory_location(value, sc_list_first(value->words), &config->default_memory_limit);
}

static void read_memory_limit(ScQueueConfig *config, const Value *value)
{
    config->memory_location =
        memory_location(value, sc_list_last(value->words), &config->memory_limit);
    if (config->memory_location && value->words.length == 2)
        read_default_memory_limit(config, value);
}

static const char *run_location(const Value *value, const char *word, gint64 *minutes)
{
    g_autofree char *time = word ? g_strndup(word, strcspn(word, "/")) : NULL;
    return time && (sc_minutes_parse(time, minutes) ||
                    bad_value(value, "[default] maximum, as [hours:]minutes"))
               ? value->location
               : NULL;
}

static void read_default_run_limit(ScQueueConfig *config, const Value *value)
{
    if (!config->default_run_location)
        config->default_run_location =
            run_location(value, sc_list_first(value->words), &config->default_run_minutes);
}

static void read_run_limit(ScQueueConfig *config, const Value *value)
{
    const char *most = sc_list_last(value->words);
    const char *slash = most ? strchr(most, '/') : NULL;
    config->run_host = slash ? slash + 1 : NULL;
    config->run_location = run_location(value, most, &config->run_minutes);
    if (config->run_location && value->words.length == 2)
        read_default_run_limit(config, value);
}

static void read_absolute(ScQueueConfig *application, const Value *value)
{
    application->run_absolute = g_ascii_toupper(*value->field->value) == 'Y';
}

static void read_default_host(ScQueueConfig *queue, const Value *value)
{
    queue->default_host = sc_list_first(value->words);
}

static void read_reservation_ranges(ScQueueConfig *queue, const Value *value)
{
    ScArena *arena = value->entry.builder->arena;
    ScList items = sc_text_split(arena, value->field->value, "[]\"");
    SC_EACH (const char, item, items) {
        ScList words = sc_text_split(arena, item, "=," SC_BLANKS);
        ScReservationRange range = {.resource = sc_list_first(words)};
        if (!words.length)
            continue;
        if (words.length < 2 || words.length > 3 ||
            !sc_amount_parse(sc_list_last(words), &range.max) ||
            (words.length == 3 && !sc_amount_parse(words.items[1], &range.min))) {
            bad_value(value, "items such as [mem=minimum,maximum]");
            continue;
        }
        sc_list_add(arena, &queue->reservation_ranges, SC_COPY(arena, ScReservationRange, &range));
        queue->reservation_location = value->location;
    }
}

static void read_users(ScQueueConfig *queue, const Value *value)
{
    queue->users = value->words;
    queue->users_location = value->location;
}

static void read_administrators(ScQueueConfig *queue, const Value *value)
{
    queue->administrators = value->words;
}

static void read_shares(ScQueueConfig *queue, const Value *value)
{
    queue->fairshare_users = sc_field_share_holders(value->entry.builder, value->field);
    queue->shares_location = value->location;
}

static void read_hosts(ScQueueConfig *queue, const Value *value)
{
    ScBuilder *builder = value->entry.builder;
    queue->hosts = sc_entry_hosts(&value->entry, value->field);
    queue->hosts_location = value->location;
    queue->borrows |= queue->hosts && queue->hosts->has_remote;
    if (!builder->error)
        queue->first_hosts = sc_host_list_first_hosts(builder->arena, builder->state, value->words);
}

static void set_forwards(ScQueueConfig *queue, const Value *value G_GNUC_UNUSED)
{
    queue->forwards = TRUE;
}

static void read_cloud_resources(ScQueueConfig *queue, const Value *value)
{
    if (g_ascii_strcasecmp(value->field->value, "none") == 0)
        return;
    queue->borrows = TRUE;
    queue->cloud_resources = value->words;
}

static void read_interactive(ScQueueConfig *queue, const Value *value)
{
    static const struct {
        const char *word;
        ScInteractive meaning;
    } words[] = {{"Y", SC_TAKES_ANY_JOB},
                 {"YES", SC_TAKES_ANY_JOB},
                 {"N", SC_TAKES_ONLY_BATCH},
                 {"NO", SC_TAKES_ONLY_BATCH},
                 {"ONLY", SC_TAKES_ONLY_INTERACTIVE}};
    for (gsize i = 0; i < G_N_ELEMENTS(words) && value->words.length == 1; i++) {
        if (g_ascii_strcasecmp(sc_list_first(value->words), words[i].word) == 0) {
            queue->interactive = words[i].meaning;
            queue->interactive_location = value->location;
            return;
        }
    }
    bad_value(value, "YES, NO or ONLY");
}

/* It only ranks the queues that a fix may offer, so a bad value does not put a verdict in doubt. */
static void read_priority(ScQueueConfig *queue, const Value *value)
{
    if (!value->words.length || !sc_count_parse(sc_list_first(value->words), &queue->priority))
        queue->priority = 0;
}

static void read_slot_pool(ScQueueConfig *queue, const Value *value)
{
    queue->slot_pool = sc_list_first(value->words);
}

static void read_pool_slots(ScQueueConfig *queue, const Value *value)
{
    if (sc_entry_count(&value->entry, value->field, &queue->pool_slots) &&
        (queue->pool_slots > 0 || bad_value(value, "a whole number above 0")))
        queue->pool_slots_location = value->location;
}

static void set_default(ScQueueConfig *queue, const Value *value G_GNUC_UNUSED)
{
    queue->is_default = TRUE;
}

/* The value is Y, N, CU or CU[type]. */
static void read_exclusive(ScQueueConfig *queue, const Value *value)
{
    char letter = g_ascii_toupper(*value->field->value);
    queue->exclusive = letter == 'Y' || letter == 'C' ? SC_YES : SC_NO;
    ScList words = sc_text_split(value->entry.builder->arena, value->field->value, "[]" SC_BLANKS);
    if (letter == 'C')
        queue->exclusive_compute_units = words.length > 1 ? words.items[1] : "";
}

static void read_dispatch_window(ScQueueConfig *queue, const Value *value)
{
    queue->dispatch_window = sc_entry_windows(&value->entry, value->field);
    queue->dispatch_location = value->location;
}

static void read_run_window(ScQueueConfig *queue, const Value *value)
{
    queue->run_window = sc_entry_windows(&value->entry, value->field);
    queue->run_window_location = value->location;
}

static void read_status(ScQueueConfig *queue, const Value *value)
{
    g_autofree char *status = g_ascii_strdown(value->field->value, -1);
    queue->closed = g_str_has_prefix(status, "closed");
    /* A queue is also shown as inactive outside its windows. If those are known, they decide. */
    queue->inactive = strstr(status, "inact") &&
                      (strstr(status, "inact_a") || !(queue->dispatch_window || queue->run_window));
    queue->status_location = value->location;
}

static void read_old_limit(ScQueueConfig *queue, const Value *value)
{
    ScBuilder *builder = value->entry.builder;
    double amount = 0;
    if (!sc_entry_number(&value->entry, value->field, &amount))
        return;
    ScLimit *limit = sc_builder_add_old_limit(builder, value->style, amount, value->location);
    sc_list_add(builder->arena, &limit->consumers[SC_BY_QUEUE].names, queue->name);
    limit->consumers[SC_BY_QUEUE].literal = TRUE;
}

static void read_host_limit(ScQueueConfig *queue, const Value *value)
{
    if (sc_entry_count(&value->entry, value->field, &queue->host_limit) && queue->host_limit > 0)
        queue->host_limit_location = value->location;
}

typedef struct {
    const char *key;
    void (*read)(ScQueueConfig *config, const Value *value);
    ScKinds kinds;       /* the kinds of record that have this keyword */
    gboolean first_wins; /* use the first record that has it, and compare no others */
    gboolean even_unset; /* call `read` also if the keyword is known not to be set */
    ScLimitStyle style;  /* for read_old_limit */
    const char *old_key; /* its name in older versions of LSF */
} Keyword;

enum { QUEUES = SC_KIND(SC_REC_QUEUE), BOTH = QUEUES | SC_KIND(SC_REC_APPLICATION) };

/* They are read in this order. */
static const Keyword keywords[] = {
    {"TASKLIMIT", read_task_limit, BOTH, .even_unset = TRUE, .old_key = "PROCLIMIT"},
    {"JOB_SIZE_LIST", read_sizes, .kinds = BOTH},
    {"RES_REQ", read_resreq, .kinds = BOTH},
    {"GPU_REQ", read_gpus, .kinds = BOTH},
    {"MEMLIMIT", read_memory_limit, .kinds = BOTH},
    {"RUNLIMIT", read_run_limit, .kinds = BOTH},
    {"DEFAULT_MEMLIMIT", read_default_memory_limit, QUEUES, .first_wins = TRUE},
    {"DEFAULT_RUNLIMIT", read_default_run_limit, QUEUES, .first_wins = TRUE},
    {"ABS_RUNLIMIT", read_absolute, SC_KIND(SC_REC_APPLICATION), .first_wins = TRUE},
    {"DEFAULT_HOST_SPEC", read_default_host, QUEUES, .first_wins = TRUE},
    {"RESRSV_LIMIT", read_reservation_ranges, .kinds = QUEUES},
    {"USERS", read_users, .kinds = QUEUES},
    {"ADMINISTRATORS", read_administrators, QUEUES, .first_wins = TRUE},
    {"FAIRSHARE", read_shares, QUEUES, .first_wins = TRUE},
    {"HOSTS", read_hosts, .kinds = QUEUES},
    {"SNDJOBS_TO", set_forwards, QUEUES, .first_wins = TRUE},
    {"RC_HOSTS", read_cloud_resources, QUEUES, .first_wins = TRUE},
    {"EXCLUSIVE", read_exclusive, QUEUES, .even_unset = TRUE},
    {"DISPATCH_WINDOW", read_dispatch_window, .kinds = QUEUES},
    {"RUN_WINDOW", read_run_window, .kinds = QUEUES},
    {"IS_DEFAULT", set_default, QUEUES, .first_wins = TRUE},
    {"STATUS", read_status, QUEUES, .first_wins = TRUE, .even_unset = TRUE},
#define SC_LIMIT_STYLE(name, key, kinds, ...) {key, read_old_limit, kinds, .style = (name)},
#include "cluster/limit_styles.def"
#undef SC_LIMIT_STYLE
    {"HOSTLIMIT_PER_JOB", read_host_limit, .kinds = QUEUES},
    {"INTERACTIVE", read_interactive, .kinds = QUEUES},
    {"PRIORITY", read_priority, QUEUES, .first_wins = TRUE},
    {"SLOT_POOL", read_slot_pool, .kinds = QUEUES},
    {"MAX_SLOTS_IN_POOL", read_pool_slots, .kinds = QUEUES},

};

/* Ignores the ways in which output and files spell one value differently. A false difference does
 * no harm: the job is then checked against both values. */
static gboolean same_value(const ScField *a, const ScField *b)
{
    const char *left = sc_field_is_set(a) ? a->value : "all";
    const char *right = sc_field_is_set(b) ? b->value : "all";
    for (;; left++, right++) {
        left += strspn(left, "/\"" SC_BLANKS);
        right += strspn(right, "/\"" SC_BLANKS);
        if (!*left || g_ascii_tolower(*left) != g_ascii_tolower(*right))
            return *left == *right;
    }
}

/* NULL if the record does not tell. A keyword that the configuration lacks is known to be unset. */
static const ScField *field_in(const ScEntry *entry, const Keyword *keyword)
{
    const ScRecord *record = entry->record;
    if (keyword->first_wins)
        return sc_record_field(record, keyword->key, entry->builder->minute);
    const ScField *field = sc_entry_field(entry, keyword->key);
    if (!field && keyword->old_key)
        field = sc_entry_field(entry, keyword->old_key);
    ScField unset = {keyword->key, SC_UNSET, record->file, record->line, NULL};
    return field || record->rank != SC_RANK_CONFIG
               ? field
               : SC_COPY(entry->builder->scratch, ScField, &unset);
}

/* Stores the value of the most trusted record, and notes the records that disagree with it. */
static void read_keyword(ScBuilder *builder, ScRecordKind kind, const Sources *sources,
                         const Keyword *keyword)
{
    ScQueueConfig *config = sources->config;
    Value value = {.style = keyword->style};
    SC_EACH (const ScRecord, record, sources->list) {
        ScEntry entry = {builder, kind, record, config->name};
        const ScField *field = field_in(&entry, keyword);
        if (field && !value.field) {
            value.entry = entry;
            value.field = field;
        } else if (field && !keyword->first_wins && !same_value(value.field, field)) {
            sc_builder_disagree(builder, kind == SC_REC_QUEUE ? config->name : NULL,
                                sc_printf(builder->scratch, "%s of %s %s", keyword->key,
                                          config->kind, config->name),
                                value.field, field);
        }
    }
    if (!value.field || (!keyword->even_unset && !sc_field_is_set(value.field)))
        return;
    value.words = sc_field_words(builder, value.field);
    value.location = sc_field_location(builder, value.field);
    keyword->read(config, &value);
}

/* A truncated name belongs to the only full name that begins with it. NULL if there are several. */
static Sources *sources_of_cut_name(ScList all, const char *name)
{
    Sources *found = NULL;
    SC_EACH (Sources, sources, all) {
        if (!g_str_has_prefix(sources->config->name, name))
            continue;
        if (found)
            return NULL;
        found = sources;
    }
    return found;
}

static void add_record(ScEntry entry, GHashTable *by_name, ScList *all)
{
    ScArena *arena = entry.builder->arena;
    const ScRecord *record = entry.record;
    const char *name = entry.subject =
        sc_entry_required(&entry, entry.kind == SC_REC_QUEUE ? "QUEUE_NAME" : "NAME");
    if (!name)
        return;
    Sources *sources = g_hash_table_lookup(by_name, name);
    if (!sources && record->name_truncated)
        sources = sources_of_cut_name(*all, name);
    if (!sources) {
        sources = SC_NEW(arena, Sources);
        sources->config = SC_NEW(arena, ScQueueConfig);
        *sources->config =
            (ScQueueConfig){.kind = entry.kind == SC_REC_QUEUE ? "queue" : "application",
                            .name = name,
                            .location = sc_file_line_text(arena, record->file, record->line),
                            .name_truncated = record->name_truncated,
                            .exclusive = SC_MAYBE};
        g_hash_table_insert(by_name, (char *)name, sources);
        sc_list_add(arena, all, sources);
    }
    if (!sc_entry_redefines(&entry, sc_list_last(sources->list), sources->config->kind, name))
        sc_list_add(arena, &sources->list, record);
}

static ScList build_kind(ScBuilder *builder, ScRecordKind kind)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    ScList all = {0};
    ScList configs = {0};
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list)
        add_record((ScEntry){builder, kind, record, NULL}, by_name, &all);
    SC_EACH (Sources, sources, all) {
        for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++) {
            if (keywords[i].kinds & SC_KIND(kind))
                read_keyword(builder, kind, sources, &keywords[i]);
        }
        sc_list_add(builder->arena, &configs, sources->config);
    }
    return configs;
}

void sc_build_queues(ScBuilder *builder)
{
    builder->state->queues = build_kind(builder, SC_REC_QUEUE);
    builder->state->queues_by_name = sc_text_table(builder->arena);
    SC_EACH (ScQueueConfig, queue, builder->state->queues)
        g_hash_table_insert(builder->state->queues_by_name, (char *)queue->name, queue);
    builder->state->applications = build_kind(builder, SC_REC_APPLICATION);
}
