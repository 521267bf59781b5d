/* A transcript is a text that holds commands and their output. This is a position in it, which
 * gives each line without the quoting and colours that mail programs and terminals add. */
#pragma once

#include "base/lines.h"
#include "cluster/records.h"
#include "read/commands/prompt.h"
#include "read/words.h"

#define SC_SNAPSHOT_MARK "# slotcalc snapshot"
#define SC_SNAPSHOT_END "# end of snapshot"
#define SC_SNAPSHOT_KEPT "# kept from snapshot" /* gives the time of the next output */
#define SC_SNAPSHOT_LEFT_OUT "# left out:"
enum { SC_SNAPSHOT_FORMAT = 2 };

typedef enum {
    SC_LINE_TEXT,
    SC_LINE_BLANK,
    SC_LINE_GAP, /* "..." in place of what was left out */
    SC_LINE_PROMPT,
    SC_LINE_STAMP, /* a line that begins or ends a snapshot, or gives a time in it */
    SC_LINE_END,
} ScLineKind;

struct ScTranscript {
    ScRecords *records;
    const char *file;
    ScRank rank;
    ScOutput *output; /* the one that is being read */
    ScQuery command;  /* the command that printed the current output */
    const ScCommandReader *readers;

    ScLine line; /* to look several lines ahead, keep a copy and seek back to it */
    ScLineKind kind;
    const char *text; /* trimmed and unquoted; valid until the position changes */
    GString *buffer, *peek_buffer;
};

/* Moves to the next line that is not one of LSF's "please wait" notices. */
void sc_transcript_advance(ScTranscript *in);
/* The same, but it also skips blank lines. */
void sc_transcript_advance_to_text(ScTranscript *in);
/* Moves past any blank lines and gaps here. A gap marks the current output as incomplete. */
void sc_transcript_skip_space(ScTranscript *in);
/* Returns a copy of `in` at the next line that is not blank. Its text is valid until the
 * next peek. */
ScTranscript sc_transcript_peek(const ScTranscript *in);
void sc_transcript_seek(ScTranscript *in, ScLine line);
/* Returns the reader of the output that begins at the current line, or NULL. */
const ScCommandReader *sc_transcript_reader(ScTranscript *in);
/* Whether the current line ends the output before it: it is a prompt, other output or the end. */
gboolean sc_transcript_at_boundary(ScTranscript *in);

gboolean sc_transcript_ran(const ScTranscript *in, const char *command);
/* Notes how complete the output of `command` is. `single` says that it is just one block
 * or tree. */
void sc_transcript_cover(ScTranscript *in, const char *command, ScRecordKind kind, gboolean single);

ScRecord *sc_transcript_record(ScTranscript *in, ScRecordKind kind, gint64 line);
/* Adds a field that stands on the first line of `record`. */
void sc_transcript_put(ScTranscript *in, ScRecord *record, const char *key, const char *value);
void sc_transcript_put_count(ScTranscript *in, ScRecord *record, const char *key, gint64 count);
/* Adds a field that stands on another line. */
void sc_transcript_field(ScTranscript *in, ScRecord *record, const char *key, const char *value,
                         gint64 line);
/* Notes a line that cannot be read. `name` is what it is about, or NULL. No string is copied. */
void sc_transcript_error(ScTranscript *in, ScRecordKind kind, const char *name, gint64 line,
                         const char *message);
