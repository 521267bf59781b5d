/* Writing to a file descriptor. */
#ifndef SC_BASE_WRITE_H
#define SC_BASE_WRITE_H

#include <glib.h>

/* Writes all the bytes, even if that takes several calls. On failure it sets errno. */
gboolean sc_write_all(int descriptor, const void *bytes, gsize size);

#endif
