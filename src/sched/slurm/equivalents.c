/* Translates the options of sbatch that do not change the number of CPUs. */
#include "sched/slurm/slurm.h"

#include "base/error.h"
#include "base/text.h"
#include "sched/option_helpers.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* Features joined by only "&" or only "|"; Slurm's counts and brackets have no equivalent. */
static void equate_constraint(ScForeign *job, ScComponent *component, const ScForeignOption *option)
{
    const char *text = option->value.text;
    gboolean any = strchr(text, '|') != NULL;
    ScList names = sc_text_split(job->arena, text, any ? "|" : "&,");
    gboolean plain = names.length > 0;
    SC_EACH (const char, name, names)
        plain &= g_ascii_isalpha(*name) && !name[strspn(name, NAME_CHARACTERS)];
    const char *clause = sc_list_join(job->arena, names, any ? " || " : " && ");
    clause = any ? sc_printf(job->arena, "(%s)", clause) : clause;
    if (plain)
        sc_add_condition(job, component, option, clause)->names = names;
    else
        sc_leave_out(job, option, NULL);
}

static void equate_excluded(ScForeign *job, ScComponent *component, const ScForeignOption *option)
{
    const char *text = option->value.text;
    ScList clauses = {0};
    ScList names = sc_text_split(job->arena, text, ",");
    SC_EACH (const char, name, names)
        sc_list_add(job->arena, &clauses, sc_printf(job->arena, "hname!='%s'", name));
    if (text[strspn(text, NAME_CHARACTERS ".,-")] || !clauses.length)
        sc_leave_out(job, option, "select[hname!=...] takes one name at a time");
    else
        sc_add_condition(job, component, option, sc_list_join(job->arena, clauses, " && "));
}

void sc_slurm_equate_component(ScForeign *job, ScComponent *component)
{
    const ScForeignOption *option = NULL;
    if ((option = sc_take(job, "--constraint")))
        equate_constraint(job, component, option);
    if ((option = sc_take(job, "--exclude")))
        equate_excluded(job, component, option);
}

static void equate_time(ScForeign *job, const ScForeignOption *option)
{
    const char *text = option->value.text;
    const char *colon = strchr(text, ':');
    sc_equate_run_time(job, option, sc_slurm_minutes(text));
    if (colon && !strchr(colon + 1, ':') && !strchr(text, '-'))
        sc_option_diag(
            job, SC_NOTE, SC_CODE_BAD_TIME, option,
            "to Slurm this is minutes and seconds, while bsub's -W takes hours and minutes");
}

/* Appends the indices with `shift` added, and sets `*has_zero`. FALSE if they are malformed. */
static gboolean copy_indices(ScForeign *job, const ScSource *value, gint64 shift, GString *out,
                             gboolean *has_zero)
{
    const char *at = value->text + (*value->text == '[');
    gint64 previous = 0;
    for (char before = ','; strchr(",-:%", before); before = *at++) {
        gint64 number = 0;
        gboolean is_index = before == ',' || before == '-';
        if (!sc_read_count_at(job, value, &at, &number) || (before == '-' && number < previous) ||
            (before == ':' && !number))
            return FALSE;
        *has_zero |= is_index && !number;
        previous = number;
        at += *at == ']';
        if (before == '%' && number)
            g_string_append_printf(out, "]%%" SC_COUNT, number);
        else if (before == '%')
            g_string_append_c(out, ']');
        else
            g_string_append_printf(out, "%c" SC_COUNT, out->len ? before : '[',
                                   number + shift * is_index);
        if (!*at) {
            g_string_append(out, before == '%' ? "" : "]");
            return TRUE;
        }
        if (before == '%' || (*at == '-' && before != ',') || (*at == ':' && before != '-'))
            return FALSE;
    }
    return FALSE;
}

static const char *array_indices(ScForeign *job, const ScForeignOption *option)
{
    g_autoptr(GString) indices = g_string_new(NULL);
    gboolean has_zero = FALSE;
    if (!copy_indices(job, &option->value, 0, indices, &has_zero)) {
        sc_refuse_value(job, option, SC_CODE_BAD_ARRAY, "indices such as 0,6,16-32 or 0-15:4%2");
        return NULL;
    }
    if (has_zero) {
        copy_indices(job, &option->value, 1, g_string_truncate(indices, 0), &has_zero);
        sc_leave_out(job, option, "LSF has no index 0, so each index is one higher");
    }
    return sc_strdup(job->arena, indices->str);
}

static void equate_file(ScForeign *job, const char *name, const char *bsub)
{
    const ScForeignOption *option = sc_take(job, name);
    if (!option)
        return;
    const ScForeignOption *job_name = sc_take(job, "--job-name");
    GString *path = g_string_new(NULL);
    gboolean known = TRUE;
    for (const char *at = option->value.text; *at && known && path->len < SC_MAX_LINE_BYTES; at++) {
        if (*at != '%') {
            g_string_append_c(path, *at);
            continue;
        }
        at++;
        known = *at && (strchr("jJAa", *at) || (*at == 'x' && job_name));
        if (known && *at == 'x')
            g_string_append(path, job_name->value.text);
        else if (known)
            g_string_append(path, *at == 'a' ? "%I" : "%J");
        at -= !*at;
    }
    const char *text = sc_string_finish(job->arena, path);
    sc_equate_file(job, option, bsub, known ? text : NULL);
}

static void equate_mail(ScForeign *job, const ScForeignOption *option)
{
    g_autofree char *upper = g_ascii_strup(option->value.text, -1);
    ScList events = sc_text_split(job->arena, upper, ",");
    gboolean all = sc_list_has_string(events, "ALL");
    ScMailEvents mail = {.begin = all || sc_list_has_string(events, "BEGIN"),
                         .end = all || sc_list_has_string(events, "END"),
                         .fail = sc_list_has_string(events, "FAIL")};
    static const char *const known[] = {"ALL", "BEGIN", "END", "FAIL", "NONE", NULL};
    SC_EACH (const char, event, events)
        mail.other |= !g_strv_contains(known, event);
    sc_equate_mail(job, option, mail);
}

void sc_slurm_equate_job(ScForeign *job)
{
    const ScForeignOption *option = NULL;
    if ((option = sc_take(job, "--partition")))
        sc_equate_names(job, option, "-q", sc_text_split(job->arena, option->value.text, ","));
    if ((option = sc_peek(job, "--qos")))
        job->qos = option->value.text;
    if ((option = sc_take(job, "--time")))
        equate_time(job, option);
    option = sc_take(job, "--array");
    sc_equate_job_name(job, sc_take(job, "--job-name"), option,
                       option ? array_indices(job, option) : NULL);
    equate_file(job, "--output", "-o");
    equate_file(job, "--error", "-e");
    if ((option = sc_take(job, "--mail-type")))
        equate_mail(job, option);
    if ((option = sc_take(job, "--dependency")))
        sc_leave_out(job, option, "-w takes LSF's job numbers, as in -w 'done(123)'");
    if ((option = sc_take(job, "--begin")))
        sc_leave_out(job, option, "-b takes [[month:]day:]hour:minute");
    if ((option = sc_take(job, "--export")) && strcmp(option->value.text, "ALL") != 0)
        sc_leave_out(job, option, "see bsub's -env");
}
