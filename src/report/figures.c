#include "report/figures.h"

#include "base/text.h"
#include "eval/size/size.h"

#include <math.h>
#include <string.h>

enum { INDENT = 2, MOST_ROWS = 20, LABEL_WIDTH = 19 };

typedef struct {
    const char *tasks, *factor, *slots;
} Row;

static const char *factor_text(const ScPage *page, const ScAffinity *affinity)
{
    ScArena *arena = page->arena;
    if (!affinity || affinity->ambiguous || (page->nouns && affinity->unit != SC_CORE))
        return "";
    const char *unit = page->nouns                 ? page->nouns->slot
                       : affinity->unit == SC_NUMA ? "NUMA node"
                                                   : sc_level_name(affinity->unit);
    return sc_printf(arena, " x %s", sc_count_of(arena, sc_affinity_units(affinity), unit));
}

static void add_row(ScPage *page, ScList *rows, ScSize size, const ScAffinity *affinity)
{
    Row row = {sc_range_of(page->arena, size.tasks, sc_page_say(page, "task")),
               factor_text(page, affinity), sc_range_text(page->arena, size.slots)};
    sc_list_add(page->arena, rows, SC_COPY(page->arena, Row, &row));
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
        if (last && plan->terms.length > MOST_ROWS) {
            sc_page_pad(page, indent);
            sc_page_printf(page, "... and %u more terms", plan->terms.length - MOST_ROWS);
            sc_page_end_line(page);
        }
        sc_page_pad(page, indent + count_width - digits_of(row->tasks));
        sc_page_printf(page, "%s%s", row->tasks, row->factor);
        sc_page_pad(page, indent + count_width + left_width);
        sc_page_printf(page, " %c %*s", last && summed ? ' ' : '=',
                       (int)(slots_width - digits_of(row->slots)), "");
        sc_page_wrap(
            page, indent + INDENT,
            sc_page_say(page,
                        sc_printf(page->arena, "%s slot%s%s%s", row->slots,
                                  strcmp(row->slots, "1") == 0 ? "" : "s", last ? " on " : "",
                                  last ? sc_range_of(page->arena, plan->size.hosts, "host") : "")));
    }
}

/* Where tasks are the slots themselves, or do not multiply to them, there is nothing to work out.
 */
static gboolean write_total_alone(ScPage *page, const ScResult *result)
{
    const ScPlan *plan = sc_list_first(result->plans);
    ScSize size = result->size;
    if (!page->nouns || !plan)
        return FALSE;
    gboolean as_planned = sc_range_equal(plan->size.tasks, size.tasks) &&
                          sc_range_equal(plan->size.slots, size.slots);
    if (as_planned && strcmp(page->nouns->task, page->nouns->slot) != 0)
        return FALSE;
    gboolean differ =
        !as_planned || (result->request->exclusive && !sc_range_equal(size.tasks, size.slots));
    sc_page_pad(page, INDENT);
    sc_page_wrap(
        page, INDENT,
        sc_page_say(page, sc_printf(page->arena, "%s%s%s on %s",
                                    differ ? sc_range_of(page->arena, size.tasks, "task") : "",
                                    !differ      ? ""
                                    : as_planned ? " asked for, taking "
                                                 : " with ",
                                    sc_range_of(page->arena, size.slots, "slot"),
                                    sc_range_of(page->arena, size.hosts, "host"))));
    return TRUE;
}

void sc_figures_arithmetic(ScPage *page, const ScResult *result)
{
    guint plans = write_total_alone(page, result) ? 0 : result->plans.length;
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
    }
    if (result->plans.length > MOST_ROWS) {
        sc_page_printf(page, "  ... and %u more alternatives", result->plans.length - MOST_ROWS);
        sc_page_end_line(page);
    }
    SC_EACH (const ScAddition, addition, result->additions) {
        sc_page_pad(page, INDENT);
        sc_page_wrap(page, INDENT + INDENT,
                     sc_printf(page->arena, "%s adds %s (%s)", addition->owner, addition->text,
                               addition->location));
    }
    if (result->inexact) {
        sc_page_pad(page, INDENT);
        sc_page_wrap(page, INDENT,
                     "these are safe bounds: there are too many placements to try them all");
    }
    if (result->open_cause) {
        sc_page_pad(page, INDENT);
        sc_page_wrap(page, INDENT,
                     sc_printf(page->arena, "the most is open: %s", result->open_cause));
    }
}

static void write_labelled(ScPage *page, const char *label, const char *text)
{
    sc_page_pad(page, INDENT);
    sc_page_write(page, SC_PLAIN, label);
    sc_page_pad(page, LABEL_WIDTH);
    sc_page_wrap(page, LABEL_WIDTH, sc_page_say(page, text));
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

static const char *reserved_text(ScArena *arena, const ScResult *result)
{
    const ScMemory *memory = &result->memory;
    const char *whole = memory_range(arena, result->size.memory);
    if (memory->once || result->size.tasks.max == 1)
        return sc_printf(arena, "%s for the job", whole);
    const char *task = memory->task.max > 0 ? sc_printf(arena, "%s for each task, ",
                                                        memory_range(arena, memory->task))
                                            : "";
    if (result->size.hosts.max == 1)
        return sc_printf(arena, "%s%s for the job, on its one host", task, whole);
    return sc_printf(arena, "%s%s on %s host, %s for the job", task,
                     memory_range(arena, memory->host), *task ? "a" : "each", whole);
}

static const char *array_text(ScArena *arena, const ScResult *result)
{
    const ScArray *array = &result->request->array;
    ScRange slots = result->size.slots;
    const char *text = sc_printf(
        arena, "%s of this size, %s in all", sc_count_of(arena, array->elements, "job"),
        sc_range_of(arena, sc_range_multiply(slots, sc_exactly(array->elements)), "slot"));
    if (!array->at_once || array->at_once >= array->elements)
        return text;
    return sc_printf(
        arena, "%s; %s at once (%s)", text, sc_count_of(arena, array->at_once, "job"),
        sc_range_of(arena, sc_range_multiply(slots, sc_exactly(array->at_once)), "slot"));
}

void sc_figures_extras(ScPage *page, const ScResult *result)
{
    ScArena *arena = page->arena;
    const ScRequest *request = result->request;
    if (result->memory.reserved)
        write_labelled(page, "memory reserved", reserved_text(arena, result));
    if (result->memory.limit_scope)
        write_labelled(page, "memory limit",
                       sc_printf(arena, "%s %s", sc_memory_text(arena, result->memory.limit),
                                 result->memory.limit_scope));
    if (request->gpus)
        write_labelled(
            page, "GPUs",
            sc_printf(arena, SC_COUNT " %s", request->gpus,
                      request->gpu_method == SC_PER_TASK ? "for each task" : "on each host"));
    if (request->array.elements)
        write_labelled(page, "array", array_text(arena, result));
}

void sc_figures_use(ScPage *page, const ScResult *result)
{
    ScArena *arena = page->arena;
    if (result->job->foreign->first_host)
        write_labelled(page, "first host", sc_text_quote(arena, result->job->foreign->first_host));
    if (result->cores_used >= 0)
        write_labelled(page, "cores used",
                       sc_printf(arena, "%s on average",
                                 sc_number_text(arena, sc_round(result->cores_used * 10) / 10)));
    if (result->memory_used > 0)
        write_labelled(
            page, "memory used",
            sc_printf(arena, "%s at its peak", sc_memory_text(arena, result->memory_used)));
    if (result->memory.reserved)
        write_labelled(page, "memory asked for", memory_range(arena, result->size.memory));
}
