#include "sched/verdict/evaluate.h"

#include "base/text.h"
#include "cluster/host_list.h"
#include "sched/schedulers.h"
#include "sched/slurm/qos.h"
#include "sched/verdict/words.h"

#include <math.h>
#include <string.h>

typedef struct {
    ScArena *arena;
    const ScForeign *job;
    const ScCluster *cluster;
    ScContext context;
    ScList components;
    ScList assumptions, left_out;
    ScReason *obstacle; /* that the parallel environment's rule makes */
    const char *doubt;  /* of memory that may not be consumable */
} Case;

const ScRecord *sc_environment_of(const ScForeign *job, const ScCluster *cluster)
{
    SC_EACH (const ScRecord, record, cluster->records.by_kind[SC_REC_ENVIRONMENT]) {
        if (g_strcmp0(sc_record_field(record, "pe_name", 0)->value, job->environment) == 0)
            return record;
    }
    return NULL;
}

static void apply_fixed_rule(Case *in, ScComponent *component, gint64 per_host, const ScField *rule)
{
    ScRange tasks = component->tasks;
    ScRange whole = {sc_divide_up(tasks.min, per_host) * per_host,
                     tasks.max == SC_OPEN ? SC_OPEN : tasks.max / per_host * per_host};
    component->per_node = per_host;
    component->fills_nodes = !sc_range_is_empty(whole);
    if (component->fills_nodes) {
        component->tasks = whole;
        return;
    }
    in->obstacle = sc_reason_new(
        in->arena, SC_NEVER, SC_CODE_BLOCK_MISMATCH,
        "parallel environment %s puts exactly %s on each host, but this job asks for %s",
        in->job->environment, sc_count_of(in->arena, per_host, "slot"),
        sc_range_text(in->arena, tasks));
    in->obstacle->limit = "allocation_rule";
    in->obstacle->source = sc_file_line_text(in->arena, rule->file, rule->line);
    in->obstacle->certain = FALSE;
    sc_list_add(in->arena, &in->assumptions,
                "the slots must be a multiple of a fixed allocation_rule");
}

static void apply_slot_cap(Case *in, ScComponent *component, const ScField *field)
{
    gint64 slots = 0;
    if (!field || !sc_count_parse(field->value, &slots) || in->cluster->is_lsf)
        return;
    if (component->tasks.max == SC_OPEN || in->job->exclusive)
        component->tasks.max = MAX(MIN(slots, component->tasks.max), component->tasks.min);
    /* It counts the slots asked for, not those that an exclusive job keeps from others. */
    if (in->job->exclusive && component->tasks.min <= slots)
        return;
    ScLimit *limit = SC_NEW(in->arena, ScLimit);
    limit->name = sc_printf(in->arena, "slots of %s", in->job->environment);
    limit->location = sc_file_line_text(in->arena, field->file, field->line);
    limit->amount.value = (double)slots;
    in->context.limits = (ScList){0};
    sc_list_add(in->arena, &in->context.limits, limit);
}

/* Grid Engine's layout is the cluster's to define, not the request's. */
static void apply_environment(Case *in)
{
    ScComponent *component = SC_COPY(in->arena, ScComponent, sc_list_first(in->components));
    const char *name = in->job->environment;
    const ScRecord *record = sc_environment_of(in->job, in->cluster);
    const ScField *rule = record ? sc_record_field(record, "allocation_rule", 0) : NULL;
    gint64 per_host = 0;
    in->components = (ScList){0};
    sc_list_add(in->arena, &in->components, component);
    if (record)
        apply_slot_cap(in, component, sc_record_field(record, "slots", 0));
    if (rule && strcmp(rule->value, "$pe_slots") == 0) {
        component->nodes = sc_exactly(1);
    } else if (rule && sc_count_parse(rule->value, &per_host) && per_host > 0) {
        apply_fixed_rule(in, component, per_host, rule);
    } else if (rule && strcmp(rule->value, "$round_robin") == 0) {
        sc_list_add(in->arena, &in->left_out,
                    "allocation_rule $round_robin (span[stripe] comes near it)");
    } else if (component->tasks.max > 1 && !(rule && strcmp(rule->value, "$fill_up") == 0)) {
        sc_list_add(in->arena, &in->assumptions,
                    sc_printf(in->arena,
                              "parallel environment %s may spread its slots over hosts (\"qconf "
                              "-sp %s\" shows whether)",
                              name, sc_text_shell_word(in->arena, name)));
        sc_list_add(
            in->arena, &in->left_out,
            sc_printf(in->arena,
                      "the layout of %s (add -R 'span[hosts=1]' if the program cannot span hosts)",
                      name));
    }
}

