#include "site.h"

const JobNames site_names = {{"q0", "q1", "q2"}, "pool", "rusage[lic=3] "};

const char *pick(GRand *rand, const char *const *choices, gsize count)
{
    return choices[g_rand_int_range(rand, 0, (gint32)count)];
}

static int between(GRand *rand, int least, int most)
{
    return g_rand_int_range(rand, least, most + 1);
}

static gboolean one_in(GRand *rand, int count)
{
    return between(rand, 1, count) == 1;
}

static SiteLimit random_limit(GRand *rand, int name)
{
    SiteLimit limit = {.name = name, .column = LIMIT_SLOTS};
    limit.consumers[LIMIT_QUEUES] = PICK(rand, NULL, "q0", "q1", "q1 q2", "all ~q0");
    const char *users = PICK(rand, NULL, NULL, "all", "chem", "bio", "all ~chem");
    limit.consumers[one_in(rand, 2) ? LIMIT_USERS : LIMIT_PER_USER] = users;
    const char *hosts = PICK(rand, NULL, NULL, "all", "pool", "h1", "all ~pool");
    limit.consumers[one_in(rand, 2) ? LIMIT_HOSTS : LIMIT_PER_HOST] = hosts;
    limit.consumers[LIMIT_PROJECTS] = one_in(rand, 5) ? "demo" : NULL;
    if (!users && !hosts)
        limit.consumers[LIMIT_QUEUES] = "q2";
    if (one_in(rand, 5))
        limit = (SiteLimit){name, {[LIMIT_HOSTS] = "h1"}, LIMIT_SLOTS, 0};
    if (one_in(rand, 3))
        limit.column = one_in(rand, 2) ? LIMIT_MEM : LIMIT_RESOURCE;
    limit.amount = between(rand, 1, 12) * (limit.column == LIMIT_MEM ? 2000 : 1);
    return limit;
}

Site random_site(GRand *rand)
{
    Site site = {.host_count = between(rand, 2, SITE_HOSTS - 1)};
    for (int i = 0; i < SITE_HOSTS; i++) {
        site.hosts[i].cores = 2 << between(rand, 0, 3);
        site.hosts[i].gigabytes = 16 << between(rand, 0, 3);
        site.hosts[i].ib = one_in(rand, 2);
        site.hosts[i].pooled = i == 0 || one_in(rand, 2);
    }
    for (int i = 0; i < SITE_QUEUES; i++) {
        site.queues[i].more = PICK(rand, "", "EXCLUSIVE = Y\n", "HOSTS = pool\nEXCLUSIVE = Y\n",
                                   "HOSTS = h0 h1\n", "USERS = bio chem\n",
                                   "RES_REQ = span[hosts=1]\n", "RES_REQ = affinity[core(2)]\n");
        for (int kind = 0; kind < QUEUE_LIMITS; kind++)
            site.queues[i].limits[kind] = one_in(rand, 4) ? between(rand, 4, 40) : 0;
    }
    for (int i = 0; i < SITE_LIMITS; i++)
        site.limits[i] = random_limit(rand, i);
    for (int i = 0; i < USER_LIMITS; i++)
        site.user_limits[i] = one_in(rand, 2) ? between(rand, 2, i == OF_DEFAULT ? 12 : 60) : 0;
    site.layout = (Layout)between(rand, 0, LAYOUTS - 1);
    site.licences = between(rand, 4, 20);
    site.default_queue = between(rand, 0, SITE_QUEUES - 1);
    site.counts_threads = one_in(rand, 3);
    site.charges_allocation = one_in(rand, 2);
    site.per_task = one_in(rand, 3);
    site.overcommits = one_in(rand, 3);
    site.has_bhosts = one_in(rand, 2);
    return site;
}

static int cpus_of(const Site *site, int host)
{
    return 2 * site->hosts[host].cores * (site->counts_threads ? 2 : 1);
}

static void write_conf(GString *out, const Site *site)
{
    g_string_append_printf(
        out, "LSF_UNIT_FOR_LIMITS=MB\nLSB_ENABLE_HPC_ALLOCATION=%s\nEGO_DEFINE_NCPUS=%s\n",
        site->charges_allocation ? "Y" : "N", site->counts_threads ? "threads" : "cores");
}

static void write_shared(GString *out, G_GNUC_UNUSED const Site *site)
{
    g_string_append(out,
                    "Begin Cluster\nClusterName\nsmall\nEnd Cluster\n\n"
                    "Begin Resource\nRESOURCENAME TYPE INTERVAL INCREASING DESCRIPTION\n"
                    "ib Boolean () () (InfiniBand)\nlic Numeric () N (Licences)\nEnd Resource\n");
}

static void write_cluster(GString *out, const Site *site)
{
    g_string_append(out, "Begin Host\nHOSTNAME model type server RESOURCES\n");
    for (int i = 0; i < site->host_count; i++)
        g_string_append_printf(out, "h%d ! ! 1 (%s)\n", i, site->hosts[i].ib ? "ib" : "");
    g_string_append_printf(out,
                           "End Host\n\nBegin ResourceMap\nRESOURCENAME LOCATION\n"
                           "lic (%d@[all])\nEnd ResourceMap\n",
                           site->licences);
}

