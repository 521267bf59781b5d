/* What was read about a cluster, still as text. The readers in src/read know only the syntax of
 * files and of commands' output, and make records. src/cluster/build gives the records meaning. */
#pragma once

#include "cluster/output.h"
#include "cluster/week.h"

#include <string.h>

/* A record is one section of KEY = value lines, or one row of a table. Its keys are LSF's keywords
 * in upper case. Output of commands uses the keywords of the configuration where there are any. */
typedef enum {
    SC_REC_CONF,                /* lsf.conf: one record a file */
    SC_REC_PARAMETERS,          /* lsb.params */
    SC_REC_QUEUE,               /* lsb.queues; bqueues adds STATUS, IS_DEFAULT and its counters */
    SC_REC_APPLICATION,         /* lsb.applications */
    SC_REC_LIMIT,               /* lsb.resources */
    SC_REC_RESERVATION_USAGE,   /* lsb.resources */
    SC_REC_USER_GROUP,          /* lsb.users */
    SC_REC_USER,                /* lsb.users; busers adds RUN, SSUSP and USUSP */
    SC_REC_BATCH_HOST,          /* lsb.hosts: Host */
    SC_REC_HOST_GROUP,          /* lsb.hosts */
    SC_REC_COMPUTE_UNIT,        /* lsb.hosts */
    SC_REC_RESOURCE,            /* lsf.shared */
    SC_REC_HOST_TYPE,           /* lsf.shared */
    SC_REC_HOST_MODEL,          /* lsf.shared */
    SC_REC_CLUSTER_HOST,        /* lsf.cluster.*: Host */
    SC_REC_RESOURCE_MAP,        /* lsf.cluster.* */
    SC_REC_CLUSTER_ADMINS,      /* lsf.cluster.* */
    SC_REC_HOST_PARTITION,      /* lsb.hosts */
    SC_REC_GUARANTEED_POOL,     /* lsb.resources: GuaranteedResourcePool */
    SC_REC_GLOBAL_RESOURCE,     /* lsb.globalpolicies: Resource */
    SC_REC_GLOBAL_RESOURCE_MAP, /* lsb.globalpolicies: ResourceMap */
    SC_REC_LICENSE_FEATURE,     /* lsf.licensescheduler: Feature */
    SC_REC_HOST_ALIASES,        /* hosts: HOST_NAME, and ALIASES with blanks between them */
    /* lshosts, and the trees of lshosts -T and bhosts -aff: HOST_NAME TYPE MODEL CPUF NCPUS MAXMEM
     * MAXSWP MAXTMP (each with its unit) SERVER RESOURCES NPROCS NCORES (of a socket) NTHREADS (of
     * a core) NNUMA (of the host). What is unknown is left out. */
    SC_REC_HOST_SIZE,
    /* bhosts: HOST_NAME STATUS JL/U MAX NJOBS DISPATCH_WINDOW. */
    SC_REC_HOST_STATE,
    /* A row of blimits: NAME first, the consumers, and cells such as "2/4" under their headings.
     * UNCLEAR is set if the consumers could not be told apart. */
    SC_REC_LIMIT_USE,
    SC_REC_HOST_DOWN, /* lsload: the HOST_NAME of a host that is unavail */
    /* A row of lshosts -s or lsload -s: RESOURCENAME VALUE LOCATION, and COMMAND if it is known.
     * INCOMPLETE is set if the output may lack rows. */
    SC_REC_SHARED_VALUE,
    SC_REC_SHARED_USE, /* bhosts -s: the same, with TOTAL and RESERVED in place of VALUE */
    /* The GPUs of a host: HOST_NAME, and some of the following.
     * Numbers: NGPUS ("-" if its row is empty) NGPUS_ALLOC NGPUS_SHARED_AVAIL NGPUS_EXCL_AVAIL, and
     * NGPUS_UNRESERVED NGPUS_RESERVED from bhosts -l.
     * Lists with a word, or "-", for each id from 0: GPU_ID MODEL VENDOR NUMA_ID MTOTAL NJOBS.
     * MODEL_START replaces MODEL if a name may be truncated; such a name ends in "*". */
    SC_REC_HOST_GPU,
    /* The rest are for other schedulers, which name them and give them their own keys. Before a
     * cluster is finished, src/sched makes records of the kinds above from them. */
    SC_FIRST_NON_LSF_KIND,
    SC_RECORD_KINDS = SC_FIRST_NON_LSF_KIND + 16
} ScRecordKind;

/* The value of a keyword that is known to be unset: a "-" or "()" cell. */
#define SC_UNSET "-"

typedef struct {
    const char *key;
    const char *value; /* trimmed, and without the parentheses round a table's cell */
    const char *file;  /* the name to show, without directories */
    gint64 line;
    const ScWeek *when; /* when its #if time() blocks are in force; NULL for always */
} ScField;

