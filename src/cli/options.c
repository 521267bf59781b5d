/* Separates slotcalc's own options from bsub's, and loads the cluster that they describe. */
#include "cli/options.h"

#include "base/error.h"
#include "base/text.h"
#include "cluster/build/build.h"
#include "load/cluster.h"
#include "load/context.h"
#include "load/readers.h"
#include "load/snapshot.h"

#include <string.h>
#include <unistd.h>

const char sc_usage[] =
    "usage: slotcalc [OPTIONS] [bsub] [BSUB-OPTIONS] [COMMAND... | SCRIPT | -]\n"
    "       slotcalc [OPTIONS] sbatch|qsub|job submit ARGS...\n"
    "       slotcalc [OPTIONS] -pack FILE\n"
    "       slotcalc why [OPTIONS] [--audit] [JOBID... | FILE... | -]\n"
    "                                    explain jobs already submitted\n"
    "       slotcalc snapshot [--output FILE]\n"
    "                                    save what LSF's query commands print\n"
    "       slotcalc esub [--check]      LSF's submission hook; see slotcalc-esub(8)\n"
    "\n"
    "Counts the slots and memory of an LSF job, and says whether it can ever start.\n"
    "Write slotcalc in place of bsub, or before it. Nothing is submitted.\n"
    "\n"
    "What to check against:\n"
    "  --cluster PATH   LSF's configuration, or saved output of its commands; can be\n"
    "                   repeated (default: $SLOTCALC_CLUSTER, else $LSF_ENVDIR)\n"
    "  --live           also run LSF's query commands, such as bhosts\n"
    "  --hosts SPEC     made-up hosts: count=10,sockets=2,cores=12,threads=2,mem=256G\n"
    "  --limit N        a limit on each user's slots\n"
    "  --set KEY=VALUE  a setting of lsf.conf or lsb.params; can be repeated\n"
    "  --user NAME      whose job it is (default: yours)\n"
    "  --at TIME        time of the check, such as 2026-03-02T14:00 (default: now)\n"
    "\n"
    "What to print:\n"
    "  --json           one JSON object for each request\n"
    "  --print FIELD    only one value of the JSON, such as slots.min\n"
    "  --explain        also the rules and facts that the verdict rests on\n"
    "  --color WHEN     auto, always or never\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 fits, waits or unchecked; 1 never; 2 rejected; 3 an error.\n"
    "\n"
    "Example:\n"
    "  slotcalc --limit 16 -n 4 -R 'affinity[core(6)]'\n";

/* Options without a value come first, then those that store their value, then the others. */
typedef enum {
    JSON,
    HELP,
    VERSION,
    LIVE,
    AUDIT,
    EXPLAIN,
    REPLY,
    PRINT,
    AT,
    USER,
    OUTPUT,
    COLOR
} Option;
static const char *const names[] = {"--json",    "--help",  "--version", "--live", "--audit",
                                    "--explain", "--reply", "--print",   "--at",   "--user",
                                    "--output",  "--color", "--limit",   "--set",  "--cluster",
                                    "--hosts",   NULL};

