/* Finds the configuration files, by the settings of lsf.conf or by searching a tree, and reads
 * them. */
#include "read/config/config.h"

#include "base/error.h"
#include "base/lines.h"
#include "read/config/choose.h"
#include "read/config/host_aliases.h"
#include "read/config/lines.h"
#include "read/config/words.h"

gboolean sc_config_is_named(const char *path)
{
    return sc_config_file_named(sc_base_name(path)) != SC_FILE_OTHER;
}

gboolean sc_config_recognise(const char *text)
{
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        if (!sc_after_keyword(line.text + strspn(line.text, " \t"), "Begin"))
            continue;
        g_autofree char *copy = g_strndup(line.text, line.length);
        sc_cut_comment(copy);
        const char *name = sc_section_marker(sc_config_skip_blanks(copy), "Begin");
        if (name && sc_section_type(name, SC_ALL_KINDS))
            return TRUE;
    }
    return FALSE;
}

static void cover(ScRecords *records, ScKinds kinds)
{
    for (ScRecordKind kind = 0; kind < SC_RECORD_KINDS; kind++) {
        if (kinds & SC_KIND(kind))
            sc_records_cover(records, kind, SC_COVERS_ALL);
    }
}

/* The kinds of record of which the file is known to hold all. A file with only comments may have
 * been cut before its first section, so it does not prove that a name or a setting is absent. The
 * exception is lsb.resources, which LSF installs that way and which defines no names. */
static ScKinds kinds_covered(ScConfigFile file, ScConfigContent content)
{
    ScConfigContent least = file == SC_FILE_RESOURCES ? SC_CONTENT_COMMENTS : SC_CONTENT_LINES;
    return file != SC_FILE_OTHER && content >= least ? sc_config_file_kinds(file) : 0;
}

static gboolean read_text(ScRecords *records, const char *path, char *text, GHashTable *copies,
                          GError **error)
{
    guint hosts_before = records->by_kind[SC_REC_CLUSTER_HOST].length;
    ScConfigContent content = SC_CONTENT_NOTHING;
    if (!sc_config_read_lines(records, path, text, copies, &content, error))
        return FALSE;
    ScKinds kinds = kinds_covered(sc_config_file_named(sc_base_name(path)), content);
    /* Every cluster has hosts, so an lsf.cluster file without any does not list them all. */
    if (records->by_kind[SC_REC_CLUSTER_HOST].length == hosts_before)
        kinds &= ~SC_KIND(SC_REC_CLUSTER_HOST);
    cover(records, kinds);
    return TRUE;
}

gboolean sc_read_config_text(ScRecords *records, const char *path, const char *text, GError **error)
{
    return read_text(records, path, sc_strdup(records->arena, text), NULL, error);
}

/* A file that cannot be loaded is a read error, unless it is past a limit. */
static gboolean report_unloaded(ScRecords *records, const char *path, ScKinds kinds,
                                const GError *failure, GError **error)
{
    if (failure->code == SC_FAILURE_LIMIT)
        return sc_fail(error, SC_FAILURE_LIMIT, "%s", failure->message);
    ScReadError read_error = {.kinds = kinds,
                              .file = sc_strdup(records->arena, sc_base_name(path))};
    sc_read_error_add(records->arena, &records->read_errors, read_error, "%s", failure->message);
    return TRUE;
}

static gboolean read_found(const ScConfigSearch *search, const ScFoundFile *found, GError **error)
{
    ScRecords *records = search->scan->records;
    g_autoptr(GError) failure = NULL;
    char *text = sc_config_load(records, found->path, &failure);
    if (text)
        return read_text(records, found->path, text, search->scan->by_name, error);
    return report_unloaded(records, found->path, sc_config_file_kinds(found->file), failure, error);
}

/* "hosts" is a common name, so only the file beside lsf.shared is taken for LSF's. */
static gboolean read_host_aliases(ScRecords *records, const ScFoundFile *shared, GError **error)
{
    const char *path = sc_path_join(records->arena, shared->directory, "hosts");
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    g_autoptr(GError) failure = NULL;
    char *text = sc_config_load(records, path, &failure);
    if (!text)
        return report_unloaded(records, path, SC_KIND(SC_REC_HOST_ALIASES), failure, error);
    sc_config_read_host_aliases(records, path, text);
    return TRUE;
}

static const char *without_trailing_slashes(ScArena *arena, const char *path)
{
    gsize length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return sc_strndup(arena, path, length);
}

