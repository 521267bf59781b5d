/* The resources that qsub -l asks for, as far as they can be understood without the cluster. */
#include "sched/gridengine/gridengine.h"

#include "base/error.h"
#include "base/text.h"
#include "sched/gridengine/complexes.h"
#include "sched/option_helpers.h"

#include <math.h>

/* A cluster usually makes one of these consumable. They are listed with the likeliest first. */
static const char *const memories[] = {"m_mem_free", "mem_free", "virtual_free", "h_vmem",
                                       "h_rss",      "h_data",   "mem",          "mfree",
                                       "ram_free",   NULL};

void sc_grid_engine_split(ScForeign *job, const ScForeignOption *option, gboolean is_soft,
                          ScList *items)
{
    const char *text = option->value.text;
    for (gsize at = strspn(text, ", "); text[at] && !job->error; at += strspn(text + at, ", ")) {
        gsize end = at + strcspn(text + at, ", ");
        gsize name_end = at + strcspn(text + at, "=, ");
        ScLocation value_at = sc_location(&option->value, MIN(name_end + 1, end), end);
        SC_ADD(job->arena, items, ScGridItem, sc_strndup(job->arena, text + at, name_end - at),
               name_end == end ? "TRUE" : sc_location_text(job->arena, value_at),
               sc_location(&option->value, at, name_end), value_at, is_soft);
        if (items->length > SC_MAX_FOREIGN_OPTIONS)
            sc_fail(&job->error, SC_FAILURE_LIMIT, "%s is past slotcalc's limit of %d items",
                    option->spec->name, SC_MAX_FOREIGN_OPTIONS);
        at = end;
    }
}

static const char *full_name(const ScGridItem *item)
{
    const ScGridComplex *complex = sc_grid_standard_complex(item->name);
    return complex ? complex->name : item->name;
}

/* If a resource is named twice, the later value replaces the earlier. */
static const ScGridItem *find(ScList items, const char *name)
{
    const ScGridItem *last = NULL;
    SC_EACH (const ScGridItem, item, items)
        last = !item->is_soft && g_str_equal(full_name(item), name) ? item : last;
    return last;
}

/* The item, as if it were the only one after its -l. */
static const ScForeignOption *as_option(ScForeign *job, const ScGridItem *item)
{
    ScForeignOption option = {sc_foreign_spec(job->scheduler, "-l"),
                              .value = *item->name_at.source};
    option.value.text =
        sc_location_text(job->arena, sc_location(item->name_at.source, item->name_at.extent.start,
                                                 item->value_at.extent.end));
    return SC_COPY(job->arena, ScForeignOption, &option);
}

/* What "4GB", "90m", "2h" or "1:30" was probably meant to be; or NULL. */
static const char *value_meant(ScArena *arena, ScGridType type, const char *value)
{
    const char *unit = value;
    double number = 0;
    if (!sc_number_scan(&unit, &number) || !*unit)
        return NULL;
    if (type == SC_GRID_MEMORY && strchr("kKmMgGtT", *unit))
        return sc_printf(arena, "%.*s%c", (int)(unit - value), value, g_ascii_toupper(*unit));
    if (type != SC_GRID_TIME)
        return NULL;
    if (*unit == ':')
        return sc_grid_number(sc_printf(arena, "%s:00", value), &number)
                   ? sc_grid_number_text(arena, type, number)
                   : NULL;
    double seconds = sc_seconds_in(g_ascii_tolower(*unit), 0);
    return seconds > 0 && !unit[strspn(unit, G_CSET_a_2_z G_CSET_A_2_Z)]
               ? sc_grid_number_text(arena, type, number * seconds)
               : NULL;
}

static ScGridType type_of(const char *name)
{
    const ScGridComplex *complex = sc_grid_standard_complex(name);
    if (complex)
        return complex->type;
    return g_strv_contains(memories, name) ? SC_GRID_MEMORY : SC_GRID_NO_TYPE;
}

static void refuse_value(ScForeign *job, const ScGridItem *item, ScGridType type)
{
    const char *name = full_name(item);
    ScCode code = type == SC_GRID_TIME   ? SC_CODE_BAD_TIME
                  : type == SC_GRID_BOOL ? SC_CODE_UNKNOWN_KEYWORD
                                         : SC_CODE_BAD_AMOUNT;
    ScDiag *diag = sc_refuse(job, item->value_at, code,
                             sc_printf(job->arena, "%s for %s", sc_grid_type_example(type), name));
    /* Each cluster defines the types of these itself, and PBS has a "mem" too. */
    diag->unsure = *item->value && (g_str_equal(name, "mem") || type == SC_GRID_BOOL);
    const char *meant = value_meant(job->arena, type, item->value);
    if (meant)
        sc_diag_replace(&job->request->diags, diag, meant);
}

