/* Reads bqueues -l and bapp -l, which print a block of lines for each queue or application. */
#include "read/commands/readers.h"
#include "read/commands/table.h"

/* Mail programs seldom wrap lines that are shorter than this. */
enum { NARROWEST_WRAP = 68 };

/* Which kind of limits the current part of a block lists. */
typedef enum { LIMITS_UNCLEAR, LIMITS_DEFAULT, LIMITS_MAXIMUM, LIMITS_OVER } Limits;

typedef struct {
    ScTranscript *in;
    const ScForm *form;
    ScRecord *record;
    const char *name;
    ScList keys; /* the keys seen so far, even if their values could not be read */
    Limits limits;
    gboolean in_description;
    gboolean has_statistics, has_schedule, has_hosts;
    gboolean has_parameters; /* has seen PARAMETERS, the last heading of an application */
    gboolean has_gap;
} Block;

static const char *block_name(const char *text, const ScForm *form)
{
    const char *name =
        sc_after_prefix(text, form->kind == SC_REC_QUEUE ? "QUEUE:" : "APPLICATION NAME:");
    return name ? sc_skip_blanks(name) : NULL;
}

gboolean sc_starts_queue_block(ScTranscript *in, const ScForm *form)
{
    const char *name = block_name(in->text, form);
    if (!name || !sc_cell_name(in->records->arena, name))
        return FALSE;
    if (sc_transcript_ran(in, form->command))
        return TRUE;
    /* People also write "Queue: normal" in tickets, so the next line must fit too. */
    ScTranscript next = sc_transcript_peek(in);
    const char *description = sc_after_words(next.text, "--");
    return (description && *description) || next.kind == SC_LINE_GAP ||
           sc_after_words(next.text, "PARAMETERS/STATISTICS");
}

static void report_error(const Block *block, gint64 line, const char *message)
{
    sc_transcript_error(block->in, block->form->kind, block->name, line, message);
}

/* Returns TRUE the first time that a key is seen. */
static gboolean note_key(Block *block, const char *key)
{
    if (!key || sc_list_has_string(block->keys, key))
        return FALSE;
    sc_list_add(block->in->records->arena, &block->keys, key);
    return TRUE;
}

static void put(Block *block, const char *key, const char *value, gint64 line)
{
    if (note_key(block, key))
        sc_transcript_field(block->in, block->record, key, value, line);
}

static void put_cell(Block *block, const ScColumn *column, const char *cell, gint64 line)
{
    ScRow row = {0};
    if (!note_key(block, column->key))
        return;
    if (sc_row_put(block->in->records->arena, &row, column, cell, line))
        sc_row_store(block->in, block->form, &row, block->record);
    else
        report_error(block, line, row.error);
}

static gboolean is_separator(const char *text)
{
    return sc_after_prefix(text, "-----") && !text[strspn(text, "-")];
}

static gboolean is_limit_name(const char *word)
{
    gsize length = sc_word_length(word);
    gsize suffix = strlen("LIMIT");
    return (length > suffix && sc_after_prefix(word + length - suffix, "LIMIT")) ||
           sc_after_words(word, "JOB_SIZE_LIST") || sc_after_words(word, "HOSTLIMIT_PER_JOB");
}

/* Counts the names of limits in a line. Returns 0 if the line holds anything else. */
static gsize count_limit_names(const char *text)
{
    gsize names = 0;
    for (; *text; text = sc_next_word(text), names++) {
        if (!is_limit_name(text))
            return 0;
    }
    return names;
}

/* Skips one value, such as "4", "250 G" or "720.0 min of hostA". */
static const char *next_value(const char *text)
{
    text = sc_next_word(text);
    while (g_ascii_isalpha(*text))
        text = sc_next_word(sc_after_words(text, "of") ? sc_next_word(text) : text);
    return text;
}

static gboolean holds_list(const ScColumn *column)
{
    return column && column->flags & SC_COLUMN_WORDS;
}

/* Whether the value is a maximum. After a gap, that is known only of a limit that has
 * no default. */
static gboolean is_maximum(const Block *block, const ScColumn *column)
{
    return block->limits == LIMITS_MAXIMUM ||
           (block->limits == LIMITS_UNCLEAR && column->flags & SC_COLUMN_LABEL);
}

/* The column that takes the value of a limit in the current part of the block, or NULL. */
static const ScColumn *column_to_fill(const Block *block, const ScColumn *column)
{
    if (!column || is_maximum(block, column))
        return column;
    if (block->limits != LIMITS_DEFAULT || holds_list(column))
        return NULL;
    g_autofree char *header = g_strconcat("DEFAULT_", column->header, NULL);
    return sc_form_column(block->form, header, strlen(header));
}

/* Pairs the names of limits with the values on the next line. A paste often shifts columns, so the
 * values are counted: each name has one, and a list takes all the extra ones. */
