/* Judges bsub's arguments against a limit of 16 slots, with libslotcalc(3).
 *
 *     cc -o check-job check-job.c $(pkg-config --cflags --libs slotcalc)
 *     ./check-job -n 4 -R "affinity[core(6)]" */
#include <slotcalc/slotcalc.h>
#include <stdio.h>

enum { CAN_RUN, CANNOT_RUN, FAILED };

static int report(const SlotcalcResult *result)
{
    char *text = slotcalc_result_text(result);
    printf("%s", text);
    slotcalc_free(text);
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
