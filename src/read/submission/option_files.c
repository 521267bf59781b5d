#include "read/submission/option_files.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <jansson.h>
#include <string.h>

typedef struct {
    ScRequest *request;
    const char *path;
    const char *command;
    GError **error;
} JsonFile;

static ScLocation key_location(const JsonFile *file, const char *key)
{
    ScArena *arena = file->request->arena;
    return sc_location_whole(SC_MAKE(arena, ScSource, sc_strdup(arena, key), .file = file->path));
}

static void add_json_value(JsonFile *file, const ScOptionSpec *spec, const char *key,
                           const json_t *value)
{
    ScRequest *request = file->request;
    ScSource source = {.file = file->path};
    if (json_is_string(value))
        source.text = sc_strdup(request->arena, json_string_value(value));
    else if (json_is_number(value))
        source.text = sc_number_text(request->arena, json_number_value(value));

    gboolean is_switch = !(spec->flags & SC_OPT_VALUE);
    if (is_switch && !json_is_null(value) && g_strcmp0(source.text, "") != 0)
        sc_diag(&request->diags, SC_WARNING, SC_CODE_BAD_JSON, key_location(file, key),
                "this option takes no value: write null or \"\" to turn it on, and leave it out to "
                "turn it off")
            ->reading = "a switch in the JSON file is on unless it is false";
    if (!is_switch && !source.text)
        sc_diag(&request->diags, SC_ERROR, SC_CODE_BAD_JSON, key_location(file, key),
                "%s needs a string or a number", spec->name)
            ->unsure = TRUE;
    else if (request->given.length >= SC_MAX_OPTION_WORDS)
        sc_fail(file->error, SC_FAILURE_LIMIT, "%s is past slotcalc's limit of %d options",
                file->path, SC_MAX_OPTION_WORDS);
    else if (!json_is_false(value))
        sc_request_add(request, spec, source, SC_FROM_OPTION_FILE);
}

static void add_json_member(JsonFile *file, const char *key, const json_t *value)
{
    ScDiags *diags = &file->request->diags;
    const ScOptionSpec *spec = sc_option_for_json_key(key);
    if (strcmp(key, "command") == 0 || strcmp(key, "cmd") == 0) {
        file->command = sc_strdup(diags->arena, json_string_value(value));
    } else if (!spec) {
        sc_diag_offer(diags,
                      sc_diag(diags, SC_WARNING, SC_CODE_UNKNOWN_OPTION, key_location(file, key),
                              "%s is not an option of bsub, so it is ignored",
                              sc_text_quote(diags->arena, key)),
                      sc_option_nearest(key, TRUE));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            add_json_value(file, spec, key, json_array_get(value, i));
    } else {
        add_json_value(file, spec, key, value);
    }
}

static void add_json_object(JsonFile *file, json_t *object, gboolean is_top)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        json_t *value = json_object_iter_value(at);
        if (is_top && json_is_object(value))
            add_json_object(file, value, FALSE);
        else
            add_json_member(file, json_object_iter_key(at), value);
    }
}

gboolean sc_read_json_options(ScRequest *request, const char *path, const char **command,
                              GError **error)
{
    g_autofree char *text = sc_file_text(path, error);
    if (!text)
        return FALSE;
    /* A parsed tree takes many times the room of its text. */
    if (strlen(text) > SC_MAX_LINE_BYTES)
        return sc_fail(error, SC_FAILURE_LIMIT,
                       "%s is past slotcalc's limit of 1 MiB for a -json file", path);
    json_error_t read_error;
    const char *json = sc_lines_start(text).rest;
    json_t *root = json_loads(json, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &read_error);
    /* If the text is accepted once repeated keys are allowed, a repeated key was its only error. */
    if (!root) {
        sc_diag(&request->diags, SC_WARNING, SC_CODE_REPEATED_OPTION, SC_NOWHERE,
                "%s:%d: %s; the last is taken", path, read_error.line, read_error.text)
            ->reading = "if the JSON file has a key twice, the last one counts";
        root = json_loads(json, JSON_DECODE_INT_AS_REAL, &read_error);
    }
    if (!root)
        return sc_fail(error, SC_FAILURE_INPUT, "%s:%d:%d: invalid JSON: %s", path, read_error.line,
                       read_error.column, read_error.text);
    g_autoptr(GError) failure = NULL;
    JsonFile file = {request, path, NULL, &failure};
    if (json_is_object(root))
        add_json_object(&file, root, TRUE);
    else
        sc_fail(&failure, SC_FAILURE_INPUT, "%s must hold a JSON object of bsub's options", path);
    json_decref(root);
    *command = file.command;
    return sc_pass_on_failure(error, &failure);
}

