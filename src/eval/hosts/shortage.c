#include "eval/hosts/shortage.h"

#include "resreq/names.h"
#include "resreq/print.h"
#include "solver/bounds.h"

/* Follows one term through its conditions until no host is left. */
typedef struct {
    const ScProblemBuild *build;
    ScArena *arena;
    guint term;
    const ScSimple *simple;
    const ScProblemTerm *part;
    gint64 fullest;
    gboolean *left; /* by bin */
    gint64 hosts;
    ScReason *reason;
} Funnel;

gint64 sc_term_fullest(const ScProblemTerm *part)
{
    return MAX(sc_layout_fullest(part->layout, part->tasks).min, 1);
}

/* Records a step if it removes hosts. Returns whether it removed the last. */
static gboolean step(Funnel *funnel, gint64 hosts, const char *label)
{
    if (hosts == funnel->hosts && funnel->reason->funnel.length)
        return FALSE;
    ScFunnelStep entry = {hosts, label};
    sc_list_add(funnel->arena, &funnel->reason->funnel,
                SC_COPY(funnel->arena, ScFunnelStep, &entry));
    funnel->hosts = hosts;
    return hosts == 0;
}

static const char *clause_text(const Funnel *funnel, guint stage)
{
    const ScExpr *clause =
        funnel->build->candidates.clauses[funnel->term].items[stage - SC_STAGE_CLAUSES];
    return sc_printf(funnel->arena, "select[%s]", sc_expr_text(funnel->arena, clause));
}

static const char *stage_label(const Funnel *funnel, guint stage)
{
    static const char *const labels[] = {"", "asked for", "open to all jobs", "with affinity on",
                                         "in a compute unit"};
    if (stage == SC_STAGE_QUEUE)
        return sc_printf(funnel->arena, "in queue %s", funnel->build->eval->result->queue);
    return stage < SC_STAGE_CLAUSES ? labels[stage] : clause_text(funnel, stage);
}

static const char *stage_message(const Funnel *funnel, guint stage)
{
    static const char *const messages[] = {
        "", "none of the hosts asked for can be used",
        "every host that could be used is kept for jobs that name its exclusive resource",
        "no host that could be used has affinity turned on",
        "no host that could be used lies in such a compute unit"};
    if (stage == SC_STAGE_QUEUE)
        return sc_printf(funnel->arena, "queue %s has no hosts",
                         funnel->build->eval->result->queue);
    if (stage < SC_STAGE_CLAUSES)
        return messages[stage];
    return sc_printf(funnel->arena, "no host %smeets %s",
                     funnel->reason->funnel.length > 2 ? "that is left " : "",
                     clause_text(funnel, stage));
}

static gboolean follow_stages(Funnel *funnel)
{
    const ScProblemBuild *build = funnel->build;
    guint stages = SC_STAGE_CLAUSES + build->candidates.clauses[funnel->term].length;
    gint64 *removed = SC_NEW_ARRAY(funnel->arena, gint64, stages);
    SC_EACH (const ScCandidate, candidate, build->candidates.all) {
        if (candidate->hosts && candidate->stage[funnel->term] != SC_ELIGIBLE)
            removed[candidate->stage[funnel->term]] += candidate->count;
    }
    step(funnel, build->eval->state->host_count, "hosts");
    for (guint stage = 0; stage < stages; stage++) {
        if (removed[stage] &&
            step(funnel, funnel->hosts - removed[stage], stage_label(funnel, stage))) {
            funnel->reason->message = stage_message(funnel, stage);
            return TRUE;
        }
    }
    gint64 usable = 0;
    for (guint host_class = 0; host_class < build->sources.length; host_class++) {
        const ScCandidate *candidate = build->sources.items[host_class];
        funnel->left[host_class] = candidate->stage[funnel->term] == SC_ELIGIBLE;
        usable += funnel->left[host_class] ? candidate->count : 0;
    }
    funnel->reason->message = "every host that matches is down, and of unknown size";
    return step(funnel, usable, "up, or of known size");
}

