/* Collects the fields that another scheduler prints about each job, and makes jobs from them. */
#pragma once

#include "read/jobs/draft.h"
#include "sched/foreign.h"

typedef struct ScForeignRecord ScForeignRecord;

/* What the fields of one scheduler mean. */
typedef struct {
    const ScScheduler *scheduler;
    const char *id_key;      /* a record without this key is not a job; NULL if every record is */
    const char *request_key; /* a record with this key shows what the job asked for */
    /* Fills in the job of the record's draft, and `details`. */
    void (*describe)(ScForeignRecord *record, ScForeignFacts *details);
    /* Returns the options (ScSource) that would submit such a job. */
    ScList (*options)(const ScForeignRecord *record, const ScForeignFacts *details);
} ScForeignJobFormat;

struct ScForeignRecord {
    ScJobDraft *draft; /* its arena holds the record */
    const ScForeignJobFormat *format;
    GHashTable *fields;
    gint64 nodes_listed;
    ScForeignFacts details;
};

ScForeignRecord *sc_foreign_record_new(const ScForeignJobFormat *format);
/* Copies both strings. Only the first value of a key counts. A value such as "N/A" is ignored. */
void sc_foreign_record_set(ScForeignRecord *record, const char *key, const char *value);
const char *sc_foreign_record_get(const ScForeignRecord *record, const char *key);
/* Reads a value such as "4" or "4-8". Both ends are 0 if it is absent or invalid. */
ScRange sc_foreign_record_range(const ScForeignRecord *record, const char *key);
/* Reads such a range at `*cursor`, and moves past it. */
gboolean sc_scan_dashed_range(const char **cursor, ScRange *range);
/* Adds `option` and `value` to `words` (ScSource) as one word, unless `value` is NULL. */
void sc_add_option_word(ScArena *arena, ScList *words, const char *option, const char *value);
/* Completes the draft's job. `submission` is the job's complete request, or NULL to make the
 * request from the fields. The request takes over the draft. */
void sc_foreign_record_finalize(ScForeignRecord *record, ScRequest *submission);

/* The records of one text. */
typedef struct {
    ScDraftReceiver *receive;
    void *data;
    ScForeignRecord *record; /* the one being read */
    GQueue held;             /* the latest records, kept because the text may show more of them */
    gint64 closed;           /* how many records of jobs have ended */
    void *table;             /* the layout of the table being read, which g_free frees */
} ScForeignListing;

/* Whether the record being read is known to describe a job. */
gboolean sc_foreign_listing_in_job(const ScForeignListing *in);
/* Ends the record being read. */
void sc_foreign_listing_close(ScForeignListing *in);
/* Delivers the remaining jobs. `submission` is NULL, or the request of the only job. */
void sc_foreign_listing_finish(ScForeignListing *in, ScRequest *submission);
