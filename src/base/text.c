/* Shows, quotes, cleans and compares text that users wrote. */
#include "base/text.h"

#include <string.h>

enum { LONGEST_QUOTE = 48, LONGEST_COMPARED = 64, TAB_WIDTH = 8 };

/* Returns the bytes in the character at `text`, or 0 if a terminal cannot show it as it is. */
static gsize printable_length(const char *text, gsize length)
{
    if (g_ascii_isprint(*text))
        return 1;
    gunichar c = g_utf8_get_char_validated(text, (gssize)MIN(length, 4));
    if (c > 0x10FFFF || !g_unichar_isprint(c) || g_unichar_isspace(c))
        return 0;
    return (gsize)(g_utf8_next_char(text) - text);
}

void sc_text_append_visible(GString *out, const char *text, gsize length)
{
    static const char *const escapes[] = {['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r"};
    for (gsize at = 0; at < length;) {
        gsize size = printable_length(text + at, length - at);
        if (size) {
            g_string_append_len(out, text + at, (gssize)size);
            at += size;
            continue;
        }
        guchar byte = (guchar)text[at++];
        if (byte < G_N_ELEMENTS(escapes) && escapes[byte])
            g_string_append(out, escapes[byte]);
        else
            g_string_append_printf(out, "\\x%02x", byte);
    }
}

gsize sc_text_width(const char *text, gsize length)
{
    gsize width = 0;
    for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c < 0x80)
            width++;
        else if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

const char *sc_text_quote_part(ScArena *arena, const char *text, gsize length)
{
    gsize shown = MIN(length, LONGEST_QUOTE);
    while (shown > 0 && shown < length && (text[shown] & 0xC0) == 0x80)
        shown--;
    return sc_printf(arena, "\"%.*s%s\"", (int)shown, text, shown < length ? "..." : "");
}

const char *sc_text_quote(ScArena *arena, const char *text)
{
    return sc_text_quote_part(arena, text, strlen(text));
}

static gboolean is_printable(const char *text)
{
    for (gsize left = strlen(text), size = 0; left; left -= size, text += size) {
        size = printable_length(text, left);
        if (!size)
            return FALSE;
    }
    return TRUE;
}

const char *sc_text_shell_word(ScArena *arena, const char *text)
{
    if (*text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+,.:/@%")])
        return text;
    if (!is_printable(text)) {
        GString *word = g_string_new("$'");
        for (const char *at = text; *at; at++) {
            if (g_ascii_isprint(*at) && !strchr("'\\!", *at))
                g_string_append_c(word, *at);
            else
                g_string_append_printf(word, "\\%03o", (guchar)*at);
        }
        return sc_string_finish(arena, g_string_append_c(word, '\''));
    }
    /* Between double quotes, an interactive bash also expands "!", unless "=" follows. */
    if (strchr(text, '\'') && !g_regex_match_simple("[\"$`\\\\]|!(?!=)", text, G_REGEX_RAW, 0))
        return sc_printf(arena, "\"%s\"", text);
    /* tcsh expands it between single quotes too, so it stands outside them with a backslash. */
    GString *word = g_string_new(NULL);
    gboolean is_open = FALSE;
    for (const char *at = text; *at; at++) {
        gboolean escaped =
            *at == '\'' || (*at == '!' && (at[1] != '=' || (at > text && at[-1] == '\\')));
        if (escaped == is_open)
            g_string_append_c(word, '\'');
        is_open = !escaped;
        g_string_append_c(escaped ? g_string_append_c(word, '\\') : word, *at);
    }
    return sc_string_finish(arena, g_string_append(word, !*text ? "''" : is_open ? "'" : ""));
}

GHashTable *sc_text_table(ScArena *arena)
{
    return sc_arena_own(arena, g_hash_table_new(g_str_hash, g_str_equal),
                        (GDestroyNotify)g_hash_table_unref);
}

ScList sc_text_split(ScArena *arena, const char *text, const char *separators)
{
    ScList words = {0};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        gsize length = strcspn(text, separators);
        sc_list_add(arena, &words, sc_strndup(arena, text, length));
        text += length;
    }
    return words;
}

const char *sc_text_typographic(const char *text, gsize *length)
{
    static const struct {
        gunichar first, last;
        const char *plain;
    } marks[] = {
        {0x2010, 0x2015, "-"},  {0x2212, 0x2212, "-"},  {0x2018, 0x201B, "'"},
        {0x2032, 0x2032, "'"},  {0x00B4, 0x00B4, "'"},  {0x201C, 0x201F, "\""},
        {0x2033, 0x2033, "\""}, {0x00A0, 0x00A0, " "},  {0x2000, 0x200A, " "},
        {0x202F, 0x202F, " "},  {0x200B, 0x200D, ""},   {0xFEFF, 0xFEFF, ""},
        {0x00D7, 0x00D7, "*"},  {0x2265, 0x2265, ">="}, {0x2264, 0x2264, "<="},
        {0x2260, 0x2260, "!="},
    };
    gunichar c = g_utf8_get_char_validated(text, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (c >= marks[i].first && c <= marks[i].last) {
            *length = (gsize)(g_utf8_next_char(text) - text);
            return marks[i].plain;
        }
    }
    return NULL;
}

void sc_text_clean(GString *out, const char *text, gsize length)
{
    const char *uncopied = text;
    const char *end = text + length;
    g_string_truncate(out, 0);
    for (const char *at = text; at < end; at++) {
        /* Ordinary characters stay. The line's end or the closing NUL stops this loop. */
        while ((signed char)*at > '\033')
            at++;
        if (at >= end)
            break;
        gsize size = 1;
        const char *replacement = (guchar)*at < 0x80 ? NULL : sc_text_typographic(at, &size);
        if (at[0] == '\033' && at[1] == '[') {
            size = strlen("\033[") + strspn(at + 2, G_CSET_DIGITS ";?") + strlen("m");
            replacement = "";
        }
        if (!replacement)
            continue;
        g_string_append(g_string_append_len(out, uncopied, at - uncopied), replacement);
        uncopied = at + MIN(size, (gsize)(end - at));
        at = uncopied - 1;
    }
    g_string_append_len(out, uncopied, end - uncopied);
}

ScMailLine sc_text_unquote(const char *text, guint max_quotes)
{
    gsize indent = 0;
    guint quotes = 0;
    for (; *text == ' ' || *text == '\t' || (*text == '>' && quotes < max_quotes); text++) {
        quotes += *text == '>';
        indent += *text == '\t' ? TAB_WIDTH - indent % TAB_WIDTH : 1;
    }
    return (ScMailLine){text, indent, quotes};
}

static gboolean is_quote(char c)
{
    return c == '"' || c == '\'';
}

const char *sc_text_plain(ScArena *arena, const char *text)
{
    GString *plain = g_string_new(NULL);
    sc_text_clean(plain, text, strlen(text));
    if (is_quote(plain->str[0]) && !is_quote(text[0])) {
        if (plain->len > 1 && plain->str[plain->len - 1] == plain->str[0])
            g_string_truncate(plain, plain->len - 1);
        g_string_erase(plain, 0, 1);
    }
    return sc_string_finish(arena, plain);
}

/* Counts the edits that turn one word into the other, ignoring letter case. Swapping two
 * neighbouring letters counts as one edit. */
static gsize edit_distance(const char *a, gsize a_length, const char *b, gsize b_length)
{
    gsize rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (gsize j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (gsize i = 1; i <= a_length; i++) {
        gsize *row = rows[i % 3];
        const gsize *above = rows[(i - 1) % 3];
        row[0] = i;
        for (gsize j = 1; j <= b_length; j++) {
            gsize change = above[j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            row[j] = MIN(change, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *sc_text_nearest(const char *word, const char *const *candidates)
{
    gsize length = strlen(word);
    /* Without its sign for "not", a word would mean the opposite. */
    if (length > LONGEST_COMPARED || !candidates || strspn(word, SC_NOT_SIGNS))
        return NULL;
    const char *nearest = NULL;
    /* One edit is allowed in a word of two letters or more, and two edits from six letters. */
    gsize least = 1U + (length >= 2) + (length >= 6);
    for (; *candidates; candidates++) {
        gsize other = strlen(*candidates);
        if (other > LONGEST_COMPARED || other >= length + least || length >= other + least)
            continue;
        gsize distance = edit_distance(word, length, *candidates, other);
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}

const char *sc_text_either(ScArena *arena, const char *const *words)
{
    GString *text = g_string_new(NULL);
    for (gsize i = 0; words[i]; i++) {
        if (i > 0)
            g_string_append(text, words[i + 1] ? ", " : " or ");
        g_string_append(text, words[i]);
    }
    return sc_string_finish(arena, text);
}

gboolean sc_text_has_unquoted(const char *command, char wanted)
{
    char quote = '\0';
    for (; *command; command++) {
        if (!quote && *command == wanted)
            return TRUE;
        if (!quote && is_quote(*command))
            quote = *command;
        else if (*command == quote)
            quote = '\0';
    }
    return FALSE;
}

const char *sc_text_after_last(const char *text, char mark)
{
    return strchr(text, mark) ? strrchr(text, mark) + 1 : text;
}

const char *sc_text_lookup(const char *const pairs[][2], const char *key, const char *otherwise)
{
    while (pairs[0][0] && !sc_text_is(pairs[0][0], key))
        pairs++;
    return pairs[0][0] ? pairs[0][1] : otherwise;
}