static void pair_limits(Block *block, const char *names, const char *values, gint64 line)
{
    ScArena *arena = block->in->records->arena;
    gint64 extra = -(gint64)count_limit_names(names);
    guint lists = 0;
    for (const char *value = values; *value; value = next_value(value))
        extra++;
    for (const char *name = names; *name; name = sc_next_word(name))
        lists += (guint)holds_list(sc_form_column(block->form, name, sc_word_length(name)));
    gboolean paired = extra == 0 || (extra > 0 && lists == 1);
    for (const char *name = names; *name; name = sc_next_word(name)) {
        const ScColumn *column = sc_form_column(block->form, name, sc_word_length(name));
        const char *start = values;
        for (gint64 taken = 0; paired && taken <= (holds_list(column) ? extra : 0); taken++)
            values = next_value(values);
        column = column_to_fill(block, column);
        if (!column)
            continue;
        if (paired)
            put_cell(block, column, g_strchomp(sc_strndup(arena, start, (gsize)(values - start))),
                     line);
        else if (note_key(block, column->key))
            report_error(block, line,
                         sc_printf(arena, "cannot find the value of %s", column->header));
    }
}

static void read_limits(Block *block)
{
    ScTranscript *in = block->in;
    g_autofree char *names = g_strdup(in->text);
    gint64 names_line = in->line.number;
    sc_transcript_advance_to_text(in);
    gboolean has_values =
        in->kind == SC_LINE_TEXT && strchr("-[0123456789", in->text[0]) && !is_separator(in->text);
    if (!has_values) {
        pair_limits(block, names, "", names_line);
        return;
    }
    pair_limits(block, names, in->text, in->line.number);
    sc_transcript_advance(in);
}

static void read_policies(Block *block, const char *policies)
{
    const char *value = SC_UNSET;
    for (const char *word = policies; *word && strcmp(value, SC_UNSET) == 0;
         word = sc_next_word(word)) {
        const char *rest = sc_after_prefix(word, "EXCLUSIVE");
        if (!rest)
            continue;
        const char *unit = rest + strspn(rest, " \t=:[(");
        const char *end = sc_after_prefix(unit, "CU[") ? strchr(unit, ']') : NULL;
        value = end ? sc_strndup(block->in->records->arena, unit, (gsize)(end + 1 - unit)) : "Y";
    }
    put(block, "EXCLUSIVE", value, block->in->line.number);
    if (sc_has_word(policies, "NO_INTERACTIVE"))
        put(block, "INTERACTIVE", "NO", block->in->line.number);
    if (sc_has_word(policies, "ONLY_INTERACTIVE"))
        put(block, "INTERACTIVE", "ONLY", block->in->line.number);
}

/* Returns the value in a line such as "RES_REQ: value", or NULL. `*length` is that of the label. */
static const char *after_label(const char *text, gsize *length)
{
    *length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z "_");
    const char *colon = sc_skip_blanks(text + *length);
    return *length > 0 && *colon == ':' ? sc_skip_blanks(colon + 1) : NULL;
}

/* Whether a mail program seems to have wrapped the previous line, of `length` bytes, on to the
 * current one. LSF itself never wraps these lines. */
static gboolean continues_line(ScTranscript *in, gsize length)
{
    return in->kind == SC_LINE_TEXT && length + sc_word_length(in->text) >= NARROWEST_WRAP &&
           !strstr(in->text, ": ") && !strstr(in->text, ":\t") &&
           !g_str_has_suffix(in->text, ":") && !is_separator(in->text) &&
           !sc_transcript_at_boundary(in);
}

/* Reads the current line if it is "KEY: value", and moves to the next line in any case. */
static void read_label(Block *block)
{
    ScTranscript *in = block->in;
    ScArena *arena = in->records->arena;
    ScLine line = in->line;
    gsize length = 0;
    const char *value = after_label(in->text, &length);
    const ScColumn *column = value ? sc_form_column(block->form, in->text, length) : NULL;
    gboolean wanted = column && column->flags & SC_COLUMN_LABEL;
    value = wanted ? sc_strdup(arena, value) : NULL;
    sc_transcript_advance(in);
    if (!wanted)
        return;
    /* The string of GPU_REQ may stand on a line of its own. */
    if (!*value && strcmp(column->key, "GPU_REQ") == 0 && in->kind == SC_LINE_TEXT &&
        in->text[strcspn(in->text, "=:")] == '=') {
        line = in->line;
        value = sc_strdup(arena, in->text);
        sc_transcript_advance(in);
    }
    block->has_hosts |= strcmp(column->key, "HOSTS") == 0;
    if (!continues_line(in, line.length))
        put_cell(block, column, value, line.number);
    else if (note_key(block, column->key))
        report_error(block, line.number,
                     sc_printf(arena, "the line of %s seems to be wrapped, so it is left out",
                               column->header));
}

static void read_statistics(Block *block)
{
    block->in_description = FALSE;
    block->has_statistics = TRUE;
    sc_table_read_single(block->in, block->form, block->record, block->name);
    /* A queue without default limits prints its maximum limits without a heading. */
    block->limits = LIMITS_MAXIMUM;
}

