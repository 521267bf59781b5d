/* The files of one input, and all that the code under test can see of the file system. */
#pragma once

#include <glib.h>

/* A line "==> NAME <==", as head and tail print it, begins a file. The bytes before the first such
 * line become the file "input". Until sandbox_leave, every path is looked up among these files. */
void sandbox_enter(const char *data, gsize size);
void sandbox_leave(void);
