/* Tells pending reasons from ordinary text, and separates each reason from its hosts. */
#include "read/jobs/readers.h"

#include "read/words.h"

#include <string.h>

#define HOST_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.@"

/* Returns the number in "3 hosts", or 0. */
static gint64 counted_hosts(const char *text)
{
    gsize digits = strspn(text, G_CSET_DIGITS);
    const char *after = digits ? sc_after_prefix(text + digits, " host") : NULL;
    gint64 count = 0;
    if (after && !after[strspn(after, "(s); ")])
        sc_count_scan(&text, &count);
    return count;
}

/* Counts the names in "a, b, c". Returns 0 if `text` is not such a list. */
static gint64 listed_hosts(const char *text)
{
    for (gint64 count = 1;; count++) {
        gsize length = strspn(text, HOST_CHARACTERS);
        text = sc_skip_blanks(text + length);
        if (length && !*text)
            return count;
        if (!length || *text != ',')
            return 0;
        text = sc_skip_blanks(text + 1);
    }
}

static gboolean is_reason_heading(const char *text)
{
    return sc_after_words(text, "Candidate host pending reasons") ||
           sc_after_words(text, "Non-candidate host pending reasons");
}

/* A narrow column cuts "Limit Value: 128)" to "Limit Value: 12", so such a number is left out. */
static void drop_cut_number(ScJobDraft *draft, char *text)
{
    char *value = g_strrstr(text, "Limit Value:");
    if (!value || !strchr(text, '(') || strpbrk(value, ",)"))
        return;
    sc_draft_warn(draft, "a pending reason is cut short at \"%s\", which is left out", value);
    *value = '\0';
    g_strchomp(text);
}

static void add_reason(ScJobDraft *draft, char *text, gboolean named_hosts)
{
    /* In a cell of a table, a heading and its first reason are not separated. */
    while (is_reason_heading(text)) {
        text += strcspn(text, ")");
        text += strspn(text, ").: \t\n");
    }
    if (!*text || strcmp(text, "-") == 0)
        return;
    if (draft->reasons_are_old)
        draft->job.reasons = (ScList){0};
    draft->reasons_are_old = FALSE;
    if (draft->job.reasons.length > SC_MAX_PENDING_REASONS)
        return;
    ScPendingReason *reason = SC_NEW(draft->arena, ScPendingReason);
    char *colon = strrchr(text, ':');
    if (colon) {
        const char *hosts = sc_skip_blanks(colon + 1);
        reason->hosts = counted_hosts(hosts);
        if (!reason->hosts && (named_hosts || (colon > text && colon[-1] == ')')))
            reason->hosts = listed_hosts(hosts);
        if (reason->hosts)
            *colon = '\0';
    }
    drop_cut_number(draft, text);
    reason->text = text;
    sc_list_add(draft->arena, &draft->job.reasons, reason);
}

void sc_draft_add_reasons(ScJobDraft *draft, const char *text, gboolean named_hosts)
{
    char *start = sc_strdup(draft->arena, text);
    gint64 depth = 0;
    for (char *at = start; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        /* An administrator's own wording may contain a ";". A lower-case letter then follows it. */
        if (*at == ';' && (!at[1] || (depth <= 0 && !g_ascii_islower(*sc_skip_blanks(at + 1))))) {
            *at = '\0';
            add_reason(draft, g_strstrip(start), named_hosts);
            start = at + 1;
        }
    }
    add_reason(draft, g_strstrip(start), named_hosts);
}

gboolean sc_looks_like_pending_reason(const char *text)
{
    static const char *const phrases[] = {
        "reached",       "not satisfied", "ot enough",        "no suitable hosts",
        "inactivated",   "suspended",     "cannot be met",    "waiting for scheduling",
        "start time",    "run window",    "no longer satisf", "ependency condition",
        "exclusive job", "Closed by"};
    static const char *const openings[] = {
        "Resource limit defined",      "Resource (",
        "JOBS limit defined",          "Job slot limit reached",
        "Job dependency condition",    "New job is waiting",
        "There are no suitable hosts", "Not enough ",
        "The user has reached",        "User has reached",
        "The queue has reached",       "Job's requirement",
        "Job's resource requirement",  "Affinity resource requirement",
        "Job requirements for",        "Host's available GPU"};
    if (!g_ascii_isupper(*text))
        return FALSE;
    const char *colon = strrchr(text, ':');
    if (is_reason_heading(text) || strstr(text, "Limit Value:") ||
        (colon && g_str_has_suffix(text, ";") && counted_hosts(sc_skip_blanks(colon + 1))))
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(openings); i++) {
        if (g_str_has_prefix(text, openings[i]))
            return TRUE;
    }
    for (gsize i = 0; g_str_has_suffix(text, ";") && i < G_N_ELEMENTS(phrases); i++) {
        if (strstr(text, phrases[i]))
            return TRUE;
    }
    return FALSE;
}
