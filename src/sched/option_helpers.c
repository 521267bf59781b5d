#include "sched/option_helpers.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

const ScForeignOption *sc_take(ScForeign *job, const char *name)
{
    const ScForeignOption *last = NULL;
    SC_EACH (ScForeignOption, option, job->options) {
        if (option->component != job->component || strcmp(option->spec->name, name) != 0)
            continue;
        if (last && !option->taken && last->origin == option->origin &&
            strcmp(last->value.text, option->value.text) != 0)
            sc_diag(&job->request->diags, SC_NOTE, SC_CODE_REPEATED_OPTION,
                    sc_location_whole(&last->value), "%s is given twice, and the last counts",
                    option->spec->name)
                ->hint = "this one is ignored";
        option->taken = TRUE;
        last = option;
    }
    return last;
}

const ScForeignOption *sc_peek(const ScForeign *job, const char *name)
{
    const ScForeignOption *last = NULL;
    SC_EACH (const ScForeignOption, option, job->options)
        last = option->component == job->component && strcmp(option->spec->name, name) == 0 ? option
                                                                                            : last;
    return last;
}

ScComponent *sc_add_component(ScForeign *job)
{
    ScComponent component = {
        .tasks = {1, 1}, .units = 1, .unit = SC_CORE, .nodes = {1, SC_OPEN}, .per_node = SC_OPEN};
    sc_list_add(job->arena, &job->components, SC_COPY(job->arena, ScComponent, &component));
    return sc_list_last(job->components);
}

const char *sc_as_written(ScForeign *job, const ScForeignOption *option)
{
    return sc_foreign_text(job->arena, job->scheduler, option->value.option, option->value.text);
}

static ScEquivalent *add_equivalent(ScForeign *job, ScList *list, const ScForeignOption *option,
                                    const char *bsub, const char *value)
{
    ScEquivalent equivalent = {bsub, value, sc_as_written(job, option), {0}};
    sc_list_add(job->arena, list, SC_COPY(job->arena, ScEquivalent, &equivalent));
    return sc_list_last(*list);
}

ScEquivalent *sc_equate(ScForeign *job, const ScForeignOption *option, const char *bsub,
                        const char *value)
{
    return add_equivalent(job, &job->equivalents, option, bsub, value);
}

ScEquivalent *sc_add_condition(ScForeign *job, ScComponent *component,
                               const ScForeignOption *option, const char *clause)
{
    return add_equivalent(job, &component->conditions, option, "-R", clause);
}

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

void sc_leave_out(ScForeign *job, const ScForeignOption *option, const char *why)
{
    const char *text = sc_as_written(job, option);
    sc_list_add_once(job->arena, &job->left_out,
                     why ? sc_printf(job->arena, "%s (%s)", text, why) : text);
}

void sc_not_evaluated(ScForeign *job, const ScForeignOption *option)
{
    job->unsized = TRUE;
    sc_leave_out(job, option, NULL);
    sc_diag(&job->request->diags, SC_WARNING, SC_CODE_NOT_EVALUATED,
            sc_location_whole(&option->value),
            "%s can change the job's size, and slotcalc does not evaluate it",
            sc_as_written(job, option));
}

void sc_assume(ScForeign *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sc_list_add_once(job->arena, &job->assumptions, sc_vprintf(job->arena, format, arguments));
    va_end(arguments);
}

void sc_add_adjustable(ScForeign *job, ScAdjustable adjustable)
{
    adjustable.before = adjustable.before ? adjustable.before : "";
    adjustable.after = adjustable.after ? adjustable.after : "";
    sc_list_add(job->arena, &job->adjustables, SC_COPY(job->arena, ScAdjustable, &adjustable));
}

ScDiag *sc_refuse(ScForeign *job, ScLocation location, ScCode code, const char *expectation)
{
    const char *text = sc_location_text(job->arena, location);
    ScDiag *diag = sc_diag(&job->request->diags, SC_ERROR, code, location, "%s takes %s, not %s",
                           sc_foreign_text(job->arena, job->scheduler, location.source->option, ""),
                           expectation, sc_text_quote(job->arena, text));
    const char *plain = sc_text_plain(job->arena, text);
    if (strchr(text, '$') && location.source->line)
        diag->hint = "no variable is expanded in a directive";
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
    /* Another version, or a site's plugin, may have it. */
    diag->unsure = TRUE;
    sc_diag_offer(&job->request->diags, diag, sc_option_meant(job, name));
}

void sc_refuse_bare(ScForeign *job, const ScSource *word)
{
    sc_diag(&job->request->diags, SC_ERROR, SC_CODE_MISSING_VALUE, sc_location_whole(word),
            "%s needs a value", word->text);
}

gboolean sc_read_count_at(ScForeign *job, const ScSource *source, const char **cursor,
                          gint64 *count)
{
    const char *start = *cursor;
    ScCountStatus status = sc_count_scan(cursor, count);
    if (status == SC_COUNT_TOO_LARGE)
        sc_fail_count(&job->error, sc_source_label(job->arena, source), start);
    return status == SC_COUNT_OK;
}

gint64 sc_read_positive(ScForeign *job, const ScForeignOption *option)
{
    if (!option)
        return 0;
    const char *cursor = option->value.text;
    gint64 count = 0;
    if (sc_read_count_at(job, &option->value, &cursor, &count) && !*cursor && count > 0)
        return count;
    sc_refuse(job, sc_location_whole(&option->value), SC_CODE_BAD_COUNT, "one whole number from 1");
    return 0;
}

gboolean sc_warn_of_pasted_dash(ScForeign *job, const ScSource *word)
{
    const char *plain = sc_text_plain(job->arena, word->text);
    gsize dashes = strspn(plain, "-");
    if (!dashes || strspn(word->text, "-") == dashes)
        return FALSE;
    const char *rest = plain + dashes;
    const char *long_name = sc_printf(job->arena, "--%.*s", (int)strcspn(rest, "="), rest);
    ScDiag *diag = sc_diag(&job->request->diags, SC_WARNING, SC_CODE_TYPOGRAPHIC,
                           sc_location(word, 0, strspn(word->text, "-") + strlen("\u2013")),
                           "this is no option to %s, since its dash is a typographic one, as "
                           "pasted from a web page",
                           job->scheduler->command);
    diag->location.extent.end = (guint)MIN(diag->location.extent.end, strlen(word->text));
    diag->fix = sc_printf(job->arena, "%s%s",
                          sc_foreign_spec(job->scheduler, long_name) ? "--" : "-", rest);
    diag->reading = sc_printf(job->arena,
                              "%s passes over the option with a typographic dash, "
                              "although it may refuse the job instead",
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
