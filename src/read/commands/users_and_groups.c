/* Reads busers, bugroup, bmgroup and the table of bapp. */
#include "read/commands/readers.h"

enum {
    GROUP_NAME_WIDTH = 12, /* without -w */
    SHORTEST_WRAP = 56,    /* mail does not break lines shorter than this */
    HANGING_INDENT = 8,    /* a line indented this far continues the members above it */
};

/* A group may be marked with a slash. */
static const char *read_user(ScArena *arena, const char *cell)
{
    const char *name = strchr(cell, '/') ? sc_strndup(arena, cell, strcspn(cell, "/")) : cell;
    return sc_cell_name(arena, name) ? cell : NULL;
}

static const ScColumn busers_columns[] = {
    {"USER/GROUP", "USER_NAME", read_user, SC_COLUMN_NAME, 0},
    {"JL/P", "JL/P", sc_cell_number, SC_COLUMN_DASH_UNSET, 0},
    {"MAX", "MAX_JOBS", sc_cell_count, SC_COLUMN_DASH_UNSET, 0},
    {"NJOBS", NULL, sc_cell_count, 0, 0},
    {"PEND", NULL, sc_cell_count, 0, 0},
    {"RUN", "RUN", sc_cell_count, 0, 0},
    {"SSUSP", "SSUSP", sc_cell_count, 0, 0},
    {"USUSP", "USUSP", sc_cell_count, 0, 0},
    {"RSV", NULL, sc_cell_count, 0, 0},
    {"MPEND", "MAX_PEND_SLOTS", sc_cell_count, SC_COLUMN_DASH_UNSET, 0},
    {"PJOBS", NULL, sc_cell_count, 0, 0},
    {"MPJOBS", "MAX_PEND_JOBS", sc_cell_count, SC_COLUMN_DASH_UNSET, 0},
    {0},
};

const ScForm sc_busers_form = {
    .command = "busers",
    .kind = SC_REC_USER,
    .columns = busers_columns,
    .default_header = "USER/GROUP JL/P MAX",
};

static void add_names(GHashTable *names, ScList records, const char *key)
{
    SC_EACH (const ScRecord, record, records) {
        SC_EACH (const ScField, field, record->fields) {
            if (sc_field_has_key(field, key))
                g_hash_table_add(names, g_strndup(field->value, strcspn(field->value, "/@")));
        }
    }
}

/* The names whose rows can matter to the only user; NULL if any row can. If lsb.users is known in
 * full, the row of a name that it lacks tells only what that other user has in use. */
static GHashTable *wanted_users(const ScRecords *records)
{
    if (!records->only_user || records->coverage[SC_REC_USER] != SC_COVERS_ALL)
        return NULL;
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(names, g_strdup(records->only_user));
    add_names(names, records->by_kind[SC_REC_USER], "USER_NAME");
    add_names(names, records->by_kind[SC_REC_USER_GROUP], "GROUP_NAME");
    return names;
}

void sc_read_users(ScTranscript *in, const ScForm *form)
{
    /* busers lists only the caller unless asked for more, and never the "@" rows of lsb.users. */
    in->command.partial = TRUE;
    g_autoptr(GHashTable) wanted = in->command.fields ? NULL : wanted_users(in->records);
    sc_read_listing_of(in, form, wanted);
}

static const ScColumn bapp_columns[] = {
    {"APPLICATION_NAME", "NAME", sc_cell_name, SC_COLUMN_NAME, 20},
    {"NJOBS", NULL, sc_cell_count, 0, 0},
    {"PEND", NULL, sc_cell_count, 0, 0},
    {"RUN", NULL, sc_cell_count, 0, 0},
    {"SUSP", NULL, sc_cell_count, 0, 0},
    {"APP_NAME", "NAME", sc_cell_name, SC_COLUMN_NAME, 15},
    {0},
};

