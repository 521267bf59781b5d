/* Placement against brute force. Small random clusters and requests go through the real readers and
 * sc_evaluate, and every way to deal the tasks to the hosts is tried by code that shares nothing
 * with them. So no job that has a placement may be called "never", nor any other "fits". */
#include "support/harness.h"

#include "eval/evaluate.h"
#include "read/config.h"
#include "read/submission.h"

enum {
    SEED = 22,
    ROUNDS = 10000,
    MOST_HOSTS = 5,
    MOST_TERMS = 2,
    MOST_BRANCHES = 2,
    RACKS = 3,
    NONE = 999
};
enum { ANYHOW, ONE_HOST, PTILE, BLOCK, STRIPE, PTILE_MXJ, SPANS };
enum { PLAIN, CORES, CORES_IN_SOCKET, SOCKET, NUMA, OWN_SOCKET, WHOLE_SOCKETS, AFFINITIES };
enum { NO_MEMORY, FOR_TASK, FOR_HOST, FOR_JOB, METHODS };
enum { NO_CU, MAXCUS, USABLE, BALANCE, CU_RULES };

typedef struct {
    int sockets, cores, numa, memory, model, rack;
    gboolean ib, pooled;
} Host;

typedef struct {
    int count; /* 0 for the rest */
    int span, tile, affinity, cores, method, memory, cu, cu_value;
    gboolean ib, same;
} Term;

typedef struct {
    Term terms[MOST_TERMS];
    int term_count;
    gboolean same;
} Branch;

typedef struct {
    Host hosts[MOST_HOSTS];
    int host_count;
    int user_slots, host_slots, pool_slots, memory, host_limit; /* limits, or NONE */
    Branch branches[MOST_BRANCHES];
    int branch_count, least, most;
    gboolean exclusive;
} World;

typedef struct {
    gboolean any, within_limits, inexact_charge;
    ScRange slots, hosts, memory;
    gint64 grant;
} Truth;

static int pick(GRand *rand, int low, int high)
{
    return g_rand_int_range(rand, low, high + 1);
}

static int sometimes(GRand *rand, int one_in, int value, int otherwise)
{
    return pick(rand, 1, one_in) == 1 ? value : otherwise;
}

static Term random_term(GRand *rand, gboolean in_braces, gboolean alone)
{
    Term term = {0};
    term.span = sometimes(rand, 2, pick(rand, 0, SPANS - 1), ANYHOW);
    term.span = in_braces && term.span == BLOCK ? ANYHOW : term.span;
    term.tile = pick(rand, 1, 3);
    /* How terms would share an exclusive socket, or split one among them, has no rule to test. */
    term.affinity = sometimes(rand, 2, pick(rand, 0, alone ? AFFINITIES - 1 : CORES), PLAIN);
    term.cores = pick(rand, 1, 3);
    term.method = sometimes(rand, 2, pick(rand, 0, METHODS - 1), NO_MEMORY);
    term.memory = pick(rand, 1, 6);
    term.cu = sometimes(rand, 4, pick(rand, 0, in_braces ? USABLE : BALANCE), NO_CU);
    term.cu = term.cu == USABLE && term.affinity != PLAIN ? NO_CU : term.cu;
    term.cu_value = pick(rand, 1, term.cu == MAXCUS ? 2 : 4);
    term.ib = sometimes(rand, 4, TRUE, FALSE);
    term.same = sometimes(rand, 5, TRUE, FALSE);
    return term;
}

