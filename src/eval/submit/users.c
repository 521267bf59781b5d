#include "eval/submit/users.h"

#include "eval/settings.h"
#include "eval/submit/refuse.h"

static const char *user_name(const ScEvaluation *eval)
{
    return eval->context->user.name ? eval->context->user.name : sc_say_this_user;
}

void sc_check_user_group(ScEvaluation *eval, G_GNUC_UNUSED const ScQueueConfig *config)
{
    const char *group = sc_request_value(eval->request, "-G");
    if (group && g_hash_table_contains(eval->state->user_groups, group) &&
        sc_user_is_in(eval, sc_list_of(eval->arena, group), SC_NO) == SC_NO)
        sc_refuse_job(
            eval, SC_CODE_USER_GROUP, NULL, NULL,
            SC_SAY(eval->arena, sc_say_not_in_group, .name = user_name(eval), .text = group))
            ->grounds.kinds = SC_USER_KINDS;
}

/* Administrators may use any queue. */
static void check_access(ScEvaluation *eval, ScList allowed, const char *keyword,
                         const char *location)
{
    ScTruth listed = allowed.length ? sc_user_is_in(eval, allowed, SC_NO) : SC_YES;
    if (listed == SC_YES ||
        sc_member_of_list(&eval->certain_groups, eval->queue->administrators) != SC_NO ||
        sc_member_of_list(&eval->certain_groups, eval->state->administrators) != SC_NO)
        return;
    const ScStatement *statement =
        SC_SAY(eval->arena, listed == SC_NO ? sc_say_not_a_queue_user : sc_say_skip_queue_users,
               .name = user_name(eval), .queue = eval->queue->name,
               .text = sc_list_join(eval->arena, allowed, " "));
    if (listed == SC_MAYBE)
        sc_result_not_checked(eval->result, statement);
    else
        sc_refuse_job(eval, SC_CODE_QUEUE_USERS, keyword, location, statement)->grounds.kinds |=
            SC_USER_KINDS | SC_KIND(SC_REC_CLUSTER_ADMINS);
}

void sc_check_users(ScEvaluation *eval, const ScQueueConfig *queue)
{
    check_access(eval, queue->users, "USERS", queue->users_location);
    check_access(eval, queue->fairshare_users, "FAIRSHARE", queue->shares_location);
}