static void write_params(GString *out, const Site *site)
{
    g_string_append_printf(
        out,
        "Begin Parameters\nDEFAULT_QUEUE = q%d\nRESOURCE_RESERVE_PER_TASK = %s\nEnd Parameters\n",
        site->default_queue, site->per_task ? "Y" : "N");
}

static void write_hosts(GString *out, const Site *site)
{
    g_string_append(out, "Begin Host\nHOST_NAME MXJ AFFINITY\ndefault ! (Y)\n");
    if (site->overcommits)
        g_string_append_printf(out, "h1 %d (Y)\n", 2 * cpus_of(site, 1));
    g_string_append(out, "End Host\n\nBegin HostGroup\nGROUP_NAME GROUP_MEMBER\npool (h0");
    for (int i = 1; i < site->host_count; i++) {
        if (site->hosts[i].pooled)
            g_string_append_printf(out, " h%d", i);
    }
    g_string_append(out, ")\nEnd HostGroup\n");
}

static void write_queues(GString *out, const Site *site)
{
    static const char *const keys[] = {"QJOB_LIMIT", "UJOB_LIMIT", "HJOB_LIMIT", "TASKLIMIT",
                                       "RUNLIMIT"};
    for (int i = 0; i < SITE_QUEUES; i++) {
        g_string_append_printf(out, "Begin Queue\nQUEUE_NAME = q%d\n%s", i, site->queues[i].more);
        for (int kind = 0; kind < QUEUE_LIMITS; kind++) {
            if (site->queues[i].limits[kind])
                g_string_append_printf(out, "%s = %d\n", keys[kind], site->queues[i].limits[kind]);
        }
        g_string_append(out, "End Queue\n\n");
    }
}

static void write_users(GString *out, const Site *site)
{
    static const char *const names[] = {"ann", "chem", "default"};
    g_string_append(out, "Begin UserGroup\nGROUP_NAME GROUP_MEMBER\nbio (cat)\nchem (bob ann)\n"
                         "End UserGroup\n\nBegin User\nUSER_NAME MAX_JOBS\ncat 1\n");
    for (int i = USER_LIMITS; i-- > 0;) {
        if (site->user_limits[i])
            g_string_append_printf(out, "%s %d\n", names[i], site->user_limits[i]);
    }
    g_string_append(out, "End User\n");
}

static void write_applications(GString *out, G_GNUC_UNUSED const Site *site)
{
    g_string_append(out,
                    "Begin Application\nNAME = mpi\nRES_REQ = span[ptile=2]\nEnd Application\n");
}

static const char *const columns[LIMIT_COLUMNS] = {
    "QUEUES", "USERS", "PER_USER", "HOSTS", "PER_HOST", "PROJECTS", "SLOTS", "MEM", "RESOURCE"};

/* Returns NULL if the limit has nothing in that column. */
static char *cell_of(const SiteLimit *limit, int column)
{
    if (column < LIMIT_SLOTS)
        return g_strdup(limit->consumers[column]);
    if (column != limit->column)
        return NULL;
    return column == LIMIT_RESOURCE ? g_strdup_printf("[lic,%d]", limit->amount)
                                    : g_strdup_printf("%d", limit->amount);
}

static void write_lines(GString *out, const SiteLimit *limit)
{
    g_string_append_printf(out, "Begin Limit\nNAME = limit%d\n", limit->name);
    for (int column = 0; column < LIMIT_COLUMNS; column++) {
        g_autofree char *cell = cell_of(limit, column);
        if (cell)
            g_string_append_printf(out, "%s = %s\n", columns[column], cell);
    }
    g_string_append(out, "End Limit\n\n");
}

static void write_table(GString *out, const SiteLimit *limits, int count)
{
    gboolean used[LIMIT_COLUMNS] = {0};
    g_string_append(out, "Begin Limit\nNAME");
    for (int column = 0; column < LIMIT_COLUMNS; column++) {
        for (int i = 0; i < count; i++)
            used[column] |= column < LIMIT_SLOTS ? limits[i].consumers[column] != NULL
                                                 : limits[i].column == column;
        if (used[column])
            g_string_append_printf(out, " %s", columns[column]);
    }
    for (int i = 0; i < count; i++) {
        g_string_append_printf(out, "\nlimit%d", limits[i].name);
        for (int column = 0; column < LIMIT_COLUMNS; column++) {
            g_autofree char *cell = cell_of(&limits[i], column);
            if (cell && (column < LIMIT_SLOTS || column == LIMIT_RESOURCE))
                g_string_append_printf(out, " (%s)", cell);
            else if (used[column])
                g_string_append_printf(out, " %s", cell ? cell : "-");
        }
    }
    g_string_append(out, "\nEnd Limit\n\n");
}

