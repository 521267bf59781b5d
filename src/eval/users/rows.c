#include "eval/users/rows.h"

#include "base/text.h"
#include "cluster/group_index.h"

#include <math.h>
#include <string.h>

typedef struct {
    ScEvaluation *eval;
    const ScGroupChoice *choice;
    ScUserColumn column;
    ScList limits; /* ScRowLimit */

    const ScUserRow *own, *fallback;
    const ScUserRow *lowest;      /* of the "group@" rows that apply */
    const ScUserRow *possible;    /* the highest of the "group@" rows that may apply */
    const ScUserRow *highest;     /* of those that apply */
    GHashTable *groups_with_rows; /* their names; NULL if there are none */
} Finder;

gboolean sc_can_note_unsure_limit(const ScEvaluation *eval)
{
    const guint most_listed = 6;
    return eval->result->not_checked.length < most_listed;
}

void sc_note_unsure_limit(ScEvaluation *eval, const char *sentence, const char *name,
                          const char *location)
{
    if (sc_can_note_unsure_limit(eval))
        SC_NOT_CHECKED(eval, sentence, .name = name, .location = location);
}

static double amount_of(const Finder *finder, const ScUserRow *row)
{
    return row->amounts[finder->column];
}

/* In these two, either row may be NULL. */
static const ScUserRow *lower(const Finder *finder, const ScUserRow *a, const ScUserRow *b)
{
    return !a || (b && amount_of(finder, b) < amount_of(finder, a)) ? b : a;
}

static const ScUserRow *higher(const Finder *finder, const ScUserRow *a, const ScUserRow *b)
{
    return !a || (b && amount_of(finder, b) > amount_of(finder, a)) ? b : a;
}

static void add_limit(Finder *finder, const ScUserRow *row, const char *group, ScRule rule)
{
    if (row && isfinite(amount_of(finder, row)))
        SC_ADD(finder->eval->arena, &finder->limits, ScRowLimit, amount_of(finder, row),
               row->location, group, rule);
}

static ScTruth is_limited(const Finder *finder, const char *word, gboolean each)
{
    ScConsumer users = {sc_list_of(finder->eval->arena, word), .each = each};
    /* A "group@" row may raise the user's limit as well as lower it. */
    return sc_user_is_limited(finder->eval, finder->choice, users, each ? SC_MAYBE : SC_YES);
}

/* "group@" does nothing if the group lists "all". Of "all" in a subgroup, that is not known. */
static void read_member_row(Finder *finder, const ScUserRow *row)
{
    const ScClusterState *state = finder->eval->state;
    const ScUserGroup *group = g_hash_table_lookup(state->user_groups, row->name);
    if (group && sc_list_has_string(group->members, "all"))
        return;
    ScTruth member = is_limited(finder, row->written, TRUE);
    if (member == SC_YES && !sc_group_contains(state, row->name, "all", finder->eval->work)) {
        finder->lowest = lower(finder, finder->lowest, row);
        finder->highest = higher(finder, finder->highest, row);
    } else if (member != SC_NO) {
        finder->possible = higher(finder, finder->possible, row);
    }
}

static void read_group_row(Finder *finder, const ScUserRow *row)
{
    ScEvaluation *eval = finder->eval;
    if (g_hash_table_contains(eval->state->user_groups, row->name)) {
        if (!finder->groups_with_rows)
            finder->groups_with_rows = sc_text_table(eval->arena);
        g_hash_table_add(finder->groups_with_rows, (char *)row->name);
    }
    /* A plain name that lsb.users does not define is most often another user. */
    gboolean is_group = g_hash_table_contains(eval->state->user_groups, row->name) ||
                        strcmp(row->name, row->written) != 0;
    if (isinf(amount_of(finder, row)))
        return;
    ScTruth member = is_limited(finder, row->written, FALSE);
    if (member == SC_YES)
        add_limit(finder, row, row->name, SC_RULE_NONE);
    else if (member == SC_MAYBE && is_group)
        sc_note_unsure_limit(eval, sc_say_skip_group_row, row->name, row->location);
}

