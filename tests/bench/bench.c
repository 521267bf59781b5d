/* usage: bench BUILD-FOLDER. Prints each figure beside its target; docs/performance.md has the
 * method. */
#include "base/arena.h"
#include "generate.h"
#include "library.h"
#include "measure.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QUICK_ROUNDS = 501,
    LOAD_ROUNDS = 41,
    LONG_ROUNDS = 3,
    LINES = 100000,
    JOBS = 100000,
    ABORT_VALUE = 97,
    NO_TARGET = 0
};

static const Sizes large = {10000, 200, 2000, FALSE};
static const char typical[] = "select[type==any && mem>4000] rusage[mem=4000] span[hosts=1]";
static const char too_large[] = "2*{affinity[core(4)]} + 2*{affinity[core(7)]}";

typedef struct {
    ScArena *arena;
    const char *program, *hook, *folder;
    Command empty;
} Bench;

static const char *const *words(Bench *bench, const char *const *list)
{
    return sc_arena_copy(bench->arena, list, (g_strv_length((char **)list) + 1) * sizeof *list);
}

#define WORDS(...) words(bench, (const char *const[]){__VA_ARGS__, NULL})

static const char *path_of(Bench *bench, const char *name)
{
    return sc_printf(bench->arena, "%s/%s", bench->folder, name);
}

static void show(const char *work, double figure, const char *unit, double target,
                 const char *detail)
{
    gboolean is_rate = g_str_has_suffix(unit, "/s");
    gboolean is_met = is_rate ? figure >= target : figure <= target;
    g_autofree char *goal = g_strdup_printf("%s %-4g", is_rate ? ">=" : "<=", target);
    const char *outcome = is_met ? "met" : "MISSED";
    if (target == NO_TARGET)
        printf("%-44s %7.3g %-4s %-14s %s\n", work, figure, unit, "(no target)", detail);
    else
        printf("%-44s %7.3g %-4s %s %-6s %s\n", work, figure, unit, goal, outcome, detail);
    (void)fflush(stdout);
}

static const char *cost_of(Bench *bench, const Command *command)
{
    return sc_printf(bench->arena, "%.2f ms", command->seconds * 1e3);
}

static Command check(Bench *bench, const char *cluster, const char *resreq)
{
    return (Command){.argv = WORDS(bench->program, "--cluster", cluster, "-n", "4", "-R", resreq),
                     .environment = bench->empty.environment,
                     .status = resreq == too_large};
}

/* The hook finds the cluster through its settings, in a folder of its own. */
static Command hook(Bench *bench, const char *cluster, const char *resreq)
{
    g_autofree char *name = g_path_get_basename(cluster);
    g_autofree char *here = g_get_current_dir();
    const char *state =
        path_of(bench, sc_printf(bench->arena, "hook-%s-%d", name, resreq == too_large));
    const char *job = sc_printf(bench->arena, "%s/job", state);
    g_mkdir_with_parents(state, S_IRWXU);
    generate_file(
        sc_printf(bench->arena, "%s/slotcalc.conf", state),
        sc_printf(bench->arena,
                  "[esub]\nmode=reject\nother_esubs_rewrite=no\nlog=/dev/null\ncluster=%s/%s\n",
                  g_path_is_absolute(cluster) ? "" : here, cluster));
    generate_file(
        job, sc_printf(
                 bench->arena,
                 "LSB_SUB_NUM_PROCESSORS=4\nLSB_SUB_MAX_NUM_PROCESSORS=4\nLSB_SUB_RES_REQ=\"%s\"\n",
                 resreq));
    return (Command){.argv = WORDS(bench->hook),
                     .environment =
                         WORDS(sc_printf(bench->arena, "LSF_ENVDIR=%s", state),
                               sc_printf(bench->arena, "LSB_SUB_PARM_FILE=%s", job),
                               sc_printf(bench->arena, "LSB_SUB_ABORT_VALUE=%d", ABORT_VALUE)),
                     .status = resreq == too_large ? ABORT_VALUE : 0};
}

static void one_call(Bench *bench, const char *label, const char *cluster, int rounds,
                     const double targets[4])
{
    static const char *const works[] = {"run, job fits", "run, never", "hook, job passes",
                                        "hook, job blocked"};
    Command commands[] = {check(bench, cluster, typical), check(bench, cluster, too_large),
                          hook(bench, cluster, typical), hook(bench, cluster, too_large),
                          bench->empty};
    measure(commands, G_N_ELEMENTS(commands), rounds);
    const Command *empty = &commands[G_N_ELEMENTS(works)];
    for (gsize i = 0; i < G_N_ELEMENTS(works); i++)
        show(sc_printf(bench->arena, "%s: %s", label, works[i]),
             commands[i].seconds / empty->seconds, "x", targets[i], cost_of(bench, &commands[i]));
    if (rounds == QUICK_ROUNDS)
        bench->empty = *empty;
    else
        show(sc_printf(bench->arena, "%s: memory", label), commands[1].megabytes, "MB", 50, "");
}

