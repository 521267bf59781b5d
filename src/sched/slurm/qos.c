#include "sched/slurm/qos.h"

#include "base/text.h"
#include "eval/limits/cap.h"
#include "sched/slurm/readers.h"

#include <string.h>

/* What Slurm calls a trackable resource, and what a limit on it is in slotcalc's model. */
typedef struct {
    const char *key, *in_reason;
    ScLimited limited;
    const char *resource;
} Tres;

static const Tres resources[] = {{"cpu=", "Cpu", SC_LIMITS_SLOTS, NULL},
                                 {"node=", "Node", SC_LIMITS_HOSTS, NULL},
                                 {"mem=", "Mem", SC_LIMITS_RESOURCE, "mem"},
                                 {"gres/gpu=", "GRES", SC_LIMITS_RESOURCE, SC_GPUS}};

static const ScRecord *find_qos(const ScCluster *cluster, const char *qos)
{
    SC_EACH (const ScRecord, record, cluster->records.by_kind[SC_REC_QOS]) {
        if (g_strcmp0(sc_record_field(record, "Name", 0)->value, qos) == 0)
            return record;
    }
    return NULL;
}

/* A cell of sacctmgr's table is a list such as "cpu=128,mem=500G". NULL if it has no such limit. */
static ScLimit *read_limit(ScArena *arena, const ScRecord *record, const char *column,
                           const Tres *tres)
{
    const ScField *cell = record ? sc_record_field(record, column, 0) : NULL;
    if (!cell)
        return NULL;
    ScList items = sc_text_split(arena, cell->value, ",");
    SC_EACH (const char, item, items) {
        ScLimit limit = {.name = column, .limited = tres->limited, .resource = tres->resource};
        if (!g_str_has_prefix(item, tres->key) ||
            !sc_amount_parse(item + strlen(tres->key), &limit.amount) ||
            (limit.amount.unit && !tres->resource))
            continue;
        limit.owner = sc_printf(arena, "QOS %s", sc_record_field(record, "Name", 0)->value);
        limit.location = sc_file_line_text(arena, record->file, record->line);
        return SC_COPY(arena, ScLimit, &limit);
    }
    return NULL;
}

static ScReason *compare(ScResult *result, const ScRecord *qos, const char *column,
                         const Tres *tres)
{
    const ScLimit *limit = read_limit(result->arena, qos, column, tres);
    ScReason *reason =
        limit && result->sized ? sc_limit_compare(result->arena, limit, result->size) : NULL;
    if (reason)
        sc_result_doubt_reason(
            result, reason,
            SC_SAY(result->arena,
                   "the partition has no QOS of its own, whose limits would count instead"));
    return reason;
}

ScReason *sc_qos_reason(ScResult *result, const ScCluster *cluster, const char *qos,
                        const char *column, const char *pending_reason)
{
    for (gsize i = 0; i < G_N_ELEMENTS(resources); i++) {
        if (strstr(pending_reason, resources[i].in_reason))
            return compare(result, find_qos(cluster, qos), column, &resources[i]);
    }
    return NULL;
}

void sc_qos_check(ScResult *result, const ScCluster *cluster, const char *qos)
{
    static const char *const columns[] = {"MaxTRES", "MaxTRESPU", "MaxTRESPA", "GrpTRES"};
    const ScRecord *record = find_qos(cluster, qos);
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
        for (gsize j = 0; j < G_N_ELEMENTS(resources) && result->verdict != SC_NEVER; j++) {
            const ScReason *reason = compare(result, record, columns[i], &resources[j]);
            if (reason && reason->effect == SC_NEVER)
                sc_result_lead_with(result, reason);
            else if (reason && result->verdict == SC_UNCHECKED)
                result->verdict = SC_FITS;
        }
    }
}
