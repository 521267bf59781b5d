#include "read/config/choose.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/text.h"
#include "read/config/words.h"

#include <string.h>

/* Each clue reads or compares for every name, and no real tree has this many. */
enum { MOST_CLUSTERS = 64 };

const ScField *sc_search_setting(const ScSearch *search, const char *name)
{
    for (guint i = search->conf ? search->conf->fields.length : 0; i-- > 0;) {
        const ScField *field = search->conf->fields.items[i];
        if (strcmp(field->key, name) == 0)
            return strcmp(field->value, SC_UNSET) == 0 ? NULL : field;
    }
    return NULL;
}

static gboolean has_line_starting(const char *path, const char *word)
{
    g_autofree char *text = sc_file_is_text(path) ? sc_file_text(path, NULL) : NULL;
    for (ScLine line = sc_lines_start(text ? text : ""); sc_lines_next(&line);) {
        const char *start = line.text + strspn(line.text, " \t");
        if (sc_after_keyword(start, word) && start[strlen(word)] != '-')
            return TRUE;
    }
    return FALSE;
}

static gboolean is_named_by_setting(const ScSearch *search, const char *cluster)
{
    const ScField *name = sc_search_setting(search, "LSF_CLUSTER_NAME");
    return name && strcmp(name->value, cluster) == 0;
}

static gboolean has_management_host(const ScSearch *search, const char *cluster)
{
    const ScField *hosts = sc_search_setting(search, "LSF_MASTER_LIST");
    if (!hosts)
        return FALSE;
    g_autofree char *first = g_strndup(hosts->value, strcspn(hosts->value, ". \t"));
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->file == SC_FILE_CLUSTER && g_strcmp0(found->cluster, cluster) == 0 &&
            has_line_starting(found->path, first))
            return TRUE;
    }
    return FALSE;
}

/* The installer puts the cluster's name into these paths. */
static gboolean is_in_a_path(const ScSearch *search, const char *cluster)
{
    static const char *const settings[] = {"LSF_LIVE_CONFDIR", "LSF_EGO_ENVDIR", "EGO_CONFDIR",
                                           "EGO_WORKDIR"};
    g_autofree char *component = g_strconcat("/", cluster, "/", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
        const ScField *path = sc_search_setting(search, settings[i]);
        if (path && strstr(path->value, component))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_in_lsf_shared(const ScSearch *search, const char *cluster)
{
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->file == SC_FILE_SHARED)
            return has_line_starting(found->path, cluster);
    }
    return FALSE;
}

static gboolean has_batch_files(const ScSearch *search, const char *cluster)
{
    SC_EACH (const ScFoundFile, found, search->found) {
        if (sc_config_file_is_batch(found->file) && g_strcmp0(found->cluster, cluster) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean has_cluster_file(const ScSearch *search, const char *cluster)
{
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->file == SC_FILE_CLUSTER && g_strcmp0(found->cluster, cluster) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Beside lsf.cluster.x, lsf.cluster.x.20240131 is a backup whatever its ending. */
static gboolean extends_another_name(const ScSearch *search, const char *cluster)
{
    const char *dot = strchr(cluster, '.');
    g_autofree char *stem = dot ? g_strndup(cluster, (gsize)(dot - cluster)) : NULL;
    return stem && has_cluster_file(search, stem);
}

static void report_choice(const ScSearch *search, guint kinds, const char *name, const char *chosen,
                          const char *other)
{
    ScRecords *records = search->scan->records;
    sc_read_error_add(records->arena, &records->read_errors,
                      (ScReadError){.kinds = kinds, .file = sc_strdup(records->arena, name)},
                      "nothing tells whether %s or %s is meant; the first was read", chosen, other);
}

void sc_choose_cluster(ScSearch *search)
{
    static gboolean (*const clues[])(const ScSearch *, const char *) = {
        is_named_by_setting, has_management_host, is_in_a_path,
        is_in_lsf_shared,    has_batch_files,     has_cluster_file};
    ScArena *arena = search->scan->arena;
    ScList names = {0};
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->cluster && names.length < MOST_CLUSTERS &&
            !extends_another_name(search, found->cluster))
            sc_list_add_once(arena, &names, found->cluster);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(clues) && names.length > 1; i++) {
        ScList likely = {0};
        SC_EACH (const char, name, names) {
            if (clues[i](search, name))
                sc_list_add(arena, &likely, name);
        }
        names = likely.length ? likely : names;
    }
    search->cluster = sc_list_first(names);
    if (names.length < 2)
        return;
    guint kinds = sc_config_file_kinds(SC_FILE_CLUSTER);
    if (has_batch_files(search, search->cluster))
        kinds |= sc_config_batch_kinds();
    report_choice(search, kinds, search->conf ? search->conf->file : "lsf.cluster.*",
                  sc_printf(arena, "cluster %s", sc_text_quote(arena, names.items[0])),
                  sc_text_quote(arena, names.items[1]));
}

/* Where a copy lies, the best first. */
typedef enum { LIVE, IN_CONFIGDIR, AT_HOME, BENEATH_HOME, ELSEWHERE, UNWANTED } Standing;

static Standing standing_of(const ScSearch *search, const ScFoundFile *found)
{
    if (found->cluster && g_strcmp0(found->cluster, search->cluster) != 0)
        return UNWANTED;
    if (found->is_live)
        return LIVE;
    if (found->cluster && sc_config_file_is_batch(found->file))
        return IN_CONFIGDIR;
    if (strcmp(found->directory, search->home) == 0)
        return AT_HOME;
    return sc_path_is_within(found->directory, search->home) ? BENEATH_HOME : ELSEWHERE;
}

/* Once some lsb.* files are in their proper place, a stray one elsewhere is not LSF's. */
static Standing worst_standing(const ScSearch *search, ScConfigFile file)
{
    if (!sc_config_file_is_batch(file))
        return ELSEWHERE;
    SC_EACH (const ScFoundFile, found, search->found) {
        Standing standing = standing_of(search, found);
        if (sc_config_file_is_batch(found->file) && standing != LIVE && standing <= AT_HOME)
            return AT_HOME;
    }
    return ELSEWHERE;
}

/* Negative if `one` is the better copy. */
static int compare_copies(const ScSearch *search, const ScFoundFile *one, const ScFoundFile *other)
{
    int order = (int)standing_of(search, one) - (int)standing_of(search, other);
    if (order)
        return order;
    for (const char *at = one->path; *at; at++)
        order += *at == '/';
    for (const char *at = other->path; *at; at++)
        order -= *at == '/';
    return order;
}

const ScFoundFile *sc_choose_file(const ScSearch *search, ScConfigFile file)
{
    Standing worst = worst_standing(search, file);
    const ScFoundFile *best = NULL;
    const ScFoundFile *rival = NULL;
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->file != file || standing_of(search, found) > worst)
            continue;
        int order = best ? compare_copies(search, found, best) : -1;
        if (order < 0) {
            best = found;
            rival = NULL;
        } else if (order == 0 && !rival && !sc_is_same_file(found->path, best->path)) {
            rival = found;
        }
    }
    if (rival)
        report_choice(search, file == SC_FILE_CONF ? SC_ALL_KINDS : sc_config_file_kinds(file),
                      sc_base_name(best->path), best->path, rival->path);
    return best;
}
