/* Finds the lines of a table of bjobs. */
#include "read/tickets/ticket.h"

#include "read/words.h"

#include <string.h>

gboolean sc_ticket_open_table(ScTicket *in, ScMailLine line)
{
    ScJobTable *table = sc_job_table_new(line.text, in->wide);
    if (!table)
        return FALSE;
    g_free(in->table);
    in->table = table;
    in->in_rows = FALSE;
    in->section = SC_IN_TABLE;
    return TRUE;
}

gboolean sc_ticket_read_table(ScTicket *in, ScMailLine line)
{
    /* A row of the default table is easy to recognise, even if a remark has interrupted it. */
    if (in->section == SC_IN_PROSE && g_ascii_isdigit(*line.text) &&
        sc_job_table_is_standard(in->table))
        in->section = SC_IN_TABLE;
    if (in->section != SC_IN_TABLE)
        return FALSE;
    if (sc_job_table_read_row(in->table, line.text, &in->matcher)) {
        in->in_rows = TRUE;
        in->entry.margin = line.indent;
        return TRUE;
    }
    if (in->in_rows && line.indent >= in->entry.margin + SC_CONTINUATION_INDENT &&
        !strchr(line.text, ' ')) {
        sc_draft_allocate(in->matcher.job, line.text);
        return TRUE;
    }
    if (in->in_rows &&
        (g_str_has_suffix(line.text, ";") || sc_looks_like_pending_reason(line.text)))
        return sc_ticket_open_entry(in, SC_ENTRY_REASON, line);
    /* The rows continue after a gap or a notice. */
    if (line.text[strspn(line.text, ".-")] && !strstr(line.text, "Please wait") &&
        !sc_after_prefix(line.text, "Job <"))
        in->section = SC_IN_PROSE;
    return FALSE;
}
