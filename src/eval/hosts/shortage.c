/* Applies the conditions of one term to the hosts, one after another, and counts the hosts that
 * each leaves. Those counts are the reason's funnel. The condition that leaves none is the reason.
 */
#include "eval/hosts/explain.h"

#include "eval/hosts/funnel.h"
#include "resreq/print.h"
#include "solver/bounds.h"

static ScReason *never(const ScFunnel *funnel, ScCode code, const ScStatement *statement)
{
    return sc_reason_new(funnel->arena, SC_NEVER, code, statement);
}

static const struct {
    const char *label, *reason;
} stages[] = {
    [SC_STAGE_QUEUE] = {sc_say_step_queue, sc_say_queue_has_no_hosts},
    [SC_STAGE_CHOSEN] = {sc_say_step_chosen, sc_say_chosen_hosts_unusable},
    [SC_STAGE_PARTITION] = {sc_say_step_partition, sc_say_no_share_in_partition},
    [SC_STAGE_RESERVED] = {sc_say_step_not_reserved, sc_say_hosts_reserved},
    [SC_STAGE_AFFINITY] = {sc_say_step_affinity, sc_say_affinity_off},
    [SC_STAGE_COMPUTE_UNIT] = {sc_say_step_compute_unit, sc_say_no_compute_unit},
    [SC_STAGE_CLAUSES] = {sc_say_step_clause, sc_say_no_host_meets},
};

static ScReason *follow_stages(ScFunnel *funnel)
{
    const ScProblemBuild *build = funnel->build;
    ScList clauses = build->candidates.clauses[funnel->index];
    gint64 *removed = SC_NEW_ARRAY(funnel->arena, gint64, SC_STAGE_CLAUSES + clauses.length);
    const char *partition = NULL;
    SC_EACH (const ScCandidate, candidate, build->candidates.all) {
        if (candidate->stage[funnel->index] == SC_STAGE_PARTITION)
            partition = candidate->partition->name;
        if (candidate->host != SC_UNLISTED && candidate->stage[funnel->index] != SC_ELIGIBLE)
            removed[candidate->stage[funnel->index]] += candidate->count;
    }
    sc_funnel_step(funnel, build->eval->state->host_count,
                   SC_SAY(funnel->arena, build->eval->state->host_count == 1 ? sc_say_step_only
                                                                             : sc_say_step_all));
    for (guint stage = 0; stage < SC_STAGE_CLAUSES + clauses.length; stage++) {
        if (!removed[stage])
            continue;
        guint row = MIN(stage, SC_STAGE_CLAUSES);
        ScStatement *label =
            SC_SAY(funnel->arena, stages[row].label, .queue = build->eval->result->queue);
        if (row == SC_STAGE_CLAUSES)
            label->text = sc_expr_text(funnel->arena, clauses.items[stage - row]);
        if (!sc_funnel_step(funnel, funnel->hosts - removed[stage], label))
            continue;
        gboolean after_others = row == SC_STAGE_CLAUSES && funnel->steps.length > 2;
        return never(funnel, SC_CODE_NO_HOST,
                     SC_SAY(funnel->arena,
                            after_others ? sc_say_no_usable_host_meets : stages[row].reason,
                            .queue = label->queue, .name = partition, .text = label->text));
    }
    return NULL;
}

/* This never removes the last host: a host that is down is left out only if another matches. */
static ScReason *follow_known_size(ScFunnel *funnel)
{
    gint64 hosts = 0;
    for (guint i = 0; i < funnel->problem->class_count; i++) {
        const ScCandidate *candidate = funnel->build->usable.items[i];
        funnel->left[i] = candidate->stage[funnel->index] == SC_ELIGIBLE;
        hosts += funnel->left[i] ? candidate->count : 0;
    }
    sc_funnel_step(funnel, hosts, SC_SAY(funnel->arena, sc_say_step_known_size));
    return NULL;
}

static const ScTaskBounds *bounds_of(const ScFunnel *funnel, guint host_class)
{
    return &funnel->build->bounds[(gsize)host_class * funnel->problem->term_count + funnel->index];
}

static ScReason *step_amount(ScFunnel *funnel, gint64 hosts, ScCode code, ScFigures figures)
{
    if (!sc_funnel_step(funnel, hosts,
                        SC_SAY(funnel->arena, sc_say_step_amount, .figures = figures)))
        return NULL;
    return never(funnel, code, SC_SAY(funnel->arena, sc_say_host_too_small, .figures = figures));
}

