/* LSF runs the program named just "esub", then those of LSB_ESUB_METHOD, and then those of -a. One
 * that is named twice runs once. */
#include "esub/chain.h"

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

/* `names` is a list such as "mpi(a, b) mem", or NULL. An esub that is named counts even if its file
 * is not found, since counting it can only keep a job from being blocked. */
static ScList files_named(ScArena *arena, const char *names)
{
    char *bare = sc_strdup(arena, names ? names : "");
    gboolean in_arguments = FALSE;
    for (char *at = bare; *at; at++) {
        gboolean blanked = in_arguments || *at == '(';
        in_arguments = blanked && *at != ')';
        if (blanked)
            *at = ' ';
    }
    ScList files = {0};
    ScList words = sc_text_split(arena, bare, ",\"" SC_BLANKS);
    SC_EACH (const char, word, words)
        sc_list_add(arena, &files, sc_printf(arena, "esub.%s", word));
    return files;
}

enum { SOURCES = 4 };

static ScList in_order(ScArena *arena, const ScList sources[SOURCES])
{
    ScList order = {0};
    for (int i = 0; i < SOURCES; i++) {
        SC_EACH (const char, file, sources[i])
            sc_list_add_once(arena, &order, file);
    }
    return order;
}

/* If `name` is not in `order`, its place is unknown: only the plain esub surely runs before an
 * esub.NAME, and none surely runs before a script that calls slotcalc. */
static void add_later(ScArena *arena, ScEsubChain *chain, ScList order, const char *name)
{
    gboolean has_run = !name || !sc_list_has_string(order, name);
    SC_EACH (const char, file, order) {
        if (has_run && !sc_list_has_string(chain->own, file) &&
            !(name && strcmp(file, "esub") == 0))
            sc_list_add_once(arena, &chain->later, file);
        has_run |= g_strcmp0(file, name) == 0;
    }
}

ScEsubChain sc_esub_chain(ScArena *arena, const ScHookSettings *settings,
                          const char *const *environment, const char *name, const char *additional)
{
    /* The cluster may be read from a copy, but the esubs are those of the real lsf.conf. */
    const char *path = sc_printf(arena, "%s/lsf.conf", settings->envdir);
    g_autoptr(ScCluster) cluster =
        sc_read_cluster((const char *const[]){"--cluster", path, NULL}, NULL, NULL);
    const ScSettings *conf = cluster ? &sc_cluster_state_at(cluster, 0)->settings : NULL;
    const char *directory = g_environ_getenv((char **)environment, "LSF_SERVERDIR");
    if (conf && !(directory && *directory))
        directory = sc_settings_value(conf, "LSF_SERVERDIR");

    ScList plain = {0};
    if (g_strcmp0(name, "esub") == 0 ||
        (directory &&
         g_file_test(sc_printf(arena, "%s/esub", directory), G_FILE_TEST_IS_EXECUTABLE)))
        plain = sc_list_of(arena, "esub");
    ScList of_site = files_named(arena, conf ? sc_settings_value(conf, "LSB_ESUB_METHOD") : NULL);
    ScList of_user = files_named(arena, g_environ_getenv((char **)environment, "LSB_ESUB_METHOD"));
    ScList of_job = files_named(arena, additional);
    ScEsubChain chain = {.order = in_order(arena, (ScList[]){plain, of_site, of_user, of_job})};
    SC_EACH (const char, file, chain.order) {
        if (g_strcmp0(file, name) == 0 || strcmp(file, "esub.slotcalc") == 0 ||
            (directory && is_this_program(sc_printf(arena, "%s/%s", directory, file))))
            sc_list_add(arena, &chain.own, file);
    }
    name = name ? name : sc_list_last(chain.own);
    add_later(arena, &chain, chain.order, name);
    /* It is not documented how the variable and the setting in lsf.conf combine. */
    add_later(arena, &chain, in_order(arena, (ScList[]){plain, of_user, of_site, of_job}), name);
    if (!conf && g_file_test(path, G_FILE_TEST_EXISTS))
        sc_list_add(arena, &chain.later, "any named in lsf.conf, which cannot be read");
    return chain;
}
