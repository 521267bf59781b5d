#include "eval/limits/match.h"

#include "base/text.h"
#include "cluster/limit.h"
#include "cluster/limit_index.h"
#include "eval/hosts/hardware.h"
#include "eval/settings.h"
#include "resreq/names.h"

#include <math.h>
#include <string.h>

static ScList only(ScPass *pass, const char *name)
{
    ScList names = {0};
    sc_list_add(pass->arena, &names, name);
    return names;
}

/* The job's name for a consumer: NULL if it is not known, "" if it has none. */
static const char *consumer_name(const ScPass *pass, ScConsumerKind kind)
{
    const char *option = kind == SC_BY_PROJECT ? "-P" : kind == SC_BY_APP ? "-app" : "-Lp";
    const char *name =
        kind == SC_BY_QUEUE ? pass->result->queue : sc_request_value(pass->request, option);
    if (name || kind == SC_BY_QUEUE)
        return kind == SC_BY_QUEUE && pass->queue ? pass->queue->name : name;
    if (kind != SC_BY_LICENSE_PROJECT)
        name = sc_settings_value(&pass->site->settings,
                                 kind == SC_BY_APP ? "DEFAULT_APPLICATION" : "DEFAULT_PROJECT");
    return name ? name : kind == SC_BY_PROJECT ? "default" : "";
}

/* With ENFORCE_ONE_UG_LIMITS, only the group of -G counts among the user's. */
static gboolean is_other_group(const ScPass *pass, const char *name)
{
    const char *chosen = sc_request_value(pass->request, "-G");
    return chosen && strcmp(chosen, name) != 0 &&
           g_hash_table_contains(pass->site->user_groups, name) &&
           sc_settings_is_on(&pass->site->settings, "ENFORCE_ONE_UG_LIMITS");
}

static ScTruth user_matches(ScPass *pass, ScList names)
{
    if (sc_list_is_all(names))
        return SC_YES;
    ScList counted = {0};
    gboolean includes = FALSE;
    SC_EACH (const char, name, names) {
        if (!is_other_group(pass, name)) {
            sc_list_add(pass->arena, &counted, name);
            includes |= *name != '~';
        }
    }
    return includes || counted.length == names.length ? sc_rule_user_in(pass, counted, SC_YES)
                                                      : SC_NO;
}

static void skip_limit(ScPass *pass, const char *name, const char *place)
{
    const guint most_listed = 6;
    if (pass->result->not_checked.length < most_listed)
        sc_pass_skip(pass,
                     sc_printf(pass->arena, "whether %s (%s) applies to this job", name, place));
}

static gboolean applies(ScPass *pass, const ScLimit *limit, const char *const *names)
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
        truth = user_matches(pass, limit->consumers[SC_BY_USER].names);
        if (truth == SC_MAYBE)
            skip_limit(pass, limit->name, limit->place);
    }
    return truth == SC_YES;
}

static ScCap *add_cap(ScPass *pass, ScList *caps, const ScLimit *limit)
{
    ScCap cap = {limit, limit->host_names.each, limit->amount.value, NULL, NULL};
    if (limit->limited == SC_LIMITS_RESOURCE && !limit->percent)
        cap.amount = sc_rule_amount_in(pass, limit->resource, limit->amount, SC_IN_LIMIT_SECTION);
    sc_list_add(pass->arena, caps, SC_COPY(pass->arena, ScCap, &cap));
    return sc_list_last(*caps);
}

static void add_row_cap(ScPass *pass, ScList *caps, const ScUserRow *row, ScLimitStyle style,
                        const char *group)
{
    double amount = !row ? -1 : style == SC_STYLE_MAX_JOBS ? row->max_jobs : row->per_cpu;
    if (amount < 0)
        return;
    ScLimit *limit = sc_limit_new_old(pass->arena, style, amount, row->place);
    limit->consumers[SC_BY_USER] =
        (ScConsumer){only(pass, group                      ? group
                                : pass->context->user.name ? pass->context->user.name
                                                           : "all"),
                     !group};
    add_cap(pass, caps, limit)->group = group;
}

static double row_amount(const ScUserRow *row, ScLimitStyle style)
{
    double amount = style == SC_STYLE_MAX_JOBS ? row->max_jobs : row->per_cpu;
    return amount < 0 ? INFINITY : amount;
}

static gboolean holds_everyone(const ScSite *site, const char *name)
{
    const ScUserGroup *group = g_hash_table_lookup(site->user_groups, name);
    return group && sc_list_has_string(group->members, "all");
}

