/* Chooses one cluster among those in a directory tree, and the best copy of each of its files. */
#include "read/config/choose.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/text.h"
#include "read/config/words.h"

/* Each test runs for every name and may read a file. No real tree has this many clusters. */
enum { MOST_CLUSTERS = 64 };

const ScField *sc_search_setting(const ScConfigSearch *search, const char *name)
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

static gboolean is_named_by_setting(const ScConfigSearch *search, const char *cluster)
{
    const ScField *name = sc_search_setting(search, "LSF_CLUSTER_NAME");
    return name && strcmp(name->value, cluster) == 0;
}

static gboolean has_management_host(const ScConfigSearch *search, const char *cluster)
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
static gboolean is_in_a_path(const ScConfigSearch *search, const char *cluster)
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

static gboolean is_in_lsf_shared(const ScConfigSearch *search, const char *cluster)
{
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->file == SC_FILE_SHARED)
            return has_line_starting(found->path, cluster);
    }
    return FALSE;
}

static gboolean has_batch_files(const ScConfigSearch *search, const char *cluster)
{
    SC_EACH (const ScFoundFile, found, search->found) {
        if (sc_config_file_is_batch(found->file) && g_strcmp0(found->cluster, cluster) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean has_cluster_file(const ScConfigSearch *search, const char *cluster)
{
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->file == SC_FILE_CLUSTER && g_strcmp0(found->cluster, cluster) == 0)
            return TRUE;
    }
    return FALSE;
}

/* If lsf.cluster.x exists, a file such as lsf.cluster.x.20240131 is a backup of it. */
static gboolean extends_another_name(const ScConfigSearch *search, const char *cluster)
{
    const char *dot = strchr(cluster, '.');
    g_autofree char *stem = dot ? g_strndup(cluster, (gsize)(dot - cluster)) : NULL;
    return stem && has_cluster_file(search, stem);
}

static void report_choice(const ScConfigSearch *search, ScKinds kinds, const char *name,
                          const char *chosen, const char *other)
{
    ScRecords *records = search->scan->records;
    sc_read_error_add(records->arena, &records->read_errors,
                      (ScReadError){.kinds = kinds, .file = sc_strdup(records->arena, name)},
                      "it is not clear whether %s or %s is meant; slotcalc read the first", chosen,
                      other);
}

void sc_choose_cluster(ScConfigSearch *search)
{
    static gboolean (*const tests[])(const ScConfigSearch *, const char *) = {
        is_named_by_setting, has_management_host, is_in_a_path,
        is_in_lsf_shared,    has_batch_files,     has_cluster_file};
    ScArena *arena = search->scan->arena;
    ScList names = {0};
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->cluster && names.length < MOST_CLUSTERS &&
            !extends_another_name(search, found->cluster))
            sc_list_add_once(arena, &names, found->cluster);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(tests) && names.length > 1; i++) {
        ScList likely = {0};
        SC_EACH (const char, name, names) {
            if (tests[i](search, name))
                sc_list_add(arena, &likely, name);
        }
        names = likely.length ? likely : names;
    }
    search->cluster = sc_list_first(names);
    if (names.length < 2)
        return;
    ScKinds kinds = sc_config_file_kinds(SC_FILE_CLUSTER);
    if (has_batch_files(search, search->cluster))
        kinds |= sc_config_batch_kinds();
    report_choice(search, kinds, search->conf ? search->conf->file : "lsf.cluster.*",
                  sc_printf(arena, "cluster %s", sc_text_quote(arena, names.items[0])),
                  sc_text_quote(arena, names.items[1]));
}

/* Where a copy of a file lies, from the most to the least likely to be the one that LSF reads. */
typedef enum { LIVE, IN_CONFIGDIR, AT_HOME, BENEATH_HOME, ELSEWHERE, UNWANTED } CopyRank;

static CopyRank rank_of(const ScConfigSearch *search, const ScFoundFile *found)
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

/* If some lsb.* files are in their usual directory, those found elsewhere are ignored. */
static CopyRank worst_accepted_rank(const ScConfigSearch *search, ScConfigFile file)
{
    if (!sc_config_file_is_batch(file))
        return ELSEWHERE;
    SC_EACH (const ScFoundFile, found, search->found) {
        CopyRank rank = rank_of(search, found);
        if (sc_config_file_is_batch(found->file) && rank != LIVE && rank <= AT_HOME)
            return AT_HOME;
    }
    return ELSEWHERE;
}

/* Negative if `one` is the better copy. */
static int compare_copies(const ScConfigSearch *search, const ScFoundFile *one,
                          const ScFoundFile *other)
{
    int order = (int)rank_of(search, one) - (int)rank_of(search, other);
    if (order)
        return order;
    for (const char *at = one->path; *at; at++)
        order += *at == '/';
    for (const char *at = other->path; *at; at++)
        order -= *at == '/';
    return order;
}

const ScFoundFile *sc_choose_file(const ScConfigSearch *search, ScConfigFile file)
{
    CopyRank worst = worst_accepted_rank(search, file);
    const ScFoundFile *best = NULL;
    const ScFoundFile *tied = NULL;
    SC_EACH (const ScFoundFile, found, search->found) {
        if (found->file != file || rank_of(search, found) > worst)
            continue;
        int order = best ? compare_copies(search, found, best) : -1;
        if (order < 0) {
            best = found;
            tied = NULL;
        } else if (order == 0 && !tied && !sc_is_same_file(found->path, best->path)) {
            tied = found;
        }
    }
    if (tied)
        report_choice(search, file == SC_FILE_CONF ? SC_ALL_KINDS : sc_config_file_kinds(file),
                      sc_base_name(best->path), best->path, tied->path);
    return best;
}
