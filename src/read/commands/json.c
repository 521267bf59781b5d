/* The -json form of a listing. Jansson is given one record at a time, since it keeps no line
 * numbers and would give up all of a paste that is damaged or cut short. */
#include "read/commands/readers.h"

#include <jansson.h>
#include <string.h>

/* {"RECORDS": [{ */
enum { RECORD_DEPTH = 3 };

typedef struct {
    ScTranscript *in;
    const ScForm *form;
    gsize depth;
    guint records;
    GString *record;
    gint64 record_line;
    guint keys;
    gint64 key_lines[SC_MAX_COLUMNS];
} Scan;

static gboolean names_command(const char *text, const char *command)
{
    const char *const tokens[] = {"\"COMMAND\"", ":", "\"", command, "\""};
    for (gsize i = 0; text && i < G_N_ELEMENTS(tokens); i++)
        text = sc_after_prefix(sc_skip_blanks(text), tokens[i]);
    return text != NULL;
}

gboolean sc_starts_json(ScTranscript *in, const ScForm *form)
{
    if (in->text[0] != '{')
        return FALSE;
    if (in->text[1])
        return names_command(in->text + 1, form->command);
    ScLine here = in->line;
    sc_transcript_advance_to_text(in);
    gboolean starts = names_command(in->text, form->command);
    sc_transcript_seek(in, here);
    return starts;
}

static const char *cell_of(ScArena *arena, const json_t *value)
{
    if (json_is_string(value))
        return g_strstrip(sc_strdup(arena, json_string_value(value)));
    if (json_is_number(value))
        return sc_number_text(arena, json_number_value(value));
    return NULL;
}

static void fill_row(const Scan *scan, json_t *object, ScRow *row)
{
    ScArena *arena = scan->in->records->arena;
    guint index = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at), index++) {
        const char *key = json_object_iter_key(at);
        const ScColumn *column = sc_form_column(scan->form, key, strlen(key));
        const char *cell = column ? cell_of(arena, json_object_iter_value(at)) : NULL;
        if (cell)
            sc_row_put(arena, row, column, cell,
                       index < scan->keys ? scan->key_lines[index] : scan->record_line);
    }
}

static void read_record(Scan *scan)
{
    ScTranscript *in = scan->in;
    ScRow row;
    sc_row_reset(&row);
    g_strdelimit(scan->record->str, "\t", ' '); /* JSON forbids them in strings */
    json_t *object = json_loadb(scan->record->str, scan->record->len, JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(object))
        row.fault = "invalid JSON record";
    else if (!json_object_get(object, "ERROR"))
        fill_row(scan, object, &row);
    json_decref(object);
    if (row.fault) {
        sc_transcript_error(in, scan->form->kind, row.name, scan->record_line, row.fault);
    } else if (row.name) {
        sc_row_store(in, scan->form, &row,
                     sc_transcript_record(in, scan->form->kind, scan->record_line));
        scan->records++;
    }
}

/* A string, or any one character. LSF never breaks a string across lines. */
static gsize token_length(const char *text)
{
    if (*text != '"')
        return 1;
    gsize length = 1;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

/* FALSE once the outermost brace has closed. */
static gboolean scan_line(Scan *scan)
{
    gint64 line = scan->in->line.number;
    for (const char *token = scan->in->text; *token;) {
        gsize length = token_length(token);
        if ((*token == '{' || *token == '[') && ++scan->depth == RECORD_DEPTH) {
            g_string_truncate(scan->record, 0);
            scan->record_line = line;
            scan->keys = 0;
        }
        if (scan->depth >= RECORD_DEPTH)
            g_string_append_len(scan->record, token, (gssize)length);
        if (*token == ':' && scan->depth == RECORD_DEPTH && scan->keys < SC_MAX_COLUMNS)
            scan->key_lines[scan->keys++] = line;
        if ((*token == '}' || *token == ']') && scan->depth-- == RECORD_DEPTH)
            read_record(scan);
        if (scan->depth == 0)
            return FALSE;
        token += length;
    }
    return TRUE;
}

void sc_read_json(ScTranscript *in, const ScForm *form)
{
    g_autoptr(GString) record = g_string_new(NULL);
    Scan scan = {.in = in, .form = form, .record = record};
    gint64 last_line = 0;
    gboolean open = TRUE;
    do {
        last_line = in->line.number;
        open = scan_line(&scan);
        sc_transcript_advance(in);
        sc_transcript_skip_space(in);
    } while (open && !sc_transcript_at_boundary(in) && strchr("{}[]\",", in->text[0]));
    if (open)
        sc_transcript_error(in, form->kind, NULL, last_line, "the JSON breaks off here");
    in->command.partial |= open || scan.records == 0;
    sc_transcript_cover(in, form->command, form->kind, FALSE);
}
