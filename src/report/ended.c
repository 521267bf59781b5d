#include "report/ended.h"

#include "base/error.h"
#include "report/pictures.h"

#include <math.h>

enum { INDENT = 2, VALUE_COLUMN = 12, MOST_HOSTS = 6 };

static void write_row(ScPage *page, const char *label, const char *value)
{
    sc_page_pad(page, INDENT);
    sc_page_write(page, SC_PLAIN, label);
    sc_page_pad(page, VALUE_COLUMN);
    sc_page_wrap(page, VALUE_COLUMN, value);
}

static const char *duration_text(ScArena *arena, double seconds)
{
    const gint64 minute = 60;
    gint64 minutes = (gint64)(seconds / (double)minute);
    if (minutes < 2)
        return sc_count_of(arena, (gint64)seconds, "second");
    if (minutes < 2 * minute || minutes % minute == 0)
        return sc_minutes_text(arena, minutes);
    return sc_printf(arena, "%s %s", sc_count_of(arena, minutes / minute, "hour"),
                     sc_count_of(arena, minutes % minute, "minute"));
}

static void write_hosts(ScPage *page, const ScJob *job)
{
    ScArena *arena = page->arena;
    const char *noun = job->ending.from_report ? "task" : "slot";
    for (guint i = 0; i < MIN(job->allocation.length, MOST_HOSTS); i++) {
        const ScHostShare *share = job->allocation.items[i];
        const char *got = sc_count_of(arena, share->tasks, noun);
        if (share->gpus)
            got = sc_printf(arena, "%s and %s", got, sc_count_of(arena, share->gpus, "GPU"));
        write_row(page, i ? "" : "had:", sc_printf(arena, "%s on %s", got, share->host));
    }
    if (job->allocation.length > MOST_HOSTS)
        write_row(page, "",
                  sc_printf(arena, "... in all, %s on %u hosts",
                            sc_count_of(arena, sc_job_slots(job), noun), job->allocation.length));
}

static void write_use(ScPage *page, const ScResult *result)
{
    ScArena *arena = page->arena;
    const ScEnding *ending = &result->job->ending;
    ScInterval reserved = result->ended->reserved;
    ScList used = {0};
    write_hosts(page, result->job);
    if (ending->run_seconds > 0)
        write_row(page, "ran for:", duration_text(arena, ending->run_seconds));
    if (ending->peak_mb > 0)
        sc_list_add(arena, &used,
                    SC_PAGE_WORDS(page, "{amount:memory} of memory at its peak",
                                  .amount = ending->peak_mb));
    if (ending->cpu_seconds >= 1)
        sc_list_add(arena, &used,
                    sc_printf(arena, "%s of CPU time", duration_text(arena, ending->cpu_seconds)));
    if (used.length)
        write_row(page, "used:", sc_list_join(arena, used, ", "));
    if (reserved.max > 0)
        write_row(
            page, "reserved:",
            SC_PAGE_WORDS(page,
                          reserved.min == reserved.max
                              ? "{have} of memory"
                              : "{need} of memory if rusage counts once on each host, or "
                                "{have} if it counts for each task",
                          .figures = {SC_MEGABYTES, .need = reserved.min, .have = reserved.max}));
}

void sc_report_ended(ScPage *page, const ScResult *result)
{
    const ScEnded *ended = result->ended;
    if (ended->limit > 0 && ended->used > 0) {
        gboolean of_time = ended->counted == SC_MINUTES;
        ScReason bar = {.effect = SC_FITS,
                        .limit = of_time ? "run limit" : "memory limit",
                        .figures = {ended->counted, of_time ? floor(ended->used) : ended->used,
                                    ended->limit, .used = NAN}};
        sc_picture_bar(page, &bar);
        sc_page_gap(page);
    }
    if (!sc_job_has_started(result->job) && result->job->ending.cause)
        write_row(page, "cause:", sc_wording(page->arena, page->vocabulary, ended->summary));
    if (ended->whose)
        write_row(page, "limit:", sc_wording(page->arena, page->vocabulary, ended->whose));
    write_use(page, result);
    sc_page_gap(page);
    if (ended->advice) {
        char *advice =
            sc_printf(page->arena, "%s.", sc_wording(page->arena, page->vocabulary, ended->advice));
        *advice = g_ascii_toupper(*advice);
        sc_page_wrap(page, 0, advice);
        sc_page_gap(page);
    }
}

static json_t *number(double value)
{
    if (value <= 0)
        return json_null();
    return value == floor(value) && value <= (double)SC_MAX_TOTAL
               ? json_integer((json_int_t)value)
               : json_real(round(value * 100) / 100);
}

static json_t *words(ScArena *arena, const ScResult *result, const ScStatement *statement)
{
    const char *text = sc_wording(arena, result->vocabulary, statement);
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *text_json(ScArena *arena, const ScResult *result, const char *text)
{
    return words(arena, result, text ? SC_SAY(arena, sc_say_text, .text = text) : NULL);
}

json_t *sc_ended_json(const ScResult *result)
{
    static const char *const setters[] = {[SC_SET_BY_JOB] = "job",
                                          [SC_SET_BY_DEFAULT] = "default",
                                          [SC_SET_BY_MAXIMUM] = "maximum",
                                          [SC_SET_BY_RESERVATION] = "reservation"};
    static const char *const units[SC_AMOUNTS + 1] = {
        [SC_MINUTES] = "minutes", [SC_MEGABYTES] = "MB"};
    const ScEnded *ended = result->ended;
    if (!ended)
        return json_null();
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScEnding *ending = &result->job->ending;
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"cause", text_json(arena, result, ending->cause)},
        {"failed", json_boolean(ended->failed)},
        {"exit_code", number((double)ending->exit_code)},
        {"signal", number((double)ending->signal)},
        {"message", words(arena, result, ended->summary)},
        {"advice", words(arena, result, ended->advice)},
        {"limit", number(ended->limit)},
        {"used", number(ended->used)},
        {"unit", text_json(arena, result, units[ended->counted])},
        {"set_by", text_json(arena, result, setters[ended->setter])},
        {"level", text_json(arena, result, ended->level)},
        {"source", text_json(arena, result, ended->location)},
        {"rule", text_json(arena, result, ended->rule ? sc_rules[ended->rule].name : NULL)},
        {"whose", words(arena, result, ended->whose)},
        {"run_seconds", number(ending->run_seconds)},
        {"cpu_seconds", number(ending->cpu_seconds)},
        {"peak_memory_mb", number(ending->peak_mb)},
    };
    json_t *object = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        json_object_set_new(object, fields[i].key, fields[i].value);
    return object;
}
