#include "eval/hosts/affinity.h"

#include "eval/hosts/hardware.h"
#include "eval/settings.h"
#include "eval/size/size.h"

/* The sizes that an affinity section names, as threads of one host. In core(2)*3 a task makes
 * three requests of two cores each. */
typedef struct {
    const ScAffinity *affinity;
    gint64 region;          /* that all tasks on the host must lie in */
    gint64 request;         /* one request */
    gint64 same, exclusive; /* 0 when absent, or when the size of that level is unknown */
} Sizes;

/* How many requests fit into `threads`. */
static gint64 requests_in(const Sizes *sizes, gint64 threads)
{
    if (!sizes->same || sizes->same >= threads)
        return threads / sizes->request;
    return threads / sizes->same * (sizes->same / sizes->request);
}

/* Whether same= keeps each request within one unit of the exclusive level. */
static gboolean stays_in_one_unit(const Sizes *sizes)
{
    return sizes->same && sizes->same <= sizes->exclusive && requests_in(sizes, sizes->exclusive);
}

/* The fewest units of the exclusive level that one task has to use. */
static gint64 exclusive_units(const Sizes *sizes)
{
    gint64 repeat = sizes->affinity->repeat;
    if (sizes->affinity->scopes & SC_IN_TASK)
        return sc_multiply(repeat, sc_divide_up(sizes->request, sizes->exclusive));
    if (stays_in_one_unit(sizes))
        return sc_divide_up(repeat, requests_in(sizes, sizes->exclusive));
    return sc_divide_up(sc_multiply(repeat, sizes->request), sizes->exclusive);
}

static gint64 most_tasks(const Sizes *sizes)
{
    const ScAffinity *affinity = sizes->affinity;
    if (sizes->same && sizes->same < sizes->request)
        return 0;
    gint64 tasks = requests_in(sizes, sizes->region) / affinity->repeat;
    if (!tasks || sizes->exclusive < 1 || !(affinity->scopes & (SC_IN_TASK | SC_IN_JOB)))
        return tasks;
    gint64 available = sc_divide_up(sizes->region, sizes->exclusive);
    gint64 least = exclusive_units(sizes);
    gint64 own = MAX(least, 1);
    if (!(affinity->scopes & SC_IN_JOB))
        return own <= available ? tasks : 0;
    if (affinity->repeat == 1 && sizes->same > sizes->exclusive && sizes->same < sizes->region)
        return MIN(tasks, sizes->region / sizes->same * (sizes->same / sizes->exclusive / own));
    return MIN(tasks, available / own);
}

/* exclusive=(level,alljobs) is charged all slots of each such unit that the job uses. */
static void charge_exclusive_units(ScEvaluation *eval, const Sizes *sizes, gint64 slot,
                                   ScCharge *charge)
{
    guint scopes = sizes->affinity->scopes;
    gint64 unit_slots = sizes->exclusive / slot;
    if (!unit_slots || sizes->exclusive == slot || (scopes && !(scopes & SC_ALL_JOBS)))
        return;
    gint64 own = exclusive_units(sizes);
    charge->most_per_task = MAX(charge->most_per_task, sc_multiply(unit_slots, own));
    if (charge->most != SC_OPEN && charge->most >= unit_slots)
        charge->most -= charge->most % unit_slots;
    if (!scopes || sc_reading(eval, SC_RULE_ALL_JOBS))
        return;
    charge->unit_slots = unit_slots;
    if (scopes & SC_IN_JOB) {
        charge->units = own;
        charge->tasks = 1;
    } else if (stays_in_one_unit(sizes)) {
        charge->units = sizes->affinity->repeat;
        charge->tasks = requests_in(sizes, sizes->exclusive);
    } else {
        charge->units = sc_multiply(sizes->affinity->repeat, sizes->request);
        charge->tasks = sizes->exclusive;
    }
}

static void charge_affinity(ScEvaluation *eval, const ScHostSpec *spec, const Sizes *sizes,
                            ScTermFit *fit)
{
    const ScAffinity *affinity = sizes->affinity;
    ScCharge *charge = &fit->charge;
    gint64 slot = sc_slot_threads(eval, spec);
    charge->most_per_task = charge->per_task = sc_divide_up(fit->threads, slot);
    if (fit->threads > slot && fit->threads % slot && sc_reading(eval, SC_RULE_ROUNDING))
        charge->per_task--;
    gint64 cpus = sc_host_cpus(eval, spec);
    if (spec->mxj > 0 && spec->mxj < cpus && charge->per_task > 1 &&
        sc_reading(eval, SC_RULE_AFFINITY_MXJ))
        charge->per_task = MAX(charge->per_task * spec->mxj / cpus, 1);
    /* Processor units that are smaller than a slot may each lie in a different slot. */
    if (sc_level_threads(eval, spec, affinity->unit) < slot &&
        !(sizes->same && sizes->same <= slot))
        charge->most_per_task = sc_processor_units(affinity);
    charge_exclusive_units(eval, sizes, slot, charge);
    /* If the size of the exclusive level is unknown, only the host's slots bound the charge. */
    if (affinity->exclusive && !sizes->exclusive &&
        (!affinity->scopes || (affinity->scopes & SC_ALL_JOBS)))
        charge->most_per_task = SC_OPEN;
}

static void fit_affinity(ScEvaluation *eval, const ScHostSpec *spec, const ScAffinity *affinity,
                         ScTermFit *fit)
{
    Sizes sizes = {affinity, sc_host_threads(spec),
                   sc_multiply(sc_level_threads(eval, spec, affinity->unit), affinity->number),
                   sc_level_threads(eval, spec, affinity->same),
                   sc_level_threads(eval, spec, affinity->exclusive)};
    gint64 packed =
        sc_multiply(sc_level_threads(eval, spec, affinity->pack_level), affinity->pack_count);
    if (packed)
        sizes.region = MIN(sizes.region, packed);
    fit->threads = sc_multiply(sizes.request, affinity->repeat);
    fit->tasks = most_tasks(&sizes);
    if (sc_charges_allocation(eval))
        charge_affinity(eval, spec, &sizes, fit);
}

ScTermFit sc_host_fit(ScEvaluation *eval, const ScHostSpec *spec, const ScSimple *simple)
{
    const ScAffinity *affinity = simple->affinity;
    gboolean sizes_known =
        affinity && !affinity->ambiguous && sc_level_threads(eval, spec, affinity->unit);
    ScRange plain = sizes_known ? sc_exactly(1) : sc_task_slots(eval, simple);
    ScTermFit fit = {.tasks = SC_OPEN, .same = 1, .can_be_first = TRUE};
    fit.charge = (ScCharge){
        .per_task = plain.min, .most_per_task = plain.max, .most = sc_host_slots(eval, spec)};
    if (sizes_known)
        fit_affinity(eval, spec, affinity, &fit);
    if (!eval->request->exclusive || !sc_charges_allocation(eval))
        return fit;
    /* -x is charged the host's MXJ, or its CPUs if MXJ is unlimited. */
    gint64 cpus = sc_host_cpus(eval, spec);
    gint64 whole = spec->mxj == SC_OPEN && cpus ? cpus : sc_host_mxj(eval, spec);
    fit.charge.whole = whole == SC_OPEN ? 0 : whole;
    if (cpus && spec->mxj > cpus && sc_reading(eval, SC_RULE_EXCLUSIVE_MXJ))
        fit.charge.whole = spec->mxj == SC_OPEN ? 0 : cpus;
    fit.charge.most = fit.charge.most_per_task = whole;
    return fit;
}
