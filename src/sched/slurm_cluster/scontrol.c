/* Reads scontrol show config, show node and show partition. */
#include "sched/slurm_cluster/readers.h"

#include "base/text.h"
#include "read/commands/transcript.h"

/* The output about one node or partition: several lines, or with -o one. */
typedef struct {
    ScRecordKind kind;
    const char *start;    /* how it begins */
    const char *sign;     /* a key that slurm.conf does not have */
    const char *last_key; /* the start of the last key that is needed */
} Block;

static const Block blocks[] = {
    {SC_REC_NODE, "NodeName=", "CPUAlloc=", "ThreadsPerCore"},
    {SC_REC_PARTITION, "PartitionName=", "TotalCPUs=", "MaxMemPer"},
};

static gsize key_length(const char *text)
{
    return g_ascii_isalpha(*text) ? strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_[]") : 0;
}

/* Returns the value of a line such as "MaxArraySize = 1001", or NULL. */
static const char *setting_value(const char *text)
{
    const char *sign = sc_skip_blanks(text + key_length(text));
    return key_length(text) && *sign == '=' && sc_is_blank(sign[-1]) ? sc_skip_blanks(sign + 1)
                                                                     : NULL;
}

gboolean sc_starts_scontrol_config(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    return g_str_has_prefix(in->text, "Configuration data as of") ||
           (sc_transcript_ran(in, "scontrol") && setting_value(in->text));
}

void sc_read_scontrol_config(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    ScArena *arena = in->records->arena;
    ScRecord *record = sc_transcript_record(in, SC_REC_SLURM_SETTINGS, in->line.number);
    /* The parts after the settings, such as "Cgroup Support Configuration:", are not needed. */
    gboolean in_settings = TRUE;
    do {
        const char *value = setting_value(in->text);
        in_settings &= !g_str_has_suffix(in->text, "Configuration:");
        if (value && in_settings)
            sc_transcript_field(in, record, sc_strndup(arena, in->text, key_length(in->text)),
                                sc_strdup(arena, value), in->line.number);
        sc_transcript_advance(in);
        sc_transcript_skip_space(in);
    } while (setting_value(in->text) || !sc_transcript_at_boundary(in));
    /* The settings are in the order of the alphabet, and none after these is needed. */
    in->command.partial |= !sc_record_field(record, "SelectTypeParameters", 0) &&
                           !sc_record_field(record, "SlurmUser", 0);
    sc_transcript_cover(in, "scontrol", SC_REC_SLURM_SETTINGS, FALSE);
}

/* A line of slurm.conf begins in the same way, but has neither the sign nor an indented line. */
static const Block *block_at(ScTranscript *in)
{
    for (gsize i = 0; i < G_N_ELEMENTS(blocks); i++) {
        if (!g_str_has_prefix(in->text, blocks[i].start))
            continue;
        if (sc_transcript_ran(in, "scontrol") || strstr(in->text, blocks[i].sign))
            return &blocks[i];
        const char *next = sc_transcript_peek(in).text;
        if (g_str_has_prefix(next, blocks[i].sign) ||
            (g_str_has_prefix(next, "AllowGroups=") && !*sc_next_word(in->text)))
            return &blocks[i];
    }
    return NULL;
}

gboolean sc_starts_scontrol_block(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    return block_at(in) != NULL;
}

/* The values that have blanks, such as Reason, are not needed beyond their first word. */
static void read_pairs(ScTranscript *in, ScRecord *record)
{
    ScList words = sc_text_split(in->records->arena, in->text, SC_BLANKS);
    SC_EACH (char, word, words) {
        char *sign = word + key_length(word);
        if (sign == word || *sign != '=')
            continue;
        *sign = '\0';
        sc_transcript_field(in, record, word, sign + 1, in->line.number);
    }
}

static gboolean has_key(const ScRecord *record, const char *start)
{
    SC_EACH (const ScField, field, record->fields) {
        if (g_str_has_prefix(field->key, start))
            return TRUE;
    }
    return FALSE;
}

static gboolean continues_block(const ScTranscript *in)
{
    for (gsize i = 0; i < G_N_ELEMENTS(blocks); i++) {
        if (g_str_has_prefix(in->text, blocks[i].start))
            return FALSE;
    }
    return in->kind == SC_LINE_TEXT && in->text[key_length(in->text)] == '=';
}

static void read_block(ScTranscript *in, const Block *block)
{
    ScRecord *record = sc_transcript_record(in, block->kind, in->line.number);
    gboolean is_whole = FALSE;
    /* A paste may have an empty line after each line, so an empty line does not end it. */
    do {
        read_pairs(in, record);
        is_whole = is_whole || has_key(record, block->last_key);
        sc_transcript_advance(in);
        sc_transcript_skip_space(in);
    } while (continues_block(in));
    if (is_whole)
        return;
    in->command.partial = TRUE;
    sc_transcript_error(in, block->kind, NULL, record->line,
                        "this part of scontrol's output is not whole");
}

void sc_read_scontrol_blocks(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    const Block *block = block_at(in);
    guint count = 0;
    for (; g_str_has_prefix(in->text, block->start) && block_at(in); count++)
        read_block(in, block);
    sc_transcript_cover(in, "scontrol", block->kind, count == 1);
}
