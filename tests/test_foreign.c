/* Random requests to other schedulers: their bsub options must give the same slots, and Slurm's
 * counts of nodes must agree with trying every placement. */
#include "support/harness.h"

#include "load/cluster.h"
#include "load/submission.h"
#include "sched/verdict/evaluate.h"

enum { SEED = 7001, ROUNDS = 4000, MOST_NODES = 4 };

typedef struct {
    GRand *rand;
    ScArena *arena;
    ScList records, words;
    int cores[MOST_NODES], node_count;
} Round;

static int pick(Round *round, int low, int high)
{
    return g_rand_int_range(round->rand, low, high + 1);
}

G_GNUC_PRINTF(3, 4)
static gboolean maybe_add(Round *round, int one_in, const char *format, ...)
{
    if (pick(round, 1, one_in) != 1)
        return FALSE;
    va_list arguments;
    va_start(arguments, format);
    sc_list_add(round->arena, &round->words, sc_vprintf(round->arena, format, arguments));
    va_end(arguments);
    return TRUE;
}

static void add_hosts(Round *round, int count)
{
    for (round->node_count = 0; round->node_count < count; round->node_count++) {
        int cores = pick(round, 1, 4);
        round->cores[round->node_count] = 2 * cores;
        sc_list_add(round->arena, &round->records, "--hosts");
        sc_list_add(round->arena, &round->records,
                    sc_printf(round->arena, "sockets=2,cores=%d,mem=16G", cores));
    }
}

static void ask_slurm(Round *round)
{
    maybe_add(round, 1, "sbatch");
    do {
        int nodes = pick(round, 1, 3);
        maybe_add(round, 2, "-n%d", pick(round, 1, 9));
        maybe_add(round, 2, "-N%d-%d", nodes, nodes + pick(round, 0, 2));
        maybe_add(round, 3, "--ntasks-per-node=%d", pick(round, 1, 4));
        maybe_add(round, 2, "-c%d", pick(round, 1, 3));
        maybe_add(round, 4, "--exclusive");
        maybe_add(round, 8, "--overcommit");
        if (!maybe_add(round, 4, "--mem=%dG", pick(round, 1, 9)))
            maybe_add(round, 3, "--mem-per-cpu=%dG", pick(round, 1, 3));
    } while (maybe_add(round, 8, ":"));
}

static void ask_grid_engine(Round *round)
{
    int least = pick(round, 1, 9);
    maybe_add(round, 1, "qsub");
    maybe_add(round, 1, "-pe");
    maybe_add(round, 1, "mpi");
    maybe_add(round, 1, "%d-%d", least, least + pick(round, 0, 9));
    if (maybe_add(round, 2, "-l"))
        maybe_add(round, 1, "m_mem_free=%dg,exclusive=%d", pick(round, 1, 3), pick(round, 0, 1));
}

static void ask_hpc_pack(Round *round)
{
    static const char *const units[] = {"cores", "sockets", "nodes"};
    int least = pick(round, 1, 4);
    maybe_add(round, 1, "job");
    maybe_add(round, 1, "submit");
    maybe_add(round, 1, "/num%s:%d-%d", units[pick(round, 0, 2)], least, least + pick(round, 0, 4));
    maybe_add(round, 3, "/exclusive");
    maybe_add(round, 4, "/singlenode");
    maybe_add(round, 4, "/corespernode:%d", pick(round, 2, 6));
}

/* It lives in the round's arena. */
static const ScResult *evaluate_words(Round *round, ScList words)
{
    ScCluster *cluster = sc_read_cluster((const char *const *)round->records.items, NULL, NULL);
    ScRequest *request =
        sc_read_arguments((const char *const *)words.items, &(ScSubmission){0}, NULL);
    sc_arena_own(round->arena, cluster, (GDestroyNotify)sc_cluster_free);
    sc_arena_own(round->arena, request, (GDestroyNotify)sc_request_free);
    ScResult *result = sc_evaluate(request, cluster, &(ScContext){0}, NULL);
    assert_non_null(result);
    return sc_arena_own(round->arena, result, (GDestroyNotify)sc_result_free);
}

static void fail_round(const Round *round, const ScResult *result, const char *instead)
{
    fail_msg("slotcalc %s %s: %s with %s on %s, but %s",
             sc_list_join(round->arena, round->records, " "),
             sc_list_join(round->arena, round->words, " "), sc_verdict_name(result->verdict),
             sc_range_of(round->arena, result->size.slots, "slot"),
             sc_range_of(round->arena, result->size.hosts, "host"), instead);
}

