/* A request to another scheduler: its options as written, and what they ask for in neutral terms.
 */
#ifndef SC_SCHED_FOREIGN_H
#define SC_SCHED_FOREIGN_H

#include "request/request.h"
#include "result/vocabulary.h"

enum {
    SC_TAKES_VALUE = 1 << 0,
    SC_MAY_TAKE_VALUE = 1 << 1, /* only when it is glued on */
    SC_ALL_COUNT = 1 << 2,      /* otherwise the last occurrence wins */
    SC_CHANGES_SIZE = 1 << 3,   /* in a way that slotcalc does not work out */
};

typedef struct {
    const char *name, *alias;
    guint flags;
    const char *bsub; /* the option that takes the same value; "" if bsub needs none; or NULL */
} ScForeignSpec;

typedef struct {
    const ScForeignSpec *spec;
    ScSource value; /* of a switch, "" */
    ScOrigin origin;
    guint component; /* from 0 */
    gboolean taken;  /* its meaning is accounted for */
} ScForeignOption;

/* Tasks that are alike: the whole job, or one component of a heterogeneous one. */
typedef struct {
    ScRange tasks;
    gint64 units; /* of each task */
    ScLevel unit;
    ScRange nodes;
    gint64 per_node;         /* the most tasks on a node; SC_OPEN for any number */
    gboolean fills_nodes;    /* each node has exactly that many */
    double task_mb, node_mb; /* reserved */
    ScList conditions;       /* ScEquivalent: clauses of select */
} ScComponent;

/* What bsub has for an option. */
typedef struct {
    const char *option, *value; /* the value of a switch is NULL */
    const char *original;       /* the other scheduler's option, for messages */
    ScList names; /* of the queues, hosts or resources in the value, which a cluster may lack */
} ScEquivalent;

/* A number in the request that a suggestion may change. */
typedef struct {
    const char *option, *before, *after; /* the value is the number between these two */
    gint64 count;
    gboolean helps_when_raised;
} ScAdjustable;

typedef struct ScForeign ScForeign;

typedef struct {
    const char *id, *name, *command; /* "slurm", "Slurm", "sbatch" */
    ScNouns nouns;
    gboolean counts_threads; /* unless the site has set otherwise */
    const char *unknown_rules;
    const char *prefix;         /* of a directive; NULL if it has none */
    const char *joiner;         /* between an option and its value */
    const ScForeignSpec *specs; /* ends with an empty one */
    /* Adds the options at the start of `words` (ScSource), and returns how many words they took. */
    guint (*read_words)(ScForeign *job, ScList words, ScOrigin origin);
    void (*interpret)(ScForeign *job);
} ScScheduler;

extern const ScScheduler sc_slurm, sc_grid_engine, sc_hpc_pack;

struct ScForeign {
    const ScScheduler *scheduler;
    ScRequest *request; /* which owns it, and has its diagnostics */
    ScArena *arena;
    GError *error;        /* a limit was passed */
    ScList options;       /* ScForeignOption */
    guint component;      /* the one being read or interpreted */
    ScLocation directive; /* the first in its script */
    const char *unseen_script;
    gboolean is_for_pbs;

    /* Set by sc_foreign_finalize */
    ScList components; /* ScComponent */
    ScNouns nouns;
    gboolean exclusive, unsized;
    gboolean counts_cores;   /* whatever the site counts */
    gboolean memory_assumed; /* the cluster may not reserve it */
    gint64 sharing_tasks;    /* if there are more tasks than the portions give CPUs to; else 0 */
    const char *open_cause;  /* why the most tasks are not known */
    const char *environment; /* Grid Engine's parallel environment */
    const char *qos;         /* Slurm's */
    ScList equivalents;      /* ScEquivalent */
    ScList left_out;         /* strings: what bsub has no option for */
    ScList assumptions;      /* strings */
    ScList adjustables;      /* ScAdjustable */
};

/* Makes `request`, which must be new, one to `scheduler`. */
ScForeign *sc_foreign_start(ScRequest *request, const ScScheduler *scheduler);
/* By its name or alias; NULL if there is none. */
const ScForeignSpec *sc_foreign_spec(const ScScheduler *scheduler, const char *name);
/* The strings of `value` must live as long as the request. */
void sc_foreign_add(ScForeign *job, const ScForeignSpec *spec, ScSource value, ScOrigin origin);

/* Gives the options their meaning. FALSE if a value is past one of slotcalc's limits. */
gboolean sc_foreign_finalize(ScForeign *job, GError **error);
/* A settled copy, which must not outlive `job`, in which `option` has `value`, or is absent if that
 * is NULL. NULL if the scheduler would refuse it. */
ScRequest *sc_foreign_vary(const ScForeign *job, const char *option, const char *value);

/* "--time=10", "-pe mpi 4". */
const char *sc_foreign_text(ScArena *arena, const ScScheduler *scheduler, const char *option,
                            const char *value);

#endif
