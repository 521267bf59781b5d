/* The public functions, used as another program would use them. */
#include "support/harness.h"

#include <limits.h>
#include <math.h>
#include <slotcalc/slotcalc.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define BUILT "\"$(dirname \"$(type -P slotcalc)\")\""

static void assert_field(const SlotcalcResult *result, const char *field, const char *expected)
{
    char *value = slotcalc_result_field(result, field, NULL);
    assert_string_equal(value, expected);
    slotcalc_free(value);
}

static void checks_a_script_with_its_environment(void **state)
{
    (void)state;
    SlotcalcCluster *cluster = slotcalc_cluster_new(WORDS("--limit", "16"), NULL, NULL);
    SlotcalcRequest *request =
        slotcalc_request_new(WORDS("-n", "4"), "#BSUB -R affinity[core(6)]\n./a.out\n",
                             WORDS("LSB_DEFAULTQUEUE=long"), NULL);
    SlotcalcContext *context = slotcalc_context_new(cluster, NULL, 0, NULL);
    SlotcalcResult *result = slotcalc_evaluate(request, context, NULL);
    assert_int_equal(slotcalc_result_verdict(result), SLOTCALC_NEVER);
    assert_field(result, "slots.min", "24");
    assert_field(result, "queue", "long");
    assert_field(result, "grant", "");

    char *text = slotcalc_result_text(result);
    char *json = slotcalc_result_json(result);
    assert_true(g_str_has_prefix(text, "never: this job needs 24 slots"));
    assert_true(g_str_has_prefix(json, "{\"format\": 1, \"verdict\": \"never\""));
    slotcalc_free(text);
    slotcalc_free(json);

    char *error = NULL;
    assert_null(slotcalc_result_field(result, "slot", &error));
    assert_non_null(strstr(error, "unrecognized field"));
    slotcalc_free(error);
    slotcalc_result_free(result);
    slotcalc_request_free(request);
    slotcalc_context_free(context);
    slotcalc_cluster_free(cluster);
}

static void failures_come_with_a_message_that_is_safe_to_print(void **state)
{
    (void)state;
    char *error = NULL;
    assert_null(slotcalc_cluster_new(WORDS("--limit", "\033[2J"), NULL, &error));
    assert_string_equal(error, "--limit takes a whole number of slots, not \"\\x1b[2J\"");
    slotcalc_free(error);
    assert_null(slotcalc_cluster_new(WORDS("--limit"), NULL, NULL));
    assert_null(slotcalc_request_new(WORDS("-n", "99999999999"), NULL, NULL, &error));
    assert_non_null(strstr(error, "2147483647"));
    slotcalc_free(error);
}

static void assert_slots(const char *const *arguments, const char *script, const char *expected)
{
    SlotcalcCluster *cluster = slotcalc_cluster_new(NULL, NULL, NULL);
    SlotcalcContext *context = slotcalc_context_new(cluster, NULL, SLOTCALC_NOW, NULL);
    SlotcalcRequest *request = slotcalc_request_new(arguments, script, NULL, NULL);
    SlotcalcResult *result = slotcalc_evaluate(request, context, NULL);
    assert_field(result, "slots.min", expected);
    slotcalc_result_free(result);
    slotcalc_request_free(request);
    slotcalc_context_free(context);
    slotcalc_cluster_free(cluster);
}

static void arguments_are_read_as_the_program_reads_them(void **state)
{
    (void)state;
    assert_slots(WORDS("bsub", "-n", "4"), NULL, "4");
    assert_slots(WORDS("/opt/lsf/bin/bsub", "-n", "4"), NULL, "4");
    assert_slots(WORDS("sbatch", "-n", "4"), NULL, "4");
    assert_slots(WORDS("bsub"), "#SBATCH -n 4\n./a.out\n", "1");
    assert_slots(NULL, "#SBATCH -n 4\n./a.out\n", "4");
    assert_slots(NULL, "#BSUB -n 4\n./a.out\n", "4");
    assert_slots(NULL, NULL, "1");
}

static void a_context_refuses_an_impossible_user_or_time(void **state)
{
    (void)state;
    const long long milliseconds = 1772460000000;
    SlotcalcCluster *cluster = slotcalc_cluster_new(NULL, NULL, NULL);
    assert_null(slotcalc_context_new(cluster, "", SLOTCALC_NOW, NULL));
    assert_null(slotcalc_context_new(cluster, NULL, LLONG_MIN, NULL));
    char *error = NULL;
    assert_null(slotcalc_context_new(cluster, NULL, milliseconds, &error));
    assert_string_equal(error, "the time 1772460000000 is not a second of the years 1970 to 9999");
    slotcalc_free(error);
    slotcalc_cluster_free(cluster);
}