static gboolean terminal_wants_color(void)
{
    const char *no_color = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static gboolean set_color(ScOptions *options, const char *when, GError **error)
{
    static const char *const choices[] = {"auto", "always", "never", NULL};
    options->color =
        strcmp(when, "always") == 0 || (strcmp(when, "auto") == 0 && terminal_wants_color());
    return g_strv_contains(choices, when) ||
           sc_fail(error, SC_FAILURE_USAGE, "--color takes auto, always or never, not \"%s\"",
                   when);
}

static gboolean apply(ScOptions *options, Option option, const char *value, GError **error)
{
    gboolean *flags[] = {
        [JSON] = &options->json,  [HELP] = &options->help,   [VERSION] = &options->version,
        [LIVE] = &options->live,  [AUDIT] = &options->audit, [EXPLAIN] = &options->explain,
        [REPLY] = &options->reply};
    const char **texts[] = {[PRINT] = &options->field,
                            [AT] = &options->at,
                            [USER] = &options->user,
                            [OUTPUT] = &options->output};
    if (option == COLOR)
        return set_color(options, value, error);
    if (!*value && (option == USER || option == OUTPUT))
        return sc_fail(error, SC_FAILURE_USAGE, "%s needs a %s", names[option],
                       option == USER ? "name" : "file name");
    if (option < PRINT) {
        *flags[option] = TRUE;
    } else if (option < COLOR) {
        *texts[option] = value;
    } else {
        g_ptr_array_add(options->cluster_options, (char *)names[option]);
        g_ptr_array_add(options->cluster_options, (char *)value);
    }
    return TRUE;
}

/* Reads the option at `**cursor`, and leaves the cursor on its last word. */
static gboolean read_own(ScOptions *options, char ***cursor, GError **error)
{
    const char *word = **cursor;
    const char *equals = strchr(word, '=');
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    Option option = JSON;
    while (names[option] && strcmp(names[option], name) != 0)
        option++;
    if (!names[option]) {
        const char *meant = sc_option_named(name + 1) ? name + 1 : sc_text_nearest(name, names);
        if (meant)
            return sc_fail(error, SC_FAILURE_USAGE, "unrecognized option %s; did you mean %s?",
                           name, meant);
        return sc_fail(error, SC_FAILURE_USAGE, "unrecognized option %s; see slotcalc --help",
                       name);
    }
    if (option < PRINT)
        return equals ? sc_fail(error, SC_FAILURE_USAGE, "%s takes no value", name)
                      : apply(options, option, "", error);
    if (!equals && !(*cursor)[1])
        return sc_fail(error, SC_FAILURE_USAGE, "%s needs a value", name);
    return apply(options, option, equals ? equals + 1 : *++*cursor, error);
}

/* FALSE if `word` starts the job's own command line. */
static gboolean read_plain_word(ScOptions *options, char *word)
{
    gboolean is_first = !options->arguments->len && !options->named_bsub;
    if (options->command)
        g_ptr_array_add(options->arguments, word);
    else if (is_first && (strcmp(word, "why") == 0 || strcmp(word, "snapshot") == 0))
        options->command = word;
    else if (is_first && (strcmp(word, "bsub") == 0 || g_str_has_suffix(word, "/bsub")))
        options->named_bsub = TRUE;
    else
        return FALSE;
    return TRUE;
}

gboolean sc_options_parse(ScOptions *options, char **arguments, GError **error)
{
    *options = (ScOptions){.cluster_options = g_ptr_array_new(),
                           .color = terminal_wants_color(),
                           .arguments = g_ptr_array_new()};
    char **cursor = arguments;
    for (; *cursor && strcmp(*cursor, "--") != 0; cursor++) {
        char *word = *cursor;
        const ScOptionSpec *spec = sc_option_named(word);
        if (g_str_has_prefix(word, "--")) {
            if (!read_own(options, &cursor, error))
                return FALSE;
        } else if (spec && (spec->flags & SC_OPT_SUBMITS_NOTHING)) {
            *(strcmp(word, "-V") == 0 ? &options->version : &options->help) = TRUE;
        } else if (word[0] == '-' && word[1]) {
            g_ptr_array_add(options->arguments, word);
            /* An unknown option might take a value, so a plain word after it is not taken as the
             * start of the job's command. */
            if (cursor[1] &&
                (sc_option_takes_next(word) || (!sc_option_match(word) && cursor[1][0] != '-')))
                g_ptr_array_add(options->arguments, *++cursor);
        } else if (!read_plain_word(options, word)) {
            break;
        }
    }
    options->option_words = options->arguments->len;
    for (; *cursor; cursor++)
        g_ptr_array_add(options->arguments, *cursor);
    g_ptr_array_add(options->arguments, NULL);
    g_ptr_array_add(options->cluster_options, NULL);
    if (options->json && options->field)
        return sc_fail(error, SC_FAILURE_USAGE, "give --json or --print, not both");
    if (options->help || options->version)
        return TRUE;
    if (options->audit && g_strcmp0(options->command, "why") != 0)
        return sc_fail(error, SC_FAILURE_USAGE, "--audit is only for slotcalc why");
    if (options->reply && g_strcmp0(options->command, "why") != 0)
        return sc_fail(error, SC_FAILURE_USAGE, "--reply is only for slotcalc why");
    if (options->output && g_strcmp0(options->command, "snapshot") != 0)
        return sc_fail(error, SC_FAILURE_USAGE,
                       "--output is only for slotcalc snapshot; bsub's option is -o");
    return sc_read_time(options->at, &options->context.time, error);
}

gboolean sc_options_load(ScOptions *options, const char *text, const char *name, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(ScCluster) cluster =
        sc_read_cluster_records((const char *const *)options->cluster_options->pdata,
                                (const char *const *)environment, error);
    if (!cluster)
        return FALSE;
    cluster->records.now = options->context.time;
    if (options->live && !sc_read_live(&cluster->records, options->user, error))
        return FALSE;
    if (text)
        sc_read_output(&cluster->records, text, name, SC_RANK_SAVED);
    if (!sc_cluster_finish(cluster, error))
        return FALSE;
    options->context.user = sc_read_user(cluster->arena, options->user, cluster);
    options->cluster = g_steal_pointer(&cluster);
    return TRUE;
}

gboolean sc_options_want_report(const ScOptions *options)
{
    return !options->json && !options->field;
}

void sc_options_clear(ScOptions *options)
{
    sc_cluster_free(options->cluster);
    g_clear_pointer(&options->cluster_options, g_ptr_array_unref);
    g_clear_pointer(&options->arguments, g_ptr_array_unref);
}
