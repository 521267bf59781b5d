#include "eval/hosts/hardware.h"

#include "eval/settings.h"
#include "eval/size/size.h"

#include <math.h>
#include <string.h>

gint64 sc_host_threads(const ScHostSpec *spec)
{
    gint64 threads = spec->sockets * spec->cores * spec->threads;
    return threads ? threads : SC_OPEN;
}

/* In threads; 0 when unknown. */
static gint64 size_of(ScEvaluation *eval, const ScHostSpec *spec, ScLevel level)
{
    gint64 all = sc_host_threads(spec);
    if (all == SC_OPEN)
        return 0;
    if (level == SC_CORE && spec->threads > 1 && eval->context->counts_threads &&
        sc_guess(eval, SC_GUESS_THREADS) == 0)
        return 1;
    if (level == SC_NUMA)
        return spec->numa ? sc_divide_up(all, spec->numa) : 0;
    return level == SC_SOCKET ? all / spec->sockets : level == SC_CORE ? spec->threads : 1;
}

/* The threads in one slot of a host whose layout is known. Its own ncpus shows which unit it counts
 * in. */
static gint64 slot_size(ScEvaluation *eval, const ScHostSpec *spec)
{
    static const char *const overrides[] = {[SC_THREAD] = "define_ncpus_threads",
                                            [SC_CORE] = "define_ncpus_cores",
                                            [SC_SOCKET] = "define_ncpus_procs"};
    gint64 all = sc_host_threads(spec);
    const ScSetting *setting = eval->state->settings.cpu_unit;
    for (ScLevel level = SC_THREAD; level <= SC_SOCKET; level++) {
        gint64 size = size_of(eval, spec, level);
        gboolean shown = spec->ncpus * size == all && !(setting && setting->rank == SC_RANK_OPTION);
        if (shown || sc_host_spec_resource(spec, overrides[level]).present)
            return MAX(size, 1);
    }
    gint64 size = size_of(eval, spec, sc_rule_slot_level(eval));
    return MAX(size, 1);
}

static gint64 cpus_of(ScEvaluation *eval, const ScHostSpec *spec)
{
    const ScSetting *setting = eval->state->settings.cpu_unit;
    if (sc_host_threads(spec) == SC_OPEN ||
        (spec->ncpus && !(setting && setting->rank == SC_RANK_OPTION)))
        return spec->ncpus;
    return sc_host_threads(spec) / slot_size(eval, spec);
}

gint64 sc_host_mxj(ScEvaluation *eval, const ScHostSpec *spec)
{
    if (spec->mxj >= 0)
        return spec->mxj;
    gint64 cpus = cpus_of(eval, spec);
    ScAssumption guess = eval->context->own_rules ? SC_GUESS_HOST_SLOTS : SC_GUESS_MXJ;
    return cpus && (spec->mxj == SC_MXJ_CPUS || sc_guess(eval, guess) == 0) ? cpus : SC_OPEN;
}

gint64 sc_host_slots(ScEvaluation *eval, const ScHostSpec *spec)
{
    gint64 mxj = sc_host_mxj(eval, spec);
    gint64 cpus = cpus_of(eval, spec);
    return cpus && cpus < mxj && !sc_rule_schedules_by_slot(eval) ? cpus : mxj;
}

gint64 sc_host_processors(ScEvaluation *eval, const ScHostSpec *spec)
{
    gint64 cpus = cpus_of(eval, spec);
    gboolean has_mxj = spec->mxj >= 0 && spec->mxj != SC_OPEN;
    return has_mxj && cpus != spec->mxj && (sc_guess(eval, SC_GUESS_PROCESSORS) == (cpus != 0))
               ? spec->mxj
               : cpus;
}

double sc_host_room(const ScEvaluation *eval, const ScHostSpec *spec, const char *resource)
{
    if (strcmp(resource, "mem") == 0 || strcmp(resource, "swp") == 0 ||
        strcmp(resource, "tmp") == 0)
        return (*resource == 'm'   ? spec->maxmem
                : *resource == 's' ? spec->maxswp
                                   : spec->maxtmp)
            .max;
    const ScResource *known = g_hash_table_lookup(eval->state->resources, resource);
    if (!known || !known->per_host)
        return INFINITY;
    ScHostResource own =
        known->on_hosts ? sc_host_spec_resource(spec, resource) : (ScHostResource){0};
    double amount = known->most;
    return own.value && sc_number_scan(&own.value, &amount) ? amount : known->most;
}

/* A task's processor units on one host, all in threads. */
typedef struct {
    const ScAffinity *affinity;
    gint64 region;          /* that all of the host's tasks must lie in */
    gint64 request;         /* one of the task's `repeat` requests */
    gint64 same, exclusive; /* 0 when absent, or when the level's size is unknown */
} Units;

/* The requests that fit into `threads`. */
static gint64 requests_in(const Units *units, gint64 threads)
{
    if (!units->same || units->same >= threads)
        return threads / units->request;
    return threads / units->same * (units->same / units->request);
}

/* The fewest exclusive units that a task has to touch. */
static gint64 units_of_task(const Units *units)
{
    gint64 repeat = units->affinity->repeat;
    gint64 in_one = requests_in(units, units->exclusive);
    if (units->affinity->scopes & SC_IN_TASK)
        return sc_multiply(repeat, sc_divide_up(units->request, units->exclusive));
    if (units->same && units->same <= units->exclusive && in_one)
        return sc_divide_up(repeat, in_one);
    return sc_divide_up(sc_multiply(repeat, units->request), units->exclusive);
}

