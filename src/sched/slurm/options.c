/* sbatch's options, read as getopt_long reads them. */
#include "sched/slurm/slurm.h"

#include "base/error.h"
#include "base/text.h"
#include "request/words.h"
#include "sched/option_helpers.h"
#include "sched/slurm/script.h"

#include <string.h>

static const ScForeignSpec specs[] = {
    {"--account", "-A", SC_TAKES_VALUE, "-P"},
    {"--array", "-a", SC_TAKES_VALUE, NULL},
    {"--begin", "-b", SC_TAKES_VALUE, NULL},
    {"--chdir", "-D", SC_TAKES_VALUE, "-cwd"},
    {"--clusters", "-M", SC_TAKES_VALUE, NULL},
    {"--comment", NULL, SC_TAKES_VALUE, "-Jd"},
    {"--constraint", "-C", SC_TAKES_VALUE, NULL},
    {"--core-spec", "-S", SC_TAKES_VALUE, NULL},
    {"--cpus-per-gpu", NULL, SC_TAKES_VALUE, NULL},
    {"--cpus-per-task", "-c", SC_TAKES_VALUE, NULL},
    {"--dependency", "-d", SC_TAKES_VALUE, NULL},
    {"--distribution", "-m", SC_TAKES_VALUE, NULL},
    {"--error", "-e", SC_TAKES_VALUE, NULL},
    {"--exclude", "-x", SC_TAKES_VALUE, NULL},
    {"--exclusive", NULL, SC_MAY_TAKE_VALUE, NULL},
    {"--extra-node-info", "-B", SC_TAKES_VALUE, NULL},
    {"--get-user-env", NULL, SC_MAY_TAKE_VALUE, NULL},
    {"--gpus", "-G", SC_TAKES_VALUE, NULL},
    {"--help", "-h", 0, NULL},
    {"--hold", "-H", 0, "-H"},
    {"--ignore-pbs", NULL, 0, ""},
    {"--input", "-i", SC_TAKES_VALUE, "-i"},
    {"--job-name", "-J", SC_TAKES_VALUE, NULL},
    {"--licenses", "-L", SC_TAKES_VALUE, NULL},
    {"--mail-user", NULL, SC_TAKES_VALUE, "-u"},
    {"--nice", NULL, SC_MAY_TAKE_VALUE, NULL},
    {"--no-kill", "-k", SC_MAY_TAKE_VALUE, NULL},
    {"--no-requeue", NULL, 0, "-rn"},
    {"--nodefile", "-F", SC_TAKES_VALUE | SC_CHANGES_SIZE, NULL},
    {"--nodelist", "-w", SC_TAKES_VALUE, NULL},
    {"--nodes", "-N", SC_TAKES_VALUE, NULL},
    {"--ntasks", "-n", SC_TAKES_VALUE, NULL},
    {"--ntasks-per-gpu", NULL, SC_TAKES_VALUE, NULL},
    {"--ntasks-per-node", "--tasks-per-node", SC_TAKES_VALUE, NULL},
    {"--oom-kill-step", NULL, SC_MAY_TAKE_VALUE, NULL},
    {"--output", "-o", SC_TAKES_VALUE, NULL},
    {"--overcommit", "-O", 0, NULL},
    {"--oversubscribe", "-s", 0, NULL},
    {"--partition", "-p", SC_TAKES_VALUE, NULL},
    {"--propagate", NULL, SC_MAY_TAKE_VALUE, NULL},
    {"--qos", "-q", SC_TAKES_VALUE, NULL},
    {"--quiet", "-Q", 0, NULL},
    {"--requeue", NULL, 0, "-r"},
    {"--resv-ports", NULL, SC_MAY_TAKE_VALUE, NULL},
    {"--time", "-t", SC_TAKES_VALUE, NULL},
    {"--verbose", "-v", 0, NULL},
    {"--version", "-V", 0, NULL},
    {"--wait", "-W", 0, "-K"},
    {"--wrap", NULL, SC_TAKES_VALUE, ""},
    {"--x11", NULL, SC_MAY_TAKE_VALUE, NULL},
    // clang-format off
    SC_VALUE("--acctg-freq"), SC_VALUE("--batch"), SC_VALUE("--bb"), SC_VALUE("--bbf"),
    SC_VALUE("--cluster-constraint"), SC_VALUE("--cluster"), SC_VALUE("--container"),
    SC_VALUE("--container-id"), SC_VALUE("--cores-per-socket"), SC_VALUE("--cpu-freq"),
    SC_VALUE("--deadline"), SC_VALUE("--delay-boot"), SC_VALUE("--export"),
    SC_VALUE("--export-file"), SC_VALUE("--extra"), SC_VALUE("--gid"), SC_VALUE("--gpu-bind"),
    SC_VALUE("--gpu-freq"), SC_VALUE("--gpus-per-node"), SC_VALUE("--gpus-per-socket"),
    SC_VALUE("--gpus-per-task"), SC_VALUE("--gres"), SC_VALUE("--gres-flags"), SC_VALUE("--hint"),
    SC_VALUE("--kill-on-invalid-dep"), SC_VALUE("--mail-type"), SC_VALUE("--mcs-label"),
    SC_VALUE("--mem"), SC_VALUE("--mem-bind"), SC_VALUE("--mem-per-cpu"), SC_VALUE("--mem-per-gpu"),
    SC_VALUE("--mincpus"), SC_VALUE("--network"), SC_VALUE("--ntasks-per-core"),
    SC_VALUE("--ntasks-per-socket"), SC_VALUE("--open-mode"), SC_VALUE("--power"),
    SC_VALUE("--prefer"), SC_VALUE("--priority"), SC_VALUE("--profile"), SC_VALUE("--reservation"),
    SC_VALUE("--segment"), SC_VALUE("--signal"), SC_VALUE("--sockets-per-node"),
    SC_VALUE("--switches"), SC_VALUE("--thread-spec"), SC_VALUE("--threads-per-core"),
    SC_VALUE("--time-min"), SC_VALUE("--tmp"), SC_VALUE("--tres-bind"), SC_VALUE("--tres-per-task"),
    SC_VALUE("--context"), SC_VALUE("--uid"), SC_VALUE("--wait-all-nodes"), SC_VALUE("--wckey"),
    SC_VALUE("--ntasks-per-tres"),
    SC_SWITCH("--consolidate-segments"), SC_SWITCH("--contiguous"), SC_SWITCH("--parsable"),
    SC_SWITCH("--reboot"), SC_SWITCH("--spread-job"),
    SC_SWITCH("--spread-segments"), SC_SWITCH("--stepmgr"), SC_SWITCH("--test-only"),
    SC_SWITCH("--usage"), SC_SWITCH("--use-min-nodes"),
    // clang-format on
    {0},
};

