/* slotcalc esub --check: shows an administrator the hook's settings and what it can read. */
#include "cli/commands.h"

#include "cli/output.h"
#include "esub/chain.h"
#include "report/page.h"
#include "site/config/rule_defaults.h"

#include <errno.h>
#include <sys/stat.h>

enum { INDENT = 2, VALUE_COLUMN = 23, HOUR = 60 * 60, DAY = 24 * HOUR };

static void write_row(ScPage *page, const char *label, const char *value)
{
    sc_page_pad(page, INDENT);
    sc_page_write(page, SC_PLAIN, label);
    sc_page_paragraph(page, VALUE_COLUMN, VALUE_COLUMN, value);
}

static void write_section(ScPage *page, const char *title, ScList items)
{
    sc_page_gap(page);
    sc_page_line(page, 0, "%s:%s", title, items.length ? "" : " none");
    SC_EACH (const char, item, items)
        sc_page_line(page, INDENT, "%s", item);
}

static const char *joined(ScArena *arena, ScList words, const char *if_empty)
{
    return words.length ? sc_list_join(arena, words, " ") : if_empty;
}

static void write_settings(ScPage *page, const ScHookSettings *settings)
{
    ScArena *arena = page->arena;
    sc_page_line(page, 0, "Settings: %s%s", settings->path,
                 settings->found ? "" : " is absent; these are the defaults");
    write_row(page, "mode", sc_hook_mode_names[settings->mode]);
    write_row(page, "cluster", joined(arena, settings->clusters, settings->envdir));
    write_row(page, "exempt_users", joined(arena, settings->exempt_users, "none"));
    write_row(page, "exempt_queues", joined(arena, settings->exempt_queues, "none"));
    write_row(page, "timeout", sc_printf(arena, "%g s", (double)settings->timeout_ms / 1000));
    write_row(page, "help_text", settings->help_text ? settings->help_text : "none");
    write_row(page, "reject_codes", joined(arena, settings->reject_codes, "none"));
    write_row(page, "other_esubs_rewrite", settings->other_esubs_rewrite ? "yes" : "no");
    write_row(page, "log", settings->log ? settings->log : "syslog");
}

static const char *snapshot_age(ScArena *arena, const ScCluster *cluster)
{
    const ScClusterState *state = sc_cluster_state_at(cluster, 0);
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    SC_EACH (const ScDataSource, source, state->sources) {
        if (source->output && source->cut)
            return sc_printf(arena, "%s is not whole, so it cannot make a finding certain",
                             source->file);
    }
    if (!state->host_output_time)
        return "unknown, because no snapshot of the hosts has a time stamp";
    if (sc_time_is_future(state->host_output_time, now))
        return "its time is in the future, so it cannot make a finding certain";
    gint64 age = MAX(now - state->host_output_time, 0);
    if (age > DAY)
        return sc_printf(arena, "%s, too old to make a finding certain",
                         sc_count_of(arena, age / DAY, "day"));
    return age < HOUR ? sc_count_of(arena, age / 60, "minute")
                      : sc_count_of(arena, age / HOUR, "hour");
}

static ScList placed_messages(ScArena *arena, ScList read_errors)
{
    ScList lines = {0};
    SC_EACH (const ScReadError, problem, read_errors)
        sc_list_add(arena, &lines,
                    sc_printf(arena, "%s: %s",
                              sc_file_line_text(arena, problem->file, problem->line),
                              problem->message));
    return lines;
}

static void write_site_rules(ScPage *page, const ScSiteRules *site)
{
    ScList rows = {0};
    SC_EACH (const ScSiteRule, rule, site->rules) {
        const char *action = rule->only_warns ? "warns" : "refuses";
        if (!rule->has_mistake)
            sc_list_add(page->arena, &rows,
                        sc_printf(page->arena, "%s (%s): %s%s%s", rule->name,
                                  sc_file_line_text(page->arena, rule->file, rule->line),
                                  rule->defaults.length ? "describes a default" : "",
                                  rule->defaults.length && rule->require.expr ? ", and " : "",
                                  rule->require.expr ? action : ""));
    }
    if (rows.length)
        write_section(page, "Site rules", rows);
}

