#include "sched/verdict/translated.h"

#include "cluster/host_list.h"
#include "eval/evaluate.h"
#include "result/certain.h"
#include "sched/translate.h"
#include "sched/verdict/gpu_total.h"

#include <math.h>

static void add_replacement(ScArena *arena, ScList *list, const char *lsf, const char *own)
{
    SC_ADD(arena, list, ScReplacement, lsf, own);
}

static const ScVocabulary *vocabulary_of(ScArena *arena, const ScForeign *job)
{
    const char *host_sizes = sc_foreign_rules(job->scheduler)->host_sizes;
    const ScReplacement sentences[] = {
        {sc_say_held, "the job is held until it is released"},
        {sc_say_open_exclusive, "the job gets every <slot> of each of its <host>s"},
        {sc_say_span_needs_hosts, "this job needs {need:full}, but only {have} can be used"},
        {sc_say_skip_gpus, "the GPUs of the <host>s (gpus= in --hosts gives them)"},
        {sc_say_skip_host_sizes, host_sizes ? host_sizes : "<host> sizes (--hosts gives them)"},
    };
    ScVocabulary vocabulary = {.nouns = job->nouns};
    for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++)
        add_replacement(arena, &vocabulary.sentences, sentences[i].lsf, sentences[i].own);
    SC_EACH (const ScComponent, component, job->components) {
        SC_EACH (const ScEquivalent, condition, component->conditions)
            add_replacement(arena, &vocabulary.clauses, condition->value, condition->original);
    }
    return SC_COPY(arena, ScVocabulary, &vocabulary);
}

static gboolean may_have(const void *data, const char *option, const char *name)
{
    const ScClusterState *state = data;
    if (g_str_equal(option, "-q"))
        return !state->queues.length || sc_queue_config_find(state->queues, name);
    if (g_str_equal(option, "-R"))
        return !g_hash_table_size(state->resources) ||
               g_hash_table_contains(state->resources, name);
    g_autoptr(ScArena) scratch = sc_arena_new();
    gboolean known = TRUE;
    sc_host_list_add(state, sc_host_set_new(scratch, state->host_count), name, &known);
    return known || !state->host_count;
}

/* The diagnostics of the request as written come first. Those of the bsub options follow only if
 * these are what the user will submit. */
static void merge_diags(ScResult *result, const ScForeignCase *in)
{
    ScList of_bsub = result->diags.list;
    result->diags.list = (ScList){0};
    result->diags.errors = 0;
    SC_EACH (const ScDiag, diag, in->job->request->diags.list)
        sc_diag_adopt(&result->diags, diag);
    if (result->diags.errors)
        sc_result_add_errors(result);
    SC_EACH (const ScDiag, diag, in->job->request->diags.list) {
        if (diag->reading)
            sc_result_doubt_all(result, SC_SAY(result->arena, sc_say_text, .text = diag->reading));
    }
    SC_EACH (const ScDiag, diag, of_bsub) {
        if (in->cluster->is_lsf || diag->code == SC_CODE_UNREAD_LINE) {
            sc_list_add(result->arena, &result->diags.list, diag);
            result->diags.errors += diag->severity == SC_ERROR;
        }
    }
}

static void reopen(ScSize *size, gboolean placed)
{
    size->tasks.max = SC_OPEN;
    if (placed)
        return;
    size->slots.max = SC_OPEN;
    size->hosts.max = size->hosts.max > 1 ? SC_OPEN : 1;
    size->memory.max = size->memory.max > 0 ? INFINITY : 0;
}

/* -n cannot say "no maximum", so a huge number stood in for it. This removes that number from the
 * result, except where the size of the hosts has replaced it. */
static void reopen_maximum(ScResult *result, const char *cause)
{
    ScPlan *plan = sc_list_first(result->plans);
    if (!plan || result->size.tasks.max < SC_ENDLESS_TASKS - result->size.tasks.min)
        return;
    reopen(&result->size, plan->placed);
    reopen(&plan->size, plan->placed);
    reopen(&((ScTermPlan *)sc_list_first(plan->terms))->size, plan->placed);
    result->open_cause = plan->placed ? NULL : SC_SAY(result->arena, sc_say_text, .text = cause);
    if (!plan->placed && result->size.hosts.max == 1)
        result->memory.host.max = result->size.memory.max;
}

