/* Makes the lines of the hook's log, and writes them to a file or to syslog. */
#include "esub/log.h"

#include "base/text.h"
#include "esub/message.h"
#include "report/json.h"
#include "result/certain.h"
#include "result/wording.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

enum { LONGEST_NAME = 100, LONGEST_TEXT = 600 };

static void set_text(json_t *object, const char *key, const char *text, gsize most)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    json_object_set_new(object, key,
                        text ? json_string(sc_hook_shorten(arena, text, most)) : json_null());
}

static void append_and_free(GString *out, json_t *object)
{
    char *text = json_dumps(object, JSON_PRESERVE_ORDER);
    g_string_append(out, text ? text : "{}");
    free(text);
    json_decref(object);
}

void sc_hook_log_finding(GString *out, const ScResult *result, const char *user, const char *mode,
                         const char *spared)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    const ScReason *reason = sc_hook_reason(result);
    ScList words = sc_request_words(arena, result->request, SC_OPT_EVALUATED);
    ScList quoted = {0};
    SC_EACH (const char, word, words)
        sc_list_add(arena, &quoted, sc_text_shell_word(arena, word));
    json_t *object = json_object();
    set_text(object, "user", user, LONGEST_NAME);
    set_text(object, "mode", mode, LONGEST_NAME);
    set_text(object, "spared", spared, LONGEST_NAME);
    set_text(object, "verdict", sc_verdict_name(result->verdict), LONGEST_NAME);
    json_object_set_new(object, "certain", json_boolean(sc_result_is_certain(result)));
    set_text(object, "queue", result->queue, LONGEST_NAME);
    set_text(object, "code", sc_code_names[reason->code], LONGEST_NAME);
    set_text(object, "limit", reason->limit, LONGEST_NAME);
    json_object_set_new(object, "need", sc_json_number(reason->figures.need));
    json_object_set_new(object, "have", sc_json_number(reason->figures.have));
    set_text(object, "message", sc_reason_headline(arena, result, reason), LONGEST_TEXT);
    set_text(object, "request", sc_list_join(arena, quoted, " "), LONGEST_TEXT);
    const char *assumed =
        sc_list_join(arena, sc_wording_list(arena, result->vocabulary, result->assumptions), "; ");
    set_text(object, "assumed", *assumed ? assumed : NULL, LONGEST_TEXT);
    append_and_free(out, object);
}

void sc_hook_log_line(GString *out, const char *action, const char *finding, const char *failure)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    json_t *line = json_pack("{s:i, s:s, s:s, s:I, s:s}", "format", 1, "time", time, "host",
                             g_get_host_name(), "uid", (json_int_t)getuid(), "action", action);
    if (*failure)
        set_text(line, "failure", failure, LONGEST_TEXT);
    json_t *details = json_loads(finding, 0, NULL);
    json_object_update(line, details);
    json_decref(details);
    append_and_free(out, line);
    g_string_append_c(out, '\n');
}

/* A partly written line would spoil the next line too. It is left if another hook has already
 * written after it. */
static void remove_partial_line(int descriptor, gssize written)
{
    struct stat status;
    off_t end = lseek(descriptor, 0, SEEK_CUR);
    if (fstat(descriptor, &status) == 0 && status.st_size == end)
        (void)!ftruncate(descriptor, end - written);
}

/* The line is written with a single call, so that the lines of other hooks cannot get into it. */
static int append_line(const char *path, const GString *line)
{
    const int flags = O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    const mode_t all_may_append = 0622;
    umask(0);
    /* In a sticky directory Linux may refuse O_CREAT on another user's file. */
    int descriptor = open(path, flags);
    if (descriptor < 0 && errno == ENOENT)
        descriptor = open(path, flags | O_CREAT, all_may_append);
    gssize written = descriptor < 0 ? -1 : write(descriptor, line->str, line->len);
    if (written > 0 && (gsize)written < line->len)
        remove_partial_line(descriptor, written);
    if (written < 0 || close(descriptor) != 0)
        return errno;
    return (gsize)written == line->len ? 0 : ENOSPC;
}

int sc_hook_log_write(const char *path, GString *line, gboolean is_failure)
{
    if (*path)
        return append_line(path, line);
    openlog("slotcalc", 0, LOG_USER);
    syslog(is_failure ? LOG_WARNING : LOG_INFO, "%s", g_strchomp(line->str));
    return 0;
}
