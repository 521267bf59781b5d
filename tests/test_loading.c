/* The shortcuts of loading a cluster give what the plain way gives. */
#include "support/trial.h"

#include "cluster/build/builder.h"
#include "esub/settings.h"

enum { ROUNDS = 60, SETS = 400 };

static ScHostSet *random_set(ScBuilder *builder, GRand *rand)
{
    ScHostSet *set = sc_builder_draft_set(builder, 0);
    for (int left = PICK(rand, "0", "1", "1", "1", "2", "9")[0] - '0'; left > 0; left--)
        sc_host_set_add(set, (guint)g_rand_int_range(rand, 0, (int)builder->state->host_count),
                        g_rand_int_range(rand, 0, 4) ? SC_YES : SC_MAYBE);
    if (g_rand_int_range(rand, 0, 20) == 0)
        sc_host_set_fill(set, SC_MAYBE);
    return set;
}

static void kept_sets_hold_the_hosts_of_their_drafts(void **state G_GNUC_UNUSED)
{
    for (guint round = 0; round < ROUNDS; round++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(round);
        g_autoptr(ScArena) arena = sc_arena_new();
        ScClusterState cluster = {.host_count = 1 + round * 7};
        ScBuilder builder = {.arena = arena, .scratch = arena, .state = &cluster};
        const ScHostSet *kept[SETS];
        ScHostSet *plain[SETS];
        for (int i = 0; i < SETS; i++) {
            const ScHostSet *draft = random_set(&builder, rand);
            plain[i] = sc_host_set_new(arena, cluster.host_count);
            sc_host_set_unite(plain[i], draft);
            kept[i] = sc_builder_keep_set(&builder, draft, i ? kept[i - 1] : NULL);
        }
        for (int i = 0; i < SETS; i++) {
            assert_int_equal(kept[i]->unlisted, plain[i]->unlisted);
            ScHostSet *copy = sc_host_set_new(arena, cluster.host_count);
            sc_host_set_unite(copy, kept[i]);
            assert_memory_equal(copy->maybe, plain[i]->maybe, copy->words * sizeof *copy->maybe);
            for (guint host = 0; host < cluster.host_count; host++)
                assert_int_equal(sc_host_set_has(kept[i], host), sc_host_set_has(plain[i], host));
        }
    }
}

static const SiteFile *snapshot_of(const Trial *trial)
{
    const SiteFile *snapshot = NULL;
    SC_EACH (const SiteFile, file, trial->files)
        snapshot = g_str_equal(file->name, "hosts.snapshot") ? file : snapshot;
    return snapshot;
}

/* Adds output of busers to the snapshot. Its limits may differ from those of lsb.users. */
static void add_busers(Trial *trial)
{
    static const char *const names[] = {"dan", "ann", "bob", "cat", "chem", "bio/", "eve", NULL};
    const SiteFile *snapshot = snapshot_of(trial);
    g_autoptr(GString) rows =
        g_string_new("$ busers -w all\nUSER/GROUP JL/P MAX NJOBS PEND RUN SSUSP USUSP RSV\n");
    for (const char *const *name = names; *name; name++)
        g_string_append_printf(rows, "%s - %s 1 0 %s 0 0 0\n", *name,
                               PICK(trial->rand, "-", "1", "4", "30"), PICK(trial->rand, "0", "1"));
    const char *end = strstr(snapshot->text, "# end of snapshot");
    trial_change(trial, snapshot,
                 sc_printf(trial->arena, "%.*s%s%s", (int)(end - snapshot->text), snapshot->text,
                           rows->str, end));
}

static void assert_same(const Trial *trial, const char *job, Answer plain, Answer other)
{
    if (plain.verdict != other.verdict || plain.certain != other.certain ||
        plain.grant != other.grant)
        trial_fail(trial, job, plain, other);
}

static void compare_with_one_user(Trial *trial, int *shortened)
{
    if (trial->round == 0)
        return;
    add_busers(trial);
    g_autoptr(ScCluster) cluster =
        sc_hook_read_cluster(&(ScHookSettings){.envdir = trial->directory}, trial->user.name, NULL);
    *shortened += cluster->records.by_kind[SC_REC_USER].length <
                  trial->cluster->records.by_kind[SC_REC_USER].length;
    Trial for_one = *trial;
    for_one.cluster = cluster;
    for (int i = 0; i < TRIAL_JOBS; i++)
        assert_same(trial, trial->jobs[i], trial_judge(trial, trial->jobs[i]),
                    trial_judge(&for_one, trial->jobs[i]));
}

static void rows_of_other_users_change_no_answer(void **state G_GNUC_UNUSED)
{
    int shortened = 0;
    run_trials(compare_with_one_user, ROUNDS, &shortened);
    assert_exercised("clusters with rows left out", shortened, ROUNDS / 2);
}

static void compare_with_swapped_rows(Trial *trial, int *swaps)
{
    if (trial->round == 0)
        return;
    Answer before[TRIAL_JOBS];
    for (int i = 0; i < TRIAL_JOBS; i++)
        before[i] = trial_judge(trial, trial->jobs[i]);
    g_auto(GStrv) lines = g_strsplit(snapshot_of(trial)->text, "\n", -1);
    for (char **line = lines; line[1]; line++) {
        if (*line[0] != 'h' || *line[1] != 'h' || g_rand_boolean(trial->rand))
            continue;
        char *first = line[0];
        line[0] = line[1];
        line[1] = first;
        ++*swaps;
    }
    trial_change(trial, snapshot_of(trial),
                 sc_arena_own(trial->arena, g_strjoinv("\n", lines), g_free));
    for (int i = 0; i < TRIAL_JOBS; i++)
        assert_same(trial, trial->jobs[i], before[i], trial_judge(trial, trial->jobs[i]));
}

static void the_order_of_hosts_in_output_changes_no_answer(void **state G_GNUC_UNUSED)
{
    int swaps = 0;
    run_trials(compare_with_swapped_rows, ROUNDS, &swaps);
    assert_exercised("rows that changed places", swaps, ROUNDS);
}

static void numbers_are_read_as_strtod_reads_them(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        char text[24] = "";
        int length = g_rand_int_range(rand, 2, (int)sizeof text);
        for (int i = 0; i < length; i++)
            text[i] = (char)g_rand_int_range(rand, '0', '9' + 1);
        text[g_rand_int_range(rand, 0, length)] = PICK(rand, ".", ".", "7")[0];
        const char *rest = text;
        double number = -1;
        assert_true(sc_number_scan(&rest, &number) && !*rest);
        assert_true(number == g_ascii_strtod(text, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kept_sets_hold_the_hosts_of_their_drafts),
        cmocka_unit_test(rows_of_other_users_change_no_answer),
        cmocka_unit_test(the_order_of_hosts_in_output_changes_no_answer),
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them)};
    return cmocka_run_group_tests_name("loading", tests, NULL, NULL);
}
