/* libslotcalc: counts the slots of an LSF job and says whether it can ever start.
 *
 * The library has no global state and prints nothing. It aborts only when memory runs out.
 * A function that can fail returns 0 or NULL and, if `error` is not NULL, points it at a message.
 * Messages and all other returned `char *` are released with slotcalc_free. Every destructor
 * accepts NULL. A fault in a request is no failure: it gives the verdict SLOTCALC_REJECTED. */
#ifndef SLOTCALC_H
#define SLOTCALC_H

#ifdef __cplusplus
extern "C" {
#endif

#define SLOTCALC_VERSION "0.1.0"

typedef struct SlotcalcCluster SlotcalcCluster;
typedef struct SlotcalcContext SlotcalcContext;
typedef struct SlotcalcRequest SlotcalcRequest;
typedef struct SlotcalcResult SlotcalcResult;

typedef enum {
    SLOTCALC_FITS,
    SLOTCALC_WAITS,
    SLOTCALC_UNCHECKED,
    SLOTCALC_NEVER,
    SLOTCALC_REJECTED,
} SlotcalcVerdict;

void slotcalc_free(char *text);

/* A cluster from slotcalc's options --cluster, --hosts, --limit and --set, each followed by its
 * value, such as {"--limit", "16", NULL}. Without --cluster, `environment` (NAME=value strings, or
 * NULL) may name one in SLOTCALC_CLUSTER or LSF_ENVDIR. */
SlotcalcCluster *slotcalc_cluster_new(const char *const *options, const char *const *environment,
                                      char **error);
void slotcalc_cluster_free(SlotcalcCluster *cluster);

/* Whose jobs are to be judged against `cluster` (NULL for the caller's), and at what time. */
SlotcalcContext *slotcalc_context_new(const SlotcalcCluster *cluster, const char *user,
                                      long long unix_time);
void slotcalc_context_free(SlotcalcContext *context);

/* A request from bsub's arguments, which end in NULL. `script` is what bsub would find on its
 * standard input, and `environment` holds NAME=value strings; either may be NULL. Arguments that
 * begin with sbatch, qsub or job submit, and a script for one of those, are that scheduler's. */
SlotcalcRequest *slotcalc_request_new(const char *const *arguments, const char *script,
                                      const char *const *environment, char **error);
void slotcalc_request_free(SlotcalcRequest *request);

/* The result must be freed before the request and the cluster. It changes none of its arguments. */
SlotcalcResult *slotcalc_evaluate(const SlotcalcRequest *request, const SlotcalcCluster *cluster,
                                  const SlotcalcContext *context, char **error);
void slotcalc_result_free(SlotcalcResult *result);

SlotcalcVerdict slotcalc_result_verdict(const SlotcalcResult *result);
/* What slotcalc prints by default, with --json, and with --print `field`. */
char *slotcalc_result_text(const SlotcalcResult *result);
char *slotcalc_result_json(const SlotcalcResult *result);
char *slotcalc_result_field(const SlotcalcResult *result, const char *field, char **error);

#ifdef __cplusplus
}
#endif

#endif
