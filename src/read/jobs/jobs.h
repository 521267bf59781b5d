/* Jobs, from bjobs output in any of its forms or from a bsub line or script, as found in a ticket.
 */
#ifndef SC_READ_JOBS_JOBS_H
#define SC_READ_JOBS_JOBS_H

#include "base/file.h"
#include "request/job.h"

/* Returns FALSE, with `error` set, to stop. The job is freed afterwards. */
typedef gboolean ScJobVisitor(const ScJob *job, void *data, GError **error);

/* Visits each job in the stream, holding one at a time. If `rest` is not NULL, each line is
 * appended to it with a newline, as an empty line if it belongs to a job, so that cluster output in
 * the same text can be read from it. `visit` may be NULL. Returns the number of jobs, or -1 on an
 * error. An overlong line, broken JSON or an ERROR record is an error if no job is found, and else
 * a warning on a job near it. */
gint64 sc_read_jobs(ScLineStream *stream, ScJobVisitor *visit, void *data, GString *rest,
                    GError **error);

#endif
