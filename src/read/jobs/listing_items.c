#include "read/jobs/listing_items.h"

#include "base/text.h"
#include "read/words.h"

const char *sc_after_phrase(const char *text, const char *phrase)
{
    for (; *phrase; phrase++) {
        if (*phrase == ' ')
            continue;
        text = sc_skip_blanks(text);
        if (g_ascii_tolower(*text++) != g_ascii_tolower(*phrase))
            return NULL;
    }
    return sc_skip_blanks(text);
}

gboolean sc_is_phrase(const char *text, const char *phrase)
{
    const char *after = sc_after_phrase(text, phrase);
    return after && !*after;
}

const char *sc_without_blanks(ScArena *arena, const char *text)
{
    return sc_list_join(arena, sc_text_split(arena, text, " \t"), "");
}

/* A value may contain ">", so it ends only at a ">" before another label or the entry's end. */
static const char *bracketed_end(const char *value)
{
    for (const char *at = strchr(value, '>'); at; at = strchr(at + 1, '>')) {
        const char *next = sc_skip_blanks(at + 1);
        if (!*next || (strchr(";.", *next) && (!next[1] || next[1] == ' ')) ||
            (*next == ',' && *sc_skip_blanks(next + 1) != '<'))
            return at;
    }
    return value + strlen(value);
}

/* Whether `text` is the next name in a list of hosts. A label has a capital, a number or a blank.
 */
static gboolean is_listed_name(const char *text)
{
    return g_ascii_islower(*text) && text[strcspn(text, " ,;")] != ' ';
}

static const char *bare_end(const char *value)
{
    for (gint64 depth = 0; *value; value++) {
        depth += (strchr("([{", *value) != NULL) - (strchr(")]}", *value) != NULL);
        if (depth <= 0 &&
            (*value == ';' || (*value == ',' && !is_listed_name(sc_skip_blanks(value + 1)))))
            break;
    }
    return value;
}

static const char *part(ScArena *arena, const char *start, const char *end)
{
    return g_strstrip(sc_strndup(arena, start, (gsize)(end - start)));
}

gboolean sc_next_listing_item(ScListingItems *items, ScListingItem *item)
{
    const char *label = items->rest + strspn(items->rest, ",; \t");
    if (!*label)
        return FALSE;
    const char *value = items->after_label ? items->after_label(label) : NULL;
    gboolean is_bare = value && *value != '<';
    if (!value)
        value = label + strcspn(label, "<,;");
    *item = (ScListingItem){part(items->arena, label, value), "", FALSE};
    items->rest = value;
    if (!is_bare && *value != '<')
        return TRUE;
    const char *end = is_bare ? bare_end(value) : bracketed_end(++value);
    item->value = part(items->arena, value, end);
    item->cut = !*end;
    items->rest = *end == '>' ? end + 1 : end;
    return TRUE;
}
