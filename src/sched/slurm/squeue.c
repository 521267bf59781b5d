/* Reads the table that squeue prints, in any format of -o or -O. Its columns are stored under the
 * keys of scontrol. */
#include "sched/slurm/readers.h"

#include "base/text.h"
#include "read/words.h"

#include <string.h>

enum { MOST_COLUMNS = 200, SHORTEST_CUT = 3 };

/* What a cell can hold. */
typedef enum { WORD, OPTIONAL_WORD, NUMBER, STATE, TEXT, REASON } CellType;

typedef struct {
    const char *heading, *key;
    CellType type;
    gboolean only_slurm; /* bjobs has no heading that begins in the same way */
} Column;

/* A heading that was cut stands for the first one that begins with it. */
static const Column known_columns[] = {
    {"JOBID", "JobId", NUMBER, FALSE},
    {"PARTITION", "Partition", WORD, TRUE},
    {"USER", "UserId", WORD, FALSE},
    {"ST", "JobState", STATE, TRUE},
    {"STAT", "JobState", STATE, FALSE},
    {"STATE", "JobState", STATE, TRUE},
    {"NODES", "NumNodes", NUMBER, TRUE},
    {"NODELIST", "NodeList", OPTIONAL_WORD, TRUE},
    {"NODELIST(REASON)", "NodeList", REASON, TRUE},
    {"REASON", "Reason", REASON, TRUE},
    {"CPUS", "NumCPUs", NUMBER, TRUE},
    {"CPUS_PER_TASK", "CPUs/Task", WORD, TRUE},
    {"TASKS", "NumTasks", WORD, FALSE},
    {"TIME", NULL, WORD, FALSE},
    {"TIME_LIMIT", "TimeLimit", WORD, TRUE},
    {"START_TIME", "StartTime", WORD, FALSE},
    {"QOS", "QOS", WORD, TRUE},
    {"ACCOUNT", "Account", WORD, TRUE},
    {"FEATURES", "Features", WORD, TRUE},
    {"OVER_SUBSCRIBE", "OverSubscribe", WORD, TRUE},
    {"TRES_ALLOC", "TRES", WORD, TRUE},
    {"TRES_PER_NODE", "TresPerNode", WORD, TRUE},
    {"TRES_PER_JOB", "TresPerJob", WORD, TRUE},
    {"REQ_NODES", "ReqNodeList", OPTIONAL_WORD, TRUE},
    {"EXC_NODES", "ExcNodeList", OPTIONAL_WORD, TRUE},
    /* This column does not say whether the memory is for each CPU or for each node. */
    {"MIN_MEMORY", "(least memory)", WORD, TRUE},
    {"NAME", NULL, TEXT, FALSE},
    {"COMMAND", NULL, TEXT, FALSE},
    {"COMMENT", NULL, TEXT, FALSE},
    {"WORK_DIR", NULL, TEXT, FALSE},
};

/* The reasons that have blanks in them. */
static const char *const long_reasons[] = {
    "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions",
    "ReqNodeNotAvail, May be reserved for other job",
    "ReqNodeNotAvail, Reserved for maintenance",
    "ReqNodeNotAvail, UnavailableNodes:",
    "job requeued in held state",
    "launch failed requeued held",
    "user env retrieval failed requeued held",
};

typedef struct {
    const char *separators;
    gboolean is_padded; /* blanks line its columns up */
    guint count;
    const Column *columns[MOST_COLUMNS];
    gsize starts[MOST_COLUMNS];
    gboolean lost_row; /* one could not be read, and no job has a warning about it yet */
} Table;

static const Column *column_named(const char *heading)
{
    static const Column unknown = {"", NULL, WORD, FALSE};
    const Column *found = &unknown;
    for (gsize i = G_N_ELEMENTS(known_columns); i-- > 0;) {
        const char *whole = known_columns[i].heading;
        if (strcmp(whole, heading) == 0)
            return &known_columns[i];
        /* TIME_L and TRES_PER_ are the starts of several headings. */
        if (strlen(heading) >= SHORTEST_CUT && g_str_has_prefix(whole, heading) &&
            !g_str_has_suffix(heading, "_L") && !g_str_has_suffix(heading, "_"))
            found = &known_columns[i];
    }
    return found;
}

