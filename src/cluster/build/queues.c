/* Queues and application profiles, each from all the records that bear its name. */
#include "cluster/build/builder.h"

#include "base/text.h"
#include "resreq/parse.h"

#include <string.h>

/* The records of one profile, the most trusted first, and the one last looked into. */
typedef struct {
    ScQueueConfig *profile;
    ScList list;
    ScEntry entry;
} Sources;

/* Output and files spell equal values differently; a needless difference only costs time. */
static gboolean same_value(const ScField *a, const ScField *b)
{
    const char *texts[] = {sc_field_is_set(a) ? a->value : "all",
                           sc_field_is_set(b) ? b->value : "all"};
    for (;; texts[0]++, texts[1]++) {
        texts[0] += strspn(texts[0], "/\"" SC_BLANKS);
        texts[1] += strspn(texts[1], "/\"" SC_BLANKS);
        if (!*texts[0] || g_ascii_tolower(*texts[0]) != g_ascii_tolower(*texts[1]))
            return *texts[0] == *texts[1];
    }
}

/* NULL if no record tells. A configuration that lacks the key tells that it is unset. */
static const ScField *look_up(Sources *sources, const char *key)
{
    ScBuilder *builder = sources->entry.builder;
    const ScField *found = NULL;
    SC_EACH (const ScRecord, record, sources->list) {
        ScEntry entry = {builder, sources->entry.kind, record, sources->profile->name};
        const ScField *field = sc_entry_field(&entry, key);
        if (!field && strcmp(key, "TASKLIMIT") == 0)
            field = sc_entry_field(&entry, "PROCLIMIT");
        ScField unset = {key, SC_UNSET, record->file, record->line, NULL};
        if (!field && record->rank == SC_RANK_CONFIG)
            field = SC_COPY(builder->arena, ScField, &unset);
        if (field && !found) {
            found = field;
            sources->entry = entry;
        } else if (field && !same_value(found, field)) {
            sc_builder_disagree(builder, entry.kind == SC_REC_QUEUE ? entry.subject : NULL,
                                sc_printf(builder->arena, "%s of %s %s", key,
                                          sources->profile->kind, sources->profile->name),
                                found, field);
        }
    }
    return found;
}

static const ScField *look_up_set(Sources *sources, const char *key)
{
    const ScField *field = look_up(sources, key);
    return sc_field_is_set(field) ? field : NULL;
}

/* For what only output shows. */
static const ScField *look_up_state(const Sources *sources, const char *key)
{
    SC_EACH (const ScRecord, record, sources->list) {
        const ScField *field = sc_record_field(record, key, sources->entry.builder->minute);
        if (field)
            return field;
    }
    return NULL;
}

/* The counts of a field, or none if anything else is in it. */
static ScList counts_of(Sources *sources, const ScField *field)
{
    ScBuilder *builder = sources->entry.builder;
    ScList counts = {0};
    ScList words = sc_field_words(builder, field);
    SC_EACH (const char, word, words) {
        gint64 *count = SC_NEW(builder->arena, gint64);
        if (!sc_count_parse(word, count) || *count == 0)
            return (ScList){0};
        sc_list_add(builder->arena, &counts, count);
    }
    return counts;
}

static void read_sizes(Sources *sources)
{
    ScQueueConfig *profile = sources->profile;
    const ScField *field = look_up_set(sources, "TASKLIMIT");
    ScList counts = counts_of(sources, field);
    if (counts.length && counts.length <= 3) {
        gint64 *const *values = (gint64 **)counts.items;
        profile->tasks = (ScRange){counts.length > 1 ? *values[0] : 1, *values[counts.length - 1]};
        profile->default_tasks = counts.length == 3 ? *values[1] : profile->tasks.min;
        if (profile->tasks.min <= profile->default_tasks &&
            profile->default_tasks <= profile->tasks.max)
            profile->tasks_location = sc_field_location(sources->entry.builder, field);
    }
    if (field && !profile->tasks_location)
        sc_entry_refuse(&sources->entry, field, "[least [default]] most, rising from 1");

    field = look_up_set(sources, "JOB_SIZE_LIST");
    profile->sizes = counts_of(sources, field);
    if (profile->sizes.length)
        profile->sizes_location = sc_field_location(sources->entry.builder, field);
    else if (field)
        sc_entry_refuse(&sources->entry, field, "whole numbers above 0");
}

static void read_resreq(Sources *sources)
{
    ScBuilder *builder = sources->entry.builder;
    const ScField *field = look_up_set(sources, "RES_REQ");
    if (!field)
        return;
    ScSource source = {
        .text = field->value, .option = "RES_REQ", .file = field->file, .line = field->line};
    ScDiags diags = {.arena = builder->arena};
    g_autoptr(GError) error = NULL;
    sources->profile->resreq =
        sc_resreq_parse(SC_COPY(builder->arena, ScSource, &source), &diags, &error);
    const ScDiag *fault = sc_list_first(diags.list);
    if (sources->profile->resreq)
        sources->profile->resreq_location = sc_field_location(builder, field);
    else
        sc_entry_error(&sources->entry, field, "RES_REQ: %s",
                       error ? error->message : fault->message);
}

