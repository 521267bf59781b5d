#include "site/queues/report.h"

#include "base/error.h"
#include "report/json.h"
#include "report/page.h"
#include "site/queues/maxima.h"

#include <math.h>

enum { INDENT = 2, GAP = 2, DETAIL = 4, WIDEST_NAME = 18, MOST_NAMES = 4, MOST_REMARKS = 12 };

typedef enum { COUNT, MEGABYTES, MINUTES } Unit;

static const struct {
    const char *key, *label;
    Unit unit;
} maxima[SC_MAXIMA] = {
    [SC_MOST_SLOTS] = {"slots", "slots", COUNT},
    [SC_MOST_HOST_SLOTS] = {"slots_per_host", "slots on one host", COUNT},
    [SC_MOST_HOST_MEMORY] = {"memory_mb_per_host", "memory on one host", MEGABYTES},
    [SC_MOST_GPUS] = {"gpus", "GPUs", COUNT},
    [SC_MOST_HOST_GPUS] = {"gpus_per_host", "GPUs on one host", COUNT},
    [SC_MOST_RUN_TIME] = {"run_minutes", "run time", MINUTES},
    [SC_MOST_MEMORY_LIMIT] = {"memory_limit_mb", "memory limit", MEGABYTES},
};

/* A column shows a maximum, or else the default that is at `offset` in ScQueueMaxima. */
static const struct {
    const char *heading[2];
    gsize offset;
    ScMaximumKind kind;
    gboolean optional; /* it is left out if it has no figure above 0 */
} columns[] = {
    {{"", "SLOTS"}, .kind = SC_MOST_SLOTS},
    {{"SLOTS", "/HOST"}, .kind = SC_MOST_HOST_SLOTS},
    {{"MEMORY", "/HOST"}, .kind = SC_MOST_HOST_MEMORY},
    {{"", "GPUS"}, .kind = SC_MOST_GPUS},
    {{"GPUS", "/HOST"}, .kind = SC_MOST_HOST_GPUS, .optional = TRUE},
    {{"-W", "DEFAULT"}, offsetof(ScQueueMaxima, run_minutes), .kind = SC_MOST_RUN_TIME},
    {{"-W", "MOST"}, .kind = SC_MOST_RUN_TIME},
    {{"-M", "DEFAULT"}, offsetof(ScQueueMaxima, memory_limit_mb), SC_MOST_MEMORY_LIMIT, TRUE},
    {{"-M", "MOST"}, .kind = SC_MOST_MEMORY_LIMIT, .optional = TRUE},
};

enum { COLUMNS = G_N_ELEMENTS(columns) };

/* Memory is rounded down, so that a job can ask for the figure as it is shown. */
static const char *figure_text(ScArena *arena, Unit unit, double amount)
{
    const gint64 gigabyte = 1024;
    const gint64 hour = 60;
    if (isnan(amount))
        return "?";
    gint64 whole = (gint64)fmin(amount, (double)SC_MAX_TOTAL);
    if (unit == MINUTES)
        return sc_printf(arena, SC_COUNT ":%02d", whole / hour, (int)(whole % hour));
    if (unit == MEGABYTES && (whole >= 10 * gigabyte || (whole && whole % gigabyte == 0)))
        return sc_printf(arena, SC_COUNT "GB", whole / gigabyte);
    return sc_printf(arena, SC_COUNT "%s", whole, unit == MEGABYTES ? "MB" : "");
}

static double amount_in(const ScQueueMaxima *queue, int column)
{
    return columns[column].offset
               ? G_STRUCT_MEMBER(ScQueueDefault, queue, columns[column].offset).amount
               : queue->most[columns[column].kind].amount;
}

static gboolean is_doubtful(const ScQueueMaxima *queue, int column)
{
    const ScMaximum *most = &queue->most[columns[column].kind];
    return !columns[column].offset && most->obstacle && !sc_maximum_is_certain(most);
}

static const char *cell_text(ScArena *arena, const ScQueueMaxima *queue, int column)
{
    return sc_printf(
        arena, "%s%s", is_doubtful(queue, column) ? "~" : "",
        figure_text(arena, maxima[columns[column].kind].unit, amount_in(queue, column)));
}

