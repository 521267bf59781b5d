/* Finds pending reasons that are in no listing and in no table. */
#include "read/tickets/ticket.h"

#include <string.h>

gboolean sc_ticket_read_lone_reason(ScTicket *in, ScMailLine line)
{
    g_autofree char *quoted = sc_quoted_pending_reason(line.text);
    line.text = quoted ? quoted : line.text;
    return sc_looks_like_pending_reason(line.text) &&
           sc_ticket_open_entry(in, SC_ENTRY_LONE_REASON, line);
}
