/* Builds the user groups and the users' limits of lsb.users, and the list of administrators. */
#include "cluster/build/steps.h"

#include "cluster/members.h"

#include <math.h>

const char *const sc_user_columns[SC_USER_COLUMNS] = {"MAX_JOBS", "JL/P", "MAX_PEND_JOBS",
                                                      "MAX_PEND_SLOTS"};

static void build_groups(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    ScList list = sc_builder_records(builder, SC_REC_USER_GROUP);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, SC_REC_USER_GROUP, record, NULL};
        ScUserGroup group = {sc_entry_required(&entry, "GROUP_NAME"),
                             .members =
                                 sc_field_words(builder, sc_entry_field(&entry, "GROUP_MEMBER"))};
        if (!group.name)
            continue;
        if (g_hash_table_contains(state->user_groups, group.name)) {
            if (builder->records->coverage[SC_REC_USER_GROUP] == SC_COVERS_ALL)
                sc_entry_redefines(&entry, sc_list_first(list), "group", group.name);
            continue;
        }
        group.marked = sc_printf(builder->arena, "%s/", group.name);
        sc_list_add(builder->arena, &state->user_group_list,
                    SC_COPY(builder->arena, ScUserGroup, &group));
        g_hash_table_insert(state->user_groups, (char *)group.name,
                            sc_list_last(state->user_group_list));
        SC_EACH (char, member, group.members)
            g_hash_table_add(state->known_users, member + (*member == '~'));
    }
}

/* Whether a row of busers is to be ignored. It shows the limit in force, which lsb.users may
 * already give through the row of a group. Its "default" row cannot be used without the "group@"
 * rows that take priority over it, and busers does not show those. */
static gboolean adds_nothing(const ScBuilder *builder, const ScRecord *record, const char *name)
{
    if (record->rank == SC_RANK_CONFIG)
        return FALSE;
    return strcmp(name, "default") == 0 ||
           (record->rank == SC_RANK_SAVED && !builder->trust_saved &&
            builder->records->coverage[SC_REC_USER] == SC_COVERS_ALL);
}

/* The columns of lsb.users that are compared with what busers shows. */
static const ScUserColumn shown_columns[] = {SC_USER_SLOTS, SC_USER_SLOTS_PER_CPU};

/* A key for an amount in a column. It is rounded to one decimal, because busers may round it too.
 * NULL if the amount is not set. */
static void *shown_amount(ScUserColumn column, const ScField *field)
{
    const char *text = field ? field->value : "";
    double amount = 0;
    if (!sc_number_scan(&text, &amount))
        return NULL;
    gsize tenths = (gsize)rint(MIN(amount, G_MAXINT32) * 10);
    return GSIZE_TO_POINTER(tenths * SC_USER_COLUMNS + column + 1);
}

static void disagree(ScBuilder *builder, const char *name, const ScField *trusted,
                     const ScField *other)
{
    sc_builder_disagree(builder, NULL, sc_printf(builder->arena, "%s of %s", other->key, name),
                        trusted, other);
}

static void compare_rows(const ScEntry *entry, const ScRecord *trusted, const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(shown_columns) && trusted->rank != entry->record->rank;
         i++) {
        const char *key = sc_user_columns[shown_columns[i]];
        const ScField *first = sc_record_field(trusted, key, entry->builder->minute);
        const ScField *other = sc_entry_field(entry, key);
        if (sc_field_is_set(first) && other &&
            shown_amount(shown_columns[i], first) != shown_amount(shown_columns[i], other))
            disagree(entry->builder, name, first, other);
    }
}

/* The rows of lsb.users that give their limits to users who have no row: "default" and "group@". */
typedef struct {
    GHashTable *amounts; /* each shown_amount that one of them has */
    const ScField *first[G_N_ELEMENTS(shown_columns)];
} CommonRows;

static void note_common_row(const ScEntry *entry, CommonRows *common)
{
    for (gsize i = 0; i < G_N_ELEMENTS(shown_columns); i++) {
        const ScField *field = sc_entry_set_field(entry, sc_user_columns[shown_columns[i]]);
        g_hash_table_add(common->amounts, shown_amount(shown_columns[i], field));
        common->first[i] = common->first[i] ? common->first[i] : field;
    }
}

