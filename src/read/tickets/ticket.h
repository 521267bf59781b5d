/* What is known while the lines of a ticket are read, and the readers of those lines. */
#pragma once

#include "read/commands/command_reader.h"
#include "read/jobs/readers.h"
#include "read/jobs/wrapped_lines.h"
#include "read/json_records.h"
#include "read/tickets/encoding.h"
#include "read/tickets/foreign_reader.h"

typedef enum { SC_IN_PROSE, SC_IN_LISTING, SC_IN_TABLE, SC_IN_JSON } ScTicketSection;
typedef enum {
    SC_OTHER_BLOCK,
    SC_REASON_BLOCK,
    SC_REQUIREMENT_BLOCK,
    SC_GPU_REQUIREMENT_BLOCK,
    SC_GPU_ALLOCATION_BLOCK,
    SC_MESSAGE_BLOCK,
    SC_OTHER_TEXT
} ScListingBlock;

/* The latest lines that belong to no job. A refusal may turn out to end them. */
typedef struct {
    GString *text;
    guint count;
    gboolean is_cut;       /* earlier ones were dropped */
    gint64 last_line;      /* its number in the file */
    gint64 seen;           /* how many such lines the text has had */
    const char *typed;     /* "bsub", "bmod" or "bswitch", if they follow that command; else NULL */
    gboolean after_prompt; /* they follow a command that has had no answer */
    gsize prompt_indent;
    char prompt_start; /* the first character of that command's line */
} ScRecentLines;

typedef struct {
    ScJobMatcher matcher;
    gint64 counted; /* how many jobs had been delivered when the next three counts began */
    gsize lines_since_job, bytes_since_job;
    gsize quotes_since_job; /* pending reasons that were found inside sentences */
    ScTicketSection section;
    ScListingBlock block;
    const char *command; /* what was typed, if the line is a prompt; otherwise NULL */
    gboolean wide;       /* the latest prompt ran bjobs -w */
    gboolean in_rows;
    gboolean after_blank_line; /* the line before was empty */
    gboolean past_directives;  /* other text has followed the latest #BSUB line */
    gboolean after_omission;   /* "[...]" has cut an entry of a listing */
    gboolean in_backticks;
    gboolean has_log_records;      /* a record of lsb.acct has been read */
    gboolean remark_is_of_queue;   /* a remark in this listing has turned to a queue or the like */
    gboolean under_reason_heading; /* "PENDING REASONS:" was pasted without its job */
    ScEncoding encoding;
    GString *paragraph;  /* the latest lines of prose, joined */
    GString *unfinished; /* the latest line, if it ends among the options of a bsub command */
    ScEntry entry;
    ScRecentLines recent;
    ScJobTable *table;
    ScJsonSplitter json;
    GString *buffer;
    GTimeZone *zone; /* the local one; finding it again for each date would be slow */
    const ScCommandReader *commands;
    const ScForeignJobReader *foreign;
    void *foreign_state;
    gint64 directive_line; /* the number of the latest #BSUB line */
    gint64 script_line;    /* the line after which the script in a report begins */
    gsize script_margin;   /* the indent of that line */
    char *named_cause;     /* the first name such as TERM_RUNLIMIT in a sentence, or NULL */
} ScTicket;

/* Takes a line that is not empty, without its ">" marks. Returns TRUE if the line belongs to a job
 * and to nothing else. jobs.c has the table of these readers. */
typedef gboolean ScTicketLineReader(ScTicket *in, ScMailLine line);

/* Starts an entry, which later lines may continue. It always returns TRUE. */
gboolean sc_ticket_open_entry(ScTicket *in, ScEntryKind kind, ScMailLine line);
/* Reads the entry that is open, if any. */
void sc_ticket_close_entry(ScTicket *in);

/* accounting_lines.c. It is given each line before all others, and before marks are removed: a
 * record holds the job's script, which may look like markup or an encoded mail. */
ScTicketLineReader sc_ticket_read_accounting;

/* listing_lines.c */
ScTicketLineReader sc_ticket_open_listing, sc_ticket_read_listing, sc_ticket_skip_cut_entry;

/* report_lines.c */
ScTicketLineReader sc_ticket_read_report;

/* usage_lines.c */
ScTicketLineReader sc_ticket_read_usage, sc_ticket_note_cause;
/* At the end of a ticket about one job, gives that job the cause that a sentence has named. */
void sc_ticket_use_named_cause(ScTicket *in);

/* table_lines.c */
ScTicketLineReader sc_ticket_open_table, sc_ticket_read_table;

/* json_lines.c */
ScTicketLineReader sc_ticket_read_json;
/* Notes an error if the JSON ends inside its records. */
void sc_ticket_close_json(ScTicket *in);

/* refusal_lines.c */
ScTicketLineReader sc_ticket_read_refusal;
void sc_ticket_forget_lines(ScRecentLines *recent);

/* submission_lines.c */
ScTicketLineReader sc_ticket_read_submission;

/* reason_lines.c */
ScTicketLineReader sc_ticket_read_lone_reason;
/* Reads the reasons in the sentences that were collected. */
void sc_ticket_close_paragraph(ScTicket *in);