/* Where the columns end. One that is left out ends at 0. */
typedef struct {
    gsize name, ends[COLUMNS];
    gboolean has_unknown, has_doubtful;
} Layout;

static Layout lay_out(ScArena *arena, ScList usable)
{
    Layout layout = {.name = strlen("QUEUE")};
    SC_EACH (const ScQueueMaxima, queue, usable)
        layout.name = MAX(layout.name, MIN(sc_page_width(queue->queue), WIDEST_NAME));
    gsize end = layout.name;
    for (int i = 0; i < COLUMNS; i++) {
        gsize width = MAX(strlen(columns[i].heading[0]), strlen(columns[i].heading[1]));
        gboolean shown = !columns[i].optional;
        gboolean unknown = FALSE;
        gboolean doubtful = FALSE;
        SC_EACH (const ScQueueMaxima, queue, usable) {
            width = MAX(width, strlen(cell_text(arena, queue, i)));
            shown |= amount_in(queue, i) > 0;
            unknown |= isnan(amount_in(queue, i)) != 0;
            doubtful |= is_doubtful(queue, i);
        }
        if (!shown)
            continue;
        layout.ends[i] = end += GAP + width;
        layout.has_unknown |= unknown;
        layout.has_doubtful |= doubtful;
    }
    return layout;
}

static void write_row(ScPage *page, const Layout *layout, ScStyle style, const char *name,
                      const char *const *cells)
{
    sc_page_write(page, style, name);
    if (page->column > layout->name)
        sc_page_end_line(page);
    for (int i = 0; i < COLUMNS; i++) {
        if (!layout->ends[i] || !*cells[i])
            continue;
        sc_page_pad(page, layout->ends[i] - strlen(cells[i]));
        sc_page_write(page, style, cells[i]);
    }
    sc_page_end_line(page);
}

static void write_table(ScPage *page, ScList usable, gboolean explain)
{
    Layout layout = lay_out(page->arena, usable);
    const char *cells[COLUMNS];
    for (int line = 0; line < 2; line++) {
        for (int i = 0; i < COLUMNS; i++)
            cells[i] = columns[i].heading[line];
        write_row(page, &layout, SC_BOLD, line ? "QUEUE" : "", cells);
    }
    SC_EACH (const ScQueueMaxima, queue, usable) {
        for (int i = 0; i < COLUMNS; i++)
            cells[i] = cell_text(page->arena, queue, i);
        write_row(page, &layout, SC_PLAIN, queue->queue, cells);
    }
    sc_page_gap(page);
    sc_page_wrap(page, 0,
                 "Each figure holds by itself, on an idle cluster. -W is the run time in hours and "
                 "minutes. The system uses some of a host's memory, so ask for less than all.");
    if (layout.has_unknown)
        sc_page_line(page, 0, "? means that slotcalc knows of no limit. There may still be one.");
    if (layout.has_doubtful)
        sc_page_line(page, 0,
                     "~ marks a figure that rests on an assumption, or on something not checked.");
    if (!explain)
        sc_page_line(page, 0, "--explain names the limit that sets each figure.");
}

static const char *obstacle_text(ScArena *arena, const ScObstacle *obstacle)
{
    ScList where = {0};
    if (obstacle->limit && obstacle->source && obstacle->code != SC_CODE_SITE_RULE)
        sc_list_add(arena, &where, obstacle->limit);
    if (obstacle->source)
        sc_list_add(arena, &where, obstacle->source);
    if (!obstacle->certain)
        sc_list_add(arena, &where, "not certain");
    return where.length
               ? sc_printf(arena, "%s (%s)", obstacle->message, sc_list_join(arena, where, ", "))
               : obstacle->message;
}

static void write_assumptions(ScPage *page, const ScObstacle *obstacle)
{
    SC_EACH (const char, assumption, obstacle->assumptions)
        sc_page_paragraph(page, DETAIL, DETAIL + INDENT,
                          sc_printf(page->arena, "assumed: %s", assumption));
}

