/* Turns the lines of one configuration file, and of those it includes, into records. */
#ifndef SC_READ_CONFIG_SECTIONS_H
#define SC_READ_CONFIG_SECTIONS_H

#include "read/config/names.h"

/* Where a line stands, in its file and in the week. */
typedef struct {
    const char *file;
    gint64 line;
    const ScWeek *when;
} ScConfigPlace;

typedef struct ScSections ScSections;

/* `name` is the file's base name, and must live as long as `records`. */
ScSections *sc_sections_begin(ScRecords *records, ScConfigFile file, const char *name);
/* Takes a trimmed line without comment. It must live in the arena of the facts, and is cut up. */
void sc_sections_add_line(ScSections *sections, char *line, ScConfigPlace location);
/* Records a problem against the open section, or the whole file if none is open. */
void sc_sections_error(ScSections *sections, ScConfigPlace location, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Closes what is still open and frees `sections`. */
void sc_sections_finish(ScSections *sections);

#endif
