#include "read/foreign_jobs.h"

#include "base/error.h"
#include "base/text.h"
#include "foreign/meaning.h"
#include "foreign/script.h"
#include "read/foreign_record.h"
#include "read/foreign_submission.h"
#include "read/output_prompt.h"
#include "read/output_words.h"
#include "request/words.h"

#include <string.h>

enum { MOST_TYPED = 100 };

/* A command, a script, or both. */
typedef struct {
    const ScScheduler *scheduler;
    const char *arguments;
    GString *script;
} Typed;

struct ScForeignJobs {
    ScDraftTaker *take;
    void *data;
    ScArena *arena;
    ScForeignRecord *record;
    gint64 records;
    char **columns; /* of the squeue table being read */
    ScList typed;   /* Typed */
    gboolean script_ended;
    ScList quoted_reasons; /* strings */
    gboolean refused;      /* sbatch has printed an error */
};

ScForeignJobs *sc_foreign_jobs_new(ScDraftTaker *take, void *data)
{
    ScArena *arena = sc_arena_new();
    ScForeignJobs *in = SC_NEW(arena, ScForeignJobs);
    *in = (ScForeignJobs){.take = take, .data = data, .arena = arena};
    return in;
}

static gboolean is_job(const ScForeignRecord *record)
{
    return record && (record->scheduler == &sc_slurm || sc_foreign_record_get(record, "jobnumber"));
}

static void close_record(ScForeignJobs *in, ScRequest *typed)
{
    ScForeignRecord *record = g_steal_pointer(&in->record);
    if (is_job(record)) {
        in->records++;
        sc_foreign_record_settle(record, typed);
        in->take(in->data, record->draft);
    } else if (record) {
        sc_draft_free(record->draft);
    }
}

/* The latest record goes on if it is of the same job, as when scontrol follows squeue. */
static void open_slurm_record(ScForeignJobs *in, const char *id)
{
    if (!in->record || !id || g_strcmp0(sc_foreign_record_get(in->record, "JobId"), id) != 0) {
        close_record(in, NULL);
        in->record = sc_foreign_record_new(&sc_slurm);
    } else {
        /* What is shown later is newer. */
        static const char *const changing[] = {"JobState", "Reason", "StartTime", "NumCPUs",
                                               "NumNodes"};
        for (gsize i = 0; i < G_N_ELEMENTS(changing); i++)
            g_hash_table_remove(in->record->fields, changing[i]);
        sc_draft_clear_allocation(in->record->draft);
    }
}

/* The length of "Key" if `text` starts with "Key="; else 0. */
static gsize key_length(const char *text)
{
    gsize length =
        g_ascii_isupper(*text) ? strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_/:") : 0;
    return text[length] == '=' ? length : 0;
}

/* "0-11,14" is 13. 0 if it is malformed. */
static gint64 count_ids(const char *ids)
{
    gint64 count = 0;
    do {
        ScRange run = {0, 0};
        if (sc_count_scan(&ids, &run.min) != SC_COUNT_OK)
            return 0;
        run.max = run.min;
        if (*ids == '-' &&
            (ids++, sc_count_scan(&ids, &run.max) != SC_COUNT_OK || run.max < run.min))
            return 0;
        count += run.max - run.min + 1;
    } while (*ids == ',' && ids++);
    return *ids || count > SC_MAX_COUNT ? 0 : count;
}

static void read_pairs(ScForeignRecord *record, const char *text)
{
    static const char *const free_texts[] = {
        "JobName",       "Command",    "Comment", "AdminComment",
        "SystemComment", "WorkDir",    "StdOut",  "StdErr",
        "StdIn",         "SubmitLine", NULL};
    gboolean on_one_line = strstr(text, " UserId=") && strstr(text, " JobState=");
    g_autofree char *nodes = NULL;
    for (const char *end = NULL; *text; text = end) {
        g_autofree char *key = g_strndup(text, key_length(text));
        if (!on_one_line && g_strv_contains(free_texts, key))
            return;
        const char *start = text + strlen(key) + 1;
        for (end = sc_next_word(text); *end && !key_length(end);)
            end = sc_next_word(end);
        g_autofree char *value = g_strchomp(g_strndup(start, (gsize)(end - start)));
        if (strcmp(key, "Nodes") == 0) {
            g_free(nodes);
            nodes = g_steal_pointer(&value);
        } else if (strcmp(key, "CPU_IDs") != 0) {
            sc_foreign_record_set(record, key, value);
        } else if (nodes && count_ids(value)) {
            sc_foreign_record_allocate(record, nodes, count_ids(value));
        } else if (!record->draft->unread.length) {
            sc_draft_warn(record->draft, "a line with CPU_IDs cannot be read and is left out");
        }
    }
}

