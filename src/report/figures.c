#include "report/figures.h"

#include "base/text.h"
#include "report/gpu_figures.h"

#include <math.h>
#include <string.h>

enum { INDENT = 2, MOST_ROWS = 20, LABEL_WIDTH = 19 };

typedef struct {
    const char *tasks, *factor, *slots;
} Row;

static gboolean is_for_lsf(const ScPage *page)
{
    return page->vocabulary == &sc_lsf_vocabulary;
}

static const char *factor_text(const ScPage *page, const ScAffinity *affinity)
{
    if (!affinity || affinity->ambiguous || (!is_for_lsf(page) && affinity->unit != SC_CORE))
        return "";
    const char *unit = affinity->unit == SC_NUMA ? "NUMA node" : sc_level_name(affinity->unit);
    return SC_PAGE_WORDS(page, " x {count:kind}",
                         .count = sc_multiply(affinity->number, affinity->repeat),
                         .kind = is_for_lsf(page) ? unit : page->vocabulary->nouns.slot);
}

static void add_row(ScPage *page, ScList *rows, ScSize size, const ScAffinity *affinity)
{
    SC_ADD(page->arena, rows, Row,
           sc_range_of(page->arena, size.tasks, page->vocabulary->nouns.task),
           factor_text(page, affinity), SC_PAGE_WORDS(page, "{range:slot}", .range = size.slots));
}

static gsize digits_of(const char *text)
{
    return strspn(text, G_CSET_DIGITS);
}

static void write_plan(ScPage *page, const ScPlan *plan, gsize indent)
{
    ScList rows = {0};
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (rows.length < MOST_ROWS)
            add_row(page, &rows, term->size, term->simple->affinity);
    }
    gboolean summed = plan->terms.length > 1;
    if (summed)
        add_row(page, &rows, plan->size, NULL);
    gsize count_width = 0;
    gsize left_width = 0;
    gsize slots_width = 0;
    SC_EACH (const Row, row, rows) {
        count_width = MAX(count_width, digits_of(row->tasks));
        left_width =
            MAX(left_width, strlen(row->tasks) - digits_of(row->tasks) + strlen(row->factor));
        slots_width = MAX(slots_width, digits_of(row->slots));
    }
    SC_EACH (const Row, row, rows) {
        gboolean last = row == sc_list_last(rows);
        if (last && plan->terms.length > MOST_ROWS)
            sc_page_line(page, indent, "... and %u more terms", plan->terms.length - MOST_ROWS);
        sc_page_pad(page, indent + count_width - digits_of(row->tasks));
        sc_page_printf(page, "%s%s", row->tasks, row->factor);
        sc_page_pad(page, indent + count_width + left_width);
        sc_page_printf(page, " %c %*s", last && summed ? ' ' : '=',
                       (int)(slots_width - digits_of(row->slots)), "");
        sc_page_wrap(page, indent + INDENT,
                     last ? SC_PAGE_WORDS(page, "{text} on {range:host}", .text = row->slots,
                                          .range = plan->size.hosts)
                          : row->slots);
    }
}

/* In other schedulers a task may be the same as a slot, or the slots may not be a multiple of the
 * tasks. In those cases this writes only the total, and returns TRUE. */
static gboolean write_total_alone(ScPage *page, const ScResult *result)
{
    const ScPlan *plan = sc_list_first(result->plans);
    const ScNouns *nouns = &page->vocabulary->nouns;
    ScSize size = result->size;
    if (is_for_lsf(page) || !plan)
        return FALSE;
    const char *tasks = "";
    if (!sc_range_equal(plan->size.tasks, size.tasks) ||
        !sc_range_equal(plan->size.slots, size.slots))
        tasks = "{range:task} with ";
    else if (strcmp(nouns->task, nouns->slot) != 0)
        return FALSE;
    else if (result->request->exclusive && !sc_range_equal(size.tasks, size.slots))
        tasks = "{range:task} asked for, taking ";
    sc_page_paragraph(page, INDENT, INDENT,
                      sc_printf(page->arena, "%s%s on %s",
                                SC_PAGE_WORDS(page, tasks, .range = size.tasks),
                                sc_range_of(page->arena, size.slots, nouns->slot),
                                sc_range_of(page->arena, size.hosts, nouns->host)));
    return TRUE;
}

void sc_figures_arithmetic(ScPage *page, const ScResult *result)
{
    SC_EACH (const ScStatement, line, result->arithmetic)
        sc_page_paragraph(page, INDENT, INDENT + INDENT,
                          sc_wording(page->arena, page->vocabulary, line));
    guint plans =
        result->arithmetic.length || write_total_alone(page, result) ? 0 : result->plans.length;
    for (guint i = 0; i < MIN(plans, MOST_ROWS); i++) {
        const ScPlan *plan = result->plans.items[i];
        if (plan->number) {
            sc_page_pad(page, INDENT);
            sc_page_printf(page, "alternative %u", plan->number);
            if (plan->branch->delay)
                sc_page_printf(page, ", after %s",
                               sc_count_of(page->arena, plan->branch->delay, "minute"));
            sc_page_end_line(page);
        }
        write_plan(page, plan, plan->number ? 2 * INDENT : INDENT);
        sc_gpu_figures_plan(page, plan, plan->number ? 2 * INDENT : INDENT);
    }
    if (!plans && result->plans.length)
        sc_gpu_figures_plan(page, sc_list_first(result->plans), INDENT);
    sc_page_more(page, result->plans.length, MOST_ROWS, "alternatives");
    SC_EACH (const ScAddition, addition, result->additions)
        sc_page_paragraph(page, INDENT, INDENT + INDENT,
                          sc_printf(page->arena, "%s adds %s (%s)", addition->owner, addition->text,
                                    addition->location));
    if (result->inexact) {
        sc_page_paragraph(page, INDENT, INDENT,
                          "the true figures lie within these ranges; there are too many placements "
                          "to try them all");
    }
    if (result->open_cause)
        sc_page_paragraph(page, INDENT, INDENT,
                          sc_printf(page->arena, "the maximum is not known: %s",
                                    sc_wording(page->arena, page->vocabulary, result->open_cause)));
}

