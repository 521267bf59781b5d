#include "eval/limits/check.h"

#include "eval/hosts/shortage.h"
#include "resreq/names.h"
#include "solver/solve.h"

#include <math.h>

/* A cap on the whole job, and the reason to give if it cannot be met. */
typedef struct {
    ScJobCap job_cap;
    ScReason *reason;
} Bound;

typedef struct {
    const ScProblemBuild *build;
    ScEvaluation *eval;
    ScPlan *plan;
    ScProblem problem;
    ScList bounds; /* Bound: those that some placement meets by itself, as far as is known */
} Check;

static gboolean is_impossible(const Check *check, const ScProblem *problem)
{
    ScList shares = {0};
    return sc_solve_any(check->eval->arena, problem, &shares) == SC_NO;
}

static const char *amount_text(ScArena *arena, const char *resource, double amount,
                               gboolean with_noun)
{
    if (!resource)
        return with_noun ? sc_count_of(arena, (gint64)amount, "slot")
                         : sc_number_text(arena, amount);
    const char *number =
        (sc_builtin_measure(resource) != SC_MEASURE_PLAIN ? sc_memory_text
                                                          : sc_number_text)(arena, amount);
    return with_noun ? sc_printf(arena, "%s of %s", number,
                                 g_str_equal(resource, "mem") ? "memory" : resource)
                     : number;
}

/* The least that one host of the job must give, and the most that the cap lets any give. */
static ScInterval need_and_room(const Check *check, const ScCap *cap, const ScProblem *capped,
                                guint term)
{
    const ScProblem *own = &check->build->problem;
    const ScProblemTerm *part = &own->terms[term];
    gint64 fullest = sc_term_fullest(part);
    int resource =
        cap->limit->resource ? sc_board_resource(check->build, cap->limit->resource) : -1;
    ScInterval found = {INFINITY, 0};
    for (guint host_class = 0; host_class < own->class_count; host_class++) {
        const ScFit *fit = &own->classes[host_class].fits[term];
        if (fit->tasks < fullest)
            continue;
        if (capped->classes[host_class].fits[term].tasks >= fullest &&
            capped->classes[host_class].fits[term].anchors)
            return (ScInterval){0, 0};
        double need = resource < 0 ? (double)sc_charge_least(&fit->charge, fullest)
                                   : part->per_job[resource] + part->per_host[resource] +
                                         part->per_task[resource] * (double)fullest;
        double room = resource < 0 ? (double)capped->classes[host_class].slots
                                   : capped->classes[host_class].room[resource];
        if (need - room < found.min - found.max)
            found = (ScInterval){need, room};
    }
    return found;
}

static ScReason *explain_host_cap(const Check *check, const ScCap *cap, const ScProblem *capped)
{
    ScEvaluation *eval = check->eval;
    ScArena *arena = eval->arena;
    const char *resource = cap->limit->resource;
    if (cap->limit->limited == SC_LIMITS_JOBS)
        return sc_cap_reason(eval, cap, SC_NEVER, sc_cap_text(eval, cap, "no jobs"));
    guint term = 0;
    while (term + 1 < capped->term_count && sc_bound_term(capped, term).feasible)
        term++;
    ScInterval host = need_and_room(check, cap, capped, term);
    ScReason *reason = NULL;
    if (host.min > host.max && isfinite(host.min)) {
        reason = sc_cap_reason(
            eval, cap, SC_NEVER,
            sc_printf(arena, "this job needs %s on one host, but %s",
                      amount_text(arena, resource, host.min, TRUE),
                      sc_cap_text(eval, cap, amount_text(arena, resource, host.max, FALSE))));
        reason->need = host.min;
        reason->have = host.max;
        reason->needs_host_list = cap->limit->hosts || cap->limit->percent ||
                                  cap->limit->limited == SC_LIMITS_SLOTS_PER_CPU;
        return reason;
    }
    const char *share =
        cap->limit->percent
            ? sc_printf(arena, "%s%% of %s", sc_number_text(arena, cap->amount), resource)
        : cap->limit->limited == SC_LIMITS_SLOTS_PER_CPU
            ? sc_printf(arena, "%s slots for each CPU", sc_number_text(arena, cap->amount))
            : amount_text(arena, resource, cap->amount, TRUE);
    ScBounds bounds = sc_bound_term(capped, term);
    reason = sc_cap_reason(
        eval, cap, SC_NEVER,
        sc_printf(arena, "%s, so the hosts %s this job's %s", sc_cap_text(eval, cap, share),
                  bounds.feasible ? "cannot hold"
                                  : sc_printf(arena, "hold only " SC_COUNT " of", bounds.capacity),
                  sc_count_of(arena,
                              bounds.feasible ? check->plan->size.tasks.min
                                              : capped->terms[term].tasks.min,
                              "task")));
    reason->need = bounds.feasible ? NAN : (double)capped->terms[term].tasks.min;
    reason->have = bounds.feasible ? NAN : (double)bounds.capacity;
    reason->in_mb = FALSE;
    reason->unit = "tasks";
    reason->resource = NULL;
    return reason;
}

