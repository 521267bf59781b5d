/* What the target "whole" does with each kind of input: it evaluates, and inspects the reports. */
#include "inspect.h"
#include "targets.h"

#include "cli/commands.h"
#include "cli/many.h"
#include "esub/chain.h"
#include "esub/log.h"
#include "esub/message.h"
#include "load/cluster.h"
#include "load/submission.h"
#include "report/findings.h"
#include "site/config/check_config.h"
#include "site/queues/maxima.h"
#include "site/queues/report.h"

#include <string.h>

static const ScContext context = {.user.name = "ann", .time = 1772460000};
static ScCluster *clusters[4];

void load_example_clusters(void)
{
    const char *const *options[G_N_ELEMENTS(clusters)] = {
        WORDS("--limit", "16"), WORDS("--cluster", "examples/campus"),
        WORDS("--cluster", "tests/data/peer/config", "--cluster", "tests/data/peer/bhosts-w.txt"),
        WORDS("--hosts", "count=3,sockets=2,cores=4,threads=2,mem=8G", "--hosts", "cores=6")};
    for (gsize i = 0; i < G_N_ELEMENTS(clusters); i++) {
        g_autoptr(GError) error = NULL;
        clusters[i] = sc_read_cluster(options[i], NULL, &error);
        if (error)
            g_error("%s; run the fuzzers from the project's root", error->message);
    }
}

static ScCluster *example_cluster(const Input *input)
{
    return clusters[input->size % G_N_ELEMENTS(clusters)];
}

static void submit(const char *const *words, const ScCluster *cluster)
{
    g_autoptr(ScRequest) request = request_of(words);
    if (!request)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(ScResult) result = sc_evaluate(request, cluster, &context, &error);
    g_assert_true(!result != !error);
    if (result)
        inspect_result(result);
}

void judge_resreq(const Input *input)
{
    gboolean is_gpu = g_str_has_prefix(input->text, "-gpu ");
    const char *const *words =
        WORDS("-n", "4", is_gpu ? "-gpu" : "-R", input->text + (is_gpu ? strlen("-gpu ") : 0));
    submit(input->size % 3 ? words + 2 : words, example_cluster(input));
}

void judge_bsub(const Input *input)
{
    ScOptions options = {
        .cluster = example_cluster(input), .context = context, .json = input->size % 3 > 0};
    g_autoptr(GError) error = NULL;
    if (is_pack(input))
        sc_command_pack(&options, "pack", &(ScSubmission){0}, &error);
    else
        submit(input->words, options.cluster);
}

void judge_foreign(const Input *input)
{
    if (is_foreign(input))
        submit(input->words, example_cluster(input));
}

void judge_values(const Input *input)
{
    g_auto(ScOptions) options = {0};
    if (!sc_options_parse(&options, (char **)input->words, NULL))
        return;
    g_autoptr(ScCluster) cluster =
        sc_read_cluster((const char *const *)options.cluster_options->pdata, NULL, NULL);
    if (cluster)
        submit((const char *const *)options.arguments->pdata, cluster);
}

static void replay(const char *const *words)
{
    g_auto(ScOptions) options = {0};
    g_autoptr(GError) error = NULL;
    g_assert_true(sc_options_parse(&options, (char **)words, NULL));
    sc_command_replay(&options, &error);
}

static void survey(const ScCluster *cluster, gboolean explain)
{
    const guint most_queues = 2;
    g_autoptr(ScFindings) findings = sc_check_config(cluster, context.time);
    g_autoptr(ScRequest) request =
        sc_read_arguments(WORDS("-J", "x"), &(ScSubmission){.named_bsub = TRUE}, NULL);
    ScInput input = {.request = request, .cluster = cluster, .context = &context};
    const ScClusterState *state = sc_cluster_state_at(cluster, sc_week_minute_of(context.time));
    g_autoptr(GString) out = g_string_new(NULL);
    ScList queues = {0};
    SC_EACH (const ScQueueConfig, queue, state->queues) {
        const ScQueueMaxima *maxima = queues.length < most_queues
                                          ? sc_queue_maxima(findings->arena, &input, queue->name)
                                          : NULL;
        if (!maxima)
            continue;
        sc_list_add(findings->arena, &queues, maxima);
        sc_report_queues_json(g_string_truncate(out, 0), sc_list_of(findings->arena, maxima));
        inspect_json(out->str);
    }
    sc_findings_sort(findings);
    sc_report_findings_json(g_string_truncate(out, 0), findings);
    inspect_json(out->str);
    sc_report_findings(g_string_truncate(out, 0), findings, explain, FALSE);
    sc_report_queues(out, queues, context.user.name, explain, FALSE);
    inspect_text(out->str);
}

