/* Finds limits that can never hold a job back, because something else always does so first. */
#include "site/config/checks.h"

#include "base/text.h"
#include "cluster/limit.h"
#include "cluster/members.h"

/* With more limits than this, they are not compared with each other. */
enum { MOST_COMPARED = 3000 };

static gboolean same_names(ScList a, ScList b)
{
    for (guint i = 0; i < a.length && a.length == b.length; i++) {
        if (strcmp(a.items[i], b.items[i]) != 0)
            return FALSE;
    }
    return a.length == b.length;
}

/* Whether the consumer is a single queue, or a single user whom lsb.users names. */
static gboolean is_single(const ScClusterState *state, ScConsumer consumer, ScConsumerKind kind)
{
    const char *name = consumer.names.length == 1 ? sc_list_first(consumer.names) : NULL;
    if (!name || consumer.literal)
        return name != NULL;
    if (sc_list_is_all(consumer.names) || *name == '~')
        return FALSE;
    return kind == SC_BY_QUEUE ||
           (kind == SC_BY_USER && g_hash_table_contains(state->known_users, name) &&
            !g_hash_table_contains(state->user_groups, name));
}

/* Whether all jobs that count together under `inner` also count together under `outer`. A job may
 * have no application, so "all" is not always the same as no list. */
static gboolean consumer_covers(const ScClusterState *state, ScConsumer outer, ScConsumer inner,
                                ScConsumerKind kind)
{
    if (!outer.names.length)
        return TRUE;
    gboolean is_one = is_single(state, inner, kind);
    if (is_one && kind == SC_BY_QUEUE && !outer.literal)
        return sc_name_in_list(sc_list_first(inner.names), outer.names);
    gboolean is_everyone = kind != SC_BY_APP && kind != SC_BY_LICENSE_PROJECT && !outer.literal &&
                           sc_list_is_all(outer.names);
    return (is_everyone || same_names(outer.names, inner.names)) &&
           (!outer.each || inner.each || is_one);
}

static gboolean covers(const ScClusterState *state, const ScLimit *outer, const ScLimit *inner)
{
    if (outer->limited != inner->limited || g_strcmp0(outer->resource, inner->resource) != 0 ||
        outer->percent != inner->percent || outer->amount.unit != inner->amount.unit ||
        (outer->hosts && outer->hosts != inner->hosts) ||
        (outer->host_names.each && !inner->host_names.each))
        return FALSE;
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
        if (!consumer_covers(state, outer->consumers[kind], inner->consumers[kind], kind))
            return FALSE;
    }
    return TRUE;
}

/* LSF ignores an older limit, such as UJOB_LIMIT, for jobs that have a Limit section like it. */
static gboolean may_be_replaced(ScList limits, const ScLimit *old)
{
    const char *queue = sc_list_first(old->consumers[SC_BY_QUEUE].names);
    SC_EACH (const ScLimit, section, limits) {
        ScList queues = section->consumers[SC_BY_QUEUE].names;
        if (sc_limit_is_older_style(old) && sc_limit_likeness(section, old) != SC_DIFFERENT &&
            (!queue || !queues.length || sc_name_in_list(queue, queues)))
            return TRUE;
    }
    return FALSE;
}

static const char *describe(ScArena *arena, const ScLimit *limit)
{
    static const char *const units[] = {[SC_LIMITS_SLOTS] = "slots",
                                        [SC_LIMITS_SLOTS_PER_CPU] = "slots for each CPU",
                                        [SC_LIMITS_JOBS] = "jobs",
                                        [SC_LIMITS_HOSTS] = "hosts"};
    GString *text = g_string_new(limit->style == SC_STYLE_SECTION ? "limit " : "");
    g_string_append_printf(text, "%s of ", limit->name);
    sc_amount_append(text, limit->amount);
    g_string_append_printf(text, "%s %s", limit->percent ? "%" : "",
                           limit->resource ? limit->resource : units[limit->limited]);
    return sc_string_finish(arena, text);
}

/* This and the other functions named cause_... say why `limit` has no effect, or return NULL. */
static const char *cause_in_others(ScArena *arena, const ScClusterState *state, ScList limits,
                                   const ScLimit *limit)
{
    SC_EACH (const ScLimit, other, limits) {
        if (other == limit || !covers(state, other, limit))
            continue;
        gboolean replaces =
            sc_limit_is_older_style(limit) && sc_limit_likeness(other, limit) == SC_EQUIVALENT;
        if (!replaces &&
            (other->amount.value >= limit->amount.value || may_be_replaced(limits, other)))
            continue;
        return sc_printf(arena, "%s (%s) %s", describe(arena, other), other->location,
                         replaces ? "replaces it" : "is always reached first");
    }
    return NULL;
}

/* SC_OPEN if the host has no limit on its slots, or if that is not known. */
static gint64 slots_of(const ScHostSpec *spec)
{
    if (spec->row_rule || spec->mxj == SC_MXJ_UNKNOWN)
        return SC_OPEN;
    if (spec->mxj == SC_MXJ_CPUS)
        return spec->ncpus ? spec->ncpus : SC_OPEN;
    return spec->mxj;
}

