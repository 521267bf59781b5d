/* Checks bsub's arguments against a limit of 16 slots, with libslotcalc(3).
 *
 *     cc -o check-job check-job.c $(pkg-config --cflags --libs slotcalc)
 *     ./check-job -n 4 -R "affinity[core(6)]" */
#include <slotcalc/slotcalc.h>
#include <stdio.h>

enum { CAN_RUN, CANNOT_RUN, FAILED };

static void print_reason(const SlotcalcResult *result, size_t index)
{
    char *message = slotcalc_reason_message(result, index);
    printf("%s: %s\n", slotcalc_reason_code(result, index), message);
    slotcalc_free(message);
}

static void print_fix(const SlotcalcResult *result, size_t index)
{
    char *message = slotcalc_fix_message(result, index);
    printf("try:");
    for (const char *const *word = slotcalc_fix_args(result, index); *word; word++)
        printf(" '%s'", *word);
    printf(" (%s)\n", message);
    slotcalc_free(message);
}

static int report(const SlotcalcResult *result)
{
    SlotcalcRange slots;
    if (slotcalc_result_slots(result, &slots))
        printf("slots: at least %lld\n", slots.min);
    for (size_t i = 0; i < slotcalc_reason_count(result); i++)
        print_reason(result, i);
    for (size_t i = 0; i < slotcalc_fix_count(result); i++)
        print_fix(result, i);
    SlotcalcVerdict verdict = slotcalc_result_verdict(result);
    return verdict == SLOTCALC_NEVER || verdict == SLOTCALC_REJECTED ? CANNOT_RUN : CAN_RUN;
}

int main(int argc, char **argv)
{
    const char *const options[] = {"--limit", "16", NULL};
    const char *const *arguments = (const char *const *)argv + (argc > 0);
    char *error = NULL;

    SlotcalcCluster *cluster = slotcalc_cluster_new(options, NULL, &error);
    SlotcalcContext *context =
        cluster ? slotcalc_context_new(cluster, NULL, SLOTCALC_NOW, &error) : NULL;
    SlotcalcRequest *request = context ? slotcalc_request_new(arguments, NULL, NULL, &error) : NULL;
    SlotcalcResult *result = request ? slotcalc_evaluate(request, context, &error) : NULL;

    int status = result ? report(result) : FAILED;
    if (!result)
        (void)fprintf(stderr, "check-job: %s\n", error);

    slotcalc_free(error);
    slotcalc_result_free(result);
    slotcalc_request_free(request);
    slotcalc_context_free(context);
    slotcalc_cluster_free(cluster);
    return status;
}
