#include "read/jobs/refusal_text.h"

#include "base/text.h"

#include <string.h>

#define QUOTES "\"'`"

static const struct {
    const char *words, *program;
} endings[] = {
    {"Job not submitted", "bsub"},
    {"Job not modified", "bmod"},
    {"Job not switched", "bswitch"},
};

static const char *back_over(const char *text, const char *at, const char *characters)
{
    while (at > text && strchr(characters, at[-1]))
        at--;
    return at;
}

static const char *back_to(const char *text, const char *at, const char *characters)
{
    while (at > text && !strchr(characters, at[-1]))
        at--;
    return at;
}

/* Returns the start of the last sentence of `text`. */
static const char *last_sentence(const char *text)
{
    const char *at = text + strlen(text);
    while (at > text + 1 && !(g_ascii_isspace(at[-1]) && strchr(".!?", at[-2])))
        at--;
    return at > text + 1 ? at : text;
}

/* The start of the line that `inside` is in, or of an earlier one that this line continues. */
static const char *start_of_lines(const char *text, const char *inside)
{
    const char *start = back_to(text, inside, "\n");
    while (start > text + 1 && g_ascii_islower(*start) && start[-2] != ':')
        start = back_to(text, back_over(text, start, "\n"), "\n");
    return start;
}

/* Where a message begins if all that is known is that `inside` is part of it: after the words that
 * introduce it, or else at the start of its first line. */
static const char *guess_start(const char *text, const char *inside)
{
    const char *start = start_of_lines(text, inside);
    g_autoptr(GRegex) introduction = g_regex_new(
        "\\b(gets?|got|getting|says?|said|saying|error|message|with|prints?|returns?|gives?)"
        "(:\\s+[\"'`]?|,?\\s+[\"'`])(?=[A-Z])|^[\"'`]",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int after = 0;
    if (g_regex_match(introduction, start, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &after);
    return start + after <= inside ? start + after : start;
}

/* Moves `start` back over a name that LSF has put before its words, as in "long: No such queue".
 * The last word of "I get this error:" is no such name. */
static const char *include_name(const char *text, const char *start)
{
    const char *colon = back_over(text, start, " ");
    if (colon == text || colon[-1] != ':')
        return start;
    const char *name = back_to(text, colon, " \n" QUOTES);
    if (name < colon - 1 && colon[-2] == '>')
        name = back_to(text, name > text ? name - 1 : name, " \n" QUOTES); /* "User <ann>:" */
    const char *before = back_over(text, name, " ");
    gboolean stands_alone = before == text || strchr("\n:" QUOTES, before[-1]);
    gboolean is_word = strspn(name, G_CSET_a_2_z "I") >= (gsize)(colon - 1 - name);
    return (stands_alone || !is_word) && g_ascii_strncasecmp(name, "error:", strlen("error:")) != 0
               ? name
               : start;
}

static const char *start_of_message(const char *text, const ScRefusalKind *kind, const char *words)
{
    if (kind->flags & SC_REFUSAL_INNER) {
        const char *section = sc_find_wrapped(text, "Error in rusage section", NULL);
        return section && section < words ? section : guess_start(text, words);
    }
    return (kind->flags & SC_REFUSAL_NAMES) ? include_name(text, words) : words;
}

static const char *on_one_line(ScArena *arena, const char *start, const char *end)
{
    const char *part = sc_strndup(arena, start, (gsize)(end - start));
    return sc_list_join(arena, sc_text_split(arena, part, SC_BLANKS), " ");
}

/* A sentence may include earlier lines that have no full stop, such as a greeting. Words in those
 * count only if they begin a message, or run on into the last lines. */
static const ScRefusalKind *kind_of_sentence(const char *sentence, const char **start,
                                             const char **end)
{
    const char *last_lines = start_of_lines(sentence, sentence + strlen(sentence));
    const ScRefusalKind *kind = sc_refusal_kind(sentence, start, end);
    if (!kind || *end > last_lines)
        return kind;
    if (**end == ':') /* as in "Error in select section: Error near ..." */
        return kind;
    const ScRefusalKind *nearer = sc_refusal_kind(last_lines, start, end);
    return nearer || (kind->flags & SC_REFUSAL_INNER) ? nearer : kind;
}

/* Takes the message before the ending, which starts at `ending`. */
static gboolean read_message(ScArena *arena, const char *text, const char *ending,
                             const char *ending_words, ScFoundRefusal *found)
{
    const char *end = back_over(text, ending, SC_BLANKS ".");
    const char *before = sc_strndup(arena, text, (gsize)(end - text));
    const char *sentence = last_sentence(before);
    const char *words = NULL;
    const char *words_end = NULL;
    gboolean after_stop = memchr(end, '.', (gsize)(ending - end)) != NULL;
    found->kind = kind_of_sentence(sentence, &words, &words_end);
    /* Common words count only inside a sentence that LSF has ended. */
    if (found->kind && !after_stop && *words_end && !strchr("(,", *words_end))
        found->kind = NULL;
    const char *start = found->kind ? start_of_message(sentence, found->kind, words)
                                    : guess_start(sentence, before + (end - text));
    if (found->kind || (after_stop && *start)) {
        found->start = text + (start - before);
        found->refusal.text =
            sc_printf(arena, "%s. %s.", on_one_line(arena, found->start, end), ending_words);
        return TRUE;
    }
    /* The ending alone counts if it is a line of its own or in quotes, unlike a mail's subject. */
    found->start = ending;
    found->refusal.text = sc_printf(arena, "%s.", ending_words);
    found->refusal.lacks_cause = found->refusal.is_mention = TRUE;
    return ending == text || strchr("\n" QUOTES, ending[-1]);
}

/* Takes known words that are not followed by an ending. */
static gboolean read_words_alone(ScArena *arena, const char *text, const char *last_line,
                                 ScFoundRefusal *found)
{
    const char *words = NULL;
    const char *sentence = back_to(text, last_line > text ? last_line - 1 : text, "\n");
    found->kind = sc_refusal_kind(sentence, &words, &found->end);
    if (!found->kind || found->end <= last_line ||
        !(found->kind->flags & (SC_REFUSAL_ALONE | SC_REFUSAL_RETRIES)))
        return FALSE;
    found->start = start_of_message(sentence, found->kind, words);
    found->refusal.is_retried = (found->kind->flags & SC_REFUSAL_RETRIES) != 0;
    found->refusal.is_mention = !found->refusal.is_retried;
    if (found->refusal.is_retried)
        found->end += strcspn(found->end, QUOTES);
    else if (g_str_has_prefix(found->end, "(s)"))
        found->end += strlen("(s)");
    found->refusal.text = on_one_line(arena, found->start, found->end);
    return TRUE;
}

gboolean sc_find_refusal(ScArena *arena, const char *text, ScFoundRefusal *found)
{
    const char *last_line = sc_text_after_last(text, '\n');
    *found = (ScFoundRefusal){.refusal.program = "bsub"};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        const char *ending = sc_find_wrapped(text, endings[i].words, &found->end);
        while (ending && found->end <= last_line)
            ending = sc_find_wrapped(found->end, endings[i].words, &found->end);
        if (!ending)
            continue;
        found->refusal.program = endings[i].program;
        found->end += *found->end == '.';
        return read_message(arena, text, ending, endings[i].words, found);
    }
    return read_words_alone(arena, text, last_line, found);
}