/* Returns the larger run. */
static Command tenfold(Bench *bench, const char *what, Command one, Command ten, int rounds,
                       double memory_target)
{
    const double about_ten = 12;
    Command commands[] = {one, ten};
    measure(commands, 2, rounds);
    show(sc_printf(bench->arena, "ten times the %s: time", what),
         commands[1].seconds / commands[0].seconds, "x", about_ten, cost_of(bench, &commands[1]));
    show(sc_printf(bench->arena, "ten times the %s: memory", what),
         commands[1].megabytes / commands[0].megabytes, "x", memory_target,
         sc_printf(bench->arena, "%.1f MB", commands[1].megabytes));
    return commands[1];
}

/* TRUE in a new process, which the old one waits for. Large inputs are made there, since a command
 * inherits the peak memory of the process that starts it. */
static gboolean is_child(void)
{
    int status = 0;
    pid_t child = fork();
    if (child && (child < 0 || waitpid(child, &status, 0) != child || status))
        g_error("could not make the input");
    return !child;
}

static const char *cluster_of(Bench *bench, const char *name, Sizes sizes)
{
    if (is_child()) {
        generate_cluster(path_of(bench, name), sizes);
        _exit(0);
    }
    return path_of(bench, name);
}

static Command pack(Bench *bench, const char *cluster, int lines)
{
    const char *path = path_of(bench, sc_printf(bench->arena, "pack-%d", lines));
    if (is_child()) {
        generate_pack(path, large, lines);
        _exit(0);
    }
    return (Command){.argv = WORDS(bench->program, "--json", "--cluster", cluster, "-pack", path),
                     .environment = bench->empty.environment,
                     .status = 1};
}

static Command why(Bench *bench, const char *cluster, int jobs)
{
    const char *path = path_of(bench, sc_printf(bench->arena, "jobs-%d", jobs));
    if (is_child()) {
        generate_pending_jobs(path, large, jobs);
        _exit(0);
    }
    return (Command){.argv = WORDS(bench->program, "why", "--cluster", cluster, path),
                     .environment = bench->empty.environment,
                     .status = 1};
}

/* The worst case, for which there is no target. */
static void all_different(Bench *bench)
{
    const int lines = 1000;
    const char *cluster =
        cluster_of(bench, "all-differ", (Sizes){large.hosts, large.queues, large.limits, TRUE});
    Command commands[] = {check(bench, cluster, typical), pack(bench, cluster, lines)};
    measure(commands, 2, LONG_ROUNDS);
    printf("if no two hosts are alike: a run %.3g x and %.1f MB, a line of a pack %.3g x\n",
           commands[0].seconds / bench->empty.seconds, commands[0].megabytes,
           (commands[1].seconds - commands[0].seconds) / lines / bench->empty.seconds);
}

static void run_all(Bench *bench)
{
    const double constant = 1.1;
    const char *cluster = cluster_of(bench, "large", large);
    const char *more_hosts = cluster_of(
        bench, "more-hosts", (Sizes){10 * large.hosts, large.queues, large.limits, FALSE});
    const char *more_limits = cluster_of(
        bench, "more-limits", (Sizes){large.hosts, large.queues, 10 * large.limits, FALSE});
    one_call(bench, "example cluster", "examples/campus", QUICK_ROUNDS,
             (double[]){3, 3, 4, NO_TARGET});
    printf("%-44s %s\n", "(1 x is an empty C program)", cost_of(bench, &bench->empty));
    one_call(bench, "large cluster", cluster, LOAD_ROUNDS, (double[]){25, 25, 25, 25});
    tenfold(bench, "hosts", check(bench, cluster, typical), check(bench, more_hosts, typical),
            LOAD_ROUNDS, 12);
    tenfold(bench, "limits", check(bench, cluster, typical), check(bench, more_limits, typical),
            LOAD_ROUNDS, 12);
    Command whole = tenfold(bench, "lines", pack(bench, cluster, LINES / 10),
                            pack(bench, cluster, LINES), LONG_ROUNDS, constant);
    show("a line of a pack", whole.seconds / LINES / bench->empty.seconds, "x", 0.1,
         sc_printf(bench->arena, "%.1f us", whole.seconds / LINES * 1e6));
    tenfold(bench, "pending jobs", why(bench, cluster, JOBS / 10), why(bench, cluster, JOBS),
            LONG_ROUNDS, 12);
    all_different(bench);
    show("a select, on hosts that all differ", hosts_per_second(typical) / 1e6, "M/s", 10, "");
}

int main(int argc, char **argv)
{
    if (argc != 2)
        g_error("usage: bench BUILD-FOLDER");
    g_autoptr(ScArena) arena = sc_arena_new();
    Bench *bench = SC_NEW(arena, Bench);
    bench->arena = arena;
    bench->program = sc_printf(arena, "%s/slotcalc", argv[1]);
    bench->hook = sc_printf(arena, "%s/esub.slotcalc", argv[1]);
    bench->folder = sc_printf(arena, "%s/bench", argv[1]);
    bench->empty = (Command){.argv = WORDS(sc_printf(arena, "%s/tests/bench/empty", argv[1])),
                             .environment = WORDS("LC_ALL=C")};
    run_all(bench);
    return 0;
}