static gboolean may_have(const void *data, const char *option, const char *name)
{
    const ScClusterState *state = data;
    if (option[1] == 'q')
        return !state->queues.length || sc_queue_config_find(state->queues, name);
    if (option[1] == 'R')
        return !g_hash_table_size(state->resources) ||
               g_hash_table_contains(state->resources, name);
    g_autoptr(ScArena) scratch = sc_arena_new();
    gboolean known = TRUE;
    sc_host_list_add(state, sc_host_set_new(scratch, state->host_count), name, &known);
    return known || !state->host_count;
}

static void put_diags_first(ScResult *result, const ScRequest *request)
{
    ScList own = result->diags.list;
    result->diags.list = (ScList){0};
    result->diags.errors = 0;
    SC_EACH (const ScDiag, diag, request->diags.list) {
        sc_diag_adopt(&result->diags, diag);
        if (diag->reading)
            sc_list_add_once(result->arena, &result->assumptions, diag->reading);
        SC_EACH (ScReason, reason, result->reasons)
            reason->certain &= !diag->reading;
    }
    /* Advice on bsub's options is beside the point where they are not what will be submitted. */
    SC_EACH (const ScDiag, diag, own) {
        if (!result->translation->nouns || diag->code == SC_CODE_UNREAD_LINE) {
            sc_list_add(result->arena, &result->diags.list, diag);
            result->diags.errors += diag->severity == SC_ERROR;
        }
    }
}

static ScResult *refusal(const ScRequest *request, ScTranslation *translation)
{
    ScResult *result = sc_result_new(request);
    result->translation = translation;
    put_diags_first(result, request);
    sc_result_add_errors(result);
    result->verdict = SC_REJECTED;
    SC_EACH (ScReason, reason, result->reasons) {
        reason->certain &= !result->assumptions.length;
        result->certain |= reason->certain;
    }
    return result;
}

/* Takes back the number that stood in for an open maximum, unless the hosts have replaced it. */
static void reopen(ScSize *size, gboolean placed)
{
    size->tasks.max = SC_OPEN;
    if (placed)
        return;
    size->slots.max = SC_OPEN;
    size->hosts.max = size->hosts.max > 1 ? SC_OPEN : 1;
    size->memory.max = size->memory.max > 0 ? INFINITY : 0;
}

static void reopen_maximum(ScResult *result, const char *cause)
{
    ScPlan *plan = sc_list_first(result->plans);
    if (!plan || result->size.tasks.max < SC_ENDLESS_TASKS - result->size.tasks.min)
        return;
    reopen(&result->size, plan->placed);
    reopen(&plan->size, plan->placed);
    reopen(&((ScTermPlan *)sc_list_first(plan->terms))->size, plan->placed);
    result->open_cause = plan->placed ? NULL : cause;
    if (!plan->placed && result->size.hosts.max == 1)
        result->memory.host.max = result->size.memory.max;
}

/* Slurm may round up to whole cores. */
static void assume_single_threads(Case *in, const ScResult *result)
{
    const ScClusterState *state = sc_cluster_state_at(in->cluster, 0);
    gint64 threads = state->host_count ? 1 : 2;
    SC_EACH (const ScAlikeHosts, class, state->alike_hosts)
        threads = MAX(threads, class->spec->threads);
    gint64 cpus = result->size.slots.min;
    if (in->job->scheduler == &sc_slurm && !in->job->exclusive && !in->job->counts_cores &&
        result->sized && cpus % threads)
        sc_list_add(in->arena, &in->assumptions,
                    sc_printf(in->arena,
                              "CPUs are given out singly; in whole cores of " SC_COUNT
                              " threads, the " SC_COUNT
                              " requested would be allocated as " SC_COUNT,
                              threads, cpus, sc_divide_up(cpus, threads) * threads));
}

static void weigh_assumptions(Case *in, ScResult *result)
{
    const ScTranslation *translation = result->translation;
    if (translation->lost_queue && result->queue)
        sc_list_add(in->arena, &in->assumptions,
                    sc_printf(in->arena, "the job goes to the default queue, %s", result->queue));
    if (translation->nouns) {
        sc_list_extend(in->arena, &in->assumptions, in->job->assumptions);
        assume_single_threads(in, result);
    }
    sc_list_extend(result->arena, &result->assumptions, in->assumptions);
    gboolean any_certain = FALSE;
    SC_EACH (ScReason, reason, result->reasons) {
        gboolean on_idle_slots = translation->nouns && in->job->exclusive &&
                                 in->job->scheduler == &sc_grid_engine && reason->limit &&
                                 (double)result->size.tasks.min <= reason->have;
        if (on_idle_slots)
            sc_list_add_once(
                result->arena, &result->assumptions,
                "the limit counts all slots of an exclusive host, not only those asked for");
        reason->certain &= !on_idle_slots && !translation->lost_queue;
        any_certain |= reason->certain && reason->effect == result->verdict;
    }
    result->certain &= result->reasons.length ? any_certain : !result->assumptions.length;
}

