/* The jobs being read: pairs each with the submission that was typed for it, and hands it to the
 * visitor when it is complete. Private to the job reader. */
#ifndef SC_READ_JOBS_MATCHER_H
#define SC_READ_JOBS_MATCHER_H

#include "read/jobs/jobs.h"
#include "read/jobs/readers.h"

typedef struct {
    ScLineStream *stream; /* for the place of a fault */
    ScJobVisitor *visit;
    void *data;
    gint64 count;    /* of the jobs delivered */
    GError *failure; /* ends the reading */
    GError *unread;  /* the first input left out since a job was last delivered */
    gint64 unread_count;

    ScJobDraft *job;   /* the latest that has an id */
    ScJobDraft *typed; /* a bsub line or script, and reasons that follow no job */
    GQueue answered;   /* earlier submissions that bsub gave an id, whose jobs may follow */
} ScJobTray;

ScDraftSource sc_tray_source(ScJobTray *tray);
ScJobDraft *sc_tray_open_typed(ScJobTray *tray);
void sc_tray_close_typed(ScJobTray *tray);
/* Takes the arguments of a bsub line. */
void sc_tray_add_command(ScJobTray *tray, const char *command);
/* After a bmod or a bswitch, what was typed no longer describes its job. */
void sc_tray_outdate_typed(ScJobTray *tray);
/* Delivers a job of another scheduler, which is settled already. */
void sc_tray_deliver_settled(void *tray, ScJobDraft *draft);
/* Delivers all that is left. `foreign_prefix` is that of another scheduler's directives in the
 * text, or NULL. */
void sc_tray_empty(ScJobTray *tray, const char *foreign_prefix);

#endif