static void random_request(GRand *rand, World *world)
{
    world->least = pick(rand, 1, 7);
    world->most = world->least + sometimes(rand, 3, pick(rand, 1, 3), 0);
    world->exclusive = sometimes(rand, 4, TRUE, FALSE);
    world->branch_count = sometimes(rand, 6, 2, 1);
    for (Branch *branch = world->branches; branch < world->branches + world->branch_count;
         branch++) {
        branch->term_count = world->least > 1 ? sometimes(rand, 4, 2, 1) : 1;
        for (int i = 0; i < branch->term_count; i++)
            branch->terms[i] = random_term(rand, branch->term_count > 1 || world->branch_count > 1,
                                           branch->term_count == 1);
        /* With -x it is not known whether usablecuslots counts tasks or the slots charged. */
        for (int i = 0; i < branch->term_count && world->exclusive; i++)
            branch->terms[i].cu = branch->terms[i].cu == USABLE ? NO_CU : branch->terms[i].cu;
        branch->terms[0].count =
            branch->term_count > 1 ? pick(rand, 1, MIN(world->least - 1, 3)) : 0;
        branch->same = branch->term_count > 1 && sometimes(rand, 4, TRUE, FALSE);
    }
    const Term *first = world->branches[0].terms;
    if (first->span == BLOCK)
        world->least = MAX(world->least / first->tile, 1) * first->tile;
    world->most = first->cu == BALANCE ? world->least : MAX(world->most, world->least);
}

static World random_world(GRand *rand)
{
    World world = {.host_count = pick(rand, 1, MOST_HOSTS)};
    for (Host *host = world.hosts; host < world.hosts + world.host_count; host++) {
        if (host > world.hosts && pick(rand, 0, 2) == 0) {
            *host = host[-1];
            continue;
        }
        host->sockets = pick(rand, 1, 3);
        host->cores = pick(rand, 1, 4);
        host->numa = sometimes(rand, 3, 1, host->sockets);
        host->memory = pick(rand, 2, 12);
        host->model = pick(rand, 0, 1);
        host->rack = pick(rand, 0, RACKS - 1);
        host->ib = pick(rand, 0, 2) > 0;
        host->pooled = pick(rand, 0, 1);
    }
    world.user_slots = sometimes(rand, 3, pick(rand, 2, 16), NONE);
    world.host_slots = sometimes(rand, 5, pick(rand, 1, 6), NONE);
    world.pool_slots = sometimes(rand, 4, pick(rand, 0, 6), NONE);
    world.memory = sometimes(rand, 4, pick(rand, 2, 16), NONE);
    world.host_limit = sometimes(rand, 6, pick(rand, 2, 3), NONE);
    random_request(rand, &world);
    return world;
}

/* Brute force */

typedef struct {
    const World *world;
    const Branch *branch;
    int tasks[MOST_TERMS][MOST_HOSTS];
    Truth *truth;
} Deal;

static int cpus(const Host *host)
{
    return host->sockets * host->cores;
}

static int cores_of_task(const Term *term, const Host *host)
{
    if (term->affinity == SOCKET || term->affinity == NUMA)
        return term->affinity == SOCKET || host->numa > 1 ? host->cores : cpus(host);
    return term->affinity == PLAIN ? 1 : term->cores;
}

/* Deals the tasks to sockets one by one: how many sockets they touch when packed, or 0 if they do
 * not fit. */
static int sockets_touched(const Term *term, const Host *host, int tasks)
{
    int touched = 0;
    for (int room = 0; tasks > 0; tasks--) {
        if (room < term->cores || term->affinity == OWN_SOCKET) {
            touched++;
            room = host->cores;
        }
        room -= term->cores;
        if (room < 0 || touched > host->sockets)
            return 0;
    }
    return touched;
}

static gboolean keeps_span(const Deal *deal, const Term *term, const int *tasks)
{
    int used = 0;
    int short_hosts = 0;
    for (int h = 0; h < deal->world->host_count; h++) {
        int tile = term->span == PTILE_MXJ ? cpus(&deal->world->hosts[h]) : term->tile;
        used += tasks[h] > 0;
        short_hosts += tasks[h] > 0 && tasks[h] < tile;
        if (term->span == BLOCK ? tasks[h] % tile != 0 : term->span >= PTILE && tasks[h] > tile)
            return FALSE;
    }
    return term->span == ONE_HOST
               ? used == 1
               : (term->span != PTILE && term->span != PTILE_MXJ) || short_hosts <= 1;
}