static void warn_of_bsub(ScResult *result, const ScForeign *job)
{
    if (job->directive.source)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_FOREIGN_REQUEST, job->directive,
                "this is an LSF cluster, and bsub ignores every %s line, so the script as it is "
                "would get the queue's defaults",
                job->scheduler->prefix)
            ->hint = "the verdict is on the bsub options above";
    else
        sc_diag(&result->diags, SC_WARNING, SC_CODE_FOREIGN_REQUEST, SC_NOWHERE,
                "this is an LSF cluster, and bsub ignores or misreads what is written for %s; the "
                "verdict is on the bsub options above",
                job->scheduler->name);
}

static void complete(Case *in, ScResult *result)
{
    if (in->job->open_cause)
        reopen_maximum(result, in->job->open_cause);
    if (result->translation->nouns)
        sc_reword_result(result, in->cluster);
    if (in->obstacle && result->translation->nouns) {
        gboolean was_certain = sc_verdict_blocks(result->verdict) && result->certain;
        sc_result_lead_with(result, in->obstacle);
        result->certain = was_certain;
    }
    if (result->translation->nouns && sc_qos_judge(result, in->cluster, in->job->qos) &&
        result->verdict == SC_UNCHECKED)
        result->verdict = SC_FITS;
    if (result->verdict == SC_NEVER) {
        result->placement = result->not_checked = (ScList){0};
        result->grant = -1;
    }
    if (in->job->sharing_tasks && result->translation->nouns)
        result->size.tasks = sc_exactly(in->job->sharing_tasks);
    put_diags_first(result, in->job->request);
    if (in->doubt)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_HOST_RESOURCE, SC_NOWHERE, "%s", in->doubt);
    weigh_assumptions(in, result);
    if (in->cluster->is_lsf)
        warn_of_bsub(result, in->job);
}

/* Memory that may not be consumable is no ground for "never". Takes over `strict`. */
static ScResult *spare_memory(Case *in, ScResult *strict, ScTarget target)
{
    ScComponent *component = SC_COPY(in->arena, ScComponent, sc_list_first(in->components));
    ScList components = {0};
    component->task_mb = 0;
    sc_list_add(in->arena, &components, component);
    const ScTranslation *lenient = sc_translate(in->arena, in->job, components, target, NULL);
    ScResult *result =
        lenient ? sc_evaluate(lenient->request, in->cluster, &in->context, NULL) : NULL;
    if (!result)
        return strict;
    result->size.memory = strict->size.memory;
    result->memory = strict->memory;
    if (!sc_verdict_blocks(result->verdict))
        in->doubt = sc_printf(
            in->arena, "if this memory is reserved for each slot, the job never starts: %s",
            sc_nouns_apply(in->arena, &in->job->nouns,
                           ((const ScReason *)sc_list_first(strict->reasons))->message));
    sc_result_free(strict);
    return result;
}

ScResult *sc_judge_foreign(const ScRequest *request, const ScCluster *cluster,
                           const ScContext *context, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScForeign *job = request->foreign;
    Case in = {.arena = arena,
               .job = job,
               .cluster = cluster,
               .context = *context,
               .components = job->components};
    ScResult *result = NULL;
    if (request->diags.errors) {
        result =
            refusal(request, SC_COPY(arena, ScTranslation, &((ScTranslation){.original = job})));
        sc_arena_own(result->arena, g_steal_pointer(&arena), (GDestroyNotify)sc_arena_free);
        return result;
    }
    if (job->environment)
        apply_environment(&in);
    ScTarget target = {cluster->is_lsf ? may_have : NULL, sc_cluster_state_at(cluster, 0),
                       !cluster->is_lsf};
    ScTranslation *translation = sc_translate(arena, job, in.components, target, error);
    if (!translation)
        return NULL;
    sc_list_extend(arena, &translation->left_out, in.left_out);
    in.context.own_rules = target.own_rules;
    in.context.counts_threads =
        target.own_rules && job->scheduler->counts_threads && !job->counts_cores;
    result = job->unsized ? sc_result_new(translation->request)
                          : sc_evaluate(translation->request, cluster, &in.context, error);
    if (!result)
        return NULL;
    if (target.own_rules && job->memory_assumed && result->verdict == SC_NEVER)
        result = spare_memory(&in, result, target);
    if (job->unsized)
        result->verdict = SC_UNCHECKED;
    result->translation = translation;
    complete(&in, result);
    sc_arena_own(result->arena, g_steal_pointer(&arena), (GDestroyNotify)sc_arena_free);
    return result;
}
