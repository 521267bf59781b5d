#include "eval/advice/gpu_queues.h"

#include <string.h>

static gboolean is_gpu_resource(const char *name)
{
    return g_str_has_prefix(name, "ngpus") || g_str_has_prefix(name, "gpu_");
}

/* select[ngpus==0] asks for a host without GPUs, and so does "!" before any such name. */
static gboolean selects_gpus(const ScExpr *clause)
{
    ScComparison test;
    if (!sc_expr_comparison(clause, &test))
        return clause->kind == SC_EXPR_NAME && is_gpu_resource(clause->text);
    gboolean is_zero = test.value->kind == SC_EXPR_NUMBER && test.value->amount.value == 0;
    return is_gpu_resource(test.name->text) && test.op != SC_OP_LT && test.op != SC_OP_LE &&
           !(test.op == SC_OP_EQ && is_zero);
}

static gboolean names_gpus(ScArena *arena, const ScResreq *resreq)
{
    ScList simples = resreq ? sc_resreq_simples(arena, resreq) : (ScList){0};
    gboolean found = FALSE;
    SC_EACH (const ScSimple, simple, simples) {
        ScList clauses = {0};
        if (simple->select)
            sc_expr_clauses(arena, simple->select, &clauses);
        SC_EACH (const ScExpr, clause, clauses)
            found |= selects_gpus(clause);
        SC_EACH (const ScChoice, choice, simple->rusage) {
            SC_EACH (const ScUse, use, choice->uses)
                found |= is_gpu_resource(use->name.text);
        }
    }
    return found;
}

gboolean sc_is_gpu_job(const ScEvaluation *eval)
{
    const ScResult *result = eval->result;
    return result->size.gpus.max > 0 || sc_request_find(eval->request, "-gpu") ||
           names_gpus(eval->arena, result->effective ? result->effective : eval->request->resreq);
}

ScList sc_gpus_on(const ScEvaluation *eval, const ScHostSet *hosts)
{
    ScList groups = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScAlikeHosts, alike, eval->state->alike_hosts) {
        const ScHostGpus *gpus = alike->spec->gpus;
        if (gpus && sc_host_set_has(hosts, alike->hosts[0]) && g_hash_table_add(seen, (void *)gpus))
            sc_list_extend(eval->arena, &groups, gpus->groups);
    }
    return groups;
}

static gboolean mentions_gpus(const char *text)
{
    static const char *const denials[] = {"nogpu",  "no_gpu",  "no-gpu",
                                          "nongpu", "non_gpu", "non-gpu"};
    g_autofree char *lower = g_ascii_strdown(text ? text : "", -1);
    for (gsize i = 0; i < G_N_ELEMENTS(denials); i++) {
        if (strstr(lower, denials[i]))
            return FALSE;
    }
    return strstr(lower, "gpu") != NULL;
}

typedef struct {
    guint all, with_gpus, without_gpus;
} HostCounts;

/* Where a host's GPUs are not listed, its name or a resource such as "gpuhost" may show them. */
static HostCounts count_hosts(const ScClusterState *state, const ScHostSet *hosts)
{
    HostCounts counts = {0};
    SC_EACH (const ScAlikeHosts, alike, state->alike_hosts) {
        const ScHostGpus *gpus = alike->spec->gpus;
        if (!sc_host_set_has(hosts, alike->hosts[0]))
            continue;
        counts.all += alike->count;
        if (gpus && gpus->count.max == 0)
            counts.without_gpus += alike->count;
        else if ((gpus && gpus->count.min > 0) || mentions_gpus(alike->spec->resources) ||
                 mentions_gpus(state->hosts[alike->hosts[0]].name))
            counts.with_gpus += alike->count;
    }
    return counts;
}

/* Whether the queue's own settings or its name show that it is for GPUs. */
static gboolean is_marked_for_gpus(ScArena *arena, const ScQueueConfig *queue, HostCounts hosts)
{
    gboolean has_none = hosts.all && hosts.without_gpus == hosts.all;
    return queue->gpus || names_gpus(arena, queue->resreq) ||
           (!has_none && mentions_gpus(queue->name));
}

gboolean sc_queue_is_for_gpus(ScArena *arena, const ScClusterState *state,
                              const ScQueueConfig *queue)
{
    HostCounts hosts = count_hosts(state, queue->hosts);
    if (is_marked_for_gpus(arena, queue, hosts))
        return TRUE;
    if (!hosts.all || hosts.with_gpus < hosts.all)
        return FALSE;
    /* If every host of the cluster has GPUs, they do not set one queue apart. */
    HostCounts everywhere = count_hosts(state, NULL);
    return everywhere.with_gpus < everywhere.all;
}

gboolean sc_queue_suits_gpus(const ScEvaluation *eval, const ScQueueConfig *queue)
{
    if (!sc_is_gpu_job(eval))
        return !sc_queue_is_for_gpus(eval->arena, eval->state, queue);
    HostCounts hosts = count_hosts(eval->state, queue->hosts);
    return is_marked_for_gpus(eval->arena, queue, hosts) || hosts.with_gpus;
}
