/* Turns the lines of one configuration file, and of those it includes, into records. */
#pragma once

#include "read/config/names.h"

/* The file and number of a line, and the times at which it is in force. */
typedef struct {
    const char *file;
    gint64 line;
    const ScWeek *when;
} ScConfigLocation;

typedef struct ScSections ScSections;

/* `name` is the file's base name, and must live as long as `records`. */
ScSections *sc_sections_begin(ScRecords *records, ScConfigFile file, const char *name);
/* Takes a trimmed line without its comment. The line is changed, and must live as long as the
 * records. */
void sc_sections_add_line(ScSections *sections, char *line, ScConfigLocation location);
/* Adds a read error for the open section, or for the whole file if none is open. */
void sc_sections_error(ScSections *sections, ScConfigLocation location, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Whether the line at `location` is the whole End line of a section. */
gboolean sc_sections_ended_at(const ScSections *sections, ScConfigLocation location);
/* Call it at the end of each file, with the `file` of its locations. If a section that began in the
 * file is still open, it closes that, adds a read error and returns FALSE. */
gboolean sc_sections_end_file(ScSections *sections, const char *file);
/* Frees `sections`. */
void sc_sections_finish(ScSections *sections);
