#include "sched/gridengine_cluster/verdict.h"

#include "base/text.h"
#include "cluster/build/build.h"
#include "result/certain.h"
#include "sched/gridengine/readers.h"
#include "sched/gridengine_cluster/refusals.h"

/* What sc_grid_prepare found, for sc_grid_complete. */
typedef struct {
    ScGridAsk ask;
    ScReason *refusal;
    gboolean has_offer;
    ScGridOffer offer;
    const char *pattern; /* the name in -pe as it was written */
} Findings;

gboolean sc_grid_has_queues(const ScGrid *grid, const ScCluster *cluster)
{
    return cluster->other_model == grid && grid->instances.length && !cluster->option_hosts.length;
}

/* Of two environments that fail, the one that came nearer explains more. */
static gboolean is_better(const ScGridOffer *offer, const ScGridOffer *best)
{
    if (offer->obstacle && best->obstacle)
        return offer->most > best->most;
    return offer->slots.max > best->slots.max;
}

ScGridOffer sc_grid_best_offer(ScArena *arena, ScGridAsk *ask, const char *pattern)
{
    ScList names = pattern ? sc_grid_environments(arena, ask->grid, pattern) : (ScList){0};
    ask->environment = names.length ? sc_list_first(names) : pattern;
    ScGridOffer best = sc_grid_offer(arena, ask);
    for (guint i = 1; i < names.length; i++) {
        ScGridAsk other = *ask;
        other.environment = names.items[i];
        ScGridOffer offer = sc_grid_offer(arena, &other);
        if (is_better(&offer, &best)) {
            best = offer;
            *ask = other;
        }
    }
    return best;
}

static void apply_fixed_rule(ScForeignCase *in, ScComponent *component, const ScRecord *environment)
{
    const ScGridRequest *request = in->job->details;
    const ScField *rule = sc_record_field(environment, "allocation_rule", 0);
    component->per_node = sc_grid_fixed_slots(environment);
    ScRange whole =
        sc_range_overlap(sc_grid_counts(request->slots, component->per_node, component->tasks.max),
                         component->tasks);
    component->fills_nodes = !sc_range_is_empty(whole);
    if (component->fills_nodes)
        component->tasks = whole;
    if (!sc_range_is_empty(sc_grid_counts(request->slots, component->per_node, SC_OPEN)))
        return;
    in->obstacle =
        sc_reason_new(in->arena, SC_NEVER, SC_CODE_BLOCK_MISMATCH,
                      SC_SAY(in->arena,
                             "parallel environment {name} puts exactly {count:slot} on each host, "
                             "but this job asks for {text}",
                             .name = in->job->environment, .count = component->per_node,
                             .text = sc_text_after_last(request->environment->value.text, ' ')));
    in->obstacle->limit = "allocation_rule";
    in->obstacle->limit_location = sc_file_line_text(in->arena, rule->file, rule->line);
    sc_reason_uses(in->obstacle, SC_RULE_GRID_PLACEMENT);
}

static void apply_slot_limit(ScForeignCase *in, ScComponent *component, const ScRecord *environment)
{
    const ScField *field = environment ? sc_record_field(environment, "slots", 0) : NULL;
    gint64 slots = 0;
    if (!field || !sc_count_parse(field->value, &slots) || in->cluster->is_lsf)
        return;
    if (component->tasks.max == SC_OPEN || in->job->exclusive)
        component->tasks.max = MAX(MIN(slots, component->tasks.max), component->tasks.min);
    /* The limit counts the slots asked for, not those that an exclusive job keeps from others. */
    if (in->job->exclusive && component->tasks.min <= slots)
        return;
    ScLimit limit = {.name = sc_printf(in->arena, "slots of %s", in->job->environment),
                     .owner = sc_printf(in->arena, "parallel environment %s", in->job->environment),
                     .location = sc_file_line_text(in->arena, field->file, field->line),
                     .amount.value = (double)slots};
    in->context.limits = sc_list_of(in->arena, SC_COPY(in->arena, ScLimit, &limit));
}

