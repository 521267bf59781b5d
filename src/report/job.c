#include "report/job.h"

#include "why/pending_reasons.h"

#include <math.h>
#include <string.h>

enum { INDENT = 2, MOST_ROWS = 20 };

void sc_report_job_heading(ScPage *page, const ScResult *result)
{
    const ScJob *job = result->job;
    if (!job->id)
        return;
    sc_page_write(page, SC_BOLD, sc_printf(page->arena, "Job %s", job->id));
    sc_page_printf(page, "%s%s%s%s%s%s%s", job->user ? " of " : "", job->user ? job->user : "",
                   result->queue ? sc_page_say(page, " in queue ") : "",
                   result->queue ? result->queue : "", job->state ? " (" : "",
                   job->state ? job->state : "", job->state ? ")" : "");
    sc_page_end_line(page);
}

static void write_rest(ScPage *page, guint count, const char *noun)
{
    if (count <= MOST_ROWS)
        return;
    sc_page_printf(page, "  ... and %u more %s", count - MOST_ROWS, noun);
    sc_page_end_line(page);
}

void sc_report_allocation(ScPage *page, const ScJob *job)
{
    gsize width = 0;
    for (guint i = 0; i < MIN(job->allocation.length, MOST_ROWS); i++)
        width = MAX(width, sc_page_width(((const ScHostShare *)job->allocation.items[i])->host));
    for (guint i = 0; i < MIN(job->allocation.length, MOST_ROWS); i++) {
        const ScHostShare *share = job->allocation.items[i];
        sc_page_printf(page, "  %s", share->host);
        sc_page_pad(page, INDENT + width + INDENT);
        sc_page_wrap(page, INDENT,
                     sc_count_of(page->arena, share->tasks, sc_page_say(page, "slot")));
    }
    write_rest(page, job->allocation.length, sc_page_say(page, "hosts"));
}

void sc_report_lsf_reasons(ScPage *page, const ScJob *job, gboolean advise)
{
    const gsize deeper = INDENT + INDENT;
    if (!job->reasons.length)
        return;
    sc_page_gap(page);
    sc_page_wrap(page, 0, job->foreign ? "Slurm says:" : "LSF says:");
    for (guint i = 0; i < MIN(job->reasons.length, MOST_ROWS); i++) {
        const ScPendingReason *reason = job->reasons.items[i];
        ScMeaning meaning = sc_reason_meaning(reason);
        sc_page_pad(page, INDENT);
        sc_page_wrap(page, INDENT,
                     reason->hosts ? sc_printf(page->arena, "%s: %s", reason->text,
                                               sc_count_of(page->arena, reason->hosts, "host"))
                                   : reason->text);
        gboolean advised =
            advise || meaning.cause == SC_CAUSE_OUTSIDE || meaning.cause == SC_CAUSE_STUCK;
        if (meaning.meaning) {
            sc_page_pad(page, deeper);
            sc_page_wrap(page, deeper,
                         sc_printf(page->arena, "that is, %s%s%s", meaning.meaning,
                                   advised ? "; " : "", advised ? meaning.advice : ""));
        }
    }
    write_rest(page, job->reasons.length, "reasons");
}

const char sc_job_table_heading[] =
    "JOBID              TASKS  MIN_SLOTS  MAX_SLOTS    LIMIT  VERDICT\n";

static const char *limit_cell(ScArena *arena, const ScResult *result)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        gboolean on_slots =
            reason->code == SC_CODE_LIMIT_SLOTS || reason->code == SC_CODE_HOST_SLOTS;
        if (on_slots && !isnan(reason->have))
            return sc_number_text(arena, reason->have);
    }
    return result->margin ? sc_number_text(arena, result->margin->have) : "-";
}

void sc_report_job_row(GString *out, const ScResult *result)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena};
    ScRange tasks = result->size.tasks;
    ScRange slots = result->size.slots;
    gboolean has_slots = result->sized && !result->slots_unknown;
    const char *tasks_cell = !result->sized ? "-"
                             : tasks.min == tasks.max
                                 ? sc_printf(arena, SC_COUNT, tasks.min)
                                 : sc_printf(arena, SC_COUNT "-" SC_COUNT, tasks.min, tasks.max);
    sc_page_printf(&page, "%-14s %9s %10s %10s %8s  %s", result->job->id ? result->job->id : "-",
                   tasks_cell, has_slots ? sc_printf(arena, SC_COUNT, slots.min) : "-",
                   has_slots && slots.max != SC_OPEN ? sc_printf(arena, SC_COUNT, slots.max) : "-",
                   limit_cell(arena, result), sc_verdict_name(result->verdict));
    sc_page_end_line(&page);
}

const char *sc_job_cause(ScArena *arena, const ScResult *result)
{
    const ScReason *first = sc_list_first(result->reasons);
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (!first && diag->severity == SC_WARNING && result->job->foreign)
            return sc_printf(arena, "started: %s", sc_code_names[diag->code]);
    }
    if (!first)
        return "started";
    const ScPendingReason *pending = sc_list_first(result->job->reasons);
    if (pending && pending->of_slurm)
        return sc_printf(arena, "%s: %s", sc_verdict_name(result->verdict), pending->text);
    return sc_printf(arena, "%s: %s", sc_verdict_name(result->verdict),
                     first->limit ? first->limit : sc_code_names[first->code]);
}

static int by_count(const void *a, const void *b, void *counts)
{
    gint64 x = *(const gint64 *)g_hash_table_lookup(counts, a);
    gint64 y = *(const gint64 *)g_hash_table_lookup(counts, b);
    return x != y ? (x < y) - (x > y) : strcmp(a, b);
}

void sc_report_counts(GString *out, const char *title, GHashTable *counts)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GList) keys = g_list_sort_with_data(g_hash_table_get_keys(counts), by_count, counts);
    ScPage page = {.out = out, .arena = arena, .gap_due = TRUE};
    if (keys)
        sc_page_wrap(&page, 0, title);
    guint rows = 0;
    for (const GList *key = keys; key && rows < MOST_ROWS; key = key->next, rows++) {
        sc_page_printf(&page, "%8" G_GINT64_FORMAT "  %s",
                       *(const gint64 *)g_hash_table_lookup(counts, key->data),
                       (const char *)key->data);
        sc_page_end_line(&page);
    }
    write_rest(&page, g_hash_table_size(counts), "");
}
