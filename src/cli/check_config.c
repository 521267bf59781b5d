/* --check-config: reports faults in the cluster's configuration. */
#include "cli/commands.h"

#include "base/error.h"
#include "cli/output.h"
#include "esub/settings.h"
#include "report/findings.h"
#include "sched/verdict/scheduler_rules.h"
#include "site/config/check_config.h"
#include "site/config/rule_defaults.h"

static gboolean check_usage(const ScOptions *options, GError **error)
{
    const char *word = options->arguments->pdata[0];
    if (word)
        return sc_fail(error, SC_FAILURE_USAGE,
                       "--check-config takes no job and no file, but was given \"%s\"; name the "
                       "configuration with --cluster",
                       word);
    if (options->field)
        return sc_fail(error, SC_FAILURE_USAGE, "--check-config takes --json, but not --print");
    return TRUE;
}

/* The hook is not a part of the library, so its settings are checked here. */
static void check_hook_settings(ScFindings *findings)
{
    SC_EACH (const char, path, findings->cluster->site.paths) {
        ScList mistakes = sc_hook_settings_mistakes(findings->arena, path);
        SC_EACH (const ScReadError, mistake, mistakes)
            sc_finding_add(findings, SC_ERROR, SC_CODE_UNREAD_LINE,
                           sc_file_line_text(findings->arena, path, mistake->line), "%s",
                           mistake->message);
    }
}

int sc_command_check_config(ScOptions *options, GError **error)
{
    if (!check_usage(options, error) || !sc_options_load(options, NULL, NULL, error) ||
        !sc_cluster_suits_lsf(options->cluster, "--check-config", error))
        return SC_EXIT_TROUBLE;
    const ScRecords *records = &options->cluster->records;
    if (!records->paths.length && !records->read_errors.length &&
        !options->cluster->site.paths.length && !options->live) {
        sc_fail(error, SC_FAILURE_USAGE,
                "--check-config found no configuration; name its directory with --cluster");
        return SC_EXIT_TROUBLE;
    }
    sc_check_rule_defaults(options->cluster);
    g_autoptr(ScFindings) findings = sc_check_config(options->cluster, options->context.time);
    check_hook_settings(findings);
    sc_findings_sort(findings);
    g_autoptr(GString) out = g_string_new(NULL);
    if (options->json)
        sc_report_findings_json(out, findings);
    else
        sc_report_findings(out, findings, options->explain, options->color);
    if (!sc_output_write(out->str, error))
        return SC_EXIT_TROUBLE;
    return sc_findings_count(findings, SC_NOTE) < findings->list.length;
}
