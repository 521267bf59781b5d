#include "eval/limits/limits.h"

#include "cluster/limit.h"
#include "cluster/limit_index.h"
#include "eval/settings.h"
#include "eval/users/rows.h"

#include <string.h>

typedef struct {
    ScEvaluation *eval;
    /* The job's name for each ScConsumerKind: NULL if it is not known, "" if the job has none. */
    const char **names;
    ScGroupChoice groups;
    ScList caps, sections; /* ScCap: all, and those of Limit sections */
} Match;

static const char **consumer_names(ScEvaluation *eval)
{
    static const struct {
        ScConsumerKind kind;
        const char *option, *setting, *otherwise;
    } consumers[] = {{SC_BY_PROJECT, "-P", "DEFAULT_PROJECT", "default"},
                     {SC_BY_APP, "-app", "DEFAULT_APPLICATION", ""},
                     {SC_BY_LICENSE_PROJECT, "-Lp", NULL, ""}};
    const char **names = SC_NEW_ARRAY(eval->arena, const char *, SC_CONSUMERS);
    names[SC_BY_USER] = eval->user->name;
    names[SC_BY_QUEUE] = eval->queue ? eval->queue->name : eval->result->queue;
    for (gsize i = 0; i < G_N_ELEMENTS(consumers); i++) {
        const char *name = sc_request_value(eval->request, consumers[i].option);
        if (!name && consumers[i].setting)
            name = sc_settings_value(&eval->state->settings, consumers[i].setting);
        names[consumers[i].kind] = name ? name : consumers[i].otherwise;
    }
    return names;
}

/* A limit that only might apply is left out. */
static gboolean applies(const Match *match, const ScLimit *limit)
{
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS; kind++) {
        ScList listed = limit->consumers[kind].names;
        const char *name = match->names[kind];
        if (limit->consumers[kind].literal && g_strcmp0(name, sc_list_first(listed)) != 0)
            return FALSE;
        if (listed.length &&
            !(name ? *name && sc_name_in_list(name, listed) : sc_list_is_all(listed)))
            return FALSE;
    }
    ScConsumer users = limit->consumers[SC_BY_USER];
    if (!users.names.length || sc_list_is_all(users.names))
        return TRUE;
    ScTruth truth = sc_user_is_limited(match->eval, &match->groups, users, SC_YES);
    if (truth == SC_MAYBE)
        sc_note_unsure_limit(match->eval, sc_say_skip_limit, limit->name, limit->location);
    return truth == SC_YES;
}

static ScCap *add_cap(Match *match, const ScLimit *limit)
{
    ScEvaluation *eval = match->eval;
    ScCap cap = {limit, limit->host_names.each, limit->amount.value, .names = match->names};
    cap.on_each_host |= limit->may_be_per_host && sc_reading(eval, SC_RULE_BLIMITS_HOSTS);
    if (limit->limited == SC_LIMITS_RESOURCE && !limit->percent)
        cap.amount = sc_resource_amount(eval, limit->resource, limit->amount, SC_IN_LIMIT_SECTION);
    sc_list_add(eval->arena, &match->caps, SC_COPY(eval->arena, ScCap, &cap));
    return sc_list_last(match->caps);
}

/* A limit on certain users never applies to a user who is not known. It is tried, in its turn, only
 * while it can still be listed as not checked, or if the groups of -G need to be looked at. */
static void add_cluster_caps(Match *match)
{
    ScEvaluation *eval = match->eval;
    ScList limits = sc_limits_to_try(eval->arena, &eval->certain_groups, match->names);
    ScList unsure = eval->user->name ? (ScList){0} : eval->state->user_limits;
    for (guint i = 0, next = 0; i <= limits.length; i++) {
        const ScLimit *limit = i < limits.length ? limits.items[i] : NULL;
        while (next < unsure.length &&
               (!limit || ((const ScLimit *)unsure.items[next])->position < limit->position) &&
               (sc_can_note_unsure_limit(eval) || sc_chooses_groups(&match->groups)))
            applies(match, unsure.items[next++]);
        if (limit && sc_spend(eval, 1, 100) && applies(match, limit))
            add_cap(match, limit);
    }
}

static void add_user_caps(Match *match, ScUserColumn column, ScLimitStyle style)
{
    ScArena *arena = match->eval->arena;
    ScList rows = sc_row_limits(match->eval, &match->groups, column);
    SC_EACH (const ScRowLimit, row, rows) {
        ScLimit *limit = sc_limit_new_old(arena, style, row->amount, row->location);
        const char *name = row->group ? row->group : match->names[SC_BY_USER];
        limit->consumers[SC_BY_USER] =
            (ScConsumer){sc_list_of(arena, name ? name : "all"), .each = !row->group};
        ScCap *cap = add_cap(match, limit);
        cap->group = row->group;
        cap->rule = row->rule;
    }
}