/* Where ptile only comes near the layout, which is reported, the hosts may make a difference. */
static gboolean must_be_equal(const Round *round, const ScResult *own)
{
    return !round->node_count || !own->as_bsub->lost_layout ||
           (!own->request->exclusive && own->size.tasks.min == own->size.tasks.max);
}

static void bsub_options_give_the_same_slots(void **state)
{
    static void (*const askers[])(Round *) = {ask_slurm, ask_slurm, ask_grid_engine, ask_hpc_pack};
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    int compared = 0;
    (void)state;
    for (int i = 0; i < ROUNDS; i++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        Round round = {.rand = rand, .arena = arena};
        add_hosts(&round, pick(&round, 0, 1) * pick(&round, 1, MOST_NODES));
        askers[pick(&round, 0, 3)](&round);
        const ScResult *own = evaluate_words(&round, round.words);
        if (!own->sized)
            continue;
        const ScResult *back = evaluate_words(&round, own->as_bsub->words);
        assert_int_not_equal(back->verdict, SC_REJECTED);
        if (!must_be_equal(&round, own))
            continue;
        compared++;
        if (!sc_range_equal(own->size.slots, back->size.slots))
            fail_round(&round, own,
                       sc_printf(arena, "%s gives %s",
                                 sc_list_join(arena, own->as_bsub->words, " "),
                                 sc_range_text(arena, back->size.slots)));
    }
    assert_in_range(compared, ROUNDS * 3 / 4, ROUNDS);
}

typedef struct {
    int cpus, per_node;
    ScRange nodes;
    gboolean exclusive;
    ScRange slots, hosts; /* over all placements found */
} Placements;

static void place_tasks(const Round *round, Placements *found, int node, int left, int slots,
                        int hosts)
{
    if (node < round->node_count) {
        for (int tasks = 0;
             tasks <= MIN(left, found->per_node) && tasks * found->cpus <= round->cores[node];
             tasks++)
            place_tasks(round, found, node + 1, left - tasks,
                        slots +
                            (found->exclusive && tasks ? round->cores[node] : tasks * found->cpus),
                        hosts + (tasks > 0));
    } else if (!left && hosts >= found->nodes.min && hosts <= found->nodes.max) {
        found->slots = sc_range_cover(found->slots, sc_exactly(slots));
        found->hosts = sc_range_cover(found->hosts, sc_exactly(hosts));
    }
}

static void node_counts_agree_with_brute_force(void **state)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    int placeable = 0;
    (void)state;
    for (int i = 0; i < ROUNDS; i++) {
        g_autoptr(ScArena) arena = sc_arena_new();
        Round round = {.rand = rand, .arena = arena};
        add_hosts(&round, pick(&round, 1, MOST_NODES));
        int least = pick(&round, 1, 3);
        int most = least + pick(&round, 0, 2);
        int tasks = least + pick(&round, 0, 6);
        Placements found = {pick(&round, 1, 2), (tasks - 1) / most + pick(&round, 1, 5),
                            {least, most},      FALSE,
                            {SC_OPEN, 0},       {SC_OPEN, 0}};
        maybe_add(&round, 1, "sbatch");
        maybe_add(&round, 1, "-n%d", tasks);
        maybe_add(&round, 1, "-N%d-%d", least, most);
        maybe_add(&round, 1, "-c%d", found.cpus);
        maybe_add(&round, 1, "--ntasks-per-node=%d", found.per_node);
        found.exclusive = maybe_add(&round, 2, "--exclusive");
        place_tasks(&round, &found, 0, tasks, 0, 0);
        const ScResult *result = evaluate_words(&round, round.words);
        gboolean fits = !sc_range_is_empty(found.slots);
        placeable += fits;
        if (result->verdict != (fits ? SC_FITS : SC_NEVER) ||
            (fits && !(sc_range_equal(result->size.slots, found.slots) &&
                       sc_range_equal(result->size.hosts, found.hosts))))
            fail_round(&round, result,
                       fits ? sc_printf(arena, "%s on %s", sc_range_text(arena, found.slots),
                                        sc_range_text(arena, found.hosts))
                            : "there is no placement");
    }
    assert_in_range(placeable, ROUNDS / 4, ROUNDS * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bsub_options_give_the_same_slots),
                                       cmocka_unit_test(node_counts_agree_with_brute_force)};
    return cmocka_run_group_tests_name("foreign", tests, NULL, NULL);
}
