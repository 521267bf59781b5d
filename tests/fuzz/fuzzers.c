/* libFuzzer's entry points. The name of the program chooses the fuzzer. */
#include "inspect.h"
#include "sandbox.h"

#include "cli/commands.h"
#include "cli/many.h"
#include "esub/chain.h"
#include "esub/changes.h"
#include "esub/log.h"
#include "esub/message.h"
#include "esub/params.h"
#include "esub/settings.h"
#include "load/cluster.h"
#include "load/submission.h"
#include "report/findings.h"
#include "resreq/parse.h"
#include "resreq/print.h"
#include "sched/schedulers.h"
#include "site/config/check_config.h"
#include "site/queues/maxima.h"
#include "site/queues/report.h"

#include <stdint.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const ScContext context = {.user.name = "ann", .time = 1772460000};
static ScCluster *clusters[4];

/* `text` is the file "input", which for most fuzzers holds a command line, one word a line. */
typedef struct {
    const char *text;
    const char *const *words;
    ScCluster *cluster;
    gsize size;
} Input;

static gboolean supply_stdin(ScRequest *request, const char *command, ScFileText *script,
                             void *data, GError **error)
{
    (void)request;
    (void)data;
    return (command && strcmp(command, "-") != 0) || !g_file_test("stdin", G_FILE_TEST_EXISTS) ||
           sc_file_read("stdin", script, error);
}

static void submit(const char *const *words, const ScCluster *cluster)
{
    g_autofree char *variables = sc_file_text("environment", NULL);
    g_auto(GStrv) environment = g_strsplit(variables ? variables : "", "\n", -1);
    ScSubmission submission = {.environment = (const char *const *)environment,
                               .supply_script = supply_stdin};
    g_autoptr(GError) error = NULL;
    g_autoptr(ScRequest) request = sc_read_arguments(words, &submission, &error);
    g_autoptr(ScResult) result = request ? sc_evaluate(request, cluster, &context, &error) : NULL;
    g_assert_true(!result != !error);
    if (result)
        inspect_result(result);
}

static const char *reprint(ScArena *arena, const char *text, GError **error)
{
    ScDiags diags = {.arena = arena};
    ScSource source = {.text = text};
    const ScResreq *resreq = sc_resreq_parse(SC_COPY(arena, ScSource, &source), &diags, error);
    return resreq ? sc_resreq_text(arena, resreq) : NULL;
}

static void fuzz_resreq(const Input *input)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GError) past_limit = NULL;
    const char *printed = reprint(arena, input->text, NULL);
    const char *again = printed ? reprint(arena, printed, &past_limit) : NULL;
    if (!past_limit)
        g_assert_cmpstr(printed, ==, again);
    submit(input->size % 3 ? WORDS("-R", input->text) : WORDS("-n", "4", "-R", input->text),
           input->cluster);
}

static void fuzz_bsub(const Input *input)
{
    ScOptions options = {
        .cluster = input->cluster, .context = context, .json = input->size % 3 > 0};
    g_autoptr(GError) error = NULL;
    if (g_strcmp0(input->words[0], "-pack") == 0)
        sc_command_pack(&options, "pack", &(ScSubmission){0}, &error);
    else
        submit(input->words, input->cluster);
}

