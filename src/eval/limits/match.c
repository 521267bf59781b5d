#include "eval/limits/match.h"

#include "base/text.h"
#include "cluster/limit.h"
#include "cluster/limit_index.h"
#include "eval/hosts/hardware.h"
#include "eval/settings.h"
#include "resreq/names.h"

#include <math.h>
#include <string.h>

static ScList only(ScEvaluation *eval, const char *name)
{
    ScList names = {0};
    sc_list_add(eval->arena, &names, name);
    return names;
}

/* The job's name for a consumer: NULL if it is not known, "" if it has none. */
static const char *consumer_name(const ScEvaluation *eval, ScConsumerKind kind)
{
    const char *option = kind == SC_BY_PROJECT ? "-P" : kind == SC_BY_APP ? "-app" : "-Lp";
    const char *name =
        kind == SC_BY_QUEUE ? eval->result->queue : sc_request_value(eval->request, option);
    if (name || kind == SC_BY_QUEUE)
        return kind == SC_BY_QUEUE && eval->queue ? eval->queue->name : name;
    if (kind != SC_BY_LICENSE_PROJECT)
        name = sc_settings_value(&eval->state->settings,
                                 kind == SC_BY_APP ? "DEFAULT_APPLICATION" : "DEFAULT_PROJECT");
    return name ? name : kind == SC_BY_PROJECT ? "default" : "";
}

/* With ENFORCE_ONE_UG_LIMITS, only the group of -G counts among the user's. */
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
    return includes || counted.length == names.length ? sc_rule_user_in(eval, counted, SC_YES)
                                                      : SC_NO;
}

static void skip_limit(ScEvaluation *eval, const char *name, const char *location)
{
    const guint most_listed = 6;
    if (eval->result->not_checked.length < most_listed)
        sc_pass_skip(eval,
                     sc_printf(eval->arena, "whether %s (%s) applies to this job", name, location));
}

static gboolean applies(ScEvaluation *eval, const ScLimit *limit, const char *const *names)
{
    ScTruth truth = SC_YES;
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS && truth != SC_NO; kind++) {
        ScList listed = limit->consumers[kind].names;
        if (listed.length && !names[kind])
            truth = sc_list_is_all(listed) ? truth : SC_MAYBE;
        else if (listed.length && !(*names[kind] && sc_name_in_list(names[kind], listed)))
            truth = SC_NO;
    }
    if (truth == SC_YES && limit->consumers[SC_BY_USER].names.length) {
        truth = user_matches(eval, limit->consumers[SC_BY_USER].names);
        if (truth == SC_MAYBE)
            skip_limit(eval, limit->name, limit->location);
    }
    return truth == SC_YES;
}

static ScCap *add_cap(ScEvaluation *eval, ScList *caps, const ScLimit *limit)
{
    ScCap cap = {limit, limit->host_names.each, limit->amount.value, NULL, NULL};
    if (limit->limited == SC_LIMITS_RESOURCE && !limit->percent)
        cap.amount = sc_rule_amount_in(eval, limit->resource, limit->amount, SC_IN_LIMIT_SECTION);
    sc_list_add(eval->arena, caps, SC_COPY(eval->arena, ScCap, &cap));
    return sc_list_last(*caps);
}

static void add_row_cap(ScEvaluation *eval, ScList *caps, const ScUserRow *row, ScLimitStyle style,
                        const char *group)
{
    double amount = !row ? -1 : style == SC_STYLE_MAX_JOBS ? row->max_jobs : row->per_cpu;
    if (amount < 0)
        return;
    ScLimit *limit = sc_limit_new_old(eval->arena, style, amount, row->location);
    limit->consumers[SC_BY_USER] =
        (ScConsumer){only(eval, group                      ? group
                                : eval->context->user.name ? eval->context->user.name
                                                           : "all"),
                     !group};
    add_cap(eval, caps, limit)->group = group;
}

static double row_amount(const ScUserRow *row, ScLimitStyle style)
{
    double amount = style == SC_STYLE_MAX_JOBS ? row->max_jobs : row->per_cpu;
    return amount < 0 ? INFINITY : amount;
}

