/* Opens and closes the entries of a ticket. An entry is one line as it was before wrapping. */
#include "read/tickets/ticket.h"

#include "read/words.h"

#include <string.h>

static void read_command(ScJobMatcher *matcher, const char *text)
{
    g_autofree char *command = g_strdup(text);
    gboolean is_cut = g_str_has_suffix(command, "\\");
    for (gsize end = strlen(command); is_cut && end && strchr("\\ ", command[end - 1]); end--)
        command[end - 1] = '\0';
    sc_matcher_add_command(matcher, command);
    if (!is_cut)
        return;
    matcher->submission->command_is_cut = TRUE;
    sc_draft_warn(matcher->submission,
                  "the bsub line ends in a backslash, so options of the job may be missing");
}

void sc_ticket_close_entry(ScTicket *in)
{
    sc_wrap_join(&in->entry);
    const char *text = in->entry.text->str;
    if (in->entry.kind == SC_ENTRY_HEADER)
        sc_listing_read_job_header(&in->matcher, text);
    else if (in->entry.kind == SC_ENTRY_EVENT)
        sc_listing_read_event(in->matcher.job, in->zone, text);
    else if (in->entry.kind == SC_ENTRY_COMBINED && in->block == SC_GPU_REQUIREMENT_BLOCK)
        sc_listing_read_gpu_details(in->matcher.job, text);
    else if (in->entry.kind == SC_ENTRY_COMBINED)
        sc_draft_set(in->matcher.job, SC_JOB_COMBINED, sc_skip_blanks(strchr(text, ':') + 1));
    else if (in->entry.kind == SC_ENTRY_REASON)
        sc_draft_add_reasons(in->matcher.job, text, in->section == SC_IN_LISTING);
    else if (in->entry.kind == SC_ENTRY_LONE_REASON)
        sc_draft_add_reasons(sc_matcher_open_submission(&in->matcher), text, FALSE);
    else if (in->entry.kind == SC_ENTRY_COMMAND)
        read_command(&in->matcher, text);
    in->entry.kind = SC_ENTRY_NONE;
}

gboolean sc_ticket_open_entry(ScTicket *in, ScEntryKind kind, ScMailLine line)
{
    /* bjobs indents the lines of a block by one column. */
    gsize inset =
        kind == SC_ENTRY_COMBINED || kind == SC_ENTRY_REASON || kind == SC_ENTRY_LONE_REASON;
    in->entry.kind = kind;
    in->entry.margin = line.indent - MIN(inset, line.indent);
    in->entry.width = inset + strlen(line.text);
    in->entry.quotes = line.quotes;
    g_string_assign(in->entry.text, line.text);
    return TRUE;
}
