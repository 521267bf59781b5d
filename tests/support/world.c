#include "world.h"

#include "cluster/build/build.h"
#include "harness.h"
#include "load/readers.h"
#include "read/config/config.h"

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

World random_world(GRand *rand)
{
    World world = {.host_count = pick(rand, 1, MOST_HOSTS),
                   .user_gpus = NONE,
                   .host_gpus = NONE,
                   .pool_gpus = NONE};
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
    /* Whole sockets under a limit that is not a multiple of a socket would otherwise be rare. */
    Term *first = world.branches[0].terms;
    if (world.branches[0].term_count == 1 && first->cu != USABLE && pick(rand, 1, 8) == 1) {
        first->affinity = WHOLE_SOCKETS;
        first->cores = 1;
        *(pick(rand, 0, 1) ? &world.host_slots : &world.pool_slots) = pick(rand, 3, 11);
    }
    return world;
}

void add_random_gpus(GRand *rand, World *world)
{
    world->has_gpus = TRUE;
    for (Host *host = world->hosts; host < world->hosts + world->host_count; host++) {
        gboolean alike = host > world->hosts && pick(rand, 0, 1);
        for (int model = 0; model < GPU_MODELS; model++)
            host->gpus[model] =
                alike ? host[-1].gpus[model] : sometimes(rand, 4, 0, pick(rand, 1, 4));
    }
    world->hosts[0].gpus[SMALL_GPU] = MAX(world->hosts[0].gpus[SMALL_GPU], 1);
    for (Branch *branch = world->branches; branch < world->branches + world->branch_count;
         branch++) {
        for (Term *term = branch->terms; term < branch->terms + branch->term_count; term++) {
            term->gpus_for_task = pick(rand, 0, 1);
            term->gpus = sometimes(rand, 8, 0, pick(rand, 1, term->gpus_for_task ? 2 : 4));
            term->gpu_kind = pick(rand, 0, GPU_KINDS - 1);
        }
    }
    world->user_gpus = sometimes(rand, 3, pick(rand, 1, 10), NONE);
    world->host_gpus = sometimes(rand, 5, pick(rand, 1, 5), NONE);
    world->pool_gpus = sometimes(rand, 5, pick(rand, 0, 6), NONE);
}

static void write_rusage(GString *out, const Term *term)
{
    static const char *const methods[] = {"", "task", "host", "job"};
    static const char *const kinds[] = {"", ":gmodel=Small", ":gmodel=Large", ":gmem=20GB"};
    if (!term->method && !term->gpus)
        return;
    g_string_append(out, "rusage[");
    if (term->method)
        g_string_append_printf(out, "mem=%dGB/%s%s", term->memory, methods[term->method],
                               term->gpus ? ":" : "");
    if (term->gpus)
        g_string_append_printf(out, "ngpus_physical=%d/%s%s", term->gpus,
                               term->gpus_for_task ? "task" : "host", kinds[term->gpu_kind]);
    g_string_append_c(out, ']');
}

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
    g_string_append_printf(out, "%s%s span[%s", term->ib ? "select[ib]" : "",
                           term->same ? "same[model]" : "", spans[term->span]);
    if (term->span >= PTILE && term->span <= STRIPE)
        g_string_append_printf(out, "%d", term->tile);
    g_string_append_c(out, ']');
    if (term->affinity == SOCKET || term->affinity == NUMA)
        g_string_append(out, term->affinity == SOCKET ? "affinity[socket]" : "affinity[numa]");
    else if (term->affinity)
        g_string_append_printf(out, "affinity[core(%d%s)]", term->cores, options[term->affinity]);
    write_rusage(out, term);
    if (term->cu == BALANCE)
        g_string_append(out, "cu[balance]");
    else if (term->cu)
        g_string_append_printf(out, "cu[%s=%d]", term->cu == MAXCUS ? "maxcus" : "usablecuslots",
                               term->cu_value);
}

void write_resreq(GString *out, const World *world)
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

static void write_gpu_limit(GString *out, const char *consumer, int amount)
{
    if (amount != NONE)
        g_string_append_printf(out, "Begin Limit\n%s\nRESOURCE = [ngpus_physical,%d]\nEnd Limit\n",
                               consumer, amount);
}

/* The rows of a listing of GPUs. `cells` has the end of the row for each model. */
static void write_gpus(GString *out, const World *world, const char *const cells[GPU_MODELS])
{
    for (int h = 0; h < world->host_count; h++) {
        const int *gpus = world->hosts[h].gpus;
        g_autofree char *name = g_strdup_printf("h%d", h);
        for (int id = 0; id < gpus[SMALL_GPU] + gpus[LARGE_GPU]; id++)
            g_string_append_printf(out, "%-9s %6d %s\n", id ? "" : name, id,
                                   cells[id >= gpus[SMALL_GPU]]);
    }
}

