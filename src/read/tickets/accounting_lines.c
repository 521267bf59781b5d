/* Finds the records of lsb.acct in a text. */
#include "read/tickets/ticket.h"

#include "read/jobs/accounting.h"

gboolean sc_ticket_read_accounting(ScTicket *in, ScMailLine line)
{
    if (sc_is_log_record(line.text)) {
        sc_ticket_close_entry(in);
        in->section = SC_IN_PROSE;
        in->has_log_records = TRUE;
        sc_accounting_read(&in->matcher, line.text);
        return TRUE;
    }
    /* A ticket may go on with other text, but in a history that is the remains of a record. */
    if (!in->matcher.note_damage || !*line.text || *line.text == '#')
        return FALSE;
    gboolean is_first = sc_stream_line_number(in->matcher.stream) == 1;
    if (!in->has_log_records && !(is_first && strstr(line.text, " \"\" \"\" ")))
        return FALSE;
    sc_matcher_note_error(&in->matcher, "this line is not a whole record of lsb.acct");
    return TRUE;
}
