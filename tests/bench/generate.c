/* Writes the large clusters, packs and job listings that the benchmark reads. */
#include "generate.h"

#include "base/arena.h"

#include <glib/gstdio.h>

enum {
    RACK_HOSTS = 100,
    LAB_USERS = 50,
    DEPARTMENT_LABS = 10,
    QUEUE_RACKS = 10,
    HOSTS_FOR_QUEUE = 20,
    SEED = 16
};

typedef struct {
    int sockets, cores, gigabytes; /* the cores are those of one socket */
} Model;

static const Model models[] = {{2, 8, 96},   {2, 12, 128}, {2, 16, 192},  {2, 20, 384},
                               {2, 24, 256}, {2, 32, 512}, {4, 16, 1024}, {2, 64, 1024}};

/* The file that is being written, and the sizes of the cluster. */
typedef struct {
    const char *folder;
    GString *out;
    GRand *rand;
    int hosts, racks, queues, limits, users, labs;
} Writer;

/* What one user asks for in several jobs, one after the other. */
typedef struct {
    int user, queue, tasks, jobs;
    char resreq[64];
    int tasks_on_host, slots_for_task; /* of a job that has run */
} Batch;

#define ADD(...) g_string_append_printf(w->out, __VA_ARGS__)
#define ONE_OF(list) (list)[below(w, G_N_ELEMENTS(list))]

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

static Writer *writer_new(ScArena *arena, const char *folder, int hosts)
{
    return SC_MAKE(arena, Writer, folder, sc_arena_own(arena, g_string_new(NULL), free_text),
                   sc_arena_own(arena, g_rand_new_with_seed(SEED), (GDestroyNotify)g_rand_free),
                   hosts, .racks = hosts / RACK_HOSTS, .queues = hosts / HOSTS_FOR_QUEUE,
                   .limits = hosts / 2, .users = 2 * hosts, .labs = 2 * hosts / LAB_USERS);
}

static int below(Writer *w, int end)
{
    return g_rand_int_range(w->rand, 0, end);
}

void generate_file(const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        g_error("%s", error->message);
}

static void save(Writer *w, const char *name)
{
    g_autofree char *path = g_build_filename(w->folder, name, NULL);
    generate_file(path, w->out->str);
    g_string_truncate(w->out, 0);
}

/* The first user is the one who runs the benchmark. */
static void add_user(Writer *w, int user)
{
    if (user)
        ADD("user%06d", user);
    else
        ADD("%s", g_get_user_name());
}

static const Model *model_of(int host)
{
    return &models[host / RACK_HOSTS % (int)G_N_ELEMENTS(models)];
}

static int cpus_of(int host)
{
    return model_of(host)->sockets * model_of(host)->cores;
}

static void add_sizes(Writer *w)
{
    ADD("$ lshosts -w\nHOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n");
    for (int host = 0; host < w->hosts; host++)
        ADD("node%06d%18s X86_64 M%-10d 60.0 %5d %dM 8G Yes (ib)\n", host, "",
            model_of(host)->cores, cpus_of(host), model_of(host)->gigabytes * 1000 - below(w, 24));
    ADD("$ lshosts -o 'HOST_NAME nprocs ncores nthreads maxtmp'\n"
        "HOST_NAME nprocs ncores nthreads maxtmp\n");
    for (int host = 0; host < w->hosts; host++)
        ADD("node%06d %d %d 2 400000M\n", host, model_of(host)->sockets, model_of(host)->cores);
}

static void add_load(Writer *w)
{
    ADD("$ lsload -w\nHOST_NAME status r15s r1m r15m ut pg ls it tmp swp mem\n");
    for (int host = 0; host < w->hosts; host++) {
        ADD("node%06d%14s ok", host, "");
        for (int average = 0; average < 3; average++)
            ADD(" %5.1f", below(w, 300) / 10.0);
        ADD(" %3d%% 0.0 0", below(w, 100));
        ADD(" %d", below(w, 9999));
        ADD(" %dG 7G", below(w, 390));
        ADD(" %dG\n", below(w, model_of(host)->gigabytes));
    }
}

