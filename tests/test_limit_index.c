/* The index of limits exists for speed. On random configurations, it must find the same limits, in
 * the same order, as trying every limit does. */
#include "support/harness.h"

#include "base/text.h"
#include "cluster/group_index.h"
#include "cluster/limit_index.h"
#include "load/cluster.h"

enum { SEED = 20260302, CLUSTERS = 60, MOST_LIMITS = 40, JOBS = 50, NAMES = 4 };

static const char *const keywords[SC_CONSUMERS][2] = {
    [SC_BY_USER] = {"USERS", "PER_USER"},
    [SC_BY_QUEUE] = {"QUEUES", "PER_QUEUE"},
    [SC_BY_PROJECT] = {"PROJECTS", "PER_PROJECT"},
    [SC_BY_APP] = {"APPS", "PER_APP"},
    [SC_BY_LICENSE_PROJECT] = {"LIC_PROJECTS", "PER_LIC_PROJECT"},
};
static const char *const listed[] = {"a",  "b", "c",  "a",    "b",    "c",    "all", "~a",
                                     "~b", "A", "c/", "team", "crew", "both", "rest"};
static const char *const asked[] = {"a", "b", "c", "d", "", NULL};

#define PICK(random, array) (array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))]

static void write_limits(GRand *random, const char *path)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 1, MOST_LIMITS); left > 0; left--) {
        g_string_append_printf(text, "Begin Limit\nNAME = l%d\nSLOTS = %d", left, left);
        for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
            if (g_rand_int_range(random, 0, 3) != 0)
                continue;
            g_string_append_printf(text, "\n%s =", PICK(random, keywords[kind]));
            for (int names = g_rand_int_range(random, 1, NAMES); names > 0; names--)
                g_string_append_printf(text, " %s", PICK(random, listed));
        }
        g_string_append(text, "\nEnd Limit\n");
    }
    assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

/* A limit that may apply to the user counts too, since a report names it. */
static gboolean applies(ScMembership *user, const ScLimit *limit, const char *const *names)
{
    ScList users = limit->consumers[SC_BY_USER].names;
    if (users.length && sc_member_of_list(user, users) == SC_NO &&
        (sc_knows_all_groups(user->state, user->user) ||
         !sc_lists_unknown_name(user->state, users)))
        return FALSE;
    for (ScConsumerKind kind = SC_BY_QUEUE; kind < SC_CONSUMERS; kind++) {
        ScList list = limit->consumers[kind].names;
        if (list.length &&
            !(names[kind] ? sc_name_in_list(names[kind], list) : sc_list_is_all(list)))
            return FALSE;
    }
    return TRUE;
}

static const char *those_that_apply(ScArena *arena, ScMembership *user, ScList limits,
                                    const char *const *names)
{
    ScList found = {0};
    SC_EACH (const ScLimit, limit, limits) {
        if (applies(user, limit, names))
            sc_list_add(arena, &found, limit->name);
    }
    return sc_list_join(arena, found, " ");
}

static gboolean is_among(ScList limits, const ScLimit *sought)
{
    SC_EACH (const ScLimit, limit, limits) {
        if (limit == sought)
            return TRUE;
    }
    return FALSE;
}

static void the_index_finds_every_limit_that_applies(void **state)
{
    (void)state;
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree char *path = g_build_filename(scratch.path, "lsb.resources", NULL);
    g_autofree char *users = g_build_filename(scratch.path, "lsb.users", NULL);
    assert_true(
        g_file_set_contents(users,
                            "Begin UserGroup\nGROUP_NAME GROUP_MEMBER\nteam (a)\ncrew (B c)\n"
                            "both (team crew)\nrest (all ~team)\nEnd UserGroup\n",
                            -1, NULL));
    static const guint8 readings[SC_RULES] = {[SC_RULE_USER_NAME_CASE] = 1};
    int with_limits = 0;
    int with_fewer_tried = 0;
    for (int round = 0; round < CLUSTERS; round++) {
        write_limits(random, path);
        g_autoptr(ScCluster) cluster = sc_read_cluster(
            (const char *const[]){"--cluster", path, "--cluster", users, NULL}, NULL, NULL);
        assert_non_null(cluster);
        const ScClusterState *loaded = sc_cluster_state_at(cluster, 0);
        for (int job = 0; job < JOBS; job++) {
            g_autoptr(ScArena) arena = sc_arena_new();
            const char *names[SC_CONSUMERS];
            for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++)
                names[kind] = PICK(random, asked);
            ScRuleSet used = {0};
            const char *group = PICK(random, listed);
            ScUser user = {names[SC_BY_USER] && *names[SC_BY_USER] ? names[SC_BY_USER] : NULL,
                           g_rand_boolean(random), .groups = sc_list_of(arena, group)};
            ScMembership member = sc_membership_new(
                arena, (ScMembership){loaded, &user, SC_NO, readings, .used = &used});
            ScList near = sc_limits_to_try(arena, &member, names);
            ScList all = {0};
            SC_EACH (const ScLimit, limit, loaded->limits) {
                if (user.name || !is_among(loaded->user_limits, limit))
                    sc_list_add(arena, &all, limit);
            }
            const char *expected = those_that_apply(arena, &member, all, names);
            assert_string_equal(those_that_apply(arena, &member, near, names), expected);
            with_limits += *expected != '\0';
            with_fewer_tried += near.length < loaded->limits.length;
        }
    }
    assert_true(with_limits > CLUSTERS * JOBS / 2 && with_fewer_tried > CLUSTERS * JOBS / 2);
}