/* In Grid Engine the parallel environment, not the request, decides how slots lie on hosts. */
static void apply_environment(ScForeignCase *in, const ScGrid *grid, ScComponent *component)
{
    ScArena *arena = in->arena;
    const char *name = in->job->environment;
    const ScRecord *environment = sc_grid_environment(grid, name);
    const char *rule = sc_grid_text(environment, "allocation_rule");
    apply_slot_limit(in, component, environment);
    if (g_str_equal(rule, "$pe_slots")) {
        component->nodes = sc_exactly(1);
    } else if (sc_grid_fixed_slots(environment)) {
        apply_fixed_rule(in, component, environment);
    } else if (g_str_equal(rule, "$round_robin")) {
        sc_list_add(arena, &in->left_out,
                    "allocation_rule $round_robin (span[stripe] comes near it)");
    } else if (component->tasks.max > 1 && !g_str_equal(rule, "$fill_up")) {
        sc_list_add(arena, &in->assumptions,
                    SC_SAY(arena,
                           "parallel environment {name} may spread its slots over hosts (\"qconf "
                           "-sp {text}\" shows whether it does)",
                           .name = name, .text = sc_text_shell_word(arena, name)));
        sc_list_add(
            arena, &in->left_out,
            sc_printf(arena,
                      "the layout of %s (add -R 'span[hosts=1]' if the program cannot span hosts)",
                      name));
    }
}

/* qconf -sc says which resources are memory that each slot takes, and which take whole hosts. */
static void apply_complexes(ScForeignCase *in, ScForeign *job, const ScGridAsk *ask,
                            ScComponent *component)
{
    const ScGridRequest *request = job->details;
    const ScGridComplex *memory =
        request->memory ? sc_grid_complex(ask->grid, request->memory) : NULL;
    if (memory && memory->record) {
        component->task_mb = memory->use == SC_GRID_PER_SLOT ? component->task_mb : 0;
    } else if (job->memory_assumed) {
        sc_list_add(in->arena, &in->assumptions,
                    SC_SAY(in->arena,
                           "{name} is reserved for each slot (\"qconf -sc\" shows whether it is "
                           "consumable)",
                           .name = request->memory));
    }
    SC_EACH (const ScGridDemand, demand, ask->demands) {
        const ScGridComplex *complex = demand->complex;
        gboolean is_memory = complex->type == SC_GRID_MEMORY &&
                             (strstr(complex->name, "mem") || strstr(complex->name, "_free"));
        if (is_memory && complex->use == SC_GRID_PER_SLOT && component->task_mb == 0) {
            component->task_mb = MAX(demand->amount, 0) / SC_GRID_MB;
            /* A host's consumable may be larger than the memory that qhost shows. */
            job->memory_assumed = TRUE;
        }
        if (!sc_grid_complex_is_exclusive(complex) || demand->amount <= 0)
            continue;
        job->exclusive = TRUE;
        if (!complex->record)
            sc_list_add(
                in->arena, &in->assumptions,
                SC_SAY(in->arena, "\"exclusive\" is this cluster's resource for a whole host"));
    }
}

/* The same cluster without its hosts and queues, to which the core would apply LSF's rules. */
static const ScCluster *only_limits(ScArena *arena, const ScCluster *cluster)
{
    ScCluster *bare = sc_arena_own(arena, sc_cluster_new(), (GDestroyNotify)sc_cluster_free);
    bare->user_limits = cluster->user_limits;
    bare->option_hosts = cluster->option_hosts;
    sc_list_extend(bare->arena, &bare->records.read_errors, cluster->records.read_errors);
    return sc_cluster_finish(bare, NULL) ? bare : cluster;
}

void sc_grid_prepare(ScForeignCase *in)
{
    ScArena *arena = in->arena;
    const ScGrid *grid = sc_grid_of(arena, in->cluster);
    ScForeign *job = SC_COPY(arena, ScForeign, in->job);
    ScComponent *component = SC_COPY(arena, ScComponent, sc_list_first(in->components));
    Findings *found = SC_MAKE(arena, Findings, sc_grid_ask(arena, grid, job->details),
                              .pattern = job->environment);
    in->job = job;
    in->components = sc_list_of(arena, component);
    in->findings = found;
    if (!in->cluster->is_lsf) {
        found->refusal = sc_grid_refusal(arena, grid, job);
        apply_complexes(in, job, &found->ask, component);
    }
    found->has_offer = sc_grid_has_queues(grid, in->cluster) && !job->unsized && !found->refusal;
    if (found->has_offer) {
        found->offer = sc_grid_best_offer(arena, &found->ask, job->environment);
        job->environment = found->ask.environment;
        job->memory_assumed = FALSE;
        component->tasks = found->offer.obstacle ? component->tasks : found->offer.slots;
    } else if (((const ScGridRequest *)job->details)->slots.length > 1) {
        sc_list_add(
            arena, &in->assumptions,
            SC_SAY(arena, "the job also accepts any number of slots between those that -pe lists"));
    }
    if (in->cluster->other_model == grid && (grid->queues.length || grid->instances.length))
        in->cluster = only_limits(arena, in->cluster);
    if (job->environment)
        apply_environment(in, grid, component);
}

