#include "read/tickets/typed_command.h"

#include "read/words.h"
#include "request/option_table.h"

#include <string.h>

#define PUNCTUATION ".,;:!?)"

typedef enum { IN_SENTENCE, SET_APART } Setting;

/* Returns the end of the shell word at `text`. A quote that is not closed takes the whole rest. */
static const char *word_end(const char *text)
{
    for (const char *start = text; *text && !sc_is_blank(*text); text++) {
        gboolean is_apostrophe =
            *text == '\'' && text > start && *start != '-' && g_ascii_isalpha(text[-1]);
        if ((*text != '"' && *text != '\'') || is_apostrophe)
            continue;
        const char *closing = strchr(text + 1, *text);
        if (!closing)
            return text + strlen(text);
        text = closing;
    }
    return text;
}

static const char *without_punctuation(const char *start, const char *end)
{
    while (end > start && strchr(PUNCTUATION, end[-1]))
        end--;
    return end;
}

/* Whether the word at `text` is English that is hardly ever the name of a queue or a program. */
static gboolean is_english(const char *text)
{
    static const char *const words[] = {
        "after",     "again",     "also",   "always",  "an",      "and",    "are",     "argument",
        "as",        "at",        "be",     "because", "been",    "before", "but",     "by",
        "can",       "can't",     "cannot", "command", "could",   "did",    "didn't",  "do",
        "does",      "doesn't",   "failed", "fails",   "flag",    "flags",  "for",     "from",
        "gave",      "gives",     "had",    "hangs",   "has",     "have",   "in",      "instead",
        "is",        "isn't",     "it",     "just",    "lets",    "means",  "must",    "needs",
        "never",     "not",       "of",     "on",      "only",    "option", "options", "or",
        "parameter", "said",      "says",   "seems",   "selects", "sets",   "should",  "since",
        "so",        "specifies", "still",  "switch",  "takes",   "than",   "that",    "the",
        "then",      "this",      "to",     "was",     "were",    "what",   "when",    "which",
        "while",     "why",       "will",   "with",    "without", "won't",  "worked",  "works",
        "would",     "yesterday", NULL};
    g_autofree char *word =
        g_strndup(text, (gsize)(without_punctuation(text, text + sc_word_length(text)) - text));
    return g_strv_contains(words, word);
}

static gboolean is_plain_word(const char *text)
{
    return text + strspn(text, G_CSET_a_2_z) == without_punctuation(text, word_end(text));
}

static const ScOptionSpec *option_at(const char *text, gboolean *takes_next)
{
    g_autofree char *word =
        g_strndup(text, (gsize)(without_punctuation(text, word_end(text)) - text));
    *takes_next = sc_option_takes_next(word);
    return sc_option_match(word);
}

gboolean sc_typed_is_option(const char *text)
{
    const ScOptionSpec *option = *text == '-' ? option_at(text, &(gboolean){FALSE}) : NULL;
    return option && !g_ascii_isalpha(text[strlen(option->name)]);
}

const char *sc_typed_options_end(const char *text, gboolean *lacks_value)
{
    const char *end = text;
    *lacks_value = FALSE;
    for (const char *at = sc_skip_blanks(text); *at == '-'; at = sc_skip_blanks(end)) {
        gboolean takes_next = FALSE;
        option_at(at, &takes_next);
        end = word_end(at);
        *lacks_value = takes_next && !*sc_skip_blanks(end);
        if (takes_next)
            end = word_end(sc_skip_blanks(end));
    }
    return end;
}

/* Whether `value` can be meant as the value of `option`, even as a wrong one. */
static gboolean is_value(const ScOptionSpec *option, const char *value, Setting setting)
{
    if (*value == '\\')
        return TRUE;
    if (without_punctuation(value, word_end(value)) == value || is_english(value) ||
        (*value == '<' && g_ascii_isalpha(value[1]) && word_end(value)[-1] == '>'))
        return FALSE;
    static const char *const with_numbers[] = {"-n", "-W", "-We", "-M", "-c", NULL};
    if (setting == SET_APART || !option)
        return TRUE;
    if ((option->flags & SC_OPT_NUMERIC) || g_strv_contains(with_numbers, option->name))
        return g_ascii_isdigit(*value) || strchr("$\"'", *value);
    return *value != '-' && !(g_str_equal(option->name, "-R") && is_plain_word(value));
}

/* Whether the option at `text` is the subject of a sentence, as in "bsub -q chooses a queue". */
static gboolean is_explained(const char *text)
{
    const char *verb = sc_next_word(text);
    gsize length = strspn(verb, G_CSET_a_2_z);
    if (!length || verb[length - 1] != 's' || verb[length] != ' ')
        return FALSE;
    const char *next = sc_next_word(verb);
    const char *stop = verb + strspn(verb, G_CSET_a_2_z " ,");
    return is_english(next) || sc_after_words(next, "a") || sc_after_words(next, "how") ||
           (!sc_after_words(text, "-q") &&
            (!verb[strspn(verb, G_CSET_a_2_z " .,")] || g_str_has_prefix(stop, ". ")));
}

