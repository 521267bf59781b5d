/* Listings of GPUs, read into the GPUs of each host. All of the texts are made up. */
#include "cluster/build/build.h"
#include "load/readers.h"
#include "support/harness.h"

#include <math.h>

#define SIZES "$ lshosts -w\nHOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n"
#define UP(name) name " X86_64 Thin 60.0 24 128G 8G Yes ()\n"
#define HOSTS SIZES UP("c1") UP("g1")
#define MODELS "HOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id\n"
#define LSHOSTS "$ lshosts -gpu -w\n" MODELS
#define FIRST "g1 0 K80 550.54 3.7 0\n"
#define SECOND "   1 K80 550.54 3.7 8\n"
#define SLICES                                                                                     \
    "HOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id vendor devid gid cid inst_name\n"    \
    "g1 0 A100 550.54 8.0 0 Nvidia 0 1 0 3g.20gb\n 0 A100 550.54 8.0 0 Nvidia 1 2 0 3g.20gb\n"     \
    " 1 A100 550.54 8.0 0 Nvidia - - - -\n"
#define LOADS                                                                                      \
    "HOST_NAME gpuid gpu_model gpu_mode gpu_temp gpu_ecc gpu_ut gpu_mut gpu_mtotal gpu_mused "     \
    "gpu_pstate gpu_status gpu_error\n"
#define LOAD(start, size) start " 0.0 33C 0.0 0% 0% " size " 0M 0 ok -\n"
#define JOBS "HOST_NAME GPU_ID MODEL MUSED MRSV NJOBS RUN SUSP RSV\n"
#define COUNTS "HOST_NAME status ngpus gpu_shared_avg_mut gpu_shared_avg_ut ngpus_physical\n"
#define STATES "$ bhosts -w\nHOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n"
#define BLOCK(status, total, reserved)                                                             \
    "HOST g1\nSTATUS CPUF JL/U MAX NJOBS RUN SSUSP USUSP RSV DISPATCH_WINDOW\n" status             \
    " 6.00 - 2 0 0 0 0 0 -\n\n CURRENT LOAD USED FOR SCHEDULING:\n"                                \
    "  mem ngpus_physical gpu_mode0\n Total 1G " total " 0.0\n Reserved 0M " reserved " -\n"
#define AT(hour, text)                                                                             \
    "# slotcalc snapshot 2 2026-03-02T" hour ":00:00Z\n" text "# end of snapshot\n"

static void append_gpus(GString *out, const ScHostGpus *gpus)
{
    static const char *const vendors[] = {"", " nvidia", " amd"};
    g_string_append_printf(out, SC_COUNT, gpus->count.min);
    if (gpus->count.max == SC_OPEN)
        g_string_append_c(out, '+');
    else if (gpus->count.max > gpus->count.min)
        g_string_append_printf(out, "-" SC_COUNT, gpus->count.max);
    SC_EACH (const ScGpuGroup, group, gpus->groups) {
        g_string_append_printf(out, " (" SC_COUNT " %s%s%s", group->count,
                               group->model ? group->model : "?",
                               group->model_truncated ? "..." : "", vendors[group->vendor]);
        if (isfinite(group->memory.max))
            g_string_append_printf(out, " %.0f-%.0f", group->memory.min, group->memory.max);
        if (group->in_use >= 0)
            g_string_append_printf(out, " used=" SC_COUNT, group->in_use);
        g_string_append_c(out, ')');
    }
    if (gpus->sockets)
        g_string_append_printf(out, " sockets=" SC_COUNT, gpus->sockets);
    if (gpus->groups.length && MAX(gpus->free_shared, gpus->free_exclusive) >= 0)
        g_string_append_printf(out, " free=" SC_COUNT "/" SC_COUNT, gpus->free_shared,
                               gpus->free_exclusive);
}

static ScCluster *cluster_of(const char *text)
{
    ScCluster *cluster = sc_cluster_new();
    assert_true(sc_read_output(&cluster->records, text, "saved", SC_RANK_SAVED));
    assert_true(sc_cluster_finish(cluster, NULL));
    return cluster;
}