void judge_config(const Input *input)
{
    g_autoptr(ScCluster) cluster = cluster_of_config(input);
    if (!cluster)
        return;
    submit(input->words, cluster);
    if (g_file_test("proposed", G_FILE_TEST_EXISTS))
        replay(WORDS("--cluster", config_path(), "--what-if=proposed", "--replay",
                     input->size % 2 ? "--json" : "--color=never", "--at=2026-03-02T14:00",
                     "jobs"));
    /* --check-config and --queues evaluate hundreds of jobs, so only some inputs get them. */
    if (input->size % 3 == 0)
        survey(cluster, input->size % 4 > 1);
}

void judge_jobs(const Input *input)
{
    static const char *const modes[] = {"--color=never", "--json", "--audit", "--reply"};
    const char *mode = modes[input->size % G_N_ELEMENTS(modes)];
    const char *path = sandbox_save_text();
    g_auto(ScOptions) options = {0};
    g_autoptr(GError) error = NULL;
    g_assert_true(sc_options_parse(
        &options, (char **)WORDS("why", mode, "--at=2026-03-02T14:00", path), NULL));
    sc_command_why(&options, &error);
    replay(WORDS("--replay", input->size % 2 ? "--json" : "--explain", "--limit=4",
                 "--at=2026-03-02T14:00", path));
}

void judge_output(const Input *input)
{
    (void)input;
    const char *path =
        g_file_test("slurm.conf", G_FILE_TEST_EXISTS) ? "slurm.conf" : sandbox_save_text();
    g_autoptr(ScCluster) cluster = sc_read_cluster(WORDS("--cluster", path), NULL, NULL);
    if (cluster)
        submit(WORDS("-n", "2,9", "-R", "rusage[mem=1G] affinity[core(2)]"), cluster);
    if (cluster && cluster->other_scheduler) {
        submit(WORDS("sbatch", "-n9", "-t60", "-C", "[a|b]", "-x", "n1", "--wrap=true"), cluster);
        submit(WORDS("qsub", "-pe", "smp", "9-17", "-l", "h_rt=3600,h_vmem=4G"), cluster);
    }
}

void judge_hook(const Input *input)
{
    const char *const *environment = WORDS("LSF_SERVERDIR=.");
    g_autoptr(ScArena) arena = sc_arena_new();
    ScHookSettings settings = sc_hook_settings_read(arena, ".");
    g_autoptr(ScCluster) own =
        settings.clusters.length ? sc_hook_read_cluster(&settings, "ann", NULL) : NULL;
    const ScCluster *cluster = own ? own : example_cluster(input);
    ScChangedJob job = hook_job(arena, input);
    g_autoptr(ScRequest) request =
        sc_esub_params_request(&job.params, job.environment, input->size % 3 > 0, NULL);
    g_autoptr(ScResult) result = request ? sc_evaluate(request, cluster, &context, NULL) : NULL;
    g_autoptr(GString) finding = g_string_new(NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    if (result)
        inspect_result(result);
    if (result && sc_verdict_blocks(result->verdict)) {
        sc_esub_chain(arena, &settings, environment, "esub.slotcalc",
                      sc_request_value(request, "-a"));
        sc_hook_message(out, result, NULL, settings.help_text);
        inspect_text(out->str);
        sc_hook_log_finding(finding, result, "ann", sc_hook_mode_names[settings.mode], NULL);
        g_assert_cmpuint(finding->len, <, 8192);
    }
    sc_hook_log_line(g_string_truncate(out, 0), "logged", finding->str,
                     settings.read_errors.length ? sc_list_first(settings.read_errors) : "");
    inspect_json(out->str);
}
