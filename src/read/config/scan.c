/* Lists directories, and notes the configuration files and snapshots in them. */
#include "read/config/scan.h"

#include "base/error.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Deep enough for top/work/NAME/live_confdir/lsbatch/NAME/configdir in a wrapping directory. */
enum { MOST_DEPTH = 8, MOST_ENTRIES = 200000 };

const char *sc_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *sc_path_join(ScArena *arena, const char *directory, const char *name)
{
    return sc_arena_own(arena, g_build_filename(directory, name, NULL), g_free);
}

gboolean sc_path_is_within(const char *path, const char *directory)
{
    gsize length = strlen(directory);
    return strncmp(path, directory, length) == 0 &&
           (!path[length] || path[length] == '/' || g_str_has_suffix(directory, "/"));
}

gboolean sc_is_same_file(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static int compare_paths(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

void sc_sort_paths(ScList paths)
{
    if (paths.length > 1)
        qsort(paths.items, paths.length, sizeof *paths.items, compare_paths);
}

/* Leaves hidden names out. Returns 0, or the errno of a failure. */
static int list_entries(ScScan *scan, const char *directory, ScList *entries)
{
    DIR *stream = opendir(directory);
    if (!stream)
        return errno;
    for (const struct dirent *item; scan->entries <= MOST_ENTRIES && (item = readdir(stream));) {
        if (item->d_name[0] == '.')
            continue;
        sc_list_add(scan->arena, entries, sc_path_join(scan->arena, directory, item->d_name));
        scan->entries++;
    }
    closedir(stream);
    sc_sort_paths(*entries);
    return 0;
}

static const char *cluster_of(ScScan *scan, const ScFoundFile *found)
{
    if (found->file == SC_FILE_CLUSTER)
        return sc_config_cluster_of(sc_base_name(found->path));
    if (!sc_config_file_is_batch(found->file) || !g_str_has_suffix(found->directory, "/configdir"))
        return NULL;
    return sc_base_name(sc_arena_own(scan->arena, g_path_get_dirname(found->directory), g_free));
}

static void note_file(ScScan *scan, const char *directory, const char *path, ScList *found)
{
    const char *name = sc_base_name(path);
    ScFoundFile file = {.path = path, .directory = directory, .file = sc_config_file_named(name)};
    if (g_str_has_suffix(name, ".snapshot")) {
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            sc_list_add(scan->arena, &scan->snapshots, path);
    } else if (file.file != SC_FILE_OTHER) {
        file.cluster = cluster_of(scan, &file);
        sc_list_add(scan->arena, found, SC_COPY(scan->arena, ScFoundFile, &file));
    }
}

static int note_files(ScScan *scan, const char *directory, ScList *found)
{
    ScList entries = {0};
    int failure = list_entries(scan, directory, &entries);
    SC_EACH (const char, path, entries)
        note_file(scan, directory, path, found);
    return failure;
}

static void report_unlisted(ScScan *scan, const char *directory, int failure, ScKinds kinds)
{
    if (!failure || failure == ENOENT || failure == ENOTDIR)
        return;
    ScRecords *records = scan->records;
    ScReadError read_error = {.kinds = kinds,
                              .file = sc_strdup(records->arena, sc_base_name(directory))};
    sc_read_error_add(records->arena, &records->read_errors, read_error, "could not read %s: %s",
                      directory, g_strerror(failure));
}

/* `failure` is the errno of listing `directory` itself, or 0. */
static gboolean check_scan(const ScScan *scan, const char *directory, int failure, GError **error)
{
    if (failure)
        return sc_fail(error, SC_FAILURE_INPUT, "could not read %s: %s", directory,
                       g_strerror(failure));
    return scan->entries <= MOST_ENTRIES ||
           sc_fail(error, SC_FAILURE_LIMIT, "%s is past slotcalc's limit of %d files to search",
                   directory, MOST_ENTRIES);
}

gboolean sc_scan_directory(ScScan *scan, const char *directory, ScList *found, GError **error)
{
    return check_scan(scan, directory, note_files(scan, directory, found), error);
}

void sc_scan_optional_directory(ScScan *scan, const char *directory, ScKinds kinds, ScList *found)
{
    report_unlisted(scan, directory, note_files(scan, directory, found), kinds);
}

void sc_scan_configdirs(ScScan *scan, const char *directory, ScList *found)
{
    ScList entries = {0};
    ScKinds kinds = sc_config_batch_kinds();
    report_unlisted(scan, directory, list_entries(scan, directory, &entries), kinds);
    SC_EACH (const char, path, entries) {
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && !sc_config_is_backup(sc_base_name(path)))
            sc_scan_optional_directory(scan, sc_path_join(scan->arena, path, "configdir"), kinds,
                                       found);
    }
}

typedef struct {
    ScScan *scan;
    ScList *found;
    GHashTable *visited;
    ScList next_level;
} Walk;

static gboolean is_first_visit(Walk *walk, const char *directory)
{
    struct stat status;
    return stat(directory, &status) != 0 ||
           g_hash_table_add(walk->visited,
                            sc_printf(walk->scan->arena, "%jx:%jx", (uintmax_t)status.st_dev,
                                      (uintmax_t)status.st_ino));
}

static void index_by_name(ScScan *scan, const char *path)
{
    ScList *paths = g_hash_table_lookup(scan->by_name, sc_base_name(path));
    if (!paths) {
        paths = SC_NEW(scan->arena, ScList);
        g_hash_table_insert(scan->by_name, (char *)sc_base_name(path), paths);
    }
    sc_list_add(scan->arena, paths, path);
}

static int visit(Walk *walk, const char *directory)
{
    ScScan *scan = walk->scan;
    ScList entries = {0};
    int failure = is_first_visit(walk, directory) ? list_entries(scan, directory, &entries) : 0;
    SC_EACH (const char, path, entries) {
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            note_file(scan, directory, path, walk->found);
            index_by_name(scan, path);
        } else if (!sc_config_is_backup(sc_base_name(path))) {
            sc_list_add(scan->arena, &walk->next_level, path);
        }
    }
    return failure;
}

gboolean sc_scan_tree(ScScan *scan, const char *directory, ScList *found, GError **error)
{
    Walk walk = {.scan = scan, .found = found, .visited = sc_text_table(scan->arena)};
    scan->by_name = sc_text_table(scan->arena);
    int failure = visit(&walk, directory);
    for (int depth = 1; depth <= MOST_DEPTH; depth++) {
        ScList level = walk.next_level;
        walk.next_level = (ScList){0};
        SC_EACH (const char, path, level) {
            int unlisted = visit(&walk, path);
            /* Log and work directories often cannot be read, but hold no configuration. */
            const char *beneath = path + strlen(directory);
            if (strstr(beneath, "lsbatch") || strstr(sc_base_name(path), "conf"))
                report_unlisted(scan, path, unlisted, sc_config_batch_kinds());
        }
    }
    return check_scan(scan, directory, failure, error);
}
