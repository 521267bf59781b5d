/* The values that sbatch accepts for its options. It checks every occurrence of an option, even one
 * that a later one overrides. */
#include "sched/slurm/slurm.h"

#include "base/error.h"
#include "base/text.h"
#include "sched/option_helpers.h"
#include "sched/slurm_cluster/values.h"

#include <string.h>

/* Reports a value that sbatch refuses. It may rewrite an unusual but accepted value to the usual
 * form. `words` are the keywords that the option takes, with blanks between them. */
typedef void Check(ScForeign *job, ScForeignOption *option, const char *words);

/* Like strtol, sbatch skips blanks and a plus sign before a number. */
static void skip_sign(ScForeignOption *option)
{
    const char *digits = option->value.text + strspn(option->value.text, " \t");
    digits += *digits == '+';
    if (g_ascii_isdigit(*digits))
        option->value.text = digits;
}

static void check_count(ScForeign *job, ScForeignOption *option, G_GNUC_UNUSED const char *words)
{
    skip_sign(option);
    sc_read_positive(job, option);
}

static void check_memory(ScForeign *job, ScForeignOption *option, G_GNUC_UNUSED const char *words)
{
    skip_sign(option);
    sc_slurm_read_memory(job, option);
}

gint64 sc_slurm_minutes(const char *text)
{
    static const char *const endless[] = {"infinite", "unlimited", "-1", NULL};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    if (g_strv_contains(endless, lower))
        return 0;
    gint64 minutes = 0;
    return sc_slurm_parse_minutes(text, &minutes) ? minutes : -1;
}

static void check_time(ScForeign *job, ScForeignOption *option, G_GNUC_UNUSED const char *words)
{
    static const char *const endings[][2] = {{"d", "-0"},         {"h", ":00:00"}, {"hr", ":00:00"},
                                             {"hours", ":00:00"}, {"m", ":00"},    {"min", ":00"},
                                             {NULL, NULL}};
    const char *text = option->value.text;
    /* sbatch accepts days without hours, as in "2-". */
    const char *whole = g_str_has_suffix(text, "-") ? sc_printf(job->arena, "%s0", text) : text;
    if (sc_slurm_minutes(whole) >= 0) {
        option->value.text = whole;
        return;
    }
    ScDiag *diag = sc_refuse_value(job, option, SC_CODE_BAD_TIME,
                                   "minutes, hours:minutes:seconds or days-hours");
    gsize digits = strspn(text, G_CSET_DIGITS);
    const char *ending = sc_text_lookup(endings, text + digits, NULL);
    if (digits && ending)
        diag->fix = sc_printf(job->arena, "%.*s%s", (int)digits, text, ending);
}

/* sbatch ignores brackets, empty items, and whatever follows the number after "%". */
static void tidy_array(ScForeign *job, ScForeignOption *option, G_GNUC_UNUSED const char *words)
{
    const char *text = option->value.text;
    const char *limit = text + strcspn(text, "%");
    ScList items =
        sc_text_split(job->arena, sc_strndup(job->arena, text, (gsize)(limit - text)), ",");
    ScList tidy = {0};
    SC_EACH (char, item, items) {
        if (g_str_has_suffix(item, "]"))
            item[strlen(item) - 1] = '\0';
        sc_list_add(job->arena, &tidy, item + strspn(item, "[ +"));
    }
    gsize digits = *limit ? strspn(limit + 1, G_CSET_DIGITS) : 0;
    if (*limit && (!digits || limit[digits + 1]))
        sc_option_diag(job, SC_WARNING, SC_CODE_BAD_ARRAY, option, "sbatch ignores %s at the end",
                       sc_text_quote(job->arena, digits ? limit + digits + 1 : limit))
            ->hint = "% and a number come last, and say how many elements may run at once";
    option->value.text = sc_printf(job->arena, "%s%.*s", sc_list_join(job->arena, tidy, ","),
                                   digits && tidy.length ? (int)digits + 1 : 0, limit);
}