static gboolean holds_everyone(const ScClusterState *state, const char *name)
{
    const ScUserGroup *group = g_hash_table_lookup(state->user_groups, name);
    return group && sc_list_has_string(group->members, "all");
}

/* The user's own row, else the tightest of their groups' "@" rows, else the default. */
static const ScUserRow *row_of_user(ScEvaluation *eval, ScLimitStyle style,
                                    const ScUserRow *fallback)
{
    const ScUserRow *tightest = NULL;
    gboolean unsure = !eval->context->user.name;
    SC_EACH (const ScUserRow, row, eval->state->user_rows) {
        if (!row->each && g_strcmp0(row->name, eval->context->user.name) == 0)
            return row;
        ScTruth member = row->each && !holds_everyone(eval->state, row->name)
                             ? user_matches(eval, only(eval, row->name))
                             : SC_NO;
        unsure |= member == SC_MAYBE;
        if (member == SC_YES && (!tightest || row_amount(row, style) < row_amount(tightest, style)))
            tightest = row;
    }
    if (!tightest && unsure && fallback)
        skip_limit(eval, "the default row", fallback->location);
    return tightest ? tightest : unsure ? NULL : fallback;
}

static void add_user_caps(ScEvaluation *eval, ScList *caps, ScLimitStyle style)
{
    const ScClusterState *state = eval->state;
    const ScUserRow *fallback = NULL;
    ScList groups_with_rows = {0};
    SC_EACH (const ScUserRow, row, state->user_rows) {
        if (strcmp(row->name, "default") == 0) {
            fallback = row;
        } else if (!row->each && g_strcmp0(row->name, eval->context->user.name) != 0 &&
                   (g_hash_table_contains(state->user_groups, row->name) ||
                    sc_list_has_string(eval->context->user.groups, row->name))) {
            ScTruth member = user_matches(eval, only(eval, row->name));
            sc_list_add(eval->arena, &groups_with_rows, row->name);
            if (member == SC_YES)
                add_row_cap(eval, caps, row, style, row->name);
            else if (member == SC_MAYBE && isfinite(row_amount(row, style)))
                skip_limit(eval, sc_printf(eval->arena, "the limit of group %s", row->name),
                           row->location);
        }
    }
    add_row_cap(eval, caps, row_of_user(eval, style, fallback), style, NULL);
    if (!fallback || isinf(row_amount(fallback, style)))
        return;
    SC_EACH (const ScUserGroup, group, state->user_group_list) {
        if (!sc_list_has_string(groups_with_rows, group->name) &&
            user_matches(eval, only(eval, group->name)) == SC_YES &&
            sc_guess(eval, SC_GUESS_DEFAULT_GROUP) == 0)
            add_row_cap(eval, caps, fallback, style, group->name);
    }
}

static gboolean is_replaced(ScEvaluation *eval, const ScLimit *old, ScList caps)
{
    ScLikeness best = SC_DIFFERENT;
    SC_EACH (const ScCap, cap, caps) {
        ScLikeness likeness = sc_limit_likeness(cap->limit, old);
        /* JL/U stays on the hosts that the section does not name. */
        best = MAX(best, old->hosts && cap->limit->hosts ? MIN(likeness, SC_SIMILAR) : likeness);
    }
    return best == SC_EQUIVALENT || (best == SC_SIMILAR && sc_guess(eval, SC_GUESS_EQUIVALENCE));
}

/* A limit with a counter for each consumer has a row for each. */
static gboolean is_row_of(const ScUsage *usage, const ScLimit *limit, const char *const *names)
{
    if (usage->limit)
        return usage->limit == limit;
    if (g_strcmp0(usage->name, limit->name) != 0 || usage->limited != limit->limited ||
        g_strcmp0(usage->resource, limit->resource) != 0)
        return FALSE;
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
        if (limit->consumers[kind].each &&
            (!names[kind] || g_strcmp0(usage->consumers[kind], names[kind]) != 0))
            return FALSE;
    }
    return TRUE;
}

