#include "cli/help.h"

#include "base/error.h"
#include "cli/output.h"
#include "report/fields.h"
#include "report/page.h"

enum { INDENT = 2, HELP_COLUMN = 19 };

/* --each is no mode, because it takes just the options of a check. */
static const ScModeSpec each_help = {
    .head = "usage: slotcalc [OPTIONS] [BSUB-OPTIONS] --each SCRIPT...\n"
            "       slotcalc [OPTIONS] -pack FILE\n"
            "\n"
            "Checks many jobs, and reports each problem once, with its jobs and a fix. A\n"
            "SCRIPT may also be a work directory of Nextflow. BSUB-OPTIONS replace those in\n"
            "every script. The FILE of -pack has the options of one job on each line.\n",
    .tail = "Exit status: 3 if a job could not be read; otherwise 2 if one is rejected, 1 if\n"
            "one can never start, and 0 if neither.\n"
            "\n"
            "Examples:\n"
            "  slotcalc --each jobs/*.sh\n"
            "  slotcalc -q long --each work\n"};

static void write_row(ScPage *page, const char *name, const char *value, const char *help)
{
    sc_page_printf(page, "%*s%s %s", INDENT, "", name, value ? value : "");
    sc_page_paragraph(page, HELP_COLUMN, HELP_COLUMN, help);
}

static void write_heading(ScPage *page, const char *heading)
{
    sc_page_gap(page);
    sc_page_line(page, 0, "%s:", heading);
}

char *sc_help_text(ScMode mode, gboolean of_each)
{
    const ScModeSpec *spec = of_each ? &each_help : &sc_modes[mode];
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = g_string_new(spec->head), .arena = arena};
    const char *heading = NULL;
    for (const ScOwnOption *option = sc_own_options; option->name; option++) {
        heading = option->heading ? option->heading : heading;
        if (!sc_option_is_for(option, mode))
            continue;
        if (heading)
            write_heading(&page, g_steal_pointer(&heading));
        write_row(&page, option->name, option->value, option->help);
    }
    if (mode == SC_MODE_CHECK && !of_each) {
        write_heading(&page, "Other commands, each with its own --help");
        for (ScMode other = SC_MODE_CHECK + 1; other < SC_MODES; other++)
            write_row(&page, sc_modes[other].name, NULL, sc_modes[other].summary);
    }
    g_string_append_printf(page.out, "\n%s", spec->tail);
    return g_string_free(page.out, FALSE);
}

static gboolean list_queues(ScPage *page, ScOptions *options, GError **error)
{
    if (!sc_options_load(options, NULL, NULL, error))
        return FALSE;
    const ScClusterState *state = sc_cluster_state_at(options->cluster, 0);
    SC_EACH (const ScQueueConfig, queue, state->queues)
        sc_page_line(page, 0, "%s", queue->name);
    return TRUE;
}

/* Whether the option can be the first word of a command other than a check. */
static gboolean leads_to_command(const ScOwnOption *option)
{
    return option->store == SC_STORE_MODE || g_str_equal(option->name, "--what-if");
}

static gboolean write_list(ScPage *page, ScOptions *options, GError **error)
{
    if (g_str_equal(options->list, "queues"))
        return list_queues(page, options, error);
    if (g_str_equal(options->list, "fields")) {
        for (const char *const *field = sc_json_fields; *field; field++)
            sc_page_line(page, 0, "%s", *field);
        return TRUE;
    }
    if (!g_str_equal(options->list, "options"))
        return sc_fail(error, SC_FAILURE_USAGE,
                       "--list takes queues, fields or options, not \"%s\"", options->list);
    for (const ScOwnOption *option = sc_own_options; option->name; option++) {
        if (sc_option_is_for(option, options->mode) ||
            (options->mode == SC_MODE_CHECK && leads_to_command(option)))
            sc_page_line(page, 0, "%s", option->name);
    }
    return TRUE;
}

int sc_command_list(ScOptions *options, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GString) out = g_string_new(NULL);
    ScPage page = {.out = out, .arena = arena};
    return write_list(&page, options, error) && sc_output_write(out->str, error) ? 0
                                                                                 : SC_EXIT_TROUBLE;
}