static gboolean keeps_racks(const Deal *deal, const Term *term, const int *tasks)
{
    int in_rack[RACKS] = {0};
    for (int h = 0; h < deal->world->host_count; h++)
        in_rack[deal->world->hosts[h].rack] += tasks[h];
    int used = 0;
    int short_racks = 0;
    ScRange spread = {NONE, 0};
    for (int rack = 0; rack < RACKS; rack++) {
        used += in_rack[rack] > 0;
        short_racks += in_rack[rack] > 0 && in_rack[rack] < term->cu_value;
        spread = in_rack[rack] ? sc_range_cover(spread, sc_exactly(in_rack[rack])) : spread;
    }
    return term->cu == MAXCUS   ? used <= term->cu_value
           : term->cu == USABLE ? short_racks <= 1
                                : term->cu != BALANCE || spread.max - spread.min <= 1;
}

static gboolean keeps_terms(const Deal *deal)
{
    guint all_models = 0;
    for (int t = 0; t < deal->branch->term_count; t++) {
        const Term *term = &deal->branch->terms[t];
        guint models = 0;
        gboolean has_first_host = term->method != FOR_JOB;
        for (int h = 0; h < deal->world->host_count; h++) {
            const Host *host = &deal->world->hosts[h];
            if (!deal->tasks[t][h])
                continue;
            gboolean in_sockets = term->affinity == CORES_IN_SOCKET || term->affinity >= OWN_SOCKET;
            if ((term->ib && !host->ib) ||
                (in_sockets && !sockets_touched(term, host, deal->tasks[t][h])))
                return FALSE;
            models |= 1U << host->model;
            has_first_host |= host->memory >= term->memory;
        }
        all_models |= models;
        if ((term->same && models == 3) || !has_first_host ||
            !keeps_span(deal, term, deal->tasks[t]) || !keeps_racks(deal, term, deal->tasks[t]))
            return FALSE;
    }
    return !deal->branch->same || all_models != 3;
}

/* Empty if the host cannot hold its tasks. */
static ScRange charge_of_host(const Deal *deal, int h, int *memory)
{
    const Host *host = &deal->world->hosts[h];
    ScRange charge = {0, 0};
    int cores = 0;
    *memory = 0;
    for (int t = 0; t < deal->branch->term_count; t++) {
        const Term *term = &deal->branch->terms[t];
        int tasks = deal->tasks[t][h];
        cores += tasks * cores_of_task(term, host);
        *memory +=
            term->memory * (term->method == FOR_TASK ? tasks : term->method == FOR_HOST && tasks);
        charge = term->affinity != WHOLE_SOCKETS
                     ? sc_exactly(cores)
                     : sc_range_multiply(
                           (ScRange){sockets_touched(term, host, tasks), MIN(tasks, host->sockets)},
                           sc_exactly(host->cores));
    }
    if (cores > cpus(host) || *memory > host->memory)
        return (ScRange){1, 0};
    return deal->world->exclusive && cores ? sc_exactly(cpus(host)) : charge;
}

