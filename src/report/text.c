#include "report/text.h"

#include "base/text.h"
#include "report/ended.h"
#include "report/excerpt.h"
#include "report/figures.h"
#include "report/job.h"
#include "report/pictures.h"
#include "report/refusal.h"
#include "report/suggestions.h"

enum { INDENT = 2, MOST_REASONS = 12 };

/* " and 2 GPUs", or nothing. */
static const char *and_gpus(ScArena *arena, const ScResult *result)
{
    ScRange gpus = result->size.gpus;
    return gpus.max > 0 ? sc_printf(arena, " and %s", sc_range_of(arena, gpus, "GPU")) : "";
}

/* The first line of a result that has no reason for its verdict. */
static const char *summary(const ScPage *page, const ScResult *result)
{
    const ScJob *job = result->job;
    ScRange slots = result->size.slots;
    ScStatement inner = {"{range:host}", .range = result->size.hosts};
    const char *sentence = "this job needs {range:slot}{text}, and nothing known rules it out";
    if (result->ended)
        return sc_wording(page->arena, page->vocabulary, result->ended->summary);
    if (job && job->foreign && job->foreign->accounted && result->sized)
        sentence = "this job ran with {range:slot}";
    else if (job && sc_job_has_started(job))
        sentence = job->allocation.length || (job->foreign && result->sized)
                       ? "this job has started, with {range:slot}{text} on {part}"
                       : "this job has started";
    else if (!result->sized)
        sentence = "the size of this job is not known";
    else if (result->verdict == SC_UNCHECKED)
        sentence = "this job needs {range:slot}{text}; no limit is known to check it against";
    else if (result->tightest && slots.min == slots.max)
        return sc_reason_message(page->arena, result, result->tightest);
    else if (!result->open_cause && result->grant >= 0 && slots.min != slots.max)
        sentence = "this job takes {range:slot}, and can get up to {count}";
    else if (result->queue && page->vocabulary == &sc_lsf_vocabulary)
        sentence =
            "this job needs {range:slot}{text}, and nothing known rules it out in queue {queue}";
    return SC_PAGE_WORDS(page, sentence, .range = slots, .count = result->grant,
                         .queue = result->queue, .part = &inner,
                         .text = and_gpus(page->arena, result));
}

const char *sc_report_answer(const ScPage *page, const ScResult *result)
{
    const ScReason *first = sc_list_first(result->reasons);
    const char *text = first && first->effect == result->verdict
                           ? sc_reason_headline(page->arena, result, first)
                           : summary(page, result);
    return result->caveats.length
               ? SC_PAGE_WORDS(page, sc_say_with_caveats, .text = text, .parts = result->caveats)
               : text;
}

void sc_report_verdict(ScPage *page, ScVerdict verdict)
{
    static const ScStyle styles[] = {SC_GREEN, SC_YELLOW, SC_CYAN, SC_RED, SC_RED};
    sc_page_write(page, styles[verdict], sc_verdict_name(verdict));
    sc_page_write(page, SC_PLAIN, ": ");
}

static void write_headline(ScPage *page, const ScResult *result)
{
    /* "fits" is true of a job that was killed, but it is not what its owner asks. */
    if (result->ended && result->verdict == SC_FITS) {
        sc_page_write(page, result->ended->failed ? SC_RED : SC_GREEN, "ended");
        sc_page_write(page, SC_PLAIN, ": ");
    } else {
        sc_report_verdict(page, result->verdict);
    }
    sc_page_wrap(page, INDENT, sc_report_answer(page, result));
    const ScReason *first = sc_list_first(result->reasons);
    if (first && first->diag)
        sc_excerpt_diag(page, first->diag);
    else if (first)
        sc_excerpt_location(page, first->location, NULL);
}

static void write_reason_details(ScPage *page, const ScReason *reason, gboolean with_lsf_text)
{
    if (reason->funnel.length)
        sc_picture_funnel(page, reason->funnel);
    else if (reason->limit || reason->limit_location)
        sc_picture_bar(page, reason);
    if (reason->lsf_text && !reason->diag && with_lsf_text)
        sc_page_paragraph(page, INDENT, INDENT + INDENT,
                          sc_printf(page->arena, "%s will say: %s",
                                    reason->effect == SC_REJECTED ? "bsub" : "bjobs -p",
                                    reason->lsf_text));
}

