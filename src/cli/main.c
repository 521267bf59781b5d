/* The program's entry point: chooses the command, runs it, and reports a failure. */
#include "cli/commands.h"

#include "cli/help.h"
#include "cli/output.h"
#include "slotcalc/slotcalc.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int print_help(ScMode mode, gboolean of_each, GError **error)
{
    g_autofree char *help = sc_help_text(mode, of_each);
    return sc_output_write(help, error) ? 0 : SC_EXIT_TROUBLE;
}

static int run(char **arguments, GError **error)
{
    g_auto(ScOptions) options = {0};
    if (!sc_options_parse(&options, arguments, error))
        return SC_EXIT_TROUBLE;
    if (options.help)
        return print_help(options.mode, options.each && options.mode == SC_MODE_CHECK, error);
    if (options.version)
        return sc_output_write("slotcalc " SLOTCALC_VERSION "\n", error) ? 0 : SC_EXIT_TROUBLE;
    if (!*arguments && isatty(STDIN_FILENO)) {
        g_autofree char *help = sc_help_text(SC_MODE_CHECK, FALSE);
        (void)fputs(help, stderr);
        return SC_EXIT_TROUBLE;
    }
    /* If SIGCHLD stayed ignored, the exit statuses of LSF's commands would be lost. */
    (void)signal(SIGCHLD, SIG_DFL);
    if (options.list)
        return sc_command_list(&options, error);
    if (options.mode == SC_MODE_CONFIG)
        return sc_command_check_config(&options, error);
    if (options.mode == SC_MODE_WHY)
        return sc_command_why(&options, error);
    if (options.mode == SC_MODE_REPLAY)
        return sc_command_replay(&options, error);
    if (options.mode == SC_MODE_SNAPSHOT)
        return sc_command_snapshot(&options, error);
    if (options.mode == SC_MODE_QUEUES)
        return sc_command_queues(&options, error);
    return sc_command_check(&options, error);
}

/* The file name of `program` if it is that of an esub; else NULL. */
static const char *esub_name(const char *program)
{
    const char *slash = strrchr(program, '/');
    const char *name = slash ? slash + 1 : program;
    return strcmp(name, "esub") == 0 || g_str_has_prefix(name, "esub.") ? name : NULL;
}

int main(int argc, char **argv)
{
    gboolean esub = argc > 1 && strcmp(argv[1], "esub") == 0;
    gboolean esub_check = esub && g_strcmp0(argv[2], "--check") == 0;
    gboolean esub_help =
        esub && (g_strcmp0(argv[2], "--help") == 0 || g_strcmp0(argv[2], "-h") == 0);
    const char *name = argc > 0 ? esub_name(argv[0]) : NULL;
    if (name || (esub && !esub_check && !esub_help))
        return sc_command_esub(name);
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (esub_help)
        status = print_help(SC_MODE_ESUB, FALSE, &error);
    else
        status = esub_check ? sc_command_esub_check(&error) : run(argv + (argc > 0), &error);
    sc_output_flush(&error);
    return error ? sc_output_error(error) : status;
}