gboolean sc_slurm_option_is_newer(const char *name)
{
    static const char *const names[] = {"--consolidate-segments", "--container-id", "--extra",
                                        "--oom-kill-step",        "--resv-ports",   "--segment",
                                        "--spread-segments",      "--stepmgr",      "--tres-bind",
                                        "--tres-per-task",        "--x11",          NULL};
    return g_strv_contains(names, name);
}

/* The names (strings) of the long options that `start` can mean. An option may be cut short, as
 * long as only one begins that way. If one version of Slurm has only one such, that one counts. */
static ScList long_options(ScArena *arena, const char *start)
{
    ScList all = {0};
    ScList older = {0};
    for (const ScForeignSpec *spec = specs; spec->name; spec++) {
        const char *name =
            spec->alias && g_str_has_prefix(spec->alias, start) ? spec->alias : spec->name;
        if (strcmp(name, start) == 0)
            return sc_list_of(arena, name);
        if (!g_str_has_prefix(name, start))
            continue;
        sc_list_add(arena, &all, name);
        if (!sc_slurm_option_is_newer(name))
            sc_list_add(arena, &older, name);
    }
    return older.length == 1 ? older : all;
}

/* Adds an option. Its value is `glued`, a part of the word at `*index`, or else the next word. */
static void add(ScForeign *job, const ScForeignSpec *spec, const char *name, const char *glued,
                ScList words, guint *index, ScOrigin origin)
{
    const ScSource *word = words.items[*index];
    ScSource value = *word;
    value.text = glued ? glued : "";
    value.indent += glued && word->line ? (guint)(glued - word->text) : 0;
    if (!glued && (spec->flags & SC_TAKES_VALUE)) {
        if (*index + 1 == words.length) {
            sc_report_missing_value(job->request, word);
            return;
        }
        value = *(const ScSource *)words.items[++*index];
        if (value.line != word->line)
            sc_request_warn(job->request, SC_CODE_MISSING_VALUE, word,
                            "%s has no value of its own, so it takes %s from a later line", name,
                            sc_text_quote(job->arena, value.text));
    }
    value.option = name;
    sc_foreign_add(job, spec, value, origin);
}

/* Whether one of the widely used plugins adds this option. */
static gboolean is_plugin_option(const char *name)
{
    static const char *const names[] = {"--auks", "--gpu_cmode", "--module",
                                        "--uenv", "--view",      NULL};
    return g_str_has_prefix(name, "--container-") || g_strv_contains(names, name);
}