/* A dash under PER_USER or PER_HOST means each one, so limits can share a table only if they agree
 * in using those two. */
static void write_shared_tables(GString *out, const Site *site)
{
    for (int shape = 0; shape < 4; shape++) {
        SiteLimit alike[SITE_LIMITS];
        int count = 0;
        for (const SiteLimit *limit = site->limits; limit < site->limits + SITE_LIMITS; limit++) {
            if (!limit->consumers[LIMIT_PER_USER] + 2 * !limit->consumers[LIMIT_PER_HOST] == shape)
                alike[count++] = *limit;
        }
        if (count)
            write_table(out, alike, count);
    }
}

static void write_limits(GString *out, const Site *site)
{
    if (site->layout == SHARED_TABLES)
        write_shared_tables(out, site);
    for (int i = 0; i < SITE_LIMITS; i++) {
        if (site->layout == LINES)
            write_lines(out, &site->limits[i]);
        if (site->layout == OWN_TABLES)
            write_table(out, &site->limits[i], 1);
    }
}

static void write_snapshot(GString *out, const Site *site)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    g_string_append_printf(out,
                           "# slotcalc snapshot 2 %s\n$ lshosts -w\n"
                           "HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n",
                           time);
    for (int i = 0; i < site->host_count; i++)
        g_string_append_printf(out, "h%d X86_64 Thin 60.0 %d %dG 8G Yes (%s)\n", i,
                               cpus_of(site, i), site->hosts[i].gigabytes,
                               site->hosts[i].ib ? "ib" : "");
    g_string_append(
        out,
        "$ lshosts -o \"HOST_NAME nprocs nthreads ncores\"\nHOST_NAME nprocs nthreads ncores\n");
    for (int i = 0; i < site->host_count; i++)
        g_string_append_printf(out, "h%d 2 2 %d\n", i, site->hosts[i].cores);
    if (site->has_bhosts)
        g_string_append(out, "$ bhosts -w\nHOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n");
    for (int i = 0; site->has_bhosts && i < site->host_count; i++)
        g_string_append_printf(out, "h%d ok - %d 0 0 0 0 0\n", i,
                               cpus_of(site, i) * (site->overcommits && i == 1 ? 2 : 1));
    g_string_append(out, "# end of snapshot\n");
}

ScList site_files(ScArena *arena, const Site *site)
{
    static const struct {
        const char *name;
        void (*write)(GString *, const Site *);
    } writers[] = {{"lsf.conf", write_conf},
                   {"lsf.shared", write_shared},
                   {"lsf.cluster.small", write_cluster},
                   {"lsb.params", write_params},
                   {"lsb.hosts", write_hosts},
                   {"lsb.queues", write_queues},
                   {"lsb.users", write_users},
                   {"lsb.applications", write_applications},
                   {"lsb.resources", write_limits},
                   {"hosts.snapshot", write_snapshot}};
    ScList files = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(writers); i++) {
        GString *text = g_string_new(NULL);
        writers[i].write(text, site);
        SC_ADD(arena, &files, SiteFile, writers[i].name, sc_string_finish(arena, text));
    }
    return files;
}

const char *random_job(ScArena *arena, GRand *rand, const JobNames *names)
{
    GString *job = g_string_new(NULL);
    int least = between(rand, 1, one_in(rand, 2) ? 8 : 30);
    int most = one_in(rand, 4) ? 2 * least : least;
    g_string_append_printf(job, "LSB_SUB_NUM_PROCESSORS=%d\nLSB_SUB_MAX_NUM_PROCESSORS=%d\n", least,
                           most);
    if (!one_in(rand, 4))
        g_string_append_printf(job, "LSB_SUB_QUEUE=\"%s\"\n",
                               names->queues[between(rand, 0, SITE_QUEUES - 1)]);
    const char *select = PICK(rand, "", "", "", "select[ib] ", "select[maxmem>40000] ");
    const char *usage = PICK(rand, "", "", "rusage[mem=3000] ", "rusage[mem=20000] ",
                             "rusage[mem=2GB/task] ", names->usage);
    const char *shape = PICK(rand, "", "", "span[hosts=1]", "span[ptile=4]", "affinity[core(2)]",
                             "span[hosts=1] affinity[thread(3)]");
    if (*select || *usage || *shape)
        g_string_append_printf(job, "LSB_SUB_RES_REQ=\"%s%s%s\"\n", select, usage, shape);
    const char *hosts = sc_printf(arena, "LSB_SUB_HOSTS=\"%s \"\n", names->host_group);
    g_string_append(job, PICK(rand, "", "", "", "", "LSB_SUB_EXCLUSIVE=Y\n",
                              "LSB_SUB_PROJECT_NAME=\"demo\"\n", "LSB_SUB_USER_GROUP=\"chem\"\n",
                              "LSB_SUB3_APP=\"mpi\"\n", "LSB_SUB_RLIMIT_RUN=1200\n",
                              "LSB_SUB_JOB_NAME=\"a[1-3]\"\n", hosts));
    return sc_string_finish(arena, job);
}