static void refuse_keyword(ScForeign *job, const ScForeignOption *option, ScList known,
                           ScExtent extent)
{
    const char *const *words = (const char *const *)known.items;
    ScLocation location = {&option->value, extent};
    ScDiag *diag =
        sc_refuse(job, location, SC_CODE_UNKNOWN_KEYWORD, sc_text_either(job->arena, words));
    sc_diag_offer(&job->request->diags, diag,
                  sc_text_nearest(sc_location_text(job->arena, location), words));
}

/* Whether the `length` bytes of `text` are one of `known`, in any letter case. */
static gboolean is_keyword(ScList known, const char *text, gsize length)
{
    SC_EACH (const char, word, known) {
        if (strlen(word) == length && g_ascii_strncasecmp(word, text, length) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Each item of a list with commas must be a keyword. */
static void check_keywords(ScForeign *job, ScForeignOption *option, const char *words)
{
    ScList known = sc_text_split(job->arena, words, " ");
    const char *text = option->value.text;
    for (guint start = 0, end = 0; !start || text[end]; start = end + 1) {
        end = start + (guint)strcspn(text + start, ",");
        if (!is_keyword(known, text + start, end - start)) {
            refuse_keyword(job, option, known, (ScExtent){start, end});
            return;
        }
    }
    g_autofree char *lower = g_ascii_strdown(text, -1);
    option->value.text = sc_strdup(job->arena, lower);
}

/* One keyword in the list is enough. */
static void check_any_keyword(ScForeign *job, ScForeignOption *option, const char *words)
{
    ScList known = sc_text_split(job->arena, words, " ");
    ScList items = sc_text_split(job->arena, option->value.text, ",");
    SC_EACH (const char, item, items) {
        if (is_keyword(known, item, strlen(item)))
            return;
    }
    refuse_keyword(job, option, known, sc_location_whole(&option->value).extent);
}

/* The value is empty, or starts with a number or a keyword. What follows that is not checked. */
static void check_first_keyword(ScForeign *job, ScForeignOption *option, const char *words)
{
    ScList known = sc_text_split(job->arena, words, " ");
    const char *text = option->value.text;
    guint length = (guint)strcspn(text, ":,=");
    if (*text && !g_ascii_isdigit(*text) && !is_keyword(known, text, length))
        refuse_keyword(job, option, known, (ScExtent){0, length});
}

static void check_dependency(ScForeign *job, ScForeignOption *option, const char *words)
{
    const char *text = option->value.text;
    const char *id = text + strcspn(text, ":");
    guint errors = job->request->diags.errors;
    check_first_keyword(job, option, words);
    /* On the command line, a shell may still replace a variable with the number. */
    gboolean has_id = *id && (g_ascii_isdigit(id[1]) || (id[1] == '$' && !option->value.line));
    if (errors == job->request->diags.errors && g_ascii_tolower(*text) == 'a' && !has_id)
        sc_refuse_value(job, option, SC_CODE_BAD_COUNT, "a job's number, as in afterok:123");
}

/* Only the start of a date is checked. */
static void check_date(ScForeign *job, ScForeignOption *option, const char *words)
{
    const char *text = option->value.text;
    gsize letters = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z);
    gsize digits = strspn(text, G_CSET_DIGITS);
    gboolean is_duration = digits && digits <= 2 && g_ascii_isalpha(text[digits]);
    gboolean is_unknown = letters && !text[letters] &&
                          !is_keyword(sc_text_split(job->arena, words, " "), text, letters);
    if (is_duration || is_unknown)
        sc_refuse_value(job, option, SC_CODE_BAD_TIME,
                        "a time such as 16:00, 2030-01-31T16:00 or now+2hours");
}

static void check_hint(ScForeign *job, ScForeignOption *option, const char *words)
{
    /* sbatch ignores a hint beside any of these. */
    if (!sc_peek(job, "--threads-per-core") && !sc_peek(job, "--extra-node-info"))
        check_keywords(job, option, words);
}

static void check_exclusive(ScForeign *job, ScForeignOption *option, const char *words)
{
    const char *text = option->value.text;
    if (g_ascii_strcasecmp(text, "oversubscribe") == 0)
        option->spec = sc_foreign_spec(&sc_slurm, "--oversubscribe");
    else if (*text && g_ascii_strcasecmp(text, "exclusive") != 0 &&
             option->origin != SC_FROM_ENVIRONMENT)
        check_keywords(job, option, words);
}

static void check_open_mode(ScForeign *job, ScForeignOption *option, const char *words)
{
    char first = g_ascii_tolower(*option->value.text);
    if (first != 'a' && first != 't')
        check_keywords(job, option, words);
}

static const char date_words[] = "now today tomorrow midnight noon elevenses fika teatime uts";

static const struct {
    const char *option;
    Check *check;
    const char *words;
} checks[] = {
    {"--array", tidy_array, NULL},
    {"--begin", check_date, date_words},
    {"--cores-per-socket", check_count, NULL},
    {"--cpus-per-gpu", check_count, NULL},
    {"--cpus-per-task", check_count, NULL},
    {"--deadline", check_date, date_words},
    {"--dependency", check_dependency,
     "after afterany afterburstbuffer aftercorr afternotok afterok expand singleton"},
    {"--distribution", check_first_keyword, "block cyclic arbitrary plane * Pack NoPack"},
    {"--exclusive", check_exclusive, "user mcs topo"},
    {"--hint", check_hint, "compute_bound memory_bound multithread nomultithread"},
    {"--kill-on-invalid-dep", check_keywords, "yes no"},
    {"--mail-type", check_any_keyword,
     "NONE BEGIN END FAIL REQUEUE ALL INVALID_DEPEND STAGE_OUT TIME_LIMIT TIME_LIMIT_90 "
     "TIME_LIMIT_80 TIME_LIMIT_50 ARRAY_TASKS"},
    {"--mem", check_memory, NULL},
    {"--mem-per-cpu", check_memory, NULL},
    {"--mem-per-gpu", check_memory, NULL},
    {"--mincpus", check_count, NULL},
    {"--ntasks", check_count, NULL},
    {"--ntasks-per-core", check_count, NULL},
    {"--ntasks-per-gpu", check_count, NULL},
    {"--ntasks-per-node", check_count, NULL},
    {"--ntasks-per-socket", check_count, NULL},
    {"--open-mode", check_open_mode, "append truncate"},
    {"--sockets-per-node", check_count, NULL},
    {"--thread-spec", check_count, NULL},
    {"--threads-per-core", check_count, NULL},
    {"--time", check_time, NULL},
    {"--time-min", check_time, NULL},
    {"--tmp", check_memory, NULL},
    {"--wait-all-nodes", check_keywords, "0 1"},
};

static gboolean is_accepted(ScForeign *job, ScForeignOption *option)
{
    guint errors = job->request->diags.errors;
    job->component = option->component;
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++) {
        if (strcmp(checks[i].option, option->spec->name) == 0)
            checks[i].check(job, option, checks[i].words);
    }
    gboolean is_empty_array = strcmp(option->spec->name, "--array") == 0 && !*option->value.text;
    return errors == job->request->diags.errors && !is_empty_array;
}

static void check_least_time(ScForeign *job)
{
    const ScForeignOption *least = sc_peek(job, "--time-min");
    const ScForeignOption *time = sc_peek(job, "--time");
    gint64 limit = time ? sc_slurm_minutes(time->value.text) : 0;
    if (least && limit && sc_slurm_minutes(least->value.text) > limit)
        sc_option_diag(job, SC_ERROR, SC_CODE_CONFLICTING_OPTIONS, least,
                       "--time-min must not be longer than %s", sc_as_written(job, time));
}

void sc_slurm_check_values(ScForeign *job)
{
    ScList accepted = {0};
    SC_EACH (ScForeignOption, option, job->options) {
        if (is_accepted(job, option))
            sc_list_add(job->arena, &accepted, option);
    }
    job->options = accepted;
    job->component = 0;
    check_least_time(job);
}
