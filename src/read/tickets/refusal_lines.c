/* Finds the lines in which bsub, bmod or bswitch refuses, and what an esub printed before them. */
#include "read/tickets/ticket.h"

#include "read/commands/prompt.h"
#include "read/jobs/refusal_text.h"
#include "read/words.h"

#include <string.h>

/* A refusal is wrapped over at most WRAPPED_LINES. */
enum { MOST_LINES_KEPT = 30, WRAPPED_LINES = 10, LONGEST_LINE = 4096, LINES_SEARCHED = 300 };

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

void sc_ticket_forget_lines(ScRecentLines *recent)
{
    g_string_truncate(recent->text, 0);
    recent->count = 0;
    recent->is_cut = FALSE;
}

static void remember(ScTicket *in, const char *text)
{
    ScRecentLines *recent = &in->recent;
    if (recent->count)
        g_string_append(recent->text, in->after_blank_line ? "\n\n" : "\n");
    g_string_append(recent->text, text);
    if (++recent->count <= MOST_LINES_KEPT)
        return;
    const char *second = strchr(recent->text->str, '\n');
    g_string_erase(recent->text, 0, second + strspn(second, "\n") - recent->text->str);
    recent->count--;
    recent->is_cut = TRUE;
}

/* The lines that may be part of one message. Some mail programs put an empty line after each. */
static const char *latest_lines(const GString *text)
{
    const char *at = text->str + text->len;
    for (guint lines = 0; at > text->str; at--) {
        if (at[-1] == '\n' && *at != '\n' && ++lines == WRAPPED_LINES)
            break;
    }
    return at;
}

/* What was printed before the message that starts at `start`: all since the prompt, or else the
 * paragraph before it without the words that introduce it. */
static ScList lines_before(ScArena *arena, const ScRecentLines *recent, const char *start)
{
    char *text =
        g_strchomp(sc_strndup(arena, recent->text->str, (gsize)(start - recent->text->str)));
    const char *gap = recent->after_prompt ? NULL : g_strrstr(text, "\n\n");
    ScList all = sc_text_split(arena, gap ? gap : text, "\n");
    ScList lines = recent->is_cut && !gap ? sc_list_of(arena, "[...]") : (ScList){0};
    gboolean in_sentence = start > recent->text->str && start[-1] != '\n';
    SC_EACH (const char, line, all) {
        if (matches("^(hi|hello|dear)\\b|(^|\\s)(I|my)\\s|^(and |then |it |which "
                    ")*(gives|says|prints|returns|fails)\\b",
                    line))
            lines = (ScList){0};
        else if (!in_sentence || line != sc_list_last(all))
            sc_list_add(arena, &lines, line);
    }
    return lines;
}

/* Reads a bsub command from the words before or after a refusal that is inside a sentence. */
static void read_command_in(ScTicket *in, ScMailLine line, const char *start, const char *end)
{
    g_autofree char *part = g_strndup(start, (gsize)(end - start));
    if (!strstr(part, "bsub "))
        return;
    g_autoptr(GRegex) introduction = g_regex_new(
        ",?\\s+((and|but|then|which|it|I)\\s+)*(gets?|got|says|said|gives|gave|fails|failed|"
        "returns|prints|is refused|was refused)\\b.*$",
        G_REGEX_RAW, 0, NULL);
    g_autofree char *command = g_regex_replace_literal(
        introduction, part, -1, (int)(strstr(part, "bsub ") - part), "", 0, NULL);
    line.text = command;
    in->command = sc_prompt_command(in->commands, command);
    sc_ticket_read_submission(in, line);
    sc_ticket_close_entry(in);
    in->command = NULL;
}

