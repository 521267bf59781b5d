/* Diagnostics: what is wrong with a piece of the user's text, where, and what to write instead. */
#pragma once

#include "base/arena.h"
#include "base/codes.h"
#include "base/lines.h"

/* A set of kinds of cluster data: SC_KIND bits (see cluster/records.h). */
typedef guint64 ScKinds;

/* A piece of text and where it came from. */
typedef struct {
    const char *text;
    const char *option; /* "-R" for that option's value; NULL for a line or a lone word */
    const char *file;   /* a file or an environment variable; NULL on the command line */
    gint64 line;        /* from 1; 0 when there are no lines */
    guint indent;       /* characters before the text on its line */
    gboolean in_pack;   /* from a pack file, whose reader adds the file and line to every failure */
} ScSource;

/* Byte offsets into a source's text. */
typedef struct {
    guint start, end;
} ScExtent;

typedef struct {
    const ScSource *source; /* NULL if the location is not known */
    ScExtent extent;
} ScLocation;

#define SC_NOWHERE ((ScLocation){NULL, {0, 0}})

ScLocation sc_location(const ScSource *source, gsize start, gsize end);
ScLocation sc_location_whole(const ScSource *source);
/* A location in a copy of `line` of `file`. The copy is cut after `most_kept` bytes. */
ScLocation sc_location_in_line(ScArena *arena, const char *file, const ScLine *line,
                               gsize most_kept, gsize start, gsize end);
/* Whether it lies in the value of one of bsub's options, rather than in the cluster's files. */
gboolean sc_location_is_in_request(ScLocation location);
/* Returns the source's whole text, with the part at `location` replaced. */
const char *sc_location_replace(ScArena *arena, ScLocation location, const char *replacement);
const char *sc_location_text(ScArena *arena, ScLocation location);
/* Both count from 1; the column is in characters. */
void sc_location_position(ScLocation location, gint64 *line, gint64 *column);
/* "job.sh:3", or NULL on the command line. */
const char *sc_source_file_line(ScArena *arena, const ScSource *source);
/* "job.sh:3: -R" or "-R", to begin an error message. */
const char *sc_source_label(ScArena *arena, const ScSource *source);

/* Reads the count at `*cursor`, which is part of `source`, and moves past it. Returns FALSE if
 * there is none. A count above SC_MAX_COUNT gives FALSE too, and sets `error`. */
gboolean sc_source_scan_count(ScArena *arena, const ScSource *source, const char **cursor,
                              gint64 *count, GError **error);

typedef enum { SC_NOTE, SC_WARNING, SC_ERROR } ScSeverity;

typedef struct {
    ScSeverity severity; /* SC_ERROR: bsub refuses the request */
    ScCode code;
    const char *message;
    const char *plain_message; /* the same without the file that it names; else NULL */
    ScLocation location;
    const char *hint;       /* a few words to follow the underline */
    const char *fix;        /* the whole corrected text of the source */
    const char *fix_option; /* the option that `fix` is a value for, if not the source's own */
    const char *reading;    /* what was assumed about unclear text, if the result depends on it */
    const char *lsf_text;   /* bsub's own message, where it is known */
    gboolean unsure;        /* an error that some clusters may accept */
    ScKinds kinds;          /* the kinds of cluster data that the error depends on */
    ScRule rule; /* what the error rests on, besides the rule of its code; or SC_RULE_NONE */
    gboolean needs_host_list;
    gboolean overflow; /* there are too many with this code, so this one is not kept */
    guint more;        /* how many later ones were not kept */
} ScDiag;

typedef struct {
    ScArena *arena;
    ScList list; /* ScDiag */
    guint errors;
    ScDiag spare;
} ScDiags;

/* Each returns the new diagnostic, for the caller to complete at once. */
ScDiag *sc_diag_valist(ScDiags *diags, ScSeverity severity, ScCode code, ScLocation location,
                       const char *format, va_list arguments) G_GNUC_PRINTF(5, 0);
ScDiag *sc_diag(ScDiags *diags, ScSeverity severity, ScCode code, ScLocation location,
                const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Adds a copy of `diag`, whose strings must outlive `diags`. */
void sc_diag_adopt(ScDiags *diags, const ScDiag *diag);

/* Sets the fix to the source's text, with the part at the diagnostic's location replaced. */
ScDiag *sc_diag_replace(ScDiags *diags, ScDiag *diag, const char *replacement);
/* The same, with a "did you mean" hint. Does nothing if `word` is NULL. */
ScDiag *sc_diag_offer(ScDiags *diags, ScDiag *diag, const char *word);