typedef struct {
    ScRequest *request;
    const char *path;
    GHashTable *shares; /* by host name in lower case */
    gint64 total;
} Hostfile;

static ScDiag *report_host_line(Hostfile *file, const ScLine *line, ScSeverity severity)
{
    ScDiags *diags = &file->request->diags;
    ScDiag *diag = sc_diag(diags, severity, SC_CODE_BAD_HOSTFILE, SC_NOWHERE,
                           "each line of a host file must have a host name, a blank, and a whole "
                           "number of slots above 0");
    if (!diag->overflow)
        diag->location =
            sc_location_in_line(diags->arena, file->path, line, line->length, 0, line->length);
    return diag;
}

static void warn_of_host_name(Hostfile *file, const ScLine *line, gsize start, gsize length)
{
    ScDiag *diag = report_host_line(file, line, SC_WARNING);
    diag->reading = "the first word of a line in the host file is one host name, even if it "
                    "contains punctuation";
    gsize mark = start + strcspn(line->text + start, ":,=;" SC_BLANKS);
    if (!diag->overflow && mark < start + length)
        diag->fix = sc_location_replace(file->request->arena,
                                        sc_location(diag->location.source, mark, mark + 1), " ");
}

static gboolean read_host_line(Hostfile *file, const ScLine *line, GError **error)
{
    ScArena *arena = file->request->arena;
    const char *end = line->text + strcspn(line->text, "#\r\n");
    const char *name = line->text + strspn(line->text, " \t");
    if (name >= end)
        return TRUE;
    gsize name_length = strcspn(name, "#" SC_BLANKS);
    const char *digits = name + name_length + strspn(name + name_length, " \t");
    const char *cursor = digits;
    gint64 tasks = 1;
    if (sc_count_scan(&cursor, &tasks) == SC_COUNT_TOO_LARGE)
        return sc_fail_count(error, sc_printf(arena, "%s:" SC_COUNT, file->path, line->number),
                             digits);
    if (cursor + strspn(cursor, " \t") < end || tasks == 0) {
        report_host_line(file, line, SC_ERROR);
        return TRUE;
    }
    if (strcspn(name, ":,*[=;" SC_BLANKS) < name_length)
        warn_of_host_name(file, line, (gsize)(name - line->text), name_length);
    g_autofree char *key = g_ascii_strdown(name, (gssize)name_length);
    ScHostShare *share = g_hash_table_lookup(file->shares, key);
    if (!share) {
        share = SC_MAKE(arena, ScHostShare, .host = sc_strdup(arena, key));
        g_hash_table_insert(file->shares, (char *)share->host, share);
        sc_list_add(arena, &file->request->hostfile, share);
    }
    share->tasks += tasks;
    file->total += tasks;
    if (file->request->hostfile.length > SC_MAX_HOSTS)
        return sc_fail(error, SC_FAILURE_LIMIT, "%s is past slotcalc's limit of a million hosts",
                       file->path);
    return file->total <= SC_MAX_COUNT ||
           sc_fail_count(error, file->path, sc_printf(arena, SC_COUNT, file->total));
}

gboolean sc_read_hostfile(ScRequest *request, const ScSource *path, GError **error)
{
    g_autofree char *text = sc_file_text(path->text, error);
    if (!text)
        return FALSE;
    Hostfile file = {request, path->text, sc_text_table(request->arena), 0};
    guint errors = request->diags.errors;
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        if (!read_host_line(&file, &line, error))
            return FALSE;
    }
    if (!file.total && request->diags.errors == errors)
        sc_request_error(request, SC_CODE_BAD_HOSTFILE, path, "the host file names no host")
            ->unsure = TRUE;
    return TRUE;
}
