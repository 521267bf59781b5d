/* Finds the JSON of bjobs in a ticket. */
#include "read/tickets/ticket.h"

#include <string.h>

static gboolean starts_json(const char *text)
{
    const char *key = *text == '{' || *text == '"' ? strstr(text, "\"COMMAND\"") : NULL;
    key = key ? key + strlen("\"COMMAND\"") : "";
    return g_str_has_prefix(key + strspn(key, ": \t"), "\"bjobs\"");
}

static const char *json_cell(const void *record, const char *key)
{
    return json_string_value(json_object_get(record, key));
}

static const char broken_json[] = "the JSON from bjobs is cut short or damaged";

void sc_ticket_close_json(ScTicket *in)
{
    if (in->json.in_records)
        sc_matcher_note_error(&in->matcher, broken_json);
    in->json = (ScJsonSplitter){.record = in->json.record};
}

static void scan_json(ScTicket *in, const char *text)
{
    while (sc_json_next_record(&in->json, &text, 0)) {
        json_t *record = sc_json_parse_record(&in->json, 0);
        if (record)
            sc_job_record_read(record, json_cell, &in->matcher);
        else
            sc_matcher_note_error(&in->matcher, broken_json);
        json_decref(record);
    }
    in->section = in->json.ended ? SC_IN_PROSE : SC_IN_JSON;
}

gboolean sc_ticket_read_json(ScTicket *in, ScMailLine line)
{
    if (starts_json(line.text))
        sc_ticket_close_json(in);
    else if (in->section != SC_IN_JSON || !strchr("{}[]\",", *line.text))
        return FALSE;
    scan_json(in, line.text);
    return TRUE;
}