static void add_gpus(ScRecords *records, const World *world, GString *shown)
{
    static const char *const models[] = {"    Small     550.54        7.0       0",
                                         "    Large     550.54        7.0       0"};
    static const char *const loads[] = {"    Small 0.0 33C 0.0 0% 0% 15.7G 0M 0 ok -",
                                        "    Large 0.0 33C 0.0 0% 0% 31.7G 0M 0 ok -"};
    g_autoptr(GString) text =
        g_string_new("$ bhosts -w\nHOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n");
    /* Only a host that is up is known to have no GPUs when the listings lack it. */
    for (int h = 0; h < world->host_count; h++)
        g_string_append_printf(text, "h%d ok - %d 0 0 0 0 0\n", h,
                               world->hosts[h].sockets * world->hosts[h].cores);
    g_string_append(
        text, "$ lshosts -gpu -w\nHOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id\n");
    write_gpus(text, world, models);
    g_string_append(text,
                    "$ lsload -gpuload -w\nHOST_NAME gpuid gpu_model gpu_mode gpu_temp gpu_ecc "
                    "gpu_ut gpu_mut gpu_mtotal gpu_mused gpu_pstate gpu_status gpu_error\n");
    write_gpus(text, world, loads);
    assert_int_equal(sc_read_output(records, text->str, "gpus", SC_RANK_SAVED), 3);
    g_string_append(shown, text->str);
}

static void add_hosts(ScRecords *records, const World *world, GString *shown)
{
    for (int h = 0; h < world->host_count; h++) {
        const Host *host = &world->hosts[h];
        const char *const fields[][2] = {{"HOST_NAME", sc_printf(records->arena, "h%d", h)},
                                         {"MODEL", host->model ? "A" : "B"},
                                         {"NPROCS", sc_printf(records->arena, "%d", host->sockets)},
                                         {"NCORES", sc_printf(records->arena, "%d", host->cores)},
                                         {"NTHREADS", "2"},
                                         {"NNUMA", sc_printf(records->arena, "%d", host->numa)},
                                         {"MAXMEM", sc_printf(records->arena, "%dG", host->memory)},
                                         {"RESOURCES", host->ib ? "ib" : SC_UNSET}};
        ScRecord *record = sc_records_add(records, SC_REC_HOST_SIZE,
                                          (ScRecord){.rank = SC_RANK_SAVED, .file = "hosts"});
        for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
            sc_record_add(records, record,
                          (ScField){.key = fields[i][0], .value = fields[i][1], .file = "hosts"});
            g_string_append_printf(shown, "%s=%s%c", fields[i][0], fields[i][1],
                                   i + 1 < G_N_ELEMENTS(fields) ? ' ' : '\n');
        }
    }
    sc_records_cover(records, SC_REC_HOST_SIZE, SC_COVERS_ALL);
}

static void add_file(ScRecords *records, const char *name, GString *text, GString *shown)
{
    assert_true(sc_read_config_text(records, name, text->str, NULL));
    g_string_append(shown, text->str);
    g_string_truncate(text, 0);
}

ScCluster *cluster_of(const World *world, GString *shown)
{
    ScCluster *cluster = sc_cluster_new();
    ScRecords *records = &cluster->records;
    g_autoptr(GString) text = g_string_new("LSB_ENABLE_HPC_ALLOCATION=Y\nLSF_UNIT_FOR_LIMITS=GB\n");
    add_hosts(records, world, shown);
    if (world->has_gpus)
        add_gpus(records, world, shown);
    add_file(records, "lsf.conf", text, shown);
    add_file(records, "lsf.shared",
             g_string_assign(text, "Begin Resource\nRESOURCENAME TYPE\nib Boolean\nEnd Resource\n"),
             shown);
    add_file(
        records, "lsb.params",
        g_string_assign(
            text, "Begin Parameters\nDEFAULT_QUEUE=q\nCOMPUTE_UNIT_TYPES=rack\nEnd Parameters\n"),
        shown);
    g_string_printf(text,
                    "Begin Queue\nQUEUE_NAME=q\nEXCLUSIVE=Y\nHOSTLIMIT_PER_JOB=%d\nEnd Queue\n",
                    world->host_limit);
    add_file(records, "lsb.queues", text, shown);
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
    add_file(records, "lsb.hosts", g_string_append(text, "End HostGroup\n"), shown);
    write_limit(text, "PER_USER = all", "SLOTS", world->user_slots);
    write_limit(text, "PER_HOST = all", "SLOTS", world->host_slots);
    write_limit(text, "HOSTS = pool3", "SLOTS", world->pool_slots);
    write_limit(text, "QUEUES = q", "MEM", world->memory);
    write_gpu_limit(text, "PER_USER = all", world->user_gpus);
    write_gpu_limit(text, "PER_HOST = all", world->host_gpus);
    write_gpu_limit(text, "HOSTS = pool3", world->pool_gpus);
    add_file(records, "lsb.resources", g_string_append(text, "# No further limits\n"), shown);
    assert_true(sc_cluster_finish(cluster, NULL));
    assert_int_equal(sc_cluster_state_at(cluster, 0)->read_errors.length, 0);
    return cluster;
}
