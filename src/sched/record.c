/* Stores the fields of other schedulers' jobs, and delivers the jobs in order. */
#include "sched/record.h"

#include "base/error.h"
#include "base/text.h"
#include "sched/submission.h"

#include <string.h>

enum { MAX_FIELDS = 500, MAX_HELD = 100, MAX_HELD_NODES = 1000 };

ScForeignRecord *sc_foreign_record_new(const ScForeignJobFormat *format)
{
    ScJobDraft *draft = sc_draft_new();
    return SC_MAKE(draft->arena, ScForeignRecord, draft, format,
                   .fields = sc_text_table(draft->arena));
}

void sc_foreign_record_set(ScForeignRecord *record, const char *key, const char *value)
{
    static const char *const unset[] = {"",        "(null)", "N/A",       "*",
                                        "Unknown", "NONE",   "undefined", NULL};
    ScArena *arena = record->draft->arena;
    gboolean is_set = !g_strv_contains(unset, value) || strcmp(key, "StartTime") == 0;
    if (is_set && !g_hash_table_contains(record->fields, key) &&
        g_hash_table_size(record->fields) < MAX_FIELDS)
        g_hash_table_insert(record->fields, sc_strdup(arena, key), sc_strdup(arena, value));
}

const char *sc_foreign_record_get(const ScForeignRecord *record, const char *key)
{
    return g_hash_table_lookup(record->fields, key);
}

gboolean sc_scan_dashed_range(const char **cursor, ScRange *range)
{
    if (sc_count_scan(cursor, &range->min) != SC_COUNT_OK)
        return FALSE;
    range->max = range->min;
    if (**cursor != '-')
        return TRUE;
    ++*cursor;
    return sc_count_scan(cursor, &range->max) == SC_COUNT_OK && range->min <= range->max;
}

ScRange sc_foreign_record_range(const ScForeignRecord *record, const char *key)
{
    const char *text = sc_foreign_record_get(record, key);
    const char *end = text;
    ScRange range = {0, 0};
    if (!text || (sc_scan_dashed_range(&end, &range) && !*end))
        return range;
    sc_draft_warn(record->draft, "the job's %s %s cannot be read and is left out", key,
                  sc_text_quote(record->draft->arena, text));
    return (ScRange){0, 0};
}

void sc_add_option_word(ScArena *arena, ScList *words, const char *option, const char *value)
{
    if (value)
        SC_ADD(arena, words, ScSource, .text = sc_printf(arena, "%s%s", option, value));
}

/* The scheduler accepted the job, so an error comes from the paste. The size is then unknown. */
static ScRequest *request_of(ScForeignRecord *record, ScList words)
{
    g_autoptr(GError) error = NULL;
    ScRequest *request = sc_request_new();
    if (sc_read_foreign_words(request, record->format->scheduler, words, NULL, NULL, &error) &&
        !request->diags.errors)
        return request;
    SC_EACH (const ScDiag, diag, request->diags.list) {
        if (diag->severity == SC_ERROR)
            sc_fail(&error, SC_FAILURE_INPUT, "%s", diag->message);
    }
    sc_draft_warn(record->draft, "the job's request cannot be read: %s", error->message);
    sc_request_free(request);
    request = request_of(record, (ScList){0});
    request->foreign->unsized = TRUE;
    return request;
}

void sc_foreign_record_finalize(ScForeignRecord *record, ScRequest *submission)
{
    ScJobDraft *draft = record->draft;
    ScForeignFacts *details = &record->details;
    draft->job.foreign = details;
    record->format->describe(record, details);
    ScRequest *request =
        submission ? submission : request_of(record, record->format->options(record, details));
    request->foreign->unsized |= !submission && !details->slots.min;
    sc_draft_set_request(draft, request);
}

gboolean sc_foreign_listing_in_job(const ScForeignListing *in)
{
    const ScForeignRecord *record = in->record;
    return record &&
           (!record->format->id_key || sc_foreign_record_get(record, record->format->id_key));
}

static void deliver_held(ScForeignListing *in, guint kept, ScRequest *submission)
{
    while (in->held.length > kept) {
        ScForeignRecord *record = g_queue_pop_head(&in->held);
        sc_foreign_record_finalize(record, submission);
        in->receive(in->data, record->draft);
    }
}

/* Moves the record being read to the held ones. Returns FALSE if it did not describe a job. */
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

void sc_foreign_listing_close(ScForeignListing *in)
{
    gboolean is_large = in->record && in->record->nodes_listed > MAX_HELD_NODES;
    if (hold_record(in))
        deliver_held(in, is_large ? 0 : MAX_HELD, NULL);
}

void sc_foreign_listing_finish(ScForeignListing *in, ScRequest *submission)
{
    hold_record(in);
    deliver_held(in, 0, submission);
    g_clear_pointer(&in->table, g_free);
}