static void add_together(Check *check, ScList reasons)
{
    const guint most_named = 6;
    ScArena *arena = check->eval->arena;
    ScReason *together = sc_reason_new(arena, SC_NEVER, SC_CODE_LIMITS_TOGETHER, "%s", "");
    ScList names = {0};
    SC_EACH (const ScReason, reason, reasons) {
        if (names.length < most_named)
            sc_list_add_once(arena, &names,
                             reason->source
                                 ? sc_printf(arena, "%s (%s)", reason->limit, reason->source)
                                 : reason->limit);
        together->kinds |= reason->kinds | SC_HOST_KINDS;
    }
    together->message =
        sc_printf(arena, "no placement on the hosts keeps within all of these at once: %s",
                  sc_list_join(arena, names, ", "));
    together->needs_host_list = together->replaceable = TRUE;
    sc_list_add(arena, &check->plan->reasons, together);
}

/* Returns a reason for each cap that takes room away, which names it. */
static ScList check_host_caps(Check *check, ScList caps)
{
    gboolean binds = FALSE;
    ScProblem capped = sc_board_capped(check->build, caps, &binds);
    gboolean impossible = binds && is_impossible(check, &capped);
    guint before = check->plan->reasons.length;
    ScList binding = {0};
    for (guint i = 0; i < caps.length && binds; i++) {
        if (!sc_board_cap_binds(check->build, caps.items[i]))
            continue;
        sc_list_add(check->eval->arena, &binding,
                    sc_cap_reason(check->eval, caps.items[i], SC_NEVER, ""));
        if (!impossible)
            continue;
        ScList one = {0};
        sc_list_add(check->eval->arena, &one, caps.items[i]);
        ScProblem alone = sc_board_capped(check->build, one, &(gboolean){FALSE});
        if (is_impossible(check, &alone))
            sc_list_add(check->eval->arena, &check->plan->reasons,
                        explain_host_cap(check, caps.items[i], &alone));
    }
    if (impossible && check->plan->reasons.length == before)
        add_together(check, binding);
    if (!impossible)
        check->problem = capped;
    return binding;
}

static void add_bound(Check *check, ScJobCap job_cap, ScReason *reason)
{
    Bound bound = {job_cap, reason};
    if (sc_exceeds(reason->need, reason->have))
        sc_list_add(check->eval->arena, &check->plan->reasons, reason);
    else
        sc_list_add(check->eval->arena, &check->bounds, SC_COPY(check->eval->arena, Bound, &bound));
}

static const char *need_text(const Check *check, const char *resource, double need)
{
    ScSize size = check->plan->size;
    gboolean varies = resource ? size.hosts.min < size.hosts.max || size.tasks.min < size.tasks.max
                               : size.slots.min < size.slots.max;
    if (g_strcmp0(resource, "mem") == 0)
        varies = size.memory.min < size.memory.max;
    return sc_printf(check->eval->arena, "this job needs %s%s", varies ? "at least " : "",
                     amount_text(check->eval->arena, resource, need, TRUE));
}