/* bapp has two headings for the name. The second form skips the first column, to use the other. */
const ScForm sc_bapp_forms[2] = {
    {"bapp", SC_REC_APPLICATION, bapp_columns, "APPLICATION_NAME NJOBS", NULL, NULL},
    {"bapp", SC_REC_APPLICATION, bapp_columns + 1, "APP_NAME NJOBS", NULL, NULL},
};

const ScForm sc_bugroup_form = {
    .command = "bugroup", .kind = SC_REC_USER_GROUP, .default_header = "USERS"};
const ScForm sc_bmgroup_form = {
    .command = "bmgroup", .kind = SC_REC_HOST_GROUP, .default_header = "HOSTS"};

gboolean sc_starts_groups(ScTranscript *in, const ScForm *form)
{
    const char *rest = sc_after_words(in->text, "GROUP_NAME");
    if (rest && sc_after_words(rest, "CONDENSE"))
        rest = sc_next_word(rest);
    return rest && sc_after_words(rest, form->default_header);
}

static gsize indent_of(const ScTranscript *in)
{
    return strspn(in->line.text, "> \t");
}

/* Adds the names up to the list of administrators. Returns FALSE if the line is ordinary text. */
static gboolean add_members(ScArena *arena, ScList *members, const char *text)
{
    if (sc_after_words(text, "all hosts") || sc_after_words(text, "all users"))
        text = "all";
    for (; *text && *text != '('; text = sc_next_word(text)) {
        char *name = sc_strndup(arena, text, sc_word_length(text));
        if (strchr(",.:;?", name[strlen(name) - 1]))
            return FALSE;
        if (strcmp(name, "-") != 0)
            sc_list_add(arena, members, name);
    }
    return TRUE;
}

static gsize second_column(const char *text)
{
    return (gsize)(sc_next_word(text) - text);
}

/* Reads one group. If the current line is not a group, returns FALSE and does not move. `column` is
 * the offset of the second heading. */
static gboolean read_group(ScTranscript *in, const ScForm *form, gboolean has_condense,
                           gsize column)
{
    ScArena *arena = in->records->arena;
    const char *name = sc_cell_name(arena, sc_strndup(arena, in->text, sc_word_length(in->text)));
    const char *rest = sc_next_word(has_condense ? sc_next_word(in->text) : in->text);
    ScList members = {0};
    if (!name || !add_members(arena, &members, rest))
        return FALSE;
    gint64 line = in->line.number;
    gsize hanging = indent_of(in) + HANGING_INDENT;
    gboolean aligned = second_column(in->text) == column;
    for (gboolean goes_on = TRUE; goes_on;) {
        gboolean may_wrap = aligned && strlen(in->text) >= SHORTEST_WRAP;
        sc_transcript_advance(in);
        goes_on = in->kind == SC_LINE_TEXT &&
                  (indent_of(in) >= hanging || (may_wrap && second_column(in->text) < column &&
                                                !sc_transcript_at_boundary(in))) &&
                  add_members(arena, &members, in->text);
    }
    if (!members.length)
        return TRUE;
    ScRecord *record = sc_transcript_record(in, form->kind, line);
    record->name_truncated = !in->command.wide && strlen(name) == GROUP_NAME_WIDTH;
    sc_transcript_put(in, record, "GROUP_NAME", name);
    sc_transcript_put(in, record, "GROUP_MEMBER", sc_list_join(arena, members, " "));
    return TRUE;
}

void sc_read_groups(ScTranscript *in, const ScForm *form)
{
    gboolean has_condense = sc_has_word(in->text, "CONDENSE");
    gsize column = second_column(in->text);
    sc_transcript_advance_to_text(in);
    for (gboolean more = TRUE; more;)
        more = in->kind == SC_LINE_TEXT && !sc_transcript_at_boundary(in) &&
               read_group(in, form, has_condense, column);
    /* The list is never complete: names may be cut, and compute units and UNIX groups
     * are absent. */
    sc_records_cover(in->records, form->kind,
                     in->command.partial || in->kind == SC_LINE_GAP ? SC_COVERS_SOME
                                                                    : SC_COVERS_PROBABLY_ALL);
}
