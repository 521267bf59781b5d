/* Notices that a ticket is HTML source or an encoded mail. Such a text would be read wrongly: an
 * encoder may break a line in the middle of a number. */
#pragma once

#include <glib.h>

/* Starts as all zeros. */
typedef struct {
    const char *problem; /* a message that says why the text cannot be read, or NULL */
    gboolean has_base64; /* some lines look like base64, although no header says so */

    gboolean in_headers, is_html, is_image; /* of the mail, or of its current part */
    const char *declared;                   /* the problem that those headers announce */
    gboolean had_plain_part, skips_part;
    gboolean after_soft_break, had_plain_equals, in_brackets, had_here_document;
    gboolean in_base64;
} ScEncoding;

/* Looks at the next line. `in_output` says that it continues output of bjobs, which may show any
 * text as a job's command. Returns FALSE if the line must not be read: there is a problem, or it is
 * in a part of a mail that is a picture or repeats the plain text as HTML. */
gboolean sc_encoding_check(ScEncoding *encoding, const char *line, gboolean in_output);
/* Returns why a text in which no job was found could not be read, or NULL. */
const char *sc_encoding_suspicion(const ScEncoding *encoding);
