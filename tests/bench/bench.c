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
    HOSTS = 10000,
    PENDING_JOBS = 20000,
    PACK_LINES = 1000,
    RECORDS = 1000000,
    QUICK_ROUNDS = 501,
    ROUNDS = 21,
    ABORT_VALUE = 97,
    NO_TARGET = 0
};

/* How many seconds one run may take. If each run takes that long, all take under three minutes. */
enum { FOR_ONE_JOB = 4, FOR_TENTH = 10, FOR_LISTING = 15, FOR_HISTORY = 50 };

typedef struct {
    const char *tasks, *resreq;
    gboolean never_starts;
} Job;

static const Job typical = {"4", "select[type==any && mem>4000] rusage[mem=4000] span[hosts=1]",
                            FALSE};
static const Job too_many_cores = {"4", "2*{affinity[core(4)]} + 2*{affinity[core(7)]}", TRUE};
static const Job too_wide = {"150", "span[hosts=1]", TRUE};

typedef struct {
    ScArena *arena;
    const char *program, *hook, *folder;
    Command empty;
    gboolean has_failed;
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

/* Prints a figure that comes from `command`, which may be NULL. */
static void show(Bench *bench, const char *work, double figure, const char *unit, double target,
                 const Command *command)
{
    gboolean is_rate = g_str_has_suffix(unit, "/s");
    const char *outcome = (is_rate ? figure >= target : figure <= target) ? "met" : "MISSED";
    const char *goal = target == NO_TARGET ? "(no target)"
                                           : sc_printf(bench->arena, "%s %-4g %s",
                                                       is_rate ? ">=" : "<=", target, outcome);
    if (command && command->failed)
        printf("%-48s FAILED: it did not exit with %d\n", work, command->status);
    else if (command && command->too_slow && target == NO_TARGET)
        printf("%-48s TOO SLOW: stopped after %.0f s\n", work, command->seconds);
    else if (command && command->too_slow)
        printf("%-48s TOO SLOW: stopped after %.0f s; the target is %g %s\n", work,
               command->seconds, target, unit);
    else if (command)
        printf("%-48s %7.*f %-5s %-14s %9.1f ms\n", work, figure < 1 ? 3 : 1, figure, unit, goal,
               command->seconds * 1e3);
    else
        printf("%-48s %7.1f %-5s %s\n", work, figure, unit, goal);
    bench->has_failed |= command && command->failed;
    (void)fflush(stdout);
}

static void show_time(Bench *bench, const char *work, const Command *command, int jobs,
                      double target)
{
    show(bench, work, command->seconds / jobs / bench->empty.seconds, "x", target, command);
}

#define SLOTCALC(exit_status, ...)                                                                 \
    ((Command){.argv = WORDS(bench->program, __VA_ARGS__),                                         \
               .environment = bench->empty.environment,                                            \
               .status = (exit_status)})

static Command check(Bench *bench, const char *cluster, const Job *job)
{
    return SLOTCALC(job->never_starts, "--cluster", cluster, "-n", job->tasks, "-R", job->resreq);
}

/* The hook finds the cluster through its settings, in a folder of its own. */
static Command hook(Bench *bench, const char *cluster, const Job *job)
{
    g_autofree char *name = g_path_get_basename(cluster);
    g_autofree char *here = g_get_current_dir();
    const char *state =
        path_of(bench, sc_printf(bench->arena, "hook-%s-%d", name, job->never_starts));
    const char *file = sc_printf(bench->arena, "%s/job", state);
    g_mkdir_with_parents(state, S_IRWXU);
    generate_file(
        sc_printf(bench->arena, "%s/slotcalc.conf", state),
        sc_printf(bench->arena,
                  "[esub]\nmode=reject\nother_esubs_rewrite=no\nlog=/dev/null\ncluster=%s/%s\n",
                  g_path_is_absolute(cluster) ? "" : here, cluster));
    generate_file(
        file,
        sc_printf(
            bench->arena,
            "LSB_SUB_NUM_PROCESSORS=%s\nLSB_SUB_MAX_NUM_PROCESSORS=%s\nLSB_SUB_RES_REQ=\"%s\"\n",
            job->tasks, job->tasks, job->resreq));
    return (Command){.argv = WORDS(bench->hook),
                     .environment =
                         WORDS(sc_printf(bench->arena, "LSF_ENVDIR=%s", state),
                               sc_printf(bench->arena, "LSB_SUB_PARM_FILE=%s", file),
                               sc_printf(bench->arena, "LSB_SUB_ABORT_VALUE=%d", ABORT_VALUE)),
                     .status = job->never_starts ? ABORT_VALUE : 0};
}

static void one_job(Bench *bench, const char *label, const char *cluster, const Job *hopeless,
                    int rounds, const double targets[4])
{
    static const char *const works[] = {"a job that fits", "never, with its fixes",
                                        "the hook lets a job pass", "the hook blocks a job"};
    Command commands[] = {check(bench, cluster, &typical), check(bench, cluster, hopeless),
                          hook(bench, cluster, &typical), hook(bench, cluster, hopeless),
                          bench->empty};
    measure(commands, G_N_ELEMENTS(commands), rounds, FOR_ONE_JOB);
    if (rounds == QUICK_ROUNDS) {
        bench->empty = commands[G_N_ELEMENTS(works)];
        printf("1 x is an empty C program: %.2f ms\n", bench->empty.seconds * 1e3);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(works); i++)
        show(bench, sc_printf(bench->arena, "%s: %s", label, works[i]),
             commands[i].seconds / commands[G_N_ELEMENTS(works)].seconds, "x", targets[i],
             &commands[i]);
    if (rounds != QUICK_ROUNDS)
        show(bench, sc_printf(bench->arena, "%s: memory for a job that fits", label),
             commands[0].megabytes, "MB", 60, &commands[0]);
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

static const char *cluster_of(Bench *bench, const char *name, int hosts)
{
    if (is_child()) {
        generate_cluster(path_of(bench, name), hosts);
        _exit(0);
    }
    return path_of(bench, name);
}

static const char *jobs_of(Bench *bench, const char *name, void (*generate)(const char *, int, int),
                           int jobs)
{
    if (is_child()) {
        generate(path_of(bench, name), HOSTS, jobs);
        _exit(0);
    }
    return path_of(bench, name);
}

static void whole_cluster(Bench *bench, const char *cluster)
{
    Command commands[] = {SLOTCALC(0, "--cluster", cluster, "--queues"),
                          SLOTCALC(0, "--cluster", cluster, "--check-config")};
    measure(commands, G_N_ELEMENTS(commands), ROUNDS, FOR_ONE_JOB);
    show_time(bench, "--queues", &commands[0], 1, 500);
    show_time(bench, "--check-config", &commands[1], 1, 500);
}

static void pending_jobs(Bench *bench, const char *cluster)
{
    Command why = SLOTCALC(1, "why", "--cluster", cluster,
                           jobs_of(bench, "pending.txt", generate_pending_jobs, PENDING_JOBS));
    measure(&why, 1, 3, FOR_LISTING);
    show_time(bench, "why on 20,000 pending jobs, for each", &why, PENDING_JOBS, 0.25);
}

static void pack(Bench *bench, const char *cluster)
{
    Command command = SLOTCALC(1, "--json", "--cluster", cluster, "-pack",
                               jobs_of(bench, "pack", generate_pack, PACK_LINES));
    measure(&command, 1, 3, FOR_LISTING);
    show_time(bench, "a pack of 1,000 different lines, for each", &command, PACK_LINES, NO_TARGET);
}

static Command replay(Bench *bench, const char *cluster, int records, unsigned most_seconds)
{
    const char *path = jobs_of(bench, "lsb.acct", generate_history, records);
    Command command = SLOTCALC(1, "--cluster", cluster, "--replay", path);
    measure(&command, 1, 1, most_seconds);
    (void)g_remove(path); /* a million records take 500 MB */
    return command;
}

static void history(Bench *bench, const char *cluster)
{
    const double nearly_same = 1.1;
    Command tenth = replay(bench, cluster, RECORDS / 10, FOR_TENTH);
    Command whole = replay(bench, cluster, RECORDS, FOR_HISTORY);
    show_time(bench, "--replay of a million records, for each", &whole, RECORDS, 0.05);
    show(bench, "--replay: memory for ten times the records", whole.megabytes / tenth.megabytes,
         "times", nearly_same, tenth.too_slow || tenth.failed ? &tenth : &whole);
}

static void tenfold(Bench *bench, const char *cluster)
{
    Command commands[] = {check(bench, cluster, &typical),
                          check(bench, cluster_of(bench, "tenfold", 10 * HOSTS), &typical)};
    measure(commands, G_N_ELEMENTS(commands), ROUNDS, FOR_TENTH);
    show(bench, "ten times the cluster: time", commands[1].seconds / commands[0].seconds, "times",
         12, &commands[1]);
}

static void run_all(Bench *bench)
{
    one_job(bench, "example cluster", "examples/campus", &too_many_cores, QUICK_ROUNDS,
            (double[]){3, 3, 4, NO_TARGET});
    const char *cluster = cluster_of(bench, "large", HOSTS);
    one_job(bench, "large cluster", cluster, &too_wide, ROUNDS, (double[]){50, 100, NO_TARGET, 50});
    pending_jobs(bench, cluster);
    pack(bench, cluster);
    whole_cluster(bench, cluster);
    history(bench, cluster);
    tenfold(bench, cluster);
    show(bench, "a select, on hosts that all differ", hosts_per_second(typical.resreq) / 1e6, "M/s",
         10, NULL);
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
    return bench->has_failed;
}
