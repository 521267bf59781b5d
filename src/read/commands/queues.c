/* The columns of bqueues, and how their values are written as keywords of lsb.queues. */
#include "base/error.h"
#include "base/range.h"
#include "base/text.h"
#include "read/commands/readers.h"

#include <math.h>

static const char *read_status(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    return sc_after_prefix(cell, "Open:") || sc_after_prefix(cell, "Closed:") ? cell : NULL;
}

static const char *read_counts(ScArena *arena, const char *cell)
{
    ScList counts = sc_text_split(arena, cell, SC_BLANKS);
    SC_EACH (const char, count, counts) {
        if (!sc_cell_count(arena, count))
            return NULL;
    }
    return sc_list_join(arena, counts, " ");
}

static const char *read_task_limit(ScArena *arena, const char *cell)
{
    const char *fourth = sc_next_word(sc_next_word(sc_next_word(cell)));
    return *fourth ? NULL : read_counts(arena, cell);
}

/* Reads "250 G". A number without a unit is left out, since a wrong unit would refuse good jobs. */
static const char *read_memory_limit(ScArena *arena, const char *cell)
{
    const char *end = cell;
    double value = 0;
    ScUnit unit = SC_BARE;
    if (!sc_number_scan(&end, &value))
        return NULL;
    const char *letters = sc_skip_blanks(end);
    if (!sc_unit_parse(letters, strlen(letters), &unit))
        return NULL;
    if (unit == SC_BARE)
        return "";
    return sc_printf(arena, "%.*s%c", (int)(end - cell), cell, *sc_unit_name(unit));
}

/* Reads "720.0", "720.0 min" or "720.0 min of hostA". */
static const char *read_run_limit(ScArena *arena, const char *cell)
{
    double minutes = 0;
    if (!sc_number_scan(&cell, &minutes) || minutes > (double)SC_MAX_COUNT)
        return NULL;
    cell = sc_skip_blanks(cell);
    if (sc_after_words(cell, "min"))
        cell = sc_next_word(cell);
    const char *host = *cell == '/' ? cell + 1 : sc_after_words(cell, "of");
    if (host ? !*host || *sc_next_word(host) : *cell != '\0')
        return NULL;
    const char *whole = sc_printf(arena, SC_COUNT, (gint64)ceil(minutes));
    return host ? sc_printf(arena, "%s/%s", whole, host) : whole;
}

static const char *read_members(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    gboolean all = g_strcmp0(sc_after_words(cell, "all users"), "") == 0 ||
                   g_strcmp0(sc_after_words(cell, "all hosts"), "") == 0 ||
                   sc_after_words(cell, "all hosts used by");
    return all ? "all" : cell;
}

static const char *read_exclusive(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    if (sc_after_words(cell, "N"))
        return SC_UNSET;
    return sc_after_words(cell, "Y") || sc_after_prefix(cell, "CU") ? cell : NULL;
}

static const char *take_cell(ScRow *row, const char *key, ScCell **cell)
{
    const char *value = NULL;
    for (ScCell *each = row->cells; each < row->cells + row->count; each++) {
        if (g_strcmp0(each->key, key) == 0) {
            each->key = NULL;
            value = strcmp(each->value, SC_UNSET) == 0 ? NULL : each->value;
            *cell = each;
        }
    }
    return value;
}

/* -o has a column for each of the three numbers of TASKLIMIT. */
static void combine_task_limit(ScArena *arena, ScRow *row)
{
    ScCell *other = NULL;
    ScCell *cell = NULL;
    const char *least = take_cell(row, "MIN_TASKLIMIT", &other);
    const char *usual = take_cell(row, "DEFAULT_TASKLIMIT", &other);
    const char *most = take_cell(row, "MAX_TASKLIMIT", &cell);
    if (!cell || (!most && (least || usual)))
        return;
    cell->key = "TASKLIMIT";
    if (least && usual)
        cell->value = sc_printf(arena, "%s %s %s", least, usual, most);
    else if (least)
        cell->value = sc_printf(arena, "%s %s", least, most);
}

enum {
    LIMIT = SC_COLUMN_DASH_UNSET,
    LIST = SC_COLUMN_DASH_UNSET | SC_COLUMN_WORDS | SC_COLUMN_LABEL,
    TEXT = LIST | SC_COLUMN_LOOSE,
};