static void judge_deal(const Deal *deal)
{
    const World *world = deal->world;
    ScRange slots = {0, 0};
    gint64 hosts = 0;
    gint64 memory = 0;
    gint64 pooled = 0;
    gboolean within = TRUE;
    for (int h = 0; h < world->host_count; h++) {
        int reserved = 0;
        ScRange charge = charge_of_host(deal, h, &reserved);
        if (sc_range_is_empty(charge))
            return;
        slots = sc_range_add(slots, charge);
        hosts += charge.max > 0;
        memory += reserved;
        pooled += world->hosts[h].pooled ? charge.min : 0;
        within &= charge.min <= world->host_slots;
    }
    if (!keeps_terms(deal))
        return;
    for (int t = 0; t < deal->branch->term_count; t++)
        memory += deal->branch->terms[t].method == FOR_JOB ? deal->branch->terms[t].memory : 0;
    Truth *truth = deal->truth;
    truth->slots = truth->any ? sc_range_cover(truth->slots, slots) : slots;
    truth->hosts = truth->any ? sc_range_cover(truth->hosts, sc_exactly(hosts)) : sc_exactly(hosts);
    truth->memory =
        truth->any ? sc_range_cover(truth->memory, sc_exactly(memory)) : sc_exactly(memory);
    truth->any = TRUE;
    truth->inexact_charge |= slots.min != slots.max;
    if (within && slots.min <= world->user_slots && pooled <= world->pool_slots &&
        memory <= world->memory && hosts <= world->host_limit) {
        truth->within_limits = TRUE;
        truth->grant = MAX(truth->grant, slots.min);
    }
}

static void deal_tasks(Deal *deal, int term, int host, int left, int rest)
{
    if (host < deal->world->host_count) {
        for (int tasks = host + 1 < deal->world->host_count ? 0 : left; tasks <= left; tasks++) {
            deal->tasks[term][host] = tasks;
            deal_tasks(deal, term, host + 1, left - tasks, rest);
        }
    } else if (term + 1 < deal->branch->term_count) {
        deal_tasks(deal, term + 1, 0, rest, 0);
    } else {
        judge_deal(deal);
    }
}

static Truth enumerate(const World *world)
{
    Truth truth = {0};
    for (const Branch *branch = world->branches; branch < world->branches + world->branch_count;
         branch++) {
        int counted = branch->terms[0].count;
        for (int tasks = world->least; tasks <= world->most; tasks++)
            deal_tasks(&(Deal){.world = world, .branch = branch, .truth = &truth}, 0, 0,
                       counted ? counted : tasks, tasks - counted);
    }
    return truth;
}

/* The same world as text */

static void write_term(GString *out, const Term *term)
{
    static const char *const spans[] = {
        "hosts=-1", "hosts=1", "ptile=", "block=", "stripe=", "ptile='!'"};
    static const char *const options[] = {"",
                                          "",
                                          ",same=socket",
                                          "",
                                          "",
                                          ",same=socket,exclusive=(socket,injob)",
                                          ",same=socket,exclusive=(socket,alljobs)"};
    static const char *const methods[] = {"", "task", "host", "job"};
    g_string_append_printf(out, "%s%s span[%s", term->ib ? "select[ib]" : "",
                           term->same ? "same[model]" : "", spans[term->span]);
    if (term->span >= PTILE && term->span <= STRIPE)
        g_string_append_printf(out, "%d", term->tile);
    g_string_append_c(out, ']');
    if (term->affinity == SOCKET || term->affinity == NUMA)
        g_string_append(out, term->affinity == SOCKET ? "affinity[socket]" : "affinity[numa]");
    else if (term->affinity)
        g_string_append_printf(out, "affinity[core(%d%s)]", term->cores, options[term->affinity]);
    if (term->method)
        g_string_append_printf(out, "rusage[mem=%dGB/%s]", term->memory, methods[term->method]);
    if (term->cu == BALANCE)
        g_string_append(out, "cu[balance]");
    else if (term->cu)
        g_string_append_printf(out, "cu[%s=%d]", term->cu == MAXCUS ? "maxcus" : "usablecuslots",
                               term->cu_value);
}

static void write_resreq(GString *out, const World *world)
{
    for (const Branch *branch = world->branches; branch < world->branches + world->branch_count;
         branch++) {
        g_string_append(out, world->branch_count == 1 ? "" : out->len ? " || {" : "{");
        if (branch->term_count > 1)
            g_string_append_printf(out, "%s%d*{", branch->same ? "{" : "", branch->terms[0].count);
        for (int i = 0; i < branch->term_count; i++)
            write_term(g_string_append(out, i ? "} + {" : ""), &branch->terms[i]);
        g_string_append(out, branch->term_count == 1 ? "" : branch->same ? "}} same[model]" : "}");
        g_string_append(out, world->branch_count == 1 ? "" : "}");
    }
}

