/* The readers of each form of bjobs output. */
#pragma once

#include "read/jobs/matcher.h"

/* long_listing.c: bjobs -l. The readers take whole entries, with their wrapped lines joined. */
gboolean sc_listing_is_job_header(const char *text);
/* Returns what follows the date with which an event begins, or NULL if `text` is not an event. */
const char *sc_listing_event(const char *text);
/* The same, without the index of an array element. */
const char *sc_listing_event_words(const char *text);
/* FALSE if a web page has removed the id together with its brackets. */
gboolean sc_listing_has_job_id(const char *header);
/* Notes that the listing is from bacct, which does not show -n and -R with the submission. */
void sc_listing_note_accounting(ScJobDraft *draft);
/* The listing has reached "SCHEDULING PARAMETERS". */
void sc_listing_note_parameters(ScJobDraft *draft);
/* The header must have an id. */
void sc_listing_read_job_header(ScJobMatcher *matcher, const char *text);
void sc_listing_read_event(ScJobDraft *draft, GTimeZone *zone, const char *text);
/* Takes the line "Combined:" or "Effective:" under GPU REQUIREMENT DETAILS. */
void sc_listing_read_gpu_details(ScJobDraft *draft, const char *text);

/* job_changes.c: bhist -l. The first takes what follows SC_CHANGE_EVENT, one change on each line.
 */
#define SC_CHANGE_EVENT "Parameters of Job are changed"
void sc_listing_read_changes(ScJobDraft *draft, const char *text);
void sc_listing_read_switch(ScJobDraft *draft, const char *text);

/* table.c: the tables of bjobs. */
typedef struct ScJobTable ScJobTable;
/* Returns NULL unless `header` begins a table of jobs. `wide` says that bjobs has cut no names.
 * Free the table with g_free. */
ScJobTable *sc_job_table_new(const char *header, gboolean wide);
/* Whether `table`, which may be NULL, was made without -o. */
gboolean sc_job_table_is_standard(const ScJobTable *table);
/* Returns FALSE if `line` is not a row of the table. */
gboolean sc_job_table_read_row(const ScJobTable *table, const char *line, ScJobMatcher *matcher);

/* record.c: reads a row or a JSON record. `cell` returns the value under a heading, or NULL. The
 * result is NULL if the record has no job id. */
typedef const char *ScCellFinder(const void *record, const char *heading);
ScJobDraft *sc_job_record_read(const void *record, ScCellFinder *cell, ScJobMatcher *matcher);

/* reasons.c: adds the pending reasons in `text`. With `named_hosts`, a reason may end in host
 * names, not a count. */
void sc_draft_add_reasons(ScJobDraft *draft, const char *text, gboolean named_hosts);
gboolean sc_looks_like_pending_reason(const char *text);