static void write_reasons(ScPage *page, const ScResult *result)
{
    if (result->verdict == SC_FITS && result->tightest && !result->job)
        write_reason_details(page, result->tightest, FALSE);
    if (result->placement.length) {
        sc_page_gap(page);
        sc_page_wrap(page, 0,
                     SC_PAGE_WORDS(page, result->size.tasks.min < result->size.tasks.max
                                             ? "One possible placement, with the fewest <task>s:"
                                             : "One possible placement:"));
        sc_picture_placement(page, result->placement);
    }
    for (guint i = 0; i < MIN(result->reasons.length, MOST_REASONS); i++) {
        const ScReason *reason = result->reasons.items[i];
        if (reason->diag)
            continue;
        if (i > 0 || reason->effect != result->verdict) {
            sc_page_gap(page);
            sc_page_write(page, SC_BOLD, "also: ");
            sc_page_wrap(page, INDENT, sc_reason_headline(page->arena, result, reason));
            sc_excerpt_location(page, reason->location, NULL);
        }
        write_reason_details(page, reason, !result->job);
    }
    if (result->reasons.length > MOST_REASONS && !result->diags.errors) {
        sc_page_printf(page, "... and %u more reasons; --json lists them all",
                       result->reasons.length - MOST_REASONS);
        sc_page_end_line(page);
    }
}

static void write_diags(ScPage *page, const ScResult *result, ScSeverity least)
{
    static const char *const labels[] = {"note", "warning", "error"};
    static const ScStyle styles[] = {SC_CYAN, SC_YELLOW, SC_RED};
    const ScReason *first = sc_list_first(result->reasons);
    for (int severity = SC_ERROR; severity >= (int)least; severity--) {
        SC_EACH (const ScDiag, diag, result->diags.list) {
            if ((int)diag->severity != severity || (first && first->diag == diag))
                continue;
            if (least == SC_NOTE)
                sc_page_gap(page);
            sc_page_write(page, styles[severity], labels[severity]);
            sc_page_write(page, SC_PLAIN, ": ");
            sc_page_wrap(page, INDENT, diag->message);
            sc_excerpt_diag(page, diag);
        }
    }
}

void sc_report_list(ScPage *page, const char *title, ScList items)
{
    if (!items.length)
        return;
    sc_page_line(page, 0, "%s", title);
    SC_EACH (const char, item, items)
        sc_page_paragraph(page, INDENT, INDENT + INDENT, item);
}

static void write_as_bsub(ScPage *page, const ScAsBsub *as_bsub)
{
    sc_page_gap(page);
    if (as_bsub->words.length) {
        sc_page_wrap(page, 0, "The nearest bsub options:");
        sc_page_pad(page, INDENT);
        sc_page_command(page, INDENT + INDENT, as_bsub->words);
        sc_page_end_line(page);
    }
    sc_report_list(page, "With no exact equivalent in bsub:", as_bsub->left_out);
}

void sc_report_text(GString *out, const ScResult *result, gboolean color)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena, .color = color, .vocabulary = result->vocabulary};
    const ScJob *job = result->job;

    if (job)
        sc_report_job_heading(&page, result);
    write_headline(&page, result);
    sc_page_gap(&page);
    if (job && result->ended && (sc_job_has_started(job) || job->ending.cause)) {
        sc_report_ended(&page, result);
    } else if (result->job && result->job->allocation.length && sc_job_has_started(result->job)) {
        sc_report_allocation(&page, result->job);
        sc_page_gap(&page);
    } else if (job && job->foreign && job->foreign->started) {
        sc_figures_use(&page, result);
        sc_page_gap(&page);
    } else if (result->sized && !result->slots_unknown) {
        sc_figures_arithmetic(&page, result);
        sc_page_gap(&page);
        sc_figures_extras(&page, result);
        sc_page_gap(&page);
    }
    write_reasons(&page, result);
    sc_report_pending_reasons(&page, result);
    sc_report_refusal(&page, result);
    sc_report_suggestions(&page, result);
    if (result->as_bsub && !(job && (job->id || sc_job_has_started(job))))
        write_as_bsub(&page, result->as_bsub);
    write_diags(&page, result, SC_NOTE);
    sc_page_gap(&page);
    sc_report_list(&page, "Assumed:", sc_wording_list(arena, page.vocabulary, result->assumptions));
    sc_report_list(&page,
                   "Not checked:", sc_wording_list(arena, page.vocabulary, result->not_checked));
}

void sc_report_brief(ScPage *page, const ScResult *result)
{
    write_headline(page, result);
    write_diags(page, result, SC_WARNING);
}