static void check_value(ScForeign *job, const ScGridItem *item)
{
    ScDiags *diags = &job->request->diags;
    ScGridType type = type_of(full_name(item));
    const char *value = item->value;
    double number = 0;
    if (g_str_equal(full_name(item), "slots")) {
        ScDiag *diag = sc_diag(diags, SC_ERROR, SC_CODE_NOT_CONSUMABLE, item->name_at,
                               "qsub refuses -l slots; ask for slots with -pe, as in -pe smp 4");
        diag->rule = SC_RULE_GRID_REFUSALS;
    } else if (!sc_grid_value_is_valid(type, value)) {
        refuse_value(job, item, type);
    } else if (type == SC_GRID_MEMORY && sc_grid_number(value, &number) && number > 0 &&
               number < SC_GRID_MB && g_ascii_isdigit(value[strlen(value) - 1])) {
        sc_diag(diags, SC_WARNING, SC_CODE_IMPLAUSIBLE_MEMORY, item->value_at,
                "without a suffix, this number means bytes")
            ->hint = "add M or G";
    } else if (type == SC_GRID_TIME && value_meant(job->arena, type, value) &&
               !strchr(value, ':')) {
        sc_diag_offer(diags,
                      sc_diag(diags, SC_WARNING, SC_CODE_BAD_TIME, item->value_at,
                              "in a time, m means a million seconds, not minutes"),
                      value_meant(job->arena, type, value));
    }
}

static void reserve_memory(ScForeign *job, ScGridRequest *request, ScComponent *component)
{
    for (const char *const *name = memories; *name; name++) {
        const ScGridItem *item = find(request->resources, *name);
        double mb = 0;
        if (!item || !sc_grid_engine_size(item->value, &mb) || mb == 0)
            continue;
        if (request->memory) {
            sc_leave_out(job, as_option(job, item), "bsub reserves only one amount of memory");
            continue;
        }
        component->task_mb = mb;
        request->memory = *name;
        job->memory_assumed = name != memories;
    }
}

static void translate(ScForeign *job, ScComponent *component, const ScGridItem *item)
{
    const ScForeignOption *option = as_option(job, item);
    const char *name = full_name(item);
    double number = 0;
    gboolean is_count = sc_grid_number(item->value, &number) && number >= 0;
    if (g_str_equal(name, "h_rt") && is_count && number <= SC_MAX_COUNT)
        sc_equate_run_time(job, option, (gint64)ceil(number / 60));
    else if (g_str_equal(name, "exclusive"))
        job->exclusive = is_count && number > 0;
    else if (g_str_equal(name, "mem_total") && sc_grid_engine_size(item->value, &number) &&
             number >= 1)
        sc_add_condition(
            job, component, option,
            sc_printf(job->arena, "maxmem>=%s", sc_memory_argument(job->arena, floor(number))));
    else if (g_str_equal(name, "hostname") && !strpbrk(item->value, "!&*?[(@"))
        sc_equate_names(job, option, "-m", sc_text_split(job->arena, item->value, "|"));
    else if (!g_strv_contains(memories, name))
        sc_leave_out(job, option, NULL);
}

/* A fix may ask for less of a resource. Which of a site's own are amounts, only the value shows. */
static void let_fixes_lower(ScForeign *job, const ScGridItem *item)
{
    ScGridType type = type_of(full_name(item));
    ScAdjustable number = {"-l", .before = sc_printf(job->arena, "%s=", item->name)};
    double mb = 0;
    if (!type && sc_count_parse(item->value, &number.count)) {
        if (number.count > 1)
            sc_add_adjustable(job, number);
    } else if ((!type || type == SC_GRID_MEMORY) && sc_grid_engine_size(item->value, &mb) &&
               mb > 1) {
        number.after = "M";
        number.count = (gint64)MIN(ceil(mb), SC_MAX_COUNT);
        sc_add_adjustable(job, number);
    }
}

void sc_grid_engine_read_resources(ScForeign *job, ScGridRequest *request, ScComponent *component)
{
    reserve_memory(job, request, component);
    SC_EACH (const ScGridItem, item, request->resources) {
        gboolean counts = find(request->resources, full_name(item)) == item;
        if (counts || item->is_soft)
            check_value(job, item);
        if (!counts)
            continue;
        translate(job, component, item);
        let_fixes_lower(job, item);
    }
}
