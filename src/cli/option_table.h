/* slotcalc's commands and its own options. The parser, --help and completion all use these tables.
 */
#pragma once

#include "sched/verdict/evaluate.h"

typedef enum {
    SC_MODE_CHECK,
    SC_MODE_WHY,
    SC_MODE_QUEUES,
    SC_MODE_CONFIG,
    SC_MODE_REPLAY,
    SC_MODE_SNAPSHOT,
    SC_MODE_ESUB,
    SC_MODES
} ScMode;

typedef struct {
    GPtrArray *cluster_options; /* --cluster, --hosts, --limit and --set, with their values */
    const char *user, *at;
    ScCluster *cluster;
    ScContext context;
    gboolean json, explain, color, help, version;
    gboolean audit, live, reply;
    const char *output;
    const char *field; /* --print */
    const char *list;
    const char *what_if;
    ScMode mode;
    gboolean named_bsub;
    gboolean each;
    GPtrArray *scripts;   /* of --each */
    GPtrArray *arguments; /* the other words, ending in NULL */
    guint option_words;   /* how many of those come before the command */
} ScOptions;

typedef struct {
    const char *name;    /* the word that chooses it; NULL for a check */
    const char *summary; /* for the list of commands */
    const char *head;    /* its help before the options */
    const char *tail;    /* and after them */
} ScModeSpec;

typedef enum {
    SC_STORE_FLAG,    /* sets a gboolean of ScOptions */
    SC_STORE_TEXT,    /* sets a string of ScOptions */
    SC_STORE_CLUSTER, /* is passed on to the cluster's loader */
    SC_STORE_MODE,    /* chooses the command of the same name */
    SC_STORE_COLOR,
    SC_STORE_NOTHING, /* the command reads the option itself */
} ScStore;

typedef struct {
    const char *name;
    const char *value; /* what --help calls it; NULL if the option takes none */
    guint modes;       /* a bit for each ScMode whose help shows it */
    ScStore store;
    gsize offset; /* in ScOptions */
    const char *help;
    const char *noun;    /* what the value is, if it must not be empty */
    const char *heading; /* of the options from this one on */
} ScOwnOption;

extern const ScModeSpec sc_modes[SC_MODES];
/* The last one has no name. */
extern const ScOwnOption sc_own_options[];

static inline gboolean sc_option_is_for(const ScOwnOption *option, ScMode mode)
{
    return (option->modes & (1U << mode)) != 0;
}
