#include "gpu_site.h"

#include <math.h>

enum { HOSTS = 6 };

/* Hosts 2k and 2k+1 are in queue k. Queue 0 has no GPUs, and queue 3 has all hosts. */
static const char *const queue_hosts[GPU_SITE_QUEUES] = {"h0 h1", "h2 h3", "h4 h5", "all"};
static const struct {
    const char *model, *memory;
} cards[] = {
    {"TeslaV100_SXM2_32GB", "31.7G"}, {"NVIDIAA100_SXM4_80GB", "79.1G"}, {"TeslaT4", "14.7G"}};

static int between(GRand *rand, int least, int most)
{
    return g_rand_int_range(rand, least, most + 1);
}

static const char *random_snapshot(ScArena *arena, GRand *rand)
{
    GString *out = g_string_new("HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n");
    for (int host = 0; host < HOSTS; host++)
        g_string_append_printf(out, "h%d X86_64 Xeon 1.0 16 128G 4G Yes ()\n", host);
    GString *load = g_string_new("\n$ lsload -gpuload -w\nHOST_NAME gpuid gpu_model gpu_mode "
                                 "gpu_temp gpu_ecc gpu_ut gpu_mut gpu_mtotal gpu_mused gpu_pstate "
                                 "gpu_status gpu_error\n");
    g_string_append(out, "\n$ lshosts -gpu -w\n"
                         "HOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id\n");
    for (int host = 2; host < HOSTS; host++) {
        int card = between(rand, 0, G_N_ELEMENTS(cards) - 1);
        int count = 1 << between(rand, 0, 3);
        for (int id = 0; id < count; id++) {
            const char *name = id ? "  " : sc_printf(arena, "h%d", host);
            g_string_append_printf(out, "%s        %d %s 535.104 7.0 0\n", name, id,
                                   cards[card].model);
            g_string_append_printf(load, "%s        %d %s 0.0 33C 0.0 0%% 0%% %s 0M 0 ok -\n", name,
                                   id, cards[card].model, cards[card].memory);
        }
    }
    return sc_printf(arena, "$ lshosts -w\n%s%s", sc_string_finish(arena, out),
                     sc_string_finish(arena, load));
}

static void add_limit(GString *out, GRand *rand, const char *keyword, int unit, double *limit)
{
    limit[0] = limit[1] = INFINITY;
    if (between(rand, 0, 2) == 0)
        return;
    limit[0] = limit[1] = unit << between(rand, 0, 4);
    if (g_rand_boolean(rand))
        g_string_append_printf(out, "%s = %.0f\n", keyword, limit[1]);
    else
        g_string_append_printf(out, "%s = %.0f %.0f\n", keyword, limit[0] /= 2, limit[1]);
}

static const char *random_queues(ScArena *arena, GRand *rand, QueueLimits *limits)
{
    GString *out = g_string_new(NULL);
    for (int queue = 0; queue < GPU_SITE_QUEUES; queue++) {
        g_string_append_printf(out, "Begin Queue\nQUEUE_NAME = q%d\nHOSTS = %s\nPRIORITY = %d\n",
                               queue, queue_hosts[queue], between(rand, 1, 100));
        if (queue == 1 || queue == 2)
            g_string_append(out, PICK(rand, "", "", "GPU_REQ = num=4:j_exclusive=yes\n",
                                      "RES_REQ = rusage[ngpus_physical=2]\n"));
        add_limit(out, rand, "RUNLIMIT", 60, limits[queue].minutes);
        add_limit(out, rand, "MEMLIMIT", 16000, limits[queue].mb);
        g_string_append(out, PICK(rand, "", "", "UJOB_LIMIT = 8\n"));
        g_string_append(out, "End Queue\n");
    }
    return sc_string_finish(arena, out);
}