static void write_limit(GString *out, const char *consumer, const char *resource, int amount)
{
    if (amount != NONE)
        g_string_append_printf(out, "Begin Limit\n%s\n%s = %d\nEnd Limit\n", consumer, resource,
                               amount);
}

static void add_hosts(ScFacts *facts, const World *world, GString *shown)
{
    for (int h = 0; h < world->host_count; h++) {
        const Host *host = &world->hosts[h];
        const char *const fields[][2] = {{"HOST_NAME", sc_printf(facts->arena, "h%d", h)},
                                         {"MODEL", host->model ? "A" : "B"},
                                         {"NPROCS", sc_printf(facts->arena, "%d", host->sockets)},
                                         {"NCORES", sc_printf(facts->arena, "%d", host->cores)},
                                         {"NTHREADS", "2"},
                                         {"NNUMA", sc_printf(facts->arena, "%d", host->numa)},
                                         {"MAXMEM", sc_printf(facts->arena, "%dG", host->memory)},
                                         {"RESOURCES", host->ib ? "ib" : SC_UNSET}};
        ScRecord *record = sc_facts_add(facts, SC_REC_HOST_SIZE,
                                        (ScRecord){.rank = SC_RANK_SAVED, .file = "hosts"});
        for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
            sc_record_add(facts, record,
                          (ScField){.key = fields[i][0], .value = fields[i][1], .file = "hosts"});
            g_string_append_printf(shown, "%s=%s%c", fields[i][0], fields[i][1],
                                   i + 1 < G_N_ELEMENTS(fields) ? ' ' : '\n');
        }
    }
    sc_facts_cover(facts, SC_REC_HOST_SIZE, SC_COVERS_ALL);
}

static void add_file(ScFacts *facts, const char *name, GString *text, GString *shown)
{
    assert_true(sc_read_config_text(facts, name, text->str, NULL));
    g_string_append(shown, text->str);
    g_string_truncate(text, 0);
}

static ScCluster *cluster_of(const World *world, GString *shown)
{
    ScCluster *cluster = sc_cluster_new();
    ScFacts *facts = &cluster->facts;
    g_autoptr(GString) text = g_string_new("LSB_ENABLE_HPC_ALLOCATION=Y\nLSF_UNIT_FOR_LIMITS=GB\n");
    add_hosts(facts, world, shown);
    add_file(facts, "lsf.conf", text, shown);
    add_file(facts, "lsf.shared",
             g_string_assign(text, "Begin Resource\nRESOURCENAME TYPE\nib Boolean\nEnd Resource\n"),
             shown);
    add_file(
        facts, "lsb.params",
        g_string_assign(
            text, "Begin Parameters\nDEFAULT_QUEUE=q\nCOMPUTE_UNIT_TYPES=rack\nEnd Parameters\n"),
        shown);
    g_string_printf(text,
                    "Begin Queue\nQUEUE_NAME=q\nEXCLUSIVE=Y\nHOSTLIMIT_PER_JOB=%d\nEnd Queue\n",
                    world->host_limit);
    add_file(facts, "lsb.queues", text, shown);
    g_string_assign(text, "Begin Host\nHOST_NAME MXJ AFFINITY\ndefault ! (Y)\nEnd Host\nBegin "
                          "ComputeUnit\nNAME TYPE MEMBER\n");
    for (int rack = 0; rack <= RACKS; rack++) {
        g_string_append_printf(
            text,
            rack < RACKS
                ? "r%d rack (none"
                : "End ComputeUnit\nBegin HostGroup\nGROUP_NAME GROUP_MEMBER\npool%d (none",
            rack);
        for (int h = 0; h < world->host_count; h++) {
            if (rack < RACKS ? world->hosts[h].rack == rack : world->hosts[h].pooled)
                g_string_append_printf(text, " h%d", h);
        }
        g_string_append(text, ")\n");
    }
    add_file(facts, "lsb.hosts", g_string_append(text, "End HostGroup\n"), shown);
    write_limit(text, "PER_USER = all", "SLOTS", world->user_slots);
    write_limit(text, "PER_HOST = all", "SLOTS", world->host_slots);
    write_limit(text, "HOSTS = pool3", "SLOTS", world->pool_slots);
    write_limit(text, "QUEUES = q", "MEM", world->memory);
    add_file(facts, "lsb.resources", text, shown);
    assert_true(sc_cluster_finish(cluster, NULL));
    assert_int_equal(sc_cluster_site(cluster, 0)->problems.length, 0);
    return cluster;
}