/* The hosts of --hosts have neither names nor features. */
static void note_host_choices(ScResult *result, ScList equivalents)
{
    SC_EACH (const ScEquivalent, equivalent, equivalents) {
        if (sc_chooses_hosts(equivalent))
            sc_result_not_checked(result, SC_SAY(result->arena, "which <host>s {text} allows",
                                                 .text = equivalent->original));
    }
}

static void note_not_checked(const ScForeignCase *in, ScResult *result)
{
    if (!result->sized || sc_verdict_blocks(result->verdict)) {
        result->not_checked = (ScList){0};
        return;
    }
    sc_result_not_checked(result, SC_SAY(result->arena,
                                         in->cluster->user_limits.length
                                             ? sc_say_text
                                             : "{text}{report: (--limit N gives one)}",
                                         .text = in->job->scheduler->unknown_rules));
    if (in->cluster->option_hosts.length) {
        note_host_choices(result, in->job->equivalents);
        SC_EACH (const ScComponent, component, in->job->components)
            note_host_choices(result, component->conditions);
    }
    if (result->request->gpus && result->verdict == SC_UNCHECKED)
        sc_result_not_checked(result, SC_SAY(result->arena, sc_say_skip_gpus, .name = SC_GPUS));
}

/* IBM's manuals are no evidence of what another scheduler does. */
static void cite_own_manuals(ScGrounds *grounds)
{
    ScRuleSet rules = grounds->rules;
    grounds->rules = (ScRuleSet){0};
    SC_EACH_RULE (rule, rules)
        sc_rules_add(&grounds->rules,
                     sc_rules[rule].evidence < SC_OBSERVED ? SC_RULE_OTHER_SCHEDULER : rule);
}

static void apply_own_rules(ScForeignCase *in, ScResult *result)
{
    const ScForeignRules *rules = sc_foreign_rules(in->job->scheduler);
    SC_EACH (ScReason, reason, result->reasons)
        reason->lsf_text = NULL;
    if (result->open_cause && in->job->exclusive)
        result->open_cause = SC_SAY(result->arena, sc_say_open_exclusive);
    note_not_checked(in, result);
    SC_EACH (const char, text, in->job->assumptions)
        sc_list_add(in->arena, &in->assumptions, SC_SAY(in->arena, sc_say_text, .text = text));
    if (in->obstacle)
        sc_result_lead_with(result, in->obstacle);
    if (rules->complete)
        rules->complete(in, result);
    if (in->job->sharing_tasks)
        result->size.tasks = sc_exactly(in->job->sharing_tasks);
}