static ScList random_files(const Trial *trial, QueueLimits *limits)
{
    ScArena *arena = trial->arena;
    GRand *rand = trial->rand;
    const SiteFile own[] = {
        {"lsf.conf",
         "LSF_UNIT_FOR_LIMITS=MB\nLSB_ENABLE_HPC_ALLOCATION=Y\nEGO_DEFINE_NCPUS=cores\n"},
        {"lsb.hosts", "Begin Host\nHOST_NAME MXJ AFFINITY\ndefault ! (Y)\nEnd Host\n"},
        {"lsb.queues", random_queues(arena, rand, limits)},
        {"lsb.params",
         sc_printf(arena, "Begin Parameters\nDEFAULT_QUEUE = q0\n%s%sEnd Parameters\n",
                   PICK(rand, "", "", "RESOURCE_RESERVE_PER_TASK = Y\n"),
                   PICK(rand, "", "GPU_REQ_MERGE = Y\n"))},
        {"lsb.resources", sc_printf(arena,
                                    "Begin Limit\nNAME = each\nPER_USER = all\n"
                                    "RESOURCE = [ngpus_physical,%d]\nEnd Limit\n",
                                    between(rand, 2, 16))},
        {"lsf.cluster.site",
         "Begin Host\nHOSTNAME model type server RESOURCES\nh0 ! ! 1 ()\nh1 ! ! 1 ()\n"
         "h2 ! ! 1 ()\nh3 ! ! 1 ()\nh4 ! ! 1 ()\nh5 ! ! 1 ()\nEnd Host\n"},
        {"hosts.snapshot", random_snapshot(arena, rand)}};
    ScList files = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++)
        sc_list_add(arena, &files, SC_COPY(arena, SiteFile, &own[i]));
    return files;
}

const char *gpu_site_options(ScArena *arena, GRand *rand)
{
    const char *count = sc_printf(arena, "%d%s", 1 << between(rand, 0, 4),
                                  PICK(rand, "", "", "", "/task", "/host"));
    const char *kind = PICK(rand, "", "", "", ":gmem=32G", ":gmem=40G", ":gmodel=A100",
                            ":gmodel=TeslaV10O_SXM2", ":gmodel=H100");
    const char *span =
        PICK(rand, "", "span[hosts=1]", "span[ptile=1]", "span[ptile=2]", "span[ptile=4]");
    int gb = 4 << between(rand, 0, 6);
    const char *const resreqs[] = {
        sc_printf(arena, "-R,%s rusage[mem=%dG]", span, gb),
        sc_printf(arena, "-M,%dG,-R,rusage[mem=%dG] select[mem>%dG] %s", gb, gb, gb, span),
        sc_printf(arena, "-R,select[type==any] %s", span),
        sc_printf(arena, "-R,%s rusage[ngpus_physical=%s%s]", span, count, kind),
        sc_printf(arena, "-R,select[type==any] %s,-gpu,num=%s%s%s", span, count, kind,
                  PICK(rand, "", ":j_exclusive=yes"))};
    return sc_printf(arena, "-q,q%d,-n,%d,%s%s", between(rand, 0, GPU_SITE_QUEUES - 1),
                     1 << between(rand, 0, 5), resreqs[between(rand, 0, G_N_ELEMENTS(resreqs) - 1)],
                     PICK(rand, "", "", ",-W,120", ",-W,10:00", ",-m,h0 h2"));
}

const ScRequest *gpu_site_request(const Trial *trial, ScList words)
{
    ScRequest *request =
        sc_arena_own(trial->arena, sc_request_new(), (GDestroyNotify)sc_request_free);
    for (guint i = 0; i < words.length; i += 2)
        sc_request_add(request, sc_option_named(words.items[i]),
                       (ScSource){.text = words.items[i + 1]}, SC_FROM_COMMAND_LINE);
    assert_true(sc_request_finalize(request, NULL));
    return request;
}

void gpu_site_load(Trial *trial, QueueLimits *limits)
{
    trial->directory = sc_printf(trial->arena, "%s/../gpus", trial->directory);
    assert_int_equal(g_mkdir_with_parents(trial->directory, 0700), 0);
    trial->files = random_files(trial, limits);
    trial->changed_files = (ScList){0};
    trial_load(trial, trial->files);
    assert_non_null(trial->cluster);
}