static const ScRoom *room_of(const Funnel *funnel, guint host_class)
{
    return &funnel->build
                ->rooms[(gsize)host_class * funnel->build->problem.term_count + funnel->term];
}

static gboolean follow_slots(Funnel *funnel)
{
    const ScProblem *problem = &funnel->build->problem;
    gint64 hosts = 0;
    gint64 need = SC_OPEN;
    gint64 largest = 0;
    for (guint host_class = 0; host_class < problem->class_count; host_class++) {
        if (!funnel->left[host_class])
            continue;
        gint64 charge = sc_charge_least(&problem->classes[host_class].fits[funnel->term].charge,
                                        funnel->fullest);
        if (problem->classes[host_class].slots >= largest) {
            need = problem->classes[host_class].slots > largest ? charge : MIN(need, charge);
            largest = problem->classes[host_class].slots;
        }
        funnel->left[host_class] = room_of(funnel, host_class)->by_slots >= funnel->fullest;
        hosts += funnel->left[host_class] ? problem->classes[host_class].count : 0;
    }
    const char *slots = sc_count_of(funnel->arena, need, "slot");
    if (!step(funnel, hosts, sc_printf(funnel->arena, "with %s", slots)))
        return FALSE;
    funnel->reason->code = SC_CODE_HOST_SLOTS;
    funnel->reason->message = sc_printf(
        funnel->arena, "no host that matches has %s; the largest has " SC_COUNT, slots, largest);
    funnel->reason->need = (double)need;
    funnel->reason->have = (double)largest;
    return TRUE;
}

static gboolean follow_units(Funnel *funnel)
{
    const ScProblem *problem = &funnel->build->problem;
    gint64 hosts = 0;
    gint64 most = 0;
    for (guint host_class = 0; host_class < problem->class_count; host_class++) {
        most = funnel->left[host_class] ? MAX(most, room_of(funnel, host_class)->by_units) : most;
        funnel->left[host_class] &= room_of(funnel, host_class)->by_units >= funnel->fullest;
        hosts += funnel->left[host_class] ? problem->classes[host_class].count : 0;
    }
    if (!step(funnel, hosts,
              funnel->simple->affinity ? "with those processor units" : "with enough CPUs"))
        return FALSE;
    funnel->reason->code = SC_CODE_HOST_UNITS;
    funnel->reason->message = sc_printf(
        funnel->arena, "no host that matches can give %s %s%s",
        sc_count_of(funnel->arena, funnel->fullest, "task"),
        funnel->simple->affinity ? sc_section_text(funnel->arena, funnel->simple, SC_AFFINITY)
                                 : "a CPU each",
        most ? sc_printf(funnel->arena, "; the largest takes " SC_COUNT, most) : "");
    return TRUE;
}

static gboolean follow_resource(Funnel *funnel, int resource)
{
    const ScProblem *problem = &funnel->build->problem;
    const ScProblemTerm *part = funnel->part;
    const char *name = funnel->build->resources[resource];
    double need = part->per_job[resource] + part->per_host[resource] +
                  part->per_task[resource] * (double)funnel->fullest;
    gint64 hosts = 0;
    double largest = 0;
    for (guint host_class = 0; host_class < problem->class_count; host_class++) {
        largest = funnel->left[host_class]
                      ? MAX(largest, problem->classes[host_class].room[resource])
                      : largest;
        gboolean enough = funnel->left[host_class] &&
                          !sc_exceeds(need, problem->classes[host_class].room[resource]);
        hosts += enough ? problem->classes[host_class].count : 0;
        /* What is reserved once needs only one such host. */
        funnel->left[host_class] &= enough || part->per_job[resource] > 0;
    }
    ScReason *reason = funnel->reason;
    gboolean in_mb = sc_builtin_measure(name) != SC_MEASURE_PLAIN;
    const char *(*text)(ScArena *, double) = in_mb ? sc_memory_text : sc_number_text;
    const char *amount = sc_printf(funnel->arena, "%s of %s", text(funnel->arena, need),
                                   resource == 0 ? "memory" : name);
    if ((hosts && part->per_job[resource] > 0) ||
        !step(funnel, hosts, sc_printf(funnel->arena, "with %s", amount)))
        return FALSE;
    reason->code = SC_CODE_HOST_RESOURCE;
    reason->message = sc_printf(funnel->arena, "no host that matches has %s; the largest has %s",
                                amount, text(funnel->arena, largest));
    reason->need = need;
    reason->have = largest;
    reason->in_mb = in_mb;
    reason->resource = name;
    return TRUE;
}