/* bsub itself holds the tasks against these two. */
static void refuse_at_submission(const Check *check, const ScCap *cap, ScReason *reason)
{
    ScLimitStyle style = cap->limit->style;
    if ((style != SC_STYLE_UJOB && (style != SC_STYLE_MAX_JOBS || cap->group)) ||
        (double)check->plan->size.tasks.min <= cap->amount)
        return;
    reason->effect = SC_REJECTED;
    reason->lsf_text = style == SC_STYLE_UJOB
                           ? "Queue does not have enough per-user job slots. Job not submitted."
                           : NULL;
}

static void check_job_cap(Check *check, const ScCap *cap)
{
    ScEvaluation *eval = check->eval;
    const char *resource = cap->limit->resource;
    ScJobCap job_cap = {resource ? sc_board_resource(check->build, resource) : SC_JOB_CAP_SLOTS,
                        cap->amount, sc_board_pool(check->build, cap->limit->hosts)};
    gboolean on_jobs = cap->limit->limited == SC_LIMITS_JOBS;
    if ((resource && job_cap.measure < 0) || (on_jobs && cap->amount >= 1))
        return;
    double need = ceil(sc_solve_least(&check->problem, &job_cap) * 1e6 - 0.5) / 1e6;
    /* There is no placement at all, which is another obstacle's to say. */
    if (isinf(need))
        need = 0;
    if (!resource && !job_cap.pool)
        need = MAX(need, (double)check->plan->size.slots.min);
    gboolean passed = sc_exceeds(need, cap->amount);
    const char *message =
        on_jobs ? sc_cap_text(eval, cap, "no jobs")
                : sc_printf(eval->arena, "%s%s, %s %s", need_text(check, resource, need),
                            job_cap.pool ? " there" : "", passed ? "but" : "and",
                            sc_cap_text(eval, cap,
                                        amount_text(eval->arena, resource, cap->amount, FALSE)));
    ScReason *reason = sc_cap_reason(eval, cap, SC_NEVER, message);
    reason->need = on_jobs ? MIN(need, 1) : need;
    reason->have = cap->amount;
    /* What the hosts add to the request's own least would change with further hosts. */
    if (need > (resource ? 0 : (double)check->plan->own_least_slots) &&
        !check->build->candidates.open &&
        !(!resource && (double)check->plan->own_least_slots > cap->amount && !job_cap.pool)) {
        reason->kinds |= SC_HOST_KINDS;
        reason->needs_host_list = TRUE;
    }
    refuse_at_submission(check, cap, reason);
    add_bound(check, job_cap, reason);
    const ScReason *margin = check->plan->margin;
    if (!passed && !resource && !job_cap.pool && !on_jobs &&
        (!margin || reason->have < margin->have)) {
        ScReason *within = SC_COPY(eval->arena, ScReason, reason);
        within->effect = SC_FITS;
        within->lsf_text = NULL;
        check->plan->margin = within;
    }
}

/* What ptile says of the hosts is known at submission, where bsub adds it up term by term and takes
 * the smallest alternative. */
static gint64 hosts_at_submission(const ScResult *result)
{
    gint64 fewest = SC_OPEN;
    SC_EACH (const ScPlan, plan, result->plans) {
        gint64 hosts = 0;
        SC_EACH (const ScTermPlan, term, plan->terms) {
            ScLayout layout = sc_layout_of(term->simple->span, term->size.tasks);
            hosts += layout.kind == SC_TILED ? sc_layout_hosts(layout, term->size.tasks).min
                                             : MIN(term->size.tasks.min, 1);
        }
        fewest = MIN(fewest, hosts);
    }
    return fewest;
}

static void check_host_limit(Check *check)
{
    const ScQueueConfig *queue = check->eval->queue;
    if (!queue || !queue->host_limit_location)
        return;
    ScJobCap job_cap = {SC_JOB_CAP_HOSTS, (double)queue->host_limit, NULL};
    gint64 declared = hosts_at_submission(check->eval->result);
    gboolean refused = declared > queue->host_limit;
    double need = refused ? (double)declared : sc_solve_least(&check->problem, &job_cap);
    if (isinf(need))
        return;
    ScReason *reason = sc_reason_new(
        check->eval->arena, refused ? SC_REJECTED : SC_NEVER, SC_CODE_HOST_LIMIT,
        "this job needs %s%s, but queue %s allows a job " SC_COUNT, refused ? "" : "at least ",
        sc_count_of(check->eval->arena, (gint64)need, "host"), queue->name, queue->host_limit);
    reason->limit = "HOSTLIMIT_PER_JOB";
    reason->unit = "hosts";
    reason->source = queue->host_limit_location;
    reason->need = need;
    reason->have = job_cap.amount;
    reason->kinds = SC_KIND(SC_REC_QUEUE) | (refused ? 0 : SC_HOST_KINDS);
    reason->needs_host_list = !refused;
    add_bound(check, job_cap, reason);
}

