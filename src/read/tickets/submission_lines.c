/* Finds the bsub commands and the #BSUB lines of a ticket. */
#include "read/tickets/ticket.h"

#include "read/words.h"

#include <string.h>

/* Returns the arguments of a bsub command in the line. Returns NULL if it only mentions bsub. */
static char *bsub_arguments(const char *text, const char *at_prompt)
{
    for (const char *at = text; (at = strstr(at, "bsub ")); at++) {
        int before = at > text ? at[-1] : ' ';
        const char *arguments = sc_next_word(at);
        gboolean run = at == at_prompt || *arguments == '<' ||
                       (*arguments == '-' && g_ascii_isalpha(arguments[1]));
        if (run && *text != '#' && strchr(" \t/`\"'", before)) {
            const char *end = strchr("`\"'", before) ? strrchr(arguments, before) : NULL;
            if (before == '`')
                end = strchr(arguments, before);
            return g_strndup(arguments, end ? (gsize)(end - arguments) : strlen(arguments));
        }
    }
    return NULL;
}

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

gboolean sc_ticket_read_submission(ScTicket *in, ScMailLine line)
{
    const char *run = in->command ? in->command : line.text;
    if (sc_after_words(run, "bmod") || sc_after_words(run, "bswitch"))
        sc_matcher_outdate_submission(&in->matcher);
    in->past_directives |= *line.text != '#';
    if (g_str_has_prefix(line.text, "#!") && in->matcher.submission &&
        in->matcher.submission->directives.length)
        sc_matcher_close_submission(&in->matcher);
    if (g_str_has_prefix(line.text, "#BSUB")) {
        if (in->past_directives && repeats_option(in->matcher.submission, line.text))
            sc_matcher_close_submission(&in->matcher);
        in->past_directives &= in->matcher.submission && in->matcher.submission->directives.length;
        ScJobDraft *submission = sc_matcher_open_submission(&in->matcher);
        sc_list_add(submission->arena, &submission->directives,
                    sc_strdup(submission->arena, line.text));
        return TRUE;
    }
    const char *id = sc_after_prefix(line.text, "Job <");
    if (id && strstr(id, "> is submitted") && in->matcher.submission &&
        sc_draft_has_submission(in->matcher.submission)) {
        in->matcher.submission->job.id =
            sc_strndup(in->matcher.submission->arena, id, strcspn(id, ">"));
        return TRUE;
    }
    g_autofree char *arguments = bsub_arguments(line.text, in->command);
    line.text = arguments;
    return arguments && sc_ticket_open_entry(in, SC_ENTRY_COMMAND, line);
}
