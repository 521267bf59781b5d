/* Cuts the rows of the tables of bjobs into cells. */
#include "read/jobs/readers.h"

#include "read/commands/prompt.h"
#include "read/words.h"

#include <string.h>

#define HEADING_CHARACTERS G_CSET_A_2_Z G_CSET_DIGITS "_%"

/* The widths at which the default table cuts names. */
enum { USER_WIDTH = 7, QUEUE_WIDTH = 10 };

struct ScJobTable {
    guint columns;
    char *headings[SC_MAX_COLUMNS];
    gsize starts[SC_MAX_COLUMNS];
    char delimiter;    /* '\0' for blanks */
    gboolean standard; /* not made with -o */
    gboolean wide;
    char names[]; /* holds the headings, each at its offset in the header */
};

typedef struct {
    const ScJobTable *table;
    char *cells[SC_MAX_COLUMNS]; /* NULL if it is not clear which words belong to it */
} Row;

/* Returns -1 if the table has no such column. */
static int column_of(const ScJobTable *table, const char *heading)
{
    for (guint i = 0; i < table->columns; i++) {
        if (strcmp(table->headings[i], heading) == 0)
            return (int)i;
    }
    return -1;
}

ScJobTable *sc_job_table_new(const char *header, gboolean wide)
{
    if (!strstr(header, "JOBID"))
        return NULL;
    ScJobTable *table = g_malloc0(sizeof *table + strlen(header) + 1);
    table->wide = wide;
    table->standard =
        sc_after_words(header, "JOBID USER STAT QUEUE FROM_HOST") && strstr(header, "SUBMIT_TIME");
    table->delimiter = header[strspn(header, HEADING_CHARACTERS " ")];
    const char *at = header;
    for (gsize length;
         table->columns < SC_MAX_COLUMNS && (length = strspn(at, HEADING_CHARACTERS));) {
        table->starts[table->columns] = (gsize)(at - header);
        table->headings[table->columns++] = memcpy(table->names + (at - header), at, length);
        at = sc_skip_blanks(at + length);
        if (*at && *at == table->delimiter)
            at = sc_skip_blanks(at + 1);
    }
    /* bhist's table has a column for each state. */
    if (!*at && column_of(table, "JOBID") >= 0 && column_of(table, "PSUSP") < 0)
        return table;
    g_free(table);
    return NULL;
}

gboolean sc_job_table_is_standard(const ScJobTable *table)
{
    return table && table->standard;
}

static void set_cell(Row *row, guint column, const char *start, const char *end)
{
    row->cells[column] = g_strstrip(g_strndup(start, (gsize)(end - start)));
}

static gboolean may_hold_blanks(const char *heading)
{
    static const char *const parts[] = {
        "RESREQ",      "REASON",     "TIME",     "MEM",       "SWAP",     "JOB_NAME", "COMMAND",
        "DESCRIPTION", "DEPENDENCY", "CPU_USED", "ASK_HOSTS", "COMPLETE", "LIMIT"};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (strstr(heading, parts[i]))
            return TRUE;
    }
    return FALSE;
}

/* Finds the first `delimiter` that is outside brackets and is not part of " || ". */
static const char *unbracketed(const char *text, char delimiter)
{
    gint64 depth = 0;
    for (; *text && (depth > 0 || *text != delimiter); text++) {
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        if (g_str_has_prefix(text, " || ") || g_str_has_prefix(text, "}||{"))
            text += 2;
    }
    return text;
}

static void split_delimited(Row *row, const char *text)
{
    const ScJobTable *table = row->table;
    const char delimiter[] = {table->delimiter, '\0'};
    for (guint i = 0; i < table->columns && *text; i++) {
        const char *end = text + strcspn(text, delimiter);
        if (may_hold_blanks(table->headings[i]))
            end = i + 1 == table->columns ? text + strlen(text) : unbracketed(text, *delimiter);
        /* If a bracket is never closed, the value was cut, so the brackets are ignored. */
        if (!*end && i + 1 < table->columns)
            end = text + strcspn(text, delimiter);
        /* The ";" that ends a pending reason is not a delimiter. */
        if (strcmp(table->headings[i], "PEND_REASON") == 0 && end > text &&
            g_str_has_prefix(end, ";;"))
            end++;
        set_cell(row, i, text, end);
        text = *end ? end + 1 : end;
    }
}

/* Cuts the row where the headings start. If words do not start there, it returns FALSE instead. */
static gboolean split_aligned(Row *row, const char *text)
{
    const ScJobTable *table = row->table;
    gsize length = strlen(text);
    for (guint i = 1; i < table->columns; i++) {
        gsize start = table->starts[i];
        if (start >= length || text[start - 1] != ' ' || text[start] == ' ')
            return FALSE;
    }
    for (guint i = 0; i < table->columns; i++)
        set_cell(row, i, text + table->starts[i],
                 text + (i + 1 < table->columns ? table->starts[i + 1] : length));
    return TRUE;
}

static const char *requirement_end(const char *text)
{
    for (;;) {
        const char *end = unbracketed(text, ' ');
        text = sc_skip_blanks(end);
        gsize length = sc_word_length(text);
        if (!length || (strcspn(text, "[{") >= length && *text != '+'))
            return end;
    }
}

