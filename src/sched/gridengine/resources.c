/* The resources that qsub -l asks for. */
#include "sched/gridengine/gridengine.h"

#include "base/error.h"
#include "base/text.h"
#include "sched/option_helpers.h"

#include <math.h>
#include <string.h>

typedef struct {
    ScForeignOption option; /* as if it were the only one in its list */
    const char *name, *value;
    ScLocation location; /* of the value, in the list */
} Resource;

/* A cluster usually makes one of these consumable. They are listed with the likeliest first. */
static const char *const memories[] = {"m_mem_free", "mem_free", "virtual_free", "h_vmem",
                                       "h_rss",      "h_data",   "mem",          "mfree",
                                       "ram_free",   NULL};

gboolean sc_grid_engine_size(const char *text, double *mb)
{
    static const char suffixes[] = "kKmMgGtT";
    const double mebibyte = 1024 * 1024;
    double bytes = 0;
    if (!sc_number_scan(&text, &bytes) || bytes > SC_MAX_AMOUNT)
        return FALSE;
    const char *suffix = *text ? strchr(suffixes, *text) : NULL;
    if (*text && (!suffix || text[1]))
        return FALSE;
    for (gssize steps = suffix ? (suffix - suffixes) / 2 + 1 : 0; steps > 0; steps--)
        bytes *= g_ascii_isupper(*suffix) ? 1024 : 1000;
    *mb = bytes / mebibyte;
    return TRUE;
}

static double read_size(ScForeign *job, const Resource *resource)
{
    ScDiags *diags = &job->request->diags;
    const char *unit = resource->value;
    double mb = 0;
    if (g_ascii_strcasecmp(resource->value, "infinity") == 0)
        return 0;
    if (!sc_grid_engine_size(resource->value, &mb)) {
        ScDiag *diag =
            sc_refuse(job, resource->location, SC_CODE_BAD_AMOUNT, "a size such as 4G or 500M");
        /* Each cluster defines the type of "mem" itself, and PBS has such a resource too. */
        diag->unsure = strcmp(resource->name, "mem") == 0;
        if (sc_number_scan(&unit, &mb) && *unit && strchr("kKmMgGtT", *unit))
            sc_diag_replace(diags, diag,
                            sc_printf(job->arena, "%.*s%c", (int)(unit - resource->value),
                                      resource->value, g_ascii_toupper(*unit)));
        return 0;
    }
    if (mb > 0 && mb < 1 && g_ascii_isdigit(unit[strlen(unit) - 1]))
        sc_diag(diags, SC_WARNING, SC_CODE_IMPLAUSIBLE_MEMORY, resource->location,
                "without a suffix, this number means bytes")
            ->hint = "add M or G";
    return mb;
}

/* Seconds, or hours:minutes:seconds, of which any may be empty. */
static void equate_run_time(ScForeign *job, const Resource *resource)
{
    gint64 numbers[SC_TIME_FIELDS] = {0};
    guint count = sc_split_time(resource->value, TRUE, numbers);
    gint64 seconds = 0;
    for (guint i = 0; i < count; i++)
        seconds = seconds * 60 + numbers[i];
    if (count && count != 2)
        sc_equate_run_time(job, &resource->option, sc_divide_up(seconds, 60));
    else if (count || g_ascii_strcasecmp(resource->value, "infinity") == 0)
        sc_leave_out(job, &resource->option,
                     "slotcalc reads only seconds or hours:minutes:seconds");
    else
        sc_refuse(job, resource->location, SC_CODE_BAD_TIME,
                  "seconds or hours:minutes:seconds for h_rt");
}

static const char *const shortcuts[][2] = {
    {"mf", "mem_free"}, {"vf", "virtual_free"}, {"mt", "mem_total"},
    {"h", "hostname"},  {"excl", "exclusive"},  {NULL, NULL},
};

static Resource *find(ScList resources, const char *name)
{
    SC_EACH (Resource, resource, resources) {
        if (strcmp(resource->name, name) == 0)
            return resource;
    }
    return NULL;
}