/* A third of the hosts are full. */
static void add_usage(Writer *w)
{
    ADD("$ bhosts -w -X\nHOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n");
    for (int host = 0; host < w->hosts; host++) {
        int cpus = cpus_of(host);
        int used = below(w, 3) ? below(w, cpus) : cpus;
        ADD("node%06d%8s %-15s - %6d %6d %6d 0 0 0\n", host, "",
            used == cpus ? "closed_Full" : "ok", cpus, used, used);
    }
    ADD("$ busers -w all\nUSER/GROUP JL/P MAX NJOBS PEND RUN SSUSP USUSP RSV MPEND\n");
    for (int user = 0; user < w->users; user++) {
        int held = below(w, 20);
        add_user(w, user);
        ADD(" - 4096 %d 0 %d 0 0 0 -\n", held, held);
    }
}

static void write_snapshot(Writer *w)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    ADD("# slotcalc snapshot 1 %s\n", stamp);
    add_sizes(w);
    add_load(w);
    add_usage(w);
    save(w, "hosts.snapshot");
}

static void write_hosts(Writer *w)
{
    ADD("Begin Host\nHOSTNAME model type server RESOURCES\n");
    for (int host = 0; host < w->hosts; host++)
        ADD("node%06d ! ! 1 (ib)\n", host);
    ADD("End Host\n");
    save(w, "lsf.cluster.large");
    ADD("Begin Host\nHOST_NAME MXJ AFFINITY\ndefault ! (Y)\nEnd Host\n"
        "Begin HostGroup\nGROUP_NAME GROUP_MEMBER\n");
    for (int rack = 0; rack < w->racks; rack++) {
        ADD("rack%d (", rack);
        for (int i = 0; i < RACK_HOSTS; i++)
            ADD("%snode%06d", i ? " " : "", rack * RACK_HOSTS + i);
        ADD(")\n");
    }
    ADD("End HostGroup\n");
    save(w, "lsb.hosts");
}

static void write_users(Writer *w)
{
    ADD("Begin UserGroup\nGROUP_NAME GROUP_MEMBER\n");
    for (int lab = 0; lab < w->labs; lab++) {
        ADD("lab%d (", lab);
        for (int i = 0; i < LAB_USERS; i++) {
            add_user(w, lab * LAB_USERS + i);
            ADD("%s", i + 1 < LAB_USERS ? " " : ")\n");
        }
    }
    for (int department = 0; department < w->labs / DEPARTMENT_LABS; department++) {
        ADD("department%d (", department);
        for (int i = 0; i < DEPARTMENT_LABS; i++)
            ADD("%slab%d", i ? " " : "", department * DEPARTMENT_LABS + i);
        ADD(")\n");
    }
    ADD("End UserGroup\nBegin User\nUSER_NAME MAX_JOBS\ndefault 4096\nEnd User\n");
    save(w, "lsb.users");
}

/* Each fifth queue has all hosts. The others have one rack from each tenth of the cluster. */
static void write_queues(Writer *w)
{
    int choices = w->racks / QUEUE_RACKS;
    for (int queue = 0; queue < w->queues; queue++) {
        ADD("Begin Queue\nQUEUE_NAME = q%d\nHOSTS =%s", queue, queue % 5 ? "" : " all");
        for (int i = 0; i < QUEUE_RACKS && queue % 5; i++)
            ADD(" rack%d", i * choices + below(w, choices));
        ADD("\nEXCLUSIVE = Y\nRUNLIMIT = 48:00\nEnd Queue\n");
    }
    save(w, "lsb.queues");
}

