#include "cluster/build/newest.h"

#include "base/amount.h"
#include "base/text.h"

#include <math.h>

/* The kinds of record that LSF's commands give. */
static const struct {
    const char *name_key;
    gboolean by_name;      /* a newer record with the same name replaces an older one */
    gboolean fills_gaps;   /* but the older one keeps the fields that the newer one lacks */
    gboolean may_be_none;  /* output that shows none is true, and not a sign of a failure */
    const char *whole_key; /* only a record that leaves no gaps has this keyword */
} kinds[SC_RECORD_KINDS] = {
    [SC_REC_PARAMETERS] = {NULL, TRUE, TRUE, TRUE, NULL},
    [SC_REC_QUEUE] = {"QUEUE_NAME", TRUE, TRUE, FALSE, "RES_REQ"},
    [SC_REC_APPLICATION] = {"NAME", TRUE, TRUE, TRUE, NULL},
    [SC_REC_LIMIT] = {"NAME", TRUE, FALSE, TRUE, NULL},
    [SC_REC_USER_GROUP] = {"GROUP_NAME", TRUE, FALSE, TRUE, NULL},
    [SC_REC_USER] = {"USER_NAME", TRUE, FALSE, FALSE, NULL},
    [SC_REC_HOST_GROUP] = {"GROUP_NAME", TRUE, FALSE, TRUE, NULL},
    [SC_REC_RESOURCE] = {"RESOURCENAME", TRUE, FALSE, FALSE, NULL},
    [SC_REC_HOST_SIZE] = {"HOST_NAME", TRUE, TRUE, FALSE, NULL},
    [SC_REC_HOST_STATE] = {"HOST_NAME", TRUE, TRUE, FALSE, NULL},
    [SC_REC_LIMIT_USE] = {"NAME", FALSE, FALSE, TRUE, NULL},
    [SC_REC_HOST_DOWN] = {"HOST_NAME", TRUE, FALSE, TRUE, NULL},
    [SC_REC_SHARED_VALUE] = {"RESOURCENAME", TRUE, FALSE, TRUE, NULL},
    [SC_REC_SHARED_USE] = {"RESOURCENAME", TRUE, FALSE, TRUE, NULL},
    [SC_REC_HOST_GPU] = {"HOST_NAME", TRUE, TRUE, FALSE, NULL},
};

const char *sc_record_name(const ScRecord *record, ScRecordKind kind)
{
    SC_EACH (const ScField, field, record->fields) {
        if (!kinds[kind].name_key)
            break;
        if (sc_field_has_key(field, kinds[kind].name_key))
            return field->value;
    }
    return "";
}

/* The higher, the more trusted. `output` is NULL for the configuration. */
static gint64 trust_in(const ScRecords *records, const ScOutput *output)
{
    if (!output)
        return 0;
    return sc_time_is_future(output->time, records->now) ? -output->time : output->time;
}

gboolean sc_output_replaces(const ScRecords *records, const ScOutput *output, const ScOutput *other)
{
    return output && other && other->time && trust_in(records, output) > trust_in(records, other);
}

static int newest_first(const void *a, const void *b, void *records)
{
    gint64 first = trust_in(records, (*(const ScRecord *const *)a)->output);
    gint64 second = trust_in(records, (*(const ScRecord *const *)b)->output);
    return (first < second) - (first > second);
}

typedef struct {
    ScRecords *records;
    ScArena *scratch;
    GHashTable *by_command; /* from a command line to its newest whole ScOutput */
    const ScOutput *listings[SC_RECORD_KINDS]; /* the newest whole list of all of a kind */
} Newest;

static void find_newest_outputs(Newest *newest)
{
    const ScRecords *records = newest->records;
    SC_EACH (ScOutput, output, records->outputs) {
        if (output->cut)
            continue;
        const ScOutput *known =
            output->command ? g_hash_table_lookup(newest->by_command, output->command) : NULL;
        if (output->command && (!known || trust_in(records, output) > trust_in(records, known)))
            g_hash_table_insert(newest->by_command, (char *)output->command, output);
        for (ScRecordKind kind = 0; kind < SC_RECORD_KINDS; kind++) {
            known = newest->listings[kind];
            /* A list that may be cut does not prove that the things it lacks are gone. */
            if ((output->listed_kinds & SC_KIND(kind)) && !output->may_be_cut &&
                (!known || trust_in(records, output) > trust_in(records, known)))
                newest->listings[kind] = output;
        }
    }
}

static gboolean was_asked_again(const Newest *newest, const ScOutput *output)
{
    return output->command &&
           sc_output_replaces(newest->records,
                              g_hash_table_lookup(newest->by_command, output->command), output);
}

static gboolean any_has(ScList records, const char *key)
{
    SC_EACH (const ScRecord, record, records) {
        if (sc_record_field(record, key, 0))
            return TRUE;
    }
    return FALSE;
}

/* A copy of `record` with its name and the fields that the `newer` ones lack; NULL if none. */
static const ScRecord *gaps_only(const Newest *newest, const ScRecord *record, ScRecordKind kind,
                                 ScList newer)
{
    ScArena *arena = newest->records->arena;
    ScRecord rest = *record;
    rest.fields = (ScList){0};
    gboolean adds = FALSE;
    SC_EACH (const ScField, field, record->fields) {
        gboolean is_name = g_strcmp0(field->key, kinds[kind].name_key) == 0;
        if (!is_name && any_has(newer, field->key))
            continue;
        sc_list_add(arena, &rest.fields, field);
        adds |= !is_name;
    }
    return adds ? SC_COPY(arena, ScRecord, &rest) : NULL;
}

