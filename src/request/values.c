#include "request/values.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static ScDiag *refuse(ScRequest *request, const ScSource *value, ScCode code,
                      const char *expectation)
{
    ScDiag *diag = sc_request_error(request, code, value, "%s %s, not %s", value->option,
                                    expectation, sc_text_quote(request->arena, value->text));
    if (strchr(value->text, '$'))
        diag->hint = "variables are not expanded in a #BSUB line or a pack file";
    return diag;
}

/* Reads a count, or gives -1 if there is no digit at `*cursor`. */
static gint64 scan_count(ScRequest *request, const ScSource *value, const char **cursor,
                         GError **error)
{
    gint64 count = -1;
    sc_source_scan_count(request->arena, value, cursor, &count, error);
    return count;
}

static const char *task_range_meant(ScArena *arena, const char *text)
{
    double low = 0;
    double high = 0;
    text += *text == '=';
    if (!sc_number_scan(&text, &low) || low == 0)
        return NULL;
    if (!text[strspn(text, ";")])
        return sc_number_text(arena, ceil(low));
    text += strspn(text, ",-:. ");
    if (!sc_number_scan(&text, &high) || *text || high == 0)
        return NULL;
    return sc_printf(arena, "%s,%s", sc_number_text(arena, ceil(MIN(low, high))),
                     sc_number_text(arena, ceil(MAX(low, high))));
}

void sc_read_task_range(ScRequest *request, const ScSource *value, GError **error)
{
    const char *text = g_strstrip(sc_strdup(request->arena, value->text));
    const char *cursor = text;
    gint64 low = scan_count(request, value, &cursor, error);
    gint64 high = low;
    char separator = *cursor;
    if (separator == ',' || separator == '/') {
        cursor += 1 + strspn(cursor + 1, " ");
        high = scan_count(request, value, &cursor, error);
    }
    ScRange tasks = {.min = low < 0 ? 1 : low};
    tasks.max = high < 0 ? low : high;
    if (*cursor || tasks.min < 1 || tasks.min > tasks.max) {
        gboolean reversed = !*cursor && tasks.max > 0 && tasks.min > tasks.max;
        ScDiag *diag = refuse(request, value, SC_CODE_BAD_TASK_COUNT,
                              reversed ? "takes the smaller number of tasks first"
                                       : "takes a whole number of tasks above 0, or min,max");
        diag->fix = task_range_meant(request->arena, text);
        diag->lsf_text = "Bad argument for option -n. Job not submitted.";
        return;
    }
    request->has_tasks = TRUE;
    request->tasks = tasks;
    if (low < 0 || high < 0 || separator == '/') {
        ScDiag *diag =
            sc_request_warn(request, SC_CODE_BAD_TASK_COUNT, value,
                            "-n is documented as min or min,max only; bsub may refuse this");
        diag->fix = tasks.min == tasks.max
                        ? sc_range_text(request->arena, tasks)
                        : sc_printf(request->arena, SC_COUNT "," SC_COUNT, tasks.min, tasks.max);
        diag->reading =
            sc_printf(request->arena, "-n means %s", sc_range_of(request->arena, tasks, "task"));
    }
}

/* The minutes of a time in Slurm's form, [days-]h:m:s, or like 2h30m. Negative if it is neither. */
static double foreign_minutes(const char *text)
{
    double minutes = 0;
    double field_minutes = strpbrk(text, ":-") ? 60 : 1;
    while (*text) {
        double number = 0;
        if (!sc_number_scan(&text, &number))
            return -1;
        char mark = g_ascii_tolower(*text);
        double unit = sc_seconds_in((char)(mark == '-' ? 'd' : mark), 0);
        if (unit > 0)
            minutes += number * (unit / 60);
        else if (mark == ':' || !mark)
            minutes += number * field_minutes;
        else
            return -1;
        field_minutes /= mark == ':' ? 60 : 1;
        text += g_ascii_isalpha(mark) ? strspn(text, G_CSET_a_2_z G_CSET_A_2_Z) : mark != '\0';
    }
    return minutes;
}

void sc_read_run_limit(ScRequest *request, const ScSource *value, GError **error)
{
    ScArena *arena = request->arena;
    gsize length = strcspn(value->text, "/");
    const char *time = g_strstrip(sc_strndup(arena, value->text, length));
    gint64 minutes = 0;
    if (sc_minutes_parse(time, &minutes)) {
        if (strcmp(value->option, "-W") == 0) {
            request->run_minutes = minutes;
        }
        return;
    }
    for (const char *cursor = time; *cursor; cursor += *cursor != '\0')
        scan_count(request, value, &cursor, error);
    const char *colon = strchr(time, ':');
    gboolean half_empty = colon && colon == strrchr(time, ':') && (colon == time || !colon[1]) &&
                          time[1] && !time[strspn(time, G_CSET_DIGITS ":")];
    double meant = ceil(foreign_minutes(colon == time ? sc_printf(arena, "0%s", time) : time));
    ScDiag *diag = half_empty
                       ? sc_request_warn(request, SC_CODE_BAD_TIME, value,
                                         "%s takes minutes or hours:minutes; bsub may refuse this",
                                         value->option)
                       : refuse(request, value, SC_CODE_BAD_TIME, "takes minutes or hours:minutes");
    if (colon != strrchr(time, ':') || strchr(time, '-'))
        diag->hint = "LSF takes no seconds and no days";
    else if (!time[strspn(time, G_CSET_DIGITS ".")])
        diag->hint = "a bare number is minutes; an hour and a half is 1:30";
    if (meant > 0 && meant <= (double)SC_MAX_COUNT)
        diag->fix = sc_printf(arena, "%s%s", sc_minutes_argument(arena, (gint64)meant),
                              value->text + length);
}

