/* Reads the finished jobs that qacct -j lists. */
#include "sched/gridengine/readers.h"

#include "base/text.h"
#include "read/words.h"
#include "sched/gridengine/gridengine.h"
#include "sched/gridengine/values.h"

/* Returns -1 if the value is not known. Some versions of qacct add the unit "s". */
static double seconds_at(const ScForeignRecord *record, const char *key)
{
    const char *text = sc_foreign_record_get(record, key);
    double seconds = 0;
    return text && sc_number_scan(&text, &seconds) && (!*text || strcmp(text, "s") == 0) ? seconds
                                                                                         : -1;
}

static double size_at(const ScForeignRecord *record, const char *key)
{
    const char *text = sc_foreign_record_get(record, key);
    double mb = 0;
    if (text && g_str_has_suffix(text, "B"))
        text = sc_strndup(record->draft->arena, text, strlen(text) - 1);
    return text && sc_grid_engine_size(text, &mb) ? mb : 0;
}

static void describe_accounted_job(ScForeignRecord *record, ScForeignFacts *details)
{
    const double kibibytes_in_mb = 1024;
    ScJob *job = &record->draft->job;
    const char *task = sc_foreign_record_get(record, "taskid");
    const char *host = sc_foreign_record_get(record, "hostname");
    const char *failed = sc_foreign_record_get(record, "failed");
    job->id = sc_foreign_record_get(record, "jobnumber");
    if (job->id && task && strcmp(task, "0") != 0)
        job->id = sc_printf(record->draft->arena, "%s.%s", job->id, task);
    job->user = sc_foreign_record_get(record, "owner");
    job->state = failed && *failed != '0' ? "failed" : "finished";
    details->queue = sc_foreign_record_get(record, "qname");
    details->slots = sc_foreign_record_range(record, "slots");
    details->started = details->accounted = TRUE;
    details->first_host = host;
    details->wall_seconds = seconds_at(record, "ru_wallclock");
    if (details->wall_seconds < 0)
        details->wall_seconds = seconds_at(record, "wallclock");
    details->cpu_seconds = seconds_at(record, "cpu");
    details->virtual_mb = size_at(record, "maxvmem");
    details->resident_mb = size_at(record, "maxrss");
    details->process_mb = MAX(seconds_at(record, "ru_maxrss"), 0) / kibibytes_in_mb;
    details->failure_text = failed;
    const char *status = sc_foreign_record_get(record, "exit_status");
    if (failed)
        sc_count_scan(&failed, &details->failure);
    if (status)
        sc_count_scan(&status, &job->ending.exit_code);
    job->ending.run_seconds = MAX(details->wall_seconds, 0);
    job->ending.cpu_seconds = MAX(details->cpu_seconds, 0);
    job->ending.peak_mb = details->virtual_mb;
}

/* Returns the options of qsub. The category also has some that qsub lacks, such as -U. */
static ScList qsub_words(const ScForeignRecord *record, const ScForeignFacts *details)
{
    ScArena *arena = record->draft->arena;
    const char *category = sc_foreign_record_get(record, "category");
    const char *environment = sc_foreign_record_get(record, "granted_pe");
    ScList given = sc_text_split(arena, category ? category : "", " \t");
    ScList words = {0};
    const char *previous = "";
    SC_EACH (const char, word, given) {
        if (strcmp(word, "-soft") == 0)
            break;
        if (strcmp(previous, "-l") == 0 || strcmp(previous, "-q") == 0) {
            sc_add_option_word(arena, &words, "", previous);
            sc_add_option_word(arena, &words, "", word);
        }
        previous = word;
    }
    if (details->slots.min > 1 || (environment && details->slots.min)) {
        sc_add_option_word(arena, &words, "", "-pe");
        sc_add_option_word(arena, &words, "", environment ? environment : "*");
        sc_add_option_word(arena, &words, "", sc_printf(arena, SC_COUNT, details->slots.min));
    }
    return words;
}

static const ScForeignJobFormat qacct_format = {&sc_grid_engine, "jobnumber", "category",
                                                describe_accounted_job, qsub_words};

gboolean sc_read_qacct_line(ScForeignListing *in, const char *text)
{
    static const char *const keys[] = {
        "qname",   "hostname", "owner",        "jobnumber",   "taskid",    "granted_pe",
        "slots",   "failed",   "ru_wallclock", "wallclock",   "ru_maxrss", "cpu",
        "maxvmem", "maxrss",   "category",     "exit_status", NULL};
    if (!g_ascii_islower(*text))
        return FALSE;
    g_autofree char *key = g_strndup(text, sc_word_length(text));
    const char *value = sc_next_word(text);
    gboolean open = in->record && in->record->format == &qacct_format;
    gboolean is_id = strcmp(key, "jobnumber") == 0;
    if (!g_strv_contains(keys, key) || !*value || (is_id && !g_ascii_isdigit(*value)) ||
        (*sc_next_word(value) && !sc_has_word("category failed exit_status", key)))
        return FALSE;
    if (strcmp(key, "qname") == 0 || (is_id && (!open || sc_foreign_listing_in_job(in)))) {
        sc_foreign_listing_close(in);
        in->record = sc_foreign_record_new(&qacct_format);
    } else if (!open || sc_foreign_record_get(in->record, key)) {
        return FALSE;
    }
    sc_foreign_record_set(in->record, key, value);
    return sc_foreign_listing_in_job(in);
}
