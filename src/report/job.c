#include "report/job.h"

#include <math.h>
#include <string.h>

enum { INDENT = 2, MOST_ROWS = 20 };

void sc_report_job_heading(ScPage *page, const ScResult *result)
{
    const ScJob *job = result->job;
    if (!job->id)
        return;
    sc_page_write(page, SC_BOLD, sc_printf(page->arena, "Job %s", job->id));
    if (job->elements)
        sc_page_printf(page, " (" SC_COUNT " elements)", job->elements->count);
    if (job->user)
        sc_page_printf(page, " of %s", job->user);
    if (result->queue)
        sc_page_printf(page, " in %s %s", page->vocabulary->nouns.queue, result->queue);
    if (job->state)
        sc_page_printf(page, " (%s)", job->state);
    sc_page_end_line(page);
}

void sc_report_allocation(ScPage *page, const ScJob *job)
{
    gsize width = 0;
    if (job->elements)
        sc_page_wrap(page, 0, "Each element has that many. The first one runs on:");
    for (guint i = 0; i < MIN(job->allocation.length, MOST_ROWS); i++)
        width = MAX(width, sc_page_width(((const ScHostShare *)job->allocation.items[i])->host));
    for (guint i = 0; i < MIN(job->allocation.length, MOST_ROWS); i++) {
        const ScHostShare *share = job->allocation.items[i];
        sc_page_printf(page, "  %s", share->host);
        sc_page_pad(page, INDENT + width + INDENT);
        const char *slots = sc_count_of(page->arena, share->tasks, page->vocabulary->nouns.slot);
        sc_page_wrap(page, INDENT,
                     share->gpus ? sc_printf(page->arena, "%s, %s", slots,
                                             sc_count_of(page->arena, share->gpus, "GPU"))
                                 : slots);
    }
    sc_page_more(page, job->allocation.length, MOST_ROWS, SC_PAGE_WORDS(page, "<host>s"));
}

void sc_report_pending_reasons(ScPage *page, const ScResult *result)
{
    const gsize deeper = INDENT + INDENT;
    ScList reasons = result->pending_reasons;
    if (!reasons.length)
        return;
    sc_page_gap(page);
    sc_page_line(page, 0, "%s says:", result->as_bsub ? result->as_bsub->scheduler_name : "LSF");
    for (guint i = 0; i < MIN(reasons.length, MOST_ROWS); i++) {
        const ScExplainedReason *explained = reasons.items[i];
        const ScPendingReason *reason = explained->reason;
        sc_page_paragraph(page, INDENT, INDENT,
                          SC_PAGE_WORDS(page, reason->hosts ? "{text}: {count:host}" : "{text}",
                                        .text = reason->text, .count = reason->hosts));
        gboolean useless = explained->advises_waiting && result->verdict == SC_NEVER;
        if (explained->meaning)
            sc_page_paragraph(
                page, deeper, deeper,
                SC_PAGE_WORDS(page,
                              useless || !explained->advice ? "that is, {text}"
                                                            : "that is, {text}; {other}",
                              .text = explained->meaning, .other = explained->advice));
    }
    sc_page_more(page, reasons.length, MOST_ROWS, "reasons");
}

const char sc_job_table_heading[] =
    "JOBID              TASKS  MIN_SLOTS  MAX_SLOTS    LIMIT  VERDICT\n";

static gboolean compares_slots(const ScReason *reason)
{
    return reason->figures.counted == SC_SLOTS && isfinite(reason->figures.have);
}

/* The number of slots that binds: the smallest that stops the job, or the one that it waits for. A
 * job that something else holds back has none. */
static const char *limit_cell(ScArena *arena, const ScResult *result)
{
    const ScReason *first = sc_list_first(result->reasons);
    const ScReason *binding = first ? NULL : result->tightest;
    SC_EACH (const ScReason, reason, result->reasons) {
        gboolean decides =
            reason == first || (sc_verdict_blocks(reason->effect) && binding != NULL);
        if (decides && compares_slots(reason) &&
            (!binding || reason->figures.have < binding->figures.have))
            binding = reason;
    }
    return binding ? sc_number_text(arena, binding->figures.have) : "-";
}

