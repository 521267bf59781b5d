#include "sched/slurm_cluster/conf.h"

#include "base/error.h"
#include "base/lines.h"
#include "base/text.h"
#include "read/words.h"
#include "sched/slurm_cluster/conf_lines.h"
#include "sched/slurm_cluster/model.h"
#include "sched/slurm_cluster/readers.h"

/* A line that describes nodes or a partition. */
typedef struct {
    ScRecordKind kind;
    const char *keys; /* all that it may have, as scontrol spells them, and the first one first */
    const char *const (*renamed)[2]; /* other names for keys, in lower case */
    const char *const (*unset)[2];   /* what scontrol shows for the keys that a line lacks */
} Form;

static const char *const node_renamed[][2] = {
    {"procs", "CPUs"}, {"feature", "Features"}, {NULL, NULL}};
static const char *const node_unset[][2] = {
    {"Features", ""}, {"Gres", ""}, {"TmpDisk", "0"}, {NULL, NULL}};
static const Form node_form = {
    SC_REC_NODE,
    "NodeName BcastAddr Boards CoreSpecCount CoresPerSocket CpuBind CPUs CpuSpecList Features Gres "
    "MemSpecLimit NodeAddr NodeHostname Parameters Port RealMemory Reason RestrictedCoresPerGPU "
    "Sockets SocketsPerBoard State ThreadsPerCore TmpDisk Topology TRESWeights Weight",
    node_renamed, node_unset};

static const char *const partition_renamed[][2] = {{"shared", "OverSubscribe"}, {NULL, NULL}};
static const char *const partition_unset[][2] = {
    {"Default", "NO"}, {"Nodes", ""}, {"MaxTime", ""}, {"MaxCPUsPerNode", ""}, {NULL, NULL}};
static const Form partition_form = {
    SC_REC_PARTITION,
    "PartitionName AllocNodes AllowAccounts AllowGroups AllowQos Alternate CpuBind Default "
    "DefaultTime DefCpuPerGPU DefMemPerCPU DefMemPerGPU DefMemPerNode DenyAccounts DenyQos "
    "DisableRootJobs Exclusive ExclusiveTopo ExclusiveUser GraceTime Hidden LLN MaxCPUsPerNode "
    "MaxCPUsPerSocket MaxMemPerCPU MaxMemPerNode MaxNodes MaxTime MinNodes Nodes OverSubscribe "
    "OverTimeLimit PowerDownOnIdle PreemptMode Priority PriorityJobFactor PriorityTier QoS ReqResv "
    "ResumeTimeout RootOnly SelectTypeParameters State SuspendTime SuspendTimeout Topology "
    "TRESBillingWeights",
    partition_renamed, partition_unset};

typedef struct {
    ScRecords *records;
    ScArena *arena;
    ScRecord *settings;
    ScRecord node_defaults, partition_defaults;
    ScList nodes, partitions; /* ScRecord */
    GHashTable *node_sets;    /* from its name to its line */
} Conf;

gboolean sc_slurm_conf_is_named(const char *path)
{
    return g_str_has_suffix(path, "slurm.conf");
}

gboolean sc_slurm_conf_recognise(const char *text)
{
    static const char *const starts[] = {
        "PartitionName=", "SlurmctldHost=", "ControlMachine=", NULL};
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        g_autofree char *copy = g_strchug(g_strndup(line.text, line.length));
        /* The lines of gres.conf begin with NodeName too. */
        if (sc_starts_with_any(copy, starts) ||
            (sc_after_prefix(copy, "NodeName=") && !strstr(copy, " Name=") &&
             !strstr(copy, "AutoDetect=")))
            return TRUE;
    }
    return FALSE;
}