/* What is wrong with the result, or NULL. */
static const char *compare(const ScResult *result, const Truth *truth)
{
    const ScSize *size = &result->size;
    ScRange memory = {(gint64)size->memory.min / 1024, (gint64)size->memory.max / 1024};
    /* bsub counts a host for each term, so it may refuse what could be placed. */
    if (result->verdict == SC_REJECTED && sc_reasons_have(result->reasons, "host-limit"))
        return NULL;
    if (result->verdict != (truth->within_limits ? SC_FITS : SC_NEVER))
        return "verdict";
    if (!truth->any)
        return NULL;
    if (result->inexact)
        return "exactness";
    if (!sc_range_equal(size->slots, truth->slots) || !sc_range_equal(size->hosts, truth->hosts) ||
        !sc_range_equal(memory, truth->memory))
        return "ranges";
    if (truth->within_limits &&
        (truth->inexact_charge ? result->grant < truth->grant : result->grant != truth->grant))
        return "grant";
    return NULL;
}

static void placement_agrees_with_brute_force(void **state)
{
    (void)state;
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    int placeable = 0;
    int failures = 0;
    for (int round = 0; round < ROUNDS && failures < 4; round++) {
        World world = random_world(rand);
        g_autoptr(GString) shown = g_string_new(NULL);
        g_autoptr(GString) resreq = g_string_new(NULL);
        g_autoptr(ScCluster) cluster = cluster_of(&world, shown);
        g_autofree char *tasks = g_strdup_printf("%d,%d", world.least, world.most);
        write_resreq(resreq, &world);
        const char *arguments[] = {"-n", tasks, "-R", resreq->str, world.exclusive ? "-x" : NULL,
                                   NULL};
        g_autoptr(ScRequest) request = sc_read_arguments(arguments, &(ScSubmission){0}, NULL);
        g_autoptr(ScResult) result = sc_evaluate(request, cluster, &(ScContext){0}, NULL);
        Truth truth = enumerate(&world);
        placeable += truth.within_limits;
        const char *wrong = compare(result, &truth);
        if (wrong && ++failures)
            g_printerr("round %d, wrong %s: -n %s -R \"%s\" %s\n%s got %s, slots %s, hosts %s, "
                       "grant " SC_COUNT "; true: slots %s, hosts %s, grant " SC_COUNT "\n\n",
                       round, wrong, tasks, resreq->str, world.exclusive ? "-x" : "", shown->str,
                       sc_verdict_name(result->verdict),
                       sc_range_text(result->arena, result->size.slots),
                       sc_range_text(result->arena, result->size.hosts), result->grant,
                       sc_range_text(result->arena, truth.slots),
                       sc_range_text(result->arena, truth.hosts), truth.grant);
    }
    assert_int_equal(failures, 0);
    assert_in_range(placeable, ROUNDS / 4, ROUNDS * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(placement_agrees_with_brute_force)};
    return cmocka_run_group_tests_name("placement", tests, NULL, NULL);
}
