/* The input of the solver: a job and hosts as plain numbers, with no names and no LSF syntax.
 *
 * A job has one or more terms. A term is a number of tasks with the same needs: a simple -R string
 * is one term, and "2*{...} + 8*{...}" is two. A host class is a number of hosts that are equal in
 * all that matters to this job. A job cap limits the slots, hosts or amount of a resource that the
 * whole job may take. A placement says how many tasks of each term go on each host. */
#pragma once

#include "base/truth.h"
#include "base/work.h"
#include "solver/layout.h"

/* Resource 0 is always memory. Of the first SC_MEASURED_RESOURCES, the solver also finds the least
 * and the most that the whole job takes. */
enum { SC_MOST_RESOURCES = 8, SC_MEASURED_RESOURCES = 2, SC_MOST_JOINT_TERMS = 12 };

/* With more job caps than this, only bounds can rule a job out. */
enum { SC_MOST_JOINT_CAPS = 16 };

/* How many slots k tasks are charged on one host. The minimum is the largest of per_task * k,
 * unit_slots * ceil(k * units / tasks) and whole. The maximum is min(most, most_per_task * k),
 * in whole units. */
typedef struct {
    gint64 per_task;
    gint64 unit_slots, units, tasks; /* for exclusive cores or sockets; else unit_slots is 0 */
    gint64 whole;                    /* for an exclusive host, or the least on any host */
    gint64 most_per_task, most;      /* may be SC_OPEN */
} ScCharge;

/* What one host of a class can do for one term. */
typedef struct {
    gint64 tasks;   /* the most that one host takes; 0 if it takes none */
    gint64 tile;    /* for SC_TILED_BY_HOST */
    gint64 threads; /* hardware threads that each task occupies */
    ScCharge charge;
    guint same;            /* from 1; all hosts of the term must have the same number */
    guint compute_unit;    /* the compute unit, if the term has rules for compute units */
    gboolean can_be_first; /* it can be the first host, which holds the per-job reservations */
} ScTermFit;

/* Hosts that are alike for this job. */
typedef struct {
    gint64 count;
    gint64 slots, threads;          /* of one host, shared by all terms; may be SC_OPEN */
    double room[SC_MOST_RESOURCES]; /* the amount of each resource on one host */
    guint same;                     /* from 1; all hosts of the job must have the same number */
    ScTermFit *fits;                /* one for each term */
} ScHostClass;

/* One term of the job. */
typedef struct {
    ScRange tasks; /* min and max may differ only in the last term */
    ScLayout layout;
    double per_task[SC_MOST_RESOURCES], per_host[SC_MOST_RESOURCES], per_job[SC_MOST_RESOURCES];
    double on_first_host[SC_MOST_RESOURCES]; /* the part of per_job that one host must have */
    gint64 max_compute_units;                /* 0 for any number */
    gint64 usable_tasks;                     /* the fewest tasks in each compute unit but one */
    gboolean balance; /* the tasks in any two compute units differ by at most 1 */
} ScProblemTerm;

enum { SC_JOB_CAP_SLOTS = -2, SC_JOB_CAP_HOSTS = -1 };

/* Some of the host classes. */
typedef struct {
    guint count;
    guint *classes; /* their indexes, rising */
} ScPool;

/* A cap on what the whole job takes. */
typedef struct {
    int measure; /* one of the two above, or the index of a resource */
    double amount;
    const ScPool *pool; /* the classes that count; NULL if all do */
} ScJobCap;

typedef struct {
    ScProblemTerm *terms;
    guint term_count;
    const ScHostClass *classes; /* classes of one compute unit are next to each other */
    guint class_count;
    const ScJobCap *job_caps;
    guint job_cap_count;
    guint others; /* how many more problems the job has; they share the time for exact searches */
    ScWork *work;
    gint64 search_until; /* after so many steps of `work`, only short exact searches are made */
} ScProblem;

/* A piece of a placement: `count` hosts of one class, each with these tasks of each term. */
typedef struct {
    guint host_class;
    gint64 count;
    gint64 tasks[SC_MOST_JOINT_TERMS];
} ScClassAllocation;

gint64 sc_charge_least(const ScCharge *charge, gint64 tasks);
gint64 sc_charge_most(const ScCharge *charge, gint64 tasks);
/* The most tasks whose least charge is within `slots`. */
gint64 sc_charge_tasks_within(const ScCharge *charge, gint64 slots);

/* The most tasks of the term for which `room` of a resource is enough on one host. */
gint64 sc_tasks_within(const ScProblemTerm *term, int resource, double room);
/* The fewest tasks that the term's fullest host must take, and at least 1. */
gint64 sc_term_fullest(const ScProblemTerm *term);
/* What the term needs of a resource on that host. */
double sc_term_need(const ScProblemTerm *term, int resource);

/* These three are about one host, with `tasks[i]` tasks of term i on it. */
gboolean sc_class_holds(const ScProblem *problem, const ScHostClass *host_class,
                        const gint64 *tasks);
ScRange sc_class_charge(const ScProblem *problem, const ScHostClass *host_class,
                        const gint64 *tasks);
/* The least amount of `measure` that the tasks take, without per-job reservations. */
double sc_class_takes(const ScProblem *problem, const ScHostClass *host_class, const gint64 *tasks,
                      int measure);

/* Puts the classes of a pool in rising order. */
void sc_pool_sort(ScPool *pool);
gboolean sc_job_cap_counts(const ScJobCap *job_cap, guint host_class);
/* The per-job reservations of the terms that must have tasks. 0 if the cap is for only some hosts,
 * because the first host might not be among them. */
double sc_job_cap_once(const ScProblem *problem, const ScJobCap *job_cap);
/* Whether `need` is more than `have`, ignoring rounding errors. */
gboolean sc_exceeds(double need, double have);
gboolean sc_term_has_compute_unit_rules(const ScProblemTerm *term);
/* A number that all hosts of `term` must have in common, because of same[] and cu[maxcus=1]. */
guint64 sc_term_group(const ScProblemTerm *term, const ScTermFit *fit);
/* The highest `same` number of any host class. */
guint sc_same_count(const ScProblem *problem);

/* Gives `problem` a copy of its host classes that may be changed, and returns that. */
ScHostClass *sc_copy_classes(ScArena *arena, ScProblem *problem);
/* `problem` with `count` more job caps. Each replaces a higher one on the same thing. */
ScProblem sc_with_job_caps(ScArena *arena, ScProblem problem, const ScJobCap *job_caps,
                           guint count);
