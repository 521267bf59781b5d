#include "eval/size/size.h"

#include "eval/settings.h"
#include "eval/size/memory.h"
#include "solver/layout.h"

/* What one task is charged, and why the hosts decide its maximum, if they do. */
typedef struct {
    ScRange slots;
    const char *open_cause;
} Charge;

gint64 sc_affinity_units(const ScAffinity *affinity)
{
    return sc_multiply(affinity->number, affinity->repeat);
}

static Charge affinity_charge(ScEvaluation *eval, const ScAffinity *affinity)
{
    if (affinity->ambiguous)
        return (Charge){{1, SC_OPEN}, "the affinity items disagree"};
    ScLevel slot = sc_rule_slot_level(eval);
    gint64 units = sc_affinity_units(affinity);
    Charge charge = {sc_exactly(units), NULL};
    /* A NUMA node may be smaller than a socket as well as larger. */
    if (affinity->unit < slot || (affinity->unit == SC_NUMA && slot == SC_SOCKET))
        charge.slots.min = 1;
    if (affinity->unit < slot && affinity->same && affinity->same <= slot)
        charge.slots.max = affinity->repeat;
    if (affinity->unit > slot)
        charge.open_cause =
            sc_printf(eval->arena, "the slots in a %s depend on the host",
                      affinity->unit == SC_NUMA ? "NUMA node" : sc_level_name(affinity->unit));
    if (affinity->exclusive > slot && (!affinity->scopes || (affinity->scopes & SC_ALL_JOBS)))
        charge.open_cause =
            sc_printf(eval->arena, "exclusive=(%s,alljobs) is charged all of each %s it touches",
                      sc_level_name(affinity->exclusive), sc_level_name(affinity->exclusive));
    return charge;
}

static Charge task_charge(ScEvaluation *eval, const ScSimple *simple)
{
    gboolean whole_units = simple->cu && simple->cu->exclusive;
    Charge charge = {{1, 1}, NULL};
    if (!(simple->affinity || eval->request->exclusive || whole_units) ||
        !sc_rule_charges_allocation(eval))
        return charge;
    if (simple->affinity)
        charge = affinity_charge(eval, simple->affinity);
    if (eval->request->exclusive)
        charge.open_cause = "-x is charged every slot of each host it gets";
    else if (whole_units)
        charge.open_cause = "cu[excl] may be charged every slot of its compute units";
    if (charge.open_cause)
        charge.slots.max = SC_OPEN;
    return charge;
}

ScRange sc_task_slots(ScEvaluation *eval, const ScSimple *simple)
{
    return task_charge(eval, simple).slots;
}

static ScSize term_size(ScEvaluation *eval, const ScSimple *simple, ScRange tasks)
{
    ScSize size = {.tasks = tasks,
                   .slots = sc_range_multiply(tasks, task_charge(eval, simple).slots)};
    size.hosts = eval->request->hostfile.length
                     ? sc_exactly(eval->request->hostfile.length)
                     : sc_layout_hosts(sc_layout_of(simple->span, tasks), tasks);
    size.memory = sc_reservation_total(eval, simple, "mem", tasks, size.hosts);
    return size;
}

/* Terms may share hosts, so the least hosts do not add up. */
static void add_term(ScSize *whole, ScSize term)
{
    whole->slots = sc_range_add(whole->slots, term.slots);
    whole->hosts =
        (ScRange){MAX(whole->hosts.min, term.hosts.min), sc_add(whole->hosts.max, term.hosts.max)};
    whole->memory.min += term.memory.min;
    whole->memory.max += term.memory.max;
}

void sc_size_plan(ScEvaluation *eval, ScPlan *plan)
{
    plan->size = (ScSize){.tasks = plan->size.tasks};
    SC_EACH (ScTermPlan, term, plan->terms) {
        term->size = term_size(eval, term->simple, term->size.tasks);
        add_term(&plan->size, term->size);
        if (!plan->open_cause && term->size.slots.max == SC_OPEN)
            plan->open_cause = task_charge(eval, term->simple).open_cause;
    }
}