static ScReason *follow_slots(ScFunnel *funnel)
{
    gint64 hosts = 0;
    gint64 need = SC_OPEN; /* on the largest host */
    gint64 largest = 0;
    for (guint i = 0; i < funnel->problem->class_count; i++) {
        const ScHostClass *host_class = &funnel->problem->classes[i];
        if (!funnel->left[i])
            continue;
        gint64 charge = sc_charge_least(&host_class->fits[funnel->index].charge, funnel->fullest);
        if (host_class->slots >= largest) {
            need = host_class->slots > largest ? charge : MIN(need, charge);
            largest = host_class->slots;
        }
        funnel->left[i] = bounds_of(funnel, i)->by_slots >= funnel->fullest;
        hosts += funnel->left[i] ? host_class->count : 0;
    }
    return step_amount(funnel, hosts, SC_CODE_HOST_SLOTS,
                       sc_figures_of(NULL, (double)need, (double)largest));
}

static ScReason *follow_processor_units(ScFunnel *funnel)
{
    ScArena *arena = funnel->arena;
    gboolean has_affinity = funnel->simple->affinity != NULL;
    gint64 hosts = 0;
    gint64 most = 0;
    for (guint i = 0; i < funnel->problem->class_count; i++) {
        if (!funnel->left[i])
            continue;
        most = MAX(most, bounds_of(funnel, i)->by_processor_units);
        funnel->left[i] = bounds_of(funnel, i)->by_processor_units >= funnel->fullest;
        hosts += funnel->left[i] ? funnel->problem->classes[i].count : 0;
    }
    if (!sc_funnel_step(
            funnel, hosts,
            SC_SAY(arena, has_affinity ? sc_say_step_processor_units : sc_say_step_cpus)))
        return NULL;
    const ScStatement *largest = most ? SC_SAY(arena, sc_say_largest_takes, .count = most) : NULL;
    return never(funnel, SC_CODE_HOST_UNITS,
                 SC_SAY(arena, has_affinity ? sc_say_too_few_processor_units : sc_say_too_few_cpus,
                        .count = funnel->fullest, .part = largest,
                        .text = sc_section_text(arena, funnel->simple, SC_AFFINITY)));
}

static ScReason *follow_resource(ScFunnel *funnel, int resource)
{
    ScFigures figures =
        sc_figures_of(funnel->build->resources[resource], sc_term_need(funnel->term, resource), 0);
    const ScResource *own =
        g_hash_table_lookup(funnel->build->eval->state->resources, figures.resource);
    figures.are_licences = own && own->is_licence;
    /* For what is reserved once for the job, one host with enough of it will do. */
    gboolean once = funnel->term->per_job[resource] > 0;
    gboolean any_enough = FALSE;
    gint64 hosts = 0;
    for (guint i = 0; i < funnel->problem->class_count; i++) {
        const ScHostClass *host_class = &funnel->problem->classes[i];
        if (!funnel->left[i])
            continue;
        gboolean enough = !sc_exceeds(figures.need, host_class->room[resource]);
        figures.have = MAX(figures.have, host_class->room[resource]);
        any_enough |= enough;
        funnel->left[i] = enough || (once && host_class->fits[funnel->index].tasks);
        hosts += funnel->left[i] ? host_class->count : 0;
    }
    return step_amount(funnel, any_enough ? hosts : 0, SC_CODE_HOST_RESOURCE, figures);
}

static ScReason *follow_resources(ScFunnel *funnel)
{
    ScReason *reason = NULL;
    for (int resource = 0; !reason && funnel->build->resources[resource]; resource++)
        reason =
            sc_build_is_gpus(funnel->build, resource) ? NULL : follow_resource(funnel, resource);
    return reason;
}

/* The resource that runs out on some host before its slots do; or NULL. */
static const char *scarce_resource(const ScFunnel *funnel)
{
    for (int resource = 0; funnel->build->resources[resource]; resource++) {
        for (guint i = 0; i < funnel->problem->class_count; i++) {
            double need = funnel->term->per_task[resource] * (double)bounds_of(funnel, i)->by_slots;
            if (funnel->left[i] && sc_exceeds(need, funnel->problem->classes[i].room[resource]))
                return funnel->build->resources[resource];
        }
    }
    return NULL;
}

