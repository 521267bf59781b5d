/* Reads lsid, bparams, lsinfo and lsload, which describe the cluster as a whole. */
#include "read/commands/readers.h"

const char *sc_read_assignment(ScTranscript *in, const char **key)
{
    gsize length = strspn(in->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    const char *sign = sc_skip_blanks(in->text + length);
    if (!length || *sign != '=')
        return NULL;
    *key = sc_strndup(in->records->arena, in->text, length);
    return sc_skip_blanks(sign + 1);
}

/* The first line of lsid, such as "volclava project 2.2, Dec 25 2026". */
gboolean sc_starts_peer_name(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    static const char *const peers[] = {"volclava", "openlava", NULL};
    return sc_starts_with_any(in->text, peers) &&
           (sc_transcript_ran(in, "lsid") || sc_after_words(sc_next_word(in->text), "project") ||
            sc_after_words(sc_transcript_peek(in).text, "My cluster name is"));
}

void sc_read_peer_name(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    in->records->is_peer = TRUE;
    sc_transcript_advance(in);
}

/* Assignments alone are not enough, because a configuration file or a script has them too. */
gboolean sc_starts_parameters(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    return sc_after_prefix(in->text, "Default Queues:") ||
           sc_after_prefix(in->text, "System default queues for automatic queue selection") ||
           sc_after_prefix(in->text, "lsb.params configuration at") ||
           (sc_transcript_ran(in, "bparams") && strstr(in->text, " = "));
}

void sc_read_parameters(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    ScRecord *record = sc_transcript_record(in, SC_REC_PARAMETERS, in->line.number);
    /* Forget the command, or each assignment would seem to begin another output of bparams. */
    in->command.name = NULL;
    do {
        const char *key = "DEFAULT_QUEUE";
        const char *value = sc_after_prefix(in->text, "Default Queues:");
        value = value ? value : sc_read_assignment(in, &key);
        /* -l puts the unit in parentheses. */
        if (value)
            sc_transcript_field(
                in, record, key,
                g_strstrip(sc_strndup(in->records->arena, value, strcspn(value, "("))),
                in->line.number);
        sc_transcript_advance(in);
    } while (!sc_transcript_at_boundary(in));
    /* Releases of LSF print different parameters, so a missing one is unknown rather than unset. */
    sc_records_cover(in->records, SC_REC_PARAMETERS, SC_COVERS_SOME);
}

static void put_word(ScTranscript *in, ScRecord *record, const char *key, const char *word)
{
    sc_transcript_put(in, record, key, sc_strndup(in->records->arena, word, sc_word_length(word)));
}

void sc_read_resources(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    for (sc_transcript_advance_to_text(in); in->kind == SC_LINE_TEXT; sc_transcript_advance(in)) {
        const char *type = sc_next_word(in->text);
        if (!sc_after_words(type, "Numeric") && !sc_after_words(type, "Boolean") &&
            !sc_after_words(type, "String"))
            break;
        ScRecord *record = sc_transcript_record(in, SC_REC_RESOURCE, in->line.number);
        put_word(in, record, "RESOURCENAME", in->text);
        put_word(in, record, "TYPE", type);
        if (sc_after_words(sc_next_word(type), "Inc"))
            sc_transcript_put(in, record, "INCREASING", "Y");
    }
    /* lsinfo cuts long names, so a resource that is not listed may still exist. */
    sc_records_cover(in->records, SC_REC_RESOURCE, SC_COVERS_SOME);
}

void sc_read_load(ScTranscript *in, const ScForm *form G_GNUC_UNUSED)
{
    sc_transcript_advance_to_text(in);
    for (; in->kind == SC_LINE_TEXT; sc_transcript_advance(in)) {
        const char *status = sc_next_word(in->text);
        if (sc_after_words(status, "ok"))
            continue;
        if (sc_transcript_at_boundary(in))
            break;
        if (sc_after_words(status, "unavail"))
            put_word(in, sc_transcript_record(in, SC_REC_HOST_DOWN, in->line.number), "HOST_NAME",
                     in->text);
    }
}