static void write_cluster(ScPage *page, const ScCluster *cluster)
{
    ScArena *arena = page->arena;
    const ScClusterState *state = sc_cluster_state_at(cluster, 0);
    write_section(page,
                  sc_printf(arena, "Loaded %s, %s and %s from",
                            sc_count_of(arena, state->host_count, "host"),
                            sc_count_of(arena, state->queues.length, "queue"),
                            sc_count_of(arena, state->limits.length, "limit")),
                  cluster->records.paths);
    write_section(page, "Could not be read", placed_messages(arena, state->read_errors));
    write_site_rules(page, &cluster->site);
    sc_page_gap(page);
    sc_page_wrap(page, INDENT,
                 sc_printf(arena, "Age of the snapshot: %s", snapshot_age(arena, cluster)));
}

static const char *log_problem(ScArena *arena, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return sc_printf(arena, "%s: %s; create the log with mode 622", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return "the log is not a regular file, and no job is blocked unless it can be logged";
    return status.st_mode & S_IWOTH
               ? NULL
               : "some users cannot write to the log, and their jobs are never blocked";
}

static void write_order(ScPage *page, const ScEsubChain *chain)
{
    ScList rows = {0};
    SC_EACH (const char, file, chain->order) {
        const char *role = "runs earlier, so slotcalc sees its changes";
        if (sc_list_has_string(chain->own, file))
            role = "this program";
        else if (!chain->own.length)
            role = "another program";
        else if (sc_list_has_string(chain->later, file))
            role = "may run later, so slotcalc cannot see its changes";
        sc_list_add(page->arena, &rows,
                    sc_printf(page->arena, "%u. %s: %s", rows.length + 1, file, role));
    }
    write_section(page, "Esubs, in the order in which LSF runs them", rows);
}

static void write_other_esubs_and_notes(ScPage *page, const ScHookSettings *settings)
{
    g_auto(GStrv) environment = g_get_environ();
    ScEsubChain chain =
        sc_esub_chain(page->arena, settings, (const char *const *)environment, NULL, NULL);
    write_order(page, &chain);
    ScList notes = {0};
    const char *problem = settings->log ? log_problem(page->arena, settings->log) : NULL;
    if (!chain.own.length)
        sc_list_add(page->arena, &notes,
                    "slotcalc is not in LSB_ESUB_METHOD, so it runs only for bsub -a slotcalc");
    else if (chain.later.length && settings->other_esubs_rewrite)
        sc_list_add(page->arena, &notes,
                    sc_printf(page->arena,
                              "a later esub might repair a job, so findings are only logged (%s); "
                              "put slotcalc last in LSB_ESUB_METHOD, or set other_esubs_rewrite=no",
                              sc_list_join(page->arena, chain.later, ", ")));
    if (!g_getenv("LSF_SERVERDIR"))
        sc_list_add(
            page->arena, &notes,
            "LSF_SERVERDIR is not set here, so a program named just \"esub\" may be missing above");
    if (sc_hook_is_bypassed())
        sc_list_add(page->arena, &notes, "SLOTCALC_ESUB=off bypasses the hook in this environment");
    if (problem)
        sc_list_add(page->arena, &notes, problem);
    if (notes.length)
        write_section(page, "Notes", notes);
}

int sc_command_esub_check(GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GString) out = g_string_new(NULL);
    ScPage page = {.out = out, .arena = arena};
    ScHookSettings settings = sc_hook_settings_read(arena, g_getenv("LSF_ENVDIR"));
    ScList rule_mistakes = {0};
    if (settings.path) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(ScCluster) cluster = sc_hook_read_cluster(&settings, NULL, &failure);
        write_settings(&page, &settings);
        if (cluster) {
            sc_check_rule_defaults(cluster);
            write_cluster(&page, cluster);
            rule_mistakes = placed_messages(arena, cluster->site.mistakes);
        }
        const char *trouble =
            cluster ? sc_hook_unread_file(arena, cluster) : sc_strdup(arena, failure->message);
        if (trouble)
            sc_list_add(arena, &settings.read_errors, trouble);
        write_other_esubs_and_notes(&page, &settings);
    }
    if (settings.read_errors.length)
        write_section(&page, "Every job passes unchecked until this is fixed",
                      settings.read_errors);
    if (settings.misspelt_codes.length)
        write_section(&page, "These words in reject_codes are not codes, and block nothing",
                      settings.misspelt_codes);
    if (rule_mistakes.length)
        write_section(&page, "These site rules have mistakes, and are not applied", rule_mistakes);
    gboolean is_right =
        !rule_mistakes.length && !settings.read_errors.length && !settings.misspelt_codes.length;
    return sc_output_write(out->str, error) && is_right ? 0 : SC_EXIT_TROUBLE;
}
