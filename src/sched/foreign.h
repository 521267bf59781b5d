/* A request to a scheduler other than LSF: its options as written, and what they ask for. */
#pragma once

#include "base/file.h"
#include "request/request.h"
#include "result/vocabulary.h"

enum {
    SC_TAKES_VALUE = 1 << 0,
    SC_MAY_TAKE_VALUE = 1 << 1, /* only in the same word, as in --nice=5 */
    SC_ALL_COUNT = 1 << 2,      /* otherwise the last occurrence wins */
    SC_CHANGES_SIZE = 1 << 3,   /* in a way that slotcalc does not work out */
};

typedef struct {
    const char *name, *alias;
    guint flags;
    const char *bsub; /* bsub's equivalent; "" if bsub needs none; NULL if it has none */
} ScForeignSpec;

/* The row of an option that has no alias and no direct equivalent in bsub. */
// clang-format off
#define SC_VALUE(name) {name, NULL, SC_TAKES_VALUE, NULL}
#define SC_SWITCH(name) {name, NULL, 0, NULL}
// clang-format on

typedef struct {
    const ScForeignSpec *spec;
    ScSource value; /* "" for an option without a value */
    ScOrigin origin;
    guint component; /* from 0 */
    gboolean taken;  /* it has been translated or left out */
} ScForeignOption;

typedef struct {
    gint64 count;    /* 0 for none */
    ScMethod method; /* SC_PER_JOB is a total, which the nodes share in any way */
} ScGpuDemand;