/* Hosts are left, but too few of them. */
static ScReason *count_hosts(ScFunnel *funnel)
{
    ScArena *arena = funnel->arena;
    const ScProblemTerm *term = funnel->term;
    gint64 hosts = sc_layout_hosts(term->layout, term->tasks).min;
    gint64 held = sc_bound_term(funnel->problem, funnel->index).capacity;
    ScStatement *statement =
        SC_SAY(arena, sc_say_hosts_hold_too_few,
               .figures = {.counted = SC_TASKS, (double)term->tasks.min, (double)held});
    if (hosts > funnel->hosts) {
        statement = SC_SAY(arena, sc_say_span_needs_hosts, .count = term->tasks.min,
                           .text = sc_section_text(arena, funnel->simple, SC_SPAN),
                           .figures = {.counted = SC_HOSTS, (double)hosts, (double)funnel->hosts});
    } else if (funnel->simple->same.length || funnel->build->plan->branch->same.length ||
               term->max_compute_units) {
        statement->sentence = sc_say_no_group_large_enough;
        statement->text =
            term->max_compute_units ? sc_section_text(arena, funnel->simple, SC_CU) : "same[...]";
    } else if (scarce_resource(funnel)) {
        statement->sentence = sc_say_hosts_lack_resource;
        statement->name = scarce_resource(funnel);
        if (g_str_equal(statement->name, SC_GPUS))
            statement->sentence = sc_say_hosts_lack_gpus;
    }
    return never(funnel, SC_CODE_TOO_FEW_HOSTS, statement);
}

/* bhosts shows such a host with more slots than one job can get, which would puzzle the user. */
static void name_cpu_bound(const ScProblemBuild *build, ScReason *reason)
{
    gint64 largest = 0;
    for (guint i = 0; i < build->problem.class_count; i++) {
        const ScHostSpec *spec = ((const ScCandidate *)build->usable.items[i])->spec;
        if (spec->mxj != SC_OPEN && spec->mxj > build->problem.classes[i].slots)
            largest = MAX(largest, spec->mxj);
    }
    if (largest)
        sc_reason_extend(reason,
                         SC_SAY(build->eval->arena, sc_say_bound_by_cpus, .count = largest));
}

static ScReason *explain_term(const ScProblemBuild *build, guint index)
{
    /* Each returns NULL if hosts are left. The last always gives a reason. */
    static ScReason *(*const conditions[])(ScFunnel *) = {
        follow_stages,  follow_known_size, follow_slots, follow_processor_units,
        sc_follow_gpus, follow_resources,  count_hosts};
    ScArena *arena = build->eval->arena;
    const ScProblemTerm *term = &build->problem.terms[index];
    ScFunnel funnel = {build,
                       &build->problem,
                       arena,
                       index,
                       sc_plan_term(build->plan, index)->simple,
                       term,
                       sc_term_fullest(term),
                       .left = SC_NEW_ARRAY(arena, gboolean, build->problem.class_count)};
    ScReason *reason = NULL;
    gboolean gpus_matter = FALSE;
    for (gsize i = 0; !reason; i++) {
        gint64 hosts = funnel.hosts;
        reason = conditions[i](&funnel);
        gpus_matter |= conditions[i] == count_hosts ||
                       (conditions[i] == sc_follow_gpus && funnel.hosts < hosts);
    }
    reason->grounds.holds_without_gpus = !gpus_matter;
    /* Hosts that are not known cannot be counted. */
    reason->funnel = build->candidates.open ? (ScList){0} : funnel.steps;
    if (reason->code == SC_CODE_HOST_SLOTS || reason->code == SC_CODE_TOO_FEW_HOSTS)
        name_cpu_bound(build, reason);
    if (build->problem.term_count > 1)
        sc_reason_extend(reason, SC_SAY(arena, sc_say_for_term, .count = index + 1));
    return reason;
}

void sc_rest_on_hosts(const ScProblemBuild *build, ScReason *reason)
{
    reason->grounds.kinds = SC_HOST_KINDS | SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION) |
                            SC_KIND(SC_REC_RESOURCE) | SC_KIND(SC_REC_RESOURCE_MAP);
    reason->grounds.needs_host_list = TRUE;
    if (build->eval->state->host_partitions.length)
        reason->grounds.kinds |=
            SC_KIND(SC_REC_HOST_PARTITION) | SC_USER_KINDS | SC_KIND(SC_REC_CLUSTER_ADMINS);
}

ScReason *sc_explain_shortage(const ScProblemBuild *build)
{
    ScArena *arena = build->eval->arena;
    guint terms = build->problem.term_count;
    ScReason *reason = NULL;
    for (guint i = 0; !reason && i < terms; i++)
        reason = sc_bound_term(&build->problem, i).feasible ? NULL : explain_term(build, i);
    if (!reason)
        reason = sc_reason_new(
            arena, SC_NEVER, SC_CODE_NO_PLACEMENT,
            SC_SAY(arena, terms > 1 ? sc_say_terms_do_not_fit_together : sc_say_layout_impossible));
    sc_rest_on_hosts(build, reason);
    return reason;
}
