#include "eval/limits/limits.h"

#include "cluster/limit.h"
#include "cluster/limit_index.h"
#include "eval/settings.h"

#include <math.h>
#include <string.h>

typedef struct {
    ScEvaluation *eval;
    /* The job's name for each ScConsumerKind: NULL if it is not known, "" if the job has none. */
    const char **names;
    ScList caps; /* ScCap */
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
    names[SC_BY_USER] = eval->context->user.name;
    names[SC_BY_QUEUE] = eval->queue ? eval->queue->name : eval->result->queue;
    for (gsize i = 0; i < G_N_ELEMENTS(consumers); i++) {
        const char *name = sc_request_value(eval->request, consumers[i].option);
        if (!name && consumers[i].setting)
            name = sc_settings_value(&eval->state->settings, consumers[i].setting);
        names[consumers[i].kind] = name ? name : consumers[i].otherwise;
    }
    return names;
}

/* With ENFORCE_ONE_UG_LIMITS, the job counts only in the user group that -G names. */
static gboolean is_other_group(const ScEvaluation *eval, const char *name)
{
    const char *chosen = sc_request_value(eval->request, "-G");
    return chosen && strcmp(chosen, name) != 0 &&
           g_hash_table_contains(eval->state->user_groups, name) &&
           sc_settings_is_on(&eval->state->settings, "ENFORCE_ONE_UG_LIMITS");
}

static ScTruth user_matches(ScEvaluation *eval, ScList names)
{
    if (sc_list_is_all(names))
        return SC_YES;
    ScList counted = {0};
    gboolean includes = FALSE;
    SC_EACH (const char, name, names) {
        if (!is_other_group(eval, name)) {
            sc_list_add(eval->arena, &counted, name);
            includes |= *name != '~';
        }
    }
    return includes || counted.length == names.length ? sc_user_is_in(eval, counted, SC_YES)
                                                      : SC_NO;
}

static ScTruth user_is_in_group(ScEvaluation *eval, const char *group)
{
    return user_matches(eval, sc_list_of(eval->arena, group));
}

static void note_unsure_limit(ScEvaluation *eval, const char *sentence, const char *name,
                              const char *location)
{
    const guint most_listed = 6;
    if (eval->result->not_checked.length < most_listed)
        SC_NOT_CHECKED(eval, sentence, .name = name, .location = location);
}

/* A limit that only might apply is left out. */
static gboolean applies(const Match *match, const ScLimit *limit)
{
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS; kind++) {
        ScList listed = limit->consumers[kind].names;
        const char *name = match->names[kind];
        if (listed.length &&
            !(name ? *name && sc_name_in_list(name, listed) : sc_list_is_all(listed)))
            return FALSE;
    }
    ScList users = limit->consumers[SC_BY_USER].names;
    ScTruth truth = users.length ? user_matches(match->eval, users) : SC_YES;
    if (truth == SC_MAYBE)
        note_unsure_limit(match->eval, sc_say_skip_limit, limit->name, limit->location);
    return truth == SC_YES;
}

static ScCap *add_cap(Match *match, const ScLimit *limit)
{
    ScEvaluation *eval = match->eval;
    ScCap cap = {limit, limit->host_names.each, limit->amount.value, .names = match->names};
    if (limit->limited == SC_LIMITS_RESOURCE && !limit->percent)
        cap.amount = sc_resource_amount(eval, limit->resource, limit->amount, SC_IN_LIMIT_SECTION);
    sc_list_add(eval->arena, &match->caps, SC_COPY(eval->arena, ScCap, &cap));
    return sc_list_last(match->caps);
}

/* The MAX_JOBS or the JL/P of a row of lsb.users, as `style` says; INFINITY if it has none. */
static double row_amount(const ScUserRow *row, ScLimitStyle style)
{
    double amount = style == SC_STYLE_MAX_JOBS ? row->max_jobs : row->per_cpu;
    return amount < 0 ? INFINITY : amount;
}

/* `group` is NULL for a limit on the user alone. */
static void add_row_cap(Match *match, const ScUserRow *row, ScLimitStyle style, const char *group)
{
    ScArena *arena = match->eval->arena;
    if (!row || isinf(row_amount(row, style)))
        return;
    ScLimit *limit = sc_limit_new_old(arena, style, row_amount(row, style), row->location);
    const char *name = group ? group : match->names[SC_BY_USER];
    limit->consumers[SC_BY_USER] = (ScConsumer){sc_list_of(arena, name ? name : "all"), !group};
    add_cap(match, limit)->group = group;
}