/* Whether the line is one of slurm.conf, and cannot be one that scontrol prints. */
static gboolean is_only_in_conf(const char *line)
{
    static const char *const settings[] = {"ClusterName=", "SlurmctldHost=", "SelectType=", NULL};
    if (sc_after_prefix(line, "PartitionName="))
        return strstr(line, " Nodes=") && !strstr(line, " AllocNodes=");
    if (sc_after_prefix(line, "NodeName="))
        return (strstr(line, " CPUs=") || strstr(line, " RealMemory=")) &&
               !strstr(line, " AllocMem=");
    return sc_starts_with_any(line, settings);
}

void sc_slurm_conf_report_stray(ScRecords *records, const char *file, const char *text)
{
    /* Most output is tables, in which no line has the "=" that each line of slurm.conf has. */
    const char *last_sign = strrchr(text, '=');
    for (ScLine line = sc_lines_start(text);
         last_sign && line.rest <= last_sign && sc_lines_next(&line);) {
        if (!memchr(line.text, '=', line.length))
            continue;
        g_autofree char *copy = g_strchug(g_strndup(line.text, line.length));
        if (!is_only_in_conf(copy))
            continue;
        sc_read_error_add(records->arena, &records->read_errors,
                          (ScReadError){SC_SLURM_CLUSTER_KINDS, NULL, file, .line = line.number},
                          "lines of slurm.conf are not read among the output of commands; save "
                          "them in a file of their own, and give that to --cluster too");
        return;
    }
}

static const char *value_of(const ScRecord *record, const char *key)
{
    void *items[] = {(void *)record, NULL};
    const ScField *field = sc_slurm_any_field((ScList){items, 1}, key);
    return field ? field->value : NULL;
}

static void put(const Conf *conf, ScRecord *record, const char *key, const char *value)
{
    sc_record_add(conf->records, record, (ScField){key, value, record->file, .line = record->line});
}

static void report(const Conf *conf, ScRecordKind kind, const ScRecord *line, const char *message)
{
    sc_read_error_add(conf->arena, &conf->records->read_errors,
                      (ScReadError){SC_KIND(kind), NULL, line->file, .line = line->line}, "%s",
                      message);
}

static const char *proper_key(const Conf *conf, const Form *form, const char *written)
{
    g_autofree char *lower = g_ascii_strdown(written, -1);
    const char *key = sc_text_lookup(form->renamed, lower, written);
    for (const char *at = form->keys; *at; at = sc_next_word(at)) {
        if (sc_after_words(at, key))
            return sc_strndup(conf->arena, at, sc_word_length(at));
    }
    return NULL;
}

/* Returns the record of the line, or NULL if the line gives defaults for later ones. Of several
 * values for a key the last one counts, so that one comes first in the record. */
static ScRecord *read_entry(const Conf *conf, const Form *form, const ScRecord *line,
                            ScRecord *defaults)
{
    ScRecord entry = {.rank = line->rank, .file = line->file, .line = line->line};
    for (guint i = line->fields.length; i-- > 0;) {
        ScField field = *(const ScField *)line->fields.items[i];
        const char *written = field.key;
        field.key = proper_key(conf, form, written);
        if (!field.key)
            report(conf, form->kind, line, sc_printf(conf->arena, "unrecognized key %s", written));
        else if (!value_of(&entry, field.key))
            sc_record_add(conf->records, &entry, field);
    }
    SC_EACH (const ScField, field, defaults->fields) {
        if (!value_of(&entry, field->key))
            sc_list_add(conf->arena, &entry.fields, field);
    }
    const ScField *name = sc_list_first(line->fields);
    if (!*name->value || strpbrk(name->value, "=" SC_BLANKS))
        report(conf, form->kind, line,
               sc_printf(conf->arena, "%s takes a name, not %s", name->key,
                         sc_text_quote(conf->arena, name->value)));
    if (g_ascii_strcasecmp(name->value, "DEFAULT") == 0) {
        *defaults = entry;
        return NULL;
    }
    for (gsize i = 0; form->unset[i][0]; i++) {
        if (!value_of(&entry, form->unset[i][0]))
            put(conf, &entry, form->unset[i][0], form->unset[i][1]);
    }
    return sc_records_add(conf->records, form->kind, entry);
}

