/* libslotcalc: counts the slots of an LSF job and says whether it can ever start. The manual is
 * libslotcalc(3).
 *
 * The library has no global state and prints nothing. It aborts only when memory runs out.
 * A function with an `error` argument returns NULL on failure and then, if `error` is not NULL,
 * points it at a message. A fault in a request is no failure: it gives SLOTCALC_REJECTED.
 * Every `char *` handed out is released with slotcalc_free, and every destructor accepts NULL.
 * Strings passed in are copied. No object changes once it is made, so threads may share any. */
#ifndef SLOTCALC_H
#define SLOTCALC_H

#ifdef __cplusplus
extern "C" {
#endif

#define SLOTCALC_VERSION "0.1.0"

/* As a time: the moment of each evaluation. */
#define SLOTCALC_NOW (-1LL)

typedef struct SlotcalcCluster SlotcalcCluster;
typedef struct SlotcalcContext SlotcalcContext;
typedef struct SlotcalcRequest SlotcalcRequest;
typedef struct SlotcalcResult SlotcalcResult;

/* These are not the program's exit statuses. */
typedef enum {
    SLOTCALC_FITS = 0,
    SLOTCALC_WAITS = 1,
    SLOTCALC_UNCHECKED = 2,
    SLOTCALC_NEVER = 3,
    SLOTCALC_REJECTED = 4
} SlotcalcVerdict;

/* The version of the library that is loaded, which may be later than SLOTCALC_VERSION. */
const char *slotcalc_version(void);
void slotcalc_free(void *text);

/* A cluster from slotcalc's options --cluster, --hosts, --limit and --set, each followed by its
 * value, such as {"--limit", "16", NULL}. Without --cluster, `environment` (NAME=value strings) may
 * name one in SLOTCALC_CLUSTER or LSF_ENVDIR. Both end in NULL, and either may be NULL. */
SlotcalcCluster *slotcalc_cluster_new(const char *const *options, const char *const *environment,
                                      char **error);
void slotcalc_cluster_free(SlotcalcCluster *cluster);

/* Where jobs are to run, whose they are (NULL for the caller's), and when: in seconds since 1970,
 * or SLOTCALC_NOW. The context must be freed before the cluster. */
SlotcalcContext *slotcalc_context_new(const SlotcalcCluster *cluster, const char *user,
                                      long long unix_time, char **error);
void slotcalc_context_free(SlotcalcContext *context);

/* A request from bsub's arguments, with or without the word bsub. `script` is what bsub would find
 * on its standard input, and `environment` is as above; any of the three may be NULL. Arguments
 * that begin with sbatch, qsub or job submit, and a script for one of those, are that scheduler's.
 * Files that the request names are read with the caller's rights. */
SlotcalcRequest *slotcalc_request_new(const char *const *arguments, const char *script,
                                      const char *const *environment, char **error);
void slotcalc_request_free(SlotcalcRequest *request);

/* The result must be freed before the request and the context. */
SlotcalcResult *slotcalc_evaluate(const SlotcalcRequest *request, const SlotcalcContext *context,
                                  char **error);
void slotcalc_result_free(SlotcalcResult *result);

SlotcalcVerdict slotcalc_result_verdict(const SlotcalcResult *result);
/* 1 if the verdict holds whatever was assumed, else 0. Stop a job only on a certain verdict. */
int slotcalc_result_certain(const SlotcalcResult *result);
/* What slotcalc prints by default and with --json; each ends in a newline. */
char *slotcalc_result_text(const SlotcalcResult *result);
char *slotcalc_result_json(const SlotcalcResult *result);
/* What --print `field` prints, without the newline; "" for null. */
char *slotcalc_result_field(const SlotcalcResult *result, const char *field, char **error);

#ifdef __cplusplus
}
#endif

#endif
