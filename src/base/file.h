/* Reading a whole text file, within slotcalc's limits on its size. */
#pragma once

#include "base/stream.h"

typedef struct {
    char *text; /* not checked to be valid UTF-8; free it with g_free */
    gboolean was_utf16;
    gboolean is_regular; /* it came from a regular file, not from a pipe or a terminal */
} ScFileText;

/* Each fails on a file that is unreadable, binary or too large. `name` is for messages. */
gboolean sc_file_read_descriptor(int descriptor, const char *name, ScFileText *file,
                                 GError **error);
gboolean sc_file_read(const char *path, ScFileText *file, GError **error);
/* Returns only the text, or NULL on failure. */
char *sc_file_text(const char *path, GError **error);

/* Whether `path` is a regular file whose first 512 bytes are text. A "#" and then a NUL counts
 * too: that is a script in UTF-16, and the attempt to read it will say how to save it. */
gboolean sc_file_is_text(const char *path);