static const char *count_cell(ScArena *arena, gboolean known, gint64 count)
{
    return known ? sc_printf(arena, SC_COUNT, count) : "-";
}

static const char *verdict_cell(ScArena *arena, const ScResult *result)
{
    const char *cause = result->job->ending.cause;
    if (!result->ended || result->verdict != SC_FITS)
        return sc_verdict_name(result->verdict);
    if (cause)
        return sc_printf(arena, "ended: %s", cause);
    return result->ended->failed ? "ended with an error" : "ended";
}

const char *sc_job_cells(ScArena *arena, const ScResult *result)
{
    ScRange tasks = result->size.tasks;
    ScRange slots = result->size.slots;
    gboolean has_slots = result->sized && !result->slots_unknown;
    const char *tasks_cell = count_cell(arena, result->sized, tasks.min);
    if (result->sized && tasks.min != tasks.max)
        tasks_cell = sc_printf(arena, SC_COUNT "-" SC_COUNT, tasks.min, tasks.max);
    return sc_printf(arena, "%9s %10s %10s %8s  %s", tasks_cell,
                     count_cell(arena, has_slots, slots.min),
                     count_cell(arena, has_slots && slots.max != SC_OPEN, slots.max),
                     limit_cell(arena, result), verdict_cell(arena, result));
}

void sc_report_job_row(GString *out, const ScJob *job, const char *cells)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena};
    const ScElements *elements = job->elements;
    sc_page_line(&page, 0, "%-14s %s%s", job->id ? job->id : "-", cells,
                 elements ? sc_printf(arena, " (" SC_COUNT " elements)", elements->count) : "");
}

const char *sc_foreign_table_heading(ScArena *arena, const char *slot_noun)
{
    g_autofree char *noun = g_ascii_strup(slot_noun, -1);
    return sc_printf(arena, "JOBID          %8sS   LIMIT  VERDICT    REASON\n", noun);
}

/* The scheduler's reason, and slotcalc's own if that says more. */
static const char *reason_cell(ScArena *arena, const ScResult *result)
{
    const ScPendingReason *pending = sc_list_first(result->job->reasons);
    const ScReason *first = sc_list_first(result->reasons);
    if (!first)
        return result->ended ? "" : sc_job_cause(arena, result);
    const char *own = sc_reason_headline(arena, result, first);
    if (!pending)
        return first->code == SC_CODE_FACT_MISSING ? "(not shown)" : own;
    gboolean says_more = sc_verdict_blocks(result->verdict) && first->code != SC_CODE_SLURM_REASON;
    return says_more ? sc_printf(arena, "%s; %s", pending->text, own) : pending->text;
}

void sc_report_foreign_row(GString *out, const ScResult *result)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena, .vocabulary = result->vocabulary};
    const gsize reason_column = 45;
    ScRange slots = result->size.slots;
    const char *cpus = count_cell(arena, result->sized && !result->slots_unknown, slots.min);
    if (result->sized && slots.min != slots.max)
        cpus = slots.max == SC_OPEN ? sc_printf(arena, "%s+", cpus)
                                    : sc_printf(arena, "%s-" SC_COUNT, cpus, slots.max);
    sc_page_printf(&page, "%-14s %9s %7s  %-9s  ", result->job->id ? result->job->id : "-", cpus,
                   limit_cell(arena, result), verdict_cell(arena, result));
    sc_page_wrap(&page, reason_column, reason_cell(arena, result));
}

const char *sc_job_cause(ScArena *arena, const ScResult *result)
{
    const ScReason *first = sc_list_first(result->reasons);
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (!first && diag->severity == SC_WARNING && result->job->foreign)
            return sc_printf(arena, "started: %s", sc_code_names[diag->code]);
    }
    if (!first && result->ended)
        return verdict_cell(arena, result);
    if (!first)
        return "started";
    const ScPendingReason *pending = sc_list_first(result->job->reasons);
    if (pending && result->job->foreign)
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
    for (const GList *key = keys; key && rows < MOST_ROWS; key = key->next, rows++)
        sc_page_line(&page, 0, "%8" G_GINT64_FORMAT "  %s",
                     *(const gint64 *)g_hash_table_lookup(counts, key->data),
                     (const char *)key->data);
    sc_page_more(&page, g_hash_table_size(counts), MOST_ROWS, "");
}