/* 0 if the key is absent, and -1 after an error. */
static gint64 count_of(const Conf *conf, const ScRecord *node, const char *key)
{
    const char *value = value_of(node, key);
    gint64 count = 0;
    if (!value || (sc_count_parse(value, &count) && count <= SC_MAX_HOST_THREADS))
        return count;
    report(conf, SC_REC_NODE, node,
           sc_printf(conf->arena, "%s takes a number up to 65536, not %s", key,
                     sc_text_quote(conf->arena, value)));
    return -1;
}

static void replace_count(const Conf *conf, ScRecord *node, const char *key, gint64 count)
{
    ScList others = node->fields;
    node->fields = (ScList){0};
    put(conf, node, key, sc_printf(conf->arena, SC_COUNT, count));
    sc_list_extend(conf->arena, &node->fields, others);
}

/* The CPUs of a list such as "0-3,8". */
static gint64 count_cpu_ids(const Conf *conf, const char *list)
{
    gint64 count = 0;
    ScList items = sc_text_split(conf->arena, list, ",");
    SC_EACH (const char, at, items) {
        ScRange ids = {0, 0};
        sc_count_scan(&at, &ids.min);
        if (*at++ == '-')
            sc_count_scan(&at, &ids.max);
        count = sc_add(count, MAX(ids.max - ids.min, 0) + 1);
    }
    return count;
}

/* Works out the figures that the line leaves out, as Slurm does. */
static void complete_topology(const Conf *conf, ScRecord *node)
{
    gint64 cpus = count_of(conf, node, "CPUs");
    gint64 boards = count_of(conf, node, "Boards");
    gint64 on_board = count_of(conf, node, "SocketsPerBoard");
    gint64 sockets = count_of(conf, node, "Sockets");
    gint64 cores = count_of(conf, node, "CoresPerSocket");
    gint64 threads = count_of(conf, node, "ThreadsPerCore");
    /* If any is unreadable, or none is given, the size of the node stays unknown. */
    if (MIN(MIN(MIN(cpus, boards), MIN(on_board, sockets)), MIN(cores, threads)) < 0 ||
        !(cpus || on_board || sockets || cores))
        return;
    cores = MAX(cores, 1);
    threads = MAX(threads, 1);
    if (on_board)
        sockets = on_board * MAX(boards, 1);
    else if (!sockets)
        sockets = MAX(cpus / (cores * threads), MAX(boards, 1));
    gint64 all = sc_multiply(sockets, cores * threads);
    if (cpus && cpus != sockets && cpus != sc_multiply(sockets, cores) && cpus != all) {
        report(conf, SC_REC_NODE, node,
               "CPUs does not match the sockets, cores and threads, so the larger number is taken");
        cpus = MAX(cpus, all);
    }
    cpus = cpus ? cpus : all;
    replace_count(conf, node, "CPUTot", cpus);
    replace_count(conf, node, "Sockets", sockets);
    replace_count(conf, node, "CoresPerSocket", cores);
    replace_count(conf, node, "ThreadsPerCore", threads);
    const char *kept = value_of(node, "CpuSpecList");
    if (kept)
        replace_count(conf, node, "CPUEfctv", MAX(cpus - count_cpu_ids(conf, kept), 0));
}

/* DownNodes gives a state to nodes that another line defines. */
static void read_down_nodes(const Conf *conf, const ScRecord *line)
{
    const char *state = value_of(line, "State");
    ScRecord *record = sc_derive_record(conf->records, SC_REC_NODE, line);
    put(conf, record, "NodeName", value_of(line, "DownNodes"));
    put(conf, record, "State", state ? state : "DOWN");
}

