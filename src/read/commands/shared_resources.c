/* Reads bhosts -s, lshosts -s and lsload -s. Each has a row for each instance of a resource, and
 * the row's list of hosts may go on in the following lines. */
#include "read/commands/readers.h"

#include "base/text.h"

/* A line that is indented this much more than the header goes on with a list of hosts. */
enum { DEEP_INDENT = 12 };

typedef struct {
    ScTranscript *in;
    ScRecordKind kind;
    const char *const *keys; /* of the columns between the name and the hosts; ends in NULL */
    const char *command;     /* NULL if it is not known */
    gsize indent;            /* of the header */
    ScRecord *record;        /* of the row that is being read, or NULL */
    ScList hosts;            /* of that row */
    ScList records;          /* ScRecord: all rows so far */
    gboolean lacks_rows;
} Table;

static gsize indent_of(const ScTranscript *in)
{
    gsize column = 0;
    for (const char *at = in->buffer->str; at < in->text; at++)
        column += *at == '\t' ? 8 - column % 8 : 1;
    return column;
}

static const char *copy_word(ScArena *arena, const char *text)
{
    return sc_strndup(arena, text, sc_word_length(text));
}

static gboolean is_amount(ScArena *arena, const char *word)
{
    return g_str_equal(word, "-") || sc_cell_number(arena, word + (*word == '-'));
}

/* LSF leaves several blanks after the name, which ordinary text does not. */
static gboolean has_columns(const char *text)
{
    const char *gap = text + sc_word_length(text);
    return *gap == '\t' || (*gap && sc_is_blank(gap[1]));
}

/* Whether each word has a digit, as the names of hosts mostly do. */
static gboolean looks_like_hosts(const char *text)
{
    for (; *text; text = sc_next_word(text)) {
        if (strcspn(text, G_CSET_DIGITS) >= sc_word_length(text))
            return FALSE;
    }
    return TRUE;
}

static void add_hosts(Table *table, const char *text)
{
    ScArena *arena = table->in->records->arena;
    for (; *text; text = sc_next_word(text)) {
        gsize length = sc_word_length(text);
        /* A host group has a slash after its name. */
        sc_list_add(arena, &table->hosts,
                    sc_strndup(arena, text, length - (length > 1 && text[length - 1] == '/')));
    }
}

static void report(Table *table, gint64 line, const char *message)
{
    sc_transcript_error(table->in, table->kind, NULL, line, message);
    table->lacks_rows = TRUE;
}

static void end_row(Table *table)
{
    ScTranscript *in = table->in;
    if (table->record && table->hosts.length)
        sc_transcript_put(in, table->record, "LOCATION",
                          sc_list_join(in->records->arena, table->hosts, " "));
    else if (table->record)
        report(table, table->record->line, "this row has no LOCATION");
    table->record = NULL;
    table->hosts = (ScList){0};
}

/* Only VALUE may be a text. */
static void begin_row(Table *table)
{
    ScTranscript *in = table->in;
    ScArena *arena = in->records->arena;
    end_row(table);
    const char *word = sc_next_word(in->text);
    for (const char *const *key = table->keys; *key; key++, word = sc_next_word(word)) {
        const char *cell = copy_word(arena, word);
        if (!g_str_equal(*key, "VALUE") && !is_amount(arena, cell)) {
            report(table, in->line.number,
                   sc_printf(arena, "invalid %s %s", *key, sc_text_quote(arena, cell)));
            return;
        }
    }
    table->record = sc_transcript_record(in, table->kind, in->line.number);
    sc_list_add(arena, &table->records, table->record);
    sc_transcript_put(in, table->record, "RESOURCENAME", copy_word(arena, in->text));
    if (table->command)
        sc_transcript_put(in, table->record, "COMMAND", table->command);
    word = sc_next_word(in->text);
    for (const char *const *key = table->keys; *key; key++, word = sc_next_word(word))
        sc_transcript_put(in, table->record, *key, copy_word(arena, word));
    add_hosts(table, word);
}

/* Returns FALSE if the line is not a part of the table. */
static gboolean read_line(Table *table, gboolean after_blank)
{
    ScTranscript *in = table->in;
    ScArena *arena = in->records->arena;
    const char *value = sc_next_word(in->text);
    gboolean has_name = sc_cell_name(arena, copy_word(arena, in->text)) != NULL;
    gboolean is_deep = indent_of(in) >= table->indent + DEEP_INDENT;
    gboolean has_amount = *value && is_amount(arena, copy_word(arena, value));
    gboolean lists_hosts = !has_amount && (is_deep || (table->record && !table->hosts.length) ||
                                           (looks_like_hosts(in->text) && !has_columns(in->text)));
    if (lists_hosts) {
        if (table->record)
            add_hosts(table, in->text);
        return TRUE;
    }
    /* A row whose blanks were squeezed is told from a sentence by its other words. */
    gboolean is_row = has_columns(in->text) ||
                      (*value && looks_like_hosts(sc_next_word(value)) && *sc_next_word(value)) ||
                      (!after_blank && (g_ascii_isdigit(*value) || has_amount)) ||
                      (has_amount && (sc_has_word(value, "ALL") ||
                                      is_amount(arena, copy_word(arena, sc_next_word(value)))));
    if (has_name && is_row)
        begin_row(table);
    return has_name && is_row;
}

static void read_table(Table table)
{
    ScTranscript *in = table.in;
    table.indent = indent_of(in);
    table.lacks_rows = in->command.piped;
    gboolean after_blank = FALSE;
    for (sc_transcript_advance(in); !sc_transcript_at_boundary(in); sc_transcript_advance(in)) {
        table.lacks_rows |= in->kind == SC_LINE_GAP;
        if (in->kind == SC_LINE_TEXT && !read_line(&table, after_blank)) {
            table.lacks_rows |= !after_blank;
            break;
        }
        after_blank = in->kind == SC_LINE_BLANK;
    }
    end_row(&table);
    SC_EACH (ScRecord, record, table.records) {
        if (table.lacks_rows)
            sc_transcript_put(in, record, "INCOMPLETE", "Y");
    }
}

void sc_read_shared_use(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    static const char *const keys[] = {"TOTAL", "RESERVED", NULL};
    read_table((Table){in, SC_REC_SHARED_USE, keys, .command = "bhosts"});
}

void sc_read_shared_values(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    static const char *const keys[] = {"VALUE", NULL};
    read_table((Table){in, SC_REC_SHARED_VALUE, keys, .command = in->command.name});
}
