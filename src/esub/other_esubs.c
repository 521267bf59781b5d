/* Finds the other esubs in LSF_SERVERDIR, in LSB_ESUB_METHOD and in the job's -a. */
#include "esub/other_esubs.h"

#include "base/text.h"
#include "load/cluster.h"

#include <string.h>
#include <sys/stat.h>

static gboolean is_this_program(const char *path)
{
    struct stat own;
    struct stat other;
    return stat("/proc/self/exe", &own) == 0 && stat(path, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

/* `names` is a list such as "mpi(a, b) mem". An esub that is named counts even if its file is not
 * found, since counting it can only keep a job from being blocked. */
static void add_named(ScArena *arena, ScList *others, const char *directory, const char *names)
{
    char *bare = sc_strdup(arena, names ? names : "");
    gboolean in_arguments = FALSE;
    for (char *at = bare; *at; at++) {
        gboolean blanked = in_arguments || *at == '(';
        in_arguments = blanked && *at != ')';
        if (blanked)
            *at = ' ';
    }
    ScList words = sc_text_split(arena, bare, ",\"" SC_BLANKS);
    SC_EACH (const char, word, words) {
        const char *file = sc_printf(arena, "esub.%s", word);
        if (strcmp(word, "slotcalc") != 0 &&
            !(directory && is_this_program(sc_printf(arena, "%s/%s", directory, file))))
            sc_list_add_once(arena, others, file);
    }
}

ScList sc_hook_other_esubs(ScArena *arena, const ScHookSettings *settings,
                           const char *const *environment, const char *additional)
{
    /* The cluster may be read from a copy, but the esubs that run are those of the real lsf.conf.
     */
    const char *path = sc_printf(arena, "%s/lsf.conf", settings->envdir);
    g_autoptr(ScCluster) cluster =
        sc_read_cluster((const char *const[]){"--cluster", path, NULL}, NULL, NULL);
    const ScSettings *conf = cluster ? &sc_cluster_state_at(cluster, 0)->settings : NULL;
    const char *directory = g_environ_getenv((char **)environment, "LSF_SERVERDIR");
    if (conf && !(directory && *directory))
        directory = sc_settings_value(conf, "LSF_SERVERDIR");

    ScList others = {0};
    const char *plain = directory ? sc_printf(arena, "%s/esub", directory) : NULL;
    if (plain && g_file_test(plain, G_FILE_TEST_IS_EXECUTABLE) && !is_this_program(plain))
        sc_list_add(arena, &others, "esub");
    if (conf)
        add_named(arena, &others, directory, sc_settings_value(conf, "LSB_ESUB_METHOD"));
    else if (g_file_test(path, G_FILE_TEST_EXISTS))
        sc_list_add(arena, &others, "any named in lsf.conf, which cannot be read");
    add_named(arena, &others, directory, g_environ_getenv((char **)environment, "LSB_ESUB_METHOD"));
    add_named(arena, &others, directory, additional);
    return others;
}