static void conclude(ScForeignCase *in, ScResult *result)
{
    const ScForeignRules *rules = sc_foreign_rules(in->job->scheduler);
    if (rules->conclude)
        rules->conclude(in, result);
    cite_own_manuals(&result->grounds);
    SC_EACH (ScReason, reason, result->reasons)
        cite_own_manuals(&reason->grounds);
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

/* The job without its memory, for a cluster that may not reserve memory at all. NULL if that fails.
 */
static ScResult *evaluate_without_memory(ScForeignCase *in, ScTarget target)
{
    ScComponent *component = SC_COPY(in->arena, ScComponent, sc_list_first(in->components));
    component->task_mb = 0;
    const ScTranslation *translation =
        sc_translate(in->arena, in->job, sc_list_of(in->arena, component), target, NULL);
    return translation ? sc_evaluate_bsub(translation->request, in->cluster, &in->context, NULL)
                       : NULL;
}

static ScResult *evaluate(ScForeignCase *in, const ScTranslation *translation, ScTarget target,
                          GError **error)
{
    ScResult *result =
        in->job->unsized ? sc_result_new(translation->request)
                         : sc_evaluate_bsub(translation->request, in->cluster, &in->context, error);
    if (!result)
        return NULL;
    result->verdict = in->job->unsized ? SC_UNCHECKED : result->verdict;
    g_autoptr(ScResult) with_memory = NULL;
    ScResult *without = target.own_rules && in->job->memory_assumed && result->verdict == SC_NEVER
                            ? evaluate_without_memory(in, target)
                            : NULL;
    if (without) {
        with_memory = result;
        result = without;
        result->size.memory = with_memory->size.memory;
        result->memory = with_memory->memory;
    }
    if (in->job->open_cause)
        reopen_maximum(result, in->job->open_cause);
    gboolean memory_decides = without && !sc_verdict_blocks(result->verdict);
    if (target.own_rules) {
        result->vocabulary = vocabulary_of(in->arena, in->job);
        apply_own_rules(in, result);
    }
    merge_diags(result, in);
    if (memory_decides)
        sc_result_diagnose(
            result, SC_WARNING, SC_CODE_HOST_RESOURCE, SC_NOWHERE,
            SC_SAY(in->arena,
                   "if this memory is reserved for each <slot>, the job never starts: {part}",
                   .part = ((const ScReason *)sc_list_first(with_memory->reasons))->statement));
    return result;
}

/* Each site chooses its own names for the types, so they cannot be compared with a model. */
static void note_gpu_type(ScResult *result, const ScForeign *job)
{
    if (!job->typed_gpus || sc_verdict_blocks(result->verdict))
        return;
    sc_result_caveat(result, SC_SAY(result->arena, "the type of its GPUs was not checked"));
    sc_result_not_checked(result, SC_SAY(result->arena, "which <host>s have the GPUs of {text}",
                                         .text = job->typed_gpus));
    result->placement = (ScList){0};
}

/* Nothing that slotcalc reads shows what such a cluster has of these. */
static void note_other_resources(ScResult *result, const ScForeign *job)
{
    if (!job->other_resources.length || sc_verdict_blocks(result->verdict))
        return;
    const char *names = sc_list_join(result->arena, job->other_resources, ",");
    sc_result_caveat(
        result, SC_SAY(result->arena, "its request for {text} was not checked", .text = names));
    sc_result_not_checked(result,
                          SC_SAY(result->arena, "whether the cluster has {text}", .text = names));
    result->placement = (ScList){0};
}

static ScResult *translate_and_evaluate(ScForeignCase *in, ScAsBsub *as_bsub, GError **error)
{
    const ScForeignRules *rules = sc_foreign_rules(in->job->scheduler);
    gboolean on_lsf = in->cluster->is_lsf;
    if (rules->prepare)
        rules->prepare(in);
    const ScForeign *job = in->job;
    ScTarget target = {on_lsf ? may_have : NULL, sc_cluster_state_at(in->cluster, 0), !on_lsf,
                       .omits_host_choices = in->context.allowed_hosts != NULL};
    in->context.foreign_rules = !on_lsf;
    in->context.counts_threads = !on_lsf && job->scheduler->counts_threads && !job->counts_cores;
    ScGpuTotal gpu_total = sc_divide_gpus(in, target);
    ScTranslation *translation = sc_translate(in->arena, job, in->components, target, error);
    ScResult *result = translation ? evaluate(in, translation, target, error) : NULL;
    if (!result)
        return NULL;
    sc_restore_gpu_total(in, gpu_total, result);
    note_gpu_type(result, job);
    note_other_resources(result, job);
    if (!on_lsf)
        conclude(in, result);
    if (gpu_total.for_bsub)
        in->for_bsub = sc_list_of(in->arena, gpu_total.for_bsub);
    if (in->for_bsub.length || target.omits_host_choices) {
        target.omits_host_choices = FALSE;
        translation = sc_translate(
            in->arena, job, in->for_bsub.length ? in->for_bsub : in->components, target, error);
    }
    if (!translation) {
        sc_result_free(result);
        return NULL;
    }
    as_bsub->words = translation->words;
    as_bsub->left_out = translation->left_out;
    as_bsub->lost_layout = translation->lost_layout;
    sc_list_extend(in->arena, &as_bsub->left_out, in->left_out);
    if (sc_verdict_blocks(result->verdict)) {
        result->placement = result->not_checked = (ScList){0};
        result->grant = -1;
    }
    sc_list_extend(result->arena, &result->assumptions, in->assumptions);
    if (translation->lost_queue && (result->queue || result->reasons.length))
        sc_result_doubt_all(result,
                            SC_SAY(in->arena,
                                   result->queue ? "the job goes to the default queue, {queue}"
                                                 : "the job goes to the default queue",
                                   .queue = result->queue));
    if (on_lsf)
        warn_of_bsub(result, job);
    return result;
}

/* A copy of the job that names only one queue. */
static const ScForeign *in_one_queue(ScArena *arena, const ScForeign *job, const char *queue)
{
    ScForeign *copy = SC_COPY(arena, ScForeign, job);
    copy->equivalents = (ScList){0};
    SC_EACH (const ScEquivalent, equivalent, job->equivalents) {
        if (g_str_equal(equivalent->option, "-q"))
            SC_ADD(arena, &copy->equivalents, ScEquivalent, "-q", queue, equivalent->original,
                   sc_list_of(arena, queue));
        else
            sc_list_add(arena, &copy->equivalents, equivalent);
    }
    return copy;
}

/* A job is stopped only if every one of its queues stops it. */
static void note_other_queue(ScResult *best, const ScResult *other, const char *queue)
{
    const ScReason *reason = sc_list_first(other->reasons);
    const ScStatement *statement =
        SC_SAY(best->arena, "the job cannot run in <queue> {queue} either", .queue = queue);
    sc_result_diagnose(best, SC_NOTE, SC_CODE_QUEUE_PASSED_OVER, SC_NOWHERE,
                       SC_SAY(best->arena, "{part}: {text}", .part = statement,
                              .text = sc_reason_message(best->arena, other, reason)));
    if (!sc_result_is_certain(other))
        sc_result_doubt(best, statement);
}

static ScResult *evaluate_in_each_queue(const ScForeignCase *start, ScAsBsub *as_bsub,
                                        GError **error)
{
    const ScForeignRules *rules = sc_foreign_rules(start->job->scheduler);
    ScList queues = rules->queues_to_try ? rules->queues_to_try(start) : (ScList){0};
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)sc_result_free);
    guint best = 0;
    for (guint i = 0; i < MAX(queues.length, 1); i++) {
        ScForeignCase in = *start;
        ScAsBsub words = *as_bsub;
        in.queue = queues.length ? queues.items[i] : NULL;
        if (queues.length > 1)
            in.job = in_one_queue(in.arena, in.job, in.queue);
        ScResult *result = translate_and_evaluate(&in, &words, error);
        if (!result || in.stops_in_all_queues) {
            *as_bsub = words;
            return result;
        }
        g_ptr_array_add(results, result);
        if (!i || result->verdict < ((const ScResult *)results->pdata[best])->verdict) {
            best = i;
            *as_bsub = words;
        }
    }
    ScResult *result = g_steal_pointer(&results->pdata[best]);
    for (guint i = 0; i < queues.length && sc_verdict_blocks(result->verdict); i++) {
        if (i != best)
            note_other_queue(result, results->pdata[i], queues.items[i]);
    }
    return result;
}

ScResult *sc_evaluate_translated(const ScRequest *request, const ScCluster *cluster,
                                 const ScContext *context, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScForeign *job = request->foreign;
    ScForeignCase in = {arena, job, cluster, *context, .components = job->components};
    ScAsBsub as_bsub = {.scheduler_id = job->scheduler->id, .scheduler_name = job->scheduler->name};
    ScResult *result = NULL;
    if (request->diags.errors) {
        result = sc_result_new(request);
        result->verdict = SC_REJECTED;
        merge_diags(result, &in);
        SC_EACH (ScReason, reason, result->reasons)
            cite_own_manuals(&reason->grounds);
        sc_result_list_assumptions(result);
    } else {
        result = evaluate_in_each_queue(&in, &as_bsub, error);
    }
    if (!result)
        return NULL;
    result->as_bsub = SC_COPY(arena, ScAsBsub, &as_bsub);
    sc_arena_own(result->arena, g_steal_pointer(&arena), (GDestroyNotify)sc_arena_free);
    return result;
}
