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
    if (!strstr(lower, "gpu"))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(denials); i++) {
        if (strstr(lower, denials[i]))
            return FALSE;
    }
    return TRUE;
}

/* Where a host's GPUs are not listed, its name or a resource such as "gpuhost" may show them. */
ScGpuHosts sc_gpu_hosts(ScArena *arena, const ScClusterState *state)
{
    ScGpuHosts hosts = {sc_host_set_new(arena, state->host_count),
                        sc_host_set_new(arena, state->host_count),
                        sc_host_set_new(arena, state->host_count)};
    SC_EACH (const ScAlikeHosts, alike, state->alike_hosts) {
        const ScHostGpus *gpus = alike->spec->gpus;
        ScHostSet *set = hosts.unknown;
        if (gpus && gpus->count.max == 0)
            set = hosts.without;
        else if ((gpus && gpus->count.min > 0) || mentions_gpus(alike->spec->resources) ||
                 mentions_gpus(state->hosts[alike->hosts[0]].name))
            set = hosts.with;
        sc_host_set_add(set, alike->hosts[0], SC_YES);
    }
    return hosts;
}

/* Whether `among` may have one of `hosts`. It is NULL for the whole cluster. */
static gboolean has_any(const ScHostSet *among, const ScHostSet *hosts)
{
    for (guint word = 0; word < hosts->words; word++) {
        if (sc_host_set_bits(hosts, word).sure &
            (among ? sc_host_set_bits(among, word).maybe : G_MAXUINT64))
            return TRUE;
    }
    return FALSE;
}

static gboolean all_have_gpus(const ScHostSet *among, const ScGpuHosts *hosts)
{
    return has_any(among, hosts->with) && !has_any(among, hosts->without) &&
           !has_any(among, hosts->unknown);
}

/* Whether the queue's own settings or its name show that it is for GPUs. */
static gboolean is_marked_for_gpus(ScArena *arena, const ScGpuHosts *hosts,
                                   const ScQueueConfig *queue)
{
    gboolean has_none = has_any(queue->hosts, hosts->without) &&
                        !has_any(queue->hosts, hosts->with) &&
                        !has_any(queue->hosts, hosts->unknown);
    return queue->gpus || names_gpus(arena, queue->resreq) ||
           (!has_none && mentions_gpus(queue->name));
}

/* If every host of the cluster has GPUs, they do not set one queue apart. */
static gboolean is_for_gpus(ScArena *arena, const ScGpuHosts *hosts, const ScQueueConfig *queue)
{
    return is_marked_for_gpus(arena, hosts, queue) ||
           (all_have_gpus(queue->hosts, hosts) && !all_have_gpus(NULL, hosts));
}

gboolean sc_queue_is_for_gpus(ScArena *arena, const ScClusterState *state,
                              const ScQueueConfig *queue)
{
    ScGpuHosts hosts = sc_gpu_hosts(arena, state);
    return is_for_gpus(arena, &hosts, queue);
}

gboolean sc_queue_suits_gpus(const ScEvaluation *eval, const ScGpuHosts *hosts,
                             const ScQueueConfig *queue)
{
    if (!sc_is_gpu_job(eval))
        return !is_for_gpus(eval->arena, hosts, queue);
    return is_marked_for_gpus(eval->arena, hosts, queue) || has_any(queue->hosts, hosts->with);
}
