/* Turns the options as given into a request: chooses which of them count, reads their values, and
 * reports those that conflict. */

#include "base/error.h"
#include "base/text.h"
#include "request/values.h"
#include "request/words.h"
#include "resreq/merge.h"
#include "resreq/parse.h"

#include <string.h>

static void report_repeat(ScRequest *request, const ScOption *ignored, const ScOption *winner)
{
    gboolean is_size = strcmp(winner->spec->name, "-n") == 0;
    gboolean differs = strcmp(ignored->value.text, winner->value.text) != 0;
    if (!is_size && !(differs && (winner->spec->flags & SC_OPT_EVALUATED)))
        return;
    const char *which = winner->spec->flags & SC_OPT_FIRST_WINS ? "first" : "last";
    ScDiag *diag =
        sc_request_warn(request, SC_CODE_REPEATED_OPTION, &ignored->value,
                        "%s is given twice; bsub probably keeps the %s, %s", winner->spec->name,
                        which, sc_text_quote(request->arena, winner->value.text));
    diag->hint = "this one is ignored";
    if (differs)
        diag->reading = sc_printf(request->arena, "the %s %s counts", which, winner->spec->name);
}

static void choose_options(ScRequest *request)
{
    ScList winners = {0};
    SC_EACH (const ScOption, option, request->given) {
        const ScOption *winner = NULL;
        SC_EACH (const ScOption, known, winners)
            winner = known->spec == option->spec ? known : winner;
        if (!winner) {
            winner = sc_request_find(request, option->spec->name);
            sc_list_add(request->arena, &winners, winner);
        }
        if (option->origin != winner->origin && option->origin != SC_FROM_SITE_RULE) {
            if (strcmp(option->spec->name, "-R") == 0 && option->origin == SC_FROM_SCRIPT)
                sc_diag(&request->diags, SC_NOTE, SC_CODE_OVERRIDDEN,
                        sc_location_whole(&option->value),
                        "the -R outside the script replaces this one")
                    ->reading =
                    "a -R outside the script replaces the script's, and is not added to it";
        } else if (option == winner || (option->spec->flags & SC_OPT_REPEATS)) {
            sc_list_add(request->arena, &request->options, option);
        } else {
            report_repeat(request, option, winner);
        }
    }
}

/* Reports a typographic character in the value. Returns TRUE if bsub would refuse the value. */
static gboolean report_typographic(ScRequest *request, const ScOption *option)
{
    static const char *const strict[] = {"-n", "-W", "-We", "-M", NULL};
    const char *text = option->value.text;
    gboolean refused = g_strv_contains(strict, option->spec->name);
    for (gsize at = 0, length = 0; text[at]; at++) {
        /* Elsewhere in a name or a description the character may be meant. */
        if ((at > 0 && !refused && !(option->spec->flags & SC_OPT_EVALUATED)) ||
            !sc_text_typographic(text + at, &length))
            continue;
        ScDiag *diag = sc_diag(&request->diags, refused ? SC_ERROR : SC_WARNING,
                               SC_CODE_TYPOGRAPHIC, sc_location(&option->value, at, at + length),
                               "%s is a typographic character, as pasted from a web page",
                               sc_text_quote_part(request->arena, text + at, length));
        diag->fix = g_strstrip(sc_strdup(request->arena, sc_text_plain(request->arena, text)));
        return refused;
    }
    return FALSE;
}

static void read_value(ScRequest *request, const ScOption *option, GError **error)
{
    static const struct {
        const char *name;
        ScValueReader *read;
    } readers[] = {
        {"-n", sc_read_task_range},   {"-W", sc_read_run_limit},   {"-We", sc_read_run_limit},
        {"-M", sc_read_memory_limit}, {"-q", sc_read_queues},      {"-m", sc_read_hosts},
        {"-gpu", sc_read_gpu},        {"-wt", sc_read_other_time}, {"-c", sc_read_other_time},
        {"-J", sc_read_job_name},
    };
    if (report_typographic(request, option))
        return;
    const char *start = option->value.text + strspn(option->value.text, " ");
    if ((option->spec->flags & SC_OPT_NUMERIC) && !g_ascii_isdigit(*start)) {
        ScDiag *diag = sc_request_warn(request, SC_CODE_NOT_A_NUMBER, &option->value,
                                       "%s takes a number, so bsub will probably refuse this",
                                       option->spec->name);
        if (strcmp(option->spec->name, "-p") == 0)
            diag->hint = "-p limits processes; a queue is named with -q";
    }
    for (gsize i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (strcmp(readers[i].name, option->spec->name) == 0)
            readers[i].read(request, &option->value, error);
    }
}

