/* Streams: reading text of any size one line at a time, and writing to a file descriptor. Only the
 * length of a line is limited. */
#pragma once

#include <glib.h>

typedef struct ScLineStream ScLineStream;

typedef enum { SC_STREAM_LINE, SC_STREAM_BAD_LINE, SC_STREAM_END, SC_STREAM_FAILED } ScStreamStatus;

/* The path "-" is standard input. */
ScLineStream *sc_stream_open(const char *path, GError **error);
/* The same, with `name` for messages. Unless `copy` is -1, the text that is read is also written to
 * that descriptor, which the caller closes. */
ScLineStream *sc_stream_open_as(const char *path, const char *name, int copy, GError **error);
/* A crash can leave NUL bytes in a log, and a job can print them. After this call they are read as
 * "?" and are no error. */
void sc_stream_allow_nul(ScLineStream *stream);
void sc_stream_free(ScLineStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLineStream, sc_stream_free)

/* `*line` is valid until the next call. SC_STREAM_BAD_LINE means that a line was too long and was
 * skipped: it sets `error`, but reading can go on. */
ScStreamStatus sc_stream_next(ScLineStream *stream, const char **line, GError **error);
/* Whether sc_stream_next must read more input, and so might have to wait. */
gboolean sc_stream_may_wait(const ScLineStream *stream);
const char *sc_stream_name(const ScLineStream *stream);
gint64 sc_stream_line_number(const ScLineStream *stream);

/* Writes all the bytes, even if that takes several calls. On failure it sets errno. */
gboolean sc_write_all(int descriptor, const void *bytes, gsize size);
