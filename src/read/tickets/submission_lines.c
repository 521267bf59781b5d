/* Finds the bsub commands and the #BSUB lines of a ticket. */
#include "read/tickets/ticket.h"

#include "base/text.h"
#include "read/tickets/typed_command.h"
#include "read/words.h"
#include "request/directives.h"
#include "request/misplaced.h"

#include <string.h>

enum { LONGEST_REJOINED = 4000, NARROWEST_MAIL = 64 };

/* Whether the #BSUB line begins a new script, by repeating an option that a script has once. */
static gboolean repeats_option(const ScJobDraft *submission, const char *directive)
{
    const char *option = sc_next_word(directive);
    gsize length = sc_word_length(option);
    if (!submission || length != 2 || !strchr("nqJo", option[1]))
        return FALSE;
    SC_EACH (const char, earlier, submission->directives) {
        if (strncmp(sc_next_word(earlier), option, length + 1) == 0)
            return TRUE;
    }
    return FALSE;
}

static ScJobDraft *add_directive(ScTicket *in, const char *text, gsize length)
{
    sc_ticket_close_paragraph(in);
    if (in->past_directives && repeats_option(in->matcher.submission, text))
        sc_matcher_close_submission(&in->matcher);
    in->past_directives &= in->matcher.submission && in->matcher.submission->directives.length;
    ScJobDraft *submission = sc_matcher_open_submission(&in->matcher);
    sc_list_add(submission->arena, &submission->directives,
                sc_strndup(submission->arena, text, length));
    return submission;
}

/* Whether the line is a whole script that has lost its line breaks. In "#BSUB -n 4 #BSUB -n 8",
 * the second part is only a comment. */
static gboolean is_joined_script(const char *text, const char *first)
{
    const char *second = sc_find_directive(first + 1, strlen(first + 1));
    const char *option = sc_next_word(first);
    if (first > text && (g_str_has_prefix(text, "#!") || g_strstr_len(text, first - text, " #!")))
        return TRUE;
    return second && (first == text || *text != '#') &&
           strncmp(option, sc_next_word(second), sc_word_length(option) + 1) != 0;
}

/* bjobs writes a line break of a script as ";", and a program's log as a backslash and "n". */
static gsize line_length(const char *text)
{
    gboolean quoted = FALSE;
    const char *at = text;
    for (; *at && (quoted || *at != ';') && !(at[0] == '\\' && at[1] == 'n'); at++)
        quoted ^= *at == '"';
    return (gsize)(at - text);
}

/* Whether only a line number, or words such as "My script:", come before the directive. */
static gboolean follows_label(const char *text, const char *directive)
{
    while (directive > text && sc_is_blank(directive[-1]))
        directive--;
    return directive > text && *text != '#' &&
           (directive[-1] == ':' || text + strspn(text, G_CSET_DIGITS ".|") == directive);
}

static void read_joined_script(ScTicket *in, const char *at)
{
    ScJobDraft *submission = NULL;
    const char *end = at + strlen(at);
    for (const char *next = NULL; at; at = next) {
        next = sc_find_directive(at + 1, (gsize)(end - at - 1));
        g_autofree char *part = g_strndup(at, (gsize)((next ? next : end) - at));
        part[line_length(part)] = '\0';
        const char *options_end = sc_typed_options_end(part + strlen("#BSUB"), &(gboolean){FALSE});
        submission = add_directive(in, part, (gsize)(options_end - part));
    }
    if (submission)
        sc_draft_warn(submission, "the script is on one line; it is read as if each #BSUB began a "
                                  "new line, as bsub requires");
}

/* A mail program may break a command between two options, or before a value. If `text` is the rest
 * of such a command, this returns the two lines joined, and forgets what the first one gave. */
static char *rejoin_command(ScTicket *in, const char *text)
{
    g_autofree char *earlier = in->unfinished->len ? g_strdup(in->unfinished->str) : NULL;
    g_string_truncate(in->unfinished, 0);
    if (!earlier || in->command || strlen(earlier) > LONGEST_REJOINED)
        return NULL;
    gboolean lacks_value = FALSE;
    sc_typed_options_end(sc_next_word(g_strrstr(earlier, "bsub ")), &lacks_value);
    if (!(lacks_value && !g_ascii_isupper(*text)) && !sc_typed_is_option(text))
        return NULL;
    g_autofree char *arguments = sc_typed_arguments(earlier, NULL);
    sc_ticket_forget_lines(&in->recent);
    if (arguments && in->matcher.submission)
        in->matcher.submission->command = NULL;
    return g_strconcat(earlier, " ", text, NULL);
}

/* Whether the command is a line of the script above it, and not what submitted that script. */
static gboolean is_called_by_script(const ScTicket *in, const char *text, const char *arguments)
{
    const char *command = sc_typed_options_end(arguments, &(gboolean){FALSE});
    return in->matcher.submission && in->matcher.submission->directives.length &&
           g_str_has_prefix(text, "bsub ") && *command && !strpbrk(command, "<\\") &&
           !g_str_has_suffix(command, ".sh") && !g_str_has_suffix(command, ".lsf");
}

