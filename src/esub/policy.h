/* The part of the esub hook that reads the files and decides. It runs in a child process, and sends
 * its parent the settings and then the answer. */
#pragma once

#include "esub/subprocess.h"

#include <limits.h>

/* The settings that the parent needs. They are sent as soon as they are read. */
typedef struct {
    gint64 timeout_ms;
    char log[PATH_MAX]; /* empty for syslog */
} ScHookSetup;

/* The decision. A text that does not apply is empty. */
typedef struct {
    gboolean blocks;
    gboolean fix_follows; /* the same answer is sent again, with a fix in its message */
    char message[4096];   /* for the submitter */
    char finding[8192];   /* JSON, for the log */
    char failure[1024];   /* why the job could not be checked */
} ScHookAnswer;

typedef struct {
    const char *name; /* "esub" or "esub.NAME", as LSF started it; NULL for "slotcalc esub" */
    const char *path; /* of the parameter file */
} ScHookCall;

/* Its data is an ScHookCall. */
ScSubprocessWork sc_esub_check_job;

/* The exit status that stops a submission; 0 if LSF has given no usable one. */
int sc_esub_abort_status(void);
