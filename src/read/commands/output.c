/* Finds the parts of a text and hands each to its reader. */
#include "read/commands/output.h"

#include "base/range.h"
#include "base/text.h"
#include "read/commands/readers.h"

enum { SNAPSHOT_FORMAT = 1 };

typedef struct {
    /* Whether such a part begins at the current line. It leaves the position as it was. */
    gboolean (*starts)(ScTranscript *in, const ScForm *form);
    /* Reads the part, and stops at the first line after it. */
    void (*read)(ScTranscript *in, const ScForm *form);
    const ScForm *form;
} Recogniser;

static gboolean starts_unused_table(ScTranscript *in, const ScForm *form)
{
    (void)form;
    static const char *const marks[] = {"GPU_ID", "MUSED", "RC_STATUS", "PROV_STATUS"};
    if (sc_after_words(in->text, "RESOURCE"))
        return sc_has_word(in->text, "LOCATION") &&
               (sc_has_word(in->text, "VALUE") || sc_has_word(in->text, "TOTAL"));
    if (!sc_after_words(in->text, "HOST_NAME"))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (sc_has_word(in->text, marks[i]))
            return TRUE;
    }
    return FALSE;
}

/* Without their header the rows are as good as prose. */
static void pass_over(ScTranscript *in, const ScForm *form)
{
    (void)form;
    sc_transcript_advance(in);
}

/* The first that matches wins: the unused tables share columns with those of hosts. */
static const Recogniser recognisers[] = {
    {starts_unused_table, pass_over, NULL},
    {sc_starts_load, sc_read_load, NULL},
    {sc_starts_listing, sc_read_listing, &sc_lshosts_form},
    {sc_starts_listing, sc_read_listing, &sc_bhosts_form},
    {sc_starts_listing, sc_read_listing, &sc_bqueues_form},
    {sc_starts_host_block, sc_read_host_blocks, &sc_bhosts_form},
    {sc_starts_queue_block, sc_read_queue_blocks, &sc_bqueues_form},
    {sc_starts_tree, sc_read_trees, NULL},
    {sc_starts_listing, sc_read_users, &sc_busers_form},
    {sc_starts_listing, sc_read_listing, &sc_bapp_forms[0]},
    {sc_starts_listing, sc_read_listing, &sc_bapp_forms[1]},
    {sc_starts_queue_block, sc_read_queue_blocks, &sc_bapp_block_form},
    {sc_starts_groups, sc_read_groups, &sc_bugroup_form},
    {sc_starts_groups, sc_read_groups, &sc_bmgroup_form},
    {sc_starts_limit_table, sc_read_limit_table, NULL},
    {sc_starts_limit_sections, sc_read_limit_sections, NULL},
    {sc_starts_parameters, sc_read_parameters, NULL},
    {sc_starts_resources, sc_read_resources, NULL},
    {sc_starts_identity, pass_over, NULL},
    {sc_starts_qhost, sc_read_qhost, NULL},
    {sc_starts_environment, sc_read_environment, NULL},
    {sc_starts_shares, sc_read_shares, NULL},
    {sc_starts_qos, sc_read_qos, NULL},
};

static const Recogniser *recognise(ScTranscript *in)
{
    for (gsize i = 0; in->kind == SC_LINE_TEXT && i < G_N_ELEMENTS(recognisers); i++) {
        if (recognisers[i].starts(in, recognisers[i].form))
            return &recognisers[i];
    }
    return NULL;
}

static gboolean starts_part(ScTranscript *in)
{
    return recognise(in) != NULL;
}

static void read_stamp(ScTranscript *in)
{
    ScArena *arena = in->records->arena;
    ScReadError read_error = {
        .kinds = SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_HOST_SIZE) | SC_KIND(SC_REC_HOST_STATE),
        .file = in->file,
        .line = in->line.number,
    };
    const char *rest = sc_after_words(in->text, SC_SNAPSHOT_MARK);
    const char *time = sc_next_word(rest);
    gint64 format = 0;
    in->stamp = 0;
    if (!sc_count_parse(sc_strndup(arena, rest, sc_word_length(rest)), &format) ||
        format != SNAPSHOT_FORMAT)
        sc_read_error_add(arena, &in->records->read_errors, read_error,
                          "unrecognized snapshot format %s; this slotcalc reads format %d",
                          sc_text_quote_part(arena, rest, sc_word_length(rest)), SNAPSHOT_FORMAT);
    else if (!sc_time_parse(time, &in->stamp))
        sc_read_error_add(arena, &in->records->read_errors, read_error, "invalid snapshot time %s",
                          sc_text_quote(arena, time));
}

/* Notes what a line outside any part says about the next one. */
static void read_between_parts(ScTranscript *in)
{
    if (in->kind == SC_LINE_STAMP) {
        read_stamp(in);
        in->command = (ScQuery){0};
    } else if (in->kind == SC_LINE_PROMPT) {
        in->command = sc_query_parse(sc_prompt_command(in->text));
    } else if (in->kind == SC_LINE_GAP) {
        in->command.partial = TRUE;
    } else if (in->kind == SC_LINE_TEXT && !(in->command.name && in->command.partial)) {
        /* What follows prose may be another command's, so only a doubt is worth keeping. */
        in->command = (ScQuery){0};
    }
    sc_transcript_advance(in);
}

guint sc_read_output(ScRecords *records, const char *text, const char *name, ScRank rank)
{
    ScTranscript in = {
        .records = records,
        .file = sc_strdup(records->arena, name),
        .rank = rank,
        .starts_part = starts_part,
    };
    guint parts = 0;
    sc_transcript_open(&in, text);
    while (in.kind != SC_LINE_END) {
        const Recogniser *found = recognise(&in);
        if (found) {
            found->read(&in, found->form);
            in.command = (ScQuery){0};
            parts++;
        } else {
            read_between_parts(&in);
        }
    }
    sc_transcript_close(&in);
    return parts;
}
