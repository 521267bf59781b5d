/* The lines of a configuration file: comments, continuations, #INCLUDE and #if time(). */
#pragma once

#include "cluster/records.h"

typedef enum { SC_CONTENT_NOTHING, SC_CONTENT_COMMENTS, SC_CONTENT_LINES } ScConfigContent;

/* Reads `text`, the contents of `path`, which must live in the arena of `records` and is cut up.
 * `copies` maps base names to an ScList of paths, where absolute includes are looked for first; it
 * is NULL unless the file is part of a copied tree. `content` is set to the least that the file, or
 * one that it includes, holds. Fails only past a limit. */
gboolean sc_config_read_lines(ScRecords *records, const char *path, char *text, GHashTable *copies,
                              ScConfigContent *content, GError **error);

/* Loads a file that was found or included, into the arena of `records`. NULL on failure. It must be
 * a regular file, because a pipe or a device might never end. */
char *sc_config_load(ScRecords *records, const char *path, GError **error);
