/* The one place where the bytes of a file become text. A file that starts with a UTF-16 byte-order
 * mark is converted to UTF-8. Any other file is taken as it is. A NUL character is an error. */
#pragma once

#include <glib.h>

/* The caller sets the first two or three fields, and the others to zero. */
typedef struct {
    int descriptor;
    const char *name;    /* for messages */
    gboolean allows_nul; /* each NUL is read as "?" */
    gsize bytes_read;
    gboolean at_end;
    const char *utf16; /* "UTF-16LE" or "UTF-16BE"; NULL if the file has no such mark */
    char partial[4];   /* the first bytes of a character whose other bytes are not yet read */
    gsize partial_length;
} ScDecoder;

/* Returns a descriptor for reading `path`, or -1. */
int sc_open_to_read(const char *path, GError **error);
/* Reads once, and appends the text that this gives. It also appends the text before a NUL. */
gboolean sc_decoder_read(ScDecoder *decoder, GString *text, GError **error);