/* Returns FALSE if `text` is not a header of squeue. A script or a spreadsheet may have put the
 * headings in quotes or in lower case. */
static gboolean read_header(const char *text, Table *table)
{
    const char *mark = strpbrk(text, "|;,");
    *table = (Table){.separators = !mark          ? (strchr(text, '\t') ? "\t" : " ")
                                   : *mark == '|' ? "|"
                                   : *mark == ';' ? ";"
                                                  : ","};
    gboolean has_id = FALSE;
    gboolean is_slurm = FALSE;
    guint unknown = 0;
    for (const char *at = text; *at && table->count < MOST_COLUMNS;) {
        gsize length = strcspn(at, table->separators);
        g_autofree char *heading = g_ascii_strup(at, (gssize)length);
        const Column *column = column_named(g_strstrip(g_strdelimit(heading, "\"", ' ')));
        unknown += !*column->heading && *heading;
        has_id |= column == &known_columns[0];
        is_slurm |= column->only_slurm &&
                    (strlen(heading) > SHORTEST_CUT || g_str_equal(heading, column->heading));
        table->starts[table->count] = (gsize)(at - text);
        table->columns[table->count++] = column;
        at += length + (at[length] != '\0');
        table->is_padded |= *at == ' ' && *table->separators == ' ';
        at += strspn(at, " ");
    }
    /* A sentence can name a job's id and its partition too, but most of its words are others. */
    gboolean is_sentence = strpbrk(text, G_CSET_a_2_z) &&
                           (strpbrk(text, G_CSET_DIGITS "=") ||
                            unknown > table->count / (*table->separators == ' ' ? 4 : 2));
    return has_id && is_slurm && !is_sentence;
}

/* The length of the start of `text` that belongs to one cell, even if it has separators in it. */
static gsize unbroken_length(const char *text, const char *separators)
{
    const char *inner = text + (*text == '(');
    gsize longest = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(long_reasons); i++) {
        gsize same = 0;
        while (inner[same] && inner[same] == long_reasons[i][same])
            same++;
        if (!long_reasons[i][same] || strchr(separators, inner[same]))
            longest = MAX(longest, same + (gsize)(inner - text));
    }
    gsize opening = *text == '(' ? 0 : strcspn(text, "[ |;,\t");
    const char *end =
        *text == '(' || text[opening] == '[' ? strchr(text, *text == '(' ? ')' : ']') : NULL;
    return MAX(longest, end ? (gsize)(end - text) : 0);
}

/* The length of a cell in double quotes, in which a quote is written twice; 0 for any other. */
static gsize quoted_length(const char *text, const char *separators)
{
    const char *end = text;
    while (end && *end == '"') {
        end = strchr(end + 1, '"');
        end = end ? end + 1 : NULL;
    }
    return end && strchr(separators, *end) ? (gsize)(end - text) : 0;
}

/* Returns the cells as strings. */
static ScList split_row(ScArena *arena, const Table *table, const char *text)
{
    ScList cells = {0};
    for (const char *at = text; *at && cells.length <= 2 * MOST_COLUMNS; at += strspn(at, " ")) {
        gsize quoted = quoted_length(at, table->separators);
        gsize length = quoted ? quoted : unbroken_length(at, table->separators);
        length += strcspn(at + length, table->separators);
        sc_list_add(arena, &cells,
                    g_strstrip(quoted ? sc_strndup(arena, at + 1, length - 2)
                                      : sc_strndup(arena, at, length)));
        at += length + (at[length] != '\0');
    }
    return cells;
}

/* Gives each column a cell. A column of text gets those that are too many. If there are too few,
 * the columns that can be empty are. Returns an empty list if that is not enough. */
static ScList assign_cells(ScArena *arena, const Table *table, ScList cells)
{
    ScList assigned = {0};
    gboolean shows_empty = *table->separators != ' ';
    guint next = 0;
    for (guint i = 0; i < table->count; i++) {
        CellType type = table->columns[i]->type;
        gint64 spare = (gint64)cells.length - next - (table->count - i);
        gboolean is_empty = shows_empty ? next == cells.length && i + 1 == table->count
                                        : spare < 0 && type == OPTIONAL_WORD;
        if (!is_empty && next == cells.length)
            return (ScList){0};
        sc_list_add(arena, &assigned, is_empty ? "" : cells.items[next++]);
        next += type == TEXT && spare > 0 ? (guint)spare : 0;
    }
    return next == cells.length ? assigned : (ScList){0};
}

