/* Finds limits that can never hold a job back, because something else always does so first. */
#include "site/config/checks.h"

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

/* Whether all jobs that count together under `inner` also count together under `outer`. A job may
 * have no application, so "all" is not always the same as no list. */
static gboolean consumer_covers(ScConsumer outer, ScConsumer inner, ScConsumerKind kind)
{
    if (!outer.names.length)
        return TRUE;
    gboolean is_one_queue = kind == SC_BY_QUEUE && inner.names.length == 1 &&
                            (inner.literal || !(sc_list_is_all(inner.names) ||
                                                *(const char *)sc_list_first(inner.names) == '~'));
    if (is_one_queue && !outer.literal)
        return sc_name_in_list(sc_list_first(inner.names), outer.names);
    gboolean is_everyone = kind != SC_BY_APP && kind != SC_BY_LICENSE_PROJECT && !outer.literal &&
                           sc_list_is_all(outer.names);
    return (is_everyone || same_names(outer.names, inner.names)) &&
           (!outer.each || inner.each || is_one_queue);
}

static gboolean covers(const ScLimit *outer, const ScLimit *inner)
{
    if (outer->limited != inner->limited || g_strcmp0(outer->resource, inner->resource) != 0 ||
        outer->percent != inner->percent || outer->amount.unit != inner->amount.unit ||
        (outer->hosts && outer->hosts != inner->hosts) ||
        (outer->host_names.each && !inner->host_names.each))
        return FALSE;
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
        if (!consumer_covers(outer->consumers[kind], inner->consumers[kind], kind))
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

static void report(const ScConfigCheck *check, const ScLimit *limit, const char *cause)
{
    sc_finding_add(check->findings, SC_NOTE, SC_CODE_UNUSED_LIMIT, limit->location,
                   "%s has no effect: %s", describe(check->arena, limit), cause);
}

/* Returns whether it reported the limit. */
static gboolean compare_with_others(const ScConfigCheck *check, ScList limits, const ScLimit *limit)
{
    ScArena *arena = check->arena;
    SC_EACH (const ScLimit, other, limits) {
        if (other == limit || !covers(other, limit))
            continue;
        gboolean replaces =
            sc_limit_is_older_style(limit) && sc_limit_likeness(other, limit) == SC_EQUIVALENT;
        if (!replaces &&
            (other->amount.value >= limit->amount.value || may_be_replaced(limits, other)))
            continue;
        report(check, limit,
               sc_printf(arena, "%s (%s) %s", describe(arena, other), other->location,
                         replaces ? "replaces it" : "is always reached first"));
        return TRUE;
    }
    return FALSE;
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
static gint64 slots_within(const ScClusterState *state, const ScLimit *limit)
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
        for (guint i = 0; i < queues->len && !is_used; i++) {
            const ScQueueConfig *queue = queues->pdata[i];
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
static void compare_with_hosts(const ScConfigCheck *check, const ScLimit *limit)
{
    const ScClusterState *state = check->state;
    if (limit->limited != SC_LIMITS_SLOTS || !state->hosts_listed || state->dynamic_hosts ||
        state->coverage[SC_REC_QUEUE] != SC_COVERS_ALL)
        return;
    gint64 slots = slots_within(state, limit);
    if (slots > 0 && slots != SC_OPEN && (double)slots < limit->amount.value)
        report(check, limit,
               sc_printf(check->arena,
                         limit->host_names.each ? "the largest of its hosts has %s"
                                                : "its hosts have %s in all",
                         sc_count_of(check->arena, slots, "slot")));
}

void sc_check_limits_bind(const ScConfigCheck *check)
{
    ScList limits = {0};
    SC_EACH (const ScLimit, limit, check->state->limits) {
        if (limit->folded.length)
            sc_list_extend(check->arena, &limits, limit->folded);
        else if (limit->location && !limit->from_blimits)
            sc_list_add(check->arena, &limits, limit);
    }
    if (limits.length > MOST_COMPARED) {
        sc_list_add_once(check->arena, &check->findings->not_checked,
                         "limits that have no effect (there are too many limits to compare)");
        return;
    }
    SC_EACH (const ScLimit, limit, limits) {
        if (!compare_with_others(check, limits, limit))
            compare_with_hosts(check, limit);
    }
}
