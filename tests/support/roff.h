/* Converts between plain text and the way that an example is written in a manual page. */
#ifndef TESTS_SUPPORT_ROFF_H
#define TESTS_SUPPORT_ROFF_H

/* Both return a new string, which the caller frees. */
char *from_roff(const char *text);
char *to_roff(const char *text);

#endif