static gboolean is_own_row(ScEvaluation *eval, const ScUserRow *row)
{
    const char *name = eval->user->name;
    if (!name || g_ascii_strcasecmp(row->written, name) != 0)
        return FALSE;
    if (strcmp(row->written, name) != 0)
        return sc_reading(eval, SC_RULE_USER_NAME_CASE) != 0;
    return !g_hash_table_contains(eval->state->user_groups, name) ||
           sc_reading(eval, SC_RULE_USER_BEFORE_LSF_GROUP) == 0;
}

/* The default row is for a user who has no other. It also holds if any other would be lower. */
static const ScUserRow *default_row(const Finder *finder)
{
    const ScUserRow *fallback = finder->fallback;
    if (finder->eval->user->name && higher(finder, fallback, finder->possible) == fallback)
        return fallback;
    if (fallback && isfinite(amount_of(finder, fallback)))
        sc_note_unsure_limit(finder->eval, sc_say_skip_default_row, NULL, fallback->location);
    return NULL;
}

static const ScUserRow *row_of_user(const Finder *finder)
{
    const ScUserRow *likeliest = finder->own ? finder->own : finder->lowest;
    const ScUserRow *possible = finder->possible;
    if (possible && isfinite(amount_of(finder, possible)))
        sc_note_unsure_limit(finder->eval, sc_say_skip_group_row, possible->name,
                             possible->location);
    if (!likeliest)
        return default_row(finder);
    const ScUserRow *const readings[] = {
        likeliest, higher(finder, higher(finder, likeliest, finder->highest), possible),
        lower(finder, likeliest, finder->lowest)};
    return readings[1] == readings[2] ? likeliest
                                      : readings[sc_reading(finder->eval, SC_RULE_USER_ROWS)];
}

static void add_default_to_groups(Finder *finder)
{
    ScEvaluation *eval = finder->eval;
    if (!finder->fallback || isinf(amount_of(finder, finder->fallback)))
        return;
    /* A limit that is known for this job alone may take the place of a cap that is taken away. */
    gboolean becomes_cap = finder->column == SC_USER_SLOTS && !eval->context->limits.length;
    ScList groups = {0};
    if (eval->user->name)
        groups = sc_with_other_groups(eval->arena, eval->state, eval->certain_groups.plain_groups);
    else if (sc_chooses_groups(finder->choice))
        groups = eval->state->user_group_list;
    SC_EACH (const ScUserGroup, group, groups) {
        if (!sc_spend(eval, 1, 150))
            break;
        if (is_limited(finder, group->marked, FALSE) == SC_YES &&
            !(finder->groups_with_rows &&
              g_hash_table_contains(finder->groups_with_rows, group->name)) &&
            (becomes_cap ? sc_reading_for_cap : sc_reading)(eval, SC_RULE_DEFAULT_GROUP) == 0)
            add_limit(finder, finder->fallback, group->name, SC_RULE_DEFAULT_GROUP);
    }
}

ScList sc_row_limits(ScEvaluation *eval, const ScGroupChoice *choice, ScUserColumn column)
{
    Finder finder = {eval, choice, .column = column};
    if (!eval->state->user_columns[column])
        return finder.limits;
    SC_EACH (const ScUserRow, row, eval->state->user_rows) {
        if (!sc_spend(eval, 1, 150))
            break;
        if (strcmp(row->name, "default") == 0)
            finder.fallback = row;
        else if (row->each)
            read_member_row(&finder, row);
        else if (is_own_row(eval, row))
            finder.own = row;
        else
            read_group_row(&finder, row);
    }
    add_limit(&finder, row_of_user(&finder), NULL, SC_RULE_NONE);
    add_default_to_groups(&finder);
    return finder.limits;
}