/* Notes a limit in a row of busers that none of the common rows can have given to that user. */
static void compare_with_common_rows(const ScEntry *entry, const CommonRows *common,
                                     const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(shown_columns); i++) {
        const ScField *field =
            common->first[i] ? sc_entry_set_field(entry, sc_user_columns[shown_columns[i]]) : NULL;
        if (field && !g_hash_table_contains(common->amounts, shown_amount(shown_columns[i], field)))
            disagree(entry->builder, name, common->first[i], field);
    }
}

static const ScUserRow *add_row(const ScEntry *entry, const char *name)
{
    ScArena *arena = entry->builder->arena;
    ScClusterState *state = entry->builder->state;
    ScUserRow *row =
        SC_MAKE(arena, ScUserRow, name, sc_arena_own(arena, sc_member_name(name), g_free),
                g_str_has_suffix(name, "@") || g_str_has_suffix(name, "@/"),
                .location = sc_file_line_text(arena, entry->record->file, entry->record->line));
    for (ScUserColumn column = 0; column < SC_USER_COLUMNS; column++) {
        const ScField *field = sc_entry_field(entry, sc_user_columns[column]);
        gint64 count = 0;
        double number = 0;
        gboolean is_set = column == SC_USER_SLOTS_PER_CPU ? sc_entry_number(entry, field, &number)
                                                          : sc_entry_count(entry, field, &count);
        row->amounts[column] = is_set ? number + (double)count : INFINITY;
        state->user_columns[column] |= is_set;
    }
    sc_list_add(arena, &state->user_rows, row);
    if (strcmp(row->name, name) == 0 && entry->record->rank == SC_RANK_CONFIG)
        g_hash_table_add(state->known_users, (char *)name);
    return row;
}

/* busers may show as "name/" a group that lsb.users writes without the slash. `has_slashes`
 * says whether any name in `seen` has one. */
static const ScRecord *find_earlier(GHashTable *seen, const ScRecord *record, const char *name,
                                    gboolean has_slashes)
{
    const ScRecord *same = g_hash_table_lookup(seen, name);
    if (same || !(has_slashes || strchr(name, '/')))
        return same;
    g_autofree char *other_spelling = g_str_has_suffix(name, "/")
                                          ? g_strndup(name, strlen(name) - 1)
                                          : g_strconcat(name, "/", NULL);
    const ScRecord *other = g_hash_table_lookup(seen, other_spelling);
    return other && other->rank != record->rank ? other : NULL;
}

static void build_rows(ScBuilder *builder)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) amounts = g_hash_table_new(NULL, NULL);
    CommonRows common = {.amounts = amounts};
    gboolean has_slashes = FALSE;
    ScList list = sc_builder_records(builder, SC_REC_USER);
    SC_EACH (const ScRecord, record, list) {
        ScEntry entry = {builder, SC_REC_USER, record, NULL};
        const char *name = sc_entry_required(&entry, "USER_NAME");
        if (!name)
            continue;
        const ScRecord *earlier = find_earlier(seen, record, name, has_slashes);
        sc_entry_redefines(&entry, earlier, "user", name);
        if (earlier)
            compare_rows(&entry, earlier, name);
        else if (record->rank == SC_RANK_SAVED && !strchr(name, '/'))
            compare_with_common_rows(&entry, &common, name);
        if (earlier || adds_nothing(builder, record, name))
            continue;
        g_hash_table_insert(seen, (char *)name, (void *)record);
        has_slashes |= strchr(name, '/') != NULL;
        const ScUserRow *row = add_row(&entry, name);
        if (record->rank == SC_RANK_CONFIG && (row->each || strcmp(name, "default") == 0))
            note_common_row(&entry, &common);
    }
}

void sc_build_users(ScBuilder *builder)
{
    ScClusterState *state = builder->state;
    state->user_groups = sc_text_table(builder->arena);
    state->known_users = sc_text_table(builder->arena);
    build_groups(builder);
    build_rows(builder);
    ScList list = sc_builder_records(builder, SC_REC_CLUSTER_ADMINS);
    SC_EACH (const ScRecord, record, list)
        sc_list_extend(
            builder->arena, &state->administrators,
            sc_field_words(builder, sc_record_field(record, "ADMINISTRATORS", builder->minute)));
}