/* With -O, each cell starts under its heading, and a long one touches the next. */
static ScList slice_row(ScArena *arena, const Table *table, const char *text)
{
    ScList cells = {0};
    gsize length = strlen(text);
    for (guint i = 0; table->is_padded && i < table->count; i++) {
        gsize start = MIN(table->starts[i], length);
        gsize end = i + 1 < table->count ? MIN(table->starts[i + 1], length) : length;
        const char *cell = g_strchomp(sc_strndup(arena, text + start, end - start));
        if (*cell == ' ' || (table->columns[i]->type < TEXT && strchr(cell, ' ')))
            return (ScList){0};
        sc_list_add(arena, &cells, cell);
    }
    return cells;
}

static gboolean suits(const Table *table, ScList cells)
{
    for (guint i = 0; i < cells.length; i++) {
        const char *cell = cells.items[i];
        CellType type = table->columns[i]->type;
        if ((type == NUMBER && !g_ascii_isdigit(*cell)) ||
            (type == STATE && (!*cell || cell[strspn(cell, G_CSET_A_2_Z "_")])))
            return FALSE;
    }
    return cells.length > 0;
}

static void store_row(ScForeignListing *in, const Table *table, ScList cells)
{
    guint id = 0;
    while (table->columns[id] != &known_columns[0])
        id++;
    sc_slurm_open_record(in, cells.items[id], FALSE);
    for (guint i = 0; i < cells.length; i++) {
        const Column *column = table->columns[i];
        const char *cell = cells.items[i];
        gboolean is_reason = *cell == '(' && column->key && strcmp(cell, "(null)") != 0 &&
                             (column->type == REASON || column->type == OPTIONAL_WORD);
        g_autofree char *value =
            g_strndup(cell + is_reason, is_reason ? strcspn(cell + 1, ")") : strlen(cell));
        if (column->key)
            sc_foreign_record_set(in->record, is_reason ? "Reason" : column->key, value);
    }
    sc_foreign_record_set(in->record, "(squeue)", "yes");
}

static gboolean read_row(ScForeignListing *in, const Table *table, const char *text)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList cells = slice_row(scratch, table, text);
    if (!suits(table, cells))
        cells = assign_cells(scratch, table, split_row(scratch, table, text));
    if (!suits(table, cells))
        return FALSE;
    store_row(in, table, cells);
    return TRUE;
}

/* A pending job in the default format can be recognised without the header. */
static gboolean read_lone_row(ScForeignListing *in, const char *text)
{
    Table table;
    return g_ascii_isdigit(*text) && g_str_has_suffix(text, ")") && strstr(text, " PD ") &&
           read_header("JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)", &table) &&
           read_row(in, &table, text);
}

/* Whether a line that could not be read was probably a row, and so does not end the table. */
static gboolean resembles_row(const Table *table, const char *text)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    return !strstr(text, "JOBID") && (*table->separators != ' ' || g_ascii_isdigit(*text)) &&
           split_row(scratch, table, text).length > MAX(table->count / 2, 1);
}

/* Returns FALSE at the end of the table. */
static gboolean continue_table(ScForeignListing *in, Table *table, const char *text)
{
    if (!read_row(in, table, text)) {
        if (!resembles_row(table, text))
            return FALSE;
        table->lost_row = TRUE;
    }
    if (table->lost_row && in->record) {
        if (!in->record->draft->unread.length)
            sc_draft_warn(
                in->record->draft,
                "a row of squeue next to this job does not match the header, and is left out");
        table->lost_row = FALSE;
    }
    return TRUE;
}

gboolean sc_read_squeue_line(ScForeignListing *in, const char *text)
{
    Table table;
    gboolean names_id = strstr(text, "JOB") || strstr(text, "jobid") || strstr(text, "JobI") ||
                        strstr(text, "Jobid");
    if (names_id && read_header(text, &table)) {
        g_free(in->table);
        in->table = memcpy(g_new(Table, 1), &table, sizeof table);
        return TRUE;
    }
    if (in->table && continue_table(in, in->table, text))
        return TRUE;
    if (text[strspn(text, ".")])
        g_clear_pointer(&in->table, g_free);
    return read_lone_row(in, text);
}
