/* The other esubs that LSF runs for a job. They matter because they may change the request. */
#ifndef SC_ESUB_OTHER_ESUBS_H
#define SC_ESUB_OTHER_ESUBS_H

#include "esub/settings.h"

/* The file names of the other esubs that run for a job whose -a is `additional` (or NULL). */
ScList sc_hook_other_esubs(ScArena *arena, const ScHookSettings *settings,
                           const char *const *environment, const char *additional);

#endif