static void skip_plugin_option(ScForeign *job, ScList words, guint *index, gsize length)
{
    const ScSource *word = words.items[*index];
    const ScSource *next = words.items[*index + 1];
    sc_diag(&job->request->diags, SC_WARNING, SC_CODE_UNKNOWN_OPTION, sc_location(word, 0, length),
            "sbatch refuses %s, unless a plugin on your cluster adds this option",
            sc_text_quote_part(job->arena, word->text, length));
    gboolean has_value =
        !word->text[length] && word->line && next && next->line == word->line && *next->text != '-';
    *index += (guint)has_value;
    if (job->left_out.length < SC_MAX_FOREIGN_OPTIONS)
        sc_list_add(job->arena, &job->left_out, word->text);
}

static void refuse_long(ScForeign *job, const ScSource *word, const char *name, ScList candidates)
{
    /* Names from older versions of Slurm, and from other schedulers. */
    static const char *const others[][2] = {
        {"--workdir", "--chdir"},   {"--share", "--oversubscribe"},
        {"--walltime", "--time"},   {"--memory", "--mem"},
        {"--queue", "--partition"}, {"--name", "--job-name"},
        {"--project", "--account"}, {NULL, NULL}};
    ScDiags *diags = &job->request->diags;
    ScLocation location = sc_location(word, 0, strlen(name));
    const char *quoted = sc_text_quote(job->arena, name);
    if (candidates.length) {
        ScDiag *diag = sc_diag(diags, SC_ERROR, SC_CODE_UNKNOWN_OPTION, location,
                               "%s is the start of several options: %s", quoted,
                               sc_text_either(job->arena, (const char *const *)candidates.items));
        diag->hint = "write the whole name";
        sc_diag_offer(diags, diag, sc_option_meant(job, name));
        return;
    }
    const char *meant =
        sc_text_lookup(others, name, sc_option_meant(job, sc_text_plain(job->arena, name)));
    ScDiag *diag =
        sc_diag(diags, SC_ERROR, SC_CODE_UNKNOWN_OPTION, location, "sbatch has no option %s%s",
                quoted, meant ? "" : ", unless a plugin on your cluster adds it");
    diag->unsure = TRUE;
    diag->hint = "\"sbatch --help\" lists the options of your cluster";
    sc_diag_offer(diags, diag, meant);
}

/* Each of these two returns FALSE at an option that sbatch does not have. */

static gboolean read_long(ScForeign *job, ScList words, guint *index, ScOrigin origin)
{
    const ScSource *word = words.items[*index];
    gsize length = strcspn(word->text, "=");
    const char *name = sc_strndup(job->arena, word->text, length);
    ScList names = long_options(job->arena, name);
    const ScForeignSpec *spec =
        names.length == 1 ? sc_foreign_spec(&sc_slurm, names.items[0]) : NULL;
    const char *glued = word->text[length] ? word->text + length + 1 : NULL;
    if (!spec && is_plugin_option(name)) {
        skip_plugin_option(job, words, index, length);
        return TRUE;
    }
    if (spec && sc_slurm_option_is_newer(spec->name))
        sc_diag(&job->request->diags, SC_NOTE, SC_CODE_UNKNOWN_OPTION, sc_location(word, 0, length),
                "not every version of sbatch has %s; 22.05 refuses it", spec->name);
    if (!spec)
        refuse_long(job, word, name, names);
    else if (glued && !(spec->flags & (SC_TAKES_VALUE | SC_MAY_TAKE_VALUE)))
        sc_diag_replace(&job->request->diags,
                        sc_diag(&job->request->diags, SC_ERROR, SC_CODE_STRAY_WORD,
                                sc_location(word, length, strlen(word->text)), "%s takes no value",
                                spec->name),
                        "");
    else
        add(job, spec, spec->name, glued, words, index, origin);
    return spec != NULL;
}

/* sbatch reads a long option with only one dash as a short one with a value. It accepts that where
 * the value is the name of a file. Returns whether it does. */
static gboolean report_lost_dash(ScForeign *job, const ScSource *word, const ScForeignSpec *spec,
                                 const char *meant)
{
    gboolean is_accepted = strchr("eio", word->text[1]) != NULL;
    ScDiag *diag = sc_diag(&job->request->diags, is_accepted ? SC_WARNING : SC_ERROR,
                           SC_CODE_UNKNOWN_OPTION, sc_location(word, 0, strlen(meant) - 1),
                           "with only one dash, sbatch reads this as %s (%s) with the value %s",
                           spec->alias, spec->name, sc_text_quote(job->arena, word->text + 2));
    /* A cluster without accounting ignores the QOS. */
    diag->unsure = word->text[1] == 'q';
    sc_diag_offer(&job->request->diags, diag, meant);
    return is_accepted;
}

