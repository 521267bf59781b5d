#include "eval/hosts/select_values.h"

#include "base/text.h"
#include "eval/hosts/hardware.h"
#include "eval/settings.h"

#include <math.h>

typedef struct {
    ScEvaluation *eval;
    const ScHostSpec *spec;
    const char *name;
    gboolean now; /* a dynamic resource has the value that the output shows */
} Host;

/* 0 and SC_OPEN stand for a count that is not known. */
static ScValue counted(double count)
{
    return count > 0 && count < (double)SC_OPEN ? sc_value_between(count, count)
                                                : sc_value_between(0, INFINITY);
}

/* With PARALLEL_SCHED_BY_SLOT, ncpus in select means the host's slots. */
static ScValue ncpus_value(const Host *host)
{
    const ScHostSpec *spec = host->spec;
    gint64 mxj = sc_host_mxj(host->eval, spec);
    gboolean is_mxj = (!spec->ncpus && spec->mxj == SC_MXJ_CPUS) ||
                      (mxj != spec->ncpus && mxj != SC_OPEN && sc_schedules_by_slot(host->eval));
    return counted((double)(is_mxj ? mxj : spec->ncpus));
}

/* The built-in numbers that are simply a field of the host. */
static ScValue field_value(const Host *host, const ScBuiltin *builtin)
{
    const ScHostSpec *spec = host->spec;
    const struct {
        const char *name;
        double count;
    } fields[] = {{"cpuf", spec->cpuf},
                  {"nprocs", (double)spec->sockets},
                  {"ncores", (double)spec->cores},
                  {"nthreads", (double)spec->threads},
                  {"server", 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (sc_text_is(fields[i].name, builtin->name))
            return counted(fields[i].count);
    }
    return sc_value_unknown();
}

/* NULL if it is not known, as the status never is. */
static const char *text_of(const Host *host, const ScBuiltin *builtin)
{
    if (sc_text_is(builtin->name, "type"))
        return host->spec->type;
    if (sc_text_is(builtin->name, "model"))
        return host->spec->model;
    return sc_text_is(builtin->name, "hname") ? host->name : NULL;
}

/* ngpus is the number of GPUs that the host has. ngpus_physical falls as jobs reserve them. */
static ScValue gpus_value(const Host *host, const ScBuiltin *builtin)
{
    const ScHostGpus *gpus = host->spec->gpus;
    if (!gpus)
        return sc_value_unknown();
    host->eval->selects_by_gpus = TRUE;
    return sc_value_between(g_str_equal(builtin->name, SC_GPUS) ? 0 : (double)gpus->count.min,
                            sc_host_room(host->eval, host->spec, SC_GPUS));
}

static ScValue builtin_value(const Host *host, const ScBuiltin *builtin)
{
    if (builtin->kind == SC_BUILTIN_STRING)
        return sc_value_text(text_of(host, builtin));
    const ScCapacity *capacity = sc_capacity_named(builtin->name);
    if (capacity) {
        ScInterval total = host->spec->capacity[capacity->id];
        if (builtin->kind == SC_BUILTIN_STATIC)
            return sc_value_between(total.min, total.max);
        double usable = capacity->id == SC_MEMORY ? 1 - host->eval->input.memory_left_free : 1;
        return sc_value_between(0, total.max * usable);
    }
    if (builtin->kind == SC_BUILTIN_SLOTS) {
        ScInterval all = counted((double)sc_host_mxj(host->eval, host->spec)).number;
        return sc_value_between(g_str_equal(builtin->name, "maxslots") ? all.min : 0, all.max);
    }
    if (builtin->kind == SC_BUILTIN_GPU)
        return gpus_value(host, builtin);
    if (builtin->kind == SC_BUILTIN_LOAD)
        return sc_value_between(0, INFINITY);
    return g_str_equal(builtin->name, "ncpus") ? ncpus_value(host) : field_value(host, builtin);
}

/* A resource that the cluster's administrators have defined. */
static ScValue boolean_value(const ScHostSpec *spec, const ScResource *resource,
                             ScTruth in_instance)
{
    ScTruth has = sc_host_spec_resource(spec, resource->name).present ? SC_YES : SC_NO;
    gboolean list_decides = resource->on_hosts || (in_instance == SC_NO && has == SC_NO);
    if (!list_decides || !spec->resources)
        has = SC_MAYBE;
    return (ScValue){.number = {has == SC_YES, has != SC_NO}, .defined = has};
}

/* A resource that the cluster's administrators have defined. A host that lacks it has 0, or an
 * empty text. */
static ScValue defined_value(const Host *host, const ScResource *resource)
{
    const ScInstance *instance = NULL;
    ScTruth has = sc_resource_instance(resource, host->spec, &instance);
    if (resource->type == SC_RESOURCE_BOOLEAN)
        return boolean_value(host->spec, resource, has);
    ScValue value = {{-INFINITY, INFINITY}, resource->type == SC_RESOURCE_STRING, .defined = has};
    if (resource->origin == SC_RESOURCE_GLOBAL || !sc_amounts_hold(host->eval, resource)) {
        value.defined = SC_MAYBE;
    } else if (value.is_text) {
        value.text = instance ? instance->value : NULL;
        value.text = has == SC_NO ? "" : value.text;
    } else if (has == SC_NO) {
        value.number = (ScInterval){0, 0};
    } else if (instance && isfinite(instance->amount)) {
        value.number = (ScInterval){instance->amount, instance->amount};
        if (resource->consumable && sc_reading(host->eval, SC_RULE_STATIC_VALUE))
            value.number = resource->increasing ? (ScInterval){instance->amount, INFINITY}
                                                : (ScInterval){0, instance->amount};
    } else if (resource->instances && !resource->on_hosts && !resource->increasing) {
        value.number.max = resource->largest;
    }
    return value;
}

static ScValue value_of(void *data, const ScExpr *name)
{
    const Host *host = data;
    sc_work_add(host->eval->work, 1, 80);
    if (name->builtin)
        return builtin_value(host, name->builtin);
    const ScResource *resource = g_hash_table_lookup(host->eval->state->resources, name->text);
    const ScInstance *now = host->now ? sc_resource_now(resource, host->spec) : NULL;
    if (now && resource->dynamic)
        return sc_value_between(now->free, now->free);
    return resource ? defined_value(host, resource) : sc_value_unknown();
}

ScValue sc_host_value(ScEvaluation *eval, const ScHostSpec *spec, const char *name,
                      const char *resource)
{
    return value_of(&(Host){eval, spec, name, FALSE},
                    &(ScExpr){.text = resource, .builtin = sc_builtin_find(resource)});
}

ScTruth sc_host_meets(ScEvaluation *eval, const ScHostSpec *spec, const char *name,
                      const ScExpr *select)
{
    Host host = {eval, spec, name, FALSE};
    return sc_select_holds(select, &(ScHostView){value_of, &host, sc_select_scale(eval)});
}

ScTruth sc_host_meets_now(ScEvaluation *eval, const ScHostSpec *spec, const ScExpr *select)
{
    Host host = {eval, spec, NULL, TRUE};
    return sc_select_holds(select, &(ScHostView){value_of, &host, sc_select_scale(eval)});
}
