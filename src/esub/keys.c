#include "esub/keys.h"

#include <string.h>

const ScEsubKey sc_esub_keys[] = {
    {"LSB_SUB_QUEUE", SC_KEY_STRING, "-q"},
    {"LSB_SUB_HOSTS", SC_KEY_STRING, "-m"},
    {"LSB_SUB_PROJECT_NAME", SC_KEY_STRING, "-P"},
    {"LSB_SUB_USER_GROUP", SC_KEY_STRING, "-G"},
    {"LSB_SUB3_APP", SC_KEY_STRING, "-app"},
    {"LSB_SUB_JOB_NAME", SC_KEY_STRING, "-J"},
    {"LSB_SUB_ADDITIONAL", SC_KEY_STRING, "-a"},
    {"LSB_SUB4_GPU_REQ", SC_KEY_STRING, "-gpu"},
    {"LSB_SUB2_LICENSE_PROJECT", SC_KEY_STRING, "-Lp"},
    {"LSB_SUB2_JOB_GROUP", SC_KEY_STRING, "-g"},
    {"LSB_SUB2_SLA", SC_KEY_STRING, "-sla"},
    {"LSB_SUB2_USE_RSV", SC_KEY_STRING, "-U"},
    {"LSB_SUB_EXCLUSIVE", SC_KEY_SWITCH, "-x"},
    {"LSB_SUB_HOLD", SC_KEY_SWITCH, "-H"},
    {"LSB_SUB3_AUTO_RESIZE", SC_KEY_SWITCH, "-ar"},
    {"LSB_SUB_DEPEND_COND", SC_KEY_STRING, "-w"},
    {"LSB_SUB_INTERACTIVE", SC_KEY_SWITCH, NULL},
    {"LSB_SUB_PTY", SC_KEY_SWITCH, NULL},
    {"LSB_SUB_PTY_SHELL", SC_KEY_SWITCH, NULL},
    {"LSB_SUB_NUM_PROCESSORS", SC_KEY_NUMBER, NULL},
    {"LSB_SUB_MAX_NUM_PROCESSORS", SC_KEY_NUMBER, NULL},
    {"LSB_SUB_NUM_TASKS", SC_KEY_NUMBER, NULL},
    {"LSB_SUB_MAX_NUM_TASKS", SC_KEY_NUMBER, NULL},
    {"LSB_SUB_RLIMIT_RUN", SC_KEY_NUMBER, NULL},
    {"LSB_SUB_HOST_SPEC", SC_KEY_STRING, NULL},
    {"LSB_SUB_RLIMIT_RSS", SC_KEY_NUMBER, NULL},
    {"LSB_SUB_RES_REQ", SC_KEY_STRING, NULL},
    {0},
};

const char *sc_esub_short_key(const char *name)
{
    if ((!g_str_has_prefix(name, "LSB_SUB") && !g_str_has_prefix(name, "LSF_SUB")) ||
        name[strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "_")])
        return NULL;
    name += strlen("LSB_SUB");
    name += strspn(name, G_CSET_DIGITS);
    return *name == '_' ? name + 1 : NULL;
}

const ScEsubKey *sc_esub_key_find(const char *key)
{
    for (const ScEsubKey *known = sc_esub_keys; known->name; known++) {
        if (strcmp(sc_esub_short_key(known->name), key) == 0)
            return known;
    }
    return NULL;
}

/* Not all such keys are documented, so a part of the name is enough. "USER" is for -user, with
 * which the job belongs to someone else, and "SSH" is for the interactive jobs of -IS and -IX. */
gboolean sc_esub_key_is_unevaluated(const char *key)
{
    static const char *const parts[] = {"NODE",      "CSM",      "SLOTS",   "JSDL", "JSON", "YAML",
                                        "HOST_FILE", "HOSTFILE", "CLUSTER", "USER", "SSH",  "LIC"};
    static const char *const harmless[] = {"MAIL_USER", "USER_SHELL_LIMITS", NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (strstr(key, parts[i]))
            return !sc_esub_key_find(key) && !g_strv_contains(harmless, key);
    }
    return FALSE;
}

static gboolean quotes_pair_up(const char *text)
{
    gboolean even = TRUE;
    for (; *text; text++)
        even ^= *text == '"';
    return even;
}

char *sc_esub_unquote(const char *key, char *value)
{
    gsize length = strlen(value);
    if (strcmp(key, "COMMAND_LINE") == 0)
        return quotes_pair_up(value) ? value : NULL;
    if (*value != '"')
        return strchr(value, '"') ? NULL : value;
    if (length < 2 || value[length - 1] != '"')
        return NULL;
    value[length - 1] = '\0';
    char *to = value;
    for (const char *from = value + 1; *from; from++) {
        if (from[0] != '\\' || from[1] != '"')
            *to++ = *from;
    }
    *to = '\0';
    return value;
}
