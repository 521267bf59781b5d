#include "eval/submit/users.h"

#include "base/text.h"
#include "eval/submit/refuse.h"
#include "eval/users/rows.h"

static ScReason *refuse_group(ScEvaluation *eval, const char *sentence, const char *group)
{
    ScReason *reason =
        sc_refuse_job(eval, SC_CODE_USER_GROUP, NULL, NULL,
                      SC_SAY(eval->arena, sentence, .name = sc_user_name(eval), .text = group));
    reason->grounds.kinds = SC_USER_KINDS;
    reason->location = sc_location_whole(&sc_request_find(eval->request, "-G")->value);
    return reason;
}

/* A name that is not a group of lsb.users may be a UNIX group. */
static void check_unlisted_group(ScEvaluation *eval, const char *name)
{
    ScCoverage coverage = eval->state->coverage[SC_REC_USER_GROUP];
    const char *word = sc_printf(eval->arena, "%s@", name);
    if (coverage < SC_COVERS_PROBABLY_ALL ||
        sc_member_of_list(&eval->certain_groups, sc_list_of(eval->arena, word)) != SC_NO)
        return;
    if (eval->user->groups_known && coverage == SC_COVERS_ALL) {
        refuse_group(eval, sc_say_no_such_user_group, name);
        return;
    }
    sc_result_assume(eval->result, SC_SAY(eval->arena, sc_say_assume_unix_group,
                                          .name = sc_user_name(eval), .text = name));

    SC_DIAGNOSE(eval, SC_WARNING, SC_CODE_USER_GROUP,
                sc_location_whole(&sc_request_find(eval->request, "-G")->value),
                sc_say_unlisted_user_group, .name = sc_user_name(eval), .text = name);
}

static void check_listed_group(ScEvaluation *eval, const ScUserGroup *group)
{
    ScTruth member = sc_user_is_in(eval, sc_list_of(eval->arena, group->marked), SC_NO);
    if (member == SC_NO)
        refuse_group(eval, sc_say_not_in_group, group->name);
    else if (member == SC_YES &&
             sc_direct_member_of_list(&eval->possible_groups, group->members) == SC_NO)
        refuse_group(eval, sc_say_only_in_subgroup, group->name);
    else if (member == SC_MAYBE ||
             sc_direct_member_of_list(&eval->certain_groups, group->members) != SC_YES)
        SC_NOT_CHECKED(eval, sc_say_skip_user_group, .name = sc_user_name(eval),
                       .text = group->name);
}

void sc_check_user_group(ScEvaluation *eval, G_GNUC_UNUSED const ScQueueConfig *config)
{
    const char *value = sc_user_group_option(eval);
    ScList words = value ? sc_text_split(eval->arena, value, SC_BLANKS) : (ScList){0};
    guint exclusions = 0;
    SC_EACH (const char, word, words)
        exclusions += *word == '~';
    if (exclusions == words.length || eval->input.accepted_in)
        return;
    if (words.length > 1) {
        ScReason *reason = refuse_group(eval, sc_say_one_group_or_exclusions, value);
        reason->grounds.kinds = 0;
        /* The manual forbids only a group together with an exclusion. */
        sc_reason_uses(reason, exclusions ? SC_RULE_SYNTAX : SC_RULE_DOUBTFUL_SYNTAX);
        return;
    }
    const char *name = sc_arena_own(eval->arena, sc_member_name(sc_list_first(words)), g_free);
    const ScUserGroup *group = g_hash_table_lookup(eval->state->user_groups, name);
    if (group)
        check_listed_group(eval, group);
    else
        check_unlisted_group(eval, name);
}

/* Administrators may use any queue. */
static void check_access(ScEvaluation *eval, ScList allowed, const char *keyword,
                         const char *location)
{
    ScTruth listed = allowed.length ? sc_user_is_in(eval, allowed, SC_NO) : SC_YES;
    if (listed == SC_YES || sc_user_administers(eval, eval->queue->administrators) ||
        sc_user_administers(eval, eval->state->administrators))
        return;
    const ScStatement *statement =
        SC_SAY(eval->arena, listed == SC_NO ? sc_say_not_a_queue_user : sc_say_skip_queue_users,
               .name = sc_user_name(eval), .queue = eval->queue->name,
               .text = sc_list_join(eval->arena, allowed, " "));
    if (listed == SC_MAYBE)
        sc_result_not_checked(eval->result, statement);
    else
        sc_refuse_job(eval, SC_CODE_QUEUE_USERS, keyword, location, statement)->grounds.kinds |=
            SC_USER_KINDS | SC_KIND(SC_REC_CLUSTER_ADMINS);
}

void sc_check_users(ScEvaluation *eval, const ScQueueConfig *queue)
{
    if (g_strcmp0(eval->input.accepted_in, queue->name) == 0)
        return;
    check_access(eval, queue->users, "USERS", queue->users_location);
    check_access(eval, queue->fairshare_users, "FAIRSHARE", queue->shares_location);
}

/* The fewest tasks of any alternative; 1 if the job's size is not known. */
static gint64 least_tasks(const ScResult *result)
{
    gint64 least = result->plans.length ? SC_OPEN : 1;
    SC_EACH (const ScPlan, plan, result->plans)
        least = MIN(least, plan->size.tasks.min);
    return least;
}

/* `whose` says who shares the limit, and `kinds` where it was read. */
static void check_pending(ScEvaluation *eval, ScUserColumn column, const ScRowLimit *limit,
                          const char *whose, ScKinds kinds)
{
    gint64 jobs = MAX(eval->request->array.elements, 1);
    gint64 tasks = least_tasks(eval->result);
    ScFigures figures = {SC_SLOTS, .need = (double)jobs * (double)tasks, .have = limit->amount};
    if (figures.need <= figures.have)
        return;
    if (column == SC_USER_PENDING_JOBS &&
        ((double)jobs > limit->amount || sc_reading(eval, SC_RULE_PENDING_JOBS) == 0))
        figures = (ScFigures){SC_JOBS, .need = (double)jobs, .have = limit->amount};
    if (figures.need <= figures.have)
        return;
    ScStatement *statement = SC_SAY(eval->arena, sc_say_too_much_pending, .figures = figures,
                                    .text = sc_user_columns[column], .name = whose);
    if (figures.counted == SC_SLOTS && jobs > 1)
        statement->part =
            SC_SAY(eval->arena, sc_say_pending_product, .count = jobs, .range = sc_exactly(tasks));
    sc_refuse_job(eval, SC_CODE_PENDING_LIMIT, sc_user_columns[column], limit->location, statement)
        ->grounds.kinds = kinds;
}

void sc_check_pending_limits(ScEvaluation *eval, G_GNUC_UNUSED const ScQueueConfig *config)
{
    ScGroupChoice choice = sc_group_choice(eval);
    for (ScUserColumn column = SC_USER_PENDING_JOBS; column <= SC_USER_PENDING_SLOTS; column++) {
        ScList limits = sc_row_limits(eval, &choice, column);
        SC_EACH (const ScRowLimit, limit, limits)
            check_pending(eval, column, limit, limit->group ? limit->group : sc_user_name(eval),
                          SC_USER_KINDS);
        const ScSetting *setting = sc_settings_get(&eval->state->settings, sc_user_columns[column]);
        gint64 most = 0;
        if (setting && sc_count_parse(setting->value, &most))
            check_pending(eval, column,
                          &(ScRowLimit){(double)most, setting->location, .group = NULL},
                          sc_say_whole_cluster, SC_KIND(SC_REC_PARAMETERS));
    }
}