static void write_default(ScPage *page, const char *label, Unit unit, ScQueueDefault value)
{
    if (value.source && !isnan(value.amount))
        sc_page_line(page, INDENT, "default %s: %s (%s)", label,
                     figure_text(page->arena, unit, value.amount), value.source);
}

static void write_explanation(ScPage *page, const ScQueueMaxima *queue)
{
    ScArena *arena = page->arena;
    sc_page_gap(page);
    sc_page_write(page, SC_BOLD, sc_printf(arena, "Queue %s", queue->queue));
    sc_page_end_line(page);
    for (int kind = 0; kind < SC_MAXIMA; kind++) {
        const ScMaximum *most = &queue->most[kind];
        if (kind == SC_MOST_HOST_GPUS && most->amount == 0)
            continue;
        sc_page_line(page, INDENT, "%s: %s", maxima[kind].label,
                     most->obstacle ? figure_text(arena, maxima[kind].unit, most->amount)
                                    : "no limit is known");
        if (!most->obstacle)
            continue;
        sc_page_paragraph(page, DETAIL, DETAIL,
                          sc_printf(arena, "with more, %s", obstacle_text(arena, most->obstacle)));
        write_assumptions(page, most->obstacle);
        SC_EACH (const char, caveat, most->caveats)
            sc_page_paragraph(page, DETAIL, DETAIL + INDENT,
                              sc_printf(arena, "it may be less: %s", caveat));
    }
    write_default(page, "tasks", COUNT, queue->tasks);
    write_default(page, "run time", MINUTES, queue->run_minutes);
    write_default(page, "memory limit", MEGABYTES, queue->memory_limit_mb);
}

static ScList notes_of(ScArena *arena, const ScQueueMaxima *queue)
{
    ScList notes = {0};
    if (queue->plain_job)
        sc_list_add(arena, &notes,
                    sc_printf(arena, "a job without options cannot run: %s",
                              obstacle_text(arena, queue->plain_job)));
    sc_list_extend(arena, &notes, queue->notes);
    return notes;
}

static ScList not_checked_of(G_GNUC_UNUSED ScArena *arena, const ScQueueMaxima *queue)
{
    return queue->not_checked;
}

/* "a, b: ", or nothing if the names are those of all of several queues. */
static const char *names_text(ScArena *arena, ScList names, guint all)
{
    ScList shown = {0};
    if (names.length == all && all > 1)
        return "";
    for (guint i = 0; i < MIN(names.length, MOST_NAMES); i++)
        sc_list_add(arena, &shown, names.items[i]);
    const char *list = sc_list_join(arena, shown, ", ");
    return names.length > MOST_NAMES
               ? sc_printf(arena, "%s and %u more: ", list, names.length - MOST_NAMES)
               : sc_printf(arena, "%s: ", list);
}

/* Writes each text once, with the queues that have it. */
static void write_remarks(ScPage *page, const char *title, ScList usable,
                          ScList (*texts_of)(ScArena *, const ScQueueMaxima *), gboolean all)
{
    ScArena *arena = page->arena;
    g_autoptr(GHashTable) names_by_text = g_hash_table_new(g_str_hash, g_str_equal);
    ScList texts = {0};
    SC_EACH (const ScQueueMaxima, queue, usable) {
        ScList own = texts_of(arena, queue);
        SC_EACH (char, text, own) {
            if (!g_hash_table_contains(names_by_text, text)) {
                g_hash_table_insert(names_by_text, text, SC_NEW(arena, ScList));
                sc_list_add(arena, &texts, text);
            }
            sc_list_add(arena, g_hash_table_lookup(names_by_text, text), queue->queue);
        }
    }
    if (!texts.length)
        return;
    sc_page_gap(page);
    sc_page_line(page, 0, "%s", title);
    guint shown = all ? texts.length : MIN(texts.length, MOST_REMARKS);
    for (guint i = 0; i < shown; i++) {
        const char *text = texts.items[i];
        const ScList *names = g_hash_table_lookup(names_by_text, text);
        sc_page_paragraph(page, INDENT, DETAIL,
                          sc_printf(arena, "%s%s", names_text(arena, *names, usable.length), text));
    }
    sc_page_more(page, texts.length, shown, "lines; --explain shows them all");
}