static gboolean read_refusal(ScTicket *in, ScMailLine line)
{
    ScRecentLines *recent = &in->recent;
    g_autoptr(ScArena) arena = sc_arena_new();
    ScFoundRefusal found;
    if (!sc_find_refusal(arena, latest_lines(recent->text), &found))
        return FALSE;
    /* A script may print or search for such words. */
    if (g_regex_match_simple("(^|[;|&{]|\\bthen)\\s*(echo|printf?|grep|die|raise|if)\\b", line.text,
                             G_REGEX_RAW, 0))
        return FALSE;
    ScRefusal *refusal = &found.refusal;
    guint flags = found.kind ? found.kind->flags : 0;
    /* Every command of LSF says that LSF is down. */
    if (refusal->is_retried && !(flags & SC_REFUSAL_ALONE) && g_strcmp0(recent->typed, "bsub") != 0)
        return FALSE;
    if (refusal->is_mention && recent->typed && recent->after_prompt)
        refusal->program = recent->typed;
    const char *end = recent->text->str + recent->text->len;
    const char *own = end - strlen(line.text);
    if (found.start > own)
        read_command_in(in, line, own, found.start);
    if ((flags & SC_REFUSAL_ESUB) ||
        (recent->typed && recent->after_prompt && !refusal->is_retried))
        refusal->lines = lines_before(arena, recent, found.start);
    /* bswitch prints no ending, and its answer is then the first line after the prompt. */
    refusal->is_mention &= !g_str_equal(refusal->program, "bswitch") || refusal->lacks_cause;
    sc_matcher_add_refusal(&in->matcher, refusal);
    read_command_in(in, line, found.end, end);
    if (!refusal->is_mention) {
        sc_ticket_forget_lines(recent);
        recent->after_prompt &= refusal->is_retried;
    }
    return TRUE;
}

/* Returns "bsub", "bmod" or "bswitch" if `text` runs that command. */
static const char *program_run(const char *text)
{
    static const char *const programs[] = {"bsub", "bmod", "bswitch"};
    for (gsize i = 0; i < G_N_ELEMENTS(programs); i++) {
        if (g_str_has_prefix(text, programs[i]) && sc_is_blank(text[strlen(programs[i])]))
            return programs[i];
    }
    return NULL;
}

/* Whether a line of bsub's output shows how to use bsub, as the messages of an esub often do. */
static gboolean is_example(const ScRecentLines *recent, ScMailLine line)
{
    return recent->after_prompt && recent->typed &&
           (strstr(line.text, "bsub ") || strstr(line.text, "#BSUB")) &&
           ((recent->count > 1 && line.indent > recent->prompt_indent) ||
            (*line.text != '#' && !program_run(line.text) &&
             matches("\\b(usage|example|e\\.g|please|use|specify|must|add|error|required?)\\b",
                     line.text) &&
             !matches("(^|\\s)I\\s", line.text)));
}

/* Long output about the cluster is not searched for all of LSF's messages. */
static gboolean may_end_refusal(ScRecentLines *recent, const char *text)
{
    return recent->seen++ < LINES_SEARCHED || (recent->typed && !recent->is_cut) ||
           strstr(text, "mitted") || strstr(text, "modified") || strstr(text, "switched");
}

/* A line of an esub's message, such as "ERROR> no project", may look like a prompt. */
static gboolean is_prompt(const ScTicket *in, const char *text)
{
    return in->command &&
           (!in->recent.typed || !in->recent.after_prompt || program_run(in->command) ||
            *text == in->recent.prompt_start ||
            strcspn(text, "$@%") < (gsize)(in->command - text) || in->command == text);
}

static void start_output(ScRecentLines *recent, ScMailLine line, const char *command)
{
    sc_ticket_forget_lines(recent);
    recent->typed = command ? program_run(command) : NULL;
    recent->after_prompt = command != NULL;
    recent->prompt_indent = line.indent;
    recent->prompt_start = *line.text;
}

gboolean sc_ticket_read_refusal(ScTicket *in, ScMailLine line)
{
    ScRecentLines *recent = &in->recent;
    gint64 number = sc_stream_line_number(in->matcher.stream);
    /* Another reader has taken the lines in between. */
    if (number - recent->last_line > 1 && !in->after_blank_line)
        sc_ticket_forget_lines(recent);
    recent->last_line = number;
    const char *id = sc_after_prefix(line.text, "Job <");
    gboolean is_accepted = id && strstr(id, "> is submitted");
    if (is_accepted)
        sc_matcher_note_acceptance(&in->matcher, id);
    if (is_accepted || strlen(line.text) > LONGEST_LINE) {
        start_output(recent, line, NULL);
        return FALSE;
    }
    const char *command = is_prompt(in, line.text) ? in->command : NULL;
    if (command)
        sc_ticket_forget_lines(recent);
    remember(in, line.text);
    if (!command && is_example(recent, line))
        return TRUE;
    /* The refusal may be on the line of the command, if the paste has lost its line breaks. */
    if (*line.text != '#' && may_end_refusal(recent, line.text) && read_refusal(in, line))
        return TRUE;
    if (command || program_run(line.text))
        start_output(recent, line, command ? command : line.text);
    else if (g_str_has_prefix(line.text, "#BSUB"))
        start_output(recent, line, NULL);
    return FALSE;
}
