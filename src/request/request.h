/* A request for a job, however it was written. Readers add options to it, and then
 * sc_request_finalize reads their values. */
#pragma once

#include "request/option_table.h"
#include "resreq/gpu_string.h"

/* An option from an earlier origin hides the same option from a later one. */
typedef enum {
    SC_FROM_COMMAND_LINE,
    SC_FROM_OPTION_FILE,
    SC_FROM_SCRIPT,
    SC_FROM_ENVIRONMENT,
    SC_FROM_SITE_RULE, /* a default of slotcalc.conf; such a -R is added to the job's own */
} ScOrigin;

typedef struct {
    const ScOptionSpec *spec;
    ScSource value; /* for an option without a value, the option itself */
    ScOrigin origin;
    const char *unsplit; /* the value as it was meant, if a lack of quotes has split it */
} ScOption;

typedef struct {
    gint64 elements; /* 0 when the job is no array */
    gint64 top_index;
    gint64 at_once; /* %N; 0 when absent */
    ScLocation location;
} ScArray;

typedef struct {
    const char *host;
    gint64 tasks;
    gint64 gpus; /* that a started job got there; 0 if bjobs shows none */
} ScHostShare;

typedef struct SlotcalcRequest {
    ScArena *arena;
    ScDiags diags;
    const char *file;       /* the pack, or the script of --each; otherwise NULL */
    gint64 line;            /* of a pack file; otherwise 0 */
    ScList given;           /* ScOption, as read */
    ScList directives;      /* ScSource: the whole lines of the script that have options */
    ScList hostfile;        /* ScHostShare, one for each host */
    gboolean joined_resreq; /* a -R may be several that bsub has run together */
    gboolean size_unknown;  /* all of the options are where bsub does not read them */

    /* Set for a request to another scheduler. It then has only diagnostics and bsub's defaults. */
    struct ScForeign *foreign;

    /* Set by sc_request_finalize */
    ScList options; /* ScOption: those in force */
    gboolean has_tasks;
    ScRange tasks;
    const ScResreq *resreq; /* NULL only after an error */
    ScList queues;          /* strings, in order of preference */
    ScList hosts;           /* ScName from -m, without preference marks */
    gboolean exclusive;
    ScArray array;
    ScQuantity *memory_limit; /* -M */
    gboolean hard_memory_limit;
    gint64 run_minutes;      /* -W; 0 when absent */
    const ScGpuString *gpus; /* -gpu; NULL when absent */
    const ScOption *unevaluated;
} ScRequest;

/* Each adds a diagnostic that points at the whole of `source`, and returns it. */
#define sc_request_error(request, code, source, ...)                                               \
    sc_diag(&(request)->diags, SC_ERROR, code, sc_location_whole(source), __VA_ARGS__)
#define sc_request_warn(request, code, source, ...)                                                \
    sc_diag(&(request)->diags, SC_WARNING, code, sc_location_whole(source), __VA_ARGS__)

ScRequest *sc_request_new(void);
void sc_request_free(ScRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRequest, sc_request_free)

/* The strings of `value` must live as long as the request. Its `option` is filled in here. */
void sc_request_add(ScRequest *request, const ScOptionSpec *spec, ScSource value, ScOrigin origin);
/* Adds the defaults that bsub takes from `environment` (NAME=value strings, or NULL). */
void sc_request_add_defaults(ScRequest *request, const char *const *environment);

/* The occurrence of an option that counts (for -R, the last), or NULL. */
const ScOption *sc_request_find(const ScRequest *request, const char *name);
/* Its value, or NULL. */
const char *sc_request_value(const ScRequest *request, const char *name);

/* Reads the values of the options that count. What bsub would refuse becomes an error in
 * `request->diags`. Returns FALSE if a value is past one of slotcalc's limits. */
gboolean sc_request_finalize(ScRequest *request, GError **error);

/* A new value for an option; NULL removes it. */
typedef struct {
    const char *name, *value;
    const ScSource *only; /* the one occurrence to change, or NULL to replace them all */
} ScChange;

/* Returns a finalized copy with `changes` (ScChange) made. It must not outlive `request` or
 * `changes`. Returns NULL if bsub would refuse it or it is past a limit. */
ScRequest *sc_request_vary(const ScRequest *request, ScList changes);
/* Returns a finalized copy that also has `defaults` (ScOption), which come from a site rule. It
 * must not outlive `request`, which must have no errors. NULL if they do not go together. */
ScRequest *sc_request_fill(const ScRequest *request, ScList defaults);
/* The options that would make this request again, as words; only those with one of `flags`, if
 * `flags` is not 0. Defaults from the environment and from site rules are left out. */
ScList sc_request_words(ScArena *arena, const ScRequest *request, guint flags);
