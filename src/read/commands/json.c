/* Reads the output of lshosts, bhosts and bqueues with -json. */
#include "read/commands/readers.h"
#include "read/json_records.h"

static gboolean names_command(const char *text, const char *command)
{
    const char *const tokens[] = {"\"COMMAND\"", ":", "\"", command, "\""};
    for (gsize i = 0; text && i < G_N_ELEMENTS(tokens); i++)
        text = sc_after_prefix(sc_skip_blanks(text), tokens[i]);
    return text != NULL;
}

gboolean sc_starts_json(ScTranscript *in, const ScForm *form)
{
    return in->text[0] == '{' &&
           names_command(in->text[1] ? in->text + 1 : sc_transcript_peek(in).text, form->command);
}

static const char *cell_of(ScArena *arena, const json_t *value)
{
    if (json_is_string(value))
        return g_strstrip(sc_strdup(arena, json_string_value(value)));
    if (json_is_number(value))
        return sc_number_text(arena, json_number_value(value));
    return NULL;
}

static void fill_row(ScArena *arena, const ScForm *form, const ScJsonSplitter *json, json_t *object,
                     ScRow *row)
{
    guint index = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at), index++) {
        const char *key = json_object_iter_key(at);
        const ScColumn *column = sc_form_column(form, key, strlen(key));
        const char *cell = column ? cell_of(arena, json_object_iter_value(at)) : NULL;
        if (cell)
            sc_row_put(arena, row, column, cell,
                       index < json->keys ? json->key_lines[index] : json->line);
    }
}

static void read_record(ScTranscript *in, const ScForm *form, const ScJsonSplitter *json)
{
    /* A key that is repeated shows that a cut has joined two records. */
    json_t *object = sc_json_parse_record(json, JSON_REJECT_DUPLICATES);
    ScRow row = {.error = object ? NULL : "invalid JSON record"};
    if (object && !json_object_get(object, "ERROR"))
        fill_row(in->records->arena, form, json, object, &row);
    json_decref(object);
    if (row.error)
        sc_transcript_error(in, form->kind, row.name, json->line, row.error);
    else if (row.name)
        sc_row_store(in, form, &row, sc_transcript_record(in, form->kind, json->line));
}

void sc_read_json(ScTranscript *in, const ScForm *form)
{
    g_autoptr(GString) record = g_string_new(NULL);
    ScJsonSplitter json = {.record = record};
    guint records_before = in->records->by_kind[form->kind].length;
    gint64 line = 0;
    do {
        line = in->line.number;
        for (const char *cursor = in->text; sc_json_next_record(&json, &cursor, line);)
            read_record(in, form, &json);
        sc_transcript_advance(in);
        sc_transcript_skip_space(in);
    } while (!json.ended && !sc_transcript_at_boundary(in) && strchr("{}[]\",", in->text[0]));
    if (!json.ended)
        sc_transcript_error(in, form->kind, NULL, line, "the JSON is cut short here");
    in->command.partial |= !json.ended || in->records->by_kind[form->kind].length == records_before;
    sc_transcript_cover(in, form->command, form->kind, FALSE);
}
