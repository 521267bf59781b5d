/* libslotcalc: counts the slots of an LSF job and says whether it can ever start. The manual is
 * libslotcalc(3).
 *
 * The library has no global state and prints nothing. It aborts only when memory runs out.
 * A function with an `error` argument returns NULL on failure and then, if `error` is not NULL,
 * points it at a message. A mistake in a request is not a failure: it gives SLOTCALC_REJECTED.
 * Every `char *` handed out is released with slotcalc_free, and every destructor accepts NULL.
 * A `const char *` that comes from a result belongs to it, and is valid until it is freed.
 * Strings passed in are copied. No object changes once it is made, so threads may share any. */
#ifndef SLOTCALC_H
#define SLOTCALC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SLOTCALC_VERSION "0.2.0"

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

/* As the `max` of a SlotcalcRange: no maximum is known. */
#define SLOTCALC_OPEN 0x7FFFFFFFFFFFFFFFLL

/* These two structs will never get more fields. */
typedef struct {
    long long min, max;
} SlotcalcRange;

typedef struct {
    double min_mb, max_mb; /* max_mb is INFINITY if no maximum is known */
} SlotcalcMemoryRange;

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
/* 1 if the verdict is certain, as slotcalc(1) defines that; else 0. Stop a job only if it is. */
int slotcalc_result_certain(const SlotcalcResult *result);
/* What slotcalc prints by default and with --json; each ends in a newline. */
char *slotcalc_result_text(const SlotcalcResult *result);
char *slotcalc_result_json(const SlotcalcResult *result);
/* What --print `field` prints, without the newline; "" for null. */
char *slotcalc_result_field(const SlotcalcResult *result, const char *field, char **error);

/* The size of the job. Each returns 1 and fills `range`, or returns 0 if the figure is not known.
 */
int slotcalc_result_tasks(const SlotcalcResult *result, SlotcalcRange *range);
int slotcalc_result_slots(const SlotcalcResult *result, SlotcalcRange *range);
int slotcalc_result_hosts(const SlotcalcResult *result, SlotcalcRange *range);
/* The GPUs of the whole job. Returns 0 if it asks for none. */
int slotcalc_result_gpus(const SlotcalcResult *result, SlotcalcRange *range);
/* All the memory that the job reserves. Returns 0 if it reserves none. */
int slotcalc_result_memory(const SlotcalcResult *result, SlotcalcMemoryRange *range);
/* The most slots that the job could get under all limits; -1 unless it fits. */
long long slotcalc_result_grant(const SlotcalcResult *result);
/* NULL if the queue is not known. */
const char *slotcalc_result_queue(const SlotcalcResult *result);

/* The reasons for the verdict are numbered from 0, and the first one decides it. A number past the
 * last one gives NULL, NAN or 0. */
size_t slotcalc_reason_count(const SlotcalcResult *result);
/* The verdict that this reason alone would give. */
SlotcalcVerdict slotcalc_reason_effect(const SlotcalcResult *result, size_t index);
int slotcalc_reason_certain(const SlotcalcResult *result, size_t index);
/* Such as "limit-slots". Codes stay the same between releases, but messages may be reworded. */
const char *slotcalc_reason_code(const SlotcalcResult *result, size_t index);
char *slotcalc_reason_message(const SlotcalcResult *result, size_t index);
/* The name of the limit, and the file and line that set it. Either may be NULL. */
const char *slotcalc_reason_limit(const SlotcalcResult *result, size_t index);
const char *slotcalc_reason_source(const SlotcalcResult *result, size_t index);
/* What the job needs, what is allowed, and what is in use; NAN where that does not apply. */
double slotcalc_reason_need(const SlotcalcResult *result, size_t index);
double slotcalc_reason_have(const SlotcalcResult *result, size_t index);
double slotcalc_reason_used(const SlotcalcResult *result, size_t index);

/* A fix is a changed request that can start. Fixes are numbered like reasons. */
size_t slotcalc_fix_count(const SlotcalcResult *result);
/* All of bsub's options for the changed request, ending in NULL. */
const char *const *slotcalc_fix_args(const SlotcalcResult *result, size_t index);
char *slotcalc_fix_message(const SlotcalcResult *result, size_t index);
int slotcalc_fix_slots(const SlotcalcResult *result, size_t index, SlotcalcRange *range);

#ifdef __cplusplus
}
#endif

#endif