static void fuzz_foreign(const Input *input)
{
    g_autofree char *script = sc_file_text("stdin", NULL);
    if (sc_scheduler_named(input->words, &(guint){0}) || (script && sc_scheduler_of_text(script)))
        submit(input->words, input->cluster);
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

static void fuzz_config(const Input *input)
{
    g_autoptr(GError) error = NULL;
    const char *path = g_file_test("fragment", G_FILE_TEST_EXISTS) ? "fragment" : ".";
    g_autoptr(ScCluster) cluster = sc_read_cluster(
        WORDS("--cluster", path), input->size % 2 ? WORDS("LSF_ENVDIR=.") : NULL, &error);
    g_assert_true(!cluster != !error);
    if (cluster)
        submit(input->words, cluster);
    if (cluster && g_file_test("proposed", G_FILE_TEST_EXISTS))
        replay(WORDS("--cluster", path, "--what-if=proposed", "--replay",
                     input->size % 2 ? "--json" : "--color=never", "--at=2026-03-02T14:00",
                     "jobs"));
    /* --check-config and --queues evaluate hundreds of jobs, so only some inputs get them. */
    if (cluster && input->size % 3 == 0)
        survey(cluster, input->size % 4 > 1);
}

static void fuzz_output(const Input *input)
{
    static const char *const modes[] = {"--color=never", "--json", "--audit", "--reply"};
    const char *mode = modes[input->size % G_N_ELEMENTS(modes)];
    g_auto(ScOptions) options = {0};
    g_autoptr(GError) error = NULL;
    g_assert_true(sc_options_parse(
        &options, (char **)WORDS("why", mode, "--at=2026-03-02T14:00", "input"), NULL));
    sc_command_why(&options, &error);
    replay(WORDS("--replay", input->size % 2 ? "--json" : "--explain", "--limit=4",
                 "--at=2026-03-02T14:00", "input"));
    g_autoptr(ScCluster) cluster = sc_read_cluster(WORDS("--cluster", "input"), NULL, NULL);
    if (cluster)
        submit(WORDS("-n", "2,9", "-R", "rusage[mem=1G] affinity[core(2)]"), cluster);
    if (cluster && cluster->other_scheduler) {
        submit(WORDS("sbatch", "-n9", "-t60", "-C", "[a|b]", "-x", "n1", "--wrap=true"), cluster);
        submit(WORDS("qsub", "-pe", "smp", "9-17", "-l", "h_rt=3600,h_vmem=4G"), cluster);
    }
}

static void fuzz_esub(const Input *input)
{
    const char *const *environment = WORDS("LSF_SERVERDIR=.");
    g_autoptr(ScArena) arena = sc_arena_new();
    ScHookSettings settings = sc_hook_settings_read(arena, ".");
    g_autoptr(ScCluster) own =
        settings.clusters.length ? sc_hook_read_cluster(&settings, "ann", NULL) : NULL;
    const ScCluster *cluster = own ? own : input->cluster;
    ScEsubParams params = sc_esub_params_read(arena, input->text);
    /* The second half of the input also serves as the changes of earlier esubs. */
    const char *changes = input->text + strlen(input->text) / 2;
    changes += strcspn(changes, "\n");
    ScChangedJob job = sc_esub_changes_apply((ScEsubChanges){changes, changes}, &params,
                                             environment, input->size % 4);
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

static const struct {
    const char *name;
    void (*run)(const Input *);
} fuzzers[] = {{"resreq", fuzz_resreq}, {"bsub", fuzz_bsub},     {"foreign", fuzz_foreign},
               {"config", fuzz_config}, {"output", fuzz_output}, {"esub", fuzz_esub}};
static void (*fuzz)(const Input *);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    g_autofree char *name = g_path_get_basename(**argv);
    for (gsize i = 0; i < G_N_ELEMENTS(fuzzers); i++) {
        if (strcmp(name, fuzzers[i].name) == 0)
            fuzz = fuzzers[i].run;
    }
    if (!fuzz)
        g_error("no fuzzer is named %s", name);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_unsetenv("SLOTCALC_CLUSTER");
    g_unsetenv("LSF_ENVDIR");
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
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sandbox_enter((const char *)data, size);
    g_autofree char *text = sc_file_text("input", NULL);
    if (text) {
        g_autofree char *lines = g_strchomp(g_strdup(text));
        g_auto(GStrv) words = g_strsplit(lines, "\n", -1);
        /* The size chooses among clusters and modes, so that a seed can be plain text. */
        fuzz(&(Input){text, (const char *const *)words, clusters[size % G_N_ELEMENTS(clusters)],
                      size});
    }
    sandbox_leave();
    return 0;
}