/* Each row has a text, and what is known of each host, followed by the lines that were not read. */
static void check_rows(const char *const rows[][2], gsize count)
{
    for (gsize i = 0; i < count; i++) {
        g_autoptr(ScCluster) cluster = cluster_of(rows[i][0]);
        const ScClusterState *state = sc_cluster_state_at(cluster, 0);
        g_autoptr(GString) out = g_string_new(NULL);
        for (const ScHost *host = state->hosts; host < state->hosts + state->host_count; host++) {
            g_string_append_printf(out, "%s%s: ", out->len ? "; " : "", host->name);
            if (host->spec->gpus)
                append_gpus(out, host->spec->gpus);
            else
                g_string_append_c(out, '?');
        }
        SC_EACH (const ScReadError, error, state->read_errors)
            g_string_append_printf(out, "; line " SC_COUNT ": %s", error->line, error->message);
        if (!g_str_equal(out->str, rows[i][1]))
            fail_msg("%s\ngives \"%s\", not \"%s\"", rows[i][0], out->str, rows[i][1]);
    }
}

static void reads_each_listing(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {MODELS FIRST SECOND "g2 0 P100 550.54 6.0 -1\n",
         "g1: 2 (2 K80) sockets=2; g2: 1 (1 P100)"},
        {"HOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id vendor mig\n"
         "g1 0 K80 550.54 3.7 0 Nvidia N\n 1 MI100 5.6.12 - 0 AMD -\n 2 K80 550.54 3.7 0 Nvidia "
         "N\n",
         "g1: 3 (2 K80 nvidia) (1 MI100 amd) sockets=1"},
        {HOSTS "$ lshosts -gpu -mig -w\n" SLICES, "c1: ?; g1: 2+ (2 A100 nvidia) sockets=1"},
        {HOSTS LSHOSTS "g1 0 A100 550.54 8.0 0\n 1 A100 550.54 8.0 0\n 2 A100 550.54 8.0 0\n"
                       "$ lshosts -gpu -mig -w\n" SLICES,
         "c1: 0; g1: 3 (2 A100 nvidia) (1 A100) sockets=1"},
        {LOADS LOAD("g1 0 K80", "11.5G") LOAD("1 K80", "-"), "g1: 2 (1 K80 11725-11878) (1 K80)"},
        {JOBS "g1 0 K80 2G 0G 3 3 0 0\n 1 K80 0M 0M 0 0 0 0\n", "g1: 2 (2 K80 used=1) free=-1/1"},
        {"HOST_NAME ID MODEL MUSED MRSV NJOBS RUN SUSP RSV\ng1 0 K80 0M 0M 0 0 0 0\n",
         "g1: 1 (1 K80 used=0) free=1/1"},
        {COUNTS "g1 ok 3 0% 0% 4\nc1 ok 0 0% 0% 0\ng2 unavail\n", "g1: 4 (4 ?); c1: 0; g2: ?"},
        {HOSTS "HOST_NAME NGPUS NGPUS_EXCL_AVAIL NGPUS_SHARED_AVAIL\nc1 - - -\ng1 4 1 3\n",
         "c1: 0; g1: 4 (4 ?) free=3/1"},
        {"HOST_NAME,STATUS,MAX,NGPUS,NGPUS_ALLOC\ng1,ok,8,4,3\ng2,unavail,-,0,0\n",
         "g1: 4 (4 ?) free=-1/1; g2: ?"},
        {"{\"COMMAND\":\"bhosts\",\n\"RECORDS\":[{\"HOST_NAME\":\"g1\",\"NGPUS\":\"2\"}]}\n",
         "g1: 2 (2 ?)"},
        {"HOST: g1\nNGPUS NGPUS_SHARED_AVAIL NGPUS_EXCLUSIVE_AVAIL\n2 2 1\n\nSTATIC ATTRIBUTES\n"
         "GPU_ID MODEL MTOTAL FACTOR SOCKET NVLINK\n0 K80 12G 3.7 0 -/N\n1 K80 12G 3.7 1 N/-\n\n"
         "DYNAMIC ATTRIBUTES\nGPU_ID MODE MUSED\n0 SHARED 1G\n1 SHARED 0M\n\n"
         "HOST: g2\nNGPUS NGPUS_SHARED_AVAIL NGPUS_EXCLUSIVE_AVAIL\n1 0 0\n",
         "g1: 2 (2 K80 12288-12288) sockets=2 free=2/1; g2: 1 (1 ?) free=0/0"},
        {BLOCK("ok", "4.0", "-"), "g1: 4 (4 ?)"},
        {BLOCK("ok", "1.0", "3.0"), "g1: 1-4 (1 ?)"},
        {BLOCK("ok", "0.0", "-"), "g1: 0"},
        {BLOCK("unavail", "0.0", "-"), "g1: ?"},
        {"> host_name\tGPU_ID\tgpu_model\tgpu_driver\tgpu_factor\tnuma_id\r\n>\r\n"
         "> g1\t0\tK80\t550.54\t3.7\t0\r\n>\r\n> \t1\tK80\t550.54\t3.7\t0\r\n\r\n2 jobs wait.\r\n",
         "g1: 2 (2 K80) sockets=1"},
    };
    check_rows(rows, G_N_ELEMENTS(rows));
}