/* If a resource is named twice, the later value replaces the earlier. */
static void split_list(ScForeign *job, const ScForeignOption *option, ScList *resources)
{
    const char *text = option->value.text;
    for (gsize at = strspn(text, ", "); text[at] && !job->error; at += strspn(text + at, ", ")) {
        gsize end = at + strcspn(text + at, ", ");
        gsize name_end = at + strcspn(text + at, "=, ");
        const char *name = sc_strndup(job->arena, text + at, name_end - at);
        Resource resource = {*option, sc_text_lookup(shortcuts, name, name), NULL,
                             sc_location(&option->value, MIN(name_end + 1, end), end)};
        resource.value = sc_location_text(job->arena, resource.location);
        resource.option.value.text = sc_strndup(job->arena, text + at, end - at);
        Resource *earlier = find(*resources, resource.name);
        if (earlier)
            *earlier = resource;
        else
            sc_list_add(job->arena, resources, SC_COPY(job->arena, Resource, &resource));
        if (resources->length > SC_MAX_FOREIGN_OPTIONS)
            sc_fail(&job->error, SC_FAILURE_LIMIT, "-l is past slotcalc's limit of %d resources",
                    SC_MAX_FOREIGN_OPTIONS);
        at = end;
    }
}

static void reserve_memory(ScForeign *job, ScComponent *component, ScList resources)
{
    for (const char *const *name = memories; *name; name++) {
        const Resource *resource = find(resources, *name);
        double mb = resource ? read_size(job, resource) : 0;
        if (mb > 0 && component->task_mb > 0)
            sc_leave_out(job, &resource->option,
                         "slotcalc counts only one of the memory resources as reserved");
        if (mb == 0 || component->task_mb > 0)
            continue;
        component->task_mb = mb;
        job->memory_assumed = name != memories;
        if (job->memory_assumed)
            sc_assume(job,
                      "%s is reserved for each slot (\"qconf -sc\" shows whether it is consumable)",
                      *name);
        sc_add_adjustable(job, (ScAdjustable){"-l", sc_printf(job->arena, "%s=", *name), "M",
                                              (gint64)MIN(ceil(mb), SC_MAX_COUNT), FALSE});
    }
}

static void read_exclusive(ScForeign *job, const Resource *resource)
{
    static const char *const yes[] = {"", "1", "t", "true", NULL};
    static const char *const no[] = {"0", "f", "false", NULL};
    g_autofree char *value = g_ascii_strdown(resource->value, -1);
    job->exclusive = g_strv_contains(yes, value);
    if (!job->exclusive && !g_strv_contains(no, value))
        sc_refuse(job, resource->location, SC_CODE_UNKNOWN_KEYWORD, "true or false for exclusive")
            ->unsure = TRUE;
    if (job->exclusive)
        sc_assume(job, "\"exclusive\" is this cluster's resource for a whole host");
}

static void read_resource(ScForeign *job, ScComponent *component, const Resource *resource)
{
    const ScForeignOption *option = SC_COPY(job->arena, ScForeignOption, &resource->option);
    const char *name = resource->name;
    double mb = 0;
    if (strcmp(name, "slots") == 0)
        sc_not_evaluated(job, option);
    else if (strcmp(name, "h_rt") == 0)
        equate_run_time(job, resource);
    else if (strcmp(name, "exclusive") == 0)
        read_exclusive(job, resource);
    else if (strcmp(name, "mem_total") == 0 && (mb = read_size(job, resource)) > 0)
        sc_add_condition(
            job, component, option,
            sc_printf(job->arena, "maxmem>=%s", sc_memory_argument(job->arena, floor(mb))));
    else if (strcmp(name, "hostname") == 0 && *resource->value &&
             !strpbrk(resource->value, "!&*?[(@"))
        sc_equate_names(job, option, "-m", sc_text_split(job->arena, resource->value, "|"));
    else if (!g_strv_contains(memories, name))
        sc_leave_out(job, option, NULL);
}

void sc_grid_engine_read_resources(ScForeign *job, ScComponent *component)
{
    ScList resources = {0};
    SC_EACH (ScForeignOption, option, job->options) {
        option->taken |= strcmp(option->spec->name, "-l") == 0;
        if (strcmp(option->spec->name, "-l") == 0)
            split_list(job, option, &resources);
    }
    reserve_memory(job, component, resources);
    SC_EACH (const Resource, resource, resources)
        read_resource(job, component, resource);
}
