/* Adds what bhosts -s, lshosts -s and lsload -s show to the resources of the configuration: their
 * instances, whether their amounts are totals, and how much of them is free. */
#include "cluster/build/newest.h"
#include "cluster/build/resource_map.h"
#include "cluster/build/steps.h"
#include "resreq/names.h"

#include <math.h>

enum { MOST_TEXT_INSTANCES = 500 };

/* The rows that describe one resource. Each list has ScRecord, all from the same output. */
typedef struct {
    const char *name;
    ScList values; /* of lshosts -s or lsload -s */
    ScList uses;   /* of bhosts -s */
} Rows;

static const char *text_of(const ScRecord *row, const char *key)
{
    const ScField *field = row ? sc_record_field(row, key, 0) : NULL;
    return field && sc_field_is_set(field) ? field->value : NULL;
}

/* NAN if the cell is "-" or a text. */
static double number_of(const ScRecord *row, const char *key)
{
    const char *text = text_of(row, key);
    if (!text)
        return NAN;
    gboolean negative = *text == '-';
    double number = NAN;
    text += negative;
    return sc_number_scan(&text, &number) && !*text ? (negative ? -number : number) : NAN;
}

/* VALUE; or else what is free and what is reserved together. */
static double amount_in(const ScRecord *row)
{
    if (sc_record_field(row, "VALUE", 0))
        return number_of(row, "VALUE");
    return number_of(row, "TOTAL") + number_of(row, "RESERVED");
}

static gboolean differ(double a, double b)
{
    const double rounding = 0.11; /* bhosts gives one decimal in each of two columns */
    return isfinite(a) && isfinite(b) && fabs(a - b) > rounding;
}

/* Of two outputs without time stamps, the later one in a file is taken as the newer. */
static void add_row(ScBuilder *builder, ScList *rows, const ScRecord *row, ScRecordKind kind)
{
    const ScRecord *first = sc_list_first(*rows);
    if (first && first->output != row->output) {
        if (first->rank != row->rank ||
            sc_output_replaces(builder->records, first->output, row->output))
            return;
        if (first->file != row->file) {
            if (g_str_equal(text_of(first, "LOCATION"), text_of(row, "LOCATION")) &&
                (differ(amount_in(first), amount_in(row)) ||
                 differ(number_of(first, "RESERVED"), number_of(row, "RESERVED"))))
                sc_entry_error(&(ScEntry){builder, kind, row, NULL}, NULL,
                               "%s has another amount in %s, and no time stamp tells which file "
                               "is newer",
                               text_of(row, "RESOURCENAME"), first->file);
            return;
        }
        *rows = (ScList){0};
    } else if (first && g_str_equal(text_of(first, "LOCATION"), text_of(row, "LOCATION"))) {
        /* The table was pasted again, with no command line between. */
        *rows = (ScList){0};
    }
    sc_list_add(builder->scratch, rows, row);
}

/* Returns a list of Rows. */
static ScList rows_by_resource(ScBuilder *builder)
{
    GHashTable *by_name = sc_text_table(builder->scratch);
    ScList all = {0};
    for (ScRecordKind kind = SC_REC_SHARED_VALUE; kind <= SC_REC_SHARED_USE; kind++) {
        ScList records = sc_builder_records(builder, kind);
        SC_EACH (const ScRecord, row, records) {
            const char *name = text_of(row, "RESOURCENAME");
            if (!name || !text_of(row, "LOCATION") || sc_builtin_find(name))
                continue;
            Rows *rows = g_hash_table_lookup(by_name, name);
            if (!rows) {
                rows = SC_MAKE(builder->scratch, Rows, .name = name);
                g_hash_table_insert(by_name, (char *)name, rows);
                sc_list_add(builder->scratch, &all, rows);
            }
            add_row(builder, kind == SC_REC_SHARED_USE ? &rows->uses : &rows->values, row, kind);
        }
    }
    return all;
}

static ScResourceType type_shown(const Rows *rows)
{
    SC_EACH (const ScRecord, row, rows->values) {
        if (text_of(row, "VALUE") && isnan(amount_in(row)))
            return SC_RESOURCE_STRING;
    }
    return SC_RESOURCE_NUMERIC;
}

/* Whether some output lists all static resources. */
static gboolean static_ones_are_listed(const ScBuilder *builder)
{
    SC_EACH (const ScOutput, output, builder->records->outputs) {
        if (g_strcmp0(output->command, "lshosts -s") == 0 && !output->cut && !output->may_be_cut)
            return TRUE;
    }
    return FALSE;
}

/* lshosts -s lists only static resources, and lsload -s only dynamic ones. */
static ScTruth is_static(const ScBuilder *builder, const ScResource *resource, const Rows *rows)
{
    const char *command = text_of(sc_list_first(rows->values), "COMMAND");
    if (resource->dynamic || g_strcmp0(command, "lsload") == 0)
        return SC_NO;
    if (resource->is_static || isfinite(resource->instances ? resource->largest : INFINITY) ||
        g_strcmp0(command, "lshosts") == 0)
        return SC_YES;
    return !rows->values.length && static_ones_are_listed(builder) ? SC_NO : SC_MAYBE;
}

static ScShownInstance instance_of(ScBuilder *builder, const ScResource *resource,
                                   const ScRecord *row)
{
    double amount = amount_in(row);
    ScShownInstance shown = {sc_record_field(row, "LOCATION", 0), text_of(row, "VALUE"),
                             .free = amount};
    if (sc_record_field(row, "TOTAL", 0)) {
        shown.value = isnan(amount) ? NULL : sc_number_text(builder->arena, MAX(amount, 0));
        shown.free = number_of(row, "TOTAL");
        shown.reserved = number_of(row, "RESERVED");
    }
    if (isnan(amount) || resource->type != SC_RESOURCE_NUMERIC)
        return (ScShownInstance){shown.location, shown.value, INFINITY, 0};
    shown.free = MAX(shown.free, 0);
    shown.reserved = MAX(shown.reserved, 0);
    return shown;
}