static gint64 tasks_on_units(const Units *units)
{
    const ScAffinity *affinity = units->affinity;
    gint64 tasks = units->same && units->same < units->request
                       ? 0
                       : requests_in(units, units->region) / affinity->repeat;
    if (!tasks || !units->exclusive || !(affinity->scopes & (SC_IN_TASK | SC_IN_JOB)))
        return tasks;
    gint64 available = sc_divide_up(units->region, units->exclusive);
    gint64 least = units_of_task(units);
    gint64 own = MAX(least, 1);
    if (!(affinity->scopes & SC_IN_JOB))
        return own <= available ? tasks : 0;
    if (affinity->repeat == 1 && units->same && units->same > units->exclusive &&
        units->same < units->region)
        return MIN(tasks, units->region / units->same * (units->same / units->exclusive / own));
    return MIN(tasks, available / own);
}

static void charge_exclusive_units(ScEvaluation *eval, const Units *units, gint64 slot,
                                   ScCharge *charge)
{
    guint scopes = units->affinity->scopes;
    gint64 unit_slots = units->exclusive / slot;
    if (!unit_slots || units->exclusive == slot || (scopes && !(scopes & SC_ALL_JOBS)))
        return;
    gint64 own = units_of_task(units);
    gint64 spread = sc_multiply(unit_slots, own);
    charge->most_per_task = MAX(charge->most_per_task, spread);
    charge->most = charge->most == SC_OPEN || charge->most < unit_slots
                       ? charge->most
                       : charge->most / unit_slots * unit_slots;
    if (!scopes || sc_guess(eval, SC_GUESS_ALL_JOBS))
        return;
    gint64 in_one = requests_in(units, units->exclusive);
    gboolean confined = units->same && units->same <= units->exclusive && in_one;
    charge->unit_slots = unit_slots;
    charge->units = scopes & SC_IN_JOB ? own
                    : confined         ? units->affinity->repeat
                                       : sc_multiply(units->affinity->repeat, units->request);
    charge->tasks = scopes & SC_IN_JOB ? 1 : confined ? in_one : units->exclusive;
}

static void charge_units(ScEvaluation *eval, const ScHostSpec *spec, const Units *units, ScFit *fit)
{
    const ScAffinity *affinity = units->affinity;
    ScCharge *charge = &fit->charge;
    gint64 slot = slot_size(eval, spec);
    charge->per_task = sc_divide_up(fit->threads, slot);
    charge->most_per_task = charge->per_task;
    if (fit->threads > slot && fit->threads % slot && sc_guess(eval, SC_GUESS_ROUNDING))
        charge->per_task--;
    /* Units smaller than a slot may be scattered over as many slots. */
    if (size_of(eval, spec, affinity->unit) < slot && !(units->same && units->same <= slot))
        charge->most_per_task = sc_affinity_units(affinity);
    charge_exclusive_units(eval, units, slot, charge);
    /* With no size to go by, the host's slots are the only bound. */
    if (affinity->exclusive && !units->exclusive &&
        (!affinity->scopes || (affinity->scopes & SC_ALL_JOBS)))
        charge->most_per_task = SC_OPEN;
}

static void fit_units(ScEvaluation *eval, const ScHostSpec *spec, const ScAffinity *affinity,
                      ScFit *fit)
{
    Units units = {affinity, sc_host_threads(spec),
                   sc_multiply(size_of(eval, spec, affinity->unit), affinity->number),
                   affinity->same ? size_of(eval, spec, affinity->same) : 0,
                   affinity->exclusive ? size_of(eval, spec, affinity->exclusive) : 0};
    gint64 packed = affinity->pack_level ? sc_multiply(size_of(eval, spec, affinity->pack_level),
                                                       affinity->pack_count)
                                         : 0;
    units.region = packed ? MIN(units.region, packed) : units.region;
    fit->threads = sc_multiply(units.request, affinity->repeat);
    fit->tasks = tasks_on_units(&units);
    if (sc_rule_charges_allocation(eval))
        charge_units(eval, spec, &units, fit);
}

ScFit sc_host_fit(ScEvaluation *eval, const ScHostSpec *spec, const ScSimple *simple)
{
    const ScAffinity *affinity = simple->affinity;
    gboolean by_units = affinity && !affinity->ambiguous && size_of(eval, spec, affinity->unit);
    ScRange plain = by_units ? sc_exactly(1) : sc_task_slots(eval, simple);
    ScFit fit = {.tasks = SC_OPEN, .same = 1, .anchors = TRUE};
    fit.charge = (ScCharge){
        .per_task = plain.min, .most_per_task = plain.max, .most = sc_host_slots(eval, spec)};
    if (by_units)
        fit_units(eval, spec, affinity, &fit);
    if (!eval->request->exclusive || !sc_rule_charges_allocation(eval))
        return fit;
    gint64 whole =
        spec->mxj == SC_OPEN && cpus_of(eval, spec) ? cpus_of(eval, spec) : sc_host_mxj(eval, spec);
    fit.charge.whole = whole == SC_OPEN ? 0 : whole;
    fit.charge.most = fit.charge.most_per_task = whole;
    return fit;
}
