/* The fields that scontrol, squeue or qacct print of one job, and the job that they make. */
#ifndef SC_SCHED_RECORD_H
#define SC_SCHED_RECORD_H

#include "read/jobs/draft.h"
#include "sched/foreign.h"

typedef struct {
    ScJobDraft *draft; /* whose arena holds the record */
    const ScScheduler *scheduler;
    GHashTable *fields; /* squeue's are under scontrol's names */
    gint64 nodes_listed;
    ScForeignFacts facts;
} ScForeignRecord;

ScForeignRecord *sc_foreign_record_new(const ScScheduler *scheduler);
/* Copies both. The first value of a key counts, and one that means "not set" does not. */
void sc_foreign_record_set(ScForeignRecord *record, const char *key, const char *value);
const char *sc_foreign_record_get(const ScForeignRecord *record, const char *key);
/* Gives each node of a Slurm host list `cpus`. */
void sc_foreign_record_allocate(ScForeignRecord *record, const char *nodes, gint64 cpus);

/* Whether it tells what the job asked for. */
gboolean sc_foreign_record_has_request(const ScForeignRecord *record);
/* Whether `job` could have led to the nodes that it shows. */
gboolean sc_foreign_record_agrees(const ScForeignRecord *record, const ScForeign *job);
/* Completes the draft's job. `typed` is the job's settled request, or NULL to make it from the
 * fields. The request takes over the draft. */
void sc_foreign_record_finalize(ScForeignRecord *record, ScRequest *typed);

#endif
