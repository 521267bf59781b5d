#include "eval/users/membership.h"

#include "base/text.h"

#include <string.h>

const char *sc_user_name(const ScEvaluation *eval)
{
    return eval->user->name ? eval->user->name : sc_say_this_user;
}

const char *sc_user_group_option(ScEvaluation *eval)
{
    const ScOption *option = sc_request_find(eval->request, "-G");
    if (!option ||
        (option->origin == SC_FROM_ENVIRONMENT && sc_reading(eval, SC_RULE_GROUP_VARIABLE)))
        return NULL;
    return option->value.text;
}

/* Whether names that may be groups of the user are to be taken as such. */
static gboolean takes_names_as_groups(ScEvaluation *eval)
{
    return sc_reading(eval,
                      eval->user->groups_known ? SC_RULE_UNREAD_GROUPS : SC_RULE_UNIX_GROUPS) != 0;
}

ScTruth sc_user_is_in(ScEvaluation *eval, ScList names, ScTruth harmful)
{
    ScTruth truth = sc_member_of_list(&eval->certain_groups, names);
    if (truth == SC_MAYBE || sc_knows_all_groups(eval->state, eval->user))
        return truth;
    gboolean unknown = truth == SC_NO && sc_lists_unknown_name(eval->state, names);
    gboolean matters = unknown || harmful == truth || harmful == SC_MAYBE;
    if (!matters || truth == sc_member_of_list(&eval->possible_groups, names))
        return truth;
    return unknown || takes_names_as_groups(eval) ? SC_MAYBE : truth;
}

gboolean sc_user_administers(ScEvaluation *eval, ScList names)
{
    return sc_member_of_list(&eval->certain_groups, names) != SC_NO ||
           (sc_member_of_list(&eval->possible_groups, names) != SC_NO &&
            takes_names_as_groups(eval));
}

static gboolean enforces_one_group(ScEvaluation *eval)
{
    const char *name = "ENFORCE_ONE_UG_LIMITS";
    const ScSettings *settings = &eval->state->settings;
    if (settings->seen[SC_LSB_PARAMS] || sc_settings_get(settings, name))
        return sc_settings_is_on(settings, name);
    return sc_reading(eval, SC_RULE_ONE_GROUP_SETTING) != 0;
}

ScGroupChoice sc_group_choice(ScEvaluation *eval)
{
    ScGroupChoice choice = {0};
    const char *option = sc_user_group_option(eval);
    const char *text =
        option ? option : sc_settings_value(&eval->state->settings, "DEFAULT_USER_GROUP");
    if (!text || !enforces_one_group(eval) ||
        (!option && sc_reading(eval, SC_RULE_DEFAULT_USER_GROUP)))
        return choice;
    sc_reading(eval, SC_RULE_ONE_GROUP);
    ScList words = sc_text_split(eval->arena, text, SC_BLANKS);
    SC_EACH (const char, word, words)
        sc_list_add(eval->arena, *word == '~' ? &choice.except : &choice.only,
                    sc_arena_own(eval->arena, sc_member_name(word + (*word == '~')), g_free));
    return choice;
}

static gboolean is_chosen(ScEvaluation *eval, const ScGroupChoice *choice, const char *group)
{
    SC_EACH (const char, excepted, choice->except) {
        if (strcmp(excepted, group) == 0 ||
            (sc_group_contains(eval->state, excepted, group, eval->work) &&
             sc_reading(eval, SC_RULE_EXCLUDED_SUBGROUPS)))
            return FALSE;
    }
    SC_EACH (const char, chosen, choice->only) {
        if (strcmp(chosen, group) == 0 || sc_group_contains(eval->state, group, chosen, eval->work))
            return TRUE;
    }
    return !choice->only.length;
}

/* Whether `word` is a group that the user may be in, and whose limits do not apply. */
static gboolean is_lifted(ScEvaluation *eval, const ScGroupChoice *choice, const char *word)
{
    if (*word == '~' || strcmp(word, "all") == 0 || g_strcmp0(word, eval->user->name) == 0 ||
        sc_member_of_list(&eval->certain_groups, sc_list_of(eval->arena, word)) == SC_NO)
        return FALSE;
    g_autofree char *group = sc_member_name(word);
    return !is_chosen(eval, choice, group);
}

ScTruth sc_user_is_limited(ScEvaluation *eval, const ScGroupChoice *choice, ScConsumer users,
                           ScTruth harmful)
{
    if (!sc_chooses_groups(choice))
        return sc_user_is_in(eval, users.names, harmful);
    ScList counted = {0};
    gboolean includes = FALSE;
    SC_EACH (const char, word, users.names) {
        if (!is_lifted(eval, choice, word) ||
            (users.each && sc_reading(eval, SC_RULE_ONE_GROUP_MEMBERS))) {
            sc_list_add(eval->arena, &counted, word);
            includes |= *word != '~';
        }
    }
    return includes || counted.length == users.names.length ? sc_user_is_in(eval, counted, harmful)
                                                            : SC_NO;
}