static const ScStatement *flaw_of(ScArena *arena, const ScOutput *output, gint64 now)
{
    const gint64 day = (gint64)SC_DAY_MINUTES * 60;
    if (output->cut)
        return SC_SAY(arena, sc_say_assume_nothing_lost, .name = output->file);
    if (sc_time_is_future(output->time, now))
        return SC_SAY(arena, sc_say_assume_future_is_current, .name = output->file);
    if (output->time && now - output->time > day)
        return SC_SAY(arena, sc_say_assume_unchanged, .name = output->file,
                      .count = (now - output->time) / day);
    return NULL;
}

/* Adds a fact for each file from which the cluster was read. */
static void cite_files(const ScForeignCase *in, const ScRecords *records, ScGrounds *grounds)
{
    g_autoptr(GHashTable) facts = g_hash_table_new(g_str_hash, g_str_equal);
    gint64 now = in->context.time;
    for (ScRecordKind kind = SC_REC_GRID_HOST; kind <= SC_REC_GRID_NAMES; kind++) {
        SC_EACH (const ScRecord, record, records->by_kind[kind]) {
            const ScOutput *output = record->output;
            ScFact *fact = g_hash_table_lookup(facts, output->file);
            if (!fact) {
                fact = SC_MAKE(
                    in->arena, ScFact, output->file,
                    SC_SAY(in->arena, "Grid Engine's output in {text}", .text = output->file),
                    .age = output->time ? MAX(now - output->time, 0) : -1);
                g_hash_table_insert(facts, (char *)output->file, fact);
                sc_list_add(in->arena, &grounds->facts, fact);
            }
            fact->flaw = fact->flaw ? fact->flaw : flaw_of(in->arena, output, now);
        }
    }
}

/* Whether -q allows only queues that were read, so that it does not matter what others there are.
 */
static gboolean names_its_queues(const ScGridAsk *ask)
{
    guint known = 0;
    SC_EACH (const char, item, ask->queues) {
        SC_EACH (const ScGridQueue, queue, ask->grid->queues)
            known +=
                strlen(queue->name) == strcspn(item, "@") && g_str_has_prefix(item, queue->name);
    }
    return known && known == ask->queues.length;
}

/* A queue that was not read might run the job. */
static ScReason *allow_for_other_queues(ScArena *arena, const ScGridAsk *ask, ScReason *reason)
{
    ScCoverage coverage = names_its_queues(ask) ? SC_COVERS_ALL : ask->grid->queue_coverage;
    if (coverage == SC_COVERS_SOME || (coverage == SC_COVERS_NONE && ask->grid->has_queue_list))
        return sc_reason_new(
            arena, SC_UNCHECKED, SC_CODE_FACT_MISSING,
            SC_SAY(arena,
                   "only a queue that was not read could run this job (\"qconf -sql\" lists the "
                   "queues, and \"qconf -sq QUEUE\" shows one); among the others, {part}",
                   .part = reason->statement));
    if (coverage == SC_COVERS_PERHAPS_ALL)
        sc_reason_doubt(arena, reason, SC_SAY(arena, sc_grid_say_all_queues));
    if (coverage == SC_COVERS_NONE)
        sc_reason_doubt(arena, reason,
                        SC_SAY(arena, "each host has one slot for each CPU (\"qconf -sq QUEUE\" "
                                      "shows the slots)"));
    return reason;
}

static void lead_with(const ScForeignCase *in, ScResult *result, ScReason *reason)
{
    const Findings *found = in->findings;
    const ScRecords *records = found->ask.grid->records;
    cite_files(in, records, &reason->grounds);
    if (records->read_errors.length)
        sc_reason_doubt(in->arena, reason, SC_SAY(in->arena, sc_say_assume_unread_harmless));
    sc_result_lead_with(result, reason);
    result->grant = -1;
    result->caveats = result->not_checked = result->placement = (ScList){0};
}