static void write_limits(Writer *w)
{
    ADD("Begin Limit\nNAME = q0_user\nQUEUES = q0\nPER_USER = all\nSLOTS = 512\nEnd Limit\n");
    for (int limit = 0; limit < w->limits; limit++) {
        int queue = below(w, w->queues);
        int lab = below(w, w->labs);
        int rack = below(w, w->racks);
        ADD("Begin Limit\nNAME = limit%d\n", limit);
        if (limit % 5 == 0)
            ADD("QUEUES = q%d\nPER_USER = lab%d\nSLOTS = %d\n", queue, lab, 600 + below(w, 1400));
        else if (limit % 5 == 1)
            ADD("USERS = lab%d\nHOSTS = rack%d\nSLOTS = %d\n", lab, rack, 200 + below(w, 700));
        else if (limit % 5 == 2)
            ADD("QUEUES = q%d\nPER_HOST = rack%d\nSLOTS = %d\n", queue, rack, 8 + below(w, 24));
        else if (limit % 5 == 3)
            ADD("PROJECTS = project%d\nSLOTS = 1000\n", limit);
        else
            ADD("USERS = lab%d\nPER_HOST = rack%d\nMEM = 80%%\n", lab, rack);
        ADD("End Limit\n");
    }
    save(w, "lsb.resources");
}

void generate_cluster(const char *folder, int hosts)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    Writer *w = writer_new(arena, folder, hosts);
    g_mkdir_with_parents(folder, S_IRWXU);
    ADD("LSF_UNIT_FOR_LIMITS=MB\nLSB_ENABLE_HPC_ALLOCATION=Y\nEGO_DEFINE_NCPUS=cores\n");
    save(w, "lsf.conf");
    ADD("Begin Resource\nRESOURCENAME TYPE\nib Boolean\nEnd Resource\n");
    save(w, "lsf.shared");
    ADD("Begin Parameters\nDEFAULT_QUEUE = q0\nEnd Parameters\n");
    save(w, "lsb.params");
    write_hosts(w);
    write_users(w);
    write_queues(w);
    write_limits(w);
    write_snapshot(w);
}

/* A batch has 20 jobs on average. */
static Batch new_batch(Writer *w)
{
    static const int tasks[] = {1, 1, 4, 8, 16, 64, 200};
    static const int jobs[] = {1, 1, 2, 16, 80};
    static const int megabytes[] = {2000, 4000, 16000, 64000};
    static const struct {
        const char *resreq;
        int tasks_on_host, slots_for_task;
    } layouts[] = {{"span[hosts=1]", G_MAXINT, 1},
                   {"select[mem>4000]", 16, 1},
                   {"span[ptile=8]", 8, 1},
                   {"affinity[core(2)]", 8, 2}};
    int layout = below(w, G_N_ELEMENTS(layouts));
    Batch batch = {.tasks_on_host = layouts[layout].tasks_on_host,
                   .slots_for_task = layouts[layout].slots_for_task};
    batch.user = below(w, w->users);
    batch.queue = below(w, w->queues);
    batch.tasks = ONE_OF(tasks);
    batch.jobs = ONE_OF(jobs);
    (void)g_snprintf(batch.resreq, sizeof batch.resreq, "%s rusage[mem=%d]", layouts[layout].resreq,
                     ONE_OF(megabytes));
    return batch;
}

/* Breaks the line that begins at `start` as bjobs does. */
static void end_wrapped_line(Writer *w, gsize start)
{
    static const char next_line[] = "\n                     ";
    const gsize width = 79;
    for (gsize at = start + width; at < w->out->len; at += width + 1)
        g_string_insert(w->out, (gssize)at, next_line);
    ADD("\n");
}

static void add_pending_job(Writer *w, const Batch *batch, int id)
{
    gsize start = w->out->len;
    ADD("Job <%d>, User <", id);
    add_user(w, batch->user);
    ADD(">, Project <default>, Status <PEND>, Queue <q%d>, Command <./run %d>", batch->queue, id);
    end_wrapped_line(w, start);
    start = w->out->len;
    ADD("Mon Mar  2 09:14:07: Submitted from host <login1>, CWD <$HOME/run>, %d Task(s), "
        "Requested Resources <%s>;",
        batch->tasks, batch->resreq);
    end_wrapped_line(w, start);
    ADD(" PENDING REASONS:\n Job slot limit reached: 3000 hosts;\n"
        "------------------------------------------------------------------------------\n\n");
}

