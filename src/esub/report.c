#include "esub/report.h"

#include "base/text.h"
#include "report/figures.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INDENT = 2, MOST_LINES = 8, LONGEST_NAME = 100, LONGEST_TEXT = 600 };

/* Visible, and so valid UTF-8, and cut to about `most` bytes. */
static const char *clipped(ScArena *arena, const char *text, gsize most)
{
    GString *visible = g_string_new(NULL);
    sc_text_append_visible(visible, text, strlen(text));
    if (visible->len > most) {
        const char *cut = g_utf8_find_prev_char(visible->str, visible->str + most + 1);
        g_string_append(g_string_truncate(visible, (gsize)(cut - visible->str)), "...");
    }
    return sc_string_finish(arena, visible);
}

static int lines_in(const char *text)
{
    int lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static ScPage new_page(ScArena *arena)
{
    return (ScPage){.out = g_string_new(NULL), .arena = arena};
}

/* `text`, which may be NULL, wrapped and shortened until it takes at most `lines`. */
static const char *paragraph(ScArena *arena, gsize indent, const char *text, int lines)
{
    for (gsize most = (gsize)lines * SC_PAGE_WIDTH; text && most > 0; most -= 10) {
        ScPage page = new_page(arena);
        sc_page_pad(&page, indent);
        sc_page_wrap(&page, indent + INDENT, clipped(arena, text, most));
        const char *wrapped = sc_string_finish(arena, page.out);
        if (lines_in(wrapped) <= lines)
            return wrapped;
    }
    return "";
}

static const char *headline(ScArena *arena, const ScResult *result)
{
    const ScReason *reason = sc_list_first(result->reasons);
    return reason->alternative
               ? sc_printf(arena, "in alternative %u, %s", reason->alternative, reason->message)
               : reason->message;
}

static const char *arithmetic(ScArena *arena, const ScResult *result, int lines)
{
    if (!result->sized || lines < 1)
        return "";
    ScPage page = new_page(arena);
    sc_figures_arithmetic(&page, result);
    const char *whole = sc_string_finish(arena, page.out);
    if (lines_in(whole) <= lines)
        return whole;
    return paragraph(arena, INDENT,
                     sc_printf(arena, "%s = %s", sc_range_of(arena, result->size.tasks, "task"),
                               sc_range_of(arena, result->size.slots, "slot")),
                     1);
}

static const char *limit_line(ScArena *arena, const ScReason *reason)
{
    if (!reason->limit)
        return "";
    return paragraph(arena, INDENT,
                     sc_printf(arena, "limit: %s%s", reason->limit,
                               reason->source ? sc_printf(arena, " (%s)", reason->source) : ""),
                     1);
}

/* Several -R run together are not one that bsub would take. */
static gboolean can_be_typed(ScList words)
{
    SC_EACH (const char, word, words) {
        const char *select = strstr(word, "select[");
        if (strlen(word) > LONGEST_TEXT ||
            (select && strstr(select + 1, "select[") && !strchr(word, '{')))
            return FALSE;
    }
    return words.length > 0;
}

static const char *way_out(ScArena *arena, const ScResult *result, int lines)
{
    SC_EACH (const ScSuggestion, suggestion, result->suggestions) {
        ScPage page = new_page(arena);
        sc_page_write(&page, SC_PLAIN, "  try: ");
        sc_page_command(&page, INDENT + INDENT, suggestion->evaluated_words);
        sc_page_end_line(&page);
        const char *text = sc_string_finish(arena, page.out);
        if (can_be_typed(suggestion->evaluated_words) && lines_in(text) <= lines)
            return text;
    }
    return "  for more, run the same command with slotcalc in place of bsub\n";
}

void sc_report_hook_message(GString *out, const ScResult *result, const char *remark,
                            const char *help)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const char *head =
        paragraph(arena, 0,
                  sc_printf(arena, "slotcalc: %s: %s", sc_verdict_name(result->verdict),
                            headline(arena, result)),
                  3);
    const char *limit = limit_line(arena, sc_list_first(result->reasons));
    const char *tail = sc_printf(arena, "%s%s", paragraph(arena, INDENT, remark, 1),
                                 paragraph(arena, INDENT, help, 2));
    int left = MOST_LINES - lines_in(head) - lines_in(limit) - lines_in(tail);
    const char *way = way_out(arena, result, left - 1);
    g_string_append_printf(out, "%s%s%s%s%s", head, arithmetic(arena, result, left - lines_in(way)),
                           limit, way, tail);
}

static void set_text(json_t *object, const char *key, const char *text, gsize most)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    json_object_set_new(object, key, text ? json_string(clipped(arena, text, most)) : json_null());
}

static json_t *number(double value)
{
    const double exact_below = 9e15;
    if (!isfinite(value))
        return json_null();
    return value == floor(value) && fabs(value) < exact_below ? json_integer((json_int_t)value)
                                                              : json_real(value);
}

static void append_and_free(GString *out, json_t *object)
{
    char *text = json_dumps(object, JSON_PRESERVE_ORDER);
    g_string_append(out, text ? text : "{}");
    free(text);
    json_decref(object);
}

void sc_report_hook_finding(GString *out, const ScResult *result, const char *user,
                            const char *mode, const char *spared)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScReason *reason = sc_list_first(result->reasons);
    ScList words = sc_request_words(arena, result->request, SC_OPT_EVALUATED);
    ScList quoted = {0};
    SC_EACH (const char, word, words)
        sc_list_add(arena, &quoted, sc_text_shell_word(arena, word));
    json_t *object = json_object();
    set_text(object, "user", user, LONGEST_NAME);
    set_text(object, "mode", mode, LONGEST_NAME);
    set_text(object, "spared", spared, LONGEST_NAME);
    set_text(object, "verdict", sc_verdict_name(result->verdict), LONGEST_NAME);
    json_object_set_new(object, "certain", json_boolean(result->certain));
    set_text(object, "queue", result->queue, LONGEST_NAME);
    set_text(object, "code", sc_code_names[reason->code], LONGEST_NAME);
    set_text(object, "limit", reason->limit, LONGEST_NAME);
    json_object_set_new(object, "need", number(reason->need));
    json_object_set_new(object, "have", number(reason->have));
    set_text(object, "message", headline(arena, result), LONGEST_TEXT);
    set_text(object, "request", sc_list_join(arena, quoted, " "), LONGEST_TEXT);
    set_text(object, "assumed",
             result->assumptions.length ? sc_list_join(arena, result->assumptions, "; ") : NULL,
             LONGEST_TEXT);
    append_and_free(out, object);
}

void sc_report_hook_log_line(GString *out, const char *action, const char *finding,
                             const char *failure)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    json_t *line = json_pack("{s:i, s:s, s:s, s:I, s:s}", "format", 1, "time", time, "host",
                             g_get_host_name(), "uid", (json_int_t)getuid(), "action", action);
    if (failure)
        set_text(line, "failure", failure, LONGEST_TEXT);
    json_t *details = finding ? json_loads(finding, 0, NULL) : NULL;
    json_object_update(line, details);
    json_decref(details);
    append_and_free(out, line);
    g_string_append_c(out, '\n');
}