static int certainty_at(const SlotcalcCluster *cluster, long long unix_time)
{
    SlotcalcContext *context = slotcalc_context_new(cluster, NULL, unix_time, NULL);
    SlotcalcRequest *request =
        slotcalc_request_new(WORDS("-n", "32", "-R", "span[hosts=1]"), NULL, NULL, NULL);
    SlotcalcResult *result = slotcalc_evaluate(request, context, NULL);
    assert_int_equal(slotcalc_result_verdict(result), SLOTCALC_NEVER);
    int certain = slotcalc_result_certain(result);
    slotcalc_result_free(result);
    slotcalc_request_free(request);
    slotcalc_context_free(context);
    return certain;
}

static void an_old_snapshot_was_certain_once_but_is_not_now(void **state)
{
    (void)state;
    const long long taken = 1000000000;
    g_auto(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch.path, "old.snapshot", NULL);
    assert_true(g_file_set_contents(path,
                                    "# slotcalc snapshot 1 2001-09-09T01:46:40Z\n$ bhosts -w\n"
                                    "HOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n"
                                    "n1        ok     -    8   0     0   0     0     0\n",
                                    -1, NULL));
    SlotcalcCluster *cluster = slotcalc_cluster_new(WORDS("--cluster", path), NULL, NULL);
    assert_int_equal(certainty_at(cluster, taken), 1);
    assert_int_equal(certainty_at(cluster, SLOTCALC_NOW), 0);
    slotcalc_cluster_free(cluster);
}

typedef struct {
    SlotcalcCluster *cluster;
    SlotcalcContext *context;
    SlotcalcRequest *request;
    SlotcalcResult *result;
} Check;

static Check check_on(const char *const *options, const char *const *arguments)
{
    Check check = {.cluster = slotcalc_cluster_new(options, NULL, NULL),
                   .request = slotcalc_request_new(arguments, NULL, NULL, NULL)};
    check.context = slotcalc_context_new(check.cluster, "ann", SLOTCALC_NOW, NULL);
    check.result = slotcalc_evaluate(check.request, check.context, NULL);
    return check;
}