static gboolean read_scontrol_line(ScForeignJobs *in, const char *text)
{
    gboolean open = in->record && in->record->scheduler == &sc_slurm;
    if (!key_length(text))
        return FALSE;
    if (g_str_has_prefix(text, "JobId=")) {
        g_autofree char *id =
            g_strndup(text + strlen("JobId="), sc_word_length(text) - strlen("JobId="));
        open_slurm_record(in, id);
    } else if (g_str_has_prefix(text, "PartitionName=") || g_str_has_prefix(text, "NodeName=")) {
        if (open)
            sc_foreign_record_set(in->record, "(ended)", "yes");
        return FALSE;
    } else if (!open &&
               (g_str_has_prefix(text, "JobState=") || g_str_has_prefix(text, "NumNodes=") ||
                (g_str_has_prefix(text, "Nodes=") && strstr(text, " CPU_IDs=")))) {
        open_slurm_record(in, NULL);
    } else if (!open || sc_foreign_record_get(in->record, "(ended)")) {
        return FALSE;
    }
    read_pairs(in->record, text);
    return TRUE;
}

static gboolean read_qacct_line(ScForeignJobs *in, const char *text)
{
    static const char *const keys[] = {"qname",        "hostname",   "owner",     "jobnumber",
                                       "taskid",       "granted_pe", "slots",     "failed",
                                       "ru_wallclock", "wallclock",  "ru_maxrss", "cpu",
                                       "maxvmem",      "maxrss",     "category",  NULL};
    if (!g_ascii_islower(*text))
        return FALSE;
    g_autofree char *key = g_strndup(text, sc_word_length(text));
    const char *value = sc_next_word(text);
    gboolean open = in->record && in->record->scheduler == &sc_grid_engine;
    gboolean is_id = strcmp(key, "jobnumber") == 0;
    if (!g_strv_contains(keys, key) || !*value || (is_id && !g_ascii_isdigit(*value)) ||
        (*sc_next_word(value) && strcmp(key, "category") != 0 && strcmp(key, "failed") != 0))
        return FALSE;
    if (strcmp(key, "qname") == 0 || (is_id && (!open || is_job(in->record)))) {
        close_record(in, NULL);
        in->record = sc_foreign_record_new(&sc_grid_engine);
    } else if (!open || sc_foreign_record_get(in->record, key)) {
        return FALSE;
    }
    sc_foreign_record_set(in->record, key, value);
    return is_job(in->record);
}

static void set_squeue_cell(ScForeignRecord *record, const char *heading, char *cell)
{
    static const char *const keys[][2] = {{"JOBID", "JobId"},    {"PARTITION", "Partition"},
                                          {"USER", "UserId"},    {"ST", "JobState"},
                                          {"STATE", "JobState"}, {"NODES", "NumNodes"},
                                          {"CPUS", "NumCPUs"},   {"START_TIME", "StartTime"},
                                          {"REASON", "Reason"},  {"NODELIST", "NodeList"},
                                          {"QOS", "QOS"},        {"ACCOUNT", "Account"}};
    if (strcmp(heading, "NODELIST(REASON)") == 0) {
        gboolean is_reason = *cell == '(' && g_str_has_suffix(cell, ")");
        if (is_reason)
            cell[strlen(cell) - 1] = '\0';
        sc_foreign_record_set(record, is_reason ? "Reason" : "NodeList", cell + is_reason);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (strcmp(keys[i][0], heading) == 0)
            sc_foreign_record_set(record, keys[i][1], cell);
    }
}

