#include "cli/commands.h"
#include "cli/output.h"
#include "slotcalc/slotcalc.h"

#include <stdio.h>
#include <unistd.h>

static int run(char **arguments, GError **error)
{
    g_auto(ScOptions) options = {0};
    if (!sc_options_parse(&options, arguments, error))
        return SC_EXIT_TROUBLE;
    if (options.help || options.version)
        return sc_output_write(options.help ? sc_usage : "slotcalc " SLOTCALC_VERSION "\n", error)
                   ? 0
                   : SC_EXIT_TROUBLE;
    if (!*arguments && isatty(STDIN_FILENO)) {
        (void)fputs(sc_usage, stderr);
        return SC_EXIT_TROUBLE;
    }
    return sc_options_load(&options, error) ? sc_command_check(&options, error) : SC_EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    int status = run(argv + (argc > 0), &error);
    sc_output_flush(&error);
    return error ? sc_output_error(error) : status;
}
