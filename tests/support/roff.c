/* The escapes that the examples in the manual pages use. */
#include "roff.h"

#include <glib.h>
#include <string.h>

enum { PLAIN, ROFF };

/* A line that starts with a dot would be a request to roff, so "\&" comes before the dot. */
static const char *const escapes[][2] = {{"-", "\\-"},   {"'", "\\(aq"}, {"^", "\\(ha"},
                                         {"~", "\\(ti"}, {"\\", "\\e"},  {"\n.", "\n\\&."}};

static char *convert(const char *text, int from, int to)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        gsize i = 0;
        while (i < G_N_ELEMENTS(escapes) && !g_str_has_prefix(text, escapes[i][from]))
            i++;
        if (i < G_N_ELEMENTS(escapes)) {
            g_string_append(out, escapes[i][to]);
            text += strlen(escapes[i][from]);
        } else {
            g_string_append_c(out, *text++);
        }
    }
    return g_string_free(out, FALSE);
}

char *from_roff(const char *text)
{
    return convert(text, ROFF, PLAIN);
}

char *to_roff(const char *text)
{
    return convert(text, PLAIN, ROFF);
}