/* A name, and a reason in parentheses, may hold blanks. */
static gboolean read_squeue_row(ScForeignJobs *in, const char *text)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    const char *last = g_str_has_suffix(text, ")") ? strrchr(text, '(') : NULL;
    ScList cells = sc_text_split(
        scratch, last ? sc_strndup(scratch, text, (gsize)(last - text)) : text, " \t");
    if (last)
        sc_list_add(scratch, &cells, sc_strdup(scratch, last));
    guint count = g_strv_length(in->columns);
    if (!g_ascii_isdigit(*text) || cells.length < count ||
        (cells.length > count && !g_strv_contains((const char *const *)in->columns, "NAME")))
        return FALSE;
    open_slurm_record(in, sc_list_first(cells));
    for (guint column = 0, skipped = 0; column < count; column++) {
        skipped += strcmp(in->columns[column], "NAME") == 0 ? cells.length - count - skipped : 0;
        set_squeue_cell(in->record, in->columns[column], cells.items[column + skipped]);
    }
    return TRUE;
}

static gboolean read_squeue_line(ScForeignJobs *in, const char *text)
{
    if (g_str_has_prefix(text, "JOBID") &&
        (strstr(text, " PARTITION") || strstr(text, "NODELIST") || sc_has_word(text, "ST"))) {
        g_strfreev(in->columns);
        in->columns = g_regex_split_simple("[ \t]+", text, 0, 0);
        return TRUE;
    }
    if (in->columns && read_squeue_row(in, text))
        return TRUE;
    if (text[strspn(text, ".")])
        g_clear_pointer(&in->columns, g_strfreev);
    return FALSE;
}

static void free_script(void *script)
{
    g_string_free(script, TRUE);
}

/* The submission that a command, or else a directive, belongs to. NULL if there are too many. */
static Typed *typed_for(ScForeignJobs *in, const ScScheduler *scheduler, gboolean is_command)
{
    Typed *last = sc_list_last(in->typed);
    if (last && last->scheduler == scheduler &&
        (is_command ? !last->arguments : !(in->script_ended && last->script->len)))
        return last;
    if (in->typed.length == MOST_TYPED)
        return NULL;
    Typed typed = {scheduler, NULL, sc_arena_own(in->arena, g_string_new(NULL), free_script)};
    sc_list_add(in->arena, &in->typed, SC_COPY(in->arena, Typed, &typed));
    return sc_list_last(in->typed);
}

static const char *last_word(const char *text)
{
    return strchr(text, ' ') ? strrchr(text, ' ') + 1 : text;
}

static void note_command(ScForeignJobs *in, const char *text)
{
    const char *prompted = sc_prompt_command(text);
    const char *command = prompted ? prompted : text;
    const char *slurm = sc_after_words(command, "sbatch");
    const char *arguments = slurm ? slurm : sc_after_words(command, "qsub");
    if (!arguments || !*arguments || (!prompted && *arguments != '-' && *sc_next_word(arguments)))
        return;
    const Typed *before = sc_list_last(in->typed);
    Typed *typed = typed_for(in, slurm ? &sc_slurm : &sc_grid_engine, TRUE);
    if (!typed)
        return;
    typed->arguments = sc_strdup(in->arena, arguments);
    /* One script may be submitted twice. */
    if (before && before != typed && before->arguments && before->scheduler == typed->scheduler &&
        strcmp(last_word(before->arguments), last_word(arguments)) == 0)
        g_string_assign(typed->script, before->script->str);
}

/* The commands of a script are kept too, since Slurm reads no directive after one. */
static void note_script_line(ScForeignJobs *in, const char *text)
{
    const ScScheduler *scheduler = sc_directive_scheduler(text);
    Typed *typed = scheduler ? typed_for(in, scheduler, FALSE) : sc_list_last(in->typed);
    in->script_ended = g_str_has_prefix(text, "#!") || (in->script_ended && !scheduler);
    if (!typed || typed->script->len > SC_MAX_LINE_BYTES)
        return;
    if (scheduler)
        g_string_append_printf(typed->script, "%s\n", text);
    else if (typed->script->len && *text != '#' && !g_str_has_suffix(typed->script->str, "\n:\n"))
        g_string_append(typed->script, ":\n");
}

