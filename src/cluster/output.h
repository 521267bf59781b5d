/* Where records came from: the output of one command, with its age and whether it is whole. */
#pragma once

#include "base/diag.h"
#include "cluster/settings.h"

typedef struct ScOutput {
    const char *file;
    const char *program; /* such as "bhosts"; "" if it is not known */
    const char *command; /* as it was typed, or NULL */
    ScRank rank;
    gint64 line, last_line;
    gsize offset, length; /* in the text of the file, with the command line */
    gint64 time;          /* when it was taken, as Unix time; 0 if that is not known */
    ScKinds listed_kinds; /* SC_KIND bits: it seems to list all things of these kinds */
    guint record_count;
    gboolean cut;        /* it, or the snapshot that holds it, is not whole */
    gboolean may_be_cut; /* the file ends here, and has no end line to prove that this is all */
    gboolean is_lost;    /* it stands for whatever was in the part of a file that is missing */
} ScOutput;

/* A file of the configuration, or the output of one program, and what a state has taken from it. */
typedef struct {
    const char *file;
    const ScOutput *output; /* NULL for the configuration */
    gint64 last_line;
    gboolean cut;
    gboolean may_lack_gpus; /* a list of GPUs ends the file, and nothing shows that it is whole */
    ScKinds kinds;          /* SC_KIND bits: its records that no newer output has replaced */
    ScKinds needed_kinds;   /* those of them that say more than the configuration does */
    GHashTable *names;      /* the queues, applications and limits that the configuration lacks */
} ScDataSource;

/* The clocks of two hosts may differ a little. */
static inline gboolean sc_time_is_future(gint64 time, gint64 now)
{
    const gint64 allowed_seconds = 300;
    return time > now + allowed_seconds;
}
