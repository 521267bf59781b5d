/* What qsub's options ask for, apart from -l. */
#include "sched/gridengine/gridengine.h"

#include "base/text.h"
#include "sched/option_helpers.h"

#include <string.h>

/* N, N-M, -M, N- or a list of those. */
static gboolean scan_slots(ScForeign *job, const ScSource *value, const char *at, ScRange *slots)
{
    *slots = (ScRange){SC_OPEN, 0};
    do {
        ScRange item = {1, SC_OPEN};
        gboolean has_min = sc_read_count_at(job, value, &at, &item.min);
        gboolean is_range = *at == '-';
        at += is_range;
        gboolean has_max = is_range && sc_read_count_at(job, value, &at, &item.max);
        item.max = is_range ? item.max : item.min;
        if ((!has_min && !has_max) || !item.min || item.max < item.min)
            return FALSE;
        *slots = sc_range_cover(*slots, item);
    } while (*at == ',' && at++);
    return !*at;
}

static void read_environment(ScForeign *job, ScComponent *component, const ScForeignOption *option)
{
    const char *text = option->value.text;
    const char *range = sc_text_after_last(text, ' ');
    gsize start = (gsize)(range - text);
    ScRange slots = {0, 0};
    if (!start || !scan_slots(job, &option->value, range, &slots)) {
        sc_refuse(job, sc_location(&option->value, start, strlen(text)), SC_CODE_BAD_COUNT,
                  "a name and then slots such as 8, 8-32, -32 or 8-");
        return;
    }
    component->tasks = slots;
    job->environment = sc_strndup(job->arena, text, start - 1);
    if (slots.max == SC_OPEN)
        job->open_cause = "-pe takes as many slots as are free";
    if (strchr(range, ',')) {
        sc_leave_out(job, option,
                     "read as the whole range from its smallest to its largest number");
        sc_assume(job, "the job also accepts any number of slots between those that -pe lists");
    }
    sc_add_adjustable(
        job, (ScAdjustable){"-pe", sc_strndup(job->arena, text, start), .count = slots.min});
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
    if (!valid || *at || !indices.min || !step || sc_range_is_empty(indices)) {
        sc_refuse_value(job, option, SC_CODE_BAD_ARRAY, "indices from 1, such as 1-100 or 1-100:5");
        return NULL;
    }
    const ScForeignOption *limit = sc_take(job, "-tc");
    gint64 at_once =
        limit && strcmp(limit->value.text, "0") != 0 ? sc_read_positive(job, limit) : 0;
    return sc_printf(job->arena, "[%s]%s", option->value.text,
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

static void equate_the_rest(ScForeign *job)
{
    const ScForeignOption *option = sc_take(job, "-t");
    sc_equate_job_name(job, sc_take(job, "-N"), option, option ? array_indices(job, option) : NULL);
    if ((option = sc_take(job, "-q")) && strpbrk(option->value.text, "@*?[|!&"))
        sc_leave_out(job, option, "-q takes plain names of queues, and -m those of hosts");
    else if (option)
        sc_equate_names(job, option, "-q", sc_text_split(job->arena, option->value.text, ", "));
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

/* -clear drops all options before it. After -soft, -l and -q are only preferences. */
static void apply_switches(ScForeign *job)
{
    const ScForeignOption *soft = NULL;
    ScList kept = {0};
    SC_EACH (const ScForeignOption, option, job->options) {
        const char *name = option->spec->name;
        if (strcmp(name, "-soft") == 0)
            soft = option;
        else if (strcmp(name, "-hard") == 0)
            soft = NULL;
        if (strcmp(name, "-clear") == 0 && kept.length)
            sc_diag(&job->request->diags, SC_NOTE, SC_CODE_OVERRIDDEN, SC_NOWHERE,
                    "-clear drops the %s before it",
                    sc_count_of(job->arena, kept.length, "option"));
        if (strcmp(name, "-clear") == 0)
            kept = job->left_out = (ScList){0};
        else if (soft && soft->origin == option->origin &&
                 (strcmp(name, "-l") == 0 || strcmp(name, "-q") == 0))
            sc_leave_out(job, option, "after -soft, this is only a preference");
        else
            sc_list_add(job->arena, &kept, option);
    }
    job->options = kept;
}

void sc_grid_engine_interpret(ScForeign *job)
{
    ScComponent *component = sc_add_component(job);
    apply_switches(job);
    const ScForeignOption *environment = sc_take(job, "-pe");
    if (environment)
        read_environment(job, component, environment);
    sc_grid_engine_read_resources(job, component);
    equate_the_rest(job);
}
