#include "site/what_if/histogram.h"

#include <math.h>

enum { INDENT = 2, LABEL_END = 20, BAR_WIDTH = 40 };

/* The greatest size of the row that begins at `least`, if no limit comes first. */
static gint64 usual_row_end(ScSizeKind measure, gint64 least)
{
    static const gint64 minutes[] = {15, 60, 120, 240, 480, 720, 1440};
    gint64 end = 1;
    for (gsize i = 0; measure == SC_BY_RUN_TIME && i < G_N_ELEMENTS(minutes); i++) {
        end = minutes[i];
        if (end >= least)
            return end;
    }
    while (end < least)
        end = sc_multiply(end, 2);
    return end;
}

static gint64 jobs_within(const ScHistogram *histogram, ScRange sizes)
{
    GHashTableIter each;
    void *size = NULL;
    void *jobs = NULL;
    gint64 sum = 0;
    g_hash_table_iter_init(&each, histogram->sizes);
    while (g_hash_table_iter_next(&each, &size, &jobs)) {
        if (*(gint64 *)size >= sizes.min && *(gint64 *)size <= sizes.max)
            sum += *(gint64 *)jobs;
    }
    return sum;
}

ScList sc_histogram_rows(ScArena *arena, const ScHistogram *histogram)
{
    ScList rows = {0};
    gint64 left = jobs_within(histogram, (ScRange){1, SC_OPEN});
    for (gint64 least = 1; left > 0;) {
        ScRange sizes = {least, usual_row_end(histogram->measure, least)};
        for (int which = 0; which < SC_CONFIGURATIONS; which++) {
            double limit = histogram->bounds[which].amount;
            if (limit >= (double)least && limit < (double)sizes.max)
                sizes.max = (gint64)limit;
        }
        gint64 jobs = jobs_within(histogram, sizes);
        if (jobs || rows.length)
            SC_ADD(arena, &rows, ScHistogramRow, sizes, jobs);
        left -= jobs;
        least = sizes.max + 1;
    }
    return rows;
}

static const char *size_text(ScArena *arena, ScSizeKind measure, gint64 size)
{
    if (measure == SC_BY_RUN_TIME)
        return sc_printf(arena, SC_COUNT ":%02d", size / 60, (int)(size % 60));
    return sc_printf(arena, SC_COUNT, size);
}

/* Marks the limits that are at least `least` and below `next`, the lower one first. */
static void write_limits(ScPage *page, const ScHistogram *histogram, double least, double next)
{
    static const char *const names[] = {"present", "proposed"};
    int first = histogram->bounds[SC_PROPOSED].amount < histogram->bounds[SC_PRESENT].amount;
    for (int i = 0; i < SC_CONFIGURATIONS; i++) {
        int which = (first + i) % SC_CONFIGURATIONS;
        const ScBound *bound = &histogram->bounds[which];
        if (bound->amount < least || bound->amount >= next)
            continue;
        sc_page_pad(page, INDENT);
        sc_page_repeat(page, SC_CYAN, '-', LABEL_END - INDENT);
        sc_page_printf(page, " %s limit %s: %s (%s)", names[which],
                       size_text(page->arena, histogram->measure, (gint64)bound->amount),
                       bound->name ? bound->name : "-", bound->location);
        sc_page_end_line(page);
    }
}

void sc_histogram_write(ScPage *page, const ScHistogram *histogram)
{
    static const char *const measures[SC_SIZE_KINDS] = {"slots", "tasks",
                                                        "-W, or else by the time that they ran"};
    ScArena *arena = page->arena;
    sc_page_gap(page);
    sc_page_paragraph(
        page, 0, INDENT,
        sc_printf(arena, "Jobs%s%s by %s%s:", histogram->queue ? " in queue " : "",
                  histogram->queue ? histogram->queue : "", measures[histogram->measure],
                  isinf(histogram->bounds[SC_PRESENT].amount)    ? " (no present limit)"
                  : isinf(histogram->bounds[SC_PROPOSED].amount) ? " (no proposed limit)"
                                                                 : ""));
    ScList rows = sc_histogram_rows(arena, histogram);
    gint64 most = 1;
    SC_EACH (const ScHistogramRow, row, rows)
        most = MAX(most, row->jobs);
    double marked = 0;
    SC_EACH (const ScHistogramRow, row, rows) {
        write_limits(page, histogram, marked, (double)row->sizes.min);
        marked = (double)row->sizes.min;
        const char *label = size_text(arena, histogram->measure, row->sizes.max);
        if (row->sizes.min < row->sizes.max)
            label = sc_printf(arena, "%s to %s",
                              size_text(arena, histogram->measure, row->sizes.min), label);
        sc_page_printf(page, "%*s %8" G_GINT64_FORMAT "%s", LABEL_END, label, row->jobs,
                       row->jobs ? "  " : "");
        gboolean is_above = (double)row->sizes.min > histogram->bounds[SC_PROPOSED].amount;
        sc_page_repeat(page, is_above ? SC_RED : SC_PLAIN, is_above ? '+' : '#',
                       (gsize)sc_divide_up(row->jobs * MIN(BAR_WIDTH, most), most));
        sc_page_end_line(page);
    }
    write_limits(page, histogram, marked, INFINITY);
}