static const ScColumn columns[] = {
    {"QUEUE_NAME", "QUEUE_NAME", sc_cell_name, SC_COLUMN_NAME, 15},
    {"PRIO", "PRIORITY", sc_cell_count, 0, 0},
    {"PRIORITY", "PRIORITY", sc_cell_count, 0, 0},
    {"NICE", NULL, sc_cell_text, SC_COLUMN_LOOSE, 0},
    {"STATUS", "STATUS", read_status, 0, 0},
    {"MAX", "QJOB_LIMIT", sc_cell_count, LIMIT, 0},
    {"JL/U", "UJOB_LIMIT", sc_cell_count, LIMIT, 0},
    {"JL_U", "UJOB_LIMIT", sc_cell_count, LIMIT, 0},
    {"JL/P", "PJOB_LIMIT", sc_cell_number, LIMIT, 0},
    {"JL_P", "PJOB_LIMIT", sc_cell_number, LIMIT, 0},
    {"JL/H", "HJOB_LIMIT", sc_cell_count, LIMIT, 0},
    {"JL_H", "HJOB_LIMIT", sc_cell_count, LIMIT, 0},
    {"NJOBS", "NJOBS", sc_cell_count, 0, 0},
    {"PEND", "PEND", sc_cell_count, 0, 0},
    {"RUN", "RUN", sc_cell_count, 0, 0},
    {"SUSP", "SUSP", sc_cell_count, 0, 0},
    {"SSUSP", "SSUSP", sc_cell_count, 0, 0},
    {"USUSP", "USUSP", sc_cell_count, 0, 0},
    {"RSV", "RSV", sc_cell_count, 0, 0},
    {"PJOBS", NULL, sc_cell_count, 0, 0},
    {"TASKLIMIT", "TASKLIMIT", read_task_limit, LIST, 0},
    {"PROCLIMIT", "TASKLIMIT", read_task_limit, LIST, 0},
    {"MIN_TASKLIMIT", "MIN_TASKLIMIT", sc_cell_count, LIMIT, 0},
    {"DEFAULT_TASKLIMIT", "DEFAULT_TASKLIMIT", sc_cell_count, LIMIT, 0},
    {"MAX_TASKLIMIT", "MAX_TASKLIMIT", sc_cell_count, LIMIT, 0},
    {"MEMLIMIT", "MEMLIMIT", read_memory_limit, LIMIT, 0},
    {"MAX_MEMLIMIT", "MEMLIMIT", read_memory_limit, LIMIT, 0},
    {"DEFAULT_MEMLIMIT", "DEFAULT_MEMLIMIT", read_memory_limit, LIMIT, 0},
    {"RUNLIMIT", "RUNLIMIT", read_run_limit, LIMIT, 0},
    {"MAX_RUNLIMIT", "RUNLIMIT", read_run_limit, LIMIT, 0},
    {"DEFAULT_RUNLIMIT", "DEFAULT_RUNLIMIT", read_run_limit, LIMIT, 0},
    {"JOB_SIZE_LIST", "JOB_SIZE_LIST", read_counts, LIST, 0},
    {"HOSTLIMIT_PER_JOB", "HOSTLIMIT_PER_JOB", sc_cell_count, LIMIT | SC_COLUMN_LABEL, 0},
    {"EXCLUSIVE", "EXCLUSIVE", read_exclusive, LIMIT, 0},
    {"RESRSV_LIMIT", "RESRSV_LIMIT", sc_cell_text, TEXT, 0},
    {"USERS", "USERS", read_members, TEXT, 0},
    {"HOSTS", "HOSTS", read_members, TEXT, 0},
    {"RES_REQ", "RES_REQ", sc_cell_text, TEXT, 0},
    {"GPU_REQ", "GPU_REQ", sc_cell_text, TEXT, 0},
    {"ADMINISTRATORS", "ADMINISTRATORS", sc_cell_text, TEXT, 0},
    {"RUN_WINDOW", "RUN_WINDOW", sc_cell_text, TEXT, 0},
    {"RUN_WINDOWS", "RUN_WINDOW", sc_cell_text, TEXT, 0},
    {"DISPATCH_WINDOW", "DISPATCH_WINDOW", sc_cell_text, TEXT, 0},
    {"DISPATCH_WINDOWS", "DISPATCH_WINDOW", sc_cell_text, TEXT, 0},
    {"SNDJOBS_TO", "SNDJOBS_TO", sc_cell_text, TEXT, 0},
    {"SEND_JOBS_TO", "SNDJOBS_TO", sc_cell_text, TEXT, 0},
    {"RC_HOSTS", "RC_HOSTS", sc_cell_text, TEXT, 0},
    {"SLOT_POOL", "SLOT_POOL", sc_cell_text, TEXT, 0},
    {"MAX_SLOTS_IN_POOL", "MAX_SLOTS_IN_POOL", sc_cell_count, LIMIT | SC_COLUMN_LABEL, 0},
    {0},
};

const ScForm sc_bqueues_form = {
    .command = "bqueues",
    .kind = SC_REC_QUEUE,
    .columns = columns,
    .default_header = "QUEUE_NAME PRIO STATUS",
    .combine = combine_task_limit,
};

/* An application prints its limits and labels as a queue does. */
const ScForm sc_bapp_block_form = {
    .command = "bapp",
    .kind = SC_REC_APPLICATION,
    .columns = columns,
};