/* Tasks that are alike: the whole job, or one component of a heterogeneous one. */
typedef struct {
    ScRange tasks;
    gint64 units; /* of each task */
    ScLevel unit;
    ScRange nodes;
    gint64 per_node;         /* the most tasks on a node; SC_OPEN for any number */
    gboolean fills_nodes;    /* each node has exactly that many */
    double task_mb, node_mb; /* reserved */
    ScGpuDemand gpus;
    double gpu_mb;       /* of the node's memory, reserved for each GPU */
    ScList conditions;   /* ScEquivalent: clauses of select */
    const void *details; /* what only its scheduler's own rules read, or NULL */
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

/* Everything that differs between schedulers. A feature that one lacks is NULL or FALSE. */
typedef struct {
    const char *id, *name, *command; /* its name in JSON and in messages; what submits a job */
    gboolean is_windows_command;     /* the command may be in any letter case, and end in ".exe" */
    ScNouns nouns;
    gboolean counts_threads;   /* by default it counts hardware threads, not cores */
    const char *unknown_rules; /* which of its rules slotcalc cannot check */
    const char *job_command;   /* prints all that is known of one job */
    const char *cancel_command;
    const char *own_words; /* a regular expression: words of a text that is about it */

    /* Options */
    const char *joiner;         /* the text between an option and its value */
    const ScForeignSpec *specs; /* ends with an empty one */
    const char *command_option; /* gives a command to run instead of a script */
    const char *binary_option;  /* with the value "y", says that the command is not a script */
    /* Adds the options at the start of `words` (ScSource), and returns how many words they took. */
    guint (*read_words)(ScForeign *job, ScList words, ScOrigin origin);
    void (*read_environment)(ScForeign *job, const char *const *environment);
    /* Works out what the options ask for. */
    void (*interpret)(ScForeign *job);

    /* Directives in scripts */
    const char *prefix;           /* starts a directive */
    const char *prefix_option;    /* sets another prefix */
    gboolean stops_at_command;    /* directives after the script's first command are ignored */
    gboolean comments_in_quotes;  /* "#" starts a comment even inside quotes */
    gboolean refuses_stray_words; /* it is known to refuse a word that belongs to no option */
    /* If `line` is a directive, even a mistyped one, returns the length of its prefix; else 0.
     * With `only_own`, a line that could be meant for another scheduler gives 0 too. */
    gsize (*prefix_length)(const char *line, gboolean only_own);
    /* A line that starts with one of these is a directive, whatever follows. Ends in NULL. */
    const char *const *sure_prefixes;
    /* Returns the words (ScSource) of a directive, if they are not split as in a shell. */
    ScList (*split_directive)(ScForeign *job, const ScSource *line);
    /* Reports what is wrong with the script as a file, such as its line endings. */
    void (*check_file)(ScForeign *job, const ScFileText *file, const char *name);
    /* For a scheduler that also reads #BSUB and #PBS lines: reads those of the script `text`. */
    void (*read_other_directives)(ScForeign *job, const char *text, const char *name);

    /* Files that describe a job, for a scheduler that has no scripts */
    const char *job_file_option;
    gboolean (*is_job_file)(const char *text);
    void (*read_job_file)(ScForeign *job, const char *text, const char *name);
} ScScheduler;

struct ScForeign {
    const ScScheduler *scheduler;
    ScRequest *request; /* which owns it, and has its diagnostics */
    ScArena *arena;
    GError *error;        /* a limit was passed */
    ScList options;       /* ScForeignOption */
    guint component;      /* the one being read or interpreted */
    ScLocation directive; /* the first in its script */
    ScList directives;    /* ScSource: all of them, as whole lines */
    const char *unseen_script;
    gboolean is_for_pbs;

    /* Set by sc_foreign_finalize */
    ScList components; /* ScComponent */
    ScNouns nouns;
    gboolean exclusive, unsized;
    gboolean counts_cores;   /* it counts cores, even where the cluster counts threads */
    gboolean memory_assumed; /* the cluster may not reserve it */
    gint64 sharing_tasks;    /* the number of tasks, if they share CPUs; else 0 */
    const char *open_cause;  /* why the maximum number of tasks is not known */
    const char *environment; /* the parallel environment, if the scheduler has them */
    const char *qos;         /* the quality of service, if the scheduler has them */
    const char *typed_gpus;  /* the option that asks for a type of GPU, or NULL */
    ScList other_resources;  /* strings: licences and the like that it asks for, as written */
    ScList equivalents;      /* ScEquivalent */
    ScList left_out;         /* strings: what bsub has no option for */
    ScList assumptions;      /* strings */
    const void *details;     /* what only the scheduler's own code uses, or NULL */
    ScList adjustables;      /* ScAdjustable */
};

/* Makes `request`, which must be new, one to `scheduler`. */
ScForeign *sc_foreign_start(ScRequest *request, const ScScheduler *scheduler);
/* By its name or alias; NULL if there is none. */
const ScForeignSpec *sc_foreign_spec(const ScScheduler *scheduler, const char *name);
/* The strings of `value` must live as long as the request. */
void sc_foreign_add(ScForeign *job, const ScForeignSpec *spec, ScSource value, ScOrigin origin);

/* Returns the occurrence of an option that counts in the current component, or NULL. It is marked
 * as taken, so the caller must translate it or leave it out. */
const ScForeignOption *sc_take(ScForeign *job, const char *name);
/* The same, without marking it. `name` may be NULL, which finds nothing. */
const ScForeignOption *sc_peek(const ScForeign *job, const char *name);
const char *sc_as_written(ScForeign *job, const ScForeignOption *option);
/* Adds a diagnostic that points at the option's value. */
#define sc_option_diag(job, severity, code, option, ...)                                           \
    sc_diag(&(job)->request->diags, severity, code, sc_location_whole(&(option)->value),           \
            __VA_ARGS__)

/* Adds a component that has one task of one core, on any node. */
ScComponent *sc_add_component(ScForeign *job);
/* Records that bsub's option `bsub` with `value` does the same as `option`. */
ScEquivalent *sc_equate(ScForeign *job, const ScForeignOption *option, const char *bsub,
                        const char *value);
/* Records that `clause` in a select section does the same as `option`. */
ScEquivalent *sc_add_condition(ScForeign *job, ScComponent *component,
                               const ScForeignOption *option, const char *clause);
/* Records that bsub has no equivalent for `option`. `why` may be NULL. */
void sc_leave_out(ScForeign *job, const ScForeignOption *option, const char *why);
/* The same for an option that can change the job's size, which is then unknown. */
void sc_not_evaluated(ScForeign *job, const ScForeignOption *option);
void sc_assume(ScForeign *job, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sc_add_adjustable(ScForeign *job, ScAdjustable adjustable);

/* Works out what the options ask for. FALSE if a value is past one of slotcalc's limits. */
gboolean sc_foreign_finalize(ScForeign *job, GError **error);

/* Writes an option with its value in the scheduler's style: "--time=10", "-pe mpi 4". */
const char *sc_foreign_text(ScArena *arena, const ScScheduler *scheduler, const char *option,
                            const char *value);
