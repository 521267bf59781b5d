/* Reads the fair shares that sshare -l lists. */
#include "sched/slurm/readers.h"

#include "read/commands/plain_table.h"

gboolean sc_starts_sshare(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    return g_str_has_prefix(in->text, "Account") && strstr(in->text, "User") &&
           strstr(in->text, "LevelFS");
}

static gboolean is_figure(const char *cell)
{
    double figure = 0;
    return strcmp(cell, "inf") == 0 || (sc_number_scan(&cell, &figure) && !*cell);
}

/* Without "|" an empty cell cannot be seen, but LevelFS is always the last number of a row. */
static gboolean read_share(ScTranscript *in, ScList header, ScList row)
{
    gboolean piped = strchr(in->text, '|') != NULL;
    const char *level = piped ? sc_cell_under(header, row, "LevelFS") : "";
    guint figures = 0;
    SC_EACH (const char, cell, row) {
        figures += (guint)is_figure(cell);
        level = !piped && is_figure(cell) ? cell : level;
    }
    if (!figures || row.length < 2)
        return FALSE;
    const char *user = piped ? sc_cell_under(header, row, "User") : row.items[1];
    if (is_figure(user) || strcmp(user, "parent") == 0)
        user = "";
    if (!is_figure(level) || (!*user && strcmp(sc_list_first(row), "root") == 0))
        return TRUE;
    ScRecord *record = sc_transcript_record(in, SC_REC_FAIRSHARE, in->line.number);
    sc_transcript_put(in, record, "Account", sc_list_first(row));
    sc_transcript_put(in, record, "User", user);
    sc_transcript_put(in, record, "LevelFS", level);
    return TRUE;
}

void sc_read_sshare(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    sc_read_rows(in, read_share);
}