/* Returns the length of the cell at `text`, or 0 if its content does not show where it ends. */
static gsize cell_length(const ScJobTable *table, guint column, const char *text)
{
    const char *heading = table->headings[column];
    if (!may_hold_blanks(heading) || g_str_has_prefix(text, "- "))
        return sc_word_length(text);
    const char *semicolon = strcmp(heading, "PEND_REASON") == 0 ? strrchr(text, ';') : NULL;
    if (semicolon)
        return (gsize)(semicolon + 1 - text);
    if (g_str_has_suffix(heading, "RESREQ") && column + 1 < table->columns &&
        strcmp(table->headings[column + 1], "PEND_REASON") == 0)
        return (gsize)(requirement_end(text) - text);
    return 0;
}

/* Takes cells from the left and from the right. One cell between them may have many words. */
static void split_words(Row *row, const char *text)
{
    const ScJobTable *table = row->table;
    guint first = 0;
    guint last = table->columns - 1;
    for (gsize length; first < last && (length = cell_length(table, first, text)); first++) {
        set_cell(row, first, text, text + length);
        text = sc_skip_blanks(text + length);
    }
    const char *end = text + strlen(text);
    for (; last > first; last--) {
        const char *start = end;
        while (start > text && !sc_is_blank(start[-1]))
            start--;
        if (may_hold_blanks(table->headings[last]) && (end - start != 1 || *start != '-'))
            break;
        set_cell(row, last, start, end);
        for (end = start; end > text && sc_is_blank(end[-1]);)
            end--;
    }
    if (first == last)
        set_cell(row, first, text, end);
    else if (g_str_has_suffix(table->headings[first], "RESREQ") &&
             !g_str_has_suffix(table->headings[first + 1], "RESREQ"))
        set_cell(row, first, text, requirement_end(text));
}

static guint count_words(const char *text)
{
    guint count = 0;
    for (; *text; text = sc_next_word(text))
        count++;
    return count;
}

static void split_each_word(Row *row, const char **text, guint columns)
{
    for (guint i = 0; i < columns; i++, *text = sc_next_word(*text))
        set_cell(row, i, *text, *text + sc_word_length(*text));
}

/* Splits a row of the default table. The job's name may be its whole command, so it is kept only
 * for the index of an array element. */
static void split_standard(Row *row, const char *line)
{
    enum { STAT = 2, EXEC_HOST = 5 };
    const ScJobTable *table = row->table;
    const char *text = line;
    split_each_word(row, &text, EXEC_HOST);
    int name = column_of(table, "JOB_NAME");
    if (column_of(table, "EXEC_HOST") == EXEC_HOST && *text) {
        gboolean skipped =
            name > EXEC_HOST && (gsize)(text - line) == table->starts[name] && text[-2] == ' ';
        if (!skipped && strcmp(row->cells[STAT], "PEND") != 0 &&
            strcmp(row->cells[STAT], "PSUSP") != 0)
            set_cell(row, EXEC_HOST, text, text + sc_word_length(text));
    }
    const char *bracket = g_strrstr(text, "] ");
    if (bracket && name >= EXEC_HOST)
        set_cell(row, (guint)name, text, bracket + 1);
}

static const char *find_cell(const void *record, const char *heading)
{
    const Row *row = record;
    int column = column_of(row->table, heading);
    return column < 0 ? NULL : row->cells[column];
}

static gboolean read_cells(Row *row, ScJobMatcher *matcher)
{
    static const char *const states[] = {"PEND", "PSUSP",    "RUN",   "USUSP", "SSUSP",
                                         "DONE", "EXIT",     "UNKWN", "WAIT",  "ZOMBI",
                                         "PROV", "FWD_PEND", NULL};
    enum { USER = 1, QUEUE = 3 };
    const char *state = find_cell(row, "STAT");
    if (state && !g_strv_contains(states, state))
        return FALSE;
    gboolean cuts = row->table->standard && !row->table->wide;
    if (cuts && strlen(row->cells[USER]) == USER_WIDTH)
        *row->cells[USER] = '\0';
    /* A queue name that may be cut must not replace the whole name from an earlier entry. */
    g_autofree char *queue = NULL;
    if (cuts && strlen(row->cells[QUEUE]) == QUEUE_WIDTH)
        queue = g_steal_pointer(&row->cells[QUEUE]);
    ScJobDraft *draft = sc_job_record_read(row, find_cell, matcher);
    if (draft && queue && !draft->values[SC_JOB_QUEUE]) {
        sc_draft_set(draft, SC_JOB_QUEUE, queue);
        draft->queue_may_be_cut = TRUE;
    }
    return draft != NULL;
}

gboolean sc_job_table_read_row(const ScJobTable *table, const char *line, ScJobMatcher *matcher)
{
    Row row = {.table = table};
    if (table->standard)
        split_standard(&row, line);
    else if (table->delimiter)
        split_delimited(&row, line);
    else if (count_words(line) == table->columns)
        split_each_word(&row, &line, table->columns);
    else if (!split_aligned(&row, line))
        split_words(&row, line);
    gboolean is_row = read_cells(&row, matcher);
    for (guint i = 0; i < table->columns; i++)
        g_free(row.cells[i]);
    return is_row;
}