static void only_a_whole_listing_shows_that_a_host_has_none(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {HOSTS LSHOSTS FIRST, "c1: 0; g1: 1 (1 K80) sockets=1"},
        {HOSTS LSHOSTS, "c1: 0; g1: 0"},
        {HOSTS MODELS "c1 - - - - -\n", "c1: 0; g1: ?"},
        {HOSTS MODELS FIRST, "c1: ?; g1: 1 (1 K80) sockets=1"},
        {HOSTS "$ lshosts -gpu g1\n" MODELS FIRST, "c1: ?; g1: 1 (1 K80) sockets=1"},
        {HOSTS "$ lshosts -gpu | head -2\n" MODELS FIRST, "c1: ?; g1: 1+ (1 K80) sockets=1"},
        {HOSTS LSHOSTS FIRST "...\n" SECOND, "c1: ?; g1: 1+ (1 K80) sockets=1"},
        {HOSTS LSHOSTS "g1 0 K80 550.54 3.7 0", "c1: ?; g1: 1+ (1 K80) sockets=1"},
        {HOSTS LSHOSTS FIRST "alias 0 K80 550.54 3.7 0\n",
         "c1: ?; g1: 1 (1 K80) sockets=1; alias: 1 (1 K80) sockets=1"},
        {HOSTS "$ lshosts -gpu\nlshosts: illegal option -- g\n", "c1: ?; g1: ?"},
        {HOSTS STATES "c1 unavail - - 0 0 0 0 0\n" LSHOSTS, "c1: ?; g1: 0"},
        {HOSTS "$ lsload -w\nHOST_NAME status r15s\nc1 unavail\n" LSHOSTS, "c1: ?; g1: 0"},
        {SIZES "c1 UNKNOWN UNKNOWN 1.0 - - - Yes ()\n" LSHOSTS, "c1: ?"},
    };
    check_rows(rows, G_N_ELEMENTS(rows));
}

static void reports_rows_that_cannot_be_read(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {HOSTS LSHOSTS FIRST "1 K80 550.54 3.7 x\n",
         "c1: ?; g1: 1+ (1 K80) sockets=1; line 8: invalid numa_id \"x\""},
        {HOSTS LSHOSTS FIRST "I K80 550.54 3.7 0\n",
         "c1: ?; g1: 1+ (1 K80) sockets=1; line 8: the row has 5 columns, but its header has 6"},
        {HOSTS LSHOSTS FIRST SECOND SECOND,
         "c1: ?; g1: 2+ (2 K80) sockets=2; line 9: cannot tell which host has this GPU"},
        {HOSTS MODELS SECOND, "c1: ?; g1: ?; line 6: cannot tell which host has this GPU"},
        {MODELS FIRST "g2 0 K80\n" SECOND,
         "g1: 1+ (1 K80) sockets=1; line 3: the row has 3 columns, but its header has 6"},
    };
    check_rows(rows, G_N_ELEMENTS(rows));
}

#define LONG_HOSTS SIZES UP("c1") UP("accelerator1") UP("accelerator2")
#define CUT_ROW(model) "accelerator 0 " model " 550.54 3.7 -\n"

