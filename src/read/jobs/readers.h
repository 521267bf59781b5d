/* The readers of each form of bjobs output. */
#ifndef SC_READ_JOBS_READERS_H
#define SC_READ_JOBS_READERS_H

#include "read/jobs/draft.h"

/* Gives the draft to fill in for the job `id`. It lasts until the next call. */
typedef struct {
    ScJobDraft *(*open)(void *data, const char *id);
    /* Takes what bjobs printed in place of the job `id`. */
    void (*refused)(void *data, const char *id, const char *message);
    void *data;
} ScDraftProvider;

/* Long listings. The readers take whole entries, with their wrapped lines rejoined. */

gboolean sc_listing_is_job_header(const char *text);
/* What follows the date that begins an event, or NULL. */
const char *sc_listing_event(const char *text);
void sc_listing_read_job_header(ScDraftProvider source, const char *text);
void sc_listing_read_event(ScJobDraft *draft, const char *text);

/* Tables. */

typedef struct ScJobTable ScJobTable;

/* NULL unless `header` is that of a table of jobs. `wide` says that no name is cut. */
ScJobTable *sc_job_table_new(const char *header, gboolean wide);
void sc_job_table_free(ScJobTable *table);
/* Whether `table`, which may be NULL, was made without -o. */
gboolean sc_job_table_is_standard(const ScJobTable *table);
/* FALSE if `row` is none of the table's. */
gboolean sc_job_table_read_row(const ScJobTable *table, const char *row, ScDraftProvider source);

/* A row or a JSON record: `cell` gives the value under a heading, or NULL. Returns NULL if it has
 * no job id. */
typedef const char *ScCellFinder(const void *record, const char *heading);
ScJobDraft *sc_job_record_read(const void *record, ScCellFinder *cell, ScDraftProvider source);

/* JSON, which is cut into records so that only one is held. */

typedef struct {
    GString *record;
    gint64 depth; /* of braces in the record */
    gboolean in_records, in_string, escaped, ended;
    gboolean broken; /* a record could not be read */
} ScJobScanner;

gboolean sc_job_json_starts(const char *text);
void sc_job_json_scan(ScJobScanner *scanner, const char *text, ScDraftProvider source);

#endif
