/* Writes the large clusters, packs and job listings that the benchmark reads. */
#include "generate.h"

#include <glib/gstdio.h>

enum { GROUPS = 100, MODELS = 8, USERS = 500, USER_GROUPS = 50, SEED = 16 };

typedef struct {
    int cores, threads, gigabytes; /* cores of each of two sockets */
    const char *resources;
} Model;

static const Model models[MODELS] = {
    {12, 2, 128, "ib"},         {16, 2, 192, "ib"}, {20, 1, 384, "ib ssd"}, {24, 2, 256, "ib"},
    {32, 1, 1024, "ib bigmem"}, {8, 2, 64, "ssd"},  {16, 2, 512, "ib gpu"}, {64, 1, 512, "ib ssd"}};

void generate_file(const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        g_error("%s", error->message);
}

static void save(const char *folder, const char *name, GString *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    generate_file(path, text->str);
    g_string_truncate(text, 0);
}

static int group_of(Sizes sizes, int host)
{
    return host / (sizes.hosts / GROUPS);
}

static const Model *model_of(Sizes sizes, int host)
{
    return &models[group_of(sizes, host) % MODELS];
}

static void write_snapshot(GString *out, Sizes sizes)
{
    g_string_append(out,
                    "$ lshosts -w\nHOST_NAME                       type       model  cpuf ncpus "
                    "maxmem maxswp server RESOURCES\n");
    for (int host = 0; host < sizes.hosts; host++) {
        const Model *model = model_of(sizes, host);
        g_string_append_printf(
            out,
            "n%06d                       X86_64      Model%d  60.0 %5d %7dM     8G    Yes (%s)\n",
            host, (int)(model - models), 2 * model->cores,
            model->gigabytes * 1024 + (sizes.all_differ ? host : 0), model->resources);
    }
    g_string_append(out, "$ lshosts -o \"HOST_NAME:20 nprocs:8 ncores:8 nthreads:8\"\n"
                         "HOST_NAME            nprocs   ncores   nthreads\n");
    for (int host = 0; host < sizes.hosts; host++)
        g_string_append_printf(out, "n%06d              2        %-8d %d\n", host,
                               model_of(sizes, host)->cores, model_of(sizes, host)->threads);
}

static void write_hosts(const char *folder, GString *out, Sizes sizes)
{
    g_string_append(out, "Begin Host\nHOSTNAME  model  type  server  RESOURCES\n");
    for (int host = 0; host < sizes.hosts; host++)
        g_string_append_printf(out, "n%06d   !      !     1       (%s)\n", host,
                               model_of(sizes, host)->resources);
    save(folder, "lsf.cluster.large", g_string_append(out, "End Host\n"));
    g_string_append(out, "Begin Host\nHOST_NAME  MXJ  AFFINITY\ndefault    !    (Y)\nEnd Host\n\n"
                         "Begin HostGroup\nGROUP_NAME  GROUP_MEMBER\n");
    int size = sizes.hosts / GROUPS;
    for (int group = 0; group < GROUPS; group++)
        g_string_append_printf(out, "rack%d (n[%06d-%06d])\n", group, group * size,
                               (group + 1) * size - 1);
    save(folder, "lsb.hosts", g_string_append(out, "End HostGroup\n"));
    write_snapshot(out, sizes);
    save(folder, "hosts.snapshot", out);
}

static void write_queues(GString *out, Sizes sizes)
{
    const int groups_of_queue = 8;
    for (int queue = 0; queue < sizes.queues; queue++) {
        g_string_append_printf(
            out, "Begin Queue\nQUEUE_NAME = q%d\nPRIORITY = %d\nEXCLUSIVE = Y\nRUNLIMIT = %d:00\n",
            queue, 20 + queue % 50, 24 + queue % 100);
        g_string_append(out, queue % 10 ? "HOSTS =" : "HOSTS = all");
        for (int i = 0; i < groups_of_queue && queue % 10; i++)
            g_string_append_printf(out, " rack%d", (queue * 7 + i) % GROUPS);
        g_string_append(out, queue % 4 == 1 ? "\nRES_REQ = select[type==any] order[slots]" : "");
        g_string_append_printf(out, "\nDESCRIPTION = Queue number %d\nEnd Queue\n\n", queue);
    }
}

