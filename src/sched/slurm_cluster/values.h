/* The forms of value that Slurm's files and commands use to describe a cluster. */
#pragma once

#include "base/arena.h"

/* One kind of generic resource of a node, such as gpu:a100:4. */
typedef struct {
    const char *name, *type; /* `type` is "" if it has none */
    gint64 count;
} ScSlurmGres;

/* Adds the names that a list such as "n[01-04],m1" stands for to `names`. FALSE if it is malformed,
 * or stands for more than a million. */
gboolean sc_slurm_expand_nodes(ScArena *arena, const char *list, ScList *names);
/* Adds the ScSlurmGres of a list such as "gpu:a100:4(S:0-1),mps:400". FALSE if it is malformed. */
gboolean sc_slurm_parse_gres(ScArena *arena, const char *list, ScList *gres);
/* The sum of `gres` (ScSlurmGres) with this name and, unless it is NULL, this type. */
gint64 sc_slurm_gres_count(ScList gres, const char *name, const char *type);
/* Reads M, M:S, H:M:S, D-H, D-H:M or D-H:M:S as minutes, rounded up. */
gboolean sc_slurm_parse_minutes(const char *text, gint64 *minutes);
