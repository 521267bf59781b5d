#include "why/named_resources.h"

#include "resreq/select.h"
#include "why/pending_reasons.h"

#include <string.h>

static gboolean is_gpus(const char *resource)
{
    return g_strcmp0(resource, SC_GPUS) == 0;
}

/* The names of all that the job's rusage reserves. */
static ScList reserved_names(const ScResult *result)
{
    ScList names = {0};
    ScList simples =
        result->effective ? sc_resreq_simples(result->arena, result->effective) : names;
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage) {
            SC_EACH (const ScUse, use, choice->uses)
                sc_list_add(result->arena, &names, use->name.text);
        }
    }
    return names;
}

/* A statement of what was not checked has the name of the resource that it is about. */
static gboolean was_checked(const ScResult *result, const char *resource)
{
    SC_EACH (const ScStatement, skipped, result->not_checked) {
        if (g_strcmp0(skipped->name, resource) == 0 ||
            skipped->sentence == sc_say_skip_many_resources ||
            skipped->sentence == sc_say_skip_many_choices)
            return FALSE;
    }
    /* What a cluster has of a licence may be known although its hosts and limits are not. */
    if (result->verdict == SC_UNCHECKED)
        return result->sized && !is_gpus(resource);
    return result->verdict == SC_FITS || result->verdict == SC_WAITS;
}

static gboolean has_limit_on(ScList limits, const char *resource, const char *reason)
{
    SC_EACH (const ScLimit, limit, limits) {
        if (limit->limited == SC_LIMITS_RESOURCE && g_strcmp0(limit->resource, resource) == 0 &&
            (limit->from_pending_reason ||
             (limit->name && sc_reason_may_name(reason, limit->name))))
            return TRUE;
    }
    return FALSE;
}

static const ScStatement *words_for(ScArena *arena, const char *resource)
{
    return SC_SAY(arena, is_gpus(resource) ? sc_say_awaited_gpus : sc_say_awaited_resource,
                  .name = resource);
}

static const ScStatement *skip_resource(ScResult *result, const char *resource)
{
    ScArena *arena = result->arena;
    if (was_checked(result, resource))
        return NULL;
    if (result->verdict == SC_UNCHECKED)
        sc_result_not_checked(
            result, SC_SAY(arena, is_gpus(resource) ? sc_say_skip_gpus : sc_say_skip_resource,
                           .name = resource));
    return SC_SAY(arena, is_gpus(resource) ? sc_say_gpus_missing : sc_say_resource_missing,
                  .name = resource);
}

/* Whether the amounts of the resource are known, but not the hosts that they belong to. */
static gboolean lacks_only_hosts(const ScClusterState *state, const char *name)
{
    const ScResource *resource = g_hash_table_lookup(state->resources, name);
    return resource && resource->instances && !state->hosts_listed &&
           (resource->names_hosts || !resource->rest);
}

/* A reason about licences does not name them, so it may be about any resource of the site. */
static const ScStatement *skip_licences(ScResult *result, ScList reserved)
{
    gboolean any = FALSE;
    SC_EACH (const char, name, reserved) {
        const ScStatement *missing = sc_builtin_find(name) ? NULL : skip_resource(result, name);
        if (missing)
            return missing;
        any |= !sc_builtin_find(name);
    }
    if (any)
        return NULL;
    sc_result_not_checked(result, SC_SAY(result->arena, sc_say_skip_licences));
    return SC_SAY(result->arena, sc_say_licence_missing);
}

