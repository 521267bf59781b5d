#include "report/pictures.h"

#include <math.h>
#include <string.h>

enum { INDENT = 2, LONGEST_BAR = 32, MOST_ROWS = 12, LONGEST_LABEL = 34 };

/* An amount above zero gets at least one mark, so that it can be seen. */
static gsize marks_for(double amount, double scale)
{
    return amount > 0 ? (gsize)MAX(1, round(amount * scale)) : 0;
}

static double scale_for(double largest)
{
    return MIN(1, LONGEST_BAR / MAX(largest, 1));
}

void sc_picture_bar(ScPage *page, const ScReason *reason)
{
    ScArena *arena = page->arena;
    ScFigures figures = reason->figures;
    const char *name = reason->limit ? reason->limit : reason->limit_location;
    /* The sentence about a site rule has named it already. */
    if (reason->code == SC_CODE_SITE_RULE)
        name = reason->limit_location;
    else if (reason->limit && reason->limit_location)
        name = sc_printf(arena, "%s (%s)", reason->limit, reason->limit_location);
    sc_page_pad(page, INDENT);
    /* A job that is below a minimum would be drawn as if it had room to spare. */
    if (isnan(figures.need) || (sc_verdict_blocks(reason->effect) && figures.need < figures.have)) {
        sc_page_wrap(page, INDENT, sc_printf(arena, "set by %s", name));
        return;
    }
    double used = isnan(figures.used) ? 0 : figures.used;
    double largest = MAX(used + figures.need, figures.have);
    gboolean in_mb = figures.counted == SC_MEGABYTES;
    double scale = in_mb ? LONGEST_BAR / MAX(largest, 1e-3) : scale_for(largest);
    double room = MAX(figures.have - used, 0);
    sc_page_repeat(page, SC_PLAIN, '=', marks_for(MIN(used, figures.have), scale));
    sc_page_repeat(page, SC_PLAIN, '#', marks_for(MIN(figures.need, room), scale));
    sc_page_repeat(page, SC_PLAIN, '.', marks_for(room - figures.need, scale));
    sc_page_write(page, SC_BOLD, "|");
    sc_page_repeat(page, SC_RED, '+', marks_for(figures.need - room, scale));

    static const char *const units[SC_AMOUNTS + 1] = {
        [SC_TASKS] = " <task>s", [SC_HOSTS] = " <host>s", [SC_MINUTES] = " minutes"};
    gboolean of_gpus = g_strcmp0(figures.resource, SC_GPUS) == 0;
    ScStatement unit = {.sentence = of_gpus ? " GPUs" : units[figures.counted]};
    ScFigures shown = {in_mb ? SC_MEGABYTES : SC_AMOUNTS, figures.need, figures.have, .used = used};
    const double hour = 60;
    if (figures.counted == SC_MINUTES && figures.have >= hour && fmod(figures.have, hour) == 0 &&
        fmod(figures.need, hour) == 0) {
        shown = (ScFigures){SC_AMOUNTS, figures.need / hour, figures.have / hour, .used = 0};
        unit.sentence = figures.have == hour ? " hour" : " hours";
    }
    const char *sentence = used > 0 ? "{used} + {need} of {have}{part}" : "{need} of {have}{part}";
    sc_page_printf(
        page, "  %s   ",
        SC_PAGE_WORDS(page, sentence, .figures = shown, .part = unit.sentence ? &unit : NULL));
    if (page->column + sc_page_width(name) > SC_PAGE_WIDTH)
        sc_page_break(page, INDENT);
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
        label_width = MAX(
            label_width, sc_page_width(shortened(
                             page->arena, sc_wording(page->arena, page->vocabulary, step->label))));
    int count_width = (int)strlen(sc_printf(page->arena, SC_COUNT, first->hosts));
    for (guint i = 0; i < steps.length; i++) {
        const ScFunnelStep *step = steps.items[i];
        if (i >= MOST_ROWS - 2 && i + 2 < steps.length) {
            if (i == MOST_ROWS - 2)
                sc_page_line(page, 0, "  %*s  ...", count_width, "");
            continue;
        }
        sc_page_printf(
            page, "  %*" G_GINT64_FORMAT "  %s", count_width, step->hosts,
            shortened(page->arena, sc_wording(page->arena, page->vocabulary, step->label)));
        sc_page_pad(page, INDENT + (gsize)count_width + label_width + INDENT + INDENT);
        sc_page_repeat(page, SC_PLAIN, '#',
                       marks_for((double)step->hosts, scale_for((double)first->hosts)));
        sc_page_end_line(page);
    }
}

static const char *hosts_label(ScArena *arena, const ScHostAllocation *share)
{
    const char *name = shortened(arena, share->first_host);
    return share->hosts == 1 ? name
                             : sc_printf(arena, "%s and " SC_COUNT " more", name, share->hosts - 1);
}

void sc_picture_placement(ScPage *page, ScList placement)
{
    const double longest = 24;
    ScArena *arena = page->arena;
    gsize label_width = 0;
    double largest = 1;
    SC_EACH (const ScHostAllocation, share, placement) {
        label_width = MAX(label_width, sc_page_width(hosts_label(arena, share)));
        largest =
            MAX(largest, (double)(share->host_slots == SC_OPEN ? share->slots : share->host_slots));
    }
    double scale = MIN(1, longest / largest);
    for (guint i = 0; i < MIN(placement.length, MOST_ROWS); i++) {
        const ScHostAllocation *share = placement.items[i];
        gboolean sized = share->host_slots != SC_OPEN;
        sc_page_printf(page, "  %s", hosts_label(arena, share));
        sc_page_pad(page, INDENT + label_width + INDENT);
        gsize end = page->column + marks_for(largest, scale) + INDENT;
        gsize taken = marks_for((double)share->slots, scale);
        gsize whole = sized ? marks_for((double)share->host_slots, scale) : 0;
        sc_page_repeat(page, SC_GREEN, '#', taken);
        sc_page_repeat(page, SC_PLAIN, '.', whole - MIN(taken, whole));
        sc_page_pad(page, end);
        const ScNouns *nouns = &page->vocabulary->nouns;
        ScStatement tasks = {", {count:task}", .count = share->tasks};
        gboolean differ = share->tasks != share->slots && g_str_equal(nouns->task, "task");
        const char *sentence = sized ? "{range} of {count:slot}{part}" : "{range:slot}{part}";
        const char *text =
            SC_PAGE_WORDS(page, sentence, .range = sc_exactly(share->slots),
                          .count = share->host_slots, .part = differ ? &tasks : NULL);
        if (share->gpus)
            text = SC_PAGE_WORDS(page, "{text}, {range} of {count:GPU}", .text = text,
                                 .range = sc_exactly(share->gpus), .count = share->host_gpus);
        sc_page_wrap(page, INDENT + INDENT, text);
    }
    sc_page_more(page, placement.length, MOST_ROWS, "different shares");
}