/* Of "[default] maximum", only the maximum can refuse a job. */
static void read_maxima(Sources *sources)
{
    ScBuilder *builder = sources->entry.builder;
    ScQueueConfig *profile = sources->profile;
    const ScField *field = look_up_set(sources, "MEMLIMIT");
    char *most = sc_list_last(sc_field_words(builder, field));
    if (most &&
        (sc_amount_parse(g_strchomp(g_strdelimit(most, "!", ' ')), &profile->memory_limit) ||
         sc_entry_refuse(&sources->entry, field, "[default] maximum, as amounts of memory")))
        profile->memory_location = sc_field_location(builder, field);

    field = look_up_set(sources, "RUNLIMIT");
    most = sc_list_last(sc_field_words(builder, field));
    if (!most)
        return;
    profile->run_scaled = strchr(most, '/') != NULL;
    most[strcspn(most, "/")] = '\0';
    if (sc_minutes_parse(most, &profile->run_minutes) ||
        sc_entry_refuse(&sources->entry, field, "[default] maximum, as [hours:]minutes"))
        profile->run_location = sc_field_location(builder, field);
}

static void read_reservation_ranges(Sources *sources)
{
    ScBuilder *builder = sources->entry.builder;
    const ScField *field = look_up_set(sources, "RESRSV_LIMIT");
    ScList items = field ? sc_text_split(builder->arena, field->value, "[]\"") : (ScList){0};
    SC_EACH (const char, item, items) {
        ScList words = sc_text_split(builder->arena, item, "=," SC_BLANKS);
        ScReservationRange range = {.resource = sc_list_first(words)};
        if (!words.length)
            continue;
        if (words.length < 2 || words.length > 3 ||
            !sc_amount_parse(sc_list_last(words), &range.max) ||
            (words.length == 3 && !sc_amount_parse(words.items[1], &range.min))) {
            sc_entry_refuse(&sources->entry, field, "items such as [mem=least,most]");
            continue;
        }
        sc_list_add(builder->arena, &sources->profile->reservation_ranges,
                    SC_COPY(builder->arena, ScReservationRange, &range));
        sources->profile->reservation_location = sc_field_location(builder, field);
    }
}

/* The names in USER_SHARES[[name, shares] ...]; none if everyone has a share. */
static ScList shareholders_of(ScBuilder *builder, const ScField *field)
{
    ScList names = {0};
    for (const char *at = field ? strchr(field->value, '[') : NULL; at; at = strchr(at + 1, '[')) {
        const char *name = at + 1 + strspn(at + 1, SC_BLANKS);
        gsize length = strcspn(name, ",[]" SC_BLANKS);
        if (length)
            sc_list_add(builder->arena, &names, sc_strndup(builder->arena, name, length));
    }
    return sc_list_has_string(names, "default") || sc_list_has_string(names, "others") ? (ScList){0}
                                                                                       : names;
}

static void read_access(Sources *sources)
{
    ScBuilder *builder = sources->entry.builder;
    ScQueueConfig *queue = sources->profile;
    const ScField *field = look_up_set(sources, "USERS");
    queue->users = sc_field_words(builder, field);
    queue->users_location = field ? sc_field_location(builder, field) : NULL;
    queue->administrators = sc_field_words(builder, look_up_state(sources, "ADMINISTRATORS"));
    field = look_up_state(sources, "FAIRSHARE");
    queue->shareholders = shareholders_of(builder, field);
    queue->shares_location = field ? sc_field_location(builder, field) : NULL;

    field = look_up_set(sources, "HOSTS");
    queue->hosts = sc_entry_hosts(&sources->entry, field);
    queue->hosts_location = field ? sc_field_location(builder, field) : NULL;
    queue->forwards = sc_field_is_set(look_up_state(sources, "SNDJOBS_TO"));
    queue->borrows = sc_field_is_set(look_up_state(sources, "RC_HOSTS")) ||
                     (field && (strchr(field->value, '@') || strstr(field->value, "allremote")));

    field = look_up(sources, "EXCLUSIVE");
    int letter = sc_field_is_set(field) ? g_ascii_toupper(*field->value) : 'N';
    queue->exclusive = !field ? SC_MAYBE : letter == 'Y' || letter == 'C' ? SC_YES : SC_NO;
    if (field && letter == 'C') {
        ScList words = sc_text_split(builder->arena, field->value, "[]" SC_BLANKS);
        queue->exclusive_compute_units = words.length > 1 ? words.items[1] : "";
    }
}