/* Removes the words and commas that join the options in "bsub -n 8 with -R x and -q long". */
static char *join_options(const char *arguments)
{
    GString *joined = g_string_new(NULL);
    for (const char *at = arguments, *next = NULL; *at; at = next) {
        next = sc_skip_blanks(word_end(at));
        gboolean joins = (sc_after_words(at, "and") || sc_after_words(at, "with")) &&
                         *next == '-' && option_at(next, &(gboolean){FALSE});
        const char *end = word_end(at);
        gboolean is_listed =
            end > at && end[-1] == ',' && (*next == '-' || sc_after_prefix(next, "and -"));
        if (is_listed)
            g_string_append_c(g_string_append_len(joined, at, end - 1 - at), ' ');
        else if (!joins)
            g_string_append_len(joined, at, next - at);
    }
    return g_string_free(joined, FALSE);
}

/* An ordinary word after one option proves little: "how does bsub -q work?". */
static gboolean is_command(const char *arguments, Setting setting)
{
    enum { WEAK = 1, ENOUGH = 2 };
    int evidence = setting == SET_APART ? WEAK : 0;
    const char *at = arguments;
    const char *end = at;
    for (; *at == '-'; at = sc_skip_blanks(end)) {
        gboolean takes_next = FALSE;
        const ScOptionSpec *option = option_at(at, &takes_next);
        if (option && (option->flags & SC_OPT_SUBMITS_NOTHING))
            return FALSE;
        end = word_end(at);
        const char *value = takes_next ? sc_skip_blanks(end) : at;
        if (takes_next && (strchr(PUNCTUATION, end[-1]) || !is_value(option, value, setting)))
            return evidence >= ENOUGH && (!*value || setting == SET_APART);
        if (option && (option->flags & SC_OPT_VALUE))
            evidence += is_plain_word(takes_next ? value : at + 1) ? WEAK : ENOUGH;
        end = word_end(value);
    }
    if (*at == '<')
        evidence += is_english(sc_skip_blanks(at + 1)) ? 0 : ENOUGH;
    else if (*at && !is_english(at) && !strchr(PUNCTUATION, end[-1]))
        evidence += strchr("./", *at) && at[1] ? ENOUGH : WEAK;
    return evidence >= ENOUGH;
}

/* Returns where the sentence goes on after the command. */
static const char *command_end(const char *arguments, Setting setting)
{
    const char *end = sc_typed_options_end(arguments, &(gboolean){FALSE});
    for (const char *at = sc_skip_blanks(end); *at && !is_english(at); at = sc_skip_blanks(end)) {
        if (setting == IN_SENTENCE && end > arguments && strchr(PUNCTUATION, end[-1]))
            break;
        const char *next = word_end(at);
        if (at[strcspn(at, "' ")] == '\'' && g_ascii_isalpha(*at))
            break;
        end = next;
    }
    return setting == IN_SENTENCE ? without_punctuation(arguments, end) : end;
}

/* Returns the quote or backtick that ends a command which began after `opening`, or NULL. */
static const char *closing_quote(const char *arguments, char opening)
{
    if (opening == '`')
        return strchr(arguments, '`');
    if (opening != '"' && opening != '\'')
        return NULL;
    gboolean inside = FALSE;
    for (const char *at = arguments; (at = strchr(at, opening)); at++) {
        gboolean opens = !inside && sc_is_blank(at[-1]) && at[1] && !sc_is_blank(at[1]);
        if (!opens && !inside)
            return at;
        inside = opens;
    }
    return NULL;
}

/* Whether the word before `at` makes bsub a subject, as in "is bsub -q broken today?". */
static gboolean is_subject(const char *line, const char *at)
{
    static const char *const words[] = {"is ",    "does ",  "can ",    "has ", "will ",
                                        "would ", "could ", "should ", NULL};
    const char *word = at - (at > line);
    while (word > line && !sc_is_blank(word[-1]))
        word--;
    return sc_after_prefix(word, "the ") || (sc_starts_with_any(word, words) && strchr(at, '?'));
}

char *sc_typed_arguments(const char *line, const char *at_prompt)
{
    enum { MOST_MENTIONS = 20 };
    guint mentions = 0;
    for (const char *at = line; (at = strstr(at, "bsub ")) && mentions++ < MOST_MENTIONS; at++) {
        char before = *(at > line ? at - 1 : " ");
        const char *start = sc_next_word(at);
        if (at == at_prompt)
            return g_strdup(start);
        if (!strchr(" \t/`\"'(:", before) ||
            !(*start == '<' || (*start == '-' && g_ascii_isalpha(start[1]))))
            continue;
        if (is_subject(line, at) && is_plain_word(sc_next_word(start)))
            continue;
        const char *closing = closing_quote(start, before);
        g_autofree char *arguments =
            closing ? g_strndup(start, (gsize)(closing - start)) : join_options(start);
        Setting setting = closing || at_prompt || at == line ? SET_APART : IN_SENTENCE;
        if (is_explained(arguments) || !is_command(arguments, setting))
            continue;
        if (closing || g_str_has_suffix(arguments, "\\"))
            return g_steal_pointer(&arguments);
        return g_strndup(arguments, (gsize)(command_end(arguments, setting) - arguments));
    }
    return NULL;
}
