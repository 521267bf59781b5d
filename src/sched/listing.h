/* The lines of scontrol, squeue and qacct, gathered into one record for each job. */
#ifndef SC_SCHED_LISTING_H
#define SC_SCHED_LISTING_H

#include "sched/jobs.h"
#include "sched/record.h"

typedef struct {
    ScDraftTaker *take;
    void *data;
    ScForeignRecord *record; /* being read */
    GQueue held;             /* the latest records, of whose jobs more may be shown */
    gint64 closed;           /* records of jobs */
    char **columns;          /* of the squeue table being read */
} ScForeignListing;

/* Whether the line belongs to a job. */
gboolean sc_foreign_listing_read(ScForeignListing *in, const char *text);
/* Whether the record being read is known to be a job's. */
gboolean sc_foreign_listing_in_job(const ScForeignListing *in);
/* Delivers the jobs that are left. `typed` is NULL, or the request of the only job. */
void sc_foreign_listing_finish(ScForeignListing *in, ScRequest *typed);

#endif
