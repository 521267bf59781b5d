/* Finds pending reasons that are in no listing and in no table: alone, or inside a sentence. */
#include "read/tickets/ticket.h"

#include "read/words.h"
#include "why/pending_reasons.h"

#include <string.h>

enum {
    LONGEST_REASON = 400,
    LONGEST_SENTENCE = 4000,
    FEWEST_QUOTED_WORDS = 3,
    SHORTEST_FRAGMENT = 14,
    MOST_COMPARED = 100 /* of the latest reasons, to find one that is quoted again */
};

/* How LSF's reasons begin. People do not use these words by chance, so they need no quotes. */
static const char *const openings[] = {"Affinity resource requirement",
                                       "Closed by LSF administrator",
                                       "Dependency condition invalid",
                                       "Dispatch windows closed",
                                       "Host's available GPU",
                                       "Job dependency condition",
                                       "Job has a specified start time",
                                       "Job requirements for",
                                       "Job slot limit reached",
                                       "Job's requirement",
                                       "Job's resource requirement",
                                       "Job will not finish before",
                                       "JOBS limit defined",
                                       "Just started a job recently",
                                       "Load information unavailable",
                                       "New job is waiting for",
                                       "Not enough hosts to meet",
                                       "Not enough job slot",
                                       "Not enough processors to meet",
                                       "Not specified in job submission",
                                       "Not the same type as",
                                       "Not usable to the queue",
                                       "One of the user's groups has",
                                       "Queue's per-",
                                       "Queue's resource requirements",
                                       "Host's per-user job slot",
                                       "Resource (",
                                       "Resource limit defined",
                                       "Running an exclusive job",
                                       "The job array has reached",
                                       "The job has a specified start time",
                                       "The job no longer satisfies",
                                       "Job no longer satisfies",
                                       "The job was suspended by",
                                       "The queue has not enough job slots",
                                       "The queue has reached its",
                                       "The queue is inactivated by",
                                       "The specified job group has reached",
                                       "The user has not enough job slots",
                                       "The user has reached his/her",
                                       "User has reached",
                                       "There are no suitable hosts",
                                       NULL};

static gboolean is_known(const char *text)
{
    return sc_reason_meaning(&(ScPendingReason){.text = text}).cause != SC_CAUSE_UNKNOWN;
}

/* Returns the length of a count such as ": 3 hosts" at `text`, or 0. */
static gsize host_count_length(const char *text)
{
    const char *number = *text == ':' ? sc_skip_blanks(text + 1) : "";
    gsize digits = strspn(number, G_CSET_DIGITS);
    const char *after = digits ? sc_after_prefix(number + digits, " host") : NULL;
    after = after && sc_after_prefix(after, "(s)") ? after + strlen("(s)") : after;
    return after ? (gsize)(after - text) + (*after == 's') : 0;
}

/* Whether the author's own words begin at `text`. */
static gboolean resumes_sentence(const char *text)
{
    static const char *const words[] = {
        " and i",  " and the job ", " and my ", " and nothing ", " and what",      " but ",
        " which ", " what ",        " why ",    " since ",       " so ",           " is what",
        " means",  " mean",         " all day", " for days",     " for hours",     " although ",
        " even ",  " - ",           " i ",      " my ",          " as the reason", NULL};
    return sc_starts_with_any(text, words) || (strchr(".,", *text) && (!text[1] || text[1] == ' '));
}

/* Returns the length of the reason that begins at `text`. `quote` is the character before it. */
static gsize reason_length(const char *text, char quote)
{
    gboolean is_quoted = strchr("\"'`", quote) != NULL;
    gint64 depth = 0;
    gsize at = 0;
    for (; text[at] && at < LONGEST_REASON; at++) {
        depth += (text[at] == '(') - (text[at] == ')');
        if (strchr(";\"`?!*", text[at]) || depth < 0 ||
            (quote == '\'' && text[at] == quote && !g_ascii_isalpha(text[at + 1])))
            break;
        if (!depth && host_count_length(text + at))
            return at + host_count_length(text + at);
        if (!depth && (!is_quoted || text[at] == '.') && resumes_sentence(text + at))
            break;
    }
    return at;
}