static gboolean read_short(ScForeign *job, ScList words, guint *index, ScOrigin origin)
{
    const ScSource *word = words.items[*index];
    gsize length = strcspn(word->text, "=");
    const char *as_long = sc_printf(job->arena, "-%.*s", (int)length, word->text);
    for (const char *letter = word->text + 1; *letter; letter++) {
        const ScForeignSpec *spec = sc_foreign_spec(&sc_slurm, (char[]){'-', *letter, '\0'});
        if (!spec) {
            sc_refuse_unknown(job, word, length);
            return FALSE;
        }
        if (spec->flags && letter == word->text + 1 && sc_foreign_spec(&sc_slurm, as_long) &&
            !report_lost_dash(job, word, spec, as_long))
            return FALSE;
        add(job, spec, spec->alias, spec->flags && letter[1] ? letter + 1 : NULL, words, index,
            origin);
        if (spec->flags)
            break;
    }
    return TRUE;
}

static gboolean starts_component(const char *word, ScOrigin origin)
{
    return origin == SC_FROM_SCRIPT
               ? g_ascii_strcasecmp(word, "hetjob") == 0 || g_ascii_strcasecmp(word, "packjob") == 0
               : strcmp(word, ":") == 0;
}

static guint read_words(ScForeign *job, ScList words, ScOrigin origin)
{
    for (guint index = 0; index < words.length; index++) {
        const char *text = ((const ScSource *)words.items[index])->text;
        if (starts_component(text, origin))
            job->component++;
        else if (sc_warn_of_pasted_dash(job, words.items[index]))
            return words.length;
        else if (text[0] != '-' || !text[1])
            return index;
        else if (strcmp(text, "--") == 0)
            return index + 1;
        else if (!(text[1] == '-' ? read_long : read_short)(job, words, &index, origin))
            break;
    }
    return words.length;
}

static void read_environment(ScForeign *job, const char *const *environment)
{
    ScList names =
        sc_text_split(job->arena,
                      "ACCOUNT ARRAY_INX CONSTRAINT CPUS_PER_GPU EXCLUSIVE GPUS GPUS_PER_NODE "
                      "GPUS_PER_TASK GRES JOB_NAME MEM_PER_CPU MEM_PER_GPU MEM_PER_NODE OVERCOMMIT "
                      "PARTITION QOS RESERVATION THREADS_PER_CORE TIMELIMIT",
                      " ");
    /* The other variables are named after their options: SBATCH_JOB_NAME sets --job-name. */
    static const char *const irregular[][2] = {
        {"ARRAY_INX", "array"}, {"MEM_PER_NODE", "mem"}, {"TIMELIMIT", "time"}, {NULL, NULL}};
    job->component = 0;
    SC_EACH (const char, name, names) {
        const char *variable = sc_printf(job->arena, "SBATCH_%s", name);
        g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
        const char *option = sc_printf(job->arena, "--%s", sc_text_lookup(irregular, name, lower));
        const char *text = g_environ_getenv((char **)environment, variable);
        const ScForeignSpec *spec = text ? sc_foreign_spec(&sc_slurm, option) : NULL;
        if (!spec || (!*text && (spec->flags & SC_TAKES_VALUE)))
            continue;
        ScSource value = {.text = sc_strdup(job->arena, text), .file = variable};
        sc_foreign_add(job, spec, value, SC_FROM_ENVIRONMENT);
        sc_diag(&job->request->diags, SC_NOTE, SC_CODE_OVERRIDDEN, SC_NOWHERE,
                "%s is set, which means %s unless the command line has that option too", variable,
                sc_as_written(job, sc_list_last(job->options)));
    }
}

static void interpret(ScForeign *job)
{
    sc_slurm_check_values(job);
    sc_slurm_interpret(job);
}

const ScScheduler sc_slurm = {
    .id = "slurm",
    .name = "Slurm",
    .command = "sbatch",
    .nouns = {"CPU", "node", "partition", "task"},
    .counts_threads = TRUE,
    .unknown_rules = "the limits of the partition, the QOS and the account",
    .job_command = "scontrol show job JOBID",
    .cancel_command = "scancel",
    .own_words =
        "slurm|sbatch|squeue|scontrol|sinfo|sacct|sacctmgr|srun|PartitionName|NodeName|NODELIST",
    .prefix = "#SBATCH",
    .joiner = "=",
    .specs = specs,
    .read_words = read_words,
    .read_environment = read_environment,
    .interpret = interpret,
    .command_option = "--wrap",
    .stops_at_command = TRUE,
    .refuses_stray_words = TRUE,
    .prefix_length = sc_slurm_prefix_length,
    .sure_prefixes = (const char *const[]){"#SBATCH", "#SLURM", NULL},
    .split_directive = sc_slurm_split_directive,
    .check_file = sc_slurm_check_file,
    .read_other_directives = sc_slurm_read_other_directives,
};