static const char *const people[] = {"a", "b", "c", "A", "B", "staff", "d", "e", "f", "g", "t1"};
static const char *const teams[] = {"t0", "t1", "t2", "t3", "t4", "t5"};

/* Groups that mostly list people and earlier groups. Some have marks, or contain each other. */
static ScClusterState *random_groups(ScArena *arena, GRand *random)
{
    static const char *const odd[] = {"all", "~a", "staff/", "!", "t5", "T0"};
    ScCoverage *coverage = SC_NEW_ARRAY(arena, ScCoverage, SC_REC_USER_GROUP + 1);
    coverage[SC_REC_USER_GROUP] = SC_COVERS_ALL;
    ScClusterState *cluster =
        SC_MAKE(arena, ScClusterState, .coverage = coverage, .user_groups = sc_text_table(arena));
    for (int i = 0; i < (int)G_N_ELEMENTS(teams); i++) {
        ScUserGroup *group = SC_MAKE(arena, ScUserGroup, .name = teams[i]);
        for (int left = g_rand_int_range(random, 1, NAMES); left > 0; left--) {
            int kind = g_rand_int_range(random, 0, 20);
            const char *other = i && kind < 8 ? teams[g_rand_int_range(random, 0, i)] : NULL;
            other = kind == 0 ? PICK(random, odd) : other;
            sc_list_add(arena, &group->members, other ? other : PICK(random, people));
        }
        g_hash_table_insert(cluster->user_groups, (char *)group->name, group);
        sc_list_add(arena, &cluster->user_group_list, group);
    }
    return cluster;
}

/* Without the index no group is plain, and so all the members of each are looked at. */
static void the_index_of_groups_changes_no_answer(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int ruled_out = 0;
    for (int round = 0; round < CLUSTERS * JOBS; round++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        ScClusterState *cluster = random_groups(arena, random);
        ScUser user = {.name = PICK(random, people)};
        user.groups_known = g_rand_boolean(random);
        user.primary = PICK(random, asked);
        user.groups = sc_list_of(arena, PICK(random, people));
        user.namesakes = g_rand_boolean(random) ? user.groups : (ScList){0};
        guint8 readings[SC_RULES] = {0};
        readings[SC_RULE_USER_NAME_CASE] = (guint8)g_rand_boolean(random);
        readings[SC_RULE_PRIMARY_GROUP] = (guint8)g_rand_boolean(random);
        ScTruth unknown = g_rand_boolean(random) ? SC_MAYBE : SC_NO;
        ScList sought = sc_list_of(arena, PICK(random, teams));
        ScRuleSet used[2] = {0};
        ScMembership plain = sc_membership_new(
            arena, (ScMembership){cluster, &user, unknown, readings, .used = &used[0]});
        ScTruth expected = sc_member_of_list(&plain, sought);
        sc_index_groups(arena, cluster);
        ScMembership member = sc_membership_new(
            arena, (ScMembership){cluster, &user, unknown, readings, .used = &used[1]});
        assert_int_equal(sc_member_of_list(&member, sought), expected);
        assert_memory_equal(&used[0], &used[1], sizeof *used);
        const ScUserGroup *group = g_hash_table_lookup(cluster->user_groups, *sought.items);
        gboolean is_tried =
            sc_groups_have(sc_with_other_groups(arena, cluster, member.plain_groups), group);
        assert_true(is_tried || expected != SC_YES || g_str_equal(user.name, group->name));
        ruled_out += !is_tried && group->plain_levels > 1;
    }
    assert_true(ruled_out > CLUSTERS * JOBS / 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_index_finds_every_limit_that_applies),
                                       cmocka_unit_test(the_index_of_groups_changes_no_answer)};
    return cmocka_run_group_tests_name("limit index", tests, NULL, NULL);
}
