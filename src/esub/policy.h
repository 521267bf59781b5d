/* The part of the esub hook that reads files and decides. It runs as an errand. */
#ifndef SC_ESUB_POLICY_H
#define SC_ESUB_POLICY_H

#include "esub/subprocess.h"

#include <limits.h>

/* Sent first, as soon as the settings are read. */
typedef struct {
    gint64 timeout_ms;
    char log[PATH_MAX]; /* empty for syslog */
} ScHookTerms;

/* Sent last. Each text is empty where there is none. */
typedef struct {
    gboolean blocks;
    char message[4096]; /* for the submitter */
    char finding[8192]; /* JSON, for the log */
    char failure[1024]; /* why the job could not be judged */
} ScHookAnswer;

/* Its data is the path of the parameter file. */
ScSubprocessWork sc_esub_judge;

/* The exit status that stops a submission; 0 if LSF has given no usable one. */
int sc_esub_abort_status(void);

#endif
