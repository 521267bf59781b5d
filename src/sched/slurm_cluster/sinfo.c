/* Reads the tables of sinfo, by the headings of their columns. */
#include "sched/slurm_cluster/readers.h"

#include "base/range.h"
#include "base/text.h"
#include "read/commands/plain_table.h"
#include "sched/slurm_cluster/values.h"

/* With -N -l, the column of features is cut after this many characters, as is its heading. */
#define SHORT_FEATURES "AVAIL_FE"

/* The columns whose cells are the values that scontrol shows. */
static const struct {
    const char *heading, *key;
    ScRecordKind kind;
} columns[] = {
    {"CPUS", "CPUTot", SC_REC_NODE},
    {"SOCKETS", "Sockets", SC_REC_NODE},
    {"CORES", "CoresPerSocket", SC_REC_NODE},
    {"THREADS", "ThreadsPerCore", SC_REC_NODE},
    {"MEMORY", "RealMemory", SC_REC_NODE},
    {"TMP_DISK", "TmpDisk", SC_REC_NODE},
    {"AVAIL_FEATURES", "AvailableFeatures", SC_REC_NODE},
    {"GRES", "Gres", SC_REC_NODE},
    {"STATE", "State", SC_REC_NODE},
    {"AVAIL", "State", SC_REC_PARTITION},
    {"TIMELIMIT", "MaxTime", SC_REC_PARTITION},
    {"ROOT", "RootOnly", SC_REC_PARTITION},
    {"OVERSUBS", "OverSubscribe", SC_REC_PARTITION},
    {"GROUPS", "AllowGroups", SC_REC_PARTITION},
};

gboolean sc_starts_sinfo(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    static const char *const first[] = {"PARTITION ", "NODELIST ", "HOSTNAMES ", NULL};
    return g_ascii_isupper(in->text[*in->text != '\0']) && sc_starts_with_any(in->text, first) &&
           !strstr(in->text, "JOBID") && !strstr(in->text, "(REASON)") &&
           (strstr(in->text, "NODELIST") || strstr(in->text, "HOSTNAMES") ||
            strstr(in->text, "TIMELIMIT"));
}

/* -o can cut any cell, and shows no sign of it. */
static gboolean may_cut_cells(const ScTranscript *in)
{
    const char *command = in->output->command;
    const char *format = command ? strpbrk(command, "%:") : NULL;
    return !command || strstr(command, " -O") || (format && strpbrk(format, G_CSET_DIGITS));
}

/* With -N -l, only the first six digits of the memory are shown: 1031000 becomes 103100. */
static const char *key_for(const char *key, ScList header, const char *cell)
{
    gboolean may_be_cut = g_str_equal(key, "RealMemory") && strlen(cell) == strlen("MEMORY") &&
                          sc_list_has_string(header, SHORT_FEATURES);
    return may_be_cut ? "ShortMemory" : key;
}

/* A number that ends in "+" is only the least of several. */
static void put_columns(ScTranscript *in, ScRecord *record, ScRecordKind kind, ScList header,
                        ScList row)
{
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
        const char *cell = sc_cell_under(header, row, columns[i].heading);
        gboolean is_list = g_str_equal(columns[i].key, "Gres") || strstr(columns[i].key, "Feat");
        if (columns[i].kind == kind && *cell &&
            !(g_ascii_isdigit(*cell) && g_str_has_suffix(cell, "+")) &&
            !(is_list && may_cut_cells(in) && !g_str_equal(cell, "(null)")))
            sc_transcript_put(in, record, key_for(columns[i].key, header, cell), cell);
    }
}

static void put_features(ScTranscript *in, ScRecord *node, const char *cell)
{
    const char *comma = strrchr(cell, ',');
    if (*cell && strlen(cell) < strlen(SHORT_FEATURES))
        sc_transcript_put(in, node, "AvailableFeatures", cell);
    else if (comma)
        sc_transcript_put(in, node, "SomeFeatures",
                          sc_strndup(in->records->arena, cell, (gsize)(comma - cell)));
}

