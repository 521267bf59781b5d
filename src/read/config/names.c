/* The tables of LSF's configuration files and sections. A new file or section is one row here. */
#include "read/config/names.h"

static const struct {
    const char *name;
    ScKinds kinds;
} files[SC_FILE_OTHER] = {
    [SC_FILE_CONF] = {"lsf.conf", SC_KIND(SC_REC_CONF)},
    [SC_FILE_SHARED] = {"lsf.shared", SC_KIND(SC_REC_RESOURCE) | SC_KIND(SC_REC_HOST_TYPE) |
                                          SC_KIND(SC_REC_HOST_MODEL)},
    [SC_FILE_CLUSTER] = {"lsf.cluster.", SC_KIND(SC_REC_CLUSTER_HOST) |
                                             SC_KIND(SC_REC_RESOURCE_MAP) |
                                             SC_KIND(SC_REC_CLUSTER_ADMINS)},
    [SC_FILE_LICENSE_SCHEDULER] = {"lsf.licensescheduler", SC_KIND(SC_REC_LICENSE_FEATURE)},
    [SC_FILE_PARAMS] = {"lsb.params", SC_KIND(SC_REC_PARAMETERS)},
    [SC_FILE_QUEUES] = {"lsb.queues", SC_KIND(SC_REC_QUEUE)},
    [SC_FILE_RESOURCES] = {"lsb.resources", SC_KIND(SC_REC_LIMIT) |
                                                SC_KIND(SC_REC_RESERVATION_USAGE) |
                                                SC_KIND(SC_REC_GUARANTEED_POOL)},
    [SC_FILE_USERS] = {"lsb.users", SC_KIND(SC_REC_USER_GROUP) | SC_KIND(SC_REC_USER)},
    [SC_FILE_HOSTS] = {"lsb.hosts", SC_KIND(SC_REC_BATCH_HOST) | SC_KIND(SC_REC_HOST_GROUP) |
                                        SC_KIND(SC_REC_COMPUTE_UNIT) |
                                        SC_KIND(SC_REC_HOST_PARTITION)},
    [SC_FILE_APPLICATIONS] = {"lsb.applications", SC_KIND(SC_REC_APPLICATION)},
    [SC_FILE_GLOBAL_POLICIES] = {"lsb.globalpolicies", SC_KIND(SC_REC_GLOBAL_RESOURCE) |
                                                           SC_KIND(SC_REC_GLOBAL_RESOURCE_MAP)},
};

static const ScSectionType sections[] = {
    {"Limit", "NAME", SC_REC_LIMIT, SC_BAD_ROW_DROPPED},
    {"Queue", "QUEUE_NAME", SC_REC_QUEUE, SC_BAD_ROW_KEPT},
    {"Application", "NAME", SC_REC_APPLICATION, SC_BAD_ROW_KEPT},
    {"Parameters", NULL, SC_REC_PARAMETERS, SC_BAD_ROW_DROPPED},
    {"ReservationUsage", "RESOURCE", SC_REC_RESERVATION_USAGE, SC_BAD_ROW_KEPT},
    {"UserGroup", "GROUP_NAME", SC_REC_USER_GROUP, SC_BAD_ROW_KEPT},
    {"User", "USER_NAME", SC_REC_USER, SC_BAD_ROW_DROPPED},
    {"Host", "HOST_NAME", SC_REC_BATCH_HOST, SC_BAD_ROW_PADDED},
    {"HostGroup", "GROUP_NAME", SC_REC_HOST_GROUP, SC_BAD_ROW_KEPT},
    {"ComputeUnit", "NAME", SC_REC_COMPUTE_UNIT, SC_BAD_ROW_KEPT},
    {"Resource", "RESOURCENAME", SC_REC_RESOURCE, SC_BAD_ROW_KEPT},
    {"HostType", "TYPENAME", SC_REC_HOST_TYPE, SC_BAD_ROW_KEPT},
    {"HostModel", "MODELNAME", SC_REC_HOST_MODEL, SC_BAD_ROW_PADDED},
    {"Host", "HOSTNAME", SC_REC_CLUSTER_HOST, SC_BAD_ROW_PADDED},
    {"ResourceMap", "RESOURCENAME", SC_REC_RESOURCE_MAP, SC_BAD_ROW_KEPT},
    {"ClusterAdmins", NULL, SC_REC_CLUSTER_ADMINS, SC_BAD_ROW_KEPT},
    {"HostPartition", "HPART_NAME", SC_REC_HOST_PARTITION, SC_BAD_ROW_KEPT},
    {"GuaranteedResourcePool", "NAME", SC_REC_GUARANTEED_POOL, SC_BAD_ROW_KEPT},
    {"Resource", "RESOURCENAME", SC_REC_GLOBAL_RESOURCE, SC_BAD_ROW_KEPT},
    {"ResourceMap", "RESOURCENAME", SC_REC_GLOBAL_RESOURCE_MAP, SC_BAD_ROW_KEPT},
    {"Feature", "NAME", SC_REC_LICENSE_FEATURE, SC_BAD_ROW_KEPT},
};

gboolean sc_config_is_backup(const char *name)
{
    static const char *const endings[] = {"bak",  "backup", "bk",      "bkp",    "old",
                                          "orig", "org",    "save",    "saved",  "swp",
                                          "tmp",  "new",    "rpmsave", "rpmnew", "rpmorig"};
    if (g_str_has_suffix(name, "~"))
        return TRUE;
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
            gsize length = strlen(endings[i]);
            if (g_ascii_strncasecmp(dot + 1, endings[i], length) == 0 &&
                !g_ascii_isalpha(dot[1 + length]))
                return TRUE;
        }
    }
    return FALSE;
}

const char *sc_config_cluster_of(const char *name)
{
    return name + strlen(files[SC_FILE_CLUSTER].name);
}

ScConfigFile sc_config_file_resembled(const char *name)
{
    ScConfigFile file = SC_FILE_CONF;
    while (file < SC_FILE_OTHER && !g_str_has_prefix(name, files[file].name))
        file++;
    return file;
}

ScConfigFile sc_config_file_named(const char *name)
{
    ScConfigFile file = sc_config_file_resembled(name);
    if (file == SC_FILE_OTHER)
        return file;
    const char *rest = name + strlen(files[file].name);
    gboolean fits = file == SC_FILE_CLUSTER ? *rest && !sc_config_is_backup(rest) : !*rest;
    return fits ? file : SC_FILE_OTHER;
}

gboolean sc_config_file_is_batch(ScConfigFile file)
{
    return file >= SC_FILE_PARAMS && file < SC_FILE_OTHER;
}

ScKinds sc_config_batch_kinds(void)
{
    ScKinds kinds = 0;
    for (ScConfigFile file = SC_FILE_PARAMS; file < SC_FILE_OTHER; file++)
        kinds |= files[file].kinds;
    return kinds;
}

ScKinds sc_config_file_kinds(ScConfigFile file)
{
    if (file != SC_FILE_OTHER)
        return files[file].kinds;
    return files[SC_FILE_SHARED].kinds | files[SC_FILE_CLUSTER].kinds |
           files[SC_FILE_LICENSE_SCHEDULER].kinds | sc_config_batch_kinds();
}

const ScSectionType *sc_section_type(const char *name, ScKinds kinds)
{
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        if ((kinds & SC_KIND(sections[i].kind)) && g_ascii_strcasecmp(name, sections[i].name) == 0)
            return &sections[i];
    }
    return NULL;
}
