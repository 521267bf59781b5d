#include "sched/schedulers.h"

#include "base/text.h"
#include "request/directives.h"

#include <string.h>

/* If a text fits two of them equally well, the earlier one is chosen. */
static const ScScheduler *const schedulers[] = {&sc_slurm, &sc_grid_engine, &sc_hpc_pack};

/* Returns how many of `words` make up the scheduler's command, or 0 if they are not its command. */
static guint command_length(const ScScheduler *scheduler, const char *const *words)
{
    int (*compare)(const char *, const char *) =
        scheduler->is_windows_command ? g_ascii_strcasecmp : strcmp;
    g_auto(GStrv) command = g_strsplit(scheduler->command, " ", 2);
    g_autofree char *with_suffix =
        g_strconcat(command[0], scheduler->is_windows_command ? ".exe" : "", NULL);
    const char *name = sc_text_after_last(*words, '/');
    if (compare(name, command[0]) != 0 && compare(name, with_suffix) != 0)
        return 0;
    return !command[1] || (words[1] && compare(words[1], command[1]) == 0) ? g_strv_length(command)
                                                                           : 0;
}

const ScScheduler *sc_scheduler_named(const char *const *words, guint *length)
{
    for (gsize i = 0; *words && i < G_N_ELEMENTS(schedulers); i++) {
        *length = command_length(schedulers[i], words);
        if (*length)
            return schedulers[i];
    }
    return NULL;
}

const ScScheduler *sc_directive_scheduler(const char *line)
{
    for (gsize i = 0; i < G_N_ELEMENTS(schedulers); i++) {
        if (schedulers[i]->prefix && schedulers[i]->prefix_length(line, TRUE))
            return schedulers[i];
    }
    return NULL;
}

const ScScheduler *sc_scheduler_of_text(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(schedulers); i++) {
        if (schedulers[i]->is_job_file && schedulers[i]->is_job_file(text))
            return schedulers[i];
    }
    if (sc_directives_present(text, TRUE))
        return NULL;
    gint64 directives[G_N_ELEMENTS(schedulers)] = {0};
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        g_autofree char *start = g_strndup(line.text, MIN(line.length, SC_LINE_START_BYTES));
        const ScScheduler *scheduler = sc_directive_scheduler(start);
        for (gsize i = 0; i < G_N_ELEMENTS(schedulers); i++)
            directives[i] += scheduler == schedulers[i];
    }
    gsize most = 0;
    for (gsize i = 1; i < G_N_ELEMENTS(schedulers); i++)
        most = directives[i] > directives[most] ? i : most;
    return directives[most] ? schedulers[most] : NULL;
}

static gboolean mentions(const char *text, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("\\b(%s)\\b", words);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

const ScScheduler *sc_scheduler_mentioned(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(schedulers); i++) {
        if (schedulers[i]->own_words && mentions(text, schedulers[i]->own_words))
            return mentions(text, "LSF|bsub|bjobs") ? NULL : schedulers[i];
    }
    return NULL;
}