static void show_size(const ScForeignCase *in, ScResult *result)
{
    const Findings *found = in->findings;
    const ScGridOffer *offer = &found->offer;
    const ScComponent *component = sc_list_first(in->components);
    result->size.hosts = offer->hosts;
    result->size.slots = in->job->exclusive ? offer->slots_of_hosts : offer->slots;
    if (result->size.slots.max != SC_OPEN)
        result->open_cause = NULL;
    gint64 most = result->grant > 0 && !in->job->exclusive ? result->grant : offer->slots.max;
    most = sc_grid_counts(found->ask.slots, component->fills_nodes ? component->per_node : 1, most)
               .max;
    result->grant = result->verdict == SC_FITS && most != SC_OPEN ? most : -1;
    /* A limit that is far above what the hosts offer says nothing useful. */
    if (result->tightest && !in->cluster->user_limits.length &&
        result->tightest->figures.have > (double)offer->slots.max)
        result->tightest = NULL;
}

/* If the job can start only thanks to something that is not known, the first line says so. */
static void note_unknowns(const ScForeignCase *in, ScResult *result)
{
    const Findings *found = in->findings;
    ScGridAsk sure = found->ask;
    sure.only_sure = TRUE;
    if (!sc_grid_offer(in->arena, &sure).obstacle)
        return;
    SC_EACH (const ScStatement, unknown, found->offer.unknowns)
        sc_result_not_checked(result, unknown);
    if (!found->offer.unknowns.length && !in->assumptions.length)
        sc_result_not_checked(result,
                              SC_SAY(in->arena, "whether the hosts ever have this much free"));
    sc_result_caveat(result,
                     SC_SAY(in->arena,
                            result->not_checked.length == 1
                                ? "{we} could not check {part}"
                                : "that depends on what is listed as not checked or assumed",
                            .part = sc_list_first(result->not_checked)));
}

static void show_fit(const ScForeignCase *in, ScResult *result)
{
    const Findings *found = in->findings;
    static const char *const unchecked_names[] = {"-P", "-ar", "-ckpt", NULL};
    const ScGrid *grid = found->ask.grid;
    result->verdict = sc_reasons_verdict(result->reasons);
    result->caveats = result->not_checked = (ScList){0};
    sc_rules_add(&result->grounds.rules, SC_RULE_GRID_PLACEMENT);
    cite_files(in, grid->records, &result->grounds);
    show_size(in, result);
    note_unknowns(in, result);
    if (!grid->queues.length)
        sc_result_not_checked(result,
                              SC_SAY(in->arena, "the queues (\"qconf -sq QUEUE\" shows one)"));
    for (const char *const *name = unchecked_names; *name; name++) {
        if (sc_peek(in->job, *name))
            sc_result_not_checked(
                result,
                SC_SAY(in->arena, "whether the cluster has what {text} names", .text = *name));
    }
    if (!grid->has_no_quotas)
        sc_result_not_checked(
            result,
            SC_SAY(
                in->arena,
                "resource quotas (\"qconf -srqs\" shows them, but slotcalc does not read them)"));
    if (!in->context.job)
        sc_result_not_checked(result, SC_SAY(in->arena,
                                             "what other jobs use now, queues that are disabled, "
                                             "and the defaults in sge_request files"));
}

static void doubt_exclusive_charge(const ScForeignCase *in, ScResult *result)
{
    SC_EACH (ScReason, reason, result->reasons) {
        if (in->job->exclusive && reason->limit &&
            (double)result->size.tasks.min <= reason->figures.have)
            sc_result_doubt_reason(
                result, reason,
                SC_SAY(
                    result->arena,
                    "the limit counts all slots of an exclusive host, not only those asked for"));
    }
}

void sc_grid_complete(ScForeignCase *in, ScResult *result)
{
    const Findings *found = in->findings;
    ScReason *obstacle = found->offer.obstacle;
    doubt_exclusive_charge(in, result);
    if (found->ask.queues.length > 1)
        result->queue = NULL;
    if (found->refusal) {
        lead_with(in, result, found->refusal);
    } else if (!found->has_offer) {
        return;
    } else if (sc_verdict_blocks(result->verdict)) {
        if (g_strcmp0(found->pattern, in->job->environment) != 0)
            sc_result_doubt_all(
                result, SC_SAY(in->arena,
                               "no other parallel environment that {text} matches can run the job",
                               .text = found->pattern));
    } else if (obstacle) {
        sc_reason_uses(obstacle, SC_RULE_GRID_PLACEMENT);
        lead_with(in, result, allow_for_other_queues(in->arena, &found->ask, obstacle));
    } else {
        show_fit(in, result);
    }
    if (sc_peek(in->job, "-ar") && result->verdict == SC_NEVER)
        sc_result_doubt_all(result,
                            SC_SAY(in->arena, "the advance reservation does not change this"));
    sc_result_list_assumptions(result);
}