/* Hosts are left, but too few of them. */
static void explain_shortage(Funnel *funnel)
{
    ScArena *arena = funnel->arena;
    const ScProblemTerm *part = funnel->part;
    ScReason *reason = funnel->reason;
    gint64 held = sc_bound_term(&funnel->build->problem, funnel->term).capacity;
    gint64 hosts = sc_layout_hosts(part->layout, part->tasks).min;
    const char *tasks = sc_count_of(arena, part->tasks.min, "task");
    gboolean grouped = funnel->simple->same.length || funnel->build->plan->branch->same.length ||
                       part->max_compute_units;
    reason->code = SC_CODE_TOO_FEW_HOSTS;
    reason->need = (double)part->tasks.min;
    reason->have = (double)held;
    if (hosts > funnel->hosts) {
        reason->message =
            sc_printf(arena, "%s " SC_COUNT " hosts, but only " SC_COUNT " can be used",
                      funnel->build->eval->context->own_rules
                          ? "this job needs"
                          : sc_printf(arena, "%s under %s need", tasks,
                                      sc_section_text(arena, funnel->simple, SC_SPAN)),
                      hosts, funnel->hosts);
        reason->need = (double)hosts;
        reason->have = (double)funnel->hosts;
    } else if (grouped) {
        reason->message = sc_printf(
            arena, "no set of hosts that %s allows holds %s; the largest holds " SC_COUNT,
            part->max_compute_units ? sc_section_text(arena, funnel->simple, SC_CU) : "same[...]",
            tasks, held);
    } else {
        reason->message = sc_printf(
            arena, "this job has %s, but the hosts that match hold only " SC_COUNT, tasks, held);
    }
}

static void explain_term(Funnel *funnel)
{
    if (follow_stages(funnel) || follow_slots(funnel) || follow_units(funnel))
        return;
    for (int resource = 0; funnel->build->resources[resource]; resource++) {
        if (follow_resource(funnel, resource))
            return;
    }
    explain_shortage(funnel);
}

ScReason *sc_explain_hosts(const ScProblemBuild *build)
{
    ScArena *arena = build->eval->arena;
    const ScProblem *problem = &build->problem;
    ScReason *reason = sc_reason_new(
        arena, SC_NEVER, SC_CODE_NO_PLACEMENT, "%s",
        problem->term_count > 1
            ? "each term fits the hosts by itself, but not all of them together"
            : "the hosts that match cannot take these tasks as span, same and cu demand");
    reason->kinds = SC_HOST_KINDS | SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION) |
                    SC_KIND(SC_REC_RESOURCE) | SC_KIND(SC_REC_RESOURCE_MAP);
    reason->needs_host_list = TRUE;
    for (guint term = 0; term < problem->term_count; term++) {
        if (sc_bound_term(problem, term).feasible)
            continue;
        Funnel funnel = {build,
                         arena,
                         term,
                         ((const ScTermPlan *)build->plan->terms.items[term])->simple,
                         &problem->terms[term],
                         sc_term_fullest(&problem->terms[term]),
                         SC_NEW_ARRAY(arena, gboolean, problem->class_count),
                         0,
                         reason};
        reason->code = SC_CODE_NO_HOST;
        explain_term(&funnel);
        if (problem->term_count > 1)
            reason->message = sc_printf(arena, "for term %u, %s", term + 1, reason->message);
        break;
    }
    return reason;
}
