/* slotcalc's own options, which have two dashes and may stand among bsub's. */
#ifndef SC_CLI_OPTIONS_H
#define SC_CLI_OPTIONS_H

#include "eval/evaluate.h"

typedef struct {
    GPtrArray *records; /* the options that describe the cluster */
    const char *user, *at;
    ScCluster *cluster;
    ScContext context;
    gboolean json, color, help, version;
    gboolean live; /* may be set until the cluster is loaded */
    gboolean audit;
    const char *output;
    const char *field;   /* --print */
    const char *command; /* "why", "snapshot", or NULL for a check */
    gboolean named_bsub;
    GPtrArray *arguments; /* the other words, ending in NULL */
    guint option_words;   /* how many of those come before the command */
} ScOptions;

/* `arguments` leaves out the program's name. Clear `options` whatever the outcome. */
gboolean sc_options_parse(ScOptions *options, char **arguments, GError **error);
/* Reads the cluster and looks up the user. */
gboolean sc_options_load(ScOptions *options, GError **error);
/* The same, with `text`, which may be NULL, as further saved output that is shown as `name`. */
gboolean sc_options_load_with(ScOptions *options, const char *text, const char *name,
                              GError **error);
void sc_options_clear(ScOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScOptions, sc_options_clear)

extern const char sc_usage[];

#endif