static void write_labelled(ScPage *page, const char *label, const char *text)
{
    sc_page_pad(page, INDENT);
    sc_page_write(page, SC_PLAIN, label);
    sc_page_paragraph(page, LABEL_WIDTH, LABEL_WIDTH, text);
}

static const char *memory_range(ScArena *arena, ScInterval mb)
{
    if (mb.min == mb.max)
        return sc_memory_text(arena, mb.min);
    if (isinf(mb.max))
        return sc_printf(arena, "%s or more", sc_memory_text(arena, mb.min));
    return sc_printf(arena, "%s to %s", sc_memory_text(arena, mb.min),
                     sc_memory_text(arena, mb.max));
}

static const char *reserved_text(const ScPage *page, const ScResult *result)
{
    const ScMemory *memory = &result->memory;
    const char *whole = memory_range(page->arena, result->size.memory);
    if (memory->once || result->size.tasks.max == 1)
        return sc_printf(page->arena, "%s for the job", whole);
    const char *task = "";
    if (memory->task.max > 0)
        task = SC_PAGE_WORDS(page, "{text} for each <task>, ",
                             .text = memory_range(page->arena, memory->task));
    if (result->size.hosts.max == 1)
        return SC_PAGE_WORDS(page, "{other}{text} for the job, on its one <host>", .other = task,
                             .text = whole);
    return SC_PAGE_WORDS(page, "{other}{name} on {kind} <host>, {text} for the job", .other = task,
                         .name = memory_range(page->arena, memory->host),
                         .kind = *task ? "a" : "each", .text = whole);
}

static const char *array_text(const ScPage *page, const ScResult *result)
{
    const ScArray *array = &result->request->array;
    ScStatement at_once = {"; {count:job} at once ({range:slot})", .count = array->at_once,
                           .range =
                               sc_range_multiply(result->size.slots, sc_exactly(array->at_once))};
    return SC_PAGE_WORDS(
        page, "{count:job} of this size, {range:slot} in all{part}", .count = array->elements,
        .range = sc_range_multiply(result->size.slots, sc_exactly(array->elements)),
        .part = array->at_once && array->at_once < array->elements ? &at_once : NULL);
}

static const char *elements_text(const ScPage *page, const ScResult *result)
{
    gint64 count = result->job->elements->count;
    ScStatement at_once = {.sentence = "; {name} lets at most {count} run at once"};
    at_once.count = sc_result_most_at_once(result, &at_once.name);
    if (result->verdict == SC_NEVER)
        at_once.sentence = "; none of them can start";
    else if (at_once.count < 0)
        at_once.sentence = "";
    else if (at_once.count >= count)
        at_once.sentence = "; the known limits have room for all of them at once";
    return SC_PAGE_WORDS(page, "{count:element} of this size, {range:slot} together{part}",
                         .count = count, .part = &at_once,
                         .range = sc_range_multiply(result->size.slots, sc_exactly(count)));
}

void sc_figures_extras(ScPage *page, const ScResult *result)
{
    ScArena *arena = page->arena;
    const ScRequest *request = result->request;
    if (result->memory.reserved)
        write_labelled(page, "memory reserved", reserved_text(page, result));
    if (result->memory.limit_scope)
        write_labelled(page, "memory limit",
                       sc_printf(arena, "%s %s", sc_memory_text(arena, result->memory.limit),
                                 sc_wording(arena, page->vocabulary, result->memory.limit_scope)));
    const char *gpu = is_for_lsf(page) ? sc_gpu_figures_kind(page, result) : NULL;
    if (gpu)
        write_labelled(page, "each GPU", gpu);
    SC_EACH (const ScStatement, reservation, result->reservations)
        write_labelled(page, "reserved", sc_wording(arena, page->vocabulary, reservation));
    if (result->job && result->job->elements)
        write_labelled(page, "array", elements_text(page, result));
    else if (request->array.elements)
        write_labelled(page, "array", array_text(page, result));
}

void sc_figures_use(ScPage *page, const ScResult *result)
{
    ScArena *arena = page->arena;
    if (result->job->foreign->first_host)
        write_labelled(page, "first host", sc_text_quote(arena, result->job->foreign->first_host));
    if (result->cores_used >= 0)
        write_labelled(page, "cores used",
                       sc_printf(arena, "%s on average",
                                 sc_number_text(arena, round(result->cores_used * 10) / 10)));
    if (result->memory_used > 0)
        write_labelled(
            page, "memory used",
            sc_printf(arena, "%s at its peak", sc_memory_text(arena, result->memory_used)));
    if (result->memory.reserved)
        write_labelled(page, "memory asked for", memory_range(arena, result->size.memory));
}