static void refuse_pair(ScRequest *request, const ScOption *option, const ScOption *other)
{
    sc_request_error(request, SC_CODE_CONFLICTING_OPTIONS, &other->value,
                     "%s cannot be used with %s", other->spec->name, option->spec->name);
}

static void check_flags(ScRequest *request)
{
    const ScOption *option_file = NULL;
    SC_EACH (const ScOption, option, request->options) {
        guint flags = option->spec->flags;
        if ((flags & SC_OPT_FILE_OF_OPTIONS) && option_file)
            refuse_pair(request, option_file, option);
        if (flags & SC_OPT_FILE_OF_OPTIONS)
            option_file = option;
        if (flags & SC_OPT_SUBMITS_NOTHING)
            sc_request_error(request, SC_CODE_CONFLICTING_OPTIONS, &option->value,
                             "bsub does not submit a job when %s is given", option->spec->name);
        else if ((flags & SC_OPT_NOT_IN_PACK) && request->line)
            sc_request_error(request, SC_CODE_CONFLICTING_OPTIONS, &option->value,
                             "%s cannot be used in a pack", option->spec->name);
        else if (strcmp(option->spec->name, "-pack") == 0)
            sc_request_error(request, SC_CODE_CONFLICTING_OPTIONS, &option->value,
                             "-pack takes no other option and no command");
        if (flags & SC_OPT_UNEVALUATED) {
            request->unevaluated = option;
            sc_warn_not_evaluated(request, &option->value, option->spec->name);
        }
    }
}

static void apply_hostfile(ScRequest *request, const ScOption *hostfile)
{
    static const char *const conflicting[] = {"-n", "-m", "-R", "-ext", "-extsched"};
    for (gsize i = 0; i < G_N_ELEMENTS(conflicting); i++) {
        const ScOption *other = sc_request_find(request, conflicting[i]);
        if (other && other->origin != SC_FROM_ENVIRONMENT)
            refuse_pair(request, hostfile, other);
    }
    gint64 tasks = 0;
    SC_EACH (const ScHostShare, share, request->hostfile)
        tasks += share->tasks;
    request->has_tasks = tasks > 0;
    request->tasks = sc_exactly(tasks);
}

static void check_against_resreq(ScRequest *request)
{
    const ScOption *resize = sc_request_find(request, "-ar");
    if (resize && request->resreq->branches.length > 1)
        sc_request_error(request, SC_CODE_CONFLICTING_OPTIONS, &resize->value,
                         "a resizable job cannot have alternatives in -R");
}

/* If missing quotes cut a -R short, the fix is the whole string, not a repair of its start. */
static void prefer_unsplit_fixes(ScRequest *request)
{
    SC_EACH (ScDiag, diag, request->diags.list) {
        SC_EACH (const ScOption, option, request->options) {
            if (option->unsplit && diag->location.source == &option->value &&
                diag->severity == SC_ERROR)
                diag->fix = option->unsplit;
        }
    }
}

/* For the -R of a site rule. It is parsed for each term, because the term takes over its nodes. */
static void add_to_each_term(ScRequest *request, const ScSource *source, GError **error)
{
    ScList simples = sc_resreq_simples(request->arena, request->resreq);
    SC_EACH (ScSimple, simple, simples) {
        const ScResreq *added = *error ? NULL : sc_resreq_parse(source, &request->diags, error);
        if (added && sc_resreq_simple(added))
            sc_simple_absorb(request->arena, simple, sc_resreq_simple(added), &request->diags,
                             error);
        else if (added)
            sc_request_error(request, SC_CODE_CONFLICTING_OPTIONS, source,
                             "a default for -R cannot have terms or alternatives");
    }
}