static const ScUsage *find_usage(const ScClusterState *state, const ScCap *cap,
                                 const char *const *names)
{
    ScLimitStyle style = cap->limit->style;
    const char *holder = cap->group ? cap->group : names[SC_BY_USER];
    if (style == SC_STYLE_MAX_JOBS || style == SC_STYLE_OPTION)
        return holder ? g_hash_table_lookup(state->user_usage, holder) : NULL;
    if (style == SC_STYLE_QJOB)
        return names[SC_BY_QUEUE] ? g_hash_table_lookup(state->queue_usage, names[SC_BY_QUEUE])
                                  : NULL;
    SC_EACH (const ScUsage, usage, state->limit_usage) {
        if (style == SC_STYLE_SECTION && is_row_of(usage, cap->limit, names))
            return usage;
    }
    return NULL;
}

/* A pending reason tells less of a limit than the site does. */
static gboolean is_same_limit(const ScCap *cap, const ScLimit *stated)
{
    return cap->limit->limited == stated->limited && !cap->on_each_host && !cap->limit->hosts &&
           g_strcmp0(cap->limit->name, stated->name) == 0;
}

/* Where a pending reason and the files differ on a limit, either may be the older: the larger
 * counts. */
static void add_context_caps(ScEvaluation *eval, ScList *caps)
{
    ScList kept = {0};
    ScList from_site = *caps;
    SC_EACH (ScCap, cap, from_site) {
        gboolean raised = FALSE;
        SC_EACH (const ScLimit, limit, eval->context->limits)
            raised |= is_same_limit(cap, limit) && limit->amount.value > cap->limit->amount.value;
        if (!raised)
            sc_list_add(eval->arena, &kept, cap);
    }
    guint site_count = kept.length;
    SC_EACH (const ScLimit, limit, eval->context->limits) {
        gboolean known = FALSE;
        for (guint i = 0; i < site_count; i++)
            known |= is_same_limit(kept.items[i], limit);
        if (!known)
            add_cap(eval, &kept, limit);
    }
    *caps = kept;
}

ScList sc_find_caps(ScEvaluation *eval)
{
    const char *names[SC_CONSUMERS] = {[SC_BY_USER] = eval->context->user.name};
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS && eval->state->limits.length;
         kind++)
        names[kind] = consumer_name(eval, kind);
    ScList caps = {0};
    ScList near = sc_limits_near(eval->arena, eval->state, &eval->context->user, names);
    SC_EACH (const ScLimit, limit, near) {
        if (applies(eval, limit, names))
            add_cap(eval, &caps, limit);
    }
    if (eval->state->user_rows.length) {
        add_user_caps(eval, &caps, SC_STYLE_MAX_JOBS);
        add_user_caps(eval, &caps, SC_STYLE_USER_JL_P);
    }
    if (eval->context->limits.length)
        add_context_caps(eval, &caps);
    ScList in_force = {0};
    SC_EACH (ScCap, cap, caps) {
        cap->usage = find_usage(eval->state, cap, names);
        if (cap->limit->style <= SC_STYLE_OPTION || !is_replaced(eval, cap->limit, caps))
            sc_list_add(eval->arena, &in_force, cap);
    }
    return in_force;
}

double sc_cap_on_host(ScEvaluation *eval, const ScCap *cap, const ScHostSpec *spec)
{
    if (cap->limit->percent)
        return cap->amount > 0
                   ? ceil(sc_host_room(eval, spec, cap->limit->resource) * cap->amount / 100)
                   : 0;
    if (cap->limit->limited != SC_LIMITS_SLOTS_PER_CPU || cap->amount == 0)
        return cap->amount;
    gint64 processors = sc_host_processors(eval, spec);
    return processors ? ceil(cap->amount * (double)processors - 1e-9) : INFINITY;
}

static const char *listed(ScEvaluation *eval, const ScConsumer *consumer)
{
    const gsize longest = 40;
    const char *text = sc_list_join(eval->arena, consumer->names, " ");
    return strlen(text) > longest ? sc_text_quote(eval->arena, text) : text;
}