void sc_report_queues(GString *out, ScList queues, const char *user, gboolean explain,
                      gboolean color)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena, .color = color, .vocabulary = &sc_lsf_vocabulary};
    ScList usable = {0};
    ScList unusable = {0};
    SC_EACH (const ScQueueMaxima, queue, queues)
        sc_list_add(arena, queue->unusable ? &unusable : &usable, queue);
    if (usable.length) {
        sc_page_wrap(&page, 0, sc_printf(arena, "The most that %s can get for one job:", user));
        sc_page_gap(&page);
        write_table(&page, usable, explain);
    }
    if (unusable.length) {
        sc_page_gap(&page);
        sc_page_wrap(&page, 0, sc_printf(arena, "Queues that %s cannot use:", user));
    }
    SC_EACH (const ScQueueMaxima, queue, unusable) {
        sc_page_paragraph(
            &page, INDENT, DETAIL,
            sc_printf(arena, "%s: %s", queue->queue, obstacle_text(arena, queue->unusable)));
        if (explain)
            write_assumptions(&page, queue->unusable);
    }
    write_remarks(&page, "Notes:", usable, notes_of, explain);
    write_remarks(&page, "Not checked:", usable, not_checked_of, explain);
    for (guint i = 0; explain && i < usable.length; i++)
        write_explanation(&page, usable.items[i]);
}

static json_t *strings_json(ScList strings)
{
    json_t *array = json_array();
    SC_EACH (const char, text, strings)
        json_array_append_new(array, sc_json_text(text));
    return array;
}

static json_t *obstacle_json(const ScObstacle *obstacle)
{
    if (!obstacle)
        return json_null();
    return json_pack("{ss so so so sb so}", "code", sc_code_names[obstacle->code], "message",
                     sc_json_text(obstacle->message), "limit", sc_json_text(obstacle->limit),
                     "source", sc_json_text(obstacle->source), "certain", obstacle->certain,
                     "assumptions", strings_json(obstacle->assumptions));
}

static json_t *queue_json(ScArena *arena, const ScQueueMaxima *queue)
{
    json_t *most = json_object();
    json_t *set_by = json_object();
    for (int kind = 0; kind < SC_MAXIMA; kind++) {
        const ScMaximum *maximum = &queue->most[kind];
        json_t *obstacle = obstacle_json(maximum->obstacle);
        if (maximum->obstacle) {
            json_object_set_new(obstacle, "certain", json_boolean(sc_maximum_is_certain(maximum)));
            json_object_set_new(obstacle, "caveats", strings_json(maximum->caveats));
            json_object_set_new(obstacle, "args",
                                maximum->job.length ? strings_json(maximum->job) : json_null());
            json_object_set_new(obstacle, "larger_args", strings_json(maximum->larger_job));
        }
        json_object_set_new(most, maxima[kind].key, sc_json_number(maximum->amount));
        json_object_set_new(set_by, maxima[kind].key, obstacle);
    }
    return json_pack(
        "{si so sb so so s{so so so} so so so}", "format", 1, "queue", sc_json_text(queue->queue),
        "usable", !queue->unusable, "reason", obstacle_json(queue->unusable), "max", most,
        "default", "tasks", sc_json_number(queue->tasks.amount), "run_minutes",
        sc_json_number(queue->run_minutes.amount), "memory_limit_mb",
        sc_json_number(queue->memory_limit_mb.amount), "set_by", set_by, "notes",
        strings_json(notes_of(arena, queue)), "not_checked", strings_json(queue->not_checked));
}

void sc_report_queues_json(GString *out, ScList queues)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    SC_EACH (const ScQueueMaxima, queue, queues) {
        json_t *object = queue_json(arena, queue);
        sc_json_append(out, object);
        g_string_append_c(out, '\n');
        json_decref(object);
    }
}
