#include "report/pictures.h"

#include <math.h>
#include <string.h>

enum { INDENT = 2, LONGEST_BAR = 32, MOST_ROWS = 12, LONGEST_LABEL = 34 };

/* Never rounds something down to nothing, since that would hide it. */
static gsize marks_for(double amount, double scale)
{
    return amount > 0 ? (gsize)MAX(1, sc_round(amount * scale)) : 0;
}

static double scale_for(double largest)
{
    return MIN(1, LONGEST_BAR / MAX(largest, 1));
}

void sc_picture_bar(ScPage *page, const ScReason *reason)
{
    ScArena *arena = page->arena;
    const char *name = reason->source && reason->limit
                           ? sc_printf(arena, "%s (%s)", reason->limit, reason->source)
                       : reason->limit ? reason->limit
                                       : reason->source;
    sc_page_pad(page, INDENT);
    /* A lower bound that is missed would draw as room to spare. */
    gboolean too_small = sc_verdict_blocks(reason->effect) && reason->need < reason->have;
    if (isnan(reason->need) || isnan(reason->have) || too_small) {
        sc_page_wrap(page, INDENT, sc_printf(arena, "set by %s", name));
        return;
    }
    double used = isnan(reason->used) ? 0 : reason->used;
    double scale = reason->in_mb ? LONGEST_BAR / MAX(MAX(used + reason->need, reason->have), 1e-3)
                                 : scale_for(MAX(used + reason->need, reason->have));
    double room = MAX(reason->have - used, 0);
    const char *(*text)(ScArena *, double) = reason->in_mb ? sc_memory_text : sc_number_text;
    sc_page_repeat(page, SC_PLAIN, '=', marks_for(MIN(used, reason->have), scale));
    sc_page_repeat(page, SC_PLAIN, '#', marks_for(MIN(reason->need, room), scale));
    sc_page_repeat(page, SC_PLAIN, '.', marks_for(room - reason->need, scale));
    sc_page_write(page, SC_BOLD, "|");
    sc_page_repeat(page, SC_RED, '+', marks_for(reason->need - room, scale));
    sc_page_printf(page, "  %s%s of %s%s%s   ",
                   used > 0 ? sc_printf(arena, "%s + ", text(arena, used)) : "",
                   text(arena, reason->need), text(arena, reason->have), reason->unit ? " " : "",
                   reason->unit ? reason->unit : "");
    if (page->column + sc_page_width(name) > SC_PAGE_WIDTH) {
        sc_page_end_line(page);
        sc_page_pad(page, INDENT);
    }
    sc_page_wrap(page, INDENT, name);
}

static const char *shortened(ScArena *arena, const char *label)
{
    gsize length = strlen(label);
    gsize kept = LONGEST_LABEL - strlen("...");
    while (length > LONGEST_LABEL && (label[kept] & 0xC0) == 0x80)
        kept--;
    return length > LONGEST_LABEL ? sc_printf(arena, "%.*s...", (int)kept, label) : label;
}

void sc_picture_funnel(ScPage *page, ScList steps)
{
    const ScFunnelStep *first = sc_list_first(steps);
    gsize label_width = 0;
    SC_EACH (const ScFunnelStep, step, steps)
        label_width = MAX(label_width, sc_page_width(shortened(page->arena, step->label)));
    int count_width = (int)strlen(sc_printf(page->arena, SC_COUNT, first->hosts));
    for (guint i = 0; i < steps.length; i++) {
        const ScFunnelStep *step = steps.items[i];
        if (i >= MOST_ROWS - 2 && i + 2 < steps.length) {
            if (i == MOST_ROWS - 2) {
                sc_page_printf(page, "  %*s  ...", count_width, "");
                sc_page_end_line(page);
            }
            continue;
        }
        sc_page_printf(page, "  %*" G_GINT64_FORMAT "  %s", count_width, step->hosts,
                       shortened(page->arena, step->label));
        sc_page_pad(page, INDENT + (gsize)count_width + label_width + INDENT + INDENT);
        sc_page_repeat(page, SC_PLAIN, '#',
                       marks_for((double)step->hosts, scale_for((double)first->hosts)));
        sc_page_end_line(page);
    }
}

static const char *seat_label(ScArena *arena, const ScHostAllocation *seat)
{
    const char *name = shortened(arena, seat->first_host);
    return seat->hosts == 1 ? name
                            : sc_printf(arena, "%s and " SC_COUNT " more", name, seat->hosts - 1);
}

void sc_picture_placement(ScPage *page, ScList placement)
{
    const double longest = 24;
    ScArena *arena = page->arena;
    gsize label_width = 0;
    double largest = 1;
    SC_EACH (const ScHostAllocation, seat, placement) {
        label_width = MAX(label_width, sc_page_width(seat_label(arena, seat)));
        largest =
            MAX(largest, (double)(seat->host_slots == SC_OPEN ? seat->slots : seat->host_slots));
    }
    double scale = MIN(1, longest / largest);
    for (guint i = 0; i < MIN(placement.length, MOST_ROWS); i++) {
        const ScHostAllocation *seat = placement.items[i];
        gboolean sized = seat->host_slots != SC_OPEN;
        sc_page_printf(page, "  %s", seat_label(arena, seat));
        sc_page_pad(page, INDENT + label_width + INDENT);
        gsize end = page->column + marks_for(largest, scale) + INDENT;
        gsize taken = marks_for((double)seat->slots, scale);
        gsize whole = sized ? marks_for((double)seat->host_slots, scale) : 0;
        sc_page_repeat(page, SC_GREEN, '#', taken);
        sc_page_repeat(page, SC_PLAIN, '.', whole - MIN(taken, whole));
        sc_page_pad(page, end);
        sc_page_wrap(
            page, INDENT + INDENT,
            sc_page_say(
                page,
                sc_printf(arena, "%s%s",
                          sized ? sc_printf(arena, SC_COUNT " of %s", seat->slots,
                                            sc_count_of(arena, seat->host_slots, "slot"))
                                : sc_count_of(arena, seat->slots, "slot"),
                          seat->tasks != seat->slots &&
                                  (!page->nouns || g_str_equal(page->nouns->task, "task"))
                              ? sc_printf(arena, ", %s", sc_count_of(arena, seat->tasks, "task"))
                              : "")));
    }
    if (placement.length > MOST_ROWS) {
        sc_page_printf(page, "  ... and %u more kinds of share", placement.length - MOST_ROWS);
        sc_page_end_line(page);
    }
}
