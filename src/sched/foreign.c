#include "sched/foreign.h"

#include "base/error.h"
#include "request/words.h"

#include <string.h>

ScForeign *sc_foreign_start(ScRequest *request, const ScScheduler *scheduler)
{
    ScForeign *job = SC_MAKE(request->arena, ScForeign, scheduler, request, request->arena,
                             .nouns = scheduler->nouns);
    request->foreign = job;
    return job;
}

const ScForeignSpec *sc_foreign_spec(const ScScheduler *scheduler, const char *name)
{
    for (const ScForeignSpec *spec = scheduler->specs; spec->name; spec++) {
        if (strcmp(spec->name, name) == 0 || g_strcmp0(spec->alias, name) == 0)
            return spec;
    }
    return NULL;
}

void sc_foreign_add(ScForeign *job, const ScForeignSpec *spec, ScSource value, ScOrigin origin)
{
    value.option = value.option ? value.option : spec->name;
    SC_ADD(job->arena, &job->options, ScForeignOption, spec, value, origin, job->component, FALSE);
}

const ScForeignOption *sc_take(ScForeign *job, const char *name)
{
    const ScForeignOption *last = NULL;
    SC_EACH (ScForeignOption, option, job->options) {
        if (option->component != job->component || strcmp(option->spec->name, name) != 0)
            continue;
        if (last && !option->taken && last->origin == option->origin &&
            strcmp(last->value.text, option->value.text) != 0)
            sc_option_diag(job, SC_NOTE, SC_CODE_REPEATED_OPTION, last,
                           "%s is given twice, and only the last one counts", option->spec->name)
                ->hint = "this one is ignored";
        option->taken = TRUE;
        last = option;
    }
    return last;
}

const ScForeignOption *sc_peek(const ScForeign *job, const char *name)
{
    const ScForeignOption *last = NULL;
    SC_EACH (const ScForeignOption, option, job->options) {
        if (option->component == job->component && g_strcmp0(option->spec->name, name) == 0)
            last = option;
    }
    return last;
}

ScComponent *sc_add_component(ScForeign *job)
{
    SC_ADD(job->arena, &job->components, ScComponent, .tasks = {1, 1}, .units = 1, .unit = SC_CORE,
           .nodes = {1, SC_OPEN}, .per_node = SC_OPEN);
    return sc_list_last(job->components);
}

const char *sc_as_written(ScForeign *job, const ScForeignOption *option)
{
    return sc_foreign_text(job->arena, job->scheduler, option->value.option, option->value.text);
}

ScEquivalent *sc_equate(ScForeign *job, const ScForeignOption *option, const char *bsub,
                        const char *value)
{
    SC_ADD(job->arena, &job->equivalents, ScEquivalent, bsub, value, sc_as_written(job, option),
           {0});
    return sc_list_last(job->equivalents);
}

ScEquivalent *sc_add_condition(ScForeign *job, ScComponent *component,
                               const ScForeignOption *option, const char *clause)
{
    SC_ADD(job->arena, &component->conditions, ScEquivalent, "-R", clause,
           sc_as_written(job, option), {0});
    return sc_list_last(component->conditions);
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
    sc_warn_not_evaluated(job->request, &option->value, sc_as_written(job, option));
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

/* The command line overrides the environment, which overrides the script (unlike in bsub). */
static int by_priority(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    static const int priority[] = {[SC_FROM_COMMAND_LINE] = 2, [SC_FROM_ENVIRONMENT] = 1};
    return priority[(*(ScForeignOption *const *)a)->origin] -
           priority[(*(ScForeignOption *const *)b)->origin];
}

/* Handles the options that the scheduler's own code did not take: each becomes the bsub option in
 * its row, or is listed as left out. */
static void translate_remaining(ScForeign *job)
{
    SC_EACH (const ScForeignOption, given, job->options) {
        if (given->taken)
            continue;
        job->component = given->component;
        const ScForeignOption *option =
            given->spec->flags & SC_ALL_COUNT ? given : sc_take(job, given->spec->name);
        const char *bsub = option->spec->bsub;
        if (option->spec->flags & SC_CHANGES_SIZE)
            sc_not_evaluated(job, option);
        else if (!bsub)
            sc_leave_out(job, option, NULL);
        else if (*bsub)
            sc_equate(job, option, bsub,
                      sc_option_named(bsub)->flags & SC_OPT_VALUE ? option->value.text : NULL);
    }
}

gboolean sc_foreign_finalize(ScForeign *job, GError **error)
{
    gsize bytes = 0;
    SC_EACH (const ScForeignOption, option, job->options)
        bytes += option->value.text ? strlen(option->value.text) : 0;
    if (job->options.length > SC_MAX_FOREIGN_OPTIONS || bytes > SC_MAX_OPTION_BYTES)
        sc_fail(&job->error, SC_FAILURE_LIMIT,
                "the request is past slotcalc's limit of %d options or 4 MiB for %s",
                SC_MAX_FOREIGN_OPTIONS, job->scheduler->command);
    g_qsort_with_data(job->options.items, (int)job->options.length, sizeof(void *), by_priority,
                      NULL);
    if (!job->error) {
        job->component = 0;
        job->scheduler->interpret(job);
        translate_remaining(job);
    }
    if (job->unseen_script)
        sc_assume(job, "%s, which slotcalc could not read, has no %s line", job->unseen_script,
                  job->scheduler->prefix);
    return sc_pass_on_failure(error, &job->error);
}

const char *sc_foreign_text(ScArena *arena, const ScScheduler *scheduler, const char *option,
                            const char *value)
{
    gboolean short_one = option[0] == '-' && strlen(option) == 2;
    gboolean has_joiner = g_str_has_suffix(option, "=") || g_str_has_suffix(option, ":");
    if (!*value)
        return has_joiner ? sc_strndup(arena, option, strlen(option) - 1) : option;
    const char *joiner = short_one ? " " : scheduler->joiner;
    return sc_printf(arena, "%s%s%s", option, has_joiner ? "" : joiner, value);
}