static gboolean is_on_all_hosts(const ScBuilder *builder, const ScResource *resource)
{
    for (guint host = 0; !resource->rest && host < builder->state->host_count; host++) {
        const ScInstance *instance = NULL;
        if (sc_resource_instance(resource, &builder->specs[host], &instance) != SC_YES)
            return FALSE;
    }
    return resource->rest || builder->state->host_count;
}

/* A copy of `base` with the instances of `rows` (ScRecord) in place of its own; NULL for no rows.
 */
static ScResource *as_shown(ScBuilder *builder, const ScResource *base, ScList rows,
                            ScRecordKind kind)
{
    const ScRecord *first = sc_list_first(rows);
    if (!first)
        return NULL;
    ScResource *shown = SC_COPY(builder->arena, ScResource, base);
    shown->on_hosts = shown->per_host = shown->some_own = shown->names_hosts = FALSE;
    shown->instances = 0;
    shown->rest = NULL;
    shown->location = sc_file_line_text(builder->arena, first->file, first->line);
    shown->output_time = first->output_time;
    ScList instances = {0};
    SC_EACH (const ScRecord, row, rows) {
        ScShownInstance instance = instance_of(builder, base, row);
        sc_list_add(builder->scratch, &instances,
                    SC_COPY(builder->scratch, ScShownInstance, &instance));
    }
    sc_map_shown_resource(&(ScEntry){builder, kind, first, NULL}, instances, shown);
    const ScRecord *last = sc_list_last(rows);
    gboolean ends_file =
        last->output->may_be_cut && last == sc_list_last(builder->records->by_kind[kind]);
    if (!shown->assumed && (text_of(first, "INCOMPLETE") || ends_file) &&
        !is_on_all_hosts(builder, shown))
        shown->assumed = SC_RULE_ALL_INSTANCES;
    return shown;
}

/* Whether some host has another amount in `shown`, or has the resource only there. */
static gboolean disagree(const ScBuilder *builder, const ScResource *known, const ScResource *shown)
{
    for (guint host = 0; host < builder->state->host_count; host++) {
        const ScInstance *ours = NULL;
        const ScInstance *theirs = NULL;
        ScTruth has = sc_resource_instance(known, &builder->specs[host], &ours);
        sc_resource_instance(shown, &builder->specs[host], &theirs);
        if (theirs && (has == SC_NO || (ours && differ(ours->amount, theirs->amount))))
            return TRUE;
        if (ours && theirs && known->type == SC_RESOURCE_STRING && ours->value && theirs->value &&
            !g_str_equal(ours->value, theirs->value))
            return TRUE;
    }
    return known->instances == 1 && shown->instances == 1 && differ(known->largest, shown->largest);
}

/* Chooses between the configuration's instances and those that `row` begins. */
static ScResource *trusted(ScBuilder *builder, ScResource *configured, ScResource *shown,
                           const ScRecord *row)
{
    if (!configured->instances || (configured->dynamic && isfinite(configured->largest)))
        return shown;
    if (!disagree(builder, configured, shown))
        return configured;
    sc_builder_disagree_at(builder, NULL, configured->name,
                           configured->location ? configured->location : "the hosts' lists",
                           shown->location);
    return (row->rank == SC_RANK_LIVE) != builder->trust_saved ? shown : configured;
}

static void add_shown(ScBuilder *builder, const Rows *rows)
{
    ScResource *base = sc_resource_named(builder, rows->name, type_shown(rows));
    if (!base->declared && !base->instances) {
        base->type = type_shown(rows);
        base->consumable = base->type == SC_RESOURCE_NUMERIC;
    }
    /* License Scheduler moves tokens between clusters, and bhosts shows only this one's share. */
    if (base->type == SC_RESOURCE_BOOLEAN || base->origin != SC_RESOURCE_LOCAL)
        return;
    /* A text that differs on every host, such as an id, would make all jobs slower to check. */
    if (base->type == SC_RESOURCE_STRING && rows->values.length > MOST_TEXT_INSTANCES)
        return;
    ScTruth fixed = is_static(builder, base, rows);
    base->dynamic = fixed == SC_NO;
    base->assumed = fixed == SC_MAYBE ? SC_RULE_STATIC_AMOUNT : SC_RULE_NONE;
    ScResource *values = as_shown(builder, base, rows->values, SC_REC_SHARED_VALUE);
    ScResource *uses = as_shown(builder, base, rows->uses, SC_REC_SHARED_USE);
    base->assumed = SC_RULE_NONE;
    if (!values && !uses)
        return;
    ScResource *resource = trusted(builder, base, values ? values : uses,
                                   sc_list_first(values ? rows->values : rows->uses));
    if (sc_resource_runs_out(resource))
        resource->now = uses ? uses : (base->dynamic ? values : NULL);
    if (uses && uses != resource && !base->dynamic)
        uses->sum_is_confirmed = !disagree(builder, resource, uses);
    /* Without a configuration, lshosts -s and bhosts -s may still disagree. */
    if (values && resource == values && uses && !base->dynamic && !uses->sum_is_confirmed) {
        sc_builder_disagree_at(builder, NULL, base->name, values->location, uses->location);
        uses->now = values->now;
        resource = builder->trust_saved ? uses : values;
    }
    g_hash_table_insert(builder->state->resources, (char *)base->name, resource);
}

void sc_build_shown_resources(ScBuilder *builder)
{
    ScList all = rows_by_resource(builder);
    SC_EACH (const Rows, rows, all)
        add_shown(builder, rows);
}
