#include "read/submission/work_directory.h"

#include "read/config/scan.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* Whether the call that has just failed found nothing, rather than could not look. */
static gboolean found_nothing(void)
{
    return errno == ENOENT || errno == ENOTDIR;
}

/* The directory of a task is not searched further, since it holds the task's own data. */
static void search(ScArena *arena, const char *directory, guint levels, ScList *found)
{
    const char *script = sc_path_join(arena, directory, ".command.run");
    struct stat status;
    if (stat(script, &status) == 0 || !found_nothing()) {
        sc_list_add(arena, found, script);
        return;
    }
    if (!levels)
        return;
    DIR *stream = opendir(directory);
    if (!stream) {
        if (!found_nothing())
            sc_list_add(arena, found, directory);
        return;
    }
    for (const struct dirent *item; (item = readdir(stream)) != NULL;) {
        if (item->d_name[0] != '.')
            search(arena, sc_path_join(arena, directory, item->d_name), levels - 1, found);
    }
    closedir(stream);
}

ScList sc_find_task_scripts(ScArena *arena, const char *directory)
{
    ScList found = {0};
    search(arena, directory, 2, &found);
    sc_sort_paths(found);
    return found;
}
