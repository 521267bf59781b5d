/* Reads what qconf shows: queues, hosts, host groups, parallel environments and resources. */
#include "sched/gridengine/readers.h"

#include "base/text.h"
#include "read/commands/transcript.h"
#include "sched/gridengine/values.h"

/* One thing that qconf shows as lines of a key and a value. */
typedef struct {
    ScRecordKind kind;
    const char *first_key;
    /* If qacct has the first key too: the keys, one of which must come next. Otherwise NULL. */
    const char *second_keys;
    const char *needed_key; /* the last one that slotcalc uses */
} Object;

static const Object objects[] = {
    {SC_REC_ENVIRONMENT, "pe_name", NULL, "allocation_rule"},
    {SC_REC_GRID_QUEUE, "qname", "hostlist seq_no qtype pe_list", "h_vmem"},
    {SC_REC_GRID_EXEC, "hostname", "load_scaling complex_values", "load_values"},
    {SC_REC_GRID_GROUP, "group_name", "hostlist", "hostlist"},
};

static const Object *object_at(const ScTranscript *in)
{
    for (const Object *object = objects; object < objects + G_N_ELEMENTS(objects); object++) {
        const char *name = sc_after_words(in->text, object->first_key);
        if (!name || !*name || *sc_next_word(name))
            continue;
        if (!object->second_keys)
            return object;
        ScTranscript next = sc_transcript_peek(in);
        g_autofree char *key = g_strndup(next.text, sc_word_length(next.text));
        return *key && sc_has_word(object->second_keys, key) ? object : NULL;
    }
    return NULL;
}

gboolean sc_starts_qconf_object(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    return object_at(in) != NULL;
}

/* Reads the value that starts at `text`, with the lines that a backslash adds to it. Returns NULL
 * if the last of those is missing. */
static const char *read_value(ScTranscript *in, const char *text)
{
    g_autoptr(GString) value = g_string_new(text);
    while (value->len && value->str[value->len - 1] == '\\') {
        sc_transcript_advance_to_text(in);
        if (in->kind != SC_LINE_TEXT)
            return NULL;
        value->str[value->len - 1] = ' ';
        g_string_append(value, in->text);
    }
    sc_transcript_advance_to_text(in);
    return sc_strdup(in->records->arena, value->str);
}

static gboolean is_key_line(const char *text)
{
    gsize length = strspn(text, G_CSET_a_2_z "_");
    return length && sc_is_blank(text[length]);
}

void sc_read_qconf_object(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    ScArena *arena = in->records->arena;
    const Object *object = object_at(in);
    ScRecord *record = sc_transcript_record(in, object->kind, in->line.number);
    do {
        gint64 line = in->line.number;
        const char *key = g_ascii_strdown(in->text, (gssize)sc_word_length(in->text));
        key = sc_arena_own(arena, (char *)key, g_free);
        const char *value = read_value(in, sc_next_word(in->text));
        if (value)
            sc_transcript_field(in, record, key, value, line);
        while (in->kind == SC_LINE_GAP)
            sc_transcript_advance_to_text(in);
    } while (!sc_transcript_at_boundary(in) && is_key_line(in->text));
    if (!sc_record_field(record, object->needed_key, 0))
        sc_transcript_error(
            in, object->kind, NULL, record->line,
            sc_printf(arena, "this output of qconf ends before its line %s", object->needed_key));
}

static gboolean read_complex(ScTranscript *in)
{
    static const char *const keys[] = {"name",        "shortcut",   "type",   "relop",
                                       "requestable", "consumable", "default"};
    ScList cells = sc_text_split(in->records->arena, in->text, " \t");
    if (cells.length < 3 || !sc_grid_type_named(cells.items[2]))
        return FALSE;
    if (cells.length <= G_N_ELEMENTS(keys)) {
        sc_transcript_error(in, SC_REC_GRID_COMPLEX, NULL, in->line.number,
                            "this row of qconf -sc has too few columns");
        in->command.partial = TRUE;
        return TRUE;
    }
    ScRecord *record = sc_transcript_record(in, SC_REC_GRID_COMPLEX, in->line.number);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        sc_transcript_put(in, record, keys[i], cells.items[i]);
    return TRUE;
}

/* The list is whole only if the comment with which qconf ends it is there. */
void sc_read_qconf_complexes(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    do {
        sc_transcript_advance(in);
        sc_transcript_skip_space(in);
    } while (in->kind == SC_LINE_TEXT && (g_str_has_prefix(in->text, "#-") || read_complex(in)));
    in->command.partial |= !strstr(in->text, "starts a comment");
    sc_transcript_cover(in, "qconf", SC_REC_GRID_COMPLEX, FALSE);
}

static const char no_quotas[] = "No resource quota set found";

/* A list of bare names can be recognised only by the command before it. */
static const char *list_option(const ScTranscript *in)
{
    static const char *const lists[][2] = {
        {"qconf -sql", "-sql"}, {"qconf -spl", "-spl"}, {NULL, NULL}};
    if (sc_after_words(in->text, no_quotas))
        return "-srqs";
    gboolean is_name = sc_transcript_ran(in, "qconf") && !*sc_next_word(in->text);
    return is_name && in->output->command ? sc_text_lookup(lists, in->output->command, NULL) : NULL;
}

gboolean sc_starts_qconf_names(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    return list_option(in) != NULL;
}

void sc_read_qconf_names(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    const char *option = list_option(in);
    gint64 line = in->line.number;
    ScList names = sc_list_of(in->records->arena, "");
    if (g_str_equal(option, "-srqs"))
        sc_transcript_advance(in);
    for (; in->kind == SC_LINE_TEXT && !*sc_next_word(in->text); sc_transcript_advance_to_text(in))
        sc_list_add(in->records->arena, &names, sc_strdup(in->records->arena, in->text));
    if (in->kind == SC_LINE_GAP)
        return;
    ScRecord *record = sc_transcript_record(in, SC_REC_GRID_NAMES, line);
    SC_EACH (const char, name, names)
        sc_transcript_put(in, record, option, name);
}
