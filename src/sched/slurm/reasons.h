/* Slurm's reason codes in plain words. */
#pragma once

#include <glib.h>

typedef enum {
    SC_SLURM_TURN,     /* it starts by itself */
    SC_SLURM_OUTSIDE,  /* it waits for something other than room */
    SC_SLURM_SHARED,   /* a limit is full; it starts if it is within that by itself */
    SC_SLURM_UNCLEAR,  /* waiting may or may not help */
    SC_SLURM_PROBABLY, /* never, unless the cluster is only changed for now */
    SC_SLURM_NEVER,
} ScSlurmOutlook;

typedef struct {
    const char *pattern;
    ScSlurmOutlook outlook;
    const char *meaning, *advice;
    const char *column; /* of sacctmgr show qos, that holds the limit; or NULL */
} ScSlurmReason;

/* NULL for a code that is not known. */
const ScSlurmReason *sc_slurm_reason(const char *code);
/* In refusals.c. The same for a message of sbatch, without "sbatch: error: " at its start. */
const ScSlurmReason *sc_slurm_refusal(const char *message);