/* Only a warning, since one of IBM's own examples gives -c three fields. */
void sc_read_other_time(ScRequest *request, const ScSource *value, G_GNUC_UNUSED GError **error)
{
    double meant = ceil(foreign_minutes(value->text));
    if (strchr(value->text, ':') != strrchr(value->text, ':') && meant > 0 &&
        meant <= (double)SC_MAX_COUNT)
        sc_request_warn(request, SC_CODE_BAD_TIME, value,
                        "%s takes minutes or hours:minutes; bsub may refuse seconds", value->option)
            ->fix = sc_minutes_argument(request->arena, (gint64)meant);
}

void sc_read_memory_limit(ScRequest *request, const ScSource *value, GError **error)
{
    ScArena *arena = request->arena;
    char *text = g_strstrip(sc_strdup(arena, value->text));
    gboolean hard = g_str_has_suffix(text, "!");
    if (hard)
        text[strlen(text) - 1] = '\0';
    const char *suffix = g_strchomp(text);
    ScAmount amount = {0};
    gboolean numeric = sc_number_scan(&suffix, &amount.value);
    if (amount.value > SC_MAX_AMOUNT) {
        sc_fail(error, SC_FAILURE_LIMIT, "%s: the amount is past slotcalc's limit of 10^18",
                sc_source_label(arena, value));
        return;
    }
    gboolean known_unit = sc_unit_parse(suffix, strlen(suffix), &amount.unit);
    if (numeric && known_unit && amount.value > 0 && !strchr(text, '.')) {
        request->memory_limit = SC_MAKE(arena, ScQuantity, amount, sc_location_whole(value));
        request->hard_memory_limit = hard;
        return;
    }
    ScDiag *diag = refuse(request, value, SC_CODE_BAD_MEMORY_LIMIT,
                          "takes a whole number above 0, with a unit such as MB or GB");
    suffix += strspn(suffix, " ");
    if (!known_unit)
        amount.unit = sc_unit_guess(suffix, strlen(suffix));
    if (!numeric || amount.value == 0 || (!known_unit && amount.unit == SC_BARE))
        return;
    const char *whole = amount.unit == SC_BARE
                            ? sc_number_text(arena, ceil(amount.value))
                            : sc_memory_argument(arena, sc_amount_mb(amount, SC_MB));
    diag->fix = sc_printf(arena, "%s%s", whole, hard ? "!" : "");
}

static void warn_of_commas(ScRequest *request, const ScSource *value, const char *items)
{
    ScList names = sc_text_split(request->arena, value->text, "," SC_BLANKS);
    sc_request_warn(request, SC_CODE_BAD_LIST, value, "%s are separated by blanks, not commas",
                    items)
        ->fix = sc_list_join(request->arena, names, " ");
}

void sc_read_queues(ScRequest *request, const ScSource *value, G_GNUC_UNUSED GError **error)
{
    request->queues = sc_text_split(request->arena, value->text, SC_BLANKS);
    if (!request->queues.length)
        sc_request_warn(request, SC_CODE_MISSING_VALUE, value, "the value of -q is empty");
    else if (strchr(value->text, ','))
        warn_of_commas(request, value, "queues");
}

void sc_read_hosts(ScRequest *request, const ScSource *value, G_GNUC_UNUSED GError **error)
{
    const char *text = value->text;
    for (gsize at = strspn(text, SC_BLANKS); text[at]; at += strspn(text + at, SC_BLANKS)) {
        gsize end = at + strcspn(text + at, SC_BLANKS);
        gsize name_end = at + strcspn(text + at, "+!" SC_BLANKS);
        if (memchr(text + at, '+', end - at) && memchr(text + at, '!', end - at))
            sc_diag(&request->diags, SC_ERROR, SC_CODE_BAD_HOST_LIST,
                    sc_location(value, name_end, end), "a host cannot have both \"!\" and \"+\"");
        if (strchr(SC_NOT_SIGNS, text[at]) && end > at + 1)
            sc_diag(&request->diags, SC_WARNING, SC_CODE_BAD_HOST_LIST, sc_location(value, at, end),
                    "-m has no documented way to exclude a host; bsub may refuse this")
                ->hint = "exclude it in -R, as in select[hname!='node01']";
        if (name_end > at)
            SC_ADD(request->arena, &request->hosts, ScName,
                   sc_strndup(request->arena, text + at, name_end - at),
                   sc_location(value, at, name_end));
        at = end;
    }
    const ScName *first = sc_list_first(request->hosts);
    if (request->hosts.length == 1 && strcmp(first->text, "others") == 0)
        sc_diag(&request->diags, SC_ERROR, SC_CODE_BAD_HOST_LIST, first->location,
                "\"others\" can only be used together with a host or a host group");
    else if (strchr(text, ',') && !strchr(text, '['))
        warn_of_commas(request, value, "hosts");
}

void sc_read_gpu(ScRequest *request, const ScSource *value, GError **error)
{
    request->gpus = sc_gpu_string_parse(value, &request->diags, error);
}
