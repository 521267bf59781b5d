#include "sched/gridengine/rules.h"

#include "base/text.h"
#include "sched/gridengine/gridengine.h"
#include "sched/gridengine/readers.h"

#include <math.h>

/* A field of the parallel environment that the job names, or NULL. */
static const ScField *environment_field(const ScForeign *job, const ScCluster *cluster,
                                        const char *key)
{
    SC_EACH (const ScRecord, record, cluster->records.by_kind[SC_REC_ENVIRONMENT]) {
        if (g_strcmp0(sc_record_field(record, "pe_name", 0)->value, job->environment) == 0)
            return sc_record_field(record, key, 0);
    }
    return NULL;
}

/* The slots on each host, if the environment's allocation_rule is a number; otherwise 0. */
static gint64 fixed_slots(const ScField *rule)
{
    gint64 slots = 0;
    return rule && sc_count_parse(rule->value, &slots) ? slots : 0;
}

static gint64 step(const ScForeign *job, const ScCluster *cluster, const char *option)
{
    gint64 slots = fixed_slots(environment_field(job, cluster, "allocation_rule"));
    return g_str_equal(option, "-pe") && slots ? slots : 1;
}

static void apply_fixed_rule(ScForeignCase *in, ScComponent *component, const ScField *rule,
                             gint64 per_host)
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
    in->obstacle =
        sc_reason_new(in->arena, SC_NEVER, SC_CODE_BLOCK_MISMATCH,
                      SC_SAY(in->arena,
                             "parallel environment {name} puts exactly {count:slot} on each host, "
                             "but this job asks for {range}",
                             .name = in->job->environment, .count = per_host, .range = tasks));
    in->obstacle->limit = "allocation_rule";
    in->obstacle->limit_location = sc_file_line_text(in->arena, rule->file, rule->line);
    const ScStatement *assumption =
        SC_SAY(in->arena, "the slots must be a multiple of a fixed allocation_rule");
    sc_reason_doubt(in->arena, in->obstacle, assumption);
    sc_list_add(in->arena, &in->assumptions, assumption);
}

static void apply_slot_limit(ScForeignCase *in, ScComponent *component, const ScField *field)
{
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
static void apply_environment(ScForeignCase *in)
{
    ScArena *arena = in->arena;
    const char *name = in->job->environment;
    if (!name)
        return;
    ScComponent *component = SC_COPY(arena, ScComponent, sc_list_first(in->components));
    in->components = sc_list_of(arena, component);
    apply_slot_limit(in, component, environment_field(in->job, in->cluster, "slots"));
    const ScField *rule = environment_field(in->job, in->cluster, "allocation_rule");
    const char *value = rule ? rule->value : "";
    gint64 per_host = fixed_slots(rule);
    if (g_str_equal(value, "$pe_slots")) {
        component->nodes = sc_exactly(1);
    } else if (per_host) {
        apply_fixed_rule(in, component, rule, per_host);
    } else if (g_str_equal(value, "$round_robin")) {
        sc_list_add(arena, &in->left_out,
                    "allocation_rule $round_robin (span[stripe] comes near it)");
    } else if (component->tasks.max > 1 && !g_str_equal(value, "$fill_up")) {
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

static void doubt_exclusive_charge(ScForeignCase *in, ScResult *result)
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

/* Measurements are rough, and helper processes add a little. */
static const double overuse = 1.1, underuse = 0.5, shortest_seconds = 10;

static void compare_cores(ScResult *result, const ScForeignFacts *facts)
{
    ScArena *arena = result->arena;
    if (facts->wall_seconds <= 0 || facts->cpu_seconds < 0) {
        sc_result_not_checked(
            result, SC_SAY(arena, "the cores that it used (cpu and ru_wallclock would show them)"));
        return;
    }
    double cores = result->cores_used = facts->cpu_seconds / facts->wall_seconds;
    double slots = (double)facts->slots.min;
    double rounded = round(cores * 10) / 10;
    const char *used =
        sc_printf(arena, "%s core%s", sc_number_text(arena, rounded), rounded == 1 ? "" : "s");
    const char *held = sc_count_of(arena, facts->slots.min, "slot");
    if (!facts->slots.min || facts->wall_seconds < shortest_seconds)
        return;
    if (cores > slots * overuse && !result->job->request->foreign->exclusive)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_OVERUSED_CORES, SC_NOWHERE,
                "this job used %s on %s, which slows the other jobs on its host; ask for %.0f "
                "slots, or have the program start no more threads than $NSLOTS",
                used, held, ceil(cores));
    else if (cores < slots * underuse && slots > 1)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_UNDERUSED_CORES, SC_NOWHERE,
                "this job used %s on %s; with fewer it may start sooner, unless it also ran "
                "on hosts that this record does not cover",
                used, held);
}

static void compare_memory(ScResult *result, const ScForeignFacts *facts)
{
    ScArena *arena = result->arena;
    double asked = result->memory.reserved ? result->size.memory.min : 0;
    gboolean is_virtual = facts->virtual_mb > 0;
    double used = result->memory_used =
        is_virtual ? facts->virtual_mb : MAX(facts->resident_mb, facts->process_mb);
    const char *resident = "";
    if (is_virtual && facts->resident_mb > 0)
        resident = sc_printf(arena, "; %s was resident", sc_memory_text(arena, facts->resident_mb));
    if (asked <= 0 || used <= 0)
        sc_result_not_checked(result,
                              SC_SAY(arena, "its memory against its request (maxvmem, and the "
                                            "category line or the script, would show them)"));
    else if (used > asked)
        sc_diag(&result->diags, SC_WARNING, SC_CODE_OVERUSED_MEMORY, SC_NOWHERE,
                "this job's %smemory reached %s, but it asked for %s in all%s",
                is_virtual ? "virtual " : "", sc_memory_text(arena, used),
                sc_memory_text(arena, asked), resident);
    else if (used < asked * underuse)
        sc_diag(&result->diags, SC_NOTE, SC_CODE_UNDERUSED_MEMORY, SC_NOWHERE,
                "this job used %s of the %s that it asked for; with less it may start sooner",
                sc_memory_text(arena, used), sc_memory_text(arena, asked));
}

/* Compares what qacct shows with what the job asked for. */
static void explain_started(ScResult *result)
{
    const ScForeignFacts *facts = result->job->foreign;
    if (facts->slots.min) {
        /* Memory that is asked for each slot grows with the slots that were granted. */
        if (result->memory.task.max > 0)
            result->size.memory.min = result->size.memory.max =
                result->memory.task.max * (double)facts->slots.min;
        result->size.tasks = result->size.slots;
    }
    compare_cores(result, facts);
    compare_memory(result, facts);
}

static void describe_cluster(ScCluster *cluster)
{
    ScRecords *records = &cluster->records;
    SC_EACH (const ScRecord, host, records->by_kind[SC_REC_GRID_HOST])
        sc_derive_record(records, SC_REC_HOST_SIZE, host)->fields = host->fields;
    sc_derive_coverage(records, SC_REC_HOST_SIZE, SC_REC_GRID_HOST);
}

const ScForeignRules sc_grid_engine_rules = {
    &sc_grid_engine,
    "<host> sizes (\"qhost\" or --hosts gives them)",
    .kinds = SC_GRID_ENGINE_KINDS,
    .describe_cluster = describe_cluster,
    .prepare = apply_environment,
    .complete = doubt_exclusive_charge,
    .step = step,
    .fix_options = {{"-l", "h_rt="}, "-q"},
    .explain_started = explain_started,
};
