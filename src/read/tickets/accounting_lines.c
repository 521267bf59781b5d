/* Finds the records of lsb.acct in a text. */
#include "read/tickets/ticket.h"

#include "read/jobs/accounting.h"
#include "read/jobs/readers.h"
#include "read/words.h"

static void read_records(ScTicket *in, const char *text)
{
    sc_ticket_close_entry(in);
    in->section = SC_IN_PROSE;
    in->has_log_records = TRUE;
    sc_accounting_read(&in->matcher, text);
}

static gboolean begins_other_history(const char *text)
{
    static const char *const openings[] = {"Accounting information about jobs", "Sender: LSF",
                                           "Subject: Job ", NULL};
    return sc_starts_with_any(text, openings) || sc_listing_is_job_header(text) ||
           g_str_has_prefix(text, "-----");
}

gboolean sc_ticket_read_accounting(ScTicket *in, ScMailLine line)
{
    if (sc_is_log_record(line.text)) {
        read_records(in, line.text);
        return TRUE;
    }
    /* A ticket may go on with other text, but in a history that is the remains of a record. */
    if (!in->matcher.note_damage || !*line.text || *line.text == '#')
        return FALSE;
    in->has_log_records = in->has_log_records && !begins_other_history(line.text);
    const char *record = sc_find_finish_record(line.text);
    gboolean is_first = sc_stream_line_number(in->matcher.stream) == 1;
    if (!record && !in->has_log_records && !(is_first && strstr(line.text, " \"\" \"\" ")))
        return FALSE;
    /* grep puts a file's name or a line's number, and a colon, before each record. */
    gboolean is_from_grep = record && record[-1] == ':' && strchr(line.text, '"') == record;
    if (!is_from_grep)
        sc_matcher_note_error(&in->matcher, record ? "this line begins with a part of a record"
                                                   : "this line is not a whole record of lsb.acct");
    if (record)
        read_records(in, record);
    return TRUE;
}