/* The codes of limits are no words of English; the others count only in parentheses. */
static void note_quoted_reason(ScForeignJobs *in, const char *text)
{
    static const char *const openings[] = {
        "QOSM",           "QOSGrp",        "AssocMax",   "AssocGrp",    "PartitionNodeL",
        "PartitionTimeL", "PartitionConf", "(Priority)", "(Resources)", "(Dependency"};
    for (gsize i = 0; in->quoted_reasons.length < 2 && i < G_N_ELEMENTS(openings); i++) {
        const char *found = strstr(text, openings[i]);
        if (!found)
            continue;
        found += *found == '(';
        g_autofree char *code = g_strndup(found, strspn(found, G_CSET_a_2_z G_CSET_A_2_Z));
        if (!sc_list_has_string(in->quoted_reasons, code))
            sc_list_add(in->arena, &in->quoted_reasons, sc_strdup(in->arena, code));
        in->refused |= strstr(text, "sbatch: error") != NULL;
    }
}

gboolean sc_foreign_jobs_read(ScForeignJobs *in, const char *text)
{
    if (read_squeue_line(in, text) || read_scontrol_line(in, text) || read_qacct_line(in, text))
        return TRUE;
    note_script_line(in, text);
    note_command(in, text);
    note_quoted_reason(in, text);
    return FALSE;
}

const char *sc_foreign_jobs_loose_prefix(const ScForeignJobs *in)
{
    const Typed *typed = sc_list_last(in->typed);
    return typed && typed->script->len && !in->records && !is_job(in->record)
               ? typed->scheduler->prefix
               : NULL;
}

/* NULL if it is past a limit. */
static ScRequest *request_of(const Typed *typed)
{
    g_autoptr(ScRequest) request = sc_request_new();
    ScSource *line = SC_NEW(request->arena, ScSource);
    line->text = sc_strdup(request->arena, typed->arguments ? typed->arguments : "");
    return sc_read_foreign_words(request, typed->scheduler, sc_words_split(request, line),
                                 typed->script->len ? typed->script->str : NULL, NULL, NULL)
               ? g_steal_pointer(&request)
               : NULL;
}

static void deliver_bare(ScForeignJobs *in, const Typed *typed)
{
    ScForeignRecord *record = sc_foreign_record_new(&sc_slurm);
    ScRequest *request = request_of(typed);
    gboolean has_reason =
        in->quoted_reasons.length == 1 && typed->scheduler == &sc_slurm && in->typed.length == 1;
    if (has_reason) {
        sc_foreign_record_set(record, "Reason", sc_list_first(in->quoted_reasons));
        record->facts.reason_quoted = TRUE;
        record->facts.refused = in->refused;
    } else if (in->quoted_reasons.length && typed->scheduler == &sc_slurm) {
        sc_draft_warn(record->draft, "the text has several reasons or submissions, so no reason is "
                                     "taken as this job's; \"scontrol show job\" shows it");
    }
    /* A job that pends was accepted, so a fault is the paste's. */
    if (request && request->diags.faults && has_reason)
        g_clear_pointer(&request, sc_request_free);
    if (!request)
        sc_draft_warn(record->draft, "the job's options cannot be read");
    if (in->typed.length == MOST_TYPED && typed == sc_list_last(in->typed))
        sc_draft_warn(record->draft, "any submissions after the first hundred are left out");
    sc_foreign_record_settle(record, request);
    in->take(in->data, record->draft);
}

void sc_foreign_jobs_finish(ScForeignJobs *in, gboolean alone)
{
    const Typed *first = sc_list_first(in->typed);
    /* A ticket that shows one job and one submission is about that one job. */
    gboolean completes = is_job(in->record) && !in->records && in->typed.length == 1 &&
                         first->scheduler == in->record->scheduler &&
                         !sc_foreign_record_has_request(in->record);
    ScRequest *request = completes ? request_of(first) : NULL;
    if (request &&
        (request->diags.faults || !sc_foreign_record_agrees(in->record, request->foreign))) {
        sc_draft_warn(in->record->draft,
                      "the command or script is left out, since it does not describe this job");
        g_clear_pointer(&request, sc_request_free);
    }
    if (request)
        sc_assume(request->foreign, "the command or script in the text is this job's");
    close_record(in, request);
    SC_EACH (const Typed, typed, in->typed) {
        if (alone && !in->records)
            deliver_bare(in, typed);
    }
    g_strfreev(in->columns);
    sc_arena_free(in->arena);
}
