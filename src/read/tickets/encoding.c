#include "read/tickets/encoding.h"

#include "base/text.h"
#include "read/jobs/wrapped_lines.h"
#include "read/words.h"

#include <string.h>

/* Encoders break lines at ENCODED_WIDTH, or a little before it. */
enum { ENCODED_WIDTH = 76, SHORTEST_BREAK = 72, SHORTEST_BASE64 = 60 };

#define COPY_FROM_MAIL "; open it in a mail program, and copy the text that is shown there"
static const char quoted_printable[] = "this mail is encoded as quoted-printable" COPY_FROM_MAIL;
static const char base64[] = "this mail or its attachment is encoded as base64" COPY_FROM_MAIL;
static const char html[] = "this is HTML source, not plain text; open it in a browser or a mail "
                           "program, and copy the text that is shown there";

static gboolean is_header(const char *line)
{
    gsize name = strspn(line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-");
    return name ? line[name] == ':' : sc_is_blank(*line);
}

static void end_headers(ScEncoding *encoding)
{
    encoding->skips_part = encoding->is_image || (encoding->is_html && encoding->had_plain_part);
    if (!encoding->skips_part)
        encoding->problem = encoding->declared  ? encoding->declared
                            : encoding->is_html ? html
                                                : NULL;
    encoding->in_headers = encoding->is_html = encoding->is_image = FALSE;
    encoding->declared = NULL;
}

static void read_header(ScEncoding *encoding, const char *line)
{
    const char *type = sc_after_prefix(line, "Content-Type:");
    const char *transfer = sc_after_prefix(line, "Content-Transfer-Encoding:");
    if (type) {
        type = sc_skip_blanks(type);
        encoding->is_html = sc_after_prefix(type, "text/html") != NULL;
        encoding->is_image = sc_after_prefix(type, "image/") || strstr(type, "-signature");
        encoding->had_plain_part |= sc_after_prefix(type, "text/plain") != NULL;
    } else if (transfer) {
        transfer = sc_skip_blanks(transfer);
        encoding->declared = sc_after_prefix(transfer, "quoted-printable") ? quoted_printable
                             : sc_after_prefix(transfer, "base64")         ? base64
                                                                           : NULL;
    } else if (encoding->in_headers && !is_header(line)) {
        end_headers(encoding);
    }
    encoding->in_headers |= type || transfer;
}

static gboolean is_tag(const char *text)
{
    static const char *const names[] = {"!doctype", "html", "head", "body", "div",
                                        "span",     "p",    "br",   "pre",  "code",
                                        "table",    "tr",   "td",   "font", "meta"};
    text += 1 + (text[1] == '/');
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *after = sc_after_prefix(text, names[i]);
        if (after && *after && (strchr("> ", *after) || g_str_has_prefix(after, "/>")))
            return TRUE;
    }
    return FALSE;
}

/* In "Queue <code>", the name is no tag. */
static gboolean looks_like_html(const char *text)
{
    if (strstr(text, "Job <"))
        return FALSE;
    for (const char *at = text; (at = strchr(at, '<')); at++) {
        if (is_tag(at) && (at == text || !strchr(" \t\"'", at[-1]) || sc_after_prefix(at, "<br")))
            return at == text || !sc_after_words(text, "echo");
    }
    return FALSE;
}

/* Whether the word that ends at `at` could be the name of a variable. */
static gboolean follows_name(const char *line, const char *at)
{
    while (at > line && (g_ascii_isdigit(at[-1]) || at[-1] == '_'))
        at--;
    return at > line && g_ascii_isalpha(at[-1]);
}

/* Whether the "=" at `at` begins an escape of quoted-printable, and is not that of "mem=20". */
static gboolean is_escape(const ScEncoding *encoding, const char *line, const char *at)
{
    if (g_str_has_prefix(at, "=3D"))
        return encoding->in_brackets || g_ascii_isdigit(at[3]) || at[3] == '=' || at[3] == '"';
    if (g_str_equal(at, "=20") || g_str_has_prefix(at, "=09"))
        return !encoding->in_brackets && !encoding->had_plain_equals && !follows_name(line, at);
    return at[1] && strchr("CE", at[1]) && g_ascii_isxdigit(at[2]) && at[3] == '=' &&
           g_ascii_isxdigit(at[4]) && g_ascii_isxdigit(at[5]);
}

/* A body may have been copied without the headers that name its encoding. */
static gboolean looks_quoted_printable(ScEncoding *encoding, const char *line, gboolean indented)
{
    if (encoding->after_soft_break && *line && !indented)
        return TRUE;
    encoding->after_soft_break = FALSE;
    for (const char *at = line; (at = strpbrk(at, "=[]")); at++) {
        if (*at != '=')
            encoding->in_brackets = *at == '[';
        else if (is_escape(encoding, line, at))
            return TRUE;
        else if (at[1] || at == line || at[-1] == '=')
            encoding->had_plain_equals |= at[1] && !g_str_has_prefix(at, "=3D");
        else
            encoding->after_soft_break =
                !indented && !encoding->had_plain_equals && !encoding->in_brackets &&
                !encoding->in_base64 && !g_str_has_suffix(line, "num=") &&
                at - line < ENCODED_WIDTH &&
                (at - line >= SHORTEST_BREAK - 1 || !follows_name(line, at));
    }
    return FALSE;
}

static void note_base64(ScEncoding *encoding, const char *text)
{
    gsize length = strlen(text);
    gboolean alike = length >= SHORTEST_BASE64 && !strchr(text, ' ') &&
                     !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/=")] &&
                     strpbrk(text, G_CSET_A_2_Z) && strpbrk(text, G_CSET_a_2_z);
    encoding->in_base64 = alike;
    encoding->has_base64 |= alike;
}

gboolean sc_encoding_check(ScEncoding *encoding, const char *line, gboolean in_output)
{
    if (encoding->skips_part && !g_str_has_prefix(line, "--"))
        return FALSE;
    /* "-->" ends a comment in HTML; other lines with "--" separate the parts of a mail. */
    encoding->skips_part &= strchr(line, '>') || strlen(line) <= strlen("--=20");
    if (encoding->in_headers || g_ascii_tolower(*line) == 'c')
        read_header(encoding, line);
    if (encoding->problem || encoding->skips_part || encoding->in_headers)
        return !encoding->problem && !encoding->skips_part;
    ScMailLine plain = sc_text_unquote(line, G_MAXUINT);
    gboolean indented = plain.indent >= SC_CONTINUATION_INDENT;
    if (!in_output) {
        note_base64(encoding, plain.text);
        /* A job script may write HTML. */
        encoding->had_here_document |= strstr(line, "<<") != NULL;
        if (!indented && !encoding->had_here_document && looks_like_html(plain.text))
            encoding->problem = html;
    }
    if (looks_quoted_printable(encoding, line, indented))
        encoding->problem = quoted_printable;
    return !encoding->problem;
}

const char *sc_encoding_suspicion(const ScEncoding *encoding)
{
    return encoding->has_base64 ? base64 : NULL;
}
