/* The public functions, used as another program would use them. */
#include "support/harness.h"

#include <limits.h>
#include <slotcalc/slotcalc.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void assert_field(const SlotcalcResult *result, const char *field, const char *expected)
{
    char *value = slotcalc_result_field(result, field, NULL);
    assert_string_equal(value, expected);
    slotcalc_free(value);
}

static void judges_a_script_with_its_environment(void **state)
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
    g_auto(Outcome) exported = run_shell(
        &project, "nm -D --defined-only \"$(dirname \"$(type -P slotcalc)\")/libslotcalc.so\" | "
                  "sed '/ A SLOTCALC_/d; s/.* //; s/@.*//' | sort");
    assert_non_null(strstr(declared.out, "slotcalc_evaluate\n"));
    assert_string_equal(described.out, declared.out);
    assert_string_equal(exported.out, declared.out);
    assert_string_equal(slotcalc_version(), SLOTCALC_VERSION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(judges_a_script_with_its_environment),
        cmocka_unit_test(failures_come_with_a_message_that_is_safe_to_print),
        cmocka_unit_test(arguments_are_read_as_the_program_reads_them),
        cmocka_unit_test(a_context_refuses_an_impossible_user_or_time),
        cmocka_unit_test(an_old_snapshot_was_certain_once_but_is_not_now),
        cmocka_unit_test(destructors_accept_null),
        cmocka_unit_test(the_header_the_manual_and_the_exports_agree),
    };
    return cmocka_run_group_tests_name("library", tests, NULL, NULL);
}