/* Returns the name of the file in "cat job.sh | bsub", or NULL. */
static char *piped_script(const char *text)
{
    if (!strchr(text, '|'))
        return NULL;
    g_autoptr(GRegex) regex =
        g_regex_new("\\bcat\\s+([^\\s|<]+)\\s*\\|\\s*bsub ", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static gboolean read_command(ScTicket *in, ScMailLine line)
{
    g_autofree char *joined = rejoin_command(in, line.text);
    const char *text = joined ? joined : line.text;
    const char *last = g_strrstr(text, "bsub ");
    if (!last || *text == '#' || g_str_has_prefix(text, "Subject:"))
        return FALSE;
    if (!*sc_typed_options_end(sc_next_word(last), &(gboolean){FALSE}))
        g_string_assign(in->unfinished, text);
    g_autofree char *arguments = sc_typed_arguments(text, in->command);
    if (!arguments)
        return FALSE;
    sc_ticket_close_paragraph(in);
    if (is_called_by_script(in, text, arguments))
        sc_matcher_close_submission(&in->matcher);
    g_autofree char *file = piped_script(text);
    g_autofree char *redirected = file ? g_strconcat(arguments, " < ", file, NULL) : NULL;
    line.text = redirected && !g_str_has_suffix(arguments, "\\") ? redirected : arguments;
    if (g_str_has_suffix(text, arguments))
        return sc_ticket_open_entry(in, SC_ENTRY_COMMAND, line);
    /* The sentence goes on, and may quote what LSF said. So later readers get the line too. */
    sc_matcher_add_command(&in->matcher, line.text);
    return FALSE;
}

/* Notes what makes an earlier bsub line or script out of date. */
static void note_changes(ScTicket *in, const char *text)
{
    static const char *const edits[] = {"vi ",     "vim ",  "nano ", "emacs ", "sed ",  "cp ",
                                        "mv ",     "cd ",   "edit",  "chang",  "modif", "updat",
                                        "correct", "fixed", "lower", "reduc",  "rais",  "increas",
                                        "remov",   "added", NULL};
    const char *run = in->command ? in->command : text;
    if (sc_after_words(run, "bmod") || sc_after_words(run, "bswitch") ||
        strstr(text, "> are being changed") || strstr(text, "> is switched to queue"))
        sc_matcher_outdate_submission(&in->matcher);
    if (!in->matcher.submission && !in->matcher.refused)
        return;
    for (const char *word = run; *word && !in->matcher.script_was_edited; word = sc_next_word(word))
        in->matcher.script_was_edited = sc_starts_with_any(word, edits);
}

/* Adds `text` to the #BSUB line just before it, if it is the rest of that line. */
static gboolean rejoin_directive(ScTicket *in, const char *text)
{
    ScJobDraft *submission = in->matcher.submission;
    const char *last = submission ? sc_list_last(submission->directives) : NULL;
    gint64 number = sc_stream_line_number(in->matcher.stream);
    if (!last || number != in->directive_line + 1 || *text == '#' ||
        strlen(last) > LONGEST_REJOINED)
        return FALSE;
    gboolean lacks_value = FALSE;
    sc_typed_options_end(sc_next_word(last), &lacks_value);
    gboolean goes_on = g_str_has_suffix(last, "\\");
    gboolean is_long = strlen(last) + 1 + sc_word_length(text) >= NARROWEST_MAIL;
    if (!goes_on && !sc_typed_is_option(text) &&
        !(is_long && lacks_value && !g_ascii_isupper(*text)) &&
        !(sc_wrap_has_open_quote(last) && sc_wrap_has_open_quote(text) && !in->command))
        return FALSE;
    submission->directives.items[submission->directives.length - 1] =
        sc_printf(submission->arena, "%.*s %s", (int)strlen(last) - goes_on, last, text);
    in->directive_line = number;
    if (!goes_on)
        sc_draft_warn(submission,
                      "%s is read as the end of the #BSUB line before it; if the script itself has "
                      "a line break there, bsub does not read it",
                      sc_text_quote(submission->arena, text));
    return TRUE;
}

gboolean sc_ticket_read_submission(ScTicket *in, ScMailLine line)
{
    if (rejoin_directive(in, line.text))
        return TRUE;
    note_changes(in, line.text);
    in->past_directives |= *line.text != '#';
    if (g_str_has_prefix(line.text, "#!") && in->matcher.submission &&
        in->matcher.submission->directives.length)
        sc_matcher_close_submission(&in->matcher);
    const char *directive = sc_find_directive(line.text, strlen(line.text));
    if (directive && is_joined_script(line.text, directive)) {
        read_joined_script(in, directive);
        return TRUE;
    }
    if (directive && follows_label(line.text, directive))
        line.text = directive;
    if (g_str_has_prefix(line.text, "#BSUB") ||
        (*line.text == '#' && sc_directives_present(line.text, TRUE))) {
        add_directive(in, line.text, strlen(line.text));
        in->directive_line = sc_stream_line_number(in->matcher.stream);
        in->matcher.script_was_edited = FALSE;
        return TRUE;
    }
    const char *id = sc_after_prefix(line.text, "Job <");
    if (id && strstr(id, "> is submitted") && in->matcher.submission &&
        sc_draft_has_submission(in->matcher.submission)) {
        in->matcher.submission->job.id =
            sc_strndup(in->matcher.submission->arena, id, strcspn(id, ">"));
        return TRUE;
    }
    return read_command(in, line);
}