/* LSF ignores an older limit, such as UJOB_LIMIT, when a Limit section says the same thing. */
static gboolean is_replaced(const Match *match, const ScLimit *old)
{
    ScLikeness best = SC_DIFFERENT;
    sc_spend(match->eval, match->sections.length, 20);
    SC_EACH (const ScCap, cap, match->sections) {
        const ScLimit *member = sc_list_first(cap->limit->folded);
        ScLikeness likeness = sc_limit_likeness(member ? member : cap->limit, old);
        /* JL/U stays in force on the hosts that the section does not name. */
        best = MAX(best, old->hosts && cap->limit->hosts ? MIN(likeness, SC_SIMILAR) : likeness);
    }
    return best == SC_EQUIVALENT ||
           (best == SC_SIMILAR && sc_reading(match->eval, SC_RULE_EQUIVALENCE));
}

/* Whether a row of blimits shows this job's counter. A PER_ limit has a row for each consumer. */
static gboolean is_row_of(const ScUsage *usage, const ScCap *cap)
{
    const ScLimit *limit = cap->limit;
    if (usage->limit)
        return usage->limit == limit;
    if (g_strcmp0(usage->name, limit->name) != 0 || usage->limited != limit->limited ||
        g_strcmp0(usage->resource, limit->resource) != 0)
        return FALSE;
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
        if (limit->consumers[kind].each &&
            (!cap->names[kind] || g_strcmp0(usage->consumers[kind], cap->names[kind]) != 0))
            return FALSE;
    }
    return TRUE;
}

static const ScUsage *find_usage(const ScClusterState *state, const ScCap *cap)
{
    ScLimitStyle style = cap->limit->style;
    const char *user = cap->group ? cap->group : cap->names[SC_BY_USER];
    /* busers may mark a group with a slash. */
    g_autofree char *marked = cap->group ? g_strconcat(cap->group, "/", NULL) : NULL;
    if (marked && g_hash_table_contains(state->user_usage, marked))
        user = marked;
    if ((style == SC_STYLE_MAX_JOBS || style == SC_STYLE_OPTION) && user)
        return g_hash_table_lookup(state->user_usage, user);
    if (sc_limit_counts_queue(cap->limit) && cap->names[SC_BY_QUEUE])
        return g_hash_table_lookup(state->queue_usage, cap->names[SC_BY_QUEUE]);
    if (style != SC_STYLE_SECTION || !state->limit_usage_by_name)
        return NULL;
    const char *name = cap->limit->name;
    const ScList *rows = g_hash_table_lookup(state->limit_usage_by_name, name ? name : "");
    for (guint i = 0; rows && i < rows->length; i++) {
        const ScUsage *usage = rows->items[i];
        if (is_row_of(usage, cap))
            return usage;
    }
    return NULL;
}

static gboolean is_same_limit(const ScCap *cap, const ScLimit *of_job)
{
    return cap->limit->limited == of_job->limited && !cap->on_each_host && !cap->limit->hosts &&
           g_strcmp0(cap->limit->name, of_job->name) == 0;
}

/* Adds the limits that are known for this job alone, such as one that its pending reason states. If
 * the cluster's files give another amount, either may be out of date, so the larger one counts. */
static void add_context_caps(Match *match)
{
    ScEvaluation *eval = match->eval;
    ScList of_cluster = match->caps;
    match->caps = (ScList){0};
    SC_EACH (ScCap, cap, of_cluster) {
        gboolean raised = FALSE;
        SC_EACH (const ScLimit, limit, eval->context->limits)
            raised |= is_same_limit(cap, limit) && limit->amount.value > cap->limit->amount.value;
        if (!raised)
            sc_list_add(eval->arena, &match->caps, cap);
    }
    guint kept = match->caps.length;
    SC_EACH (const ScLimit, limit, eval->context->limits) {
        gboolean known = FALSE;
        for (guint i = 0; i < kept; i++)
            known |= is_same_limit(match->caps.items[i], limit);
        if (!known)
            add_cap(match, limit);
    }
}

ScList sc_find_caps(ScEvaluation *eval)
{
    Match match = {eval, consumer_names(eval), .groups = sc_group_choice(eval)};
    add_cluster_caps(&match);
    add_user_caps(&match, SC_USER_SLOTS, SC_STYLE_MAX_JOBS);
    add_user_caps(&match, SC_USER_SLOTS_PER_CPU, SC_STYLE_USER_JL_P);
    add_context_caps(&match);
    SC_EACH (const ScCap, cap, match.caps) {
        if (cap->limit->style == SC_STYLE_SECTION)
            sc_list_add(eval->arena, &match.sections, cap);
    }
    ScList in_force = {0};
    SC_EACH (ScCap, cap, match.caps) {
        cap->usage = find_usage(eval->state, cap);
        if (!sc_limit_is_older_style(cap->limit) ||
            (sc_spend(eval, 1, 20) && !is_replaced(&match, cap->limit)))
            sc_list_add(eval->arena, &in_force, cap);
    }
    return in_force;
}
