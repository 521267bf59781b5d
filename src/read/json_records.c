/* Cuts the JSON that LSF prints into its records. */
#include "read/json_records.h"

#include "base/error.h"

enum { MAX_RECORD_BYTES = 4 * SC_MAX_LINE_BYTES };

/* A token is a string or any other single character. LSF never breaks a string across lines, so a
 * missing quote damages only its own record. */
static gsize token_length(const char *text)
{
    if (*text != '"')
        return 1;
    gsize length = 1;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

gboolean sc_json_next_record(ScJsonSplitter *json, const char **cursor, gint64 line)
{
    while (**cursor && !json->ended) {
        const char *token = *cursor;
        *cursor += token_length(token);
        if (*token == '{' && json->in_records && json->depth++ == 0) {
            g_string_truncate(json->record, 0);
            json->line = line;
            json->keys = 0;
        }
        if (json->depth == 0) {
            json->in_records = *token == '[' || (json->in_records && *token != ']');
            json->ended = *token == '}' && !json->in_records;
            continue;
        }
        if (json->record->len < MAX_RECORD_BYTES)
            g_string_append_len(json->record, token, *cursor - token);
        if (*token == ':' && json->depth == 1 && json->keys < SC_JSON_MAX_KEYS)
            json->key_lines[json->keys++] = line;
        if (*token == '}' && --json->depth == 0)
            return TRUE;
    }
    return FALSE;
}

/* LSF copies names and commands byte for byte, but JSON allows only UTF-8, and no tab in a string.
 * So an invalid byte becomes U+FFFD and a tab becomes a blank, and the record is not lost. */
json_t *sc_json_parse_record(const ScJsonSplitter *json, size_t flags)
{
    g_autofree char *text = g_utf8_make_valid(json->record->str, (gssize)json->record->len);
    return json_loads(g_strdelimit(text, "\t", ' '), flags, NULL);
}