/* Reads a heading or a gap, which changes the meaning of later lines. Returns FALSE for others. */
static gboolean read_heading(Block *block)
{
    ScTranscript *in = block->in;
    /* grep prints "--" for what it leaves out. */
    if (in->kind == SC_LINE_GAP || (in->command.piped && strcmp(in->text, "--") == 0)) {
        block->has_gap = in->command.partial = TRUE;
        block->limits = block->limits == LIMITS_OVER ? LIMITS_OVER : LIMITS_UNCLEAR;
    } else if (sc_after_words(in->text, "DEFAULT LIMITS:")) {
        block->limits = LIMITS_DEFAULT;
    } else if (sc_after_words(in->text, "MAXIMUM LIMITS:")) {
        block->limits = LIMITS_MAXIMUM;
    } else if (sc_after_words(in->text, "SCHEDULING PARAMETERS")) {
        block->has_schedule = TRUE;
        block->limits = LIMITS_OVER;
    } else if (block->form->kind == SC_REC_APPLICATION && sc_after_words(in->text, "PARAMETERS:")) {
        block->has_parameters = TRUE;
        block->limits = LIMITS_MAXIMUM;
    } else if (!sc_after_words(in->text, "PARAMETERS/STATISTICS")) {
        return FALSE;
    }
    block->in_description = FALSE;
    return TRUE;
}

static void read_line(Block *block)
{
    ScTranscript *in = block->in;
    const char *policies = sc_after_prefix(in->text, "SCHEDULING POLICIES:");
    if (in->kind == SC_LINE_BLANK || read_heading(block)) {
        sc_transcript_advance(in);
    } else if (!block->has_statistics && sc_after_words(in->text, "PRIO")) {
        read_statistics(block);
    } else if (block->in_description) {
        if (sc_has_word(in->text, "This is the default queue."))
            put(block, "IS_DEFAULT", "Y", in->line.number);
        sc_transcript_advance(in);
    } else if (policies) {
        read_policies(block, sc_skip_blanks(policies));
        sc_transcript_advance(in);
    } else if (block->limits != LIMITS_OVER && count_limit_names(in->text) > 0) {
        read_limits(block);
    } else {
        read_label(block);
    }
}

/* LSF does not mark the end of the last block. It must be found all the same, because the output
 * for jobs and applications has limits and labels with the same names as a queue's. */
static gboolean ends_block(const Block *block, gboolean after_blank_line)
{
    ScTranscript *in = block->in;
    gsize length = 0;
    if (sc_transcript_at_boundary(in) || is_separator(in->text))
        return TRUE;
    if (sc_after_prefix(in->text, "Job <") || sc_after_prefix(in->text, "APPLICATION NAME:"))
        return TRUE;
    if (block->has_statistics && sc_after_words(in->text, "PARAMETERS/STATISTICS"))
        return TRUE;
    return block->has_hosts && after_blank_line && in->kind == SC_LINE_TEXT &&
           !after_label(in->text, &length);
}

static void read_block(ScTranscript *in, const ScForm *form)
{
    static const char *const printed_when_set[] = {"TASKLIMIT", "MEMLIMIT",  "RUNLIMIT",
                                                   "RES_REQ",   "EXCLUSIVE", "INTERACTIVE"};
    Block block = {
        .in = in,
        .form = form,
        .record = sc_transcript_record(in, form->kind, in->line.number),
        .name = sc_strdup(in->records->arena, block_name(in->text, form)),
    };
    put(&block, form->kind == SC_REC_QUEUE ? "QUEUE_NAME" : "NAME", block.name, block.record->line);
    sc_transcript_advance_to_text(in);
    block.in_description = sc_after_words(in->text, "--") != NULL;
    for (gboolean after_blank_line = FALSE; !ends_block(&block, after_blank_line);) {
        after_blank_line = in->kind == SC_LINE_BLANK;
        read_line(&block);
    }
    gboolean ended = block.has_hosts || block.has_parameters || is_separator(in->text);
    in->command.partial |= !ended;
    in->output->cut |= !ended && in->kind == SC_LINE_END;
    if (!ended || !block.has_statistics || !block.has_schedule || block.has_gap ||
        in->command.piped)
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(printed_when_set); i++)
        put(&block, printed_when_set[i], SC_UNSET, block.record->line);
}

void sc_read_queue_blocks(ScTranscript *in, const ScForm *form)
{
    guint blocks = 0;
    for (; sc_starts_queue_block(in, form); blocks++) {
        read_block(in, form);
        if (is_separator(in->text)) {
            sc_transcript_advance(in);
            sc_transcript_skip_space(in);
            /* LSF prints the dashes only between blocks. */
            in->command.partial |= !sc_starts_queue_block(in, form);
        }
    }
    sc_transcript_cover(in, form->command, form->kind, blocks == 1);
}