/* The user's own row, else the tightest of their groups' "@" rows, else the default. */
static const ScUserRow *row_of_user(ScPass *pass, ScLimitStyle style, const ScUserRow *fallback)
{
    const ScUserRow *tightest = NULL;
    gboolean unsure = !pass->context->user.name;
    SC_EACH (const ScUserRow, row, pass->site->user_rows) {
        if (!row->each && g_strcmp0(row->name, pass->context->user.name) == 0)
            return row;
        ScTruth member = row->each && !holds_everyone(pass->site, row->name)
                             ? user_matches(pass, only(pass, row->name))
                             : SC_NO;
        unsure |= member == SC_MAYBE;
        if (member == SC_YES && (!tightest || row_amount(row, style) < row_amount(tightest, style)))
            tightest = row;
    }
    if (!tightest && unsure && fallback)
        skip_limit(pass, "the default row", fallback->place);
    return tightest ? tightest : unsure ? NULL : fallback;
}

static void add_user_caps(ScPass *pass, ScList *caps, ScLimitStyle style)
{
    const ScSite *site = pass->site;
    const ScUserRow *fallback = NULL;
    ScList groups_with_rows = {0};
    SC_EACH (const ScUserRow, row, site->user_rows) {
        if (strcmp(row->name, "default") == 0) {
            fallback = row;
        } else if (!row->each && g_strcmp0(row->name, pass->context->user.name) != 0 &&
                   (g_hash_table_contains(site->user_groups, row->name) ||
                    sc_list_has_string(pass->context->user.groups, row->name))) {
            ScTruth member = user_matches(pass, only(pass, row->name));
            sc_list_add(pass->arena, &groups_with_rows, row->name);
            if (member == SC_YES)
                add_row_cap(pass, caps, row, style, row->name);
            else if (member == SC_MAYBE && isfinite(row_amount(row, style)))
                skip_limit(pass, sc_printf(pass->arena, "the limit of group %s", row->name),
                           row->place);
        }
    }
    add_row_cap(pass, caps, row_of_user(pass, style, fallback), style, NULL);
    if (!fallback || isinf(row_amount(fallback, style)))
        return;
    SC_EACH (const ScUserGroup, group, site->user_group_list) {
        if (!sc_list_has_string(groups_with_rows, group->name) &&
            user_matches(pass, only(pass, group->name)) == SC_YES &&
            sc_guess(pass, SC_GUESS_DEFAULT_GROUP) == 0)
            add_row_cap(pass, caps, fallback, style, group->name);
    }
}

