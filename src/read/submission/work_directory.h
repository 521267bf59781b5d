/* Finds the job scripts that Nextflow has written in its work directory. */
#pragma once

#include "base/arena.h"

/* Returns the sorted paths of the .command.run files in `directory`, and up to two levels below it.
 * What cannot be looked into is listed too, so that the attempt to read it gives the cause. */
ScList sc_find_task_scripts(ScArena *arena, const char *directory);