/* Each queue has a limit for each user. The rest are on users, projects, groups and hosts. */
static void write_limits(GString *out, Sizes sizes)
{
    for (int limit = 0; limit < sizes.limits; limit++) {
        int queue = limit / 5 % sizes.queues;
        g_string_append_printf(out, "Begin Limit\nNAME = limit%d\n", limit);
        if (limit < sizes.queues)
            g_string_append_printf(out, "QUEUES = q%d\nPER_USER = all\nSLOTS = %d\n", limit,
                                   limit % 7 ? 512 : 16);
        else if (limit % 5 == 0)
            g_string_append_printf(out, "QUEUES = q%d\nPER_HOST = rack%d\nSLOTS = 20\n", queue,
                                   limit / 5 % GROUPS);
        else if (limit % 5 == 1)
            g_string_append_printf(out, "PROJECTS = p%d\nSLOTS = 200\n", limit);
        else if (limit % 5 == 2)
            g_string_append_printf(out, "USERS = team%d\nQUEUES = q%d\nMEM = 4000000\n",
                                   limit / 5 % USER_GROUPS, queue);
        else
            g_string_append_printf(out, "USERS = u%d\nSLOTS = %d\n", limit % USERS,
                                   1000 + limit % 100);
        g_string_append(out, "End Limit\n\n");
    }
}

void generate_cluster(const char *folder, Sizes sizes)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_mkdir_with_parents(folder, S_IRWXU);
    save(folder, "lsf.conf",
         g_string_append(
             out, "LSF_UNIT_FOR_LIMITS=MB\nLSB_ENABLE_HPC_ALLOCATION=Y\nEGO_DEFINE_NCPUS=cores\n"));
    save(folder, "lsf.shared",
         g_string_append(out, "Begin Resource\nRESOURCENAME TYPE\nib Boolean\nssd Boolean\nbigmem "
                              "Boolean\ngpu Boolean\nEnd Resource\n"));
    save(folder, "lsb.params",
         g_string_append(out, "Begin Parameters\nDEFAULT_QUEUE = q0\nEnd Parameters\n"));
    write_hosts(folder, out, sizes);
    write_queues(out, sizes);
    save(folder, "lsb.queues", out);
    write_limits(out, sizes);
    save(folder, "lsb.resources", out);
    g_string_append(out, "Begin UserGroup\nGROUP_NAME GROUP_MEMBER\n");
    for (int group = 0; group < USER_GROUPS; group++) {
        g_string_append_printf(out, "team%d (", group);
        for (int user = group; user < USERS; user += USER_GROUPS)
            g_string_append_printf(out, " u%d", user);
        g_string_append(out, ")\n");
    }
    save(folder, "lsb.users", g_string_append(out, "End UserGroup\n"));
}

static void append_request(GString *out, GRand *rand, const char *format)
{
    static const char *const requirements[] = {
        "rusage[mem=4000]", "select[type==any && mem>4000] rusage[mem=4000] span[hosts=1]",
        "select[ib] span[ptile=4]", "affinity[core(2)]", "rusage[mem=2GB/task] span[hosts=1]"};
    g_string_append(g_string_append(out, format),
                    requirements[g_rand_int_range(rand, 0, G_N_ELEMENTS(requirements))]);
}

void generate_pack(const char *path, Sizes sizes, int lines)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    g_autoptr(GString) out = g_string_new(NULL);
    for (int line = 0; line < lines; line++) {
        g_string_append_printf(out, "-q q%d -n %d -W 60 -J job%d",
                               g_rand_int_range(rand, 0, sizes.queues),
                               4 * g_rand_int_range(rand, 1, 6), line);
        append_request(out, rand, " -R \"");
        g_string_append_printf(out, "\" ./solver input%d\n", line);
    }
    generate_file(path, out->str);
}

void generate_pending_jobs(const char *path, Sizes sizes, int jobs)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
    g_autoptr(GString) out = g_string_new(NULL);
    for (int job = 1; job <= jobs; job++) {
        g_string_append_printf(
            out,
            "Job <%d>, User <u%d>, Project <default>, Status <PEND>, Queue <q%d>, Command "
            "<./solver>\n"
            "Mon Mar  2 09:00:00: Submitted from host <login>, CWD <$HOME>, %d Task(s)",
            job, job % 20, g_rand_int_range(rand, 0, sizes.queues),
            4 * g_rand_int_range(rand, 1, 6));
        append_request(out, rand, ", Requested Resources <");
        g_string_append(out, ">;\n PENDING REASONS:\n New job is waiting for scheduling;\n\n");
    }
    generate_file(path, out->str);
}