static gboolean is_replaced(ScPass *pass, const ScLimit *old, ScList caps)
{
    ScLikeness best = SC_DIFFERENT;
    SC_EACH (const ScCap, cap, caps) {
        ScLikeness likeness = sc_limit_likeness(cap->limit, old);
        /* JL/U stays on the hosts that the section does not name. */
        best = MAX(best, old->hosts && cap->limit->hosts ? MIN(likeness, SC_SIMILAR) : likeness);
    }
    return best == SC_EQUIVALENT || (best == SC_SIMILAR && sc_guess(pass, SC_GUESS_EQUIVALENCE));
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

static const ScUsage *find_usage(const ScSite *site, const ScCap *cap, const char *const *names)
{
    ScLimitStyle style = cap->limit->style;
    const char *holder = cap->group ? cap->group : names[SC_BY_USER];
    if (style == SC_STYLE_MAX_JOBS || style == SC_STYLE_OPTION)
        return holder ? g_hash_table_lookup(site->user_usage, holder) : NULL;
    if (style == SC_STYLE_QJOB)
        return names[SC_BY_QUEUE] ? g_hash_table_lookup(site->queue_usage, names[SC_BY_QUEUE])
                                  : NULL;
    SC_EACH (const ScUsage, usage, site->limit_usage) {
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
static void add_context_caps(ScPass *pass, ScList *caps)
{
    ScList kept = {0};
    ScList from_site = *caps;
    SC_EACH (ScCap, cap, from_site) {
        gboolean raised = FALSE;
        SC_EACH (const ScLimit, limit, pass->context->limits)
            raised |= is_same_limit(cap, limit) && limit->amount.value > cap->limit->amount.value;
        if (!raised)
            sc_list_add(pass->arena, &kept, cap);
    }
    guint site_count = kept.length;
    SC_EACH (const ScLimit, limit, pass->context->limits) {
        gboolean known = FALSE;
        for (guint i = 0; i < site_count; i++)
            known |= is_same_limit(kept.items[i], limit);
        if (!known)
            add_cap(pass, &kept, limit);
    }
    *caps = kept;
}

ScList sc_find_caps(ScPass *pass)
{
    const char *names[SC_CONSUMERS] = {[SC_BY_USER] = pass->context->user.name};
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS && pass->site->limits.length;
         kind++)
        names[kind] = consumer_name(pass, kind);
    ScList caps = {0};
    ScList near = sc_limits_near(pass->arena, pass->site, &pass->context->user, names);
    SC_EACH (const ScLimit, limit, near) {
        if (applies(pass, limit, names))
            add_cap(pass, &caps, limit);
    }
    if (pass->site->user_rows.length) {
        add_user_caps(pass, &caps, SC_STYLE_MAX_JOBS);
        add_user_caps(pass, &caps, SC_STYLE_USER_JL_P);
    }
    if (pass->context->limits.length)
        add_context_caps(pass, &caps);
    ScList in_force = {0};
    SC_EACH (ScCap, cap, caps) {
        cap->usage = find_usage(pass->site, cap, names);
        if (cap->limit->style <= SC_STYLE_OPTION || !is_replaced(pass, cap->limit, caps))
            sc_list_add(pass->arena, &in_force, cap);
    }
    return in_force;
}

double sc_cap_on_host(ScPass *pass, const ScCap *cap, const ScShape *shape)
{
    if (cap->limit->percent)
        return cap->amount > 0
                   ? ceil(sc_host_room(pass, shape, cap->limit->resource) * cap->amount / 100)
                   : 0;
    if (cap->limit->limited != SC_LIMITS_SLOTS_PER_CPU || cap->amount == 0)
        return cap->amount;
    gint64 processors = sc_host_processors(pass, shape);
    return processors ? ceil(cap->amount * (double)processors - 1e-9) : INFINITY;
}

static const char *listed(ScPass *pass, const ScConsumer *consumer)
{
    const gsize longest = 40;
    const char *text = sc_list_join(pass->arena, consumer->names, " ");
    return strlen(text) > longest ? sc_text_quote(pass->arena, text) : text;
}

/* Whose counter it is, or NULL if it is everyone's. */
static const char *holder_of(ScPass *pass, const ScCap *cap)
{
    static const char *const nouns[] = {[SC_BY_PROJECT] = "project",
                                        [SC_BY_APP] = "application",
                                        [SC_BY_LICENSE_PROJECT] = "licence project"};
    const ScConsumer *users = &cap->limit->consumers[SC_BY_USER];
    const char *user = pass->context->user.name;
    if (cap->group)
        return sc_printf(pass->arena, "group %s", cap->group);
    if (users->names.length == 1 && g_strcmp0(sc_list_first(users->names), user) == 0)
        return sc_printf(pass->arena, "user %s", user);
    if (users->each)
        return "each user";
    if (users->names.length && !sc_list_is_all(users->names))
        return sc_printf(pass->arena, users->names.length > 1 ? "the pool of %s" : "group %s",
                         listed(pass, users));
    for (ScConsumerKind kind = SC_BY_PROJECT; kind < SC_CONSUMERS; kind++) {
        if (cap->limit->consumers[kind].names.length)
            return sc_printf(pass->arena, "%s %s", nouns[kind], consumer_name(pass, kind));
    }
    return NULL;
}

const char *sc_cap_text(ScPass *pass, const ScCap *cap, const char *amount)
{
    const ScLimit *limit = cap->limit;
    const char *holder = holder_of(pass, cap);
    const char *where =
        cap->on_each_host ? (limit->hosts ? " on each host it covers" : " on each host")
        : limit->hosts    ? sc_printf(pass->arena, " on %s", listed(pass, &limit->host_names))
        : holder          ? ""
                          : " in all";
    if (limit->stated && !holder)
        return sc_printf(pass->arena, "the limit that LSF names allows %s", amount);
    if (limit->consumers[SC_BY_QUEUE].names.length && pass->result->queue)
        return sc_printf(pass->arena, "queue %s allows %s%s%s%s", pass->result->queue,
                         holder ? holder : "", holder ? " " : "", amount, where);
    return sc_printf(pass->arena, "%s %s%s",
                     holder ? sc_printf(pass->arena, "%s is allowed", holder)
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

ScReason *sc_cap_reason(ScPass *pass, const ScCap *cap, ScVerdict effect, const char *message)
{
    const ScLimit *limit = cap->limit;
    const char *code = limit->limited == SC_LIMITS_JOBS       ? "limit-jobs"
                       : limit->limited == SC_LIMITS_RESOURCE ? "limit-resource"
                       : cap->on_each_host                    ? "limit-host-slots"
                                                              : "limit-slots";
    ScReason *reason = sc_reason_new(pass->arena, effect, code, "%s", message);
    reason->limit = limit->name;
    reason->source = limit->place;
    reason->lsf_text = effect == SC_FITS ? NULL : pending_text(cap);
    reason->resource = limit->resource;
    reason->in_mb = limit->resource && sc_builtin_measure(limit->resource) != SC_MEASURE_PLAIN;
    reason->replaceable = limit->style > SC_STYLE_OPTION || limit->folded;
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