static void knows_that_names_may_be_truncated(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {MODELS "g1 0 TeslaV100_PCIE_ 1 7.0 -\n 1 K80 1 3.7 -\n",
         "g1: 2 (1 TeslaV100_PCIE_...) (1 K80)"},
        {LSHOSTS "g1 0 TeslaV100_PCIE_ 1 7.0 -\n", "g1: 1 (1 TeslaV100_PCIE_)"},
        {JOBS "g1 0 TeslaV100_PC 0M 0M - 0 0 0\n", "g1: 1 (1 TeslaV100_PC...)"},
        {JOBS "g1 0 NVIDIAH10080GBHBM3 0M 0M - 0 0 0\n", "g1: 1 (1 NVIDIAH10080GBHBM3)"},
        {LONG_HOSTS "$ lshosts -gpu\n" MODELS CUT_ROW("K80") CUT_ROW("K80"),
         "c1: 0; accelerator1: 1 (1 K80); accelerator2: 1 (1 K80)"},
        {LONG_HOSTS "$ lshosts -gpu\n" MODELS CUT_ROW("K80"),
         "c1: 0; accelerator1: ?; accelerator2: ?"},
        {LONG_HOSTS "$ lshosts -gpu\n" MODELS CUT_ROW("K80") CUT_ROW("P100"),
         "c1: 0; accelerator1: ?; accelerator2: ?"},
        {MODELS CUT_ROW("K80") CUT_ROW("P100"), "accelerator: 1 (1 K80); accelerator: 1 (1 P100)"},
    };
    check_rows(rows, G_N_ELEMENTS(rows));
}

static void combines_listings_by_id(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {LOADS LOAD("g1 0 TeslaV100_P", "32G") LOAD("1 K80", "12G") LSHOSTS
         "g1 0 TeslaV100_PCIE_32GB 1 7.0 0\n" SECOND JOBS
         "g1 0 TeslaV100_PC 0M 0M 0 0 0 0\n 1 K80 1G 0M 1 1 0 0\n",
         "g1: 2 (1 TeslaV100_PCIE_32GB 32768-32768 used=0) (1 K80 12288-12288 used=1) sockets=2 "
         "free=-1/1"},
        {COUNTS "g1 ok 3 0% 0% 3\n" MODELS FIRST "...\n", "g1: 3 (1 K80) (2 ?)"},
        {AT("10", LSHOSTS FIRST) AT("09", LOADS LOAD("g1 0 K80", "12G") LOAD("1 K80", "12G")),
         "g1: 1 (1 K80 12288-12288) sockets=1"},
        {AT("09", LSHOSTS FIRST) AT("10", LSHOSTS "g1 0 P100 1 6.0 -\n 1 P100 1 6.0 -\n"),
         "g1: 2 (2 P100)"},
        {AT("09", HOSTS LSHOSTS FIRST) AT("10", HOSTS LSHOSTS), "c1: 0; g1: 0"},
        {AT("09", LSHOSTS FIRST) AT("10", HOSTS), "c1: ?; g1: 1 (1 K80) sockets=1"},
        {AT("09", LSHOSTS FIRST) AT("10", SIZES UP("c1")), "c1: ?"},
    };
    check_rows(rows, G_N_ELEMENTS(rows));
}

static void hosts_with_equal_gpus_stay_alike(void **state)
{
    (void)state;
    g_autoptr(ScCluster) cluster =
        cluster_of(HOSTS UP("c2") UP("g2") LSHOSTS FIRST "g2 0 K80 550.54 3.7 1\n");
    assert_int_equal(sc_cluster_state_at(cluster, 0)->alike_hosts.length, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_listing),
        cmocka_unit_test(only_a_whole_listing_shows_that_a_host_has_none),
        cmocka_unit_test(reports_rows_that_cannot_be_read),
        cmocka_unit_test(knows_that_names_may_be_truncated),
        cmocka_unit_test(combines_listings_by_id),
        cmocka_unit_test(hosts_with_equal_gpus_stay_alike)};
    return cmocka_run_group_tests_name("gpu_listings", tests, NULL, NULL);
}
