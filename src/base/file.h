/* Text files and streams, within slotcalc's limits on size. */
#ifndef SC_BASE_FILE_H
#define SC_BASE_FILE_H

#include <glib.h>

typedef struct {
    char *text; /* UTF-8 or plain bytes, with no NUL inside; free with g_free */
    gboolean was_utf16;
} ScFileText;

/* Each fails on a file that is unreadable, binary or too large. `name` is for messages. */
gboolean sc_file_read_descriptor(int descriptor, const char *name, ScFileText *file,
                                 GError **error);
gboolean sc_file_read(const char *path, ScFileText *file, GError **error);
/* Just the text, or NULL. */
char *sc_file_text(const char *path, GError **error);

/* Whether `path` is a regular file that starts like text. */
gboolean sc_file_is_text(const char *path);

/* Reads lines of any ending one at a time, holding no more than one. */
typedef struct ScLineStream ScLineStream;

typedef enum { SC_STREAM_LINE, SC_STREAM_BAD_LINE, SC_STREAM_END, SC_STREAM_FAILED } ScStreamStatus;

/* `path` "-" is standard input. */
ScLineStream *sc_stream_open(const char *path, GError **error);
void sc_stream_free(ScLineStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLineStream, sc_stream_free)

/* All that is read from now on is also written to `descriptor`, which stays the caller's. */
void sc_stream_copy_to(ScLineStream *stream, int descriptor);

/* `*line` holds until the next call. After SC_STREAM_BAD_LINE, which sets `error`, reading may go
 * on. */
ScStreamStatus sc_stream_next(ScLineStream *stream, const char **line, GError **error);
/* Whether the next line may have to be waited for. */
gboolean sc_stream_is_drained(const ScLineStream *stream);
/* Gives the stream another name for messages. */
void sc_stream_rename(ScLineStream *stream, const char *name);
const char *sc_stream_name(const ScLineStream *stream);
gint64 sc_stream_line_number(const ScLineStream *stream);

#endif
