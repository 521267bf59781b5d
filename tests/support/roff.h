/* Converts between plain text and the way that an example is written in a manual page. */
#pragma once

/* Both return a new string, which the caller frees. */
char *from_roff(const char *text);
char *to_roff(const char *text);