static gboolean holds_everyone(const ScClusterState *state, const char *name)
{
    const ScUserGroup *group = g_hash_table_lookup(state->user_groups, name);
    return group && sc_list_has_string(group->members, "all");
}

/* The user's own row; else the lowest of the "group@" rows of their groups; else the default row.
 */
static const ScUserRow *row_of_user(ScEvaluation *eval, ScLimitStyle style,
                                    const ScUserRow *fallback)
{
    const ScUserRow *lowest = NULL;
    gboolean unsure = !eval->context->user.name;
    SC_EACH (const ScUserRow, row, eval->state->user_rows) {
        if (!row->each && g_strcmp0(row->name, eval->context->user.name) == 0)
            return row;
        if (!row->each || holds_everyone(eval->state, row->name))
            continue;
        ScTruth member = user_is_in_group(eval, row->name);
        unsure |= member == SC_MAYBE;
        if (member == SC_YES && (!lowest || row_amount(row, style) < row_amount(lowest, style)))
            lowest = row;
    }
    if (!lowest && unsure && fallback)
        note_unsure_limit(eval, sc_say_skip_default_row, NULL, fallback->location);
    return lowest || unsure ? lowest : fallback;
}

static void add_user_caps(Match *match, ScLimitStyle style)
{
    ScEvaluation *eval = match->eval;
    const ScUser *user = &eval->context->user;
    const ScUserRow *fallback = NULL;
    ScList groups_with_rows = {0};
    SC_EACH (const ScUserRow, row, eval->state->user_rows) {
        if (strcmp(row->name, "default") == 0) {
            fallback = row;
        } else if (!row->each && g_strcmp0(row->name, user->name) != 0 &&
                   (g_hash_table_contains(eval->state->user_groups, row->name) ||
                    sc_list_has_string(user->groups, row->name))) {
            ScTruth member = user_is_in_group(eval, row->name);
            sc_list_add(eval->arena, &groups_with_rows, row->name);
            if (member == SC_YES)
                add_row_cap(match, row, style, row->name);
            else if (member == SC_MAYBE && isfinite(row_amount(row, style)))
                note_unsure_limit(eval, sc_say_skip_group_row, row->name, row->location);
        }
    }
    add_row_cap(match, row_of_user(eval, style, fallback), style, NULL);
    if (!fallback || isinf(row_amount(fallback, style)))
        return;
    SC_EACH (const ScUserGroup, group, eval->state->user_group_list) {
        if (!sc_list_has_string(groups_with_rows, group->name) &&
            user_is_in_group(eval, group->name) == SC_YES &&
            sc_reading(eval, SC_RULE_DEFAULT_GROUP) == 0)
            add_row_cap(match, fallback, style, group->name);
    }
}

/* LSF ignores an older limit, such as UJOB_LIMIT, when a Limit section says the same thing. */
static gboolean is_replaced(const Match *match, const ScLimit *old)
{
    ScLikeness best = SC_DIFFERENT;
    SC_EACH (const ScCap, cap, match->caps) {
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
    if ((style == SC_STYLE_MAX_JOBS || style == SC_STYLE_OPTION) && user)
        return g_hash_table_lookup(state->user_usage, user);
    if (sc_limit_counts_queue(cap->limit) && cap->names[SC_BY_QUEUE])
        return g_hash_table_lookup(state->queue_usage, cap->names[SC_BY_QUEUE]);
    SC_EACH (const ScUsage, usage, state->limit_usage) {
        if (style == SC_STYLE_SECTION && is_row_of(usage, cap))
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
    Match match = {eval, consumer_names(eval), {0}};
    ScList limits = sc_limits_to_try(eval->arena, eval->state, match.names);
    SC_EACH (const ScLimit, limit, limits) {
        if (applies(&match, limit))
            add_cap(&match, limit);
    }
    add_user_caps(&match, SC_STYLE_MAX_JOBS);
    add_user_caps(&match, SC_STYLE_USER_JL_P);
    add_context_caps(&match);
    ScList in_force = {0};
    SC_EACH (ScCap, cap, match.caps) {
        cap->usage = find_usage(eval->state, cap);
        if (!sc_limit_is_older_style(cap->limit) || !is_replaced(&match, cap->limit))
            sc_list_add(eval->arena, &in_force, cap);
    }
    return in_force;
}
