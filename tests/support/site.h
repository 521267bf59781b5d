/* A small random site, in plain numbers and as LSF's files, and random jobs for it. */
#pragma once

#include "base/arena.h"

enum { SITE_HOSTS = 6, SITE_QUEUES = 3, SITE_LIMITS = 4 };

/* The columns of a Limit section, after its NAME. Those from LIMIT_SLOTS on are amounts. */
enum { LIMIT_QUEUES, LIMIT_USERS, LIMIT_PER_USER, LIMIT_HOSTS, LIMIT_PER_HOST, LIMIT_PROJECTS };
enum { LIMIT_SLOTS = LIMIT_PROJECTS + 1, LIMIT_MEM, LIMIT_RESOURCE, LIMIT_COLUMNS };

/* The limits that a site may have outside lsb.resources. */
enum { QJOB_LIMIT, UJOB_LIMIT, HJOB_LIMIT, TASKLIMIT, RUNLIMIT, QUEUE_LIMITS };
enum { OF_ANN, OF_GROUP, OF_DEFAULT, USER_LIMITS };

/* How Limit sections are written: as KEY = value lines, or as tables of one row or of several. */
typedef enum { LINES, OWN_TABLES, SHARED_TABLES, LAYOUTS } Layout;

typedef struct {
    int cores, gigabytes; /* of each of its two sockets; of the whole host */
    gboolean ib, pooled;
} SiteHost;

typedef struct {
    const char *more; /* lines that set no limit */
    int limits[QUEUE_LIMITS];
} SiteQueue;

typedef struct {
    int name;
    const char *consumers[LIMIT_SLOTS];
    int column, amount;
} SiteLimit;

/* A limit of 0 is not set. */
typedef struct {
    SiteHost hosts[SITE_HOSTS]; /* those from `host_count` on are ready to be added */
    int host_count;
    SiteQueue queues[SITE_QUEUES];
    SiteLimit limits[SITE_LIMITS];
    Layout layout;
    int user_limits[USER_LIMITS];
    int licences, default_queue;
    gboolean counts_threads, charges_allocation, per_task, overcommits, has_bhosts;
} Site;

typedef struct {
    const char *name, *text;
} SiteFile;

Site random_site(GRand *rand);
/* The list holds SiteFile. The snapshot has the present time. */
ScList site_files(ScArena *arena, const Site *site);

/* What a job may ask for by name in one cluster. */
typedef struct {
    const char *queues[SITE_QUEUES], *host_group, *usage;
} JobNames;

extern const JobNames site_names;
/* Returns a parameter file. */
const char *random_job(ScArena *arena, GRand *rand, const JobNames *names);

const char *pick(GRand *rand, const char *const *choices, gsize count);
#define PICK(rand, ...)                                                                            \
    pick(rand, (const char *const[]){__VA_ARGS__},                                                 \
         sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))