static void read_times(Sources *sources)
{
    ScBuilder *builder = sources->entry.builder;
    ScQueueConfig *queue = sources->profile;
    const ScField *field = look_up_set(sources, "DISPATCH_WINDOW");
    queue->dispatch_window = sc_entry_windows(&sources->entry, field);
    queue->dispatch_location = field ? sc_field_location(builder, field) : NULL;
    field = look_up_set(sources, "RUN_WINDOW");
    queue->run_window = sc_entry_windows(&sources->entry, field);
    queue->run_window_location = field ? sc_field_location(builder, field) : NULL;
    queue->is_default = sc_field_is_set(look_up_state(sources, "IS_DEFAULT"));
    field = look_up_state(sources, "STATUS");
    if (!field)
        return;
    g_autofree char *status = g_ascii_strdown(field->value, -1);
    queue->closed = g_str_has_prefix(status, "closed");
    /* A queue that its windows have shut is judged by those, where they are known. */
    queue->inactive = strstr(status, "inact") &&
                      (strstr(status, "inact_a") || !(queue->dispatch_window || queue->run_window));
    queue->status_location = sc_field_location(builder, field);
}

static void read_slot_limits(Sources *sources)
{
    static const struct {
        const char *key;
        ScLimitStyle style;
    } keys[] = {{"QJOB_LIMIT", SC_STYLE_QJOB},
                {"UJOB_LIMIT", SC_STYLE_UJOB},
                {"HJOB_LIMIT", SC_STYLE_HJOB},
                {"PJOB_LIMIT", SC_STYLE_PJOB}};
    ScBuilder *builder = sources->entry.builder;
    ScQueueConfig *queue = sources->profile;
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const ScField *field = look_up_set(sources, keys[i].key);
        double amount = 0;
        if (sc_entry_number(&sources->entry, field, &amount))
            sc_list_add(
                builder->arena,
                &sc_add_old_limit(builder, keys[i].style, amount, sc_field_location(builder, field))
                     ->consumers[SC_BY_QUEUE]
                     .names,
                queue->name);
    }
    const ScField *field = look_up_set(sources, "HOSTLIMIT_PER_JOB");
    if (sc_entry_count(&sources->entry, field, &queue->host_limit) && queue->host_limit > 0)
        queue->host_limit_location = sc_field_location(builder, field);
}

static void read_profile(Sources *sources)
{
    sources->profile->detailed = look_up(sources, "TASKLIMIT") != NULL;
    read_sizes(sources);
    read_resreq(sources);
    read_maxima(sources);
    if (sources->entry.kind != SC_REC_QUEUE)
        return;
    read_reservation_ranges(sources);
    read_access(sources);
    read_times(sources);
    read_slot_limits(sources);
    static const char *const not_evaluated[] = {"INTERACTIVE", "CPULIMIT", "SWAPLIMIT"};
    for (gsize i = 0; i < G_N_ELEMENTS(not_evaluated); i++) {
        const ScField *field = look_up_state(sources, not_evaluated[i]);
        if (sc_field_is_set(field))
            sc_list_add(sources->entry.builder->arena, &sources->profile->not_evaluated, field);
    }
}

/* A cut name belongs to the one whole name that it begins, if there is just one. */
static Sources *sources_of_cut_name(ScList all, const char *name)
{
    Sources *found = NULL;
    SC_EACH (Sources, sources, all) {
        if (!g_str_has_prefix(sources->profile->name, name))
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
        sc_entry_name(&entry, entry.kind == SC_REC_QUEUE ? "QUEUE_NAME" : "NAME");
    if (!name)
        return;
    Sources *sources = g_hash_table_lookup(by_name, name);
    if (!sources && record->name_cut)
        sources = sources_of_cut_name(*all, name);
    if (!sources) {
        sources = SC_NEW(arena, Sources);
        *sources = (Sources){.profile = SC_NEW(arena, ScQueueConfig), .entry = entry};
        *sources->profile =
            (ScQueueConfig){.kind = entry.kind == SC_REC_QUEUE ? "queue" : "application",
                            .name = name,
                            .location = sc_file_line_text(arena, record->file, record->line),
                            .name_cut = record->name_cut};
        g_hash_table_insert(by_name, (char *)name, sources);
        sc_list_add(arena, all, sources);
    }
    const ScRecord *last = sc_list_last(sources->list);
    if (last && last->rank == SC_RANK_CONFIG && record->rank == SC_RANK_CONFIG)
        sc_entry_error(&entry, NULL, "%s %s is defined twice; the first is taken",
                       sources->profile->kind, name);
    else
        sc_list_add(arena, &sources->list, record);
}

static ScList build_kind(ScBuilder *builder, ScRecordKind kind)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    ScList all = {0};
    ScList profiles = {0};
    ScList list = sc_builder_records(builder, kind);
    SC_EACH (const ScRecord, record, list)
        add_record((ScEntry){builder, kind, record, NULL}, by_name, &all);
    SC_EACH (Sources, sources, all) {
        read_profile(sources);
        sc_list_add(builder->arena, &profiles, sources->profile);
    }
    return profiles;
}

void sc_build_queues(ScBuilder *builder)
{
    builder->state->queues = build_kind(builder, SC_REC_QUEUE);
    builder->state->applications = build_kind(builder, SC_REC_APPLICATION);
}
