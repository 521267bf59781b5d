/* What qsub's options ask for, apart from -l. */
#include "sched/gridengine/gridengine.h"

#include "base/text.h"
#include "sched/option_helpers.h"

#include <string.h>

/* Reads N, N-M, -M, N- or a list of those. qsub swaps the ends of a range such as 8-4, and ignores
 * an empty item. It takes 4x as 4-, and a dash alone as 1. */
static ScList scan_slots(ScForeign *job, const ScSource *value, const char *at)
{
    ScList ranges = {0};
    for (at += strspn(at, ","); *at; at += strspn(at, ",")) {
        ScRange item = {1, SC_OPEN};
        gboolean has_min = sc_read_count_at(job, value, &at, &item.min);
        gboolean is_range = *at == '-' || (has_min && g_ascii_isalpha(*at));
        at += is_range;
        if (!is_range || (!sc_read_count_at(job, value, &at, &item.max) && !has_min))
            item.max = item.min;
        if (!item.min || !item.max || (*at && *at != ','))
            return (ScList){0};
        SC_ADD(job->arena, &ranges, ScRange, MIN(item.min, item.max), MAX(item.min, item.max));
    }
    return ranges;
}

static void read_environment(ScForeign *job, ScGridRequest *request, ScComponent *component)
{
    const ScForeignOption *option = request->environment;
    const char *text = option->value.text;
    const char *range = sc_text_after_last(text, ' ');
    gsize start = (gsize)(range - text);
    request->slots = start ? scan_slots(job, &option->value, range) : (ScList){0};
    if (!request->slots.length) {
        sc_refuse(job, sc_location(&option->value, start, strlen(text)), SC_CODE_BAD_COUNT,
                  "a name and then slots such as 8, 8-32, -32 or 8-");
        return;
    }
    component->tasks = (ScRange){SC_OPEN, 0};
    SC_EACH (const ScRange, slots, request->slots)
        component->tasks = sc_range_cover(component->tasks, *slots);
    job->environment = sc_strndup(job->arena, text, start - 1);
    if (component->tasks.max == SC_OPEN)
        job->open_cause = "-pe takes as many slots as are free";
    if (request->slots.length > 1)
        sc_leave_out(job, option,
                     "read as the whole range from its smallest to its largest number");
    sc_add_adjustable(job, (ScAdjustable){"-pe", sc_strndup(job->arena, text, start),
                                          .count = component->tasks.min});
}

static const char *array_indices(ScForeign *job, const ScForeignOption *option)
{
    const char *at = option->value.text;
    ScRange indices = {0, 0};
    gint64 step = 1;
    gboolean valid = sc_read_count_at(job, &option->value, &at, &indices.min);
    indices.max = indices.min;
    if (valid && *at == '-' && at++)
        valid = sc_read_count_at(job, &option->value, &at, &indices.max) &&
                (*at != ':' || (at++, sc_read_count_at(job, &option->value, &at, &step)));
    /* qsub takes only one range, but it joins a list such as 1,2,3 into one. */
    for (gint64 next = 0; valid && step == 1 && *at == ',' && at++; indices.max = next)
        valid = sc_read_count_at(job, &option->value, &at, &next) && next == indices.max + 1;
    if (!valid || *at || !indices.min || !indices.max || !step) {
        sc_refuse_value(job, option, SC_CODE_BAD_ARRAY, "indices from 1, such as 1-100 or 1-100:5")
            ->unsure = strchr(option->value.text, ',') || g_str_has_suffix(option->value.text, "-");
        return NULL;
    }
    const ScForeignOption *limit = sc_take(job, "-tc");
    gint64 at_once =
        limit && strcmp(limit->value.text, "0") != 0 ? sc_read_positive(job, limit) : 0;
    const char *text = option->value.text;
    if (sc_range_is_empty(indices))
        text = sc_printf(job->arena, SC_COUNT "-" SC_COUNT ":" SC_COUNT, indices.max, indices.min,
                         step);
    return sc_printf(job->arena, "[%s]%s", text,
                     at_once ? sc_printf(job->arena, "%%" SC_COUNT, at_once) : "");
}

static void equate_file(ScForeign *job, const ScForeignOption *option, const char *bsub)
{
    static const char *const marks[][2] = {{"$JOB_ID", "%J"}, {"$TASK_ID", "%I"}};
    const char *path = option->value.text;
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_auto(GStrv) pieces = g_strsplit(path, marks[i][0], -1);
        path = sc_arena_own(job->arena, g_strjoinv(marks[i][1], pieces), g_free);
    }
    sc_equate_file(job, option, bsub, strchr(path, '$') ? NULL : path);
}

/* The job may run in any queue that one of its -q options names. */
static void equate_queues(ScForeign *job, ScList queues)
{
    ScList names = {0};
    SC_EACH (const ScGridItem, item, queues) {
        if (!item->is_soft)
            sc_list_add(job->arena, &names, item->name);
    }
    if (!names.length)
        return;
    ScForeignOption option = *sc_peek(job, "-q");
    option.value.text = sc_list_join(job->arena, names, ",");
    if (strpbrk(option.value.text, "@*?[|!&"))
        sc_leave_out(job, &option, "-q takes plain names of queues, and -m those of hosts");
    else
        sc_equate_names(job, &option, "-q", names);
}