/* Whether the text has several of LSF's words in a row, which hardly happens by chance. */
static gboolean has_long_fragment(const char *text)
{
    static const char *const fragments[] = {
#define SC_REASON(fragment, ...) fragment,
#include "why/pending_reasons.def"
#undef SC_REASON
    };
    g_autofree char *lower = g_ascii_strdown(text, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(fragments); i++) {
        if (strlen(fragments[i]) >= SHORTEST_FRAGMENT && strstr(lower, fragments[i]))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_words_of_author(const char *text)
{
    static const char *const words[] = {"I",    "my",   "we",    "our",  "you",
                                        "says", "said", "shows", "tells"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        if (sc_has_word(text, words[i]))
            return TRUE;
    }
    return FALSE;
}

/* Without one of LSF's openings, a reason must have LSF's words, be quoted, or end like one. */
static gboolean has_form_of_reason(const char *reason, char before, char after)
{
    const char *colon = strrchr(reason, ':');
    if (!g_ascii_isupper(*reason) || has_words_of_author(reason) || after == '?')
        return FALSE;
    if (after == ';' || has_long_fragment(reason) || (colon && host_count_length(colon)))
        return TRUE;
    const char *word = reason;
    for (int i = 0; i < FEWEST_QUOTED_WORDS; i++)
        word = sc_next_word(word);
    return *word && strchr("\"'`", before) && after == before && !strstr(reason, "icens");
}

/* Returns the reason that begins at `at`, which is inside `text`; or NULL. */
static char *reason_at(const char *text, const char *at)
{
    char before = *(at > text ? at - 1 : " ");
    if (!g_ascii_isalpha(*at) || !strchr(" \t\"'`(*_[", before))
        return NULL;
    gboolean is_opening = sc_starts_with_any(at, openings);
    if (!is_opening && !g_ascii_isupper(*at))
        return NULL;
    gsize length = reason_length(at, before);
    g_autofree char *reason = g_strchomp(g_strndup(at, length));
    /* In "LSF says: Job slot limit reached;", the reason begins after the colon. */
    const char *colon = strstr(reason, ": ");
    if (!is_opening &&
        ((colon && !host_count_length(colon) && !memchr(reason, '(', (gsize)(colon - reason))) ||
         !has_form_of_reason(reason, before, at[length])))
        return NULL;
    for (const char *word = reason; !is_opening && *word; word = sc_next_word(word)) {
        if (g_ascii_isupper(*word) && sc_starts_with_any(word, openings))
            return NULL;
    }
    return is_known(reason) ? g_steal_pointer(&reason) : NULL;
}

static void add_once(ScTicket *in, const char *text)
{
    ScJobDraft *draft = sc_matcher_open_submission(&in->matcher);
    in->quotes_since_job++;
    ScList reasons = draft->job.reasons;
    for (guint back = 1; back <= MIN(reasons.length, MOST_COMPARED); back++) {
        const ScPendingReason *earlier = reasons.items[reasons.length - back];
        const char *after = sc_after_prefix(text, earlier->text);
        if (after && (!*after || host_count_length(after)))
            return;
    }
    sc_draft_add_reasons(draft, text, FALSE);
}

void sc_ticket_close_paragraph(ScTicket *in)
{
    const char *text = in->paragraph->str;
    for (const char *at = text; *at;) {
        g_autofree char *reason = reason_at(text, at);
        if (reason)
            add_once(in, reason);
        at += reason ? strlen(reason) : 1;
    }
    g_string_truncate(in->paragraph, 0);
}

/* Whether the line is a reason and nothing else, as bjobs prints it. */
static gboolean is_whole_reason(const ScTicket *in, const char *text)
{
    if (g_str_has_suffix(text, ";") && in->under_reason_heading)
        return TRUE;
    const char *open = strrchr(text, '(');
    return sc_looks_like_pending_reason(text) &&
           (sc_starts_with_any(text, openings) || !strpbrk(text, "\"`")) &&
           (sc_starts_with_any(text, openings)
                ? g_str_has_suffix(text, ";") || (open && !strchr(open, ')'))
                : g_str_has_suffix(text, ";") && !is_known(text));
}

static gboolean has_open_quote(const char *text)
{
    const char *last = strrchr(text, '"');
    return last && (last == text || last[-1] == ' ') && g_ascii_isalpha(last[1]);
}

gboolean sc_ticket_read_lone_reason(ScTicket *in, ScMailLine line)
{
    gboolean is_whole = is_whole_reason(in, line.text);
    in->under_reason_heading =
        (is_whole && in->under_reason_heading) || sc_after_prefix(line.text, "PENDING REASONS:");
    if (is_whole) {
        sc_ticket_close_paragraph(in);
        return sc_ticket_open_entry(in, SC_ENTRY_LONE_REASON, line);
    }
    /* A mail program may have broken the sentence anywhere, so its lines are joined. A capital
     * letter begins something new, except in quotes and in the details of a reason. */
    const char *open = strrchr(in->paragraph->str, '(');
    gboolean goes_on = !g_ascii_isupper(*line.text) || (open && !strchr(open, ')')) ||
                       sc_after_words(line.text, "LSF") || has_open_quote(in->paragraph->str);
    if (!goes_on || in->command || in->paragraph->len > LONGEST_SENTENCE)
        sc_ticket_close_paragraph(in);
    /* A row of a table has gaps between its columns, and a sentence has few. */
    if (!in->command && !strstr(line.text, "    "))
        g_string_append(g_string_append(in->paragraph, in->paragraph->len ? " " : ""), line.text);
    return FALSE;
}
