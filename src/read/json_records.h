/* Cuts the JSON that LSF prints, {"COMMAND": ..., "RECORDS": [{...}, {...}]}, into its records.
 * Jansson parses one record at a time, because it keeps no line numbers, and because it would
 * refuse the whole of a paste that is damaged or cut short. */
#pragma once

#include <glib.h>
#include <jansson.h>

enum { SC_JSON_MAX_KEYS = 128 };

/* To start, set `record` to an empty string and the rest to zero. */
typedef struct {
    GString *record; /* the text of the latest record */
    gint64 line;     /* on which that record begins */
    guint keys;      /* how many of its keys have an entry in `key_lines` */
    gint64 key_lines[SC_JSON_MAX_KEYS];
    gsize depth;         /* of the braces inside a record */
    gboolean in_records; /* the list of records is open */
    gboolean ended;      /* the outermost brace has been closed */
} ScJsonSplitter;

/* Reads on from `*cursor` in the line with the number `line`. Returns TRUE at the end of each
 * record, and FALSE at the end of the line. */
gboolean sc_json_next_record(ScJsonSplitter *json, const char **cursor, gint64 line);
/* Parses that record with Jansson's `flags`. Returns NULL if it is invalid. */
json_t *sc_json_parse_record(const ScJsonSplitter *json, size_t flags);
