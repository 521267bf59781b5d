#include "sched/option_helpers.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

void sc_equate_names(ScForeign *job, const ScForeignOption *option, const char *bsub, ScList names)
{
    sc_equate(job, option, bsub, sc_list_join(job->arena, names, " "))->names = names;
}

void sc_equate_run_time(ScForeign *job, const ScForeignOption *option, gint64 minutes)
{
    if (minutes > SC_MAX_COUNT)
        sc_leave_out(job, option, NULL);
    else if (minutes)
        sc_equate(job, option, "-W", sc_minutes_argument(job->arena, minutes));
}

void sc_equate_job_name(ScForeign *job, const ScForeignOption *name, const ScForeignOption *array,
                        const char *indices)
{
    if (name && strpbrk(name->value.text, "[]")) {
        sc_leave_out(job, name, "in bsub, brackets in a name make an array");
        name = NULL;
    }
    if (indices)
        sc_equate(job, array, "-J",
                  sc_printf(job->arena, "%s%s", name ? name->value.text : "job", indices));
    else if (name)
        sc_equate(job, name, "-J", name->value.text);
}

void sc_equate_file(ScForeign *job, const ScForeignOption *option, const char *bsub,
                    const char *path)
{
    if (path)
        sc_equate(job, option, bsub, path);
    else
        sc_leave_out(job, option, "bsub replaces only %J and %I in a file's name");
}

void sc_equate_mail(ScForeign *job, const ScForeignOption *option, ScMailEvents events)
{
    if (events.begin)
        sc_equate(job, option, "-B", NULL);
    if (events.end || events.fail)
        sc_equate(job, option, events.end ? "-N" : "-Ne", NULL);
    if (events.other)
        sc_leave_out(job, option, "bsub mails only when a job begins, ends or fails");
}

guint sc_split_time(const char *text, gboolean empty_is_zero, gint64 numbers[SC_TIME_FIELDS])
{
    g_auto(GStrv) fields = g_strsplit(text, ":", SC_TIME_FIELDS);
    guint count = g_strv_length(fields);
    for (guint i = 0; i < count; i++) {
        if ((*fields[i] || !empty_is_zero) && !sc_count_parse(fields[i], &numbers[i]))
            return 0;
    }
    return count;
}

ScDiag *sc_refuse(ScForeign *job, ScLocation location, ScCode code, const char *expectation)
{
    const char *text = sc_location_text(job->arena, location);
    ScDiag *diag = sc_diag(&job->request->diags, SC_ERROR, code, location, "%s takes %s, not %s",
                           sc_foreign_text(job->arena, job->scheduler, location.source->option, ""),
                           expectation, sc_text_quote(job->arena, text));
    const char *plain = sc_text_plain(job->arena, text);
    if (strchr(text, '$') && location.source->line)
        diag->hint = "variables are not expanded in a directive";
    else if (*text == '=' || strcmp(plain, text) != 0)
        sc_diag_replace(&job->request->diags, diag, plain + (*text == '='));
    return diag;
}

const char *sc_option_meant(ScForeign *job, const char *name)
{
    ScList names = {0};
    for (const ScForeignSpec *spec = job->scheduler->specs; spec->name; spec++)
        sc_list_add(job->arena, &names, spec->name);
    return strlen(name) > strlen("-ab") ? sc_text_nearest(name, (const char *const *)names.items)
                                        : NULL;
}

void sc_refuse_unknown(ScForeign *job, const ScSource *word, gsize name_length)
{
    ScLocation location = sc_location(word, 0, name_length);
    const char *name = sc_location_text(job->arena, location);
    ScDiag *diag =
        sc_diag(&job->request->diags, SC_ERROR, SC_CODE_UNKNOWN_OPTION, location,
                "%s has no option %s", job->scheduler->command, sc_text_quote(job->arena, name));
    /* Another version of the scheduler, or a plugin, may have it. */
    diag->unsure = TRUE;
    sc_diag_offer(&job->request->diags, diag, sc_option_meant(job, name));
}

gint64 sc_read_positive(ScForeign *job, const ScForeignOption *option)
{
    if (!option)
        return 0;
    const char *cursor = option->value.text;
    gint64 count = 0;
    if (sc_read_count_at(job, &option->value, &cursor, &count) && !*cursor && count > 0)
        return count;
    sc_refuse_value(job, option, SC_CODE_BAD_COUNT, "one whole number above 0");
    return 0;
}

gboolean sc_says_yes(const ScForeignOption *option)
{
    return option && g_ascii_tolower(*option->value.text) == 'y';
}

gboolean sc_starts_with_dash(const char *text)
{
    gsize length = 0;
    const char *plain = sc_text_typographic(text, &length);
    return *(plain ? plain : text) == '-';
}

gboolean sc_warn_of_pasted_dash(ScForeign *job, const ScSource *word)
{
    const char *plain = sc_text_plain(job->arena, word->text);
    gsize dashes = strspn(plain, "-");
    if (!dashes || strspn(word->text, "-") == dashes)
        return FALSE;
    const char *rest = plain + dashes;
    const char *long_name = sc_printf(job->arena, "--%.*s", (int)strcspn(rest, "="), rest);
    gboolean is_refused = job->scheduler->refuses_stray_words;
    ScDiag *diag =
        sc_diag(&job->request->diags, is_refused ? SC_ERROR : SC_WARNING, SC_CODE_TYPOGRAPHIC,
                sc_location(word, 0, strspn(word->text, "-") + strlen("\u2013")),
                "%s does not read this as an option, because its dash is a typographic "
                "one, as pasted from a web page",
                job->scheduler->command);
    diag->location.extent.end = (guint)MIN(diag->location.extent.end, strlen(word->text));
    diag->fix = sc_printf(job->arena, "%s%s",
                          sc_foreign_spec(job->scheduler, long_name) ? "--" : "-", rest);
    if (!is_refused)
        diag->reading = sc_printf(
            job->arena,
            "%s ignores the option with a typographic dash, although it may refuse the job instead",
            job->scheduler->command);
    return TRUE;
}

void sc_warn_of_pbs(ScForeign *job, ScLocation location)
{
    if (!job->is_for_pbs)
        sc_diag(&job->request->diags, SC_WARNING, SC_CODE_NOT_EVALUATED, location,
                "this is written for PBS or Torque, which slotcalc does not read");
    job->is_for_pbs = job->unsized = TRUE;
}