/* What is left of `record`, or NULL. `namesakes` are the earlier records with the same name. */
static const ScRecord *still_valid(const Newest *newest, const ScRecord *record, ScRecordKind kind,
                                   ScList namesakes)
{
    const ScOutput *output = record->output;
    if (kinds[kind].may_be_none && was_asked_again(newest, output))
        return NULL;
    ScList newer = {0};
    SC_EACH (const ScRecord, other, namesakes) {
        if (!sc_output_replaces(newest->records, other->output, output))
            break;
        sc_list_add(newest->scratch, &newer, other);
    }
    if (!newer.length)
        return sc_output_replaces(newest->records, newest->listings[kind], output) ? NULL : record;
    const char *whole_key = kinds[kind].whole_key;
    if (!kinds[kind].fills_gaps || (whole_key && any_has(newer, whole_key)))
        return NULL;
    return gaps_only(newest, record, kind, newer);
}

static void keep_newest_of(const Newest *newest, ScRecordKind kind)
{
    ScRecords *records = newest->records;
    ScList sorted = {0};
    sc_list_extend(newest->scratch, &sorted, records->by_kind[kind]);
    g_qsort_with_data(sorted.items, (int)sorted.length, sizeof(void *), newest_first, records);
    GHashTable *by_name = sc_text_table(newest->scratch);
    records->by_kind[kind] = (ScList){0};
    SC_EACH (const ScRecord, record, sorted) {
        if (!record->output) {
            sc_list_add(records->arena, &records->by_kind[kind], record);
            continue;
        }
        const char *name = sc_record_name(record, kind);
        ScList *namesakes = g_hash_table_lookup(by_name, name);
        if (!namesakes)
            g_hash_table_insert(by_name, (char *)name, namesakes = SC_NEW(newest->scratch, ScList));
        const ScRecord *valid = still_valid(newest, record, kind, *namesakes);
        if (valid)
            sc_list_add(records->arena, &records->by_kind[kind], valid);
        if (valid && kinds[kind].by_name)
            sc_list_add(newest->scratch, namesakes, valid);
    }
}

static gboolean times_differ(const ScRecords *records)
{
    const ScOutput *first = sc_list_first(records->outputs);
    SC_EACH (const ScOutput, output, records->outputs) {
        if (output->time != first->time)
            return TRUE;
    }
    return FALSE;
}

/* Output rounds an amount of memory in more than one way. */
static gboolean amounts_differ(const ScField *a, const ScField *b)
{
    const double tolerance = 0.02;
    ScAmount first;
    ScAmount second;
    return sc_amount_parse(a->value, &first) && sc_amount_parse(b->value, &second) &&
           fabs(sc_amount_mb(first, SC_MB) - sc_amount_mb(second, SC_MB)) >
               tolerance * sc_amount_mb(first, SC_MB);
}

/* Two files may give a host different sizes without time stamps that tell which is newer. */
static gboolean has_true_time(const ScRecords *records, const ScRecord *record)
{
    return record->output->time && !sc_time_is_future(record->output->time, records->now);
}

static gboolean can_be_ordered(const ScRecords *records, const ScRecord *a, const ScRecord *b)
{
    return has_true_time(records, a) && has_true_time(records, b) &&
           a->output->time != b->output->time;
}

/* Two files may give a host different sizes without time stamps that tell which is newer. */
static void report_conflict(ScRecords *records, ScRecordKind kind, const char *key)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScRecord, record, records->by_kind[kind]) {
        const ScField *field = sc_record_field(record, key, 0);
        if (!field || !record->output || record->rank != SC_RANK_SAVED || record->name_truncated)
            continue;
        const char *name = sc_record_name(record, kind);
        const ScRecord *best = g_hash_table_lookup(by_name, name);
        if (best && strcmp(best->file, record->file) != 0 &&
            !can_be_ordered(records, best, record) &&
            amounts_differ(sc_record_field(best, key, 0), field)) {
            sc_read_error_add(
                records->arena, &records->read_errors,
                (ScReadError){.kinds = SC_KIND(kind), .file = field->file, .line = field->line},
                "%s has another %s in %s, and no time stamp tells which file is newer", name, key,
                best->file);
            return;
        }
        if (!best || trust_in(records, record->output) > trust_in(records, best->output))
            g_hash_table_insert(by_name, (char *)name, (void *)record);
    }
}

static gboolean files_differ(const ScRecords *records)
{
    const ScOutput *first = sc_list_first(records->outputs);
    SC_EACH (const ScOutput, output, records->outputs) {
        if (strcmp(output->file, first->file) != 0)
            return TRUE;
    }
    return FALSE;
}

static void remove_replaced(ScRecords *records)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    Newest newest = {records, scratch, .by_command = sc_text_table(scratch)};
    find_newest_outputs(&newest);
    for (ScRecordKind kind = 0; kind < SC_RECORD_KINDS; kind++) {
        if ((kinds[kind].name_key || kinds[kind].by_name) && records->by_kind[kind].length)
            keep_newest_of(&newest, kind);
    }
}

void sc_keep_newest_records(ScRecords *records)
{
    if (!records->now)
        records->now = g_get_real_time() / G_USEC_PER_SEC;

    if (files_differ(records)) {
        report_conflict(records, SC_REC_HOST_SIZE, "NCPUS");
        report_conflict(records, SC_REC_HOST_SIZE, "MAXMEM");
        report_conflict(records, SC_REC_HOST_STATE, "MAX");
        report_conflict(records, SC_REC_HOST_GPU, "NGPUS");
    }
    if (times_differ(records))
        remove_replaced(records);
}
