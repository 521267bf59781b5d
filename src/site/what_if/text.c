/* What a proposal would change, as text: the answer, the causes, the totals and the histograms. */
#include "site/what_if/report.h"

#include "site/replay/report.h"
#include "site/what_if/histogram.h"

enum { INDENT = 2, DETAIL = 4, NAME_WIDTH = 24, MOST_ROWS = 10, MOST_HISTOGRAMS = 5 };

static const char *const effects[SC_EFFECTS] = {
    [SC_NEWLY_NEVER] = "would never start",
    [SC_NEWLY_REFUSED] = "would be refused",
    [SC_NEWLY_KILLED] = "would be killed at a shorter run limit",
    [SC_NEWLY_FREED] = "would be freed",
};

#define PARAGRAPH(page, first, rest, ...)                                                          \
    sc_page_paragraph(page, first, rest, sc_printf((page)->arena, __VA_ARGS__))

static const char *jobs(const ScPage *page, gint64 count)
{
    return sc_count_of(page->arena, count, "job");
}

static void write_headline(ScPage *page, const ScWhatIf *what_if)
{
    const ScTotal *all = &what_if->all;
    gint64 changed = sc_total_changed(all);
    if (!all->jobs)
        sc_page_write(page, SC_YELLOW, "no job could be judged");
    else if (!changed)
        sc_page_write(page, SC_GREEN,
                      sc_printf(page->arena, "the proposal stops or frees none of %s",
                                jobs(page, all->jobs)));
    else
        sc_page_write(page, changed > all->by_effect[SC_NEWLY_FREED] ? SC_RED : SC_GREEN,
                      sc_printf(page->arena, "the proposal affects " SC_COUNT " of %s", changed,
                                jobs(page, all->jobs)));
    sc_page_end_line(page);
    for (ScEffect effect = 0; effect < SC_EFFECTS; effect++) {
        if (all->by_effect[effect])
            sc_page_line(page, INDENT, "%s %s", jobs(page, all->by_effect[effect]),
                         effects[effect]);
    }
}

static void write_cause(ScPage *page, const ScTotal *total)
{
    ScArena *arena = page->arena;
    const ScOutcome *reason = &total->reason;
    const char *first = sc_list_first(total->examples);
    sc_page_gap(page);
    PARAGRAPH(page, 0, INDENT, "%s%s: %s%s%s %s", total->name,
              reason->location ? sc_printf(arena, " (%s)", reason->location) : "",
              jobs(page, total->jobs), total->queue ? " in queue " : "",
              total->queue ? total->queue : "", effects[total->effect]);
    if (total->effect == SC_NEWLY_KILLED)
        PARAGRAPH(page, INDENT, DETAIL,
                  "job %s ran for more than %s, the proposed limit for a job without -W", first,
                  sc_minutes_text(arena, (gint64)reason->default_run_limit.amount));
    else
        PARAGRAPH(page, INDENT, DETAIL, "job %s%s: %s", first,
                  total->effect == SC_NEWLY_FREED ? ", at present" : "", reason->message);
    if (total->jobs > 1)
        PARAGRAPH(page, INDENT, DETAIL, "first jobs: %s",
                  sc_list_join(arena, total->examples, ", "));
    if (total->uncertain)
        PARAGRAPH(page, INDENT, DETAIL, "This is not certain for %s.",
                  jobs(page, total->uncertain));
}

static void write_table(ScPage *page, const char *heading, const char *noun, ScList totals)
{
    guint count = 0;
    SC_EACH (const ScTotal, total, totals) {
        if (!sc_total_changed(total) || count++ >= MOST_ROWS)
            continue;
        if (count == 1) {
            sc_page_gap(page);
            sc_page_line(page, 0, "%-*s %9s %9s %9s %9s %9s", NAME_WIDTH, heading, "JOBS", "NEVER",
                         "REFUSED", "KILLED", "FREED");
        }
        sc_page_write(page, SC_PLAIN, total->name);
        sc_page_pad(page, NAME_WIDTH);
        sc_page_printf(page, " %9" G_GINT64_FORMAT, total->jobs);
        for (ScEffect effect = 0; effect < SC_EFFECTS; effect++)
            sc_page_printf(page, " %9" G_GINT64_FORMAT, total->by_effect[effect]);
        sc_page_end_line(page);
    }
    sc_page_more(page, count, MOST_ROWS, noun);
}

static void write_notes(ScPage *page, const ScWhatIf *what_if)
{
    const struct {
        gint64 jobs;
        const char *text;
    } notes[] = {
        {what_if->still_stuck, "cannot run under either configuration."},
        {what_if->unchecked, "could not be checked under both configurations: no limit or host is "
                             "known, or the size is not."},
        {what_if->not_judged,
         "could not be judged: the text does not show a whole request to LSF."},
        {what_if->limits_left_out,
         "had a run or memory limit that may be the queue's, and so counted "
         "as not asking for it."},
        {what_if->kept_merged,
         "kept the requirement that LSF had merged, so a change to RES_REQ or "
         "GPU_REQ was not tried there."},
        {what_if->replays[SC_PRESENT]->disagree,
         "ran in a way that slotcalc does not expect under the present configuration. Run --replay "
         "without --what-if to see why."},
    };
    sc_page_gap(page);
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++) {
        if (notes[i].jobs)
            PARAGRAPH(page, 0, INDENT, "%s %s", jobs(page, notes[i].jobs), notes[i].text);
    }
    const ScProposal *proposal = what_if->proposal;
    if (proposal->kept_files.length)
        PARAGRAPH(page, 0, INDENT, "Taken from the present cluster: %s.",
                  sc_list_join(page->arena, proposal->kept_files, ", "));
    ScList problems = sc_proposal_problems(page->arena, proposal);
    const ScReadError *first = sc_list_first(problems);
    if (first)
        PARAGRAPH(page, 0, INDENT,
                  "warning: %s of the proposed cluster could not be read, so the totals may be "
                  "wrong. %s: %s",
                  sc_count_of(page->arena, problems.length, "part"),
                  sc_file_line_text(page->arena, first->file, first->line), first->message);
}

void sc_what_if_report(GString *out, const ScWhatIf *what_if, gboolean color)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena, .color = color};
    write_headline(&page, what_if);
    ScList causes = what_if->limits.list;
    for (guint i = 0; i < MIN(causes.length, MOST_ROWS); i++)
        write_cause(&page, causes.items[i]);
    sc_page_more(&page, causes.length, MOST_ROWS, "causes");
    write_table(&page, "QUEUE", "queues", what_if->queues.list);
    write_table(&page, "USER", "users", what_if->users.list);
    ScList histograms = what_if->histograms.list;
    for (guint i = 0; i < MIN(histograms.length, MOST_HISTOGRAMS); i++)
        sc_histogram_write(&page, histograms.items[i]);
    sc_page_more(&page, histograms.length, MOST_HISTOGRAMS, "histograms");
    write_notes(&page, what_if);
    sc_replay_report_unread(out, what_if->replays[SC_PRESENT]);
}
