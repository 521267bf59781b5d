/* Writes the parts of a report that are about a submitted job, and the table of many jobs. */
#pragma once

#include "report/page.h"
#include "result/result.h"

/* Writes a line such as "Job 5001 of ann in queue hpc (PEND)". */
void sc_report_job_heading(ScPage *page, const ScResult *result);
void sc_report_allocation(ScPage *page, const ScJob *job);
/* The scheduler's reasons, each with its meaning where that is known. */
void sc_report_pending_reasons(ScPage *page, const ScResult *result);

extern const char sc_job_table_heading[];
void sc_report_job_row(GString *out, const ScJob *job, const char *cells);
/* The cells of that row, apart from the job's id. */
const char *sc_job_cells(ScArena *arena, const ScResult *result);
/* The table for a list that has only jobs of other schedulers. It has room for their reasons. */
const char *sc_foreign_table_heading(ScArena *arena, const char *slot_noun);
void sc_report_foreign_row(GString *out, const ScResult *result);
/* The name of the row that counts this job in the totals, such as "never: limit-slots". */
const char *sc_job_cause(ScArena *arena, const ScResult *result);
/* Writes a table with the largest count first. `counts` maps strings to gint64. */
void sc_report_counts(GString *out, const char *title, GHashTable *counts);
