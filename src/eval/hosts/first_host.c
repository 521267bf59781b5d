#include "eval/hosts/first_host.h"

#include "eval/hosts/explain.h"
#include "eval/limits/cap.h"
#include "solver/solve.h"

static void start_on_marked_host(const ScProblemBuild *build, ScProblem *problem)
{
    ScHostClass *classes = sc_copy_classes(build->eval->arena, problem);
    for (guint i = 0; i < problem->class_count; i++) {
        const ScCandidate *candidate = build->usable.items[i];
        classes[i].fits[0].can_be_first &=
            sc_host_set_has(build->eval->first_hosts.marked, candidate->host) != SC_NO;
    }
}

static void allow_one_marked_host(const ScProblemBuild *build, ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    ScFirstHosts first = eval->first_hosts;
    gboolean listed_twice = FALSE;
    SC_EACH (const ScCandidate, candidate, build->usable)
        listed_twice |= sc_host_set_has(first.marked, candidate->host) == SC_YES &&
                        sc_host_set_has(first.only_marked, candidate->host) != SC_YES;
    gboolean all_count = listed_twice && sc_reading(eval, SC_RULE_FIRST_HOST_TWICE);
    ScJobCap *job_caps = SC_NEW_ARRAY(eval->arena, ScJobCap, problem->job_cap_count + 1);
    for (guint i = 0; i < problem->job_cap_count; i++)
        job_caps[i] = problem->job_caps[i];
    job_caps[problem->job_cap_count++] = (ScJobCap){
        SC_JOB_CAP_HOSTS, 1, sc_build_pool(build, all_count ? first.marked : first.only_marked)};
    problem->job_caps = job_caps;
}

static gboolean is_impossible(const ScEvaluation *eval, const ScProblem *problem)
{
    return sc_solve_any(eval->arena, problem, &(ScList){0}) == SC_NO;
}

ScReason *sc_require_first_host(const ScProblemBuild *build, ScProblem *problem)
{
    ScEvaluation *eval = build->eval;
    if (!eval->first_hosts.marked || build->candidates.open ||
        (build->plan->size.tasks.max == 1 && sc_reading(eval, SC_RULE_FIRST_HOST_SERIAL)) ||
        is_impossible(eval, problem))
        return NULL;
    start_on_marked_host(build, problem);
    gboolean none_suits = is_impossible(eval, problem);
    allow_one_marked_host(build, problem);
    if (!none_suits && !is_impossible(eval, problem))
        return NULL;
    gboolean of_queue = eval->queue && eval->first_hosts.marked == eval->queue->first_hosts.marked;
    const char *sentence = none_suits ? sc_say_no_first_host : sc_say_only_one_first_host;
    ScReason *reason =
        sc_reason_new(eval->arena, SC_NEVER, SC_CODE_FIRST_HOST,
                      SC_SAY(eval->arena, sentence, .text = of_queue ? "HOSTS" : "-m"));
    if (of_queue) {
        reason->limit = "HOSTS";
        reason->limit_location = eval->queue->hosts_location;
    }
    sc_rest_on_hosts(build, reason);
    /* The limits have already narrowed the problem, so the reason may depend on any of them. */
    SC_EACH (const ScCap, cap, eval->caps)
        sc_grounds_unite(
            eval->arena, &reason->grounds,
            &sc_cap_reason(eval->arena, cap, SC_NEVER, SC_SAY(eval->arena, sc_say_text))->grounds);
    return reason;
}
