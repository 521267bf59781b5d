/* The files of one input, and all that the code under test can see of the file system. */
#pragma once

#include <glib.h>

typedef struct {
    const char *text;         /* what comes before the first file, up to any NUL byte */
    gsize length;             /* of all that comes before the first file */
    const char *const *words; /* the lines of `text` */
    const char *data;         /* the whole input, without a NUL at its end */
    gsize size;               /* of the whole input. It chooses among modes, so that a seed can be
                                 plain text. */
} Input;

/* A line "==> NAME <==", as head and tail print it, begins a file. Until sandbox_leave, the result
 * holds, and every path is looked up among these files. */
const Input *sandbox_enter(const char *data, gsize size);
/* Saves what comes before the first file, for a reader that takes only a path. Returns the path. */
const char *sandbox_save_text(void);
void sandbox_leave(void);