static void add_nodes(ScTranscript *in, ScList header, ScList row, const char *list,
                      const char *partition)
{
    static const char *const levels[] = {"Sockets", "CoresPerSocket", "ThreadsPerCore"};
    ScRecord *node = sc_transcript_record(in, SC_REC_NODE, in->line.number);
    sc_transcript_put(in, node, "NodeName", list);
    sc_transcript_put(in, node, "Partitions", partition);
    put_columns(in, node, SC_REC_NODE, header, row);
    put_features(in, node, sc_cell_under(header, row, SHORT_FEATURES));
    const char *topology = sc_cell_under(header, row, "S:C:T");
    ScList counts = sc_text_split(in->records->arena, topology, ":");
    for (guint i = 0; counts.length == 3 && !strchr(topology, '+') && i < counts.length; i++)
        sc_transcript_put(in, node, levels[i], counts.items[i]);
}

static void add_partition(ScTranscript *in, ScList header, ScList row, const char *name)
{
    ScRecord *partition = sc_transcript_record(in, SC_REC_PARTITION, in->line.number);
    gboolean is_default = g_str_has_suffix(sc_cell_under(header, row, "PARTITION"), "*");
    sc_transcript_put(in, partition, "PartitionName", name);
    sc_transcript_put(in, partition, "Default", is_default ? "YES" : "NO");
    put_columns(in, partition, SC_REC_PARTITION, header, row);
    ScList sizes = sc_text_split(in->records->arena, sc_cell_under(header, row, "JOB_SIZE"), "-");
    if (sizes.length) {
        sc_transcript_put(in, partition, "MinNodes", sc_list_first(sizes));
        sc_transcript_put(in, partition, "MaxNodes", sc_list_last(sizes));
    }
}

/* Whether the row has a cell for each heading, and as many nodes as it says. Only the last cell
 * may have blanks, or be empty. */
static gboolean is_sound(ScTranscript *in, ScList header, ScList row, const char *list)
{
    const char *last = sc_list_last(header);
    gboolean is_free_text = g_str_equal(last, "REASON");
    if (row.length + 1 < header.length || (row.length > header.length && !is_free_text))
        return FALSE;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList names = {0};
    gint64 count = 0;
    const char *cell = sc_cell_under(header, row, "NODES");
    gboolean has_list = sc_list_has_string(header, "NODELIST");
    return sc_slurm_expand_nodes(scratch, list, &names) && !in->records->overflowed &&
           (!*cell || (sc_count_parse(cell, &count) && (count == names.length || !has_list)));
}

static gboolean read_row(ScTranscript *in, ScList header, ScList row)
{
    const char *list = sc_cell_under(header, row, "NODELIST");
    list = *list ? list : sc_cell_under(header, row, "HOSTNAMES");
    const char *cell = sc_cell_under(header, row, "PARTITION");
    const char *partition = sc_strndup(in->records->arena, cell, strcspn(cell, "*"));
    if (!is_sound(in, header, row, list)) {
        in->command.partial = TRUE;
        sc_transcript_error(in, SC_REC_NODE, NULL, in->line.number,
                            "this row of sinfo does not match its header");
        return TRUE;
    }
    if (*list)
        add_nodes(in, header, row, list, partition);
    if (*partition)
        add_partition(in, header, row, partition);
    return TRUE;
}

void sc_read_sinfo(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    gboolean has_nodes = strstr(in->text, "NODELIST") || strstr(in->text, "HOSTNAMES");
    gboolean has_partitions = strstr(in->text, "PARTITION") != NULL;
    /* With -l, a line with the date comes first, after which the command is taken for unknown. */
    if (!in->command.name && in->output->command)
        in->command = sc_query_parse(in->readers, in->output->command);
    /* -r is only a layout for LSF's commands, but here it leaves out nodes that are down. */
    in->command.partial |= in->output->command && strstr(in->output->command, " -r");
    guint before = in->output->record_count;
    sc_read_rows(in, read_row);
    if (has_nodes && in->output->record_count > before)
        sc_transcript_cover(in, "sinfo", SC_REC_NODE, FALSE);
    if (has_partitions && in->output->record_count > before)
        sc_transcript_cover(in, "sinfo", SC_REC_PARTITION, FALSE);
}