typedef struct ScRecord {
    ScRank rank;
    gboolean name_truncated; /* the name fills its column, so it may be truncated */
    const char *file;
    gint64 line; /* of "Begin", or of the row */
    const ScWeek *when;
    gint64 output_time;     /* when the output was taken, as Unix time; 0 if that is not known */
    ScList fields;          /* ScField, in the order written, repeats included */
    const ScOutput *output; /* NULL for the configuration */
} ScRecord;

/* Whether the records of one kind describe all such things in the cluster, for example all queues.
 */
typedef enum {
    SC_COVERS_NONE,
    SC_COVERS_SOME,         /* part of a file, or output that was limited to some names */
    SC_COVERS_PERHAPS_ALL,  /* one block or tree whose command line is not known */
    SC_COVERS_PROBABLY_ALL, /* a listing whose command line is not known */
    SC_COVERS_ALL,          /* a full listing or file, or the file is known not to exist */
} ScCoverage;

/* Something that could not be read. */
typedef struct {
    ScKinds kinds;       /* SC_KIND bits: the records that may be wrong because of it */
    const char *subject; /* the queue, application or limit it belongs to, or NULL for any */
    const char *file;
    gint64 line; /* 0 for the whole file */
    const char *message;
    const char *unknown_host; /* the name, if the error is that no host or group has it */
} ScReadError;

/* A Begin/End section of which no records are made. */
typedef struct {
    const char *name, *file; /* `name` is as written */
    gint64 line;
    const ScWeek *when;
    ScKinds kinds;      /* SC_KIND bits: the records that its file defines */
    gboolean is_global; /* it is in lsb.globalpolicies */
} ScUnreadSection;

#define SC_KIND(kind) ((ScKinds)1 << (kind))
G_STATIC_ASSERT(SC_RECORD_KINDS < 64);
#define SC_ALL_KINDS (SC_KIND(SC_RECORD_KINDS) - 1)
#define SC_HOST_KINDS                                                                              \
    (SC_KIND(SC_REC_BATCH_HOST) | SC_KIND(SC_REC_HOST_GROUP) | SC_KIND(SC_REC_COMPUTE_UNIT) |      \
     SC_KIND(SC_REC_CLUSTER_HOST) | SC_KIND(SC_REC_HOST_SIZE) | SC_KIND(SC_REC_HOST_STATE))
/* The kinds whose read errors can have a subject. */
#define SC_SUBJECT_KINDS                                                                           \
    (SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION) | SC_KIND(SC_REC_LIMIT))
#define SC_USER_KINDS (SC_KIND(SC_REC_USER_GROUP) | SC_KIND(SC_REC_USER))

typedef struct {
    ScArena *arena;
    ScList by_kind[SC_RECORD_KINDS]; /* ScRecord, in the order read */
    ScCoverage coverage[SC_RECORD_KINDS];
    ScList weeks;           /* ScWeek: every distinct `when` */
    ScList read_errors;     /* ScReadError */
    ScList unread_sections; /* ScUnreadSection */
    ScList paths;           /* strings: every file that was read */
    ScList outputs;         /* ScOutput, in the order read */
    /* If only this user's jobs will be judged, rows of busers about other users may be left out. */
    const char *only_user;
    gint64 now; /* Unix time: output that is stamped later is not trusted; 0 for the clock's time */
    gboolean is_peer;    /* lsid names volclava or OpenLava */
    gboolean overflowed; /* there are too many records, so loading will fail */
} ScRecords;

/* Strings are not copied: they must be static or live in `records->arena`. */
ScRecord *sc_records_add(ScRecords *records, ScRecordKind kind, ScRecord record);
void sc_record_add(ScRecords *records, ScRecord *record, ScField field);
/* Raises the coverage of a kind; it never falls. */
void sc_records_cover(ScRecords *records, ScRecordKind kind, ScCoverage coverage);
/* The kinds, as SC_KIND bits, that the configuration files describe in full. */
ScKinds sc_records_configured(const ScRecords *records);
/* A copy of `week` in the records' arena. Equal weeks share one copy. */
const ScWeek *sc_records_week(ScRecords *records, const ScWeek *week);
/* Adds an error to `read_errors`. After a thousand, the last one stands for all further errors. */
void sc_read_error_add(ScArena *arena, ScList *read_errors, ScReadError read_error,
                       const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Loading calls this for every field of every host. Equal keys are mostly the same constant, and
 * others mostly differ in their first two letters. */
static inline gboolean sc_keys_equal(const char *a, const char *b)
{
    return a == b || (*a == *b && (!*a || a[1] == b[1]) && strcmp(a, b) == 0);
}

static inline gboolean sc_field_has_key(const ScField *field, const char *key)
{
    return sc_keys_equal(field->key, key);
}

static inline gboolean sc_field_matches(const ScField *field, const char *key, int minute)
{
    return sc_field_has_key(field, key) && sc_week_has(field->when, minute);
}

/* The first field with `key` that is in force at `minute` of the week, or NULL. */
const ScField *sc_record_field(const ScRecord *record, const char *key, int minute);
/* A location as it is shown, such as "lsb.queues:12". */
const char *sc_file_line_text(ScArena *arena, const char *file, gint64 line);
