#include "sched/slurm/qos.h"

#include "base/text.h"

#include <string.h>

/* A cell is a list such as "cpu=128,mem=500G". */
static gboolean amount_in(ScArena *arena, const ScField *cell, const char *resource, double *amount)
{
    ScList items = sc_text_split(arena, cell ? cell->value : "", ",");
    gsize length = strlen(resource);
    SC_EACH (const char, item, items) {
        ScAmount parsed = {0};
        if (strncmp(item, resource, length) == 0 && item[length] == '=' &&
            sc_amount_parse(item + length + 1, &parsed)) {
            *amount = sc_amount_mb(parsed, SC_MB);
            return !parsed.unit || *resource == 'm';
        }
    }
    return FALSE;
}

static const ScRecord *find_qos(const ScCluster *cluster, const char *qos)
{
    SC_EACH (const ScRecord, record, cluster->records.by_kind[SC_REC_QOS]) {
        if (g_strcmp0(sc_record_field(record, "Name", 0)->value, qos) == 0)
            return record;
    }
    return NULL;
}

ScReason *sc_qos_limit(ScResult *result, const ScCluster *cluster, const char *qos,
                       const char *column, const char *resource)
{
    ScArena *arena = result->arena;
    const ScRecord *record = find_qos(cluster, qos);
    gboolean in_mb = *resource == 'm';
    gboolean on_nodes = *resource == 'n';
    double need = in_mb ? result->size.memory.min
                        : (double)(on_nodes ? result->size.hosts : result->size.slots).min;
    double have = 0;
    if (!record || !result->sized || need <= 0 ||
        !amount_in(arena, sc_record_field(record, column, 0), resource, &have))
        return NULL;
    const char *needed = in_mb ? sc_printf(arena, "%s of memory", sc_memory_text(arena, need))
                               : sc_count_of(arena, (gint64)need, on_nodes ? "node" : "CPU");
    ScReason *reason = sc_reason_new(
        arena, need > have ? SC_NEVER : SC_WAITS,
        in_mb      ? SC_CODE_LIMIT_RESOURCE
        : on_nodes ? SC_CODE_HOST_LIMIT
                   : SC_CODE_LIMIT_SLOTS,
        "this job needs %s, %s QOS %s allows %s%s", needed, need > have ? "but" : "and", qos,
        (in_mb ? sc_memory_text : sc_number_text)(arena, have),
        need > have ? "" : ", so it starts once other jobs have freed enough");
    reason->limit = column;
    reason->source = sc_file_line_text(arena, record->file, record->line);
    reason->need = need;
    reason->have = have;
    reason->in_mb = in_mb;
    reason->certain = FALSE;
    sc_list_add_once(arena, &result->assumptions,
                     "the partition has no QOS of its own, whose limits would count instead");
    return reason;
}

gboolean sc_qos_judge(ScResult *result, const ScCluster *cluster, const char *qos)
{
    static const char *const columns[] = {"MaxTRES", "MaxTRESPU", "MaxTRESPA", "GrpTRES"};
    static const char *const resources[] = {"cpu", "node", "mem"};
    gboolean known = FALSE;
    for (gsize i = 0;
         i < G_N_ELEMENTS(columns) * G_N_ELEMENTS(resources) && result->verdict != SC_NEVER; i++) {
        const ScReason *reason =
            sc_qos_limit(result, cluster, qos, columns[i / G_N_ELEMENTS(resources)],
                         resources[i % G_N_ELEMENTS(resources)]);
        known |= reason != NULL;
        if (reason && reason->effect == SC_NEVER)
            sc_result_lead_with(result, reason);
    }
    return known;
}
