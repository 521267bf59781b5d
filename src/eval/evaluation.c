#include "eval/evaluation.h"

const ScClusterState *sc_input_state(const ScInput *input, int minute)
{
    const ScClusterState *state = sc_cluster_state_at(input->cluster, minute);
    return state->by_saved_output && input->readings.of[SC_RULE_SOURCES] ? state->by_saved_output
                                                                         : state;
}

static void find_user(ScEvaluation *eval)
{
    const char *named = sc_request_value(eval->request, "-user");
    eval->user = &eval->context->user;
    if (named && g_strcmp0(named, eval->user->name) != 0 &&
        sc_reading(eval, SC_RULE_OTHER_USER) == 0)
        eval->user = SC_MAKE(eval->arena, ScUser, .name = named);
    ScMembership membership = {
        eval->state,       eval->user, SC_NO, eval->input.readings.of, .used = &eval->consulted,
        .work = eval->work};
    eval->certain_groups = sc_membership_new(eval->arena, membership);
    membership.unknown_name = SC_MAYBE;
    eval->possible_groups = sc_membership_new(eval->arena, membership);
}

ScEvaluation *sc_evaluation_new(const ScInput *input, int minute)
{
    ScResult *result = sc_result_new(input->request);
    ScArena *arena = result->arena;
    const ScClusterState *state = sc_input_state(input, minute);

    ScEvaluation eval = {*input, input->request, input->context, minute,
                         state,  result,         .arena = arena, .work = input->context->work};
    result->read_errors = state->read_errors;
    const ScSetting *ncpus = sc_settings_get(&state->settings, "EGO_DEFINE_NCPUS");
    eval.sets_ncpus = ncpus && ncpus->rank == SC_RANK_OPTION;
    if (sc_cluster_state_at(input->cluster, minute)->by_saved_output)
        sc_reading(&eval, SC_RULE_SOURCES);
    ScEvaluation *kept = SC_COPY(arena, ScEvaluation, &eval);
    if (kept->work)
        kept->work->cluster_bytes = sc_arena_size(input->cluster->arena);
    /* The request has mostly been made for this evaluation, which is counted here too. */
    sc_spend(kept, 1, 10000);
    sc_spend(kept, (gint64)sc_arena_size(input->request->arena), 1);
    find_user(kept);
    return kept;
}

void sc_evaluation_free(ScEvaluation *eval)
{
    if (eval)
        sc_result_free(eval->result);
}

guint sc_reading(ScEvaluation *eval, ScRule rule)
{
    sc_rules_add(&eval->consulted, rule);
    return eval->input.readings.of[rule];
}

guint sc_reading_for_cap(ScEvaluation *eval, ScRule rule)
{
    sc_rules_add(&eval->without_effect, rule);
    return eval->input.readings.of[rule];
}

void sc_uses(ScEvaluation *eval, ScRule rule)
{
    sc_rules_add(&eval->result->grounds.rules, rule);
}

ScReason *sc_add_reason(ScEvaluation *eval, ScList *reasons, ScVerdict effect, ScCode code,
                        const ScStatement *statement)
{
    sc_list_add(eval->arena, reasons, sc_reason_new(eval->arena, effect, code, statement));
    return sc_list_last(*reasons);
}

void sc_doubt(ScEvaluation *eval, ScReason *reason, const char *sentence)
{
    sc_reason_doubt(eval->arena, reason, SC_SAY(eval->arena, sentence));
}
