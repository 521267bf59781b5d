#include "sched/listing.h"

#include "base/error.h"
#include "base/text.h"
#include "read/words.h"

#include <string.h>

enum { MOST_HELD = 100, MOST_HELD_NODES = 1000 };

gboolean sc_foreign_listing_in_job(const ScForeignListing *in)
{
    const ScForeignRecord *record = in->record;
    return record && (record->scheduler == &sc_slurm || sc_foreign_record_get(record, "jobnumber"));
}

static void deliver_held(ScForeignListing *in, guint kept, ScRequest *typed)
{
    while (in->held.length > kept) {
        ScForeignRecord *record = g_queue_pop_head(&in->held);
        sc_foreign_record_finalize(record, typed);
        in->take(in->data, record->draft);
    }
}

/* Whether the record was a job's. */
static gboolean hold_record(ScForeignListing *in)
{
    gboolean is_job = sc_foreign_listing_in_job(in);
    ScForeignRecord *record = g_steal_pointer(&in->record);
    if (record && !is_job)
        sc_draft_free(record->draft);
    if (is_job && !g_queue_find(&in->held, record))
        g_queue_push_tail(&in->held, record);
    in->closed += is_job;
    return is_job;
}

static void close_record(ScForeignListing *in)
{
    gboolean is_large = in->record && in->record->nodes_listed > MOST_HELD_NODES;
    if (hold_record(in))
        deliver_held(in, is_large ? 0 : MOST_HELD, NULL);
}

static gboolean has_id(const ScForeignRecord *record, const char *id)
{
    return record && id && g_strcmp0(sc_foreign_record_get(record, "JobId"), id) == 0;
}

/* The latest record goes on if it is of the same job, and with `may_go_back` so does a held one, as
 * when scontrol follows squeue. */
static void open_slurm_record(ScForeignListing *in, const char *id, gboolean may_go_back)
{
    if (!has_id(in->record, id))
        close_record(in);
    for (GList *link = in->held.tail; may_go_back && link && !in->record; link = link->prev)
        in->record = has_id(link->data, id) ? link->data : NULL;
    if (!in->record) {
        in->record = sc_foreign_record_new(&sc_slurm);
        return;
    }
    /* What is shown later is newer. */
    static const char *const changing[] = {"JobState", "Reason",   "StartTime",
                                           "NumCPUs",  "NumNodes", "(ended)"};
    for (gsize i = 0; i < G_N_ELEMENTS(changing); i++)
        g_hash_table_remove(in->record->fields, changing[i]);
    sc_draft_clear_allocation(in->record->draft);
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

static gboolean read_scontrol_line(ScForeignListing *in, const char *text)
{
    gboolean open = in->record && in->record->scheduler == &sc_slurm;
    if (!key_length(text))
        return FALSE;
    if (g_str_has_prefix(text, "JobId=")) {
        g_autofree char *id =
            g_strndup(text + strlen("JobId="), sc_word_length(text) - strlen("JobId="));
        open_slurm_record(in, id, TRUE);
    } else if (g_str_has_prefix(text, "PartitionName=") || g_str_has_prefix(text, "NodeName=")) {
        if (open)
            sc_foreign_record_set(in->record, "(ended)", "yes");
        return FALSE;
    } else if (!open &&
               (g_str_has_prefix(text, "JobState=") || g_str_has_prefix(text, "NumNodes=") ||
                (g_str_has_prefix(text, "Nodes=") && strstr(text, " CPU_IDs=")))) {
        open_slurm_record(in, NULL, FALSE);
    } else if (!open || sc_foreign_record_get(in->record, "(ended)")) {
        return FALSE;
    }
    read_pairs(in->record, text);
    return TRUE;
}

static gboolean read_qacct_line(ScForeignListing *in, const char *text)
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
    if (strcmp(key, "qname") == 0 || (is_id && (!open || sc_foreign_listing_in_job(in)))) {
        close_record(in);
        in->record = sc_foreign_record_new(&sc_grid_engine);
    } else if (!open || sc_foreign_record_get(in->record, key)) {
        return FALSE;
    }
    sc_foreign_record_set(in->record, key, value);
    return sc_foreign_listing_in_job(in);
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
static gboolean read_squeue_row(ScForeignListing *in, const char *text)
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
    open_slurm_record(in, sc_list_first(cells), FALSE);
    for (guint column = 0, skipped = 0; column < count; column++) {
        skipped += strcmp(in->columns[column], "NAME") == 0 ? cells.length - count - skipped : 0;
        set_squeue_cell(in->record, in->columns[column], cells.items[column + skipped]);
    }
    return TRUE;
}

static gboolean read_squeue_line(ScForeignListing *in, const char *text)
{
    if (g_str_has_prefix(text, "JOBID") &&
        (strstr(text, " PARTITION") || strstr(text, "NODELIST") || sc_has_word(text, "ST"))) {
        g_strfreev(in->columns);
        in->columns = g_regex_split_simple("[ \t]+", text, G_REGEX_RAW, 0);
        return TRUE;
    }
    if (in->columns && read_squeue_row(in, text))
        return TRUE;
    if (text[strspn(text, ".")])
        g_clear_pointer(&in->columns, g_strfreev);
    return FALSE;
}

gboolean sc_foreign_listing_read(ScForeignListing *in, const char *text)
{
    return read_squeue_line(in, text) || read_scontrol_line(in, text) || read_qacct_line(in, text);
}

void sc_foreign_listing_finish(ScForeignListing *in, ScRequest *typed)
{
    hold_record(in);
    deliver_held(in, 0, typed);
    g_clear_pointer(&in->columns, g_strfreev);
}
