/* The values that select sees on a host: at any time, so that load never rules a host out. */
#include "eval/hosts/hardware.h"

#include "eval/settings.h"
#include "resreq/names.h"

#include <math.h>
#include <string.h>

typedef struct {
    ScPass *pass;
    const ScShape *shape;
    const char *name;
} Host;

static ScValue counted(double count)
{
    return count > 0 && count < (double)SC_OPEN ? sc_value_between(count, count)
                                                : sc_value_between(0, INFINITY);
}

static ScValue static_value(ScPass *pass, const ScShape *shape, const char *name)
{
    if (strcmp(name, "ncpus") == 0) {
        gint64 mxj = sc_host_mxj(pass, shape);
        gboolean derived = !shape->ncpus && shape->mxj == SC_MXJ_CPUS;
        return counted((double)(derived || (mxj != shape->ncpus && mxj != SC_OPEN &&
                                            sc_rule_schedules_by_slot(pass))
                                    ? mxj
                                    : shape->ncpus));
    }
    const struct {
        const char *name;
        double value;
    } counts[] = {{"cpuf", shape->cpuf},
                  {"nprocs", (double)shape->sockets},
                  {"ncores", (double)shape->cores},
                  {"nthreads", (double)shape->threads},
                  {"server", 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (strcmp(counts[i].name, name) == 0)
            return counted(counts[i].value);
    }
    return sc_value_unknown();
}

static ScValue builtin_value(const Host *host, const ScBuiltin *builtin)
{
    const ScShape *shape = host->shape;
    const char *name = builtin->name;
    if (builtin->measure != SC_MEASURE_PLAIN) {
        gboolean is_total = builtin->kind == SC_BUILTIN_STATIC;
        char letter = name[is_total ? strlen("max") : 0];
        ScInterval total = letter == 'm'   ? shape->maxmem
                           : letter == 's' ? shape->maxswp
                                           : shape->maxtmp;
        return sc_value_between(is_total ? total.min : 0, total.max);
    }
    switch (builtin->kind) {
    case SC_BUILTIN_STRING:
        return sc_value_text(*name == 'h'   ? host->name
                             : *name == 't' ? shape->type
                             : *name == 'm' ? shape->model
                                            : NULL);
    case SC_BUILTIN_STATIC:
        return static_value(host->pass, shape, name);
    case SC_BUILTIN_SLOTS: {
        ScValue slots = counted((double)sc_host_mxj(host->pass, shape));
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
    ScHostResource own = sc_shape_resource(host->shape, resource->name);
    double number = 0;
    if (resource->type == SC_RESOURCE_STRING)
        return (ScValue){{-INFINITY, INFINITY},
                         TRUE,
                         own.value && resource->on_hosts
                             ? sc_strndup(host->pass->arena, own.value, own.value_length)
                             : NULL,
                         own.present ? SC_YES : SC_MAYBE};
    if (resource->type == SC_RESOURCE_NUMERIC) {
        /* Reservations may have used some of it up. */
        if (own.value && resource->on_hosts && sc_number_scan(&own.value, &number))
            return sc_value_between(0, number);
        return (ScValue){.number = {-INFINITY, resource->most}, .defined = SC_MAYBE};
    }
    ScTruth has = !resource->on_hosts || !host->shape->resources ? SC_MAYBE
                  : own.present                                  ? SC_YES
                                                                 : SC_NO;
    return (ScValue){.number = {has == SC_YES, has != SC_NO}, .defined = has};
}

static ScValue value_of(void *data, const ScExpr *name)
{
    const Host *host = data;
    if (name->builtin)
        return builtin_value(host, name->builtin);
    const ScResource *resource = g_hash_table_lookup(host->pass->site->resources, name->text);
    return resource ? site_value(host, resource) : sc_value_unknown();
}

ScValue sc_host_value(ScPass *pass, const ScShape *shape, const char *name, const char *resource)
{
    return value_of(&(Host){pass, shape, name},
                    &(ScExpr){.text = resource, .builtin = sc_builtin_find(resource)});
}

ScTruth sc_host_meets(ScPass *pass, const ScShape *shape, const char *name, const ScExpr *select)
{
    Host host = {pass, shape, name};
    return sc_select_holds(select, &(ScHostView){value_of, &host, sc_rule_scale(pass)});
}