static void check_shared_resources(Check *check)
{
    for (int i = 0; check->build->resources[i]; i++) {
        const ScResource *resource =
            g_hash_table_lookup(check->eval->state->resources, check->build->resources[i]);
        if (!resource || resource->per_host || isinf(resource->most))
            continue;
        ScJobCap job_cap = {i, resource->most, NULL};
        double need = sc_solve_least(&check->problem, &job_cap);
        ScReason *reason =
            sc_reason_new(check->eval->arena, SC_NEVER, SC_CODE_SHARED_RESOURCE,
                          "%s, but the cluster has %s", need_text(check, resource->name, need),
                          sc_number_text(check->eval->arena, resource->most));
        reason->limit = reason->resource = resource->name;
        reason->source = resource->location;
        reason->need = need;
        reason->have = resource->most;
        reason->kinds = SC_KIND(SC_REC_RESOURCE) | SC_KIND(SC_REC_RESOURCE_MAP) |
                        SC_KIND(SC_REC_RESERVATION_USAGE);
        add_bound(check, job_cap, reason);
    }
}

static gboolean covers_nothing(const ScProblem *problem, const ScJobCap *job_cap)
{
    for (guint host_class = 0; host_class < problem->class_count; host_class++) {
        if (sc_job_cap_counts(job_cap, host_class))
            return FALSE;
    }
    return TRUE;
}

/* Keeps only the bounds that might decide anything, and makes them the puzzle's tallies. */
static void gather_tallies(Check *check)
{
    ScList kept = {0};
    SC_EACH (Bound, bound, check->bounds) {
        gboolean needless = covers_nothing(&check->problem, &bound->job_cap) ||
                            (bound->job_cap.measure == SC_JOB_CAP_SLOTS &&
                             bound->job_cap.amount >= (double)check->plan->size.slots.max);
        SC_EACH (Bound, other, kept) {
            if (needless || other->job_cap.measure != bound->job_cap.measure ||
                other->job_cap.pool != bound->job_cap.pool)
                continue;
            needless = TRUE;
            *other = other->job_cap.amount <= bound->job_cap.amount ? *other : *bound;
        }
        if (!needless)
            sc_list_add(check->eval->arena, &kept, bound);
    }
    ScJobCap *job_caps = SC_NEW_ARRAY(check->eval->arena, ScJobCap, kept.length);
    for (guint i = 0; i < kept.length; i++)
        job_caps[i] = ((const Bound *)kept.items[i])->job_cap;
    check->bounds = kept;
    check->problem.job_caps = job_caps;
    check->problem.job_cap_count = kept.length;
}

ScProblem sc_check_caps(const ScProblemBuild *build, ScPlan *plan, ScList caps)
{
    Check check = {build, build->eval, plan, build->problem, {0}};
    ScList on_hosts = {0};
    SC_EACH (const ScCap, cap, caps) {
        if (cap->on_each_host)
            sc_list_add(build->eval->arena, &on_hosts, cap);
    }
    ScList binding = check_host_caps(&check, on_hosts);
    SC_EACH (const ScCap, cap, caps) {
        if (!cap->on_each_host)
            check_job_cap(&check, cap);
    }
    check_host_limit(&check);
    check_shared_resources(&check);
    gather_tallies(&check);
    if (!plan->reasons.length && check.bounds.length && is_impossible(&check, &check.problem)) {
        SC_EACH (const Bound, bound, check.bounds)
            sc_list_add(build->eval->arena, &binding, bound->reason);
        add_together(&check, binding);
    }
    return check.problem;
}
