/* Placing tasks on hosts, as plain arithmetic. src/eval states the puzzle; src/place solves it. */
#ifndef SC_SOLVER_PROBLEM_H
#define SC_SOLVER_PROBLEM_H

#include "base/truth.h"
#include "solver/layout.h"

/* Resource 0 is always memory. */
enum { SC_MOST_RESOURCES = 8, SC_MOST_JOINT_TERMS = 12 };

/* The slots that k tasks are charged on one host: at least the largest of per_task * k, of
 * unit_slots * ceil(k * units / tasks), and of whole; at most min(most, most_per_task * k). */
typedef struct {
    gint64 per_task;
    gint64 unit_slots, units, tasks; /* for exclusive units; unit_slots is 0 otherwise */
    gint64 whole;                    /* for an exclusive host */
    gint64 most_per_task, most;      /* may be SC_OPEN */
} ScCharge;

/* One part of the job on one kind of host. */
typedef struct {
    gint64 tasks;   /* the most that one host takes; 0 if it takes none */
    gint64 tile;    /* for SC_TILED_BY_HOST */
    gint64 threads; /* that each task occupies */
    ScCharge charge;
    guint same;       /* from 1: hosts of a part must agree in this, which takes in the bin's own */
    guint unit;       /* its compute unit, for a part that has rules for those */
    gboolean anchors; /* it can hold what the part reserves once */
} ScFit;

/* Hosts that are alike for this job. */
typedef struct {
    gint64 count;
    gint64 slots, threads; /* that the parts share on one host; may be SC_OPEN */
    double room[SC_MOST_RESOURCES];
    guint same;  /* from 1: hosts of all parts must agree in this */
    ScFit *fits; /* one for each part */
} ScHostClass;

/* One term of the job. */
typedef struct {
    ScRange tasks; /* only the last part's may be a true range */
    ScLayout layout;
    double per_task[SC_MOST_RESOURCES], per_host[SC_MOST_RESOURCES], per_job[SC_MOST_RESOURCES];
    gint64 max_compute_units; /* 0 for any number */
    gint64 usable_tasks;      /* the least in each compute unit but one */
    gboolean balance;
} ScProblemTerm;

enum { SC_JOB_CAP_SLOTS = -2, SC_JOB_CAP_HOSTS = -1 };

/* A cap on what the whole job takes. */
typedef struct {
    int measure; /* one of the above, or a resource */
    double amount;
    const gboolean *pool; /* by bin: those that count; NULL for all */
} ScJobCap;

typedef struct {
    ScProblemTerm *terms;
    guint term_count;
    const ScHostClass *classes; /* those of one compute unit stand together */
    guint class_count;
    const ScJobCap *job_caps;
    guint job_cap_count;
} ScProblem;

/* `count` hosts of one bin, each with the same tasks. */
typedef struct {
    guint host_class;
    gint64 count;
    gint64 tasks[SC_MOST_JOINT_TERMS];
} ScShare;

gint64 sc_charge_least(const ScCharge *charge, gint64 tasks);
gint64 sc_charge_most(const ScCharge *charge, gint64 tasks);
/* The most tasks whose least charge is within `slots`. */
gint64 sc_charge_tasks_within(const ScCharge *charge, gint64 slots);

/* For one host with `tasks` of each part. */
gboolean sc_class_holds(const ScProblem *problem, const ScHostClass *host_class,
                        const gint64 *tasks);
ScRange sc_class_charge(const ScProblem *problem, const ScHostClass *host_class,
                        const gint64 *tasks);
/* The least of `measure` that it takes, apart from what is reserved once for the job. */
double sc_class_takes(const ScProblem *problem, const ScHostClass *host_class, const gint64 *tasks,
                      int measure);

gboolean sc_job_cap_counts(const ScJobCap *job_cap, guint host_class);
/* What the parts that must have tasks reserve once. Nothing for a pool, which they might avoid. */
double sc_job_cap_once(const ScProblem *problem, const ScJobCap *job_cap);
/* Allows for the rounding of fractional amounts. */
gboolean sc_exceeds(double need, double have);
gboolean sc_term_has_compute_unit_rules(const ScProblemTerm *term);

#endif
