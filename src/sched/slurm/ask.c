#include "sched/slurm/ask.h"

#include "base/text.h"
#include "sched/option_helpers.h"

#include <string.h>

enum { SOCKETS, CORES, THREADS, LEVELS };

/* The number for one level, and the option that gave it. */
typedef struct {
    gint64 count;
    const ScForeignOption *option;
} Least;

/* -B is sockets[:cores[:threads]]. Each is a number, "*", or a range of which the start counts. */
static void read_node_info(ScForeign *job, const ScForeignOption *option, Least least[LEVELS])
{
    const char *at = option->value.text;
    for (guint level = 0; level < LEVELS && *at; level++) {
        gint64 count = 0;
        if (!strchr("*:", *at) && (!sc_read_count_at(job, &option->value, &at, &count) || !count)) {
            sc_refuse_value(job, option, SC_CODE_BAD_COUNT,
                            "sockets:cores:threads, each a number above 0 or *");
            return;
        }
        least[level] = (Least){count, option};
        at += strcspn(at, ":");
        at += *at == ':';
    }
}

/* Of several hints, the last counts. */
static void read_hint(ScForeign *job, const ScForeignOption *option, ScSlurmAsk *ask)
{
    ScList hints = sc_text_split(job->arena, option->value.text, ",");
    if (!hints.length)
        return;
    if (g_ascii_strcasecmp(sc_list_last(hints), "multithread") == 0) {
        ask->per_core = SC_OPEN;
    } else {
        ask->threads = 1;
        ask->threads_option = option;
        if (g_ascii_strcasecmp(sc_list_last(hints), "nomultithread") != 0)
            ask->sockets = ask->cores = 0;
    }
}

static gint64 read_left_out(ScForeign *job, const char *name)
{
    const ScForeignOption *option = sc_take(job, name);
    if (option)
        sc_leave_out(job, option, NULL);
    return sc_read_positive(job, option);
}

static void read_levels(ScForeign *job, ScComponent *component, ScSlurmAsk *ask)
{
    static const char *const names[LEVELS][2] = {{"--sockets-per-node", "nprocs"},
                                                 {"--cores-per-socket", "ncores"},
                                                 {"--threads-per-core", "nthreads"}};
    Least least[LEVELS] = {{0}};
    const ScForeignOption *all = sc_take(job, "--extra-node-info");
    if (all)
        read_node_info(job, all, least);
    for (guint level = 0; level < LEVELS; level++) {
        const ScForeignOption *option = sc_take(job, names[level][0]);
        if (option)
            least[level] = (Least){sc_read_positive(job, option), option};
        if (least[level].count > (level == THREADS))
            sc_add_condition(
                job, component, least[level].option,
                sc_printf(job->arena, "%s>=" SC_COUNT, names[level][1], least[level].count));
    }
    ask->sockets = least[SOCKETS].count;
    ask->cores = least[CORES].count;
    ask->threads = least[THREADS].count;
    ask->threads_option = least[THREADS].option;
}

void sc_slurm_read_cores(ScForeign *job, ScComponent *component, ScSlurmAsk *ask)
{
    read_levels(job, component, ask);
    ask->per_core = read_left_out(job, "--ntasks-per-core");
    ask->per_socket = read_left_out(job, "--ntasks-per-socket");
    ask->least_cpus_option = sc_peek(job, "--mincpus");
    ask->least_cpus = read_left_out(job, "--mincpus");
    if (ask->least_cpus > 1)
        sc_add_adjustable(job, (ScAdjustable){"--mincpus", .count = ask->least_cpus});
    const ScForeignOption *hint = sc_take(job, "--hint");
    if (hint && (ask->threads || ask->per_core || sc_peek(job, "--extra-node-info")))
        sc_leave_out(job, hint,
                     "sbatch ignores it beside -B, --threads-per-core or --ntasks-per-core");
    else if (hint)
        read_hint(job, hint, ask);
    if (hint && ask->per_core == SC_OPEN)
        sc_leave_out(job, hint, NULL);
    job->counts_cores |= ask->threads == 1;
}