static void equate_the_rest(ScForeign *job, const ScGridRequest *request)
{
    const ScForeignOption *option = sc_take(job, "-t");
    sc_equate_job_name(job, sc_take(job, "-N"), option, option ? array_indices(job, option) : NULL);
    equate_queues(job, request->queues);
    if ((option = sc_take(job, "-o")))
        equate_file(job, option, "-o");
    /* Without -e, LSF joins the two streams. */
    gboolean joined = sc_says_yes(sc_take(job, "-j"));
    if ((option = sc_take(job, "-e")) && !joined)
        equate_file(job, option, "-e");
    if ((option = sc_take(job, "-r")))
        sc_equate(job, option, sc_says_yes(option) ? "-r" : "-rn", NULL);
    if (sc_says_yes(option = sc_take(job, "-sync")))
        sc_equate(job, option, "-K", NULL);
    if ((option = sc_take(job, "-hold_jid")))
        sc_leave_out(job, option, "-w takes LSF's job numbers, as in -w 'ended(123)'");
    if (!(option = sc_take(job, "-m")))
        return;
    const char *events = option->value.text;
    sc_equate_mail(job, option,
                   (ScMailEvents){.begin = strchr(events, 'b') != NULL,
                                  .end = strchr(events, 'e') != NULL,
                                  .fail = strchr(events, 'a') != NULL,
                                  .other = strchr(events, 's') != NULL});
}

/* The options whose values qsub checks for their form alone. */
static void check_forms(ScForeign *job)
{
    static const struct {
        const char *options, *pattern, *expected;
    } forms[] = {
        {"-b -j -now -R -r -shell -sync", "(?i)^(y|yes|n|no)$", "y or n"},
        {"-js", "^[+]?[0-9]+$", "a whole number"},
        {"-m", "^[beasn, ]+$", "letters from b, e, a, s and n"},
        {"-N", "^[^/@]*$", "a name without / and @"},
        {"-p", "^([-+]?0*([0-9]{1,3}|10[01][0-9]|102[0-3])|[+]?1024)$",
         "a number from -1023 to 1024"},
        {"-pe", "^[^|]*$", "one name, which may have wildcards"},
        {"-w", "^[ewnpv]$", "e, w, n, p or v"},
    };
    SC_EACH (const ScForeignOption, option, job->options) {
        for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
            if (sc_list_has_string(sc_text_split(job->arena, forms[i].options, " "),
                                   option->spec->name) &&
                !g_regex_match_simple(forms[i].pattern, option->value.text, G_REGEX_RAW, 0))
                sc_refuse_value(job, option, SC_CODE_UNKNOWN_KEYWORD, forms[i].expected)->rule =
                    SC_RULE_GRID_REFUSALS;
        }
    }
    const ScForeignOption *limit = sc_peek(job, "-tc");
    if (limit && !sc_peek(job, "-t") && !g_str_equal(limit->value.text, "0"))
        sc_option_diag(job, SC_ERROR, SC_CODE_BAD_ARRAY, limit,
                       "-tc is only for an array, which -t makes")
            ->unsure = TRUE;
}

/* -clear drops all options before it. */
static void apply_clear(ScForeign *job)
{
    ScList kept = {0};
    SC_EACH (const ScForeignOption, option, job->options) {
        gboolean clears = g_str_equal(option->spec->name, "-clear");
        if (clears && kept.length)
            sc_diag(&job->request->diags, SC_NOTE, SC_CODE_OVERRIDDEN, SC_NOWHERE,
                    "-clear drops the %s before it",
                    sc_count_of(job->arena, kept.length, "option"));
        if (clears)
            kept = job->left_out = (ScList){0};
        else
            sc_list_add(job->arena, &kept, option);
    }
    job->options = kept;
}

/* After -soft, -l and -q are only preferences. A -hard is added at the end, so that
 * an option which a fix adds is never soft. */
static void read_lists(ScForeign *job, ScGridRequest *request)
{
    const ScForeignOption *soft = NULL;
    SC_EACH (ScForeignOption, option, job->options) {
        const char *name = option->spec->name;
        ScList *items = g_str_equal(name, "-l")   ? &request->resources
                        : g_str_equal(name, "-q") ? &request->queues
                                                  : NULL;
        if (g_str_equal(name, "-soft") || g_str_equal(name, "-hard"))
            soft = g_str_equal(name, "-soft") ? option : NULL;
        gboolean is_soft = items && soft && soft->origin == option->origin;
        if (items)
            sc_grid_engine_split(job, option, is_soft, items);
        else if (g_str_equal(name, "-masterq"))
            sc_grid_engine_split(job, option, FALSE, &request->master_queues);
        option->taken |= items != NULL;
        if (is_soft)
            sc_leave_out(job, option, "after -soft, this is only a preference");
    }
    if (soft)
        sc_foreign_add(job, sc_foreign_spec(job->scheduler, "-hard"), (ScSource){.text = ""},
                       SC_FROM_COMMAND_LINE);
}

void sc_grid_engine_interpret(ScForeign *job)
{
    ScComponent *component = sc_add_component(job);
    ScGridRequest *request = SC_NEW(job->arena, ScGridRequest);
    job->details = request;
    apply_clear(job);
    check_forms(job);
    read_lists(job, request);
    request->environment = sc_take(job, "-pe");
    if (request->environment)
        read_environment(job, request, component);
    else
        SC_ADD(job->arena, &request->slots, ScRange, 1, 1);
    sc_grid_engine_read_resources(job, request, component);
    equate_the_rest(job, request);
}
