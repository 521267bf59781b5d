#include "read/jobs/job_limits.h"

#include "base/error.h"
#include "base/text.h"
#include "read/words.h"

#include <math.h>

static void warn_unread(ScJobDraft *draft, const char *limit, const char *text)
{
    sc_draft_warn(draft, "the job's %s %s cannot be read and is left out", limit,
                  sc_text_quote(draft->arena, text));
}

/* Reads minutes, h:m or h:m:s. Returns 0 if `*cursor` is none of them. */
static double scan_minutes(const char **cursor)
{
    double fields[3] = {0};
    guint count = 0;
    while (count < G_N_ELEMENTS(fields) && sc_number_scan(cursor, &fields[count])) {
        count++;
        if (**cursor != ':')
            break;
        (*cursor)++;
    }
    return count == 1 ? fields[0] : fields[0] * 60 + fields[1] + fields[2] / 60;
}

void sc_draft_set_run_limit(ScJobDraft *draft, const char *text)
{
    if (!text)
        return;
    const char *rest = text;
    double minutes = scan_minutes(&rest);
    rest = sc_skip_blanks(rest);
    if (sc_after_prefix(rest, "min"))
        rest = sc_next_word(rest);
    const char *host = *rest == '/' ? rest + 1 : sc_after_words(rest, "of");
    if (!(minutes > 0) || minutes > (double)SC_MAX_COUNT || (*rest && !host)) {
        warn_unread(draft, "run limit", text);
        return;
    }
    draft->job.run_limit =
        (ScJobLimit){.amount = minutes, .host = host ? sc_strdup(draft->arena, host) : NULL};
    sc_draft_set(draft, SC_JOB_RUN_LIMIT, sc_number_text(draft->arena, ceil(minutes)));
}

/* LSF shows 4000 MB as "3.9 G". Returns the roundest number of MB that it shows as `limit`. */
static double likeliest_mb(ScJobLimit limit)
{
    static const double steps[] = {500, 512, 100};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        double mb = ceil(limit.amount / steps[i]) * steps[i];
        if (mb < limit.amount + limit.precision)
            return mb;
    }
    return ceil(limit.amount);
}

void sc_draft_set_memory_limit(ScJobDraft *draft, const char *text)
{
    if (!text)
        return;
    const char *rest = text;
    ScAmount amount = {0};
    gboolean is_number = sc_number_scan(&rest, &amount.value);
    rest = sc_skip_blanks(rest);
    if (!is_number || !*rest || *sc_next_word(rest) || !sc_unit_parse(rest, 1, &amount.unit) ||
        sc_amount_mb(amount, SC_MB) > (double)SC_MAX_COUNT) {
        warn_unread(draft, "memory limit", text);
        return;
    }
    if (!(amount.value > 0))
        return;
    ScJobLimit limit = {.amount = sc_amount_mb(amount, SC_MB)};
    if (strchr(text, '.'))
        limit.precision = sc_amount_mb((ScAmount){0.1, amount.unit}, SC_MB);
    draft->job.memory_limit = limit;
    sc_draft_set(draft, SC_JOB_MEMORY_LIMIT, sc_memory_argument(draft->arena, likeliest_mb(limit)));
}

static gboolean is_limit_name(const char *word)
{
    gsize length = sc_word_length(word);
    gsize suffix = strlen("LIMIT");
    return length > suffix && strspn(word, G_CSET_A_2_Z "_") == length &&
           g_str_has_prefix(word + length - suffix, "LIMIT");
}

static const char *after_limit_names(const char *text)
{
    while (is_limit_name(text))
        text = sc_next_word(text);
    return text;
}

gboolean sc_is_limit_heading(const char *text)
{
    const char *rest = after_limit_names(text);
    return rest != text && (!*rest || g_ascii_isdigit(*rest));
}

/* A value is a number and the words up to the next number. A host's name may begin with a digit. */
static const char *next_value(const char *text)
{
    do {
        const char *host = sc_after_words(text, "of");
        text = sc_next_word(host ? host : text);
    } while (*text && !g_ascii_isdigit(*text));
    return text;
}

static void read_values(ScJobDraft *draft, const char *names, const char *values)
{
    for (; is_limit_name(names); names = sc_next_word(names)) {
        const char *next = next_value(values);
        g_autofree char *value = g_strndup(values, (gsize)(next - values));
        g_strchomp(g_strdelimit(value, ";", ' '));
        /* After a bmod, bhist may still show the limits of the submission here. */
        if (sc_after_words(names, "RUNLIMIT") && !(draft->changed & (1U << SC_JOB_RUN_LIMIT)))
            sc_draft_set_run_limit(draft, value);
        else if (sc_after_words(names, "MEMLIMIT") &&
                 !(draft->changed & (1U << SC_JOB_MEMORY_LIMIT)))
            sc_draft_set_memory_limit(draft, value);
        values = next;
    }
}

gboolean sc_read_limit_line(ScJobDraft *draft, const char *text)
{
    const char *names = g_steal_pointer(&draft->limit_names);
    if (names && g_ascii_isdigit(*text)) {
        read_values(draft, names, text);
        return TRUE;
    }
    if (!sc_is_limit_heading(text))
        return FALSE;
    if (*after_limit_names(text))
        read_values(draft, text, after_limit_names(text));
    else
        draft->limit_names = sc_strdup(draft->arena, text);
    return TRUE;
}
