/* Finds the lines of a long listing, such as that of bjobs -l. */
#include "read/tickets/ticket.h"

#include "read/jobs/gpu_allocation.h"
#include "read/jobs/job_limits.h"
#include "read/words.h"

#include <string.h>

/* Whether the line is a pending reason, and not what the ticket's author wrote after the block. */
static gboolean is_listed_reason(const ScTicket *in, ScMailLine line)
{
    return g_ascii_isalpha(*line.text) && line.quotes >= in->entry.quotes &&
           (g_str_has_suffix(line.text, ";") || sc_looks_like_pending_reason(line.text) ||
            (line.indent > in->entry.margin && !in->after_blank_line));
}

/* Whether the line is the heading of a block that is read. If so, that block begins. */
static gboolean open_block(ScTicket *in, const char *text)
{
    static const char *const headings[] = {[SC_REASON_BLOCK] = "PENDING REASONS:",
                                           [SC_REQUIREMENT_BLOCK] = "RESOURCE REQUIREMENT DETAILS:",
                                           [SC_GPU_REQUIREMENT_BLOCK] = "GPU REQUIREMENT DETAILS:",
                                           [SC_GPU_ALLOCATION_BLOCK] = "GPU_ALLOCATION:",
                                           [SC_MESSAGE_BLOCK] = "EXTERNAL MESSAGES:"};
    for (ScListingBlock block = SC_REASON_BLOCK; block < SC_OTHER_TEXT; block++) {
        if (sc_after_prefix(text, headings[block])) {
            in->block = block;
            return TRUE;
        }
    }
    return FALSE;
}

/* A remark may interrupt a listing before its limits. But bqueues and bapp print the same blocks.
 */
static gboolean resumes_with_limits(ScTicket *in, const char *text)
{
    static const char *const openings[] = {"QUEUE:", "APPLICATION NAME:", "DEFAULT LIMITS",
                                           "MAXIMUM LIMITS", NULL};
    ScJobDraft *job = in->matcher.job;
    if (sc_starts_with_any(text, openings))
        in->section = SC_IN_PROSE;
    in->remark_is_of_queue |= strstr(text, "ueue") || strstr(text, "bapp");
    gboolean has_run = strstr(text, "RUNLIMIT") != NULL;
    gboolean has_memory = strstr(text, "MEMLIMIT") != NULL;
    if (!sc_is_limit_heading(text) || !(has_run || has_memory) ||
        (has_run && job->values[SC_JOB_RUN_LIMIT]) ||
        (has_memory && job->values[SC_JOB_MEMORY_LIMIT]))
        return FALSE;
    if (in->remark_is_of_queue) {
        sc_draft_warn(job, "the %s after a remark is left out, because it may be a queue's",
                      has_run ? "RUNLIMIT" : "MEMLIMIT");
        return FALSE;
    }
    in->block = SC_OTHER_BLOCK;
    return sc_read_limit_line(job, text);
}

gboolean sc_ticket_read_listing(ScTicket *in, ScMailLine line)
{
    const char *text = line.text;
    if (in->section != SC_IN_LISTING)
        return FALSE;
    if (sc_listing_event(text)) {
        in->block = SC_OTHER_BLOCK;
        return sc_ticket_open_entry(in, SC_ENTRY_EVENT, line);
    }
    if (open_block(in, text) ||
        (in->block == SC_GPU_ALLOCATION_BLOCK && sc_read_gpu_row(in->matcher.job, text)))
        return TRUE;
    if (in->block == SC_MESSAGE_BLOCK &&
        (g_ascii_isdigit(*text) || sc_after_words(text, "MSG_ID"))) {
        sc_read_gpu_message(in->matcher.job, text);
        return TRUE;
    }
    if (sc_after_prefix(text, "Accounting information about this job"))
        sc_listing_note_accounting(in->matcher.job);
    if (sc_after_prefix(text, "SCHEDULING PARAMETERS") && in->block != SC_OTHER_TEXT)
        sc_listing_note_parameters(in->matcher.job);
    gboolean of_gpus = in->block == SC_GPU_REQUIREMENT_BLOCK;
    if (((in->block == SC_REQUIREMENT_BLOCK || of_gpus) && sc_after_prefix(text, "Combined:")) ||
        (of_gpus && sc_after_prefix(text, "Effective:")))
        return sc_ticket_open_entry(in, SC_ENTRY_COMBINED, line);
    if (in->block == SC_OTHER_TEXT)
        return resumes_with_limits(in, text);
    if (sc_read_limit_line(in->matcher.job, text) ||
        (sc_wrap_is_heading(text) && (line.indent > in->entry.margin || strchr(text, ':'))))
        in->block = SC_OTHER_BLOCK;
    else if (in->block == SC_REASON_BLOCK ? is_listed_reason(in, line)
                                          : g_str_has_prefix(text, "Resource limit defined"))
        return sc_ticket_open_entry(in, SC_ENTRY_REASON, line);
    else if ((line.indent <= in->entry.margin || in->block == SC_REASON_BLOCK) &&
             text[strspn(text, "-.")])
        in->block = SC_OTHER_TEXT;
    return in->block != SC_OTHER_TEXT || resumes_with_limits(in, text);
}

gboolean sc_ticket_skip_cut_entry(ScTicket *in, ScMailLine line)
{
    gboolean is_rest = in->section == SC_IN_LISTING && in->after_omission &&
                       !sc_listing_event(line.text) &&
                       line.indent >= in->entry.margin + SC_CONTINUATION_INDENT &&
                       in->block == SC_OTHER_BLOCK && !sc_is_limit_heading(line.text);
    in->after_omission =
        in->section == SC_IN_LISTING && (is_rest || sc_wrap_is_omission(line.text));
    return is_rest || (in->after_omission && in->block == SC_OTHER_BLOCK);
}

gboolean sc_ticket_open_listing(ScTicket *in, ScMailLine line)
{
    if (!sc_listing_is_job_header(line.text))
        return FALSE;
    if (!sc_listing_has_job_id(line.text)) {
        sc_matcher_note_error(&in->matcher,
                              "this job has lost the text between \"<\" and \">\", "
                              "as happens on a web page; ask for it as an attached file");
        in->section = SC_IN_PROSE;
        return TRUE;
    }
    in->section = SC_IN_LISTING;
    in->block = SC_OTHER_BLOCK;
    in->remark_is_of_queue = in->after_omission = FALSE;
    in->entry.wrapping = (ScWrapping){0};
    return sc_ticket_open_entry(in, SC_ENTRY_HEADER, line);
}
