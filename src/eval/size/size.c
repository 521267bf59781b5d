#include "eval/size/size.h"

#include "eval/settings.h"
#include "eval/size/gpus.h"
#include "eval/size/memory.h"
#include "solver/layout.h"

/* The slots that one task is charged. */
typedef struct {
    ScRange slots;
    ScStatement open_cause; /* its sentence is set if the most slots depend on the hosts */
} Charge;

gint64 sc_processor_units(const ScAffinity *affinity)
{
    return sc_multiply(affinity->number, affinity->repeat);
}

static Charge affinity_charge(ScEvaluation *eval, const ScAffinity *affinity)
{
    if (affinity->ambiguous)
        return (Charge){{1, SC_OPEN}, {.sentence = sc_say_open_ambiguous}};
    ScLevel slot = sc_slot_level(eval);
    Charge charge = {.slots = sc_exactly(sc_processor_units(affinity))};
    /* A NUMA node may be smaller than a socket as well as larger. */
    if (affinity->unit < slot || (affinity->unit == SC_NUMA && slot == SC_SOCKET))
        charge.slots.min = 1;
    if (affinity->unit < slot && affinity->same && affinity->same <= slot)
        charge.slots.max = affinity->repeat;
    if (affinity->unit > slot)
        charge.open_cause = (ScStatement){affinity->unit == SC_NUMA ? sc_say_open_large_numa
                                                                    : sc_say_open_large_unit,
                                          .kind = sc_level_name(affinity->unit)};
    if (affinity->exclusive > slot && (!affinity->scopes || (affinity->scopes & SC_ALL_JOBS)))
        charge.open_cause =
            (ScStatement){sc_say_open_alljobs, .kind = sc_level_name(affinity->exclusive)};
    return charge;
}

static Charge task_charge(ScEvaluation *eval, const ScSimple *simple)
{
    gboolean whole_compute_units = simple->cu && simple->cu->exclusive;
    Charge charge = {.slots = {1, 1}};
    if (!(simple->affinity || eval->request->exclusive || whole_compute_units) ||
        !sc_charges_allocation(eval))
        return charge;
    if (simple->affinity) {
        sc_uses(eval, SC_RULE_AFFINITY_CHARGE);
        charge = affinity_charge(eval, simple->affinity);
    }
    if (eval->request->exclusive) {
        sc_uses(eval, SC_RULE_EXCLUSIVE_CHARGE);
        charge.open_cause.sentence = sc_say_open_exclusive;
    } else if (whole_compute_units) {
        charge.open_cause.sentence = sc_say_open_exclusive_units;
    }
    if (charge.open_cause.sentence)
        charge.slots.max = SC_OPEN;
    return charge;
}

ScRange sc_task_slots(ScEvaluation *eval, const ScSimple *simple)
{
    return task_charge(eval, simple).slots;
}

/* Gives the term the affinity that the other readings of its rules amount to. */
static void apply_affinity_readings(ScEvaluation *eval, ScTermPlan *term)
{
    const ScAffinity *written = term->simple->affinity;
    if (!written || eval->context->foreign_rules)
        return;
    gboolean once = written->repeat > 1 && sc_reading(eval, SC_RULE_AFFINITY_REPEAT);
    gboolean all_jobs = written->exclusive > written->unit && !(written->scopes & SC_ALL_JOBS) &&
                        sc_charges_allocation(eval) && sc_reading(eval, SC_RULE_OTHER_SCOPES);
    if (!once && !all_jobs)
        return;
    ScSimple *simple = SC_COPY(eval->arena, ScSimple, term->simple);
    simple->affinity = SC_COPY(eval->arena, ScAffinity, written);
    simple->affinity->repeat = once ? 1 : written->repeat;
    simple->affinity->scopes |= all_jobs ? SC_ALL_JOBS : 0;
    term->simple = simple;
}

void sc_size_plan(ScEvaluation *eval, ScPlan *plan)
{
    ScSize *whole = &plan->size;
    *whole = (ScSize){.tasks = whole->tasks};
    SC_EACH (ScTermPlan, term, plan->terms) {
        ScSize *size = &term->size;
        apply_affinity_readings(eval, term);
        Charge charge = task_charge(eval, term->simple);
        if (term->simple->span && term->simple->span->ptile > size->tasks.max)
            sc_uses(eval, SC_RULE_PTILE_ABOVE_TASKS);
        size->slots = sc_range_multiply(size->tasks, charge.slots);
        size->hosts =
            eval->request->hostfile.length
                ? sc_exactly(eval->request->hostfile.length)
                : sc_layout_hosts(sc_layout_of(term->simple->span, size->tasks), size->tasks);
        size->memory = sc_reservation_total(eval, term, "mem");
        sc_count_gpus(eval, term);
        if (!plan->open_cause && charge.open_cause.sentence)
            plan->open_cause = SC_COPY(eval->arena, ScStatement, &charge.open_cause);

        whole->slots = sc_range_add(whole->slots, size->slots);
        whole->gpus = sc_range_add(whole->gpus, size->gpus);
        /* Terms may share hosts, so their least hosts do not add up. */
        whole->hosts.min = MAX(whole->hosts.min, size->hosts.min);
        whole->hosts.max = sc_add(whole->hosts.max, size->hosts.max);
        whole->memory.min += size->memory.min;
        whole->memory.max += size->memory.max;
    }
}

/* Among how many hosts an amount that is reserved once for the job may be divided. */
static gint64 dividing_hosts(ScEvaluation *eval, const ScTermPlan *term, const ScUse *use)
{
    const ScClusterState *state = eval->state;
    const ScResource *own = g_hash_table_lookup(state->resources, use->name.text);
    gboolean stated = use->method == SC_PER_JOB || (own && own->method == SC_PER_JOB);
    gboolean on_hosts = own && own->per_host ? stated : own && own->instances > 1;
    gint64 hosts = term->size.hosts.max;
    if (state->hosts_listed && state->host_count && !state->dynamic_hosts)
        hosts = MIN(hosts, state->host_count);
    return (on_hosts || sc_capacity_named(use->name.text)) && hosts > 1 &&
                   sc_reading(eval, SC_RULE_PER_JOB_ON_ONE_HOST)
               ? hosts
               : 1;
}

ScReservation sc_demand_of(ScEvaluation *eval, const ScTermPlan *term, const ScChoice *choice,
                           const char *resource)
{
    ScReservation demand = sc_reservation_of(eval, choice, resource);
    demand.on_one_host = demand.method == SC_PER_JOB ? demand.amount : 0;
    if (demand.amount <= 0 || eval->context->foreign_rules)
        return demand;
    /* However the amount is divided, one of the job's hosts gets at least an even share. */
    if (demand.method == SC_PER_JOB)
        demand.on_one_host /= (double)dividing_hosts(eval, term, sc_choice_find(choice, resource));
    gint64 slots = demand.method == SC_PER_TASK ? sc_task_slots(eval, term->simple).min : 1;
    if (slots > 1 && sc_reading(eval, SC_RULE_PER_TASK_SLOTS))
        demand.amount *= (double)slots;
    return demand;
}