static void read_line(Conf *conf, const ScRecord *line)
{
    const ScField *first = sc_list_first(line->fields);
    if (g_ascii_strcasecmp(first->key, "NodeName") == 0) {
        ScRecord *node = read_entry(conf, &node_form, line, &conf->node_defaults);
        if (node) {
            complete_topology(conf, node);
            sc_list_add(conf->arena, &conf->nodes, node);
        }
    } else if (g_ascii_strcasecmp(first->key, "PartitionName") == 0) {
        ScRecord *partition = read_entry(conf, &partition_form, line, &conf->partition_defaults);
        if (partition)
            sc_list_add(conf->arena, &conf->partitions, partition);
    } else if (g_ascii_strcasecmp(first->key, "NodeSet") == 0) {
        g_hash_table_insert(conf->node_sets, (char *)first->value, (void *)line);
    } else if (g_ascii_strcasecmp(first->key, "DownNodes") == 0) {
        read_down_nodes(conf, line);
    } else {
        sc_list_extend(conf->arena, &conf->settings->fields, line->fields);
    }
}

/* Adds the lists of nodes that a NodeSet stands for. */
static void add_node_set(const Conf *conf, const ScRecord *set, ScList *lists)
{
    const char *feature = value_of(set, "Feature");
    if (value_of(set, "Nodes"))
        sc_list_add(conf->arena, lists, value_of(set, "Nodes"));
    SC_EACH (const ScRecord, node, conf->nodes) {
        if (feature && sc_list_has_string(
                           sc_text_split(conf->arena, value_of(node, "Features"), ","), feature))
            sc_list_add(conf->arena, lists, value_of(node, "NodeName"));
    }
}

static void replace_node_sets(const Conf *conf, ScRecord *partition)
{
    ScField *field = (ScField *)sc_record_field(partition, "Nodes", 0);
    ScList words = sc_text_split(conf->arena, field->value, ",");
    ScList lists = {0};
    SC_EACH (const char, word, words) {
        const ScRecord *set = g_hash_table_lookup(conf->node_sets, word);
        if (set)
            add_node_set(conf, set, &lists);
        else
            sc_list_add(conf->arena, &lists, word);
    }
    field->value = sc_list_join(conf->arena, lists, ",");
}

void sc_read_slurm_conf(ScRecords *records, const char *path, const char *text)
{
    ScArena *arena = records->arena;
    gboolean is_whole = FALSE;
    ScList lines = sc_slurm_conf_lines(records, path, text, &is_whole);
    ScRecord start = {.rank = SC_RANK_CONFIG,
                      .file = sc_strdup(arena, sc_text_after_last(path, '/'))};
    Conf conf = {records, arena, SC_COPY(arena, ScRecord, &start),
                 .node_sets = sc_text_table(arena)};
    SC_EACH (const ScRecord, line, lines)
        read_line(&conf, line);
    SC_EACH (ScRecord, partition, conf.partitions)
        replace_node_sets(&conf, partition);

    /* A file with only nodes or partitions is a part of slurm.conf. */
    ScList written = conf.settings->fields;
    gboolean has_settings = written.length > 0;
    ScRecord *settings = sc_records_add(records, SC_REC_SLURM_SETTINGS, start);
    for (guint i = written.length; i-- > 0;)
        sc_list_add(arena, &settings->fields, written.items[i]);
    if (is_whole && has_settings) {
        put(&conf, settings, "MaxArraySize", "1001");
        sc_records_cover(records, SC_REC_SLURM_SETTINGS, SC_COVERS_ALL);
    }
    if (is_whole && conf.nodes.length && conf.partitions.length) {
        sc_records_cover(records, SC_REC_NODE, SC_COVERS_ALL);
        sc_records_cover(records, SC_REC_PARTITION, SC_COVERS_ALL);
    }
    if (!lines.length)
        report(&conf, SC_REC_NODE, &start, "the file has no settings, nodes or partitions");
}
