#include "why/alike.h"

#include "base/text.h"

#include <string.h>

enum { MOST_KEY_BYTES = 4 * 1024 * 1024 };

struct ScAlikeJobs {
    ScArena *arena; /* holds the table, its keys and the findings */
    GHashTable *by_key;
    gsize most, findings, key_bytes;
    GString *key; /* of the job that was last looked for */
};

static void forget(ScAlikeJobs *alike)
{
    sc_arena_free(alike->arena);
    alike->arena = sc_arena_new();
    alike->by_key = sc_text_table(alike->arena);
    alike->findings = alike->key_bytes = 0;
}

static void free_parts(void *data)
{
    ScAlikeJobs *alike = data;
    sc_arena_free(alike->arena);
    g_string_free(alike->key, TRUE);
}

ScAlikeJobs *sc_alike_jobs_new(ScArena *arena, gsize most)
{
    ScAlikeJobs *alike = SC_MAKE(arena, ScAlikeJobs, .most = most, .key = g_string_new(NULL));
    forget(alike);
    return sc_arena_own(arena, alike, free_parts);
}

/* One letter for each four bits. printf would take longer than the rest of a look-up. */
static void append_number(GString *key, guint64 number)
{
    for (; number; number /= 16)
        g_string_append_c(key, (char)('a' + number % 16));
    g_string_append_c(key, ' ');
}

static void append_amount(GString *key, double amount)
{
    guint64 bits = 0;
    memcpy(&bits, &amount, sizeof bits);
    append_number(key, bits);
}

/* The length comes first, so that no text can look like two. */
static void append_text(GString *key, const char *text)
{
    append_number(key, text ? strlen(text) + 1 : 0);
    if (text)
        g_string_append(key, text);
}

static void append_limit(GString *key, const ScJobLimit *limit)
{
    append_amount(key, limit->amount);
    append_amount(key, limit->precision);
    append_number(key, limit->origin);
    append_text(key, limit->host);
}

static void append_request(GString *key, const ScRequest *request)
{
    append_number(key, request->diags.list.length);
    SC_EACH (const ScDiag, diag, request->diags.list)
        append_number(key, diag->code);
    SC_EACH (const ScOption, option, request->given) {
        /* A name matters only if it makes the job an array. */
        if (g_str_equal(option->spec->name, "-J") && !strchr(option->value.text, '['))
            continue;
        append_text(key, option->spec->name);
        append_text(key, option->value.text);
        append_number(key, option->origin);
    }
}

static void append_job(GString *key, const ScJob *job)
{
    const gboolean flags[] = {job->is_as_typed,        job->tasks_known,
                              job->resreq_known,       job->resreq_merged,
                              job->gpu_option_unknown, job->charges_allocation,
                              job->charges_tasks,      job->ending.from_report,
                              sc_job_has_started(job), job->request->size_unknown};
    guint64 bits = job->shows;
    for (gsize i = 0; i < G_N_ELEMENTS(flags); i++)
        bits = bits * 2 + (flags[i] != 0);
    append_number(key, bits);
    append_number(key, (guint64)sc_job_slots(job));
    append_number(key, job->allocation.length);
    append_text(key, job->user);
    append_text(key, job->requested_resreq);
    append_text(key, job->requested_gpu);
    append_limit(key, &job->run_limit);
    append_limit(key, &job->memory_limit);
    append_number(key, job->reasons.length);
    SC_EACH (const ScPendingReason, reason, job->reasons) {
        append_text(key, reason->text);
        append_number(key, (guint64)reason->hosts);
    }
    append_request(key, job->request);
}

void *sc_alike_jobs_find(ScAlikeJobs *alike, const ScJob *job, const char *more)
{
    append_text(g_string_truncate(alike->key, 0), more);
    append_job(alike->key, job);
    void *finding = g_hash_table_lookup(alike->by_key, alike->key->str);
    if (!finding && (alike->findings == alike->most || alike->key_bytes > MOST_KEY_BYTES))
        forget(alike);
    alike->findings += !finding; /* also if none is kept, since the arena may have been used */
    return finding;
}

ScArena *sc_alike_jobs_arena(const ScAlikeJobs *alike)
{
    return alike->arena;
}

void *sc_alike_jobs_keep(ScAlikeJobs *alike, const void *finding)
{
    alike->key_bytes += alike->key->len;
    g_hash_table_insert(alike->by_key, sc_strdup(alike->arena, alike->key->str), (void *)finding);
    return (void *)finding;
}
