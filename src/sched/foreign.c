#include "sched/foreign.h"

#include "base/error.h"
#include "sched/option_helpers.h"

#include <string.h>

ScForeign *sc_foreign_start(ScRequest *request, const ScScheduler *scheduler)
{
    ScForeign *job = SC_NEW(request->arena, ScForeign);
    *job = (ScForeign){.scheduler = scheduler,
                       .request = request,
                       .arena = request->arena,
                       .nouns = scheduler->nouns};
    request->foreign = job;
    return job;
}

/* Every comment of a script may be looked up, and most options differ in their second byte. */
static gboolean is_named(const char *known, const char *name)
{
    return known && known[0] == name[0] && (!known[0] || known[1] == name[1]) &&
           strcmp(known, name) == 0;
}

const ScForeignSpec *sc_foreign_spec(const ScScheduler *scheduler, const char *name)
{
    for (const ScForeignSpec *spec = scheduler->specs; spec->name; spec++) {
        if (is_named(spec->name, name) || is_named(spec->alias, name))
            return spec;
    }
    return NULL;
}

void sc_foreign_add(ScForeign *job, const ScForeignSpec *spec, ScSource value, ScOrigin origin)
{
    value.option = value.option ? value.option : spec->name;
    ScForeignOption option = {spec, value, origin, job->component, FALSE};
    sc_list_add(job->arena, &job->options, SC_COPY(job->arena, ScForeignOption, &option));
}

/* Unlike bsub, sbatch lets the environment beat the script. */
static int strength(const ScForeignOption *option)
{
    return option->origin == SC_FROM_COMMAND_LINE ? 2 : option->origin == SC_FROM_ENVIRONMENT;
}

static int by_strength(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strength(*(ScForeignOption *const *)a) - strength(*(ScForeignOption *const *)b);
}

/* Whatever the scheduler's own reader has not taken is passed on as it is, or listed. */
static void account_for_the_rest(ScForeign *job)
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
    g_qsort_with_data(job->options.items, (int)job->options.length, sizeof(void *), by_strength,
                      NULL);
    if (!job->error) {
        job->component = 0;
        job->scheduler->interpret(job);
        account_for_the_rest(job);
    }
    if (job->unseen_script)
        sc_assume(job, "%s, which was not seen, has no %s line", job->unseen_script,
                  job->scheduler->prefix);
    if (!job->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&job->error));
    return FALSE;
}

ScRequest *sc_foreign_vary(const ScForeign *job, const char *option, const char *value)
{
    g_autoptr(ScRequest) request = sc_request_new();
    ScForeign *varied = sc_foreign_start(request, job->scheduler);
    const ScForeignSpec *spec = sc_foreign_spec(job->scheduler, option);
    SC_EACH (const ScForeignOption, given, job->options) {
        varied->component = given->component;
        if (given->spec != spec || (spec->flags & SC_ALL_COUNT))
            sc_foreign_add(varied, given->spec, given->value, given->origin);
    }
    varied->component = 0;
    if (value)
        sc_foreign_add(varied, spec, (ScSource){.text = sc_strdup(request->arena, value)},
                       SC_FROM_COMMAND_LINE);
    return sc_foreign_finalize(varied, NULL) && !request->diags.errors ? g_steal_pointer(&request)
                                                                       : NULL;
}

const char *sc_foreign_text(ScArena *arena, const ScScheduler *scheduler, const char *option,
                            const char *value)
{
    gboolean short_one = option[0] == '-' && strlen(option) == 2;
    gboolean has_joiner = g_str_has_suffix(option, "=") || g_str_has_suffix(option, ":");
    if (!*value)
        return has_joiner ? sc_strndup(arena, option, strlen(option) - 1) : option;
    return sc_printf(arena, "%s%s%s", option,
                     has_joiner  ? ""
                     : short_one ? " "
                                 : scheduler->joiner,
                     value);
}