/* The directory that a setting of lsf.conf names, or NULL. */
static const char *directory_setting(const ScConfigSearch *search, const char *name)
{
    ScArena *arena = search->scan->arena;
    const ScField *setting = sc_search_setting(search, name);
    if (!setting)
        return NULL;
    const char *path = without_trailing_slashes(arena, setting->value);
    return g_path_is_absolute(path) ? path : sc_path_join(arena, search->home, path);
}

static gboolean is_base_file(ScConfigFile file)
{
    return file == SC_FILE_SHARED || file == SC_FILE_CLUSTER || file == SC_FILE_LICENSE_SCHEDULER;
}

static ScList filter(const ScConfigSearch *search, ScList found,
                     gboolean (*is_wanted)(ScConfigFile))
{
    ScList kept = {0};
    SC_EACH (const ScFoundFile, file, found) {
        if (is_wanted(file->file))
            sc_list_add(search->scan->arena, &kept, file);
    }
    return kept;
}

/* The files of `directory`, which is not listed again if lsf.conf is in it. */
static ScList files_in(const ScConfigSearch *search, const char *directory, ScKinds kinds)
{
    if (sc_is_same_file(directory, search->home))
        return search->found;
    ScList found = {0};
    sc_scan_optional_directory(search->scan, directory, kinds, &found);
    return found;
}

/* The lsb.* files in NAME/configdir under `directory`, or else directly in it. */
static ScList batch_files_under(const ScConfigSearch *search, const char *directory)
{
    ScList found = {0};
    guint read_errors = search->scan->records->read_errors.length;
    sc_scan_configdirs(search->scan, directory, &found);
    if (!found.length && search->scan->records->read_errors.length == read_errors)
        found = files_in(search, directory, sc_config_batch_kinds());
    return filter(search, found, sc_config_file_is_batch);
}

static void report_missing_directory(const ScConfigSearch *search, const char *name, ScKinds kinds)
{
    ScRecords *records = search->scan->records;
    const ScField *setting = sc_search_setting(search, name);
    if (setting && !g_file_test(directory_setting(search, name), G_FILE_TEST_IS_DIR))
        sc_read_error_add(
            records->arena, &records->read_errors,
            (ScReadError){.kinds = kinds, .file = setting->file, .line = setting->line},
            "%s names %s, which is not a directory here", name, setting->value);
}

static ScList follow_to_base_files(const ScConfigSearch *search)
{
    ScKinds kinds = sc_config_file_kinds(SC_FILE_SHARED) | sc_config_file_kinds(SC_FILE_CLUSTER);
    const char *confdir = directory_setting(search, "LSF_CONFDIR");
    ScList found = {0};
    if (confdir)
        found = filter(search, files_in(search, confdir, kinds), is_base_file);
    if (!found.length)
        found = filter(search, search->found, is_base_file);
    if (!found.length)
        report_missing_directory(search, "LSF_CONFDIR", kinds);
    return found;
}

static ScList follow_to_batch_files(const ScConfigSearch *search)
{
    ScArena *arena = search->scan->arena;
    const char *confdir = directory_setting(search, "LSF_CONFDIR");
    const char *directories[] = {directory_setting(search, "LSB_CONFDIR"),
                                 confdir ? sc_path_join(arena, confdir, "lsbatch") : NULL,
                                 sc_path_join(arena, search->home, "lsbatch")};
    guint read_errors = search->scan->records->read_errors.length;
    ScList found = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(directories) && !found.length; i++) {
        /* The directories are often the same one, whose error should be reported only once. */
        if (directories[i] && search->scan->records->read_errors.length == read_errors)
            found = batch_files_under(search, directories[i]);
    }
    if (!found.length)
        found = filter(search, search->found, sc_config_file_is_batch);
    if (!found.length)
        report_missing_directory(search, "LSB_CONFDIR", sc_config_batch_kinds());
    return found;
}

/* Replaces what was found with the files that lsf.conf leads to. */
static void follow_lsf_conf(ScConfigSearch *search)
{
    ScList found = follow_to_base_files(search);
    sc_list_extend(search->scan->arena, &found, follow_to_batch_files(search));
    search->found = found;
}

static void add_live_copies(ScConfigSearch *search)
{
    ScScan *scan = search->scan;
    const char *live = directory_setting(search, "LSF_LIVE_CONFDIR");
    if (!live)
        return;
    ScList found = {0};
    guint read_errors = scan->records->read_errors.length;
    sc_scan_optional_directory(scan, live, sc_config_file_kinds(SC_FILE_OTHER), &found);
    if (scan->records->read_errors.length == read_errors)
        sc_scan_configdirs(scan, sc_path_join(scan->arena, live, "lsbatch"), &found);
    SC_EACH (ScFoundFile, file, found)
        file->is_live = TRUE;
    sc_list_extend(scan->arena, &search->found, found);
}