static void check_clear(Check *check)
{
    slotcalc_result_free(check->result);
    slotcalc_request_free(check->request);
    slotcalc_context_free(check->context);
    slotcalc_cluster_free(check->cluster);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

#define CAMPUS WORDS("--cluster", "examples/campus")

static void sizes_are_ranges(void **state)
{
    (void)state;
    g_auto(Check) check = check_on(
        CAMPUS, WORDS("-n", "2,4", "-R", "span[hosts=1] affinity[core(3)] rusage[mem=1G/task]"));
    SlotcalcRange range = {0};
    SlotcalcMemoryRange memory = {0};
    assert_true(slotcalc_result_tasks(check.result, &range) && range.min == 2 && range.max == 4);
    assert_true(slotcalc_result_slots(check.result, &range) && range.min == 6 && range.max == 12);
    assert_true(slotcalc_result_hosts(check.result, &range) && range.min == 1 && range.max == 1);
    assert_true(slotcalc_result_memory(check.result, &memory));
    assert_true(memory.min_mb == 2048 && memory.max_mb == 4096);
    assert_int_equal(slotcalc_result_grant(check.result), 12);
    assert_string_equal(slotcalc_result_queue(check.result), "hpc");
    assert_false(slotcalc_result_gpus(check.result, &range));
    g_auto(Check) gpus = check_on(CAMPUS, WORDS("-n", "2", "-R", "span[ptile=1]", "-gpu", "num=2"));
    assert_true(slotcalc_result_gpus(gpus.result, &range) && range.min == 4 && range.max == 4);
}

static void a_size_may_be_open_or_unknown(void **state)
{
    (void)state;
    SlotcalcRange range = {0};
    g_auto(Check) open = check_on(NULL, WORDS("-n", "2", "-R", "affinity[socket(1)]"));
    assert_true(slotcalc_result_slots(open.result, &range) && range.max == SLOTCALC_OPEN);
    assert_false(slotcalc_result_memory(open.result, &(SlotcalcMemoryRange){0}));
    assert_null(slotcalc_result_queue(open.result));
    g_auto(Check) broken = check_on(NULL, WORDS("-R", "span["));
    assert_false(slotcalc_result_slots(broken.result, &range));
    assert_true(slotcalc_result_grant(broken.result) == -1);
    assert_int_equal(slotcalc_reason_effect(broken.result, 0), SLOTCALC_REJECTED);
}

static void a_reason_has_its_figures(void **state)
{
    (void)state;
    g_auto(Check) check = check_on(CAMPUS, WORDS("-n", "22"));
    const SlotcalcResult *result = check.result;
    assert_int_equal(slotcalc_reason_count(result), 1);
    assert_int_equal(slotcalc_reason_effect(result, 0), SLOTCALC_NEVER);
    assert_int_equal(slotcalc_reason_certain(result, 0), 1);
    assert_string_equal(slotcalc_reason_code(result, 0), "limit-slots");
    assert_string_equal(slotcalc_reason_limit(result, 0), "hpc_default_slot_limit");
    assert_string_equal(slotcalc_reason_source(result, 0), "lsb.resources:2");
    assert_true(slotcalc_reason_need(result, 0) == 22 && slotcalc_reason_have(result, 0) == 16);
    assert_true(isnan(slotcalc_reason_used(result, 0)));
    char *message = slotcalc_reason_message(result, 0);
    assert_field(result, "reasons.0.message", message);
    slotcalc_free(message);

    assert_null(slotcalc_reason_code(result, 1));
    assert_null(slotcalc_reason_message(result, SIZE_MAX));
    assert_true(isnan(slotcalc_reason_need(result, 1)));
}

static void each_fix_can_start(void **state)
{
    (void)state;
    g_auto(Check) check = check_on(CAMPUS, WORDS("-n", "22"));
    size_t count = slotcalc_fix_count(check.result);
    assert_true(count > 0);
    SlotcalcRange promised = {0};
    SlotcalcRange slots = {0};
    for (size_t i = 0; i < count; i++) {
        g_auto(Check) fixed = check_on(CAMPUS, slotcalc_fix_args(check.result, i));
        assert_int_equal(slotcalc_result_verdict(fixed.result), SLOTCALC_FITS);
        assert_true(slotcalc_fix_slots(check.result, i, &promised));
        assert_true(slotcalc_result_slots(fixed.result, &slots));
        assert_true(promised.min == slots.min && promised.max == slots.max);
    }
    char *message = slotcalc_fix_message(check.result, 0);
    assert_field(check.result, "suggestions.0.message", message);
    slotcalc_free(message);

    assert_null(slotcalc_fix_args(check.result, count));
    assert_null(slotcalc_fix_message(check.result, count));
    assert_false(slotcalc_fix_slots(check.result, count, &slots));
}

static void destructors_accept_null(void **state)
{
    (void)state;
    slotcalc_free(NULL);
    slotcalc_result_free(NULL);
    slotcalc_request_free(NULL);
    slotcalc_context_free(NULL);
    slotcalc_cluster_free(NULL);
}

static void the_header_the_manual_and_the_exports_agree(void **state)
{
    (void)state;
    g_autofree char *root = g_get_current_dir();
    const Scratch project = {root};
    g_auto(Outcome) declared = run_shell(
        &project, "grep -oP 'slotcalc_\\w+(?=\\()' include/slotcalc/slotcalc.h | sort -u");
    g_auto(Outcome) described =
        run_shell(&project, "grep -oP 'slotcalc_\\w+(?=.fR\\()' man/libslotcalc.3 | sort");
    g_auto(Outcome) exported =
        run_shell(&project, "nm -D --defined-only " BUILT "/libslotcalc.so | "
                            "sed '/ A SLOTCALC_/d; s/.* //; s/@.*//' | sort");
    g_auto(Outcome) archived =
        run_shell(&project, "nm -g --defined-only " BUILT
                            "/libslotcalc.a | awk 'NF == 3 { print $3 }' | sort");
    assert_string_equal(archived.out, declared.out);
    assert_non_null(strstr(declared.out, "slotcalc_evaluate\n"));
    assert_string_equal(described.out, declared.out);
    assert_string_equal(exported.out, declared.out);
    assert_string_equal(slotcalc_version(), SLOTCALC_VERSION);
}

static void the_header_keeps_every_released_declaration(void **state)
{
    (void)state;
    g_autofree char *root = g_get_current_dir();
    g_auto(Outcome) lost = run_shell(
        &(Scratch){root},
        "grep -vE '^(/| )[*]|define SLOTCALC_VERSION' tests/data/released/slotcalc/slotcalc.h | "
        "grep -vxFf include/slotcalc/slotcalc.h");
    assert_string_equal(lost.out, "");
    assert_string_equal(lost.err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_a_script_with_its_environment),
        cmocka_unit_test(failures_come_with_a_message_that_is_safe_to_print),
        cmocka_unit_test(arguments_are_read_as_the_program_reads_them),
        cmocka_unit_test(a_context_refuses_an_impossible_user_or_time),
        cmocka_unit_test(an_old_snapshot_was_certain_once_but_is_not_now),
        cmocka_unit_test(sizes_are_ranges),
        cmocka_unit_test(a_size_may_be_open_or_unknown),
        cmocka_unit_test(a_reason_has_its_figures),
        cmocka_unit_test(each_fix_can_start),
        cmocka_unit_test(the_header_keeps_every_released_declaration),
        cmocka_unit_test(destructors_accept_null),
        cmocka_unit_test(the_header_the_manual_and_the_exports_agree),
    };
    return cmocka_run_group_tests_name("library", tests, NULL, NULL);
}
