/* The values that select sees on a host: at any time, so that load never rules a host out. */
#include "eval/hosts/hardware.h"

#include "eval/settings.h"
#include "resreq/names.h"

#include <math.h>
#include <string.h>

typedef struct {
    ScEvaluation *eval;
    const ScHostSpec *spec;
    const char *name;
} Host;

static ScValue counted(double count)
{
    return count > 0 && count < (double)SC_OPEN ? sc_value_between(count, count)
                                                : sc_value_between(0, INFINITY);
}

static ScValue static_value(ScEvaluation *eval, const ScHostSpec *spec, const char *name)
{
    if (strcmp(name, "ncpus") == 0) {
        gint64 mxj = sc_host_mxj(eval, spec);
        gboolean derived = !spec->ncpus && spec->mxj == SC_MXJ_CPUS;
        return counted((double)(derived || (mxj != spec->ncpus && mxj != SC_OPEN &&
                                            sc_rule_schedules_by_slot(eval))
                                    ? mxj
                                    : spec->ncpus));
    }
    const struct {
        const char *name;
        double value;
    } counts[] = {{"cpuf", spec->cpuf},
                  {"nprocs", (double)spec->sockets},
                  {"ncores", (double)spec->cores},
                  {"nthreads", (double)spec->threads},
                  {"server", 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (strcmp(counts[i].name, name) == 0)
            return counted(counts[i].value);
    }
    return sc_value_unknown();
}

static ScValue builtin_value(const Host *host, const ScBuiltin *builtin)
{
    const ScHostSpec *spec = host->spec;
    const char *name = builtin->name;
    if (builtin->measure != SC_MEASURE_PLAIN) {
        gboolean is_total = builtin->kind == SC_BUILTIN_STATIC;
        char letter = name[is_total ? strlen("max") : 0];
        ScInterval total = letter == 'm'   ? spec->maxmem
                           : letter == 's' ? spec->maxswp
                                           : spec->maxtmp;
        return sc_value_between(is_total ? total.min : 0, total.max);
    }
    switch (builtin->kind) {
    case SC_BUILTIN_STRING:
        return sc_value_text(*name == 'h'   ? host->name
                             : *name == 't' ? spec->type
                             : *name == 'm' ? spec->model
                                            : NULL);
    case SC_BUILTIN_STATIC:
        return static_value(host->eval, spec, name);
    case SC_BUILTIN_SLOTS: {
        ScValue slots = counted((double)sc_host_mxj(host->eval, spec));
        return sc_value_between(*name == 'm' ? slots.number.min : 0, slots.number.max);
    }
    case SC_BUILTIN_LOAD:
        return sc_value_between(0, INFINITY);
    default:
        return sc_value_unknown();
    }
}

static ScValue site_value(const Host *host, const ScResource *resource)
{
    ScHostResource own = sc_host_spec_resource(host->spec, resource->name);
    double number = 0;
    if (resource->type == SC_RESOURCE_STRING)
        return (ScValue){{-INFINITY, INFINITY},
                         TRUE,
                         own.value && resource->on_hosts
                             ? sc_strndup(host->eval->arena, own.value, own.value_length)
                             : NULL,
                         own.present ? SC_YES : SC_MAYBE};
    if (resource->type == SC_RESOURCE_NUMERIC) {
        /* Reservations may have used some of it up. */
        if (own.value && resource->on_hosts && sc_number_scan(&own.value, &number))
            return sc_value_between(0, number);
        return (ScValue){.number = {-INFINITY, resource->most}, .defined = SC_MAYBE};
    }
    ScTruth has = !resource->on_hosts || !host->spec->resources ? SC_MAYBE
                  : own.present                                 ? SC_YES
                                                                : SC_NO;
    return (ScValue){.number = {has == SC_YES, has != SC_NO}, .defined = has};
}

static ScValue value_of(void *data, const ScExpr *name)
{
    const Host *host = data;
    if (name->builtin)
        return builtin_value(host, name->builtin);
    const ScResource *resource = g_hash_table_lookup(host->eval->state->resources, name->text);
    return resource ? site_value(host, resource) : sc_value_unknown();
}

ScValue sc_host_value(ScEvaluation *eval, const ScHostSpec *spec, const char *name,
                      const char *resource)
{
    return value_of(&(Host){eval, spec, name},
                    &(ScExpr){.text = resource, .builtin = sc_builtin_find(resource)});
}

ScTruth sc_host_meets(ScEvaluation *eval, const ScHostSpec *spec, const char *name,
                      const ScExpr *select)
{
    Host host = {eval, spec, name};
    return sc_select_holds(select, &(ScHostView){value_of, &host, sc_rule_scale(eval)});
}