/* The slots of all hosts that the limit's jobs may use, or of the largest for a limit on each host.
 * SC_OPEN if that is not known. */
static gint64 slots_within(const ScClusterState *state, const ScLimit *limit, ScWork *work)
{
    g_autoptr(GPtrArray) queues = g_ptr_array_new();
    ScList names = limit->consumers[SC_BY_QUEUE].names;
    SC_EACH (ScQueueConfig, queue, state->queues) {
        if (names.length && !sc_name_in_list(queue->name, names))
            continue;
        if (queue->borrows || queue->forwards)
            return SC_OPEN;
        g_ptr_array_add(queues, queue);
    }
    gint64 total = 0;
    SC_EACH (const ScAlikeHosts, hosts, state->alike_hosts) {
        gboolean is_used = !names.length;
        sc_work_add(work, 1, 5);
        if (sc_work_is_spent(work))
            return SC_OPEN;
        for (guint i = 0; i < queues->len && !is_used; i++) {
            const ScQueueConfig *queue = queues->pdata[i];
            sc_work_add(work, 1, 3);
            is_used = sc_host_set_has(queue->hosts, hosts->hosts[0]) != SC_NO;
        }
        if (!is_used || sc_host_set_has(limit->hosts, hosts->hosts[0]) == SC_NO)
            continue;
        gint64 slots = slots_of(hosts->spec);
        total = limit->host_names.each ? MAX(total, slots)
                                       : sc_add(total, sc_multiply(slots, hosts->count));
    }
    return total;
}

/* A limit without any host has a wrong name in it, which other checks report. */
static const char *cause_in_hosts(ScArena *arena, const ScClusterState *state, const ScLimit *limit,
                                  ScWork *work)
{
    if (limit->limited != SC_LIMITS_SLOTS || !state->hosts_listed || state->dynamic_hosts ||
        state->coverage[SC_REC_QUEUE] != SC_COVERS_ALL)
        return NULL;
    gint64 slots = slots_within(state, limit, work);
    if (slots <= 0 || slots == SC_OPEN || (double)slots >= limit->amount.value)
        return NULL;
    return sc_printf(arena,
                     limit->host_names.each ? "the largest of its hosts has %s"
                                            : "its hosts have %s in all",
                     sc_count_of(arena, slots, "slot"));
}

/* Only the amounts that the ResourceMap gives are fixed. */
static const char *cause_in_resource(ScArena *arena, const ScClusterState *state,
                                     const ScLimit *limit)
{
    const ScResource *resource =
        limit->resource ? g_hash_table_lookup(state->resources, limit->resource) : NULL;
    if (!resource || !resource->is_static || !sc_resource_runs_out(resource) ||
        resource->some_own || resource->per_host || resource->origin != SC_RESOURCE_LOCAL ||
        resource->assumed != SC_RULE_NONE || !resource->location || limit->percent ||
        limit->amount.unit != SC_BARE || resource->total >= limit->amount.value)
        return NULL;
    return sc_printf(arena, "the cluster has %s in all (%s)",
                     sc_number_text(arena, resource->total), resource->location);
}

/* A limit that has no effect at some time. */
typedef struct {
    const ScLimit *limit;
    const char *key, *cause;
} Unused;

/* Adds the limits of `state` to `unused`, or their keys to `used`. FALSE if there are too many. */
static gboolean sort_limits(ScArena *arena, const ScClusterState *state, ScList *unused,
                            GHashTable *used, ScWork *work)
{
    ScList limits = {0};
    SC_EACH (const ScLimit, limit, state->limits) {
        if (limit->folded.length)
            sc_list_extend(arena, &limits, limit->folded);
        else if (limit->location && !limit->from_blimits)
            sc_list_add(arena, &limits, limit);
    }
    if (limits.length > MOST_COMPARED)
        return FALSE;
    SC_EACH (const ScLimit, limit, limits) {
        sc_work_add(work, limits.length + state->queues.length, 15);
        if (sc_work_is_spent(work))
            return FALSE;
        char *key = sc_printf(arena, "%s %s", limit->location, describe(arena, limit));
        const char *cause = cause_in_others(arena, state, limits, limit);
        cause = cause ? cause : cause_in_hosts(arena, state, limit, work);
        cause = cause ? cause : cause_in_resource(arena, state, limit);
        if (cause)
            SC_ADD(arena, unused, Unused, limit, key, cause);
        else
            g_hash_table_add(used, key);
    }
    return TRUE;
}

void sc_check_limits_bind(ScFindings *findings, ScWork *work)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    GHashTable *left_out = sc_text_table(arena);
    ScList unused = {0};
    SC_EACH (const ScClusterState, state, findings->cluster->states) {
        if (sort_limits(arena, state, &unused, left_out, work))
            continue;
        sc_list_add(findings->arena, &findings->not_checked,
                    "limits that have no effect (there are too many limits to compare)");
        return;
    }
    SC_EACH (const Unused, found, unused) {
        if (g_hash_table_add(left_out, (void *)found->key))
            sc_finding_add(findings, SC_NOTE, SC_CODE_UNUSED_LIMIT, found->limit->location,
                           "%s has no effect: %s", describe(arena, found->limit), found->cause);
    }
}