gboolean sc_request_finalize(ScRequest *request, GError **error)
{
    g_autoptr(GError) failure = NULL;
    choose_options(request);
    const ScOption *hostfile = sc_request_find(request, "-hostfile");
    ScList strings = {0};
    SC_EACH (const ScOption, option, request->options) {
        if (strcmp(option->spec->name, "-R") != 0)
            read_value(request, option, &failure);
        else if (option->origin < (hostfile ? SC_FROM_ENVIRONMENT : SC_FROM_SITE_RULE))
            sc_list_add(request->arena, &strings, &option->value);
        if (strcmp(option->spec->name, "-R") != 0 || option->origin != SC_FROM_ENVIRONMENT)
            continue;
        ScDiag *note = sc_diag(&request->diags, SC_NOTE, SC_CODE_DEFAULT_RESREQ,
                               sc_location_whole(&option->value),
                               hostfile ? "this default for -R is not used together with -hostfile"
                                        : "the job has no -R, so this default is used");
        if (!hostfile)
            note->reading = "LSB_DEFAULT_RESREQ is used because the job has no -R";
    }
    if (!failure)
        request->resreq =
            sc_resreq_parse_options(strings, request->joined_resreq, &request->diags, &failure);
    SC_EACH (const ScOption, option, request->options) {
        if (option->origin == SC_FROM_SITE_RULE && strcmp(option->spec->name, "-R") == 0 &&
            request->resreq)
            add_to_each_term(request, &option->value, &failure);
    }
    if (!sc_pass_on_failure(error, &failure))
        return FALSE;
    request->exclusive = sc_request_find(request, "-x") != NULL;
    prefer_unsplit_fixes(request);
    check_flags(request);
    if (hostfile)
        apply_hostfile(request, hostfile);
    if (request->resreq)
        check_against_resreq(request);
    return TRUE;
}

static const ScChange *change_of(ScList changes, const ScOption *option)
{
    SC_EACH (const ScChange, change, changes) {
        if (strcmp(change->name, option->spec->name) == 0 &&
            (!change->only || change->only == &option->value))
            return change;
    }
    return NULL;
}

static void apply_change(ScRequest *request, const ScChange *change)
{
    if (change->value && (change->only || !sc_request_find(request, change->name)))
        sc_request_add(request, sc_option_named(change->name), (ScSource){.text = change->value},
                       SC_FROM_COMMAND_LINE);
}

ScRequest *sc_request_vary(const ScRequest *request, ScList changes)
{
    g_autoptr(ScRequest) varied = sc_request_new();
    varied->joined_resreq = request->joined_resreq;
    SC_EACH (const ScChange, change, changes) {
        if (!sc_request_find(request, change->name))
            apply_change(varied, change);
    }
    SC_EACH (const ScOption, option, request->options) {
        const ScChange *change = change_of(changes, option);
        if (change)
            apply_change(varied, change);
        else if (strcmp(option->spec->name, "-json") != 0 && option->origin != SC_FROM_SITE_RULE)
            sc_request_add(varied, option->spec, option->value,
                           option->origin == SC_FROM_ENVIRONMENT ? option->origin
                                                                 : SC_FROM_COMMAND_LINE);
    }
    if (sc_request_find(varied, "-hostfile"))
        varied->hostfile = request->hostfile;
    if (!sc_request_finalize(varied, NULL) || varied->diags.errors)
        return NULL;
    return g_steal_pointer(&varied);
}

ScRequest *sc_request_fill(const ScRequest *request, ScList defaults)
{
    g_autoptr(ScRequest) filled = sc_request_new();
    filled->line = request->line;
    filled->directives = request->directives;
    filled->hostfile = request->hostfile;
    filled->joined_resreq = request->joined_resreq;
    sc_list_extend(filled->arena, &filled->given, request->given);
    sc_list_extend(filled->arena, &filled->given, defaults);
    if (!sc_request_finalize(filled, NULL) || filled->diags.errors)
        return NULL;
    filled->diags.list = request->diags.list;
    return g_steal_pointer(&filled);
}