void generate_pending_jobs(const char *path, int hosts, int jobs)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    Writer *w = writer_new(arena, NULL, hosts);
    for (int id = 1; id <= jobs;) {
        Batch batch = new_batch(w);
        for (int i = 0; i < batch.jobs && id <= jobs; i++)
            add_pending_job(w, &batch, id++);
    }
    generate_file(path, w->out->str);
}

void generate_pack(const char *path, int hosts, int jobs)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    Writer *w = writer_new(arena, NULL, hosts);
    for (int line = 1; line <= jobs; line++) {
        Batch batch = new_batch(w);
        ADD("-q q%d -n %d -R \"%s\" ./run %d\n", batch.queue, batch.tasks, batch.resreq, line);
    }
    generate_file(path, w->out->str);
}

static void add_allocation(Writer *w, const Batch *batch, int first_host, int slots_for_task)
{
    ADD(" %d", (batch->tasks - 1) / batch->tasks_on_host + 1);
    for (int left = batch->tasks, host = first_host; left > 0; left -= batch->tasks_on_host)
        ADD(" \"%d*node%06d\"", MIN(left, batch->tasks_on_host) * slots_for_task,
            host++ % w->hosts);
}

static void add_record(Writer *w, const Batch *batch, int id)
{
    const int first_time = 1772440000;
    int submitted = first_time + id;
    int seconds = 60 + below(w, 36000);
    int host = below(w, w->hosts);
    ADD("\"JOB_FINISH\" \"10.1\" %d %d 700 0 %d %d 0 0 %d \"", submitted + 60 + seconds, id,
        batch->tasks, submitted, submitted + 60);
    add_user(w, batch->user);
    ADD("\" \"q%d\" \"%s\" \"\" \"\" \"login1\" \"run\" \"\" \"\" \"\" \"%d.%d\" 0", batch->queue,
        batch->resreq, submitted, id);
    add_allocation(w, batch, host, 1);
    ADD(" 64 60.0 \"\" \"./run %d\" %d.5 9.5 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 -1 \"\" \"default\" 0 "
        "%d \"\" \"\" 0 204800 0 \"\" \"\" \"\" \"\" 0 \"\" 0 \"\" -1 \"\" \"\" \"\" \"\" -1 \"\" "
        "\"\" 0 \"\" 0 \"\" \"\" 0 0 -1 0 1000 \"\" \"\" -1 \"\" -1 0 \"\" 0 0 \"\" %d \"run\" 0 "
        "\"\" 0.0 0.0 0.0 0.0 0.0",
        id, seconds, batch->tasks, seconds);
    add_allocation(w, batch, host, batch->slots_for_task);
    ADD(" -1 0 0 0\n");
}

/* People submit the same work again and again: only one batch in 25 asks for something new, and
 * the others repeat one of the latest thousand that did. */
void generate_history(const char *path, int hosts, int jobs)
{
    enum { HABITS = 1000, NEW_IN = 25 };
    g_autoptr(ScArena) arena = sc_arena_new();
    Writer *w = writer_new(arena, NULL, hosts);
    Batch *habits = SC_NEW_ARRAY(arena, Batch, HABITS);
    for (int id = 1, known = 0; id <= jobs;) {
        if (!known || !below(w, NEW_IN))
            habits[known++ % HABITS] = new_batch(w);
        const Batch *batch = &habits[below(w, MIN(known, HABITS))];
        for (int i = 0; i < batch->jobs && id <= jobs; i++)
            add_record(w, batch, id++);
    }
    generate_file(path, w->out->str);
}
