/* The public functions, used as another program would use them. */
#include "support/harness.h"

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
    SlotcalcContext *context = slotcalc_context_new(cluster, NULL, 0);
    SlotcalcResult *result = slotcalc_evaluate(request, cluster, context, NULL);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(judges_a_script_with_its_environment),
        cmocka_unit_test(failures_come_with_a_message_that_is_safe_to_print),
    };
    return cmocka_run_group_tests_name("library", tests, NULL, NULL);
}
