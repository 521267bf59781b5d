#include "why/arrays.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum { ID_SIZE = 24, INDICES_SIZE = 200 };

/* A group as it is in the file. */
typedef struct {
    char array[ID_SIZE];
    char indices[INDICES_SIZE]; /* empty if they are too many to list */
    gint64 count;
    gboolean is_whole; /* nothing shows that the array has other elements */
} Group;

struct ScArrayGroups {
    FILE *file;
    Group group;

    /* Of the first reading */
    GString *key, *indices;
    gint64 start, end; /* the indices that are not in `indices` yet */
    gint64 joined;

    /* Of the second */
    ScElements elements;
    char id[ID_SIZE + INDICES_SIZE + sizeof "[]"];
};

ScArrayGroups *sc_array_groups_new(void)
{
    ScArrayGroups *groups = g_new0(ScArrayGroups, 1);
    groups->key = g_string_new(NULL);
    groups->indices = g_string_new(NULL);
    return groups;
}

void sc_array_groups_free(ScArrayGroups *groups)
{
    if (!groups)
        return;
    if (groups->file)
        (void)fclose(groups->file);
    g_string_free(groups->key, TRUE);
    g_string_free(groups->indices, TRUE);
    g_free(groups);
}

/* The index of an element that may be joined to others, or 0. One that has ended has an ending of
 * its own, and one that was not read whole has a warning of its own. */
static gint64 joinable_index(const ScJob *job)
{
    static const char *const states[] = {"PEND", "PSUSP", "RUN", NULL};
    const char *at = job->id && !job->foreign ? strchr(job->id, '[') : NULL;
    gint64 index = 0;
    if (!at || at++ - job->id >= ID_SIZE || !job->state || !g_strv_contains(states, job->state) ||
        sc_count_scan(&at, &index) != SC_COUNT_OK || strcmp(at, "]") != 0)
        return 0;
    SC_EACH (const ScDiag, diag, job->request->diags.list) {
        if (diag->code == SC_CODE_UNREAD_INPUT)
            return 0;
    }
    return index;
}

/* All that the answer for a job depends on. */
static const char *key_of(ScArena *arena, const ScJob *job)
{
    ScList parts = sc_request_words(arena, job->request, SC_OPT_EVALUATED | SC_OPT_UNEVALUATED);
    sc_list_add(arena, &parts,
                sc_printf(arena, "%s %s %d %d %u " SC_COUNT, job->state, job->user ? job->user : "",
                          job->tasks_known, job->resreq_known, job->allocation.length,
                          sc_job_slots(job)));
    SC_EACH (const ScPendingReason, reason, job->reasons)
        sc_list_add(arena, &parts, sc_printf(arena, "%s " SC_COUNT, reason->text, reason->hosts));
    return sc_list_join(arena, parts, "\n");
}

static void close_range(ScArrayGroups *groups)
{
    GString *indices = groups->indices;
    if (indices->len >= INDICES_SIZE)
        return;
    g_string_append_printf(indices, "%s" SC_COUNT, indices->len ? "," : "", groups->start);
    if (groups->end > groups->start)
        g_string_append_printf(indices, "-" SC_COUNT, groups->end);
}

static gboolean fail_to_write(GError **error)
{
    return sc_fail(error, SC_FAILURE_INPUT, "could not write to a temporary file");
}

static gboolean close_group(ScArrayGroups *groups, GError **error)
{
    Group *group = &groups->group;
    if (!group->count)
        return TRUE;
    group->is_whole &= groups->start == 1 && !groups->indices->len;
    close_range(groups);
    if (groups->indices->len < INDICES_SIZE)
        g_strlcpy(group->indices, groups->indices->str, sizeof group->indices);
    groups->file = groups->file ? groups->file : tmpfile();
    gboolean written = groups->file && fwrite(group, sizeof *group, 1, groups->file) == 1;
    memset(group, 0, sizeof *group);
    g_string_truncate(groups->indices, 0);
    return written || fail_to_write(error);
}

gboolean sc_array_groups_note(ScArrayGroups *groups, const ScJob *job, GError **error)
{
    Group *group = &groups->group;
    gint64 index = joinable_index(job);
    if (!index)
        return close_group(groups, error);
    g_autoptr(ScArena) arena = sc_arena_new();
    const char *array = sc_strndup(arena, job->id, strcspn(job->id, "["));
    const char *key = key_of(arena, job);
    gboolean same_array = strcmp(array, group->array) == 0;
    /* A ticket may show the same element twice. */
    if (same_array && strcmp(key, groups->key->str) == 0 &&
        (index < groups->start || index > groups->end)) {
        if (index != groups->end + 1) {
            close_range(groups);
            groups->start = index;
        }
        groups->joined++;
    } else {
        group->is_whole &= !same_array;
        if (!close_group(groups, error))
            return FALSE;
        g_strlcpy(group->array, array, sizeof group->array);
        g_string_assign(groups->key, key);
        group->is_whole = !same_array && !sc_job_has_started(job);
        groups->start = index;
    }
    groups->end = index;
    group->count++;
    return TRUE;
}

gint64 sc_array_groups_rewind(ScArrayGroups *groups, GError **error)
{
    gboolean done =
        close_group(groups, error) &&
        (!groups->file || fseek(groups->file, 0, SEEK_SET) == 0 || fail_to_write(error));
    return done ? groups->joined : -1;
}

const ScElements *sc_array_groups_next(ScArrayGroups *groups, const ScJob *job)
{
    Group *group = &groups->group;
    ScElements *elements = &groups->elements;
    if (!groups->joined || !joinable_index(job))
        return NULL;
    if (elements->position == elements->count) {
        if (fread(group, sizeof *group, 1, groups->file) != 1)
            return NULL;
        gboolean by_indices = *group->indices && !group->is_whole;
        (void)g_snprintf(groups->id, sizeof groups->id, by_indices ? "%s[%s]" : "%s", group->array,
                         group->indices);
        *elements = (ScElements){groups->id, *group->indices ? group->indices : NULL, group->count,
                                 .position = 0};
    }
    elements->position++;
    return elements->count > 1 ? elements : NULL;
}
