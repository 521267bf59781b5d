/* One hash table leads from each member's name to the groups that list it. It keeps only the hashes
 * of the names, so it may give a group too many, but never misses one. */
#include "cluster/group_index.h"

#include <stdlib.h>
#include <string.h>

/* A group with more levels of groups inside it is not taken as plain. */
enum { MOST_LEVELS = 8 };

/* One member of one group. */
typedef struct {
    guint hash, group;
    guint next; /* the next entry of the same bucket; 0 after the last */
} Entry;

struct ScGroupIndex {
    guint bits;     /* there are 2 to the power of this many buckets */
    guint *buckets; /* the first entry of each */
    Entry *entries; /* from index 1 */
    ScList others;  /* ScUserGroup: those that are not plain */
};

/* Names that differ only in letter case have the same hash. */
static guint hash_name(const char *name)
{
    guint hash = 0;
    for (; *name; name++)
        hash = hash * 131 + ((guchar)*name | ('a' - 'A'));
    return hash * 2654435761U;
}

static guint *bucket_of(const ScGroupIndex *index, guint hash)
{
    return &index->buckets[hash >> (32 - index->bits)];
}

/* The next entry with `hash` after `entry`, or the first if that is NULL. NULL if there is none. */
static const Entry *next_with(const ScGroupIndex *index, guint hash, const Entry *entry)
{
    guint at = entry ? entry->next : *bucket_of(index, hash);
    while (at && index->entries[at].hash != hash)
        at = index->entries[at].next;
    return at ? &index->entries[at] : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define EACH_ENTRY(entry, index, name)                                                             \
    for (const Entry *entry = next_with(index, hash_name(name), NULL); entry;                      \
         entry = next_with(index, entry->hash, entry))
// NOLINTEND(bugprone-macro-parentheses)

static gboolean has_no_marks(const ScUserGroup *group)
{
    SC_EACH (const char, name, group->members) {
        if (name[strcspn(name, "~/@[!")] || strcmp(name, "all") == 0)
            return FALSE;
    }
    return group->members.length > 0;
}

/* Works outwards from the groups that contain no others. `waiting` has, for each group, the number
 * of things that keep it from being plain so far. */
static void count_levels(const ScGroupIndex *index, ScList groups, guint *waiting)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    SC_EACH (const ScUserGroup, group, groups) {
        EACH_ENTRY (entry, index, group->name) {
            waiting[entry->group]++;
        }
    }
    ScList ready = {0};
    SC_EACH (const ScUserGroup, group, groups) {
        if (!waiting[group->position])
            sc_list_add(scratch, &ready, group);
    }
    for (guint levels = 1; levels <= MOST_LEVELS; levels++) {
        ScList outer = {0};
        SC_EACH (ScUserGroup, group, ready) {
            group->plain_levels = levels;
            EACH_ENTRY (entry, index, group->name) {
                if (--waiting[entry->group] == 0)
                    sc_list_add(scratch, &outer, groups.items[entry->group]);
            }
        }
        ready = outer;
    }
}

void sc_index_groups(ScArena *arena, ScClusterState *state)
{
    ScList groups = state->user_group_list;
    if (!groups.length)
        return;
    gsize members = 0;
    SC_EACH (const ScUserGroup, group, groups)
        members += group->members.length;
    guint bits = MIN(g_bit_storage(members / 2), 24);
    ScGroupIndex *index =
        SC_MAKE(arena, ScGroupIndex, bits, SC_NEW_ARRAY(arena, guint, (gsize)1 << bits),
                .entries = SC_NEW_ARRAY(arena, Entry, members + 1));
    g_autofree guint *waiting = g_new0(guint, groups.length);
    for (guint i = 0, added = 0; i < groups.length; i++) {
        ScUserGroup *group = groups.items[i];
        group->position = i;
        waiting[i] = !has_no_marks(group);
        for (guint member = 0; !waiting[i] && member < group->members.length; member++) {
            guint hash = hash_name(group->members.items[member]);
            guint *first = bucket_of(index, hash);
            index->entries[++added] = (Entry){hash, i, *first};
            *first = added;
        }
    }
    count_levels(index, groups, waiting);
    SC_EACH (const ScUserGroup, group, groups) {
        if (!group->plain_levels)
            sc_list_add(arena, &index->others, group);
    }
    state->group_index = index;
}

static int by_position(const void *a, const void *b)
{
    guint x = (*(const ScUserGroup *const *)a)->position;
    guint y = (*(const ScUserGroup *const *)b)->position;
    return (x > y) - (x < y);
}

/* Sorts `groups`, and returns a new list in which each stands once. */
static ScList each_once(ScArena *arena, ScList groups)
{
    if (groups.length < 2)
        return groups;
    qsort(groups.items, groups.length, sizeof(void *), by_position);
    ScList distinct = {0};
    SC_EACH (const ScUserGroup, group, groups) {
        if (group != sc_list_last(distinct))
            sc_list_add(arena, &distinct, group);
    }
    return distinct;
}

static void add_groups_that_list(ScArena *arena, ScList *groups, const ScClusterState *state,
                                 const char *name)
{
    EACH_ENTRY (entry, state->group_index, name) {
        const ScUserGroup *group = state->user_group_list.items[entry->group];
        if (group->plain_levels && group != sc_list_last(*groups))
            sc_list_add(arena, groups, group);
    }
}

ScList sc_plain_groups_with(ScArena *arena, const ScClusterState *state, ScList names)
{
    ScList all = {0};
    ScList latest = {0};
    for (guint i = 0; state->group_index && i < names.length; i++)
        add_groups_that_list(arena, &latest, state, names.items[i]);
    while (latest.length) {
        ScList inner = each_once(arena, latest);
        sc_list_extend(arena, &all, inner);
        latest = (ScList){0};
        SC_EACH (const ScUserGroup, group, inner)
            add_groups_that_list(arena, &latest, state, group->name);
    }
    return each_once(arena, all);
}

gboolean sc_groups_have(ScList groups, const ScUserGroup *group)
{
    return groups.length &&
           bsearch(&group, groups.items, groups.length, sizeof(void *), by_position);
}

ScList sc_with_other_groups(ScArena *arena, const ScClusterState *state, ScList plain_groups)
{
    if (!state->group_index || !state->group_index->others.length)
        return plain_groups;
    ScList all = {0};
    guint next = 0;
    SC_EACH (const ScUserGroup, other, state->group_index->others) {
        while (next < plain_groups.length && by_position(&plain_groups.items[next], &other) < 0)
            sc_list_add(arena, &all, plain_groups.items[next++]);
        sc_list_add(arena, &all, other);
    }
    while (next < plain_groups.length)
        sc_list_add(arena, &all, plain_groups.items[next++]);
    return all;
}
