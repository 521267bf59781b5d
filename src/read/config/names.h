/* Which configuration files and sections LSF has, and what each defines. */
#pragma once

#include "cluster/records.h"

typedef enum {
    SC_FILE_CONF,
    SC_FILE_SHARED,
    SC_FILE_CLUSTER,
    SC_FILE_LICENSE_SCHEDULER,
    SC_FILE_PARAMS, /* the first of the lsb.* files */
    SC_FILE_QUEUES,
    SC_FILE_RESOURCES,
    SC_FILE_USERS,
    SC_FILE_HOSTS,
    SC_FILE_APPLICATIONS,
    SC_FILE_GLOBAL_POLICIES,
    SC_FILE_OTHER
} ScConfigFile;

/* The file that a base name stands for. A backup stands for none. */
ScConfigFile sc_config_file_named(const char *name);
/* The same with any ending allowed, as in lsb.queues.bak or lsf.shared.common. */
ScConfigFile sc_config_file_resembled(const char *name);
gboolean sc_config_file_is_batch(ScConfigFile file);
/* The kinds of record that it defines; for SC_FILE_OTHER, all that come in sections. */
ScKinds sc_config_file_kinds(ScConfigFile file);
ScKinds sc_config_batch_kinds(void);
/* The NAME in lsf.cluster.NAME. */
const char *sc_config_cluster_of(const char *name);
gboolean sc_config_is_backup(const char *name);

/* What to do with a row whose cells do not match the header. */
typedef enum {
    SC_BAD_ROW_DROPPED, /* a cell in the wrong column could create a false limit */
    SC_BAD_ROW_KEPT,    /* the row defines a name, which must not seem to be missing */
    SC_BAD_ROW_PADDED,  /* the same, and LSF allows the last cells to be left out */
} ScBadRowRule;

typedef struct {
    const char *name;
    const char *name_key; /* NULL if its records have no names */
    ScRecordKind kind;
    ScBadRowRule bad_row;
} ScSectionType;

/* The section called `name`, in any case, among those of `kinds`; or NULL. */
const ScSectionType *sc_section_type(const char *name, ScKinds kinds);