/* Whose counter it is, or NULL if it is everyone's. */
static const char *holder_of(ScEvaluation *eval, const ScCap *cap)
{
    static const char *const nouns[] = {[SC_BY_PROJECT] = "project",
                                        [SC_BY_APP] = "application",
                                        [SC_BY_LICENSE_PROJECT] = "licence project"};
    const ScConsumer *users = &cap->limit->consumers[SC_BY_USER];
    const char *user = eval->context->user.name;
    if (cap->group)
        return sc_printf(eval->arena, "group %s", cap->group);
    if (users->names.length == 1 && g_strcmp0(sc_list_first(users->names), user) == 0)
        return sc_printf(eval->arena, "user %s", user);
    if (users->each)
        return "each user";
    if (users->names.length && !sc_list_is_all(users->names))
        return sc_printf(eval->arena, users->names.length > 1 ? "the pool of %s" : "group %s",
                         listed(eval, users));
    for (ScConsumerKind kind = SC_BY_PROJECT; kind < SC_CONSUMERS; kind++) {
        if (cap->limit->consumers[kind].names.length)
            return sc_printf(eval->arena, "%s %s", nouns[kind], consumer_name(eval, kind));
    }
    return NULL;
}

const char *sc_cap_text(ScEvaluation *eval, const ScCap *cap, const char *amount)
{
    const ScLimit *limit = cap->limit;
    const char *holder = holder_of(eval, cap);
    const char *where =
        cap->on_each_host ? (limit->hosts ? " on each host it covers" : " on each host")
        : limit->hosts    ? sc_printf(eval->arena, " on %s", listed(eval, &limit->host_names))
        : holder          ? ""
                          : " in all";
    if (limit->stated && !holder)
        return sc_printf(eval->arena, "the limit that LSF names allows %s", amount);
    if (limit->consumers[SC_BY_QUEUE].names.length && eval->result->queue)
        return sc_printf(eval->arena, "queue %s allows %s%s%s%s", eval->result->queue,
                         holder ? holder : "", holder ? " " : "", amount, where);
    return sc_printf(eval->arena, "%s %s%s",
                     holder ? sc_printf(eval->arena, "%s is allowed", holder)
                            : "the cluster allows",
                     amount, where);
}

/* Only wording that has been seen in LSF's own output or manuals. */
static const char *pending_text(const ScCap *cap)
{
    const ScLimit *limit = cap->limit;
    if (limit->style == SC_STYLE_UJOB)
        return "User has reached the per-user job slot limit of the queue";
    if (limit->style == SC_STYLE_QJOB)
        return "The queue has reached its job slot limit";
    if (limit->style == SC_STYLE_MAX_JOBS && !cap->group)
        return "The user has reached his/her job slot limit";
    if (limit->style != SC_STYLE_SECTION || limit->host_names.names.length ||
        limit->limited == SC_LIMITS_JOBS)
        return NULL;
    return limit->consumers[SC_BY_QUEUE].names.length
               ? "Resource limit defined on queue has been reached"
               : NULL;
}

ScReason *sc_cap_reason(ScEvaluation *eval, const ScCap *cap, ScVerdict effect, const char *message)
{
    const ScLimit *limit = cap->limit;
    ScCode code = limit->limited == SC_LIMITS_JOBS       ? SC_CODE_LIMIT_JOBS
                  : limit->limited == SC_LIMITS_RESOURCE ? SC_CODE_LIMIT_RESOURCE
                  : cap->on_each_host                    ? SC_CODE_LIMIT_HOST_SLOTS
                                                         : SC_CODE_LIMIT_SLOTS;
    ScReason *reason = sc_reason_new(eval->arena, effect, code, "%s", message);
    reason->limit = limit->name;
    reason->source = limit->location;
    reason->lsf_text = effect == SC_FITS ? NULL : pending_text(cap);
    reason->resource = limit->resource;
    reason->in_mb = limit->resource && sc_builtin_measure(limit->resource) != SC_MEASURE_PLAIN;
    reason->replaceable = limit->style > SC_STYLE_OPTION || limit->members.length;
    gboolean names_users = limit->consumers[SC_BY_USER].names.length &&
                           !sc_list_is_all(limit->consumers[SC_BY_USER].names);
    reason->kinds = SC_KIND(SC_REC_LIMIT) | SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION) |
                    (names_users ? SC_USER_KINDS : 0) |
                    (limit->resource ? SC_KIND(SC_REC_RESERVATION_USAGE) : 0);
    if (limit->host_names.names.length) {
        reason->kinds |= SC_HOST_KINDS;
        reason->needs_host_list = TRUE;
    }
    return reason;
}
