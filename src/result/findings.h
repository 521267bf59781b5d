/* What --check-config has found in a cluster's configuration. */
#pragma once

#include "base/diag.h"
#include "cluster/cluster.h"

typedef struct {
    ScSeverity severity;
    ScCode code;
    const char *file; /* its path if that is known, otherwise its name; NULL for an option */
    gint64 line;      /* 0 for the whole file */
    const char *message;
    const char *hint;    /* what to do, as a clause; or NULL */
    const char *keyword; /* with `fix`: the keyword to set, and its whole value */
    const char *fix;
    ScList assumptions; /* strings: what must be true for the finding to be right */
} ScFinding;

/* It points into the cluster, and must be freed before it. */
typedef struct {
    ScArena *arena;
    const ScCluster *cluster;
    ScList list;        /* ScFinding */
    ScList not_checked; /* strings: what was left out, and why */
    GHashTable *seen;   /* the place and the message of each finding */
    GHashTable *paths;  /* from the name of a file to its path, or to itself if it has several */
} ScFindings;

ScFindings *sc_findings_new(const ScCluster *cluster);
void sc_findings_free(ScFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScFindings, sc_findings_free)

/* Adds a finding, unless the same one is there already, and returns it for the caller to complete.
 * `location` is like "lsb.queues:12", and may be NULL. */
ScFinding *sc_finding_add(ScFindings *findings, ScSeverity severity, ScCode code,
                          const char *location, const char *format, ...) G_GNUC_PRINTF(5, 6);
/* Sets the hint to a "did you mean" question. Does nothing if `meant` is NULL. */
void sc_finding_offer(ScFindings *findings, ScFinding *finding, const char *meant);
/* Errors and warnings before notes, and each of the two groups by file and line. */
void sc_findings_sort(ScFindings *findings);
guint sc_findings_count(const ScFindings *findings, ScSeverity severity);
