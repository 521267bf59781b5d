/* The index of limits exists for speed. On random configurations, it must find the same limits, in
 * the same order, as trying every limit does. */
#include "support/harness.h"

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
            ScList near = sc_limits_to_try(arena, loaded, &user, names);
            const char *expected = those_that_apply(arena, &member, loaded->limits, names);
            assert_string_equal(those_that_apply(arena, &member, near, names), expected);
            with_limits += *expected != '\0';
            with_fewer_tried += near.length < loaded->limits.length;
        }
    }
    assert_true(with_limits > CLUSTERS * JOBS / 2 && with_fewer_tried > CLUSTERS * JOBS / 2);
}

/* A group with hashes must answer as the same names do when they are listed directly. */
static void the_hashes_of_members_change_no_answer(void **state)
{
    (void)state;
    static const char *const people[] = {"a", "b", "c", "A", "B", "staff", "d", "e", "f", "g"};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int ruled_out = 0;
    for (int round = 0; round < CLUSTERS * JOBS; round++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
        ScUserGroup group = {.name = "team"};
        for (int left = g_rand_int_range(random, 1, 2 * NAMES); left > 0; left--)
            sc_list_add(arena, &group.members, PICK(random, people));
        g_hash_table_insert(groups, (char *)group.name, &group);
        ScCoverage coverage[SC_REC_USER_GROUP + 1] = {[SC_REC_USER_GROUP] = SC_COVERS_ALL};
        ScClusterState cluster = {.coverage = coverage,
                                  .user_groups = groups,
                                  .user_group_list = sc_list_of(arena, &group)};
        sc_hash_members(arena, &cluster, &group);
        ScUser user = {.name = PICK(random, people)};
        user.groups_known = g_rand_boolean(random);
        user.primary = PICK(random, asked);
        user.groups = sc_list_of(arena, PICK(random, people));
        guint8 readings[SC_RULES] = {0};
        readings[SC_RULE_USER_NAME_CASE] = (guint8)g_rand_boolean(random);
        readings[SC_RULE_PRIMARY_GROUP] = (guint8)g_rand_boolean(random);
        ScRuleSet used = {0};
        ScTruth unknown = g_rand_boolean(random) ? SC_MAYBE : SC_NO;
        ScMembership member = sc_membership_new(
            arena, (ScMembership){&cluster, &user, unknown, readings, .used = &used});
        assert_int_equal(sc_member_of_list(&member, sc_list_of(arena, "team")),
                         sc_member_of_list(&member, group.members));
        ruled_out += !sc_group_may_list(&group, &user);
    }
    assert_true(ruled_out > CLUSTERS * JOBS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_index_finds_every_limit_that_applies),
                                       cmocka_unit_test(the_hashes_of_members_change_no_answer)};
    return cmocka_run_group_tests_name("limit index", tests, NULL, NULL);
}
