#include "report/json.h"

#include "base/error.h"
#include "base/text.h"
#include "report/ended.h"
#include "report/refusal.h"
#include "request/edit.h"
#include "resreq/print.h"
#include "result/certain.h"
#include "result/rests_on.h"
#include "result/wording.h"

#include <math.h>
#include <string.h>

enum { FORMAT = 1, MOST_UNREAD_IN_PACK = 3 };

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

static int append_chunk(const char *chunk, size_t size, void *out)
{
    /* Jansson leaves the control character DEL as it is, and a terminal would obey it. */
    for (const char *del; (del = memchr(chunk, '\x7f', size)) != NULL; chunk = del + 1) {
        g_string_append(g_string_append_len(out, chunk, del - chunk), "\\u007F");
        size -= (size_t)(del + 1 - chunk);
    }
    g_string_append_len(out, chunk, (gssize)size);
    return 0;
}

void sc_json_append(GString *out, const json_t *value)
{
    json_dump_callback(value, append_chunk, out,
                       JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_PRESERVE_ORDER |
                           JSON_REAL_PRECISION(15));
}

static json_t *string(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    if (value)
        return value;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *sc_json_text(const char *text)
{
    return string(text);
}

json_t *sc_json_number(double value)
{
    if (!isfinite(value))
        return json_null();
    return value == floor(value) && fabs(value) <= (double)SC_MAX_TOTAL
               ? json_integer((json_int_t)value)
               : json_real(value);
}

/* Null if the count is 0, which means that there is none. */
static json_t *count_or_null(gint64 count)
{
    return count ? json_integer(count) : json_null();
}

static json_t *interval(gboolean known, ScInterval value)
{
    if (!known)
        return json_null();
    return json_pack("{soso}", "min", sc_json_number(value.min), "max", sc_json_number(value.max));
}

static json_t *range(gboolean known, ScRange value)
{
    return interval(known, (ScInterval){(double)value.min,
                                        value.max == SC_OPEN ? INFINITY : (double)value.max});
}

static json_t *strings(ScList list)
{
    json_t *array = json_array();
    SC_EACH (const char, text, list)
        json_array_append_new(array, string(text));
    return array;
}

static json_t *words(ScArena *arena, const ScResult *result, const ScStatement *statement)
{
    return string(sc_wording(arena, result->vocabulary, statement));
}

static json_t *rests_on_json(ScArena *arena, const ScResult *result, const ScReason *reason)
{
    json_t *array = json_array();
    ScList list = sc_rests_on(arena, result, &reason->grounds, reason->effect);
    SC_EACH (const ScBasis, basis, list)
        json_array_append_new(
            array, json_pack("{sosososososososb}", "type", string(basis->type), "name",
                             string(basis->name), "text", string(basis->text), "evidence",
                             string(basis->evidence), "source", string(basis->source),
                             "other_reading", string(basis->other), "age_seconds",
                             sc_json_number(basis->age < 0 ? NAN : (double)basis->age), "holds",
                             basis->holds));
    return array;
}

static json_t *reason_json(ScArena *arena, const ScResult *result, const ScReason *reason)
{
    json_t *object = json_object();
    put(object, "effect", string(sc_verdict_name(reason->effect)));
    put(object, "certain", json_boolean(sc_reason_is_certain(reason)));
    put(object, "code", string(sc_code_names[reason->code]));
    put(object, "message", words(arena, result, reason->statement));
    put(object, "limit", string(reason->limit));
    put(object, "need", sc_json_number(reason->figures.need));
    put(object, "have", sc_json_number(reason->figures.have));
    put(object, "used", sc_json_number(reason->figures.used));
    put(object, "source", string(reason->limit_location));
    put(object, "lsf_text", string(reason->lsf_text));
    put(object, "until", string(reason->until));
    json_t *funnel = json_array();
    SC_EACH (const ScFunnelStep, step, reason->funnel)
        json_array_append_new(funnel, json_pack("{sIso}", "hosts", (json_int_t)step->hosts, "label",
                                                words(arena, result, step->label)));
    put(object, "funnel", funnel);
    put(object, "rests_on", rests_on_json(arena, result, reason));
    put(object, "alternative", count_or_null(reason->alternative));
    return object;
}

static json_t *diag_json(const ScDiag *diag)
{
    static const char *const severities[] = {"note", "warning", "error"};
    const ScSource *source = diag->location.source;
    gint64 line = 0;
    gint64 column = 0;
    if (source)
        sc_location_position(diag->location, &line, &column);
    json_t *object = json_object();
    put(object, "severity", string(severities[diag->severity]));
    put(object, "code", string(sc_code_names[diag->code]));
    put(object, "message", string(diag->message));
    put(object, "hint", string(diag->hint));
    put(object, "file", string(source ? source->file : NULL));
    put(object, "line", count_or_null(line));
    put(object, "column", count_or_null(column));
    put(object, "option", string(diag->fix_option || !source ? diag->fix_option : source->option));
    put(object, "fix", string(diag->fix));
    put(object, "more", json_integer(diag->more));
    return object;
}

static json_t *size_json(ScSize size)
{
    json_t *object = json_object();
    put(object, "tasks", range(TRUE, size.tasks));
    put(object, "slots", range(TRUE, size.slots));
    put(object, "hosts", range(TRUE, size.hosts));
    put(object, "gpus", range(size.gpus.max > 0, size.gpus));
    return object;
}

/* Empty for a simple request, whose figures are those of the result itself. */
static json_t *alternatives_json(ScArena *arena, const ScResult *result)
{
    json_t *array = json_array();
    SC_EACH (const ScPlan, plan, result->plans) {
        if (!plan->number && !plan->branch->compound)
            break;
        json_t *terms = json_array();
        SC_EACH (const ScTermPlan, term, plan->terms) {
            json_t *object = size_json(term->size);
            put(object, "resreq", string(sc_simple_text(arena, term->simple)));
            json_array_append_new(terms, object);
        }
        json_t *object = size_json(plan->size);
        put(object, "number", json_integer(MAX(plan->number, 1)));
        put(object, "delay_minutes", json_integer(plan->branch->delay));
        put(object, "terms", terms);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *memory_json(ScArena *arena, const ScResult *result)
{
    const ScMemory *memory = &result->memory;
    if (!memory->reserved && !memory->limit_scope)
        return json_null();
    json_t *object = json_object();
    put(object, "task_mb", interval(memory->task.max > 0, memory->task));
    put(object, "host_mb", interval(memory->reserved, memory->host));
    put(object, "limit_mb", sc_json_number(memory->limit_scope ? memory->limit : NAN));
    put(object, "limit_scope", words(arena, result, memory->limit_scope));
    return object;
}

/* Each element that bjobs lists has an object of its own. This tells which of them are alike. */
static json_t *elements_json(const ScResult *result)
{
    const ScElements *elements = result->job->elements;
    if (!elements)
        return json_null();
    const char *limit = NULL;
    gboolean sized = result->sized && !result->slots_unknown;
    gint64 at_once = result->verdict == SC_NEVER ? 0
                     : sized                     ? sc_result_most_at_once(result, &limit)
                                                 : -1;
    return json_pack(
        "{sososIsIsoso}", "job", string(elements->id), "indices", string(elements->indices),
        "count", (json_int_t)elements->count, "position", (json_int_t)elements->position, "slots",
        range(sized, sc_range_multiply(result->size.slots, sc_exactly(elements->count))), "at_once",
        sc_json_number(at_once < 0 ? NAN : (double)at_once));
}

static json_t *array_json(const ScResult *result)
{
    const ScArray *array = &result->request->array;
    if (!array->elements)
        return json_null();
    json_t *object = json_object();
    put(object, "elements", json_integer(array->elements));
    put(object, "at_once", count_or_null(array->at_once));
    put(object, "slots",
        range(result->sized, sc_range_multiply(result->size.slots, sc_exactly(array->elements))));
    return object;
}

/* For a request to LSF, it adds nothing unless the request has a script. */
static void put_edit(ScArena *arena, json_t *object, const ScResult *result,
                     const ScSuggestion *suggestion)
{
    ScEdit edit = suggestion->own_edit
                      ? *suggestion->own_edit
                      : sc_request_edit(arena, result->request, suggestion->changes);
    if (!edit.of_script && !suggestion->own_edit)
        return;
    json_t *lines = json_array();
    SC_EACH (const ScLineEdit, line, edit.lines)
        json_array_append_new(lines, json_pack("{sosososo}", "file",
                                               string(result->job ? NULL : line->file), "line",
                                               count_or_null(result->job ? 0 : line->line), "old",
                                               string(line->before), "new", string(line->after)));
    put(object, "lines", lines);
    put(object, "command_line",
        json_pack("{soso}", "use", strings(edit.options), "remove", strings(edit.left_out)));
}

static void put_commands(json_t *object, const ScSuggestion *suggestion)
{
    if (!suggestion->commands.length)
        return;
    json_t *commands = json_array();
    SC_EACH (const ScList, command, suggestion->commands)
        json_array_append_new(commands, strings(*command));
    put(object, "commands", commands);
    put(object, "resubmit", json_boolean(suggestion->resubmits));
}

static void put_lists(ScArena *arena, json_t *object, const ScResult *result)
{
    json_t *reasons = json_array();
    SC_EACH (const ScReason, reason, result->reasons)
        json_array_append_new(reasons, reason_json(arena, result, reason));
    put(object, "reasons", reasons);
    json_t *suggestions = json_array();
    SC_EACH (const ScSuggestion, suggestion, result->suggestions) {
        json_t *entry = json_object();
        put(entry, "args", strings(suggestion->words));
        put_edit(arena, entry, result, suggestion);
        if (suggestion->command.length)
            put(entry, "command", strings(suggestion->command));
        if (suggestion->bsub_line.length)
            put(entry, "bsub_line", string(sc_list_join(arena, suggestion->bsub_line, " ")));
        put_commands(entry, suggestion);
        if (suggestion->own_words.length)
            put(entry, "change", strings(suggestion->own_words));
        put(entry, "message", string(sc_suggestion_message(arena, result, suggestion)));
        put(entry, "slots", range(TRUE, suggestion->slots));
        if (suggestion->gpus.max)
            put(entry, "gpus", range(TRUE, suggestion->gpus));
        if (suggestion->caveats.length)
            put(entry, "caveats",
                strings(sc_wording_list(arena, result->vocabulary, suggestion->caveats)));
        json_array_append_new(suggestions, entry);
    }
    put(object, "suggestions", suggestions);
    json_t *diagnostics = json_array();
    SC_EACH (const ScDiag, diag, result->diags.list)
        json_array_append_new(diagnostics, diag_json(diag));
    put(object, "diagnostics", diagnostics);
    put(object, "assumptions",
        strings(sc_wording_list(arena, result->vocabulary, result->assumptions)));
    put(object, "caveats", strings(sc_wording_list(arena, result->vocabulary, result->caveats)));
    put(object, "not_checked",
        strings(sc_wording_list(arena, result->vocabulary, result->not_checked)));
}

static void put_cluster_lists(ScArena *arena, json_t *object, const ScResult *result,
                              guint most_problems)
{
    json_t *added = json_array();
    SC_EACH (const ScAddition, addition, result->additions)
        json_array_append_new(added, json_pack("{sososo}", "text", string(addition->text), "by",
                                               string(addition->owner), "source",
                                               string(addition->location)));
    put(object, "added", added);
    json_t *placement = json_array();
    SC_EACH (const ScHostAllocation, share, result->placement)
        json_array_append_new(placement,
                              json_pack("{sosIsIsI}", "host", string(share->first_host), "hosts",
                                        (json_int_t)share->hosts, "tasks", (json_int_t)share->tasks,
                                        "slots", (json_int_t)share->slots));
    put(object, "placement", placement);
    json_t *unread = json_array();
    for (guint i = 0; i < MIN(result->read_errors.length, most_problems); i++) {
        const ScReadError *read_error = result->read_errors.items[i];
        json_array_append_new(
            unread, string(sc_printf(arena, "%s: %s",
                                     sc_file_line_text(arena, read_error->file, read_error->line),
                                     read_error->message)));
    }
    put(object, "unread", unread);
}

static json_t *refusal_json(const ScResult *result)
{
    if (!result->refusal)
        return json_null();
    const ScRefusal *refusal = result->job->refusal;
    json_t *object = json_object();
    put(object, "program", string(refusal->program));
    put(object, "text", string(refusal->text));
    put(object, "lines", strings(refusal->lines));
    put(object, "meaning", string(result->refusal->meaning));
    put(object, "advice", strings(sc_refusal_advice(result->arena, result)));
    put(object, "reproduced", json_boolean(result->refusal->reproduced));
    put(object, "temporary", json_boolean(result->refusal->passes));
    put(object, "later_job", string(refusal->later_id));
    return object;
}

static void put_job(json_t *object, const ScResult *result)
{
    const ScJob *job = result->job;
    put(object, "job", string(job->id));
    put(object, "state", string(job->state));
    put(object, "user", string(job->user));
    put(object, "elements", elements_json(result));
    json_t *reasons = json_array();
    SC_EACH (const ScExplainedReason, explained, result->pending_reasons) {
        const ScPendingReason *reason = explained->reason;
        json_array_append_new(reasons, json_pack("{sosososo}", "text", string(reason->text),
                                                 "hosts", count_or_null(reason->hosts), "meaning",
                                                 string(explained->meaning), "advice",
                                                 string(explained->advice)));
    }
    put(object, "lsf_reasons", reasons);
    put(object, "refusal", refusal_json(result));
    json_t *allocation = json_array();
    SC_EACH (const ScHostShare, share, job->allocation) {
        json_t *host =
            json_pack("{sosI}", "host", string(share->host), "slots", (json_int_t)share->tasks);
        if (share->gpus)
            put(host, "gpus", json_integer(share->gpus));
        json_array_append_new(allocation, host);
    }
    put(object, "allocation", allocation);
    put(object, "ended", sc_ended_json(result));
}

static void put_as_bsub(json_t *object, const ScResult *result)
{
    put(object, "scheduler", string(result->as_bsub->scheduler_id));
    put(object, "as_bsub", strings(result->as_bsub->words));
    put(object, "no_equivalent", strings(result->as_bsub->left_out));
    if (result->job && result->job->foreign->accounted)
        put(object, "used",
            json_pack("{soso}", "cores", sc_json_number(round(result->cores_used * 100) / 100),
                      "memory_mb",
                      sc_json_number(result->memory_used > 0 ? result->memory_used : NAN)));
}

static json_t *result_json(const ScResult *result)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    json_t *object = json_object();
    put(object, "format", json_integer(FORMAT));
    put(object, "verdict", string(sc_verdict_name(result->verdict)));
    put(object, "certain", json_boolean(sc_result_is_certain(result)));
    put(object, "queue", string(result->queue));
    put(object, "tasks", range(result->sized, result->size.tasks));
    put(object, "slots", range(result->sized && !result->slots_unknown, result->size.slots));
    put(object, "hosts", range(result->sized && !result->slots_unknown, result->size.hosts));
    put(object, "memory_mb", interval(result->memory.reserved, result->size.memory));
    put(object, "gpus", range(result->sized && result->size.gpus.max > 0, result->size.gpus));
    put(object, "grant", sc_json_number(result->grant < 0 ? NAN : (double)result->grant));
    put(object, "effective",
        string(result->effective ? sc_resreq_text(arena, result->effective) : NULL));
    put_lists(arena, object, result);
    if (result->job)
        put_job(object, result);
    if (result->as_bsub)
        put_as_bsub(object, result);
    put_cluster_lists(arena, object, result,
                      result->file || result->job ? MOST_UNREAD_IN_PACK : G_MAXUINT);
    put(object, "exact", json_boolean(!result->inexact));
    put(object, "open_cause", words(arena, result, result->open_cause));
    put(object, "memory", memory_json(arena, result));
    put(object, "array", array_json(result));
    put(object, "alternatives", alternatives_json(arena, result));
    put(object, "line", count_or_null(result->line));
    if (result->file)
        put(object, "file", string(result->file));
    return object;
}

void sc_report_json(GString *out, const ScResult *result)
{
    json_t *object = result_json(result);
    sc_json_append(out, object);
    g_string_append_c(out, '\n');
    json_decref(object);
}

static gboolean fail_no_field(json_t *parent, const char *path, GError **error)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (void *at = json_object_iter(parent); at; at = json_object_iter_next(parent, at))
        g_string_append_printf(keys, "%s%s", keys->len ? ", " : "; at that level there are ",
                               json_object_iter_key(at));
    return sc_fail(error, SC_FAILURE_USAGE, "--print: unrecognized field \"%s\"%s", path,
                   keys->str);
}

gboolean sc_report_field(GString *out, const ScResult *result, const char *path, GError **error)
{
    json_t *root = result_json(result);
    json_t *value = root;
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    gboolean known = *steps || fail_no_field(root, path, error);
    for (char **step = steps; known && *step && value && !json_is_null(value); step++) {
        json_t *parent = value;
        gint64 index = 0;
        gboolean indexed = json_is_array(parent) && sc_count_parse(*step, &index);
        value = indexed ? json_array_get(parent, (size_t)index) : json_object_get(parent, *step);
        known = value || indexed || fail_no_field(parent, path, error);
    }
    if (json_is_string(value))
        sc_text_append_visible(out, json_string_value(value), json_string_length(value));
    else if (value && !json_is_null(value) && known)
        sc_json_append(out, value);
    if (known)
        g_string_append_c(out, '\n');
    json_decref(root);
    return known;
}