const ScStatement *sc_find_unchecked_resource(ScResult *result, const ScClusterState *state,
                                              ScList stated)
{
    ScArena *arena = result->arena;
    const ScJob *job = result->job;
    const ScStatement *missing = NULL;
    for (guint i = 0; i < job->reasons.length && !missing; i++) {
        const ScPendingReason *reason = job->reasons.items[i];
        const char *resource = sc_reason_resource(arena, reason);
        if (!resource) {
            if (sc_reason_meaning(reason).cause == SC_CAUSE_LICENCE)
                missing = skip_licences(result, reserved_names(result));
        } else if (!job->tasks_known || !job->resreq_known) {
            missing = SC_SAY(arena, sc_say_request_missing);
        } else if (!sc_list_has_string(reserved_names(result), resource)) {
            sc_result_not_checked(result, SC_SAY(arena, sc_say_skip_merged_request,
                                                 .name = job->id ? job->id : "JOBID"));
            missing = SC_SAY(arena, sc_say_demand_missing, .part = words_for(arena, resource));
        } else if (!sc_reason_is_of_limit(reason)) {
            missing = skip_resource(result, resource);
            if (missing && lacks_only_hosts(state, resource))
                missing = SC_SAY(arena, sc_say_hosts_of_resource_missing, .name = resource);
        } else if (!has_limit_on(stated, resource, reason->text) &&
                   !has_limit_on(state->limits, resource, reason->text)) {
            const ScStatement *what = words_for(arena, resource);
            sc_result_not_checked(result, SC_SAY(arena, sc_say_skip_resource_limit, .part = what));
            missing = SC_SAY(arena, sc_say_limit_missing);
        }
    }
    return missing;
}

static gboolean is_skipped(const ScResult *result, const char *resource)
{
    SC_EACH (const ScStatement, skipped, result->not_checked) {
        if (g_strcmp0(skipped->name, resource) == 0)
            return TRUE;
    }
    return FALSE;
}

const ScStatement *sc_find_unchecked_reservation(ScResult *result, const ScPendingReason *reason)
{
    ScArena *arena = result->arena;
    const char *named = sc_reason_builtin(arena, reason);
    gboolean is_shown = FALSE;
    SC_EACH (const char, name, reserved_names(result)) {
        const ScBuiltin *builtin = sc_builtin_find(name);
        if (named && (!builtin || !g_str_equal(builtin->name, named)))
            continue;
        is_shown = TRUE;
        /* Nothing tells how much of a load index such as ut a host has. */
        if (is_skipped(result, name) ||
            (builtin && builtin->kind == SC_BUILTIN_LOAD && builtin->measure == SC_MEASURE_PLAIN))
            return SC_SAY(arena, sc_say_load_missing, .name = name);
    }
    if (is_shown)
        return NULL;
    sc_result_not_checked(result, SC_SAY(arena, sc_say_skip_merged_request,
                                         .name = result->job->id ? result->job->id : "JOBID"));
    return SC_SAY(arena, sc_say_reservation_missing);
}

static void find_unbounded_load(const ScExpr *name, void *found)
{
    const ScBuiltin *builtin = sc_builtin_find(name->text);
    if (builtin && builtin->measure == SC_MEASURE_DISK)
        *(const char **)found = builtin->name;
}

const ScStatement *sc_find_unchecked_select(const ScResult *result)
{
    const char *name = NULL;
    ScList simples =
        result->effective ? sc_resreq_simples(result->arena, result->effective) : (ScList){0};
    SC_EACH (const ScSimple, simple, simples) {
        if (simple->select)
            sc_select_resources(simple->select, find_unbounded_load, (void *)&name);
    }
    return name ? SC_SAY(result->arena, sc_say_load_missing, .name = name) : NULL;
}

const ScStatement *sc_awaited_resource(const ScResult *result)
{
    ScArena *arena = result->arena;
    SC_EACH (const ScPendingReason, reason, result->job->reasons) {
        const char *resource = sc_reason_resource(arena, reason);
        if (resource)
            return SC_SAY(arena,
                          sc_reason_is_of_limit(reason) ? sc_say_waits_for_resource_limit
                                                        : sc_say_waits_for_resource,
                          .part = words_for(arena, resource));
        if (sc_reason_meaning(reason).cause == SC_CAUSE_LICENCE)
            return SC_SAY(arena, sc_say_waits_for_resource,
                          .part = SC_SAY(arena, sc_say_awaited_licences));
    }
    return NULL;
}

gboolean sc_has_reason_of_gpu_limit(const ScResult *result)
{
    SC_EACH (const ScPendingReason, reason, result->job->reasons) {
        if (sc_reason_is_of_limit(reason) && is_gpus(sc_reason_resource(result->arena, reason)))
            return TRUE;
    }
    return FALSE;
}