/* Marks the files that LSF's live reconfiguration wrote. In a copied tree their directory can be
 * recognised only by the last component of LSF_LIVE_CONFDIR. If that is not set, LSF ignores them,
 * so they are dropped. */
static void mark_live_copies(ScConfigSearch *search, const char *root)
{
    ScArena *arena = search->scan->arena;
    const char *live = directory_setting(search, "LSF_LIVE_CONFDIR");
    const char *component = sc_printf(arena, "/%s/", live ? sc_base_name(live) : "live_confdir");
    ScList kept = {0};
    SC_EACH (ScFoundFile, file, search->found) {
        const char *match = g_strrstr(file->path + strlen(root), component);
        if (match) {
            gsize length = (gsize)(match - file->path) + strlen(component) - 1;
            file->is_live = !sc_path_is_within(search->home, sc_strndup(arena, file->path, length));
        }
        if (live || !search->conf || !file->is_live)
            sc_list_add(arena, &kept, file);
    }
    search->found = kept;
}

/* The tree may be a copy from another machine, where the paths in lsf.conf mean something else. So
 * they are followed only if the tree has no other files, or if they lead back into the tree. */
static void choose_tree_files(ScConfigSearch *search, const char *root)
{
    mark_live_copies(search, root);
    const char *confdir = directory_setting(search, "LSF_CONFDIR");
    gboolean is_original = confdir && sc_is_same_file(confdir, search->home);
    gboolean has_batch = filter(search, search->found, sc_config_file_is_batch).length > 0;
    gboolean is_bare = !has_batch && !filter(search, search->found, is_base_file).length;
    if (!search->conf || (!is_original && !is_bare))
        return;
    if (!has_batch)
        follow_lsf_conf(search);
    add_live_copies(search);
    search->scan->by_name = NULL;
}

static gboolean read_conf(ScConfigSearch *search, GError **error)
{
    const ScList *records = &search->scan->records->by_kind[SC_REC_CONF];
    guint before = records->length;
    const ScFoundFile *conf = sc_choose_file(search, SC_FILE_CONF);
    if (!conf)
        return TRUE;
    search->home = conf->directory;
    gboolean ok = read_found(search, conf, error);
    search->conf = records->length > before ? sc_list_last(*records) : NULL;
    return ok;
}

static gboolean read_other_files(ScConfigSearch *search, GError **error)
{
    ScKinds absent = 0;
    sc_choose_cluster(search);
    for (ScConfigFile file = SC_FILE_SHARED; file < SC_FILE_OTHER; file++) {
        const ScFoundFile *found = sc_choose_file(search, file);
        if (!found)
            absent |= sc_config_file_kinds(file);
        else if (!read_found(search, found, error) ||
                 (file == SC_FILE_SHARED &&
                  !read_host_aliases(search->scan->records, found, error)))
            return FALSE;
    }
    /* Every lsb.* file is optional. A missing one counts as empty only if lsf.conf and lsb.queues
     * were found, which shows that the configuration is complete. */
    if (search->conf && !(absent & SC_KIND(SC_REC_QUEUE)))
        cover(search->scan->records, absent & sc_config_batch_kinds());
    return TRUE;
}

static void return_snapshots(ScList found, GPtrArray *snapshots)
{
    sc_sort_paths(found);
    for (guint i = 0; i < found.length; i++) {
        if (i == 0 || strcmp(found.items[i], found.items[i - 1]) != 0)
            g_ptr_array_add(snapshots, g_strdup(found.items[i]));
    }
}

gboolean sc_read_config_tree(ScRecords *records, const char *directory, gboolean is_envdir,
                             GPtrArray *snapshots, GError **error)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const char *root = without_trailing_slashes(arena, directory);
    ScScan scan = {.arena = arena, .records = records};
    ScConfigSearch search = {.scan = &scan, .home = root};
    gboolean listed = is_envdir ? sc_scan_directory(&scan, root, &search.found, error)
                                : sc_scan_tree(&scan, root, &search.found, error);
    if (!listed || !read_conf(&search, error))
        return FALSE;
    if (is_envdir) {
        follow_lsf_conf(&search);
        add_live_copies(&search);
    } else {
        choose_tree_files(&search, root);
    }
    return_snapshots(scan.snapshots, snapshots);
    return read_other_files(&search, error);
}
